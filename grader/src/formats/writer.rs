//! What a format's writer is given, and what it gives back.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use zip::write::SimpleFileOptions;

use crate::model::{Case, CaseData, Invocation, Problem, Protocol, Suite};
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

    /// The files that a program is made from.
    fn files_of(&self, program: &Invocation) -> Result<Vec<PathBuf>>;

    fn warn(&self, message: &str);
}

/// The files of a zip, by name.
#[derive(Default)]
pub(crate) struct Archive {
    pub(crate) files: BTreeMap<String, ArchivedFile>,
}

pub(crate) struct ArchivedFile {
    pub(crate) bytes: Vec<u8>,
    is_executable: bool,
}

impl Archive {
    pub(crate) fn add(&mut self, name: impl Into<String>, bytes: impl Into<Vec<u8>>) {
        self.files.insert(name.into(), ArchivedFile { bytes: bytes.into(), is_executable: false });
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
        self.files.insert(name, ArchivedFile { bytes, is_executable: files::is_executable(path) });
        Ok(())
    }

    pub(crate) fn has_folder(&self, folder: &str) -> bool {
        self.files.keys().any(|name| name.starts_with(&format!("{folder}/")))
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
