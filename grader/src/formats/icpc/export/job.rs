//! What every part of an export needs to know.

use std::path::Path;

use crate::formats::icpc::package::{PACKAGE_FILE, Package};
use crate::formats::icpc::version::Version;
use crate::formats::writer::ExportSource;
use crate::model::{Invocation, Problem, Protocol};
use crate::util::{Result, files, refuse};

pub(super) struct Export<'a> {
    pub(super) problem: &'a Problem,
    pub(super) source: &'a dyn ExportSource,
    /// The version to write.
    pub(super) version: Version,
    /// The package that the problem came from, if it was one. What the model has no place for,
    /// such as credits, is carried over from there.
    pub(super) original: Option<Package>,
    /// Of the checkers and the interactor.
    pub(super) protocol: Protocol,
    /// Whether those may give a case other points than its group does.
    pub(super) gives_points: bool,
    pub(super) has_testlib_validator: bool,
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
        let is_testlib = |program| {
            matches!(source.detected_protocol("validator", program), Ok(Protocol::Testlib))
        };
        let has_testlib_validator =
            problem.programs.validators.iter().any(|own| is_testlib(&own.program));
        let mut export = Self {
            problem,
            source,
            version,
            original,
            protocol: Protocol::Icpc,
            gives_points: false,
            has_testlib_validator,
        };
        export.protocol = export.common_protocol()?;
        export.gives_points = problem.scoring.is_scored && export.may_give_points()?;
        Ok(export)
    }

    pub(super) fn was_legacy(&self) -> bool {
        self.original.as_ref().is_some_and(|package| package.version == Version::Legacy)
    }

    pub(super) fn output_validators(&self) -> Vec<&'a Invocation> {
        self.problem.programs.checkers.iter().chain(&self.problem.programs.interactor).collect()
    }

    /// A legacy checker that gives points must give them for every case, so a script adds the rest.
    pub(super) fn completes_scores(&self) -> bool {
        self.version == Version::Legacy
            && self.gives_points
            && !(self.was_legacy() && self.protocol == Protocol::Icpc)
    }

    fn common_protocol(&self) -> Result<Protocol> {
        let programs = &self.problem.programs;
        let checkers = programs.checkers.iter().map(|program| ("checker", program));
        let mut found = Vec::new();
        for (role, program) in
            checkers.chain(programs.interactor.iter().map(|program| ("interactor", program)))
        {
            found.push(programs.protocol.unwrap_or(self.source.detected_protocol(role, program)?));
        }
        found.dedup();
        match found[..] {
            [] => Ok(Protocol::Icpc),
            [only] => Ok(only),
            _ => {
                refuse!("a package cannot mix checkers of the ICPC's and of testlib's conventions")
            }
        }
    }

    /// A wrong yes costs only a script that has nothing to do, so a mention in a source is enough.
    fn may_give_points(&self) -> Result<bool> {
        let words: &[&str] = match (self.protocol, &self.original) {
            (Protocol::Icpc, Some(package)) if self.was_legacy() => {
                return Ok(package.has_custom_scores);
            }
            (Protocol::Icpc, _) => &["score"],
            (Protocol::Testlib, _) => &["quitp", "_pc", "points", "partially"],
        };
        let mentions = |path: &Path| {
            let text = files::read(path, files::SOURCE_LIMIT).unwrap_or_default();
            !path.ends_with("testlib.h")
                && words.iter().any(|word| memchr::memmem::find(&text, word.as_bytes()).is_some())
        };
        for program in self.output_validators() {
            if self.source.portable(program, "")?.files.values().any(|path| mentions(path)) {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
