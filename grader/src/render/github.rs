//! Annotations and a step summary for GitHub Actions.

use std::io::Write;
use std::path::{Path, PathBuf};

use super::console::Console;
use super::summary::summary_table;
use crate::model::{
    Event, Finding, MistakeResult, MutationReport, Report, ReportBody, Reporter, StrengthReport,
    StressReport, SubmissionReport, Verdict,
};
use crate::util::{Error, Result, text};

/// GitHub shows only the first few of a step's annotations, and takes 1 MiB of summary.
const MAX_ANNOTATIONS: usize = 50;

pub(crate) struct GitHubReporter {
    console: Console,
    summary: Option<PathBuf>,
    workspace: Option<PathBuf>,
}

struct Annotation {
    fails: bool,
    file: String,
    line: Option<usize>,
    message: String,
}

impl Annotation {
    fn error(file: &str, message: String) -> Self {
        Self { fails: true, file: file.into(), line: None, message }
    }

    fn of_finding(finding: &Finding, strict: bool) -> Self {
        let plain = Self::error(&finding.file, finding.message.clone());
        Self { fails: finding.fails(strict), line: finding.line, ..plain }
    }
}

impl GitHubReporter {
    /// `None` outside GitHub Actions.
    pub(crate) fn detect(console: Console) -> Option<Self> {
        let path = |variable| {
            std::env::var_os(variable).filter(|path| !path.is_empty()).map(PathBuf::from)
        };
        let is_there = std::env::var_os("GITHUB_ACTIONS").is_some_and(|value| value == "true");
        is_there.then(|| Self {
            console,
            summary: path("GITHUB_STEP_SUMMARY"),
            workspace: path("GITHUB_WORKSPACE"),
        })
    }

    fn command(&self, annotation: &Annotation) -> String {
        let data = |raw: &str| text::block(raw).replace('%', "%25").replace('\n', "%0A");
        // An annotation finds its file only by the path from the top of the repository.
        let absolute = std::path::absolute(&annotation.file).unwrap_or_default();
        let file = self
            .workspace
            .as_ref()
            .and_then(|top| absolute.strip_prefix(top).ok())
            .unwrap_or(Path::new(&annotation.file));
        let file = data(&text::path(file)).replace(':', "%3A").replace(',', "%2C");
        let line = annotation.line.map(|line| format!(",line={line}")).unwrap_or_default();
        format!(
            "::{} file={file}{line},title=countercase::{}\n",
            if annotation.fails { "error" } else { "warning" },
            data(&annotation.message)
        )
    }
}

impl Reporter for GitHubReporter {
    fn on_event(&self, event: &Event<'_>) -> Result<()> {
        let Event::Finished(report) = event else { return Ok(()) };
        let mut annotations = annotations(report);
        annotations.sort_by_key(|annotation| !annotation.fails);
        annotations.truncate(MAX_ANNOTATIONS);
        self.console.print(
            &annotations.iter().map(|annotation| self.command(annotation)).collect::<String>(),
        )?;
        let Some(path) = &self.summary else { return Ok(()) };
        // Other commands of the same step write to this file too.
        let appended = std::fs::File::options().append(true).create(true).open(path);
        appended
            .and_then(|mut file| file.write_all(markdown(report, &annotations).as_bytes()))
            .map_err(|error| Error::writing(path, &error))
    }
}

fn annotations(report: &Report) -> Vec<Annotation> {
    match &report.body {
        ReportBody::Grade(grade) => {
            grade.submissions.iter().filter_map(submission_annotation).collect()
        }
        ReportBody::Stress(stress) => stress_annotation(stress).into_iter().collect(),
        ReportBody::Strength(strength) => strength_annotations(strength),
        ReportBody::Harden(harden) => strength_annotations(&harden.strength),
        ReportBody::Verify(verify) => {
            let findings = verify.problems.iter().flat_map(|problem| &problem.findings);
            findings.map(|finding| Annotation::of_finding(finding, verify.strict)).collect()
        }
    }
}

fn strength_annotations(strength: &StrengthReport) -> Vec<Annotation> {
    let of_survivor = |mistake: &MistakeResult| {
        let message = format!("no case catches {}: {}", mistake.name, mistake.about);
        Annotation::error(&strength.name.problem, message)
    };
    let findings = strength.mutation.iter().flat_map(MutationReport::findings);
    strength
        .survivors()
        .map(of_survivor)
        .chain(findings.map(|it| Annotation::of_finding(&it, false)))
        .collect()
}

/// Its first failure, if it has one.
fn submission_annotation(run: &SubmissionReport) -> Option<Annotation> {
    let message = match run.failures().next() {
        Some(case) => format!(
            "{} on {}: {}",
            case.verdict,
            case.name,
            case.message.as_deref().unwrap_or_default()
        ),
        None if run.verdict == Verdict::Ac => return None,
        None => format!("{}: {}", run.verdict, run.message.as_deref().unwrap_or_default()),
    };
    Some(Annotation::error(&run.name, message))
}

fn stress_annotation(stress: &StressReport) -> Option<Annotation> {
    let message = match &stress.counterexample {
        Some(found) => {
            let input = text::head(found.details.input.as_bytes(), 1000);
            let caveat = found.caveat().unwrap_or_default();
            format!("{} with seed {} on this input:\n{input}{caveat}", found.verdict, stress.seed)
        }
        None => stress.compile_error.clone().or(stress.warning.clone())?,
    };
    let fails = stress.warning.is_none();
    Some(Annotation { fails, ..Annotation::error(&stress.submission, message) })
}

fn markdown(report: &Report, annotations: &[Annotation]) -> String {
    let row = |cells: &mut dyn Iterator<Item = String>| {
        format!("| {} |\n", cells.collect::<Vec<_>>().join(" | "))
    };
    let table = summary_table(report);
    let mut page = format!("### countercase\n\n{}", row(&mut table.headings().map(inert)));
    page += &row(&mut table.headings().map(|_| "---".into()));
    page.extend(table.rows().take(500).map(|cells| row(&mut cells.into_iter().map(inert))));
    page.push('\n');
    for annotation in annotations {
        let first_line =
            text::head(annotation.message.lines().next().unwrap_or_default().as_bytes(), 300);
        let kind = if annotation.fails { "error" } else { "warning" };
        page += &format!("- **{kind}** {}: {}\n", inert(&annotation.file), inert(&first_line));
    }
    page + "\n"
}

/// Text in which nothing is Markdown, HTML, a mention or a link.
fn inert(raw: &str) -> String {
    let escaped = |character: char| match character {
        '<' => "&lt;".into(),
        '>' => "&gt;".into(),
        '\\' | '`' | '*' | '[' | ']' | '|' | '&' | '~' | '$' | '@' | ':' | '!' | '#' => {
            format!("&#{};", u32::from(character))
        }
        _ => character.to_string(),
    };
    let text: String = text::line(raw).chars().map(escaped).collect();
    // An underscore between letters is no emphasis, and names such as wrong_answer stay readable.
    let is_inner = |at: usize| {
        text[..at].ends_with(char::is_alphanumeric)
            && text[at + 1..].starts_with(char::is_alphanumeric)
    };
    text.char_indices()
        .map(
            |(at, character)| {
                if character == '_' && !is_inner(at) {
                    "&#95;".into()
                } else {
                    character.to_string()
                }
            },
        )
        .collect()
}
