//! The formats that are read and written. A new one needs its line here, and no other change outside
//! its own folder.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::config::{CONFIG_FILE, Config};
use super::foreign::{data_script, foreign_format, unmade_data};
use super::overrides::Overrides;
use super::plain::Wanted;
use super::plan::has_own_plan;
use super::spec::SPEC_FILE;
use super::time_limit::TIME_LIMIT_FILES;
use super::writer::Writer;
use super::{bapctools, icpc, plain, polygon};
use crate::build::Languages;
use crate::model::{CaseSettings, Check, Finding, Problem, Suite, WarningKind};
use crate::util::{Error, Result, files, user_config_folder};

/// A folder is read by the first of these whose markers it holds, and else as a plain folder.
const READERS: &[Reader] = &[
    Reader {
        markers: &[icpc::PACKAGE_FILE, bapctools::GENERATORS_FILE],
        plan: Some(bapctools::GENERATORS_FILE),
        read: bapctools::read,
        languages: bapctools::languages,
    },
    Reader { markers: &[icpc::PACKAGE_FILE], plan: None, read: icpc::read, languages: |_| "" },
    Reader {
        markers: &[polygon::PROBLEM_FILE],
        plan: Some(polygon::PROBLEM_FILE),
        read: polygon::read,
        languages: |_| "",
    },
];

/// The first is the default of `export --format`.
pub(crate) const WRITERS: &[Writer] = &[
    Writer { name: "legacy", write: icpc::write_legacy },
    Writer { name: "2025-09", write: icpc::write_2025 },
];

struct Reader {
    /// The files by which a folder in this format is known. The first stands for the problem.
    markers: &'static [&'static str],
    /// The file with the format's own plan. It is not read where countercase has a plan.
    plan: Option<&'static str>,
    read: fn(&Path) -> Result<Problem>,
    /// `[languages]` tables for how the format's own tools build programs.
    languages: fn(&Path) -> &'static str,
}

fn readers_of(folder: &Path) -> impl Iterator<Item = &'static Reader> {
    READERS.iter().filter(|reader| reader.markers.iter().all(|name| folder.join(name).exists()))
}

fn reader_of(folder: &Path) -> Option<&'static Reader> {
    readers_of(folder).find(|reader| reader.plan.is_none() || !has_own_plan(folder))
}

/// The warning about another tool's file that is passed over, for the commands that can do without it.
pub(super) fn unread_part(folder: &Path, problem: &Problem) -> Option<Finding> {
    if let Some(error) = unreadable_format(folder) {
        let Finding { file, message, .. } = Finding::of_error(Check::Configuration, error, folder);
        return Some(
            Finding::warning(Check::Configuration, file.as_ref(), message)
                .named(WarningKind::Unsupported),
        );
    }
    if let Some(plan) = readers_of(folder).find_map(|it| it.plan).filter(|_| has_own_plan(folder)) {
        let message = "it is not used, since countercase has its own plan here";
        return Some(Finding::unsupported(&folder.join(plan), message));
    }
    let script =
        data_script(folder).filter(|_| problem.plan.is_empty() && !has_own_parts(folder))?;
    Some(Finding::unsupported(&script, "it is not run, so the data is taken as it is"))
}

/// The problem as its own format states it, without its configuration.
pub(super) fn read_by_format(folder: &Path, overrides: &Overrides) -> Result<Problem> {
    if let Some(reader) = reader_of(folder) {
        return (reader.read)(folder);
    }
    let (mut problem, submission) = (plain::read(folder)?, overrides.submission.as_deref());
    // A plain folder can be anything, such as the user's home, so it is searched only at need.
    if !overrides.skips_cases || plain::may_state_limits(folder, submission) {
        let wanted = if overrides.may_be_a_contest { Wanted::ForSubmission } else { Wanted::All };
        let suite = plain::find_cases(
            folder,
            submission,
            wanted,
            &problem.data.settings,
            is_problem_folder,
        );
        if let Ok(suite) = &suite {
            problem.limits.stated = problem.limits.stated.or(suite.limits);
        }
        if !overrides.skips_cases {
            problem.data.suite = Some(suite);
        }
    }
    Ok(problem)
}

/// The cases in a folder or one file, leaving out the other problems that lie below it.
pub(crate) fn read_loose_cases(
    path: &Path,
    submission: Option<&Path>,
    settings: &Arc<CaseSettings>,
) -> Result<Suite> {
    plain::find_cases(path, submission, Wanted::All, settings, is_problem_folder)
}

pub(super) fn is_problem_folder(folder: &Path) -> bool {
    reader_of(folder).is_some() || has_own_parts(folder)
}

pub(super) fn has_package_layout(folder: &Path) -> bool {
    ["submissions/accepted", "data/secret"].iter().any(|name| folder.join(name).is_dir())
}

/// Whether it has been set up for countercase.
fn has_own_parts(folder: &Path) -> bool {
    // A file that names no part of a problem may stand at the top of a problem set.
    folder.join(SPEC_FILE).exists()
        || Config::read(&folder.join(CONFIG_FILE)).map_or(true, |it| it.describes_a_problem())
}

/// The refusal of a folder whose cases, if it seems to have any, are not the whole problem.
pub(crate) fn unreadable_format(folder: &Path) -> Option<Error> {
    let foreign = foreign_format(folder).filter(|_| !is_problem_folder(folder));
    let refusal = foreign.or_else(|| unmade_data(folder).filter(|_| !has_own_parts(folder)))?;
    // A file of such a name may also stand at the top of a problem set.
    let is_problem = |inner: &Path| {
        is_problem_folder(inner) || has_package_layout(inner) || foreign_format(inner).is_some()
    };
    let mut below = files::walk(folder, |entry| entry.file_type().is_dir()).flatten().skip(1);
    (is_problem_folder(folder) || !below.any(|entry| is_problem(entry.path()))).then_some(refusal)
}

/// The names of the files that make a folder a problem.
pub(crate) fn marker_files() -> impl Iterator<Item = &'static str> {
    let mut names: Vec<_> = READERS.iter().map(|reader| reader.markers[0]).collect();
    names.dedup();
    names.into_iter().chain([CONFIG_FILE, SPEC_FILE])
}

/// The files that would describe a problem in `folder`, whether or not they exist.
pub(crate) fn definition_files(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let others = READERS.iter().flat_map(|reader| &reader.markers[1..]).copied();
    marker_files().chain(others).chain(TIME_LIMIT_FILES).map(|name| folder.join(name))
}

/// The file that stands for the problem as a whole, or else its folder.
pub(crate) fn main_file(folder: &Path) -> PathBuf {
    let path = folder.join(reader_of(folder).map_or(CONFIG_FILE, |reader| reader.markers[0]));
    if path.exists() { path } else { folder.into() }
}

/// The language table, with the changes of the problem's format, the user, the current folder, the problem's `folder`
/// and an `extra` file, in that order.
pub(crate) fn read_languages(folder: Option<&Path>, extra: Option<&Path>) -> Result<Languages> {
    if let Some(path) = extra {
        files::real_path(path)?;
    }
    let own = [
        Some(CONFIG_FILE.into()),
        folder.map(|folder| folder.join(CONFIG_FILE)),
        extra.map(PathBuf::from),
    ];
    let mut layers = Vec::new();
    // The user's own settings go with them from folder to folder.
    layers.extend(
        user_config_folder().map(|folder| (folder.join("config.toml"), PathBuf::from("."))),
    );
    for path in own.into_iter().flatten() {
        let base = files::folder_of(&path).canonicalize().unwrap_or_default();
        layers.push((path, base));
    }
    let mut languages = Languages::built_in();
    if let Some(folder) = folder
        && let Some(reader) = reader_of(folder)
    {
        languages.configure(&Config::parse((reader.languages)(folder))?.languages)?;
    }
    for (path, base) in layers {
        let tables = Config::read(&path)?.languages.into_iter();
        let tables = tables.map(|(name, table)| (name, table.anchored_at(&base))).collect();
        languages.configure(&tables).map_err(|error| error.in_file(&path))?;
    }
    Ok(languages)
}
