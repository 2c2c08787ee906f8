//! Lays `countercase.toml`, and over that the command line, on a problem of any format.

use std::path::{Path, PathBuf};

use super::config::Config;
use super::spec::{SPEC_FILE, read_spec};
use super::values::FileName;
use crate::build::parse_invocation;
use crate::model::{
    Check, Comparison, Finding, InputRules, InputValidator, Invocation, Problem, ProblemLimits,
    Protocol, ReferenceSource, StatedLimits,
};
use crate::util::{Error, Result, refuse, text};

/// What the command line says about a problem.
#[derive(Clone, Debug, Default)]
pub(crate) struct Overrides {
    pub(crate) reference: Option<String>,
    pub(crate) generator: Option<String>,
    pub(crate) validator: Option<String>,
    pub(crate) checker: Option<String>,
    pub(crate) interactor: Option<String>,
    pub(crate) protocol: Option<Protocol>,
    pub(crate) spec: Option<PathBuf>,
    /// The spec is narrowed to this one of its subtasks.
    pub(crate) subtask: Option<String>,
    pub(crate) limits: StatedLimits,
    pub(crate) exact: bool,
    pub(crate) ignore_case: bool,
    pub(crate) tolerance: Option<f64>,
    pub(crate) raw: bool,
    pub(crate) input_file: Option<FileName>,
    pub(crate) output_file: Option<FileName>,
    /// A spec counts only if an option or a key names it, and not for lying in the folder.
    pub(crate) needs_named_spec: bool,
    /// The program at hand, which tells its own samples from those of other problems in the folder.
    pub(crate) submission: Option<PathBuf>,
    /// The command names no problem, so the folder may be that of a whole contest.
    pub(crate) may_be_a_contest: bool,
    /// The command does not use the problem's own cases, so a reader need not look for them.
    pub(crate) skips_cases: bool,
}

pub(super) fn apply_overrides(
    problem: &mut Problem,
    config: &Config,
    flags: &Overrides,
) -> Result<()> {
    apply_limits(&mut problem.limits, config, flags);
    apply_programs(problem, config, flags)?;
    apply_spec(problem, config, flags)?;
    apply_comparison(problem, config, flags)?;
    let chosen = |flag: &Option<FileName>, key: &Option<FileName>| {
        Some(flag.as_ref().or(key.as_ref())?.0.clone())
    };
    problem.judging.input_file =
        chosen(&flags.input_file, &config.input_file).or(problem.judging.input_file.take());
    problem.judging.output_file =
        chosen(&flags.output_file, &config.output_file).or(problem.judging.output_file.take());
    problem.judging.is_raw = flags.raw;
    Ok(())
}

fn apply_limits(limits: &mut ProblemLimits, config: &Config, flags: &Overrides) {
    limits.explicit = flags.limits;
    limits.stated = config.limits.stated().or(limits.stated);
    limits.has_allowances = config.limits.allowances.unwrap_or(limits.has_allowances);
}

fn apply_programs(problem: &mut Problem, config: &Config, flags: &Overrides) -> Result<()> {
    let base = problem.base().to_owned();
    let named =
        |key: &str, flag: &Option<String>, configured: &Option<String>| match (flag, configured) {
            (Some(flag), _) => parse_invocation(flag, Path::new("."))
                .map(Some)
                .map_err(|error| error.about(&format!("--{key}"))),
            (None, Some(line)) => {
                parse_invocation(line, &base).map(Some).map_err(|error| config.locate(key, error))
            }
            (None, None) => Ok(None),
        };
    let programs = &mut problem.programs;
    if let Some(reference) = named("reference", &flags.reference, &config.reference)? {
        programs.reference = ReferenceSource::Program(reference);
    }
    if let Some(interactor) = named("interactor", &flags.interactor, &config.interactor)? {
        programs.interactor = Some(interactor);
    }
    if let Some(checker) = named("checker", &flags.checker, &config.checker)? {
        programs.checkers = vec![checker];
    }
    if let Some(validator) = named("validator", &flags.validator, &config.validator)? {
        add_validator(&mut programs.validators, validator);
    }
    if flags.validator.is_some() {
        programs.validators.truncate(1);
    }
    if let Some(generator) = named("generator", &flags.generator, &config.generator)? {
        programs.generator = Some(generator);
    }
    programs.protocol = flags.protocol.or(config.protocol).or(programs.protocol);
    Ok(())
}

/// Puts `program` first. If it is one of the problem's own validators, it keeps their conventions.
fn add_validator(validators: &mut Vec<InputValidator>, program: Invocation) {
    let real = |program: &Invocation| program.path()?.canonicalize().ok();
    let validator = match validators.iter().find(|own| real(&own.program) == real(&program)) {
        Some(own) => InputValidator { program, ..own.clone() },
        None => InputValidator::new(program),
    };
    validators.retain(|own| own.program.path() != validator.program.path());
    validators.insert(0, validator);
}

fn apply_spec(problem: &mut Problem, config: &Config, flags: &Overrides) -> Result<()> {
    let configured = config.spec.as_ref().map(|path| problem.base().join(path));
    let own =
        problem.folder.as_ref().map(|folder| folder.join(SPEC_FILE)).filter(|path| path.exists());
    let path = match (flags.spec.clone().or(configured), own) {
        (Some(named), _) => named,
        (None, Some(own)) if !flags.needs_named_spec => own,
        (None, own) => {
            let remark = |path: PathBuf| {
                let option = format!("--spec {}", text::shell_path(&path));
                let message = format!(
                    "it is not used beside a named generator; {option} checks and shrinks its inputs"
                );
                Finding::warning(Check::Inputs, &path, message)
            };
            if flags.subtask.is_some() {
                refuse!("--subtask needs an input spec; write input.spec, or pass --spec FILE");
            }
            problem.notes.extend(own.map(remark));
            return Ok(());
        }
    };
    let ((mut spec, added), subtask) = (read_spec(&path, config)?, flags.subtask.clone());
    if let Some(name) = &subtask {
        spec = spec.into_subtask(name).map_err(|error| Error::from(error).in_file(&path))?;
    }
    problem.inputs = Some(InputRules::Spec { spec: Box::new(spec), path, added, subtask });
    for validator in &mut problem.programs.validators {
        validator.repeats_rules = false;
    }
    Ok(())
}

fn apply_comparison(problem: &mut Problem, config: &Config, flags: &Overrides) -> Result<()> {
    if flags.exact || config.exact {
        problem.data.change_comparison(|_| Comparison::EXACT);
        problem.judging.overrides_comparison = true;
    }
    if flags.ignore_case || config.ignore_case {
        problem.data.change_comparison(|comparison| Comparison { ignore_case: true, ..comparison });
        problem.judging.overrides_comparison = true;
    }
    if let Some(tolerance) = flags.tolerance.or(config.tolerance) {
        Comparison::default().with_tolerance(tolerance).checked().map_err(|error| {
            match flags.tolerance {
                Some(_) => error.about("--tolerance"),
                None => config.locate("tolerance", error),
            }
        })?;
        problem.data.change_comparison(|comparison| comparison.with_tolerance(tolerance));
        problem.judging.overrides_comparison = true;
    }
    Ok(())
}
