//! Makes the files of a case that another tool's plan lists.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock};

use regex_lite::Regex;

use super::folder::DataFolder;
use super::made::{MadeCase, MadeFile};
use super::make::CaseMaker;
use crate::formats::settings_with_case_file;
use crate::judge::{
    Answer, CaseParts, Generated, Judge, JuryProgram, ListedPrograms, TestInput, arguments_note,
    converse, reference_answer, wrote_invalid_input,
};
use crate::model::{ANSWER, CaseSettings, INPUT, ListedCase, ListedGenerator, Solution, is_judged};
use crate::util::{CacheKey, Digest, Error, Position, Result, files, pool, text};

type SharedRun = Arc<OnceLock<Result<Arc<Generated>>>>;

pub(super) struct ListedMaker<'a> {
    judge: &'a Judge,
    data: &'a DataFolder<'a>,
    programs: ListedPrograms,
    /// The first case of each generator, on which that is put to the test.
    firsts: HashSet<&'a str>,
    /// The runs that write several inputs, by their commands.
    shared_runs: Mutex<HashMap<Vec<String>, SharedRun>>,
}

impl<'a> ListedMaker<'a> {
    pub(super) fn new(judge: &'a Judge, data: &'a DataFolder<'a>) -> Self {
        let mut seen = HashSet::new();
        let is_first = |case: &&ListedCase| {
            case.generator.as_ref().is_some_and(|it| seen.insert(it.program.name.clone()))
        };
        let firsts = judge
            .problem
            .plan
            .listed_cases()
            .iter()
            .filter(is_first)
            .map(|case| &*case.name)
            .collect();
        Self {
            judge,
            data,
            programs: ListedPrograms::new(judge),
            firsts,
            shared_runs: Mutex::default(),
        }
    }

    /// Those that will be needed, each once.
    pub(super) fn programs(&self) -> Vec<&JuryProgram> {
        let mut needed: Vec<&JuryProgram> = Vec::new();
        for case in self.judge.problem.plan.listed_cases() {
            for program in
                [self.generator_of(case).map(|(program, _)| program), self.solution_of(case)]
                    .into_iter()
                    .flatten()
            {
                if !needed.iter().any(|known| std::ptr::eq(*known, program)) {
                    needed.push(program);
                }
            }
        }
        needed
    }

    fn generator_of<'c>(
        &self,
        case: &'c ListedCase,
    ) -> Option<(&JuryProgram, &'c ListedGenerator)> {
        let listed = case.generator.as_ref().filter(|_| self.shipped(case, INPUT).is_none())?;
        Some((self.programs.generator(listed), listed))
    }

    fn solution_of(&self, case: &ListedCase) -> Option<&JuryProgram> {
        let is_given = self.shipped(case, ANSWER).is_some()
            || case.texts.iter().any(|part| part.suffix == ANSWER);
        let is_needed = if self.judge.problem.is_interactive() {
            case.shows_dialogue || self.judge.problem.judging.interactor_writes_answers && !is_given
        } else {
            !is_given
        };
        self.programs.solution(self.judge, case).filter(|_| is_needed)
    }

    /// The file that came with the problem, if that counts. Nothing else could give a manual input.
    fn shipped(&self, case: &ListedCase, suffix: &str) -> Option<PathBuf> {
        let Some(Ok(list)) = &self.judge.problem.plan.list else { return None };
        // A generator may give other bytes here, so an answer counts only with its input.
        if !list.keeps_shipped || suffix == ANSWER && self.shipped(case, INPUT).is_none() {
            return None;
        }
        let name = case.path(suffix);
        let path = self.judge.problem.base().join(&name);
        let is_manual = suffix == INPUT && case.generator.is_none();
        (is_manual || self.data.is_users(&name) && path.exists()).then_some(path)
    }

    /// How many files count as they came, though the plan could make them.
    pub(super) fn shipped_count(&self) -> usize {
        let of_case = |case: &ListedCase| {
            let input = case.generator.as_ref().and_then(|_| self.shipped(case, INPUT));
            input.into_iter().chain(self.shipped(case, ANSWER)).count()
        };
        self.judge.problem.plan.listed_cases().iter().map(of_case).sum()
    }

    /// Of all that decides its files. Manifests store it.
    fn recipe(&self, case: &ListedCase) -> Result<Digest> {
        let mut key = CacheKey::new("listed");
        if let Some((program, listed)) = self.generator_of(case) {
            key =
                key.and(&program.built()?.source).all(&listed.arguments).all(&listed.written_file);
            key = key.and(listed.seed.to_le_bytes()).and(listed.attempts.to_le_bytes());
        }
        if let Some(solution) = self.solution_of(case) {
            let group =
                self.judge.problem.data.settings_in(files::folder_of(case.name.as_ref()))?;
            key = key.and(&solution.built()?.source).all(&group.arguments);
            if self.judge.problem.is_interactive() {
                for program in self.judge.checking_programs() {
                    key = key.and(&program.built()?.source);
                }
            }
        }
        for (suffix, path) in self.sources(case) {
            key = key.and(suffix).and(Digest::of_file(&path)?);
        }
        Ok(key.all(case.texts.iter().flat_map(|part| [part.suffix, &part.text])).finish())
    }

    /// The files that are taken as they are.
    fn sources(&self, case: &ListedCase) -> Vec<(&'static str, PathBuf)> {
        let shipped = [INPUT, ANSWER]
            .into_iter()
            .filter_map(|suffix| Some((suffix, self.shipped(case, suffix)?)));
        case.copied_files().chain(shipped).collect()
    }

    pub(super) fn make(&self, maker: &CaseMaker<'_>, case: &ListedCase) -> Result<MadeCase> {
        let (mut parts, arguments) = self.generated_parts(maker, case)?;
        for (suffix, path) in self.sources(case) {
            parts.insert(
                suffix,
                self.judge
                    .reader
                    .with_plain_line_ends(files::read(&path, files::DATA_LIMIT)?.into())
                    .into_owned(),
            );
        }
        parts.extend(case.texts.iter().map(|part| (part.suffix, part.text.clone().into_bytes())));

        // A sample may be only what the statement shows.
        if let Some(input) = parts.remove(INPUT) {
            let settings = self.settings(case, &parts)?;
            self.validate(case, &input, &settings, &arguments)?;
            self.add_answer(maker, case, &input, &settings, &mut parts)?;
            parts.insert(INPUT, input);
        } else if !case.name.starts_with("sample/") || parts.is_empty() {
            let cause = match &case.copied {
                Some(stem) if stem.is_file() => "`copy` takes a path without its extension".into(),
                Some(stem) => format!("there is no {}{INPUT} to copy", text::path(stem)),
                None => format!("its generator wrote no testcase{INPUT}, and printed nothing"),
            };
            return Err(self.at_entry(case, Error::usage(cause)));
        }
        for pattern in &case.patterns {
            let content = text::decode(parts.get(pattern.suffix).map_or(&[], Vec::as_slice));
            if !Regex::new(&pattern.text).is_ok_and(|regex| regex.is_match(&content)) {
                let written = text::line(pattern.text.trim_start_matches("(?ms)"));
                maker.remark(format!("{} has no match for `{written}`", case.path(pattern.suffix)));
            }
        }
        self.files(case, parts, &self.recipe(case)?)
    }

    /// With the arguments that the generator got.
    fn generated_parts(
        &self,
        maker: &CaseMaker<'_>,
        case: &ListedCase,
    ) -> Result<(CaseParts, Vec<String>)> {
        let Some((program, listed)) = self.generator_of(case) else {
            return Ok(Default::default());
        };
        let run = |seed| Generated::by(program, listed, seed).map(Arc::new);
        let generated = if listed.written_file.is_some() {
            let command = [std::slice::from_ref(&listed.program.name), &listed.arguments].concat();
            let shared = Arc::clone(pool::lock(&self.shared_runs).entry(command).or_default());
            shared.get_or_init(|| run(listed.seed)).clone()?
        } else {
            run(listed.seed)?
        };
        let parts = generated.parts(program, listed)?;
        if self.firsts.contains(&*case.name) {
            let input_at = |step: u64| {
                let mut parts =
                    run(listed.seed.wrapping_add(step as u32))?.parts(program, listed)?;
                Ok(parts.remove(INPUT).unwrap_or_default())
            };
            let input = parts.get(INPUT).map_or(&[][..], Vec::as_slice);
            maker.test_generator(
                program,
                input,
                listed.takes_seed() && listed.attempts == 1,
                &input_at,
            )?;
        }
        Ok((parts, generated.arguments.clone()))
    }

    fn settings(&self, case: &ListedCase, parts: &CaseParts) -> Result<Arc<CaseSettings>> {
        let problem = &self.judge.problem;
        let of_group = problem.data.settings_in(files::folder_of(case.name.as_ref()))?;
        let Some(keys) = parts.get(".yaml") else { return Ok(of_group) };
        let path = problem.base().join(case.path(".yaml"));
        settings_with_case_file(problem.base(), &of_group, &path, &text::decode(keys)).map(Arc::new)
    }

    /// The cases that test the jury's programs are left to `verify`.
    fn validate(
        &self,
        case: &ListedCase,
        input: &[u8],
        settings: &CaseSettings,
        arguments: &[String],
    ) -> Result<()> {
        if !is_judged(&case.name) {
            return Ok(());
        }
        let Some(rejection) = self.judge.rejection_in_group(&case.name, input, settings)? else {
            return Ok(());
        };
        let source = self.sources(case).into_iter().find(|(suffix, _)| *suffix == INPUT);
        Err(match (self.generator_of(case), source) {
            _ if case.texts.iter().any(|part| part.suffix == INPUT) => {
                self.at_entry(case, rejection)
            }
            (_, Some((_, path))) => rejection.in_file(&path),
            (Some((program, _)), None) => {
                wrote_invalid_input(program, &rejection).with_note(arguments_note(arguments))
            }
            (None, None) => rejection,
        })
    }

    fn add_answer(
        &self,
        maker: &CaseMaker<'_>,
        case: &ListedCase,
        input: &[u8],
        settings: &CaseSettings,
        parts: &mut CaseParts,
    ) -> Result<()> {
        let (judge, solution) = (self.judge, self.solution_of(case));
        if judge.problem.is_interactive() {
            let is_shown = |suffix: &&str| {
                parts.contains_key(suffix) || case.links.iter().any(|link| link.suffix == *suffix)
            };
            let shows_dialogue = case.shows_dialogue
                && ![".interaction", ".out", ".in.statement", ".ans.statement"]
                    .iter()
                    .any(is_shown);
            let writes_answer =
                judge.problem.judging.interactor_writes_answers && !parts.contains_key(ANSWER);
            if let Some(solution) = solution.filter(|_| shows_dialogue || writes_answer) {
                let answer =
                    parts.get(ANSWER).map_or(Answer::OwnOutput, |given| Answer::Known(given));
                let said =
                    converse(judge, solution, &TestInput { input, answer, settings, files: None })?;
                parts.extend(writes_answer.then_some((ANSWER, said.interactor_output)));
                match said.transcript {
                    Some(transcript) if shows_dialogue => {
                        drop(parts.insert(".interaction", transcript))
                    }
                    None if shows_dialogue => maker.remark(format!(
                        "the dialogue of {} is too long for a sample, so it is not written",
                        case.name
                    )),
                    _ => {}
                }
            }
            if is_judged(&case.name) {
                parts.entry(ANSWER).or_default();
            }
        } else if !parts.contains_key(ANSWER) {
            match (solution, &case.solution) {
                (Some(solution), _) => {
                    drop(parts.insert(ANSWER, reference_answer(solution, None, input, settings)?))
                }
                (None, Solution::Nobody) if !is_judged(&case.name) => {}
                (None, Solution::Nobody) => {
                    return Err(self.at_entry(
                        case,
                        Error::usage("it has no answer, and no solution is to write one"),
                    ));
                }
                (None, _) => return Err(judge.problem.lacks_reference()),
            }
        }
        if let Some(answer) = parts.get(ANSWER).filter(|_| is_judged(&case.name))
            && let Some(rejection) =
                judge.answer_validators.answer_rejection(input, answer, settings)?
        {
            let cause = format!("its answer is invalid: {rejection}");
            let is_written = case.texts.iter().any(|part| part.suffix == ANSWER);
            return Err(if is_written {
                self.at_entry(case, Error::usage(cause))
            } else {
                Error::judge(cause)
            });
        }
        Ok(())
    }

    fn files(&self, case: &ListedCase, parts: CaseParts, recipe: &Digest) -> Result<MadeCase> {
        let mut made = MadeCase::default();
        for (suffix, bytes) in parts {
            let file = MadeFile::new(case.path(suffix), Some(recipe.clone()), bytes);
            let is_in_place =
                self.shipped(case, suffix).is_some() && self.data.is_home_of(&self.judge.problem);
            if is_in_place { &mut made.given } else { &mut made.files }.push(file);
        }
        for link in &case.links {
            let target = case.path(link.target);
            let Some(file) = made.files.iter().find(|file| file.name == target) else {
                let cause = format!(
                    "`{}` links to `{}`, which the case does not have",
                    &link.suffix[1..],
                    &link.target[1..]
                );
                return Err(self.at_entry(case, Error::usage(cause)));
            };
            let link = file.link(case.path(link.suffix));
            made.files.retain(|file| file.name != link.name);
            made.files.push(link);
        }
        Ok(made)
    }

    fn at_entry(&self, case: &ListedCase, error: Error) -> Error {
        error
            .about(&case.name)
            .at(Position::of_line(case.line))
            .in_file(&self.judge.problem.plan.file)
    }
}
