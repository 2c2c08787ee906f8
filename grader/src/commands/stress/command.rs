//! Builds the programs, runs the search, and writes the report.

use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use super::counterexample::counterexample_from;
use super::options::StressOptions;
use super::slowest::{climb, report_slowest};
use super::store::CounterexampleStore;
use super::stress_loop::StressLoop;
use super::tester::{Candidate, Conditions, ReferenceLimit, Tester};
use crate::build::{CompileError, Context};
use crate::commands::grading::problem_time_limit;
use crate::judge::{GeneratedInput, InputSource, Judge, Reference, SubmissionRunner};
use crate::model::{Event, Invocation, Report, ReportBody, ShardInfo, StressReport};
use crate::util::{CacheKey, Digest, Exit, Result, text};

pub(crate) fn stress(context: &Arc<Context>, options: &StressOptions) -> Result<Exit> {
    let judge = Judge::open(context, &options.problem)?;
    let submission = options.submission.single()?;
    context.events.finish(&stress_report(&judge, &submission, options)?)
}

fn stress_report(
    judge: &Judge,
    submission: &Invocation,
    options: &StressOptions,
) -> Result<Report> {
    judge.report_notes(&[])?;
    if !judge.can_answer() {
        return Err(judge.problem.lacks_reference());
    }
    let (source, known) = match &options.known_input {
        Some(file) => (InputSource::of(judge).ok(), Some(read_known(judge, file)?)),
        None => (Some(InputSource::of(judge)?), None),
    };
    announce_reference(judge)?;
    let store = CounterexampleStore::new(judge, options)?;
    let (built, jury_built) =
        rayon::join(|| judge.build_submission(submission), || build_jury(judge, source.as_ref()));
    jury_built?;
    let job = options.shard.map(|_| job_key(judge, source.as_ref(), options)).transpose()?;
    let time_limit = problem_time_limit(judge)?;
    let limits = judge.problem.limits.with_time(time_limit);
    let mut report =
        StressReport::empty(judge.problem.report_name(), &submission.name, limits, options.seed.0);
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
                for_new_inputs: Conditions::for_new_inputs(&judge.problem.data),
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
fn read_known(judge: &Judge, file: &Path) -> Result<Candidate<'static>> {
    let data = &judge.problem.data;
    let conditions = match data.cases_by_place().get(file) {
        Some(case) => Conditions::of_case(case),
        None => Conditions::for_new_inputs(data),
    };
    let bytes = judge.reader.input_file(file)?;
    if let Some(rejection) = judge.validators.rejection(&bytes, conditions.settings())? {
        return Err(rejection.in_file(file));
    }
    let input = GeneratedInput { bytes, origin: text::path(file), size: None };
    Ok(Candidate {
        input,
        case: None,
        conditions,
        position: 0,
        reference_limit: ReferenceLimit::Full,
    })
}

/// A reference that the user did not name is worth a word.
fn announce_reference(judge: &Judge) -> Result<()> {
    if let Some(Reference::Accepted(program)) = &judge.reference
        && !judge.problem.is_interactive()
    {
        judge
            .events()
            .emit(&Event::Note(&format!("the reference is {}", program.invocation.name)))?;
    }
    Ok(())
}

fn build_jury(judge: &Judge, source: Option<&InputSource<'_>>) -> Result<()> {
    let generator = source.and_then(InputSource::program);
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
        Some(candidate) => search.run_on(&candidate)?,
        None => search.run()?,
    };
    if failure.is_none() && tester.options.slowest {
        match climb(&mut search, started)? {
            Some(worst) if worst.result.passed() => {
                report.slowest = Some(report_slowest(tester, worst))
            }
            worst => failure = worst,
        }
    }
    report.limits = tester.runner.limits;
    report.runs = search.progress.runs;
    report.elapsed = started.elapsed();
    report.size_cap = search.lowered_cap();
    if let Some(failure) = failure {
        report.counterexample = Some(counterexample_from(&search, &failure)?);
    }
    Ok(())
}

/// The same for all the shards of one job. It leaves out the submission.
fn job_key(
    judge: &Judge,
    source: Option<&InputSource<'_>>,
    options: &StressOptions,
) -> Result<CacheKey> {
    let stored: Vec<_> =
        if options.no_suite { Vec::new() } else { judge.suite()?.cases.iter().collect() };
    let mut key = judge.job_key("stress", &stored)?;
    for program in
        judge.reference_program().into_iter().chain(source.and_then(InputSource::program))
    {
        key = key.and(&program.invocation.name).and(&program.built()?.source);
    }
    Ok(key.settings((options.seed, options.runs, options.max_size, options.slowest)))
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicBool, Ordering};

    use super::*;
    use crate::judge::{TestProblem, with_jobs};
    use crate::model::{Counterexample, Flakiness, Shard, Shrinking, Verdict};
    use crate::run::{FakeCall, FakeRun};
    use crate::util::{STATE_FOLDER, pool};
    use countercase_generator::Seed;
    use std::sync::Mutex;
    use std::time::Duration;

    const SPEC: (&str, &str) = ("input.spec", "n in 1..300\na[n] in 0..9\n");
    const WITH_BRUTE: (&str, &str) = ("countercase.toml", "reference = './brute'");
    const WITH_GENERATOR: (&str, &str) =
        ("countercase.toml", "reference = './brute'\ngenerator = './gen {seed} {size}'");

    /// The list after its length.
    fn digits(call: &FakeCall<'_>) -> Vec<u64> {
        call.stdin.split_whitespace().skip(1).map(|word| word.parse().unwrap()).collect()
    }

    fn sum(call: &FakeCall<'_>) -> FakeRun {
        FakeRun::printing(digits(call).iter().sum::<u64>())
    }

    fn sum_without_sevens(call: &FakeCall<'_>) -> FakeRun {
        FakeRun::printing(digits(call).iter().filter(|&&digit| digit != 7).sum::<u64>())
    }

    fn summing(entries: &[(&str, &str)]) -> TestProblem {
        let problem = TestProblem::with(entries);
        problem.program("brute", sum);
        problem.program("gen", |call| {
            let [seed, size] = [0, 1].map(|index| call.arguments[index].parse::<u64>().unwrap());
            let list: String =
                (0..size).map(|index| format!("{}\n", Seed(seed).nth(index).0 % 10)).collect();
            FakeRun::printing(format!("{size}\n{list}"))
        });
        problem
    }

    fn options(problem: &TestProblem, runs: u64) -> StressOptions {
        StressOptions {
            seed: Seed(1),
            runs: Some(runs),
            shrink_time: Duration::from_secs(600),
            fresh: true,
            state_folder: problem.path(STATE_FOLDER),
            ..StressOptions::default()
        }
    }

    fn stressed(
        problem: &TestProblem,
        submission: &Invocation,
        options: &StressOptions,
    ) -> Result<StressReport> {
        match stress_report(&problem.open(), submission, options)?.body {
            ReportBody::Stress(report) => Ok(*report),
            other => panic!("{other:?}"),
        }
    }

    fn found(
        problem: &TestProblem,
        submission: &Invocation,
        options: &StressOptions,
    ) -> Counterexample {
        stressed(problem, submission, options).unwrap().counterexample.unwrap()
    }

    #[test]
    fn one_seed_finds_the_same_first_failure_at_any_number_of_jobs_or_shards() {
        let problem = summing(&[SPEC, WITH_BRUTE]);
        let sol = problem.program("sol", |call| {
            if digits(call).len() % 50 == 17 { FakeRun::exiting(1) } else { sum(call) }
        });
        let first = |jobs, seed, shard| {
            let options = StressOptions {
                seed: Seed(seed),
                shard,
                shrink_time: Duration::ZERO,
                ..options(&problem, 9000)
            };
            let failure = with_jobs(jobs, || found(&problem, &sol, &options));
            (failure.position, failure.details.input)
        };
        let alone = first(1, 7, None);
        assert!(alone.0 > 5, "the jobs must have inputs to race for");
        assert_eq!(first(5, 7, None), alone);
        assert_eq!(
            (1..=3).map(|index| first(2, 7, Some(Shard { index, count: 3 }))).min().unwrap(),
            alone
        );
        assert_ne!(first(1, 8, None), alone);
    }

    #[test]
    fn sizes_grow_to_the_maximum_and_neighbouring_seeds_are_unrelated() {
        let problem = summing(&[WITH_GENERATOR]);
        let calls: Arc<Mutex<Vec<[i64; 2]>>> = Arc::default();
        let log = Arc::clone(&calls);
        problem.program("gen", move |call| {
            pool::lock(&log).push([0, 1].map(|index| call.arguments[index].parse().unwrap()));
            FakeRun::printing("1 1")
        });
        let options = StressOptions { max_size: Some(30), ..options(&problem, 12) };
        let report =
            with_jobs(1, || stressed(&problem, &problem.program("sol", sum), &options)).unwrap();
        let calls = pool::lock(&calls);
        assert_eq!((report.runs, calls.len(), calls[0][1], calls[11][1]), (12, 12, 1, 30));
        assert!(
            calls
                .windows(2)
                .all(|pair| pair[0][1] <= pair[1][1] && (pair[0][0] - pair[1][0]).abs() > 1000),
            "{calls:?}"
        );
    }

    #[test]
    fn a_spec_shrinks_a_failure_and_so_does_a_generator_alone() {
        for (entries, smallest) in
            [(&[SPEC, WITH_BRUTE][..], "1\n7\n"), (&[WITH_GENERATOR], "1\n7\n")]
        {
            let problem = summing(entries);
            problem.write("big.txt", "6\n1 7 3 7 9 2\n");
            let options = StressOptions {
                known_input: Some(problem.path("big.txt")),
                ..options(&problem, 1)
            };
            let failure = found(&problem, &problem.program("sol", sum_without_sevens), &options);
            assert_eq!(
                (&*failure.details.input, failure.shrinking),
                (smallest, Shrinking::Finished)
            );
        }
    }

    #[test]
    fn a_shrunk_input_fails_in_the_same_way() {
        let problem = summing(&[SPEC, WITH_BRUTE, ("big.txt", "9\n5 5 5 5 5 5 5 5 5\n")]);
        let sol = problem.program("sol", |call| match digits(call).len() {
            0..=1 => FakeRun::printing(-1),
            2..=3 => FakeRun::exiting(8),
            _ => FakeRun::exiting(9),
        });
        let failure = found(
            &problem,
            &sol,
            &StressOptions { known_input: Some(problem.path("big.txt")), ..options(&problem, 1) },
        );
        assert_eq!((failure.verdict, &*failure.details.input), (Verdict::Re, "4\n0 0 0 0\n"));
    }

    #[test]
    fn a_failure_that_does_not_repeat_is_called_flaky_and_left_whole() {
        let problem = summing(&[SPEC, WITH_BRUTE]);
        let is_right = AtomicBool::new(false);
        let sol = problem.program("sol", move |call| {
            if is_right.fetch_not(Ordering::Relaxed) { sum(call) } else { FakeRun::printing(-1) }
        });
        let failure = with_jobs(1, || found(&problem, &sol, &options(&problem, 5)));
        let Flakiness { failed, runs } = failure.flaky.unwrap();
        assert_eq!((failed, failure.shrinking), (runs.div_ceil(2), Shrinking::Skipped));
    }

    #[test]
    fn sizes_come_down_to_what_a_slow_reference_manages_and_every_run_is_still_made() {
        let problem = summing(&[WITH_GENERATOR]);
        problem.program("brute", |call| {
            sum(call).taking(if digits(call).len() > 20 { 60_000 } else { 1 })
        });
        let report =
            stressed(&problem, &problem.program("sol", sum), &options(&problem, 600)).unwrap();
        assert!(report.runs == 600 && report.counterexample.is_none());
        assert!(
            report.size_cap.is_some_and(|cap| (10..=20).contains(&cap)),
            "{:?}",
            report.size_cap
        );
        assert!(
            problem.messages()[0].starts_with("the reference is too slow at size 21;"),
            "{:?}",
            problem.messages()
        );
    }

    #[test]
    fn a_reference_that_hangs_on_a_tiny_input_is_the_judges_failure() {
        let problem = summing(&[WITH_GENERATOR]);
        problem.program("brute", |call| sum(call).taking(60_000));
        let error =
            stressed(&problem, &problem.program("sol", sum), &options(&problem, 9)).unwrap_err();
        assert_eq!(error.exit(), Exit::JudgeFailed);
        assert_eq!(
            error.brief().to_string(),
            "the reference ./brute timed out: over 20 s of CPU time"
        );
    }

    #[test]
    fn a_generator_that_ignores_its_seed_is_pointed_out() {
        let problem =
            summing(&[("countercase.toml", "reference = './brute'\ngenerator = './gen'")]);
        problem.program("gen", |_| FakeRun::printing("1 1"));
        stressed(&problem, &problem.program("sol", sum), &options(&problem, 40)).unwrap();
        assert_eq!(
            problem.messages(),
            ["the generator keeps writing the same input; does it use its seed?"]
        );
    }

    #[test]
    fn slowest_climbs_past_the_inputs_that_it_was_handed() {
        let problem = summing(&[SPEC, WITH_BRUTE]);
        let fives =
            |call: &FakeCall<'_>| digits(call).iter().filter(|&&digit| digit == 5).count() as u64;
        let sol = problem.program("sol", move |call| sum(call).taking(fives(call)));
        let options = StressOptions { slowest: true, ..options(&problem, 120) };
        let slowest = with_jobs(1, || stressed(&problem, &sol, &options)).unwrap().slowest.unwrap();
        let saved = std::fs::read_to_string(&slowest.saved[0]).unwrap();
        assert_eq!(
            slowest.cpu.as_millis() as u64,
            fives(&FakeCall { stdin: &saved, arguments: Vec::new(), is_alone: false })
        );
        assert!(slowest.origin.starts_with("a search that began at"), "{}", slowest.origin);
    }
}
