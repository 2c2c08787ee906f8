//! Who knows the right answers.

use std::path::Path;
use std::sync::Arc;

use countercase_generator::Builtin;

use super::jury_program::JuryProgram;
use crate::build::{BuildContext, Languages};
use crate::model::{CaseSettings, Invocation, JurySubmission, Problem, ReferenceSource};
use crate::util::{Digest, Result, files, is_on_path};

pub(crate) enum Reference {
    InProcess(&'static dyn Builtin),
    Program(JuryProgram),
    /// An accepted submission stands in, since none was named.
    Accepted(JuryProgram),
}

impl Reference {
    /// The submission `under_test` never stands in for the reference.
    pub(super) fn of(
        problem: &Problem,
        build: &Arc<BuildContext>,
        under_test: Option<&Path>,
    ) -> Option<Self> {
        let program = |invocation| {
            JuryProgram::new(build, "reference", invocation, problem.limits.producing())
        };
        Some(match &problem.programs.reference {
            ReferenceSource::InProcess(solver) => Self::InProcess(*solver),
            ReferenceSource::Program(invocation) => Self::Program(program(Invocation {
                runs_in_base: !needs_own_folder(problem, invocation),
                ..invocation.clone()
            })),
            ReferenceSource::AnyAccepted => Self::Accepted(program(best_accepted(
                &problem.submissions,
                &build.languages,
                under_test,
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
                program.output_among(files, &settings.arguments, input)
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

/// Whether it is one of a package's submissions that has files to find in its working folder.
fn needs_own_folder(problem: &Problem, reference: &Invocation) -> bool {
    let Some(path) = reference.path().and_then(|path| path.canonicalize().ok()) else {
        return false;
    };
    let is_it = |own: &JurySubmission| own.path.canonicalize().is_ok_and(|real| real == path);
    let suite = problem.data.suite.iter().flatten();
    let has_case_files = || suite.flat_map(|suite| &suite.cases).any(|case| case.files.is_some());
    reference.arguments.is_empty()
        && problem.submissions.iter().any(is_it)
        && (path.is_dir() || problem.base().join("include").is_dir() || has_case_files())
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
