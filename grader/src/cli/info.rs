//! The commands that only tell.

use std::path::Path;

use clap::CommandFactory;
use countercase_generator::{Builtin, Family, builtins};

use super::args::Cli;
use super::{plain_context, print_data, say};
use crate::error::{Exit, Result};
use crate::problem::{Overrides, Problem, languages};
use crate::report::terminal::{Cell, DOUBTFUL, GOOD, STRONG, Table, paint};
use crate::run::{Stderr, protections};
use crate::{pool, text};

pub(super) fn list(problem: Option<&Path>) -> Result<Exit> {
    let context = plain_context();
    let Some(named) = problem else {
        let described =
            builtins().iter().map(|&builtin| heading(builtin) + &families(builtin.families()));
        return say(&context, &described.collect::<Vec<_>>().join("\n")).map(|()| Exit::Passed);
    };
    let problem = Problem::load(&context, named, &Overrides::default())?;
    let inputs =
        problem.inputs().ok_or_else(|| problem.lacks("families", "an input.spec gives it some"))?;
    let mut shown = problem.builtin.map(heading).unwrap_or_default() + &families(inputs.families());
    if let Some(builtin) = problem.builtin {
        shown += &format!(
            "\n{}",
            listing(
                "objective",
                builtin.objectives().iter().map(|objective| [objective.name, objective.about])
            )
        );
        shown += &format!(
            "\n{}",
            listing(
                "mistake",
                builtin.mistakes().iter().map(|mistake| [&*mistake.name, &mistake.about])
            )
        );
    }
    say(&context, &shown).map(|()| Exit::Passed)
}

fn heading(builtin: &dyn Builtin) -> String {
    let facts = builtin.facts();
    format!(
        "{} ({}): {}; {}, {} MiB\n",
        paint(STRONG, facts.name),
        facts.alias,
        facts.title,
        text::time(facts.time_limit),
        facts.memory_mib
    )
}

fn families(all: Vec<Family>) -> String {
    listing("family", all.iter().map(|family| [family.name, family.about]))
}

fn listing<'a>(kind: &str, rows: impl Iterator<Item = [&'a str; 2]>) -> String {
    let mut table = Table::new(&[kind, ""]);
    rows.for_each(|row| table.row(row.map(Cell::from)));
    table.render().lines().map(|line| format!("  {line}\n")).collect()
}

pub(super) fn doctor() -> Result<Exit> {
    let context = plain_context();
    let languages = languages(None, None)?;
    let state = |is_there: bool| {
        if is_there { Cell::styled(GOOD, "yes") } else { Cell::styled(DOUBTFUL, "no") }
    };
    let mut sorted: Vec<_> = languages.all().iter().collect();
    sorted.sort_by_key(|language| &language.name);
    let rows = pool::map(sorted.into_iter(), |language| {
        let tools = language
            .tools()
            .into_iter()
            .map(|tool| context.tools.find(tool))
            .collect::<Result<Vec<_>>>();
        let detail = match tools.as_ref().map(|tools| tools.first()) {
            Ok(Some(tool)) => {
                let mut replies = ["--version", "version"]
                    .into_iter()
                    .map(|word| tool.ask(&[word], Stderr::IntoStdout));
                let version = replies.find_map(Result::transpose).transpose()?.unwrap_or_default();
                format!(
                    "{} ({})",
                    version.lines().next().unwrap_or_default(),
                    text::path(&tool.path)
                )
            }
            Ok(None) => String::new(),
            Err(error) if language.install.is_empty() => error.to_string(),
            Err(_) => format!("install {}", language.install),
        };
        let extensions = language
            .extensions
            .iter()
            .map(|extension| format!(".{extension}"))
            .collect::<Vec<_>>()
            .join(" ");
        Ok([language.name.as_str().into(), state(tools.is_ok()), extensions.into(), detail.into()])
    })?;
    let mut compilers = Table::new(&["language", "found", "extensions", "compiler"]);
    rows.into_iter().for_each(|row| compilers.row(row));
    let mut guards = Table::new(&["on", "protection against", "needs"]);
    protections().iter().for_each(|protection| {
        guards.row([state(protection.available), protection.guards.into(), protection.needs.into()])
    });
    let cache = text::path(context.store.root()?);
    say(&context, &format!("{}\n{}\ncache: {cache}\n", compilers.render(), guards.render()))
        .map(|()| Exit::Passed)
}

pub(super) fn completions(shell: clap_complete::Shell) -> Result<Exit> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "countercase", &mut script);
    print_data(&plain_context(), &script)
}
