//! Gathers a program's source files, in the form that its compiler needs.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};

use countercase_solver::text::tidy;

use super::language::{Language, Languages, written_extension};
use super::{Invocation, Syntax, Workshop, java};
use crate::digest::{Digest, Key};
use crate::error::{Error, Result};
use crate::files::{self, SOURCE_LIMIT};

const MOST_FILES: usize = 2000;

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
        workshop: &'a Workshop,
        path: &Path,
        language: &'a Language,
        by_shebang: bool,
        may_read: &dyn Fn(&Path) -> bool,
    ) -> Result<Self> {
        let start =
            normalised(&std::path::absolute(path).map_err(|error| Error::reading(path, &error))?);
        let main_text = read(path, language.syntax)?;
        let language =
            if by_shebang { workshop.languages.by_shebang(language, &main_text) } else { language };
        let mut found = BTreeMap::from([(start.clone(), main_text)]);
        let mut pending = vec![start.clone()];
        while let Some(file) = pending.pop() {
            let text = String::from_utf8_lossy(&found[&file]).into_owned();
            for candidate in language.syntax.import_candidates(&file, &text) {
                let beside = [&file, &start]
                    .map(|from| normalised(&files::folder_of(from).join(&candidate)));
                let is_fit = |real: PathBuf| {
                    real.is_file() && language.syntax.may_import(&real) && may_read(&real)
                };
                let Some(import) =
                    beside.into_iter().find(|path| path.canonicalize().is_ok_and(is_fit))
                else {
                    continue;
                };
                if !found.contains_key(&import) && found.len() < MOST_FILES {
                    found.insert(import.clone(), read(&import, language.syntax)?);
                    pending.push(import);
                }
            }
        }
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
        main.set_extension(workshop.languages.extension_for(language, path));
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
        invocation: &Invocation,
    ) -> Result<Result<Self, String>> {
        let names = files::files_under(folder)?;
        if names.len() > MOST_FILES {
            return Err(Error::in_file(
                folder,
                format_args!("a program may have at most {MOST_FILES} files"),
            ));
        }
        let mut present: Vec<_> =
            names.iter().filter_map(|name| languages.by_extension(name)).collect();
        present.sort_by_key(|language| &language.name);
        present.dedup_by_key(|language| &language.name);
        let by_files = match present[..] {
            [] => {
                return Err(Error::in_file(folder, "it holds no source file in a known language"));
            }
            [only] => only,
            [first, second, ..] => {
                match invocation.language.as_ref().map(|name| languages.named(name)).transpose()? {
                    Some(chosen) => chosen,
                    None => {
                        return Ok(Err(format!(
                            "the folder mixes {} and {}",
                            first.title, second.title
                        )));
                    }
                }
            }
        };
        let language =
            invocation.language.as_ref().map_or(Ok(by_files), |name| languages.named(name))?;
        let units: Vec<_> =
            names.iter().filter(|name| by_files.has_extension(name)).cloned().collect();
        let mut files = BTreeMap::new();
        for name in &names {
            let path = folder.join(name);
            let is_source = units.contains(name) || language.syntax.may_import(name);
            files.insert(
                name.clone(),
                if is_source {
                    read(&path, language.syntax)?
                } else {
                    files::read(&path, SOURCE_LIMIT)?
                },
            );
        }
        let is_main = |unit: &&PathBuf| match &invocation.entry_point {
            Some(entry) if language.syntax != Syntax::Java => *unit == Path::new(entry),
            _ => matches!(
                &*unit.file_stem().unwrap_or_default().to_string_lossy().to_lowercase(),
                "main" | "__main__"
            ),
        };
        let may_take_any =
            units.len() == 1 || matches!(language.syntax, Syntax::C | Syntax::Java | Syntax::Other);
        let Some(main) = units
            .iter()
            .find(is_main)
            .or_else(|| {
                importing_root(language.syntax, &units, |unit| {
                    String::from_utf8_lossy(&files[unit]).into_owned()
                })
            })
            .or(units.first().filter(|_| may_take_any))
            .cloned()
        else {
            return Ok(Err(
                "cannot tell which file to start with; name it `main`, or set `entrypoint`".into(),
            ));
        };
        let language = if invocation.language.is_none() {
            languages.by_shebang(language, &files[&main])
        } else {
            language
        };
        Ok(Ok(Self {
            language,
            files,
            units,
            main,
            origins: names.iter().map(|name| folder.join(name)).collect(),
        }))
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
            self.files.insert(name.clone(), files::read(&folder.join(name), SOURCE_LIMIT)?);
        }
        Ok(())
    }

    pub(super) fn fill_in(&mut self, constants: &BTreeMap<String, String>) {
        for text in self.files.values_mut().filter(|_| !constants.is_empty()) {
            if let Ok(source) = std::str::from_utf8(text) {
                *text = with_constants(source, constants).into_bytes();
            }
        }
    }

    /// Renames each Java file after its public class, and gives the class to start.
    pub(super) fn arrange_java(&mut self, entry_point: Option<&str>) -> Option<String> {
        let (mut main_classes, mut public_classes) = (Vec::new(), Vec::new());
        for unit in &mut self.units {
            let outline = java::outline(&String::from_utf8_lossy(&self.files[&*unit]));
            public_classes.extend(outline.public_class.clone());
            let proper = outline
                .public_class
                .filter(|class| class.len() < 200)
                .map(|class| unit.with_file_name(format!("{class}.java")));
            if let Some(proper) = proper.filter(|proper| !self.files.contains_key(proper)) {
                let text = self.files.remove(&*unit).unwrap_or_default();
                self.files.insert(proper.clone(), text);
                *unit = proper;
            }
            main_classes.extend(outline.main_classes);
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
            .fold(Key::new("sources"), |key, (name, text)| key.path(name).and(text))
            .finish()
    }

    pub(super) fn texts(&self) -> impl Iterator<Item = std::borrow::Cow<'_, str>> {
        self.files.values().map(|text| String::from_utf8_lossy(text))
    }
}

impl Languages {
    /// The extension under which `language`'s compiler takes `path` for its own.
    fn extension_for(&self, language: &Language, path: &Path) -> String {
        let compiler = |language: &Language| language.tools().first().map(|&tool| tool.to_owned());
        let kin = self.all().iter().filter(|other| compiler(other) == compiler(language));
        let mut extensions: Vec<_> = language
            .extensions
            .iter()
            .chain(kin.flat_map(|other| &other.extensions))
            .cloned()
            .collect();
        extensions.retain(|extension| extension != "py3");
        let written = written_extension(path);
        if extensions.is_empty() || extensions.contains(&written) {
            written
        } else {
            extensions.swap_remove(0)
        }
    }
}

/// Replaces each `{{name}}` of a package's constants.
pub(crate) fn with_constants(text: &str, constants: &BTreeMap<String, String>) -> String {
    constants.iter().fold(text.to_owned(), |text, (name, value)| {
        text.replace(&format!("{{{{{name}}}}}"), value)
    })
}

/// Comments in a legacy encoding such as CP949 are fatal to most compilers, so they are defused.
fn read(path: &Path, syntax: Syntax) -> Result<Vec<u8>> {
    let raw = files::read(path, SOURCE_LIMIT)?;
    let text = tidy(&raw).bytes;
    let is_legacy = std::str::from_utf8(&text).is_err();
    let mut lines: Vec<_> = text.splitn(3, |&byte| byte == b'\n').collect();
    let declaration = lines
        .iter()
        .take(2)
        .position(|line| syntax == Syntax::Python && declares_legacy_encoding(line));
    if syntax == Syntax::C || is_legacy && declaration.is_some() {
        return Ok(text.into_owned());
    }
    // The text is UTF-8 now, whatever it once was.
    declaration.into_iter().for_each(|index| lines[index] = b"#");
    Ok(String::from_utf8_lossy(&lines.join(&b'\n')).into_owned().into_bytes())
}

/// PEP 263.
fn declares_legacy_encoding(line: &[u8]) -> bool {
    let line = String::from_utf8_lossy(line);
    let name = line
        .trim_start()
        .strip_prefix('#')
        .and_then(|comment| comment.split_once("coding:").or(comment.split_once("coding=")));
    name.is_some_and(|(_, name)| {
        name.trim_start().starts_with(|c: char| c.is_ascii_alphanumeric())
            && !name.to_lowercase().contains("utf")
    })
}

/// Resolves `..` by the names alone, as the copy in the build folder will.
fn normalised(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in path.components() {
        if part != Component::ParentDir {
            plain.push(part);
        } else if plain.is_symlink() {
            plain = plain.join(part).canonicalize().unwrap_or_default();
        } else {
            plain.pop();
        }
    }
    plain
}

/// The one file that no other imports, if all the others are imported.
fn importing_root(
    syntax: Syntax,
    units: &[PathBuf],
    text_of: impl Fn(&Path) -> String,
) -> Option<&PathBuf> {
    let imports = |unit: &PathBuf| {
        syntax
            .import_candidates(unit, &text_of(unit))
            .into_iter()
            .map(|import| normalised(&unit.with_file_name("").join(import)))
            .collect::<Vec<_>>()
    };
    let imported: Vec<_> = units
        .iter()
        .flat_map(imports)
        .map(|path| path.strip_prefix(".").map_or(path.clone(), PathBuf::from))
        .collect();
    let mut roots = units.iter().filter(|unit| !imported.contains(unit));
    roots.next().filter(|_| roots.next().is_none())
}

/// Whether a folder holds one program in several files. In doubt it holds several programs, since
/// merging a class's files would hide those who failed.
pub(crate) fn is_one_program(folder: &Path, languages: &Languages) -> Result<bool> {
    let names: Vec<_> = files::entries(folder)?
        .iter()
        .filter(|path| path.is_file())
        .filter_map(|path| path.file_name().map(PathBuf::from))
        .collect();
    let (units, kinds): (Vec<_>, Vec<_>) =
        names.iter().filter_map(|name| Some((name.clone(), languages.by_extension(name)?))).unzip();
    let [first, rest @ ..] = &kinds[..] else { return Ok(false) };
    if rest.is_empty() || rest.iter().any(|other| other.name != first.name) {
        return Ok(false);
    }
    let text_of = |name: &Path| {
        String::from_utf8_lossy(&read(&folder.join(name), first.syntax).unwrap_or_default())
            .into_owned()
    };
    let stem = |name: &Path| name.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    let is_called_main = |name: &Path| stem(name).trim_matches('_').eq_ignore_ascii_case("main");
    if matches!(first.syntax, Syntax::Python | Syntax::JavaScript | Syntax::Rust) {
        return Ok(
            importing_root(first.syntax, &units, text_of).is_some_and(|root| is_called_main(root))
        );
    }
    let (starts, others): (Vec<_>, Vec<_>) =
        units.iter().partition(|unit| text_of(unit).replace(' ', "").contains("main("));
    let [start] = starts[..] else { return Ok(false) };
    let start_text = text_of(start);
    let is_tied = |other: &&PathBuf| {
        is_called_main(start) && !text_of(other).trim().is_empty()
            || start_text.contains(&format!("{}.h", stem(other)))
    };
    Ok(others.iter().all(is_tied))
}
