//! `countercase.toml`, and the user's own `config.toml`, which has the same form.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use toml::Spanned;

use super::values::{FileName, Mebibytes, Seconds, line_of_key};
use crate::build::{CommandLine, LanguageConfig};
use crate::model::{Aggregation, Protocol, StatedLimits, WarningKind};
use crate::util::{Error, Position, Result, StoredFormat, files, text};

pub(super) const CONFIG_FILE: &str = "countercase.toml";
/// A file that has C++ built as the ICPC's tools build it.
pub(super) const NEWEST_CPP: &str =
    "[languages.cpp]\ntitle = \"C++23\"\nflags = \"-O2 -std=gnu++2b -DONLINE_JUDGE\"\n";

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
    pub(super) groups: Vec<Spanned<GroupTable>>,
    #[serde(default)]
    pub(super) allow: Vec<WarningKind>,
    #[serde(default)]
    pub(super) languages: BTreeMap<String, LanguageConfig>,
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
    pub(super) answer: Option<String>,
    pub(super) answer_file: Option<String>,
    pub(super) size: Option<u64>,
    #[serde(default)]
    pub(super) depends: Vec<String>,
}

/// One `[[groups]]` table.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct GroupTable {
    pub(super) name: String,
    pub(super) score: Option<f64>,
    pub(super) aggregation: Option<Aggregation>,
    /// A condition in the language of specs.
    pub(super) limits: Option<String>,
    pub(super) validator_args: Option<CommandLine>,
    #[serde(default)]
    pub(super) requires: Vec<String>,
    #[serde(default)]
    pub(super) include: Vec<String>,
    #[serde(default)]
    pub(super) suite: bool,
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

    pub(super) fn parse(text: &str) -> Result<Self> {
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
        parts.iter().any(|part| part.is_some()) || self.has_tables()
    }

    /// Whether it plans cases or groups.
    pub(super) fn has_tables(&self) -> bool {
        !self.cases.is_empty() || !self.groups.is_empty()
    }

    /// Each `[[cases]]` table, with the line that it starts at.
    pub(super) fn cases_by_line(&self) -> impl Iterator<Item = (usize, &CaseTable)> {
        self.by_line(&self.cases)
    }

    pub(super) fn groups_by_line(&self) -> impl Iterator<Item = (usize, &GroupTable)> {
        self.by_line(&self.groups)
    }

    fn by_line<'a, T>(
        &self,
        tables: &'a [Spanned<T>],
    ) -> impl Iterator<Item = (usize, &'a T)> + use<'a, T> {
        let newlines: Vec<_> = memchr::memchr_iter(b'\n', self.text.as_bytes()).collect();
        tables.iter().map(move |table| {
            (newlines.partition_point(|&newline| newline < table.span().start) + 1, table.get_ref())
        })
    }

    /// Places an error at the line that sets `key`.
    pub(super) fn locate(&self, key: &str, error: Error) -> Error {
        error.at(line_of_key(&self.text, key).map(Position::of_line)).in_file(&self.path)
    }
}

/// The warnings that are allowed for the problem in `folder` of the set at `root`: by the current
/// folder, by each above it up to the root, and by an `extra` file.
pub(crate) fn read_allowed(
    root: &Path,
    folder: &Path,
    extra: Option<&Path>,
) -> Result<Vec<WarningKind>> {
    let folders = folder
        .ancestors()
        .skip(1)
        .take_while(|above| above.starts_with(root))
        .chain([Path::new("")]);
    let paths = folders.map(|folder| folder.join(CONFIG_FILE)).chain(extra.map(PathBuf::from));
    let lists = paths.map(|path| Ok(Config::read(&path)?.allow)).collect::<Result<Vec<_>>>()?;
    Ok(lists.concat())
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
