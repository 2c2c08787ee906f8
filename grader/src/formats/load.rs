//! Reads a problem: first its format, then its configuration, then the command line.

use std::path::{Path, PathBuf};

use countercase_generator::Builtin;

use super::builtin;
use super::config::{CONFIG_FILE, Config};
use super::groups::{apply_groups, check_group_names};
use super::overrides::{Overrides, apply_overrides};
use super::plan::{drop_sources_from_suite, read_plan};
use super::registry::{read_by_format, unread_part};
use crate::model::{Problem, builtin_names, find_builtin};
use crate::util::{Error, Result, refuse, text};

/// Where a problem comes from.
#[derive(Clone, Copy)]
pub(crate) enum Location<'a> {
    Builtin(&'static dyn Builtin),
    Folder(&'a Path),
}

impl<'a> Location<'a> {
    /// `named` is a built-in problem's name or alias, or else a folder.
    pub(crate) fn of(named: &'a Path) -> Result<Self> {
        if let Some(builtin) = named.to_str().and_then(find_builtin) {
            return Ok(Self::Builtin(builtin));
        }
        if named.is_dir() {
            return Ok(Self::Folder(named));
        }
        if named.is_file() {
            return Err(Error::bad_file(
                named,
                "a problem is a folder, a zip or a built-in name, and this is a file",
            ));
        }
        let mut hint = text::suggest(&named.to_string_lossy(), builtin_names());
        if hint.is_empty() {
            hint = text::suggest_path(named);
        }
        refuse!("`{}` is neither a built-in problem nor a folder{hint}", text::path(named))
    }

    pub(crate) fn folder(self) -> Option<&'a Path> {
        match self {
            Self::Builtin(_) => None,
            Self::Folder(folder) => Some(folder),
        }
    }
}

/// How to write `folder` so that [`Location::of`] does not take it for a built-in name.
pub(crate) fn folder_argument(folder: &Path) -> PathBuf {
    match folder.to_str().and_then(find_builtin) {
        Some(_) => Path::new(".").join(folder),
        None => folder.into(),
    }
}

pub(crate) fn read_problem(location: Location<'_>, overrides: &Overrides) -> Result<Problem> {
    let config = match location {
        Location::Builtin(_) => Config::default(),
        Location::Folder(folder) => Config::read(&folder.join(CONFIG_FILE))?,
    };
    let mut problem = match location {
        Location::Builtin(maps) => builtin::read(maps),
        Location::Folder(folder) => read_by_format(folder, overrides)?,
    };
    check_group_names(&config)?;
    builtin::apply_key(&mut problem, &config)?;
    apply_overrides(&mut problem, &config, overrides)?;
    read_plan(&mut problem, &config)?;
    drop_sources_from_suite(&mut problem);
    apply_groups(&mut problem, &config)?;
    problem.notes.extend(location.folder().and_then(|folder| unread_part(folder, &problem)));
    problem.allowed = config.allow;
    Ok(problem)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::StatedLimits;
    use crate::util::files;
    use std::time::Duration;

    fn folder_with(entries: &[(&str, &str)]) -> tempfile::TempDir {
        let folder = tempfile::tempdir().unwrap();
        for (name, content) in entries {
            files::place(&folder.path().join(name), content.as_bytes()).unwrap();
        }
        folder
    }

    fn read(folder: &Path, overrides: &Overrides) -> Problem {
        read_problem(Location::Folder(folder), overrides).unwrap()
    }

    #[test]
    fn a_flag_wins_over_the_configuration_and_that_over_the_format() {
        let folder = folder_with(&[
            ("problem.yaml", "limits: { memory: 100, output: 3, compilation_time: 7 }"),
            ("countercase.toml", "builtin = 'log'\n[limits]\nmemory = 200\noutput = 4"),
        ]);
        let limits = StatedLimits { memory_mib: Some(300), ..StatedLimits::default() };
        let limits = read(folder.path(), &Overrides { limits, ..Overrides::default() }).limits;
        assert_eq!((limits.memory_mib(), limits.output_mib()), (300, 4));
        assert_eq!((limits.compiling().cpu.as_secs(), limits.checking().cpu.as_secs()), (7, 60));
        assert_eq!(limits.time(), Some(Duration::from_secs(2)), "the built-in problem's own");
    }

    #[test]
    fn what_differs_between_the_package_versions_becomes_fields() {
        let fields = |yaml| {
            let folder =
                folder_with(&[("problem.yaml", yaml), ("submissions/wrong_answer/a.py", "")]);
            let Problem { scoring, submissions, .. } = read(folder.path(), &Overrides::default());
            [
                scoring.skips_failed_groups,
                submissions[0].expected[0].overall_suffices,
                submissions[0].sets_time_limit(),
            ]
        };
        assert_eq!(fields(""), [true, true, false]);
        assert_eq!(fields("problem_format_version: 2025-09"), [false, false, true]);
    }

    #[test]
    fn a_broken_group_stops_only_what_needs_that_group() {
        let folder = folder_with(&[
            ("problem.yaml", ""),
            ("data/secret/good/testdata.yaml", "input_validator_flags: small"),
            ("data/secret/bad/testdata.yaml", "range: 1"),
        ]);
        let data = read(folder.path(), &Overrides::default()).data;
        let good = data.settings_in("secret/good/not-there-yet".as_ref()).unwrap();
        assert_eq!(good.validator_arguments.for_all, ["small"]);
        let broken = folder.path().join("data/secret/bad/testdata.yaml");
        assert_eq!(data.settings_in("secret/bad".as_ref()).unwrap_err().file(), Some(&*broken));
        assert_eq!(data.suite.unwrap().unwrap_err().file(), Some(&*broken));
    }

    #[test]
    fn reading_writes_nothing_even_where_a_change_was_cut_short() {
        let staged = ".countercase/committed/write/1.in";
        let folder = folder_with(&[("input.spec", "n in 1..9"), (staged, "1\n")]);
        assert!(!read(folder.path(), &Overrides::default()).plan.is_empty());
        assert!(folder.path().join(staged).exists() && !folder.path().join("1.in").exists());
    }
}
