//! What every part of an export needs to know.

use crate::formats::icpc::package::{PACKAGE_FILE, Package};
use crate::formats::icpc::version::Version;
use crate::formats::writer::ExportSource;
use crate::model::{Invocation, Problem};
use crate::util::Result;

pub(super) struct Export<'a> {
    pub(super) problem: &'a Problem,
    pub(super) source: &'a dyn ExportSource,
    /// The version to write.
    pub(super) version: Version,
    /// The package that the problem came from, if it was one. What the model has no place for,
    /// such as credits, is carried over from there.
    pub(super) original: Option<Package>,
}

impl<'a> Export<'a> {
    pub(super) fn new(
        problem: &'a Problem,
        source: &'a dyn ExportSource,
        version: Version,
    ) -> Result<Self> {
        let original = match &problem.folder {
            Some(folder) if folder.join(PACKAGE_FILE).exists() => {
                Some(Package::read(folder, &mut Vec::new())?)
            }
            _ => None,
        };
        Ok(Self { problem, source, version, original })
    }

    pub(super) fn was_legacy(&self) -> bool {
        self.original.as_ref().is_some_and(|package| package.version == Version::Legacy)
    }

    pub(super) fn output_validators(&self) -> Vec<&'a Invocation> {
        self.problem.programs.checkers.iter().chain(&self.problem.programs.interactor).collect()
    }
}
