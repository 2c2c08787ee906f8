//! The loop that offers simpler maps to the judge and keeps those that still fail.

use std::collections::HashSet;

use countercase_solver::Cell;

use super::steps;
use crate::inputs::{Judge, Probe};
use crate::maps::edit::ValidMap;
use crate::maps::family::HasFamilies;
use crate::maps::grid::Grid;
use crate::maps::params::SMALL_SIDE;
use crate::maps::problem::Problem;
use crate::maps::stress;
use crate::rng::Rng;
use crate::scene::Tile;
use crate::seed::Seed;

/// The candidates offered to the judge at once.
const BATCH_SIZE: usize = 16;

/// The search for a smaller map gives up after this many candidates.
const MAX_FRUITLESS_CANDIDATES: usize = 1500;

/// The judge has no time left.
struct TimeUp;

/// Whether a step found a failing map.
type StepResult = Result<bool, TimeUp>;

/// What shrinking lowers, most important first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Complexity {
    cells: usize,
    obstacles: usize,
    hazards: usize,
    distance_between_ends: usize,
}

impl Complexity {
    fn of(grid: &Grid) -> Self {
        let count = |wanted| grid.tiles.iter().filter(|&&tile| tile == wanted).count();
        let obstacles = grid.tiles.len() - count(Tile::Empty);
        let (start, goal) = (grid.start.centre, grid.goal.centre);
        Self {
            cells: grid.tiles.len(),
            obstacles,
            hazards: obstacles - count(Tile::Obstacle),
            distance_between_ends: start.row.abs_diff(goal.row)
                + start.column.abs_diff(goal.column),
        }
    }
}

struct MapShrinker<'a, P: Problem> {
    best: ValidMap<P>,
    judge: &'a mut dyn Judge,
    /// The hashes of the maps known to pass.
    passed: HashSet<blake3::Hash>,
    rng: Rng,
    /// The candidates that the judge has had to run.
    judged: usize,
    /// The value of `judged` at which a batch of fresh maps is next tried in place of a large one.
    next_fresh_at: usize,
}

/// The simplest map found that fails as `map` does.
pub(crate) fn shrink<P: HasFamilies>(map: P::Map, seed: Seed, judge: &mut dyn Judge) -> P::Map {
    let mut shrinker = MapShrinker::<P> {
        best: ValidMap::of(map),
        judge,
        passed: HashSet::new(),
        rng: Rng::for_maps(seed),
        judged: 0,
        next_fresh_at: 3 * BATCH_SIZE,
    };
    // The best map so far is the result, whether or not the time ran out.
    let _ = shrinker.run();
    shrinker.best.map
}

impl<P: HasFamilies> MapShrinker<'_, P> {
    fn run(&mut self) -> Result<(), TimeUp> {
        loop {
            self.cut()?;
            if !self.simplify_tiles_and_ends()? && !self.search_smaller()? {
                return Ok(());
            }
        }
    }

    fn cells(&self) -> usize {
        self.best.grid.tiles.len()
    }

    /// Cuts until no cut helps.
    fn cut(&mut self) -> Result<(), TimeUp> {
        loop {
            let (grid, route) = (self.best.grid.clone(), P::route(&self.best.map));
            let bands = steps::bands(&grid, &P::GEOMETRY, &mut self.rng);
            if !self.step(steps::route_crops(&grid, &route).chain(bands))? {
                return Ok(());
            }
        }
    }

    /// Tries candidates made from the best map. A large map may shrink slowly or not at all even
    /// though some small map fails too, so half of the runs go to fresh small maps until the best
    /// is small.
    fn step(&mut self, candidates: impl Iterator<Item = Grid>) -> StepResult {
        while self.cells() > SMALL_SIDE * SMALL_SIDE && self.judged >= self.next_fresh_at {
            self.next_fresh_at += 2 * BATCH_SIZE;
            if self.try_fresh()? {
                return Ok(true);
            }
        }
        self.adopt(candidates)
    }

    /// Brings the ends together and clears obstacles, from large blocks down to single cells.
    fn simplify_tiles_and_ends(&mut self) -> StepResult {
        let before = Complexity::of(&self.best.grid);
        while self
            .step(steps::with_closer_ends(&self.best.grid.clone(), &P::route(&self.best.map)))?
        {
        }
        let cells = self.cells();
        for simpler in [Tile::Empty, Tile::Obstacle] {
            let mut blocks = steps::blocks(&self.best.grid).peekable();
            while blocks.peek().is_some() {
                let batch: Vec<_> = blocks.by_ref().take(BATCH_SIZE).collect();
                while self.step(steps::cleared(&self.best.grid.clone(), &batch, simpler))? {
                    if self.cells() < cells {
                        // A fresh map replaced the best one, so these blocks no longer fit.
                        return Ok(true);
                    }
                }
            }
        }
        Ok(Complexity::of(&self.best.grid) < before)
    }

    /// Looks for a failure on a map with fewer cells: among fresh maps, and among cuts of a copy of
    /// the best map that is mutated in ways that keep it failing.
    fn search_smaller(&mut self) -> StepResult {
        let (cells, least) = (self.cells(), P::GEOMETRY.smallest());
        if cells == least * least {
            return Ok(false);
        }
        let mut mutated = self.best.clone();
        for _ in 0..MAX_FRUITLESS_CANDIDATES.div_ceil(3 * BATCH_SIZE) {
            let cuts = (0..BATCH_SIZE + BATCH_SIZE / 2).filter_map(|_| self.mutated_cut(&mutated));
            let cuts: Vec<_> = cuts.filter(|grid| grid.tiles.len() < cells).collect();
            if self.try_fresh()? || self.adopt(cuts.into_iter())? {
                return Ok(true);
            }
            for _ in 0..2 {
                let edits: Vec<_> =
                    (0..BATCH_SIZE / 2).filter_map(|_| mutated.edited(2, &mut self.rng)).collect();
                mutated = self.first_failing(edits)?.unwrap_or(mutated);
            }
        }
        Ok(false)
    }

    fn try_fresh(&mut self) -> StepResult {
        let fresh: Vec<_> = (0..BATCH_SIZE).filter_map(|_| self.fresh_map()).collect();
        self.adopt(fresh.into_iter())
    }

    fn fresh_map(&mut self) -> Option<Grid> {
        let (cells, least) = (self.cells(), P::GEOMETRY.smallest());
        let longest = if P::GEOMETRY.is_square { (cells - 1).isqrt() } else { (cells - 1) / least };
        (0..8).find_map(|_| {
            let side = stress::small_side::<P>(longest, &mut self.rng);
            let is_square = side * side < cells && self.rng.one_in(2);
            let text = stress::random_map::<P>(side, is_square, &mut self.rng).ok()?.text;
            let grid = P::grid(&P::parse_strict(text.as_bytes()).ok()?);
            (grid.tiles.len() < cells).then_some(grid)
        })
    }

    /// A random cut, often with an edit that may make up for what it took away.
    fn mutated_cut(&mut self, valid_map: &ValidMap<P>) -> Option<Grid> {
        let cut =
            Self::padded_to_valid(steps::random_cut(&valid_map.grid, &P::GEOMETRY, &mut self.rng))?;
        match self.rng.below(3) {
            0 => Some(cut.grid),
            edits => Some(cut.edited(edits, &mut self.rng)?.grid),
        }
    }

    /// The grid as a valid map, filled up with obstacles if it is too small or not square.
    fn padded_to_valid(mut grid: Grid) -> Option<ValidMap<P>> {
        let mut least = P::GEOMETRY.smallest();
        if P::GEOMETRY.is_square {
            least = least.max(grid.rows).max(grid.columns);
        }
        if grid.rows.min(grid.columns) < least {
            let corner = Cell::new(0, 0);
            grid = grid.embedded(grid.rows.max(least), grid.columns.max(least), corner);
        }
        ValidMap::from_grid(grid)
    }

    /// Makes the first of the candidates that is simpler and fails the best map.
    fn adopt(&mut self, candidates: impl Iterator<Item = Grid>) -> StepResult {
        let limit = Complexity::of(&self.best.grid);
        let simpler = candidates
            .filter_map(Self::padded_to_valid)
            .filter(|valid_map| Complexity::of(&valid_map.grid) < limit);
        let Some(found) = self.first_failing(simpler)? else {
            return Ok(false);
        };
        self.best = found;
        Ok(true)
    }

    fn first_failing(
        &mut self,
        candidates: impl IntoIterator<Item = ValidMap<P>>,
    ) -> Result<Option<ValidMap<P>>, TimeUp> {
        let mut candidates = candidates.into_iter();
        let hash = |text: &String| blake3::hash(text.as_bytes());
        loop {
            let written =
                candidates.by_ref().map(|valid_map| (valid_map.map.to_string(), valid_map));
            let untried = written.filter(|(text, _)| self.passed.insert(hash(text)));
            let (texts, maps): (Vec<_>, Vec<_>) = untried.take(BATCH_SIZE).unzip();
            if texts.is_empty() {
                return Ok(None);
            }
            match self.judge.first_failing(&texts) {
                Probe::Stop => return Err(TimeUp),
                Probe::AllPass => self.judged += texts.len(),
                Probe::Fails(index) => {
                    self.judged += index.min(texts.len()) + 1;
                    for unknown in texts.iter().skip(index) {
                        self.passed.remove(&hash(unknown));
                    }
                    return Ok(maps.into_iter().nth(index));
                }
            }
        }
    }
}
