//! What makes native builds quick to make and to start: a precompiled header and static linking.

use std::ffi::OsString;
use std::path::Path;

use super::compiler::Compiler;
use super::syntax;
use crate::run::Stderr;
use crate::util::{CacheEntry, Result, files};

const STDCPP_HEADER: &str = "bits/stdc++.h";

/// A static program starts in a third of the time. The flags apply if the libraries are there.
pub(super) fn static_flags(compiler: &Compiler<'_>) -> Result<Vec<String>> {
    let language = compiler.sources.language;
    let needs_shared =
        |flag: &String| flag.starts_with("-fsanitize") || flag.starts_with("-l") && flag != "-lm";
    if language.static_flags.0.is_empty()
        || compiler.flags.iter().chain(&language.compile.0).any(needs_shared)
    {
        return Ok(Vec::new());
    }
    // The last tool is the one that links.
    let Some(linker) = compiler.tools.last() else { return Ok(Vec::new()) };
    let is_cpp = files::name_of(&linker.path).contains("++");
    for library in ["libc.a"].into_iter().chain(is_cpp.then_some("libstdc++.a")) {
        let place = compiler.build.context.tools.ask(
            linker,
            &[&format!("-print-file-name={library}")],
            Stderr::KeepTail,
        )?;
        if !place.is_some_and(|place| place.starts_with('/')) {
            return Ok(Vec::new());
        }
    }
    Ok(language.static_flags.0.clone())
}

/// A folder for `-I` in which G++ finds `bits/stdc++.h` precompiled, if the source starts with it.
pub(super) fn precompiled_header(compiler: &Compiler<'_>) -> Result<Option<CacheEntry>> {
    let sources = compiler.sources;
    let is_gpp = |name: String| name.contains("g++") && !name.contains("clang");
    let gpp = compiler.tools.first().filter(|tool| is_gpp(files::name_of(&tool.path)));
    let main = sources
        .files
        .get(&sources.main)
        .map(|text| String::from_utf8_lossy(text))
        .unwrap_or_default();
    // A macro or pragma before the header could change what it means.
    let first_directive = main.lines().find(|line| line.trim_start().starts_with('#'));
    let (Some(gpp), Some(STDCPP_HEADER)) = (gpp, first_directive.and_then(syntax::include)) else {
        return Ok(None);
    };
    let key = compiler.toolchain_key().and(STDCPP_HEADER).finish();
    let made = compiler.build.context.cache.get_or_make(&key, |draft| {
        compiler
            .build
            .context
            .events
            .status(&format!("precompiling {STDCPP_HEADER}, once for these flags"))?;
        let output = format!("{STDCPP_HEADER}.gch");
        let arguments = compiler.flags.iter().map(String::as_str).chain([
            "-x",
            "c++-header",
            "all.h",
            "-o",
            &output,
        ]);
        let argv =
            [gpp.path.clone().into()].into_iter().chain(arguments.map(OsString::from)).collect();
        let prepare = |scratch: &Path| {
            files::place(
                &scratch.join("all.h"),
                format!("#include <{STDCPP_HEADER}>\n").as_bytes(),
            )?;
            // G++ reads this when it cannot use the precompiled one, as for a second `#include`.
            files::place(
                &scratch.join(STDCPP_HEADER),
                format!("#include_next <{STDCPP_HEADER}>\n").as_bytes(),
            )
        };
        compiler.execute(argv, None, prepare, draft)
    })?;
    Ok(made.ok())
}
