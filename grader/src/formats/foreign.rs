//! Formats that are recognised and not read, so that such a folder is named as what it is.

use std::path::{Path, PathBuf};

use crate::util::{Error, files};

/// Each with the file by which it is known.
const FORMATS: [(&str, &str); 6] = [
    ("task.yaml", "CMS"),
    ("task.yaml.orig", "CMS"),
    ("init.yml", "DMOJ"),
    ("info.toml", "Library Checker"),
    ("problem.conf", "UOJ"),
    ("problem.rbx.yml", "rbx"),
];

/// Kattis's `testdata_tools` and its like.
const SCRIPTS: [&str; 3] = ["data/generator.sh", "generators/generator.sh", "generator.sh"];

/// The refusal of a folder that holds the file of such a format.
pub(super) fn foreign_format(folder: &Path) -> Option<Error> {
    let (marker, name) = FORMATS.iter().find(|(marker, _)| folder.join(marker).is_file())?;
    let cause =
        format!("this is a problem in the format of {name}, which countercase does not read");
    Some(Error::bad_file(&folder.join(marker), cause))
}

/// The shell script that makes the folder's data, if one does.
pub(super) fn data_script(folder: &Path) -> Option<PathBuf> {
    SCRIPTS.iter().map(|name| folder.join(name)).find(|script| script.is_file())
}

/// The refusal of a folder whose script has not made its data yet.
pub(super) fn unmade_data(folder: &Path) -> Option<Error> {
    let script = data_script(folder)?;
    // A package has its samples, and inputs for the script to copy, before the script has run.
    let data = Some(folder.join("data")).filter(|data| data.join("sample").is_dir());
    let place = data.map_or(folder.into(), |data| data.join("secret"));
    let mut secret = files::walk(&place, |_| true).flatten();
    let cause =
        "this script makes the problem's data, and countercase does not run it; run it first";
    (!secret.any(|entry| files::is_case_file(entry.path())))
        .then(|| Error::bad_file(&script, cause))
}
