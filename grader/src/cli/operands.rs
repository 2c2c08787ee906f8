//! Tells apart the long form of a command, which names the problem first, and the short form, whose
//! problem is the current folder.

use std::path::{Path, PathBuf};

use crate::build::Languages;
use crate::formats::{definition_files, marker_files};
use crate::model::find_builtin;
use crate::util::magic::looks_runnable;
use crate::util::{Result, case_names, files, refuse, text, zip};

/// The words of a command that are not options.
#[derive(Debug, PartialEq)]
pub(super) struct Operands<'a> {
    /// `None` in the short form.
    pub(super) problem: Option<&'a Path>,
    pub(super) programs: &'a [PathBuf],
}

/// The programs of `stress` and `shrink`.
#[derive(Debug, Default, PartialEq)]
pub(super) struct StressPrograms<'a> {
    pub(super) submission: Option<&'a Path>,
    pub(super) reference: Option<&'a Path>,
    pub(super) generator: Option<&'a Path>,
    pub(super) spec: Option<&'a Path>,
}

impl<'a> Operands<'a> {
    /// `lacks_programs` says that too few would be named if the first word were the problem. A Cargo
    /// project is then taken for a program.
    pub(super) fn of(words: &'a [PathBuf], lacks_programs: bool) -> Self {
        match words {
            [first, rest @ ..]
                if !(is_program_file(first) || lacks_programs && is_project(first, rest)) =>
            {
                Self { problem: Some(first), programs: rest }
            }
            _ => Self { problem: None, programs: words },
        }
    }

    pub(super) fn problem_or_here(&self) -> &'a Path {
        self.problem.unwrap_or(Path::new("."))
    }

    /// With `--cmd`, they start at the reference.
    pub(super) fn for_stress(&self, has_command: bool) -> Result<StressPrograms<'a>> {
        let is_spec = |path: &&Path| files::extension_of(path) == "spec";
        let words = self.programs.iter().map(PathBuf::as_path);
        let (mut specs, mut programs) =
            (words.clone().filter(is_spec), words.filter(|path| !is_spec(path)));
        let named = StressPrograms {
            submission: if has_command { None } else { programs.next() },
            reference: programs.next(),
            generator: programs.next(),
            spec: specs.next(),
        };
        if let Some(extra) = programs.chain(specs).next() {
            refuse!(
                "`{}` is one too many; name a submission, a reference and a generator, in that order",
                text::path(extra)
            );
        }
        Ok(named)
    }
}

/// A source that is missing counts too, so that the error is about that.
fn is_program_file(word: &Path) -> bool {
    if word.to_str().and_then(find_builtin).is_some() {
        return false;
    }
    let is_data = zip::is_zip(word)
        || case_names::is_case_data(word) && !looks_runnable(word)
        || definition_files("".as_ref()).any(|name| word.ends_with(name));
    word.is_file() && !is_data
        || !word.exists() && Languages::built_in().by_extension(word).is_some()
}

/// With programs after it, the current folder and one that describes a problem stay the problem.
fn is_project(word: &Path, rest: &[PathBuf]) -> bool {
    let is_a_problem =
        word == Path::new(".") || marker_files().any(|name| word.join(name).exists());
    word.join("Cargo.toml").is_file()
        && word.to_str().and_then(find_builtin).is_none()
        && (rest.is_empty() || !is_a_problem)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_word_is_the_problem_unless_it_is_a_program() {
        let folder = tempfile::tempdir().unwrap();
        for name in ["a.out", "1.in", "sol.rb", "project/Cargo.toml", "x.cpp/1.in"] {
            files::place(&folder.path().join(name), if name == "a.out" { b"#!" } else { b"1\n" })
                .unwrap();
        }
        let is_short = |name: &str, lacks_programs| {
            Operands::of(&[folder.path().join(name)], lacks_programs).problem.is_none()
        };
        for name in ["a.out", "sol.rb", "missing.cpp"] {
            assert!(is_short(name, false), "{name}");
        }
        for name in ["1.in", "x.cpp", "missing", "project"] {
            assert!(!is_short(name, false), "{name}");
        }
        assert!(is_short("project", true));
    }

    #[test]
    fn a_spec_may_stand_anywhere_and_a_command_takes_the_submissions_place() {
        let words = ["a.spec", "b", "c", "d"].map(PathBuf::from);
        let operands = Operands { problem: None, programs: &words };
        let [spec, submission, reference, generator] = words.each_ref().map(|word| Some(&**word));
        assert_eq!(
            operands.for_stress(false).unwrap(),
            StressPrograms { submission, reference, generator, spec }
        );
        assert!(operands.for_stress(true).unwrap_err().to_string().starts_with("`d` is one too"));
    }
}
