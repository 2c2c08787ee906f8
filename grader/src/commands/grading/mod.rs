//! Grades a submission over many cases, for `grade`, `strength`, `verify` and the time limit.

mod cases;
mod diagnose;
mod jury;
mod rerun;
mod round;

pub(crate) use self::cases::{answerable_cases, is_answerable, shared_cases};
pub(crate) use self::diagnose::{Suspects, diagnose_graded};
pub(crate) use self::jury::{JuryGrader, JuryRun, RunState, problem_time_limit};
pub(crate) use self::rerun::RerunCommand;
pub(crate) use self::round::{GradingRound, StopPolicy};
