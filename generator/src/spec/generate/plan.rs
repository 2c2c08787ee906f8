//! What one attempt at an input should aim for.

use super::family::{Edition, SpecFamily};
use crate::interval::Int;
use crate::seed::Seed;
use crate::spec::bounds::Bound;
use crate::spec::model::MAX_VALUES;
use crate::spec::var::VarId;

/// The settings for one attempt.
#[derive(Clone, Copy, Debug)]
pub(super) struct InputPlan {
    pub family: &'static SpecFamily,
    pub edition: Edition,
    /// Decides the styles of a varied input, in place of its own seed.
    pub style: Option<Seed>,
    /// The size to aim for.
    pub target_size: Int,
    /// The largest size allowed.
    pub cap: Int,
    /// How far from zero a number that is no count should be.
    pub max_value: Option<Int>,
    pub count_mode: CountMode,
    /// A bound to reach wherever it can be reached.
    pub target_bound: Option<Bound>,
    /// Whether single values often stay close to the simplest. Set after earlier attempts failed.
    pub prefer_simple: bool,
    /// The most values that the input may hold.
    pub max_values: usize,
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
            edition: family.edition(),
            style: None,
            target_size,
            cap: NO_CAP,
            max_value: None,
            count_mode,
            target_bound: None,
            prefer_simple: false,
            max_values: MAX_VALUES,
        }
    }
}

/// How counts are chosen relative to the target size.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum CountMode {
    /// Each count is random, up to the target.
    Random,
    /// Counts reach the target. Those that share a bound split it, but a file has only one test.
    OneLargeTest,
    /// Counts reach the target. Of those that share a bound, the earlier take all of it.
    EarliestFirst,
    /// Counts reach the target. Those that share a bound split it, the number of tests included.
    Balanced,
    /// Each count is the target, or has a length of its own below it.
    Own,
    /// One count reaches the target, and the others are `Own` up to `short`.
    Lopsided { long: VarId, short: Int },
}

impl CountMode {
    /// The most that a count other than the long one aims for.
    pub(super) fn usual_size(self, target_size: Int) -> Int {
        match self {
            Self::Lopsided { short, .. } => short.min(target_size),
            _ => target_size,
        }
    }
}
