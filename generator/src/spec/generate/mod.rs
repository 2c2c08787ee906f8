//! Makes inputs. An [`attempt`] walks the spec once and writes as it goes; where it gets stuck it
//! redoes the current repeat, and [`schedule`] redoes the whole input with a humbler plan.

mod attempt;
mod edges;
mod family;
mod grid;
mod pattern;
mod pick;
mod plan;
mod repeat;
pub(super) mod schedule;
pub(super) mod suite;
mod table;

pub(super) use attempt::Generated;
pub(super) use family::SpecFamily;
