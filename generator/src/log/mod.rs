//! Moving the log (BOJ 1938).

mod bitboard;
mod clauses;
mod families;
mod mistakes;
mod objectives;
mod piece;
mod plan;
mod problem;
mod rules;

pub(crate) use problem::Log;
