//! What DOMjudge's importer needs, and what it would take otherwise than the format means it.

use std::time::Duration;

use super::job::Export;
use crate::formats::icpc::version::Version;
use crate::formats::time_limit::DOMJUDGE_FILE;
use crate::formats::values::line_of_key;
use crate::formats::writer::Archive;
use crate::util::{Result, files, text};

/// The legacy version has no key for the time limit, and this file is where DOMjudge looks.
pub(super) fn add_ini(
    archive: &mut Archive,
    export: &Export<'_>,
    time_limit: Duration,
) -> Result<()> {
    let own = export.problem.base().join(DOMJUDGE_FILE);
    let mut others = String::new();
    if export.problem.folder.is_some() && own.is_file() {
        let text = files::read_text(&own, files::MIB)?;
        let is_kept = |line: &&str| {
            !line.trim().is_empty() && !line.trim_start().to_lowercase().starts_with("timelimit")
        };
        others.extend(text.lines().filter(is_kept).map(|line| format!("{line}\n")));
        archive.account_for([&*own]);
    } else if let Some(statement) =
        export.problem.statements.first().filter(|_| export.version == Version::Legacy)
    {
        others = format!("name = \"{}\"\n", statement.title.replace(['"', '\\', '$', '\n'], " "));
    }
    if export.version == Version::Legacy || !others.is_empty() {
        archive.add(DOMJUDGE_FILE, format!("timelimit = {}\n{others}", time_limit.as_secs_f64()));
    }
    Ok(())
}

/// It refuses a group file with no keys, and a `range` with an end that is infinite or negative. A
/// range is only a check, so no score changes without it.
pub(super) fn fit_group_files(archive: &mut Archive) {
    let is_refused = |line: &str| {
        let value = line.strip_prefix("range").and_then(|rest| rest.trim_start().strip_prefix(':'));
        value.is_some_and(|value| {
            value
                .split('#')
                .next()
                .is_some_and(|range| range.contains("inf") || range.contains('-'))
        })
    };
    archive.files.retain(|name, file| {
        if !name.starts_with("data/") || !name.ends_with(Version::Legacy.group_file()) {
            return true;
        }
        let text = text::decode(&file.bytes);
        let kept: String = text.split_inclusive('\n').filter(|line| !is_refused(line)).collect();
        let has_keys =
            kept.lines().any(|line| line.split('#').next().is_some_and(|it| it.contains(':')));
        if kept != text {
            file.bytes = kept.into_bytes();
        }
        has_keys
    });
}

/// It reads only the legacy keys of 2025-09's files.
pub(super) fn warn_of_unread_keys(archive: &Archive, export: &Export<'_>) {
    let files = archive
        .files
        .iter()
        .filter(|(name, _)| name.starts_with("data/") && name.ends_with(".yaml"));
    let texts: Vec<_> = files.map(|(_, file)| text::decode(&file.bytes)).collect();
    let keys = ["output_validator_args", "args", "max_score", "require_pass"];
    let used: Vec<_> = keys
        .iter()
        .filter(|key| texts.iter().any(|text| line_of_key(text, key).is_some()))
        .map(|key| format!("`{key}`"))
        .collect();
    if !used.is_empty() {
        let used = used.join(" and ");
        export.source.warn(&format!(
            "DOMjudge ignores {used}, and would judge otherwise; give it --format legacy"
        ));
    }
}
