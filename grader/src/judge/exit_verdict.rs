//! The verdict for the way in which a run ended, before its output is looked at.

use crate::build::Syntax;
use crate::model::{DialogueLine, RunLimits, Speaker, Verdict};
use crate::run::{ExitStatus, LimitExceeded, Outcome};
use crate::util::text;

/// What runtimes say when they give up on an allocation, before resident memory shows it.
const OUT_OF_MEMORY: [&str; 6] = [
    "OutOfMemoryError",
    "OutOfMemoryException",
    "std::bad_alloc",
    "MemoryError",
    "heap out of memory",
    "memory allocation of",
];

/// What a program says when it may not read a file, as far as that tells it from a write.
const CANNOT_READ: [&str; 3] = ["No module named", "Cannot find module", ": not found"];
/// What it says when Landlock refuses a read or a write.
const ACCESS_DENIED: [&str; 4] =
    ["Permission denied", "permission denied", "EACCES", "AccessDeniedException"];
/// Semaphores and shared memory, which are files in `/dev/shm`.
const SHARED_MEMORY: [&str; 4] = ["SemLock", "sem_open", "shm_open", "/dev/shm"];
/// What it says when seccomp refuses a call.
const NOT_PERMITTED: [&str; 3] = ["Operation not permitted", "operation not permitted", "EPERM"];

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
        None if let Some(sign) = outcome.sign_in_stderr(&OUT_OF_MEMORY) => {
            let message =
                format!("ran out of memory ({sign}) under a limit of {} MiB", limits.memory_mib);
            return Some(ExitFailure { verdict: Verdict::Mle, message });
        }
        None => Verdict::Re,
    };
    Some(ExitFailure { verdict, message: outcome.describe(limits) })
}

/// Advice for a confined program that failed, if confinement is the likely cause.
pub(super) fn confinement_hint(outcome: &Outcome, syntax: Syntax) -> &'static str {
    let says = |signs: &[&str]| outcome.sign_in_stderr(signs).is_some();
    if syntax == Syntax::Java && says(&["Could not find or load main class"]) {
        "; name the folder of its classes with -cp"
    } else if says(&ACCESS_DENIED) && says(&SHARED_MEMORY) {
        "; confinement refuses shared memory and semaphores, and --no-sandbox allows them"
    } else if says(&NOT_PERMITTED) {
        "; confinement refuses sockets and changes to a file's mode or times, and --no-sandbox allows them"
    } else if says(&ACCESS_DENIED) {
        "; it is confined: --allow-read PATH lets it read more, \
         and --no-sandbox lets it write outside its folder"
    } else if says(&CANNOT_READ) && has_module_path(syntax) {
        "; confinement drops your environment's module path, and --no-sandbox keeps it"
    } else if says(&CANNOT_READ) {
        "; it runs confined in a scratch folder: --allow-read FILE opens a file that it names \
         by its full path, or another submission that it imports"
    } else {
        ""
    }
}

/// Advice for a dialogue that ended with both sides waiting.
pub(super) fn flushing_hint(dialogue: &[DialogueLine]) -> &'static str {
    match dialogue.last().map(|said| said.from) {
        Some(Speaker::Submission) => {
            "; it was waiting for a reply: flush the output after every line, in the interactor too"
        }
        _ => {
            "; it was waiting for input, and had sent nothing more: flush the output after every line"
        }
    }
}

fn has_module_path(syntax: Syntax) -> bool {
    let variable = match syntax {
        Syntax::Python => "PYTHONPATH",
        Syntax::JavaScript => "NODE_PATH",
        _ => return false,
    };
    std::env::var_os(variable).is_some_and(|value| !value.is_empty())
}
