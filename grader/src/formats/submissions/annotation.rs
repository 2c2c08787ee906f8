//! DOMjudge's `@EXPECTED_RESULTS@`, with which a source lists the verdicts that it may get.

use std::path::{Path, PathBuf};

use super::rule::{Rule, TimeUse};
use crate::model::Verdict::{self, Ac, Ce, Re, Tle, Wa};
use crate::model::{Check, Finding};
use crate::util::{files, text};

const MARK: &str = "@EXPECTED_RESULTS@:";

/// DOMjudge's own names, and those of the folders, which it takes too.
const RESULTS: [(&str, Verdict); 10] = [
    ("CORRECT", Ac),
    ("ACCEPTED", Ac),
    ("WRONG-ANSWER", Wa),
    ("NO-OUTPUT", Wa),
    ("TIMELIMIT", Tle),
    ("TIME-LIMIT-EXCEEDED", Tle),
    ("RUN-ERROR", Re),
    ("RUN-TIME-ERROR", Re),
    ("OUTPUT-LIMIT", Re),
    ("COMPILER-ERROR", Ce),
];

/// The rule that takes the place of its folder's, if the submission has a list.
pub(super) fn annotated_rule(submission: &Path, notes: &mut Vec<Finding>) -> Option<Rule> {
    let sources = if submission.is_dir() {
        files::entries(submission).ok()?
    } else {
        vec![submission.into()]
    };
    let (source, list) = sources.into_iter().find_map(list_in)?;
    let mut listed = Vec::new();
    for item in list.split(',') {
        // The end of a comment may follow the last.
        let word =
            item.trim().split(|c: char| !c.is_ascii_alphabetic() && !"_-".contains(c)).next()?;
        let word = word.to_uppercase().replace('_', "-");
        let Some(&(_, verdict)) = RESULTS.iter().find(|(name, _)| *name == word) else {
            let hint = text::suggest(&word, RESULTS.map(|(name, _)| name));
            let message = format!(
                "its {MARK} is ignored, since `{}` is no result{hint}",
                text::line(item.trim())
            );
            notes.push(Finding::warning(Check::Submissions, &source, message));
            return None;
        };
        listed.push(verdict);
    }
    let mut permitted = [&[Ac], &listed[..]].concat();
    permitted.sort();
    permitted.dedup();
    let mut rule = Rule::expecting(&permitted, &listed);
    rule.expected.overall_suffices = true;
    if permitted != [Ac] && listed != [Tle] {
        rule.time_use = TimeUse::Never;
    }
    Some(rule)
}

/// A file that cannot be read is reported when it is built.
fn list_in(source: PathBuf) -> Option<(PathBuf, String)> {
    let bytes = files::read(source.is_file().then_some(&source)?, files::MIB).ok()?;
    let start = memchr::memmem::find(&bytes.to_ascii_uppercase(), MARK.as_bytes())? + MARK.len();
    let line = bytes[start..].split(|&byte| byte == b'\n').next()?;
    Some((source, text::decode(line)))
}
