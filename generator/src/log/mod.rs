//! Moving the log (BOJ 1938).

mod clauses;
mod families;
mod forest;
mod mistakes;
mod objectives;
mod piece;
mod plan;
mod problem;
mod rules;

pub(crate) use problem::Log;
