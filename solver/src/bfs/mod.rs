//! Breadth-first search on bit sets, for any problem that can state its moves as shifts.
//!
//! The frontier takes one of two forms, and changes between them as it grows and shrinks. While it
//! is thin, it is a list of words ([`sparse`]); while it is wide, it is a band of a bit plane that
//! is swept a vector at a time ([`dense`]). A list of a few words in one column moves through
//! registers instead ([`window`]).

#[cfg(target_arch = "x86_64")]
mod avx2;
mod backend;
mod dense;
mod engine;
mod frontier;
mod list;
mod moves;
mod observer;
mod plane;
mod sparse;
mod state;
mod vector;
mod window;

pub(crate) use backend::Backend;
pub(crate) use engine::{Board, Engine};
pub(crate) use frontier::Frontier;
pub(crate) use moves::{Moves, Sink, SpreadWord};
pub(crate) use observer::Observer;
pub use observer::Survey;
pub(crate) use plane::{Block, LANES, Plane, WordMask};
pub(crate) use state::Bfs;
pub(crate) use vector::Vector;
