//! The terminal reporter: a progress line for a person, plain lines for a pipe.

mod failure;
mod mutants;
mod progress;
mod reporter;
mod reports;
mod results;
mod stress;

pub(crate) use self::reporter::TerminalReporter;
