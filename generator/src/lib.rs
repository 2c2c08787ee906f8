//! Test inputs for countercase.

#![forbid(unsafe_code)]

mod builtin;
mod inputs;
mod scene;
mod seed;

pub use builtin::{Builtin, Facts, Found, Mistake, Objective, PackageFile, SearchRequest};
pub use countercase_solver::{InputError, Place};
pub use inputs::{Family, Inputs, Judge, NamedInput, Probe, Request, RequestError, Sampled};
pub use scene::{Facing, Frame, Scene, Spot, Tile};
pub use seed::Seed;
