//! The fast search. A state is the log's centre and orientation: a row of the map is one word for
//! each orientation, so a vector holds two rows.

use super::{Map, Move, Position};
use crate::Survey;
use crate::wave::{
    Backend, Frontier, Ignore, Job, LANES, Moves, Observer, Patch, Plane, Sink, Trail, Vector, Wave,
};

const WORDS_PER_ROW: usize = 2;

/// The fast search, with the memory that it reuses from map to map.
#[derive(Clone, Debug)]
pub struct Solver {
    backend: Backend,
    memory: Box<Memory>,
    trail: Trail,
}

#[derive(Clone, Debug)]
struct Memory {
    open: [Plane; 1],
    /// The states from which the log can turn.
    turnable: Plane,
    frontier: Frontier,
}

impl Solver {
    /// A solver for maps of any size, which uses AVX2 if the processor has it.
    pub fn new() -> Self {
        Self::on(Backend::detect())
    }

    /// A solver that gives the same results without AVX2.
    pub fn portable() -> Self {
        Self::on(Backend::Portable)
    }

    /// The fewest moves to the goal. This allocates nothing.
    pub fn solve(&mut self, map: &Map) -> Option<u32> {
        self.backend
            .run(Search::new(map, &mut self.memory, &mut Ignore))
    }

    /// The answer and the size of the search. A state is a [`Position`]. This allocates nothing.
    pub fn survey(&mut self, map: &Map) -> Survey {
        let mut survey = Survey::default();
        survey.answer = self
            .backend
            .run(Search::new(map, &mut self.memory, &mut survey));
        survey
    }

    /// A best route. The same map always gives the same one.
    pub fn route(&mut self, map: &Map) -> Option<Vec<Move>> {
        self.trail.clear();
        let length = self
            .backend
            .run(Search::new(map, &mut self.memory, &mut self.trail))?;
        self.trail.trace(map.goal(), length, patch_of, |to| {
            let can_turn = self.memory.turnable.contains_any(patch_of(to));
            Move::ALL
                .into_iter()
                .filter(move |&back| back != Move::Turn || can_turn)
                .map(move |back| (back.undone(), to.after(back)))
                .filter(|(_, from)| map.contains(from.centre))
        })
    }

    fn on(backend: Backend) -> Self {
        let memory = Box::new(Memory {
            open: [Plane::EMPTY],
            turnable: Plane::EMPTY,
            frontier: Frontier::EMPTY,
        });
        Self {
            backend,
            memory,
            trail: Trail::default(),
        }
    }
}

impl Default for Solver {
    fn default() -> Self {
        Self::new()
    }
}

fn patch_of(
    Position {
        centre,
        orientation,
    }: Position,
) -> Patch {
    Patch {
        word: LANES + centre.row * WORDS_PER_ROW + orientation as usize,
        bits: 1 << centre.column,
    }
}

struct Search<'a, O> {
    map: &'a Map,
    memory: &'a mut Memory,
    observer: &'a mut O,
}

impl<'a, O> Search<'a, O> {
    fn new(map: &'a Map, memory: &'a mut Memory, observer: &'a mut O) -> Self {
        Self {
            map,
            memory,
            observer,
        }
    }
}

impl<O: Observer> Job for Search<'_, O> {
    type Output = Option<u32>;

    #[inline(always)]
    fn run<V: Vector>(self) -> Option<u32> {
        let Memory {
            open,
            turnable,
            frontier,
        } = self.memory;
        let blocks = 1..1 + (self.map.size() * WORDS_PER_ROW).div_ceil(LANES);
        for (index, rows) in blocks
            .clone()
            .zip(self.map.framed_rows().windows(4).step_by(2))
        {
            let above = V::load(&[rows[0], rows[0], rows[1], rows[1]]);
            let here = V::load(&[rows[1], rows[1], rows[2], rows[2]]);
            let below = V::load(&[rows[2], rows[2], rows[3], rows[3]]);
            let vertical = above.and(here).and(below);
            let horizontal_lanes = V::load(&[!0, 0, !0, 0]);
            let fits = between_neighbours(here).and(horizontal_lanes);
            let fits = fits.or(vertical.and(horizontal_lanes.swap_pairs()));
            open[0].blocks_mut()[index] = fits.to_block();
            turnable.blocks_mut()[index] = between_neighbours(vertical).to_block();
        }
        open[0].blocks_mut()[blocks.end] = [0; LANES];
        let wave = Wave {
            moves: LogMoves { turnable },
            open,
            blocks,
            goal: patch_of(self.map.goal()),
            observer: self.observer,
        };
        wave.run::<V>(frontier, patch_of(self.map.start()))
    }
}

/// The bits that are set together with the ones on both sides.
#[inline(always)]
fn between_neighbours<V: Vector>(bits: V) -> V {
    bits.and(bits.shift_up::<1>()).and(bits.shift_down::<1>())
}

struct LogMoves<'a> {
    turnable: &'a Plane,
}

impl Moves for LogMoves<'_> {
    #[inline(always)]
    fn spread_block<V: Vector>(&self, index: usize, before: V, here: V, after: V) -> V {
        let sideways = here.shift_up::<1>().or(here.shift_down::<1>());
        let lengthways = before.straddle(here).or(here.straddle(after));
        let turned = here
            .swap_pairs()
            .and(V::load(&self.turnable.blocks()[index]));
        sideways.or(turned).or(lengthways)
    }

    #[inline(always)]
    fn spread_patch(&self, patch: Patch, sink: &mut impl Sink) {
        let Patch { word, bits } = patch;
        sink.offer([
            patch.beside(0, bits << 1 | bits >> 1),
            patch.beside(WORDS_PER_ROW as isize, bits),
            patch.beside(-(WORDS_PER_ROW as isize), bits),
            Patch {
                word: word ^ 1,
                bits: bits & self.turnable.word(word),
            },
        ]);
    }
}
