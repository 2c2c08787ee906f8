//! Finds compilers and interpreters, behind their shims, and the folders that they need.

use std::collections::HashMap;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use crate::error::{Error, Result};
use crate::files::{self, MIB};
use crate::pool::lock;
use crate::run::{Call, Limits, Program, Recipe, Stderr};
use crate::text;

const ASK_PYTHON: &str = "import sys; print('\\n'.join([sys.executable, sys.prefix, getattr(sys, 'base_prefix', sys.prefix)]))";

#[derive(Clone, Debug)]
pub(crate) struct Tool {
    /// The real program: a version manager's shim costs up to 100 ms on every run.
    pub(crate) path: PathBuf,
    /// What it must be able to read.
    pub(crate) folders: Vec<PathBuf>,
}

type Lookup = Arc<OnceLock<Result<Tool>>>;

/// Each tool is resolved once a command. A stored answer would go stale when a version is switched.
#[derive(Default)]
pub(crate) struct Tools(Mutex<HashMap<PathBuf, Lookup>>);

impl Tools {
    /// `name` is a command on `PATH`, or a path.
    pub(crate) fn find(&self, name: impl AsRef<Path>) -> Result<Tool> {
        let lookup = Arc::clone(lock(&self.0).entry(name.as_ref().to_owned()).or_default());
        lookup.get_or_init(|| resolve(name.as_ref())).clone()
    }
}

impl Tool {
    /// What the tool prints for these arguments, if it succeeds.
    pub(crate) fn ask(&self, arguments: &[&str], stderr: Stderr) -> Result<Option<String>> {
        // Version managers choose by the current folder.
        let recipe = Recipe {
            argv: vec![self.path.clone().into()],
            working_folder: std::env::current_dir().ok(),
            ..Recipe::default()
        };
        let call =
            Call { stderr, ..Call::new(Limits::generous(Duration::from_secs(20), 2048, MIB)) };
        let run = Program::new(recipe).run(&call.with(arguments), b"")?;
        Ok((run.outcome.code() == Some(0))
            .then(|| String::from_utf8_lossy(&run.stdout).trim().to_owned()))
    }
}

fn resolve(name: &Path) -> Result<Tool> {
    let unavailable = |why: &str| Error::Unavailable(format!("`{}` {why}", text::path(name)));
    let path = locate(name).ok_or_else(|| unavailable("is not on PATH"))?;
    let real = files::real_path(&path)?;
    let found = Tool { folders: neighbours(&real), path };
    let ask = |arguments: &[&str], stderr| {
        found.ask(arguments, stderr)?.ok_or_else(|| unavailable("is there but does not start"))
    };
    let rooted = |root: &Path| Tool {
        path: root.join("bin").join(name.file_name().unwrap_or_default()),
        folders: narrowed(root),
    };
    let is_shim = files::name_of(&real) != files::name_of(name) || starts_with(&real, b"#!");
    let tool = match without_version(&files::name_of(name)) {
        "python" | "pypy" => {
            let reply = ask(&["-c", ASK_PYTHON], Stderr::KeepEnd)?;
            let mut lines = reply.lines().map(Path::new);
            Tool {
                path: lines.next().unwrap_or(&found.path).to_owned(),
                folders: lines.flat_map(narrowed).collect(),
            }
        }
        "rustc" => rooted(ask(&["--print", "sysroot"], Stderr::KeepEnd)?.as_ref()),
        "go" => rooted(ask(&["env", "GOROOT"], Stderr::KeepEnd)?.as_ref()),
        "node" if is_shim => {
            let path = PathBuf::from(ask(&["-p", "process.execPath"], Stderr::KeepEnd)?);
            Tool { folders: neighbours(&path), path }
        }
        runtime @ ("java" | "javac") if is_shim => {
            let prefix = if runtime == "javac" { "-J" } else { "" };
            let reply = ask(
                &[&format!("{prefix}-XshowSettings:properties"), "-version"],
                Stderr::IntoStdout,
            )?;
            let home = reply.lines().find_map(|line| line.trim().strip_prefix("java.home = "));
            home.map_or(found.clone(), |home| rooted(home.as_ref()))
        }
        "java" | "javac" => rooted(files::folder_of(files::folder_of(&real))),
        _ => found.clone(),
    };
    let mut tool = if files::is_executable(&tool.path) { tool } else { found };
    tool.folders.push(tool.path.clone());
    // Debian keeps parts of a toolchain behind links.
    tool.folders.extend(
        ["pkg", "src"]
            .map(|part| tool.folders[0].join(part))
            .into_iter()
            .filter(|path| path.is_symlink()),
    );
    Ok(tool)
}

/// `python` for `python3.12`.
pub(super) fn without_version(name: &str) -> &str {
    name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.')
}

fn locate(name: &Path) -> Option<PathBuf> {
    let candidates: Vec<_> = if name.components().count() > 1 {
        vec![name.to_owned()]
    } else {
        std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default())
            .map(|folder| folder.join(name))
            .collect()
    };
    // ccache wants to write to the home folder, and builds are cached here anyway.
    let is_ccache = |path: &Path| fs::canonicalize(path).is_ok_and(|real| real.ends_with("ccache"));
    let found =
        candidates.into_iter().find(|path| files::is_executable(path) && !is_ccache(path))?;
    std::path::absolute(found).ok()
}

/// Whether it starts like a program. Some drives mark every file executable.
pub(crate) fn looks_runnable(path: &Path) -> bool {
    starts_with(path, b"#!") || starts_with(path, b"\x7fELF")
}

pub(super) fn starts_with(path: &Path, magic: &[u8]) -> bool {
    first_bytes(path).starts_with(magic)
}

pub(super) fn first_bytes(path: &Path) -> Vec<u8> {
    use std::io::Read;
    let mut bytes = Vec::new();
    let _ = fs::File::open(path).and_then(|file| file.take(4096).read_to_end(&mut bytes));
    bytes
}

/// The parts of the installation that a program in a `bin` folder belongs to.
fn neighbours(program: &Path) -> Vec<PathBuf> {
    let folder = files::folder_of(program);
    if folder.ends_with("bin") { code_folders(files::folder_of(folder)) } else { Vec::new() }
}

/// A toolchain's root, unless it also holds other things, as `/usr` and the home folder do.
fn narrowed(root: &Path) -> Vec<PathBuf> {
    let home = std::env::home_dir().unwrap_or_default();
    let is_shared =
        [home.join(".local"), "/usr/local".into(), std::env::current_dir().unwrap_or_default()]
            .iter()
            .any(|shared| shared.starts_with(root));
    if is_shared { code_folders(root) } else { vec![root.to_owned()] }
}

fn code_folders(root: &Path) -> Vec<PathBuf> {
    let is_code = |name: &str| {
        matches!(name, "bin" | "lib" | "lib64" | "libexec" | "include" | "pyvenv.cfg")
            || name.contains("-linux-")
    };
    let mut entries = files::entries(root).unwrap_or_default();
    entries.retain(|path| is_code(&files::name_of(path)));
    entries
}

/// A `PATH` on which each of `tools` comes before the system's programs.
pub(super) fn search_path(tools: &[Tool]) -> OsString {
    let system = ["/usr/local/bin", "/usr/bin", "/bin"].map(Path::new);
    let own = tools
        .iter()
        .map(|tool| files::folder_of(&tool.path))
        .filter(|folder| !system.contains(folder));
    std::env::join_paths(own.chain(system)).unwrap_or_else(|_| "/usr/bin:/bin".into())
}
