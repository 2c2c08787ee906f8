//! Observers, which collect statistics or history from each level of a search.

use super::plane::WordMask;

/// Sees each level of a search, from the start to the one that holds the goal.
pub(crate) trait Observer {
    /// Takes the next level. Masks share no state, and may be empty; so may the last levels of a
    /// search that fails.
    fn level(&mut self, masks: impl Iterator<Item = WordMask>);
}

/// For a search that wants the answer alone.
pub(crate) struct NoObserver;

impl Observer for NoObserver {
    #[inline(always)]
    fn level(&mut self, _: impl Iterator<Item = WordMask>) {}
}

/// An answer, with the size of the breadth-first search that found it.
///
/// The search ends with the level that holds the goal, or when no state is left.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Survey {
    /// The length of a best route, if there is one.
    pub answer: Option<u32>,
    /// The states reached, the start included.
    pub states: u32,
    /// The most states at one distance from the start.
    pub widest_frontier: u32,
}

impl Observer for Survey {
    #[inline(always)]
    fn level(&mut self, masks: impl Iterator<Item = WordMask>) {
        let states = masks.map(|mask| mask.bits.count_ones()).sum();
        self.states += states;
        self.widest_frontier = self.widest_frontier.max(states);
    }
}

/// Every level of a search, kept so that a route can be traced back through them.
#[derive(Clone, Debug, Default)]
pub(crate) struct LevelHistory {
    masks: Vec<WordMask>,
    level_ends: Vec<usize>,
}

impl LevelHistory {
    pub(crate) fn clear(&mut self) {
        self.masks.clear();
        self.level_ends.clear();
    }

    /// The moves of a best route to `goal`, which lies on level `length`.
    ///
    /// `predecessors` lists the moves that can end on a state, best liked first, each with the
    /// state that it starts from. That order alone picks the route, whichever way the search ran.
    pub(crate) fn trace<State: Copy, Move, Predecessors: Iterator<Item = (Move, State)>>(
        &self,
        goal: State,
        length: u32,
        mask_of: impl Fn(State) -> WordMask,
        predecessors: impl Fn(State) -> Predecessors,
    ) -> Option<Vec<Move>> {
        let mut route = Vec::with_capacity(length as usize);
        let mut state = goal;
        for level in (0..length as usize).rev() {
            let start = level.checked_sub(1).map_or(0, |before| self.level_ends[before]);
            let masks = &self.masks[start..self.level_ends[level]];
            let (action, from) = predecessors(state).find(|&(_, from)| {
                let wanted = mask_of(from);
                masks.iter().any(|mask| mask.overlaps(wanted))
            })?;
            route.push(action);
            state = from;
        }
        route.reverse();
        Some(route)
    }
}

impl Observer for LevelHistory {
    #[inline(always)]
    fn level(&mut self, masks: impl Iterator<Item = WordMask>) {
        self.masks.extend(masks.filter(|mask| mask.bits != 0));
        self.level_ends.push(self.masks.len());
    }
}
