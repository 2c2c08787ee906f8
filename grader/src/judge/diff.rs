//! A short diff around the first difference, however long the outputs are.

use similar::{Algorithm, ChangeTag, DiffOp, DiffTag};

use super::compare::{Mismatch, is_space};
use crate::model::{Change, Comparison, DiffLine};
use crate::util::text;

const LINES_BEFORE: usize = 2;
const LINES_SHOWN: usize = 7;
const WIDTH: usize = 90;

struct Excerpt<'a> {
    first_line: usize,
    lines: Vec<&'a [u8]>,
    /// The line of the first difference, within `lines`, and the difference's place in it.
    focus: usize,
    column: usize,
}

impl<'a> Excerpt<'a> {
    fn around(text: &'a [u8], at: usize) -> Self {
        let starts: Vec<_> = memchr::memrchr_iter(b'\n', &text[..at])
            .map(|newline| newline + 1)
            .chain([0])
            .take(LINES_BEFORE + 1)
            .collect();
        let start = starts[starts.len() - 1];
        Self {
            first_line: memchr::memchr_iter(b'\n', &text[..start]).count() + 1,
            lines: text[start..].split_inclusive(|&byte| byte == b'\n').take(LINES_SHOWN).collect(),
            focus: starts.len() - 1,
            column: at - starts[0],
        }
    }

    fn line(&self, index: usize, change: Change, comparison: &Comparison) -> DiffLine {
        let whole = self.lines[index];
        let content = whole.strip_suffix(b"\n").unwrap_or(whole);
        let is_far_right = index == self.focus && self.column > WIDTH * 2 / 3;
        let from =
            if is_far_right { text::character_start(content, self.column - WIDTH / 3) } else { 0 };
        DiffLine {
            change,
            line: self.first_line + index,
            text: format!(
                "{}{}",
                if from > 0 { "…" } else { "" },
                text::head(&content[from..], WIDTH)
            ),
            no_newline: comparison.space_sensitive && content.len() == whole.len(),
        }
    }
}

pub(super) fn short_diff(
    comparison: &Comparison,
    expected: &[u8],
    actual: &[u8],
    mismatch: &Mismatch,
) -> Vec<DiffLine> {
    let (old, new) = (
        Excerpt::around(expected, mismatch.expected_at),
        Excerpt::around(actual, mismatch.actual_at),
    );
    // Lines that differ only in what the comparison ignores are shown as the same.
    let line_hash = |line: &&[u8]| {
        let mut hasher = blake3::Hasher::new();
        for token in line
            .split(|&byte| is_space(byte) && !comparison.space_sensitive)
            .filter(|token| !token.is_empty())
        {
            hasher.update(token).update(b" ");
        }
        *hasher.finalize().as_bytes()
    };
    let [old_keys, new_keys] =
        [&old, &new].map(|excerpt| excerpt.lines.iter().map(line_hash).collect::<Vec<_>>());
    let mut operations = similar::capture_diff_slices(Algorithm::Myers, &old_keys, &new_keys);
    // Outputs mostly have an answer on each line, so a shift is assumed only if it explains more.
    let in_place = line_by_line(&old_keys, &new_keys);
    if equal_lines(&in_place) >= equal_lines(&operations) {
        operations = in_place;
    }
    let changes =
        operations.iter().flat_map(|operation| operation.iter_changes(&old_keys, &new_keys));
    let shown = changes.filter_map(|change| match change.tag() {
        ChangeTag::Equal => Some(old.line(change.old_index()?, Change::Same, comparison)),
        ChangeTag::Delete => Some(old.line(change.old_index()?, Change::Expected, comparison)),
        ChangeTag::Insert => Some(new.line(change.new_index()?, Change::Actual, comparison)),
    });
    shown.collect()
}

fn line_by_line<T: PartialEq>(old: &[T], new: &[T]) -> Vec<DiffOp> {
    let operation = |index: usize| {
        let [old_len, new_len] = [old, new].map(|lines| usize::from(index < lines.len()));
        let (old_index, new_index) = (index.min(old.len()), index.min(new.len()));
        if old.get(index) == new.get(index) {
            DiffOp::Equal { old_index, new_index, len: 1 }
        } else {
            DiffOp::Replace { old_index, old_len, new_index, new_len }
        }
    };
    (0..old.len().max(new.len())).map(operation).collect()
}

fn equal_lines(operations: &[DiffOp]) -> usize {
    let equal = operations.iter().filter(|operation| operation.tag() == DiffTag::Equal);
    equal.map(|operation| operation.old_range().len()).sum()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::judge::compare::first_mismatch;

    fn shown(expected: &str, actual: &str) -> Vec<String> {
        let (comparison, expected, actual) =
            (Comparison::default(), expected.as_bytes(), actual.as_bytes());
        let lines = short_diff(
            &comparison,
            expected,
            actual,
            &first_mismatch(&comparison, expected, actual).unwrap(),
        );
        lines
            .iter()
            .map(|line| format!("{:?} {} {}", line.change, line.line, line.visible()))
            .collect()
    }

    #[test]
    fn the_diff_starts_just_before_the_difference() {
        let lines = shown("1\n2\n3\n4\n5\n", "1\n2\n3 \nx\r  \n5");
        assert_eq!(lines, ["Same 2 2", "Same 3 3", "Expected 4 4", "Actual 4 x\\r··", "Same 5 5"]);
    }

    #[test]
    fn lines_are_compared_in_place_unless_one_is_clearly_missing() {
        assert_eq!(
            shown("2\n1\n0\n", "2\n0\n0\n"),
            ["Same 1 2", "Expected 2 1", "Actual 2 0", "Same 3 0"]
        );
        assert_eq!(shown("1\n2\n3\n", "2\n3\n"), ["Expected 1 1", "Same 2 2", "Same 3 3"]);
    }

    #[test]
    fn a_long_line_is_cut_around_the_difference() {
        let long = "0 ".repeat(5000);
        let lines = shown(&format!("{long}right {long}"), &format!("{long}wrong {long}"));
        assert!(
            lines[1].starts_with("Actual 1 …")
                && lines[1].contains("wrong")
                && lines[1].len() < 120,
            "{lines:?}"
        );
    }
}
