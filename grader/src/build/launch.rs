//! Adds to a built program its arguments, its environment and its confinement.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::build_context::{BuildContext, Side};
use super::built::{BuiltProgram, SourceFacts};
use super::command_line::shell_line;
use super::imports::{files_in_arguments, source_with_arguments};
use super::language::Language;
use super::syntax::Syntax;
use super::tool::Tool;
use crate::model::Invocation;
use crate::run::{CommandSpec, Role, Variable};
use crate::util::{CacheEntry, CacheKey, Digest, Result, files};

/// A [`BuiltProgram`] before its arguments and confinement are added.
#[derive(Default)]
pub(super) struct Launcher<'a> {
    pub(super) argv: Vec<OsString>,
    pub(super) tools: Vec<Tool>,
    pub(super) readable: Vec<PathBuf>,
    pub(super) role: Role,
    pub(super) key: Digest,
    pub(super) source: Digest,
    pub(super) language: Option<&'a Language>,
    pub(super) facts: SourceFacts,
    pub(super) entry: Option<CacheEntry>,
}

impl Launcher<'_> {
    pub(super) fn finish(
        self,
        build: &BuildContext,
        invocation: &Invocation,
        side: Side,
    ) -> Result<BuiltProgram> {
        let source = source_with_arguments(build, &self.source, invocation, side)?;
        Ok(BuiltProgram {
            program: build.context.runner.load(self.command_spec(build, invocation, side)?),
            key: CacheKey::new("program").and(&self.key).and(&source).finish(),
            source,
            language: self.language.map(|language| language.title.clone()),
            syntax: self.language.map_or(Syntax::Other, |language| language.syntax),
            facts: self.facts,
            _entry: self.entry,
        })
    }

    fn command_spec(
        &self,
        build: &BuildContext,
        invocation: &Invocation,
        side: Side,
    ) -> Result<CommandSpec> {
        // A shell line's relative paths cannot be rewritten, and a trusted program may need more.
        let stays_in_base = side == Side::Jury || shell_line(invocation).is_some();
        let mut argv = self.argv.clone();
        for word in &invocation.arguments {
            argv.push(if stays_in_base {
                word.into()
            } else {
                with_absolute_paths(word, &invocation.base)
            });
        }
        let named = files_in_arguments(build, invocation, side);
        let readable = [&self.readable[..], &named].concat();
        let role = (side == Side::Submission).then_some(self.role);
        let mut spec = build.command_spec(argv, &self.tools, &readable, role)?;
        if let Some(confinement) = &mut spec.confinement {
            // Python finds a module by listing the folder of the script that imports it.
            for script in named.iter().filter(|path| files::extension_of(path) == "py") {
                confinement.access.list(files::folder_of(script));
            }
            if let Some(entry) = &self.entry {
                confinement.access.read(&entry.path);
            }
        }
        for (name, value) in self.language.iter().flat_map(|language| &language.run_environment) {
            spec.variables.push(Variable::new(name, value));
        }
        if stays_in_base && !invocation.runs_in_scratch {
            spec.working_folder = Some(files::real_path(&invocation.base)?);
        }
        Ok(spec)
    }
}

/// A submission runs in its scratch folder, so the paths in its arguments are spelled in full.
fn with_absolute_paths(word: &str, base: &Path) -> OsString {
    let absolute = |part: &str| {
        let path = base.join(part);
        let exists = path.exists() || part.ends_with("/*") && files::folder_of(&path).is_dir();
        if part.is_empty() || !exists {
            return None;
        }
        std::path::absolute(&path).ok().map(PathBuf::into_os_string)
    };
    absolute(word).unwrap_or_else(|| {
        let (option, list) = word.split_at(word.find('=').map_or(0, |equals| equals + 1));
        let parts: Vec<_> =
            list.split(':').map(|part| absolute(part).unwrap_or_else(|| part.into())).collect();
        [option.into(), parts.join(":".as_ref())].join("".as_ref())
    })
}
