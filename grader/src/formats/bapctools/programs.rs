//! The generators and solutions that `generators.yaml` names.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use crate::formats::yaml::Node;
use crate::model::Invocation;
use crate::util::magic::first_bytes;
use crate::util::{Result, files, is_on_path, text};

pub(super) struct ProgramFinder<'a> {
    folder: &'a Path,
    /// The generators that `generators` makes of several files.
    composed: HashMap<&'a str, Vec<PathBuf>>,
    has_pypy: bool,
}

impl<'a> ProgramFinder<'a> {
    pub(super) fn new(folder: &'a Path, root: &'a Node) -> Result<Self> {
        let mut finder = Self { folder, composed: HashMap::new(), has_pypy: is_on_path("pypy3") };
        for entry in root.read("generators", Node::entries)?.unwrap_or_default() {
            let parts: Vec<_> =
                entry.words()?.iter().map(|name| finder.beside_plan(name)).collect();
            if parts.is_empty() {
                return Err(entry.must_be("a list of the generator's files"));
            }
            finder.composed.insert(&entry.key, parts);
        }
        Ok(finder)
    }

    pub(super) fn beside_plan(&self, name: &str) -> PathBuf {
        self.folder.join("generators").join(name)
    }

    /// `place` is where it is named.
    pub(super) fn generator(&self, name: &str, place: &Node) -> Result<Invocation> {
        let Some(parts) = self.composed.get(name) else {
            return self.program(&self.beside_plan(name), place);
        };
        let is_main = |path: &&PathBuf| path.file_stem().is_some_and(|stem| stem == "main");
        let main = parts.iter().find(is_main).unwrap_or(&parts[0]);
        let extra_files = parts.iter().filter(|part| *part != main).cloned().collect();
        Ok(Invocation { extra_files, ..self.program(main, place)? })
    }

    pub(super) fn solution(&self, node: &Node) -> Result<Invocation> {
        let Some(name) = node.text()?.trim().strip_prefix('/') else {
            return Err(
                node.must_be("a path from the problem's folder, as in /submissions/accepted/a.py")
            );
        };
        self.program(&self.folder.join(name), node)
    }

    fn program(&self, path: &Path, place: &Node) -> Result<Invocation> {
        let name = files::relative_name(path, self.folder);
        if !path.exists() {
            let (name, hint) = (text::line(&name), text::suggest_path(path));
            return Err(place.refuse(format!("there is no {name}{hint}")));
        }
        // BAPCtools prefers PyPy, whose sets have another order than CPython's.
        let language = (self.has_pypy && is_python_3(path)).then(|| "pypy3".into());
        Ok(Invocation { name, language, base: self.folder.into(), ..Invocation::of_path(path) })
    }
}

fn is_python_3(path: &Path) -> bool {
    if path.is_dir() {
        return files::entries(path)
            .is_ok_and(|all| all.iter().any(|file| file.is_file() && is_python_3(file)));
    }
    let start = first_bytes(path);
    let first_line = text::decode(start.split(|&byte| byte == b'\n').next().unwrap_or_default());
    matches!(&*files::extension_of(path), "py" | "py3")
        && !(first_line.starts_with("#!") && first_line.contains("python2"))
}
