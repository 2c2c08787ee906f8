//! Finds the cheapest layout that fits every input.
//!
//! A best-first search extends a layout one item at a time, reading a few inputs side by side. An
//! input that the result does not fit joins those few, and the search starts again.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};

use rayon::prelude::*;

use super::edges::{begins_with_pairs, makes_tree};
use super::layout::{Count, Id, Ids, Item, Layout, Line, Queries, Repeat};
use super::lines::Lines;
use super::moves::{Cost, Known, LATENESS, LineChoice, MIXED, Priced, QUERIES, VALUE};
use super::partial::{OpenBlock, Partial, Rows};
use super::queries::with_kinds;
use super::walk::{Cursor, ShapeOnly, Walker, walk};

const FIRST_INPUTS: usize = 12;
const MAX_RESTARTS: usize = 12;
const MAX_ITEMS: usize = 24;
const MAX_DEPTH: usize = 3;
/// Counts that an input does not state fit nearly anything, so a layout has few.
const MAX_FREE_COUNTS: usize = 2;
/// Only this many ways to reach the same lines are followed further.
const WAYS_PER_PLACE: usize = 6;
/// More of them in a block, whose first round may be too small to tell a list from a value.
const WAYS_IN_BLOCK: usize = 150;
/// Lines hardly ever make a tree by chance. This is less than their repeat costs.
const TREE_DISCOUNT: Cost = 250;
/// It bounds the memory.
const MAX_PARTIALS: usize = 60_000;
/// The work allowed, in lines read: so much, and so much for each line of the inputs.
const BASE_WORK: usize = 10_000_000;
const WORK_PER_LINE: usize = 12;
/// A longer item is read to its end only once no cheaper layout is left to try.
const FIRST_LOOK: usize = 500;
/// What it takes to set a walk up.
const WORK_PER_WALK: usize = 8;

/// `inputs` come smallest first. On failure, gives the last line that a layout got to in the first.
pub(super) fn find_layout(inputs: &[Lines]) -> Result<Layout, usize> {
    // A narrow search gets far, and a wide one may then find something cheaper.
    let narrow = cheapest(inputs, WAYS_PER_PLACE, Cost::MAX);
    let wide = cheapest(inputs, WAYS_IN_BLOCK, narrow.as_ref().map_or(Cost::MAX, |it| it.cost));
    wide.or(narrow).map(|found| found.choice)
}

/// The cheapest layout that costs less than `too_much`.
fn cheapest(
    inputs: &[Lines],
    ways_in_block: usize,
    too_much: Cost,
) -> Result<Priced<Layout>, usize> {
    let mut chosen: Vec<_> = inputs.iter().take(FIRST_INPUTS).collect();
    let mut furthest = 0;
    for _ in 0..MAX_RESTARTS {
        let mut search = Search::new(&chosen, ways_in_block, too_much);
        let misfit = loop {
            let Some(Priced { choice: layout, cost }) = search.next_layout() else {
                return Err(search.furthest);
            };
            let fits = |lines: &&Lines| walk(&layout, lines, &mut ShapeOnly).is_ok();
            if let Some(misfit) = inputs.par_iter().find_first(|lines| !fits(lines)) {
                break misfit;
            }
            search.work += inputs.iter().map(Lines::count).sum::<usize>();
            if let Some(choice) = with_kinds(layout, inputs) {
                return Ok(Priced { choice, cost });
            }
        };
        furthest = search.furthest;
        chosen.push(misfit);
    }
    Err(furthest)
}

/// What came of reading one item in every input.
struct Reading {
    cursors: Vec<Cursor>,
    is_unfinished: bool,
    /// Some rounds begin with a word, and others with a number.
    is_mixed: bool,
}

struct Search<'s, 'a> {
    inputs: &'s [&'s Lines<'a>],
    /// Places in `partials`, the cheapest and then the oldest first.
    queue: BinaryHeap<Reverse<(Cost, usize)>>,
    partials: Vec<Option<Partial>>,
    ways: HashMap<Vec<usize>, usize>,
    ways_in_block: usize,
    too_much: Cost,
    work: usize,
    max_work: usize,
    furthest: usize,
}

impl<'s, 'a> Search<'s, 'a> {
    fn new(inputs: &'s [&'s Lines<'a>], ways_in_block: usize, too_much: Cost) -> Self {
        let lines: usize = inputs.iter().map(|lines| lines.count()).sum();
        let mut search = Self {
            inputs,
            queue: BinaryHeap::new(),
            partials: Vec::new(),
            ways: HashMap::new(),
            ways_in_block,
            too_much,
            work: 0,
            max_work: BASE_WORK + WORK_PER_LINE * lines,
            furthest: 0,
        };
        let file = OpenBlock {
            repeat: Repeat { id: Id::FILE, count: Count::Fixed(1), body: Vec::new() },
            starts: vec![Some(0); inputs.len()],
            is_active: vec![true; inputs.len()],
            outer_fields: 0,
        };
        search.push(Partial {
            cost: 0,
            open: vec![file],
            cursors: vec![Cursor::default(); inputs.len()],
            known: Known::default(),
            ids: Ids::NONE_USED,
            items: 0,
            free_counts: 0,
            is_unfinished: false,
        });
        search
    }

    fn push(&mut self, partial: Partial) {
        self.work += WORK_PER_WALK * (partial.items + self.inputs.len());
        if partial.cost < self.too_much
            && partial.items <= MAX_ITEMS
            && partial.free_counts <= MAX_FREE_COUNTS
        {
            self.queue.push(Reverse((partial.cost, self.partials.len())));
            self.partials.push(Some(partial));
        }
    }

    /// The next cheapest layout that fits the search's inputs.
    fn next_layout(&mut self) -> Option<Priced<Layout>> {
        while self.work <= self.max_work && self.partials.len() <= MAX_PARTIALS {
            let Reverse((_, place)) = self.queue.pop()?;
            let mut partial = self.partials[place].take()?;
            if partial.is_unfinished {
                let item = partial.block().repeat.body.last()?;
                let Some(read) = self.read(&partial, item, usize::MAX) else { continue };
                (partial.cursors, partial.is_unfinished) = (read.cursors, false);
            }
            let mut cursors = partial.cursors.iter().zip(self.inputs);
            if partial.open.len() == 1 && cursors.all(|(at, lines)| at.line >= lines.count()) {
                let choice = Layout { items: partial.open.remove(0).repeat.body, ids: partial.ids };
                return Some(Priced { choice, cost: partial.cost });
            }
            let starts = partial.open.iter().map(|block| block.starts[0].unwrap_or(0));
            let place = partial.cursors.iter().map(|cursor| cursor.line).chain(starts).collect();
            let ways = self.ways.entry(place).or_default();
            *ways += 1;
            if *ways <= if partial.open.len() > 1 { self.ways_in_block } else { WAYS_PER_PLACE } {
                self.furthest = self.furthest.max(partial.cursors[0].line);
                self.extend(&partial);
            }
        }
        None
    }

    fn extend(&mut self, partial: &Partial) {
        if partial.open.len() > 1 && partial.block().repeat.body.len() > 1 {
            self.close_block(partial);
        }
        let Some(widest) = self.widest(partial, partial.active()) else { return };
        let (lines, cursor) = (self.inputs[widest], &partial.cursors[widest]);
        for Priced { choice: LineChoice { line, ids }, cost } in
            partial.known.lines(lines, cursor, partial.ids)
        {
            let item = Item::Line(line.clone());
            if let Some(mut next) = self.with_item(partial, item) {
                (next.cost, next.ids) =
                    (next.cost + cost + partial.doubt_of_list(&line, None), ids);
                next.note_list(&line);
                next.known.fields.extend(line.singles);
                if !self.has_ragged_header(&next) {
                    self.push(next);
                }
            }
        }
        for count in partial.known.repeat_counts(lines, cursor, partial.open.len() == 1) {
            self.repeat(partial, &count);
        }
    }

    /// A short first line of varying length, with more lines after it, is a sign of mixed formats.
    fn has_ragged_header(&self, partial: &Partial) -> bool {
        partial.items == 1
            && partial.free_counts == 1
            && self.inputs.iter().all(|lines| lines.width(0) <= 4)
            && self.inputs.iter().any(|lines| lines.count() > 1)
    }

    /// The input whose next line is longest, and so says most about its shape.
    fn widest(&self, partial: &Partial, among: impl Iterator<Item = usize>) -> Option<usize> {
        let unfinished =
            among.filter(|&input| partial.cursors[input].line < self.inputs[input].count());
        unfinished
            .min_by_key(|&input| Reverse(self.inputs[input].width(partial.cursors[input].line)))
    }

    /// Offers each repeat that has this count.
    fn repeat(&mut self, partial: &Partial, count: &Priced<Count>) {
        let mut is_active = vec![false; self.inputs.len()];
        // The first round of a block need not show that something repeats.
        let mut has_several = partial.open.len() > 1;
        for input in partial.active() {
            let (lines, cursor) = (self.inputs[input], &partial.cursors[input]);
            let left = lines.count().saturating_sub(cursor.line);
            let rounds = match (&count.choice, count.choice.eval(&cursor.values)) {
                (Count::Until(marker), _) if lines.holds(cursor.line, marker) => 0,
                (Count::Until(_) | Count::Free, _) => left,
                (_, Some(rounds)) if rounds <= left + 1 => rounds,
                _ => return,
            };
            is_active[input] = rounds > 0;
            has_several |= rounds > 1 || (rounds == 0 && self.inputs.len() > 1);
        }
        let active = (0..self.inputs.len()).filter(|&input| is_active[input]);
        let Some(widest) = self.widest(partial, active) else {
            if partial.open.len() > 1 {
                self.unseen_repeat(partial, count);
            }
            return;
        };
        if !has_several {
            return;
        }
        let mut ids = partial.ids;
        let id = ids.next();
        let repeat = |body| Repeat { id, count: count.choice.clone(), body };
        let (lines, cursor) = (self.inputs[widest], &partial.cursors[widest]);
        let rows = Rows { count: &count.choice, are_pairs: begins_with_pairs(lines, cursor) };
        // A row may be as long as its own number, as in a triangle.
        let (mut known, mut first_round) = (partial.known.clone(), cursor.clone());
        known.fields.push(id);
        first_round.values.set(id, Some(1));
        for Priced { choice: LineChoice { line, ids }, cost } in
            known.lines(lines, &first_round, ids)
        {
            let is_shapeless = count.choice.is_free()
                && line.list.as_ref().is_some_and(|list| list.count == Count::Free)
                && !lines.starts_with_word(cursor.line);
            let item = Item::Repeat(repeat(vec![Item::Line(line.clone())]));
            if !is_shapeless && let Some(mut next) = self.with_item(partial, item) {
                // Of `n` and `m` that always agree, the second is the number of edges.
                let is_edge = line.list.is_none() && (2..=4).contains(&line.singles.len());
                let counts_vertices = is_edge && count.choice == Count::of(Id(1));
                next.cost += cost
                    + 5 * Cost::from(counts_vertices)
                    + partial.doubt_of_list(&line, Some(rows));
                next.ids = ids;
                let is_triangle =
                    line.list.as_ref().is_some_and(|list| list.count.fields().contains(&id));
                next.cost += 200 * Cost::from(is_triangle);
                next.note_list(&line);
                next.note_repeat(count);
                if is_edge && makes_tree(lines, cursor, &count.choice) {
                    next.cost -= TREE_DISCOUNT;
                }
                self.push(next);
            }
        }
        let mut with_queries = ids;
        let queries = Item::Queries(Queries { id: with_queries.next(), kinds: Vec::new() });
        if let Some(mut next) = self.with_item(partial, Item::Repeat(repeat(vec![queries]))) {
            (next.cost, next.ids) = (next.cost + QUERIES, with_queries);
            next.note_repeat(count);
            self.push(next);
        }
        if partial.open.len() <= MAX_DEPTH {
            self.open_block(partial, repeat(Vec::new()), count, is_active, ids);
        }
    }

    /// A repeat with no round in the first round of its block, such as the edges of a tree of one vertex.
    fn unseen_repeat(&mut self, partial: &Partial, count: &Priced<Count>) {
        for singles in 1..=4 {
            let mut ids = partial.ids;
            let (id, line) = (ids.next(), Line { singles: ids.several(singles), list: None });
            let repeat = Repeat { id, count: count.choice.clone(), body: vec![Item::Line(line)] };
            if let Some(mut next) = self.with_item(partial, Item::Repeat(repeat)) {
                (next.cost, next.ids) = (next.cost + VALUE * singles as Cost, ids);
                next.note_repeat(count);
                self.push(next);
            }
        }
    }

    fn open_block(
        &mut self,
        partial: &Partial,
        repeat: Repeat,
        count: &Priced<Count>,
        is_active: Vec<bool>,
        ids: Ids,
    ) {
        let mut next = Partial { ids, ..partial.clone() };
        let are_tests = partial.ids.used <= 2;
        next.note_repeat(count);
        next.cost += if are_tests { 60 } else { 400 };
        let cursors = partial.cursors.iter().zip(&partial.block().is_active);
        let starts = cursors.map(|(cursor, is_active)| is_active.then_some(cursor.line)).collect();
        let outer_fields = partial.known.fields.len();
        next.open.push(OpenBlock { repeat, starts, is_active, outer_fields });
        self.push(next);
    }

    fn close_block(&mut self, partial: &Partial) {
        let mut outer = partial.clone();
        let Some(OpenBlock { repeat, starts, outer_fields, .. }) = outer.open.pop() else { return };
        outer.known.fields.truncate(outer_fields);
        for (cursor, start) in outer.cursors.iter_mut().zip(starts) {
            cursor.line = start.unwrap_or(cursor.line);
        }
        if let Some(next) = self.with_item(&outer, Item::Repeat(repeat)) {
            self.push(next);
        }
    }

    /// `None` unless `item` may come next in every input that is in the open block.
    fn with_item(&mut self, partial: &Partial, item: Item) -> Option<Partial> {
        let Reading { cursors, is_unfinished, is_mixed } = self.read(partial, &item, FIRST_LOOK)?;
        let cursors = if is_unfinished { partial.cursors.clone() } else { cursors };
        let (mut open, known) = (partial.open.clone(), partial.known.clone());
        let body = &mut open.last_mut()?.repeat.body;
        let cost = partial.cost + LATENESS * body.len() as Cost + MIXED * Cost::from(is_mixed);
        body.push(item);
        Some(Partial {
            cost,
            open,
            cursors,
            known,
            items: partial.items + 1,
            is_unfinished,
            ..*partial
        })
    }

    fn read(&mut self, partial: &Partial, item: &Item, max_work: usize) -> Option<Reading> {
        let mut reading = Reading { cursors: Vec::new(), is_unfinished: false, is_mixed: false };
        // How many lines from the start are sure to begin a round, and should look alike.
        let alike = match item {
            Item::Repeat(repeat) if repeat.only_line().is_some() => 8,
            Item::Repeat(repeat) => usize::from(repeat.body.len() > 1),
            Item::Line(_) | Item::Queries(_) => 0,
        };
        for (input, cursor) in partial.cursors.iter().enumerate() {
            let (lines, visitor) = (self.inputs[input], &mut ShapeOnly);
            let mut walker = Walker::new(lines, cursor.clone(), visitor);
            if partial.block().is_active[input] {
                walker.max_work = max_work;
                let outcome = walker.items(std::slice::from_ref(item));
                self.work += walker.work + WORK_PER_WALK;
                if outcome.is_err() && walker.work <= max_work {
                    return None;
                }
                reading.is_unfinished |= outcome.is_err();
                let is_word = lines.starts_with_word(walker.last_round);
                let mut first_rounds = (cursor.line..walker.last_round).take(alike);
                reading.is_mixed |= first_rounds.any(|line| {
                    // The rows of a grid may be all digits in places.
                    let length = |line| lines.tokens(line).next().map(<[u8]>::len);
                    lines.starts_with_word(line) != is_word
                        && length(line) != length(walker.last_round)
                });
            }
            reading.cursors.push(walker.cursor);
        }
        Some(reading)
    }
}
