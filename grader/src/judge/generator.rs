//! Where random inputs come from: a generator program, or the problem's rules in process.

use std::collections::HashSet;
use std::sync::Arc;

use countercase_generator::{Inputs, Likeness, Request, Sampled, Seed};
use countercase_solver::text::crlf_to_lf;

use super::arguments::ArgumentTemplate;
use super::jury_program::JuryProgram;
use super::listed::{Generated, ListedPrograms, arguments_note};
use super::problem::Judge;
use super::shell_seed::with_seed;
use super::validator::Rejection;
use crate::build::{parse_invocation, shell_line};
use crate::model::{
    CaseFile, EventSink, INPUT, Invocation, ListedCase, ListedGenerator, Problem, is_judged,
};
use crate::util::{Error, Result, refuse, text};

const DEFAULT_MAX_SIZE: u64 = 100;

/// `{size}` grows to its maximum over this many inputs, and then starts again.
const RAMP: u64 = 200;

/// For `{value}`.
const DEFAULT_MAX_VALUE: u64 = 1_000_000_000;

const MAX_DRAWS: u32 = 500;

/// A generator program without its arguments, so that one build serves every call.
pub(crate) fn generator_program(judge: &Judge, invocation: &Invocation) -> JuryProgram {
    let bare = Invocation { arguments: Vec::new(), ..invocation.clone() };
    JuryProgram::new(&judge.build, "generator", bare, judge.problem.limits.producing())
}

pub(crate) fn run_generator(program: &JuryProgram, arguments: &[String]) -> Result<Vec<u8>> {
    let output = program
        .output(arguments, b"")
        .map_err(|error| error.with_note(arguments_note(arguments)))?;
    Ok(crlf_to_lf(&output).into_owned())
}

pub(crate) enum InputSource<'a> {
    InProcess(&'a dyn Inputs),
    Program {
        program: Box<JuryProgram>,
        template: ArgumentTemplate,
    },
    /// Those of a listed plan that take a seed, by the length of their stored inputs.
    Listed(Vec<SeededGenerator<'a>>),
}

pub(crate) struct SeededGenerator<'a> {
    program: Arc<JuryProgram>,
    listed: &'a ListedGenerator,
}

/// How large a random input may be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct InputBounds {
    pub(crate) size: u64,
    /// For its numbers, other than counts.
    pub(crate) value: Option<u64>,
}

#[derive(Clone, Debug)]
pub(crate) struct GeneratedInput {
    pub(crate) bytes: Arc<Vec<u8>>,
    /// Where it came from, for a person.
    pub(crate) origin: String,
    /// `None` if its source cannot be asked for a smaller one.
    pub(crate) size: Option<u64>,
    /// For an input of a spec: how to draw others like it.
    pub(crate) likeness: Option<Likeness>,
}

impl GeneratedInput {
    pub(crate) fn new(bytes: Vec<u8>, origin: String) -> Self {
        Self { bytes: Arc::new(bytes), origin, size: None, likeness: None }
    }
}

impl<'a> InputSource<'a> {
    /// The problem's generator, or else its input rules, or else a generator from its plan.
    pub(crate) fn of(judge: &'a Judge) -> Result<Self> {
        let problem = &judge.problem;
        let invocation = match (&problem.programs.generator, problem.input_rules()) {
            (Some(generator), _) => generator.clone(),
            (None, Some(rules)) => return Ok(Self::InProcess(rules)),
            (None, None) if Self::is_listed(problem) => return Ok(Self::listed(judge)),
            (None, None) => planned_generator(problem)?,
        };
        let mut template = ArgumentTemplate(invocation.arguments.clone());
        template.warn_of_typos(judge.events());
        if !template.has("{seed}") && !template.has("{size}") {
            add_seed(&mut template, &invocation, judge.events());
        }
        Ok(Self::Program { program: Box::new(generator_program(judge, &invocation)), template })
    }

    fn listed(judge: &'a Judge) -> Self {
        let (programs, mut seen) = (ListedPrograms::new(judge), HashSet::new());
        let mut cases: Vec<_> = seeded_cases(&judge.problem).collect();
        cases.retain(|(_, listed)| seen.insert((&listed.program.name, &listed.arguments)));
        cases.sort_by_cached_key(|(case, _)| {
            CaseFile::OnDisk(judge.problem.base().join(&case.input_path)).size()
        });
        let seeded = |(_, listed)| SeededGenerator {
            program: Arc::clone(programs.generator(listed)),
            listed,
        };
        Self::Listed(cases.into_iter().map(seeded).collect())
    }

    /// Whether [`Self::of`] has a listed plan to go by.
    pub(crate) fn is_listed(problem: &Problem) -> bool {
        seeded_cases(problem).next().is_some()
    }

    /// Whether [`Self::of`] has anything else to go by.
    pub(crate) fn is_available(problem: &Problem) -> bool {
        problem.programs.generator.is_some()
            || problem.inputs.is_some()
            || problem.plan.commands().any(|command| command.contains("{seed}"))
    }

    /// The first of its programs.
    pub(crate) fn program(&self) -> Option<&JuryProgram> {
        self.programs().into_iter().next()
    }

    pub(crate) fn programs(&self) -> Vec<&JuryProgram> {
        match self {
            Self::InProcess(_) => Vec::new(),
            Self::Program { program, .. } => vec![program],
            Self::Listed(all) => all.iter().map(|generator| &*generator.program).collect(),
        }
    }

    pub(crate) fn takes_size(&self) -> bool {
        match self {
            Self::InProcess(_) => true,
            Self::Program { template, .. } => template.has("{size}"),
            Self::Listed(_) => false,
        }
    }

    pub(crate) fn takes_max_value(&self) -> bool {
        match self {
            Self::InProcess(rules) => rules.has_values(),
            Self::Program { template, .. } => template.has("{value}"),
            Self::Listed(_) => false,
        }
    }

    pub(crate) fn largest_size(&self, chosen: Option<u64>) -> u64 {
        match self {
            Self::InProcess(rules) => rules.largest_size().min(chosen.unwrap_or(u64::MAX)),
            Self::Program { .. } | Self::Listed(_) => chosen.unwrap_or(DEFAULT_MAX_SIZE),
        }
    }

    /// One input as `request` describes it.
    fn sample(&self, request: &Request) -> Result<GeneratedInput> {
        match self {
            Self::InProcess(rules) => Ok(rules.sample(request)?.into()),
            _ if request.family.is_some() || request.density.is_some() => {
                refuse!(
                    "a generator program has no families or density; those need a built-in problem or a spec"
                )
            }
            Self::Program { program, template } => {
                let size = request.size.unwrap_or(10);
                let value = request.max_value.unwrap_or(DEFAULT_MAX_VALUE);
                let arguments = template.with_max_value(value).fill(request.seed, size);
                let origin = format!("the generator, with arguments {}", arguments.join(" "));
                let input = GeneratedInput::new(run_generator(program, &arguments)?, origin);
                Ok(GeneratedInput { size: template.has("{size}").then_some(size), ..input })
            }
            Self::Listed(all) => {
                // The least of three draws, since short inputs are quick and their failures are clear.
                let draws = (0..3).map(|draw| request.seed.nth(draw).0 % all.len() as u64);
                let SeededGenerator { program, listed } = &all[draws.min().unwrap_or(0) as usize];
                let generated = Generated::by(program, listed, request.seed.nth(3).0 as u32)?;
                let input = generated.parts(program, listed)?.remove(INPUT).unwrap_or_default();
                let origin = format!("{} {}", listed.program.name, generated.arguments.join(" "));
                Ok(GeneratedInput::new(input, origin))
            }
        }
    }

    /// One input as `request` describes it, drawn again while a validator filters it out.
    pub(crate) fn valid_sample(
        &self,
        judge: &Judge,
        mut request: Request,
    ) -> Result<GeneratedInput> {
        for _ in 0..MAX_DRAWS {
            let generated = self.sample(&request)?;
            if self.rejection(judge, &generated.bytes)?.is_none() {
                return Ok(generated);
            }
            request.seed = request.seed.named("again");
        }
        Err(Error::judge(format!("the validator rejected {MAX_DRAWS} generated inputs in a row")))
    }

    pub(crate) fn of_size(&self, seed: Seed, bounds: InputBounds) -> Result<GeneratedInput> {
        let mut request = Request::default();
        request.seed = seed;
        request.size = Some(bounds.size);
        request.max_value = bounds.value;
        self.sample(&request)
    }

    /// Input `index` of a stress test that is to make `runs` of them.
    pub(crate) fn nth(
        &self,
        seed: Seed,
        index: u64,
        bounds: InputBounds,
        runs: Option<u64>,
    ) -> Result<GeneratedInput> {
        let size_cap = bounds.size;
        if let Self::InProcess(rules) = self {
            return Ok(rules.capped_stress_input(seed, index, size_cap, bounds.value)?.into());
        }
        let ramp = runs.unwrap_or(RAMP).clamp(2, RAMP);
        let size = (size_cap as f64).powf((index % ramp) as f64 / (ramp - 1) as f64).round() as u64;
        self.of_size(
            seed.nth(index),
            InputBounds { size: size.clamp(1, size_cap.max(1)), ..bounds },
        )
    }

    /// Why `input` may not be used. The rules' own inputs are filtered; a program's must be valid.
    pub(crate) fn rejection(&self, judge: &Judge, input: &[u8]) -> Result<Option<Rejection>> {
        let settings = &judge.problem.data.settings;
        let Some(program) = self.program() else {
            return judge.validators.filter(input, settings);
        };
        // A setter tries only the seeds in the plan, so another may well give an invalid input.
        if let Self::Listed(_) = self {
            return judge.validators.rejection(input, settings);
        }
        if input.trim_ascii().is_empty() {
            let name = text::line(&program.invocation.name);
            judge
                .events()
                .warn(&format!("the generator {name} printed nothing, so the input is empty"));
        }
        match judge.validators.rejection(input, settings)? {
            Some(rejection) => Err(wrote_invalid_input(program, &rejection)),
            None => Ok(None),
        }
    }
}

fn seeded_cases(problem: &Problem) -> impl Iterator<Item = (&ListedCase, &ListedGenerator)> {
    let judged = problem.plan.listed_cases().iter().filter(|case| is_judged(&case.name));
    judged.filter_map(|case| Some((case, case.generator.as_ref().filter(|it| it.takes_seed())?)))
}

/// As the last argument; but that would reach a shell only as its `$0`.
fn add_seed(template: &mut ArgumentTemplate, invocation: &Invocation, events: &EventSink) {
    if let Some(line) = shell_line(invocation).filter(|line| !line.contains("$0")) {
        let word = template.0.iter_mut().find(|word| *word == line);
        if let (Some(word), Some(seeded)) = (word, with_seed(line, &invocation.base)) {
            *word = seeded;
            return;
        }
        if !line.contains("$1") {
            events.warn("the generator's command gets no seed; write {seed} where it should go");
        }
    }
    template.0.push("{seed}".into());
}

pub(crate) fn wrote_invalid_input(generator: &JuryProgram, rejection: &Rejection) -> Error {
    generator.fault(&format!("wrote an invalid input: {rejection}"))
}

/// A command of the plan that takes a seed, and a size too if there is one.
fn planned_generator(problem: &Problem) -> Result<Invocation> {
    let seeded = problem.plan.commands().filter(|command| command.contains("{seed}"));
    match seeded.min_by_key(|command| !command.contains("{size}")) {
        Some(command) => parse_invocation(command, problem.base()),
        None => Err(problem.lacks(
            "source of random inputs",
            "describe the input in a file input.spec, or name a program that prints one with --generator",
        )
        .with_note("`countercase infer` writes a spec from samples, such as 1.in with 1.out")
        .with_note("for example, this spec is for a number n and then a line of n numbers:")
        .with_note("  n in 1..200000")
        .with_note("  a[n] in -1e9..1e9")),
    }
}

impl From<Sampled> for GeneratedInput {
    fn from(sampled: Sampled) -> Self {
        Self {
            origin: format!("family {}, size {}", sampled.family, sampled.size),
            size: Some(sampled.size),
            likeness: None,
            bytes: Arc::new(sampled.text.into_bytes()),
        }
    }
}
