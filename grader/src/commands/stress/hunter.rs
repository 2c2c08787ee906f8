//! Lends the search and the shrinker to other commands.

use std::sync::Once;
use std::time::Duration;

use countercase_generator::{Seed, Spec};

use super::candidate::{AnswerSource, Candidate, Conditions, TestedInput};
use super::command::build_jury;
use super::counterexample::shrink_and_confirm;
use super::goal::Goal;
use super::learnt::{Learnt, learn_if_needed};
use super::options::StressOptions;
use super::store::CounterexampleStore;
use super::stress_loop::StressLoop;
use super::tester::{ColdChecks, Tester};
use crate::judge::{GeneratedInput, Judge, ProblemOptions, SubmissionRunner};
use crate::model::{FailureDetails, Invocation, Verdict};
use crate::util::{Result, STATE_FOLDER};

pub(crate) struct Hunter<'a> {
    judge: &'a Judge,
    options: StressOptions,
    lesson: Learnt,
}

/// A program's failure on a valid input, which a cold run has shown.
pub(crate) struct Failure {
    pub(crate) input: GeneratedInput,
    pub(crate) verdict: Verdict,
    pub(crate) message: Option<String>,
    pub(crate) details: FailureDetails,
}

/// How a search went.
pub(crate) struct Search {
    pub(crate) runs: u64,
    /// An input on which the right program and the reference differ. It ends the search.
    pub(crate) disputed: Option<GeneratedInput>,
    /// Short inputs that gave a rare answer or took a rare path, the rarest first.
    pub(crate) rare: Vec<GeneratedInput>,
}

impl<'a> Hunter<'a> {
    /// Fails if the problem has no source of inputs, and none can be learnt.
    pub(crate) fn new(judge: &'a Judge, problem: &ProblemOptions, seed: Seed) -> Result<Self> {
        let options = StressOptions {
            problem: problem.clone(),
            seed,
            // Validators are often lax, and one input is not worth the whole search.
            skips_reference_failures: true,
            fresh: true,
            state_folder: STATE_FOLDER.into(),
            ..StressOptions::default()
        };
        let lesson = learn_if_needed(judge, &options)?;
        build_jury(judge, lesson.source(judge)?.as_ref())?;
        Ok(Self { judge, options, lesson })
    }

    /// Whether nothing but guessed rules says that its inputs are legal.
    pub(crate) fn guesses(&self) -> bool {
        self.lesson.spec().is_some_and(|learnt| learnt.is_unchecked)
    }

    pub(crate) fn inferred_spec(&self) -> Option<&str> {
        Some(&self.lesson.spec()?.text)
    }

    /// The problem's own, or else the one that was learnt.
    pub(crate) fn spec(&self) -> Option<&Spec> {
        self.judge.problem.spec().or_else(|| Some(&self.lesson.spec()?.spec))
    }

    /// Searches for what `goal` wants, guided by a right program.
    pub(crate) fn search(
        &self,
        program: &Invocation,
        runner: &SubmissionRunner<'_>,
        goal: &dyn Goal,
        time: Duration,
    ) -> Result<Search> {
        let seed = self.options.seed.named(&program.name);
        let options = StressOptions { seed, duration: Some(time), ..self.options.clone() };
        self.with_loop(program, runner, Some(goal), &options, |search| {
            let disputed = search.run()?.map(|failure| failure.input);
            let (runs, rare) = (search.gathered.progress.runs, search.gathered.corpus.rarest());
            Ok(Search { runs, disputed, rare })
        })
    }

    /// `None` if the program passes `input` after all. With no `time`, the input stays as it is.
    pub(crate) fn shrink(
        &self,
        program: &Invocation,
        runner: &SubmissionRunner<'_>,
        input: GeneratedInput,
        time: Duration,
    ) -> Result<Option<Failure>> {
        let options = StressOptions { shrink_time: time, ..self.options.clone() };
        self.with_loop(program, runner, None, &options, |search| {
            let conditions = search.tester.for_new_inputs.clone();
            let candidate = Candidate {
                input: input.clone(),
                case: None,
                conditions,
                position: 0,
                answer_from: AnswerSource::Nowhere,
            };
            let first = match search.run_on(candidate) {
                // A checker that fails on an output has not accepted it.
                Err(error) if error.is_judges() && !error.is_fatal() => {
                    let (message, details) =
                        (Some(error.brief().to_string()), FailureDetails::default());
                    return Ok(Some(Failure { input, verdict: Verdict::Je, message, details }));
                }
                first => first?,
            };
            let Some(first) = first else { return Ok(None) };
            Ok(Some(self.failure(shrink_and_confirm(search, &first)?.smaller.unwrap_or(first))))
        })
    }

    fn failure(&self, tested: TestedInput) -> Failure {
        let details =
            tested.result.details(&self.judge.problem, &tested.test_input(), String::new());
        Failure {
            input: tested.input,
            verdict: tested.result.verdict,
            message: tested.result.message,
            details,
        }
    }

    fn with_loop<T>(
        &self,
        submission: &Invocation,
        runner: &SubmissionRunner<'_>,
        goal: Option<&dyn Goal>,
        options: &StressOptions,
        work: impl FnOnce(&mut StressLoop<'_>) -> Result<T>,
    ) -> Result<T> {
        let (judge, source) = (self.judge, self.lesson.source(self.judge)?);
        let tester = Tester {
            judge,
            runner,
            source: source.as_ref(),
            learnt: self.lesson.spec(),
            store: &CounterexampleStore::new(judge, options)?,
            options,
            submission,
            goal,
            for_new_inputs: Conditions::for_new_inputs(&judge.problem.data),
            crash_warning: Once::new(),
            cold_checks: ColdChecks::default(),
            is_outdated: &|| goal.is_some_and(Goal::is_met),
        };
        work(&mut StressLoop::new(&tester))
    }
}
