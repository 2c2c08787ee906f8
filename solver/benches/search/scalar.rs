//! The baseline: a queue search, one state at a time, tuned as far as that design goes.
//!
//! Arrays are flat, padded and indexed by `u16`, so there are no edge tests and no bounds checks.
//! One byte says both "allowed" and "not reached yet". The queue holds no distances, and nothing
//! is allocated. Like the fast search, it starts from a map that is already in its own layout.

use countercase_solver::haunted::PHASES;
use countercase_solver::{Cell, Direction, haunted, log};

const SLOTS: usize = 1 << u16::BITS;

/// The slots before a map, more than any stride.
const MARGIN: usize = 256;

/// How a state joins the queue. Branches win in corridors, where they are predicted, and lose on
/// random maps, so the benchmark times both and keeps the better.
pub(crate) const BRANCHING: bool = false;
pub(crate) const BRANCH_FREE: bool = true;

fn slots<T: Clone + Default>() -> Box<[T; SLOTS]> {
    let slots = vec![T::default(); SLOTS].try_into();
    slots.unwrap_or_else(|_| unreachable!("the length is SLOTS"))
}

/// Builds the next level. A state is an index, and has one byte among the `FLAGS` at that index.
struct Level<'a, const MODE: bool, const FLAGS: usize> {
    open: &'a mut [[u8; FLAGS]; SLOTS],
    flag: usize,
    states: &'a mut [u16; SLOTS],
    length: usize,
}

impl<const MODE: bool, const FLAGS: usize> Level<'_, MODE, FLAGS> {
    /// Queues the open ones of `states`.
    #[inline(always)]
    fn offer<const N: usize>(&mut self, states: [usize; N]) {
        for state in states {
            let is_open = self.open[state][self.flag];
            if MODE == BRANCH_FREE || is_open != 0 {
                self.open[state][self.flag] = 0;
                self.states[self.length % SLOTS] = state as u16;
                self.length += if MODE == BRANCH_FREE { is_open.into() } else { 1 };
            }
        }
    }
}

/// The queue: the present level and the next.
struct Queue([Box<[u16; SLOTS]>; 2]);

impl Queue {
    fn new() -> Self {
        Self([slots(), slots()])
    }

    /// `fifth_move` gives the state that a turn or a wait leads to.
    #[inline(always)]
    fn search<const MODE: bool, const FLAGS: usize>(
        &mut self,
        open: &mut [[u8; FLAGS]; SLOTS],
        Endpoints { stride, start, goal }: Endpoints,
        fifth_move: impl Fn(usize) -> usize,
    ) -> Option<u32> {
        let [mut level, mut spare] = self.0.each_mut().map(|states| &mut **states);
        let (stride, mut length, mut time) = (usize::from(stride), 1, 0);
        level[0] = start;
        open[usize::from(start)][0] = 0;
        while length != 0 {
            let flag = (time as usize + 1) % FLAGS;
            let mut next = Level::<MODE, FLAGS> { open, flag, states: spare, length: 0 };
            for &state in &level[..length] {
                if state == goal {
                    return Some(time);
                }
                let state = usize::from(state);
                // This one check lets the compiler drop those for the neighbours.
                assert!((MARGIN..SLOTS - MARGIN).contains(&state));
                next.offer([
                    state + 1,
                    state - 1,
                    state + stride,
                    state - stride,
                    fifth_move(state),
                ]);
            }
            length = next.length;
            (level, spare) = (spare, level);
            time += 1;
        }
        None
    }
}

/// Where a search starts and ends, and how far apart its rows lie.
#[derive(Clone, Copy)]
struct Endpoints {
    stride: u8,
    start: u16,
    goal: u16,
}

/// A `log` map as one byte a cell, 1 where it is free, inside a frame of zeros.
pub(crate) struct LogMap {
    free: Vec<u8>,
    task: Endpoints,
}

/// A state of `log` is its centre's index, plus this if it is vertical.
const VERTICAL: usize = 4096;

impl LogMap {
    pub(crate) fn new(map: &log::Map) -> Self {
        let stride = map.size() + 1;
        let index = |cell: Cell| (cell.row + 1) * stride + cell.column + 1;
        let state =
            |end: log::Position| MARGIN + index(end.centre) + end.orientation as usize * VERTICAL;
        let mut free = vec![0; (map.size() + 2) * stride + 2];
        for cell in Cell::all(map.size(), map.size()) {
            free[index(cell)] = u8::from(map.is_free(cell));
        }
        let [start, goal] = [map.start(), map.goal()].map(|end| state(end) as u16);
        Self { free, task: Endpoints { stride: stride as u8, start, goal } }
    }
}

pub(crate) struct LogSearch {
    open: Box<[[u8; 1]; SLOTS]>,
    turnable: Box<[u8; SLOTS]>,
    queue: Queue,
}

/// Sets each byte of `out` to the `and` of three of `cells`, `step` apart. It is vectorised.
fn and_of_three(cells: &[u8], step: usize, out: &mut [u8]) {
    let triples = cells.iter().zip(&cells[step..]).zip(&cells[2 * step..]);
    out[..step].fill(0);
    out[cells.len() - step..cells.len()].fill(0);
    for (out, ((before, here), after)) in out[step..].iter_mut().zip(triples) {
        *out = before & here & after;
    }
}

impl LogSearch {
    pub(crate) fn new() -> Self {
        Self { open: slots(), turnable: slots(), queue: Queue::new() }
    }

    #[inline(never)]
    pub(crate) fn solve<const MODE: bool>(&mut self, map: &LogMap) -> Option<u32> {
        let (horizontal, vertical) = self.open.as_flattened_mut()[MARGIN..].split_at_mut(VERTICAL);
        and_of_three(&map.free, 1, horizontal);
        and_of_three(&map.free, map.task.stride.into(), vertical);
        and_of_three(&vertical[..map.free.len()], 1, &mut self.turnable[MARGIN..]);
        let turnable = &*self.turnable;
        // Where the log cannot turn, this gives the state itself, which is closed.
        let turned =
            |state: usize| (state ^ (usize::from(turnable[state % VERTICAL]) * VERTICAL)) % SLOTS;
        self.queue.search::<MODE, 1>(&mut self.open, map.task, turned)
    }
}

/// One byte for each phase, 0 or 1.
type Phases = u32;
const ALWAYS: Phases = 0x0101_0101;

/// A `haunted` map inside a frame of walls.
pub(crate) struct HauntedMap {
    /// [`ALWAYS`] on an empty cell.
    empty: Vec<Phases>,
    /// On a ghost, the phase in which it faces right.
    faces_right: Vec<Phases>,
    task: Endpoints,
}

impl HauntedMap {
    pub(crate) fn new(map: &haunted::Map) -> Self {
        let stride = map.columns() + 1;
        let index = |cell: Cell| (cell.row + 1) * stride + cell.column;
        let mut empty = vec![0; (map.rows() + 2) * stride];
        let mut faces_right = empty.clone();
        for (cell, tile) in Cell::all(map.rows(), map.columns()).zip(map.tiles()) {
            match *tile {
                haunted::Tile::Empty => empty[index(cell)] = ALWAYS,
                haunted::Tile::Wall => {}
                haunted::Tile::Ghost(facing) => {
                    faces_right[index(cell)] = 1_u32.rotate_right(8 * facing as u32);
                }
            }
        }
        let [start, goal] = [map.entrance(), map.exit()].map(|end| (MARGIN + index(end)) as u16);
        Self { empty, faces_right, task: Endpoints { stride: stride as u8, start, goal } }
    }
}

pub(crate) struct HauntedSearch {
    open: Box<[[u8; PHASES]; SLOTS]>,
    queue: Queue,
}

/// Closes the phases in which `ray` crosses a cell, and carries the ray on to the next.
#[inline(always)]
fn pass(ray: &mut Phases, way: Direction, open: &mut [u8; 4], empty: Phases, ghost: Phases) {
    *open = (Phases::from_le_bytes(*open) & !ray.rotate_left(8 * way as u32)).to_le_bytes();
    *ray = *ray & empty | ghost;
}

impl HauntedSearch {
    pub(crate) fn new() -> Self {
        Self { open: slots(), queue: Queue::new() }
    }

    #[inline(never)]
    pub(crate) fn solve<const MODE: bool>(&mut self, map: &HauntedMap) -> Option<u32> {
        self.mark_unseen(map);
        self.queue.search::<MODE, PHASES>(&mut self.open, map.task, |cell| cell)
    }

    /// Sweeps all four phases at once. The vertical sweeps are vectorised, and the horizontal ones
    /// run side by side and skip rows without a ghost.
    fn mark_unseen(&mut self, map: &HauntedMap) {
        let stride = usize::from(map.task.stride);
        let open = &mut self.open[MARGIN..][..map.empty.len()];
        let rows = || map.empty.chunks_exact(stride).zip(map.faces_right.chunks_exact(stride));
        let (mut down, mut up) = ([0; 256], [0; 256]);
        let (down, up) = (&mut down[..stride], &mut up[..stride]);
        for (open, (empty, ghosts)) in open.chunks_exact_mut(stride).zip(rows()) {
            let mut any_ghost = 0;
            for at in 0..stride {
                open[at] = empty[at].to_le_bytes();
                pass(&mut down[at], Direction::Down, &mut open[at], empty[at], ghosts[at]);
                any_ghost |= ghosts[at];
            }
            if any_ghost != 0 {
                let (mut right, mut left) = (0, 0);
                for (at, back) in (0..stride).zip((0..stride).rev()) {
                    pass(&mut right, Direction::Right, &mut open[at], empty[at], ghosts[at]);
                    pass(&mut left, Direction::Left, &mut open[back], empty[back], ghosts[back]);
                }
            }
        }
        for (open, (empty, ghosts)) in open.chunks_exact_mut(stride).rev().zip(rows().rev()) {
            for at in 0..stride {
                pass(&mut up[at], Direction::Up, &mut open[at], empty[at], ghosts[at]);
            }
        }
    }
}
