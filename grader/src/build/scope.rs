//! Which of the user's files one program and its compiler may read.

use std::collections::{BTreeSet, VecDeque};
use std::ffi::OsString;
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use super::build_context::{BuildContext, Side};
use super::compile_error::CompileError;
use super::context::Sandbox;
use super::sources::Sources;
use super::tool::{Tool, search_path};
use crate::model::Invocation;
use crate::run::{Access, CommandSpec, Confinement, Role, Variable};
use crate::util::magic::starts_with;
use crate::util::{Error, Result, case_names, files, text};

/// A source may lie in a home folder, so the search for what it could import is bounded.
const MAX_ENTRIES: usize = 30_000;

pub(super) struct Scope<'a> {
    pub(super) build: &'a BuildContext,
    /// It runs with limits only, and can read whatever the user can.
    pub(super) is_trusted: bool,
    /// The real paths of the reference and the other submissions.
    rivals: BTreeSet<PathBuf>,
    /// The real paths of `--allow-read`.
    pub(super) allowed: Vec<PathBuf>,
    pub(super) is_traced: bool,
    /// Its build is used once, so the cache does not keep it.
    pub(super) is_mutant: bool,
}

impl<'a> Scope<'a> {
    /// `named` are the paths in the program's arguments, which are its own as much as its source.
    pub(super) fn new(
        build: &'a BuildContext,
        invocation: &Invocation,
        named: &[PathBuf],
        side: Side,
    ) -> Result<Self> {
        let settings = &build.context.settings;
        let is_trusted = side == Side::Jury || !build.context.confines()?;
        let allowed: Vec<_> = settings.allow_read.iter().flat_map(fs::canonicalize).collect();
        let mut rivals = BTreeSet::new();
        if !is_trusted {
            rivals.extend(build.solutions.iter().chain(&*invocation.other_submissions).cloned());
            let own = invocation.path().into_iter().chain(named.iter().map(PathBuf::as_path));
            for path in own.flat_map(fs::canonicalize) {
                rivals.retain(|rival| !path.starts_with(rival));
            }
            // An allowed folder keeps them hidden, but the user may name one itself.
            rivals.retain(|rival| !allowed.contains(rival));
        }
        let (is_traced, is_mutant) = (invocation.is_traced, invocation.mutated_source.is_some());
        Ok(Self { build, is_trusted, rivals, allowed, is_traced, is_mutant })
    }

    /// That of a submission which is no one in particular, for what all builds share.
    pub(super) fn anonymous(build: &'a BuildContext) -> Self {
        let is_trusted = build.context.settings.sandbox == Sandbox::Off;
        Self {
            build,
            is_trusted,
            rivals: BTreeSet::new(),
            allowed: Vec::new(),
            is_traced: false,
            is_mutant: false,
        }
    }

    pub(super) fn unconfined(build: &'a BuildContext) -> Self {
        Self { is_trusted: true, ..Self::anonymous(build) }
    }

    /// The rival that is, or holds, the file `real`.
    pub(super) fn rival_around<'p>(&self, real: &'p Path) -> Option<&'p Path> {
        real.ancestors().find(|path| self.rivals.contains(*path))
    }

    pub(super) fn rivals_in(&self, folder: &Path) -> impl Iterator<Item = &PathBuf> {
        self.rivals.iter().filter(move |rival| rival.parent() == Some(folder))
    }

    /// `real` must be free of links.
    pub(super) fn is_secret(&self, real: &Path) -> bool {
        !self.is_trusted && (self.rival_around(real).is_some() || self.build.hidden.covers(real))
    }

    /// The files of a folder submission that are links to secrets, each with its real path.
    fn secret_links<'s>(
        &self,
        sources: &'s Sources<'_>,
    ) -> impl Iterator<Item = (&'s PathBuf, PathBuf)> {
        let names = sources.files.keys().filter(|_| sources.origin.is_none());
        names.filter_map(|name| {
            let real = sources.home.join(name).canonicalize().ok()?;
            (!real.starts_with(&sources.home) && self.is_secret(&real)).then_some((name, real))
        })
    }

    /// Whether it can be run from its own folder. Packages share code between submissions by
    /// links, which confinement would not follow.
    pub(super) fn can_use_in_place(&self, sources: &Sources<'_>) -> bool {
        sources.are_as_on_disk() && self.secret_links(sources).next().is_none()
    }

    /// A folder's files are copied for it, so a link among them could bring it an answer.
    pub(super) fn check_links(&self, sources: &Sources<'_>) -> Result<(), CompileError> {
        match self.secret_links(sources).find(|(_, real)| may_hold_answers(real)) {
            Some((name, _)) => Err(CompileError(format!(
                "{} is a link to test data, which a submission may not read",
                text::path(name)
            ))),
            None => Ok(()),
        }
    }

    /// Whether a source in `home` may import `real`.
    pub(super) fn may_import(&self, home: &Path, real: &Path) -> bool {
        let is_neighbour = real
            .strip_prefix(home)
            .is_ok_and(|name| !name.ancestors().any(files::is_clutter) && !may_hold_answers(real));
        let is_allowed = self.allowed.iter().any(|folder| real.starts_with(folder));
        self.is_trusted || (is_neighbour || is_allowed) && !self.is_secret(real)
    }

    /// The `wanted` files in and under `home` that a source there may import, the nearest first.
    /// A `node_modules` folder stands for all in it.
    pub(super) fn neighbours(
        &self,
        home: &Path,
        wanted: impl Fn(&Path) -> bool,
    ) -> Result<Vec<PathBuf>> {
        let cache = self.build.context.cache.root()?;
        let (mut found, mut pending, mut seen) = (Vec::new(), VecDeque::from([home.to_owned()]), 0);
        while let Some(folder) = pending.pop_front() {
            if seen > MAX_ENTRIES {
                self.build.context.events.warn(&format!(
                    "{} holds too many files, so a source there can import only the nearest {MAX_ENTRIES}; give it a folder of its own",
                    text::path(home)
                ));
                break;
            }
            for (path, kind) in listing(&folder)? {
                seen += 1;
                if files::is_clutter(&path) || path == cache {
                    continue;
                }
                if kind.is_dir() && !files::is_build_folder(&path) {
                    if !self.is_secret(&path) {
                        pending.push_back(path);
                    }
                } else if (kind.is_file() || kind.is_dir() && path.ends_with("node_modules"))
                    && wanted(&path)
                    && !may_hold_answers(&path)
                    && !self.is_secret(&path)
                {
                    found.push(path);
                }
            }
        }
        Ok(found)
    }

    /// How to start `argv`: confined in `role`, unless it is trusted.
    pub(super) fn command_spec(
        &self,
        argv: Vec<OsString>,
        tools: &[Tool],
        readable: &[PathBuf],
        role: Role,
    ) -> Result<CommandSpec> {
        let mut variables = vec![
            // The leak checker needs ptrace, and a leak is no wrong answer. A failed assertion in a
            // library says where it was called from only with a stack trace.
            Variable::new("ASAN_OPTIONS", "detect_leaks=0:handle_abort=1"),
            Variable::new("UBSAN_OPTIONS", "print_stacktrace=1"),
            Variable::new("PYTHONDONTWRITEBYTECODE", "1"),
            // It keeps a Python generator's sets in one order.
            Variable::new("PYTHONHASHSEED", "0"),
            // javac needs UTF-8 file names.
            Variable::new("LC_ALL", "C.UTF-8"),
        ];
        let mut confinement = None;
        if !self.is_trusted {
            let of_tools = tools.iter().flat_map(|tool| &tool.folders);
            let readable: Vec<_> =
                of_tools.chain(readable).chain(&self.allowed).flat_map(fs::canonicalize).collect();
            let mut hidden = self.build.hidden.clone();
            let cache = self.build.context.cache.root()?;
            hidden.hide(cache);
            for rival in &self.rivals {
                if readable.iter().any(|path| rival.starts_with(path)) {
                    hidden.hide(rival);
                }
            }
            let mut access = Access::new(&readable, &hidden);
            // The programs of an unpacked zip lie in the cache.
            if let Some(folder) = &self.build.folder
                && cache.canonicalize().is_ok_and(|cache| folder.starts_with(cache))
            {
                let is_own = |path: &&PathBuf| {
                    path.starts_with(folder) && path.is_file() && !self.is_secret(path)
                };
                readable.iter().filter(is_own).for_each(|path| access.read(path));
            }
            confinement = Some(Confinement { role, access });
            variables.push(Variable::new("PATH", search_path(tools)));
        }
        Ok(CommandSpec { argv, variables, confinement, ..CommandSpec::default() })
    }
}

/// Opens to a confined command the files that [`Scope::neighbours`] gave for `home`.
pub(super) fn open_neighbours(spec: &mut CommandSpec, home: &Path, neighbours: &[PathBuf]) {
    if let Some(confinement) = &mut spec.confinement {
        // Python and javac find a module by listing its folder.
        confinement.access.list(home);
        neighbours.iter().for_each(|path| confinement.access.read(path));
    }
}

/// A folder's entries by name, with links as links; none if the user cannot list it either.
pub(super) fn listing(folder: &Path) -> Result<Vec<(PathBuf, fs::FileType)>> {
    let typed = |entry: fs::DirEntry| Ok((entry.path(), entry.file_type()?));
    let listed = fs::read_dir(folder).and_then(|all| all.map(|entry| typed(entry?)).collect());
    let mut entries: Vec<_> = match listed {
        Ok(entries) => entries,
        Err(error) => match error.kind() {
            ErrorKind::NotFound | ErrorKind::PermissionDenied | ErrorKind::NotADirectory => vec![],
            _ => return Err(Error::reading(folder, &error)),
        },
    };
    entries.sort_by(|a, b| a.0.cmp(&b.0));
    Ok(entries)
}

/// Any problem's cases, and what this judge writes about them: reports, manifests and exports.
fn may_hold_answers(path: &Path) -> bool {
    match &*files::extension_of(path) {
        "zip" | "html" | "xml" => true,
        "json" => path.ends_with("countercase-manifest.json") || starts_with(path, b"{\"schema\":"),
        _ => case_names::is_secret(path),
    }
}
