//! What one attempt at an input should aim for.

use super::family::SpecFamily;
use crate::interval::Int;
use crate::spec::bounds::Bound;

/// What to make.
#[derive(Clone, Copy, Debug)]
pub(super) struct InputPlan {
    pub family: &'static SpecFamily,
    /// The size to make for.
    pub target_size: Int,
    /// The size never to pass.
    pub cap: Int,
    pub count_mode: CountMode,
    /// A bound to reach wherever it can be reached.
    pub target_bound: Option<Bound>,
    /// Earlier attempts failed, so single values often keep close to the simplest.
    pub prefer_simple: bool,
}

/// Larger than any size.
pub(super) const NO_CAP: Int = 1 << 80;

impl InputPlan {
    pub(super) fn new(
        family: &'static SpecFamily,
        target_size: Int,
        count_mode: CountMode,
    ) -> Self {
        Self {
            family,
            target_size,
            cap: NO_CAP,
            count_mode,
            target_bound: None,
            prefer_simple: false,
        }
    }
}

/// How counts relate to the aim.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum CountMode {
    /// Anywhere up to it.
    Random,
    /// At it. Counts that share a bound split the room, but a file has only one test.
    OneLargeTest,
    /// At it. Of counts that share a bound, the earlier get the room.
    EarliestFirst,
    /// At it. Counts that share a bound split the room, the number of tests too.
    Balanced,
}
