//! A problem together with what it takes to run its programs. Every command works through this.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Once, OnceLock};
use std::time::Duration;

use countercase_generator::Seed;

use super::admission::refusal;
use super::case_reader::CaseReader;
use super::checker::Checker;
use super::jury_program::JuryProgram;
use super::reference::{Reference, ReferenceReply, ask_reference};
use super::setup::{ProblemOptions, build_context};
use super::validator::{Rejection, Validators};
use crate::build::{BuildContext, BuiltProgram, CompileError, Context, Side, build_program};
use crate::formats::{Location, only_problem, read_loose_cases, read_problem};
use crate::model::{
    Case, CaseData, CaseFile, CaseSettings, Check, Event, EventSink, Finding, InputRules,
    Invocation, Problem, ReferenceSource, RunLimits, Suite,
};
use crate::util::{CacheKey, Digest, Error, ReadLocks, Result, case_names, files, text};

pub(crate) struct Judge {
    pub(crate) problem: Arc<Problem>,
    pub(crate) build: Arc<BuildContext>,
    pub(crate) reader: CaseReader,
    pub(crate) reference: Option<Reference>,
    pub(crate) validators: Validators,
    pub(crate) answer_validators: Validators,
    pub(crate) checkers: Vec<Checker>,
    pub(crate) interactor: Option<Checker>,
    pub(crate) grader: Option<JuryProgram>,
    /// The user's cases, which take the place of the problem's own.
    pub(crate) given_cases: Option<PathBuf>,
    /// If not, an input without a stored answer is judged without one.
    pub(crate) needs_answers: bool,
    /// For the warning that a tolerance has let a wrong integer pass.
    pub(super) tolerance_warning: Once,
    /// The program whose samples are wanted.
    submission: Option<PathBuf>,
    data_locks: ReadLocks,
    given_suite: OnceLock<Result<Suite>>,
    standard_suite: OnceLock<Result<Suite>>,
}

impl Judge {
    pub(crate) fn open(context: &Arc<Context>, options: &ProblemOptions) -> Result<Self> {
        let mut folder = context.unpacked(&options.named)?;
        if folder != options.named {
            folder = only_problem(folder)?;
        }
        Self::open_at(context, Location::of(&folder)?, options)
    }

    pub(crate) fn open_at(
        context: &Arc<Context>,
        location: Location<'_>,
        options: &ProblemOptions,
    ) -> Result<Self> {
        let data_locks = ReadLocks::default();
        for path in location.folder().into_iter().chain(options.cases.as_deref()) {
            hold_data(&data_locks, path, &context.events)?;
        }
        let problem = Arc::new(read_problem(location, &options.overrides)?);
        let build = Arc::new(build_context(context, &problem, options)?);
        let programs = &problem.programs;
        let checking = |role, program: &Invocation| {
            JuryProgram::new(&build, role, program.clone(), problem.limits.checking())
        };
        let checker = |role, program| Checker::new(checking(role, program), &problem);
        Ok(Self {
            reader: CaseReader::new(&problem, context),
            reference: Reference::of(&problem, &build, options),
            validators: Validators::new(
                &problem,
                &programs.validators,
                &build,
                !options.reports_skips,
            ),
            answer_validators: Validators::new(
                &problem,
                &programs.answer_validators,
                &build,
                !options.reports_skips,
            ),
            checkers: programs.checkers.iter().map(|program| checker("checker", program)).collect(),
            interactor: programs.interactor.as_ref().map(|program| checker("interactor", program)),
            grader: programs.grader.as_ref().map(|program| checking("grader", program)),
            given_cases: options.cases.clone(),
            needs_answers: !options.no_reference,
            tolerance_warning: Once::new(),
            submission: options.overrides.submission.clone(),
            data_locks,
            given_suite: OnceLock::new(),
            standard_suite: OnceLock::new(),
            problem,
            build,
        })
    }

    pub(crate) fn context(&self) -> &Arc<Context> {
        &self.build.context
    }

    pub(crate) fn events(&self) -> &EventSink {
        &self.build.context.events
    }

    /// Keeps `generate` from replacing the data at `path`, as opening does for the problem's own.
    pub(crate) fn hold_data(&self, path: &Path) -> Result<()> {
        hold_data(&self.data_locks, path, self.events())
    }

    /// For a command that will read no more stored cases.
    pub(crate) fn release_data(&self) {
        self.data_locks.release();
    }

    /// The cases that the command works on.
    pub(crate) fn suite(&self) -> Result<&Suite> {
        let Some(path) = &self.given_cases else { return self.own_suite() };
        let suite = self.given_suite.get_or_init(|| self.read_given_cases(path));
        suite.as_ref().map_err(Error::clone)
    }

    /// One of the problem's own cases keeps its group's settings, however it is named.
    fn read_given_cases(&self, path: &Path) -> Result<Suite> {
        let data = &self.problem.data;
        let submission = self.submission.as_deref();
        let mut suite = match &data.settings_for_new_inputs()[..] {
            [only] => read_loose_cases(path, submission, only)?,
            _ => read_loose_cases(path, submission, &data.settings)?,
        };
        // Beside a single input, an `output.txt` is less to be trusted than a reference.
        if let [only @ Case { answer: None, .. }] = &mut suite.cases[..]
            && !self.can_answer()
        {
            only.answer = case_names::answers_of(path).into_iter().next().map(CaseFile::OnDisk);
        }
        let own_cases = data.cases_by_place();
        for case in &mut suite.cases {
            if let Some(own) = own_cases.get(case.path()) {
                case.settings = Arc::clone(&own.settings);
                case.files.clone_from(&own.files);
            }
        }
        Ok(suite)
    }

    pub(crate) fn own_suite(&self) -> Result<&Suite> {
        let suite = match &self.problem.data.suite {
            Some(stored) => stored,
            None => self.standard_suite.get_or_init(|| self.make_standard_suite()),
        };
        suite.as_ref().map_err(Error::clone)
    }

    fn make_standard_suite(&self) -> Result<Suite> {
        let problem = &self.problem;
        let Some(rules) = problem.input_rules() else { return Ok(Suite::default()) };
        let make = || {
            Ok(rules
                .suite(Seed::default())?
                .into_iter()
                .map(|input| (input.name, input.text))
                .collect())
        };
        // Some cases are searched for, which takes longer than grading them all.
        let key = CacheKey::new("suite").and(&problem.name).all(self.spec_digest()?);
        let texts: BTreeMap<String, String> = self.context().cached(key, make)?;
        let case = |(name, text)| Case::new(name, CaseFile::InMemory(text), &problem.data.settings);
        let mut cases: Vec<_> = texts.into_iter().map(case).collect();
        cases.sort_by(|a, b| text::natural_order(&a.name, &b.name));
        Ok(Suite { cases, ..Suite::default() })
    }

    pub(crate) fn spec_digest(&self) -> Result<Option<Digest>> {
        let mut digest = self.problem.spec_path().map(Digest::of_file).transpose()?;
        if let Some(InputRules::Spec { added, .. }) = &self.problem.inputs
            && !added.is_empty()
        {
            digest = Some(CacheKey::new("limits").all(digest).and(added).finish());
        }
        Ok(match self.problem.subtask() {
            Some(name) => Some(CacheKey::new("subtask").all(digest).and(name).finish()),
            None => digest,
        })
    }

    /// A case's input, with its stored answer or else the reference's.
    pub(crate) fn case_data<'a>(&self, case: &'a Case) -> Result<CaseData<'a>> {
        let input = self.reader.input(case)?;
        let answer = match &case.answer {
            Some(stored) => Some(self.reader.answer(case, stored)?),
            None if !self.needs_answers => None,
            None => {
                let answer = self.answer_among(case.files.as_deref(), &input, &case.settings);
                Some(answer.map_err(|error| error.in_file(case.path()))?.into())
            }
        };
        Ok(CaseData { input, answer })
    }

    /// Why `input` may not be the case `name`, which need not exist yet.
    pub(crate) fn rejection_in_group(
        &self,
        name: &str,
        input: &[u8],
        settings: &CaseSettings,
    ) -> Result<Option<Rejection>> {
        let subtasks = self.problem.subtasks_in(files::folder_of(name.as_ref()));
        let rejection = self.validators.rejection(input, settings)?;
        Ok(rejection.or_else(|| subtasks.iter().find_map(|subtask| subtask.violation(input))))
    }

    pub(crate) fn has_named_reference(&self) -> bool {
        matches!(self.reference, Some(Reference::Program(_)))
    }

    pub(crate) fn can_answer(&self) -> bool {
        self.reference.is_some() || self.problem.is_interactive()
    }

    /// The reference's output; nothing for an interactive problem.
    pub(crate) fn answer(&self, input: &[u8], settings: &CaseSettings) -> Result<Vec<u8>> {
        self.answer_among(None, input, settings)
    }

    /// `None` if the reference needs more than `cpu` for it.
    pub(crate) fn answer_within(
        &self,
        input: &[u8],
        settings: &CaseSettings,
        cpu: Duration,
    ) -> Result<Option<Vec<u8>>> {
        let (Some(program), false) = (self.reference_program(), self.problem.is_interactive())
        else {
            return self.answer(input, settings).map(Some);
        };
        let RunLimits { memory_mib, output_bytes, .. } = program.limits;
        match ask_reference(
            program,
            RunLimits::generous(cpu, memory_mib, output_bytes),
            None,
            input,
            settings,
        )? {
            ReferenceReply::Answer { bytes, .. } => Ok(Some(bytes)),
            ReferenceReply::TooSlow(_) => Ok(None),
            ReferenceReply::Crashed { error, .. } => Err(error),
        }
    }

    /// For a case that has `files` of its own.
    pub(crate) fn answer_among(
        &self,
        files: Option<&Path>,
        input: &[u8],
        settings: &CaseSettings,
    ) -> Result<Vec<u8>> {
        match &self.reference {
            _ if self.problem.is_interactive() => Ok(Vec::new()),
            Some(reference) => reference.answer(files, input, settings),
            None => Err(self.problem.lacks_reference()),
        }
    }

    pub(crate) fn reference_program(&self) -> Option<&JuryProgram> {
        self.reference.as_ref()?.program()
    }

    pub(crate) fn build_submission(
        &self,
        submission: &Invocation,
    ) -> Result<Result<BuiltProgram, CompileError>> {
        let language = submission.path().and_then(|path| self.build.languages.by_extension(path));
        let mut whole = submission.clone();
        if let (Some(language), []) = (language, &whole.extra_files[..]) {
            let own = self.problem.solution_files.iter().filter(|path| language.has_source(path));
            whole.extra_files.extend(own.cloned());
        }
        let built = build_program(&self.build, &whole, Side::Submission)?;
        if let (Ok(built), Some(path)) = (&built, submission.path())
            && let Some(refusal) = refusal(&self.problem, &self.build.languages, path, built)?
        {
            return Ok(Err(refusal));
        }
        Ok(built)
    }

    /// The checkers and the interactor.
    pub(crate) fn checking_programs(&self) -> impl Iterator<Item = &JuryProgram> {
        self.checkers.iter().chain(&self.interactor).map(|checker| &checker.program)
    }

    pub(crate) fn build_checkers(&self) -> Result<()> {
        self.checking_programs().try_for_each(|program| program.built().map(drop))
    }

    /// Passes on what is odd about the problem's files, and `more`. A fault among them is an error.
    pub(crate) fn report_notes(&self, more: &[Finding]) -> Result<()> {
        for note in
            self.problem.notes.iter().chain(more).filter(|note| note.check != Check::Submissions)
        {
            if note.fails(false) {
                return Err(note.to_error());
            }
            if !note.is_among(&self.problem.allowed) {
                self.events().warn(&note.to_string());
            }
        }
        Ok(())
    }

    /// Covers how `cases` are judged, and is the same on every machine.
    pub(crate) fn job_key(&self, purpose: &str, cases: &[&Case]) -> Result<CacheKey> {
        let problem = &self.problem;
        let mut key =
            CacheKey::new(purpose).and(&problem.name).all(self.spec_digest()?).settings((
                problem.programs.protocol,
                &problem.judging,
                &problem.data.settings,
                problem.limits.explicit,
                &self.build.submission_flags,
            ));
        for program in self.checking_programs() {
            key = key.and(&program.built()?.source);
        }
        if let ReferenceSource::Program(reference) = &problem.programs.reference {
            key = key.and(&reference.name);
        }
        for case in cases {
            key = key.and(case.portable_digest()?);
        }
        Ok(key)
    }

    /// Covers everything besides the cases and the submission that bears on a verdict.
    pub(crate) fn cache_key(&self) -> Result<CacheKey> {
        let mut key = CacheKey::new("judging");
        for program in self.checking_programs().chain(&self.grader) {
            key = key.and(&program.built()?.key);
        }
        for checker in self.checkers.iter().chain(&self.interactor) {
            key = key.all(&checker.expected_messages);
        }
        let problem = &self.problem;
        Ok(key.settings((
            problem.scoring,
            problem.programs.protocol,
            &problem.judging,
            problem.limits.checking(),
            self.interactor.is_some(),
        )))
    }
}

fn hold_data(locks: &ReadLocks, path: &Path, events: &EventSink) -> Result<()> {
    let waiting = || {
        let message = format!("waiting until the data of {} has been replaced", text::path(path));
        let _ = events.emit(&Event::Note(&message));
    };
    for edited in locks.hold(path, &waiting)? {
        events.warn(&edited.to_string());
    }
    Ok(())
}
