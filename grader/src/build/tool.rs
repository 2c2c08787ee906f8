//! Finds compilers and interpreters, behind their shims, and the folders that they need.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use crate::model::RunLimits;
use crate::run::{CommandSpec, RunOptions, Runner, Stderr};
use crate::util::magic::{first_bytes, starts_with};
use crate::util::{CacheKey, Error, ErrorKind, Result, files, find_program, pool, text};

const ASK_PYTHON: &str = "import sys; print('\\n'.join([sys.executable, sys.prefix, getattr(sys, 'base_prefix', sys.prefix)] + sys.path))";

#[derive(Clone, Debug, Default)]
pub(crate) struct Tool {
    /// The real program: a version manager's shim costs up to 100 ms on every run.
    pub(crate) path: PathBuf,
    /// What it must be able to read.
    pub(crate) folders: Vec<PathBuf>,
    /// Where an interpreter has its modules.
    pub(super) module_folders: Vec<PathBuf>,
}

impl Tool {
    /// Adds what changes when it is replaced, or when a link is turned to another version.
    pub(super) fn added_to(&self, key: CacheKey) -> CacheKey {
        let real = self.path.canonicalize().unwrap_or_default();
        let key = key.path(&self.path).stamp(&real);
        let start = first_bytes(&real);
        if !start.starts_with(b"#!") {
            return key;
        }
        // A wrapper is as new as the programs that it names.
        let script = String::from_utf8_lossy(&start);
        let words = script.split([' ', '\n', '"', '\'', '=']).map(Path::new);
        let named = words.filter(|word| word.is_absolute() && files::is_executable(word));
        named.fold(key.and(&start), CacheKey::stamp)
    }
}

type Lookup = Arc<OnceLock<Result<Tool>>>;

/// Each tool is resolved once a command. A stored answer would go stale when a version is switched.
pub(crate) struct Tools {
    runner: Arc<dyn Runner>,
    resolved: Mutex<HashMap<PathBuf, Lookup>>,
}

impl Tools {
    pub(super) fn new(runner: Arc<dyn Runner>) -> Self {
        Self { runner, resolved: Mutex::default() }
    }

    /// `name` is a command on `PATH`, or a path.
    pub(crate) fn find(&self, name: impl AsRef<Path>) -> Result<Tool> {
        let name = name.as_ref();
        let lookup = Arc::clone(pool::lock(&self.resolved).entry(name.to_owned()).or_default());
        lookup.get_or_init(|| self.resolve(name)).clone()
    }

    /// What the tool prints for these arguments, if it succeeds.
    pub(crate) fn ask(
        &self,
        tool: &Tool,
        arguments: &[&str],
        stderr: Stderr,
    ) -> Result<Option<String>> {
        // Version managers choose by the current folder.
        let spec = CommandSpec {
            argv: vec![tool.path.clone().into()],
            working_folder: std::env::current_dir().ok(),
            ..CommandSpec::default()
        };
        let limits = RunLimits::generous(Duration::from_secs(20), 2048, files::MIB);
        let options = RunOptions { stderr, ..RunOptions::new(limits) }.with_arguments(arguments);
        let run = self.runner.load(spec).run(&options, b"")?;
        if run.outcome.code() != Some(0) {
            return Ok(None);
        }
        Ok(Some(String::from_utf8_lossy(&run.stdout).trim().to_owned()))
    }

    fn resolve(&self, name: &Path) -> Result<Tool> {
        let path = find_program(name).ok_or_else(|| unavailable(name, "is not on PATH"))?;
        let real = files::real_path(&path)?;
        let on_path = Tool { folders: installation_of(&real), path, ..Tool::default() };
        let mut tool = match self.behind_shim(name, &on_path, &real)? {
            Some(tool) if files::is_executable(&tool.path) => tool,
            _ => on_path,
        };
        tool.folders.push(tool.path.clone());
        // Debian keeps parts of a toolchain behind links.
        let linked = ["pkg", "src"].map(|part| tool.folders[0].join(part));
        tool.folders.extend(linked.into_iter().filter(|path| path.is_symlink()));
        Ok(tool)
    }

    /// The real program and its installation, for the toolchains that can be asked for them.
    fn behind_shim(&self, name: &Path, on_path: &Tool, real: &Path) -> Result<Option<Tool>> {
        let ask = |arguments: &[&str], stderr| {
            self.ask(on_path, arguments, stderr)?
                .ok_or_else(|| unavailable(name, "is there but does not start"))
        };
        let installed_in = |root: &Path| Tool {
            path: root.join("bin").join(name.file_name().unwrap_or_default()),
            folders: toolchain_folders(root),
            ..Tool::default()
        };
        let is_shim = files::name_of(real) != files::name_of(name) || starts_with(real, b"#!");
        Ok(match without_version(&files::name_of(name)) {
            "python" | "pypy" => {
                let reply = ask(&["-c", ASK_PYTHON], Stderr::KeepTail)?;
                let mut lines = reply.lines().map(Path::new);
                let path = lines.next().unwrap_or(&on_path.path).to_owned();
                let folders = lines.by_ref().take(2).flat_map(toolchain_folders).collect();
                let module_folders =
                    lines.filter(|path| path.is_absolute()).map(Into::into).collect();
                Some(Tool { path, folders, module_folders })
            }
            "rustc" => Some(installed_in(ask(&["--print", "sysroot"], Stderr::KeepTail)?.as_ref())),
            "cargo" => {
                Some(installed_in(files::folder_of(files::folder_of(&self.find("rustc")?.path))))
            }
            "kotlinc" => {
                // conda and Homebrew put a wrapper on `PATH`, which needs their environment.
                let root = files::folder_of(files::folder_of(real));
                let homes = ["libexec/kotlin", "libexec", ""].map(|inner| root.join(inner));
                let home = homes.iter().find(|home| home.join("lib/kotlin-compiler.jar").is_file());
                home.map(|home| installed_in(home))
            }
            "go" => Some(installed_in(ask(&["env", "GOROOT"], Stderr::KeepTail)?.as_ref())),
            "node" if is_shim => {
                let path = PathBuf::from(ask(&["-p", "process.execPath"], Stderr::KeepTail)?);
                Some(Tool { folders: installation_of(&path), path, ..Tool::default() })
            }
            runtime @ ("java" | "javac") if is_shim => {
                let prefix = if runtime == "javac" { "-J" } else { "" };
                let settings = format!("{prefix}-XshowSettings:properties");
                let reply = ask(&[&settings, "-version"], Stderr::IntoStdout)?;
                let home = reply.lines().find_map(|line| line.trim().strip_prefix("java.home = "));
                home.map(|home| installed_in(home.as_ref()))
            }
            "java" | "javac" => Some(installed_in(files::folder_of(files::folder_of(real)))),
            _ => None,
        })
    }
}

fn unavailable(name: &Path, why: &str) -> Error {
    Error::new(ErrorKind::Unavailable, format!("`{}` {why}", text::path(name)))
}

/// `python` for `python3.12`.
pub(super) fn without_version(name: &str) -> &str {
    name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.')
}

/// The parts of the installation that a program in a `bin` folder belongs to.
fn installation_of(program: &Path) -> Vec<PathBuf> {
    let folder = files::folder_of(program);
    if folder.ends_with("bin") { code_folders(files::folder_of(folder)) } else { Vec::new() }
}

/// A toolchain's root, unless it also holds other things, as `/usr` and the home folder do.
fn toolchain_folders(root: &Path) -> Vec<PathBuf> {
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
    // A runtime that is linked with the installation's OpenSSL does not start without its settings.
    let settings = ["ssl/openssl.cnf", "etc/ssl/openssl.cnf"].map(|name| root.join(name));
    entries.extend(settings.into_iter().filter(|path| path.is_file()));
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
