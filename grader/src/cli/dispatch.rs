//! Runs the command that a command line names.

use std::ffi::OsString;
use std::sync::Arc;

use clap::{ArgMatches, CommandFactory, FromArgMatches};

use super::args::{Cli, Command, ShrinkArgs, StressArgs};
use super::context::{passthrough_context, plain_context, reporting_context};
use super::options::problem_options;
use super::outputs::check_document_target;
use super::shared_args::judging_words;
use crate::build::{Context, Settings};
use crate::commands;
use crate::model::Event;
use crate::render::{Console, print_error, show_scene};
use crate::util::{Error, Exit, Result, interrupt, text};

pub(crate) fn run_command_line(arguments: &[OsString]) -> Exit {
    let parsed = Cli::command()
        .try_get_matches_from(arguments)
        .and_then(|matches| Ok((Cli::from_arg_matches(&matches)?, matches)));
    let outcome = match parsed {
        Ok((cli, matches)) => run_parsed(&cli, &matches),
        Err(usage) => return explain(&usage, arguments),
    };
    // Whatever failed after an interrupt failed because of it.
    interrupt::check().and(outcome).unwrap_or_else(|error| {
        print_error(&error);
        error.exit()
    })
}

fn run_parsed(cli: &Cli, matches: &ArgMatches) -> Result<Exit> {
    interrupt::install()?;
    let words = matches.subcommand().map(|(_, own)| judging_words(own)).unwrap_or_default();
    let run = || dispatch(&cli.command, &context_for(&cli.command)?, words);
    // It runs one program once, and starting the workers would take longer than a built-in search.
    if matches!(cli.command, Command::Solve(_)) {
        return run();
    }
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(cli.jobs.map_or(0, usize::from))
        .stack_size(16 << 20)
        .build();
    pool.map_err(|error| Error::judge(format!("cannot start the workers: {error}")))?.install(run)
}

fn context_for(command: &Command) -> Result<Arc<Context>> {
    match command {
        Command::Grade(args) => reporting_context(args.judging.sandbox.settings(), &args.reports),
        Command::Stress(StressArgs { find, judging, reports, .. })
        | Command::Shrink(ShrinkArgs { find, judging, reports, .. }) => reporting_context(
            Settings { starts_warm: !find.cold, ..judging.sandbox.settings() },
            reports,
        ),
        Command::Strength(args) => {
            reporting_context(warm_if(args.mutate.mutate, args.sandbox.settings()), &args.reports)
        }
        Command::Harden(args) => {
            reporting_context(warm_if(true, args.sandbox.settings()), &args.reports)
        }
        Command::Verify(args) => reporting_context(
            Settings {
                no_cache: args.no_cache,
                ..warm_if(args.mutate.mutate, args.sandbox.settings())
            },
            &args.reports,
        ),
        Command::Merge(args) => reporting_context(Settings::default(), &args.reports),
        Command::Run(args) => passthrough_context(args.sandbox.settings()),
        Command::Infer(_) => {
            passthrough_context(Settings { starts_warm: true, ..Settings::default() })
        }
        _ => Ok(plain_context()),
    }
}

fn warm_if(makes_mutants: bool, settings: Settings) -> Settings {
    Settings { starts_warm: settings.starts_warm || makes_mutants, ..settings }
}

fn dispatch(
    command: &Command,
    context: &Arc<Context>,
    judging_words: Vec<OsString>,
) -> Result<Exit> {
    match command {
        Command::Grade(args) if args.watch => {
            commands::grade_on_save(context, args.options(judging_words)?)
        }
        Command::Grade(args) => commands::grade(context, &args.options(judging_words)?),
        Command::Stress(args) if args.watch => {
            commands::stress_on_save(context, &args.options(judging_words)?)
        }
        Command::Stress(args) => commands::stress(context, &args.options(judging_words)?),
        Command::Shrink(args) => commands::stress(context, &args.options(judging_words)?),
        Command::Run(args) if args.watch => commands::run_on_save(context, &args.options()),
        Command::Run(args) => commands::run_once(context, &args.options()),
        Command::Strength(args) => commands::strength(context, &args.options()),
        Command::Harden(args) => commands::harden(context, &args.options()),
        Command::Verify(args) => commands::verify(context, &args.options()),
        Command::Merge(args) => commands::merge(context, &args.shards),
        Command::Generate(args) => commands::generate(
            context,
            &args.programs.options(&args.problem).without_cases(),
            &args.options(),
        ),
        Command::Init(args) => commands::init(context, &args.folder, args.language()),
        Command::Export(args) => commands::export(context, &args.options()?),
        Command::Sample(args) => commands::sample(context, &args.options()),
        Command::Infer(args) => commands::infer(context, &args.options()?),
        Command::Search(args) => commands::search(context, &args.options()?),
        Command::Solve(args) => commands::solve(
            context,
            &args.programs.options(&args.problem).without_cases(),
            args.file.as_deref(),
        ),
        Command::Validate(args) => commands::validate(
            context,
            &args.programs.options(&args.problem).without_cases(),
            &args.files,
        ),
        Command::Show(args) => {
            let scene = commands::read_scene(
                context,
                &problem_options(&args.problem).without_cases(),
                &args.file,
            )?;
            if let Some(target) = &args.svg {
                check_document_target(target)?;
                commands::make_room_for_document(&context.events, target)?;
            }
            show_scene(&scene, &args.mode(), args.at).map(|()| Exit::Passed)
        }
        Command::List { problem } => commands::list(
            context,
            problem.as_deref().map(|named| problem_options(named).without_cases()).as_ref(),
        ),
        Command::Doctor => commands::doctor(context),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(*shell, &mut Cli::command(), "countercase", &mut script);
            context.events.emit(&Event::Output(&script)).map(|()| Exit::Passed)
        }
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
