//! Where counterexamples are saved: under `.countercase/`, in the user's file, and among the cases.

use std::path::{Path, PathBuf};

use super::options::StressOptions;
use crate::build::named_paths;
use crate::commands::saving::save_input;
use crate::judge::Judge;
use crate::model::{EventSink, Problem};
use crate::util::{CacheKey, Digest, Result, alias, files, interrupt, refuse, text};

pub(super) struct CounterexampleStore<'a> {
    events: &'a EventSink,
    folder: PathBuf,
    save: Option<&'a Path>,
    added: Option<PathBuf>,
}

impl<'a> CounterexampleStore<'a> {
    pub(super) fn new(judge: &'a Judge, options: &'a StressOptions) -> Result<Self> {
        Ok(Self {
            events: judge.events(),
            folder: options.state_folder.join(folder_name(judge)),
            save: options.save.as_deref(),
            added: if options.add { Some(folder_for_added(&judge.problem)?) } else { None },
        })
    }

    /// One that keeps inputs apart which may not be legal, and never adds them to the problem.
    pub(super) fn for_guesses(&self) -> Self {
        Self { events: self.events, folder: self.folder.join("guessed"), save: None, added: None }
    }

    pub(super) fn earlier(&self) -> Result<Vec<PathBuf>> {
        Ok(files::entries(&self.folder)?
            .into_iter()
            .filter(|path| files::extension_of(path) == "in")
            .collect())
    }

    /// Saves an input before it is shrunk, and gives its path if the file is new. The counterexample
    /// is worth more than this copy of it, so a folder that cannot be written is no error yet.
    pub(super) fn save_unshrunk(&self, input: &[u8]) -> Result<Option<PathBuf>> {
        let path = named_by_content(&self.folder, input);
        let is_new = !path.exists() && files::write(&path, input).is_ok();
        interrupt::check()?;
        Ok(is_new.then_some(path))
    }

    /// Saves an input on which one of the jury's programs failed.
    pub(super) fn save_judge_failure(&self, input: &[u8]) -> Result<PathBuf> {
        self.save_in("judge-failed", input)
    }

    /// Saves an input on which only a warm start failed.
    pub(super) fn save_unconfirmed(&self, input: &[u8]) -> Result<PathBuf> {
        self.save_in("unconfirmed", input)
    }

    fn save_in(&self, subfolder: &str, input: &[u8]) -> Result<PathBuf> {
        let path = named_by_content(&self.folder.join(subfolder), input);
        files::write(&path, input)?;
        Ok(path)
    }

    /// Gives the files written, the one to show first. What cannot be written is only warned of.
    pub(super) fn save(&self, input: &[u8], answer: Option<&[u8]>) -> Vec<PathBuf> {
        self.save_everywhere(&self.folder, input, answer)
    }

    pub(super) fn save_slowest(&self, input: &[u8], answer: Option<&[u8]>) -> Vec<PathBuf> {
        self.save_everywhere(&self.folder.join("slowest"), input, answer)
    }

    fn save_everywhere(&self, folder: &Path, input: &[u8], answer: Option<&[u8]>) -> Vec<PathBuf> {
        let write = |path: PathBuf| files::write(&path, input).map(|()| path);
        let or_warn = |written: Result<PathBuf>, about: &str| {
            written.map_err(|error| self.events.warn(&error.about(about).to_string())).ok()
        };
        let is_earlier_find = |old: &[u8]| named_by_content(folder, old).is_file();
        let replace = |path: &Path| {
            save_input(self.events, path, input, answer, is_earlier_find).map(|()| path.to_owned())
        };
        let mut saved = Vec::new();
        saved.extend(self.save.and_then(|path| or_warn(replace(path), "--save")));
        if let Some(added) = &self.added {
            saved.extend(or_warn(add_case(added, input, answer), "--add"));
        }
        saved.extend(or_warn(
            write(named_by_content(folder, input)),
            "it is not kept for later runs",
        ));
        if saved.is_empty() {
            saved.extend(write(named_by_content(&std::env::temp_dir(), input)));
        }
        saved
    }
}

/// A case of this name may be there from an earlier run, and have been edited since.
fn add_case(folder: &Path, input: &[u8], answer: Option<&[u8]>) -> Result<PathBuf> {
    let path = named_by_content(folder, input);
    if let Some(answer) = answer {
        files::write_new(&path.with_extension("ans"), answer)?;
    }
    files::write_new(&path, input)?;
    Ok(path)
}

/// Earlier counterexamples are found by this name, so it stays the same from release to release.
fn folder_name(judge: &Judge) -> String {
    let problem = &judge.problem;
    let name: String = problem
        .short_name()
        .chars()
        .take(40)
        .map(|c| if c.is_alphanumeric() { c } else { '-' })
        .collect();
    if problem.folder.is_none() {
        return name;
    }
    // Several problems may share a folder, as in a contest; their programs tell them apart.
    let real = |path: Option<&Path>| path.and_then(|path| path.canonicalize().ok());
    let reference = judge.reference_program().map(|program| &program.invocation);
    let programs = reference.into_iter().chain(&problem.programs.generator);
    let programs: Vec<_> =
        programs.map(|program| (real(program.path()), named_paths(program))).collect();
    let key = CacheKey::new("problem").settings((
        real(problem.folder.as_deref()),
        real(problem.spec_path()),
        programs,
    ));
    // A find outside a subtask's bounds is no input of that subtask.
    let key = problem.subtask().into_iter().fold(key, CacheKey::and);
    format!("{name}-{}", key.finish().short())
}

fn folder_for_added(problem: &Problem) -> Result<PathBuf> {
    if problem.scoring.is_scored {
        refuse!(
            "--add would make a new group and change the scores; use --save to put the input in a group"
        );
    }
    let home = problem.home();
    if alias::shown(&home) != home {
        refuse!("--add cannot change a zip; use --save, or unpack it");
    }
    if !home.is_dir() {
        let (home, name) = (text::path(&home), &problem.name);
        refuse!(
            "--add needs the problem's folder, and there is no {home}; `countercase generate {name}` writes it"
        );
    }
    Ok(home.join("data/secret/added"))
}

fn named_by_content(folder: &Path, input: &[u8]) -> PathBuf {
    folder.join(format!("found-{}.in", Digest::of(input).short()))
}

/// The saved files as a report names them.
pub(super) fn saved_names(paths: &[PathBuf]) -> Vec<String> {
    paths.iter().map(|path| files::relative_name(path, "".as_ref())).collect()
}
