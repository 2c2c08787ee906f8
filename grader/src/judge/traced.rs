//! A second build of a submission or a reference, which tells where it goes. It never gives a verdict.

use std::time::Duration;

use super::jury_program::JuryProgram;
use super::problem::Judge;
use super::submission::SubmissionRunner;
use crate::build::{BuiltProgram, Side, Syntax, build_program};
use crate::model::{Invocation, RunLimits};
use crate::run::{RunOptions, Stderr, Trace, can_start_warm};
use crate::util::Result;

pub(crate) enum TracedProgram {
    Submission(Box<BuiltProgram>),
    Reference(Box<JuryProgram>),
}

/// Whether a program that was built like this can be traced on this system.
pub(crate) fn can_trace(judge: &Judge, built: &BuiltProgram) -> bool {
    let runs_alone = !judge.problem.is_interactive() && judge.problem.judging.passes == 1;
    runs_alone && can_start_warm() && matches!(built.syntax, Syntax::C | Syntax::Rust)
}

impl TracedProgram {
    /// `None` if it does not compile that way.
    pub(crate) fn of_submission(judge: &Judge, submission: &Invocation) -> Result<Option<Self>> {
        let traced = Invocation { is_traced: true, ..submission.clone() };
        let built = build_program(&judge.build, &traced, Side::Submission)?;
        Ok(built.ok().map(|built| Self::Submission(Box::new(built))))
    }

    /// `None` if it does not compile that way.
    pub(crate) fn of_reference(reference: &JuryProgram) -> Result<Option<Self>> {
        let traced = reference.traced();
        match traced.built() {
            Ok(_) => Ok(Some(Self::Reference(Box::new(traced)))),
            Err(error) if error.is_fatal() => Err(error),
            Err(_) => Ok(None),
        }
    }

    /// `None` if the run did not end well within `cpu`.
    pub(crate) fn trace(
        &self,
        judge: &Judge,
        input: &[u8],
        cpu: Duration,
    ) -> Result<Option<Trace>> {
        let outcome = match self {
            Self::Submission(built) => {
                SubmissionRunner::new(judge, built, cpu).run_unjudged(input)?.outcome
            }
            Self::Reference(program) => {
                let RunLimits { memory_mib, output_bytes, .. } = program.limits;
                let options = RunOptions::new(RunLimits::generous(cpu, memory_mib, output_bytes));
                let options = RunOptions { stderr: Stderr::KeepMebibyte, ..options };
                let arguments = &judge.problem.data.settings.arguments;
                program.run_among(None, &options.with_arguments(arguments), input)?.outcome
            }
        };
        Ok(Trace::of(&outcome))
    }
}
