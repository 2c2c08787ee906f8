//! The one idea of a problem that every command is written against.
//!
//! A problem offers cases, limits and a comparison, and may offer a reference, validators and a
//! source of inputs. Built-in problems supply these in process; folders, with programs or a spec.

mod cases;
mod checker;
pub(crate) mod config;
mod data;
mod group;
mod limits;
mod load;
mod material;
mod package;
mod part;
mod promises;
mod reference;
mod settings;
mod staging;
mod suite;
mod validator;
pub(crate) mod yaml;

use std::path::{Path, PathBuf};
use std::sync::{Arc, Once, OnceLock};

use countercase_generator::{Builtin, Inputs, Spec};

pub(crate) use cases::{Case, CaseDigests, Data, Suite};
pub(crate) use checker::{Checker, Hearing, Ruling};
pub(crate) use config::{CONFIG_FILE, Protocol};
pub(crate) use group::{Aggregation, Group, Mark, Rule, Tally};
pub(crate) use limits::USUAL_TIME;
pub(crate) use load::{Overrides, find_builtin, languages};
pub(crate) use material::quirk_remark;
pub(crate) use package::{Format, PACKAGE_FILE, Package, is_support_file};
pub(crate) use part::{Bench, Part};
pub(crate) use promises::{Bound, Listed, Pattern, Promise};
pub(crate) use reference::Reference;
pub(crate) use settings::CaseSettings;
pub(crate) use staging::Staging;

use self::config::{Config, FileName};
use self::limits::LimitRules;
use self::validator::Validator;
use crate::build::{Built, CompileError, Invocation, Side};
use crate::context::Context;
use crate::digest::Key;
use crate::error::{Error, Result};
use crate::report::{Check, Finding, ProblemName};
use crate::{files, text};

pub(crate) const SPEC_FILE: &str = "input.spec";
/// Where counterexamples and other by-products are kept.
pub(crate) const STATE_FOLDER: &str = ".countercase";

pub(crate) fn is_problem_folder(folder: &Path) -> bool {
    // A file that names no part of a problem may stand at the top of a problem set.
    let has_own_config = || {
        Config::read(&folder.join(CONFIG_FILE)).map_or(true, |config| config.describes_a_problem())
    };
    folder.join(PACKAGE_FILE).exists() || folder.join(SPEC_FILE).exists() || has_own_config()
}

/// A folder of a package manager's or a compiler's, which is never searched.
pub(crate) fn is_build_folder(folder: &Path) -> bool {
    folder.ends_with("node_modules")
        || ["CACHEDIR.TAG", "pyvenv.cfg"].iter().any(|marker| folder.join(marker).exists())
}

pub(crate) struct Problem {
    /// The built-in name, or the folder as it was given.
    pub(crate) name: String,
    pub(crate) folder: Option<PathBuf>,
    pub(crate) builtin: Option<&'static dyn Builtin>,
    pub(crate) spec: Option<Spec>,
    pub(crate) spec_path: Option<PathBuf>,
    pub(crate) package: Option<Package>,
    pub(crate) config: Config,
    pub(crate) limits: LimitRules,
    /// For an input that is in no group.
    pub(crate) settings: Arc<CaseSettings>,
    pub(crate) reference: Option<Reference>,
    pub(crate) generator: Option<Invocation>,
    pub(crate) validators: Vec<Validator>,
    /// All must accept. With none, the default comparison decides.
    pub(crate) checkers: Vec<Checker>,
    pub(crate) interactor: Option<Checker>,
    pub(crate) grader: Option<Part>,
    pub(crate) input_file: Option<FileName>,
    pub(crate) output_file: Option<FileName>,
    pub(crate) submissions: Vec<Listed>,
    /// Where its files bend the rules.
    pub(crate) notes: Vec<Finding>,
    pub(crate) bench: Bench,
    /// Case files and outputs are to be left as they are.
    pub(crate) raw: bool,
    pub(crate) own_cases: Option<PathBuf>,
    pub(crate) protocol: Option<Protocol>,
    is_audited: bool,
    exact: bool,
    tolerance: Option<f64>,
    suite: OnceLock<Result<Suite>>,
    quirk_warning: Once,
}

impl Problem {
    pub(crate) fn context(&self) -> &Context {
        &self.bench.context
    }

    pub(crate) fn report_name(&self) -> ProblemName {
        ProblemName {
            problem: self.name.clone(),
            builtin: self.builtin.map(|builtin| builtin.facts().name.into()),
        }
    }

    /// The last part of its folder's name, or its built-in name.
    pub(crate) fn short_name(&self) -> String {
        self.folder
            .as_ref()
            .and_then(|folder| folder.canonicalize().ok())
            .map_or_else(|| self.name.clone(), |real| files::name_of(&real))
    }

    /// Its inputs in process: a spec's, or else a built-in problem's.
    pub(crate) fn inputs(&self) -> Option<&dyn Inputs> {
        self.spec
            .as_ref()
            .map(|spec| spec as &dyn Inputs)
            .or(self.builtin.map(|builtin| builtin as &dyn Inputs))
    }

    pub(crate) fn input_limit(&self) -> u64 {
        self.inputs().map_or(files::DATA_LIMIT, |inputs| inputs.byte_limit().min(files::DATA_LIMIT))
    }

    pub(crate) fn build(&self, submission: &Invocation) -> Result<Result<Built, CompileError>> {
        self.bench.workshop.build(self.context(), submission, Side::Submission)
    }

    /// Whether a submission talks with the judge, so that no reference can be run on an input alone.
    pub(crate) fn is_dialogue(&self) -> bool {
        self.interactor.is_some() || self.passes() > 1
    }

    pub(crate) fn passes(&self) -> u32 {
        self.package.as_ref().map_or(1, |package| package.passes)
    }

    pub(crate) fn can_answer(&self) -> bool {
        self.reference.is_some() || self.is_dialogue()
    }

    /// The reference's output; nothing for a dialogue.
    pub(crate) fn answer(&self, input: &[u8], settings: &CaseSettings) -> Result<Vec<u8>> {
        match &self.reference {
            _ if self.is_dialogue() => Ok(Vec::new()),
            Some(Reference::Builtin(builtin)) => builtin
                .solve(input)
                .map(String::into_bytes)
                .map_err(|error| Error::Usage(error.to_string())),
            Some(Reference::Program(part) | Reference::Accepted(part)) => {
                part.output(&settings.arguments, input)
            }
            None => Err(self.lacks_reference()),
        }
    }

    pub(crate) fn lacks_reference(&self) -> Error {
        self.lacks("reference", "set `reference` in countercase.toml, or pass --reference PROGRAM")
    }

    pub(crate) fn build_checkers(&self) -> Result<()> {
        self.checkers
            .iter()
            .chain(&self.interactor)
            .try_for_each(|checker| checker.part.built().map(drop))
    }

    /// Passes on what is odd about the problem's files and `more`. A fault among them is an error.
    pub(crate) fn warn_of(&self, more: &[Finding]) -> Result<()> {
        for note in self.notes.iter().chain(more).filter(|note| note.check != Check::Submissions) {
            if note.fails(false) {
                return Err(Error::Usage(note.to_string()));
            }
            self.context().warn(&note.to_string());
        }
        Ok(())
    }

    pub(crate) fn lacks(&self, what: &str, remedy: &str) -> Error {
        Error::Usage(format!("the problem `{}` has no {what}; {remedy}", text::line(&self.name)))
    }

    /// Covers everything besides the cases and the submission that bears on a verdict.
    pub(crate) fn judging_key(&self) -> Result<Key> {
        let parts = self
            .checkers
            .iter()
            .chain(&self.interactor)
            .map(|checker| &checker.part)
            .chain(&self.grader);
        let keys = parts.map(|part| Ok(&part.built()?.key)).collect::<Result<Vec<_>>>()?;
        let settings = (
            self.protocol,
            self.raw,
            &self.input_file,
            &self.output_file,
            self.passes(),
            self.limits.checking,
        );
        Ok(Key::new("judging").all(keys).settings(settings).settings(self.interactor.is_some()))
    }
}
