//! What a format's writer is given, and what it gives back.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use walkdir::WalkDir;
use zip::write::SimpleFileOptions;

use crate::build::PortableProgram;
use crate::model::{
    Case, CaseData, Group, Invocation, JurySubmission, Points, Problem, Protocol, SubmissionReport,
    Suite, Verdict,
};
use crate::util::{Result, files};

/// One format that `export` writes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Writer {
    /// The name that `--format` takes.
    pub(crate) name: &'static str,
    pub(crate) write: fn(&Problem, &dyn ExportSource) -> Result<Archive>,
}

/// What a writer cannot read off the model, since it takes building or running a program.
pub(crate) trait ExportSource: Sync {
    fn suite(&self) -> Result<&Suite>;

    fn case_data<'a>(&self, case: &'a Case) -> Result<CaseData<'a>>;

    /// As stated, or else as derived from the submissions.
    fn time_limit(&self) -> Result<Duration>;

    /// The protocol that a program's source suggests.
    fn detected_protocol(&self, role: &'static str, program: &Invocation) -> Result<Protocol>;

    /// What it builds is called after `role`.
    fn portable(&self, program: &Invocation, role: &str) -> Result<PortableProgram>;
    /// A file that tests the jury's programs, and so must keep its faults.
    fn example_file(&self, path: &Path) -> Result<Vec<u8>>;
    /// `None` if it cannot run on this machine.
    fn grade(&self, submission: &JurySubmission) -> Result<Option<SubmissionReport>>;
    /// The verdict and the score that `root` gives for these outcomes, by the cases' names.
    fn add_up(&self, root: &Group, outcomes: &HashMap<&str, CaseOutcome>) -> SubmissionReport;
    /// Where the two differ, a package is otherwise written for DOMjudge.
    fn is_for_kattis(&self) -> bool;
    fn warn(&self, message: &str);
}

#[derive(Clone, Copy)]
pub(crate) struct CaseOutcome {
    pub(crate) verdict: Verdict,
    pub(crate) points: Option<Points>,
}

/// The files of a zip, by name.
#[derive(Default)]
pub(crate) struct Archive {
    pub(crate) files: BTreeMap<String, ArchivedFile>,
    /// The problem's files whose content it has in another form.
    translated: Vec<PathBuf>,
}

pub(crate) struct ArchivedFile {
    pub(crate) bytes: Vec<u8>,
    is_executable: bool,
    /// The file that it is a copy of.
    pub(crate) source: Option<PathBuf>,
}

impl Archive {
    pub(crate) fn add(&mut self, name: impl Into<String>, bytes: impl Into<Vec<u8>>) {
        self.files.insert(
            name.into(),
            ArchivedFile { bytes: bytes.into(), is_executable: false, source: None },
        );
    }

    pub(crate) fn add_script(&mut self, name: String, text: String) {
        self.files
            .insert(name, ArchivedFile { bytes: text.into(), is_executable: true, source: None });
    }

    /// Notes that these files of the problem are in the archive in another form.
    pub(crate) fn account_for<'a>(&mut self, paths: impl IntoIterator<Item = &'a Path>) {
        self.translated.extend(paths.into_iter().map(PathBuf::from));
    }

    /// The files under `folder` that it has in no form. A folder of which it has nothing stands for
    /// all its files.
    pub(crate) fn left_out(&self, folder: &Path) -> Result<Vec<String>> {
        let sources =
            self.files.values().filter_map(|file| file.source.as_ref()).chain(&self.translated);
        // A link is not followed, since it is a file of its own.
        let real = |path: &PathBuf| {
            Some(files::folder_of(path).canonicalize().ok()?.join(path.file_name()?))
        };
        let sources: Vec<_> = sources
            .flat_map(|path| [std::path::absolute(path).ok(), real(path)])
            .flatten()
            .collect();
        let kept: HashSet<_> = sources.iter().flat_map(|path| path.ancestors()).collect();

        let mut names = Vec::new();
        let mut walk = WalkDir::new(folder).min_depth(1).sort_by_file_name().into_iter();
        while let Some(entry) = walk.next() {
            let entry = entry.map_err(|error| files::walk_error(folder, &error))?;
            let (path, is_folder) = (entry.path().to_owned(), entry.file_type().is_dir());
            let is_kept = [std::path::absolute(&path).ok(), real(&path)]
                .iter()
                .flatten()
                .any(|it| kept.contains(&**it));
            // Polygon keeps its statements in hidden folders.
            let is_clutter = files::is_clutter(&path)
                && (entry.depth() == 1 || !is_folder || path.ends_with("__pycache__"));
            let is_empty =
                || WalkDir::new(&path).into_iter().flatten().all(|it| it.file_type().is_dir());
            if !is_kept && !is_clutter && !is_empty() {
                names.push(files::relative_name(&path, folder) + if is_folder { "/" } else { "" });
            }
            if is_folder && (!is_kept || is_clutter) {
                walk.skip_current_dir();
            }
        }
        Ok(names)
    }

    /// Removes a file, or a folder's files.
    pub(crate) fn remove_tree(&mut self, name: &str) {
        self.files.retain(|own, _| !Path::new(own).starts_with(name));
    }

    pub(crate) fn has_tree(&self, name: &str) -> bool {
        self.files.contains_key(name) || self.has_folder(name)
    }

    /// Adds a file as `name`, or a folder's files under it; nothing if `path` does not exist.
    pub(crate) fn add_tree(&mut self, name: &str, path: &Path) -> Result<()> {
        if path.is_dir() {
            for inner in files::files_under(path)? {
                self.add_file(
                    format!("{name}/{}", files::relative_name(&inner, "".as_ref())),
                    &path.join(inner),
                )?;
            }
        } else if path.exists() {
            self.add_file(name.into(), path)?;
        }
        Ok(())
    }

    fn add_file(&mut self, name: String, path: &Path) -> Result<()> {
        let bytes = files::read(path, files::DATA_LIMIT)?;
        self.files.insert(
            name,
            ArchivedFile {
                bytes,
                is_executable: files::is_executable(path),
                source: Some(path.into()),
            },
        );
        Ok(())
    }

    pub(crate) fn has_folder(&self, folder: &str) -> bool {
        let start = format!("{folder}/");
        self.files.range(start.clone()..).next().is_some_and(|(name, _)| name.starts_with(&start))
    }

    /// With fixed times, so that the same problem gives the same bytes.
    pub(crate) fn write_zip(&self, prefix: &str, out: &mut impl Write) -> io::Result<()> {
        let mut zip = zip::ZipWriter::new(io::Cursor::new(Vec::new()));
        for (name, file) in &self.files {
            let options = SimpleFileOptions::default()
                .last_modified_time(zip::DateTime::default())
                .unix_permissions(if file.is_executable { 0o755 } else { 0o644 });
            zip.start_file(format!("{prefix}{name}"), options)?;
            zip.write_all(&file.bytes)?;
        }
        out.write_all(zip.finish()?.get_ref())
    }
}
