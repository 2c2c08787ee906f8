//! Reference solvers for countercase's built-in problems, [`log`] and [`haunted`].
//!
//! Both modules have the same shape: a `Map` that is always valid, a fast reusable `Solver`, a
//! plain `oracle` to test it against, and a `replay` that checks a route against the rules.
//!
//! ```
//! use countercase_solver::log::{self, Map, Solver};
//!
//! let map = Map::parse_strict(b"5\nB0011\nB0000\nB0000\n11000\nEEE00\n")?;
//! let mut solver = Solver::new();
//! assert_eq!(solver.solve(&map), Some(9));
//! assert_eq!(log::oracle(&map), Some(9));
//!
//! let route = solver.route(&map).ok_or("no route")?;
//! let positions = log::replay(&map, &route)?;
//! assert_eq!(positions.last(), Some(&map.goal()));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod bfs;
mod error;
mod grid;
pub mod haunted;
pub mod log;
mod scan;
pub mod text;

pub use bfs::Survey;
pub use error::{InputError, Place};
pub use grid::{Cell, Direction};
pub use scan::MAX_INPUT_BYTES;
