//! The `.prob` files of cph, the Competitive Programming Helper for VS Code.
//!
//! It keeps the cases of `sol.cpp` as JSON in `.cph/.sol.cpp_HASH.prob`, beside the source.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use countercase_solver::text::crlf_to_lf;
use serde::Deserialize;

use crate::formats::values::{Mebibytes, Seconds};
use crate::model::{Case, CaseFile, CaseSettings, Check, Finding, StatedLimits, Suite};
use crate::util::{Error, Position, Result, files, text};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Prob {
    tests: Vec<Test>,
    /// In milliseconds.
    time_limit: Option<f64>,
    /// In megabytes.
    memory_limit: Option<f64>,
    #[serde(default)]
    interactive: bool,
    #[serde(default)]
    src_path: PathBuf,
}

#[derive(Deserialize)]
struct Test {
    input: String,
    #[serde(default)]
    output: String,
}

pub(super) fn is_prob(path: &Path) -> bool {
    files::extension_of(path) == "prob"
}

/// Those in `folder`, in its `.cph`, and in the `.cph` beside the submission.
pub(super) fn probs_near(folder: &Path, submission: Option<&Path>) -> Vec<PathBuf> {
    let mut folders = vec![folder.to_owned(), folder.join(".cph")];
    folders.extend(submission.map(|file| files::folder_of(file).join(".cph")));
    folders.dedup_by_key(|folder| folder.canonicalize().ok());
    let entries = folders.iter().flat_map(|folder| folder.read_dir()).flatten().flatten();
    let mut found: Vec<_> =
        entries.map(|entry| entry.path()).filter(|path| is_prob(path)).collect();
    found.sort();
    found
}

/// Those of `probs` that cph has made for `submission`. A folder that was moved has an old one too.
pub(super) fn own_probs(probs: &[PathBuf], submission: Option<&Path>) -> Vec<PathBuf> {
    let Some(submission) = submission else { return Vec::new() };
    let name = files::name_of(submission);
    let named: Vec<_> = probs.iter().filter(|prob| source_name(prob) == name).cloned().collect();
    let real = submission.canonicalize().ok();
    let is_current =
        |path: &&PathBuf| parse(path).is_ok_and(|it| it.src_path.canonicalize().ok() == real);
    named.iter().find(is_current).map(|current| vec![current.clone()]).unwrap_or(named)
}

pub(super) fn source_name(prob: &Path) -> String {
    let name = files::name_of(prob);
    name.trim_start_matches('.').rsplit_once('_').map_or(name.clone(), |(source, _)| source.into())
}

pub(super) fn read_prob(path: &Path, settings: &Arc<CaseSettings>) -> Result<Suite> {
    let prob = parse(path)?;
    let mut suite = Suite { file: Some(path.into()), limits: limits_of(&prob), ..Suite::default() };
    if prob.interactive {
        let message = "the problem is interactive, so its samples are dialogues and are left out; \
                       an interactor needs inputs of its own";
        suite.notes.push(Finding::warning(Check::Data, path, message));
        return Ok(suite);
    }
    for (number, test) in (1..).zip(&prob.tests) {
        // cph starts a new problem with a blank test.
        let (input, answer) = (as_file(&test.input), as_file(&test.output));
        if input.is_some() || answer.is_some() {
            let input = input.unwrap_or(CaseFile::InMemory(String::new()));
            suite
                .cases
                .push(Case { answer, ..Case::new(format!("cph-{number}"), input, settings) });
        }
    }
    Ok(suite)
}

fn parse(path: &Path) -> Result<Prob> {
    serde_json::from_str(&files::read_text(path, files::DATA_LIMIT)?).map_err(|error| {
        let place = Position { line: error.line(), column: Some(error.column()) };
        let cause = error.to_string();
        let cause = cause.split(" at line ").next().unwrap_or_default();
        Error::usage(format!("this is not a problem as cph saves it: {}", text::line(cause)))
            .at(place)
            .in_file(path)
    })
}

/// A site that states no limit gives 0 or null.
fn limits_of(prob: &Prob) -> StatedLimits {
    let time = prob.time_limit.and_then(|it| Seconds::try_from(it / 1000.0).ok());
    let memory = prob.memory_limit.and_then(|it| Mebibytes::try_from(it as i64).ok());
    StatedLimits {
        time: time.map(|time| time.0),
        memory_mib: memory.map(|memory| memory.0),
        ..StatedLimits::default()
    }
}

/// What was typed into a box, with the final newline that a file would have. `None` if it is blank.
fn as_file(typed: &str) -> Option<CaseFile> {
    let mut text = String::from_utf8_lossy(&crlf_to_lf(typed.as_bytes())).into_owned();
    if !text.ends_with('\n') {
        text.push('\n');
    }
    (!typed.trim().is_empty()).then_some(CaseFile::InMemory(text))
}
