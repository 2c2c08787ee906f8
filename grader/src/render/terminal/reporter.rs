//! What the terminal shows for each event.

use super::failure::compile_error_text;
use super::progress::ProgressLine;
use super::reports::{case_line, problem_text, report_text};
use super::results::{
    first_steps, generated_text, listings_text, machine_text, run_text, sampled_line, searched_line,
};
use super::stress::stress_start_line;
use crate::model::{Event, Reporter, Verdict};
use crate::render::console::{Console, print_bytes, print_error};
use crate::render::style::{GREEN, RED, YELLOW, paint, style_of};
use crate::util::{Result, text};

pub(crate) struct TerminalReporter {
    console: Console,
    verbose: bool,
    progress: ProgressLine,
}

impl TerminalReporter {
    pub(crate) fn new(console: Console, verbose: bool) -> Self {
        Self { console, verbose, progress: ProgressLine::new(console) }
    }

    /// While the work goes on.
    fn print(&self, text: &str) -> Result<()> {
        self.progress.suspend(|| self.console.print(text))
    }

    /// Once the work is done.
    fn print_result(&self, text: &str) -> Result<()> {
        self.progress.clear();
        self.console.print(text)
    }
}

impl Reporter for TerminalReporter {
    fn on_event(&self, event: &Event<'_>) -> Result<()> {
        let progress = &self.progress;
        match *event {
            Event::Warning(message) => {
                progress.suspend(|| Console::print_diagnostic(YELLOW, "warning", message))
            }
            Event::Note(message) => self.print(&format!("{}\n", text::block(message)))?,
            Event::Failed(error) => progress.suspend(|| print_error(error)),
            Event::Status(doing) => progress.show_status(doing),
            Event::Advanced => progress.advance(),
            Event::StepsStarted { label, steps } => progress.show_bar(steps, label),
            Event::CaseJudged(case) => {
                progress.advance();
                let is_plain_pass = case.verdict == Verdict::Ac && case.points.is_none();
                if !progress.is_shown || self.verbose || !is_plain_pass {
                    self.print(&case_line(case))?;
                }
            }
            Event::StressStarted { seed, stored } => {
                self.print(&stress_start_line(seed, stored))?;
                progress.show_rate();
            }
            Event::FailureFound { verdict, runs, bytes } => {
                self.print(&format!(
                    "{} on run {runs}, an input of {bytes} bytes\n",
                    paint(style_of(verdict), verdict)
                ))?;
                progress.show_status("shrinking");
            }
            Event::ProblemVerified { report, strict } => {
                self.print(&problem_text(report, strict, self.verbose))?
            }
            Event::Watching => self.print_result("\nwatching for changes; Ctrl-C stops\n")?,
            Event::AwaitingInput => {
                self.print_result("type or paste the input, and end it with Ctrl-D\n")?
            }
            Event::CompileFailed(message) => {
                self.print_result(compile_error_text(message).trim_start())?
            }
            Event::Ran(run) => self.print_result(&run_text(run))?,
            Event::Output(bytes) => {
                progress.clear();
                print_bytes(bytes)?;
            }
            Event::InputValid(name) => {
                self.print_result(&format!("{} {}\n", paint(GREEN, "valid  "), text::path(name)))?
            }
            Event::InputInvalid(why) => self.print_result(&format!(
                "{} {}\n",
                paint(RED, "invalid"),
                text::block(&why.to_string())
            ))?,
            Event::Sampled { folder, count, seed } => {
                self.print_result(&sampled_line(folder, count, seed))?
            }
            Event::Searched { objective, score } => {
                progress.clear();
                // Standard output is for the map.
                Console::Stderr.print(&searched_line(objective, score))?;
            }
            Event::Generated(summary) => self.print_result(&generated_text(summary))?,
            Event::Initialised { problem, wrong_submission } => {
                self.print_result(&first_steps(problem, wrong_submission))?
            }
            Event::Exported { path, files } => self.print_result(&format!(
                "{}: {}\n",
                text::path(path),
                text::count(files, "file")
            ))?,
            Event::Listed(problems) => self.print_result(&listings_text(problems))?,
            Event::MachineChecked(machine) => self.print_result(&machine_text(machine))?,
            Event::Finished(report) => self.print_result(&report_text(report, self.verbose))?,
        }
        Ok(())
    }
}
