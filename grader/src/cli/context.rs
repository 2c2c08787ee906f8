//! Sets up a command's context: the real runner, the user's cache, and the reporters asked for.

use std::sync::Arc;

use super::outputs::check_document_target;
use super::shared_args::ReportArgs;
use crate::build::{Context, Settings};
use crate::commands::make_room_for_document;
use crate::model::{EventSink, Reporter};
use crate::render::{Console, DocumentReporter, GitHubReporter, TerminalReporter};
use crate::run::SupervisedRunner;
use crate::util::{Cache, Result, files, refuse};

/// For a command that writes reports.
pub(super) fn reporting_context(settings: Settings, reports: &ReportArgs) -> Result<Arc<Context>> {
    check_settings(&settings)?;
    let documents = reports.documents();
    let console = console_beside(&documents)?;
    let mut reporters: Vec<Box<dyn Reporter>> =
        vec![Box::new(TerminalReporter::new(console, reports.verbose))];
    if let Some(github) = GitHubReporter::detect(console) {
        reporters.push(Box::new(github));
    }
    let targets: Vec<_> = documents.iter().map(|document| document.path.clone()).collect();
    for document in documents {
        reporters.push(Box::new(document));
    }
    let context = new_context(settings, reporters);
    targets.iter().try_for_each(|target| make_room_for_document(&context.events, target))?;
    Ok(context)
}

/// For a command that only prints its result.
pub(super) fn plain_context() -> Arc<Context> {
    new_context(Settings::default(), vec![Box::new(TerminalReporter::new(Console::Stdout, false))])
}

/// For a command whose standard output is a program's, or a spec.
pub(super) fn passthrough_context(settings: Settings) -> Result<Arc<Context>> {
    check_settings(&settings)?;
    Ok(new_context(settings, vec![Box::new(TerminalReporter::new(Console::Stderr, false))]))
}

fn check_settings(settings: &Settings) -> Result<()> {
    for path in &settings.allow_read {
        files::real_path(path).map_err(|error| error.about("--allow-read"))?;
    }
    Ok(())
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
    documents.iter().try_for_each(|document| check_document_target(&document.path))?;
    match documents.iter().filter(|document| document.takes_stdout()).count() {
        0 => Ok(Console::Stdout),
        1 => Ok(Console::Stderr),
        _ => refuse!("only one report can go to standard output"),
    }
}
