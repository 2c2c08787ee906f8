//! Runs the programs of a listed plan, whose generators may write files instead of printing.

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;
use std::sync::Arc;

use super::jury_program::JuryProgram;
use super::problem::Judge;
use super::reference::reference_program;
use crate::model::{CASE_SUFFIXES, INPUT, Invocation, ListedCase, ListedGenerator, Solution};
use crate::util::{Result, files, text};

/// A case's files, by the ends of their names.
pub(crate) type CaseParts = BTreeMap<&'static str, Vec<u8>>;

/// The cases that name one file share its build.
pub(crate) struct ListedPrograms {
    generators: HashMap<Vec<PathBuf>, Arc<JuryProgram>>,
    solutions: HashMap<Vec<PathBuf>, Arc<JuryProgram>>,
}

fn files_of(program: &Invocation) -> Vec<PathBuf> {
    program.path().map(PathBuf::from).into_iter().chain(program.extra_files.clone()).collect()
}

impl ListedPrograms {
    pub(crate) fn new(judge: &Judge) -> Self {
        let (problem, build) = (&judge.problem, &judge.build);
        let mut programs = Self { generators: HashMap::new(), solutions: HashMap::new() };
        for case in problem.plan.listed_cases() {
            if let Some(ListedGenerator { program, .. }) = &case.generator {
                programs.generators.entry(files_of(program)).or_insert_with(|| {
                    Arc::new(JuryProgram::new(
                        build,
                        "generator",
                        program.clone(),
                        problem.limits.producing(),
                    ))
                });
            }
            if let Solution::Program(program) = &case.solution {
                let solution = || Arc::new(reference_program(problem, build, (**program).clone()));
                programs.solutions.entry(files_of(program)).or_insert_with(solution);
            }
        }
        programs
    }

    pub(crate) fn generator(&self, listed: &ListedGenerator) -> &Arc<JuryProgram> {
        &self.generators[&files_of(&listed.program)]
    }

    /// A reference that the user has named wins over the plan's.
    pub(crate) fn solution<'a>(
        &'a self,
        judge: &'a Judge,
        case: &ListedCase,
    ) -> Option<&'a JuryProgram> {
        match &case.solution {
            Solution::Nobody => None,
            Solution::Program(program) if !judge.has_named_reference() => {
                Some(&self.solutions[&files_of(program)])
            }
            _ => judge.reference_program(),
        }
    }
}

/// What one call of a generator has made.
pub(crate) struct Generated {
    /// For the call that succeeded.
    pub(crate) arguments: Vec<String>,
    printed: Vec<u8>,
    /// By name.
    written: HashMap<String, Vec<u8>>,
}

impl Generated {
    pub(crate) fn by(program: &JuryProgram, listed: &ListedGenerator, seed: u32) -> Result<Self> {
        let mut attempt = 0;
        loop {
            let seed = (seed.wrapping_add(attempt) & (u32::MAX >> 1)).to_string();
            let arguments: Vec<_> =
                listed.arguments.iter().map(|word| word.replace("{seed}", &seed)).collect();
            let mut lease = program.built()?.program.lease()?;
            let run = lease.run(&program.run_options().with_arguments(&arguments), b"")?;
            let mut written = HashMap::new();
            for path in files::entries(lease.folder())? {
                let name = files::name_of(&path);
                if path.is_file()
                    && (listed.written_file.is_some() || name.starts_with("testcase."))
                {
                    written.insert(name, files::read(&path, program.limits.output_bytes)?);
                }
            }

            let has_ended_well = program.has_succeeded(&arguments, &run);
            if has_ended_well && !(run.stdout.is_empty() && written.is_empty()) {
                return Ok(Self { arguments, printed: run.stdout, written });
            }
            attempt += 1;
            if attempt == listed.attempts || run.outcome.exceeded.is_some() {
                let error = if has_ended_well {
                    program.fault("wrote no input")
                } else {
                    program.failure(&run.outcome)
                };
                return Err(error.with_note(arguments_note(&arguments)));
            }
        }
    }

    /// The files of the case that `listed` is the generator of.
    pub(crate) fn parts(
        &self,
        program: &JuryProgram,
        listed: &ListedGenerator,
    ) -> Result<CaseParts> {
        if let Some(name) = &listed.written_file {
            // A generator may number its files with more digits than the plan does.
            let mut names = ["", "0", "00"].into_iter().map(|zeros| format!("{zeros}{name}"));
            let input = names.find_map(|name| self.written.get(&name));
            let missing = || program.fault(&format!("wrote no file `{}`", text::line(name)));
            return Ok([(INPUT, input.ok_or_else(missing)?.clone())].into());
        }
        let written =
            |suffix| Some((suffix, self.written.get(&format!("testcase{suffix}"))?.clone()));
        let mut parts: CaseParts = CASE_SUFFIXES.into_iter().filter_map(written).collect();
        if !self.printed.is_empty() {
            parts.entry(INPUT).or_insert_with(|| self.printed.clone());
        }
        Ok(parts)
    }
}

pub(crate) fn arguments_note(arguments: &[String]) -> String {
    let words: Vec<_> = arguments.iter().map(|word| text::shell_word(word.as_bytes())).collect();
    format!("its arguments were: {}", words.join(" "))
}
