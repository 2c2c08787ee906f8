//! Guesses which numbers are counts, and cuts or repeats what they count together with them.

use std::ops::Range;

use super::lines::{LineEdit, Repetition, Text, TokenPosition, Unit, integer};
use crate::graph::{DisjointSets, Edge};
use crate::shrinker::Shrinkable;

/// A count stands on a line of at most this many tokens, or first on a longer one.
pub(super) const MAX_HEADER_TOKENS: usize = 6;
/// A block of lines starts at most this far below its count, or ends the file.
const MAX_LINES_BETWEEN: usize = 3;
/// A test of a file with several has at most this many lines, if they all have the same number.
const MAX_LINES_PER_TEST: usize = 4;

/// One guess at what a count counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct CountGuess {
    /// Set if the count is the length of some lines, in this unit. Only its own line and later ones
    /// are considered.
    per_line: Option<Unit>,
    block: Option<LineBlock>,
}

/// A run of lines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct LineBlock {
    start: usize,
    /// The number of lines in each thing counted.
    height: usize,
    /// How many fewer things there are than the count says: 1 for the edges of a tree.
    short_by: usize,
}

/// What happens to other numbers that are no larger than the count.
#[derive(Clone, Copy)]
pub(super) enum OtherNumbers {
    Stay,
    /// Those past the cut move down with it, as positions would.
    Follow,
    /// Those above the new count come down to it.
    Clamp,
    /// The lines are the edges of a tree, and the two ends of each one cut become one vertex.
    Contract,
}

pub(super) fn count_at(text: &Text, position: TokenPosition) -> usize {
    let count = text.number(position).and_then(|value| value.try_into().ok());
    count.filter(|&count| count <= text.text().len()).unwrap_or(0)
}

pub(super) fn possible_counts(text: &Text) -> impl Iterator<Item = TokenPosition> {
    (0..text.line_count()).flat_map(move |line| {
        let is_header = text.tokens(line).nth(MAX_HEADER_TOKENS).is_none();
        let tokens = 0..if is_header { MAX_HEADER_TOKENS } else { 1 };
        tokens.map(move |token| TokenPosition { line, token }).filter(|&it| count_at(text, it) > 0)
    })
}

/// How many units of `line` come before the `count` that the number at `position` could govern.
fn units_before(
    text: &Text,
    position: TokenPosition,
    line: usize,
    unit: Unit,
    count: usize,
) -> Option<usize> {
    let (own, length) = (line == position.line, text.count(line, unit));
    let lead = match unit {
        Unit::Token if own => position.token + 1,
        Unit::Character if own && position.token + 1 == text.count(line, Unit::Token) => {
            return None;
        }
        _ => 0,
    };
    (length == lead + count).then_some(lead)
}

/// The guesses at what the number at `position` counts. Those that cut both lines and columns come
/// first, since a square grid must lose rows and columns together.
pub(super) fn guesses(text: &Text, position: TokenPosition) -> Vec<CountGuess> {
    let count = count_at(text, position);
    let fits = |unit: &Unit| {
        (position.line..text.line_count())
            .any(|line| units_before(text, position, line, *unit, count).is_some())
    };
    let units = [Unit::Token, Unit::Character].into_iter().filter(fits);
    let units: Vec<_> = units.map(Some).chain([None]).collect();
    let blocks = plausible_blocks(text, position.line, count).into_iter().map(Some).chain([None]);
    let pairs =
        blocks.flat_map(|block| units.iter().map(move |&per_line| CountGuess { per_line, block }));
    pairs.filter(|guess| *guess != CountGuess::default()).collect()
}

/// The runs of lines that a `count` on line `header` could be counting.
fn plausible_blocks(text: &Text, header: usize, count: usize) -> Vec<LineBlock> {
    let mut blocks = Vec::new();
    let shapes = (1..=MAX_LINES_PER_TEST).map(|height| (height, 0));
    for (height, short_by) in shapes.chain([(1, 1)]) {
        let length = count.saturating_sub(short_by).saturating_mul(height);
        let near = header + 1..=header + 1 + MAX_LINES_BETWEEN;
        for start in near.chain(text.line_count().checked_sub(length)) {
            let block = LineBlock { start, height, short_by };
            let is_last = start.checked_add(length) == Some(text.line_count());
            let body = start..start.saturating_add(length);
            let is_plausible = if height == 1 {
                body.end <= text.line_count() && (is_last || is_distinct_run(text, body))
            } else {
                is_last && start == header + 1
            };
            if is_plausible && length > 0 && start > header && !blocks.contains(&block) {
                blocks.push(block);
            }
        }
    }
    blocks
}

/// Whether the lines of `body` all have the same number of tokens, and do not merely continue a run
/// of such lines.
fn is_distinct_run(text: &Text, mut body: Range<usize>) -> bool {
    let (start, width) = (body.start, text.count(body.start, Unit::Token));
    let has_width = |line| text.count(line, Unit::Token) == width;
    let continues_run = start >= 3 && (start - 3..start).all(has_width);
    !continues_run && body.all(has_width)
}

/// The new label of each vertex of the tree in `lines`, once the edges in `rows` are contracted.
/// `None` unless its vertices are numbered from 0 or 1.
fn contract_edges(text: &Text, lines: Range<usize>, rows: &Range<usize>) -> Option<Vec<u32>> {
    let labels = lines.len() + 2;
    let (mut sets, mut is_used) = (DisjointSets::new(labels), vec![false; labels]);
    for line in lines {
        let mut ends =
            text.tokens(line).map(|end| end.parse().ok().filter(|&label| label < labels));
        let edge = Edge::new(ends.next()??, ends.next()??);
        (is_used[edge.from], is_used[edge.to]) = (true, true);
        if rows.contains(&line) {
            sets.union(edge);
        }
    }
    let (mut next, mut ranks) = (is_used.iter().position(|&is_used| is_used)? as u32, Vec::new());
    for (label, &is_used) in is_used.iter().enumerate() {
        ranks.push(next);
        next += u32::from(is_used && sets.find(label) == label);
    }
    Some((0..labels).map(|label| ranks[sets.find(label)]).collect())
}

impl OtherNumbers {
    /// What becomes of a number from 1 to `count`, as `slice` is cut from that many things.
    fn lowered(self, value: usize, count: usize, slice: &Range<usize>) -> Option<usize> {
        match self {
            _ if !(1..=count).contains(&value) => None,
            Self::Stay => None,
            Self::Follow => {
                Some((value - (value.clamp(slice.start, slice.end) - slice.start)).max(1))
            }
            Self::Clamp | Self::Contract => Some(value.min(count - slice.len())),
        }
    }
}

impl CountGuess {
    pub(super) fn is_square(self) -> bool {
        self.per_line.is_some() && self.block.is_some()
    }

    /// The ways to treat other numbers that are worth a try.
    pub(super) fn ways(self) -> &'static [OtherNumbers] {
        match self.block {
            Some(LineBlock { short_by: 1, .. }) => &[OtherNumbers::Contract, OtherNumbers::Stay],
            _ => &[OtherNumbers::Stay, OtherNumbers::Follow, OtherNumbers::Clamp],
        }
    }

    /// The lines that hold `slice`, when there are `others` besides.
    fn lines_of(self, slice: &Range<usize>, others: usize) -> Option<Range<usize>> {
        let Some(LineBlock { start, height, short_by }) = self.block else {
            return Some(0..0);
        };
        let first = slice.start.min(others.checked_sub(short_by)?);
        Some(start + first * height..start + (first + slice.len()) * height)
    }

    /// Cuts or repeats a slice of the things that the number at `position` counts.
    pub(super) fn apply(
        self,
        text: &Text,
        position: TokenPosition,
        &Repetition { ref slice, times }: &Repetition,
        others: OtherNumbers,
    ) -> Option<Text> {
        let count = count_at(text, position);
        let left = count.checked_sub(slice.len())?;
        let rows = self.lines_of(slice, left).filter(|rows| rows.end <= text.line_count())?;
        let (edges, labels) = match (others, self.block) {
            (OtherNumbers::Contract, Some(LineBlock { start, .. })) => {
                let edges = start..start + count - 1;
                (edges.clone(), contract_edges(text, edges, &rows)?)
            }
            _ => (0..0, Vec::new()),
        };
        let edit_line = |line| {
            let unit = self.per_line.filter(|_| line >= position.line)?;
            let lead = units_before(text, position, line, unit, count)?;
            let slice = lead + slice.start..lead + slice.end;
            Some(LineEdit { unit, repetition: Repetition { slice, times } })
        };
        let replace = |own: TokenPosition, token: &str| {
            let value = usize::try_from(integer(token)?).ok()?;
            let new = match own {
                _ if own == position => left + slice.len() * times,
                _ if own.line < position.line => return None,
                TokenPosition { line, token: 0 | 1 } if edges.contains(&line) => {
                    labels[value] as usize
                }
                _ => others.lowered(value, count, slice)?,
            };
            Some(new.to_string())
        };
        Some(text.edited(&Repetition { slice: rows, times }, edit_line, replace))
    }
}
