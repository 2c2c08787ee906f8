//! The line of a file that an error points at.

use annotate_snippets::{AnnotationKind, Group, Level, Renderer};

use super::text;

/// How many characters are kept before the place, and in all.
const BEFORE: usize = 60;
const WIDTH: usize = 100;

#[derive(Clone, Debug)]
pub(super) struct Snippet {
    line: usize,
    /// Safe to print.
    text: String,
    /// The place, as a byte offset in `text`.
    offset: usize,
}

impl Snippet {
    /// `None` if `source` has no such line.
    pub(super) fn new(source: &str, line: usize, column: usize) -> Option<Self> {
        let whole = source.lines().nth(line.checked_sub(1)?)?.replace('\t', " ");
        let skipped = column.saturating_sub(BEFORE);
        let shown =
            |length| text::line(&whole.chars().skip(skipped).take(length).collect::<String>());
        Some(Self {
            line,
            text: shown(WIDTH),
            offset: shown(column.saturating_sub(1 + skipped)).len(),
        })
    }

    pub(super) fn render(&self) -> String {
        let source = annotate_snippets::Snippet::source(&self.text)
            .line_start(self.line)
            .annotation(AnnotationKind::Primary.span(self.offset..self.offset));
        Renderer::plain().render(&[Group::with_level(Level::ERROR).element(source)])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rendered(source: &str, line: usize, column: usize) -> String {
        Snippet::new(source, line, column).unwrap().render()
    }

    #[test]
    fn the_caret_stands_under_its_character_however_wide_the_others_are() {
        assert_eq!(
            rendered("a\n통나무\t\x1b x\n", 2, 7),
            "  |\n2 | 통나무 \\x1b x\n  |             ^"
        );
    }

    #[test]
    fn every_place_in_a_line_and_past_its_end_can_be_shown() {
        for source in ["x", " ", "::é\u{202e}##[", &"é\0".repeat(200)] {
            for column in 0..source.chars().count() + 3 {
                assert!(rendered(source, 1, column).contains('^'), "{source:?} {column}");
            }
        }
        assert!(Snippet::new("one line\n", 2, 1).is_none());
    }
}
