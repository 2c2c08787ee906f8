//! The programs of a package. Each is built from its source, and no shipped binary is ever run.

use std::path::{Path, PathBuf};

use super::xml::Element;
use crate::model::{InputValidator, Invocation, JuryPrograms, Protocol};
use crate::util::{Result, files, is_on_path, text};

pub(super) struct Programs<'a> {
    pub(super) root: Element<'a>,
    folder: &'a Path,
    /// The sources under `executables`, among which are the generators.
    executables: Vec<(Element<'a>, PathBuf)>,
}

impl<'a> Programs<'a> {
    pub(super) fn new(root: Element<'a>, folder: &'a Path) -> Result<Self> {
        let sources = root.all("files/executables/executable/source").into_iter();
        let executables =
            sources.map(|source| Ok((source, source.file()?))).collect::<Result<_>>()?;
        Ok(Self { root, folder, executables })
    }

    pub(super) fn of_jury(&self) -> Result<JuryPrograms> {
        let all = |path: &str| -> Result<Vec<_>> {
            self.root.all(path).into_iter().map(|source| self.program(source)).collect()
        };
        // Older packages have one validator, with no list around it.
        let validators =
            [all("assets/validators/validator/source")?, all("assets/validator/source")?];
        Ok(JuryPrograms {
            validators: validators.concat().into_iter().map(InputValidator::new).collect(),
            checkers: all("assets/checker/source")?,
            interactor: all("assets/interactor/source")?.pop(),
            protocol: Some(Protocol::Testlib),
            ..JuryPrograms::default()
        })
    }

    /// A command names it without its extension.
    pub(super) fn generator(&self, name: &str, test: Element<'_>) -> Result<Invocation> {
        let is_called =
            |path: &Path| [path.file_stem(), path.file_name()].contains(&Some(name.as_ref()));
        match self.executables.iter().find(|(_, path)| is_called(path)) {
            Some(&(source, _)) => self.program(source),
            None => {
                let known = self
                    .executables
                    .iter()
                    .map(|(_, path)| files::name_of(&path.with_extension("")));
                let hint = text::suggest(name, known);
                Err(test.refuse(format!("no <executable> is called `{}`{hint}", text::line(name))))
            }
        }
    }

    /// The resources that are built into solutions, such as a grader. With a `kind` of source, only
    /// those for it.
    pub(super) fn solution_files(&self, kind: Option<&str>) -> Result<Vec<PathBuf>> {
        let is_wanted = |resource: &Element<'_>| {
            let mut patterns = resource.attribute("for-types").unwrap_or_default().split(';');
            let matches = |kind: &str| {
                patterns.any(|it| {
                    it.strip_suffix('*').map_or(it == kind, |start| kind.starts_with(start))
                })
            };
            kind.is_none_or(matches)
                && resource
                    .all("assets/asset")
                    .iter()
                    .any(|asset| asset.attribute("name") == Some("solution"))
        };
        self.root
            .all("files/resources/file")
            .into_iter()
            .filter(is_wanted)
            .map(Element::file)
            .collect()
    }

    pub(super) fn solution(&self, source: Element<'_>) -> Result<Invocation> {
        let program = self.program(source)?;
        Ok(Invocation {
            name: program.name.trim_start_matches("solutions/").into(),
            extra_files: self.solution_files(Some(source.attribute("type").unwrap_or_default()))?,
            ..program
        })
    }

    fn program(&self, source: Element<'_>) -> Result<Invocation> {
        let path = source.file()?;
        let name = files::relative_name(&path, self.folder);
        if !path.is_file() {
            return Err(source.refuse(format!("the package lacks {}", text::line(&name))));
        }
        let language = language(source.attribute("type").unwrap_or_default()).map(String::from);
        Ok(Invocation { name, language, base: self.folder.into(), ..Invocation::of_path(&path) })
    }
}

/// For a type such as `cpp.gcc13-64-winlibs-g++20`. `None` leaves it to the file's extension.
fn language(kind: &str) -> Option<&'static str> {
    let has = |words: &[&str]| words.iter().any(|word| kind.contains(word));
    match kind.split('.').next()? {
        "cpp" if has(&["++23"]) => Some("cpp23"),
        "cpp" if has(&["++20"]) => Some("cpp20"),
        "cpp" if has(&["++11", "++14"]) => Some("cpp14"),
        "python" if has(&[".2", "pypy2"]) => Some("python2"),
        "python" if has(&["pypy3"]) && is_on_path("pypy3") => Some("pypy3"),
        _ => None,
    }
}
