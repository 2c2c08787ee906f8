//! `countercase.toml`, and the user's own `config.toml`, which has the same form.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

use countercase_solver::Place;
use serde::Deserialize;
use toml::Spanned;

use crate::build::Changes;
use crate::error::{Error, Result};
use crate::{files, text};

pub(crate) const CONFIG_FILE: &str = "countercase.toml";
const VERSION: u32 = 1;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Config {
    /// Checked before the rest is read.
    #[serde(rename = "version")]
    _version: Option<u32>,
    pub(crate) builtin: Option<String>,
    pub(crate) reference: Option<String>,
    pub(crate) generator: Option<String>,
    pub(crate) validator: Option<String>,
    pub(crate) checker: Option<String>,
    pub(crate) interactor: Option<String>,
    pub(crate) protocol: Option<Protocol>,
    pub(crate) spec: Option<String>,
    #[serde(default)]
    pub(crate) exact: bool,
    pub(crate) tolerance: Option<f64>,
    pub(crate) input_file: Option<FileName>,
    pub(crate) output_file: Option<FileName>,
    /// Whether the plan includes the standard suite; by default, when it has no cases of its own.
    pub(crate) suite: Option<bool>,
    #[serde(default)]
    pub(crate) limits: LimitChoices,
    #[serde(default)]
    pub(crate) cases: Vec<Spanned<PlanEntry>>,
    #[serde(default)]
    pub(crate) languages: BTreeMap<String, Changes>,
    #[serde(skip)]
    text: String,
}

/// How a checker, interactor or validator is called, and what its exit codes mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Protocol {
    Icpc,
    Testlib,
}

#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct LimitChoices {
    pub(crate) time: Option<Seconds>,
    pub(crate) memory: Option<Mebibytes>,
    pub(crate) output: Option<Mebibytes>,
    pub(crate) compile_time: Option<Seconds>,
    pub(crate) judge_time: Option<Seconds>,
    pub(crate) allowances: Option<bool>,
}

/// One `[[cases]]` table.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct PlanEntry {
    pub(crate) name: String,
    pub(crate) group: Option<String>,
    pub(crate) count: Option<u32>,
    pub(crate) command: Option<String>,
    pub(crate) file: Option<String>,
    pub(crate) text: Option<String>,
    pub(crate) family: Option<String>,
    pub(crate) size: Option<u64>,
    #[serde(default)]
    pub(crate) depends: Vec<String>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "f64")]
pub(crate) struct Seconds(pub(crate) Duration);

impl TryFrom<f64> for Seconds {
    type Error = &'static str;

    fn try_from(seconds: f64) -> Result<Self, Self::Error> {
        let time =
            (0.001..=3600.0).contains(&seconds).then(|| Self(Duration::from_secs_f64(seconds)));
        time.ok_or("a time limit is in seconds, from 0.001 to 3600")
    }
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "i64")]
pub(crate) struct Mebibytes(pub(crate) u64);

impl TryFrom<i64> for Mebibytes {
    type Error = &'static str;

    fn try_from(mib: i64) -> Result<Self, Self::Error> {
        (1..=1 << 20)
            .contains(&mib)
            .then_some(Self(mib as u64))
            .ok_or("a size limit is in MiB, from 1 to 1048576")
    }
}

/// The name of a file in a submission's scratch folder.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct FileName(pub(crate) String);

impl TryFrom<String> for FileName {
    type Error = &'static str;

    fn try_from(name: String) -> Result<Self, Self::Error> {
        let is_plain =
            |part: std::path::Component<'_>| matches!(part, std::path::Component::Normal(_));
        let name = name.trim_start_matches("./");
        (!name.is_empty() && Path::new(name).components().all(is_plain))
            .then(|| Self(name.into()))
            .ok_or("give a relative name without `..`, such as input.txt")
    }
}

impl Config {
    /// An absent file is an empty one.
    pub(crate) fn read(path: &Path) -> Result<Self> {
        if path.symlink_metadata().is_err() {
            return Ok(Self::default());
        }
        Self::parse(files::read_text(path, files::MIB)?)
            .map_err(|cause| Error::in_file(path, cause))
    }

    pub(crate) fn parse(text: String) -> Result<Self, String> {
        #[derive(Deserialize)]
        struct Versioned {
            version: Option<u32>,
        }
        let located = |error: toml::de::Error| {
            let place = error
                .span()
                .map(|span| format!("{}: ", Place::of_offset(text.as_bytes(), span.start)));
            format!("{}{}", place.unwrap_or_default(), with_suggestion(error.message()))
        };
        match toml::from_str::<Versioned>(&text).map_err(located)?.version {
            None | Some(VERSION) => {
                Ok(Self { text: text.clone(), ..toml::from_str(&text).map_err(located)? })
            }
            Some(other) => Err(format!(
                "it has version {other}, and this countercase reads version {VERSION}; upgrade countercase"
            )),
        }
    }

    pub(super) fn describes_a_problem(&self) -> bool {
        let parts = [
            &self.builtin,
            &self.reference,
            &self.generator,
            &self.validator,
            &self.checker,
            &self.interactor,
            &self.spec,
        ];
        parts.iter().any(|part| part.is_some()) || !self.cases.is_empty()
    }

    pub(crate) fn line_of<T>(&self, value: &Spanned<T>) -> usize {
        Place::of_offset(self.text.as_bytes(), value.span().start).line
    }

    /// `line N: ` for the line that sets `key`.
    pub(crate) fn place_of(&self, key: &str) -> String {
        line_of_key(&self.text, key).map(|line| format!("line {line}: ")).unwrap_or_default()
    }
}

/// The first line of a TOML or YAML text that sets `key`.
pub(super) fn line_of_key(text: &str, key: &str) -> Option<usize> {
    let sets = |line: &str| {
        line.trim_start()
            .strip_prefix(key)
            .is_some_and(|rest| rest.trim_start().starts_with([':', '=']))
    };
    text.lines().position(sets).map(|index| index + 1)
}

/// Serde lists the names that it knows, each in backticks, after the one that it does not.
fn with_suggestion(message: &str) -> String {
    let mut names = message.split('`').skip(1).step_by(2);
    let hint = names
        .next()
        .filter(|_| message.starts_with("unknown "))
        .map(|typed| (typed, text::suggest(typed, names)));
    match hint {
        Some((typed, hint)) if !hint.is_empty() && message.starts_with("unknown field") => {
            format!("unknown key `{}`{hint}", text::line(typed))
        }
        Some((_, hint)) => text::line(&message.replacen("field", "key", 1)) + &hint,
        None => text::line(message.trim_end()),
    }
}
