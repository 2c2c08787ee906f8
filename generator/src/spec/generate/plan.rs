//! What one attempt at an input should aim for.

use super::family::Recipe;
use crate::interval::Int;
use crate::spec::reach::Bound;

/// What to make.
#[derive(Clone, Copy, Debug)]
pub(super) struct Plan {
    pub recipe: &'static Recipe,
    /// The size to make for.
    pub aim: Int,
    /// The size never to pass.
    pub cap: Int,
    pub fill: Fill,
    /// A bound to reach wherever it can be reached.
    pub pin: Option<Bound>,
    /// Earlier attempts failed, so single values often keep close to the simplest.
    pub tame: bool,
}

/// Larger than any size.
pub(super) const NO_CAP: Int = 1 << 80;

impl Plan {
    pub(super) fn new(recipe: &'static Recipe, aim: Int, fill: Fill) -> Self {
        Self { recipe, aim, cap: NO_CAP, fill, pin: None, tame: false }
    }
}

/// How counts relate to the aim.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Fill {
    /// Anywhere up to it.
    Loose,
    /// At it. Counts that share a bound split the room, but a file has only one test.
    Deep,
    /// At it. Of counts that share a bound, the earlier get the room.
    Wide,
    /// At it. Counts that share a bound split the room, the number of tests too.
    Even,
}
