//! Links into a native program the hook by which it can start warm.
//!
//! Every build gets it, so that `grade` runs the very executable in which `stress` found a bug. That
//! of a traced build also has the functions that the compiler's tracing calls.

use std::ffi::OsString;
use std::path::Path;

use super::compile_error::CompileError;
use super::compiler::{Call, Compiler};
use super::placeholders::BINARY;
use super::report::KnownCompiler;
use super::stored::one_time_limits;
use crate::run::{SERVE_VARIABLE, can_start_warm, hook_source};
use crate::util::{CacheEntry, CacheKey, Result, files};

const OBJECT: &str = "countercase-hook.o";
/// Among a build's products, it says that the hook is in the program.
const MARK: &str = "program.hooked";

pub(super) struct Hook {
    pub(super) entry: CacheEntry,
}

impl Hook {
    /// It is compiled by the tool that links. `None` if that cannot, or the system has no use for it.
    pub(super) fn for_compiler(compiler: &Compiler<'_>) -> Result<Option<Self>> {
        let (Some(linker), true) = (compiler.tools.last(), can_start_warm()) else {
            return Ok(None);
        };
        let source = hook_source(compiler.scope.is_traced);
        let key = linker.added_to(CacheKey::new("hook").and(source)).finish();
        let flags = ["-O1", "-fPIC", "-fno-builtin", "-fno-stack-protector", "-c", "-x", "c"];
        let words = flags.into_iter().chain(["hook.c", "-o", OBJECT]).map(OsString::from);
        let argv = [linker.path.clone().into()].into_iter().chain(words).collect();
        let call = Call { limits: one_time_limits(), ..compiler.call(argv) };
        let made = compiler.context().cache.get_or_make(&key, |products| {
            compiler.execute(
                &call,
                |scratch| files::place(&scratch.join("hook.c"), source.as_bytes()),
                |scratch, _| files::copy_folder(scratch, products),
            )
        })?;
        Ok(made.ok().map(|entry| Self { entry }))
    }

    /// What links it in, and what turns tracing on.
    pub(super) fn flags(&self, compiler: &Compiler<'_>) -> Vec<OsString> {
        let prefix = if compiler.known == Some(KnownCompiler::Gcc) { "" } else { "-Clink-arg=" };
        let object = [prefix.as_ref(), self.entry.path.join(OBJECT).as_os_str()].join("".as_ref());
        [object].into_iter().chain(compiler.tracing_flags().iter().map(OsString::from)).collect()
    }
}

/// Whether the linker has named the hook, as it does when the flags ask for another kind of machine.
pub(super) fn may_have_caused(failure: &CompileError) -> bool {
    failure.0.contains(OBJECT)
}

pub(super) fn mark_if_hooked(products: &Path) -> Result<()> {
    let Ok(program) = files::read(&products.join(BINARY), files::DATA_LIMIT) else { return Ok(()) };
    match memchr::memmem::find(&program, SERVE_VARIABLE.as_bytes()) {
        Some(_) => files::place(&products.join(MARK), b""),
        None => Ok(()),
    }
}

pub(super) fn is_hooked(products: &Path) -> bool {
    products.join(MARK).exists()
}
