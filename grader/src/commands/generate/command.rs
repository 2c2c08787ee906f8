//! The ways into `generate`, for the command itself and for `init`, `export` and `verify`.

use std::sync::Arc;

use super::folder::UpdateMode;
use super::update::{UpdateOptions, update_data};
use crate::build::Context;
use crate::formats::{Location, is_home_of};
use crate::judge::{Judge, ProblemOptions};
use crate::model::{Event, GenerateSummary, Problem};
use crate::util::{Exit, MANIFEST_FILE, Result};

pub(crate) fn generate(
    context: &Arc<Context>,
    problem: &ProblemOptions,
    options: &UpdateOptions,
) -> Result<Exit> {
    let mut judge = Judge::open(context, problem)?;
    judge.report_notes(&[])?;
    // A problem without a folder may have been given one before, which can add cases to the plan.
    let folder = options.folder_for(&judge.problem);
    if judge.problem.folder.is_none() && is_home_of(&folder, &judge.problem)? {
        judge = Judge::open_at(
            context,
            Location::Folder(&folder),
            &ProblemOptions::default().without_cases(),
        )?;
    }
    generate_and_report(&judge, options)
}

pub(crate) fn generate_and_report(judge: &Judge, options: &UpdateOptions) -> Result<Exit> {
    let summary = update_data(judge, options)?;
    for remark in summary.findings.iter().filter(|finding| !finding.fails(false)) {
        judge.events().warn(&remark.to_string());
    }
    judge.events().emit(&Event::Generated(&summary))?;
    Ok(Exit::finding_if(summary.differences().next().is_some()))
}

/// Whether the folder's data is meant to come from a plan.
pub(crate) fn is_generated(problem: &Problem) -> bool {
    !problem.plan.entries.is_empty()
        || problem.folder.as_ref().is_some_and(|folder| folder.join(MANIFEST_FILE).exists())
}

/// Compares the data with its plan, and writes nothing.
pub(crate) fn check_data(judge: &Judge) -> Result<GenerateSummary> {
    update_data(judge, &UpdateOptions { mode: UpdateMode::Check, ..UpdateOptions::default() })
}
