//! Finds the clauses of the rules that decide a map's answer.
//!
//! A clause is one narrow fact, such as "a flat log that shifts up needs the cell above its left
//! end". It decides a map if a program that is wrong about that fact alone gives another answer.
//! One search follows all such programs at once, a bit for each.

use countercase_solver::{Cell, Direction};

use super::explore::StateSpace;
use super::grid::{Grid, Pose};

/// Some of a topic's clauses, a bit for each.
pub(crate) type ClauseSet = u128;

/// Gives those of the wanted clauses that decide a valid grid.
pub(crate) type Topic = fn(&Grid, ClauseSet) -> ClauseSet;

/// The bit of the program that has every clause right.
const CORRECT_PROGRAM: ClauseSet = 1 << (ClauseSet::BITS - 1);

/// Identifies a clause within its group, as a direction does.
pub(crate) trait ClauseKey: Copy {
    const COUNT: usize;

    /// A number below [`ClauseKey::COUNT`].
    fn index(self) -> usize;
}

/// One of `N` things.
#[derive(Clone, Copy)]
pub(crate) struct Nth<const N: usize>(pub(crate) usize);

impl<const N: usize> ClauseKey for Nth<N> {
    const COUNT: usize = N;

    fn index(self) -> usize {
        self.0
    }
}

impl ClauseKey for Direction {
    const COUNT: usize = 4;

    fn index(self) -> usize {
        self as usize
    }
}

impl<A: ClauseKey, B: ClauseKey> ClauseKey for (A, B) {
    const COUNT: usize = A::COUNT * B::COUNT;

    fn index(self) -> usize {
        self.0.index() * B::COUNT + self.1.index()
    }
}

/// Which corner or edge of the map the piece touches, or none.
pub(crate) fn border_zone(grid: &Grid, pose: Pose) -> (Nth<3>, Nth<3>) {
    let area = pose.area_with_margin(0);
    let third = |span: std::ops::Range<usize>, side| {
        if span.start == 0 {
            Nth(0)
        } else if span.end == side {
            Nth(2)
        } else {
            Nth(1)
        }
    };
    (third(area.rows, grid.rows), third(area.columns, grid.columns))
}

/// Whether `to` lies before, level with or after `from`, by row and by column.
pub(crate) fn relative_position(from: Cell, to: Cell) -> (Nth<3>, Nth<3>) {
    let order = |from: usize, to| Nth((from.cmp(&to) as isize + 1) as usize);
    (order(from.row, to.row), order(from.column, to.column))
}

/// Whether one move is legal, and which programs think otherwise. A topic declares the same groups
/// of clauses in the same order for every move, which gives each clause its bit.
pub(crate) struct MoveLegality {
    is_legal: bool,
    disagreeing: ClauseSet,
    declared: usize,
}

impl MoveLegality {
    pub(crate) fn new(is_legal: bool) -> Self {
        Self { is_legal, disagreeing: 0, declared: 0 }
    }

    /// Declares a group of programs that each refuse some legal moves. Those with `keys` refuse
    /// this one.
    #[inline]
    pub(crate) fn refused_by<K: ClauseKey>(&mut self, keys: impl IntoIterator<Item = K>) {
        self.declare_group(self.is_legal, keys);
    }

    /// Declares a group of programs that each allow some illegal moves. Those with `keys` allow
    /// this one.
    #[inline]
    pub(crate) fn allowed_by<K: ClauseKey>(&mut self, keys: impl IntoIterator<Item = K>) {
        self.declare_group(!self.is_legal, keys);
    }

    /// Like [`Self::refused_by`], but none of the group refuses this move unless `condition` holds.
    #[inline]
    pub(crate) fn refused_if<K: ClauseKey>(
        &mut self,
        condition: bool,
        keys: impl IntoIterator<Item = K>,
    ) {
        self.declare_group(self.is_legal && condition, keys);
    }

    /// Like [`Self::allowed_by`], but none of the group allows this move unless `condition` holds.
    #[inline]
    pub(crate) fn allowed_if<K: ClauseKey>(
        &mut self,
        condition: bool,
        keys: impl IntoIterator<Item = K>,
    ) {
        self.declare_group(!self.is_legal && condition, keys);
    }

    #[inline]
    fn declare_group<K: ClauseKey>(&mut self, applies: bool, keys: impl IntoIterator<Item = K>) {
        if applies {
            for key in keys {
                self.disagreeing |= 1 << (self.declared + key.index());
            }
        }
        self.declared += K::COUNT;
        debug_assert!(self.declared < ClauseSet::BITS as usize, "too many clauses");
    }

    fn allowing(&self) -> ClauseSet {
        if self.is_legal { !self.disagreeing } else { self.disagreeing }
    }
}

/// The programs that have reached one state.
#[derive(Clone, Copy, Default)]
struct Reached {
    /// On any level so far.
    ever: ClauseSet,
    /// On the level that is being built.
    this_level: ClauseSet,
}

/// Those of `wanted` that decide the map. `moves` gives every move from a state, legal or not.
pub(crate) fn deciding_clauses<R: StateSpace, const MOVES: usize>(
    rules: &R,
    wanted: ClauseSet,
    moves: impl Fn(R::State) -> [(R::State, MoveLegality); MOVES],
) -> ClauseSet {
    let mut slots = vec![Reached::default(); rules.slots()];
    let mut arrived = 0;
    let mut level = vec![(rules.start(), wanted | CORRECT_PROGRAM)];
    let mut next = Vec::new();
    slots[rules.slot(rules.start(), 0)].ever = ClauseSet::MAX;
    while !level.is_empty() {
        for (state, programs) in level.drain(..) {
            for (target, legality) in moves(state) {
                let allowing = programs & !arrived & legality.allowing();
                if allowing == 0 {
                    continue;
                }
                let slot = &mut slots[rules.slot(target, 0)];
                let fresh = allowing & !slot.ever;
                if fresh != 0 && slot.this_level == 0 {
                    next.push(target);
                }
                slot.ever |= fresh;
                slot.this_level |= fresh;
            }
        }
        let mut arriving = 0;
        for state in next.drain(..) {
            let programs = std::mem::take(&mut slots[rules.slot(state, 0)].this_level);
            if rules.is_goal(state) {
                arriving |= programs;
            } else {
                level.push((state, programs));
            }
        }
        if arriving & CORRECT_PROGRAM != 0 {
            return wanted & !arriving;
        }
        arrived |= arriving;
    }
    arrived
}
