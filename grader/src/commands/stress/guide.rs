//! Lets the submission and the reference guide the search, by traced builds of them.

use std::time::Duration;

use super::tester::Tester;
use crate::judge::{TracedProgram, can_trace};
use crate::model::Event;
use crate::run::Trace;
use crate::util::{Result, text};

/// A traced build is this many times as slow, at most.
const SLOWDOWN: u32 = 10;

#[derive(Default)]
pub(super) struct Guide {
    submission: Option<TracedProgram>,
    reference: Option<TracedProgram>,
}

/// Of one input.
#[derive(Default)]
pub(super) struct Traces {
    pub(super) submission: Option<Trace>,
    pub(super) reference: Option<Trace>,
}

impl Guide {
    /// Builds what can be traced, and keeps what traces each of `probes` in the same way twice.
    pub(super) fn build(tester: &Tester<'_>, probes: &[&[u8]]) -> Result<Self> {
        let judge = tester.judge;
        let of_submission = || {
            if !can_trace(judge, tester.runner.built) {
                return Ok(None);
            }
            let traced = TracedProgram::of_submission(judge, tester.submission)?;
            if_steady(tester, &tester.submission.name, traced, probes)
        };
        let of_reference = || match judge.reference_program() {
            Some(reference) if !tester.options.slowest && can_trace(judge, reference.built()?) => {
                let traced = TracedProgram::of_reference(reference)?;
                if_steady(tester, &reference.invocation.name, traced, probes)
            }
            _ => Ok(None),
        };
        let (submission, reference) = rayon::join(of_submission, of_reference);
        Ok(Self { submission: submission?, reference: reference? })
    }

    pub(super) fn counts_work(&self) -> bool {
        self.submission.is_some()
    }

    pub(super) fn trace(&self, tester: &Tester<'_>, input: &[u8]) -> Result<Traces> {
        let trace = |program: &Option<TracedProgram>| match program {
            Some(program) => program.trace(tester.judge, input, patience(tester)),
            None => Ok(None),
        };
        Ok(Traces { submission: trace(&self.submission)?, reference: trace(&self.reference)? })
    }
}

fn patience(tester: &Tester<'_>) -> Duration {
    tester.patience() * if tester.options.slowest { SLOWDOWN } else { 1 }
}

/// A trace that differs from run to run would make the search differ too.
fn if_steady(
    tester: &Tester<'_>,
    name: &str,
    program: Option<TracedProgram>,
    probes: &[&[u8]],
) -> Result<Option<TracedProgram>> {
    let mut fault = program.is_none().then_some("it does not compile with tracing");
    for (program, probe) in
        program.iter().flat_map(|it| probes.iter().map(move |probe| (it, probe)))
    {
        let trace = || program.trace(tester.judge, probe, patience(tester));
        fault = match (trace()?, tester.warm_starts().without(trace)?) {
            (Some(first), Some(second)) if first == second => continue,
            (Some(_), Some(_)) => Some("its runs on one input differ"),
            _ => Some("it leaves no trace"),
        };
        break;
    }
    let Some(fault) = fault else { return Ok(program) };
    let note = format!("{} does not guide the search, since {fault}", text::line(name));
    tester.judge.events().emit(&Event::Note(&note)).map(|()| None)
}
