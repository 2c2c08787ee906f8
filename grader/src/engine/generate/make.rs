//! Makes the input and answer of one planned case, unless those on disk are still good.

use std::path::Path;

use countercase_solver::text::tidy;

use super::manifest::{Manifest, Record};
use super::plan::{Command, Origin, Planned};
use crate::digest::{Digest, Key};
use crate::engine::generator::Source;
use crate::error::{Error, Result};
use crate::problem::{CONFIG_FILE, Problem};
use crate::{files, text};

/// A generator that gives one output for this many seeds is taken to ignore them.
const SEEDS_TRIED: u64 = 5;

pub(super) struct Maker<'a> {
    pub(super) problem: &'a Problem,
    pub(super) folder: &'a Path,
    /// What may be reused; `None` makes everything anew.
    pub(super) trusted: Option<&'a Manifest>,
    pub(super) validators_changed: bool,
}

pub(super) struct Made {
    /// From the problem's folder.
    pub(super) name: String,
    pub(super) record: Record,
    pub(super) bytes: Vec<u8>,
}

impl Maker<'_> {
    /// The case's files; none if a validator filters it out. Remarks go to `remark`.
    pub(super) fn make(
        &self,
        case: &Planned,
        remark: &(dyn Fn(String) + Sync),
    ) -> Result<Vec<Made>> {
        let problem = self.problem;
        let settings = problem.settings_in(files::folder_of(case.name.as_ref()))?;
        let name = format!("data/{}.in", case.name);
        let recipe = match &case.origin {
            Origin::Command(command) => Some(
                Key::new("input")
                    .and(command.recipe(problem)?)
                    .all(&settings.validator_arguments.for_all)
                    .finish(),
            ),
            _ => None,
        };
        let reused = self.reusable(&name, recipe.as_ref())?;
        let needs_validation = reused.is_none() || self.validators_changed;
        let written = |path: &Path, raw: &[u8]| {
            let mut input = problem.inputs().map_or(Ok(tidy(raw).bytes.into_owned()), |inputs| {
                inputs.normalise(raw).map(String::into_bytes)
            });
            input
                .iter_mut()
                .filter(|input| input.last().is_some_and(|&last| last != b'\n'))
                .for_each(|input| input.push(b'\n'));
            input.map_err(|error| Error::in_file(path, error))
        };
        let source = self.place_of(case, &name);
        let input = match (&case.origin, reused) {
            (_, Some(input)) => input,
            (Origin::Rules(text), _) => text.clone().into_bytes(),
            (Origin::Sample(request), _) => {
                let inputs = problem
                    .inputs()
                    .ok_or_else(|| problem.lacks("families", "add an input.spec"))?;
                Source::InProcess(inputs).admitted_sample(problem, request.clone())?.input
            }
            (Origin::Literal { text, .. }, _) => written(&source, text.as_bytes())?,
            (Origin::File(path), _) => written(path, &files::read(path, problem.input_limit())?)?,
            (Origin::InPlace, _) => problem
                .tidy_input(files::read(&source, problem.input_limit())?.into(), &source)?
                .into_owned(),
            (Origin::Command(command), _) => run(command, remark)?,
        };
        match &case.origin {
            Origin::Rules(_) if problem.filters_out(&input)? => {
                remark(format!(
                    "the validator rejects the planned case {}, so it is left out",
                    case.name
                ));
                return Ok(Vec::new());
            }
            Origin::Rules(_) | Origin::Sample(_) => {}
            origin => match (
                needs_validation
                    .then(|| problem.rejection(&input, &settings))
                    .transpose()?
                    .flatten(),
                origin,
            ) {
                (Some(rejection), Origin::Command(command)) => {
                    return Err(command
                        .part
                        .fault(&format!("wrote an invalid input: {}", rejection.message)));
                }
                (Some(rejection), _) => return Err(Error::in_file(&source, rejection.message)),
                (None, _) => {}
            },
        }
        let input =
            Made { name, record: Record { blake3: Digest::of(&input), recipe }, bytes: input };
        let reference = problem
            .reference
            .as_ref()
            .filter(|reference| reference.part().is_some() && !problem.is_dialogue());
        let recipe = reference.map(|reference| reference.source()).transpose()?;
        let recipe = recipe.map(|source| {
            Key::new("answer")
                .and(source)
                .and(&input.record.blake3)
                .all(&settings.arguments)
                .finish()
        });
        let name = format!("data/{}.ans", case.name);
        let bytes = self
            .reusable(&name, recipe.as_ref())?
            .map_or_else(|| problem.answer(&input.bytes, &settings), Ok)?;
        let answer = Made { name, record: Record { blake3: Digest::of(&bytes), recipe }, bytes };
        Ok(if matches!(case.origin, Origin::InPlace) { vec![answer] } else { vec![input, answer] })
    }

    /// The file that a person must open to change the input.
    fn place_of(&self, case: &Planned, name: &str) -> std::path::PathBuf {
        match &case.origin {
            Origin::File(path) => path.clone(),
            Origin::Literal { line, .. } => self
                .problem
                .folder
                .clone()
                .unwrap_or_default()
                .join(format!("{CONFIG_FILE}: the text of the case at line {line}")),
            _ => self.folder.join(name),
        }
    }

    /// The file on disk, if this recipe made it and nobody has changed it since.
    fn reusable(&self, name: &str, recipe: Option<&Digest>) -> Result<Option<Vec<u8>>> {
        let path = self.folder.join(name);
        let record = self.trusted.and_then(|manifest| manifest.files.get(name));
        let Some(record) = record.filter(|record| {
            recipe.is_some() && record.recipe.as_ref() == recipe && path.is_file()
        }) else {
            return Ok(None);
        };
        Ok(Some(files::read(&path, files::DATA_LIMIT)?)
            .filter(|bytes| Digest::of(bytes) == record.blake3))
    }
}

fn run(command: &Command, remark: &dyn Fn(String)) -> Result<Vec<u8>> {
    let input = command.run(command.seed)?;
    if !command.is_probe {
        return Ok(input);
    }
    if command.run(command.seed)? != input {
        return Err(command.part.fault("is not deterministic: two runs with the same arguments wrote different inputs; seed it from {seed}"));
    }
    let mut others = (0..SEEDS_TRIED).map(|index| command.run(command.seed.nth(index)));
    if command.takes_seed() && others.find(|other| other.as_ref().ok() != Some(&input)).is_none() {
        remark(format!(
            "the generator {} ignores its seed: {} seeds gave the same input",
            text::line(&command.part.invocation.name),
            SEEDS_TRIED + 1
        ));
    }
    Ok(input)
}
