//! A program as the user names it: a file, a folder, or a command with arguments.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use countercase_generator::Builtin;
use serde::Deserialize;

use crate::util::text;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Target {
    /// A source file, an executable, or a folder that holds one program.
    Path(PathBuf),
    /// A command from `PATH`.
    Tool(String),
}

/// Where a program of the jury's runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum WorkingFolder {
    /// A scratch folder with its own files.
    Own,
    /// The folder that its relative paths start from.
    Base,
    /// A copy of that folder, so that it leaves nothing there.
    CopyOfBase,
    /// A scratch folder with links into such a copy, so that each run can have files of its own.
    ScratchLikeBase,
}

#[derive(Clone, Debug)]
pub(crate) struct Invocation {
    /// As it was written, for messages.
    pub(crate) name: String,
    pub(crate) target: Target,
    pub(crate) arguments: Vec<String>,
    /// The folder that its relative paths start from.
    pub(crate) base: PathBuf,
    pub(crate) working_folder: WorkingFolder,
    pub(crate) language: Option<String>,
    /// The main file or class of a program with several.
    pub(crate) entry_point: Option<String>,
    /// Files that are built with it, as if they lay beside it.
    pub(crate) extra_files: Vec<PathBuf>,
    /// The real paths of the submissions that it is graded with, which it may not import.
    pub(crate) other_submissions: Arc<[PathBuf]>,
    /// It is built to tell where it goes.
    pub(crate) is_traced: bool,
    /// For a mutant: the text in place of its main source. Such a build is not cached.
    pub(crate) mutated_source: Option<Arc<str>>,
}

impl Invocation {
    pub(crate) fn of_path(path: &Path) -> Self {
        Self {
            name: text::decode(path.as_os_str().as_encoded_bytes()),
            target: Target::Path(path.to_owned()),
            arguments: Vec::new(),
            base: ".".into(),
            working_folder: WorkingFolder::Own,
            language: None,
            entry_point: None,
            extra_files: Vec::new(),
            other_submissions: Arc::default(),
            is_traced: false,
            mutated_source: None,
        }
    }

    pub(crate) fn path(&self) -> Option<&Path> {
        match &self.target {
            Target::Path(path) => Some(path),
            Target::Tool(_) => None,
        }
    }
}

/// How a checker, interactor or validator is called, and what its exit codes mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Protocol {
    Icpc,
    Testlib,
}

/// A program that checks an input.
#[derive(Clone, Debug)]
pub(crate) struct InputValidator {
    pub(crate) program: Invocation,
    /// Only 42 means valid. Otherwise 0 does too, since people write validators that just return.
    pub(crate) requires_42: bool,
    /// If it cannot run on this machine, it is skipped with a warning.
    pub(crate) is_optional: bool,
    /// It is a copy of the problem's input rules for other judges, and adds nothing to them.
    pub(crate) repeats_rules: bool,
}

impl InputValidator {
    pub(crate) fn new(program: Invocation) -> Self {
        Self { program, requires_42: false, is_optional: false, repeats_rules: false }
    }
}

/// Who knows the right answers.
#[derive(Clone, Default)]
pub(crate) enum ReferenceSource {
    InProcess(&'static dyn Builtin),
    Program(Invocation),
    /// The most suitable of the accepted submissions, if there is one.
    #[default]
    AnyAccepted,
}

/// The programs of the jury, besides its submissions.
#[derive(Clone, Default)]
pub(crate) struct JuryPrograms {
    pub(crate) reference: ReferenceSource,
    pub(crate) generator: Option<Invocation>,
    pub(crate) validators: Vec<InputValidator>,
    /// Each gets the path of an input, and that input's answer to check.
    pub(crate) answer_validators: Vec<InputValidator>,
    /// All must accept. With none, the default comparison decides.
    pub(crate) checkers: Vec<Invocation>,
    pub(crate) interactor: Option<Invocation>,
    /// Adds up the results of the groups that ask for it.
    pub(crate) grader: Option<Invocation>,
    /// `None` leaves it to each program's source.
    pub(crate) protocol: Option<Protocol>,
}
