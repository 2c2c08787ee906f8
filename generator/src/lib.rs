//! Test inputs for countercase.

#![forbid(unsafe_code)]

mod builtin;
mod cut;
mod descent;
mod inputs;
mod scene;
mod seed;
mod spec;

pub use builtin::{Builtin, Facts, Found, Mistake, Objective, PackageFile, SearchRequest};
pub use countercase_solver::{InputError, Place};
pub use cut::shrink_text;
pub use inputs::{Family, Inputs, Judge, NamedInput, Probe, Request, RequestError, Sampled};
pub use scene::{Facing, Frame, Scene, Spot, Tile};
pub use seed::Seed;
pub use spec::{BoundsReached, Spec, SpecError};
