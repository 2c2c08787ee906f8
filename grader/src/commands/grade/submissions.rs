//! Finds the submissions that a command line names.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::build::{CargoProject, Languages, is_one_program, parse_invocation};
use crate::judge::Judge;
use crate::model::Invocation;
use crate::util::magic::looks_runnable;
use crate::util::{Error, Result, case_names, files, text};

const MAX_DEPTH: usize = 8;

#[derive(Clone, Debug, Default)]
pub(crate) struct SubmissionOptions {
    /// Source files, executables, or folders of them.
    pub(crate) paths: Vec<PathBuf>,
    /// A command that stands in for a submission.
    pub(crate) command: Option<String>,
    pub(crate) language: Option<String>,
}

impl SubmissionOptions {
    /// Every program in and under the paths, and then the command.
    pub(super) fn find_all(&self, judge: &Judge) -> Result<Vec<Invocation>> {
        let (mut found, mut empty) = (FoundFiles::default(), Vec::new());
        for path in &self.paths {
            let before = found.programs.len();
            found.add(path, &judge.build.languages, 0)?;
            if found.programs.len() == before {
                empty.push(path);
            }
        }
        let lacks_programs =
            |folder| Error::bad_file(folder, "it holds no source file or executable");
        if let (Some(folder), true) = (empty.first(), found.programs.is_empty()) {
            return Err(lacks_programs(folder));
        }
        for folder in empty.into_iter().filter(|folder| !found.others.contains(folder)) {
            let remedy = "a folder of cases is named first, or with --cases";
            judge.events().warn(&lacks_programs(folder).with_remedy(remedy).to_string());
        }
        if !found.others.is_empty() {
            let listed: Vec<_> =
                found.others.iter().take(20).map(|path| text::path(path)).collect();
            judge.events().warn(&format!(
                "not graded, being no program in a known language: {}",
                listed.join(", ")
            ));
        }
        let all: Arc<[_]> = found.programs.iter().flat_map(|path| path.canonicalize()).collect();
        let submission = |path: &PathBuf| Invocation {
            other_submissions: Arc::clone(&all),
            ..self.of_path(path)
        };
        let mut submissions: Vec<_> = found.programs.iter().map(submission).collect();
        if let Some(command) = &self.command {
            submissions.push(of_command(command)?);
        }
        Ok(submissions)
    }

    /// For a command that takes one submission.
    pub(crate) fn single(&self) -> Result<Invocation> {
        match self.paths.first() {
            Some(path) => Ok(self.of_path(path)),
            None => of_command(self.command.as_deref().unwrap_or_default()),
        }
    }

    fn of_path(&self, path: &Path) -> Invocation {
        Invocation { language: self.language.clone(), ..Invocation::of_path(path) }
    }
}

fn of_command(command: &str) -> Result<Invocation> {
    parse_invocation(command, Path::new(".")).map_err(|error| error.about("--cmd"))
}

#[derive(Default)]
struct FoundFiles {
    programs: Vec<PathBuf>,
    others: Vec<PathBuf>,
}

impl FoundFiles {
    /// Adds the programs that a path stands for: itself, or those in and under it.
    fn add(&mut self, path: &Path, languages: &Languages, depth: usize) -> Result<()> {
        if depth == 0 && path.is_file() && case_names::is_case_data(path) && !looks_runnable(path) {
            let option = format!("--cases {}", text::shell_path(path));
            return Err(Error::bad_file(
                path,
                format!("this is test data; to grade on it, pass {option}"),
            ));
        }
        if let Some(programs) = CargoProject::programs_in(path) {
            self.programs.extend(programs);
            return Ok(());
        }
        let is_program = if path.is_dir() {
            is_one_program(path, languages)?
        } else {
            depth == 0 || languages.by_extension(path).is_some() || looks_runnable(path)
        };
        if is_program {
            self.programs.push(path.into());
            return Ok(());
        }
        let inner = if depth < MAX_DEPTH { files::entries(path)? } else { Vec::new() };
        if inner.is_empty() && !files::is_support_file(path) && !case_names::is_case_data(path) {
            self.others.push(path.into());
        }
        inner.iter().try_for_each(|inner| self.add(inner, languages, depth + 1))
    }
}
