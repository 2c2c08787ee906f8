//! A right program and its mutants, ready to run. Most share one build, the schema.

use std::collections::HashSet;
use std::sync::OnceLock;
use std::time::Duration;

use countercase_generator::{Grammar, MAX_MUTATED_BYTES, Mutant, Reach, Schema, mutants_of};

use super::problem::Judge;
use super::result::{TestInput, TestResult};
use super::submission::SubmissionRunner;
use super::switch::Switch;
use crate::build::{BuiltProgram, CompileError, MainSource, Side, Syntax, build_program};
use crate::model::{Invocation, Verdict};
use crate::run::Concurrency;
use crate::util::{Error, Result, files, text};

/// Of a program with more, an even share is taken.
const MAX_MUTANTS: usize = 600;
/// How many of a program's mutants may need a build of their own.
const MAX_OWN_BUILDS: usize = 24;
/// How often a schema is compiled, each time without the mutants that the last errors named.
const MAX_ATTEMPTS: u32 = 12;
/// A schema is slower than the program, and gets this many times its limit.
const SCHEMA_SLOWDOWN: u32 = 5;
/// A mutant is taken to hang after this many times the right program's time, and a little more.
const HANG_FACTOR: u32 = 5;
const HANG_MARGIN: Duration = Duration::from_millis(50);

pub(crate) struct MutatedProgram<'a> {
    /// The program as it is, with the problem's limits.
    pub(crate) original: SubmissionRunner<'a>,
    pub(crate) invocation: &'a Invocation,
    pub(crate) source: &'a MainSource,
    pub(crate) mutants: Vec<Mutant>,
    /// How many mutants were beyond the limits on their number.
    pub(crate) left_out: usize,
    /// It numbers the switchable mutants as `mutants` does.
    schema: Option<BuiltProgram>,
    /// One for each mutant; `None` if it does not compile.
    own_builds: Vec<OnceLock<Result<Option<BuiltProgram>>>>,
}

/// What a run of the right program on one input says of its mutants.
pub(crate) struct Probe {
    pub(crate) reach: Vec<Reach>,
    pub(crate) cpu: Duration,
    /// The time after which a mutant is taken to hang.
    pub(crate) patience: Duration,
}

impl<'a> MutatedProgram<'a> {
    /// Why a program cannot be mutated, if it cannot.
    pub(crate) fn obstacle(built: &BuiltProgram) -> Option<String> {
        match &built.facts.main_source {
            Some(source) if source.text.len() > MAX_MUTATED_BYTES => {
                Some(format!("its source is longer than {} KiB", MAX_MUTATED_BYTES >> 10))
            }
            Some(source) if grammar_of(built, source).is_some() => None,
            _ => Some("only source files in C, C++, Java, Python and Rust can be mutated".into()),
        }
    }

    /// The schema is tried on `example`, which the program must pass.
    pub(crate) fn build(
        original: SubmissionRunner<'a>,
        invocation: &'a Invocation,
        example: &TestInput<'_>,
    ) -> Result<Self> {
        let built = original.built;
        let source = built.facts.main_source.as_ref();
        let Some((source, grammar)) = source.and_then(|it| Some((it, grammar_of(built, it)?)))
        else {
            return Err(
                Error::usage(Self::obstacle(built).unwrap_or_default()).about(&invocation.name)
            );
        };
        let found = mutants_of(&source.text, grammar);
        let (count, step) = (found.len(), found.len().div_ceil(MAX_MUTANTS).max(1));
        let mutants = found.into_iter().step_by(step).collect();
        let mut program = Self {
            original,
            invocation,
            source,
            mutants,
            left_out: 0,
            schema: None,
            own_builds: Vec::new(),
        };
        program.schema = program.build_schema(grammar)?;
        if program.schema.is_none() || program.probe(example)?.is_none() {
            program.give_up_schema();
        }
        program.limit_own_builds();
        program.left_out = count - program.mutants.len();
        program.own_builds = program.mutants.iter().map(|_| OnceLock::new()).collect();
        Ok(program)
    }

    fn judge(&self) -> &'a Judge {
        self.original.judge
    }

    fn compile(&self, text: String) -> Result<Result<BuiltProgram, CompileError>> {
        let mutated = Invocation { mutated_source: Some(text.into()), ..self.invocation.clone() };
        build_program(&self.judge().build, &mutated, Side::Submission)
    }

    /// The switchable mutants come first, so that dropping others changes no number.
    fn build_schema(&mut self, grammar: Grammar) -> Result<Option<BuiltProgram>> {
        for attempt in 0..MAX_ATTEMPTS {
            self.mutants.sort_by_key(|mutant| !mutant.is_switchable());
            let schema = Schema::new(&self.source.text, grammar, &self.mutants);
            let message = match self.compile(schema.text.clone())? {
                Ok(built) => return Ok(Some(built)),
                Err(CompileError(message)) => message,
            };
            let lines = lines_named(&message, &files::name_of(&self.source.path));
            let suspects = schema.suspects(&lines, 2 << attempt);
            if suspects.is_empty() {
                break;
            }
            suspects.into_iter().for_each(|suspect| self.mutants[suspect].simplify());
        }
        Ok(None)
    }

    fn give_up_schema(&mut self) {
        self.schema = None;
        if self.mutants.iter().any(Mutant::is_switchable) {
            let name = text::line(&self.invocation.name);
            self.judge()
                .events()
                .warn(&format!("the mutants of {name} cannot share a build, so few are tried"));
        }
        for mutant in &mut self.mutants {
            while mutant.is_switchable() {
                mutant.simplify();
            }
        }
    }

    /// Those outside any function change the most, so they are kept first.
    fn limit_own_builds(&mut self) {
        let alone = self.mutants.split_off(self.mutants.partition_point(Mutant::is_switchable));
        let (mut kept, local): (Vec<_>, Vec<_>) =
            alone.into_iter().partition(|it| it.function.is_none());
        let step = local.len().div_ceil(MAX_OWN_BUILDS.saturating_sub(kept.len()).max(1)).max(1);
        kept.extend(local.into_iter().step_by(step));
        self.mutants.extend(kept.into_iter().take(MAX_OWN_BUILDS));
    }

    /// The mutant as a person would write it. `None` if it does not compile.
    pub(crate) fn build_alone(&self, mutant: usize) -> Result<Option<BuiltProgram>> {
        Ok(self.compile(self.mutants[mutant].applied_to(&self.source.text))?.ok())
    }

    /// The build that holds the mutant, which is made if need be. `None` if it does not compile.
    pub(crate) fn build_of(&self, mutant: usize) -> Result<Option<&BuiltProgram>> {
        if self.mutants[mutant].is_switchable() {
            return Ok(self.schema.as_ref());
        }
        let built = self.own_builds[mutant].get_or_init(|| self.build_alone(mutant));
        built.as_ref().map(Option::as_ref).map_err(Error::clone)
    }

    pub(crate) fn has_failed_to_compile(&self, mutant: usize) -> bool {
        matches!(self.own_builds[mutant].get(), Some(Ok(None)))
    }

    fn run_once(
        &self,
        built: &BuiltProgram,
        switch: &Switch,
        test: &TestInput<'_>,
        time: Duration,
    ) -> Result<TestResult> {
        let mut runner = SubmissionRunner::new(self.judge(), built, time);
        (runner.limits.time, runner.switch) = (time, Some(switch));
        runner.run_passes(test, Concurrency::Shared)
    }

    /// `None` if the program fails with no mutant on, so that the input says nothing of them.
    pub(crate) fn probe(&self, test: &TestInput<'_>) -> Result<Option<Probe>> {
        let (limit, switch) = (self.original.limits.time, Switch::to(None));
        let built = self.schema.as_ref().unwrap_or(self.original.built);
        let result = self.run_once(built, &switch, test, limit * SCHEMA_SLOWDOWN)?;
        if !result.passed() {
            return Ok(None);
        }
        let mut reach = switch.reach(self.mutants.len());
        let switched = || self.mutants.iter().zip(&reach).filter(|(it, _)| it.is_switchable());
        let watched: HashSet<_> = switched().filter_map(|(it, _)| it.function).collect();
        let entered: HashSet<_> = switched()
            .filter(|(_, reach)| **reach != Reach::Missed)
            .filter_map(|(it, _)| it.function)
            .collect();
        // One with a build of its own goes by the others in its function.
        for (mutant, reach) in
            self.mutants.iter().zip(&mut reach).filter(|(it, _)| !it.is_switchable())
        {
            let is_missed =
                mutant.function.is_some_and(|it| watched.contains(&it) && !entered.contains(&it));
            *reach = if is_missed { Reach::Missed } else { Reach::Affected };
        }
        let cpu = result.outcome.cpu;
        Ok(Some(Probe {
            reach,
            cpu,
            patience: (cpu * HANG_FACTOR + HANG_MARGIN).min(limit.max(cpu * 2)),
        }))
    }

    /// AC if it does not compile, and JE if its output is too much for the checker.
    pub(crate) fn verdict(
        &self,
        mutant: usize,
        test: &TestInput<'_>,
        time: Duration,
    ) -> Result<Verdict> {
        let Some(built) = self.build_of(mutant)? else { return Ok(Verdict::Ac) };
        match self.run_once(built, &Switch::to(Some(mutant)), test, time) {
            Err(error) if error.is_judges() && !error.is_fatal() => {
                self.judge()
                    .events()
                    .warn(&format!("on the output of a mutant, {}", error.brief()));
                Ok(Verdict::Je)
            }
            result => Ok(result?.verdict),
        }
    }

    /// Under the problem's own time limit.
    pub(crate) fn patient_verdict(
        &self,
        mutant: usize,
        test: &TestInput<'_>,
        probe: &Probe,
    ) -> Result<Verdict> {
        self.verdict(mutant, test, self.original.limits.time.max(probe.patience))
    }

    /// Ends the processes that are kept for a mutant's further runs.
    pub(crate) fn release(&self, mutant: usize) {
        if let Some(Ok(Some(built))) = self.own_builds[mutant].get() {
            built.program.release_idle();
        }
    }
}

fn grammar_of(built: &BuiltProgram, source: &MainSource) -> Option<Grammar> {
    match built.syntax {
        Syntax::C if source.path.extension().is_some_and(|it| it == "c") => Some(Grammar::C),
        Syntax::C => Some(Grammar::Cpp),
        Syntax::Java => Some(Grammar::Java),
        Syntax::Python => Some(Grammar::Python),
        Syntax::Rust => Some(Grammar::Rust),
        _ => None,
    }
}

/// Every `FILE:LINE` in a compiler's message.
fn lines_named(message: &str, file: &str) -> Vec<usize> {
    let marker = format!("{file}:");
    let places = message.split(&marker).skip(1);
    places
        .filter_map(|rest| rest.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok())
        .collect()
}
