//! Generates inputs. An [`attempt`] walks the spec once and writes as it goes. When it gets stuck
//! it retries the current round of a repeat, and [`schedule`] retries the whole input with an
//! easier plan.

mod attack;
mod attempt;
pub(super) mod draw;
mod edges;
mod family;
mod free_keys;
mod grid;
mod pattern;
mod pick;
mod plan;
mod polygon;
mod repeat;
mod route;
pub(super) mod schedule;
mod style;
mod table;
mod varied;
mod variety;

pub(super) use attempt::Generated;
pub(super) use family::SpecFamily;
pub(super) mod suite;
