//! Does a command's work again whenever a source or a case is saved.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use notify::{RecommendedWatcher, RecursiveMode, Watcher};

use crate::build::{Context, named_paths};
use crate::commands::generate::open_with_data;
use crate::formats::definition_files;
use crate::judge::{Judge, ProblemOptions};
use crate::model::{CaseFile, Event, Invocation};
use crate::util::{CacheKey, Digest, Error, Exit, Result, case_names, files, interrupt, pool};

/// A save can be several writes and a rename; this much quiet means that it is over.
const QUIET: Duration = Duration::from_millis(80);

/// A command's work, as `--watch` sees it.
pub(super) struct Watch<'a> {
    pub(super) problem: &'a ProblemOptions,
    /// What the command line names.
    pub(super) named: Vec<PathBuf>,
    /// The files and folders that the command itself writes, whose changes start no round.
    pub(super) written: Vec<PathBuf>,
    /// If not, an error in the first round ends the command.
    pub(super) outlasts_first_error: bool,
}

/// One time that the work is done.
pub(super) struct Round<'a> {
    pub(super) judge: &'a Judge,
    pub(super) submissions: &'a [Invocation],
    /// Whether a file has been saved since the round began.
    pub(super) is_outdated: &'a (dyn Fn() -> bool + Sync),
}

impl Watch<'_> {
    /// Ends only with an error, such as an interrupt.
    pub(super) fn repeat(
        self,
        context: &Arc<Context>,
        find_submissions: impl Fn(&Judge) -> Result<Vec<Invocation>>,
        mut work: impl FnMut(Round<'_>) -> Result<()>,
    ) -> Result<Exit> {
        let mut watcher = FileWatcher::new(self.named, self.written)?;
        if self.problem.named.is_dir() {
            watcher.paths.extend(definition_files(&self.problem.named));
        }
        let mut ends_on_error = !self.outlasts_first_error;
        loop {
            let loaded = open_with_data(context, self.problem)
                .and_then(|judge| Ok((find_submissions(&judge)?, judge)));
            if let Ok((submissions, judge)) = &loaded {
                watcher.paths.extend(files_to_watch(judge, submissions));
            }
            let mut before = watcher.start()?;
            let done = loaded.and_then(|(submissions, judge)| {
                let has_changed = AtomicBool::new(false);
                let is_outdated = || {
                    let is_new = watcher.has_news() && watcher.state() != before;
                    has_changed.fetch_or(is_new, Ordering::Relaxed) || is_new
                };
                let done = work(Round {
                    judge: &judge,
                    submissions: &submissions,
                    is_outdated: &is_outdated,
                });
                // What a program imports is known only once it is built.
                if watcher.state() == before {
                    watcher.paths.append(&mut pool::lock(&judge.build.files_read));
                    before = watcher.start()?;
                }
                done
            });
            match done {
                Ok(()) => {}
                Err(error) if ends_on_error || error.is_fatal() => {
                    return Err(error);
                }
                Err(error) => context.events.emit(&Event::Failed(&error))?,
            }
            ends_on_error = false;
            context.cache.prune();
            context.events.emit(&Event::Watching)?;
            watcher.wait_for_change(&before)?;
        }
    }
}

fn files_to_watch(judge: &Judge, submissions: &[Invocation]) -> Vec<PathBuf> {
    let of_jury = judge.reference_program().into_iter().chain(judge.checking_programs());
    let of_jury = of_jury.chain(judge.validators.all.iter().map(|validator| &validator.program));
    let programs = (submissions.iter().chain(&judge.problem.programs.generator))
        .chain(of_jury.map(|program| &program.invocation));
    let parts = |program: &Invocation| {
        program.path().map(PathBuf::from).into_iter().chain(named_paths(program))
    };
    let mut paths: Vec<_> = programs.flat_map(parts).collect();
    paths.extend(judge.problem.folder.iter().flat_map(|folder| definition_files(folder)));
    paths.extend(judge.suite().into_iter().flat_map(|suite| suite.file.clone()));
    paths.extend(judge.problem.spec_path().map(PathBuf::from));
    for case in judge.suite().into_iter().flat_map(|suite| &suite.cases) {
        paths.extend(
            [&case.input]
                .into_iter()
                .chain(&case.answer)
                .filter_map(CaseFile::path)
                .map(PathBuf::from),
        );
    }
    paths
}

struct FileWatcher {
    paths: BTreeSet<PathBuf>,
    watcher: RecommendedWatcher,
    written: Vec<PathBuf>,
    changes: Mutex<Receiver<()>>,
}

impl FileWatcher {
    fn new(paths: Vec<PathBuf>, written: Vec<PathBuf>) -> Result<Self> {
        let (sender, changes) = mpsc::channel();
        let watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
            if !event.is_ok_and(|event| event.kind.is_access()) {
                let _ = sender.send(());
            }
        });
        Ok(Self {
            paths: paths.into_iter().collect(),
            watcher: watcher.map_err(cannot_watch)?,
            written: written.iter().flat_map(std::path::absolute).collect(),
            changes: Mutex::new(changes),
        })
    }

    /// An editor that saves by rename replaces the file, so its folder is what must be watched.
    fn folders(&self) -> BTreeSet<PathBuf> {
        self.paths
            .iter()
            .map(|path| if path.is_dir() { path } else { files::folder_of(path) }.into())
            .collect()
    }

    /// Watches all the paths from now on, and gives their present state.
    fn start(&mut self) -> Result<Digest> {
        for folder in self.folders().iter().filter(|folder| folder.is_dir()) {
            self.watcher.watch(folder, RecursiveMode::NonRecursive).map_err(cannot_watch)?;
        }
        Ok(self.state())
    }

    /// Changes when a watched file does, or when a case or a program appears; not for a report or a
    /// swap file.
    fn state(&self) -> Digest {
        let mut paths: Vec<_> = self.paths.iter().filter(|path| !path.is_dir()).cloned().collect();
        for folder in self.folders() {
            let holds_submissions = self.paths.contains(&folder);
            let counts = |path: &PathBuf| match &*files::extension_of(path) {
                "in" => true,
                "json" | "xml" | "html" => false,
                _ => {
                    holds_submissions && !path.is_dir() || !case_names::answers_of(path).is_empty()
                }
            };
            paths.extend(files::entries(&folder).unwrap_or_default().into_iter().filter(counts));
        }
        paths.retain(|path| {
            let full = std::path::absolute(path).unwrap_or_default();
            !self.written.iter().any(|own| full.starts_with(own))
        });
        paths.iter().fold(CacheKey::new("watch"), |key, path| key.stamp(path)).finish()
    }

    fn has_news(&self) -> bool {
        pool::lock(&self.changes).try_iter().count() > 0
    }

    fn wait_for_change(&mut self, before: &Digest) -> Result<()> {
        // A watch ends with its folder, and `generate` replaces folders.
        while self.start()? == *before {
            let changes = pool::lock(&self.changes);
            while changes.recv_timeout(QUIET).is_err() {
                interrupt::check()?;
            }
            // A folder that is never quiet must not hold the next round off for ever.
            for _ in 0..50 {
                if changes.recv_timeout(QUIET).is_err() {
                    break;
                }
            }
            interrupt::check()?;
        }
        Ok(())
    }
}

fn cannot_watch(error: notify::Error) -> Error {
    Error::judge(format!("cannot watch for changes: {error}"))
}
