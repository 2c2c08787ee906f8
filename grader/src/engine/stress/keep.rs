//! Where finds are saved: under `.countercase/`, in the user's file, and among the problem's cases.

use std::path::{Path, PathBuf};

use super::Options;
use super::tester::Attempt;
use crate::context::Context;
use crate::digest::{Digest, Key};
use crate::error::{Result, refuse};
use crate::problem::{Problem, STATE_FOLDER};
use crate::{files, text};

pub(super) struct Keeper<'a> {
    context: &'a Context,
    folder: PathBuf,
    save: Option<&'a Path>,
    added: Option<PathBuf>,
}

/// A file that was written to be safe, and may be replaced by a smaller one.
pub(super) struct Provisional(Option<PathBuf>);

impl<'a> Keeper<'a> {
    pub(super) fn new(problem: &'a Problem, options: &'a Options) -> Result<Self> {
        let name: String = problem
            .short_name()
            .chars()
            .take(40)
            .map(|c| if c.is_alphanumeric() { c } else { '-' })
            .collect();
        // Several problems may share a folder, as in a contest; their parts tell them apart.
        let parts = [
            problem
                .reference
                .as_ref()
                .and_then(|reference| reference.part())
                .map(|part| &part.invocation),
            problem.generator.as_ref(),
        ];
        let real = |path: Option<&Path>| path.and_then(|path| path.canonicalize().ok());
        let identity =
            parts.into_iter().flatten().map(|part| (real(part.path()), part.named_paths()));
        let key = Key::new("problem").settings((
            real(problem.folder.as_deref()),
            real(problem.spec_path.as_deref()),
            identity.collect::<Vec<_>>(),
        ));
        let name = if problem.folder.is_some() {
            format!("{name}-{}", key.finish().short())
        } else {
            name
        };
        let home = problem.folder.clone().unwrap_or_else(|| Path::new("cases").join(&problem.name));
        if options.add && problem.package.as_ref().is_some_and(|package| package.scoring) {
            refuse!(
                "--add would make a new group and change the scores; use --save to put the input in a group"
            );
        }
        if options.add && !home.is_dir() {
            refuse!(
                "--add needs the problem's folder, and there is no {}; `countercase generate {}` writes it",
                text::path(&home),
                problem.name
            );
        }
        Ok(Self {
            context: problem.context(),
            folder: Path::new(STATE_FOLDER).join(name),
            save: options.save.as_deref(),
            added: options.add.then(|| home.join("data/secret/added")),
        })
    }

    pub(super) fn earlier(&self) -> Result<Vec<PathBuf>> {
        Ok(files::entries(&self.folder)?
            .into_iter()
            .filter(|path| files::extension_of(path) == "in")
            .collect())
    }

    /// The find is worth more than this copy of it, so a folder that cannot be written is no error yet.
    pub(super) fn keep(&self, input: &[u8]) -> Result<Provisional> {
        let path = named_by_content(&self.folder, input);
        let is_new = !path.exists() && files::write(&path, input).is_ok();
        crate::interrupt::check().map(|()| Provisional(is_new.then_some(path)))
    }

    /// Saves an input on which one of the judge's own programs failed.
    pub(super) fn keep_for_judge(&self, input: &[u8]) -> Result<PathBuf> {
        let path = named_by_content(&self.folder.join("judge-failed"), input);
        files::write(&path, input).map(|()| path)
    }

    /// Gives the files written, the one to show first.
    pub(super) fn deliver(
        &self,
        find: &Attempt,
        replaces: Option<Provisional>,
    ) -> Result<Vec<PathBuf>> {
        let saved = self.write_all(&self.folder, find)?;
        if let Some(Provisional(Some(larger))) = replaces {
            let _ = std::fs::remove_file(larger);
        }
        Ok(saved)
    }

    pub(super) fn deliver_slowest(&self, find: &Attempt) -> Result<Vec<PathBuf>> {
        self.write_all(&self.folder.join("slowest"), find)
    }

    fn write_all(&self, folder: &Path, find: &Attempt) -> Result<Vec<PathBuf>> {
        let input = &find.generated.input;
        let mut saved = Vec::new();
        if let Some(path) = self.save {
            match files::write(path, input) {
                Ok(()) => saved.push(path.to_owned()),
                Err(error) => self.context.warn(&format!("--save: {error}")),
            }
        }
        if let Some(path) = self.added.as_ref().map(|folder| named_by_content(folder, input)) {
            files::write(&path.with_extension("ans"), &find.answer)?;
            files::write(&path, input)?;
            saved.push(path);
        }
        let own = named_by_content(folder, input);
        match files::write(&own, input) {
            Ok(()) => saved.push(own),
            Err(_) if !saved.is_empty() => {}
            Err(_) => {
                let elsewhere = named_by_content(&std::env::temp_dir(), input);
                files::write(&elsewhere, input)?;
                saved.push(elsewhere);
            }
        }
        Ok(saved)
    }
}

fn named_by_content(folder: &Path, input: &[u8]) -> PathBuf {
    folder.join(format!("found-{}.in", Digest::of(input).short()))
}
