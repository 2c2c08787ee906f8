//! Shrinks a failing map.
//!
//! Each candidate costs a run of the submission, and a slow one gets only a hundred or so. So the
//! largest gains are tried first: big cuts, single lines, obstacles, and last other small maps.

mod shrinker;
mod steps;

pub(super) use shrinker::shrink;
