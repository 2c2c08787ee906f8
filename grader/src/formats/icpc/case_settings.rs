//! The keys of a group's or a case's file that say how a case is run and checked.

use std::path::PathBuf;

use super::comparison::read_comparison;
use super::package::Package;
use super::programs::is_called;
use crate::formats::yaml::Node;
use crate::model::{CaseSettings, Finding, ValidatorArguments};
use crate::util::{Result, files, text};

/// Changes what `file` states, and leaves the rest as it was inherited.
pub(super) fn apply_case_keys(
    case: &mut CaseSettings,
    file: &Node,
    package: &Package,
    notes: &mut Vec<Finding>,
) -> Result<()> {
    if let Some(node) = file.get("output_validator_args").or(file.get("output_validator_flags")) {
        let checkers = &package.programs.output_validators;
        let (chosen, flags) = output_validator_flags(node, checkers)?;
        let is_skipped = |checker: &&PathBuf| chosen.is_some_and(|chosen| chosen != *checker);
        case.skipped_checkers = checkers.iter().filter(is_skipped).cloned().collect();
        case.checker_arguments = [package.validator_flags.clone(), flags].concat();
        if checkers.is_empty() {
            case.comparison =
                read_comparison(&case.checker_arguments, node, package.group_version, notes)?;
        }
    }
    if let Some(node) = file.get("input_validator_args").or(file.get("input_validator_flags")) {
        case.validator_arguments = validator_arguments(
            node,
            "input validator",
            &package.programs.input_validators,
            notes,
        )?;
    }
    if let Some(node) = file.get("answer_validator_args") {
        case.answer_validator_arguments = validator_arguments(
            node,
            "answer validator",
            &package.programs.answer_validators,
            notes,
        )?;
    }
    if let Some(node) = file.get("args") {
        case.arguments = node.words()?;
    }
    Ok(())
}

/// The one checker that is named, if one is, and the flags.
fn output_validator_flags<'a>(
    node: &Node,
    checkers: &'a [PathBuf],
) -> Result<(Option<&'a PathBuf>, Vec<String>)> {
    let called = |name: &str| checkers.iter().find(|checker| is_called(checker, name));
    if !node.is_mapping() {
        // The legacy text makes a string a validator's name, while real packages put flags in it.
        let is_legacy_key = node.key == "output_validator_flags";
        return Ok(match node.text().ok().and_then(called) {
            Some(checker) if is_legacy_key => (Some(checker), Vec::new()),
            _ => (None, node.words()?),
        });
    }
    let Some((name, flags)) = name_and_flags(node)? else {
        let cause = format!("as a mapping, `{}` takes only `name` and `flags`", node.key);
        return Err(node.refuse(cause));
    };
    let Some(name) = name else { return Ok((None, flags)) };
    match called(name.text()?) {
        Some(checker) => Ok((Some(checker), flags)),
        None if checkers.is_empty() && name.text()?.starts_with("default") => Ok((None, flags)),
        None => Err(name.refuse(no_such_program("output validator", name.text()?, checkers))),
    }
}

fn validator_arguments(
    node: &Node,
    kind: &str,
    validators: &[PathBuf],
    notes: &mut Vec<Finding>,
) -> Result<ValidatorArguments> {
    let mut arguments = ValidatorArguments::default();
    if !node.is_mapping() {
        arguments.for_all = node.words()?;
        return Ok(arguments);
    }
    let mut add = |place: &Node, name: &str, flags| {
        if !validators.iter().any(|validator| is_called(validator, name)) {
            notes.push(place.warning(no_such_program(kind, name, validators)));
        }
        arguments.by_name.insert(name.into(), flags);
    };
    match name_and_flags(node)? {
        Some((Some(name), flags)) => add(name, name.text()?, flags),
        Some((None, flags)) => arguments.for_all = flags,
        None => {
            for entry in node.entries()? {
                add(entry, &entry.key, entry.words()?);
            }
        }
    }
    Ok(arguments)
}

/// `None` for a mapping with other keys than these two.
fn name_and_flags(node: &Node) -> Result<Option<(Option<&Node>, Vec<String>)>> {
    if node.entries()?.iter().any(|entry| !matches!(&*entry.key, "name" | "flags")) {
        return Ok(None);
    }
    Ok(Some((node.get("name"), node.read("flags", Node::words)?.unwrap_or_default())))
}

fn no_such_program(kind: &str, name: &str, programs: &[PathBuf]) -> String {
    let names = programs.iter().map(|path| files::name_of(&path.with_extension("")));
    format!("no {kind} in use is called `{}`{}", text::line(name), text::suggest(name, names))
}
