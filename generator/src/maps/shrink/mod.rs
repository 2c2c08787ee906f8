//! Shrinks a failing map.
//!
//! Each candidate costs a run of the submission, and a slow one gets only a hundred or so. Hence
//! the order: big cuts, single lines, obstacles, and last a hunt among other small maps.

mod shrinker;
mod steps;

pub(super) use shrinker::shrink;
