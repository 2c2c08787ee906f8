//! `harden`: adds the fewest cases that catch what gets past the others.

mod choice;
mod command;
mod effects;
mod extremes;
mod first_suite;
mod gather;
mod options;
mod places;
mod purpose;
mod redundant;
mod write;

pub(crate) use self::command::harden;
pub(crate) use self::options::HardenOptions;
