//! The command line: parses it, hands typed options to the engine, and maps the outcome to an exit code.

mod args;
mod authoring;
mod info;
mod inputs;
mod judging;
mod options;
mod show;
mod watch;

use std::ffi::OsString;
use std::path::Path;
use std::sync::Arc;

use clap::{CommandFactory, FromArgMatches};

use self::args::{Cli, Command};
use self::options::ReportArgs;
use crate::build::{Languages, looks_runnable};
use crate::context::{Context, Settings};
use crate::error::{Error, Exit, Result, refuse};
use crate::report::terminal::{BAD, Console, Terminal};
use crate::report::{Event, GitHub, Report, Reporter, stdout_failed};
use crate::{files, interrupt, text};

pub(crate) fn run(arguments: &[OsString]) -> Exit {
    if let Some(outcome) = inputs::solve_at_once(arguments) {
        return conclude(outcome);
    }
    let parsed = Cli::command()
        .try_get_matches_from(arguments)
        .and_then(|matches| Ok((Cli::from_arg_matches(&matches)?, matches)));
    let outcome = match parsed {
        Ok((cli, matches)) => {
            let judging_words = matches
                .subcommand()
                .map(|(_, own)| options::judging_words(own))
                .unwrap_or_default();
            start(&cli, judging_words)
        }
        Err(usage) => return explain(&usage, arguments),
    };
    conclude(outcome)
}

fn conclude(outcome: Result<Exit>) -> Exit {
    // Whatever failed after an interrupt failed because of it.
    interrupt::check().and(outcome).unwrap_or_else(|error| {
        complain(&error);
        error.exit()
    })
}

fn complain(error: &Error) {
    if !error.ends_everything() {
        Console::complain(BAD, "error", &error.to_string());
    }
}

/// Prints help or a usage error. clap repeats the user's words, which must stay text.
fn explain(usage: &clap::Error, arguments: &[OsString]) -> Exit {
    let is_plain = |word: &OsString| word.to_str().is_some_and(|word| text::line(word) == word);
    let rendered = usage.render();
    let message = if arguments.iter().all(is_plain) {
        rendered.ansi().to_string()
    } else {
        text::block(&rendered.to_string())
    };
    let (console, exit) = if usage.use_stderr() {
        (Console::Stderr, Exit::Usage)
    } else {
        (Console::Stdout, Exit::Passed)
    };
    console.print(&message).map_or_else(|error| error.exit(), |()| exit)
}

fn start(cli: &Cli, judging_words: Vec<OsString>) -> Result<Exit> {
    interrupt::install()?;
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(cli.jobs.map_or(0, usize::from))
        .stack_size(16 << 20)
        .build();
    let pool = pool.map_err(|error| Error::Judge(format!("cannot start the workers: {error}")))?;
    pool.install(|| match &cli.command {
        Command::Grade(args) => judging::grade(args, judging_words),
        Command::Stress(args) => judging::stress(args, judging_words),
        Command::Shrink(args) => judging::shrink(args, judging_words),
        Command::Strength(args) => judging::strength(args),
        Command::Verify(args) => judging::verify(args),
        Command::Merge(args) => judging::merge(args),
        Command::Generate(args) => authoring::generate(args),
        Command::Init(args) => authoring::init(args),
        Command::Export(args) => authoring::export(args),
        Command::Sample(args) => inputs::sample(args),
        Command::Search(args) => inputs::search(args),
        Command::Solve(args) => inputs::solve(args),
        Command::Validate(args) => inputs::validate(args),
        Command::Show(args) => show::show(args),
        Command::List { problem } => info::list(problem.as_deref()),
        Command::Doctor => info::doctor(),
        Command::Completions { shell } => info::completions(*shell),
    })
}

/// For a command that writes reports.
fn context_for(settings: Settings, reports: &ReportArgs) -> Result<Arc<Context>> {
    settings.allow_read.iter().try_for_each(|path| {
        files::real_path(path).map(drop).map_err(|error| error.about("--allow-read"))
    })?;
    let documents = reports.documents();
    if let Some(folder) = documents.iter().find(|document| document.path.is_dir()) {
        return Err(Error::in_file(&folder.path, "this is a folder; give the report a file name"));
    }
    documents.iter().try_for_each(|document| spare_programs(&document.path))?;
    let console = match documents.iter().filter(|document| document.takes_stdout()).count() {
        0 => Console::Stdout,
        1 => Console::Stderr,
        _ => refuse!("only one report can go to standard output"),
    };
    let mut reporters: Vec<Box<dyn Reporter>> =
        vec![Box::new(Terminal::new(console, reports.verbose))];
    reporters.extend(GitHub::detect(console).map(|github| Box::new(github) as _));
    reporters.extend(documents.into_iter().map(|document| Box::new(document) as _));
    Ok(Arc::new(Context::new(settings, reporters)))
}

/// When an option's file name is forgotten, it takes the submission's.
fn spare_programs(target: &Path) -> Result<()> {
    if target.is_file()
        && (Languages::built_in().by_extension(target).is_some() || looks_runnable(target))
    {
        return Err(Error::in_file(
            target,
            "this is a program, so it is not overwritten; is a file name missing?",
        ));
    }
    Ok(())
}

/// For a command that prints its own result.
fn plain_context() -> Arc<Context> {
    Arc::new(Context::new(
        Settings::default(),
        vec![Box::new(Terminal::new(Console::Stdout, false))],
    ))
}

fn finish(context: &Context, report: &Report) -> Result<Exit> {
    context.emit(&Event::Finished(report)).map(|()| report.exit())
}

/// Prints text for people.
fn say(context: &Context, text: &str) -> Result<()> {
    context.emit(&Event::Idle)?;
    Console::Stdout.print(text)
}

/// Prints data: byte for byte, except that a terminal is shown its control characters.
fn print_data(context: &Context, bytes: &[u8]) -> Result<Exit> {
    context.emit(&Event::Idle)?;
    write_data(bytes)
}

fn write_data(bytes: &[u8]) -> Result<Exit> {
    use std::io::{IsTerminal, Write};
    let mut stdout = std::io::stdout().lock();
    let visible = stdout.is_terminal().then(|| text::block(&text::decode(bytes)));
    stdout
        .write_all(visible.as_ref().map_or(bytes, String::as_bytes))
        .and_then(|()| stdout.flush())
        .map_err(stdout_failed)?;
    Ok(Exit::Passed)
}

/// Short enough to type again, and exact in any reader of JSON.
fn random_seed() -> u64 {
    use std::hash::BuildHasher;
    std::hash::RandomState::new().hash_one(std::process::id()) % 1_000_000_000
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_command_has_examples_that_parse() {
        let top = Cli::command();
        top.clone().debug_assert();
        for command in top.get_subcommands().chain([&top]) {
            let help = command
                .get_after_help()
                .unwrap_or_else(|| panic!("{} has no example", command.get_name()))
                .to_string();
            for example in help.lines().skip(1) {
                let words = shlex::split(example.split(" > ").next().unwrap()).unwrap();
                assert!(Cli::command().try_get_matches_from(words).is_ok(), "{example}");
            }
        }
    }
}
