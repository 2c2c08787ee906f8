//! `.timelimit` and `domjudge-problem.ini`, in which DOMjudge and BAPCtools keep the time limit.

use std::path::Path;
use std::time::Duration;

use super::values::Seconds;
use crate::model::{Check, Finding};
use crate::util::{Error, Position, Result, files, text};

pub(super) const DOMJUDGE_FILE: &str = "domjudge-problem.ini";
/// Where they disagree, the first counts.
pub(super) const TIME_LIMIT_FILES: [&str; 2] = [".timelimit", DOMJUDGE_FILE];

/// The limit that the problem's main file has `stated`, or else the one in these files.
pub(super) fn read_time_limit(
    folder: &Path,
    stated: Option<Duration>,
    notes: &mut Vec<Finding>,
) -> Result<Option<Duration>> {
    let mut chosen = stated.map(|limit| (limit, "`limits.time_limit`"));
    for name in TIME_LIMIT_FILES {
        let path = folder.join(name);
        if path.symlink_metadata().is_err() {
            continue;
        }
        for (line, content) in (1..).zip(files::read_text(&path, files::MIB)?.lines()) {
            let mut warn = |message| {
                let finding = Finding::warning(Check::Configuration, &path, message);
                notes.push(Finding { line: Some(line), ..finding });
            };
            let content = content.split(['#', ';']).next().unwrap_or_default().trim();
            let written = match name {
                _ if content.is_empty() => None,
                DOMJUDGE_FILE => time_limit_setting(content, &mut warn),
                _ => Some(content),
            };
            let Some(written) = written else { continue };
            let limit = seconds(written)
                .map_err(|error| error.at(Position::of_line(line)).in_file(&path))?;
            let (first, source) = *chosen.get_or_insert((limit, name));
            if limit != first {
                let (limit, first) = (text::time(limit), text::time(first));
                warn(format!("this limit of {limit} is ignored, since {source} says {first}"));
            }
        }
    }
    Ok(chosen.map(|(limit, _)| limit))
}

/// The value, if this line of the INI file sets `timelimit`. Only that key is read, since an INI
/// parser would stumble over what people write in the others, such as `name = Pete's Problem`.
fn time_limit_setting<'a>(line: &'a str, warn: &mut impl FnMut(String)) -> Option<&'a str> {
    let (key, value) = line.split_once(['=', ':']).or_else(|| line.split_once([' ', '\t']))?;
    let (key, value) = (key.trim().to_lowercase(), value.trim());
    match &*key {
        "timelimit" => return Some(value),
        "special_run" | "special_compare" if !unquoted(value).is_empty() => {
            warn(format!("`{key}` names a program on a DOMjudge server, so it is ignored"));
        }
        _ => {
            let hint = text::suggest(&key, ["timelimit"]);
            if !hint.is_empty() {
                warn(format!("unknown key `{}` is ignored{hint}", text::line(&key)));
            }
        }
    }
    None
}

fn unquoted(value: &str) -> &str {
    value.trim_matches(['"', '\'']).trim()
}

fn seconds(written: &str) -> Result<Duration> {
    let Ok(number) = unquoted(written).parse::<f64>() else {
        let shown = text::line(&text::head(written.as_bytes(), 40));
        let cause =
            format!("the time limit must be a number of seconds, such as 2.5, not `{shown}`");
        return Err(Error::usage(cause));
    };
    Ok(Seconds::try_from(number).map_err(Error::usage)?.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The limit in milliseconds, and the warnings.
    fn read(stated: Option<u64>, entries: &[(&str, &str)]) -> Result<(Option<u128>, Vec<String>)> {
        let (folder, mut notes) = (tempfile::tempdir().unwrap(), Vec::new());
        for (name, content) in entries {
            files::place(&folder.path().join(name), content.as_bytes())?;
        }
        let limit = read_time_limit(folder.path(), stated.map(Duration::from_secs), &mut notes)?;
        let warnings = notes.into_iter().map(|note| note.message).collect();
        Ok((limit.map(|limit| limit.as_millis()), warnings))
    }

    #[test]
    fn either_file_gives_the_limit_however_it_was_saved() {
        for entry in [
            (".timelimit", "2.5"),
            (".timelimit", "\u{FEFF}# measured\r\n 2.50 \r\n\r\n"),
            (DOMJUDGE_FILE, "name = Pete's\ncolor=#ff0000\n;timelimit=9\ntimelimit='2.5'"),
            (DOMJUDGE_FILE, "\u{FEFF}[problem]\r\nTimeLimit = \"2.5\" ; seconds\r\n"),
        ] {
            assert_eq!(read(None, &[entry]).unwrap(), (Some(2500), vec![]), "{entry:?}");
        }
        assert_eq!(read(None, &[(DOMJUDGE_FILE, "points = 3")]).unwrap(), (None, vec![]));
    }

    #[test]
    fn whatever_is_ignored_is_named() {
        let both = [(".timelimit", "3"), (DOMJUDGE_FILE, "timelimit=4")];
        let ignored = "this limit of 4 s is ignored, since .timelimit says 3 s";
        assert_eq!(read(None, &both).unwrap(), (Some(3000), vec![ignored.into()]));
        let (limit, warnings) = read(Some(4), &both).unwrap();
        assert_eq!((limit, warnings.len()), (Some(4000), 1));
        let (_, warnings) = read(None, &[(DOMJUDGE_FILE, "time_limit=4\nspecial_run=x")]).unwrap();
        assert!(warnings[0].ends_with("`timelimit`?") && warnings[1].contains("DOMjudge server"));
    }

    #[test]
    fn a_limit_that_is_no_number_of_seconds_is_refused_with_its_line() {
        for (value, words) in [("1,5", "not `1,5`"), ("0", "from 0.001"), ("nan", "from 0.001")] {
            let error = read(None, &[(DOMJUDGE_FILE, &format!("points=1\ntimelimit={value}"))]);
            let message = error.unwrap_err().to_string();
            assert!(message.contains(".ini: line 2: ") && message.contains(words), "{message}");
        }
    }
}
