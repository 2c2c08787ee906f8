//! Grades again whenever a source or a case is saved.

use std::collections::{BTreeSet, HashSet};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use notify::{RecommendedWatcher, RecursiveMode, Watcher};

use super::command::{GradeOptions, grade_all};
use crate::build::{Context, named_paths};
use crate::formats::definition_files;
use crate::judge::Judge;
use crate::model::{
    CaseFile, Event, GradeReport, Invocation, Report, ReportBody, SubmissionReport,
};
use crate::util::{CacheKey, Digest, Error, Exit, Result, files, interrupt, pool};

/// A save can be several writes and a rename; this much quiet means that it is over.
const QUIET: Duration = Duration::from_millis(80);

/// Ends only with an error, such as an interrupt.
pub(crate) fn grade_on_save(context: &Arc<Context>, mut options: GradeOptions) -> Result<Exit> {
    let mut watcher = FileWatcher::new(options.submissions.paths.iter().cloned().collect())?;
    let mut is_first_round = true;
    loop {
        let loaded = Judge::open(context, &options.problem)
            .and_then(|judge| Ok((options.submissions.find_all(&judge)?, judge)));
        if let Ok((submissions, judge)) = &loaded {
            watcher.paths.extend(files_to_watch(judge, submissions));
        }
        let mut before = watcher.start()?;
        let graded = loaded.and_then(|(submissions, judge)| {
            let report = grade_all(&judge, &submissions, &options);
            // What a program imports is known only once it is built.
            if watcher.state() == before {
                watcher.paths.append(&mut pool::lock(&judge.build.files_read));
                before = watcher.start()?;
            }
            report
        });
        match graded {
            Ok(report) => {
                context.events.finish(&report)?;
                options.first = failed_cases(&report).unwrap_or(options.first);
            }
            Err(error) if is_first_round || error.is_fatal() => return Err(error),
            Err(error) => context.events.emit(&Event::Failed(&error))?,
        }
        is_first_round = false;
        context.cache.prune();
        context.events.emit(&Event::Watching)?;
        watcher.wait_for_change(&before)?;
    }
}

fn files_to_watch(judge: &Judge, submissions: &[Invocation]) -> Vec<PathBuf> {
    let of_jury = judge.reference_program().into_iter().chain(judge.checking_programs());
    let programs = submissions.iter().chain(of_jury.map(|program| &program.invocation));
    let parts = |program: &Invocation| {
        program.path().map(PathBuf::from).into_iter().chain(named_paths(program))
    };
    let mut paths: Vec<_> = programs.flat_map(parts).collect();
    paths.extend(judge.problem.folder.iter().flat_map(|folder| definition_files(folder)));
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

/// `None` if no case was run, as after a compile error.
fn failed_cases(report: &Report) -> Option<HashSet<String>> {
    let ReportBody::Grade(GradeReport { submissions, .. }) = &report.body else { return None };
    if submissions.iter().all(|submission| submission.cases.is_empty()) {
        return None;
    }
    Some(
        submissions
            .iter()
            .flat_map(SubmissionReport::failures)
            .map(|case| case.name.clone())
            .collect(),
    )
}

struct FileWatcher {
    paths: BTreeSet<PathBuf>,
    watcher: RecommendedWatcher,
    changes: Receiver<()>,
}

impl FileWatcher {
    fn new(paths: BTreeSet<PathBuf>) -> Result<Self> {
        let (sender, changes) = mpsc::channel();
        let watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
            if !event.is_ok_and(|event| event.kind.is_access()) {
                let _ = sender.send(());
            }
        });
        Ok(Self { paths, watcher: watcher.map_err(cannot_watch)?, changes })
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
                _ => holds_submissions && !path.is_dir(),
            };
            paths.extend(files::entries(&folder).unwrap_or_default().into_iter().filter(counts));
        }
        paths.iter().fold(CacheKey::new("watch"), |key, path| key.stamp(path)).finish()
    }

    fn wait_for_change(&mut self, before: &Digest) -> Result<()> {
        // A watch ends with its folder, and `generate` replaces folders.
        while self.start()? == *before {
            while self.changes.recv_timeout(QUIET).is_err() {
                interrupt::check()?;
            }
            // A folder that is never quiet must not hold the next round off for ever.
            for _ in 0..50 {
                if self.changes.recv_timeout(QUIET).is_err() {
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
