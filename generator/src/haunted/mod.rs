//! Escaping the haunted house (BOJ 30894).

mod clauses;
mod families;
mod mistakes;
mod objectives;
mod piece;
mod plan;
mod planted_route;
mod problem;
mod rules;
mod sight;

pub(crate) use problem::Haunted;
