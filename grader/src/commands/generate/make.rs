//! Makes the input and answer of one planned case, unless those on disk are still good.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use countercase_solver::text::tidy;

use super::folder::DataFolder;
use super::made::{MadeCase, MadeFile};
use super::planned::{GeneratorCall, InputOrigin, PlannedCase};
use crate::judge::{InputSource, Judge, JuryProgram, Rejection, wrote_invalid_input};
use crate::model::{CaseSettings, INPUT, PlannedAnswer, is_judged};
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
    /// The case's files; `None` if a validator filters it out.
    pub(super) fn make(&self, case: &PlannedCase) -> Result<Option<MadeCase>> {
        let settings = self.judge.problem.data.settings_in(files::folder_of(case.name.as_ref()))?;
        let input = self.make_input(case, &case.origin, &settings)?;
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
            return Ok(None);
        }
        let subtasks = self.judge.problem.subtasks_in(files::folder_of(case.name.as_ref()));
        let is_declared =
            |name: &str| self.judge.problem.plan.groups.iter().any(|group| group.name == name);
        if let Some(why) = subtasks
            .iter()
            .filter(|it| is_declared(&it.name))
            .find_map(|it| it.violation(&input.bytes))
        {
            return Err(why.about(&case.name).in_file(&self.judge.problem.plan.file));
        }
        let answer = self.make_answer(case, &input, &settings)?;
        Ok(Some(match case.origin {
            InputOrigin::Stored => MadeCase { files: Vec::new(), given: vec![input, answer] },
            InputOrigin::InPlace | InputOrigin::Linked(_) => {
                MadeCase { files: vec![answer], given: vec![input] }
            }
            _ => MadeCase { files: vec![input, answer], given: Vec::new() },
        }))
    }

    /// The links of the groups that share the case, each of whose own rules it must keep.
    pub(super) fn links_to(&self, case: &PlannedCase, made: &MadeCase) -> Result<Vec<MadeFile>> {
        if case.shared_as.is_empty() {
            return Ok(Vec::new());
        }
        let (problem, stem) = (&self.judge.problem, format!("data/{}", case.name));
        let input = made.all().find(|file| file.name.strip_prefix(&stem) == Some(INPUT));
        let own_folder = files::folder_of(case.name.as_ref());
        let own_files = [".yaml", ".files"].map(|it| self.data.folder.join(format!("{stem}{it}")));
        if !matches!(case.origin, InputOrigin::Listed(_))
            && let Some(path) = own_files.iter().find(|path| path.exists())
        {
            let cause = "a case with its own settings or files cannot be included in another group";
            return Err(Error::bad_file(path, cause));
        }
        let mut links = Vec::new();
        for name in &case.shared_as {
            let folder = files::folder_of(name.as_ref());
            let settings = problem.data.settings_in(folder)?;
            let has_other_rules = !is_judged(&case.name)
                || settings != problem.data.settings_in(own_folder)?
                || !problem.subtasks_in(folder).is_empty();
            if let Some(input) = input.filter(|_| is_judged(name) && has_other_rules)
                && let Some(why) = self.judge.rejection_in_group(name, &input.bytes, &settings)?
            {
                let subject = format!("{}, as it is included in {}", case.name, text::path(folder));
                return Err(why.about(&subject).in_file(&problem.plan.file));
            }
            let link = |file: &MadeFile| {
                Some(file.link(format!("data/{name}{}", file.name.strip_prefix(&stem)?)))
            };
            links.extend(made.all().filter_map(link));
        }
        Ok(links)
    }

    fn make_input(
        &self,
        case: &PlannedCase,
        origin: &InputOrigin,
        settings: &CaseSettings,
    ) -> Result<MadeFile> {
        let problem = &self.judge.problem;
        let name = format!("data/{}.in", case.name);
        let bytes = match origin {
            InputOrigin::Command(command) => return self.generated_input(name, command, settings),
            InputOrigin::Suite { text, .. } => text.clone().into_bytes(),
            InputOrigin::Sample(request) => {
                let rules = problem
                    .rules_in_group(&files::relative_name(
                        files::folder_of(case.name.as_ref()),
                        "".as_ref(),
                    ))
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
            InputOrigin::Linked(target) => return self.make_input(case, target, settings),
            InputOrigin::Listed(_) => unreachable!("a listed case has its own maker"),
            InputOrigin::InPlace | InputOrigin::Stored => {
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
        let input = match self.judge.problem.input_rules() {
            Some(rules) => rules.normalise(raw).map_err(|error| locate(error.into()))?.into_bytes(),
            None => tidy(raw).bytes.into_owned(),
        };
        self.validated(with_final_newline(input), settings, locate)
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
        if command.is_first {
            let input_at = |step: u64| {
                command
                    .run(step.checked_sub(1).map_or(command.seed, |index| command.seed.nth(index)))
            };
            self.test_generator(
                &command.program,
                &input,
                command.template.has("{seed}"),
                &input_at,
            )?;
        }
        Ok(input)
    }

    /// `input_at` runs it again: at 0 as it ran for `input`, and otherwise with another seed.
    pub(super) fn test_generator(
        &self,
        program: &JuryProgram,
        input: &[u8],
        takes_seed: bool,
        input_at: &dyn Fn(u64) -> Result<Vec<u8>>,
    ) -> Result<()> {
        if input_at(0)? != input {
            return Err(program.fault(
                "is not deterministic: two runs with the same arguments wrote different inputs; seed it from {seed}",
            ));
        }
        if takes_seed
            && (1..=SEEDS_TRIED).all(|step| input_at(step).is_ok_and(|other| other == input))
        {
            let name = text::line(&program.invocation.name);
            self.remark(format!(
                "the generator {name} ignores its seed: {} seeds gave the same input",
                SEEDS_TRIED + 1
            ));
        }
        Ok(())
    }

    fn make_answer(
        &self,
        case: &PlannedCase,
        input: &MadeFile,
        settings: &CaseSettings,
    ) -> Result<MadeFile> {
        let name = format!("data/{}.ans", case.name);
        let written = |raw: &[u8]| with_final_newline(tidy(raw).bytes.into_owned());
        let given = match (&case.answer, &case.origin) {
            (Some(PlannedAnswer::Text(text)), _) => Some(written(text.as_bytes())),
            (Some(PlannedAnswer::File(path)), _) => {
                Some(written(&files::read(path, files::DATA_LIMIT)?))
            }
            (None, InputOrigin::Stored) => {
                Some(files::read(&self.data.folder.join(&name), files::DATA_LIMIT)?)
            }
            (None, _) => None,
        };
        if let Some(bytes) = given {
            return Ok(MadeFile::new(name, None, bytes));
        }
        let mut recipe = None;
        if !self.judge.problem.is_interactive()
            && let Some(reference) = self.judge.reference_program()
        {
            let key =
                CacheKey::new("answer").and(&reference.built()?.source).and(&input.entry.blake3);
            recipe = Some(key.all(&settings.arguments).finish());
        }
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

    pub(super) fn remark(&self, remark: String) {
        pool::lock(&self.remarks).insert(remark);
    }
}

fn with_final_newline(mut text: Vec<u8>) -> Vec<u8> {
    if text.last().is_some_and(|&last| last != b'\n') {
        text.push(b'\n');
    }
    text
}
