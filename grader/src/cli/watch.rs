//! `grade --watch`: grades again whenever a source or a case is saved.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use notify::{RecursiveMode, Watcher};

use super::args::GradeArgs;
use super::{complain, finish, judging};
use crate::context::Context;
use crate::digest::{Digest, Key};
use crate::engine::grade;
use crate::error::{Error, Exit, Result};
use crate::problem::{CONFIG_FILE, PACKAGE_FILE, SPEC_FILE};
use crate::report::{Body, Event};
use crate::{files, interrupt};

/// A save can be several writes and a rename; this much quiet means that it is over.
const QUIET: Duration = Duration::from_millis(80);

pub(super) fn watch(
    context: &Arc<Context>,
    args: &GradeArgs,
    mut options: grade::Options,
) -> Result<Exit> {
    let failed = |error: notify::Error| Error::Judge(format!("cannot watch for changes: {error}"));
    let (sender, changes) = mpsc::channel();
    let mut watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
        if !event.is_ok_and(|event| event.kind.is_access()) {
            let _ = sender.send(());
        }
    })
    .map_err(failed)?;
    let mut watched: BTreeSet<PathBuf> = args.submissions.iter().cloned().collect();
    for round in 0.. {
        let loaded = judging::grading(context, args);
        if let Ok((problem, submissions)) = &loaded {
            let own = problem.folder.iter().flat_map(|folder| {
                [CONFIG_FILE, PACKAGE_FILE, SPEC_FILE].map(|name| folder.join(name))
            });
            let parts = problem.reference.iter().filter_map(|reference| reference.part()).chain(
                problem.checkers.iter().chain(&problem.interactor).map(|checker| &checker.part),
            );
            let programs = submissions.iter().chain(parts.map(|part| &part.invocation));
            watched.extend(
                programs
                    .flat_map(|program| problem.bench.workshop.files_of(context, program))
                    .chain(own),
            );
            let data = problem
                .suite()
                .into_iter()
                .flat_map(|suite| &suite.cases)
                .flat_map(|case| [Some(&case.input), case.answer.as_ref()]);
            watched.extend(data.filter_map(|data| data?.path()).map(PathBuf::from));
        }
        // An editor that saves by rename replaces the file, so its folder is what must be watched.
        let folders: BTreeSet<_> = watched
            .iter()
            .map(|path| if path.is_dir() { path } else { files::folder_of(path) })
            .collect();
        for folder in folders.iter().filter(|folder| folder.is_dir()) {
            watcher.watch(folder, RecursiveMode::NonRecursive).map_err(failed)?;
        }
        let snapshot = || snapshot(&watched, &folders);
        let before = snapshot();
        match loaded
            .and_then(|(problem, submissions)| grade::grade(&problem, &submissions, &options))
        {
            Ok(report) => {
                finish(context, &report)?;
                if let Body::Grade(grade) = &report.body
                    && grade.submissions.iter().any(|run| !run.cases.is_empty())
                {
                    options.first = grade
                        .submissions
                        .iter()
                        .flat_map(|run| run.failures())
                        .map(|case| case.name.clone())
                        .collect();
                }
            }
            Err(error) if round == 0 || error.ends_everything() => return Err(error),
            Err(error) => complain(&error),
        }
        context.store.prune();
        context.emit(&Event::Idle)?;
        context.emit(&Event::Note("\nwatching for changes; Ctrl-C stops"))?;
        while snapshot() == before {
            await_change(&changes)?;
        }
    }
    Ok(Exit::Passed)
}

/// Changes when a watched file does, or when a case or a program appears; not for a report or a swap file.
fn snapshot(watched: &BTreeSet<PathBuf>, folders: &BTreeSet<&Path>) -> Digest {
    let listed = folders.iter().flat_map(|&folder| {
        let entries = files::entries(folder).unwrap_or_default();
        entries.into_iter().filter(move |path| {
            files::extension_of(path) == "in"
                || watched.contains(folder)
                    && !path.is_dir()
                    && !["json", "xml", "html"].contains(&&*files::extension_of(path))
        })
    });
    watched
        .iter()
        .filter(|path| !path.is_dir())
        .cloned()
        .chain(listed)
        .fold(Key::new("watch"), |key, path| key.stamp(&path))
        .finish()
}

fn await_change(changes: &Receiver<()>) -> Result<()> {
    while changes.recv_timeout(QUIET).is_err() {
        interrupt::check()?;
    }
    // A folder that is never quiet must not hold the next round off for ever.
    for _ in (0..50).take_while(|_| changes.recv_timeout(QUIET).is_ok()) {}
    interrupt::check()
}
