//! `run`: builds a submission, runs it on one input, and passes on what it prints.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use countercase_solver::text::tidy;

use super::grade::SubmissionOptions;
use super::grading::problem_time_limit;
use super::input_file::InputFile;
use super::watch::Watch;
use crate::build::{CompileError, Context};
use crate::judge::{Judge, ProblemOptions, SubmissionRunner};
use crate::model::{Event, Invocation, RunSummary};
use crate::util::{Exit, Result};

pub(crate) struct RunOnceOptions {
    pub(crate) problem: ProblemOptions,
    pub(crate) submission: SubmissionOptions,
    /// `None`, or `-`, is standard input.
    pub(crate) file: Option<PathBuf>,
}

pub(crate) fn run_once(context: &Arc<Context>, options: &RunOnceOptions) -> Result<Exit> {
    let judge = Judge::open(context, &options.problem)?;
    let mut input = Input { file: options.file.as_deref(), from_stdin: None };
    build_and_run(&judge, &options.submission.single()?, &mut input)
}

pub(crate) fn run_on_save(context: &Arc<Context>, options: &RunOnceOptions) -> Result<Exit> {
    let named = options.submission.paths.iter().chain(&options.file).cloned().collect();
    let mut input = Input { file: options.file.as_deref(), from_stdin: None };
    Watch { problem: &options.problem, named, written: Vec::new(), outlasts_first_error: true }
        .repeat(
            context,
            |_| Ok(vec![options.submission.single()?]),
            |round| build_and_run(round.judge, &round.submissions[0], &mut input).map(drop),
        )
}

struct Input<'a> {
    file: Option<&'a Path>,
    /// Standard input can be read only once.
    from_stdin: Option<Vec<u8>>,
}

impl Input<'_> {
    fn read(&mut self, judge: &Judge) -> Result<Vec<u8>> {
        if let Some(file) = self.file.filter(|file| *file != Path::new("-")) {
            return judge.reader.input_file(file);
        }
        if let Some(bytes) = &self.from_stdin {
            return Ok(bytes.clone());
        }
        if std::io::stdin().is_terminal() {
            judge.events().emit(&Event::AwaitingInput)?;
        }
        let raw = InputFile::read(&judge.problem, None)?.bytes;
        Ok(self.from_stdin.insert(tidy(&raw).bytes.into_owned()).clone())
    }
}

fn build_and_run(judge: &Judge, submission: &Invocation, input: &mut Input<'_>) -> Result<Exit> {
    let built = match judge.build_submission(submission)? {
        Ok(built) => built,
        Err(CompileError(message)) => {
            judge.events().emit(&Event::CompileFailed(&message))?;
            return Ok(Exit::Finding);
        }
    };
    let runner = SubmissionRunner::new(judge, &built, problem_time_limit(judge)?);
    let result = runner.run_unjudged(&input.read(judge)?)?;
    judge.events().emit(&Event::Output(&result.stdout))?;
    judge.events().emit(&Event::Ran(&RunSummary {
        case: result.report(&submission.name),
        limits: runner.limits,
        stderr: result.outcome.whole_stderr(),
        ends_mid_line: result.stdout.last().is_some_and(|&last| last != b'\n'),
    }))?;
    Ok(Exit::finding_if(!result.passed()))
}
