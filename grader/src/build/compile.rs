//! Compiles gathered sources through the cache.

use std::path::Path;

use super::built::CompileError;
use super::compiler::Compiler;
use super::native::{precompiled_header, static_flags};
use super::placeholders::{BINARY, Placeholders};
use super::sources::Sources;
use crate::util::{CacheEntry, Digest, Result, files};

pub(super) fn compile(
    compiler: &Compiler<'_>,
    key: &Digest,
) -> Result<Result<CacheEntry, CompileError>> {
    compiler.build.context.cache.get_or_make(key, |draft| {
        if compiler.sources.language.compile.0.is_empty() {
            return place_sources(compiler.sources, draft).map(Ok);
        }
        compile_into(compiler, draft)
    })
}

fn compile_into(compiler: &Compiler<'_>, products: &Path) -> Result<Result<(), CompileError>> {
    let (context, sources) = (&compiler.build.context, compiler.sources);
    context.events.status(&format!("compiling {}", compiler.name))?;
    let mut flags = compiler.flags.clone();
    flags.extend(static_flags(compiler)?);
    let header = precompiled_header(compiler)?;
    flags.extend(header.iter().map(|entry| format!("-I{}", entry.path.display())));
    let placeholders = Placeholders { sources, folder: Path::new("."), flags: &flags, class: "" };
    let argv = placeholders.fill(&context.tools, &sources.language.compile.0)?;
    let prepare = |scratch: &Path| place_sources(sources, scratch);
    if let Err(failure) = compiler.execute(argv, header.as_ref(), prepare, products)? {
        return Ok(Err(failure));
    }
    if products.join(BINARY).exists() {
        files::make_executable(&products.join(BINARY))?;
    } else if sources.language.run.0[0] == "{binary}" {
        return Ok(Err(CompileError("the compiler succeeded but wrote no program".into())));
    }
    Ok(Ok(()))
}

fn place_sources(sources: &Sources<'_>, folder: &Path) -> Result<()> {
    sources.files.iter().try_for_each(|(name, text)| files::place(&folder.join(name), text))
}
