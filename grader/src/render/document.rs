//! The reporter that writes a finished report as JSON, JUnit XML or a web page.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::console::stdout_failed;
use super::html::write_html;
use super::junit::junit_report;
use crate::model::{Event, Report, Reporter};
use crate::util::{Result, files};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum DocumentFormat {
    Json,
    Junit,
    Html,
}

/// Writes the finished report to a file, or to standard output for `-`.
pub(crate) struct DocumentReporter {
    pub(crate) format: DocumentFormat,
    pub(crate) path: PathBuf,
}

impl DocumentReporter {
    pub(crate) fn takes_stdout(&self) -> bool {
        self.path == Path::new("-")
    }

    fn write(&self, report: &Report, out: &mut impl Write) -> io::Result<()> {
        match self.format {
            DocumentFormat::Json => serde_json::to_writer(&mut *out, report)?,
            DocumentFormat::Junit => {
                junit_report(report).serialize(&mut *out).map_err(io::Error::other)?
            }
            DocumentFormat::Html => write_html(report, out)?,
        }
        writeln!(out).and_then(|()| out.flush())
    }
}

impl Reporter for DocumentReporter {
    fn on_event(&self, event: &Event<'_>) -> Result<()> {
        match event {
            Event::Finished(report) if self.takes_stdout() => self
                .write(report, &mut io::BufWriter::new(io::stdout().lock()))
                .map_err(stdout_failed),
            Event::Finished(report) => {
                files::write_with(&self.path, |file| self.write(report, file))
            }
            _ => Ok(()),
        }
    }
}
