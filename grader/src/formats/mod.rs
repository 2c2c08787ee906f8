//! Reads a problem into the model, and writes one out. Reading writes nothing and runs nothing.
//!
//! Each format has a folder here and a line in `registry`. The files beside them are what the
//! formats share.

mod builtin;
mod config;
mod discover;
mod icpc;
mod layout;
mod load;
mod overrides;
mod plain;
mod plan;
mod registry;
mod spec;
mod submissions;
mod time_limit;
mod values;
mod writer;
mod yaml;

pub(crate) use self::builtin::is_home_of;
pub(crate) use self::config::read_languages;
pub(crate) use self::discover::find_problems;
pub(crate) use self::load::{Location, folder_argument, read_problem};
pub(crate) use self::overrides::Overrides;
pub(crate) use self::registry::{
    WRITERS, definition_files, main_file, marker_files, read_loose_cases,
};
pub(crate) use self::spec::SPEC_FILE;
pub(crate) use self::values::{FileName, Mebibytes, Seconds};
pub(crate) use self::writer::{ExportSource, Writer};
