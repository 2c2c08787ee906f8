//! Finds a Cargo package, and the binary in it that is meant.

use std::path::{Path, PathBuf};

use toml::{Table, Value};

use crate::build::compile_error::CompileError;
use crate::util::{files, text};

pub(super) const MANIFEST: &str = "Cargo.toml";

pub(crate) struct CargoProject {
    /// As the user would write it.
    pub(super) folder: PathBuf,
    pub(super) binary: Binary,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Binary {
    pub(super) name: String,
    /// From the project's folder.
    pub(super) source: PathBuf,
}

impl CargoProject {
    /// `None` unless `path` is a project's folder or its manifest.
    pub(in crate::build) fn at(path: &Path) -> Option<Result<Self, CompileError>> {
        let folder = if path.ends_with(MANIFEST) { path.parent()? } else { path };
        folder.join(MANIFEST).is_file().then(|| {
            let manifest = read_manifest(&folder.join(MANIFEST))?;
            let mut all = binaries(folder, &manifest);
            if let Some(chosen) = package_key(&manifest, "default-run") {
                all.retain(|binary| binary.name == chosen);
            }
            let sources: Vec<_> =
                all.iter().map(|it| text::path(&folder.join(&it.source))).collect();
            match <[Binary; 1]>::try_from(all) {
                Ok([binary]) => Ok(Self { folder: folder.into(), binary }),
                Err(_) if sources.is_empty() => {
                    Err(CompileError("the project has no binary".into()))
                }
                Err(_) => Err(CompileError(format!(
                    "the project has several binaries; name one of {}",
                    sources.join(", ")
                ))),
            }
        })
    }

    /// The project of which `source` starts a binary.
    pub(in crate::build) fn around(source: &Path) -> Option<Self> {
        let real = source.canonicalize().ok().filter(|real| files::extension_of(real) == "rs")?;
        let home = real.ancestors().find(|folder| folder.join(MANIFEST).is_file())?;
        let all = binaries(home, &read_manifest(&home.join(MANIFEST)).ok()?);
        let binary = all.into_iter().find(|binary| home.join(&binary.source) == real)?;
        let typed = source.ancestors().nth(binary.source.components().count());
        let folder = typed.filter(|typed| typed.join(&binary.source) == source).unwrap_or(home);
        Some(Self { folder: folder.into(), binary })
    }

    /// The folder itself if it is a project with one binary, and else each binary's source. `None` if
    /// it has none, as a workspace may.
    pub(crate) fn programs_in(folder: &Path) -> Option<Vec<PathBuf>> {
        let path = folder.join(MANIFEST);
        let all = match path.is_file().then(|| read_manifest(&path))? {
            Ok(manifest) => binaries(folder, &manifest),
            // Building it says what is wrong.
            Err(_) => return Some(vec![folder.into()]),
        };
        match &all[..] {
            [] => None,
            [_] => Some(vec![folder.into()]),
            _ => Some(all.iter().map(|binary| folder.join(&binary.source)).collect()),
        }
    }
}

pub(super) fn read_manifest(path: &Path) -> Result<Table, CompileError> {
    let text =
        files::read_text(path, files::MIB).map_err(|error| CompileError(error.to_string()))?;
    text.parse().map_err(|error| CompileError(format!("{}: {error}", text::path(path))))
}

fn package_key<'a>(manifest: &'a Table, key: &str) -> Option<&'a str> {
    manifest.get("package")?.get(key)?.as_str()
}

/// Those that Cargo finds by their places, under the names that `[[bin]]` gives them, and the others
/// that it lists.
fn binaries(folder: &Path, manifest: &Table) -> Vec<Binary> {
    let Some(package) = package_key(manifest, "name") else { return Vec::new() };
    let mut all = vec![Binary { name: package.into(), source: "src/main.rs".into() }];
    for path in files::entries(&folder.join("src/bin")).unwrap_or_default() {
        let name = files::name_of(&path);
        let source = Path::new("src/bin").join(&name);
        all.push(match name.strip_suffix(".rs") {
            Some(stem) => Binary { name: stem.into(), source },
            None => Binary { name, source: source.join("main.rs") },
        });
    }
    for table in manifest.get("bin").and_then(Value::as_array).into_iter().flatten() {
        let key = |key: &str| table.get(key).and_then(Value::as_str);
        if let (Some(name), Some(path)) = (key("name"), key("path")) {
            let source = PathBuf::from(path.trim_start_matches("./"));
            all.retain(|binary| binary.source != source && binary.name != name);
            all.push(Binary { name: name.into(), source });
        }
    }
    all.retain(|binary| folder.join(&binary.source).is_file());
    all
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_source_leads_to_its_binary_under_the_name_that_the_manifest_gives() {
        let folder = tempfile::tempdir().unwrap();
        let path = |name: &str| folder.path().join(name);
        let manifest = "[package]\nname = 'abc'\n[[bin]]\nname = 'abc-a'\npath = 'src/bin/a.rs'";
        files::place(&path(MANIFEST), manifest.as_bytes()).unwrap();
        let sources =
            ["src/main.rs", "src/bin/a.rs", "src/bin/b.rs", "src/bin/c/main.rs", "src/lib.rs"];
        let names = sources.map(|source| {
            files::place(&path(source), b"").unwrap();
            CargoProject::around(&path(source))
                .map(|project| project.binary.name)
                .unwrap_or_default()
        });
        assert_eq!(names, ["abc", "abc-a", "b", "c", ""]);
        assert_eq!(CargoProject::programs_in(folder.path()).unwrap().len(), 4);
        let Some(Err(CompileError(message))) = CargoProject::at(folder.path()) else { panic!() };
        assert!(message.starts_with("the project has several binaries"));
    }
}
