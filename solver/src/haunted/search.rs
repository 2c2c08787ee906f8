//! The fast search. A state is a cell and a time modulo four: each of those times has a plane, in
//! which a row of the map is one vector.

use super::map::Map;
use super::route::Move;
use super::sight::mark_unseen;
use super::tile::PHASES;
use super::tile_bits::mask_of;
use crate::bfs::{
    Backend, Bfs, Board, Engine, Frontier, LANES, Moves, Observer, Plane, Sink, SpreadWord, Survey,
    Vector, WordMask,
};

/// The fast search, with the memory that it reuses from map to map.
#[derive(Clone, Debug, Default)]
pub struct Solver(Engine<HauntedPlanes>);

impl Solver {
    /// A solver for maps of any size, which uses AVX2 if the processor has it.
    pub fn new() -> Self {
        Self::default()
    }

    /// A solver that gives the same results without AVX2.
    pub fn portable() -> Self {
        Self(Engine::new(Backend::Portable))
    }

    /// The earliest time at the exit. This allocates nothing.
    pub fn solve(&mut self, map: &Map) -> Option<u32> {
        self.0.solve(map)
    }

    /// The answer and the size of the search. A state is a cell and a time modulo [`PHASES`]. This
    /// allocates nothing.
    pub fn survey(&mut self, map: &Map) -> Survey {
        self.0.survey(map)
    }

    /// A best route. The same map always gives the same one.
    pub fn route(&mut self, map: &Map) -> Option<Vec<Move>> {
        let length = self.0.record(map)?;
        self.0.history.trace(map.exit(), length, mask_of, |to| {
            Move::ALL
                .into_iter()
                .map(move |back| (back.inverse(), back.apply(to)))
                .filter(|&(_, from)| map.contains(from))
        })
    }
}

#[derive(Clone, Debug)]
struct HauntedPlanes {
    open: [Plane; PHASES],
}

impl Board for HauntedPlanes {
    type Map = Map;

    const EMPTY: Self = Self { open: [Plane::EMPTY; PHASES] };

    #[inline(always)]
    fn search<V: Vector>(
        &mut self,
        map: &Map,
        frontier: &mut Frontier,
        observer: &mut impl Observer,
    ) -> Option<u32> {
        let Self { open } = self;
        mark_unseen::<V>(map.tile_bits(), open);
        let bfs = Bfs {
            moves: WalkerMoves,
            open,
            blocks: 1..1 + map.rows(),
            goal: mask_of(map.exit()),
            observer,
        };
        bfs.run::<V>(frontier, mask_of(map.entrance()))
    }
}

struct WalkerMoves;

impl Moves for WalkerMoves {
    const WORD_EXITS: u64 = 1 | 1 << 63;

    // No cell lies on the first or last bit of a block, so nothing crosses from row to row.
    const SPREAD_WORD: Option<SpreadWord> = Some(|[above, left, here, right, below]| {
        above | below | Self::spread_in_word(here) | left >> 63 | right << 63
    });

    #[inline(always)]
    fn spread_block<V: Vector>(&self, _: usize, above: V, here: V, below: V) -> V {
        let right = here.shift_up::<1>().or(here.shift_down::<63>().rotate_up());
        let left = here.shift_down::<1>().or(here.shift_up::<63>().rotate_down());
        above.or(here).or(below).or(right.or(left))
    }

    #[inline(always)]
    fn spread_mask(&self, mask: WordMask, sink: &mut impl Sink) {
        let bits = mask.bits;
        if bits & Self::WORD_EXITS != 0 {
            std::hint::cold_path();
            sink.offer([mask.beside(1, bits >> 63), mask.beside(-1, bits << 63)]);
        }
        // The mask's own word comes last. A walker in the lead then stays ahead, in the list, of
        // those who waited, and takes their states into its own mask when it goes along a row.
        sink.offer([
            mask.beside(LANES as isize, bits),
            mask.beside(-(LANES as isize), bits),
            mask.beside(0, Self::spread_in_word(bits)),
        ]);
    }

    #[inline(always)]
    fn spread_in_word(bits: u64) -> u64 {
        bits | bits << 1 | bits >> 1
    }
}
