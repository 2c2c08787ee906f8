//! The formats that are read and written. A new one needs its line here, and no other change outside
//! its own folder.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::config::{CONFIG_FILE, Config};
use super::overrides::Overrides;
use super::plain::Wanted;
use super::spec::SPEC_FILE;
use super::time_limit::TIME_LIMIT_FILES;
use super::writer::Writer;
use super::{icpc, plain};
use crate::model::{CaseSettings, Problem, Suite};
use crate::util::Result;

/// A folder is read by the first of these whose marker it holds, and else as a plain folder.
const READERS: &[Reader] = &[Reader { marker: icpc::PACKAGE_FILE, read: icpc::read }];

/// The first is the default of `export --format`.
pub(crate) const WRITERS: &[Writer] = &[
    Writer { name: "legacy", write: icpc::write_legacy },
    Writer { name: "2025-09", write: icpc::write_2025 },
];

struct Reader {
    /// The file by which a folder in this format is known.
    marker: &'static str,
    read: fn(&Path) -> Result<Problem>,
}

fn reader_of(folder: &Path) -> Option<&'static Reader> {
    READERS.iter().find(|reader| folder.join(reader.marker).exists())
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
    // A file that names no part of a problem may stand at the top of a problem set.
    let has_own_config = || {
        Config::read(&folder.join(CONFIG_FILE)).map_or(true, |config| config.describes_a_problem())
    };
    reader_of(folder).is_some() || folder.join(SPEC_FILE).exists() || has_own_config()
}

/// The names of the files that make a folder a problem.
pub(crate) fn marker_files() -> impl Iterator<Item = &'static str> {
    READERS.iter().map(|reader| reader.marker).chain([CONFIG_FILE, SPEC_FILE])
}

/// The files that would describe a problem in `folder`, whether or not they exist.
pub(crate) fn definition_files(folder: &Path) -> impl Iterator<Item = PathBuf> {
    marker_files().chain(TIME_LIMIT_FILES).map(|name| folder.join(name))
}

/// The file that stands for the problem as a whole, or else its folder.
pub(crate) fn main_file(folder: &Path) -> PathBuf {
    let path = folder.join(reader_of(folder).map_or(CONFIG_FILE, |reader| reader.marker));
    if path.exists() { path } else { folder.into() }
}
