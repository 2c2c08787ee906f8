//! The maps of each row of the tables, all from the generator.

use std::cell::LazyCell;
use std::fmt::Display;
use std::time::{Duration, Instant};

use countercase_generator::{Builtin, Request, Seed, builtins};
use countercase_solver::haunted::Tile;
use countercase_solver::{InputError, haunted, log};

pub(crate) const LOG: Problem<log::Map> = Problem {
    name: "log",
    parse: log::Map::parse_strict,
    rotated: log::Map::rotated,
    oracle: log::oracle,
    without_ghosts: None,
};

pub(crate) const HAUNTED: Problem<haunted::Map> = Problem {
    name: "haunted",
    parse: haunted::Map::parse_strict,
    rotated: haunted::Map::rotated,
    oracle: haunted::oracle,
    without_ghosts: Some(wall_up_ghosts),
};

pub(crate) struct Problem<Map> {
    pub(crate) name: &'static str,
    parse: fn(&[u8]) -> Result<Map, InputError>,
    rotated: fn(&Map) -> Map,
    oracle: fn(&Map) -> Option<u32>,
    without_ghosts: Option<fn(&Map) -> Map>,
}

/// The maps of one row.
pub(crate) struct Batch<Map> {
    pub(crate) name: String,
    pub(crate) maps: Vec<Map>,
}

impl<Map: Clone + Display> Problem<Map> {
    /// Random maps with a route, every family, and the longest snakes, as far as they are wanted.
    pub(crate) fn batches(&self, is_wanted: impl Fn(&str) -> bool) -> Vec<Batch<Map>> {
        let mut batches = Vec::new();
        let mut add = |name: &str, maps: &dyn Fn() -> Vec<Map>| {
            if is_wanted(name) {
                batches.push(Batch { name: name.to_owned(), maps: maps() });
            }
        };
        add("uniform, with a route", &|| {
            benchmark_batch(self.samples("uniform").filter(|map| (self.oracle)(map).is_some()))
        });
        for family in self.builtin().families() {
            add(family.name, &|| benchmark_batch(self.samples(family.name)));
        }
        // A mean over a family would hide that snakes along rows and along columns differ.
        let mut add_both_ways = |name: &str, map: &dyn Fn() -> Map| {
            add(name, &|| vec![map()]);
            add(&format!("{name}, rotated"), &|| vec![(self.rotated)(&map())]);
        };
        let snake = || self.sample(&self.request("snake"));
        add_both_ways("one snake", &snake);
        if let Some(without_ghosts) = self.without_ghosts {
            add_both_ways("one snake, no ghosts", &|| without_ghosts(&snake()));
        }
        let longest_case = LazyCell::new(|| self.longest_case());
        add_both_ways("longest case", &|| Map::clone(&longest_case));
        batches
    }

    fn longest_case(&self) -> Map {
        let suite = self.builtin().suite(Seed::default()).expect("the standard suite");
        let maps = suite.iter().map(|case| self.read(&case.text));
        maps.max_by_key(self.oracle).expect("a suite has cases")
    }

    fn samples(&self, family: &str) -> impl Iterator<Item = Map> {
        let mut request = self.request(family);
        (0..).map(move |seed| {
            request.seed = Seed(seed);
            self.sample(&request)
        })
    }

    /// Asks for a family at the largest size that it has.
    fn request(&self, family: &str) -> Request {
        let builtin = self.builtin();
        let mut request = Request::default();
        request.family = Some(family.to_owned());
        request.size = (1..=builtin.largest_size()).rev().find(|&size| {
            request.size = Some(size);
            builtin.sample(&request).is_ok()
        });
        request
    }

    fn sample(&self, request: &Request) -> Map {
        self.read(&self.builtin().sample(request).expect("a request that can be met").text)
    }

    fn builtin(&self) -> &'static dyn Builtin {
        let builtin = builtins().iter().find(|builtin| builtin.facts().name == self.name);
        *builtin.expect("a built-in problem")
    }

    fn read(&self, text: &str) -> Map {
        (self.parse)(text.as_bytes()).expect("the generator makes valid maps")
    }
}

/// Too many maps for a branch predictor to learn: the first megabyte, or 2,000. A family that
/// searches for each of its maps gives only what it makes in a moment.
fn benchmark_batch<Map: Display>(maps: impl Iterator<Item = Map>) -> Vec<Map> {
    let deadline = Instant::now() + Duration::from_millis(500);
    let (mut batch, mut bytes) = (Vec::new(), 0);
    for map in maps.take(2_000) {
        bytes += map.to_string().len();
        batch.push(map);
        if bytes > 1_000_000 || Instant::now() > deadline {
            break;
        }
    }
    batch
}

fn wall_up_ghosts(map: &haunted::Map) -> haunted::Map {
    let tile = |cell| {
        if map.is_empty(cell) { Tile::Empty } else { Tile::Wall }
    };
    haunted::Map::new(map.rows(), map.columns(), map.entrance(), map.exit(), tile)
        .expect("walls break no guarantee that ghosts kept")
}
