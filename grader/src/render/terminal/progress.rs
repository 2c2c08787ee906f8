//! The line that shows what is going on. In a pipe there is none.

use std::sync::Mutex;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressState, ProgressStyle};

use crate::render::console::Console;
use crate::util::{pool, text};

pub(super) struct ProgressLine {
    pub(super) is_shown: bool,
    bar: Mutex<Option<ProgressBar>>,
}

impl ProgressLine {
    pub(super) fn new(console: Console) -> Self {
        let is_dumb = std::env::var_os("TERM").is_some_and(|kind| kind == "dumb");
        Self { is_shown: console.is_terminal() && !is_dumb, bar: Mutex::default() }
    }

    pub(super) fn show_status(&self, doing: &str) {
        self.show("{spinner} {wide_msg}", None, doing);
    }

    pub(super) fn show_bar(&self, steps: usize, label: &str) {
        self.show("[{bar:30}] {pos}/{len} {wide_msg}", Some(steps as u64), label);
    }

    pub(super) fn show_rate(&self) {
        self.show("{spinner} {human_pos} runs, {rate} a second, {elapsed}", None, "");
    }

    fn show(&self, template: &str, steps: Option<u64>, message: &str) {
        if !self.is_shown {
            return;
        }
        let Ok(style) = ProgressStyle::with_template(template) else { return };
        let rate = |state: &ProgressState, out: &mut dyn std::fmt::Write| {
            let _ = write!(out, "{:.0}", state.pos() as f64 / state.elapsed().as_secs_f64());
        };
        let mut bar = pool::lock(&self.bar);
        let bar = bar.get_or_insert_with(|| {
            let bar = ProgressBar::no_length();
            bar.enable_steady_tick(Duration::from_millis(100));
            bar
        });
        // Each of these may draw it, so the style comes last.
        steps.inspect(|&steps| bar.set_length(steps));
        bar.set_message(text::line(message));
        bar.set_style(style.with_key("rate", rate).progress_chars("=> "));
        bar.reset();
    }

    pub(super) fn advance(&self) {
        if let Some(bar) = &*pool::lock(&self.bar) {
            bar.inc(1);
        }
    }

    pub(super) fn clear(&self) {
        if let Some(bar) = pool::lock(&self.bar).take() {
            bar.finish_and_clear();
        }
    }

    /// Prints above the line.
    pub(super) fn suspend<T>(&self, print: impl FnOnce() -> T) -> T {
        match &*pool::lock(&self.bar) {
            Some(bar) => bar.suspend(print),
            None => print(),
        }
    }
}

impl Drop for ProgressLine {
    fn drop(&mut self) {
        self.clear();
    }
}
