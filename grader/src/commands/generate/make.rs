//! Makes the input and answer of one planned case, unless those on disk are still good.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use countercase_solver::text::tidy;

use super::folder::{DataFolder, MadeFile};
use super::planned::{GeneratorCall, InputOrigin, PlannedCase};
use crate::judge::{InputSource, Judge, Rejection, wrote_invalid_input};
use crate::model::CaseSettings;
use crate::util::{CacheKey, Error, Result, files, pool, text};

/// A generator that gives one output for this many other seeds is taken to ignore them.
const SEEDS_TRIED: u64 = 5;

pub(super) struct CaseMaker<'a> {
    pub(super) judge: &'a Judge,
    pub(super) data: &'a DataFolder<'a>,
    pub(super) validators_changed: bool,
    /// What was odd along the way, in an order that does not depend on the number of jobs.
    pub(super) remarks: Mutex<BTreeSet<String>>,
}

impl CaseMaker<'_> {
    /// The case's files; none if a validator filters it out.
    pub(super) fn make(&self, case: &PlannedCase) -> Result<Vec<MadeFile>> {
        let settings = self.judge.problem.data.settings_in(files::folder_of(case.name.as_ref()))?;
        let input = self.make_input(case, &settings)?;
        if matches!(case.origin, InputOrigin::Suite { is_filtered: false, .. })
            && self
                .judge
                .validators
                .filter(&input.bytes, &self.judge.problem.data.settings)?
                .is_some()
        {
            self.remark(format!(
                "the validator rejects the planned case {}, so it is left out",
                case.name
            ));
            return Ok(Vec::new());
        }
        let answer = self.make_answer(case, &input, &settings)?;
        Ok(if matches!(case.origin, InputOrigin::InPlace) {
            vec![answer]
        } else {
            vec![input, answer]
        })
    }

    fn make_input(&self, case: &PlannedCase, settings: &CaseSettings) -> Result<MadeFile> {
        let problem = &self.judge.problem;
        let name = format!("data/{}.in", case.name);
        let bytes = match &case.origin {
            InputOrigin::Command(command) => return self.generated_input(name, command, settings),
            InputOrigin::Suite { text, .. } => text.clone().into_bytes(),
            InputOrigin::Sample(request) => {
                let rules = problem
                    .input_rules()
                    .ok_or_else(|| problem.lacks("families", "add an input.spec"))?;
                Arc::unwrap_or_clone(
                    InputSource::InProcess(rules).valid_sample(self.judge, request.clone())?.bytes,
                )
            }
            InputOrigin::Text { text, line } => {
                let place = format!("the text of the case at line {line}");
                self.written_input(text.as_bytes(), settings, |error| {
                    error.about(&place).in_file(&problem.plan.file)
                })?
            }
            InputOrigin::File(path) => {
                let raw = files::read(path, problem.input_limit())?;
                self.written_input(&raw, settings, |error| error.in_file(path))?
            }
            InputOrigin::InPlace => {
                let path = self.data.folder.join(&name);
                let input = self.judge.reader.input_file(&path)?;
                let files = self.files_of(case);
                match self.judge.validators.rejection_among(files.as_deref(), &input, settings)? {
                    Some(rejection) => return Err(rejection.in_file(&path)),
                    None => input,
                }
            }
        };
        Ok(MadeFile::new(name, None, bytes))
    }

    /// An input that a person wrote, in its exact form. `locate` says where they must change it.
    fn written_input(
        &self,
        raw: &[u8],
        settings: &CaseSettings,
        locate: impl Fn(Error) -> Error,
    ) -> Result<Vec<u8>> {
        let mut input = match self.judge.problem.input_rules() {
            Some(rules) => rules.normalise(raw).map_err(|error| locate(error.into()))?.into_bytes(),
            None => tidy(raw).bytes.into_owned(),
        };
        if input.last().is_some_and(|&last| last != b'\n') {
            input.push(b'\n');
        }
        self.validated(input, settings, locate)
    }

    fn validated(
        &self,
        input: Vec<u8>,
        settings: &CaseSettings,
        blame: impl Fn(Rejection) -> Error,
    ) -> Result<Vec<u8>> {
        match self.judge.validators.rejection(&input, settings)? {
            Some(rejection) => Err(blame(rejection)),
            None => Ok(input),
        }
    }

    fn generated_input(
        &self,
        name: String,
        command: &GeneratorCall,
        settings: &CaseSettings,
    ) -> Result<MadeFile> {
        let recipe = CacheKey::new("input")
            .and(command.recipe()?)
            .all(&settings.validator_arguments.for_all)
            .finish();
        let blame = |rejection| wrote_invalid_input(&command.program, &rejection);
        let bytes = match self.data.reusable(&name, Some(&recipe))? {
            Some(bytes) if !self.validators_changed => bytes,
            Some(bytes) => self.validated(bytes, settings, blame)?,
            None => self.validated(self.run_generator(command)?, settings, blame)?,
        };
        if bytes.trim_ascii().is_empty() {
            let generator = text::line(&command.program.invocation.name);
            self.remark(format!("the generator {generator} printed nothing, so {name} is empty"));
        }
        Ok(MadeFile::new(name, Some(recipe), bytes))
    }

    fn run_generator(&self, command: &GeneratorCall) -> Result<Vec<u8>> {
        let input = command.run(command.seed)?;
        if !command.is_first {
            return Ok(input);
        }
        if command.run(command.seed)? != input {
            return Err(command.program.fault(
                "is not deterministic: two runs with the same arguments wrote different inputs; seed it from {seed}",
            ));
        }
        let gives_the_same =
            |index| command.run(command.seed.nth(index)).is_ok_and(|other| other == input);
        if command.template.has("{seed}") && (0..SEEDS_TRIED).all(gives_the_same) {
            let name = text::line(&command.program.invocation.name);
            self.remark(format!(
                "the generator {name} ignores its seed: {} seeds gave the same input",
                SEEDS_TRIED + 1
            ));
        }
        Ok(input)
    }

    fn make_answer(
        &self,
        case: &PlannedCase,
        input: &MadeFile,
        settings: &CaseSettings,
    ) -> Result<MadeFile> {
        let mut recipe = None;
        if !self.judge.problem.is_interactive()
            && let Some(reference) = self.judge.reference_program()
        {
            let key =
                CacheKey::new("answer").and(&reference.built()?.source).and(&input.entry.blake3);
            recipe = Some(key.all(&settings.arguments).finish());
        }
        let name = format!("data/{}.ans", case.name);
        let bytes = match self.data.reusable(&name, recipe.as_ref())? {
            Some(bytes) => bytes,
            None => {
                self.judge.answer_among(self.files_of(case).as_deref(), &input.bytes, settings)?
            }
        };
        Ok(MadeFile::new(name, recipe, bytes))
    }

    fn files_of(&self, case: &PlannedCase) -> Option<PathBuf> {
        Some(self.data.folder.join(format!("data/{}.files", case.name)))
            .filter(|path| path.is_dir())
    }

    fn remark(&self, remark: String) {
        pool::lock(&self.remarks).insert(remark);
    }
}
