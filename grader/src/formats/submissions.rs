//! The programs under `submissions/`, and the verdicts that their folders and `submissions.yaml` expect.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use serde_json::{Map, Value};

use super::layout::programs_in;
use super::yaml::{Yaml, scalar, words};
use crate::model::{
    Check, ExpectedScore, ExpectedVerdict, Finding, Invocation, JurySubmission, Pattern, TimeBound,
    Verdict,
};
use crate::util::{Result, files, refuse, text};

use crate::model::Verdict::{Ac, Re, Tle, Wa}; // for the table below

type YamlRule = Map<String, Value>;

const ANY: &[Verdict] = &[Ac, Wa, Tle, Re];
const VERDICT_KEYS: [&str; 4] = ["permitted", "required", "score", "message"];
const OTHER_KEYS: [&str; 5] =
    ["use_for_time_limit", "language", "entrypoint", "authors", "model_solution"];

struct VerdictFolder {
    name: &'static str,
    permitted: &'static [Verdict],
    required: &'static [Verdict],
}

const FOLDERS: [VerdictFolder; 7] = [
    VerdictFolder { name: "accepted", permitted: &[Ac], required: ANY },
    VerdictFolder { name: "wrong_answer", permitted: &[Ac, Wa], required: &[Wa] },
    VerdictFolder { name: "time_limit_exceeded", permitted: &[Ac, Tle], required: &[Tle] },
    VerdictFolder { name: "run_time_error", permitted: &[Ac, Re], required: &[Re] },
    VerdictFolder { name: "partially_accepted", permitted: ANY, required: ANY },
    VerdictFolder { name: "rejected", permitted: ANY, required: &[Wa, Tle, Re] },
    VerdictFolder { name: "brute_force", permitted: &[Ac, Tle, Re], required: &[Tle, Re] },
];

fn verdict_folder(name: &str) -> Option<&'static VerdictFolder> {
    FOLDERS.iter().find(|folder| folder.name == name)
}

/// A submission while `submissions.yaml` is still being applied.
struct Draft {
    program: Invocation,
    path: PathBuf,
    folder: String,
    /// The first is its folder's, if the folder has one.
    expected: Vec<ExpectedVerdict>,
    is_model_solution: bool,
    time_use: TimeUse,
}

/// What `use_for_time_limit` says.
#[derive(Clone, Copy)]
enum TimeUse {
    ByVerdicts,
    Never,
    As(TimeBound),
}

pub(super) fn read_submissions(
    problem: &Path,
    notes: &mut Vec<Finding>,
) -> Result<Vec<JurySubmission>> {
    let root = problem.join("submissions");
    let mut drafts = Vec::new();
    for folder in programs_in(&root)? {
        drafts.extend(read_folder(&root, &folder, notes)?);
    }
    let rules = root.join("submissions.yaml");
    if rules.exists() {
        apply_rules(&Yaml::read(&rules)?, &mut drafts, notes)?;
    }
    let (unjudged, judged): (Vec<_>, Vec<_>) =
        drafts.into_iter().partition(|draft| draft.expected.is_empty());
    for draft in unjudged {
        let hint = text::suggest(&draft.folder, FOLDERS.map(|folder| folder.name));
        let message = format!("its folder promises no verdict, so it is not judged{hint}");
        notes.push(Finding::warning(Check::Submissions, &draft.path, message));
    }
    Ok(judged.into_iter().map(Draft::finish).collect())
}

fn read_folder(root: &Path, folder: &Path, notes: &mut Vec<Finding>) -> Result<Vec<Draft>> {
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
    let expected = verdict_folder(&name).map(|folder| expecting(folder.permitted, folder.required));
    let draft = |path: PathBuf| Draft {
        program: Invocation {
            name: files::relative_name(&path, root),
            ..Invocation::of_path(&path)
        },
        path,
        folder: name.clone(),
        expected: expected.iter().cloned().collect(),
        is_model_solution: false,
        time_use: TimeUse::ByVerdicts,
    };
    Ok(programs_in(folder)?.into_iter().map(draft).collect())
}

fn apply_rules(yaml: &Yaml<'_>, drafts: &mut [Draft], notes: &mut Vec<Finding>) -> Result<()> {
    for (glob, rule) in yaml.parse::<BTreeMap<String, Option<YamlRule>>>()? {
        let located = |error| yaml.locate(&glob, error);
        let pattern = Pattern::new(&glob).map_err(located)?;
        let matching: Vec<_> =
            drafts.iter_mut().filter(|draft| pattern.matches(&draft.program.name)).collect();
        if matching.is_empty() && verdict_folder(&glob).is_none() {
            notes.push(
                yaml.warning(&glob, format!("`{}` matches no submission", text::line(&glob))),
            );
        }
        let rule = rule.unwrap_or_default();
        for draft in matching {
            draft.apply(&glob, &rule).map_err(located)?;
        }
    }
    Ok(())
}

impl Draft {
    fn apply(&mut self, glob: &str, rule: &YamlRule) -> Result<()> {
        if glob == self.folder && verdict_folder(glob).is_some() {
            self.expected[0] = with_rule(self.expected[0].clone(), rule)?;
        } else if VERDICT_KEYS.iter().any(|&key| rule.contains_key(key)) {
            self.expected.push(with_rule(expecting(ANY, ANY), rule)?);
        }
        rule.iter().try_for_each(|(key, value)| self.apply_key(key, value))
    }

    fn apply_key(&mut self, key: &str, value: &Value) -> Result<()> {
        match (key, value) {
            ("language", _) => self.program.language = Some(scalar(value)),
            ("entrypoint", _) => self.program.entry_point = Some(scalar(value)),
            ("model_solution", _) => self.is_model_solution = *value == true,
            ("use_for_time_limit", _) => {
                self.time_use = match &*scalar(value) {
                    "false" => TimeUse::Never,
                    "lower" => TimeUse::As(TimeBound::Lower),
                    "upper" => TimeUse::As(TimeBound::Upper),
                    _ => TimeUse::ByVerdicts,
                }
            }
            _ if VERDICT_KEYS.contains(&key) || OTHER_KEYS.contains(&key) => {}
            (cases, Value::Object(rule)) => {
                let cases = Some(Pattern::new(cases)?);
                self.expected
                    .push(ExpectedVerdict { cases, ..with_rule(expecting(ANY, ANY), rule)? });
            }
            _ => {
                let hint = text::suggest(key, VERDICT_KEYS.iter().chain(&OTHER_KEYS));
                refuse!("unknown key `{}`{hint}", text::line(key));
            }
        }
        Ok(())
    }

    fn time_bound(&self) -> Option<TimeBound> {
        let of_all_cases = || self.expected.iter().filter(|rule| rule.cases.is_none());
        match self.time_use {
            TimeUse::Never => None,
            TimeUse::As(bound) => Some(bound),
            TimeUse::ByVerdicts if of_all_cases().any(|rule| !rule.permitted.contains(&Tle)) => {
                Some(TimeBound::Lower)
            }
            TimeUse::ByVerdicts if of_all_cases().any(|rule| rule.required == [Tle]) => {
                Some(TimeBound::Upper)
            }
            TimeUse::ByVerdicts => None,
        }
    }

    fn finish(self) -> JurySubmission {
        let time_bound = self.time_bound();
        let expected_score = match &*self.folder {
            "partially_accepted" => ExpectedScore::Partial,
            "accepted" if self.expected.iter().all(|rule| rule.score.is_none()) => {
                ExpectedScore::Full
            }
            _ => ExpectedScore::Any,
        };
        JurySubmission {
            program: self.program,
            path: self.path,
            expected: self.expected,
            expected_score,
            is_model_solution: self.is_model_solution,
            sets_time_limit: time_bound == Some(TimeBound::Lower),
            time_bound,
        }
    }
}

fn expecting(permitted: &[Verdict], required: &[Verdict]) -> ExpectedVerdict {
    ExpectedVerdict {
        cases: None,
        is_overall: false,
        permitted: permitted.into(),
        required: required.into(),
        score: None,
        message: None,
    }
}

fn with_rule(mut expected: ExpectedVerdict, rule: &YamlRule) -> Result<ExpectedVerdict> {
    if let Some(listed) = rule.get("permitted") {
        expected.permitted = verdicts(listed)?;
    }
    if let Some(listed) = rule.get("required") {
        expected.required = verdicts(listed)?;
    }
    if let Some(score) = rule.get("score") {
        expected.score = Some(score_range(score)?);
    }
    if let Some(message) = rule.get("message") {
        expected.message = Some(scalar(message));
    }
    Ok(expected)
}

fn verdicts(listed: &Value) -> Result<Vec<Verdict>> {
    let verdict = |word: String| match serde_json::from_value(word.clone().into()) {
        Ok(verdict) if ANY.contains(&verdict) => Ok(verdict),
        _ => refuse!("`{}` is not one of AC, WA, TLE and RTE", text::line(&word)),
    };
    words(listed).into_iter().map(verdict).collect()
}

fn score_range(score: &Value) -> Result<RangeInclusive<f64>> {
    match words(score).iter().map(|word| word.parse()).collect::<Vec<_>>()[..] {
        [Ok(exact)] => Ok(exact..=exact),
        [Ok(lowest), Ok(highest)] => Ok(lowest..=highest),
        _ => refuse!("`score` must be a number or a pair of numbers"),
    }
}
