//! Sets up a command's context: the real runner, the user's cache, and the reporters asked for.

use std::path::Path;
use std::sync::Arc;

use super::shared_args::ReportArgs;
use crate::build::{Context, Languages, Settings};
use crate::model::{EventSink, Reporter};
use crate::render::{Console, DocumentReporter, GitHubReporter, TerminalReporter};
use crate::run::SupervisedRunner;
use crate::util::magic::looks_runnable;
use crate::util::{Cache, Error, Result, files, refuse};

/// For a command that writes reports.
pub(super) fn reporting_context(settings: Settings, reports: &ReportArgs) -> Result<Arc<Context>> {
    for path in &settings.allow_read {
        files::real_path(path).map_err(|error| error.about("--allow-read"))?;
    }
    let documents = reports.documents();
    let console = console_beside(&documents)?;
    let mut reporters: Vec<Box<dyn Reporter>> =
        vec![Box::new(TerminalReporter::new(console, reports.verbose))];
    if let Some(github) = GitHubReporter::detect(console) {
        reporters.push(Box::new(github));
    }
    for document in documents {
        reporters.push(Box::new(document));
    }
    Ok(new_context(settings, reporters))
}

/// For a command that only prints its result.
pub(super) fn plain_context() -> Arc<Context> {
    new_context(Settings::default(), vec![Box::new(TerminalReporter::new(Console::Stdout, false))])
}

fn new_context(settings: Settings, reporters: Vec<Box<dyn Reporter>>) -> Arc<Context> {
    Arc::new(Context::new(
        settings,
        Cache::from_environment(),
        Arc::new(SupervisedRunner::with_raised_limits()),
        EventSink::new(reporters),
    ))
}

/// Checks where the reports are to go, and gives the stream that is left for people.
fn console_beside(documents: &[DocumentReporter]) -> Result<Console> {
    for DocumentReporter { path, .. } in documents {
        if path.is_dir() {
            return Err(Error::bad_file(path, "this is a folder; give the report a file name"));
        }
        refuse_to_overwrite_program(path)?;
    }
    match documents.iter().filter(|document| document.takes_stdout()).count() {
        0 => Ok(Console::Stdout),
        1 => Ok(Console::Stderr),
        _ => refuse!("only one report can go to standard output"),
    }
}

/// When an option's file name is forgotten, it takes the submission's.
pub(super) fn refuse_to_overwrite_program(target: &Path) -> Result<()> {
    if target.is_file()
        && (Languages::built_in().by_extension(target).is_some() || looks_runnable(target))
    {
        return Err(Error::bad_file(
            target,
            "this is a program, so it is not overwritten; is a file name missing?",
        ));
    }
    Ok(())
}
