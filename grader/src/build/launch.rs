//! Adds to a built program its arguments, its environment and its confinement.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::tool::{self, Tool};
use super::{Built, Invocation, Language, Side, Syntax, Traits, Workshop};
use crate::context::Context;
use crate::digest::{Digest, Key};
use crate::error::Result;
use crate::files;
use crate::run::{Access, Confinement, Program, Recipe, Role, Variable};
use crate::store::Entry;

/// A [`Built`] before its arguments and confinement are added.
#[derive(Default)]
pub(super) struct Launcher<'a> {
    pub(super) argv: Vec<OsString>,
    pub(super) tools: Vec<Tool>,
    pub(super) readable: Vec<PathBuf>,
    pub(super) role: Role,
    pub(super) key: Digest,
    pub(super) source: Digest,
    pub(super) language: Option<&'a Language>,
    pub(super) traits: Traits,
    pub(super) entry: Option<Entry>,
}

impl Workshop {
    pub(super) fn launch(
        &self,
        context: &Context,
        invocation: &Invocation,
        side: Side,
        mut launcher: Launcher<'_>,
    ) -> Result<Built> {
        let named = self.files_in_arguments(context, invocation, side);
        let source = self.source_with_arguments(context, &launcher.source, invocation, side)?;
        // A shell line's relative paths cannot be rewritten, and a trusted program may need more.
        let stays_in_base = side == Side::Judge || invocation.shell_line().is_some();
        let argument = |word: &String| {
            if stays_in_base { word.into() } else { with_absolute_paths(word, &invocation.base) }
        };
        launcher.argv.extend(invocation.arguments.iter().map(argument));
        launcher.readable.extend(named.iter().cloned());
        let role = (side == Side::Submission).then_some(launcher.role);
        let mut recipe =
            self.recipe(context, launcher.argv, &launcher.tools, &launcher.readable, role)?;
        if let Some(confinement) = &mut recipe.confinement {
            // Python finds a module by listing the folder of the script that imports it.
            named
                .iter()
                .filter(|path| files::extension_of(path) == "py")
                .for_each(|script| confinement.access.list(files::folder_of(script)));
        }
        let run_variables = launcher.language.iter().flat_map(|language| &language.run_environment);
        recipe.variables.extend(run_variables.map(|(name, value)| Variable::new(name, value)));
        recipe.working_folder =
            stays_in_base.then(|| files::real_path(&invocation.base)).transpose()?;
        if let (Some(confinement), Some(entry)) = (&mut recipe.confinement, &launcher.entry) {
            confinement.access.read(&entry.path);
        }
        Ok(Built {
            program: Program::new(recipe),
            key: Key::new("program").and(&launcher.key).and(&source).finish(),
            source,
            language: launcher.language.map(|language| language.title.clone()),
            syntax: launcher.language.map_or(Syntax::Other, |language| language.syntax),
            traits: launcher.traits,
            _entry: launcher.entry,
        })
    }

    /// Extends a program's digest to its arguments, the files that they name, and those files' imports.
    pub(crate) fn source_with_arguments(
        &self,
        context: &Context,
        source: &Digest,
        invocation: &Invocation,
        side: Side,
    ) -> Result<Digest> {
        let named = self
            .files_in_arguments(context, invocation, side)
            .into_iter()
            .filter(|path| path.is_file());
        let digests = named.map(|path| Digest::of_file(&path)).collect::<Result<Vec<_>>>()?;
        Ok(Key::new("arguments").and(source).all(&invocation.arguments).all(digests).finish())
    }

    /// How to start `argv`: confined in `role`, if there is one and the sandbox is on.
    pub(super) fn recipe(
        &self,
        context: &Context,
        argv: Vec<OsString>,
        tools: &[Tool],
        readable: &[PathBuf],
        role: Option<Role>,
    ) -> Result<Recipe> {
        // The leak checker needs ptrace, and a leak is no wrong answer.
        let mut variables = vec![
            Variable::new("ASAN_OPTIONS", "detect_leaks=0"),
            Variable::new("PYTHONDONTWRITEBYTECODE", "1"),
        ];
        // Fixed hashing keeps a Python generator's sets in one order; javac needs UTF-8 file names.
        variables
            .extend([Variable::new("PYTHONHASHSEED", "0"), Variable::new("LC_ALL", "C.UTF-8")]);
        let mut confinement = None;
        if let Some(role) = role
            && context.confines()?
        {
            let mut secrets = self.secrets.clone();
            secrets.hide(context.store.root()?);
            let readable = tools
                .iter()
                .flat_map(|tool| &tool.folders)
                .chain(readable)
                .chain(&context.settings.allow_read);
            confinement = Some(Confinement { role, access: Access::new(readable, &secrets) });
            variables.push(Variable::new("PATH", tool::search_path(tools)));
        }
        Ok(Recipe { argv, variables, working_folder: None, confinement })
    }
}

/// A submission runs in its scratch folder, so the paths in its arguments are spelled in full.
fn with_absolute_paths(word: &str, base: &Path) -> OsString {
    let absolute = |part: &str| {
        let path = base.join(part);
        let is_there = path.exists() || part.ends_with("/*") && files::folder_of(&path).is_dir();
        std::path::absolute(&path)
            .ok()
            .filter(|_| !part.is_empty() && is_there)
            .map(PathBuf::into_os_string)
    };
    absolute(word).unwrap_or_else(|| {
        let (option, list) = word.split_at(word.find('=').map_or(0, |equals| equals + 1));
        let parts: Vec<_> =
            list.split(':').map(|part| absolute(part).unwrap_or_else(|| part.into())).collect();
        [option.into(), parts.join(":".as_ref())].join("".as_ref())
    })
}
