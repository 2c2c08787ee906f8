//! The commands that judge and end in a report.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use countercase_generator::Seed;

use super::args::{
    FindArgs, GradeArgs, MergeArgs, ShrinkArgs, StrengthArgs, StressArgs, VerifyArgs,
};
use super::options::{JudgingArgs, ReportArgs};
use super::{context_for, finish, random_seed, spare_programs, watch};
use crate::build::{Invocation, Languages, is_one_program, looks_runnable};
use crate::context::{Context, Settings};
use crate::engine::replay::Replay;
use crate::engine::stress::Start;
use crate::engine::{self, grade, stress};
use crate::error::{Error, Exit, Result};
use crate::problem::{Overrides, Problem, is_support_file};
use crate::report::{Event, Report};
use crate::{files, text};

const DEEPEST: usize = 8;
const USUAL_HUNT: Duration = Duration::from_secs(30);

pub(super) fn grade(args: &GradeArgs, judging_words: Vec<OsString>) -> Result<Exit> {
    let context = context_for(args.judging.sandbox.settings(), &args.reports)?;
    let options = grade::Options {
        filters: args.filters.clone(),
        fail_fast: args.fail_fast,
        all: args.all,
        shard: args.shard,
        replay: Replay { problem: args.problem.clone(), options: judging_words },
        ..grade::Options::default()
    };
    if args.watch {
        return watch::watch(&context, args, options);
    }
    let (problem, submissions) = grading(&context, args)?;
    finish(&context, &grade::grade(&problem, &submissions, &options)?)
}

pub(super) fn grading(
    context: &Arc<Context>,
    args: &GradeArgs,
) -> Result<(Problem, Vec<Invocation>)> {
    let problem = Problem::load(
        context,
        &args.problem,
        &Overrides { cases: args.cases.clone(), ..args.judging.overrides() },
    )?;
    let mut gathered = Gathered::default();
    for path in &args.submissions {
        gathered.add(path, &problem.bench.workshop.languages, 0)?;
    }
    if let (Some(folder), true) = (args.submissions.first(), gathered.programs.is_empty()) {
        return Err(Error::in_file(folder, "it holds no source file or executable"));
    }
    if !gathered.passed_over.is_empty() {
        let listed: Vec<_> =
            gathered.passed_over.iter().take(20).map(|path| text::path(path)).collect();
        context.warn(&format!(
            "not graded, being no program in a known language: {}",
            listed.join(", ")
        ));
    }
    let rivals: Arc<[_]> = gathered.programs.iter().flat_map(|path| path.canonicalize()).collect();
    let submission =
        |path: &PathBuf| Invocation { rivals: Arc::clone(&rivals), ..of_file(path, &args.judging) };
    let mut submissions: Vec<_> = gathered.programs.iter().map(submission).collect();
    submissions.extend(args.judging.cmd.as_ref().map(|command| of_command(command)).transpose()?);
    Ok((problem, submissions))
}

fn of_file(path: &Path, judging: &JudgingArgs) -> Invocation {
    Invocation { language: judging.lang.clone(), ..Invocation::of_path(path) }
}

fn of_command(command: &str) -> Result<Invocation> {
    Invocation::parse(command, Path::new(".")).map_err(|error| error.about("--cmd"))
}

#[derive(Default)]
struct Gathered {
    programs: Vec<PathBuf>,
    passed_over: Vec<PathBuf>,
}

impl Gathered {
    /// Adds the programs that a path stands for: itself, or those in and under it.
    fn add(&mut self, path: &Path, languages: &Languages, depth: usize) -> Result<()> {
        let is_program = || languages.by_extension(path).is_some() || looks_runnable(path);
        if if path.is_dir() { is_one_program(path, languages)? } else { depth == 0 || is_program() }
        {
            self.programs.push(path.into());
            return Ok(());
        }
        let inner = if depth < DEEPEST { files::entries(path)? } else { Vec::new() };
        if inner.is_empty() && !is_support_file(path) && !files::is_case_file(path) {
            self.passed_over.push(path.into());
        }
        inner.iter().try_for_each(|inner| self.add(inner, languages, depth + 1))
    }
}

pub(super) fn stress(args: &StressArgs, judging_words: Vec<OsString>) -> Result<Exit> {
    let options = stress::Options {
        runs: args.runs,
        duration: args.duration.or(args.runs.is_none().then_some(USUAL_HUNT)),
        fresh: args.fresh,
        no_suite: args.no_suite,
        slowest: args.slowest,
        shard: args.shard,
        // Shards must agree on the seed.
        ..find_options(
            &args.find,
            judging_words,
            if args.shard.is_some() { 0 } else { random_seed() },
        )
    };
    find(&args.find, &args.judging, &args.reports, &Start::Hunt, &options)
}

pub(super) fn shrink(args: &ShrinkArgs, judging_words: Vec<OsString>) -> Result<Exit> {
    find(
        &args.find,
        &args.judging,
        &args.reports,
        &Start::Known(&args.file),
        &find_options(&args.find, judging_words, 0),
    )
}

fn find_options(args: &FindArgs, judging_words: Vec<OsString>, usual_seed: u64) -> stress::Options {
    stress::Options {
        seed: Seed(args.seed.unwrap_or(usual_seed)),
        shrink_time: args.shrink_for,
        max_size: args.max_size,
        save: args.save.clone(),
        add: args.add,
        replay: Replay { problem: args.problem.clone(), options: judging_words },
        ..stress::Options::default()
    }
}

fn find(
    args: &FindArgs,
    judging: &JudgingArgs,
    reports: &ReportArgs,
    start: &Start<'_>,
    options: &stress::Options,
) -> Result<Exit> {
    let context = context_for(judging.sandbox.settings(), reports)?;
    let problem = Problem::load(
        &context,
        &args.problem,
        &Overrides { under_test: args.submission.clone(), ..judging.overrides() },
    )?;
    args.save.iter().try_for_each(|path| spare_programs(path))?;
    let submission = match &args.submission {
        Some(path) => of_file(path, judging),
        None => of_command(judging.cmd.as_deref().unwrap_or_default())?,
    };
    finish(&context, &stress::stress(&problem, &submission, start, options)?)
}

pub(super) fn strength(args: &StrengthArgs) -> Result<Exit> {
    let context = context_for(args.sandbox.settings(), &args.reports)?;
    let overrides =
        Overrides { cases: args.cases.clone(), ..args.limits.over(args.parts.overrides()) };
    let problem = Problem::load(&context, &args.problem, &overrides)?;
    finish(&context, &engine::strength::strength(&problem, !args.models_only)?)
}

pub(super) fn verify(args: &VerifyArgs) -> Result<Exit> {
    let context = context_for(
        Settings { no_cache: args.no_cache, ..args.sandbox.settings() },
        &args.reports,
    )?;
    context.confines()?;
    let overrides = args.limits.over(Overrides {
        is_audited: true,
        config: args.config.clone(),
        ..Overrides::default()
    });
    let options = engine::verify::Options { strict: args.strict, shard: args.shard, overrides };
    finish(&context, &engine::verify::verify(&context, &args.root, &options)?)
}

pub(super) fn merge(args: &MergeArgs) -> Result<Exit> {
    let context = context_for(Settings::default(), &args.reports)?;
    let report: Report = engine::merge::merge(&args.shards)?;
    if let crate::report::Body::Verify(verify) = &report.body {
        verify.problems.iter().try_for_each(|report| {
            context.emit(&Event::Verified { report, strict: verify.strict })
        })?;
    }
    finish(&context, &report)
}
