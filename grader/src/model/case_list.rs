//! A plan as other tools state it: every case on its own, with its seed already decided.

use std::path::PathBuf;
use std::sync::Arc;

use super::program::Invocation;
use crate::util::files;

pub(crate) const INPUT: &str = ".in";
pub(crate) const ANSWER: &str = ".ans";

/// How the names of a case's files end.
pub(crate) const CASE_SUFFIXES: [&str; 15] = [
    INPUT,
    ANSWER,
    ".out",
    ".in.statement",
    ".ans.statement",
    ".in.download",
    ".ans.download",
    ".interaction",
    ".yaml",
    ".hint",
    ".desc",
    ".png",
    ".jpg",
    ".svg",
    ".pdf",
];

#[derive(Clone, Debug, Default)]
pub(crate) struct CaseList {
    pub(crate) cases: Vec<ListedCase>,
    /// Written as they are, such as the settings of groups.
    pub(crate) files: Vec<ListedFile>,
    /// The files that came with the problem count, even where the plan could make them.
    pub(crate) keeps_shipped: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct ListedFile {
    /// From the problem's folder.
    pub(crate) path: String,
    pub(crate) text: String,
}

/// Its files come from the generator, then the copies, the texts and the solution. Each of the first
/// three replaces what an earlier one gave.
#[derive(Clone, Debug)]
pub(crate) struct ListedCase {
    /// In the plan's file.
    pub(crate) line: usize,
    pub(crate) name: String,
    /// From the problem's folder.
    pub(crate) input_path: String,
    pub(crate) answer_path: String,
    pub(crate) generator: Option<ListedGenerator>,
    /// The files to copy, without their suffixes.
    pub(crate) copied: Option<PathBuf>,
    pub(crate) texts: Vec<CasePart>,
    pub(crate) links: Vec<PartLink>,
    pub(crate) solution: Solution,
    /// Regular expressions that its files should match.
    pub(crate) patterns: Vec<CasePart>,
    /// The names of the cases that are links to it.
    pub(crate) shared_as: Vec<String>,
    /// A sample of an interactive problem shows its dialogue.
    pub(crate) shows_dialogue: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct ListedGenerator {
    /// Without arguments.
    pub(crate) program: Invocation,
    /// With `{seed}` still open.
    pub(crate) arguments: Vec<String>,
    pub(crate) seed: u32,
    /// A run that fails is repeated with the next seed, up to this many runs in all.
    pub(crate) attempts: u32,
    /// It writes several inputs at once, and this is the name of the case's own.
    pub(crate) written_file: Option<String>,
}

#[derive(Clone, Debug)]
pub(crate) struct CasePart {
    pub(crate) suffix: &'static str,
    pub(crate) text: String,
}

/// One file of a case that is a link to another.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PartLink {
    pub(crate) suffix: &'static str,
    pub(crate) target: &'static str,
}

/// Who writes the answer of a case that has none yet.
#[derive(Clone, Debug, Default)]
pub(crate) enum Solution {
    #[default]
    Reference,
    Program(Arc<Invocation>),
    Nobody,
}

impl CaseList {
    /// The paths of the inputs that came with the problem, and that nothing could make again.
    pub(crate) fn manual_inputs(&self) -> impl Iterator<Item = String> {
        let manual =
            self.cases.iter().filter(|case| self.keeps_shipped && case.generator.is_none());
        manual.map(|case| case.input_path.clone())
    }

    /// Of every file that it could make.
    pub(crate) fn paths(&self) -> impl Iterator<Item = String> {
        self.cases
            .iter()
            .flat_map(ListedCase::paths)
            .chain(self.files.iter().map(|file| file.path.clone()))
    }
}

impl ListedCase {
    /// A case under `data/` that is made from nothing yet.
    pub(crate) fn new(name: String, line: usize) -> Self {
        Self {
            line,
            input_path: format!("data/{name}{INPUT}"),
            answer_path: format!("data/{name}{ANSWER}"),
            name,
            generator: None,
            copied: None,
            texts: Vec::new(),
            links: Vec::new(),
            solution: Solution::Reference,
            patterns: Vec::new(),
            shared_as: Vec::new(),
            shows_dialogue: false,
        }
    }

    /// From the problem's folder.
    pub(crate) fn path(&self, suffix: &str) -> String {
        match suffix {
            INPUT => self.input_path.clone(),
            ANSWER => self.answer_path.clone(),
            _ => format!("data/{}{suffix}", self.name),
        }
    }

    /// The files that it copies, with their suffixes.
    pub(crate) fn copied_files(&self) -> impl Iterator<Item = (&'static str, PathBuf)> {
        let named = self.copied.iter().flat_map(|stem| {
            CASE_SUFFIXES.map(|suffix| (suffix, stem.with_file_name(files::name_of(stem) + suffix)))
        });
        named.filter(|(_, path)| path.is_file())
    }

    /// Of every file that it or a link to it could have.
    pub(crate) fn paths(&self) -> impl Iterator<Item = String> {
        let of_link = |name: &String| CASE_SUFFIXES.map(|suffix| format!("data/{name}{suffix}"));
        CASE_SUFFIXES
            .into_iter()
            .map(|suffix| self.path(suffix))
            .chain(self.shared_as.iter().flat_map(of_link))
    }
}

impl ListedGenerator {
    pub(crate) fn takes_seed(&self) -> bool {
        self.arguments.iter().any(|word| word.contains("{seed}"))
    }
}

/// Whether submissions are judged on the case of this name. The others test the jury's programs.
pub(crate) fn is_judged(name: &str) -> bool {
    name.starts_with("sample/") || name.starts_with("secret/")
}
