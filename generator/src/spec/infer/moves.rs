//! What may come next in a layout, and what each choice costs. A cost is about a hundred for each
//! thing that a person would have to write, so the cheapest layout is the simplest.

use super::layout::{Count, Id, Ids, Line, List};
use super::lines::{Lines, constant, integer, is_word};
use super::walk::Cursor;

pub(super) type Cost = u32;

pub(super) const VALUE: Cost = 100;
const LIST: Cost = 50;
/// A little below a value, so that `2`, `5`, `7` on three lines is a count and two values.
pub(super) const REPEAT: Cost = 90;
pub(super) const QUERIES: Cost = 500;
/// For a repeat that begins with a word in some rounds and a number in others.
pub(super) const MIXED: Cost = 400;
/// For each item before this one in its block. It favours a repeat over writing its rounds out.
pub(super) const LATENESS: Cost = 20;

/// No more single values than this stand on a line, or before a list.
const MAX_SINGLES: usize = 8;
const MAX_BEFORE_LIST: usize = 4;
/// How far ahead a marker is looked for.
const MARKER_DISTANCE: usize = 2_000;

pub(super) struct Priced<T> {
    pub choice: T,
    pub cost: Cost,
}

/// A line, with the ids that it has used up.
pub(super) struct LineChoice {
    pub line: Line,
    pub ids: Ids,
}

/// The single values that a count may refer to.
#[derive(Clone, Default)]
pub(super) struct Known {
    pub fields: Vec<Id>,
    /// Those that count a list, and those that count a repeat.
    pub in_lists: Vec<Id>,
    pub in_repeats: Vec<Id>,
}

impl Known {
    /// The first few and the latest few, where counts stand.
    fn likely(&self) -> Vec<Id> {
        let late = self.fields.len().saturating_sub(5);
        let places = self.fields.iter().enumerate();
        places.filter(|&(place, _)| place < 4 || place >= late).map(|(_, &id)| id).collect()
    }

    /// Of two values that always agree, the earlier and the unused one is the likelier count.
    fn stated_counts(&self, one_more: Cost, doubled: Cost) -> Vec<Priced<Count>> {
        let (fields, mut counts) = (self.likely(), Vec::new());
        for (place, &field) in (0..).zip(&fields) {
            let is_used = self.in_lists.contains(&field) || self.in_repeats.contains(&field);
            let doubt = place + 15 * Cost::from(is_used);
            for (factor, offset, cost) in
                [(1, 0, 0), (1, -1, 100), (1, 1, one_more), (2, 0, doubled)]
            {
                let choice = Count::Field { field, factor, offset };
                counts.push(Priced { choice, cost: cost + doubt });
            }
        }
        let products = fields.windows(2).map(|pair| Count::Product(pair[0], pair[1]));
        counts.extend(products.map(|choice| Priced { choice, cost: 250 }));
        counts
    }

    fn list_counts(&self) -> Vec<Priced<Count>> {
        let (mut counts, fields) = (self.stated_counts(200, 150), self.likely());
        let sums = fields.windows(2).map(|pair| Count::Sum(pair[0], pair[1]));
        counts.extend(sums.map(|choice| Priced { choice, cost: 300 }));
        counts
    }

    /// What may count a repeat that begins at `cursor`.
    pub(super) fn repeat_counts(
        &self,
        lines: &Lines,
        cursor: &Cursor,
        may_end_file: bool,
    ) -> Vec<Priced<Count>> {
        // Two lists of lines are often `n+1` or `2n` lines in all, by chance.
        let mut counts = self.stated_counts(450, 350);
        for count in &mut counts {
            let is_reused = count.choice.fields().iter().any(|it| self.in_repeats.contains(it));
            count.cost += 200 * Cost::from(is_reused);
        }
        let run = lines.run(cursor.line, lines.width(cursor.line), MARKER_DISTANCE);
        if (3..MARKER_DISTANCE).contains(&run) {
            // Lines of one length also come from tests with counts of their own, which explain more.
            let is_table = cursor.line == 0 && lines.width(0) > 1;
            counts
                .push(Priced { choice: Count::Fixed(run), cost: if is_table { 400 } else { 900 } });
        }
        let last = lines.count().saturating_sub(1);
        if may_end_file {
            counts.push(Priced { choice: Count::Free, cost: 1200 });
            let marker = marker_at(lines, last).filter(|_| cursor.line < last);
            counts.extend(marker.map(|marker| {
                let cost = if lines.starts_with_word(last) { 300 } else { 150 };
                Priced { choice: Count::Until(marker), cost }
            }));
        }
        let mut ahead = (cursor.line + 1..=last).take(MARKER_DISTANCE);
        let marker = ahead.find_map(|line| marker_at(lines, line));
        counts.extend(marker.map(|marker| Priced { choice: Count::Until(marker), cost: 700 }));
        counts
    }

    /// The lines that fit the one at `cursor`.
    pub(super) fn lines(
        &self,
        lines: &Lines,
        cursor: &Cursor,
        ids: Ids,
    ) -> Vec<Priced<LineChoice>> {
        let (width, mut choices) = (lines.width(cursor.line), Vec::new());
        let mut offer = |singles: usize, list: Option<Priced<Count>>, fields: usize| {
            let mut ids = ids;
            let cost =
                VALUE * (singles + fields) as Cost + list.as_ref().map_or(0, |it| LIST + it.cost);
            let singles = ids.several(singles);
            let list = list.map(|it| List {
                id: ids.next(),
                count: it.choice,
                fields: ids.several(fields),
            });
            let cost = if width == 0 && list.is_none() { 2 * VALUE } else { cost };
            choices.push(Priced { choice: LineChoice { line: Line { singles, list }, ids }, cost });
        };
        if width <= MAX_SINGLES {
            offer(width, None, 0);
        }
        if width > MAX_BEFORE_LIST {
            offer(0, Some(Priced { choice: Count::Fixed(width), cost: 400 }), 1);
        }
        if width > 0 {
            offer(0, Some(Priced { choice: Count::Free, cost: 700 }), 1);
        }
        if let Some(last) = lines.tokens(cursor.line).next_back().filter(|&last| is_end_value(last))
        {
            let marker = constant(last).into_iter().collect();
            offer(0, Some(Priced { choice: Count::Until(marker), cost: 500 }), 1);
        }
        let (mut known, mut values, mut next) = (self.clone(), cursor.values.clone(), ids);
        let mut tokens = lines.tokens(cursor.line);
        for singles in 0..=width.min(MAX_BEFORE_LIST) {
            for Priced { choice, cost } in known.list_counts() {
                let fits = |fields: &usize| {
                    choice.eval(&values).and_then(|it| it.checked_mul(*fields))
                        == Some(width - singles)
                };
                for fields in (1..=3).filter(fits) {
                    // Alone on a line, `2n` values are more often one array than `n` pairs.
                    let cost = cost + VALUE * Cost::from(singles == 0 && fields > 1);
                    offer(singles, Some(Priced { choice: choice.clone(), cost }), fields);
                }
            }
            let field = next.next();
            known.fields.push(field);
            values.set(field, tokens.next().and_then(integer));
        }
        choices
    }
}

fn is_end_value(token: &[u8]) -> bool {
    matches!(token, b"0" | b"-1")
}

/// The line's tokens, if it looks like the end of a list: `0 0`, `-1`, `END` or `#`.
fn marker_at(lines: &Lines, line: usize) -> Option<Vec<String>> {
    let is_end_word = |token: &[u8]| {
        let words: [&[u8]; 4] = [b"end", b"stop", b"quit", b"exit"];
        words.iter().any(|word| word.eq_ignore_ascii_case(token))
            || (token.len() == 1 && is_word(token) && !token[0].is_ascii_alphabetic())
    };
    let is_marker = (1..=MAX_SINGLES).contains(&lines.width(line))
        && lines.tokens(line).all(|token| is_end_value(token) || is_end_word(token));
    is_marker.then(|| lines.tokens(line).map(constant).collect())?
}
