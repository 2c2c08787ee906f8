//! Tries one input: asks the reference, and judges the submission against it.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use super::options::StressOptions;
use super::store::CounterexampleStore;
use crate::judge::{
    GeneratedInput, InputSource, Judge, JuryProgram, Reference, SubmissionRunner, TestInput,
    TestResult,
};
use crate::model::{Case, CaseSettings, Invocation, RunLimits};
use crate::run::{LimitExceeded, RunOptions};
use crate::util::{Error, Result, files, text};

pub(super) struct Tester<'a> {
    pub(super) judge: &'a Judge,
    pub(super) runner: &'a SubmissionRunner<'a>,
    pub(super) source: Option<&'a InputSource<'a>>,
    pub(super) store: &'a CounterexampleStore<'a>,
    pub(super) options: &'a StressOptions,
    pub(super) submission: &'a Invocation,
}

/// An input to try.
pub(super) struct Candidate<'a> {
    pub(super) input: GeneratedInput,
    /// The stored case that it is, whose answer and settings then apply.
    pub(super) case: Option<&'a Case>,
    pub(super) position: u64,
    pub(super) reference_limit: ReferenceLimit,
}

impl Candidate<'_> {
    /// An input that was made by changing another.
    pub(super) fn derived(bytes: Vec<u8>, origin: String, position: u64) -> Self {
        let input = GeneratedInput { bytes, origin, size: None };
        Self { input, case: None, position, reference_limit: ReferenceLimit::Short }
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
    settings: Arc<CaseSettings>,
    files: Option<Box<Path>>,
    pub(super) result: TestResult,
}

impl TestedInput {
    pub(super) fn test_input(&self) -> TestInput<'_> {
        TestInput {
            input: &self.input.bytes,
            answer: &self.answer,
            settings: &self.settings,
            files: self.files.as_deref(),
        }
    }

    pub(super) fn cpu(&self) -> Duration {
        self.result.outcome.cpu
    }
}

impl Tester<'_> {
    /// `None` if the reference was too slow for a short limit.
    pub(super) fn test(&self, candidate: &Candidate<'_>) -> Result<Option<TestedInput>> {
        let settings = Arc::clone(
            candidate.case.map_or(&self.judge.problem.data.settings, |case| &case.settings),
        );
        let Some(answer) = self.answer(candidate, &settings)? else { return Ok(None) };
        let files = candidate.case.and_then(|case| case.files.clone());
        let test = TestInput {
            input: &candidate.input.bytes,
            answer: &answer,
            settings: &settings,
            files: files.as_deref(),
        };
        let result = self.runner.test(&test)?;
        Ok(Some(TestedInput {
            input: candidate.input.clone(),
            position: candidate.position,
            answer,
            settings,
            files,
            result,
        }))
    }

    /// For an input made by changing another; also `None` if a validator filters it out.
    pub(super) fn test_if_valid(&self, candidate: &Candidate<'_>) -> Result<Option<TestedInput>> {
        if self.judge.validators.filters_out(&candidate.input.bytes)? {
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
        if run.outcome.code() == Some(0) {
            Ok(Some(run.stdout))
        } else if run.outcome.timed_out() || run.outcome.exceeded == Some(LimitExceeded::Memory) {
            Ok(None)
        } else {
            Err(reference.failure(&run.outcome))
        }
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
