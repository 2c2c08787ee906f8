//! Turns what the user names into a program that is ready to run: languages, sources and compiling.

mod attempt;
mod build_context;
mod built;
mod cargo;
mod command_line;
mod compile;
mod compile_error;
mod compiler;
mod context;
mod executable;
mod flags;
mod folder;
mod hints;
mod inputs;
mod java;
mod language;
mod launch;
mod mentions;
mod native;
mod needed_files;
mod placeholders;
mod problem_files;
mod program;
mod report;
mod scope;
mod script;
mod scripted;
mod source_names;
mod source_text;
mod sources;
mod stored;
mod surroundings;
mod syntax;
mod tool;
mod variables;
mod view;
mod working_copy;
mod working_files;

pub(crate) use self::build_context::{BuildContext, Side, SubmissionFlags};
pub(crate) use self::built::BuiltProgram;
pub(crate) use self::cargo::CargoProject;
pub(crate) use self::command_line::{
    named_paths, parse_invocation, shell_line, source_with_arguments,
};
pub(crate) use self::compile_error::CompileError;
pub(crate) use self::context::{Context, Sandbox, Settings};
pub(crate) use self::folder::is_one_program;
pub(crate) use self::language::{CommandLine, Language, LanguageConfig, Languages};
pub(crate) use self::needed_files::needed_files;
pub(crate) use self::program::build_program;
pub(crate) use self::source_names::{SourceNames, SourcePlace};
pub(crate) use self::source_text::with_constants;
pub(crate) use self::surroundings::{folder_digest, surroundings_except};
pub(crate) use self::syntax::Syntax;
pub(crate) use self::tool::{Tool, Tools};
