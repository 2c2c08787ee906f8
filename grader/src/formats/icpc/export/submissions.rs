//! Puts each of the jury's submissions in the folder that promises what it does.

use std::collections::HashMap;

use serde_json::json;

use super::job::Export;
use super::keys::Mapping;
use crate::formats::config::{CONFIG_FILE, NEWEST_CPP};
use crate::formats::icpc::version::Version;
use crate::formats::layout::legal_name;
use crate::formats::submissions::{Convention, folder_names, folder_rule};
use crate::formats::writer::{Archive, CaseOutcome};
use crate::model::{Group, JurySubmission, ReferenceSource, Verdict};
use crate::util::{Result, files};

const LEGACY_FOLDERS: [&str; 5] =
    ["accepted", "partially_accepted", "wrong_answer", "time_limit_exceeded", "run_time_error"];
const RULES_FILE: &str = "submissions/submissions.yaml";

/// `groups` are those of the package.
pub(super) fn add_submissions(
    archive: &mut Archive,
    export: &Export<'_>,
    groups: Option<&Group>,
) -> Result<()> {
    let (problem, is_legacy) = (export.problem, export.version == Version::Legacy);
    let own_folder = problem.base().join("submissions");
    if problem.folder.is_some() {
        archive.add_tree("submissions", &own_folder)?;
    }
    let mut rules = Mapping::default();
    for submission in &problem.submissions {
        let own = submission
            .path
            .strip_prefix(&own_folder)
            .ok()
            .map(|name| files::relative_name(name, "".as_ref()));
        let current = own.as_ref().and_then(|name| name.split('/').next());
        let folder = match (is_legacy, current) {
            (false, Some(_)) => continue,
            (false, None) => Some(folder_2025(submission)),
            (true, Some(folder))
                if LEGACY_FOLDERS.contains(&folder)
                    && (export.was_legacy() || !problem.scoring.is_scored) =>
            {
                continue;
            }
            (true, _) => legacy_folder(submission, export, groups)?,
        };
        if let Some(own) = &own {
            archive.remove_tree(&format!("submissions/{own}"));
        }
        let Some(folder) = folder else { continue };
        let name = add_submission(archive, folder, submission)?;
        if let ("mixed", Some(rule)) = (folder, submission.expected.first()) {
            let names = |verdicts: &[Verdict]| {
                verdicts.iter().map(|it| it.to_string().replace("RE", "RTE")).collect::<Vec<_>>()
            };
            rules.set(
                &name,
                json!({ "permitted": names(&rule.permitted), "required": names(&rule.required) }),
            );
        }
    }
    if let ReferenceSource::Program(reference) = &problem.programs.reference
        && let Some(path) = reference.path().filter(|_| !archive.has_folder("submissions/accepted"))
    {
        archive.add_tree(&format!("submissions/accepted/{}", files::name_of(path)), path)?;
    }
    add_included_files(archive, export)?;
    add_cpp_edition(archive, export);

    if is_legacy {
        archive.files.retain(|name, _| {
            let folder = name.strip_prefix("submissions/").and_then(|rest| rest.split('/').next());
            folder.is_none_or(|folder| LEGACY_FOLDERS.contains(&folder))
        });
        return Ok(());
    }
    // The legacy version lets some folders' submissions fail in more ways, and has one folder more.
    let any = &["AC", "WA", "TLE", "RTE"];
    let wider = [("time_limit_exceeded", &any[..3]), ("run_time_error", any)]
        .into_iter()
        .filter(|_| export.was_legacy());
    for (folder, permitted) in wider.chain([("partially_accepted", &any[..])]) {
        if archive.has_folder(&format!("submissions/{folder}")) {
            rules.set(folder, json!({ "permitted": permitted }));
        }
    }
    if archive.files.contains_key(RULES_FILE) { Ok(()) } else { rules.add_to(archive, RULES_FILE) }
}

/// Gives its name under `submissions/`.
fn add_submission(
    archive: &mut Archive,
    folder: &str,
    submission: &JurySubmission,
) -> Result<String> {
    let mut name = legal_name(&files::name_of(&submission.path));
    if submission.program.language.as_deref() == Some("python2") && name.ends_with(".py") {
        name.push('2');
    }
    while archive.has_tree(&format!("submissions/{folder}/{name}")) {
        name.insert(0, '_');
    }
    archive.add_tree(&format!("submissions/{folder}/{name}"), &submission.path)?;
    Ok(format!("{folder}/{name}"))
}

/// One that no folder fits gets its own rule in `submissions.yaml`.
fn folder_2025(submission: &JurySubmission) -> &'static str {
    let fits = |folder: &&str| {
        let rules = folder_rule(folder, Convention::Package).zip(submission.expected.first());
        *folder != "partially_accepted"
            && rules.is_some_and(|(rule, own)| {
                (&rule.expected.permitted, &rule.expected.required)
                    == (&own.permitted, &own.required)
            })
    };
    folder_names().into_iter().find(fits).unwrap_or("mixed")
}

/// The version goes by the one overall verdict, so the submission is run to learn that. `None` if it
/// promises nothing, or has no result here.
fn legacy_folder(
    submission: &JurySubmission,
    export: &Export<'_>,
    groups: Option<&Group>,
) -> Result<Option<&'static str>> {
    if submission.must_pass() || !submission.must_fail() {
        return Ok(submission.must_pass().then_some("accepted"));
    }
    let Some(report) = export.source.grade(submission)? else { return Ok(None) };
    let mut verdict = report.verdict;
    if let Some(root) = groups.filter(|_| export.problem.scoring.is_scored) {
        // Cases are only spared after a timeout.
        let spared = report
            .not_run
            .iter()
            .map(|name| (&**name, CaseOutcome { verdict: Verdict::Tle, points: None }));
        let judged = report
            .cases
            .iter()
            .map(|case| (&*case.name, CaseOutcome { verdict: case.verdict, points: case.points }));
        let outcomes: HashMap<_, _> = spared.chain(judged).collect();
        if !outcomes.is_empty() {
            verdict = export.source.add_up(root, &outcomes).verdict;
        }
    }
    Ok(match verdict.coarse() {
        Verdict::Ac if export.problem.scoring.is_scored => Some("partially_accepted"),
        Verdict::Wa => Some("wrong_answer"),
        Verdict::Tle => Some("time_limit_exceeded"),
        Verdict::Re => Some("run_time_error"),
        _ => None,
    })
}

/// The files that the problem builds into every submission.
fn add_included_files(archive: &mut Archive, export: &Export<'_>) -> Result<()> {
    for path in &export.problem.solution_files {
        let languages: &[&str] = match &*files::extension_of(path) {
            "h" => &["c", "cpp"],
            "cpp" | "cc" | "hpp" => &["cpp"],
            "c" => &["c"],
            "java" => &["java"],
            "py" => &["python3"],
            _ => &["default"],
        };
        for language in languages {
            archive.add_tree(&format!("include/{language}/{}", files::name_of(path)), path)?;
        }
    }
    Ok(())
}

/// Judges build a recent C++, while countercase builds C++17 unless it is told otherwise.
fn add_cpp_edition(archive: &mut Archive, export: &Export<'_>) {
    let problem = export.problem;
    let is_newer =
        |own: &JurySubmission| matches!(own.program.language.as_deref(), Some("cpp20" | "cpp23"));
    let is_of_bapctools =
        problem.plan.list.is_some() && export.original.is_some() && !export.was_legacy();
    if is_of_bapctools || problem.submissions.iter().any(is_newer) {
        archive.add(CONFIG_FILE, NEWEST_CPP);
    }
}
