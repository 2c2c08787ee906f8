//! A test case, and how it is run and checked.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::comparison::Comparison;
use super::program::Invocation;
use crate::util::{CacheKey, Digest, Result, files};

/// An input or an answer.
#[derive(Clone, Debug)]
pub(crate) enum CaseFile {
    OnDisk(PathBuf),
    InMemory(String),
}

impl CaseFile {
    /// The bytes as they are stored.
    pub(crate) fn raw(&self, limit: u64) -> Result<Cow<'_, [u8]>> {
        match self {
            Self::OnDisk(path) => files::read(path, limit).map(Cow::Owned),
            Self::InMemory(text) => Ok(text.as_bytes().into()),
        }
    }

    pub(crate) fn path(&self) -> Option<&Path> {
        match self {
            Self::OnDisk(path) => Some(path),
            Self::InMemory(_) => None,
        }
    }

    pub(crate) fn size(&self) -> u64 {
        match self {
            Self::OnDisk(path) => path.metadata().map_or(0, |metadata| metadata.len()),
            Self::InMemory(text) => text.len() as u64,
        }
    }

    fn digest(&self) -> Result<Digest> {
        match self {
            Self::OnDisk(path) => Digest::of_file(path),
            Self::InMemory(text) => Ok(Digest::of(text.as_bytes())),
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Case {
    /// Such as `secret/turn-03`.
    pub(crate) name: String,
    pub(crate) input: CaseFile,
    pub(crate) answer: Option<CaseFile>,
    pub(crate) settings: Arc<CaseSettings>,
    /// A folder whose files the submission finds in its working folder.
    pub(crate) files: Option<Box<Path>>,
    /// The input is a symbolic link, as when groups share a case.
    pub(crate) is_link: bool,
}

impl Case {
    pub(crate) fn new(name: String, input: CaseFile, settings: &Arc<CaseSettings>) -> Self {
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
    pub(crate) fn path(&self) -> &Path {
        self.input.path().unwrap_or(Path::new(&self.name))
    }

    pub(crate) fn digests(&self) -> Result<CaseDigests> {
        let input = self.input.digest()?;
        let whole = self.key(&input)?.path(self.path()).finish();
        Ok(CaseDigests { input, whole })
    }

    /// Of all that bears on a verdict, wherever the problem's folder lies.
    pub(crate) fn portable_digest(&self) -> Result<Digest> {
        Ok(self.key(&self.input.digest()?)?.finish())
    }

    fn key(&self, input: &Digest) -> Result<CacheKey> {
        Ok(CacheKey::new("case")
            .and(&self.name)
            .and(input)
            .settings(&self.settings)
            .all(self.answer.as_ref().map(CaseFile::digest).transpose()?)
            .all(self.files.as_deref().map(Digest::of_tree).transpose()?))
    }
}

pub(crate) struct CaseDigests {
    pub(crate) input: Digest,
    /// Of all that bears on a verdict.
    pub(crate) whole: Digest,
}

/// How one case is run and checked.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct CaseSettings {
    pub(crate) comparison: Comparison,
    pub(crate) checker_arguments: Vec<String>,
    /// Those of the problem's checkers that are not for this case.
    pub(crate) skipped_checkers: Vec<PathBuf>,
    pub(crate) validator_arguments: ValidatorArguments,
    pub(crate) answer_validator_arguments: ValidatorArguments,
    /// What a testlib validator is told to be the case's group.
    pub(crate) group: Option<String>,
    /// For the submission.
    pub(crate) arguments: Vec<String>,
}

impl CaseSettings {
    /// Whether both accept the same outputs.
    pub(crate) fn checks_like(&self, other: &Self) -> bool {
        self.comparison == other.comparison && self.checker_arguments == other.checker_arguments
    }

    pub(crate) fn skips_checker(&self, checker: &Invocation) -> bool {
        self.skipped_checkers.iter().any(|skipped| Some(&**skipped) == checker.path())
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct ValidatorArguments {
    pub(crate) for_all: Vec<String>,
    pub(crate) by_name: BTreeMap<String, Vec<String>>,
}

impl ValidatorArguments {
    pub(crate) fn of(&self, validator: &Path) -> &[String] {
        let mut names = [validator.file_name(), validator.file_stem()].into_iter().flatten();
        names.find_map(|name| self.by_name.get(name.to_str()?)).unwrap_or(&self.for_all)
    }
}

/// A case's input and answer, in the form in which they are judged.
pub(crate) struct CaseData<'a> {
    pub(crate) input: Cow<'a, [u8]>,
    /// `None` if it has none stored, and the user wants no reference asked.
    pub(crate) answer: Option<Cow<'a, [u8]>>,
}

impl CaseData<'_> {
    pub(crate) fn into_owned(self) -> CaseData<'static> {
        let answer = self.answer.map(|answer| answer.into_owned().into());
        CaseData { input: self.input.into_owned().into(), answer }
    }
}
