//! Verifies the problems of a set in parallel.

use std::path::PathBuf;
use std::sync::Arc;

use super::problem::verify_problem;
use crate::build::Context;
use crate::commands::mutation::MutationOptions;
use crate::formats::{find_problems, marker_files};
use crate::judge::ProblemOptions;
use crate::model::{Event, Report, ReportBody, Shard, ShardInfo, VerifyReport};
use crate::util::{CacheKey, Error, Exit, Result, files, pool};

pub(crate) struct VerifyOptions {
    pub(crate) root: PathBuf,
    pub(crate) strict: bool,
    pub(crate) shard: Option<Shard>,
    /// For each of the problems.
    pub(crate) problem: ProblemOptions,
    pub(crate) mutation: Option<MutationOptions>,
}

pub(crate) fn verify(context: &Arc<Context>, options: &VerifyOptions) -> Result<Exit> {
    let VerifyOptions { root, strict, shard, problem, mutation } = options;
    context.confines()?;
    let folders = find_problems(root)?;
    if folders.is_empty() {
        let markers = marker_files().collect::<Vec<_>>().join(", ");
        let cause = format!("no problem was found here (a folder with {markers} or .in files)");
        return Err(Error::bad_file(root, cause));
    }
    let mut problems = Vec::new();
    let own = shard.unwrap_or(Shard::WHOLE).share_of(folders.iter());
    let verify_one = |folder: &PathBuf| verify_problem(context, folder, problem, mutation.as_ref());
    let mut take = |report| {
        context.events.emit(&Event::ProblemVerified { report: &report, strict: *strict })?;
        problems.push(report);
        Ok(())
    };
    if mutation.is_some() {
        // Each problem's search is to have all the cores for its time.
        context.warm_starts.suspend();
        own.into_iter().try_for_each(|folder| take(verify_one(folder)?))?;
    } else {
        pool::for_each(own, verify_one, take)?;
    }
    let names = folders.iter().map(|folder| files::relative_name(folder, root));
    let job = CacheKey::new("verify")
        .all(names)
        .settings((strict, &problem.overrides, &problem.submission_flags))
        .all(mutation.as_ref().map(|options| format!("{options:?}")))
        .finish();
    let body = ReportBody::Verify(VerifyReport { strict: *strict, problems });
    context.events.finish(&Report::new(body, shard.map(|shard| ShardInfo { shard, job })))
}
