//! Generates inputs. An [`attempt`] walks the spec once and writes as it goes. When it gets stuck
//! it retries the current round of a repeat, and [`schedule`] retries the whole input with an
//! easier plan.

mod attempt;
mod edges;
mod family;
mod grid;
mod pattern;
mod pick;
mod plan;
mod polygon;
mod repeat;
mod route;
pub(super) mod schedule;
pub(super) mod suite;
mod table;

pub(super) use attempt::Generated;
pub(super) use family::SpecFamily;
