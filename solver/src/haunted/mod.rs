//! Escaping the haunted house (BOJ 30894): the earliest time at the exit, unseen by ghosts that
//! turn once a second.

mod map;
mod oracle;
mod read;
mod route;
mod search;
mod sight;
mod tile;
mod tile_bits;

pub use map::{Map, MapError, SIDES};
pub use oracle::oracle;
pub use route::{Move, RouteError, replay};
pub use search::Solver;
pub use sight::Sight;
pub use tile::{PHASES, Tile};

/// The output for an answer, with its final newline.
pub fn output(answer: Option<u32>) -> String {
    answer.map_or_else(|| "GG\n".to_owned(), |time| format!("{time}\n"))
}
