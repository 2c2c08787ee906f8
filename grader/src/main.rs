//! The `countercase` command.

fn main() -> std::process::ExitCode {
    countercase::run(std::env::args_os()).into()
}
