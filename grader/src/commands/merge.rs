//! `merge`: joins the reports of a job's shards.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use crate::build::Context;
use crate::judge::score_submission;
use crate::model::{
    CaseLimits, Event, GradeReport, Group, Member, REPORT_FORMAT, Report, ReportBody, ShardInfo,
    StressReport, Verdict,
};
use crate::util::{Error, Exit, Result, files, refuse, text};

struct ShardReport<'a> {
    path: &'a Path,
    body: ReportBody,
}

pub(crate) fn merge(context: &Context, paths: &[PathBuf]) -> Result<Exit> {
    let report = merged_report(paths)?;
    if let ReportBody::Verify(verify) = &report.body {
        for report in &verify.problems {
            context.events.emit(&Event::ProblemVerified { report, strict: verify.strict })?;
        }
    }
    context.events.finish(&report)
}

fn merged_report(paths: &[PathBuf]) -> Result<Report> {
    let damaged = |cause: &str| format!("not a countercase report: {cause}");
    let mut shards = Vec::new();
    for path in paths {
        let report: Report = REPORT_FORMAT.read_json(path, files::DATA_LIMIT, damaged)?;
        match report.shard {
            Some(info) => shards.push((info, ShardReport { path, body: report.body })),
            None if paths.len() == 1 => return Ok(report),
            None => {
                return Err(Error::bad_file(
                    path,
                    "it is not the report of a shard; make it with --shard K/N",
                ));
            }
        }
    }
    Ok(Report::new(join(in_order(shards)?)?, None))
}

/// Checks that these are all the shards of one job, each once.
fn in_order(shards: Vec<(ShardInfo, ShardReport<'_>)>) -> Result<Vec<ShardReport<'_>>> {
    let Some((first, first_path)) =
        shards.first().map(|(info, report)| (info.clone(), report.path))
    else {
        return Ok(Vec::new());
    };
    let count = first.shard.count;
    let mut by_index: BTreeMap<u64, ShardReport<'_>> = BTreeMap::new();
    for (ShardInfo { shard, job }, report) in shards {
        if job != first.job || shard.count != count || !(1..=count).contains(&shard.index) {
            let cause = format!(
                "it is not a shard of the same job as {}; the cases, programs, limits and options must be the same",
                text::path(first_path)
            );
            return Err(Error::bad_file(report.path, cause));
        }
        if let Some(other) = by_index.get(&shard.index) {
            return Err(Error::bad_file(
                report.path,
                format!("shard {} is also in {}", shard.index, text::path(other.path)),
            ));
        }
        by_index.insert(shard.index, report);
    }
    let missing = (1..=count).filter(|index| !by_index.contains_key(index));
    let missing: Vec<_> = missing.take(20).map(|index| format!("{index}/{count}")).collect();
    if !missing.is_empty() {
        refuse!("missing the report of shard {}", missing.join(", "));
    }
    Ok(by_index.into_values().collect())
}

fn join(shards: Vec<ShardReport<'_>>) -> Result<ReportBody> {
    let mut shards = shards.into_iter();
    let Some(ShardReport { body: mut whole, .. }) = shards.next() else {
        refuse!("there is no report to merge")
    };
    for ShardReport { path, body } in shards {
        match (&mut whole, body) {
            (ReportBody::Grade(whole), ReportBody::Grade(shard)) => {
                join_grades(whole, shard).map_err(|error| error.in_file(path))?
            }
            (ReportBody::Stress(whole), ReportBody::Stress(shard)) => {
                if whole.compile_error.is_none() {
                    same_limits(&whole.limits, &shard.limits)
                        .map_err(|error| error.in_file(path))?;
                }
                join_stress(whole, *shard)
            }
            (ReportBody::Verify(whole), ReportBody::Verify(shard)) => {
                whole.problems.extend(shard.problems)
            }
            _ => return Err(Error::bad_file(path, "it is the report of another command")),
        }
    }
    match &mut whole {
        ReportBody::Grade(grade) => rescore(grade)?,
        ReportBody::Verify(verify) => {
            verify.problems.sort_by(|a, b| text::natural_order(&a.name.problem, &b.name.problem))
        }
        ReportBody::Stress(_) | ReportBody::Strength(_) | ReportBody::Harden(_) => {}
    }
    Ok(whole)
}

fn join_grades(whole: &mut GradeReport, shard: GradeReport) -> Result<()> {
    for (joined, part) in whole.submissions.iter_mut().zip(shard.submissions) {
        if !joined.cases.is_empty() && !part.cases.is_empty() {
            same_limits(&joined.limits, &part.limits)?;
        }
        joined.cases.extend(part.cases);
        joined.not_run.extend(part.not_run);
        joined.stopped = joined.stopped.or(part.stopped);
        if part.verdict >= Verdict::Ce && part.verdict > joined.verdict {
            joined.verdict = part.verdict;
            joined.message = part.message;
        }
    }
    Ok(())
}

/// A time limit that is inferred from the jury's submissions can differ from machine to machine.
fn same_limits(first: &CaseLimits, other: &CaseLimits) -> Result<()> {
    if first == other {
        return Ok(());
    }
    let [first, other] = [first, other].map(|limits| {
        format!(
            "{}, {} MiB and {} MiB of output",
            text::time(limits.time),
            limits.memory_mib,
            limits.output_mib
        )
    });
    refuse!(
        "it was judged with {other}, but the first shard with {first}; state the limits for all"
    )
}

fn rescore(grade: &mut GradeReport) -> Result<()> {
    let (groups, listed) = (grade.group_rules.take(), std::mem::take(&mut grade.case_order));
    let order = CaseOrder::of(groups.as_ref(), &listed);
    for submission in &mut grade.submissions {
        submission.cases.sort_by(|a, b| order.compare(&a.name, &b.name));
        submission.not_run.sort_by(|a, b| order.compare(a, b));
        let judge_error = submission.cases.iter().find(|case| case.verdict == Verdict::Je);
        match judge_error {
            Some(first) => submission.message.clone_from(&first.message),
            // It was not built.
            None if submission.verdict >= Verdict::Ce => continue,
            None => {}
        }
        (submission.score, submission.groups) = (None, Vec::new());
        score_submission(submission, groups.as_ref(), None)?;
    }
    Ok(())
}

/// The order of a whole run: as the groups or a list give it. An older report may have neither.
struct CaseOrder<'a>(HashMap<&'a str, usize>);

impl<'a> CaseOrder<'a> {
    fn of(root: Option<&'a Group>, listed: &'a [String]) -> Self {
        let names = root.into_iter().flat_map(|root| &root.members).flat_map(Member::cases);
        Self(names.chain(listed.iter().map(String::as_str)).zip(0..).collect())
    }

    fn compare(&self, a: &str, b: &str) -> std::cmp::Ordering {
        self.0.get(a).cmp(&self.0.get(b)).then_with(|| text::natural_order(a, b))
    }
}

/// Keeps the failure that came earliest.
fn join_stress(whole: &mut StressReport, shard: StressReport) {
    whole.runs = whole.runs.saturating_add(shard.runs);
    whole.elapsed = whole.elapsed.max(shard.elapsed);
    whole.size_cap = whole.size_cap.into_iter().chain(shard.size_cap).min();
    whole.value_cap = whole.value_cap.into_iter().chain(shard.value_cap).min();
    whole.coverage = whole.coverage.zip(shard.coverage).map(|(own, other)| own.join(other));
    let found = whole.counterexample.take().into_iter().chain(shard.counterexample);
    whole.counterexample = found.min_by_key(|found| found.position);
    let possible =
        whole.possible_counterexample.take().into_iter().chain(shard.possible_counterexample);
    whole.possible_counterexample = possible.min_by_key(|found| found.position);
    whole.slowest =
        whole.slowest.take().into_iter().chain(shard.slowest).max_by_key(|slowest| slowest.cpu);
    whole.weigh();
}
