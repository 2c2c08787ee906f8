//! `generate` for every problem under a folder.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::update::{UpdateOptions, is_generated, report, update_data};
use crate::build::Context;
use crate::formats::{Location, unreadable_format};
use crate::judge::{Judge, ProblemOptions};
use crate::model::{Event, GenerateSummary, Shard};
use crate::util::{Exit, Result, files, pool, text};

/// It goes on after a problem that fails, and exits as the worst does.
pub(super) fn generate_set(
    context: &Arc<Context>,
    folders: &[PathBuf],
    problem: &ProblemOptions,
    options: &UpdateOptions,
) -> Result<Exit> {
    let generate = |folder: &PathBuf| match generate_one(context, folder, problem, options) {
        Err(error) if error.is_fatal() => Err(error),
        outcome => Ok((folder.clone(), outcome)),
    };
    let mut worst = Exit::Passed;
    let take = |(folder, outcome): (PathBuf, Result<Option<GenerateSummary>>)| {
        let exit = match outcome {
            Ok(Some(summary)) => report(&context.events, &summary)?,
            Ok(None) => {
                let note =
                    format!("{} has no plan, so its data stays as it is", text::path(&folder));
                context.events.emit(&Event::Note(&note)).map(|()| Exit::Passed)?
            }
            Err(error) => {
                let is_placed = error.file().is_some_and(|file| file.starts_with(&folder));
                let error = if is_placed { error } else { error.in_file(&folder) };
                context.events.emit(&Event::Failed(&error)).map(|()| error.exit())?
            }
        };
        worst = worst.max(exit);
        Ok(())
    };
    pool::for_each(options.shard.unwrap_or(Shard::WHOLE).share_of(folders.iter()), generate, take)?;
    Ok(worst)
}

fn generate_one(
    context: &Arc<Context>,
    folder: &Path,
    problem: &ProblemOptions,
    options: &UpdateOptions,
) -> Result<Option<GenerateSummary>> {
    unreadable_format(folder).map_or(Ok(()), Err)?;
    let judge = Judge::open_at(context, Location::Folder(folder), problem)?;
    // A spec beside the user's own secret cases may be there only to validate them.
    let is_secret_input = |path: &Path| {
        files::extension_of(path) == "in" && !path.starts_with(folder.join("data/sample"))
    };
    let has_own_data =
        || files::walk(folder, |_| true).flatten().any(|entry| is_secret_input(entry.path()));
    if !is_generated(&judge.problem) && (judge.problem.plan.is_empty() || has_own_data()) {
        return Ok(None);
    }
    judge.report_notes(&[])?;
    update_data(&judge, options).map(Some)
}
