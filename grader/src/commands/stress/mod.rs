//! `stress` and `shrink`: search for a failing input, and make it small.

mod candidate;
mod command;
mod confirm;
mod counterexample;
mod learnt;
mod options;
mod progress;
mod reach;
mod reference_check;
mod sequence;
mod shrink;
mod slowest;
mod store;
mod stress_loop;
mod tester;
#[cfg(test)]
mod tests;

pub(crate) use self::command::{stress, stress_on_save};
pub(crate) use self::options::StressOptions;
