//! Which problem a command works on, and how that problem's programs are built.

use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, Mutex};

use crate::build::{BuildContext, Context, SubmissionFlags, folder_digest, named_paths};
use crate::formats::{Overrides, read_languages};
use crate::model::{Problem, ReferenceSource, Suite};
use crate::run::HiddenPaths;
use crate::util::{Result, STATE_FOLDER, case_names, files};

#[derive(Clone, Debug, Default)]
pub(crate) struct ProblemOptions {
    /// A built-in name or a folder.
    pub(crate) named: PathBuf,
    pub(crate) overrides: Overrides,
    /// A folder or a file to use in place of the problem's own cases.
    pub(crate) cases: Option<PathBuf>,
    pub(crate) submission_flags: SubmissionFlags,
    /// Another file with a `[languages]` table.
    pub(crate) language_file: Option<PathBuf>,
    /// The program being stress-tested, which must not stand in for the reference.
    pub(crate) under_test: Option<PathBuf>,
    /// Go without answers, except for the stored ones.
    pub(crate) no_reference: bool,
    /// The reference runs in a copy of its folder, so that it leaves nothing there.
    pub(crate) spares_folder: bool,
    /// The command itself reports the validators that cannot run here, so no warning is needed.
    pub(crate) reports_skips: bool,
}

impl ProblemOptions {
    pub(crate) fn with_cases(mut self, cases: Option<PathBuf>) -> Self {
        self.overrides.skips_cases = cases.is_some();
        Self { cases, ..self }
    }

    /// For a command that draws random inputs. A generator may keep to rules that a spec does not
    /// know, so one that is named is not held to a spec that is not.
    pub(crate) fn for_generating(mut self) -> Self {
        self.overrides.needs_named_spec = self.overrides.generator.is_some();
        self
    }

    /// For a command that never looks at the problem's cases.
    pub(crate) fn without_cases(mut self) -> Self {
        self.overrides.skips_cases = true;
        self
    }
}

pub(super) fn build_context(
    context: &Arc<Context>,
    problem: &Problem,
    options: &ProblemOptions,
) -> Result<BuildContext> {
    let mut solutions: Vec<_> = problem.submissions.iter().map(|own| own.path.clone()).collect();
    if let ReferenceSource::Program(reference) = &problem.programs.reference {
        solutions.extend(reference.path().map(PathBuf::from));
        solutions.extend(named_paths(reference).into_iter().filter(|path| path.is_file()));
    }
    let folder = problem.folder.as_deref().map(files::real_path).transpose()?;
    let (home, given_cases) = (problem.home(), options.cases.clone());
    let samples = problem.data.suite.iter().flatten().flat_map(sample_answers).collect();
    Ok(BuildContext {
        context: Arc::clone(context),
        languages: read_languages(problem.folder.as_deref(), options.language_file.as_deref())?,
        hidden: LazyLock::new(Box::new(move || {
            hidden_paths(&home, given_cases.as_deref(), samples)
        })),
        solutions: solutions.iter().flat_map(|path| path.canonicalize()).collect(),
        compile_limits: problem.limits.compiling(),
        constants: problem.constants.clone(),
        folder_digest: Arc::new(folder_digest(context, folder.clone())),
        folder,
        files_read: Mutex::default(),
        submission_flags: options.submission_flags.clone(),
    })
}

/// Everything from which a submission could learn the answers.
fn hidden_paths(home: &Path, given_cases: Option<&Path>, mut samples: Vec<PathBuf>) -> HiddenPaths {
    let mut hidden = HiddenPaths::default();
    hidden.hide(STATE_FOLDER.as_ref());
    hidden.hide(&home.join("data"));
    hidden.hide(&home.join(STATE_FOLDER));
    hidden.hide_cases_in(home);
    if let Some(cases) = given_cases {
        hidden.hide_cases_in(if cases.is_dir() { cases } else { files::folder_of(cases) });
        samples.extend(case_names::answers_of(cases));
        let inner = files::entries(cases)
            .unwrap_or_default()
            .into_iter()
            .filter(|it| !files::is_case_file(it));
        samples.extend(inner.flat_map(|input| case_names::answers_of(&input)));
    }
    // An answer may lie outside those folders, or under a name that a link has changed.
    for answer in samples.iter().flat_map(|answer| answer.canonicalize()) {
        if !hidden.covers(&answer) {
            hidden.hide(&answer);
        }
    }
    hidden
}

/// The files with its answers, but for those that their extensions give away.
fn sample_answers(suite: &Suite) -> impl Iterator<Item = PathBuf> {
    let answers = suite.cases.iter().filter_map(|case| case.answer.as_ref()?.path());
    answers.filter(|path| !files::is_case_file(path)).map(PathBuf::from).chain(suite.file.clone())
}
