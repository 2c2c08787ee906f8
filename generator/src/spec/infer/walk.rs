//! Reads an input by a layout, and shows each token to a visitor.

use rayon::prelude::*;

use super::layout::{Count, Id, Item, Layout, Line, Queries, Repeat, Values};
use super::lines::{Lines, integer, is_word};
use crate::interval::Int;

pub(super) trait Visitor<'a> {
    /// If not, only the shape of each line is checked.
    const READS_TOKENS: bool = true;

    fn token(&mut self, _field: Id, _token: &'a [u8], _values: &Values) {}
    /// A list, a repeat or the file begins.
    fn start(&mut self, _block: Id) {}
    fn end(&mut self, _block: Id, _rounds: usize, _values: &Values) {}
    /// A line of queries whose kinds are not yet known.
    fn query(&mut self, _queries: Id, _lines: &Lines<'a>, _line: usize) {}
}

pub(super) struct ShapeOnly;

impl Visitor<'_> for ShapeOnly {
    const READS_TOKENS: bool = false;
}

/// Where an input leaves a layout.
#[derive(Clone, Copy, Debug)]
pub(super) struct Mismatch {
    /// Counted from 0.
    pub line: usize,
    pub expected: Expected,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Expected {
    Width(usize),
    /// An earlier value that is a count.
    Count,
    /// A known kind of query, or a marker.
    OtherLine,
    End,
}

/// A place in an input.
#[derive(Clone, Default)]
pub(super) struct Cursor {
    pub line: usize,
    pub values: Values,
}

pub(super) struct Walker<'w, 'a, V> {
    lines: &'w Lines<'a>,
    pub cursor: Cursor,
    visitor: &'w mut V,
    /// Where the latest round to end began.
    pub last_round: usize,
    /// About how many lines were read.
    pub work: usize,
    /// Past this, the walk ends as if the input did not fit.
    pub max_work: usize,
}

type WalkResult = Result<(), Mismatch>;

pub(super) fn walk<'a>(
    layout: &Layout,
    lines: &Lines<'a>,
    visitor: &mut impl Visitor<'a>,
) -> WalkResult {
    let mut walker = Walker::new(lines, Cursor::default(), visitor);
    walker.visitor.start(Id::FILE);
    walker.items(&layout.items)?;
    walker.visitor.end(Id::FILE, 1, &walker.cursor.values);
    walker.require(walker.cursor.line >= lines.count(), Expected::End)
}

/// Shows all `inputs`, which must fit the layout, to copies of `visitor`, and merges what they saw.
pub(super) fn walk_all<'a, V: Visitor<'a> + Clone + Send + Sync>(
    layout: &Layout,
    inputs: &[Lines<'a>],
    visitor: &V,
    merge: impl Fn(V, V) -> V + Send + Sync,
) -> V {
    let visit = |mut visitor: V, lines| {
        let _ = walk(layout, lines, &mut visitor);
        visitor
    };
    inputs.par_iter().fold(|| visitor.clone(), visit).reduce(|| visitor.clone(), merge)
}

impl<'w, 'a, V: Visitor<'a>> Walker<'w, 'a, V> {
    pub(super) fn new(lines: &'w Lines<'a>, cursor: Cursor, visitor: &'w mut V) -> Self {
        Self { lines, last_round: cursor.line, cursor, visitor, work: 0, max_work: usize::MAX }
    }

    #[inline]
    fn mismatch(&self, expected: Expected) -> Mismatch {
        Mismatch { line: self.cursor.line, expected }
    }

    #[inline]
    fn require(&self, holds: bool, expected: Expected) -> WalkResult {
        if holds { Ok(()) } else { Err(self.mismatch(expected)) }
    }

    pub(super) fn items(&mut self, items: &[Item]) -> WalkResult {
        items.iter().try_for_each(|item| match item {
            Item::Line(line) => self.line(line, 0),
            Item::Repeat(repeat) => self.repeat(repeat),
            Item::Queries(queries) => self.query(queries),
        })
    }

    /// The first `skipped` tokens are not the line's own.
    fn line(&mut self, line: &Line, skipped: usize) -> WalkResult {
        let (width, singles) = (self.lines.width(self.cursor.line), skipped + line.singles.len());
        let mut tokens = self.lines.tokens(self.cursor.line).skip(skipped);
        self.work += 1;
        self.require(
            width == singles || (width > singles && line.list.is_some()),
            Expected::Width(singles),
        )?;
        for (&field, token) in line.singles.iter().zip(&mut tokens) {
            self.visitor.token(field, token, &self.cursor.values);
            self.cursor.values.set(field, integer(token));
        }
        if let Some(list) = &line.list {
            let rounds = match &list.count {
                Count::Free => (width - singles).max(1),
                Count::Until(marker) => {
                    let last = self
                        .lines
                        .tokens(self.cursor.line)
                        .next_back()
                        .filter(|&last| last == marker[0].as_bytes());
                    self.require(last.is_some() && width > singles, Expected::OtherLine)?;
                    width - singles - 1
                }
                count => count.eval(&self.cursor.values).ok_or(self.mismatch(Expected::Count))?,
            };
            let marked = usize::from(matches!(list.count, Count::Until(_)));
            let expected =
                rounds.saturating_mul(list.fields.len()).saturating_add(singles + marked);
            self.require(width == expected, Expected::Width(expected))?;
            if V::READS_TOKENS {
                self.visitor.start(list.id);
                for (&field, token) in
                    list.fields.iter().cycle().zip(tokens).take(width - singles - marked)
                {
                    self.visitor.token(field, token, &self.cursor.values);
                }
                self.visitor.end(list.id, rounds, &self.cursor.values);
            }
        }
        self.cursor.line += 1;
        Ok(())
    }

    fn query(&mut self, queries: &Queries) -> WalkResult {
        let tag = self.lines.tokens(self.cursor.line).next().unwrap_or_default();
        if let Some(kind) = queries.kinds.iter().find(|kind| kind.tag.as_bytes() == tag) {
            return self.line(&kind.line, 1);
        }
        let may_be_tag = tag.len() == 1 || (!tag.is_empty() && is_word(tag));
        self.require(queries.kinds.is_empty() && may_be_tag, Expected::OtherLine)?;
        self.visitor.query(queries.id, self.lines, self.cursor.line);
        self.work += 1;
        self.cursor.line += 1;
        Ok(())
    }

    fn repeat(&mut self, repeat: &Repeat) -> WalkResult {
        let count = repeat.count.eval(&self.cursor.values);
        self.require(count.is_some() || repeat.count.is_free(), Expected::Count)?;
        self.visitor.start(repeat.id);
        let mut rounds = self.skip_plain_rounds(repeat, count);
        while self.has_round(&repeat.count, count, rounds) {
            // Empty lines at the end of a file are lost, but never more than a few.
            self.require(self.cursor.line < self.lines.count() + 8, Expected::OtherLine)?;
            self.require(self.work <= self.max_work, Expected::OtherLine)?;
            let start = self.cursor.line;
            self.cursor.values.set(repeat.id, Some(rounds as Int + 1));
            self.items(&repeat.body)?;
            self.require(self.cursor.line > start, Expected::OtherLine)?;
            (rounds, self.last_round) = (rounds + 1, start);
        }
        self.cursor.line += usize::from(matches!(repeat.count, Count::Until(_)));
        self.visitor.end(repeat.id, rounds, &self.cursor.values);
        Ok(())
    }

    #[inline]
    fn has_round(&self, count: &Count, stated: Option<usize>, done: usize) -> bool {
        match count {
            Count::Until(marker) => !self.lines.holds(self.cursor.line, marker),
            _ => stated.map_or(self.cursor.line < self.lines.count(), |count| done < count),
        }
    }

    /// Passes all but the last of a run of lines that need no more than the right width.
    fn skip_plain_rounds(&mut self, repeat: &Repeat, count: Option<usize>) -> usize {
        match repeat.only_line() {
            Some(Line { singles, list: None })
                if !V::READS_TOKENS && !matches!(repeat.count, Count::Until(_)) =>
            {
                let run =
                    self.lines.run(self.cursor.line, singles.len(), count.unwrap_or(usize::MAX));
                self.work += run / 32;
                self.cursor.line += run.saturating_sub(1);
                run.saturating_sub(1)
            }
            _ => 0,
        }
    }
}
