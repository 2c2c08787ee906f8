//! What the problem adds to a program's sources: `include/`, `testlib.h` and constants.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use super::build_context::{BuildContext, Side};
use super::built::SourceFacts;
use super::language::Language;
use super::mentions::included_header;
use super::opened_files::opened_files;
use super::report::KnownCompiler;
use super::scope::Scope;
use super::source_text::{filled_in, read_source};
use super::sources::{MAX_FILES, Sources};
use super::syntax::Syntax;
use crate::util::{Result, files};

/// So many of the nearest sources are checked for constants and for a legacy encoding.
const MAX_CHECKED: usize = 300;

/// Gives a submission the problem's `include/`, and a program of the jury's its `testlib.h`.
pub(super) fn add_problem_files(
    build: &BuildContext,
    sources: &mut Sources<'_>,
    side: Side,
) -> Result<SourceFacts> {
    let includes_testlib = |text: Cow<'_, str>| {
        text.lines().filter_map(included_header).any(|name| name.ends_with("testlib.h"))
    };
    let facts = SourceFacts {
        uses_testlib: sources.texts().any(includes_testlib),
        opened_files: sources.texts().flat_map(|text| opened_files(&text)).collect(),
        main_source: None,
    };
    let Some(folder) = &build.folder else { return Ok(facts) };
    // A submission that serves as the reference needs its driver too.
    if (side == Side::Submission || sources.home.starts_with(folder.join("submissions")))
        && let Some(included) = include_folder(build, folder, sources.language)
    {
        sources.overlay(&included, &build.languages)?;
    }
    let (header, name) = (folder.join("testlib.h"), Path::new("testlib.h"));
    let has_its_own =
        sources.files.keys().any(|own| own.ends_with(name)) || sources.home.join(name).exists();
    if side == Side::Jury
        && sources.language.syntax == Syntax::C
        && header.is_file()
        && !has_its_own
    {
        let text = files::read(&header, files::SOURCE_LIMIT)?;
        // A header of its own may be what includes it.
        let files = if facts.uses_testlib { &mut sources.files } else { &mut sources.companions };
        files.insert(name.into(), text);
    }
    Ok(facts)
}

fn include_folder(build: &BuildContext, problem: &Path, language: &Language) -> Option<PathBuf> {
    let include = problem.join("include");
    let related = build.languages.all().iter().filter(|other| {
        other.tools().first() == language.tools().first()
            || language.syntax == Syntax::Python && other.name == "python3"
    });
    let names = [language].into_iter().chain(related).map(|language| language.name.as_str());
    names.chain(["default"]).map(|name| include.join(name)).find(|folder| folder.is_dir())
}

/// Adds the sources near a single file that it could not import from where they lie.
pub(super) fn add_companions(sources: &mut Sources<'_>, scope: &Scope<'_>) -> Result<()> {
    let (language, constants) = (sources.language, &scope.build.constants);
    let needs_copies = KnownCompiler::of(language).is_none() && !language.is_script();
    let needs_none = language.syntax == Syntax::C && constants.is_empty() && !needs_copies;
    if sources.origin.is_none() || needs_none {
        return Ok(());
    }
    // Node cannot check a file without knowing from this what kind of module it is.
    let is_wanted = |path: &Path| {
        language.has_source(path)
            || language.syntax == Syntax::JavaScript && path.ends_with("package.json")
    };
    let neighbours = scope.neighbours(&sources.home, is_wanted)?;
    for path in neighbours.iter().take(if needs_copies { MAX_FILES } else { MAX_CHECKED }) {
        let Ok(name) = path.strip_prefix(&sources.home) else { continue };
        if Some(path) == sources.origin.as_ref() || sources.files.contains_key(name) {
            continue;
        }
        let text = match read_source(path, language.syntax) {
            Ok(text) => filled_in(text, constants),
            // If it is imported, the compiler says what is wrong with it.
            Err(error) if error.is_usage() => continue,
            Err(error) => return Err(error),
        };
        if needs_copies || name == Path::new("package.json") || !sources.is_as_on_disk(name, &text)
        {
            sources.companions.insert(name.into(), text);
        }
    }
    Ok(())
}

/// Whether it is built on a `testlib.h` that has testlib's exit codes, and not a variant that
/// accepts with 42.
pub(super) fn follows_testlib(
    sources: &Sources<'_>,
    facts: &SourceFacts,
    imports: &[PathBuf],
) -> bool {
    let headers: Vec<_> = imports.iter().filter(|path| path.ends_with("testlib.h")).collect();
    let accepts_with_42 = |text: &str| {
        text.lines().any(|line| line.contains("OK_EXIT_CODE") && line.trim_end().ends_with(" 42"))
    };
    let mut read = headers.iter().flat_map(|path| files::read(path, files::SOURCE_LIMIT));
    (facts.uses_testlib || !headers.is_empty())
        && !sources.texts().any(|text| accepts_with_42(&text))
        && !read.any(|text| accepts_with_42(&String::from_utf8_lossy(&text)))
}
