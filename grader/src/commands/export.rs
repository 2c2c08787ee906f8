//! `export`: writes a problem as a zip, by one of the formats' writers.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::generate::{check_data, is_generated, open_with_data};
use super::grading::{JuryGrader, answerable_cases, problem_time_limit};
use super::saving::make_room_for_document;
use crate::build::{Context, PortableProgram, portable_program};
use crate::formats::{CaseOutcome, ExportSource, Writer, marker_files};
use crate::judge::{Judge, JuryProgram, ProblemOptions, score_submission};
use crate::model::{
    Case, CaseData, CaseReport, Event, Group, Invocation, JurySubmission, Problem, Protocol,
    SubmissionReport, Suite, Verdict,
};
use crate::util::{Error, Exit, MANIFEST_FILE, Result, files, text};

pub(crate) struct ExportOptions {
    pub(crate) problem: ProblemOptions,
    pub(crate) writer: Writer,
    pub(crate) out: Option<PathBuf>,
    /// Put everything in one folder, as Kattis wants; DOMjudge wants it at the top.
    pub(crate) in_folder: bool,
}

pub(crate) fn export(context: &Arc<Context>, options: &ExportOptions) -> Result<Exit> {
    let judge = open_with_data(context, &options.problem)?;
    if is_generated(&judge.problem)
        && let Some(difference) = check_data(&judge)?.differences().next()
    {
        return Err(difference
            .to_error()
            .with_note("the data must match its plan before it is exported"));
    }
    let name = archive_name(&judge.problem);
    let path = options.out.clone().unwrap_or_else(|| format!("{name}.zip").into());
    if path.exists() && path.canonicalize().ok() == options.problem.named.canonicalize().ok() {
        return Err(Error::bad_file(
            &path,
            "this is the zip that is being exported; name another with --out",
        ));
    }
    let source = Source { judge: &judge, is_for_kattis: options.in_folder };
    let mut archive = (options.writer.write)(&judge.problem, &source)?;
    if let Some(folder) = &judge.problem.folder {
        // These say what the problem is, which the package now says in its own way.
        let plans = marker_files()
            .chain([MANIFEST_FILE])
            .map(|name| folder.join(name))
            .chain([path.clone()]);
        archive.account_for(plans.collect::<Vec<_>>().iter().map(PathBuf::as_path));
        let left_out: Vec<_> =
            archive.left_out(folder)?.iter().map(|name| text::line(name)).collect();
        if !left_out.is_empty() {
            context.events.warn(&format!("left out of the package: {}", left_out.join(", ")));
        }
    }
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

struct Source<'a> {
    judge: &'a Judge,
    is_for_kattis: bool,
}

impl ExportSource for Source<'_> {
    fn suite(&self) -> Result<&Suite> {
        answerable_cases(self.judge)?;
        self.judge.own_suite()
    }

    fn case_data<'a>(&self, case: &'a Case) -> Result<CaseData<'a>> {
        self.judge.case_data(case)
    }

    fn time_limit(&self) -> Result<Duration> {
        problem_time_limit(self.judge)
    }

    fn detected_protocol(&self, role: &'static str, program: &Invocation) -> Result<Protocol> {
        let limits = self.judge.problem.limits.checking();
        JuryProgram::new(&self.judge.build, role, program.clone(), limits).protocol(None)
    }

    fn portable(&self, program: &Invocation, role: &str) -> Result<PortableProgram> {
        portable_program(&self.judge.build, program, role)
    }

    fn example_file(&self, path: &Path) -> Result<Vec<u8>> {
        let raw = files::read(path, files::DATA_LIMIT)?;
        Ok(self.judge.reader.with_plain_line_ends(raw.into()).into_owned())
    }

    fn grade(&self, submission: &JurySubmission) -> Result<Option<SubmissionReport>> {
        let cases = answerable_cases(self.judge)?;
        let grader = JuryGrader::new(self.judge, &cases, self.judge.own_suite()?.groups.as_ref())?;
        let mut runs = grader.build(|other| other.path == submission.path)?;
        let Some(run) = runs.first_mut() else { return Ok(None) };
        grader.grade(run, self.time_limit()?)?;
        Ok(run.report().cloned())
    }

    fn add_up(&self, root: &Group, outcomes: &HashMap<&str, CaseOutcome>) -> SubmissionReport {
        let mut report =
            SubmissionReport::empty("", self.judge.problem.limits.with_time(Duration::ZERO));
        for (&name, &CaseOutcome { verdict, points }) in outcomes {
            report.cases.push(CaseReport {
                name: name.into(),
                verdict,
                points,
                cpu: Duration::ZERO,
                wall: Duration::ZERO,
                memory_kib: 0,
                rerun_alone: false,
                message: None,
                failure: None,
            });
        }
        if score_submission(&mut report, Some(root), self.judge.grader.as_ref()).is_err() {
            report.verdict = Verdict::Je;
        }
        report
    }

    fn is_for_kattis(&self) -> bool {
        self.is_for_kattis
    }

    fn warn(&self, message: &str) {
        self.judge.events().warn(message);
    }
}
