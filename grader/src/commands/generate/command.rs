//! The ways into `generate`, for the command itself and for those that need a problem's data.

use std::path::Path;
use std::sync::Arc;

use super::folder::UpdateMode;
use super::set::generate_set;
use super::update::{UpdateOptions, report, update_data};
use crate::build::Context;
use crate::formats::{
    Location, ProblemSet, definition_files, find_problems, is_home_of, unreadable_format,
};
use crate::judge::{Judge, ProblemOptions};
use crate::model::{Event, GenerateSummary, ListedCase, is_judged};
use crate::util::{Error, Exit, Result, refuse, wait_for_turn, zip};

pub(crate) fn generate(
    context: &Arc<Context>,
    problem: &ProblemOptions,
    options: &UpdateOptions,
) -> Result<Exit> {
    let named = &problem.named;
    if zip::is_zip(named) {
        if options.out.is_none() && options.mode != UpdateMode::Check {
            return Err(Error::bad_file(
                named,
                "a zip is only read; unpack it to generate its data",
            ));
        }
    } else if let Location::Folder(root) = Location::of(named)? {
        // A folder with nothing in it yet is a problem if a spec is named for it.
        let ProblemSet { folders, zips } = find_problems(root)?;
        if folders.is_empty() && !zips.is_empty() && problem.overrides.spec.is_none() {
            let note = "the problems here are zips, whose data is generated whenever they are read";
            return context.events.emit(&Event::Note(note)).map(|()| Exit::Passed);
        }
        let is_set = folders.iter().any(|folder| is_below(folder, root));
        if is_set && problem.overrides.spec.is_none()
            || options.shard.is_some() && !folders.is_empty()
        {
            if options.out.is_some() {
                refuse!("--out is for one problem, and this folder holds a set of them");
            }
            return generate_set(context, &folders, problem, options);
        }
        unreadable_format(root).map_or(Ok(()), Err)?;
    }

    let mut judge = complete_zip(Judge::open(context, problem)?, problem)?;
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

/// Bare cases in a folder's `data/` are that folder's own.
fn is_below(folder: &Path, root: &Path) -> bool {
    let inner = folder.strip_prefix(root).unwrap_or(folder);
    inner.iter().next().is_some_and(|first| first != "data")
}

pub(crate) fn generate_and_report(judge: &Judge, options: &UpdateOptions) -> Result<Exit> {
    report(judge.events(), &update_data(judge, options)?)
}

/// Compares the data with its plan, and writes nothing.
pub(crate) fn check_data(judge: &Judge) -> Result<GenerateSummary> {
    let mode =
        if judge.context().settings.no_cache { UpdateMode::Check } else { UpdateMode::QuickCheck };
    update_data(judge, &UpdateOptions { mode, ..UpdateOptions::default() })
}

/// Opens a problem for a command that needs its cases.
pub(crate) fn open_with_data(context: &Arc<Context>, options: &ProblemOptions) -> Result<Judge> {
    with_data(Judge::open(context, options)?, options)
}

pub(crate) fn with_data(judge: Judge, options: &ProblemOptions) -> Result<Judge> {
    if options.overrides.skips_cases { Ok(judge) } else { complete_zip(judge, options) }
}

/// Nobody can run `generate` in a zip, so what its plan has not made yet is made in the cache.
fn complete_zip(judge: Judge, options: &ProblemOptions) -> Result<Judge> {
    let (context, folder) = (Arc::clone(judge.context()), judge.problem.base().to_owned());
    let plan = &judge.problem.plan;
    let is_missing = |case: &ListedCase| {
        let has = |name: &String| folder.join(name).exists();
        is_judged(&case.name) && !(has(&case.input_path) && has(&case.answer_path))
    };
    let lacks_data = || match plan.list {
        Some(_) => plan.listed_cases().iter().any(is_missing),
        None => !plan.is_empty() && !folder.join("data/secret").exists(),
    };
    if !context.is_unpacked(&folder) || !lacks_data() {
        return Ok(judge);
    }
    drop(judge);
    // Others may be reading the same zip, and the folder's own locks would turn them away.
    let definition = definition_files(&folder).find(|file| file.exists());
    let _turn = definition.map(|file| wait_for_turn(&file)).transpose()?;
    // What the command line says must not get into the cache.
    let plain = ProblemOptions {
        language_file: options.language_file.clone(),
        ..ProblemOptions::default()
    };
    let maker = Judge::open_at(&context, Location::Folder(&folder), &plain)?;
    if let Some(difference) = update_data(&maker, &UpdateOptions::default())?.differences().next() {
        return Err(difference.to_error());
    }
    Judge::open_at(&context, Location::Folder(&folder), options)
}
