//! A package whose data BAPCtools makes from `generators/generators.yaml`.

mod case;
mod count;
mod programs;
mod reader;
#[cfg(test)]
mod tests;
mod tree;

pub(super) use self::reader::{GENERATORS_FILE, languages, read};
