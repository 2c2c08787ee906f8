//! A judge, stress tester and test-data generator for competitive programming.
//!
//! This crate is the `countercase` command, and its interface is the command line: the commands,
//! flags, exit codes and JSON that the manual describes. For maps, input specs and shrinking as a
//! library, see `countercase-generator` and `countercase-solver`.
//!
//! ```
//! use countercase::Exit;
//!
//! assert_eq!(countercase::run(["countercase", "sample", "log", "--size", "5"]), Exit::Passed);
//! assert_eq!(countercase::run(["countercase", "sample", "lgo"]), Exit::Usage);
//! ```

mod build;
mod cli;
mod commands;
mod formats;
mod judge;
mod model;
mod render;
mod run;
mod util;

use std::ffi::OsString;

pub use util::Exit;

/// Runs one command line, whose first word is the program's name, and prints as the command does.
///
/// It takes over Ctrl-C and SIGTERM. To run other programs it starts the current executable again,
/// so that executable's `main` must hand its own arguments to this function.
pub fn run(arguments: impl IntoIterator<Item = impl Into<OsString>>) -> Exit {
    let arguments: Vec<OsString> = arguments.into_iter().map(Into::into).collect();
    if arguments.get(1).is_some_and(|first| first == run::SUPERVISE) {
        // It ends when the grader hangs up, which reaches it as an error.
        let _ = run::supervise();
        return Exit::Passed;
    }
    cli::run_command_line(&arguments)
}
