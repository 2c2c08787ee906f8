//! The loop that offers simpler maps to the judge and keeps those that still fail.

use std::collections::HashSet;

use countercase_solver::Cell;

use super::steps;
use crate::inputs::{Judge, Probe};
use crate::maps::edit::Draft;
use crate::maps::family::HasFamilies;
use crate::maps::params::SMALL_SIDE;
use crate::maps::problem::Problem;
use crate::maps::sketch::Sketch;
use crate::maps::stress;
use crate::rng::Rng;
use crate::scene::Tile;
use crate::seed::Seed;

/// The candidates offered to the judge at once.
const BATCH: usize = 16;

/// A hunt ends after this many candidates in a row have brought no smaller map.
const PATIENCE: usize = 1500;

/// The judge has no time left.
struct TimeUp;

/// Whether a step found a failing map.
type Progress = Result<bool, TimeUp>;

/// What shrinking lowers, most important first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Complexity {
    cells: usize,
    obstacles: usize,
    hazards: usize,
    distance_between_ends: usize,
}

impl Complexity {
    fn of(sketch: &Sketch) -> Self {
        let count = |wanted| sketch.tiles.iter().filter(|&&tile| tile == wanted).count();
        let obstacles = sketch.tiles.len() - count(Tile::Empty);
        let (start, goal) = (sketch.start.centre, sketch.goal.centre);
        Self {
            cells: sketch.tiles.len(),
            obstacles,
            hazards: obstacles - count(Tile::Obstacle),
            distance_between_ends: start.row.abs_diff(goal.row)
                + start.column.abs_diff(goal.column),
        }
    }
}

struct Shrinker<'a, P: Problem> {
    best: Draft<P>,
    judge: &'a mut dyn Judge,
    /// The hashes of the maps known to pass.
    passed: HashSet<blake3::Hash>,
    rng: Rng,
    /// The candidates that the judge has had to run.
    offered: usize,
    /// How many that will be when a large map next gives way to a batch of fresh ones.
    next_fresh_at: usize,
}

/// The simplest map found that fails as `map` does.
pub(crate) fn shrink<P: HasFamilies>(map: P::Map, seed: Seed, judge: &mut dyn Judge) -> P::Map {
    let mut shrinker = Shrinker::<P> {
        best: Draft::of(map),
        judge,
        passed: HashSet::new(),
        rng: Rng::for_maps(seed),
        offered: 0,
        next_fresh_at: 3 * BATCH,
    };
    // The best map so far is the result, whether or not the time ran out.
    let _ = shrinker.run();
    shrinker.best.map
}

impl<P: HasFamilies> Shrinker<'_, P> {
    fn run(&mut self) -> Result<(), TimeUp> {
        loop {
            self.cut()?;
            if !self.tidy()? && !self.hunt()? {
                return Ok(());
            }
        }
    }

    fn cells(&self) -> usize {
        self.best.sketch.tiles.len()
    }

    /// Cuts until no cut helps.
    fn cut(&mut self) -> Result<(), TimeUp> {
        loop {
            let (sketch, route) = (self.best.sketch.clone(), P::route(&self.best.map));
            let bands = steps::bands(&sketch, &P::GEOMETRY, &mut self.rng);
            if !self.step(steps::windows(&sketch, &route).chain(bands))? {
                return Ok(());
            }
        }
    }

    /// Tries candidates made from the best map. A large one may give way only slowly or not at all
    /// though some small map fails as well, so fresh maps get as many turns until it is small.
    fn step(&mut self, candidates: impl Iterator<Item = Sketch>) -> Progress {
        while self.cells() > SMALL_SIDE * SMALL_SIDE && self.offered >= self.next_fresh_at {
            self.next_fresh_at += 2 * BATCH;
            if self.try_fresh()? {
                return Ok(true);
            }
        }
        self.adopt(candidates)
    }

    /// Brings the ends together and clears obstacles, from large blocks down to single cells.
    fn tidy(&mut self) -> Progress {
        let before = Complexity::of(&self.best.sketch);
        while self.step(steps::closer_ends(&self.best.sketch.clone(), &P::route(&self.best.map)))? {
        }
        let cells = self.cells();
        for simpler in [Tile::Empty, Tile::Obstacle] {
            let mut blocks = steps::blocks(&self.best.sketch).peekable();
            while blocks.peek().is_some() {
                let some: Vec<_> = blocks.by_ref().take(BATCH).collect();
                while self.step(steps::cleared(&self.best.sketch.clone(), &some, simpler))? {
                    if self.cells() < cells {
                        // A fresh map has taken over, and the blocks belong to the old one.
                        return Ok(true);
                    }
                }
            }
        }
        Ok(Complexity::of(&self.best.sketch) < before)
    }

    /// Looks for a failure on a map with fewer cells: among fresh maps, and among cuts of a map
    /// that drifts from the best one by edits that keep it failing.
    fn hunt(&mut self) -> Progress {
        let (cells, least) = (self.cells(), P::GEOMETRY.smallest());
        if cells == least * least {
            return Ok(false);
        }
        let mut drifting = self.best.clone();
        for _ in 0..PATIENCE.div_ceil(3 * BATCH) {
            let cuts = (0..BATCH + BATCH / 2).filter_map(|_| self.rough_cut(&drifting));
            let cuts: Vec<_> = cuts.filter(|sketch| sketch.tiles.len() < cells).collect();
            if self.try_fresh()? || self.adopt(cuts.into_iter())? {
                return Ok(true);
            }
            for _ in 0..2 {
                let edits: Vec<_> =
                    (0..BATCH / 2).filter_map(|_| drifting.edited(2, &mut self.rng)).collect();
                drifting = self.first_failing(edits)?.unwrap_or(drifting);
            }
        }
        Ok(false)
    }

    fn try_fresh(&mut self) -> Progress {
        let fresh: Vec<_> = (0..BATCH).filter_map(|_| self.fresh_map()).collect();
        self.adopt(fresh.into_iter())
    }

    fn fresh_map(&mut self) -> Option<Sketch> {
        let (cells, least) = (self.cells(), P::GEOMETRY.smallest());
        let longest = if P::GEOMETRY.is_square { (cells - 1).isqrt() } else { (cells - 1) / least };
        (0..8).find_map(|_| {
            let side = stress::small_side::<P>(longest, &mut self.rng);
            let is_square = side * side < cells && self.rng.one_in(2);
            let text = stress::any_map::<P>(side, is_square, &mut self.rng).ok()?.text;
            let sketch = P::sketch(&P::parse_strict(text.as_bytes()).ok()?);
            (sketch.tiles.len() < cells).then_some(sketch)
        })
    }

    /// A random cut, often with an edit that may make up for what it took away.
    fn rough_cut(&mut self, draft: &Draft<P>) -> Option<Sketch> {
        let cut = Self::fitted(steps::any_cut(&draft.sketch, &P::GEOMETRY, &mut self.rng))?;
        match self.rng.below(3) {
            0 => Some(cut.sketch),
            edits => Some(cut.edited(edits, &mut self.rng)?.sketch),
        }
    }

    /// The sketch as a valid map, filled up with obstacles if it is too small or not square.
    fn fitted(mut sketch: Sketch) -> Option<Draft<P>> {
        let mut least = P::GEOMETRY.smallest();
        if P::GEOMETRY.is_square {
            least = least.max(sketch.rows).max(sketch.columns);
        }
        if sketch.rows.min(sketch.columns) < least {
            let corner = Cell::new(0, 0);
            sketch = sketch.embedded(sketch.rows.max(least), sketch.columns.max(least), corner);
        }
        Draft::settled(sketch)
    }

    /// Makes the first of the candidates that is simpler and fails the best map.
    fn adopt(&mut self, candidates: impl Iterator<Item = Sketch>) -> Progress {
        let limit = Complexity::of(&self.best.sketch);
        let simpler = candidates
            .filter_map(Self::fitted)
            .filter(|draft| Complexity::of(&draft.sketch) < limit);
        let Some(found) = self.first_failing(simpler)? else {
            return Ok(false);
        };
        self.best = found;
        Ok(true)
    }

    fn first_failing(
        &mut self,
        candidates: impl IntoIterator<Item = Draft<P>>,
    ) -> Result<Option<Draft<P>>, TimeUp> {
        let mut candidates = candidates.into_iter();
        let hash = |text: &String| blake3::hash(text.as_bytes());
        loop {
            let written = candidates.by_ref().map(|draft| (draft.map.to_string(), draft));
            let untried = written.filter(|(text, _)| self.passed.insert(hash(text)));
            let (texts, drafts): (Vec<_>, Vec<_>) = untried.take(BATCH).unzip();
            if texts.is_empty() {
                return Ok(None);
            }
            match self.judge.first_failing(&texts) {
                Probe::Stop => return Err(TimeUp),
                Probe::AllPass => self.offered += texts.len(),
                Probe::Fails(index) => {
                    self.offered += index.min(texts.len()) + 1;
                    for unknown in texts.iter().skip(index) {
                        self.passed.remove(&hash(unknown));
                    }
                    return Ok(drafts.into_iter().nth(index));
                }
            }
        }
    }
}
