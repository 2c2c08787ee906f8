//! One case that the plan asks for.

use std::collections::HashMap;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use countercase_generator::{Request, Seed};

use crate::build::{named_paths, source_with_arguments};
use crate::judge::{ArgumentTemplate, Judge, JuryProgram, run_generator};
use crate::model::{Invocation, PlanEntry, PlannedAnswer};
use crate::util::magic::looks_runnable;
use crate::util::{CacheKey, Digest, Result, files};

pub(super) struct PlannedCase {
    /// Its path under `data/`, without an extension.
    pub(super) name: String,
    pub(super) origin: InputOrigin,
    pub(super) answer: Option<PlannedAnswer>,
    /// The names of the cases that are links to it.
    pub(super) shared_as: Vec<String>,
}

impl PlannedCase {
    pub(super) fn new(name: String, origin: InputOrigin) -> Self {
        Self { name, origin, answer: None, shared_as: Vec::new() }
    }
}

#[derive(Clone)]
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
    /// The user's own link in `data/` to the input of this origin.
    Linked(Box<InputOrigin>),
    /// The user's own input and answer, which a group shares.
    Stored,
    /// The case at this index of another tool's plan.
    Listed(usize),
}

#[derive(Clone)]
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

/// Takes out of the user's `cases` those whose answers are missing or were generated.
pub(super) fn unanswered_inputs(
    folder: &Path,
    planned: &[PlannedCase],
    cases: &mut Vec<String>,
    was_made: impl Fn(&str) -> bool,
) -> Vec<PlannedCase> {
    let has_answer = |name: &str| {
        let answers = ["ans", "out"].map(|extension| format!("data/{name}.{extension}"));
        answers.iter().any(|answer| folder.join(answer).exists() && !was_made(answer))
    };
    let origins: HashMap<_, _> = planned.iter().map(|case| (&*case.name, &case.origin)).collect();
    let case = |name: String| {
        let target = link_target(folder, &name);
        match target.and_then(|target| origins.get(&*target)) {
            Some(InputOrigin::Listed(_) | InputOrigin::InPlace) | None => {
                PlannedCase::new(name, InputOrigin::InPlace)
            }
            Some(&origin) => PlannedCase::new(name, InputOrigin::Linked(Box::new(origin.clone()))),
        }
    };
    cases.extract_if(.., |name| !has_answer(name)).map(case).collect()
}

/// The case to whose input that of `name` is a link. That case need not exist yet.
fn link_target(folder: &Path, name: &str) -> Option<String> {
    let target = folder.join(format!("data/{name}.in")).read_link().ok()?;
    let mut path = Path::new("data").join(name).parent()?.to_owned();
    for part in target.components() {
        match part {
            Component::ParentDir => drop(path.pop()),
            Component::CurDir => {}
            part => path.push(part),
        }
    }
    Some(path.to_str()?.strip_prefix("data/")?.strip_suffix(".in")?.into())
}
