//! The colours of terminal output.

use anstyle::{AnsiColor, Style};

use crate::model::Verdict;

pub(super) const GREEN: Style = AnsiColor::Green.on_default().bold();
pub(super) const RED: Style = AnsiColor::Red.on_default().bold();
pub(super) const YELLOW: Style = AnsiColor::Yellow.on_default().bold();
pub(super) const BOLD: Style = Style::new().bold();
pub(super) const DIM: Style = Style::new().dimmed();

pub(super) fn paint(style: Style, text: impl std::fmt::Display) -> String {
    format!("{style}{text}{style:#}")
}

pub(super) fn style_of(verdict: Verdict) -> Style {
    match verdict {
        Verdict::Ac => GREEN,
        Verdict::Tle | Verdict::Mle | Verdict::Ole => YELLOW,
        Verdict::Wa | Verdict::Re | Verdict::Ce | Verdict::Je => RED,
    }
}
