//! Tries one input: asks the reference, and judges the submission against it.

use std::path::{Path, PathBuf};
use std::sync::Once;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use countercase_generator::{Inputs, Spec};

use super::candidate::{
    AnswerSource, Candidate, Conditions, Expected, ReferenceLimit, TestedInput,
};
use super::goal::Goal;
use super::options::StressOptions;
use super::store::CounterexampleStore;
use crate::build::WarmStarts;
use crate::judge::{
    GeneratedInput, InputSource, Judge, LearntSpec, ReferenceReply, Rejection, SubmissionRunner,
    TestInput, TestResult, ask_reference,
};
use crate::model::{GUESSED_INPUT, Invocation, RunLimits, Verdict};
use crate::util::{Error, Result, files, text};

/// The least time that the reference gets for an input.
pub(super) const LEAST_PATIENCE: Duration = Duration::from_secs(1);

pub(super) struct Tester<'a> {
    pub(super) judge: &'a Judge,
    pub(super) runner: &'a SubmissionRunner<'a>,
    pub(super) source: Option<&'a InputSource<'a>>,
    pub(super) learnt: Option<&'a LearntSpec>,
    pub(super) store: &'a CounterexampleStore<'a>,
    pub(super) options: &'a StressOptions,
    pub(super) submission: &'a Invocation,
    /// With one, the submission is a right program, and the search is for what the goal wants.
    pub(super) goal: Option<&'a dyn Goal>,
    pub(super) for_new_inputs: Conditions,
    pub(super) crash_warning: Once,
    pub(super) cold_checks: ColdChecks,
    /// Whether the result is no longer wanted, since a file has been saved.
    pub(super) is_outdated: &'a (dyn Fn() -> bool + Sync),
}

/// What the cold runs of one search have shown.
#[derive(Default)]
pub(super) struct ColdChecks {
    pub(super) has_tried_a_rejection: AtomicBool,
    pub(super) has_lost_a_failure: AtomicBool,
}

/// What became of a candidate.
pub(super) enum Attempt {
    Tested(Box<TestedInput>),
    Rejected(Rejection),
    /// The time was up before the reference had answered.
    Overdue,
}

impl Attempt {
    pub(super) fn tested(self) -> Option<TestedInput> {
        match self {
            Self::Tested(tested) => Some(*tested),
            Self::Rejected(_) | Self::Overdue => None,
        }
    }
}

impl Tester<'_> {
    pub(super) fn warm_starts(&self) -> &WarmStarts {
        &self.judge.context().warm_starts
    }

    /// The problem's own, or else the spec that was learnt.
    pub(super) fn input_rules(&self) -> Option<&dyn Inputs> {
        self.judge.problem.input_rules().or_else(|| Some(&self.learnt?.spec))
    }

    /// Those rules, unless they are a built-in problem's.
    pub(super) fn spec(&self) -> Option<&Spec> {
        self.judge.problem.spec().or_else(|| Some(&self.learnt?.spec))
    }

    /// Why the validator programs refuse an input. A new one of a learnt spec may fit any group.
    pub(super) fn filter(
        &self,
        input: &[u8],
        conditions: &Conditions,
    ) -> Result<Option<Rejection>> {
        match self.learnt {
            Some(learnt) if !conditions.is_of_case => {
                self.judge.validators.filter_by_any(input, &learnt.settings)
            }
            _ => self.judge.validators.filter(input, conditions.settings()),
        }
    }

    /// Whether nothing but guessed rules says that a new input is legal.
    pub(super) fn guesses_inputs(&self) -> bool {
        self.learnt.is_some_and(|learnt| learnt.is_unchecked)
    }

    /// As long as the submission may take. Beyond that, an input is too large for the reference.
    pub(super) fn patience(&self) -> Duration {
        self.runner.limits.time.max(LEAST_PATIENCE).min(self.full_patience())
    }

    /// As long as any of the jury's programs may take. Beyond that, the reference has hung.
    pub(super) fn full_patience(&self) -> Duration {
        self.judge.problem.limits.producing().cpu
    }

    pub(super) fn test(&self, candidate: &Candidate<'_>) -> Result<Attempt> {
        let Candidate { input, conditions, position, .. } = candidate;
        let expected = match (candidate.answer_from, candidate.case) {
            (AnswerSource::Stored, Some(case)) => {
                Expected::Known(self.judge.case_data(case)?.answer.unwrap_or_default().into_owned())
            }
            _ if !self.judge.can_answer() => Expected::NoReference,
            (AnswerSource::Reference(limit), _) => {
                match self.ask(&input.bytes, conditions, limit)? {
                    ReferenceReply::Answer { bytes, .. } => Expected::Known(bytes),
                    ReferenceReply::Crashed { error, seems_meant } => {
                        return self.on_crash(error, seems_meant);
                    }
                    ReferenceReply::TooSlow(_) if *position > 0 && has_passed(limit.deadline) => {
                        return Ok(Attempt::Overdue);
                    }
                    ReferenceReply::TooSlow(_) => Expected::TooSlow,
                }
            }
            _ => Expected::NotAsked,
        };
        let result = self.judge_submission(&input.bytes, &expected, conditions)?;
        // An assertion about the input is likely to come before the slow part.
        if matches!(expected, Expected::NotAsked)
            && !result.passed()
            && self.options.skips_reference_failures
            && let ReferenceReply::Crashed { error, seems_meant } =
                self.ask(&input.bytes, conditions, ReferenceLimit::of(self.patience() / 4))?
        {
            return self.on_crash(error, seems_meant);
        }
        let (input, conditions) = (input.clone(), conditions.clone());
        let answered_case = match (candidate.answer_from, candidate.case) {
            (AnswerSource::Stored, Some(case)) => Some(case.name.clone()),
            _ => None,
        };
        let tested =
            TestedInput { input, answered_case, position: *position, expected, conditions, result };
        Ok(Attempt::Tested(Box::new(tested)))
    }

    pub(super) fn judge_submission(
        &self,
        input: &[u8],
        expected: &Expected,
        conditions: &Conditions,
    ) -> Result<TestResult> {
        let (settings, files) = (conditions.settings(), conditions.files.as_deref());
        let test = TestInput { input, answer: expected.as_answer(), settings, files };
        let mut result = self.runner.test(&test)?;
        for settings in &conditions.all_settings[1..] {
            if result.verdict == Verdict::Wa
                && let passing @ TestResult { verdict: Verdict::Ac, .. } =
                    self.runner.test(&TestInput { settings, ..test })?
            {
                result = passing;
            }
        }
        Ok(result)
    }

    fn on_crash(&self, error: Error, seems_meant: bool) -> Result<Attempt> {
        if self.options.skips_reference_failures {
            if !seems_meant {
                self.crash_warning.call_once(|| {
                    let doubt = error.clone().with_remedy(
                        "that is no failed assertion, but such inputs are rejected too",
                    );
                    self.judge.events().warn(&doubt.to_string());
                });
            }
            return Ok(Attempt::Rejected(error));
        }
        let reference = self.judge.reference_program().and_then(|it| it.invocation.path());
        if reference.is_some_and(|path| files::name_of(path).starts_with("gen")) {
            return Err(error.with_note("the second program is the reference; a generator comes third, or after --generator"));
        }
        Err(error.with_note(
            "if that is how it refuses an input, as with an assert, pass --skip-reference-failures",
        ))
    }

    /// The problem must have a way to answer.
    pub(super) fn ask(
        &self,
        input: &[u8],
        conditions: &Conditions,
        limit: ReferenceLimit,
    ) -> Result<ReferenceReply> {
        let (judge, settings) = (self.judge, conditions.settings());
        let (Some(program), false) = (judge.reference_program(), judge.problem.is_interactive())
        else {
            let bytes = judge.answer(input, settings)?;
            return Ok(ReferenceReply::Answer { bytes, cpu: Duration::ZERO });
        };
        let RunLimits { memory_mib, output_bytes, .. } = program.limits;
        let mut limits = RunLimits::generous(limit.cpu, memory_mib, output_bytes);
        if let Some(deadline) = limit.deadline {
            let left = deadline.saturating_duration_since(Instant::now());
            limits.wall = limits.wall.min(left.saturating_add(self.patience() * 3 / 4));
        }
        ask_reference(program, limits, conditions.files.as_deref(), input, settings)
    }

    /// For an input made by changing another, which is judged as that was.
    pub(super) fn test_derived(
        &self,
        from: &TestedInput,
        input: GeneratedInput,
    ) -> Result<Attempt> {
        if let Some(why) = self.filter(&input.bytes, &from.conditions)? {
            return Ok(Attempt::Rejected(why));
        }
        let answer_from = match from.expected {
            Expected::Known(_) => AnswerSource::Reference(ReferenceLimit::of(self.patience())),
            _ => AnswerSource::Nowhere,
        };
        let (conditions, position) = (from.conditions.clone(), from.position);
        self.test(&Candidate { input, case: None, conditions, position, answer_from })
    }

    /// The command that grades the first of the `saved` copies of an input.
    pub(super) fn rerun_command(&self, tested: &TestedInput, saved: &[PathBuf]) -> String {
        let file = saved.first().map_or(Path::new("FILE"), PathBuf::as_path);
        match tested.expected {
            // The copy has no answer with it, and the reference may be unable to give one.
            Expected::Known(_) if let Some(case) = &tested.answered_case => {
                self.options.rerun.for_case(self.submission, case, None)
            }
            Expected::Known(_) => self.options.rerun.for_file(self.submission, file),
            _ => self.options.rerun.without_reference().for_file(self.submission, file),
        }
    }

    /// Adds to a failure of the judge's own where its input has been saved.
    pub(super) fn with_saved_input(&self, error: Error, input: &GeneratedInput) -> Error {
        if error.is_judges()
            && let Ok(path) = self.store.save_judge_failure(&input.bytes)
        {
            let (origin, path) = (text::line(&input.origin), text::path(&path));
            let error =
                error.with_note(format_args!("the input, from {origin}, is saved as {path}"));
            let is_guessed = self.guesses_inputs() && input.size.is_some();
            return if is_guessed { error.with_note(GUESSED_INPUT) } else { error };
        }
        error
    }
}

pub(crate) fn has_passed(deadline: Option<Instant>) -> bool {
    deadline.is_some_and(|deadline| Instant::now() >= deadline)
}
