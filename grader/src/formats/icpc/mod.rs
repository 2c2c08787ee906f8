//! The ICPC problem package format, in its legacy and its 2025-09 version.

mod case_settings;
mod comparison;
mod constants;
mod data;
mod export;
mod grader_rule;
mod group_file;
mod limits;
mod listing;
mod package;
mod programs;
mod reader;
mod subtasks;
#[cfg(test)]
mod tests;
mod version;

pub(crate) use self::export::{write_2025, write_legacy};
pub(crate) use self::package::PACKAGE_FILE;
pub(crate) use self::reader::read;
