//! Measures a problem's cases with mutants of its right programs, for `strength`, `verify` and `harden`.

mod hunt;
mod measure;
mod options;
mod proof;
mod right;
mod study;
mod targets;

pub(super) use self::hunt::{Find, Hunt, Place};
pub(super) use self::measure::{Mutation, mutation_key, mutation_report};
pub(crate) use self::options::MutationOptions;
pub(super) use self::right::RightPrograms;
pub(super) use self::targets::{LARGE_BYTES, Target, Targets, WrongProgram};
