//! A problem's cases, and how they are found in a plain folder.

use std::borrow::Cow;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{CaseSettings, Group, is_build_folder, is_problem_folder};
use crate::digest::{Digest, Key};
use crate::error::{Error, Result};
use crate::files::{self, is_case_file};
use crate::report::{Check, Finding};
use crate::{pool, text};

#[derive(Clone, Debug)]
pub(crate) enum Data {
    File(PathBuf),
    Text(String),
}

impl Data {
    /// The bytes as they are stored.
    pub(crate) fn raw(&self, limit: u64) -> Result<Cow<'_, [u8]>> {
        match self {
            Self::File(path) => files::read(path, limit).map(Cow::Owned),
            Self::Text(text) => Ok(text.as_bytes().into()),
        }
    }

    pub(crate) fn path(&self) -> Option<&Path> {
        match self {
            Self::File(path) => Some(path),
            Self::Text(_) => None,
        }
    }

    pub(crate) fn size(&self) -> u64 {
        match self {
            Self::File(path) => path.metadata().map_or(0, |facts| facts.len()),
            Self::Text(text) => text.len() as u64,
        }
    }

    fn digest(&self) -> Result<Digest> {
        match self {
            Self::File(path) => Digest::of_file(path),
            Self::Text(text) => Ok(Digest::of(text.as_bytes())),
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Case {
    /// Such as `secret/turn-03`.
    pub(crate) name: String,
    pub(crate) input: Data,
    pub(crate) answer: Option<Data>,
    pub(crate) settings: Arc<CaseSettings>,
    /// A folder whose files the submission finds in its working folder.
    pub(crate) files: Option<Box<Path>>,
    /// The input is a symbolic link, as when groups share a case.
    pub(crate) is_link: bool,
}

impl Case {
    pub(crate) fn new(name: String, input: Data, settings: &Arc<CaseSettings>) -> Self {
        Self {
            name,
            input,
            answer: None,
            settings: Arc::clone(settings),
            files: None,
            is_link: false,
        }
    }

    /// What to call it in a message about its input.
    pub(crate) fn place(&self) -> &Path {
        self.input.path().unwrap_or(Path::new(&self.name))
    }

    pub(crate) fn digests(&self) -> Result<CaseDigests> {
        let input = self.input.digest()?;
        let key =
            Key::new("case").and(&self.name).and(&input).settings((&self.settings, self.place()));
        let key = key.all(self.answer.as_ref().map(Data::digest).transpose()?);
        Ok(CaseDigests {
            whole: key.all(self.files.as_deref().map(Digest::of_tree).transpose()?).finish(),
            input,
        })
    }
}

pub(crate) struct CaseDigests {
    pub(crate) input: Digest,
    /// Of all that bears on a verdict.
    pub(crate) whole: Digest,
}

#[derive(Debug, Default)]
pub(crate) struct Suite {
    /// In the order in which they are run and shown.
    pub(crate) cases: Vec<Case>,
    pub(crate) groups: Option<Group>,
    /// What was odd about the files.
    pub(crate) notes: Vec<Finding>,
}

impl Suite {
    pub(crate) fn digests(&self) -> Result<Vec<CaseDigests>> {
        pool::map(self.cases.iter(), Case::digests)
    }

    /// Each `NAME.in` under `folder`, with its `NAME.ans` or `NAME.out`; or the one file given.
    pub(super) fn in_plain(folder: &Path, settings: &Arc<CaseSettings>) -> Result<Self> {
        let facts = folder.metadata().map_err(|error| Error::reading(folder, &error))?;
        let mut suite = Self::default();
        if !facts.is_dir() {
            let answer = ["ans", "out"]
                .map(|extension| folder.with_extension(extension))
                .into_iter()
                .find(|path| path.is_file() && path != folder);
            let name = files::name_of(&folder.with_extension(""));
            suite.cases.push(Case {
                answer: answer.map(Data::File),
                ..Case::new(name, Data::File(folder.into()), settings)
            });
            return Ok(suite);
        }
        let is_foreign = |path: &Path| is_build_folder(path) || is_problem_folder(path);
        let mut paths = Vec::new();
        for entry in
            files::walk(folder, |entry| !entry.file_type().is_dir() || !is_foreign(entry.path()))
        {
            match entry {
                Ok(entry) if !entry.file_type().is_dir() && is_case_file(entry.path()) => {
                    paths.push(entry.into_path())
                }
                Err(error) if error.depth() == 0 || error.path().is_some_and(is_case_file) => {
                    return Err(files::walk_error(folder, &error));
                }
                Err(error) if error.path().is_some_and(Path::is_dir) => {
                    suite.notes.push(Finding::warning(
                        Check::Data,
                        folder,
                        files::walk_error(folder, &error).to_string(),
                    ));
                }
                _ => {}
            }
        }
        let data = folder.join("data");
        let root = if ["sample", "secret"].iter().any(|part| data.join(part).is_dir()) {
            &data
        } else {
            folder
        };
        for pair in pair_up(paths, &mut suite.notes) {
            let stem = pair.input.with_extension("");
            let name =
                files::relative_name(&stem, if stem.starts_with(root) { root } else { folder });
            suite.cases.push(Case {
                answer: pair.answer.map(Data::File),
                ..Case::new(name, Data::File(pair.input), settings)
            });
        }
        suite.cases.sort_by(|a, b| text::natural_order(&a.name, &b.name));
        Ok(suite)
    }
}

pub(super) struct Pair {
    pub(super) input: PathBuf,
    pub(super) answer: Option<PathBuf>,
}

/// Gives each input its answer. `.ans` wins over `.out`, which may be a program's own output.
pub(super) fn pair_up(paths: Vec<PathBuf>, notes: &mut Vec<Finding>) -> Vec<Pair> {
    let (inputs, mut answers): (Vec<_>, Vec<_>) =
        paths.into_iter().partition(|path| files::extension_of(path) == "in");
    answers.sort_by_cached_key(|path| files::extension_of(path) == "ans");
    let mut answers: HashMap<_, _> =
        answers.into_iter().map(|path| (path.with_extension(""), path)).collect();
    let pairs = inputs
        .into_iter()
        .map(|input| Pair { answer: answers.remove(&input.with_extension("")), input })
        .collect();
    let mut orphans: Vec<_> =
        answers.into_values().filter(|path| !path.ends_with("a.out")).collect();
    orphans.sort();
    notes.extend(
        orphans.iter().take(10).map(|path| {
            Finding::warning(Check::Data, path, "this answer has no .in file beside it")
        }),
    );
    pairs
}
