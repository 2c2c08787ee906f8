//! The verdict for the way in which a run ended, before its output is looked at.

use crate::build::Syntax;
use crate::model::{RunLimits, Verdict};
use crate::run::{ExitStatus, LimitExceeded, Outcome};
use crate::util::text;

/// What runtimes say when they give up on an allocation, before resident memory shows it.
const OUT_OF_MEMORY: [&str; 5] = [
    "OutOfMemoryError",
    "std::bad_alloc",
    "MemoryError",
    "heap out of memory",
    "memory allocation of",
];

const ACCESS_DENIED: [&str; 5] =
    ["Permission denied", "EACCES", "No module named", "Cannot find module", ": not found"];

pub(super) struct ExitFailure {
    pub(super) verdict: Verdict,
    pub(super) message: String,
}

/// `None` if only the output is left to judge. `limits` are the stated ones, which a run may
/// overshoot before it is stopped.
pub(super) fn exit_failure(outcome: &Outcome, limits: &RunLimits) -> Option<ExitFailure> {
    let verdict = match outcome.exceeded {
        Some(LimitExceeded::Memory) => Verdict::Mle,
        Some(LimitExceeded::Output) => Verdict::Ole,
        Some(LimitExceeded::Cpu | LimitExceeded::Wall) => Verdict::Tle,
        Some(LimitExceeded::Scratch | LimitExceeded::Tasks | LimitExceeded::Cancelled) => {
            Verdict::Re
        }
        None if outcome.cpu > limits.cpu => {
            let [took, over, limit] =
                [outcome.cpu, outcome.cpu - limits.cpu, limits.cpu].map(text::time);
            let message = format!("took {took} of CPU time, {over} over the limit of {limit}");
            return Some(ExitFailure { verdict: Verdict::Tle, message });
        }
        None if outcome.status == ExitStatus::Exited(0) => return None,
        None if let Some(sign) = sign_in_stderr(outcome, &OUT_OF_MEMORY) => {
            let message =
                format!("ran out of memory ({sign}) under a limit of {} MiB", limits.memory_mib);
            return Some(ExitFailure { verdict: Verdict::Mle, message });
        }
        None => Verdict::Re,
    };
    Some(ExitFailure { verdict, message: outcome.describe(limits) })
}

/// Advice for a confined program that crashed, if confinement is the likely cause.
pub(super) fn confinement_hint(outcome: &Outcome, syntax: Syntax) -> &'static str {
    if syntax == Syntax::Java
        && sign_in_stderr(outcome, &["Could not find or load main class"]).is_some()
    {
        "; name the folder of its classes with -cp"
    } else if sign_in_stderr(outcome, &ACCESS_DENIED).is_some() {
        "; it is confined, and --allow-read PATH lets it read more"
    } else {
        ""
    }
}

fn sign_in_stderr(outcome: &Outcome, signs: &[&'static str]) -> Option<&'static str> {
    signs
        .iter()
        .copied()
        .find(|sign| memchr::memmem::find(&outcome.stderr_tail, sign.as_bytes()).is_some())
}
