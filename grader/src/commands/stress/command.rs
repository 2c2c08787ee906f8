//! Builds the programs, runs the search, and writes the report.

use std::path::Path;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Once};
use std::time::Instant;

use super::candidate::{AnswerSource, Candidate, Conditions, TestedInput};
use super::counterexample::{counterexample_from, possible_counterexample};
use super::learnt::{Learnt, announce, learn_if_needed};
use super::options::StressOptions;
use super::slowest::report_slowest;
use super::store::CounterexampleStore;
use super::stress_loop::StressLoop;
use super::tester::{ColdChecks, Tester};
use crate::build::{CompileError, Context};
use crate::commands::generate::open_with_data;
use crate::commands::grading::problem_time_limit;
use crate::commands::watch::Watch;
use crate::judge::{
    GeneratedInput, InputSource, Judge, LearntSpec, Reference, SubmissionRunner, check_output,
};
use crate::model::{
    Coverage, Event, Invocation, OutputCheck, Report, ReportBody, ShardInfo, StressReport,
};
use crate::util::{CacheKey, Digest, Error, Exit, Result, case_names, files, text};

pub(crate) fn stress(context: &Arc<Context>, options: &StressOptions) -> Result<Exit> {
    let judge = open_with_data(context, &options.problem)?;
    let submission = options.submission.single()?;
    context.events.finish(&stress_report(&judge, &submission, options, &|| false)?)
}

pub(crate) fn stress_on_save(context: &Arc<Context>, options: &StressOptions) -> Result<Exit> {
    let added = options.add.then(|| options.problem.named.join("data/secret/added"));
    let answers = options.save.iter().flat_map(|input| case_names::answers_of(input));
    let watch = Watch {
        problem: &options.problem,
        named: options.submission.paths.clone(),
        written: options.save.iter().cloned().chain(answers).chain(added).collect(),
        outlasts_first_error: true,
    };
    watch.repeat(
        context,
        |_| Ok(vec![options.submission.single()?]),
        |round| {
            let report =
                stress_report(round.judge, &round.submissions[0], options, round.is_outdated)?;
            if (round.is_outdated)() { Ok(()) } else { context.events.finish(&report).map(drop) }
        },
    )
}

pub(super) fn stress_report(
    judge: &Judge,
    submission: &Invocation,
    options: &StressOptions,
    is_outdated: &(dyn Fn() -> bool + Sync),
) -> Result<Report> {
    judge.report_notes(&[])?;
    let lesson = if InputSource::is_listed(&judge.problem) {
        Learnt::Nothing
    } else {
        learn_if_needed(judge, options)?
    };
    let learnt = lesson.spec();
    learnt.map_or(Ok(()), |learnt| announce(judge, learnt, options))?;
    let source = match lesson.source(judge) {
        Err(_) if options.known_input.is_some() => None,
        source => source?,
    };
    let known = options.known_input.as_ref().map(|file| read_known(judge, file, learnt));
    let known = known.transpose()?;
    warn_of_idle_options(judge, source.as_ref(), options);
    announce_reference(judge, submission)?;
    let store = CounterexampleStore::new(judge, options)?;
    let (built, jury_built) =
        rayon::join(|| judge.build_submission(submission), || build_jury(judge, source.as_ref()));
    jury_built?;
    let job =
        options.shard.map(|_| job_key(judge, source.as_ref(), learnt, options)).transpose()?;
    let time_limit = problem_time_limit(judge)?;
    let limits = judge.problem.limits.with_time(time_limit);
    let mut report =
        StressReport::empty(judge.problem.report_name(), &submission.name, limits, options.seed.0);
    report.inferred_spec = learnt.map(|learnt| learnt.text.clone());
    let mut source_digest = Digest::default();
    match built? {
        Ok(built) => {
            let runner = SubmissionRunner::new(judge, &built, time_limit);
            let tester = Tester {
                judge,
                runner: &runner,
                source: source.as_ref(),
                store: &store,
                options,
                submission,
                learnt,
                goal: None,
                for_new_inputs: Conditions::for_new_inputs(&judge.problem.data),
                crash_warning: Once::new(),
                cold_checks: ColdChecks::default(),
                is_outdated,
            };
            find_failure(&tester, known, &mut report)?;
            source_digest = built.source;
        }
        Err(CompileError(message)) => report.compile_error = Some(message),
    }
    let shard = options.shard.zip(job).map(|(shard, job)| ShardInfo {
        shard,
        job: job.and(&submission.name).and(source_digest).finish(),
    });
    Ok(Report::new(ReportBody::Stress(Box::new(report)), shard))
}

/// One of the problem's own cases is judged as its group is.
fn read_known(
    judge: &Judge,
    file: &Path,
    learnt: Option<&LearntSpec>,
) -> Result<Candidate<'static>> {
    let data = &judge.problem.data;
    let conditions = match data.cases_by_place().get(file) {
        Some(case) => Conditions::of_case(case),
        None => Conditions::for_new_inputs(data),
    };
    let bytes = judge.reader.input_file(file)?;
    let rejection = match learnt {
        Some(learnt) if !conditions.is_of_case => {
            judge.validators.filter_by_any(&bytes, &learnt.settings)?
        }
        _ => judge.validators.rejection(&bytes, conditions.settings())?,
    };
    if let Some(rejection) = rejection {
        return Err(rejection.in_file(file));
    }
    let input = GeneratedInput::new(bytes, text::path(file));
    Ok(Candidate { input, case: None, conditions, position: 0, answer_from: AnswerSource::Nowhere })
}

fn warn_of_idle_options(judge: &Judge, source: Option<&InputSource<'_>>, options: &StressOptions) {
    let Some(source) = source else { return };
    if options.max_size.is_some() && !source.takes_size() {
        judge
            .events()
            .warn("--max-size does not reach the generator, since its command has no {size}");
    }
    if options.max_value.is_some() && !source.takes_max_value() {
        judge
            .events()
            .warn("--max-value has no effect without a spec or a generator that takes {value}");
    }
}

fn output_check(judge: &Judge) -> OutputCheck {
    if judge.problem.is_interactive() {
        OutputCheck::Interactor
    } else if judge.reference.is_some() {
        OutputCheck::Reference
    } else if judge.checkers.is_empty() {
        OutputCheck::None
    } else {
        OutputCheck::Checker
    }
}

/// A reference that the user did not name is worth a word, and so is the lack of one.
fn announce_reference(judge: &Judge, submission: &Invocation) -> Result<()> {
    let unchecked = "there is no reference, so new inputs are checked only for crashes and limits";
    let is_rust =
        |path: &Path| path.is_dir() || matches!(&*files::extension_of(path), "rs" | "toml");
    let names_a_project = judge.problem.name == "."
        && Path::new("Cargo.toml").is_file()
        && !submission.path().is_none_or(is_rust);
    let note = match (output_check(judge), &judge.reference) {
        (OutputCheck::Reference, Some(Reference::Accepted(program))) => {
            format!("the reference is {}", program.invocation.name)
        }
        (OutputCheck::Checker, _) => format!("{unchecked}, and by the checker"),
        (OutputCheck::None, _) if names_a_project => {
            format!("{unchecked}; to test the Cargo project here, name Cargo.toml in place of `.`")
        }
        (OutputCheck::None, _) => {
            format!("{unchecked}; name a brute force to check the answers too")
        }
        _ => return Ok(()),
    };
    judge.events().emit(&Event::Note(&note))
}

pub(super) fn build_jury(judge: &Judge, source: Option<&InputSource<'_>>) -> Result<()> {
    // So that compiling takes none of `--for`. A failure is reported when they are first needed.
    let _ = judge.validators.usable();
    let generator = source.into_iter().flat_map(InputSource::programs);
    let mut programs =
        judge.reference_program().into_iter().chain(judge.checking_programs()).chain(generator);
    programs.try_for_each(|program| program.built().map(drop))
}

fn find_failure(
    tester: &Tester<'_>,
    known: Option<Candidate<'_>>,
    report: &mut StressReport,
) -> Result<()> {
    let mut search = StressLoop::new(tester);
    let started = Instant::now();
    let mut failure = match known {
        Some(candidate) => search.run_on(candidate)?,
        None => search.run()?,
    };
    if failure.is_none() && tester.options.slowest {
        match std::mem::take(&mut search.gathered.slowest).worst(tester)? {
            Some(worst) if worst.result.passed() => {
                report.slowest = Some(report_slowest(tester, worst))
            }
            worst => failure = worst,
        }
    }
    report.limits = tester.runner.limits;
    report.runs = search.gathered.progress.runs;
    report.elapsed = started.elapsed();
    report.coverage = Some(Coverage {
        output_check: output_check(tester.judge),
        overruled_an_answer: !search.inputs.check.stale.is_empty(),
        has_unconfirmed_failure: tester.cold_checks.has_lost_a_failure.load(Relaxed),
        ..search.gathered.progress.coverage
    });
    report.size_cap = search.inputs.reach.lowered_size();
    report.value_cap = search.inputs.reach.values.map(|cap| cap.most);
    if let Some(failure) = failure {
        report.counterexample = Some(counterexample_from(&search, &failure)?);
    } else if let Some(suspect) = &search.suspect {
        report.possible_counterexample = Some(possible_counterexample(&search, suspect)?);
    }
    report.weigh();
    if let Some(warning) = &report.warning {
        let mut doubt = Error::judge(warning);
        if let Some(why) = &search.gathered.progress.last_rejection {
            doubt = doubt.with_note(format_args!("on the last, {why}"));
            if tester.options.skips_reference_failures {
                let advice =
                    "if they are only too large for it, test the submission alone for crashes too";
                doubt = doubt.with_note(advice);
            }
        }
        tester.judge.events().warn(&doubt.to_string());
    }
    match &search.gathered.progress.first_pass {
        Some(passed) if report.counterexample.is_none() => doubt_lax_checker(tester.judge, passed),
        _ => Ok(()),
    }
}

/// One that prints its verdict and exits with 0 accepts everything.
fn doubt_lax_checker(judge: &Judge, passed: &TestedInput) -> Result<()> {
    let (Some(checker), None) = (judge.checkers.first(), &judge.interactor) else { return Ok(()) };
    match check_output(judge, &passed.test_input(), b"nonsense -7\n") {
        Ok(check) if check.accepted => {
            let doubt = checker
                .program
                .fault("accepts even nonsense; only its exit code gives the verdict");
            judge.events().warn(&doubt.to_string());
            Ok(())
        }
        Err(error) if error.is_fatal() => Err(error),
        // It need not expect nonsense.
        Ok(_) | Err(_) => Ok(()),
    }
}

/// The same for all the shards of one job. It leaves out the submission.
fn job_key(
    judge: &Judge,
    source: Option<&InputSource<'_>>,
    learnt: Option<&LearntSpec>,
    options: &StressOptions,
) -> Result<CacheKey> {
    let stored: Vec<_> =
        if options.no_suite { Vec::new() } else { judge.suite()?.cases.iter().collect() };
    let mut key = judge.job_key("stress", &stored)?;
    if let Some(learnt) = learnt {
        key = key.and(&learnt.text);
    }
    for program in judge
        .reference_program()
        .into_iter()
        .chain(source.into_iter().flat_map(InputSource::programs))
    {
        key = key.and(&program.invocation.name).and(&program.built()?.source);
    }
    Ok(key.settings((options.seed, options.runs, options.max_size, options.slowest)).settings((
        options.max_value,
        options.skips_reference_failures,
        judge.can_answer(),
        &options.without,
    )))
}
