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
pub(crate) use self::group_file::settings_with_case_file;
pub(crate) use self::listing::BAPCTOOLS_PARTS;
pub(crate) use self::package::{PACKAGE_FILE, Package};
pub(crate) use self::reader::{read, read_package};
pub(crate) use self::version::Version;
