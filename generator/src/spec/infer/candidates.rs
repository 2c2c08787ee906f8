//! The rules and totals that are worth testing on a schema.

use super::layout::{Count, Id};
use super::rule::{BRACKETS, Cover, Edges, GraphRule, MatrixRule, Rule, STRONG, Support, TextRule};
use super::schema::{Form, Schema, Shape, Text};
use crate::spec::order::SortOrder;

/// An alphabet this small may have letters that mark a place.
const MAX_MARKED_ALPHABET: usize = 8;

/// A bound that several values share.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Total {
    /// They stand in one block, and are multiplied.
    pub factors: Vec<Id>,
    /// Whether the products of all rounds of that block are added up.
    pub is_sum: bool,
}

pub(super) struct Candidate {
    pub rule: Rule,
    /// It is tested whenever this block ends.
    pub block: Id,
    /// The support that it needs to be believed without a validator. That is little for a rule that
    /// many problems have, since an input that obeys one rule too many is still legal.
    pub needs: Support,
}

struct Collector<'a> {
    schema: &'a Schema,
    block: Id,
    found: Vec<Candidate>,
}

pub(super) fn candidate_rules(schema: &Schema) -> Vec<Candidate> {
    let mut collector = Collector { schema, block: Id::FILE, found: Vec::new() };
    let blocks = schema.order.iter().copied().filter(|&id| schema.block(id).is_some());
    for block in [Id::FILE].into_iter().chain(blocks) {
        collector.block = block;
        let members = schema.members(block);
        members.iter().for_each(|&member| collector.on_values(member));
        match (schema.table_cells(block), schema.form(block)) {
            (Some(cells), _) => collector.on_table(cells),
            (None, Some(Form::List | Form::Lines)) => collector.on_rounds(&members),
            (None, _) => {}
        }
    }
    collector.found
}

impl Collector<'_> {
    fn add(&mut self, rule: Rule, needs: Support) {
        self.found.push(Candidate { rule, block: self.block, needs });
    }

    fn on_values(&mut self, field: Id) {
        let schema = self.schema;
        if let Some(text) = schema.text(field) {
            self.on_text(field, text);
        }
        if schema.text(field).is_some_and(|text| text.length == Count::Free) {
            self.add(Rule::Parity { field, remainder: 0 }, 12.0);
        }
        if !schema.is_integer(field) || schema.table_of(field).is_some() {
            return;
        }
        for remainder in [0, 1] {
            self.add(
                Rule::Parity { field, remainder },
                if schema.is_count(field) { 12.0 } else { 20.0 },
            );
        }
        self.add(Rule::Prime(field), 14.0);
        if let Some(before) = schema[field].before
            && schema.is_integer(before)
            && ![before, field].iter().any(|&it| schema.is_count(it))
        {
            self.add(Rule::Differ(before, field), 0.0);
        }
    }

    fn on_text(&mut self, field: Id, text: &Text) {
        let letters: Vec<_> = text.letters.iter().collect();
        if let Some(words) = &text.words {
            let is_set = text.tokens >= 2 * words.len()
                || text.length == Count::Fixed(1)
                || !letters.is_ascii();
            if text.length.fields().is_empty() || !letters.is_ascii() {
                self.add(
                    Rule::Text(field, TextRule::Word),
                    if is_set { 0.0 } else { Support::INFINITY },
                );
            }
        }
        if self.schema.table_of(field).is_some() {
            return;
        }
        if letters.iter().all(|letter| BRACKETS.contains(letter)) {
            self.add(Rule::Text(field, TextRule::Balanced), 0.0);
            return;
        }
        self.add(Rule::Text(field, TextRule::DistinctLetters), 1.0);
        if letters.iter().all(u8::is_ascii_lowercase) && letters.len() > 2 {
            self.add(Rule::Text(field, TextRule::Gapless), 3.0);
        }
        if letters.iter().all(u8::is_ascii_digit) && letters.len() > 2 {
            self.add(Rule::Text(field, TextRule::NoLeadingZero), 0.0);
        }
        if letters.len() <= MAX_MARKED_ALPHABET {
            for letter in letters {
                let needs = if letter.is_ascii_lowercase() { STRONG } else { 6.0 };
                self.add(Rule::Text(field, TextRule::Once(letter)), needs);
                self.on_letter(field, letter, false);
            }
        }
    }

    /// Most inputs have a letter twice anyway, so only a validator can show that they must.
    fn on_letter(&mut self, field: Id, letter: u8, is_grid: bool) {
        for times in [1, 2] {
            self.add(
                Rule::Text(field, TextRule::AtLeast { letter, times, is_grid }),
                Support::INFINITY,
            );
        }
    }

    fn on_table(&mut self, cells: Id) {
        let schema = self.schema;
        let Some(text) = schema.text(cells) else {
            if schema.count(self.block) == schema.count(schema[cells].block)
                && schema.is_integer(cells)
            {
                self.add(Rule::Matrix(cells, MatrixRule::Symmetric), 3.0);
                self.add(Rule::Matrix(cells, MatrixRule::ZeroDiagonal), 3.0);
            }
            return;
        };
        if text.letters.iter().count() <= MAX_MARKED_ALPHABET {
            for letter in text.letters.iter() {
                self.add(
                    Rule::Text(cells, TextRule::OnceInGrid(letter)),
                    if letter.is_ascii_digit() { 15.0 } else { 0.0 },
                );
                self.on_letter(cells, letter, true);
                self.add(Rule::Text(cells, TextRule::Border(letter)), 3.0);
                self.add(
                    Rule::Text(cells, TextRule::Corners(letter)),
                    if letter == b'.' { 2.0 } else { 4.0 },
                );
            }
        }
    }

    /// Rules that compare the rounds of a list, or of a repeat of one line.
    fn on_rounds(&mut self, members: &[Id]) {
        let schema = self.schema;
        // In a sample, each row of a matrix often has different values by chance.
        let outer = schema[self.block].block;
        let is_row = schema.table_cells(outer).is_some()
            || schema.counted_by(outer).any(|it| it == self.block);
        let needs = |usual| if is_row { STRONG } else { usual };
        let integers: Vec<_> = members
            .iter()
            .copied()
            .filter(|&it| schema.is_integer(it) && !schema.is_count(it))
            .collect();
        let parts: Vec<_> = members
            .iter()
            .filter_map(|&it| match &schema[it].shape {
                Shape::Parts(parts) => {
                    Some(parts.iter().map(|part| part.field).collect::<Vec<_>>())
                }
                _ => None,
            })
            .collect();
        let is_part = |id: &Id| parts.iter().flatten().any(|part| part == id);
        let singles = members.iter().filter(|&&it| {
            matches!(schema[it].shape, Shape::Number(_) | Shape::Text(_))
                && !schema.is_count(it)
                && !is_part(&it)
        });
        for (place, key) in singles.map(|&it| vec![it]).chain(parts.clone()).enumerate() {
            if schema.text(key[0]).is_none() {
                self.add(
                    Rule::Sorted(key.clone(), SortOrder::Ascending),
                    needs(if place == 0 { 4.0 } else { 8.0 }),
                );
                self.add(
                    Rule::Sorted(key.clone(), SortOrder::Descending),
                    needs(if place == 0 { 4.0 } else { 8.0 }),
                );
            }
            self.add(Rule::Distinct(key), needs(if place == 0 { 1.0 } else { 8.0 }));
        }
        if let ([first, second, ..], true) = (&integers[..], members.len() >= 2) {
            self.add(Rule::Distinct(vec![*first, *second]), 0.1);
            if integers.len() > 2 {
                self.add(Rule::Distinct(integers.clone()), 0.1);
                for place in (0..integers.len())
                    .filter(|&it| integers.len() <= 4 && (it < 2 || integers.len() > 3))
                {
                    self.add(
                        Rule::Distinct([&integers[..place], &integers[place + 1..]].concat()),
                        STRONG,
                    );
                }
            }
            if members.len() == 2 && schema.count(self.block).is_some_and(|it| !it.is_free()) {
                self.add(Rule::Convex(*first, *second), 4.0);
                self.add(Rule::Convex(*second, *first), 4.0);
            }
            if members.starts_with(&[*first, *second]) && !schema.is_list(self.block) {
                self.on_edges([*first, *second]);
            }
        }
        if let (Some(&first), false) = (integers.first(), is_row) {
            self.on_positions(first);
        }
    }

    /// Rules that tie a value to its position, or to the cell there in another array.
    fn on_positions(&mut self, field: Id) {
        let (schema, block) = (self.schema, self.block);
        if matches!(schema.count(block), Some(Count::Field { factor: 1, offset: -1, .. })) {
            self.add(Rule::Parent(field), 0.0);
        }
        if schema.array_cells(block).is_none() {
            return;
        }
        if schema.form(schema[block].block) == Some(Form::Lines) {
            self.add(Rule::NotOwnRow { cells: field, list: block }, 2.0);
        } else {
            self.add(Rule::NoFixedPoint(field), 20.0);
        }
        for &top in &schema[field].earlier {
            if schema.is_integer(top) && !schema.counted_by(top).any(|it| it == block) {
                [0, 1].into_iter().for_each(|first| {
                    self.add(Rule::Covers(Cover { cells: field, first, top }), 2.0)
                });
            }
        }
        let mut before =
            schema.members(schema[block].block).into_iter().take_while(|&it| it != block);
        let like_this = |&other: &Id| {
            schema.count(other) == schema.count(block)
                && !schema.is_size(other)
                && !schema[other].is_in_query
        };
        if let Some(other) =
            before.by_ref().filter(like_this).filter_map(|it| schema.array_cells(it)).last()
            && schema.is_integer(other)
        {
            self.add(Rule::CellsAtMost(other, field), 4.0);
            self.add(Rule::CellsAtMost(field, other), 4.0);
        }
    }

    fn on_edges(&mut self, ends: [Id; 2]) {
        let count = self.schema.count(self.block);
        if count.is_none_or(Count::is_free) {
            return;
        }
        let own = self.schema[self.block].block;
        let beside = self.schema[ends[0]]
            .earlier
            .iter()
            .filter(|&&it| self.schema[it].block == own && self.schema.is_integer(it));
        for &vertices in beside.take(3).collect::<Vec<_>>() {
            let edges = Edges { ends, vertices };
            if count == Some(&Count::Field { field: vertices, factor: 1, offset: -1 }) {
                self.add(Rule::Graph(edges, GraphRule::Connected), 0.0);
                continue;
            }
            for (rule, needs) in [
                (GraphRule::Simple, 0.0),
                (GraphRule::SimpleDirected, 0.0),
                (GraphRule::Connected, 0.0),
                (GraphRule::Forest, 15.0),
                (GraphRule::Dag, 2.0),
                (GraphRule::ReachesLast, 10.0),
            ] {
                self.add(Rule::Graph(edges, rule), needs);
            }
        }
    }
}

/// Products of the counts of things inside each other, and sums over the rounds of a block.
pub(super) fn candidate_totals(schema: &Schema) -> Vec<Total> {
    let mut totals = Vec::new();
    let mut add = |factors: Vec<Id>, is_sum| {
        let total = Total { factors, is_sum };
        if !totals.contains(&total) {
            totals.push(total);
        }
    };
    for &id in &schema.order {
        let block = schema[id].block;
        let (outer, inner) =
            (schema.count(block).map(Count::fields), schema.count(id).map(Count::fields));
        let mut factors = match (outer.as_deref(), inner.as_deref()) {
            (_, Some(&[first, second])) | (Some(&[first]), Some(&[second])) => vec![first, second],
            _ => Vec::new(),
        };
        factors.sort();
        if let [first, second] = factors[..]
            && first != second
            && schema.is_integer(first)
            && schema.is_integer(second)
            && schema[first].block == schema[second].block
        {
            add(factors.clone(), schema[first].block != Id::FILE);
        }
        if block == Id::FILE && schema.is_integer(id) {
            let has_count = |&&other: &&Id| {
                schema.is_integer(other) && (schema.is_count(other) || schema.is_count(id))
            };
            schema[id]
                .earlier
                .iter()
                .filter(has_count)
                .for_each(|&other| add(vec![other, id], false));
        }
        let is_length =
            schema.has_range(id) && (schema.text(id).is_some() || schema.array_cells(id).is_some());
        let is_summable = schema.is_integer(id) && schema.table_of(id).is_none();
        if block != Id::FILE && (is_length || is_summable) {
            add(vec![id], true);
        }
    }
    totals
}
