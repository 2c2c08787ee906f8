//! A Cargo project as a program, built with its own dependencies.

mod build;
mod project;
mod tree;

pub(super) use self::build::build_with_cargo;
pub(crate) use self::project::CargoProject;
