//! `export`: writes a problem as a zip, by one of the formats' writers.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use super::generate::{check_data, is_generated};
use super::grading::{answerable_cases, problem_time_limit};
use super::saving::make_room_for_document;
use crate::build::{Context, needed_files};
use crate::formats::{ExportSource, Writer};
use crate::judge::{Judge, JuryProgram, ProblemOptions};
use crate::model::{Case, CaseData, Event, Invocation, Problem, Protocol, Suite};
use crate::util::{Exit, Result, files};

pub(crate) struct ExportOptions {
    pub(crate) problem: ProblemOptions,
    pub(crate) writer: Writer,
    pub(crate) out: Option<PathBuf>,
    /// Put everything in one folder, as Kattis wants; DOMjudge wants it at the top.
    pub(crate) in_folder: bool,
}

pub(crate) fn export(context: &Arc<Context>, options: &ExportOptions) -> Result<Exit> {
    let judge = Judge::open(context, &options.problem)?;
    if is_generated(&judge.problem)
        && let Some(difference) = check_data(&judge)?.differences().next()
    {
        return Err(difference
            .to_error()
            .with_note("the data must match its plan before it is exported"));
    }
    let archive = (options.writer.write)(&judge.problem, &judge)?;
    let name = archive_name(&judge.problem);
    let path = options.out.clone().unwrap_or_else(|| format!("{name}.zip").into());
    let prefix = if options.in_folder { format!("{name}/") } else { String::new() };
    make_room_for_document(&context.events, &path)?;
    files::write_with(&path, |file| archive.write_zip(&prefix, file))?;
    context.events.emit(&Event::Exported { path: &path, files: archive.files.len() })?;
    Ok(Exit::Passed)
}

/// Judges take only lower-case letters and digits.
fn archive_name(problem: &Problem) -> String {
    let name: String =
        problem.short_name().to_lowercase().chars().filter(char::is_ascii_alphanumeric).collect();
    if name.is_empty() { "problem".into() } else { name }
}

impl ExportSource for Judge {
    fn suite(&self) -> Result<&Suite> {
        answerable_cases(self)?;
        self.own_suite()
    }

    fn case_data<'a>(&self, case: &'a Case) -> Result<CaseData<'a>> {
        Judge::case_data(self, case)
    }

    fn time_limit(&self) -> Result<Duration> {
        problem_time_limit(self)
    }

    fn detected_protocol(&self, role: &'static str, program: &Invocation) -> Result<Protocol> {
        JuryProgram::new(&self.build, role, program.clone(), self.problem.limits.checking())
            .protocol(None)
    }

    fn files_of(&self, program: &Invocation) -> Result<Vec<PathBuf>> {
        needed_files(&self.build, program)
    }

    fn warn(&self, message: &str) {
        self.events().warn(message);
    }
}
