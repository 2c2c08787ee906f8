//! Who knows the right answers.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use countercase_generator::Builtin;

use super::crash::seems_meant;
use super::jury_program::{JuryProgram, NamedFiles};
use super::setup::ProblemOptions;
use crate::build::{BuildContext, Languages};
use crate::model::{
    CaseSettings, Invocation, JurySubmission, Problem, ReferenceSource, RunLimits, WorkingFolder,
};
use crate::run::{LimitExceeded, RunOptions};
use crate::util::{Digest, Error, Result, files, is_on_path};

pub(crate) enum Reference {
    InProcess(&'static dyn Builtin),
    Program(JuryProgram),
    /// An accepted submission stands in, since none was named.
    Accepted(JuryProgram),
}

impl Reference {
    /// The submission under test never stands in for the reference.
    pub(super) fn of(
        problem: &Problem,
        build: &Arc<BuildContext>,
        options: &ProblemOptions,
    ) -> Option<Self> {
        if options.no_reference {
            return None;
        }
        let (input, output) = (&problem.judging.input_file, &problem.judging.output_file);
        let program = |invocation| reference_program(problem, build, invocation);
        Some(match &problem.programs.reference {
            ReferenceSource::InProcess(solver) => Self::InProcess(*solver),
            ReferenceSource::Program(invocation) => Self::Program(program(Invocation {
                working_folder: if needs_own_folder(problem, invocation) {
                    WorkingFolder::Own
                } else if input.is_some() || output.is_some() || has_case_files(problem) {
                    WorkingFolder::ScratchLikeBase
                } else if options.spares_folder {
                    WorkingFolder::CopyOfBase
                } else {
                    WorkingFolder::Base
                },
                ..invocation.clone()
            })),
            ReferenceSource::AnyAccepted => Self::Accepted(program(best_accepted(
                &problem.submissions,
                &build.languages,
                options.under_test.as_deref(),
            )?)),
        })
    }

    pub(crate) fn program(&self) -> Option<&JuryProgram> {
        match self {
            Self::InProcess(_) => None,
            Self::Program(program) | Self::Accepted(program) => Some(program),
        }
    }

    pub(super) fn answer(
        &self,
        files: Option<&Path>,
        input: &[u8],
        settings: &CaseSettings,
    ) -> Result<Vec<u8>> {
        match self {
            Self::InProcess(solver) => Ok(solver.solve(input)?.into_bytes()),
            Self::Program(program) | Self::Accepted(program) => {
                reference_answer(program, files, input, settings)
            }
        }
    }

    /// Of all that decides its answers on this machine.
    pub(crate) fn key(&self) -> Result<Digest> {
        match self.program() {
            Some(program) => Ok(program.built()?.key.get().clone()),
            None => Ok(Digest::default()),
        }
    }
}

pub(super) fn reference_program(
    problem: &Problem,
    build: &Arc<BuildContext>,
    invocation: Invocation,
) -> JuryProgram {
    let (input, output) = (problem.judging.input_file.clone(), problem.judging.output_file.clone());
    JuryProgram::new(build, "reference", invocation, problem.limits.producing())
        .with_named_files(NamedFiles { input, output })
}

pub(crate) fn reference_answer(
    program: &JuryProgram,
    files: Option<&Path>,
    input: &[u8],
    settings: &CaseSettings,
) -> Result<Vec<u8>> {
    match ask_reference(program, program.limits, files, input, settings)? {
        ReferenceReply::Answer { bytes, .. } => Ok(bytes),
        ReferenceReply::TooSlow(error) | ReferenceReply::Crashed { error, .. } => Err(error),
    }
}

pub(crate) enum ReferenceReply {
    Answer {
        bytes: Vec<u8>,
        cpu: Duration,
    },
    /// It ran out of time or memory.
    TooSlow(Error),
    Crashed {
        error: Error,
        /// It failed an assertion, or chose its exit code.
        seems_meant: bool,
    },
}

pub(crate) fn ask_reference(
    program: &JuryProgram,
    limits: RunLimits,
    files: Option<&Path>,
    input: &[u8],
    settings: &CaseSettings,
) -> Result<ReferenceReply> {
    let options = RunOptions::new(limits).with_arguments(&settings.arguments);
    let run = program.run_among(files, &options, input)?;
    let hint = program.input_file_hint()?;
    if program.has_succeeded(&settings.arguments, &run) {
        if let (Some(hint), []) = (&hint, &run.stdout[..]) {
            program.warn(&program.fault("printed nothing").with_remedy(hint));
        }
        return Ok(ReferenceReply::Answer { bytes: run.stdout, cpu: run.outcome.cpu });
    }
    let error = program.failure_under(&limits, &run.outcome);
    match run.outcome.exceeded {
        _ if run.outcome.was_hindered() => Err(error),
        Some(LimitExceeded::Cpu | LimitExceeded::Wall | LimitExceeded::Memory) => {
            Ok(ReferenceReply::TooSlow(error))
        }
        Some(_) => Err(error),
        None => Ok(ReferenceReply::Crashed {
            error: hint.iter().fold(error, |it, hint| it.with_remedy(hint)),
            seems_meant: seems_meant(&run.outcome),
        }),
    }
}

/// Whether it is one of a package's submissions that has files to find in its working folder.
fn needs_own_folder(problem: &Problem, reference: &Invocation) -> bool {
    let Some(path) = reference.path().and_then(|path| path.canonicalize().ok()) else {
        return false;
    };
    let is_it = |own: &JurySubmission| own.path.canonicalize().is_ok_and(|real| real == path);
    reference.arguments.is_empty()
        && problem.submissions.iter().any(is_it)
        && (path.is_dir() || problem.base().join("include").is_dir() || has_case_files(problem))
}

fn has_case_files(problem: &Problem) -> bool {
    let suite = problem.data.suite.iter().flatten();
    suite.flat_map(|suite| &suite.cases).any(|case| case.files.is_some())
}

/// The model solution, or else a compiled one, among those that can be built here.
fn best_accepted(
    submissions: &[JurySubmission],
    languages: &Languages,
    under_test: Option<&Path>,
) -> Option<Invocation> {
    let rank = |submission: &&JurySubmission| {
        let language = languages.by_extension(&submission.path);
        let is_installed =
            language.is_some_and(|language| language.tools().into_iter().all(is_on_path));
        let is_native = language.is_some_and(|language| !language.static_flags.0.is_empty());
        (!is_installed, !submission.is_model_solution, !is_native)
    };
    let under_test = under_test.and_then(|path| path.canonicalize().ok());
    let best = submissions
        .iter()
        .filter(|submission| {
            submission.must_pass() && submission.path.canonicalize().ok() != under_test
        })
        .min_by_key(rank)?;
    Some(Invocation {
        name: files::relative_name(&best.path, ".".as_ref()),
        ..best.program.clone()
    })
}
