//! `merge`: joins the reports of a job's shards.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::score;
use crate::error::{Error, Result, refuse};
use crate::report::{Body, GradeReport, Part, Report, SCHEMA, StressReport, Verdict};
use crate::{files, text};

pub(crate) fn merge(paths: &[PathBuf]) -> Result<Report> {
    let mut shards: BTreeMap<u64, (&Path, Body)> = BTreeMap::new();
    let mut first: Option<(&Path, Part)> = None;
    for path in paths {
        let report = read(path)?;
        let Some(part) = report.shard else {
            if paths.len() == 1 {
                return Ok(report);
            }
            return Err(Error::in_file(
                path,
                "it is not the report of a shard; make it with --shard K/N",
            ));
        };
        let (first_path, expected) = first.get_or_insert((path, part.clone()));
        if (&part.job, part.shard.count) != (&expected.job, expected.shard.count)
            || !(1..=part.shard.count).contains(&part.shard.index)
        {
            return Err(Error::in_file(
                path,
                format_args!("it is not a shard of the same job as {}", text::path(first_path)),
            ));
        }
        if let Some((other, _)) = shards.insert(part.shard.index, (path, report.body)) {
            return Err(Error::in_file(
                path,
                format_args!("shard {} is also in {}", part.shard.index, text::path(other)),
            ));
        }
    }
    let count = first.map_or(1, |(_, part)| part.shard.count);
    let missing: Vec<_> = (1..=count)
        .filter(|index| !shards.contains_key(index))
        .take(20)
        .map(|index| format!("{index}/{count}"))
        .collect();
    let mut shards = shards.into_values();
    let (Some((_, mut whole)), true) = (shards.next(), missing.is_empty()) else {
        refuse!("missing the report of shard {}", missing.join(", "));
    };
    for (path, body) in shards {
        match (&mut whole, body) {
            (Body::Grade(whole), Body::Grade(shard)) => join_grades(whole, shard),
            (Body::Stress(whole), Body::Stress(shard)) => join_hunts(whole, *shard),
            (Body::Verify(whole), Body::Verify(shard)) => whole.problems.extend(shard.problems),
            _ => return Err(Error::in_file(path, "it is the report of another command")),
        }
    }
    match &mut whole {
        Body::Grade(grade) => settle(grade)?,
        Body::Verify(verify) => {
            verify.problems.sort_by(|a, b| text::natural_order(&a.name.problem, &b.name.problem))
        }
        Body::Stress(_) | Body::Strength(_) => {}
    }
    Ok(Report::new(whole, None))
}

fn read(path: &Path) -> Result<Report> {
    #[derive(Deserialize)]
    struct Versioned {
        schema: u32,
    }
    let json = files::read_text(path, files::DATA_LIMIT)?;
    let unreadable = |error: serde_json::Error| {
        Error::in_file(
            path,
            format_args!("not a countercase report: {}", text::line(&error.to_string())),
        )
    };
    match serde_json::from_str::<Versioned>(&json).map_err(unreadable)?.schema {
        SCHEMA => serde_json::from_str(&json).map_err(unreadable),
        other => Err(Error::in_file(
            path,
            format_args!("it has schema {other}, and this countercase reads schema {SCHEMA}"),
        )),
    }
}

fn join_grades(whole: &mut GradeReport, shard: GradeReport) {
    for (joined, part) in whole.submissions.iter_mut().zip(shard.submissions) {
        joined.cases.extend(part.cases);
        joined.not_run.extend(part.not_run);
        joined.stopped = joined.stopped.or(part.stopped);
        if part.verdict >= Verdict::Ce && part.verdict > joined.verdict {
            (joined.verdict, joined.message) = (part.verdict, part.message);
        }
    }
}

fn settle(grade: &mut GradeReport) -> Result<()> {
    let groups = grade.group_rules.take();
    for submission in
        grade.submissions.iter_mut().filter(|submission| submission.verdict < Verdict::Ce)
    {
        submission.cases.sort_by(|a, b| text::natural_order(&a.name, &b.name));
        submission.not_run.sort_by(|a, b| text::natural_order(a, b));
        score::settle(submission, groups.as_ref(), None)?;
    }
    Ok(())
}

/// Keeps the failure that one machine would have found first.
fn join_hunts(whole: &mut StressReport, shard: StressReport) {
    whole.runs = whole.runs.saturating_add(shard.runs);
    whole.elapsed = whole.elapsed.max(shard.elapsed);
    whole.size_cap = whole.size_cap.into_iter().chain(shard.size_cap).min();
    whole.counterexample = whole
        .counterexample
        .take()
        .into_iter()
        .chain(shard.counterexample)
        .min_by_key(|found| found.position);
    whole.slowest =
        whole.slowest.take().into_iter().chain(shard.slowest).max_by_key(|slowest| slowest.cpu);
}
