//! `export`: writes a problem as a package zip, in either format.

mod groups;
mod metadata;

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use zip::write::SimpleFileOptions;

pub(super) use self::metadata::uuid_from;
use super::grade::answerable_cases;
use super::{generate, jury};
use crate::build::with_constants;
use crate::error::{Error, Result, refuse};
use crate::problem::{Format, PACKAGE_FILE, Problem, Protocol, Reference};
use crate::{files, text};

pub(crate) struct Options {
    pub(crate) format: Format,
    pub(crate) out: Option<PathBuf>,
    /// Put everything in one folder, as Kattis wants; DOMjudge wants it at the top.
    pub(crate) in_folder: bool,
}

pub(crate) struct Summary {
    pub(crate) path: PathBuf,
    pub(crate) files: usize,
}

struct Packed {
    bytes: Vec<u8>,
    is_executable: bool,
}

/// The zip's files by name.
#[derive(Default)]
struct Contents(BTreeMap<String, Packed>);

impl Contents {
    fn add(&mut self, name: impl Into<String>, bytes: impl Into<Vec<u8>>) {
        self.0.insert(name.into(), Packed { bytes: bytes.into(), is_executable: false });
    }

    /// Adds a file as `name`, or a folder's files under it.
    fn add_tree(&mut self, name: &str, path: &Path) -> Result<()> {
        let inner = if path.is_dir() { files::files_under(path)? } else { vec![PathBuf::new()] };
        for relative in inner.into_iter().filter(|_| path.exists()) {
            let (name, path) = if path.is_dir() {
                (
                    format!("{name}/{}", files::relative_name(&relative, "".as_ref())),
                    path.join(relative),
                )
            } else {
                (name.into(), path.into())
            };
            self.0.insert(
                name,
                Packed {
                    bytes: files::read(&path, files::DATA_LIMIT)?,
                    is_executable: files::is_executable(&path),
                },
            );
        }
        Ok(())
    }

    fn has(&self, folder: &str) -> bool {
        self.0.keys().any(|name| name.starts_with(folder))
    }
}

pub(crate) fn export(problem: &Problem, options: &Options) -> Result<Summary> {
    let format = options.format;
    let short_name: String =
        problem.short_name().to_lowercase().chars().filter(char::is_ascii_alphanumeric).collect();
    let short_name = if short_name.is_empty() { "problem".into() } else { short_name };
    if format == Format::Legacy && problem.passes() > 1 {
        refuse!("the legacy format cannot express a multi-pass problem; use --format 2025-09");
    }
    if problem.input_file.is_some() || problem.output_file.is_some() {
        refuse!("a package cannot express `input_file` or `output_file`");
    }
    if generate::is_generated(problem) {
        let summary = generate::generate(
            problem,
            &generate::Options { mode: generate::Mode::Check, ..Default::default() },
        )?;
        if let Some(difference) = summary.findings.iter().find(|finding| finding.fails(false)) {
            refuse!("{difference}\n  the data must match its plan before it is exported");
        }
    }
    let mut contents = Contents::default();
    add_documents_and_programs(&mut contents, problem, format)?;
    let checker_flags =
        groups::add_data(&mut contents, problem, format, &answerable_cases(problem)?)?;
    let time_limit = jury::time_limit(problem)?;
    let yaml = metadata::problem_yaml(problem, format, time_limit, &checker_flags)?;
    contents.add(PACKAGE_FILE, yaml);
    if format == Format::Legacy {
        // The format has no key for it, and this is where DOMjudge looks.
        contents.add("domjudge-problem.ini", format!("timelimit = {}\n", time_limit.as_secs_f64()));
    }
    let statement = if format == Format::Legacy { "problem_statement/" } else { "statement/" };
    for folder in [statement, "input_validators/", "submissions/accepted/"]
        .into_iter()
        .filter(|folder| !contents.has(folder))
    {
        problem
            .context()
            .warn(&format!("the package has nothing in {folder}, which the format requires"));
    }
    let path = options.out.clone().unwrap_or_else(|| format!("{short_name}.zip").into());
    let prefix = if options.in_folder { format!("{short_name}/") } else { String::new() };
    files::write_with(&path, |file| write_zip(file, &prefix, &contents))?;
    Ok(Summary { path, files: contents.0.len() })
}

fn add_documents_and_programs(
    contents: &mut Contents,
    problem: &Problem,
    format: Format,
) -> Result<()> {
    let warn = |message: &str| problem.context().warn(message);
    let is_legacy = format == Format::Legacy;
    let statement = if is_legacy { "problem_statement" } else { "statement" };
    for file in problem
        .builtin
        .iter()
        .filter(|_| problem.package.is_none())
        .flat_map(|builtin| builtin.package_files())
    {
        if !file.path.ends_with(".yaml") {
            contents.add(file.path.replacen("statement/", &format!("{statement}/"), 1), file.text);
        }
    }
    if let Some(folder) = &problem.folder {
        let same = ["attachments", "include", "submissions"].map(|name| (name, name));
        let modern = ["solution", "generators", "input_visualizer", "output_visualizer"]
            .map(|name| (name, name))
            .into_iter()
            .filter(|_| !is_legacy);
        let legacy = [("graders", "graders")].into_iter().filter(|_| is_legacy);
        for (from, to) in [("statement", statement), ("problem_statement", statement)]
            .into_iter()
            .chain(same)
            .chain(modern)
            .chain(legacy)
        {
            contents.add_tree(to, &folder.join(from))?;
        }
        for name in ["input_validators", "input_format_validators"] {
            contents.add_tree("input_validators", &folder.join(name))?;
        }
    }
    if problem.validators.iter().any(|validator| !validator.is_in_package) {
        warn(
            "a validator is exported only from input_validators/, where it must exit with 42 for a valid input",
        );
    }
    if let Some(validator) = problem.validators.iter().find(|validator| {
        validator.is_in_package
            && validator.part.built().is_ok_and(|built| built.traits.uses_testlib)
    }) {
        refuse!(
            "{}: a testlib validator exits with 0, which other judges take for invalid; use a testlib.h that exits with 42",
            text::line(&validator.part.invocation.name)
        );
    }
    if let (Some(Reference::Program(part)), false) =
        (&problem.reference, contents.has("submissions/accepted/"))
    {
        part.invocation
            .path()
            .map(|path| {
                contents.add_tree(&format!("submissions/accepted/{}", files::name_of(path)), path)
            })
            .transpose()?;
    }
    add_checkers(contents, problem, format)?;
    if is_legacy {
        let folders = [
            "accepted",
            "partially_accepted",
            "wrong_answer",
            "time_limit_exceeded",
            "run_time_error",
        ];
        contents.0.retain(|name, _| {
            let is_foreign = name
                .strip_prefix("submissions/")
                .is_some_and(|rest| !folders.contains(&rest.split('/').next().unwrap_or_default()));
            if is_foreign {
                warn(&format!(
                    "the legacy format has no place for {}, so it is left out",
                    text::line(name)
                ));
            }
            !is_foreign
        });
        if contents.0.keys().any(|name| name.starts_with(statement) && name.ends_with(".md")) {
            warn("the legacy format takes a statement in LaTeX or PDF, not in Markdown");
        }
        for (_, file) in contents.0.iter_mut().filter(|(name, _)| !name.starts_with("attachments/"))
        {
            if let Ok(text) = std::str::from_utf8(&file.bytes) {
                file.bytes = with_constants(text, &problem.bench.workshop.constants).into_bytes();
            }
        }
    } else if problem.package.as_ref().is_some_and(|package| package.format == Format::Legacy)
        && contents.has("submissions/time_limit_exceeded/")
    {
        contents.add(
            "submissions/submissions.yaml",
            "time_limit_exceeded:\n  permitted: [AC, WA, TLE]\n",
        );
    }
    Ok(())
}

fn add_checkers(contents: &mut Contents, problem: &Problem, format: Format) -> Result<()> {
    let checkers: Vec<_> = problem.checkers.iter().chain(&problem.interactor).collect();
    if checkers.len() > 1 && (format == Format::Modern || problem.interactor.is_some()) {
        refuse!("this format takes one output validator, and the problem has {}", checkers.len());
    }
    for checker in checkers {
        let invocation = &checker.part.invocation;
        let (Some(path), Protocol::Icpc, []) =
            (invocation.path(), checker.protocol()?, &invocation.arguments[..])
        else {
            return Err(Error::Usage(
                "a package's checker must be a file or folder that exits with 42 or 43".into(),
            )
            .about(&invocation.name));
        };
        let folder = match format {
            Format::Modern => "output_validator".into(),
            Format::Legacy => {
                format!("output_validators/{}", files::name_of(&path.with_extension("")))
            }
        };
        if path.is_dir() {
            contents.add_tree(&folder, path)?;
            continue;
        }
        let home = std::path::absolute(files::folder_of(path)).unwrap_or_default();
        let needed = problem.bench.workshop.files_of(problem.context(), invocation);
        for file in &needed {
            let Ok(name) = std::path::absolute(file)
                .unwrap_or_default()
                .strip_prefix(&home)
                .map(PathBuf::from)
            else {
                return Err(Error::in_file(
                    file,
                    "the checker needs this file from outside its folder; move it there",
                ));
            };
            // Of several Python files, the format starts this one.
            let is_entry = needed.len() > 1
                && name == Path::new(&files::name_of(path))
                && files::extension_of(path) == "py";
            contents.add_tree(
                &format!(
                    "{folder}/{}",
                    if is_entry {
                        "__main__.py".into()
                    } else {
                        files::relative_name(&name, "".as_ref())
                    }
                ),
                file,
            )?;
        }
    }
    Ok(())
}

/// With fixed times, so that the same problem gives the same bytes.
fn write_zip(file: impl Write, prefix: &str, contents: &Contents) -> io::Result<()> {
    let mut zip = zip::ZipWriter::new(io::Cursor::new(Vec::new()));
    for (name, packed) in &contents.0 {
        let options = SimpleFileOptions::default().last_modified_time(zip::DateTime::default());
        zip.start_file(
            format!("{prefix}{name}"),
            options.unix_permissions(if packed.is_executable { 0o755 } else { 0o644 }),
        )?;
        zip.write_all(&packed.bytes)?;
    }
    { file }.write_all(zip.finish()?.get_ref())
}

fn to_yaml(value: &serde_json::Value) -> Result<String> {
    serde_saphyr::to_string(value)
        .map_err(|error| Error::Judge(format!("cannot write YAML: {error}")))
}
