//! Moving the log (BOJ 1938): the fewest shifts and turns that bring a log of three cells to its
//! goal among trees.

mod map;
mod moves;
mod oracle;
mod position;
mod read;
mod route;
mod search;

pub use map::{Map, MapError, SIZES};
pub use moves::Move;
pub use oracle::oracle;
pub use position::{Orientation, Position};
pub use route::{RouteError, replay};
pub use search::Solver;

/// The output for an answer, with its final newline.
pub fn output(answer: Option<u32>) -> String {
    format!("{}\n", answer.unwrap_or(0))
}
