use countercase_solver::haunted::{
    Map, MapError, Move, PHASES, RouteError, SIDES, Sight, Solver, Tile, oracle, output, replay,
};
use countercase_solver::{Cell, Direction};
use proptest::prelude::*;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::{assert_counts, seeded, text};

const TILES: [Tile; 6] = [
    Tile::Empty,
    Tile::Wall,
    Tile::Ghost(Direction::Right),
    Tile::Ghost(Direction::Down),
    Tile::Ghost(Direction::Left),
    Tile::Ghost(Direction::Up),
];

fn map(line: &str) -> Map {
    Map::parse_strict(text(line).as_bytes()).unwrap()
}

fn solvers() -> [Solver; 2] {
    [Solver::new(), Solver::portable()]
}

/// Checks every fast result against the oracle and the rules, and gives the answer.
fn check(solvers: &mut [Solver; 2], map: &Map) -> Option<u32> {
    let answer = oracle(map);
    let [fast, portable] = solvers;
    let (survey, route) = (fast.survey(map), fast.route(map));
    let replayed = route.as_ref().map(|route| replay(map, route).unwrap().len() as u32 - 1);
    let answers = [fast.solve(map), portable.solve(map), survey.answer, replayed];
    assert_eq!(answers, [answer; 4], "\n{map}");
    assert_eq!((portable.survey(map), portable.route(map)), (survey, route), "\n{map}");
    answer
}

/// Scattered walls and ghosts, and sometimes partitions with one door, at which a wide frontier
/// narrows to a point.
fn random_map(rows: usize, columns: usize, seed: u64) -> Map {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let walls = [0.0, 0.05, 0.2, 0.37][rng.random_range(0..4)];
    let ghosts = [0.0, 0.001, 0.01, 0.05, 0.2][rng.random_range(0..5)];
    let partition_every = if rng.random_ratio(1, 4) { 2 } else { rng.random_range(3..=2 * rows) };
    let doors: Vec<_> = (0..rows).map(|_| rng.random_range(0..columns)).collect();
    loop {
        let mut cell = || Cell::new(rng.random_range(0..rows), rng.random_range(0..columns));
        let ends = [cell(), cell()];
        let tile = |cell: Cell| {
            let is_partition = (cell.row + 1).is_multiple_of(partition_every);
            if ends.contains(&cell) || (is_partition && cell.column == doors[cell.row]) {
                Tile::Empty
            } else if rng.random_bool(ghosts) {
                TILES[rng.random_range(2..6)]
            } else {
                TILES[usize::from(is_partition || rng.random_bool(walls))]
            }
        };
        if let Ok(map) = Map::new(rows, columns, ends[0], ends[1], tile) {
            return map;
        }
    }
}

pub(crate) fn maps() -> impl Strategy<Value = Map> {
    let word_edges = [62, 63, 64, 65, 126, 127, 128, 129, 190, 191, 192, 193, 200];
    let side = || prop_oneof![2..=12_usize, SIDES, prop::sample::select(word_edges.to_vec())];
    (side(), side(), any::<u64>()).prop_map(|(rows, columns, seed)| random_map(rows, columns, seed))
}

#[test]
fn samples_and_maps_that_real_solutions_fail() {
    let corridor = "#.../#..#/#..#/#..#/#..#/#..#/...#";
    let open = format!("/{}", ".".repeat(200)).repeat(200);
    let known = [
        ("3 5/3 3 1 1/...../0##0./.....", "12\n"),
        (&format!("8 4/8 1 2 4/#31#/{corridor}"), "15\n"),
        (&format!("8 4/8 1 2 4/#11#/{corridor}"), "GG\n"),
        ("2 4/1 2 1 4/..#./2...", "6\n"),
        (&format!("200 200/1 1 200 200{open}"), "398\n"),
    ];
    for (line, expected) in known {
        assert_eq!(output(check(&mut solvers(), &map(line))), expected, "{line}");
    }
}

#[test]
fn every_map_of_up_to_eight_cells_agrees_with_the_oracle() {
    let mut solvers = solvers();
    for (rows, columns) in [(2, 2), (2, 3), (3, 2), (2, 4), (4, 2)] {
        let cells: Vec<_> = Cell::all(rows, columns).collect();
        let mut maps = 0;
        for mut digits in 0..6_usize.pow(cells.len() as u32) {
            let mut tiles = [Tile::Wall; 8];
            for tile in &mut tiles[..cells.len()] {
                (*tile, digits) = (TILES[digits % 6], digits / 6);
            }
            let tile = |cell: Cell| tiles[cell.row * columns + cell.column];
            let empty = || cells.iter().filter(|&&cell| tile(cell) == Tile::Empty);
            for &entrance in empty() {
                for &exit in empty().filter(|&&exit| exit != entrance) {
                    let Ok(map) = Map::new(rows, columns, entrance, exit, tile) else {
                        continue;
                    };
                    let answers = solvers.each_mut().map(|solver| solver.solve(&map));
                    assert_eq!(answers, [oracle(&map); 2], "\n{map}");
                    maps += 1;
                }
            }
        }
        assert!(maps > 6_usize.pow(cells.len() as u32 - 1), "only {maps} valid maps");
    }
}

#[test]
fn a_snake_of_full_size_has_its_known_length_in_every_rotation() {
    let tile = |Cell { row, column }| {
        let door = if row % 4 == 1 { 199 } else { 0 };
        TILES[usize::from(row % 2 == 1 && column != door)]
    };
    let mut snake = Map::new(200, 200, Cell::new(0, 0), Cell::new(199, 0), tile).unwrap();
    for _ in 0..4 {
        assert_eq!(check(&mut solvers(), &snake), Some(20_099));
        snake = snake.rotated();
    }
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn reused_solvers_agree_with_the_oracle(maps in prop::collection::vec(maps(), 4)) {
        let mut solvers = solvers();
        for map in &maps {
            check(&mut solvers, map);
            check(&mut solvers, &map.rotated());
        }
    }

    #[test]
    fn rotating_keeps_the_answer(map in maps()) {
        let (mut solver, mut rotated) = (Solver::new(), map.clone());
        let survey = solver.survey(&map);
        for _ in 0..4 {
            rotated = rotated.rotated();
            prop_assert_eq!(solver.survey(&rotated), survey);
        }
        prop_assert_eq!(rotated, map);
    }

    #[test]
    fn an_edited_map_equals_one_read_afresh(mut map in maps(), seed: u64) {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        for _ in 0..200 {
            let cell = Cell::new(rng.random_range(0..map.rows()), rng.random_range(0..map.columns()));
            let (old, new) = (map.tile(cell), TILES[rng.random_range(0..6)]);
            match map.set_tile(cell, new) {
                Ok(replaced) => prop_assert_eq!((Some(replaced), map.tile(cell)), (old, Some(new))),
                Err(_) => prop_assert_eq!(map.tile(cell), old),
            }
        }
        prop_assert_eq!(Map::parse_strict(map.to_string().as_bytes()), Ok(map));
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn sight_agrees_with_walking_each_line(map in maps()) {
        let sight = Sight::of(&map);
        for cell in Cell::all(map.rows() + 1, map.columns() + 1) {
            for time in 1..=PHASES {
                let is_seen = map.is_empty(cell) && map.watcher(cell, time).is_some();
                prop_assert_eq!(sight.is_seen(cell, time), is_seen, "{} at {}", cell, time);
            }
        }
    }

    #[test]
    fn a_survey_counts_the_levels(map in maps()) {
        let sight = Sight::of(&map);
        assert_counts(Solver::new().survey(&map), (map.entrance(), 0), |(from, phase)| {
            let states = Move::ALL.map(|action| (action.apply(from), (phase + 1) % PHASES));
            let is_safe = |&(to, phase): &_| map.is_empty(to) && !sight.is_seen(to, phase);
            states.into_iter().filter(is_safe).collect()
        });
    }
}

#[test]
fn rotation_turns_the_ghosts_too() {
    assert_eq!(map("2 3/1 1 1 2/..#/103").rotated(), map("3 2/1 2 2 2/2./1./0#"));
}

#[test]
fn replay_names_the_first_broken_rule() {
    let map = map("2 4/1 2 1 4/..#./2...");
    let [wait, right, down, left, up] = Move::ALL;
    let seen = |time| RouteError::Seen { time, ghost: Cell::new(1, 0) };
    let broken = [
        (vec![up], RouteError::Blocked { time: 1 }),
        (vec![wait, right], RouteError::Blocked { time: 2 }),
        (vec![left], seen(1)),
        (vec![down, wait], seen(2)),
        (vec![down], RouteError::Unfinished),
    ];
    for (route, error) in broken {
        assert_eq!(replay(&map, &route), Err(error), "{route:?}");
    }
    assert_eq!(String::from_iter(Move::ALL.map(Move::letter)), "WRDLU");
}

#[test]
fn a_refused_edit_changes_nothing() {
    let original = map("2 3/1 1 2 3/.#2/...");
    let [entrance, wall, ghost, below, _, exit] = Vec::from_iter(Cell::all(2, 3))[..] else {
        unreachable!()
    };
    let outside = Cell::new(2, 0);
    let mut map = original.clone();
    assert_eq!(map.set_tile(wall, Tile::Empty), Err(MapError::EntranceSeen(ghost)));
    assert_eq!(map.set_tile(entrance, Tile::Wall), Err(MapError::EntranceBlocked(entrance)));
    assert_eq!(map.set_tile(exit, Tile::Wall), Err(MapError::ExitBlocked(exit)));
    assert_eq!(map.set_tile(outside, Tile::Wall), Err(MapError::OffMap(outside)));
    assert_eq!(map.set_ends(exit, exit), Err(MapError::SameEnds(exit)));
    assert_eq!(map.set_ends(outside, exit), Err(MapError::OffMap(outside)));
    assert_eq!(map, original);
    assert_eq!(Map::new(2, 201, entrance, exit, |_| Tile::Empty), Err(MapError::Side(201)));

    map.set_ends(below, entrance).unwrap();
    assert_eq!(map.to_string(), text("2 3/2 1 1 1/.#2/..."));
}
