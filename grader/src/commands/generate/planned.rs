//! One case that the plan asks for.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use countercase_generator::{Request, Seed};

use super::manifest::Manifest;
use crate::build::{named_paths, source_with_arguments};
use crate::judge::{ArgumentTemplate, Judge, JuryProgram, run_generator};
use crate::model::{Invocation, PlanEntry};
use crate::util::magic::looks_runnable;
use crate::util::{CacheKey, Digest, Result, files};

pub(super) struct PlannedCase {
    /// Its path under `data/`, without an extension.
    pub(super) name: String,
    pub(super) origin: InputOrigin,
}

pub(super) enum InputOrigin {
    /// From the standard suite, so valid unless it is not filtered and a validator asks for more.
    Suite {
        text: String,
        is_filtered: bool,
    },
    Sample(Request),
    /// Written in the plan, at this line.
    Text {
        text: String,
        line: usize,
    },
    File(PathBuf),
    Command(GeneratorCall),
    /// The user's own input in `data/`, which only lacks its answer.
    InPlace,
}

pub(super) struct GeneratorCall {
    pub(super) program: Arc<JuryProgram>,
    /// With its ranges filled in.
    pub(super) template: ArgumentTemplate,
    pub(super) seed: Seed,
    pub(super) size: u64,
    pub(super) dependencies: Digest,
    /// The first case of its entry, on which the generator is put to the test.
    pub(super) is_first: bool,
}

impl GeneratorCall {
    pub(super) fn run(&self, seed: Seed) -> Result<Vec<u8>> {
        run_generator(&self.program, &self.template.fill(seed, self.size))
    }

    /// Of all that decides its output. Manifests store it.
    pub(super) fn recipe(&self) -> Result<Digest> {
        let filled = Invocation {
            arguments: self.template.fill(self.seed, self.size),
            ..self.program.invocation.clone()
        };
        let source = source_with_arguments(&self.program.built()?.source, &filled)?;
        Ok(CacheKey::new("command").and(source).and(&self.dependencies).finish())
    }
}

/// What a generator is meant to read: the entry's `depends`, and data files in its own folder.
pub(crate) fn generator_dependencies(
    judge: &Judge,
    entry: &PlanEntry,
    command: &Invocation,
) -> Result<Digest> {
    let is_source =
        |path: &Path| judge.build.languages.by_extension(path).is_some() || looks_runnable(path);
    let mut paths = entry.depends.clone();
    for script in command.path().map(PathBuf::from).into_iter().chain(named_paths(command)) {
        let folder = files::folder_of(&script);
        if is_source(&script) && folder != command.base {
            paths.extend(
                files::entries(folder)?
                    .into_iter()
                    .filter(|path| path.is_file() && !is_source(path)),
            );
        }
    }
    let digests = paths.iter().map(|path| Digest::of_tree(path)).collect::<Result<Vec<_>>>()?;
    Ok(CacheKey::new("depends").all(digests).finish())
}

/// The user's inputs under `data/` whose answers are missing or were generated.
pub(super) fn unanswered_inputs(
    folder: &Path,
    planned: &[PlannedCase],
    old: Option<&Manifest>,
) -> Vec<PlannedCase> {
    let data = folder.join("data");
    let names: HashSet<_> = planned.iter().map(|case| case.name.as_str()).collect();
    let was_made = |name: &str, extension: &str| {
        old.is_some_and(|manifest| manifest.files.contains_key(&format!("data/{name}.{extension}")))
    };
    let mut found = Vec::new();
    for root in ["sample", "secret"].map(|part| data.join(part)) {
        for entry in
            files::walk(&root, |entry| files::extension_of(entry.path()) != "files").flatten()
        {
            let path = entry.path();
            if path.extension().is_none_or(|extension| extension != "in") {
                continue;
            }
            let name = files::relative_name(&path.with_extension(""), &data);
            let is_users = |extension: &&str| {
                path.with_extension(extension).exists() && !was_made(&name, extension)
            };
            if !names.contains(name.as_str())
                && !was_made(&name, "in")
                && !["ans", "out"].iter().any(is_users)
            {
                found.push(PlannedCase { name, origin: InputOrigin::InPlace });
            }
        }
    }
    found.sort_by(|a, b| a.name.cmp(&b.name));
    found
}
