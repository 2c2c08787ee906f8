//! A problem for unit tests: real files in a temporary folder, and fake programs.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use tempfile::TempDir;

use super::problem::Judge;
use super::setup::ProblemOptions;
use crate::build::{Context, Sandbox, Settings};
use crate::formats::Location;
use crate::model::{Event, EventSink, Invocation, Reporter};
use crate::run::{FakeCall, FakeRun, FakeRunner};
use crate::util::{Cache, Result, files, pool};

pub(crate) struct TestProblem {
    folder: TempDir,
    runner: Arc<FakeRunner>,
    messages: Arc<Mutex<Vec<String>>>,
}

/// Keeps the warnings and notes.
struct MessageLog(Arc<Mutex<Vec<String>>>);

impl Reporter for MessageLog {
    fn on_event(&self, event: &Event<'_>) -> Result<()> {
        if let Event::Warning(message) | Event::Note(message) = event {
            pool::lock(&self.0).push((*message).into());
        }
        Ok(())
    }
}

impl TestProblem {
    pub(crate) fn with(entries: &[(&str, &str)]) -> Self {
        let problem = Self {
            folder: TempDir::new().unwrap(),
            runner: Arc::default(),
            messages: Arc::default(),
        };
        for (name, content) in entries {
            problem.write(name, content);
        }
        problem
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, content: &str) {
        files::place(&self.path(name), content.as_bytes()).unwrap();
    }

    pub(crate) fn case(&self, stem: &str, input: &str, answer: &str) {
        self.write(&format!("{stem}.in"), input);
        self.write(&format!("{stem}.ans"), answer);
    }

    /// A file that looks like a script, and that does what `behaviour` says when it is run.
    pub(crate) fn program(
        &self,
        name: &str,
        behaviour: impl Fn(&FakeCall<'_>) -> FakeRun + Send + Sync + 'static,
    ) -> Invocation {
        self.write(name, &format!("#!/bin/sh\n# {name}\n"));
        self.runner.define(&files::name_of(name.as_ref()), behaviour);
        Invocation::of_path(&self.path(name))
    }

    pub(crate) fn context(&self) -> Arc<Context> {
        let settings = Settings { sandbox: Sandbox::Off, ..Settings::default() };
        let cache = Cache::at(Some(self.path(".cache")), u64::MAX);
        let events = EventSink::new(vec![Box::new(MessageLog(Arc::clone(&self.messages)))]);
        Arc::new(Context::new(settings, cache, self.runner.clone(), events))
    }

    pub(crate) fn open(&self) -> Judge {
        Judge::open_at(
            &self.context(),
            Location::Folder(self.folder.path()),
            &ProblemOptions::default(),
        )
        .unwrap()
    }

    pub(crate) fn messages(&self) -> Vec<String> {
        pool::lock(&self.messages).clone()
    }
}

/// Does `work` as `-j jobs` would.
pub(crate) fn with_jobs<T: Send>(jobs: usize, work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(jobs).build().unwrap().install(work)
}
