//! Reads every input once more, for the range of each field and the rules that always hold.

use super::candidates::{Candidate, Total, candidate_rules, candidate_totals};
use super::layout::{Id, Values};
use super::lines::{Lines, integer};
use super::rule::{Columns, Rule, Support};
use super::schema::{Schema, Shape};
use super::spelling::runs;
use super::walk::{Visitor, walk_all};
use crate::interval::{Int, Interval};
use crate::spec::format::{Format, Strictness};

/// How a value has stood to an earlier one.
#[derive(Clone, Copy)]
pub(super) struct Gap {
    /// Of the value minus the earlier one.
    pub range: Interval,
    /// How many values the earlier one has had.
    pub tests: usize,
}

#[derive(Clone)]
pub(super) struct Facts {
    /// For each id; empty if it never occurred.
    pub ranges: Vec<Interval>,
    /// For each id, and each of its earlier values.
    pub gaps: Vec<Vec<Gap>>,
    /// For each candidate rule; `None` once it has failed.
    pub support: Vec<Option<Support>>,
    /// For each candidate total, the most that it has been.
    pub totals: Vec<Int>,
}

const NOTHING: Interval = Interval::new(Int::MAX, Int::MIN);

fn join(first: Interval, second: Interval) -> Interval {
    Interval::new(first.low.min(second.low), first.high.max(second.high))
}

impl Facts {
    fn merge(&mut self, other: Self) {
        for (own, other) in self.ranges.iter_mut().zip(other.ranges) {
            *own = join(*own, other);
        }
        for (own, other) in self.gaps.iter_mut().flatten().zip(other.gaps.iter().flatten()) {
            *own = Gap { range: join(own.range, other.range), tests: own.tests + other.tests };
        }
        for (own, other) in self.support.iter_mut().zip(other.support) {
            *own = own.zip(other).map(|(own, other)| own + other);
        }
        for (own, other) in self.totals.iter_mut().zip(other.totals) {
            *own = other.max(*own);
        }
    }
}

/// The candidates, and what the inputs say of them.
pub(super) struct Evidence {
    pub rules: Vec<Candidate>,
    pub totals: Vec<Total>,
    pub facts: Facts,
}

/// What to look at when a block ends.
#[derive(Default)]
struct Agenda {
    members: Vec<Id>,
    /// Places among the candidates.
    rules: Vec<usize>,
    totals: Vec<usize>,
    /// The cells, if it is a square matrix.
    matrix: Option<Id>,
}

pub(super) fn gather(schema: &Schema, inputs: &[Lines]) -> Evidence {
    let (rules, totals) = (candidate_rules(schema), candidate_totals(schema));
    let mut agendas: Vec<_> = (0..schema.ids()).map(|_| Agenda::default()).collect();
    schema.order.iter().for_each(|&id| agendas[schema[id].block.0].members.push(id));
    for (place, candidate) in rules.iter().enumerate() {
        agendas[candidate.block.0].rules.push(place);
        if let Rule::Matrix(cells, _) = candidate.rule {
            agendas[candidate.block.0].matrix = Some(cells);
        }
    }
    for (place, total) in totals.iter().enumerate() {
        agendas[schema[total.factors[0]].block.0].totals.push(place);
    }
    let gaps = |id| vec![Gap { range: NOTHING, tests: 0 }; schema[Id(id)].earlier.len()];
    let ids = schema.ids();
    let blank = Observer {
        schema,
        agendas: &agendas,
        rules: &rules,
        totals: &totals,
        columns: Columns {
            numbers: vec![Vec::new(); ids],
            tokens: vec![Vec::new(); ids],
            matrices: vec![Vec::new(); ids],
        },
        facts: Facts {
            ranges: vec![NOTHING; ids],
            gaps: (0..ids).map(gaps).collect(),
            support: vec![Some(0.0); rules.len()],
            totals: vec![0; totals.len()],
        },
    };
    let Observer { facts, .. } = walk_all(&schema.layout, inputs, &blank, |mut own, other| {
        own.facts.merge(other.facts);
        Observer { columns: blank.columns.clone(), ..own }
    });
    Evidence { rules, totals, facts }
}

#[derive(Clone)]
struct Observer<'s, 'a> {
    schema: &'s Schema,
    agendas: &'s [Agenda],
    rules: &'s [Candidate],
    totals: &'s [Total],
    columns: Columns<'a>,
    facts: Facts,
}

impl Observer<'_, '_> {
    fn note_range(&mut self, id: Id) {
        let column = self.columns.of(id);
        let Some(range) = Interval::around(column.iter().copied()) else { return };
        self.facts.ranges[id.0] = join(self.facts.ranges[id.0], range);
        let slot = &self.schema[id];
        for (&earlier, gap) in slot.earlier.iter().zip(&mut self.facts.gaps[id.0]) {
            // Once it has been on both sides, it can be no bound.
            if gap.range.low < -1 && gap.range.high > 1 {
                continue;
            }
            let (own, tests) = if self.schema[earlier].block == slot.block {
                let gaps =
                    column.iter().zip(self.columns.of(earlier)).map(|(own, other)| own - other);
                (Interval::around(gaps), column.len())
            } else {
                (
                    self.columns
                        .of(earlier)
                        .last()
                        .map(|other| Interval::new(range.low - other, range.high - other)),
                    1,
                )
            };
            let own = own.unwrap_or(Interval::new(Int::MIN, Int::MAX));
            *gap = Gap { range: join(gap.range, own), tests: gap.tests + tests };
        }
    }

    fn note_total(&mut self, place: usize) {
        let Total { factors, is_sum } = &self.totals[place];
        let product = |round: usize| {
            let values = factors.iter().filter_map(|&factor| self.columns.of(factor).get(round));
            values.fold(1, |product: Int, &value| product.saturating_mul(value))
        };
        let products = (0..self.columns.of(factors[0]).len()).map(product);
        let total = products.fold(0, if *is_sum { Int::saturating_add } else { Int::max });
        self.facts.totals[place] = self.facts.totals[place].max(total);
    }
}

impl<'a> Visitor<'a> for Observer<'_, 'a> {
    #[inline]
    fn token(&mut self, field: Id, token: &'a [u8], _: &Values) {
        let numbers = &mut self.columns.numbers;
        match &self.schema[field].shape {
            Shape::Number(Format::Integer) => numbers[field.0].push(integer(token).unwrap_or(0)),
            Shape::Number(format) => {
                numbers[field.0].push(format.read(token, Strictness::Lenient).unwrap_or(0))
            }
            Shape::Parts(parts) => {
                for (part, digits) in parts.iter().zip(runs(token).step_by(2)) {
                    numbers[part.field.0]
                        .push(Format::Integer.read(digits, Strictness::Lenient).unwrap_or(0));
                }
            }
            Shape::Text(_) | Shape::Block(_) => {
                numbers[field.0].push(token.len() as Int);
                self.columns.tokens[field.0].push(token);
            }
        }
    }

    fn start(&mut self, block: Id) {
        let agenda = &self.agendas[block.0];
        for member in &agenda.members {
            self.columns.numbers[member.0].clear();
            self.columns.tokens[member.0].clear();
        }
        agenda.matrix.inspect(|cells| self.columns.matrices[cells.0].clear());
    }

    fn end(&mut self, block: Id, rounds: usize, values: &Values) {
        let agenda = &self.agendas[block.0];
        agenda.members.iter().for_each(|&member| self.note_range(member));
        agenda.totals.iter().for_each(|&total| self.note_total(total));
        for &place in &agenda.rules {
            let support = &mut self.facts.support[place];
            *support = support.and_then(|sum| {
                Some(sum + self.rules[place].rule.test(&self.columns, values)?.max(0.0))
            });
        }
        if block != Id::FILE {
            self.columns.numbers[block.0].push(rounds as Int);
            if let Some(cells) = self.agendas[self.schema[block].block.0].matrix {
                self.columns.matrices[cells.0].extend(&self.columns.numbers[cells.0]);
            }
        }
    }
}
