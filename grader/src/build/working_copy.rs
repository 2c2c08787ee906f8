//! A stand-in for the user's folder, in which a program finds the same files and may leave its own.
//!
//! It lies at the folder's full path below a root, so that `..` leads where it should. Small data
//! files are copies, and all else is a link.

use std::path::{Path, PathBuf};

use super::build_context::BuildContext;
use super::built::SourceFacts;
use super::opened_files::OpenedFile;
use super::scope::listing;
use super::view::{below, link};
use crate::util::{Draft, Error, Result, case_names, files};

/// For all the copies together.
const COPIED_BYTES: u64 = 4 * files::MIB;

pub(super) struct WorkingCopy {
    pub(super) root: Draft,
    pub(super) folder: PathBuf,
    pub(super) names: Vec<PathBuf>,
}

impl WorkingCopy {
    /// It lacks `input.txt` and the like, which a program would read in place of its input, unless they
    /// are among the `named` paths of its command.
    pub(super) fn of(
        build: &BuildContext,
        real: &Path,
        named: &[PathBuf],
        facts: &SourceFacts,
    ) -> Result<Self> {
        let root = build.context.cache.draft()?;
        let folder = below(root.path(), real);
        files::create_folder(&folder)?;
        for ancestor in real.ancestors().skip(1) {
            for (path, _) in listing(ancestor)?.iter().filter(|(path, _)| !real.starts_with(path)) {
                link(path, &below(root.path(), path))?;
            }
        }
        let named: Vec<_> = named.iter().flat_map(|path| path.canonicalize()).collect();
        let (mut names, mut room) = (Vec::new(), COPIED_BYTES);
        for (path, kind) in listing(real)? {
            let is_its_input = facts.opened_files.iter().any(|it| is_input(&path, it));
            if (is_its_input || case_names::is_scratch_file(&path)) && !named.contains(&path) {
                continue;
            }
            let place = below(root.path(), &path);
            let is_data = kind.is_file() && build.languages.by_extension(&path).is_none();
            // Even an empty file takes a block.
            let size = path.metadata().map_or(u64::MAX, |file| file.len().max(4096));
            if is_data && size <= room && std::fs::File::open(&path).is_ok() {
                room -= size;
                std::fs::copy(&path, &place).map_err(|error| Error::writing(&place, &error))?;
            } else {
                link(&path, &place)?;
            }
            names.extend(path.file_name().map(PathBuf::from));
        }
        Ok(Self { root, folder, names })
    }
}

/// A file that a program opens may also be a table of its own, and then it stays.
fn is_input(path: &Path, opened: &OpenedFile) -> bool {
    let name = &opened.name;
    let has_its_ending = name != ".txt" && *name == format!(".{}", files::extension_of(path));
    (path.ends_with(name) || has_its_ending)
        && (opened.replaces_stdin || !case_names::answers_of(path).is_empty())
}
