//! What a search can tell about the work it did.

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

impl Survey {
    pub(crate) fn count_level(&mut self, states: u32) {
        self.states += states;
        self.widest_frontier = self.widest_frontier.max(states);
    }
}
