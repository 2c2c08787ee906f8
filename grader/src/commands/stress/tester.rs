//! Tries one input: asks the reference, and judges the submission against it.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::options::StressOptions;
use super::store::CounterexampleStore;
use crate::judge::{
    GeneratedInput, InputSource, Judge, JuryProgram, Reference, SubmissionRunner, TestInput,
    TestResult,
};
use crate::model::{Case, CaseSettings, Invocation, RunLimits, TestData, Verdict};
use crate::run::{LimitExceeded, RunOptions};
use crate::util::{Error, Result, files, text};

pub(super) struct Tester<'a> {
    pub(super) judge: &'a Judge,
    pub(super) runner: &'a SubmissionRunner<'a>,
    pub(super) source: Option<&'a InputSource<'a>>,
    pub(super) store: &'a CounterexampleStore<'a>,
    pub(super) options: &'a StressOptions,
    pub(super) submission: &'a Invocation,
    pub(super) for_new_inputs: Conditions,
}

/// An input to try.
pub(super) struct Candidate<'a> {
    pub(super) input: GeneratedInput,
    /// The stored case that it is, whose answer then applies.
    pub(super) case: Option<&'a Case>,
    pub(super) conditions: Conditions,
    pub(super) position: u64,
    pub(super) reference_limit: ReferenceLimit,
}

impl Candidate<'_> {
    /// An input that was made by changing another, and is judged as that was.
    pub(super) fn derived(from: &TestedInput, bytes: Vec<u8>, origin: String) -> Self {
        Self {
            input: GeneratedInput { bytes, origin, size: None },
            case: None,
            conditions: from.conditions.clone(),
            position: from.position,
            reference_limit: ReferenceLimit::Short,
        }
    }
}

/// How an input is run and checked.
#[derive(Clone)]
pub(super) struct Conditions {
    /// Never empty. An input that is in no group fails only if it does under every group's settings.
    settings: Arc<[Arc<CaseSettings>]>,
    files: Option<Box<Path>>,
}

impl Conditions {
    pub(super) fn of_case(case: &Case) -> Self {
        Self { settings: [Arc::clone(&case.settings)].into(), files: case.files.clone() }
    }

    pub(super) fn for_new_inputs(data: &TestData) -> Self {
        Self { settings: data.settings_for_new_inputs().into(), files: None }
    }

    /// All the settings agree in what they give the validators and the programs.
    pub(super) fn settings(&self) -> &CaseSettings {
        &self.settings[0]
    }
}

/// How long the reference may take.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ReferenceLimit {
    /// As long as any of the jury's programs; beyond that it has hung.
    Full,
    /// As long as the submission; beyond that the input is too large for it.
    Short,
}

/// A candidate that the submission has run on.
pub(super) struct TestedInput {
    pub(super) input: GeneratedInput,
    pub(super) position: u64,
    pub(super) answer: Vec<u8>,
    conditions: Conditions,
    pub(super) result: TestResult,
}

impl TestedInput {
    pub(super) fn test_input(&self) -> TestInput<'_> {
        TestInput {
            input: &self.input.bytes,
            answer: &self.answer,
            settings: self.conditions.settings(),
            files: self.conditions.files.as_deref(),
        }
    }

    pub(super) fn cpu(&self) -> Duration {
        self.result.outcome.cpu
    }
}

impl Tester<'_> {
    /// `None` if the reference was too slow for a short limit.
    pub(super) fn test(&self, candidate: &Candidate<'_>) -> Result<Option<TestedInput>> {
        let conditions = candidate.conditions.clone();
        let Some(answer) = self.answer(candidate, conditions.settings())? else { return Ok(None) };
        let test = TestInput {
            input: &candidate.input.bytes,
            answer: &answer,
            settings: conditions.settings(),
            files: conditions.files.as_deref(),
        };
        let mut result = self.runner.test(&test)?;
        for settings in &conditions.settings[1..] {
            if result.verdict == Verdict::Wa
                && let passing @ TestResult { verdict: Verdict::Ac, .. } =
                    self.runner.test(&TestInput { settings, ..test })?
            {
                result = passing;
            }
        }
        let (input, position) = (candidate.input.clone(), candidate.position);
        Ok(Some(TestedInput { input, position, answer, conditions, result }))
    }

    /// For an input made by changing another; also `None` if a validator filters it out.
    pub(super) fn test_if_valid(&self, candidate: &Candidate<'_>) -> Result<Option<TestedInput>> {
        if self
            .judge
            .validators
            .filters_out(&candidate.input.bytes, candidate.conditions.settings())?
        {
            return Ok(None);
        }
        self.test(candidate)
    }

    fn answer(
        &self,
        candidate: &Candidate<'_>,
        settings: &CaseSettings,
    ) -> Result<Option<Vec<u8>>> {
        if let Some(case) = candidate.case
            && self.trusts_answer_of(case)
        {
            return Ok(Some(self.judge.case_data(case)?.answer.into_owned()));
        }
        if candidate.reference_limit == ReferenceLimit::Short
            && !self.judge.problem.is_interactive()
            && let Some(reference) = self.judge.reference_program()
        {
            return self.quick_answer(reference, &candidate.input.bytes, settings);
        }
        self.judge.answer(&candidate.input.bytes, settings).map(Some)
    }

    /// A `.out` file is as likely to be some program's old output as an answer.
    fn trusts_answer_of(&self, case: &Case) -> bool {
        let Some(answer) = &case.answer else { return false };
        let is_out = answer.path().is_some_and(|path| files::extension_of(path) == "out");
        !(is_out && matches!(self.judge.reference, Some(Reference::Program(_))))
    }

    /// `None` if the reference needs more than the submission's time, or more memory than it has.
    fn quick_answer(
        &self,
        reference: &JuryProgram,
        input: &[u8],
        settings: &CaseSettings,
    ) -> Result<Option<Vec<u8>>> {
        let time = self.runner.limits.time.max(Duration::from_secs(1)).min(reference.limits.cpu);
        let limits =
            RunLimits::generous(time, reference.limits.memory_mib, reference.limits.output_bytes);
        let run = reference
            .built()?
            .program
            .run(&RunOptions::new(limits).with_arguments(&settings.arguments), input)?;
        if run.outcome.code() == Some(0) && !run.outcome.was_hindered() {
            Ok(Some(run.stdout))
        } else if run.outcome.timed_out() || run.outcome.exceeded == Some(LimitExceeded::Memory) {
            Ok(None)
        } else {
            Err(reference.failure(&run.outcome))
        }
    }

    /// The command that grades the first of the `saved` copies of an input.
    pub(super) fn rerun_command(&self, saved: &[PathBuf]) -> String {
        let file = saved.first().map_or(Path::new("FILE"), PathBuf::as_path);
        self.options.rerun.for_file(self.submission, file)
    }

    /// Adds to a failure of the judge's own where its input has been saved.
    pub(super) fn with_saved_input(&self, error: Error, input: &GeneratedInput) -> Error {
        if error.is_judges()
            && let Ok(path) = self.store.save_judge_failure(&input.bytes)
        {
            let (origin, path) = (text::line(&input.origin), text::path(&path));
            return error.with_note(format_args!("the input, from {origin}, is saved as {path}"));
        }
        error
    }
}
