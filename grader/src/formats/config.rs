//! `countercase.toml`, and the user's own `config.toml`, which has the same form.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use toml::Spanned;

use super::values::{FileName, Mebibytes, Seconds, line_of_key};
use crate::build::{LanguageConfig, Languages};
use crate::model::{Protocol, StatedLimits};
use crate::util::{Error, Position, Result, StoredFormat, files, text, user_config_folder};

pub(super) const CONFIG_FILE: &str = "countercase.toml";
const FORMAT: StoredFormat =
    StoredFormat { key: "version", version: 1, remedy: "; upgrade countercase" };

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Config {
    /// Checked before the rest is read.
    #[serde(rename = "version")]
    _version: Option<u32>,
    pub(super) builtin: Option<String>,
    pub(super) reference: Option<String>,
    pub(super) generator: Option<String>,
    pub(super) validator: Option<String>,
    pub(super) checker: Option<String>,
    pub(super) interactor: Option<String>,
    pub(super) protocol: Option<Protocol>,
    pub(super) spec: Option<String>,
    #[serde(default)]
    pub(super) exact: bool,
    #[serde(default)]
    pub(super) ignore_case: bool,
    pub(super) tolerance: Option<f64>,
    pub(super) input_file: Option<FileName>,
    pub(super) output_file: Option<FileName>,
    /// Whether the plan includes the standard suite; by default, when it has no cases of its own.
    pub(super) suite: Option<bool>,
    #[serde(default)]
    pub(super) limits: LimitsTable,
    #[serde(default)]
    pub(super) cases: Vec<Spanned<CaseTable>>,
    #[serde(default)]
    languages: BTreeMap<String, LanguageConfig>,
    #[serde(skip)]
    pub(super) path: PathBuf,
    #[serde(skip)]
    text: String,
}

/// The `[limits]` table.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct LimitsTable {
    time: Option<Seconds>,
    memory: Option<Mebibytes>,
    output: Option<Mebibytes>,
    compile_time: Option<Seconds>,
    judge_time: Option<Seconds>,
    pub(super) allowances: Option<bool>,
}

impl LimitsTable {
    pub(super) fn stated(&self) -> StatedLimits {
        StatedLimits {
            time: self.time.map(|time| time.0),
            memory_mib: self.memory.map(|memory| memory.0),
            output_mib: self.output.map(|output| output.0),
            compile_time: self.compile_time.map(|time| time.0),
            judge_time: self.judge_time.map(|time| time.0),
        }
    }
}

/// One `[[cases]]` table.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct CaseTable {
    pub(super) name: String,
    pub(super) group: Option<String>,
    pub(super) count: Option<u32>,
    pub(super) command: Option<String>,
    pub(super) file: Option<String>,
    pub(super) text: Option<String>,
    pub(super) family: Option<String>,
    pub(super) size: Option<u64>,
    #[serde(default)]
    pub(super) depends: Vec<String>,
}

impl Config {
    /// An absent file is an empty one.
    pub(super) fn read(path: &Path) -> Result<Self> {
        if path.symlink_metadata().is_err() {
            return Ok(Self { path: path.into(), ..Self::default() });
        }
        let text = files::read_text(path, files::MIB)?;
        let config = Self::parse(&text).map_err(|error| error.in_file(path))?;
        Ok(Self { path: path.into(), text, ..config })
    }

    fn parse(text: &str) -> Result<Self> {
        let located = |error: toml::de::Error| {
            let cause = Error::usage(with_suggestion(error.message()));
            match error.span() {
                Some(span) => {
                    cause.pointing_at(Position::of_offset(text.as_bytes(), span.start), text)
                }
                None => cause,
            }
        };
        FORMAT.check(&toml::from_str(text).map_err(located)?)?;
        toml::from_str(text).map_err(located)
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

    /// Each `[[cases]]` table, with the line that it starts at.
    pub(super) fn cases_by_line(&self) -> impl Iterator<Item = (usize, &CaseTable)> {
        let newlines: Vec<_> = memchr::memchr_iter(b'\n', self.text.as_bytes()).collect();
        self.cases.iter().map(move |table| {
            (newlines.partition_point(|&newline| newline < table.span().start) + 1, table.get_ref())
        })
    }

    /// Places an error at the line that sets `key`.
    pub(super) fn locate(&self, key: &str, error: Error) -> Error {
        error.at(line_of_key(&self.text, key).map(Position::of_line)).in_file(&self.path)
    }
}

/// The language table, with the changes of the user, the current folder, the problem's `folder`
/// and an `extra` file, in that order.
pub(crate) fn read_languages(folder: Option<&Path>, extra: Option<&Path>) -> Result<Languages> {
    if let Some(path) = extra {
        files::real_path(path)?;
    }
    let own = [
        Some(CONFIG_FILE.into()),
        folder.map(|folder| folder.join(CONFIG_FILE)),
        extra.map(PathBuf::from),
    ];
    let mut layers = Vec::new();
    // The user's own settings go with them from folder to folder.
    layers.extend(
        user_config_folder().map(|folder| (folder.join("config.toml"), PathBuf::from("."))),
    );
    for path in own.into_iter().flatten() {
        let base = files::folder_of(&path).canonicalize().unwrap_or_default();
        layers.push((path, base));
    }
    let mut languages = Languages::built_in();
    for (path, base) in layers {
        let tables = Config::read(&path)?.languages.into_iter();
        let tables = tables.map(|(name, table)| (name, table.anchored_at(&base))).collect();
        languages.configure(&tables).map_err(|error| error.in_file(&path))?;
    }
    Ok(languages)
}

/// Serde gives an unknown name only as text: first that name, then the known ones, in backticks.
fn with_suggestion(message: &str) -> String {
    let mut names = message.split('`').skip(1).step_by(2);
    let (true, Some(typed)) = (message.starts_with("unknown "), names.next()) else {
        return text::line(message.trim_end());
    };
    let hint = text::suggest(typed, names);
    if !hint.is_empty() && message.starts_with("unknown field") {
        return format!("unknown key `{}`{hint}", text::line(typed));
    }
    text::line(&message.replacen("field", "key", 1)) + &hint
}
