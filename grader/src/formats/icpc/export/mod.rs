//! Writes any problem as a package, in either version.

mod assemble;
mod data;
mod domjudge;
mod graders;
mod job;
mod keys;
mod layout;
mod metadata;
mod programs;
mod settings;
mod submissions;
mod subtasks;
mod texts;
mod wrapper;

pub(crate) use self::assemble::{write_2025, write_legacy};
