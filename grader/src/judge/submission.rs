//! Runs one submission on one input, and gives the verdict.

use std::borrow::Cow;
use std::time::Duration;

use super::allowance::submission_limits;
use super::check::{check_output, run_checkers};
use super::checker::{CheckResult, Checker, CheckerSession};
use super::crash::{shows_a_crash, tripped_over_end_of_input, uncaught_error};
use super::exit_verdict::{ExitFailure, confinement_hint, exit_failure, flushing_hint};
use super::output_file::take_output_file;
use super::problem::Judge;
use super::rerun::{NEAR_UNTIL, RerunPolicy};
use super::result::{Answer, TestInput, TestResult};
use super::sanitizer::read_sanitizer;
use super::switch::Switch;
use crate::build::{BuiltProgram, Sandbox};
use crate::model::{CaseLimits, DialogueLine, RunLimits, Verdict};
use crate::run::{
    Concurrency, Interaction, InteractionEnd, Lease, LimitExceeded, Outcome, RunOptions, Stderr,
    run_interactive,
};
use crate::util::{Error, Result, files, text};

const SCRATCH_BYTES: u64 = 64 * files::MIB;
const TASKS: u32 = 256;
/// A submission that was stopped after waiting this long for a reply may have forgotten to flush.
const SILENT_WAIT: Duration = Duration::from_millis(500);

pub(crate) struct SubmissionRunner<'a> {
    pub(crate) judge: &'a Judge,
    pub(crate) built: &'a BuiltProgram,
    pub(crate) limits: CaseLimits,
    /// A run is stopped at this many times the limit.
    overshoot: f64,
    rerun_policy: RerunPolicy,
    /// For a schema of mutants.
    pub(super) switch: Option<&'a Switch>,
}

/// One run, and what the checker made of it if it came to that.
struct Pass {
    result: TestResult,
    check: Option<CheckResult>,
}

impl<'a> SubmissionRunner<'a> {
    pub(crate) fn new(judge: &'a Judge, built: &'a BuiltProgram, time_limit: Duration) -> Self {
        let is_sanitized = judge.build.submission_flags.sanitize;
        let limits =
            submission_limits(&judge.problem.limits, time_limit, built.syntax, is_sanitized);
        Self {
            judge,
            built,
            limits,
            overshoot: NEAR_UNTIL,
            rerun_policy: RerunPolicy::default(),
            switch: None,
        }
    }

    /// Lets a run go on to this many times the limit, to show by how much it is too slow.
    pub(crate) fn with_overshoot(self, overshoot: f64) -> Self {
        Self { overshoot: overshoot.max(NEAR_UNTIL), ..self }
    }

    pub(crate) fn test(&self, test: &TestInput<'_>) -> Result<TestResult> {
        let first = self.run_passes(test, Concurrency::Shared)?;
        let warm_cpu = first.outcome.was_warm.then_some(first.outcome.cpu);
        let result =
            self.rerun_policy.confirm(first, self.limits.time, || self.test_alone(test))?;
        if warm_cpu.is_some_and(|warm| warm > result.outcome.cpu * 2) {
            self.start_cold_for_limits();
        }
        Ok(result)
    }

    /// A warm run is charged for its server, which can be too much under a tight limit.
    pub(crate) fn start_cold_for_limits(&self) {
        self.built.start_cold("its limits leave no room for a warm start");
    }

    /// Runs it while nothing else does.
    pub(crate) fn test_alone(&self, test: &TestInput<'_>) -> Result<TestResult> {
        Ok(TestResult { rerun_alone: true, ..self.run_passes(test, Concurrency::Alone)? })
    }

    /// Runs it once with no checker and no interactor, and keeps all that it prints.
    pub(crate) fn run_unjudged(&self, input: &[u8]) -> Result<TestResult> {
        let settings = &self.judge.problem.data.settings;
        let test = TestInput { input, answer: Answer::Unchecked, settings, files: None };
        let options = self.run_options(&test, Concurrency::Shared);
        let options = RunOptions {
            stderr: Stderr::KeepMebibyte,
            broken_output_bytes: options.limits.output_bytes,
            ..options
        };
        Ok(self.conclude(self.run_pass(&test, &options, None)?)?.0)
    }

    /// The result of the last pass, with the times of the slowest.
    pub(super) fn run_passes(
        &self,
        test: &TestInput<'_>,
        concurrency: Concurrency,
    ) -> Result<TestResult> {
        self.run_recorded_passes(test, concurrency, &mut |_, _| {})
    }

    /// `record` gets the input and the result of each pass.
    pub(super) fn run_recorded_passes(
        &self,
        test: &TestInput<'_>,
        concurrency: Concurrency,
        record: &mut dyn FnMut(&[u8], &TestResult),
    ) -> Result<TestResult> {
        let passes = self.judge.problem.judging.passes;
        let options = self.run_options(test, concurrency);
        let lasting = self.lasting_checker();
        let mut session = lasting
            .map(|checker| checker.open(test.answer.bytes(), &test.settings.checker_arguments))
            .transpose()?;
        let mut input = Cow::Borrowed(test.input);
        let mut slowest: Option<Outcome> = None;
        for _ in 0..passes {
            let pass =
                self.run_pass(&TestInput { input: &input, ..*test }, &options, session.as_mut())?;
            let (mut result, next_input) = self.conclude(pass)?;
            record(&input, &result);
            if let Some(earlier) = slowest.filter(|earlier| earlier.cpu > result.outcome.cpu) {
                (result.outcome.cpu, result.outcome.wall) = (earlier.cpu, earlier.wall);
            }
            let Some(next_input) = next_input else { return Ok(result) };
            input = next_input.into();
            slowest = Some(result.outcome);
        }
        let excess = format!("asked for more than {}", text::count(passes as usize, "run"));
        Err(match lasting.or(self.judge.checkers.first()) {
            Some(checker) => checker.program.fault(&excess),
            None => Error::judge(excess),
        })
    }

    /// The program whose session lasts for all the passes of a case.
    fn lasting_checker(&self) -> Option<&'a Checker> {
        match &self.judge.interactor {
            None if self.judge.problem.judging.passes > 1 => self.judge.checkers.first(),
            interactor => interactor.as_ref(),
        }
    }

    fn run_pass(
        &self,
        test: &TestInput<'_>,
        options: &RunOptions,
        session: Option<&mut CheckerSession<'_>>,
    ) -> Result<Pass> {
        let mut lease = self.prepared_lease(test)?;
        let session = match session {
            Some(session) if self.judge.interactor.is_some() => {
                let pass = self.interact(&mut *lease, test, options, session);
                self.switch.inspect(|switch| switch.collect_from(lease.folder()));
                return pass;
            }
            session => session,
        };
        let mut run = lease.run(options, test.input)?;
        let remark = match &self.judge.problem.judging.output_file {
            Some(name) => take_output_file(&mut run, lease.folder(), name, &options.limits)?,
            None => None,
        };
        self.switch.inspect(|switch| switch.collect_from(lease.folder()));
        drop(lease);
        let result = self.result_by_exit(run.outcome, run.stdout);
        let mut check = match session {
            _ if !result.passed() => None,
            Some(session) => Some(session.check(test.input, &result.stdout)?),
            None => Some(check_output(self.judge, test, &result.stdout)?),
        };
        if let (Some(check), Some(remark)) = (&mut check, remark) {
            if matches!(test.answer, Answer::Known(_)) {
                check.message = (!check.accepted).then_some(remark).or(check.message.take());
            } else {
                self.judge.events().warn(&format!("{remark}, so its output is empty"));
            }
        }
        Ok(Pass { result, check })
    }

    /// The first failure wins: a rejection hides the crash or hang that it causes.
    fn interact(
        &self,
        lease: &mut dyn Lease,
        test: &TestInput<'_>,
        options: &RunOptions,
        session: &mut CheckerSession<'_>,
    ) -> Result<Pass> {
        let mut interactor_options = session.prepare(test.input)?;
        interactor_options.limits.wall += options.limits.wall * 2;
        let accepts = session.acceptance();
        let Interaction { submission, interactor, end, dialogue, final_wait } =
            run_interactive(lease, options, &mut *session.lease, &interactor_options, accepts)?;
        let interactor_ended_first = end == InteractionEnd::InteractorFirst;
        let mut result = self.result_by_exit(submission, Vec::new());
        if result.outcome.exceeded == Some(LimitExceeded::Wall)
            && final_wait >= SILENT_WAIT
            && let Some(message) = &mut result.message
        {
            *message += flushing_hint(&dialogue);
        }
        // A simple interactor does not expect its input to end, and must not hide why it did.
        let was_left = !interactor_ended_first && shows_a_crash(&interactor.stderr_tail);
        let check =
            session.result(&interactor, b"").map_err(|error| with_last_words(error, &dialogue));
        result.dialogue = Some(dialogue);
        let mut check = match check {
            Err(error) if error.is_judges() && was_left && !result.passed() => {
                CheckResult::default()
            }
            Err(error)
                if error.is_judges()
                    && end == InteractionEnd::InteractorLeftWaiting
                    && tripped_over_end_of_input(&interactor) =>
            {
                let message = "it ended while the interactor was still waiting for a line";
                CheckResult { message: Some(message.into()), ..CheckResult::default() }
            }
            Err(error) if end == InteractionEnd::InteractorLeftWaiting && was_left => {
                return Err(
                    error.with_note("the submission had ended, so there was no more to read")
                );
            }
            check => check?,
        };
        if !result.passed() && (check.accepted || !interactor_ended_first) {
            return Ok(Pass { result, check: None });
        }
        if !check.accepted {
            check.message.get_or_insert_with(|| {
                format!("the interactor rejects it with {}, and gives no reason", interactor.status)
            });
        }
        if check.accepted && !self.judge.checkers.is_empty() {
            let points = check.points;
            let (output, mut test) = (session.transcript()?, TestInput { ..*test });
            if let Answer::OwnOutput = test.answer {
                result.interactor_output.clone_from(&output);
                test.answer = Answer::Known(&output);
            }
            check = run_checkers(&self.judge.checkers, &test, &output)?;
            if check.accepted {
                check.points = check.points.or(points);
            }
        }
        Ok(Pass { result, check: Some(check) })
    }

    /// The result of a pass, and the input of the next if the checker wants one.
    fn conclude(&self, Pass { mut result, check }: Pass) -> Result<(TestResult, Option<Vec<u8>>)> {
        let mut next_input = None;
        if let Some(check) = check {
            result.verdict = if check.accepted { Verdict::Ac } else { Verdict::Wa };
            result.message = check.message;
            result.points = check.points;
            next_input = check.next_pass;
        }
        if !result.passed() {
            self.explain(&mut result)?;
        }
        Ok((result, next_input))
    }

    fn explain(&self, failure: &mut TestResult) -> Result<()> {
        let hints = self.hints(failure) + &self.shortage_remark(failure)?;
        self.built.names.restore_in(&mut failure.outcome);
        if failure.verdict == Verdict::Re
            && self.judge.build.submission_flags.have_sanitizers()
            && let Some(report) = read_sanitizer(&failure.outcome.whole_stderr(), &self.built.names)
        {
            failure.message = Some(report.message);
            failure.stderr_excerpt = Some(report.excerpt);
        } else if let (Verdict::Re, None, Some(message)) =
            (failure.verdict, failure.outcome.exceeded, &mut failure.message)
            && let Some(error) = uncaught_error(&failure.outcome.stderr())
        {
            *message += &format!(": {error}");
        }
        if let Some(message) = &mut failure.message {
            message.insert_str(message.find('\n').unwrap_or(message.len()), &hints);
        }
        Ok(())
    }

    /// The flags that might make a failure go away.
    fn hints(&self, result: &TestResult) -> String {
        let mut hints = String::new();
        if !matches!(result.verdict, Verdict::Wa | Verdict::Re) || result.outcome.exceeded.is_some()
        {
            return hints;
        }
        if self.judge.context().settings.sandbox != Sandbox::Off {
            hints += confinement_hint(&result.outcome, self.built.syntax);
        }
        if self.judge.problem.judging.input_file.is_none()
            && let Some(hint) = self.built.facts.input_file_hint()
        {
            hints += &format!("; {hint}");
        }
        hints
    }

    /// A failure that the machine caused is no verdict, and one that it may have caused says so.
    fn shortage_remark(&self, result: &TestResult) -> Result<String> {
        let Some(shortage) = result.outcome.shortage else { return Ok(String::new()) };
        if shortage.is_certain() {
            return Err(Error::judge(format!(
                "the submission cannot be judged, because {shortage}"
            )));
        }
        self.judge.events().warn(&format!("a failure may not be the program's fault: {shortage}"));
        Ok(format!("; {shortage}"))
    }

    /// A scratch folder with the files that the submission expects in it.
    fn prepared_lease(&self, test: &TestInput<'_>) -> Result<Box<dyn Lease + 'a>> {
        let lease = self.built.program.lease()?;
        if let Some(folder) = test.files {
            files::copy_folder(folder, lease.folder())?;
        }
        if let Some(switch) = self.switch {
            switch.place_in(lease.folder())?;
        }
        let judging = &self.judge.problem.judging;
        if let Some(name) = &judging.input_file {
            files::place(&lease.folder().join(name), test.input)?;
        }
        if let Some(name) = &judging.output_file {
            files::create_folder(files::folder_of(&lease.folder().join(name)))?;
        }
        Ok(lease)
    }

    fn run_options(&self, test: &TestInput<'_>, concurrency: Concurrency) -> RunOptions {
        let mut limits = self.run_limits();
        if self.judge.problem.judging.input_file.is_some() {
            limits.scratch_bytes += test.input.len() as u64;
        }
        if self.judge.problem.judging.output_file.is_some() {
            limits.scratch_bytes += limits.output_bytes;
        }
        // A sanitizer's report starts with its cause.
        let has_sanitizers = self.judge.build.submission_flags.have_sanitizers();
        let stderr = if has_sanitizers { Stderr::KeepMebibyte } else { Stderr::KeepTail };
        RunOptions { concurrency, stderr, ..RunOptions::new(limits) }
            .with_arguments(&test.settings.arguments)
    }

    fn run_limits(&self) -> RunLimits {
        let CaseLimits { time, memory_mib, output_mib } = self.limits;
        RunLimits {
            cpu: time.mul_f64(self.overshoot),
            wall: time.mul_f64(self.overshoot.max(2.0)) + Duration::from_secs(1),
            memory_mib,
            output_bytes: output_mib * files::MIB,
            scratch_bytes: SCRATCH_BYTES,
            tasks: TASKS,
        }
    }

    fn excess_with_stderr(&self, result: &TestResult) -> Option<ExitFailure> {
        let (bytes, most) =
            (result.stdout.len() as u64 + result.outcome.stderr_bytes, self.limits.output_mib);
        (self.judge.problem.judging.counts_stderr && bytes > most * files::MIB).then(|| {
            let message = format!("printed more than {most} MiB, counting standard error");
            ExitFailure { verdict: Verdict::Ole, message }
        })
    }

    /// AC if only its output is left to judge.
    fn result_by_exit(&self, outcome: Outcome, stdout: Vec<u8>) -> TestResult {
        let failure =
            exit_failure(&outcome, &RunLimits { cpu: self.limits.time, ..self.run_limits() });
        let mut result = TestResult {
            verdict: Verdict::Ac,
            outcome,
            message: None,
            stdout,
            points: None,
            rerun_alone: false,
            dialogue: None,
            interactor_output: Vec::new(),
            stderr_excerpt: None,
        };
        let failure = failure.or_else(|| self.excess_with_stderr(&result));
        let Some(ExitFailure { verdict, message }) = failure else { return result };
        result.verdict = verdict;
        result.message = Some(message);
        result
    }
}

/// An interactor often fails on something that it was not meant to be told.
fn with_last_words(error: Error, dialogue: &[DialogueLine]) -> Error {
    let last = &dialogue[dialogue.len().saturating_sub(4)..];
    last.iter().fold(error, |error, said| {
        error.with_note(format_args!("the {} had said: {}", said.from, text::line(&said.text)))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::judge::testing::{TestProblem, with_jobs};
    use crate::run::FakeRun;

    /// Judges a program under a limit of 1 s, once for each input. An input is the milliseconds of
    /// CPU time that the run takes beside other jobs, those that it takes alone, and those that it waits.
    fn verdicts(jobs: usize, inputs: &[&str]) -> Vec<String> {
        let problem = TestProblem::with(&[("countercase.toml", "limits.time = 1")]);
        let program = problem.program("sol", |call| {
            let times: Vec<u64> = call.stdin.split(' ').map(|word| word.parse().unwrap()).collect();
            FakeRun {
                idle: Duration::from_millis(times[2]),
                ..FakeRun::default().taking(times[usize::from(call.is_alone)])
            }
        });
        let judge = problem.open();
        let built = judge.build_submission(&program).unwrap().unwrap();
        let runner = SubmissionRunner::new(&judge, &built, Duration::from_secs(1));
        let verdict = |input: &&str| {
            let settings = &judge.problem.data.settings;
            let result = runner
                .test(&TestInput {
                    input: input.as_bytes(),
                    answer: Answer::Known(b""),
                    settings,
                    files: None,
                })
                .unwrap();
            format!("{}{}", result.verdict, if result.rerun_alone { " alone" } else { "" })
        };
        with_jobs(jobs, || inputs.iter().map(verdict).collect())
    }

    #[test]
    fn every_run_near_the_limit_is_decided_alone() {
        let inputs = ["899 5000 0", "901 500 0", "1100 990 0", "950 1001 0", "1199 1199 0"];
        assert_eq!(verdicts(2, &inputs), ["AC", "AC alone", "AC alone", "TLE alone", "TLE alone"]);
    }

    #[test]
    fn a_clear_timeout_is_rerun_until_one_has_been_confirmed() {
        let inputs = ["1900 950 0", "1900 1900 0", "1900 100 0"];
        assert_eq!(verdicts(2, &inputs), ["AC alone", "TLE alone", "TLE"]);
    }

    #[test]
    fn a_starved_run_is_repeated_and_a_sleeping_one_is_not() {
        assert_eq!(verdicts(2, &["1 1 9000", "400 1 2800"]), ["TLE", "AC alone"]);
    }

    #[test]
    fn one_job_has_nothing_to_blame_and_reruns_nothing() {
        assert_eq!(verdicts(1, &["950 1 0", "1100 1 0", "1900 1 0"]), ["AC", "TLE", "TLE"]);
    }
}
