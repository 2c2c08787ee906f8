//! The programs under `submissions/`, and the verdicts that their folders and `submissions.yaml` promise.

use std::path::{Path, PathBuf};

use globset::{GlobBuilder, GlobMatcher};
use serde_json::{Map, Value};

use super::package::is_support_file;
use super::yaml::{Yaml, scalar, words};
use crate::build::Invocation;
use crate::error::Result;
use crate::report::Verdict::{self, Ac, Re, Tle, Wa};
use crate::report::{Check, Finding};
use crate::{files, text};

const ANY: &[Verdict] = &[Ac, Wa, Tle, Re];
const RULE_KEYS: [&str; 9] = [
    "permitted",
    "required",
    "score",
    "message",
    "use_for_time_limit",
    "language",
    "entrypoint",
    "authors",
    "model_solution",
];

/// The format's folders, with the verdicts that each permits and requires.
const FOLDERS: [(&str, &[Verdict], &[Verdict]); 7] = [
    ("accepted", &[Ac], ANY),
    ("wrong_answer", &[Ac, Wa], &[Wa]),
    ("time_limit_exceeded", &[Ac, Tle], &[Tle]),
    ("run_time_error", &[Ac, Re], &[Re]),
    ("partially_accepted", ANY, ANY),
    ("rejected", ANY, &[Wa, Tle, Re]),
    ("brute_force", &[Ac, Tle, Re], &[Tle, Re]),
];

/// A program under `submissions/`.
#[derive(Clone, Debug)]
pub(crate) struct Listed {
    /// Its `name` is relative to `submissions/`.
    pub(crate) invocation: Invocation,
    pub(crate) path: PathBuf,
    pub(crate) folder: String,
    /// The first is its folder's, if the folder has one.
    pub(crate) promises: Vec<Promise>,
    pub(crate) is_model: bool,
    bound: Option<Option<Bound>>,
}

/// Which side of the time limit a submission shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Bound {
    Lower,
    Upper,
}

#[derive(Clone, Debug)]
pub(crate) struct Promise {
    /// The cases that it speaks of; all of them by default.
    pub(crate) cases: Option<Pattern>,
    pub(crate) permitted: Vec<Verdict>,
    pub(crate) required: Vec<Verdict>,
    pub(crate) score: Option<std::ops::RangeInclusive<f64>>,
    pub(crate) message: Option<String>,
}

/// A glob that also matches whatever lies under a folder that it matches.
#[derive(Clone, Debug)]
pub(crate) struct Pattern(GlobMatcher);

impl Pattern {
    pub(crate) fn new(glob: &str) -> Result<Self, String> {
        let built = GlobBuilder::new(glob.trim_end_matches('/')).literal_separator(true).build();
        built
            .map(|glob| Self(glob.compile_matcher()))
            .map_err(|error| text::line(&error.to_string()))
    }

    pub(crate) fn matches(&self, name: &str) -> bool {
        Path::new(name)
            .ancestors()
            .any(|part| !part.as_os_str().is_empty() && self.0.is_match(part))
    }

    pub(crate) fn is_exactly(&self, name: &str) -> bool {
        self.0.is_match(name)
    }

    pub(crate) fn text(&self) -> &str {
        self.0.glob().glob()
    }
}

impl Promise {
    fn new(permitted: &[Verdict], required: &[Verdict]) -> Self {
        Self {
            cases: None,
            permitted: permitted.into(),
            required: required.into(),
            score: None,
            message: None,
        }
    }

    fn changed_by(mut self, rule: &Map<String, Value>) -> Result<Self, String> {
        let verdict = |word: String| {
            let known = serde_json::from_value(word.clone().into())
                .ok()
                .filter(|verdict| ANY.contains(verdict));
            known
                .ok_or_else(|| format!("`{}` is not one of AC, WA, TLE and RTE", text::line(&word)))
        };
        for (key, verdicts) in
            [("permitted", &mut self.permitted), ("required", &mut self.required)]
        {
            if let Some(listed) = rule.get(key) {
                *verdicts = words(listed).into_iter().map(verdict).collect::<Result<_, _>>()?;
            }
        }
        if let Some(score) = rule.get("score") {
            self.score =
                Some(match words(score).iter().map(|word| word.parse()).collect::<Vec<_>>()[..] {
                    [Ok(exact)] => exact..=exact,
                    [Ok(lowest), Ok(highest)] => lowest..=highest,
                    _ => return Err("`score` must be a number or a pair of numbers".into()),
                });
        }
        self.message = rule.get("message").map(scalar).or(self.message);
        Ok(self)
    }
}

impl Listed {
    pub(crate) fn must_pass(&self) -> bool {
        self.promises.iter().any(|promise| promise.cases.is_none() && promise.permitted == [Ac])
    }

    /// Whether some case must fail it.
    pub(crate) fn must_fail(&self) -> bool {
        self.folder == "partially_accepted"
            || self.promises.iter().any(|promise| !promise.required.contains(&Ac))
    }

    pub(crate) fn bound(&self) -> Option<Bound> {
        let whole = || self.promises.iter().filter(|promise| promise.cases.is_none());
        let lower =
            whole().any(|promise| !promise.permitted.contains(&Tle)).then_some(Bound::Lower);
        self.bound.unwrap_or(
            lower.or(whole().any(|promise| promise.required == [Tle]).then_some(Bound::Upper)),
        )
    }

    fn apply(&mut self, glob: &str, rule: &Map<String, Value>) -> Result<(), String> {
        match self
            .promises
            .first_mut()
            .filter(|_| glob == self.folder && FOLDERS.iter().any(|folder| folder.0 == glob))
        {
            Some(usual) => *usual = usual.clone().changed_by(rule)?,
            None if RULE_KEYS[..4].iter().any(|&key| rule.contains_key(key)) => {
                self.promises.push(Promise::new(ANY, ANY).changed_by(rule)?)
            }
            None => {}
        }
        for (key, value) in rule {
            match (key.as_str(), value) {
                ("language", _) => self.invocation.language = Some(scalar(value)),
                ("entrypoint", _) => self.invocation.entry_point = Some(scalar(value)),
                ("model_solution", _) => self.is_model = *value == true,
                ("use_for_time_limit", _) => {
                    self.bound = match &*scalar(value) {
                        "false" => Some(None),
                        "lower" => Some(Some(Bound::Lower)),
                        "upper" => Some(Some(Bound::Upper)),
                        _ => None,
                    }
                }
                (key, _) if RULE_KEYS.contains(&key) => {}
                (cases, Value::Object(inner)) => self.promises.push(Promise {
                    cases: Some(Pattern::new(cases)?),
                    ..Promise::new(ANY, ANY).changed_by(inner)?
                }),
                (key, _) => {
                    return Err(format!(
                        "unknown key `{}`{}",
                        text::line(key),
                        text::suggest(key, RULE_KEYS)
                    ));
                }
            }
        }
        Ok(())
    }
}

pub(super) fn read(problem: &Path, notes: &mut Vec<Finding>) -> Result<Vec<Listed>> {
    let root = problem.join("submissions");
    let mut all = Vec::new();
    for folder in files::entries(&root)?.into_iter().filter(|path| !is_support_file(path)) {
        let written = files::name_of(&folder);
        if !folder.is_dir() {
            notes.push(Finding::warning(
                Check::Submissions,
                &folder,
                "it is in no verdict's folder, so it is not judged",
            ));
        }
        let name = if written == "runtime_error" { "run_time_error" } else { &written };
        let usual = FOLDERS
            .iter()
            .find(|known| known.0 == name)
            .map(|(_, permitted, required)| Promise::new(permitted, required));
        if name != written {
            notes.push(Finding::warning(
                Check::Submissions,
                &folder,
                format!("the format calls this folder {name}"),
            ));
        }
        for path in files::entries(&folder)?.into_iter().filter(|path| !is_support_file(path)) {
            let invocation = Invocation {
                name: files::relative_name(&path, &root),
                ..Invocation::of_path(&path)
            };
            all.push(Listed {
                invocation,
                path,
                folder: name.into(),
                promises: usual.iter().cloned().collect(),
                is_model: false,
                bound: None,
            });
        }
    }
    let path = root.join("submissions.yaml");
    if path.exists() {
        let yaml = Yaml::read(&path)?;
        for (glob, rule) in
            yaml.parse::<std::collections::BTreeMap<String, Option<Map<String, Value>>>>()?
        {
            let pattern = Pattern::new(&glob).map_err(|cause| yaml.refuse(&glob, cause))?;
            let mut matching =
                all.iter_mut().filter(|listed| pattern.matches(&listed.invocation.name)).peekable();
            if matching.peek().is_none() && !FOLDERS.iter().any(|folder| folder.0 == glob) {
                notes.push(
                    yaml.warning(&glob, format!("`{}` matches no submission", text::line(&glob))),
                );
            }
            let rule = rule.unwrap_or_default();
            matching
                .try_for_each(|listed| listed.apply(&glob, &rule))
                .map_err(|cause| yaml.refuse(&glob, cause))?;
        }
    }
    for listed in all.iter().filter(|listed| listed.promises.is_empty()) {
        let hint = text::suggest(&listed.folder, FOLDERS.map(|folder| folder.0));
        notes.push(Finding::warning(
            Check::Submissions,
            &listed.path,
            format!("its folder promises no verdict, so it is not judged{hint}"),
        ));
    }
    all.retain(|listed| !listed.promises.is_empty());
    Ok(all)
}
