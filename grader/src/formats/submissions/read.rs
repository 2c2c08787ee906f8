//! Finds the submissions, and gives each the rules that match it.

use std::path::{Path, PathBuf};

use super::annotation::annotated_rule;
use super::folders::{Convention, folder_names, folder_rule};
use super::rule::{RULE_KEYS, Rule, TimeUse};
use crate::formats::layout::{keep_legal_names, programs_in};
use crate::formats::yaml::{Node, read_yaml};
use crate::model::{Check, ExpectedScore, Finding, Invocation, JurySubmission, Pattern, TimeRule};
use crate::util::{Result, files, text};

const PROGRAM_KEYS: [&str; 4] = ["language", "entrypoint", "authors", "model_solution"];

/// A submission while `submissions.yaml` is still being applied.
struct Draft {
    program: Invocation,
    path: PathBuf,
    folder: String,
    /// The first is its folder's, if the folder has one.
    rules: Vec<Rule>,
    is_model_solution: bool,
}

pub(crate) fn read_submissions(
    problem: &Path,
    convention: Convention,
    notes: &mut Vec<Finding>,
) -> Result<Vec<JurySubmission>> {
    let root = problem.join("submissions");
    let mut drafts = Vec::new();
    for folder in programs_in(&root)? {
        drafts.extend(read_folder(&root, &folder, convention, notes)?);
    }
    let file = root.join("submissions.yaml");
    if file.exists() {
        for entry in read_yaml(&file)?.entries()? {
            apply_entry(entry, &mut drafts, notes)?;
        }
    }
    let (unjudged, judged): (Vec<_>, Vec<_>) =
        drafts.into_iter().partition(|draft| draft.rules.is_empty());
    for draft in unjudged {
        let hint = text::suggest(&draft.folder, folder_names());
        let message = format!("its folder promises no verdict, so it is not judged{hint}");
        notes.push(Finding::warning(Check::Submissions, &draft.path, message));
    }
    Ok(judged.into_iter().map(Draft::finish).collect())
}

/// For a format that has no folders of verdicts.
pub(crate) fn submission_with(
    program: Invocation,
    path: PathBuf,
    rules: Vec<Rule>,
) -> JurySubmission {
    Draft { program, path, folder: String::new(), rules, is_model_solution: false }.finish()
}

fn read_folder(
    root: &Path,
    folder: &Path,
    convention: Convention,
    notes: &mut Vec<Finding>,
) -> Result<Vec<Draft>> {
    let mut warn =
        |message: &str| notes.push(Finding::warning(Check::Submissions, folder, message));
    if !folder.is_dir() {
        warn("it is in no verdict's folder, so it is not judged");
    }
    let mut name = files::name_of(folder);
    if name == "runtime_error" {
        name = "run_time_error".into();
        warn("the format calls this folder run_time_error");
    }
    let mut paths = programs_in(folder)?;
    if convention != Convention::Plain {
        keep_legal_names(&mut paths, Check::Submissions, notes);
    }
    let draft = |path: PathBuf| Draft {
        program: Invocation {
            name: files::relative_name(&path, root),
            ..Invocation::of_path(&path)
        },
        rules: annotated_rule(&path, notes)
            .or(folder_rule(&name, convention))
            .into_iter()
            .collect(),
        path,
        folder: name.clone(),
        is_model_solution: false,
    };
    Ok(paths.into_iter().map(draft).collect())
}

/// Applies one glob of `submissions.yaml` to the submissions that it matches.
fn apply_entry(entry: &Node, drafts: &mut [Draft], notes: &mut Vec<Finding>) -> Result<()> {
    let (pattern, glob) = (pattern_of(entry)?, entry.key.trim_end_matches('/'));
    let (own, of_cases) = (Rule::read(entry, None)?, rules_of_cases(entry)?);
    let is_folder = folder_names().contains(&glob);
    let matching: Vec<_> =
        drafts.iter_mut().filter(|draft| pattern.matches(&draft.program.name)).collect();
    if matching.is_empty() && !is_folder {
        notes.push(entry.warning(format!("`{}` matches no submission", text::line(glob))));
    }
    for draft in matching {
        // A bare folder's name replaces what the folder promises; any other glob adds to it.
        if is_folder {
            draft.rules[0].apply(entry)?;
        } else {
            draft.rules.extend(own.clone());
        }
        draft.rules.extend(of_cases.iter().cloned());
        draft.apply_program_keys(entry)?;
    }
    Ok(())
}

/// The rules under the keys that are globs of cases.
fn rules_of_cases(entry: &Node) -> Result<Vec<Rule>> {
    let known = [&RULE_KEYS[..], &PROGRAM_KEYS].concat();
    let mut rules = Vec::new();
    for keys in entry.entries()?.iter().filter(|inner| !known.contains(&&*inner.key)) {
        if !keys.is_mapping() {
            return Err(keys.unknown_among(&known));
        }
        keys.allow_only(&RULE_KEYS)?;
        rules.extend(Rule::read(keys, Some(pattern_of(keys)?))?);
    }
    Ok(rules)
}

/// People write `{a, b}` for `{a,b}`.
fn pattern_of(node: &Node) -> Result<Pattern> {
    let mut glob = node.key.clone();
    if glob.contains('{') {
        glob = glob.replace("{ ", "{").replace(", ", ",").replace(" }", "}");
    }
    Pattern::new(&glob).map_err(|error| node.locate(error))
}

impl Draft {
    fn apply_program_keys(&mut self, entry: &Node) -> Result<()> {
        if let Some(language) = entry.read("language", Node::text)? {
            self.program.language = Some(language.into());
        }
        if let Some(entry_point) = entry.read("entrypoint", Node::text)? {
            self.program.entry_point = Some(entry_point.into());
        }
        self.is_model_solution =
            entry.read("model_solution", Node::boolean)?.unwrap_or(self.is_model_solution);
        Ok(())
    }

    fn time_rule(&self, rule: &Rule) -> Option<TimeRule> {
        let (bound, cases) = (rule.time_bound()?, rule.expected.cases.clone());
        // A bound that is asked for by name stands against any exemption.
        let is_implied = rule.time_use == TimeUse::ByVerdicts;
        let exemptions =
            self.rules.iter().filter(|other| is_implied && other.time_use == TimeUse::Exempt);
        // An exemption that names no cases is one for all of them.
        let exempt = exemptions.map(|other| other.expected.cases.clone()).collect::<Option<_>>()?;
        Some(TimeRule { bound, cases, exempt })
    }

    fn finish(self) -> JurySubmission {
        let time_rules = self.rules.iter().filter_map(|rule| self.time_rule(rule)).collect();
        let expected: Vec<_> = self.rules.into_iter().map(|rule| rule.expected).collect();
        let expected_score = match &*self.folder {
            "partially_accepted" => ExpectedScore::Partial,
            "accepted" if expected.iter().all(|rule| rule.score.is_none()) => ExpectedScore::Full,
            _ => ExpectedScore::Any,
        };
        JurySubmission {
            program: self.program,
            path: self.path,
            expected,
            expected_score,
            is_model_solution: self.is_model_solution,
            time_rules,
        }
    }
}
