//! `stress` and `shrink`: search for a failing input, and make it small.

mod batch;
mod budget;
mod candidate;
mod changes;
mod command;
mod confirm;
mod corpus;
mod counterexample;
mod feature;
mod goal;
mod guide;
mod hunter;
mod learnt;
mod options;
mod progress;
mod reach;
mod recipe;
mod reference_check;
mod schedule;
#[cfg(test)]
mod search_tests;
mod sequence;
mod shares;
mod shrink;
mod slowest;
mod store;
mod stress_loop;
mod tester;
#[cfg(test)]
mod tests;
mod trial;

pub(crate) use self::command::{stress, stress_on_save};
pub(crate) use self::goal::{Goal, Hit, Sighting};
pub(crate) use self::hunter::{Failure, Hunter};
pub(crate) use self::options::{Aid, StressOptions};
pub(crate) use self::tester::has_passed;
