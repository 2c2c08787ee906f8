//! The built-in problems: by name, or in a folder whose configuration says `builtin`.

use std::path::Path;

use countercase_generator::Builtin;

use super::config::{CONFIG_FILE, Config};
use super::icpc;
use crate::model::{
    InputRules, Problem, ReferenceSource, StarterFile, StatedLimits, builtin_names, find_builtin,
};
use crate::util::{Error, Result, text};

/// Asked for by name, it has no folder, and its cases are made in process.
pub(super) fn read(maps: &'static dyn Builtin) -> Problem {
    let mut problem = Problem::new(maps.facts().name.into(), None);
    problem.data.suite = None;
    problem.limits.has_allowances = true;
    add_rules(&mut problem, maps);
    problem
}

/// Gives a folder the rules of the problem that its `builtin` key names.
pub(super) fn apply_key(problem: &mut Problem, config: &Config) -> Result<()> {
    let Some(name) = &config.builtin else { return Ok(()) };
    let Some(maps) = find_builtin(name) else {
        let hint = text::suggest(name, builtin_names());
        let cause = format!("no built-in problem is called `{}`{hint}", text::line(name));
        return Err(config.locate("builtin", Error::usage(cause)));
    };
    add_rules(problem, maps);
    Ok(())
}

fn add_rules(problem: &mut Problem, maps: &'static dyn Builtin) {
    let facts = maps.facts();
    problem.maps = Some(maps);
    problem.inputs = Some(InputRules::Maps(maps));
    problem.programs.reference = ReferenceSource::InProcess(maps);
    let own = StatedLimits {
        time: Some(facts.time_limit),
        memory_mib: Some(facts.memory_mib),
        ..StatedLimits::default()
    };
    problem.limits.stated = problem.limits.stated.or(own);
    // The package that `generate` writes carries a copy of the rules, for other judges.
    for validator in &mut problem.programs.validators {
        validator.repeats_rules = validator.requires_42;
    }
    problem.plan.starter_files =
        starter_files(maps, problem.base().join(icpc::PACKAGE_FILE).exists());
}

/// The rest of its package. In a folder that is a package, the group files go with the data.
fn starter_files(maps: &dyn Builtin, is_package: bool) -> Vec<StarterFile> {
    let of_package = maps.package_files().iter().map(|file| StarterFile {
        path: file.path,
        text: file.text.into(),
        is_restored: is_package && file.path.starts_with("data/"),
    });
    let text = format!("version = 1\nbuiltin = \"{}\"\n", maps.facts().name);
    of_package.chain([StarterFile { path: CONFIG_FILE, text, is_restored: false }]).collect()
}

/// Whether `folder` already holds `problem`, which has no folder of its own. Another problem's
/// folder is refused.
pub(crate) fn is_home_of(folder: &Path, problem: &Problem) -> Result<bool> {
    let path = folder.join(CONFIG_FILE);
    let named = Config::read(&path)?.builtin.as_deref().and_then(find_builtin);
    let is_home = named.is_some_and(|named| named.facts().name == problem.name);
    if path.exists() && !is_home {
        let cause = format!(
            "it does not say builtin = \"{}\", so this folder is another problem's",
            problem.name
        );
        return Err(Error::bad_file(&path, cause));
    }
    Ok(is_home)
}
