//! The names under which tools save an input and its answer.
//!
//! Reading cases, hiding answers and protecting them from being overwritten all go by one table.

use std::path::{Path, PathBuf};

use super::{files, magic};

/// In a pattern, `*` is any text and `#` a number, which may follow `_`, `-`, `.` or a space. A name
/// may also be capitalised or in capitals, and may end in `.txt`.
#[derive(Debug, PartialEq)]
pub(crate) struct Layout {
    input: &'static str,
    /// The best comes first, since an `out` may be a program's own output.
    answers: &'static [&'static str],
    pub(crate) kind: LayoutKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LayoutKind {
    Plain,
    /// The `*` is the name of a source file, and a folder may hold the cases of several.
    PerSource,
    /// One pair of files, which many people use for whatever they ran last.
    Scratch,
}

const fn layout(kind: LayoutKind, input: &'static str, answers: &'static [&'static str]) -> Layout {
    Layout { input, answers, kind }
}

pub(crate) const LAYOUTS: &[Layout] = {
    use LayoutKind::{PerSource, Plain, Scratch};
    &[
        layout(Plain, "*.in", &["*.ans", "*.out"]),
        layout(Plain, "in#", &["ans#", "out#"]),
        layout(Plain, "input#", &["answer#", "expected#", "expected_output#", "output#"]),
        layout(PerSource, "*_input#", &["*_output#"]),
        layout(PerSource, "*-input#", &["*-output#"]),
        layout(Plain, "*_input", &["*_output"]),
        layout(Plain, "#", &["#.a"]),
        layout(Plain, "in/*.in", &["ans/*.ans", "out/*.ans", "out/*.out"]),
        layout(Plain, "in/in#", &["out/out#"]),
        layout(Plain, "in/*", &["ans/*", "out/*"]),
        layout(Plain, "input/*.in", &["output/*.ans", "output/*.out"]),
        layout(Plain, "input/input#", &["output/output#"]),
        layout(Plain, "input/*", &["output/*"]),
        layout(Plain, "inputs/*", &["outputs/*"]),
        layout(Scratch, "input", &["answer", "expected", "expected_output", "output"]),
        layout(Scratch, "in", &["ans", "out"]),
    ]
};

const ENDINGS: [&str; 3] = [".txt", ".TXT", ""];

/// What a pattern leaves open, as one file has it.
pub(crate) struct NameParts<'a> {
    base: &'a Path,
    pub(crate) text: &'a str,
    number: &'a str,
}

impl Layout {
    /// `Some` if `path` has the name of an input, whether or not it has an answer.
    pub(crate) fn input_parts<'a>(&self, path: &'a Path) -> Option<NameParts<'a>> {
        parts_of(path, self.input)
    }

    pub(crate) fn names_an_answer(&self, path: &Path) -> bool {
        self.answers.iter().any(|pattern| parts_of(path, pattern).is_some())
    }

    pub(crate) fn keeps_answers_apart(&self) -> bool {
        self.input.contains('/')
    }

    /// Those that exist, the best first.
    pub(crate) fn answers_of(&self, input: &Path) -> Vec<PathBuf> {
        let Some(parts) = self.input_parts(input) else { return Vec::new() };
        let found = self.answers.iter().filter_map(|pattern| parts.file_named(pattern));
        // A compiler's output is often called `out`.
        found.filter(|path| !magic::is_native(path)).collect()
    }

    /// Not an empty `output.txt`, since opening it for writing has emptied it.
    pub(crate) fn usable_answers_of(&self, input: &Path) -> Vec<PathBuf> {
        let mut answers = self.answers_of(input);
        if self.kind == LayoutKind::Scratch {
            answers.retain(|path| path.metadata().is_ok_and(|file| file.len() > 0));
        }
        answers
    }

    fn input_of(&self, answer: &Path) -> Option<PathBuf> {
        let mut parts = self.answers.iter().filter_map(|pattern| parts_of(answer, pattern));
        parts.find_map(|parts| parts.file_named(self.input)).filter(|_| !magic::is_native(answer))
    }
}

impl NameParts<'_> {
    fn file_named(&self, pattern: &str) -> Option<PathBuf> {
        spellings(pattern).into_iter().find_map(|spelling| {
            let name = spelling.replace('#', self.number).replacen('*', self.text, 1);
            let paths = ENDINGS.map(|ending| self.base.join(format!("{name}{ending}")));
            paths.into_iter().find(|path| path.is_file())
        })
    }
}

fn spellings(pattern: &str) -> [String; 3] {
    let mut capitalised = String::new();
    for character in pattern.chars() {
        let starts_word = !capitalised.ends_with(char::is_alphabetic);
        capitalised.push(if starts_word { character.to_ascii_uppercase() } else { character });
    }
    [pattern.into(), capitalised, pattern.to_ascii_uppercase()]
}

fn parts_of<'a>(path: &'a Path, pattern: &str) -> Option<NameParts<'a>> {
    // Nearly every name fails this, which needs no spelling to be made.
    parts_by(path, pattern, str::eq_ignore_ascii_case)?;
    spellings(pattern).iter().find_map(|spelling| parts_by(path, spelling, |a, b| a == b))
}

fn parts_by<'a>(
    path: &'a Path,
    pattern: &str,
    is_same: fn(&str, &str) -> bool,
) -> Option<NameParts<'a>> {
    let without = |name: &'a str, end: &str| {
        let (rest, last) = name.split_at_checked(name.len().checked_sub(end.len())?)?;
        is_same(last, end).then_some(rest)
    };
    let (mut base, name) = (path.parent()?, path.file_name()?.to_str()?);
    let (folder, pattern) = pattern.split_once('/').unwrap_or(("", pattern));
    if !folder.is_empty() {
        is_same(base.file_name()?.to_str()?, folder).then_some(())?;
        base = base.parent()?;
    }
    let mut name = ENDINGS.iter().find_map(|ending| name.strip_suffix(ending))?;
    let (mut word, mut number) = (pattern, "");
    if let Some((before, after)) = pattern.split_once('#') {
        let numbered = without(name, after)?;
        let rest = numbered.trim_end_matches(|c: char| c.is_ascii_digit());
        (rest.len() < numbered.len()).then_some(())?;
        name = rest.strip_suffix(['_', '-', '.', ' ']).unwrap_or(rest);
        (word, number) = (before, &numbered[name.len()..]);
    }
    let text = without(name, word.trim_start_matches('*'))?;
    (text.is_empty() != word.starts_with('*')).then_some(NameParts { base, text, number })
}

/// The answers that lie with `input` in any layout, the best first.
pub(crate) fn answers_of(input: &Path) -> Vec<PathBuf> {
    let mut answers = Vec::new();
    for answer in LAYOUTS.iter().flat_map(|layout| layout.answers_of(input)) {
        if !answers.contains(&answer) {
            answers.push(answer);
        }
    }
    answers
}

/// Whether it is the answer of an input that exists.
pub(crate) fn is_answer(path: &Path) -> bool {
    LAYOUTS.iter().any(|layout| layout.input_of(path).is_some())
}

/// Whether it is a file of cases that a submission must not see.
pub(crate) fn is_secret(path: &Path) -> bool {
    files::is_case_file(path) || files::extension_of(path) == "prob" || is_answer(path)
}

/// Whether it has a name that people give to the input or the output at hand, such as `input.txt`.
pub(crate) fn is_scratch_file(path: &Path) -> bool {
    let mut scratch = LAYOUTS.iter().filter(|layout| layout.kind == LayoutKind::Scratch);
    scratch.any(|it| it.input_parts(path).is_some() || it.names_an_answer(path))
        && path.is_file()
        && !magic::looks_runnable(path)
}

/// Whether it is an input or an answer, by any sign.
pub(crate) fn is_case_data(path: &Path) -> bool {
    is_secret(path) || !answers_of(path).is_empty() || is_scratch_file(path)
}

/// Whether an answer has a name that people also give to what their own program printed.
pub(crate) fn may_be_an_output(answer: &Path) -> bool {
    let name = files::name_of(answer).to_lowercase();
    let word = name.trim_end_matches(".txt").trim_end_matches(|c: char| !c.is_alphabetic());
    (word.ends_with("out") || word.ends_with("output")) && !word.contains("expected")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_answer_is_known_from_either_side() {
        for (input, answer) in [
            ("in1", "out1"),
            ("in1.txt", "ans1.txt"),
            ("input_01.txt", "output_01"),
            ("INPUT.TXT", "OUTPUT.TXT"),
            ("Input 2.txt", "Expected_Output 2.txt"),
            ("a#*_input0.txt", "a#*_output0.txt"),
            ("1.in.txt", "1.out.txt"),
            ("t/01", "t/01.a"),
            ("in/big case", "out/big case"),
            ("in/1.in", "out/1.out"),
            ("input/input00.txt", "output/output00.txt"),
        ] {
            let folder = tempfile::tempdir().unwrap();
            let [input, answer] = [input, answer].map(|name| folder.path().join(name));
            files::place(&answer, b"").unwrap();
            assert!(!is_answer(&answer), "{answer:?} has no input yet");
            files::place(&input, b"").unwrap();
            assert_eq!(answers_of(&input), std::slice::from_ref(&answer));
            assert!(is_answer(&answer) && !is_answer(&input), "{answer:?}");
        }
    }

    #[test]
    fn programs_and_names_that_only_look_alike_are_no_answers() {
        let folder = tempfile::tempdir().unwrap();
        for name in ["in1", "out2", "main1", "maout1", "in/1", "out/Main.class", "in3"] {
            files::place(&folder.path().join(name), b"").unwrap();
        }
        files::place(&folder.path().join("out3"), magic::ELF).unwrap();
        for name in files::files_under(folder.path()).unwrap() {
            let path = folder.path().join(&name);
            assert!(!is_answer(&path) && answers_of(&path).is_empty(), "{name:?}");
        }
    }
}
