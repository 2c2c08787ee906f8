//! Guesses which numbers are counts, and cuts what they count together with them.

use std::ops::Range;

use super::text::{Line, Text, TokenPosition, Unit, integer};
use crate::graph::{DisjointSets, Edge};
use crate::shrinker::{Shrinkable, Shrinker};

/// A count stands on a line of at most this many tokens, or first on a longer one.
const MAX_HEADER_TOKENS: usize = 6;
/// Each number tried as a count costs a pass over the text.
const MAX_POSSIBLE_COUNTS: usize = 200;
/// A block of lines starts at most this far below its count, or ends the file.
const MAX_LINES_BETWEEN: usize = 3;
/// A test of a file with several has at most this many lines, if they all have the same number.
const MAX_LINES_PER_TEST: usize = 4;

/// One guess at what a count counts.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct CountGuess {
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
enum OtherNumbers {
    Stay,
    /// Those past the cut move down with it, as positions would.
    Follow,
    /// Those above the new count come down to it.
    Clamp,
    /// The lines are the edges of a tree, and the two ends of each one cut become one vertex.
    Contract,
}

pub(super) fn cut_by_counts(shrinker: &mut Shrinker<Text>, granularity: usize) {
    let mut count_index = 0;
    while let Some(position) = {
        possible_counts(&shrinker.best)
            .take(granularity.clamp(MAX_HEADER_TOKENS, MAX_POSSIBLE_COUNTS))
            .nth(count_index)
    } {
        for index in 0..guesses(&shrinker.best, position).len() {
            // An earlier guess may have cut so much that this one no longer applies.
            let Some(guess) = guesses(&shrinker.best, position).get(index).cloned() else {
                break;
            };
            shrinker.sweep_modes(
                granularity,
                match guess.block {
                    Some(LineBlock { short_by: 1, .. }) => {
                        &[OtherNumbers::Contract, OtherNumbers::Stay]
                    }
                    _ => &[OtherNumbers::Stay, OtherNumbers::Follow, OtherNumbers::Clamp],
                },
                |text| count_at(text, position),
                |text, slice, others| guess.cut(text, position, slice, others),
            );
        }
        if shrinker.is_finished() {
            return;
        }
        count_index += 1;
    }
}

fn count_at(text: &Text, position: TokenPosition) -> usize {
    let count = text.number(position).and_then(|value| value.try_into().ok());
    count.filter(|&count| count <= text.text().len()).unwrap_or(0)
}

fn possible_counts(text: &Text) -> impl Iterator<Item = TokenPosition> {
    let positions = text
        .numbers()
        .map(|(position, _)| position)
        .filter(|&position| count_at(text, position) > 0);
    positions.filter(|position| {
        position.token == 0 || text.lines[position.line].len() <= MAX_HEADER_TOKENS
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
    let (own, length) = (line == position.line, unit.count(&text.lines[line]));
    let lead = match unit {
        Unit::Token if own => position.token + 1,
        Unit::Character if own && position.token + 1 == text.lines[line].len() => return None,
        _ => 0,
    };
    (length == lead + count).then_some(lead)
}

/// The guesses at what the number at `position` counts. Those that cut both lines and columns come
/// first, since a square grid must lose rows and columns together.
fn guesses(text: &Text, position: TokenPosition) -> Vec<CountGuess> {
    let count = count_at(text, position);
    let fits = |unit: &Unit| {
        (position.line..text.lines.len())
            .any(|line| units_before(text, position, line, *unit, count).is_some())
    };
    let units = [Unit::Token, Unit::Character].into_iter().filter(fits);
    let units: Vec<_> = units.map(Some).chain([None]).collect();
    let blocks =
        plausible_blocks(&text.lines, position.line, count).into_iter().map(Some).chain([None]);
    let pairs =
        blocks.flat_map(|block| units.iter().map(move |&per_line| CountGuess { per_line, block }));
    pairs.filter(|guess| *guess != CountGuess::default()).collect()
}

/// The runs of lines that a `count` on line `header` could be counting.
fn plausible_blocks(lines: &[Line], header: usize, count: usize) -> Vec<LineBlock> {
    let mut blocks = Vec::new();
    let shapes = (1..=MAX_LINES_PER_TEST).map(|height| (height, 0));
    for (height, short_by) in shapes.chain([(1, 1)]) {
        let length = count.saturating_sub(short_by).saturating_mul(height);
        let near = header + 1..=header + 1 + MAX_LINES_BETWEEN;
        for start in near.chain(lines.len().checked_sub(length)) {
            let block = LineBlock { start, height, short_by };
            let is_last = start.checked_add(length) == Some(lines.len());
            let body = lines.get(start..).and_then(|rest| rest.get(..length));
            let is_plausible = if height == 1 {
                body.is_some_and(|body| is_last || is_distinct_run(lines, start, body))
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

/// Whether the lines of `body`, which begins at `start`, all have the same number of tokens, and do
/// not merely continue a run of such lines.
fn is_distinct_run(lines: &[Line], start: usize, body: &[Line]) -> bool {
    let width = body.first().map(Vec::len);
    let continues_run =
        start >= 3 && (lines[start - 3..start].iter()).all(|line| Some(line.len()) == width);
    !continues_run && body.iter().all(|line| Some(line.len()) == width)
}

/// The new label of the vertex that a token names.
struct Relabelling {
    position: TokenPosition,
    label: usize,
}

/// The new label of each end of the tree in `lines`, which begin at line `start`, once the edges
/// in `rows` are contracted. `None` unless its vertices are numbered from 0 or 1.
fn contract_edges(lines: &[Line], start: usize, rows: &Range<usize>) -> Option<Vec<Relabelling>> {
    let label = |line: &Line, end: usize| {
        let label = line.get(end)?.parse().ok();
        label.filter(|&label| label <= lines.len() + 1)
    };
    let edges = lines.iter().map(|line| Some(Edge::new(label(line, 0)?, label(line, 1)?)));
    let edges: Vec<_> = edges.collect::<Option<_>>()?;
    let mut sets = DisjointSets::for_edges(&edges);
    for &edge in &edges[rows.start - start..rows.end - start] {
        sets.union(edge);
    }
    let ends: Vec<_> = edges.iter().flat_map(|edge| [edge.from, edge.to]).collect();
    let first = *ends.iter().min()?;
    let ends: Vec<_> = ends.into_iter().map(|end| sets.find(end)).collect();
    let mut roots = ends.clone();
    roots.sort_unstable();
    roots.dedup();
    let relabelled = ends.iter().enumerate().map(|(index, end)| {
        let (line, token) = (start + index / 2, index % 2);
        let label = first + roots.partition_point(|find| find < end);
        Relabelling { position: TokenPosition { line, token }, label }
    });
    Some(relabelled.collect())
}

impl OtherNumbers {
    /// Lowers the numbers of `line` from 1 to `count`, as `slice` is cut from that many things.
    fn lower(self, line: &mut Line, count: usize, slice: &Range<usize>) {
        for token in line {
            let Some(value) = integer(token).and_then(|value| usize::try_from(value).ok()) else {
                continue;
            };
            if !(1..=count).contains(&value) {
                continue;
            }
            let lowered = match self {
                Self::Stay => return,
                Self::Follow => {
                    (value - (value.clamp(slice.start, slice.end) - slice.start)).max(1)
                }
                Self::Clamp | Self::Contract => value.min(count - slice.len()),
            };
            *token = lowered.to_string();
        }
    }
}

impl CountGuess {
    /// The lines that go when `slice` is cut and `left` things stay.
    fn lines_to_remove(&self, slice: &Range<usize>, left: usize) -> Option<Range<usize>> {
        let Some(LineBlock { start, height, short_by }) = self.block else {
            return Some(0..0);
        };
        let first = slice.start.min(left.checked_sub(short_by)?);
        Some(start + first * height..start + (first + slice.len()) * height)
    }

    /// The text without `slice` of the things that the number at `position` counts.
    fn cut(
        &self,
        text: &Text,
        position: TokenPosition,
        slice: Range<usize>,
        others: OtherNumbers,
    ) -> Option<Text> {
        let count = count_at(text, position);
        let left = count - slice.len();
        let rows = self.lines_to_remove(&slice, left)?;
        if rows.end > text.lines.len() {
            return None;
        }
        let relabellings = match (others, self.block) {
            (OtherNumbers::Contract, Some(LineBlock { start, .. })) => {
                contract_edges(text.lines.get(start..start + count - 1)?, start, &rows)?
            }
            _ => Vec::new(),
        };
        let mut lines = text.lines.clone();
        for (index, line) in lines.iter_mut().enumerate().skip(position.line) {
            if let Some(unit) = self.per_line
                && let Some(lead) = units_before(text, position, index, unit, count)
            {
                unit.remove(line, lead + slice.start..lead + slice.end);
            }
            others.lower(line, count, &slice);
        }
        for Relabelling { position, label } in relabellings {
            *lines[position.line].get_mut(position.token)? = label.to_string();
        }
        *lines[position.line].get_mut(position.token)? = left.to_string();
        lines.drain(rows);
        Some(Text::from_lines(lines))
    }
}
