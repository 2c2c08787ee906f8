//! Reads a problem into the model, and writes one out. Reading writes nothing and runs nothing.
//!
//! Each format has a folder here and a line in `registry`. The files beside them are what the
//! formats share.

mod bapctools;
mod builtin;
mod config;
mod discover;
mod foreign;
mod groups;
mod icpc;
mod layout;
mod load;
mod overrides;
mod plain;
mod plan;
mod polygon;
mod registry;
mod spec;
mod submissions;
mod time_limit;
mod values;
mod writer;
mod yaml;

pub(crate) use self::builtin::is_home_of;
pub(crate) use self::config::read_allowed;
pub(crate) use self::discover::{ProblemSet, find_problems, only_problem};
pub(crate) use self::icpc::settings_with_case_file;
pub(crate) use self::load::{Location, folder_argument, read_problem};
pub(crate) use self::overrides::Overrides;
pub(crate) use self::registry::{
    WRITERS, definition_files, main_file, marker_files, read_languages, read_loose_cases,
    unreadable_format,
};
pub(crate) use self::spec::SPEC_FILE;
pub(crate) use self::values::{FileName, Mebibytes, Seconds};
pub(crate) use self::writer::{CaseOutcome, ExportSource, Writer};
