//! Proves that a mutant slips through, on a build of its own, and shrinks the input that shows it.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use super::hunt::{Find, Hunt};
use super::right::{RightProgram, RightPrograms};
use super::study::Study;
use super::targets::{Target, Targets};
use crate::commands::stress::{Failure, Hunter};
use crate::judge::{GeneratedInput, Judge, SubmissionRunner, TestInput};
use crate::model::{Disagreement, FailureDetails, Verdict, Witness};
use crate::util::{Result, files, pool, text};

/// A report holds this much of an input.
const WITNESS_BYTES: usize = 64 << 10;
/// A mutant that hangs is shrunk under this limit, or there would be time for few tries.
const HANGING_LIMIT: Duration = Duration::from_millis(200);

pub(super) struct Prover<'a> {
    pub(super) judge: &'a Judge,
    pub(super) hunter: &'a Hunter<'a>,
    pub(super) right: &'a RightPrograms,
    /// It vouches for an input.
    pub(super) hunt: &'a Hunt<'a>,
    pub(super) shrink_time: Duration,
    /// What is left for running mutants on the stored cases, over all the jobs.
    pub(super) case_time: Mutex<Duration>,
}

impl Prover<'_> {
    /// Gives a mutant a witness, unless it passes the find after all, or a case catches it.
    pub(super) fn prove(&self, targets: &Targets<'_>, target: Target, find: &Find) -> Result<()> {
        let Target::Mutant { study, mutant } = target else { return Ok(()) };
        let study = &targets.studies[study];
        if pool::lock(&study.fates[mutant]).untried.is_empty() && self.has_time() {
            return self.prove_alone(study, mutant, &find.input);
        }
        // With no time to show that it passes the cases, it is worth neither a build nor shrinking.
        if find.doubtful.contains(&target) {
            return Ok(());
        }
        let test = find.test_input(&self.judge.problem.data.settings);
        let failure = targets.aim(&test, &[target])?.failure(target)?.map(|verdict| {
            let details = FailureDetails {
                expected: text::head(&find.answer, WITNESS_BYTES),
                ..FailureDetails::default()
            };
            Failure { input: find.input.clone(), verdict, message: None, details }
        });
        let fate = &mut *pool::lock(&study.fates[mutant]);
        (fate.witness, fate.is_unproved) = (failure.map(|it| self.witness(it)), true);
        Ok(())
    }

    fn has_time(&self) -> bool {
        !pool::lock(&self.case_time).is_zero()
    }

    fn prove_alone(&self, study: &Study<'_>, mutant: usize, input: &GeneratedInput) -> Result<()> {
        let (judge, name) = (self.judge, study.program.invocation);
        let Some(built) = study.program.build_alone(mutant)? else { return Ok(()) };
        let runner = SubmissionRunner::new(judge, &built, self.right.time_limit);
        let confirm = |input: &GeneratedInput| {
            self.hunter.shrink(name, &runner, input.clone(), Duration::ZERO)
        };
        let Some(first) = confirm(input)? else { return Ok(()) };
        let fails = |test: &TestInput<'_>| {
            let (started, result) = (Instant::now(), runner.test(test));
            let mut left = pool::lock(&self.case_time);
            *left = left.saturating_sub(started.elapsed());
            match result {
                Err(error) if error.is_judges() && !error.is_fatal() => Ok(true),
                result => result.map(|it| !it.passed()),
            }
        };
        if let Some(case) = study.first_case(mutant, || self.has_time(), fails)? {
            study.mark_caught(mutant, &case.name);
            return Ok(());
        }
        let mut hasty = SubmissionRunner::new(judge, &built, self.right.time_limit);
        if first.verdict == Verdict::Tle {
            hasty.limits.time = hasty.limits.time.min(HANGING_LIMIT);
        }
        let shrunk = self.hunter.shrink(name, &hasty, input.clone(), self.shrink_time)?;
        let smaller = match shrunk.filter(|it| it.input.bytes != input.bytes) {
            Some(shrunk) if self.hunt.admit(&shrunk.input)?.is_none() => None,
            Some(shrunk) if first.verdict == Verdict::Tle => confirm(&shrunk.input)?,
            shrunk => shrunk,
        };
        let fate = &mut *pool::lock(&study.fates[mutant]);
        (fate.witness, fate.is_unproved) =
            (Some(self.witness(smaller.unwrap_or(first))), !fate.untried.is_empty());
        Ok(())
    }

    /// `None` unless the program has failed an input, and does so again.
    pub(super) fn disagreement(&self, program: &RightProgram) -> Result<Option<Disagreement>> {
        let Some(input) = pool::lock(&program.disputed).take() else { return Ok(None) };
        let (judge, invocation) = (self.judge, &program.invocation);
        let runner = self.right.runner(judge, program);
        let Some(failure) = self.hunter.shrink(invocation, &runner, input, self.shrink_time)?
        else {
            let name = text::line(&invocation.name);
            judge.events().warn(&format!("{name} failed once on an input that it then passed"));
            return Ok(None);
        };
        let file = invocation
            .path()
            .map_or(invocation.name.clone(), |path| files::relative_name(path, ".".as_ref()));
        let reference = judge.reference_program().map_or("the reference", |it| &it.invocation.name);
        Ok(Some(Disagreement { file, reference: reference.into(), witness: self.witness(failure) }))
    }

    fn witness(&self, Failure { input, verdict, message, details }: Failure) -> Witness {
        Witness {
            verdict,
            message,
            bytes: input.bytes.len(),
            details: FailureDetails { input: text::head(&input.bytes, WITNESS_BYTES), ..details },
            rests_on_guesses: self.hunter.guesses(),
        }
    }
}
