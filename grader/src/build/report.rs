//! How each compiler is asked which files it read, and how its answer is understood.

use std::path::{Path, PathBuf};

use super::language::Language;
use super::syntax::Syntax;
use super::tool::without_version;
use crate::util::files;

/// Where a compiler writes its report, in its scratch folder.
pub(super) const REPORT_FILE: &str = ".inputs";

/// For `go list`: a line for each standard package, and for each file of any other.
pub(super) const GO_TEMPLATE: &str = "{{if .Standard}}package {{.ImportPath}}\n{{else}}\
    {{$dir := .Dir}}{{range .GoFiles}}file {{$dir}}/{{.}}\n{{end}}\
    {{range .IgnoredGoFiles}}file {{$dir}}/{{.}}\n{{end}}\
    {{range .SFiles}}file {{$dir}}/{{.}}\n{{end}}\
    {{range .EmbedFiles}}file {{$dir}}/{{.}}\n{{end}}{{end}}";

const JAVAC_PROGRESS: [&str; 6] =
    ["[parsing ", "[search path ", "[loading ", "[checking ", "[wrote ", "[total "];

/// A compiler that can say what it read, and that writes only where it is told to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum KnownCompiler {
    /// Or one that takes its flags, as Clang does.
    Gcc,
    Rustc,
    Javac,
    Go,
}

impl KnownCompiler {
    /// They leave more room for errors in its message.
    pub(super) fn errors_only_flags(self) -> &'static [&'static str] {
        match self {
            Self::Gcc => &["-w"],
            Self::Rustc => &["--cap-lints=allow", "--error-format=short"],
            Self::Javac => &["-nowarn"],
            Self::Go => &[],
        }
    }

    pub(super) fn of(language: &Language) -> Option<Self> {
        let command = &language.compile.0;
        let name = files::name_of(command.first()?.as_ref());
        let name = without_version(&name).trim_end_matches('-');
        let has = |word: &str| command.iter().any(|other| other == word);
        let is_like_gcc = ["cc", "++", "clang"].iter().any(|end| name.ends_with(end));
        match (language.syntax, name) {
            (Syntax::Java, "javac") if has("-d") => Some(Self::Javac),
            _ if !has("{binary}") => None,
            (Syntax::C, _) if is_like_gcc => Some(Self::Gcc),
            (Syntax::Rust, "rustc") => Some(Self::Rustc),
            (Syntax::Go, "go") if has("build") => Some(Self::Go),
            _ => None,
        }
    }

    /// What makes it report while it compiles.
    pub(super) fn report_flags(self) -> Vec<String> {
        match self {
            Self::Gcc => ["-MD", "-MF", REPORT_FILE].map(String::from).into(),
            Self::Rustc => vec![format!("--emit=link,dep-info={REPORT_FILE}")],
            Self::Javac => vec!["-verbose".into()],
            Self::Go => Vec::new(),
        }
    }
}

/// What a compiler says that it read, with paths as it spelled them.
#[derive(Debug, Default, PartialEq)]
pub(super) struct Report {
    pub(super) files: Vec<PathBuf>,
    /// The environment variables that the source asked for.
    pub(super) variables: Vec<String>,
}

impl Report {
    /// Reads rules for `make`, as GCC and rustc write them.
    pub(super) fn of_rules(text: &str) -> Self {
        let mut report = Self::default();
        for line in text.replace("\\\n", " ").lines() {
            if let Some(setting) = line.strip_prefix("# env-dep:") {
                report.variables.extend(setting.split('=').next().map(String::from));
            } else if let Some((_, needed)) = line.split_once(": ") {
                let needed = needed.replace("\\ ", "\0").replace("\\#", "#").replace("$$", "$");
                let names = needed.split(' ').filter(|name| !name.is_empty());
                report.files.extend(names.map(|name| name.replace('\0', " ").into()));
            }
        }
        report
    }

    /// `None` unless `javac -verbose` got to its end.
    pub(super) fn of_javac(output: &str) -> Option<Self> {
        let loaded = output
            .lines()
            .filter_map(|line| line.strip_prefix("[loading ")?.strip_suffix(']'))
            .filter(|name| name.trim_end_matches(']').ends_with(".java"));
        output.contains("[total ").then(|| Self::of_files(loaded))
    }

    pub(super) fn of_go_list(output: &str) -> Self {
        Self::of_files(output.lines().filter_map(|line| line.strip_prefix("file ")))
    }

    fn of_files<'a>(names: impl Iterator<Item = &'a str>) -> Self {
        Self { files: names.map(|name| Path::new(name).into()).collect(), variables: Vec::new() }
    }
}

/// The standard packages in the output of `go list`.
pub(super) fn go_packages(output: &str) -> impl Iterator<Item = &str> {
    output.lines().filter_map(|line| line.strip_prefix("package "))
}

/// A compiler's message without the lines that only report.
pub(super) fn without_progress(output: &str) -> String {
    let is_progress = |line: &str| JAVAC_PROGRESS.iter().any(|start| line.starts_with(start));
    output.split_inclusive('\n').filter(|line| !is_progress(line)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rules_give_escaped_names_continued_lines_and_variables() {
        let report = Report::of_rules(
            "a.o: a.c my\\ lib/b\\#$$.h \\\n /usr/c.h\nb.o: b.c\n\na.c:\n# env-dep:N=1\n# env-dep:M\n",
        );
        assert_eq!(report.files, ["a.c", "my lib/b#$.h", "/usr/c.h", "b.c"].map(PathBuf::from));
        assert_eq!(report.variables, ["N", "M"]);
    }
}
