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
mod package;
mod part;
mod promises;
mod settings;
mod staging;
mod validator;
pub(crate) mod yaml;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Once, OnceLock};

use countercase_generator::{Builtin, Inputs, Seed, Spec};
use countercase_solver::text::tidy;

pub(crate) use cases::{Case, CaseDigests, Data, Suite};
pub(crate) use checker::{Checker, Hearing, Ruling};
pub(crate) use config::{CONFIG_FILE, Protocol};
pub(crate) use group::{Aggregation, Group, Mark, Rule, Tally};
pub(crate) use limits::USUAL_TIME;
pub(crate) use load::{Overrides, find_builtin, languages};
pub(crate) use package::{Format, PACKAGE_FILE, Package};
pub(crate) use part::{Bench, Part};
pub(crate) use promises::{Bound, Listed, Pattern, Promise};
pub(crate) use settings::CaseSettings;
pub(crate) use staging::Staging;

use self::config::{Config, FileName};
use self::limits::LimitRules;
use self::validator::Validator;
use crate::build::{Built, CompileError, Invocation, Side};
use crate::context::Context;
use crate::digest::{Digest, Key};
use crate::error::{Error, Result};
use crate::report::{Check, Finding, ProblemName};
use crate::{files, text};

pub(crate) const SPEC_FILE: &str = "input.spec";
/// Where counterexamples and other by-products are kept.
pub(crate) const STATE_FOLDER: &str = ".countercase";

pub(crate) fn is_problem_folder(folder: &Path) -> bool {
    let has_own_config = || {
        // A file that only adjusts languages may stand at the top of a problem set.
        folder.join(CONFIG_FILE).exists()
            && Config::read(&folder.join(CONFIG_FILE)).map_or(true, |config| {
                config.languages.is_empty()
                    || config.builtin.is_some()
                    || config.reference.is_some()
                    || folder.join("data").is_dir()
            })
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

pub(crate) enum Reference {
    Builtin(&'static dyn Builtin),
    Program(Part),
    /// An accepted submission stands in, since none was named.
    Accepted(Part),
}

impl Reference {
    /// The model solution, or else a compiled one, among those that can be built here.
    fn among(submissions: &[Listed], bench: &Bench) -> Option<Invocation> {
        let rank = |listed: &&Listed| {
            let language = bench.workshop.languages.by_extension(&listed.path);
            let is_at_hand = language.is_some_and(|language| {
                language.tools().iter().all(|tool| crate::build::is_on_path(tool))
            });
            (
                !is_at_hand,
                !listed.is_model,
                language.is_none_or(|language| language.static_flags.0.is_empty()),
            )
        };
        let best = submissions.iter().filter(|listed| listed.must_pass()).min_by_key(rank)?;
        Some(Invocation {
            name: files::relative_name(&best.path, ".".as_ref()),
            ..best.invocation.clone()
        })
    }

    pub(crate) fn part(&self) -> Option<&Part> {
        match self {
            Self::Builtin(_) => None,
            Self::Program(part) | Self::Accepted(part) => Some(part),
        }
    }

    /// The same on every machine.
    pub(crate) fn source(&self) -> Result<Digest> {
        self.part().map_or(Ok(Digest::default()), |part| Ok(part.built()?.source.clone()))
    }
}

/// A case as it is judged.
pub(crate) struct Material<'a> {
    pub(crate) input: Cow<'a, [u8]>,
    pub(crate) answer: Cow<'a, [u8]>,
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

    pub(crate) fn suite(&self) -> Result<&Suite> {
        self.suite.get_or_init(|| self.find_cases()).as_ref().map_err(Error::clone)
    }

    fn find_cases(&self) -> Result<Suite> {
        if let Some(path) = &self.own_cases {
            return Suite::in_plain(path, &self.settings);
        }
        match (&self.folder, self.inputs()) {
            (Some(_), _) if self.package.is_some() => self.cases_in(&["sample", "secret"]),
            (Some(folder), _) => Suite::in_plain(folder, &self.settings),
            (None, inputs) => {
                let make = || {
                    let named = inputs.map(|inputs| inputs.suite(Seed::default())).transpose()?;
                    Ok(named.into_iter().flatten().map(|input| (input.name, input.text)).collect())
                };
                // Some cases are searched for, which takes longer than grading them all.
                let spec = self.spec_path.as_deref().map(Digest::of_file).transpose()?;
                let key = Key::new("suite").and(&self.name).all(spec);
                let texts: BTreeMap<String, String> = self.context().cached(key, make, |_| true)?;
                let case = |(name, text)| Case::new(name, Data::Text(text), &self.settings);
                let mut cases: Vec<_> = texts.into_iter().map(case).collect();
                cases.sort_by(|a, b| text::natural_order(&a.name, &b.name));
                Ok(Suite { cases, ..Suite::default() })
            }
        }
    }

    /// The cases under these folders of a package's `data/`.
    pub(crate) fn cases_in(&self, parts: &[&str]) -> Result<Suite> {
        let root = self.root_settings()?;
        let mut suite =
            self.data_folder(&root).map_or(Ok(Suite::default()), |data| data.read(parts))?;
        for case in suite.cases.iter_mut().filter(|_| self.exact || self.tolerance.is_some()) {
            case.settings = self.adjusted((*case.settings).clone())?;
        }
        Ok(suite)
    }

    /// The settings for an input in the folder `group` under `data/`.
    pub(crate) fn settings_in(&self, group: &Path) -> Result<Arc<CaseSettings>> {
        let root = self.root_settings()?;
        self.adjusted(
            self.data_folder(&root).map_or(Ok(root.clone()), |data| data.settings_in(group))?,
        )
    }

    /// The settings for a file, which are its group's if it lies under `data/`.
    pub(crate) fn settings_for(&self, file: &Path) -> Result<Arc<CaseSettings>> {
        let data = self.folder.as_ref().and_then(|folder| folder.join("data").canonicalize().ok());
        let group = data.and_then(|data| {
            Some(files::folder_of(file).canonicalize().ok()?.strip_prefix(data).ok()?.to_owned())
        });
        group.map_or(Ok(Arc::clone(&self.settings)), |group| self.settings_in(&group))
    }

    fn root_settings(&self) -> Result<CaseSettings> {
        load::root_settings(self.package.as_ref(), self.folder.as_deref().unwrap_or("".as_ref()))
    }

    fn adjusted(&self, mut settings: CaseSettings) -> Result<Arc<CaseSettings>> {
        if self.exact {
            settings.comparison =
                crate::compare::Comparison { space_sensitive: true, ..Default::default() };
        }
        if let Some(tolerance) = self.tolerance {
            settings.comparison =
                settings.comparison.with_tolerance(tolerance).map_err(Error::Usage)?;
        }
        Ok(Arc::new(settings))
    }

    /// An input as people save and type it, in its exact form where the problem knows that.
    pub(crate) fn exact_form<'a>(&self, raw: &'a [u8], place: &Path) -> Result<Cow<'a, [u8]>> {
        match self.inputs() {
            _ if self.raw => Ok(raw.into()),
            Some(inputs) if inputs.validate(raw).is_err() => inputs
                .normalise(raw)
                .map(|exact| exact.into_bytes().into())
                .map_err(|error| Error::in_file(place, error)),
            _ => Ok(tidy(raw).bytes),
        }
    }

    /// Like [`Problem::exact_form`], with one warning for all the files that it changes.
    pub(crate) fn tidy_input<'a>(&self, raw: Cow<'a, [u8]>, place: &Path) -> Result<Cow<'a, [u8]>> {
        let exact = self.exact_form(&raw, place)?;
        if exact.len() == raw.len() && matches!(exact, Cow::Borrowed(_)) {
            return Ok(raw);
        }
        self.warn_of_quirks(
            place,
            quirks_of(&raw).unwrap_or("irregular spacing or letter case".into()),
        );
        Ok(exact.into_owned().into())
    }

    fn tidied<'a>(&self, raw: Cow<'a, [u8]>, place: &Path) -> Cow<'a, [u8]> {
        let Some(quirks) = quirks_of(&raw).filter(|_| !self.raw) else { return raw };
        self.warn_of_quirks(place, quirks);
        tidy(&raw).bytes.into_owned().into()
    }

    fn warn_of_quirks(&self, place: &Path, quirks: String) {
        self.quirk_warning.call_once(|| {
            self.context().warn(&format!("{} has {quirks}; such files are read as if they were clean (--raw leaves them alone)", text::path(place)));
        });
    }

    pub(crate) fn read_input<'a>(&self, case: &'a Case) -> Result<Cow<'a, [u8]>> {
        match &case.input {
            Data::Text(text) => Ok(text.as_bytes().into()),
            Data::File(path) => self.tidy_input(case.input.raw(self.input_limit())?, path),
        }
    }

    pub(crate) fn material<'a>(&self, case: &'a Case) -> Result<Material<'a>> {
        let input = self.read_input(case)?;
        let answer = match &case.answer {
            Some(stored) => {
                self.tidied(stored.raw(files::DATA_LIMIT)?, stored.path().unwrap_or(case.place()))
            }
            None => self
                .answer(&input, &case.settings)
                .map_err(|error| error.about(&text::path(case.place())))?
                .into(),
        };
        Ok(Material { input, answer })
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
        self.lacks("reference", "pass --reference PROGRAM, or set `reference` in countercase.toml")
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

fn quirks_of(raw: &[u8]) -> Option<String> {
    let quirks: Vec<_> = tidy(raw).quirks.iter().map(ToString::to_string).collect();
    (!quirks.is_empty()).then(|| quirks.join(" and "))
}

/// Names what an editor or git has done to a file, as the likely cause of a complaint about it.
pub(crate) fn quirk_remark(raw: &[u8]) -> String {
    let remark = |quirks: String| {
        let cause = if quirks.contains("CRLF") {
            "; git's autocrlf adds them unless .gitattributes says `*.in -text`"
        } else {
            ""
        };
        format!(" (the file has {quirks}{cause})")
    };
    quirks_of(raw).map(remark).unwrap_or_default()
}
