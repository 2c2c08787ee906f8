//! Verifies the problems of a set in parallel.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::problem::verify_problem;
use crate::build::Context;
use crate::commands::mutation::MutationOptions;
use crate::formats::{ProblemSet, find_problems, marker_files, read_allowed};
use crate::judge::ProblemOptions;
use crate::model::{Event, Report, ReportBody, Shard, ShardInfo, VerifyReport, WarningKind};
use crate::util::{CacheKey, Error, Exit, Result, alias, files, pool, text};

pub(crate) struct VerifyOptions {
    pub(crate) root: PathBuf,
    pub(crate) strict: bool,
    /// Besides those that the configuration allows.
    pub(crate) allowed: Vec<WarningKind>,
    pub(crate) shard: Option<Shard>,
    /// For each of the problems.
    pub(crate) problem: ProblemOptions,
    pub(crate) mutation: Option<MutationOptions>,
}

pub(crate) fn verify(context: &Arc<Context>, options: &VerifyOptions) -> Result<Exit> {
    let VerifyOptions { root, strict, allowed, shard, problem, mutation } = options;
    context.confines()?;
    let folders = problems_under(context, root)?;
    if folders.is_empty() {
        let markers = marker_files().collect::<Vec<_>>().join(", ");
        let cause = format!("no problem was found here (a folder with {markers} or .in files)");
        return Err(Error::bad_file(root, cause));
    }
    let mut problems = Vec::new();
    let own = shard.unwrap_or(Shard::WHOLE).share_of(folders.iter());
    let verify_one = |folder: &PathBuf| {
        let mut report = verify_problem(context, folder, problem, mutation.as_ref())?;
        let of_set = read_allowed(root, &alias::shown(folder), problem.language_file.as_deref())?;
        report.allow(&[allowed, &of_set[..]].concat());
        Ok(report)
    };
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
    let names = folders.iter().map(|folder| files::relative_name(&alias::shown(folder), root));
    let job = CacheKey::new("verify")
        .all(names)
        .settings((strict, allowed, &problem.overrides, &problem.submission_flags))
        .all(mutation.as_ref().map(|options| format!("{options:?}")))
        .finish();
    let body = ReportBody::Verify(VerifyReport { strict: *strict, problems });
    context.events.finish(&Report::new(body, shard.map(|shard| ShardInfo { shard, job })))
}

/// Zips count where there are no folders. Beside those, they are most likely their exports.
fn problems_under(context: &Context, root: &Path) -> Result<Vec<PathBuf>> {
    let ProblemSet { mut folders, zips } = find_problems(&context.unpacked(root)?)?;
    let has_folders = !folders.is_empty();
    for zip in &zips {
        if has_folders {
            let note = format!(
                "{} is passed over, as it lies beside folders of problems; name it to verify it",
                text::path(zip)
            );
            context.events.emit(&Event::Note(&note))?;
        } else {
            match context.unpacked(zip) {
                Ok(folder) => folders.extend(find_problems(&folder)?.folders),
                // It fails as a problem of the set, when it is opened again.
                Err(_) => folders.push(zip.clone()),
            }
        }
    }
    Ok(folders)
}
