//! A program's own source files, in the form that its compiler needs.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use countercase_solver::text::crlf_to_lf;

use super::compile_error::CompileError;
use super::folder::{importing_root, is_called_main};
use super::java;
use super::language::{Language, Languages};
use super::source_text::{filled_in, read_source};
use super::syntax::Syntax;
use crate::util::{CacheKey, Digest, Error, Result, files};

pub(super) const MAX_FILES: usize = 2000;

#[derive(Clone)]
pub(super) struct Sources<'a> {
    pub(super) language: &'a Language,
    /// The real folder in which they lie, and from which their imports start.
    pub(super) home: PathBuf,
    /// For a program of one file, that file in `home`.
    pub(super) origin: Option<PathBuf>,
    /// By their names from `home`.
    pub(super) files: BTreeMap<PathBuf, Vec<u8>>,
    /// The files that are named to the compiler.
    pub(super) units: Vec<PathBuf>,
    /// Empty until [`Sources::choose_main`], for a folder.
    pub(super) main: PathBuf,
    /// The files that came from the problem's `include/`.
    pub(super) included: Vec<PathBuf>,
    /// Other sources that it might import, and that cannot be read where they lie.
    pub(super) companions: BTreeMap<PathBuf, Vec<u8>>,
}

impl<'a> Sources<'a> {
    pub(super) fn of_file(
        languages: &'a Languages,
        path: &Path,
        language: &'a Language,
        by_shebang: bool,
    ) -> Result<Self> {
        let text = read_source(path, language.syntax)?;
        let language = if by_shebang { languages.by_shebang(language, &text) } else { language };
        // These interpreters look for modules beside the file that a link leads to.
        let follows_links = matches!(language.syntax, Syntax::Python | Syntax::JavaScript);
        let origin =
            if follows_links && path.is_file() { files::real_path(path)? } else { path.into() };
        let home = files::real_path(files::folder_of(&origin))?;
        let name = origin.file_name().unwrap_or_default();
        let main = Path::new(&*name.to_string_lossy())
            .with_extension(languages.extension_for(language, path));
        Ok(Self {
            language,
            origin: Some(home.join(name)),
            home,
            files: BTreeMap::from([(main.clone(), text)]),
            units: vec![main.clone()],
            main,
            included: Vec::new(),
            companions: BTreeMap::new(),
        })
    }

    /// Every file of a folder. The inner error says why they make no program.
    pub(super) fn of_folder(
        languages: &'a Languages,
        folder: &Path,
        chosen: Option<&'a Language>,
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
        let mut sources = Self {
            language: chosen.unwrap_or(of_units),
            home: files::real_path(folder)?,
            origin: None,
            files: BTreeMap::new(),
            units: Vec::new(),
            main: PathBuf::new(),
            included: Vec::new(),
            companions: BTreeMap::new(),
        };
        for name in &names {
            sources.add(folder, name, of_units.has_extension(name))?;
        }
        Ok(Ok(sources))
    }

    fn add(&mut self, folder: &Path, name: &Path, is_code: bool) -> Result<()> {
        let (path, syntax) = (folder.join(name), self.language.syntax);
        let content = if is_code || self.language.has_source(name) {
            read_source(&path, syntax)?
        } else {
            files::read(&path, files::SOURCE_LIMIT)?
        };
        self.files.insert(name.into(), content);
        // To Go, each folder below is another package.
        let is_unit = is_code && (syntax != Syntax::Go || name.components().count() == 1);
        if is_unit && !self.units.iter().any(|unit| unit == name) {
            self.units.push(name.into());
        }
        Ok(())
    }

    /// Lays a package's `include/` files over the submission's own.
    pub(super) fn overlay(&mut self, folder: &Path, languages: &Languages) -> Result<()> {
        files::files_under(folder)?
            .into_iter()
            .try_for_each(|name| self.include(folder, name, languages))
    }

    /// Lays one file of `folder` over the program's own.
    pub(super) fn include(
        &mut self,
        folder: &Path,
        name: PathBuf,
        languages: &Languages,
    ) -> Result<()> {
        let is_code = match self.language.syntax {
            Syntax::Other => self.language.has_extension(&name),
            own => languages.by_extension(&name).is_some_and(|other| other.syntax == own),
        };
        self.add(folder, &name, is_code)?;
        self.included.push(name);
        Ok(())
    }

    /// The included file that has the name of an entry point, and so starts the program.
    fn driver(&self) -> Option<&PathBuf> {
        let is_driver = |unit: &&PathBuf| {
            self.included.contains(unit) && unit.components().count() == 1 && is_called_main(unit)
        };
        self.units.iter().filter(is_driver).min_by_key(|unit| !unit.ends_with("__main__.py"))
    }

    /// Settles which file the program starts with.
    pub(super) fn choose_main(&mut self, entry_point: Option<&str>) -> Result<(), CompileError> {
        let syntax = self.language.syntax;
        let stated = match entry_point {
            Some(entry) if syntax != Syntax::Java => {
                self.units.iter().find(|unit| *unit == Path::new(entry))
            }
            _ => None,
        };
        let of_folder = || {
            let text_of = |unit: &Path| String::from_utf8_lossy(&self.files[unit]).into_owned();
            let named = self.units.iter().filter(|unit| is_called_main(unit));
            let found = named
                .min_by_key(|unit| unit.components().count())
                .or_else(|| importing_root(&self.units, text_of));
            // A linker or the class's name finds the start, whichever file comes first.
            let needs_main = matches!(syntax, Syntax::Rust | Syntax::Python | Syntax::JavaScript);
            found.or(if needs_main { None } else { self.units.first() })
        };
        let own = self.origin.as_ref().map(|_| &self.main);
        let Some(main) = stated.or_else(|| self.driver()).or(own).or_else(of_folder) else {
            let cause = "cannot tell which file to start with; name it `main`, or set `entrypoint`";
            return Err(CompileError(cause.into()));
        };
        self.main = main.clone();
        Ok(())
    }

    pub(super) fn fill_in(&mut self, constants: &BTreeMap<String, String>) {
        for text in self.files.values_mut() {
            *text = filled_in(std::mem::take(text), constants);
        }
    }

    /// For a program of one file, the name that this file has now.
    pub(super) fn own_file(&self) -> Option<&PathBuf> {
        self.origin.as_ref()?;
        self.units.first()
    }

    /// Does nothing if the new name is taken.
    pub(super) fn rename(&mut self, from: &Path, to: PathBuf) {
        if !self.files.contains_key(&to)
            && let Some(text) = self.files.remove(from)
        {
            for name in self.units.iter_mut().chain([&mut self.main]).filter(|name| *name == from) {
                name.clone_from(&to);
            }
            self.files.insert(to, text);
        }
    }

    /// Calls a program of one file `main`, for where its own name would change its meaning.
    pub(super) fn rename_to_main(&mut self) {
        if self.origin.is_some() && self.driver().is_none() {
            let main = self.main.clone();
            self.rename(
                &main,
                Path::new("main").with_extension(main.extension().unwrap_or_default()),
            );
        }
    }

    /// As they are named in the build folder, where a language's commands may count on `main`.
    pub(super) fn as_copied(&self) -> Self {
        let mut copied = self.clone();
        if matches!(self.language.syntax, Syntax::Python | Syntax::Go | Syntax::Other) {
            copied.rename_to_main();
        }
        copied
    }

    /// Renames each Java file after its public class, and gives the class to start.
    pub(super) fn arrange_java(&mut self, entry_point: Option<&str>) -> Option<String> {
        let mut starts = Vec::new();
        for unit in self.units.clone() {
            let stem = unit.file_stem().unwrap_or_default().to_string_lossy();
            let classes = java::classes_in(&String::from_utf8_lossy(&self.files[&unit]), &stem);
            let is_driver = self.driver() == Some(&unit);
            for main in classes.mains {
                let name = main.class.rsplit('.').next().unwrap_or_default();
                let is_public = classes.public_class.as_deref() == Some(name);
                starts
                    .push(((!is_driver, !main.is_classic, name != "Main", !is_public), main.class));
            }
            if let Some(class) = classes.public_class.filter(|class| class.len() < 200) {
                self.rename(&unit, unit.with_file_name(format!("{class}.java")));
            }
        }
        let best = starts.into_iter().min_by_key(|(rank, _)| *rank);
        entry_point.map(String::from).or(best.map(|(_, class)| class))
    }

    /// Whether the files on disk would do in place of these.
    pub(super) fn are_as_on_disk(&self) -> bool {
        self.companions.iter().chain(&self.files).all(|(name, text)| self.is_as_on_disk(name, text))
    }

    pub(super) fn is_as_on_disk(&self, name: &Path, text: &[u8]) -> bool {
        let path = self.home.join(name);
        let takes_crlf = self.language.syntax != Syntax::Other;
        path.is_file()
            && files::read(&path, files::SOURCE_LIMIT)
                .is_ok_and(|raw| raw == text || takes_crlf && *crlf_to_lf(&raw) == *text)
    }

    pub(super) fn place_in(&self, folder: &Path) -> Result<()> {
        let mut all = self.companions.iter().chain(&self.files);
        all.try_for_each(|(name, text)| files::place(&folder.join(name), text))
    }

    /// The same on every machine. Manifests store it.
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
