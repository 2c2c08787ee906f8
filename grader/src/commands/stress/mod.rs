//! `stress` and `shrink`: search for a failing input, and make it small.

mod command;
mod counterexample;
mod options;
mod sequence;
mod shrink;
mod slowest;
mod store;
mod stress_loop;
mod tester;

pub(crate) use self::command::stress;
pub(crate) use self::options::StressOptions;
