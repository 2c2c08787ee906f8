//! Keeps the start and the end of a dialogue, however long it gets.

use std::collections::VecDeque;

use crate::model::{DialogueLine, Speaker};
use crate::util::text;

const FIRST_LINES: usize = 50;
const LAST_LINES: usize = 50;
const LINE_BYTES: usize = 200;

#[derive(Default)]
pub(super) struct Transcript {
    first: Vec<Line>,
    last: VecDeque<Line>,
    count: u64,
}

struct Line {
    from: Speaker,
    number: u64,
    /// A little more than is shown, so that a cut is noticed.
    start: Vec<u8>,
    is_complete: bool,
}

impl Transcript {
    pub(super) fn add(&mut self, from: Speaker, bytes: &[u8]) {
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            let line = self.open_line(from);
            let content = piece.strip_suffix(b"\n");
            line.is_complete = content.is_some();
            let room = LINE_BYTES + 1 - line.start.len();
            line.start.extend(content.unwrap_or(piece).iter().take(room));
        }
    }

    /// The line that `from` has begun, unless the other has spoken since, and else a new one.
    fn open_line(&mut self, from: Speaker) -> &mut Line {
        if self.last.back().is_none_or(|line| line.is_complete || line.from != from) {
            let mut start = Vec::new();
            match self.last.pop_front() {
                Some(oldest) if self.first.len() < FIRST_LINES => self.first.push(oldest),
                Some(oldest) if self.last.len() + 1 < LAST_LINES => self.last.push_front(oldest),
                Some(oldest) => start = oldest.start,
                None => {}
            }
            start.clear();
            self.count += 1;
            self.last.push_back(Line { from, number: self.count, start, is_complete: false });
        }
        self.last.back_mut().expect("a line has been begun")
    }

    pub(super) fn into_lines(self) -> Vec<DialogueLine> {
        let shown = |line: Line| DialogueLine {
            from: line.from,
            line: line.number,
            text: text::head(&line.start, LINE_BYTES),
        };
        self.first.into_iter().chain(self.last).map(shown).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Speaker::{Interactor, Submission};

    #[test]
    fn pieces_of_a_line_are_joined_until_the_other_side_speaks() {
        let mut transcript = Transcript::default();
        for (from, piece) in
            [(Submission, "? "), (Submission, "5\n? 6"), (Interactor, "<\n\n"), (Submission, "0\n")]
        {
            transcript.add(from, piece.as_bytes());
        }
        let lines = transcript.into_lines();
        let said: Vec<_> = lines.iter().map(|line| (line.from, &*line.text)).collect();
        assert_eq!(
            said,
            [
                (Submission, "? 5"),
                (Submission, "? 6"),
                (Interactor, "<"),
                (Interactor, ""),
                (Submission, "0")
            ]
        );
    }

    #[test]
    fn a_flood_keeps_its_two_ends() {
        let mut transcript = Transcript::default();
        for number in 1..=1000 {
            transcript.add(Submission, format!("{number} {}\n", "x".repeat(900)).as_bytes());
        }
        let lines = transcript.into_lines();
        let numbers: Vec<_> = lines.iter().map(|line| line.line).collect();
        assert_eq!(numbers, (1..=50).chain(951..=1000).collect::<Vec<_>>());
        assert!(lines[99].text.starts_with("1000 x") && lines[99].text.ends_with("x…"));
    }
}
