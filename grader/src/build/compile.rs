//! Compiles a program through the cache, and learns from the compiler what it read.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::compile_error::CompileError;
use super::compiler::{Call, Compiler, HOME_LINK};
use super::flags::libraries_in;
use super::hook::{self, Hook};
use super::inputs::Inputs;
use super::java;
use super::native::{
    fallback_header_flags, place_fallback_header, precompiled_header, static_flags,
};
use super::placeholders::{BINARY, Placeholders};
use super::report::{GO_TEMPLATE, KnownCompiler, REPORT_FILE, Report, go_packages};
use super::stored::{Compiled, one_time_limits, through_cache};
use super::view::{View, link};
use crate::run::Variable;
use crate::util::{Result, files};

type Outcome = Result<Result<Inputs, CompileError>>;

pub(super) fn compile(compiler: &Compiler<'_>) -> Result<Result<Compiled, CompileError>> {
    through_cache(compiler, &compiler.build_key(), |products| {
        let language = compiler.sources.language;
        if language.compile.0.is_empty() {
            return compiler.sources.as_copied().place_in(products).map(|()| Ok(Inputs::none()));
        }
        compiler.context().events.status(&format!("compiling {}", compiler.name))?;
        let inputs = match compiler.known {
            Some(known) => compile_in_view(compiler, known, products)?,
            None => compile_copies(compiler, products)?,
        };
        if products.join(BINARY).exists() {
            files::make_executable(&products.join(BINARY))?;
        } else if inputs.is_ok() && language.run.0[0] == "{binary}" {
            return Ok(Err(CompileError("the compiler succeeded but wrote no program".into())));
        }
        Ok(inputs)
    })
}

/// For a compiler that may write beside its sources, or that only checks a script.
fn compile_copies(compiler: &Compiler<'_>, products: &Path) -> Outcome {
    let sources = &compiler.sources.as_copied();
    let flags = [compiler.flags.clone(), static_flags(compiler)?].concat();
    let here = Path::new(".");
    let placeholders = Placeholders { sources, home: here, folder: here, flags: &flags, class: "" };
    let call =
        compiler.call(placeholders.fill(&compiler.context().tools, &sources.language.compile.0)?);
    compiler.execute(
        &call,
        |scratch| sources.place_in(scratch),
        |scratch, _| {
            files::copy_folder(scratch, products)?;
            Ok(if sources.language.is_script() { Inputs::none() } else { Inputs::unknown() })
        },
    )
}

/// The compiler finds the source's imports where they lie.
fn compile_in_view(compiler: &Compiler<'_>, known: KnownCompiler, products: &Path) -> Outcome {
    let (sources, scope) = (compiler.sources, compiler.scope);
    let root = compiler.context().cache.draft()?;
    // A view keeps secrets out of sight, where they cannot hide a library's name. But Go embeds no
    // links.
    let home =
        if (scope.is_trusted || known == KnownCompiler::Go) && scope.can_use_in_place(sources) {
            sources.home.clone()
        } else {
            let view = View::of(sources, scope)?;
            view.make_in(root.path())?;
            view.home_in(root.path())
        };
    let mut neighbours = Vec::new();
    if !scope.is_trusted {
        let language = sources.language;
        let is_wanted = |path: &Path| language.syntax.embeds_files() || language.has_source(path);
        neighbours = scope.neighbours(&sources.home, is_wanted)?;
    }
    let call =
        Call { neighbours: &neighbours, readable: vec![root.path()], ..compiler.call(Vec::new()) };
    // The program may want them in its working folder.
    for (name, text) in &sources.files {
        files::place(&products.join(name), text)?;
    }
    match known {
        KnownCompiler::Go => compile_go(compiler, call, &home, products),
        _ => compile_reporting(compiler, known, call, &home, products),
    }
}

/// For the compilers that report as they work.
fn compile_reporting(
    compiler: &Compiler<'_>,
    known: KnownCompiler,
    call: Call<'_>,
    home: &Path,
    products: &Path,
) -> Outcome {
    let sources = compiler.sources;
    let header = precompiled_header(compiler)?;
    let mut call = call;
    call.readable.extend(header.as_ref().map(|header| &*header.entry.path));
    let mut flags = [compiler.flags.clone(), static_flags(compiler)?].concat();
    flags.extend(header.iter().map(|header| format!("-I{}", header.entry.path.display())));
    flags.extend(fallback_header_flags(compiler));
    if compiler.scope.is_mutant {
        flags.extend(known.errors_only_flags().iter().map(|&flag| flag.into()));
    }
    let (here, linked) = (Path::new("."), Path::new(HOME_LINK));
    let placeholders =
        Placeholders { sources, home: linked, folder: here, flags: &flags, class: "" };
    let mut plain = placeholders.fill(&compiler.context().tools, &sources.language.compile.0)?;
    if known == KnownCompiler::Javac {
        plain.splice(1..1, ["-sourcepath".into(), java_source_root(compiler).into()]);
    } else if known == KnownCompiler::Gcc {
        plain.extend(libraries_in(&compiler.flags).map(OsString::from));
    }
    call.argv =
        plain.iter().cloned().chain(known.report_flags().into_iter().map(Into::into)).collect();
    let prepare = |scratch: &Path| {
        link(home, &scratch.join(HOME_LINK))?;
        place_fallback_header(compiler, scratch)
    };
    let collect = |scratch: &Path, output: &str| {
        files::copy_folder(scratch, products)?;
        let rules = files::read(&scratch.join(REPORT_FILE), files::SOURCE_LIMIT).ok();
        Ok(match known {
            KnownCompiler::Javac => Report::of_javac(output),
            _ => rules.map(|rules| Report::of_rules(&String::from_utf8_lossy(&rules))),
        })
    };
    let hook = match known {
        KnownCompiler::Gcc | KnownCompiler::Rustc => Hook::for_compiler(compiler)?,
        KnownCompiler::Javac | KnownCompiler::Go => None,
    };
    let mut hooked = call.clone();
    if let Some(hook) = &hook {
        hooked.readable.push(&hook.entry.path);
        // First among the objects, so that it runs before all of the program's own.
        hooked.argv.splice(1..1, hook.flags(compiler));
    }
    let compiled = match compiler.execute(&hooked, prepare, collect)? {
        Err(failure) if hook::may_have_caused(&failure) => {
            compiler.execute(&call, prepare, collect)?
        }
        compiled => compiled,
    };
    hook::mark_if_hooked(products)?;
    let mut report = match compiled {
        Ok(report) => report,
        Err(failure) => return Ok(Err(failure)),
    };
    // Each source overwrites the report of the one before.
    let is_source = |word: &&OsString| sources.language.has_source(word.as_ref());
    if known == KnownCompiler::Gcc && plain.iter().filter(is_source).count() > 1 {
        call.argv = without_output(plain).chain(["-M".into(), "-w".into()]).collect();
        report = compiler.execute(&call, prepare, |_, rules| Ok(Report::of_rules(rules)))?.ok();
    }
    let Some(report) = report else { return Ok(Ok(Inputs::unknown())) };
    let mut inputs = Inputs::of_report(report, compiler, None)?;
    header.iter().for_each(|header| inputs.add(&header.inputs));
    Ok(Ok(inputs))
}

fn without_output(mut argv: Vec<OsString>) -> impl Iterator<Item = OsString> {
    if let Some(flag) = argv.windows(2).position(|pair| pair[0] == "-o") {
        argv.drain(flag..flag + 2);
    }
    argv.into_iter()
}

/// The folder from which packages are counted: one level up for each that the main file lies in.
fn java_source_root(compiler: &Compiler<'_>) -> PathBuf {
    let sources = compiler.sources;
    let package =
        java::classes_in(&String::from_utf8_lossy(&sources.files[&sources.main]), "").package;
    let folders: PathBuf = package.split_terminator('.').collect();
    let mut root = PathBuf::from(HOME_LINK);
    if sources.origin.is_some() && sources.home.ends_with(&folders) {
        root.extend(folders.iter().map(|_| ".."));
    }
    root
}

/// `go` must run in the source's folder to find its module, and is asked beforehand what it needs.
fn compile_go(compiler: &Compiler<'_>, call: Call<'_>, home: &Path, products: &Path) -> Outcome {
    let sources = compiler.sources;
    let module_file = sources.home.join("go.mod");
    let mut call = Call { working_folder: Some(home), writable: Some(products), ..call };
    if module_file.is_file() {
        call.variables.push(Variable::new("GO111MODULE", "on"));
    }
    let (here, flags) = (Path::new("."), &compiler.flags);
    let placeholders = Placeholders { sources, home: here, folder: products, flags, class: "" };
    let go = |call: &Call<'_>, words: &[&str]| {
        let tool = sources.language.compile.0[0].as_str();
        let template: Vec<_> = [tool].iter().chain(words).map(|&word| word.to_owned()).collect();
        let argv = placeholders.fill(&compiler.context().tools, &template)?;
        compiler.execute(
            &Call { argv, ..call.clone() },
            |_| Ok(()),
            |_, output| Ok(output.to_owned()),
        )
    };
    let listed = go(&call, &["list", "{flags}", "-deps", "-f", GO_TEMPLATE, "{sources}"])?.ok();
    if let Some(listed) = &listed {
        // Go compiles its standard library on first use, which is not the source's time.
        let packages: Vec<_> =
            ["build", "{flags}"].into_iter().chain(go_packages(listed)).collect();
        // The compile itself tells of any failure.
        let _ = go(&Call { limits: one_time_limits(), ..call.clone() }, &packages)?;
    }
    call.argv = placeholders.fill(&compiler.context().tools, &sources.language.compile.0)?;
    compiler.execute(
        &call,
        |_| Ok(()),
        |_, _| match listed {
            Some(listed) => {
                let mut report = Report::of_go_list(&listed);
                report.files.extend(module_file.is_file().then(|| home.join("go.mod")));
                Inputs::of_report(report, compiler, Some(home))
            }
            None => Ok(Inputs::unknown()),
        },
    )
}
