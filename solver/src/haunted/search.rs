//! The fast search. A state is a cell and a time modulo four: each of those times has a plane, in
//! which a row of the map is one vector.

use super::layers::patch_of;
use super::sight::mark_unseen;
use super::{Map, Move, PHASES};
use crate::Survey;
use crate::wave::{
    Backend, Frontier, Ignore, Job, LANES, Moves, Observer, Patch, Plane, Sink, Trail, Vector, Wave,
};

/// The fast search, with the memory that it reuses from map to map.
#[derive(Clone, Debug)]
pub struct Solver {
    backend: Backend,
    memory: Box<Memory>,
    trail: Trail,
}

#[derive(Clone, Debug)]
struct Memory {
    open: [Plane; PHASES],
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

    /// The earliest time at the exit. This allocates nothing.
    pub fn solve(&mut self, map: &Map) -> Option<u32> {
        self.backend
            .run(Search::new(map, &mut self.memory, &mut Ignore))
    }

    /// The answer and the size of the search. A state is a cell and a time modulo [`PHASES`]. This
    /// allocates nothing.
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
        self.trail.trace(map.exit(), length, patch_of, |to| {
            Move::ALL
                .into_iter()
                .map(move |back| (back.undone(), back.apply(to)))
                .filter(|&(_, from)| map.contains(from))
        })
    }

    fn on(backend: Backend) -> Self {
        let memory = Box::new(Memory {
            open: [Plane::EMPTY; PHASES],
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
        let Memory { open, frontier } = self.memory;
        mark_unseen::<V>(self.map.layers(), open);
        let wave = Wave {
            moves: WalkerMoves,
            open,
            blocks: 1..1 + self.map.rows(),
            goal: patch_of(self.map.exit()),
            observer: self.observer,
        };
        wave.run::<V>(frontier, patch_of(self.map.entrance()))
    }
}

struct WalkerMoves;

impl Moves for WalkerMoves {
    #[inline(always)]
    fn spread_block<V: Vector>(&self, _: usize, above: V, here: V, below: V) -> V {
        let right = here.shift_up::<1>().or(here.shift_down::<63>().rotate_up());
        let left = here
            .shift_down::<1>()
            .or(here.shift_up::<63>().rotate_down());
        above.or(here).or(below).or(right.or(left))
    }

    #[inline(always)]
    fn spread_patch(&self, patch: Patch, sink: &mut impl Sink) {
        const WORD_EDGES: u64 = 1 | 1 << 63;
        let bits = patch.bits;
        if bits & WORD_EDGES != 0 {
            std::hint::cold_path();
            sink.offer([patch.beside(1, bits >> 63), patch.beside(-1, bits << 63)]);
        }
        // The patch's own word comes last. A walker in the lead then stays ahead, in the list, of
        // those who waited, and takes their states into its own patch when it goes along a row.
        sink.offer([
            patch.beside(LANES as isize, bits),
            patch.beside(-(LANES as isize), bits),
            patch.beside(0, bits | bits << 1 | bits >> 1),
        ]);
    }
}
