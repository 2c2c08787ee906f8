//! The ICPC problem package format, in its legacy and its 2025-09 version.

mod comparison;
mod data;
mod export;
mod group_file;
mod limits;
mod package;
mod reader;
mod version;

pub(crate) use self::export::{write_2025, write_legacy};
pub(crate) use self::package::PACKAGE_FILE;
pub(crate) use self::reader::read;
