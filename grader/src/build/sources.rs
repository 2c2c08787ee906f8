//! Gathers a program's source files, in the form that its compiler needs.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::built::CompileError;
use super::folder::{importing_root, normalised};
use super::java;
use super::language::{Language, Languages};
use super::source_text::{read_source, with_constants};
use super::syntax::Syntax;
use crate::util::{CacheKey, Digest, Error, Result, files};

const MAX_FILES: usize = 2000;

pub(super) struct Sources<'a> {
    pub(super) language: &'a Language,
    /// By their names in the build folder.
    pub(super) files: BTreeMap<PathBuf, Vec<u8>>,
    /// The files that are named to the compiler.
    pub(super) units: Vec<PathBuf>,
    pub(super) main: PathBuf,
    /// Where the files were read from.
    pub(super) origins: Vec<PathBuf>,
}

impl<'a> Sources<'a> {
    /// One file, with the local files that it pulls in. `may_read` gets their real paths.
    pub(super) fn of_file(
        languages: &'a Languages,
        path: &Path,
        language: &'a Language,
        by_shebang: bool,
        may_read: &dyn Fn(&Path) -> bool,
    ) -> Result<Self> {
        let start =
            normalised(&std::path::absolute(path).map_err(|error| Error::reading(path, &error))?);
        let main_text = read_source(path, language.syntax)?;
        let language =
            if by_shebang { languages.by_shebang(language, &main_text) } else { language };
        let found = with_local_imports(&start, main_text, language.syntax, may_read)?;
        let root = files::folder_of(&start)
            .ancestors()
            .find(|root| found.keys().all(|file| file.starts_with(root)));
        let name = |file: &Path| {
            file.strip_prefix(root.unwrap_or(Path::new("/"))).unwrap_or(file).to_owned()
        };
        let mut main = PathBuf::from(name(&start).to_string_lossy().into_owned());
        // A name can change the meaning: `random.py` hides a module, and Go skips `a_test.go`.
        if found.len() == 1 && matches!(language.syntax, Syntax::Python | Syntax::Other) {
            main = Path::new("main").with_extension(main.extension().unwrap_or_default());
        }
        main.set_extension(languages.extension_for(language, path));
        let origins = found.keys().cloned().collect();
        let files = found
            .into_iter()
            .map(|(file, text)| (if file == start { main.clone() } else { name(&file) }, text))
            .collect();
        Ok(Self { language, files, units: vec![main.clone()], main, origins })
    }

    /// Every file of a folder. The inner error says why they make no program.
    pub(super) fn of_folder(
        languages: &'a Languages,
        folder: &Path,
        chosen: Option<&'a Language>,
        entry_point: Option<&str>,
    ) -> Result<Result<Self, CompileError>> {
        let names = files::files_under(folder)?;
        if names.len() > MAX_FILES {
            return Err(Error::bad_file(
                folder,
                format!("a program may have at most {MAX_FILES} files"),
            ));
        }
        let mut present: Vec<_> =
            names.iter().filter_map(|name| languages.by_extension(name)).collect();
        present.sort_by_key(|language| &language.name);
        present.dedup_by_key(|language| &language.name);
        let of_units = match (&present[..], chosen) {
            ([], _) => {
                return Err(Error::bad_file(folder, "it holds no source file in a known language"));
            }
            (&[only], _) => only,
            (_, Some(chosen)) => chosen,
            ([first, second, ..], None) => {
                return Ok(Err(CompileError(format!(
                    "the folder mixes {} and {}",
                    first.title, second.title
                ))));
            }
        };
        let language = chosen.unwrap_or(of_units);
        let units: Vec<_> =
            names.iter().filter(|name| of_units.has_extension(name)).cloned().collect();
        let mut files = BTreeMap::new();
        for name in &names {
            let path = folder.join(name);
            let content = if units.contains(name) || language.syntax.may_import(name) {
                read_source(&path, language.syntax)?
            } else {
                files::read(&path, files::SOURCE_LIMIT)?
            };
            files.insert(name.clone(), content);
        }
        let Some(main) = main_unit(language.syntax, &units, &files, entry_point).cloned() else {
            let cause = "cannot tell which file to start with; name it `main`, or set `entrypoint`";
            return Ok(Err(CompileError(cause.into())));
        };
        let language = chosen.unwrap_or_else(|| languages.by_shebang(language, &files[&main]));
        let origins = names.iter().map(|name| folder.join(name)).collect();
        Ok(Ok(Self { language, files, units, main, origins }))
    }

    /// Lays a package's `include/` files over the submission's own.
    pub(super) fn overlay(&mut self, folder: &Path, languages: &Languages) -> Result<()> {
        for name in files::files_under(folder)? {
            let is_unit = languages
                .by_extension(&name)
                .is_some_and(|language| language.syntax == self.language.syntax);
            if is_unit && !self.units.contains(&name) {
                self.units.push(name.clone());
            }
            self.files.insert(name.clone(), files::read(&folder.join(name), files::SOURCE_LIMIT)?);
        }
        Ok(())
    }

    pub(super) fn fill_in(&mut self, constants: &BTreeMap<String, String>) {
        for text in self.files.values_mut() {
            if let Ok(source) = std::str::from_utf8(text) {
                *text = with_constants(source, constants).into_bytes();
            }
        }
    }

    /// Renames each Java file after its public class, and gives the class to start.
    pub(super) fn arrange_java(&mut self, entry_point: Option<&str>) -> Option<String> {
        let (mut main_classes, mut public_classes) = (Vec::new(), Vec::new());
        for unit in &mut self.units {
            let classes = java::classes_in(&String::from_utf8_lossy(&self.files[&*unit]));
            public_classes.extend(classes.public_class.clone());
            let proper = classes
                .public_class
                .filter(|class| class.len() < 200)
                .map(|class| unit.with_file_name(format!("{class}.java")));
            if let Some(proper) = proper.filter(|proper| !self.files.contains_key(proper)) {
                let text = self.files.remove(&*unit).unwrap_or_default();
                self.files.insert(proper.clone(), text);
                *unit = proper;
            }
            main_classes.extend(classes.main_classes);
        }
        let rank = |class: &String| {
            let name = class.rsplit('.').next().unwrap_or_default();
            (name != "Main", public_classes.iter().all(|public| public != name))
        };
        entry_point.map(String::from).or_else(|| main_classes.into_iter().min_by_key(rank))
    }

    /// The same on every machine.
    pub(super) fn digest(&self) -> Digest {
        self.files
            .iter()
            .fold(CacheKey::new("sources"), |key, (name, text)| key.path(name).and(text))
            .finish()
    }

    pub(super) fn texts(&self) -> impl Iterator<Item = Cow<'_, str>> {
        self.files.values().map(|text| String::from_utf8_lossy(text))
    }
}

/// The file at `start` and the local files that it pulls in, by their paths.
fn with_local_imports(
    start: &Path,
    text: Vec<u8>,
    syntax: Syntax,
    may_read: &dyn Fn(&Path) -> bool,
) -> Result<BTreeMap<PathBuf, Vec<u8>>> {
    let is_importable =
        |real: PathBuf| real.is_file() && syntax.may_import(&real) && may_read(&real);
    let mut found = BTreeMap::from([(start.to_owned(), text)]);
    let mut pending = vec![start.to_owned()];
    while let Some(file) = pending.pop() {
        let text = String::from_utf8_lossy(&found[&file]).into_owned();
        for candidate in syntax.import_candidates(&file, &text) {
            let places =
                [&file, start].map(|from| normalised(&files::folder_of(from).join(&candidate)));
            if let Some(import) =
                places.into_iter().find(|path| path.canonicalize().is_ok_and(is_importable))
                && !found.contains_key(&import)
                && found.len() < MAX_FILES
            {
                found.insert(import.clone(), read_source(&import, syntax)?);
                pending.push(import);
            }
        }
    }
    Ok(found)
}

/// The file that a folder's program starts with.
fn main_unit<'a>(
    syntax: Syntax,
    units: &'a [PathBuf],
    texts: &BTreeMap<PathBuf, Vec<u8>>,
    entry_point: Option<&str>,
) -> Option<&'a PathBuf> {
    let is_main = |unit: &&PathBuf| match entry_point {
        Some(entry) if syntax != Syntax::Java => *unit == Path::new(entry),
        _ => {
            let stem = unit.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
            matches!(&*stem, "main" | "__main__")
        }
    };
    let text_of = |unit: &Path| String::from_utf8_lossy(&texts[unit]).into_owned();
    let found = units.iter().find(is_main).or_else(|| importing_root(syntax, units, text_of));
    // A linker or the class's name finds the start, whichever file comes first.
    if units.len() == 1 || matches!(syntax, Syntax::C | Syntax::Java | Syntax::Other) {
        return found.or(units.first());
    }
    found
}
