//! Writes any problem as a package, in either version.

mod assemble;
mod data;
mod job;
mod keys;
mod metadata;
mod programs;
mod scoring;

pub(crate) use self::assemble::{write_2025, write_legacy};
