//! What native builds need beyond their flags: static linking, and `bits/stdc++.h`.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::compile_error::CompileError;
use super::compiler::{Call, Compiler};
use super::inputs::Inputs;
use super::mentions::included_header;
use super::report::{KnownCompiler, REPORT_FILE, Report};
use super::scope::Scope;
use super::sources::Sources;
use super::stored::{Compiled, one_time_limits, through_cache};
use crate::run::Stderr;
use crate::util::{Result, files};

const STDCPP_HEADER: &str = "bits/stdc++.h";
/// In the compiler's scratch folder.
const FALLBACK_FOLDER: &str = ".fallback";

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
        let place = compiler.context().tools.ask(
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

fn compiles_cpp(compiler: &Compiler<'_>) -> bool {
    compiler.known == Some(KnownCompiler::Gcc)
        && compiler.sources.language.compile.0[0].contains("++")
}

/// They make a compiler that lacks `bits/stdc++.h` find ours, and change nothing for any other.
pub(super) fn fallback_header_flags(compiler: &Compiler<'_>) -> Vec<String> {
    if compiles_cpp(compiler) { vec!["-idirafter".into(), FALLBACK_FOLDER.into()] } else { vec![] }
}

pub(super) fn place_fallback_header(compiler: &Compiler<'_>, scratch: &Path) -> Result<()> {
    if !compiles_cpp(compiler) {
        return Ok(());
    }
    files::place(&scratch.join(FALLBACK_FOLDER).join(STDCPP_HEADER), include_bytes!("stdc++.h"))
}

/// A folder for `-I` in which G++ finds `bits/stdc++.h` precompiled, if the source starts with it.
pub(super) fn precompiled_header(compiler: &Compiler<'_>) -> Result<Option<Compiled>> {
    let sources = compiler.sources;
    let name = compiler.tools.first().map(|tool| files::name_of(&tool.path)).unwrap_or_default();
    // On macOS, `g++` is Clang.
    let is_gpp = name.contains("g++") && !name.contains("clang") && !cfg!(target_vendor = "apple");
    let main = String::from_utf8_lossy(&sources.files[&sources.main]);
    // A macro or pragma before the header could change what it means.
    let first_directive = main.lines().find(|line| line.trim_start().starts_with('#'));
    if !is_gpp || first_directive.and_then(included_header) != Some(STDCPP_HEADER) {
        return Ok(None);
    }
    // All programs share it, so it is made without their files.
    let scope = Scope::anonymous(compiler.scope.build);
    let (files, units, companions) = Default::default();
    let none = Sources { home: PathBuf::from("/"), files, units, companions, ..sources.clone() };
    let shared =
        Compiler::new(&scope, compiler.name, &none, compiler.tools, compiler.flags.clone());
    let key = shared.toolchain_key().and(STDCPP_HEADER).finish();
    match through_cache(&shared, &key, |products| precompile(&shared, products)) {
        Err(error) if error.is_fatal() => Err(error),
        // It only saves time, and takes far more room than the build that it serves.
        made => Ok(made.ok().and_then(Result::ok)),
    }
}

fn precompile(compiler: &Compiler<'_>, products: &Path) -> Result<Result<Inputs, CompileError>> {
    let status = format!("precompiling {STDCPP_HEADER}, once for these flags");
    compiler.context().events.status(&status)?;
    let output = format!("{STDCPP_HEADER}.gch");
    let own = ["-x", "c++-header", "all.h", "-o", &output].map(String::from);
    let arguments = [&compiler.flags[..], &own, &KnownCompiler::Gcc.report_flags()].concat();
    let gpp = compiler.tools[0].path.clone().into();
    let argv = [gpp].into_iter().chain(arguments.into_iter().map(OsString::from)).collect();
    let prepare = |scratch: &Path| {
        files::place(&scratch.join("all.h"), format!("#include <{STDCPP_HEADER}>\n").as_bytes())?;
        // G++ reads this when it cannot use the precompiled one, as for a second `#include`.
        let forwarding = format!("#include_next <{STDCPP_HEADER}>\n");
        files::place(&scratch.join(STDCPP_HEADER), forwarding.as_bytes())
    };
    let call = Call { limits: one_time_limits(), ..compiler.call(argv) };
    compiler.execute(&call, prepare, |scratch, _| {
        files::copy_folder(scratch, products)?;
        let rules = files::read(&scratch.join(REPORT_FILE), files::SOURCE_LIMIT)?;
        Inputs::of_report(Report::of_rules(&String::from_utf8_lossy(&rules)), compiler, None)
    })
}
