//! Tells a submission's samples from those of other problems, where a contest shares a folder.

use std::collections::{BTreeSet, HashSet};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use crate::model::{Check, Finding};
use crate::util::case_names::{LAYOUTS, LayoutKind, is_scratch_file};
use crate::util::{files, text};

/// How the name of a folder starts that holds the tests of the programs beside it.
const TEST_FOLDERS: [&str; 5] = ["test", "sample", "example", "case", "data"];

const LEFT_OUT: &str = "it is left out for the submission's own samples; --cases reads it";

/// A submission, and the folder that is searched for its samples.
pub(super) struct Owner<'a> {
    root: &'a Path,
    submission: &'a Path,
    /// The real path of the submission's folder.
    home: PathBuf,
}

impl<'a> Owner<'a> {
    pub(super) fn of(root: &'a Path, submission: Option<&'a Path>) -> Option<Self> {
        let submission = submission?;
        Some(Self { root, submission, home: files::folder_of(submission).canonicalize().ok()? })
    }

    /// The folders of other problems, such as `b` beside `a` or `tests/b` beside `tests/a`. There are
    /// none unless the submission has a folder with samples among `paths`.
    fn other_problems(&self, paths: &[PathBuf]) -> HashSet<PathBuf> {
        let folders: BTreeSet<_> = paths.iter().flat_map(|path| self.folders_of(path)).collect();
        let has_samples =
            |folder: &Path| paths.iter().any(|it| it.starts_with(folder) && is_answered(it));
        let own: Vec<_> = folders.iter().filter(|it| self.is_own(it) && has_samples(it)).collect();
        let mirrors_own = |folder: &&Path| {
            let mut siblings = own.iter().filter(|own| own.parent() == folder.parent());
            siblings.any(|own| {
                is_a_letter(own) && is_a_letter(folder) || self.rival_for(folder).is_some()
            })
        };
        let others = folders.iter().copied().filter(mirrors_own);
        others.filter(|it| !self.is_own(it)).map(PathBuf::from).collect()
    }

    /// `.in` files are never left out without a warning.
    pub(super) fn leave_out_other_problems(
        &self,
        paths: &mut Vec<PathBuf>,
        may_leave_out: impl Fn(&Path) -> bool,
    ) -> Option<Finding> {
        if !paths.iter().any(|path| may_leave_out(path)) {
            return None;
        }
        let others = self.other_problems(paths);
        let other_of = |path: &Path| self.folders_of(path).find_map(|it| others.get(it));
        let left_out: Vec<_> =
            paths.extract_if(.., |path| may_leave_out(path) && other_of(path).is_some()).collect();
        let inputs = left_out.iter().filter(|path| files::extension_of(path) == "in");
        let folders: BTreeSet<_> = inputs.filter_map(|path| other_of(path)).collect();
        let Some(first) = folders.first() else { return self.warning_for_left_out(left_out) };
        let more = match folders.len() - 1 {
            0 => String::new(),
            count => format!(", and so are those of {count} more like it"),
        };
        let message =
            format!("its cases are left out as another problem's{more}; `--cases .` reads all");
        Some(Finding::warning(Check::Data, first, message))
    }

    /// Only those in and under the submission's folder, or named after it, if there are such samples.
    pub(super) fn nearest(&self, paths: &[PathBuf], notes: &mut Vec<Finding>) -> Vec<PathBuf> {
        let (mut kept, mut far): (Vec<_>, Vec<_>) =
            paths.iter().cloned().partition(|path| self.is_near(path));
        if far.is_empty() || !kept.iter().any(|path| is_answered(path)) {
            return paths.into();
        }
        // Its own `input.txt` gives way only to samples that are clearly no other problem's.
        let is_sample = |path: &PathBuf| is_answered(path) && !is_scratch_file(path);
        if !kept.iter().any(is_sample) && far.iter().any(|it| self.is_shared(it) && is_sample(it)) {
            kept.extend(far.extract_if(.., |path| self.is_shared(path)));
            kept.sort();
        }
        notes.extend(self.warning_for_left_out(far));
        kept
    }

    /// A warning if one of the inputs that are used lies with another problem's program.
    pub(super) fn doubt<'p>(&self, inputs: impl Iterator<Item = &'p Path>) -> Option<Finding> {
        let mut seen = HashSet::new();
        // Below a lone problem's solution, a folder with a program is more likely a generator's.
        let is_at_top = self.is_home(self.root);
        let inputs = inputs.filter(|input| !(is_at_top && files::is_case_file(input)));
        inputs.filter(|input| seen.insert(input.parent())).find_map(|input| {
            let rival = text::path(&self.rival_of(input)?);
            Some(Finding::warning(
                Check::Data,
                input,
                format!("these may be the samples of {rival}"),
            ))
        })
    }

    fn warning_for_left_out(&self, mut paths: Vec<PathBuf>) -> Option<Finding> {
        paths.sort();
        let by_folder = paths.chunk_by(|a, b| a.parent() == b.parent());
        let unowned = by_folder.filter(|paths| self.rival_of(&paths[0]).is_none());
        let first = unowned.flatten().find(|path| is_answered(path))?;
        Some(Finding::warning(Check::Data, first, LEFT_OUT))
    }

    /// From its own folder upwards, without the root.
    fn folders_of<'p>(&self, path: &'p Path) -> impl Iterator<Item = &'p Path> {
        path.ancestors().skip(1).take_while(|folder| *folder != self.root)
    }

    fn is_home(&self, folder: &Path) -> bool {
        folder.canonicalize().is_ok_and(|it| it == self.home)
    }

    fn is_own(&self, folder: &Path) -> bool {
        let names = [self.submission.file_stem(), self.home.file_name()];
        self.is_home(folder) || !is_for_tests(folder) && names.contains(&folder.file_name())
    }

    fn is_near(&self, path: &Path) -> bool {
        let per_source = LAYOUTS.iter().filter(|layout| layout.kind == LayoutKind::PerSource);
        let mut sources = per_source.filter_map(|layout| layout.input_parts(path));
        sources.any(|source| self.submission.file_stem() == Some(OsStr::new(source.text)))
            || files::folder_of(path).canonicalize().is_ok_and(|it| it.starts_with(&self.home))
    }

    fn is_shared(&self, path: &Path) -> bool {
        self.folders_of(path).last().is_some_and(is_for_tests) && self.rival_of(path).is_none()
    }

    /// The program of another problem, if `sample` seems to be for one.
    fn rival_of(&self, sample: &Path) -> Option<PathBuf> {
        let is_apart = |it: &&Path| {
            !self.is_own(it) && it.canonicalize().is_ok_and(|it| !self.home.starts_with(it))
        };
        self.folders_of(sample).take_while(is_apart).find_map(|folder| self.rival_for(folder))
    }

    /// The program of the problem that `folder` is for, if that is another. For `a/sol.cpp` and a folder
    /// `b`, it is `b/sol.cpp` or `b/b.cpp`. For `tests/b`, it may also be `b.cpp` or `b/sol.cpp` above.
    fn rival_for(&self, folder: &Path) -> Option<PathBuf> {
        if is_for_tests(folder) {
            return None;
        }
        let (own, name) = (self.submission, folder.file_name()?);
        let (file, named_after) =
            (own.file_name()?, Path::new(name).with_extension(own.extension()?));
        let mut places = vec![folder.join(file), folder.join(&named_after)];
        if folder.parent().is_some_and(|above| above != self.root && is_for_tests(above)) {
            let own_folder = self.root.join(name);
            places.extend([own_folder.join(file), own_folder.join(&named_after)]);
            places.push(own.with_file_name(named_after));
        }
        places.into_iter().find(|path| path.is_file())
    }
}

fn is_answered(path: &Path) -> bool {
    LAYOUTS.iter().any(|layout| !layout.usable_answers_of(path).is_empty())
}

/// As the problems of a contest are named.
fn is_a_letter(folder: &Path) -> bool {
    matches!(files::name_of(folder).as_bytes(), [letter] if letter.is_ascii_alphabetic())
}

fn is_for_tests(folder: &Path) -> bool {
    let name = files::name_of(folder).to_lowercase();
    TEST_FOLDERS.iter().any(|start| name.starts_with(start))
}
