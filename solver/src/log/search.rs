//! The fast search. A state is the log's centre and orientation: a row of the map is one word for
//! each orientation, so a vector holds two rows.

use super::map::Map;
use super::moves::Move;
use super::position::Position;
use crate::bfs::{
    Backend, Bfs, Board, Engine, Frontier, LANES, Moves, Observer, Plane, Sink, Survey, Vector,
    WordMask,
};

const WORDS_PER_ROW: usize = 2;

/// The fast search, with the memory that it reuses from map to map.
#[derive(Clone, Debug, Default)]
pub struct Solver(Engine<LogPlanes>);

impl Solver {
    /// A solver for maps of any size, which uses AVX2 if the processor has it.
    pub fn new() -> Self {
        Self::default()
    }

    /// A solver that gives the same results without AVX2.
    pub fn portable() -> Self {
        Self(Engine::new(Backend::Portable))
    }

    /// The fewest moves to the goal. This allocates nothing.
    pub fn solve(&mut self, map: &Map) -> Option<u32> {
        self.0.solve(map)
    }

    /// The answer and the size of the search. A state is a [`Position`]. This allocates nothing.
    pub fn survey(&mut self, map: &Map) -> Survey {
        self.0.survey(map)
    }

    /// A best route. The same map always gives the same one.
    pub fn route(&mut self, map: &Map) -> Option<Vec<Move>> {
        let length = self.0.record(map)?;
        self.0.history.trace(map.goal(), length, mask_of, |to| {
            let can_turn = self.0.board.turnable.contains_any(mask_of(to));
            Move::ALL
                .into_iter()
                .filter(move |&back| back != Move::Turn || can_turn)
                .map(move |back| (back.inverse(), to.after(back)))
                .filter(|(_, from)| map.contains(from.centre))
        })
    }
}

fn mask_of(position: Position) -> WordMask {
    WordMask {
        word: LANES + position.centre.row * WORDS_PER_ROW + position.orientation as usize,
        bits: 1 << position.centre.column,
    }
}

#[derive(Clone, Debug)]
struct LogPlanes {
    open: [Plane; 1],
    /// The states from which the log can turn.
    turnable: Plane,
}

impl Board for LogPlanes {
    type Map = Map;

    const EMPTY: Self = Self { open: [Plane::EMPTY], turnable: Plane::EMPTY };

    #[inline(always)]
    fn search<V: Vector>(
        &mut self,
        map: &Map,
        frontier: &mut Frontier,
        observer: &mut impl Observer,
    ) -> Option<u32> {
        let Self { open, turnable } = self;
        let blocks = 1..1 + (map.size() * WORDS_PER_ROW).div_ceil(LANES);
        for (index, rows) in blocks.clone().zip(map.framed_rows().windows(4).step_by(2)) {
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
        let bfs =
            Bfs { moves: LogMoves { turnable }, open, blocks, goal: mask_of(map.goal()), observer };
        bfs.run::<V>(frontier, mask_of(map.start()))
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
    const WORD_EXITS: u64 = u64::MAX;

    #[inline(always)]
    fn spread_block<V: Vector>(&self, index: usize, before: V, here: V, after: V) -> V {
        let sideways = here.shift_up::<1>().or(here.shift_down::<1>());
        let lengthways = before.straddle(here).or(here.straddle(after));
        let turned = here.swap_pairs().and(V::load(&self.turnable.blocks()[index]));
        sideways.or(turned).or(lengthways)
    }

    #[inline(always)]
    fn spread_mask(&self, mask: WordMask, sink: &mut impl Sink) {
        let WordMask { word, bits } = mask;
        sink.offer([
            mask.beside(0, Self::spread_in_word(bits)),
            mask.beside(WORDS_PER_ROW as isize, bits),
            mask.beside(-(WORDS_PER_ROW as isize), bits),
            WordMask { word: word ^ 1, bits: bits & self.turnable.word(word) },
        ]);
    }

    #[inline(always)]
    fn spread_in_word(bits: u64) -> u64 {
        bits << 1 | bits >> 1
    }
}
