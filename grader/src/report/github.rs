//! Annotations and a step summary for GitHub Actions.

use std::io::Write;
use std::path::{Path, PathBuf};

use super::terminal::{Console, summary_table};
use super::{Body, Event, Report, Reporter, Verdict};
use crate::error::{Error, Result};
use crate::text;

/// GitHub shows only the first few of a step's annotations, and takes 1 MiB of summary.
const MOST_ANNOTATIONS: usize = 50;

pub(crate) struct GitHub {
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

impl GitHub {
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

impl Reporter for GitHub {
    fn hear(&self, event: &Event<'_>) -> Result<()> {
        let Event::Finished(report) = event else { return Ok(()) };
        let mut annotations = annotations(report);
        annotations.sort_by_key(|annotation| !annotation.fails);
        annotations.truncate(MOST_ANNOTATIONS);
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
    let error = |file: &str, message: String| Annotation {
        fails: true,
        file: file.into(),
        line: None,
        message,
    };
    match &report.body {
        Body::Grade(grade) => {
            let failed = grade
                .submissions
                .iter()
                .filter(|run| run.verdict != Verdict::Ac || run.failures().next().is_some());
            let first_failure = |run: &super::SubmissionReport| match run.failures().next() {
                Some(case) => format!(
                    "{} on {}: {}",
                    case.verdict,
                    case.name,
                    case.message.as_deref().unwrap_or_default()
                ),
                None => format!("{}: {}", run.verdict, run.message.as_deref().unwrap_or_default()),
            };
            failed.map(|run| error(&run.name, first_failure(run))).collect()
        }
        Body::Stress(stress) => {
            let shown =
                |found: &super::Counterexample| text::head(found.evidence.input.as_bytes(), 1000);
            let found = stress.counterexample.iter();
            let messages = found.map(|found| {
                format!(
                    "{} with seed {} on this input:\n{}",
                    found.verdict,
                    stress.seed,
                    shown(found)
                )
            });
            messages
                .chain(stress.compile_error.clone())
                .map(|message| error(&stress.submission, message))
                .collect()
        }
        Body::Strength(strength) => strength
            .survivors()
            .map(|mistake| {
                error(
                    &strength.name.problem,
                    format!("no case catches {}: {}", mistake.name, mistake.about),
                )
            })
            .collect(),
        Body::Verify(verify) => {
            let findings = verify.problems.iter().flat_map(|problem| &problem.findings);
            findings
                .map(|finding| Annotation {
                    fails: finding.fails(verify.strict),
                    line: finding.line,
                    ..error(&finding.file, finding.message.clone())
                })
                .collect()
        }
    }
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
