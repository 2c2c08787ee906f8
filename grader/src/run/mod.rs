//! The one place that starts processes: submissions, compilers, checkers and generators alike.
//!
//! The layers above see only the traits in `runner`. `supervised` implements them with real
//! processes, and `fake` with closures for the unit tests.

mod access;
mod cause;
mod command;
#[cfg(test)]
mod fake;
mod interactive;
mod outcome;
mod platform;
mod relay;
mod runner;
mod scratch;
mod shortage;
mod sizes;
mod supervised;
mod supervisor;
mod trace;
mod transcript;
mod warm;
mod wire;

pub(crate) use self::access::{Access, HiddenPaths};
pub(crate) use self::command::{CommandSpec, Concurrency, Confinement, RunOptions, Variable};
#[cfg(test)]
pub(crate) use self::fake::{FakeCall, FakeRun, FakeRunner};
pub(crate) use self::interactive::{Interaction, InteractionEnd, run_interactive};
pub(crate) use self::outcome::{ExitStatus, LimitExceeded, Outcome};
pub(crate) use self::platform::{can_start_warm, protections};
pub(crate) use self::runner::{Lease, Program, Run, Runner};
pub(crate) use self::shortage::{MEMORY_REFUSED, Shortage as InheritedLimit};
pub(crate) use self::supervised::SupervisedRunner;
pub(crate) use self::supervisor::{SUPERVISE, supervise};
pub(crate) use self::trace::{Comparison, EdgeCount, Trace};
pub(crate) use self::warm::{SERVE_VARIABLE, ServerKind, WarmStart, WarmSwitch, hook_source};
pub(crate) use self::wire::{Role, Stderr};
