//! The terminal reporter: a progress line for a person, plain lines for a pipe.

mod failure;
mod hunt;
mod reports;
mod summary;
mod table;

use std::io::IsTerminal;
use std::sync::Mutex;
use std::time::Duration;

use anstyle::{AnsiColor, Style};
use indicatif::{ProgressBar, ProgressState, ProgressStyle};

pub(crate) use summary::summary_table;
pub(crate) use table::{Cell, Table};

use super::{Event, Reporter, Verdict, stdout_failed};
use crate::error::Result;
use crate::pool::lock;
use crate::text;

pub(crate) const GOOD: Style = AnsiColor::Green.on_default().bold();
pub(crate) const BAD: Style = AnsiColor::Red.on_default().bold();
pub(crate) const DOUBTFUL: Style = AnsiColor::Yellow.on_default().bold();
pub(crate) const STRONG: Style = Style::new().bold();
pub(crate) const FAINT: Style = Style::new().dimmed();

pub(crate) fn paint(style: Style, text: impl std::fmt::Display) -> String {
    format!("{style}{text}{style:#}")
}

fn style_of(verdict: Verdict) -> Style {
    match verdict {
        Verdict::Ac => GOOD,
        Verdict::Tle | Verdict::Mle | Verdict::Ole => DOUBTFUL,
        Verdict::Wa | Verdict::Re | Verdict::Ce | Verdict::Je => BAD,
    }
}

/// Where text for people goes. Colour is dropped in a pipe and under `NO_COLOR`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Console {
    Stdout,
    /// Standard output is taken by a report.
    Stderr,
}

impl Console {
    pub(crate) fn print(self, text: &str) -> Result<()> {
        fn write<S: anstream::stream::RawStream + anstream::stream::AsLockedWrite>(
            mut stream: S,
            text: &str,
        ) -> std::io::Result<()> {
            let is_plain = anstream::AutoStream::choice(&stream) == anstream::ColorChoice::Never;
            // Stripped first, so that a line takes one write and not one for each colour.
            let plain = is_plain.then(|| anstream::adapter::strip_str(text).to_string());
            stream
                .write_all(plain.as_deref().unwrap_or(text).as_bytes())
                .and_then(|()| stream.flush())
        }
        match self {
            Self::Stdout => write(std::io::stdout().lock(), text),
            Self::Stderr => write(std::io::stderr().lock(), text),
        }
        .map_err(stdout_failed)
    }

    /// An error or a warning, on standard error.
    pub(crate) fn complain(style: Style, label: &str, message: &str) {
        // With standard error gone there is nowhere left to say so.
        let _ = Self::Stderr.print(&format!("{}: {}\n", paint(style, label), text::block(message)));
    }

    fn is_terminal(self) -> bool {
        std::io::stderr().is_terminal() && (self == Self::Stderr || std::io::stdout().is_terminal())
    }
}

pub(crate) struct Terminal {
    console: Console,
    is_live: bool,
    verbose: bool,
    progress: Mutex<Option<ProgressBar>>,
}

impl Terminal {
    pub(crate) fn new(console: Console, verbose: bool) -> Self {
        let is_dumb = std::env::var_os("TERM").is_some_and(|kind| kind == "dumb");
        Self {
            console,
            is_live: console.is_terminal() && !is_dumb,
            verbose,
            progress: Mutex::default(),
        }
    }

    fn show_progress(&self, template: &str, length: Option<usize>, message: &str) {
        let Some(style) =
            self.is_live.then(|| ProgressStyle::with_template(template).ok()).flatten()
        else {
            return;
        };
        let rate = |state: &ProgressState, out: &mut dyn std::fmt::Write| {
            let _ = write!(out, "{:.0}", state.pos() as f64 / state.elapsed().as_secs_f64());
        };
        let mut progress = lock(&self.progress);
        let bar = progress.get_or_insert_with(|| {
            let bar = ProgressBar::no_length();
            bar.enable_steady_tick(Duration::from_millis(100));
            bar
        });
        bar.set_style(style.with_key("rate", rate).progress_chars("=> "));
        bar.reset();
        bar.set_length(length.map_or(u64::MAX, |length| length as u64));
        bar.set_message(text::line(message));
    }

    fn advance(&self) {
        lock(&self.progress).as_ref().inspect(|bar| bar.inc(1));
    }

    fn clear(&self) {
        lock(&self.progress).take().inspect(|bar| bar.finish_and_clear());
    }

    fn above_progress<T>(&self, print: impl FnOnce() -> T) -> T {
        match &*lock(&self.progress) {
            Some(bar) => bar.suspend(print),
            None => print(),
        }
    }

    fn print(&self, text: &str) -> Result<()> {
        self.above_progress(|| self.console.print(text))
    }
}

impl Reporter for Terminal {
    fn hear(&self, event: &Event<'_>) -> Result<()> {
        match *event {
            Event::Warning(message) => {
                self.above_progress(|| Console::complain(DOUBTFUL, "warning", message))
            }
            Event::Note(message) => self.print(&format!("{}\n", text::block(message)))?,
            Event::Status(doing) => self.show_progress("{spinner} {wide_msg}", None, doing),
            Event::Idle => self.clear(),
            Event::Grading { submission, cases } => {
                self.show_progress("[{bar:30}] {pos}/{len} {wide_msg}", Some(cases), submission)
            }
            Event::Advanced => self.advance(),
            Event::Judged(case) => {
                self.advance();
                if !self.is_live || self.verbose || case.verdict != Verdict::Ac {
                    self.print(&reports::case_line(case))?;
                }
            }
            Event::Hunting { seed, stored } => {
                let first = if stored > 0 {
                    format!("; {} first", text::count(stored as usize, "stored input"))
                } else {
                    String::new()
                };
                self.print(&format!("seed {seed}{first}\n"))?;
                self.show_progress(
                    "{spinner} {human_pos} runs, {rate} a second, {elapsed}",
                    None,
                    "",
                );
            }
            Event::Found { verdict, runs, bytes } => {
                self.print(&format!(
                    "{} on run {runs}, an input of {bytes} bytes\n",
                    paint(style_of(verdict), verdict)
                ))?;
                self.show_progress("{spinner} {wide_msg}", None, "shrinking");
            }
            Event::Verified { report, strict } => {
                self.print(&reports::problem(report, strict, self.verbose))?
            }
            Event::Finished(report) => {
                self.clear();
                self.console.print(&reports::finished(report, self.verbose))?;
            }
        }
        Ok(())
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        self.clear();
    }
}
