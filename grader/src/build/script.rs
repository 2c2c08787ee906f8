//! Where an interpreter finds a script, and which of the files around it it may load.

use std::path::{Path, PathBuf};

use super::inputs::with_imports;
use super::language::Language;
use super::mentions::words_in_imports;
use super::scope::{Scope, listing};
use super::sources::Sources;
use super::syntax::Syntax;
use super::tool::Tool;
use super::view::View;
use crate::util::{CacheEntry, Digest, Result, files};

/// The files in and under a script's folder that it may load while it runs.
pub(super) struct Modules {
    pub(super) home: PathBuf,
    pub(super) files: Vec<PathBuf>,
}

impl Modules {
    /// Without a `language`, as for a shell script, they are the scripts of every language.
    pub(super) fn in_folder(
        scope: &Scope<'_>,
        home: &Path,
        language: Option<&Language>,
    ) -> Result<Self> {
        let is_module = |path: &Path| match language {
            Some(language) => language.has_module(path),
            None => {
                files::extension_of(path) == "sh"
                    || scope.build.languages.by_extension(path).is_some_and(Language::is_script)
            }
        };
        Ok(Self { home: home.into(), files: scope.neighbours(home, is_module)? })
    }
}

/// The folder to run the script from: its own, or else a view that the entry keeps.
pub(super) fn script_home(
    sources: &Sources<'_>,
    scope: &Scope<'_>,
    tools: &[Tool],
) -> Result<(PathBuf, Option<CacheEntry>)> {
    let mut rivals = scope.rivals_in(&sources.home).map(PathBuf::as_path);
    if scope.can_use_in_place(sources) && !hides_a_module(sources, tools, &mut rivals)? {
        return Ok((sources.home.clone(), None));
    }
    let view = View::of(sources, scope)?;
    let cache = &scope.build.context.cache;
    let entry = if scope.is_mutant {
        let draft = cache.draft()?;
        view.make_in(draft.path())?;
        draft.into_temporary()
    } else {
        let make = |root: &Path| view.make_in(root).map(Ok::<_, std::convert::Infallible>);
        let Ok(entry) = cache.get_or_make(&view.key(), make)?;
        entry
    };
    Ok((view.home_in(&entry.path), Some(entry)))
}

/// Whether Python would take one of these files, such as `random.py`, for a module of its own.
pub(super) fn hides_a_module(
    sources: &Sources<'_>,
    tools: &[Tool],
    paths: &mut dyn Iterator<Item = &Path>,
) -> Result<bool> {
    let module_name = |path: &Path| files::name_of(path).split('.').next().map(String::from);
    let names: Vec<_> = paths.map(module_name).collect();
    if sources.language.syntax != Syntax::Python || names.is_empty() {
        return Ok(false);
    }
    for folder in tools.iter().flat_map(|tool| &tool.module_folders) {
        if listing(folder)?.iter().any(|(module, _)| names.contains(&module_name(module))) {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Those of `others` that `script` names, directly or through another module.
pub(super) fn named_by(
    script: &Path,
    mut others: Vec<PathBuf>,
    home: &Path,
    is_module: impl Fn(&Path) -> bool,
) -> Result<Vec<PathBuf>> {
    let (mut found, mut pending) = (Vec::new(), vec![script.to_owned()]);
    while let Some(file) = pending.pop() {
        let text = String::from_utf8_lossy(&files::read(&file, files::SOURCE_LIMIT)?).into_owned();
        let words = words_in_imports(&text);
        let folder = files::real_path(files::folder_of(&file))?;
        let is_named = |other: &mut PathBuf| {
            if !is_module(other) {
                return other.extension().is_some() && text.contains(&files::name_of(other));
            }
            let name = other.strip_prefix(&folder).or(other.strip_prefix(home)).unwrap_or(other);
            name.with_extension("")
                .iter()
                .flat_map(|part| part.to_str())
                .all(|part| words.contains(part) || matches!(part, "__init__" | "index"))
        };
        for other in others.extract_if(.., is_named) {
            pending.extend(is_module(&other).then(|| other.clone()));
            found.push(other);
        }
    }
    Ok(found)
}

/// Extends a script's digest to the modules that it seems to import. It is a guess, which only
/// tells `generate` on any machine that other bytes are to be expected.
pub(super) fn with_named_modules(
    source: Digest,
    sources: &Sources<'_>,
    scope: &Scope<'_>,
) -> Result<Digest> {
    let (Some(script), language) = (&sources.origin, sources.language) else { return Ok(source) };
    let mut others = scope.neighbours(&sources.home, |other| language.has_source(other))?;
    others.retain(|other| other != script);
    if others.is_empty() || !script.is_file() {
        return Ok(source);
    }
    let modules = named_by(script, others, &sources.home, |other| language.has_source(other))?;
    Ok(with_imports(source, modules))
}
