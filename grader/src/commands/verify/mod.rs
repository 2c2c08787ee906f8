//! `verify`: every check on every problem under a folder.

mod answers;
mod command;
mod hashed;
mod inputs;
mod leniency;
mod margins;
mod plan;
mod problem;
mod strength;
mod submissions;
#[cfg(test)]
mod tests;

pub(crate) use self::command::{VerifyOptions, verify};
