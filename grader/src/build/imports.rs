//! Which of the user's files a program draws on, and which a submission may.

use std::path::{Path, PathBuf};

use super::build_context::{BuildContext, Side};
use super::command_line::named_paths;
use super::context::Sandbox;
use super::sources::Sources;
use crate::model::Invocation;
use crate::util::{CacheKey, Digest, Result, files};

/// The judge copies a source's imports for it, so it must copy only what that source may see. The
/// filter takes real paths.
pub(super) fn import_filter<'a>(
    build: &'a BuildContext,
    invocation: &'a Invocation,
    source: &Path,
    side: Side,
) -> impl Fn(&Path) -> bool + use<'a> {
    let settings = &build.context.settings;
    let allowed =
        settings.allow_read.iter().map(PathBuf::as_path).chain([files::folder_of(source)]);
    let allowed: Vec<_> = allowed.flat_map(Path::canonicalize).collect();
    let is_trusted = side == Side::Jury || settings.sandbox == Sandbox::Off;
    move |real| {
        let mut others = build.reference.iter().chain(&*invocation.other_submissions);
        is_trusted
            || allowed.iter().any(|folder| real.starts_with(folder))
                && !others.any(|other| real.starts_with(other))
                && !build.hidden.covers(real)
    }
}

fn with_imports(
    build: &BuildContext,
    invocation: &Invocation,
    path: &Path,
    side: Side,
) -> Vec<PathBuf> {
    let may_read = import_filter(build, invocation, path, side);
    if let Some(language) = build.languages.by_extension(path)
        && let Ok(sources) = Sources::of_file(&build.languages, path, language, false, &may_read)
    {
        return sources.origins;
    }
    vec![path.to_owned()]
}

pub(super) fn files_in_arguments(
    build: &BuildContext,
    invocation: &Invocation,
    side: Side,
) -> Vec<PathBuf> {
    named_paths(invocation)
        .iter()
        .flat_map(|path| with_imports(build, invocation, path, side))
        .collect()
}

/// The user's files that a program is made from or names, whether or not it compiles.
pub(crate) fn program_files(build: &BuildContext, invocation: &Invocation) -> Vec<PathBuf> {
    let own = invocation.path().map(|path| with_imports(build, invocation, path, Side::Jury));
    [own.unwrap_or_default(), files_in_arguments(build, invocation, Side::Jury)].concat()
}

/// Extends a program's digest to its arguments, the files that they name, and those files' imports.
pub(crate) fn source_with_arguments(
    build: &BuildContext,
    source: &Digest,
    invocation: &Invocation,
    side: Side,
) -> Result<Digest> {
    let named =
        files_in_arguments(build, invocation, side).into_iter().filter(|path| path.is_file());
    let digests = named.map(|path| Digest::of_file(&path)).collect::<Result<Vec<_>>>()?;
    Ok(CacheKey::new("arguments").and(source).all(&invocation.arguments).all(digests).finish())
}
