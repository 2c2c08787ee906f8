//! The programs that are taken to be right: those that are mutated, and one for a second opinion.

use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Duration;

use crate::build::{BuiltProgram, CompileError, Syntax};
use crate::judge::{GeneratedInput, Judge, MutatedProgram, SubmissionRunner, TestInput};
use crate::model::{Invocation, Verdict};
use crate::util::{Error, Result, pool, text};

/// How many are mutated, unless the user names them.
const MOST_MUTATED: usize = 3;

pub(crate) struct RightProgram {
    pub(crate) invocation: Invocation,
    pub(crate) built: BuiltProgram,
    /// The first input on which it was seen to disagree with the reference.
    pub(super) disputed: Mutex<Option<GeneratedInput>>,
}

pub(crate) struct RightPrograms {
    /// Those to mutate come first.
    pub(crate) all: Vec<RightProgram>,
    pub(super) mutated: usize,
    pub(crate) time_limit: Duration,
    pub(super) notes: Vec<String>,
}

impl RightProgram {
    pub(super) fn dispute(&self, input: &GeneratedInput) {
        pool::lock(&self.disputed).get_or_insert_with(|| input.clone());
    }
}

impl RightPrograms {
    pub(crate) fn choose(judge: &Judge, named: &[PathBuf], time_limit: Duration) -> Result<Self> {
        let mut chosen = Self { all: Vec::new(), mutated: 0, time_limit, notes: Vec::new() };
        let own = own_programs(judge);
        for path in named {
            let known = own.iter().find(|it| it.path().is_some_and(|own| is_same_file(own, path)));
            let invocation = known.cloned().unwrap_or_else(|| Invocation::of_path(path));
            let program = build(judge, invocation)?.map_err(|why| Error::bad_file(path, why))?;
            if let Some(why) = MutatedProgram::obstacle(&program.built) {
                return Err(Error::bad_file(path, why));
            }
            chosen.all.push(program);
        }
        chosen.mutated = chosen.all.len();
        let is_named = |it: &Invocation| {
            it.path().is_some_and(|own| named.iter().any(|path| is_same_file(own, path)))
        };
        let mut unused = Vec::new();
        for invocation in own.into_iter().filter(|it| !is_named(it)) {
            let wants_more = named.is_empty() && chosen.mutated < MOST_MUTATED;
            if wants_more || chosen.all.len() < 2 {
                chosen.consider(judge, invocation, wants_more)?;
            } else if named.is_empty() {
                unused.push(invocation.name);
            }
        }
        if !unused.is_empty() {
            chosen
                .notes
                .push(format!("not mutated: {}; --program chooses others", unused.join(", ")));
        }
        Ok(chosen)
    }

    fn consider(
        &mut self,
        judge: &Judge,
        invocation: Invocation,
        is_to_mutate: bool,
    ) -> Result<()> {
        let name = invocation.name.clone();
        match build(judge, invocation)? {
            Ok(program) => match MutatedProgram::obstacle(&program.built) {
                None if is_to_mutate => {
                    self.all.insert(self.mutated, program);
                    self.mutated += 1;
                }
                obstacle => {
                    self.notes.extend(
                        obstacle
                            .filter(|_| is_to_mutate)
                            .map(|why| format!("{name} is not mutated: {why}")),
                    );
                    self.all.push(program);
                }
            },
            Err(why) => self.notes.push(format!("{name} is left out: {why}")),
        }
        Ok(())
    }

    pub(super) fn runner<'a>(
        &self,
        judge: &'a Judge,
        program: &'a RightProgram,
    ) -> SubmissionRunner<'a> {
        SubmissionRunner::new(judge, &program.built, self.time_limit)
    }

    /// Whether two of them, run cold, accept the answer. One that does not is noted. Only the
    /// second may be too slow.
    pub(super) fn agree(
        &self,
        judge: &Judge,
        input: &GeneratedInput,
        test: &TestInput<'_>,
    ) -> Result<bool> {
        for (place, program) in self.all.iter().take(2).enumerate() {
            let run = || self.runner(judge, program).test(test);
            let verdict = judge.context().warm_starts.without(run)?.verdict;
            if verdict.is_excess() {
                let name = text::line(&program.invocation.name);
                judge.events().warn(&format!(
                    "{name} gets {verdict} on a valid input; `stress` can show one"
                ));
                if place == 0 {
                    return Ok(false);
                }
            } else if verdict != Verdict::Ac {
                program.dispute(input);
                return Ok(false);
            }
        }
        Ok(true)
    }
}

fn is_same_file(first: &Path, second: &Path) -> bool {
    first.canonicalize().is_ok_and(|real| second.canonicalize().is_ok_and(|other| real == other))
}

/// The accepted submissions, the quickest to run first, or else the reference.
fn own_programs(judge: &Judge) -> Vec<Invocation> {
    let mut accepted: Vec<_> =
        judge.problem.submissions.iter().filter(|it| it.must_pass()).collect();
    accepted.sort_by_key(|submission| {
        let speed = match judge.build.languages.by_extension(&submission.path).map(|it| it.syntax) {
            Some(Syntax::C | Syntax::Rust) => 0,
            Some(Syntax::Python) => 1,
            _ => 2,
        };
        (speed, !submission.is_model_solution)
    });
    if accepted.is_empty() {
        return judge.reference_program().map(|it| it.invocation.clone()).into_iter().collect();
    }
    accepted.into_iter().map(|it| it.program.clone()).collect()
}

/// The inner error says why it cannot run here.
fn build(judge: &Judge, invocation: Invocation) -> Result<Result<RightProgram, String>> {
    Ok(match judge.build_submission(&invocation) {
        Ok(Ok(built)) => Ok(RightProgram { invocation, built, disputed: Mutex::default() }),
        Ok(Err(CompileError(message))) => Err(format!(
            "it does not compile:{}",
            text::quoted_below(&text::head(message.as_bytes(), 400))
        )),
        Err(error) if error.means_unbuildable() => Err(error.to_string()),
        Err(error) => return Err(error),
    })
}
