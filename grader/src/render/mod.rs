//! Turns events and reports into what people and other tools read. It knows only the model.

mod console;
mod document;
mod github;
mod html;
mod junit;
mod mutants;
mod picture;
mod style;
mod summary;
mod table;
mod terminal;

pub(crate) use self::console::{Console, print_error};
pub(crate) use self::document::{DocumentFormat, DocumentReporter};
pub(crate) use self::github::GitHubReporter;
pub(crate) use self::picture::{Pace, ShowMode, Speed, show_scene};
pub(crate) use self::terminal::TerminalReporter;
