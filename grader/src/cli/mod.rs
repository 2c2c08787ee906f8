//! The command line: parses it once into typed options, and maps the outcome to an exit code.

mod args;
mod context;
mod dispatch;
mod operands;
mod options;
mod outputs;
mod shared_args;
mod values;

pub(crate) use self::dispatch::run_command_line;
