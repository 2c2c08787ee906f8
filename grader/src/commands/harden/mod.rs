//! `harden`: adds the fewest cases that catch what gets past the others.

mod choice;
mod command;
mod extremes;
mod first_suite;
mod places;
mod purpose;
mod redundant;
mod write;

pub(crate) use self::command::{HardenOptions, harden};
