//! Puts a [`Problem`] together from its name or folder, its configuration and the command line.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use countercase_generator::{Builtin, Spec, SpecError, builtins};
use countercase_solver::text::tidy;

use super::config::{CONFIG_FILE, Config, FileName, LimitChoices, Protocol};
use super::data::DataFolder;
use super::limits::{LimitRules, LimitSources};
use super::package::{PACKAGE_FILE, Package, is_support_file};
use super::{
    Bench, CaseSettings, Checker, Part, Problem, Reference, SPEC_FILE, STATE_FOLDER, Validator,
    promises,
};
use crate::build::{Invocation, Languages, Workshop};
use crate::compare::Comparison;
use crate::context::Context;
use crate::error::{Error, Result, refuse};
use crate::report::{Check, Finding};
use crate::run::Secrets;
use crate::{files, store, text};

/// What the command line says about a problem. It overrides the problem's own files.
#[derive(Clone, Debug, Default)]
pub(crate) struct Overrides {
    pub(crate) reference: Option<String>,
    pub(crate) generator: Option<String>,
    pub(crate) validator: Option<String>,
    pub(crate) checker: Option<String>,
    pub(crate) interactor: Option<String>,
    pub(crate) protocol: Option<Protocol>,
    pub(crate) spec: Option<PathBuf>,
    pub(crate) cases: Option<PathBuf>,
    pub(crate) limits: LimitChoices,
    pub(crate) exact: bool,
    pub(crate) tolerance: Option<f64>,
    pub(crate) raw: bool,
    pub(crate) input_file: Option<FileName>,
    pub(crate) output_file: Option<FileName>,
    pub(crate) compiler_flags: Vec<String>,
    pub(crate) sanitize: bool,
    /// The caller makes findings of what cannot run here, so no warning is needed.
    pub(crate) is_audited: bool,
    /// The program being stress-tested, which must not stand in for the reference.
    pub(crate) under_test: Option<PathBuf>,
    /// Another file with a `[languages]` table.
    pub(crate) config: Option<PathBuf>,
}

pub(crate) fn find_builtin(name: &str) -> Option<&'static dyn Builtin> {
    builtins()
        .iter()
        .copied()
        .find(|builtin| [builtin.facts().name, builtin.facts().alias].contains(&name))
}

fn builtin_names() -> impl Iterator<Item = &'static str> {
    builtins().iter().flat_map(|builtin| [builtin.facts().name, builtin.facts().alias])
}

/// The language table, with the user's, the current folder's and the problem's changes.
pub(crate) fn languages(folder: Option<&Path>, extra: Option<&Path>) -> Result<Languages> {
    if let Some(path) = extra {
        files::real_path(path)?;
    }
    let user =
        store::user_folder("XDG_CONFIG_HOME", ".config").map(|folder| folder.join("config.toml"));
    let layers = [
        user,
        Some(CONFIG_FILE.into()),
        folder.map(|folder| folder.join(CONFIG_FILE)),
        extra.map(PathBuf::from),
    ];
    let mut languages = Languages::built_in();
    for path in layers.into_iter().flatten() {
        languages
            .change(&Config::read(&path)?.languages)
            .map_err(|error| error.about(&text::path(&path)))?;
    }
    Ok(languages)
}

impl Problem {
    /// `named` is a built-in problem's name or alias, or else a folder.
    pub(crate) fn load(
        context: &Arc<Context>,
        named: &Path,
        overrides: &Overrides,
    ) -> Result<Self> {
        if let Some(builtin) = named.to_str().and_then(find_builtin) {
            return Self::assemble(context, None, Some(builtin), overrides);
        }
        if named.is_file() {
            return Err(Error::in_file(
                named,
                "a problem is a folder or a built-in name, and this is a file",
            ));
        }
        if !named.is_dir() {
            let hint = Some(text::suggest(&named.to_string_lossy(), builtin_names()))
                .filter(|hint| !hint.is_empty());
            refuse!(
                "`{}` is neither a built-in problem nor a folder{}",
                text::path(named),
                hint.unwrap_or_else(|| text::suggest_path(named))
            );
        }
        Self::in_folder(context, named, overrides)
    }

    pub(crate) fn in_folder(
        context: &Arc<Context>,
        folder: &Path,
        overrides: &Overrides,
    ) -> Result<Self> {
        super::staging::finish_interrupted(folder)?;
        Self::assemble(context, Some(folder), None, overrides)
    }

    fn assemble(
        context: &Arc<Context>,
        folder: Option<&Path>,
        by_name: Option<&'static dyn Builtin>,
        overrides: &Overrides,
    ) -> Result<Self> {
        let base = folder.unwrap_or(Path::new("."));
        let config_path = base.join(CONFIG_FILE);
        let config = folder.map_or(Ok(Config::default()), |_| Config::read(&config_path))?;
        let in_config = |key: &str, cause: &dyn std::fmt::Display| {
            Error::in_file(&config_path, format_args!("{}{cause}", config.place_of(key)))
        };
        let unknown = |name: &String| {
            in_config(
                "builtin",
                &format!(
                    "no built-in problem is called `{}`{}",
                    text::line(name),
                    text::suggest(name, builtin_names())
                ),
            )
        };
        let builtin = config
            .builtin
            .as_ref()
            .map(|name| find_builtin(name).ok_or_else(|| unknown(name)))
            .transpose()?
            .or(by_name);
        let mut notes = Vec::new();
        let package = folder
            .filter(|folder| folder.join(PACKAGE_FILE).exists())
            .map(|folder| Package::read(folder, &mut notes))
            .transpose()?;
        let limits = LimitRules::new(&LimitSources {
            explicit: overrides.limits,
            configured: config.limits,
            package: package.as_ref(),
            builtin,
            by_name: by_name.is_some(),
            sanitized: overrides.sanitize,
        });
        let written = |key: &str, flag: &Option<String>, configured: &Option<String>| match (
            flag, configured,
        ) {
            (Some(flag), _) => Invocation::parse(flag, Path::new("."))
                .map(Some)
                .map_err(|error| error.about(&format!("--{key}"))),
            (None, Some(line)) => {
                Invocation::parse(line, base).map(Some).map_err(|error| in_config(key, &error))
            }
            (None, None) => Ok(None),
        };
        let named_reference = written("reference", &overrides.reference, &config.reference)?;
        let workshop = Workshop {
            languages: languages(folder, overrides.config.as_deref())?,
            secrets: secrets(folder, by_name, overrides),
            reference: named_reference
                .as_ref()
                .and_then(|reference| reference.path()?.canonicalize().ok()),
            compile_limits: limits.compile,
            constants: package
                .as_ref()
                .map(|package| package.constants.clone())
                .unwrap_or_default(),
            folder: folder.map(PathBuf::from),
            extra_flags: overrides.compiler_flags.clone(),
            sanitize: overrides.sanitize,
        };
        let bench = Bench { context: Arc::clone(context), workshop: Arc::new(workshop) };

        let protocol = overrides.protocol.or(config.protocol);
        let checker = |job, invocation| Checker {
            part: Part::new(&bench, job, invocation, limits.checking),
            protocol,
        };
        let mut interactor = written("interactor", &overrides.interactor, &config.interactor)?;
        let mut checkers: Vec<_> = package
            .iter()
            .flat_map(|package| &package.checkers)
            .map(|path| Invocation::of_path(path))
            .collect();
        if package.as_ref().is_some_and(|package| package.interactive) {
            interactor = interactor.or(std::mem::take(&mut checkers).into_iter().next());
        }
        if let Some(own) = written("checker", &overrides.checker, &config.checker)? {
            checkers = vec![own];
        }
        let mut validators: Vec<_> =
            written("validator", &overrides.validator, &config.validator)?.into_iter().collect();
        if let (Some(folder), None) = (folder, &overrides.validator) {
            let listed = [
                files::entries(&folder.join("input_validators"))?,
                files::entries(&folder.join("input_format_validators"))?,
            ]
            .concat();
            let is_new = |path: &&PathBuf| {
                !is_support_file(path) && validators.iter().all(|own| own.path() != Some(path))
            };
            validators.extend(
                listed
                    .iter()
                    .filter(is_new)
                    .map(|path| Invocation::of_path(path))
                    .collect::<Vec<_>>(),
            );
        }
        let is_in_package = |invocation: &Invocation| {
            package.is_some()
                && invocation
                    .path()
                    .and_then(Path::parent)
                    .is_some_and(|parent| files::name_of(parent).starts_with("input_"))
        };
        let validator = |invocation| Validator {
            is_in_package: is_in_package(&invocation),
            part: Part::new(&bench, "validator", invocation, limits.checking),
        };
        let submissions = folder
            .map(|folder| promises::read(folder, &mut notes))
            .transpose()?
            .unwrap_or_default();
        let reference = |invocation| Part::new(&bench, "reference", invocation, limits.producing);
        let reference = match (named_reference, builtin) {
            (Some(invocation), _) => Some(Reference::Program(reference(invocation))),
            (None, Some(builtin)) => Some(Reference::Builtin(builtin)),
            (None, None) => Reference::among(&submissions, &bench, overrides.under_test.as_deref())
                .map(|invocation| Reference::Accepted(reference(invocation))),
        };
        let own_spec = folder.map(|folder| folder.join(SPEC_FILE)).filter(|path| path.exists());
        let spec_path = overrides
            .spec
            .clone()
            .or(config.spec.as_ref().map(|path| base.join(path)))
            .or(own_spec);
        for unsupported in ["static_validator", "static_validators"]
            .map(|name| base.join(name))
            .iter()
            .filter(|path| package.is_some() && path.exists())
        {
            notes.push(Finding::warning(
                Check::Configuration,
                unsupported,
                "static validators are not supported, so this is not run",
            ));
        }
        let grader = package
            .as_ref()
            .map(|_| files::entries(&base.join("graders")))
            .transpose()?
            .unwrap_or_default();
        let mut problem = Self {
            name: by_name.map_or_else(
                || files::relative_name(base, "".as_ref()),
                |builtin| builtin.facts().name.into(),
            ),
            folder: folder.map(PathBuf::from),
            builtin,
            spec: spec_path.as_deref().map(read_spec).transpose()?,
            spec_path,
            limits,
            settings: Arc::new(root_settings(package.as_ref(), base)?),
            reference,
            generator: written("generator", &overrides.generator, &config.generator)?,
            validators: validators.into_iter().map(validator).collect(),
            checkers: checkers
                .into_iter()
                .map(|invocation| checker("checker", invocation))
                .collect(),
            interactor: interactor.map(|invocation| checker("interactor", invocation)),
            grader: grader.first().map(|path| {
                Part::new(&bench, "grader", Invocation::of_path(path), limits.checking)
            }),
            protocol,
            exact: overrides.exact || config.exact,
            tolerance: overrides.tolerance.or(config.tolerance),
            raw: overrides.raw,
            is_audited: overrides.is_audited,
            input_file: overrides.input_file.clone().or(config.input_file.clone()),
            output_file: overrides.output_file.clone().or(config.output_file.clone()),
            own_cases: overrides.cases.clone(),
            submissions,
            notes,
            package,
            bench: bench.clone(),
            suite: OnceLock::new(),
            quirk_warning: std::sync::Once::new(),
            config: config.clone(),
        };
        if let Some(tolerance) = problem.tolerance {
            let refusal = |cause: String| {
                if overrides.tolerance.is_some() {
                    Error::Usage(format!("--tolerance: {cause}"))
                } else {
                    in_config("tolerance", &cause)
                }
            };
            Comparison::default().with_tolerance(tolerance).map_err(refusal)?;
        }
        problem.settings = problem.settings_in("secret".as_ref())?;
        Ok(problem)
    }

    pub(super) fn data_folder<'a>(&'a self, settings: &'a CaseSettings) -> Option<DataFolder<'a>> {
        Some(DataFolder {
            root: self.folder.as_ref()?.join("data"),
            package: self.package.as_ref()?,
            settings,
        })
    }
}

pub(super) fn root_settings(package: Option<&Package>, folder: &Path) -> Result<CaseSettings> {
    let Some(package) = package else { return Ok(CaseSettings::default()) };
    let flags = if package.checkers.is_empty() { &package.checker_flags[..] } else { &[] };
    let comparison = Comparison::from_flags(flags).map_err(|cause| {
        Error::in_file(&folder.join(PACKAGE_FILE), format_args!("validator_flags: {cause}"))
    })?;
    Ok(CaseSettings {
        comparison,
        checker_arguments: package.checker_flags.clone(),
        ..CaseSettings::default()
    })
}

fn secrets(folder: Option<&Path>, by_name: Option<&dyn Builtin>, overrides: &Overrides) -> Secrets {
    let mut secrets = Secrets::default();
    secrets.hide(STATE_FOLDER.as_ref());
    let generated = by_name.map(|builtin| Path::new("cases").join(builtin.facts().name));
    for folder in folder.into_iter().chain(generated.as_deref()) {
        secrets.hide(&folder.join("data"));
        secrets.hide(&folder.join(STATE_FOLDER));
        secrets.hide_cases_in(folder);
    }
    if let Some(cases) = &overrides.cases {
        secrets.hide_cases_in(if cases.is_dir() { cases } else { files::folder_of(cases) });
    }
    secrets
}

fn read_spec(path: &Path) -> Result<Spec> {
    let source = files::read(path, files::MIB)?;
    Spec::parse(&source).map_err(|SpecError { place, cause, hint, .. }| {
        let tidied = tidy(&source);
        let line = String::from_utf8_lossy(&tidied.bytes)
            .lines()
            .nth(place.line - 1)
            .unwrap_or_default()
            .replace('\t', " ");
        let skipped = place.column.saturating_sub(60);
        let shown = |length: usize| {
            text::line(&line.chars().skip(skipped).take(length).collect::<String>())
        };
        let caret = format!(
            "{}\n{}^",
            shown(100),
            " ".repeat(shown(place.column - 1 - skipped).chars().count())
        );
        let hint = hint.map(|hint| format!("\n  hint: {hint}")).unwrap_or_default();
        Error::in_file(path, format_args!("{place}: {cause}{}{hint}", text::quoted_below(&caret)))
    })
}
