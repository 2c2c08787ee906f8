//! What the arrays of one input have in common beyond the spec's rules. When a validator refuses an
//! edit, one of these is the likeliest reason.

use crate::interval::{Int, Interval};
use crate::spec::document::{Document, Item};
use crate::spec::format::Format;
use crate::spec::graph::first_repeat;
use crate::spec::model::{ArrayRules, Model, Table};
use crate::spec::order::SortOrder;
use crate::spec::sequence::first_unmatched;

/// A longer array is judged by this much of its start, and is taken for no permutation.
const MAX_CELLS: usize = 1 << 17;

/// One for each variable, or none at all.
#[derive(Clone, Debug, Default)]
pub(in crate::spec) struct Habits(Vec<Option<Habit>>);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Habit {
    rises: bool,
    falls: bool,
    distinct: bool,
    balanced: bool,
    /// Its values are the lowest of their range.
    is_compact: bool,
}

impl Habit {
    fn of(format: &Format, range: Interval, cells: &[Int]) -> Self {
        let is_brackets = |letters: &[u8]| {
            letters.chunks(2).all(|pair| matches!(pair, b"()" | b"[]" | b"{}" | b"<>"))
        };
        let distinct = first_repeat(cells.iter()).is_none();
        Self {
            rises: cells.is_sorted(),
            falls: cells.iter().rev().is_sorted(),
            distinct,
            balanced: matches!(format, Format::Letter(alphabet) if is_brackets(alphabet.letters()))
                && (cells.len() == MAX_CELLS
                    || first_unmatched(&cells.iter().map(|&it| it as u8).collect::<Vec<_>>())
                        .is_none()),
            is_compact: distinct && cells.iter().all(|cell| cell - range.low < cells.len() as Int),
        }
    }

    fn shared_with(self, other: Self) -> Self {
        Self {
            rises: self.rises && other.rises,
            falls: self.falls && other.falls,
            distinct: self.distinct && other.distinct,
            balanced: self.balanced && other.balanced,
            is_compact: self.is_compact && other.is_compact,
        }
    }
}

impl Habits {
    pub(in crate::spec) fn of(model: &Model, document: &Document) -> Self {
        let mut habits = vec![None::<Habit>; model.variables.len()];
        document.walk(model, |item, at| {
            if let Item::Table { table, columns, .. } = item
                && table.rows.is_none()
                && table.counted_letters.is_empty()
            {
                let (mut source, variable) = (document.source_at(at), &model[table.var]);
                let cells: Vec<_> = (0..columns.min(MAX_CELLS)).map(|_| source.value()).collect();
                let habit = Habit::of(&variable.format, variable.range, &cells);
                let known = &mut habits[table.var.0];
                *known = Some(known.map_or(habit, |known| known.shared_with(habit)));
            }
        });
        Self(habits)
    }

    /// The table's own rules, with its habits added.
    pub(super) fn rules_for(&self, table: &Table) -> ArrayRules {
        let rules = table.rules;
        let Some(&Some(habit)) = self.0.get(table.var.0) else { return rules };
        let order = match (habit.rises, habit.falls) {
            (true, false) => Some(SortOrder::Ascending),
            (false, true) => Some(SortOrder::Descending),
            _ => None,
        };
        match habit.balanced || rules.balanced {
            true => ArrayRules { balanced: true, ..rules },
            false => ArrayRules {
                distinct: rules.distinct || habit.distinct,
                order: rules.order.or(order),
                gapless: rules.gapless || habit.is_compact,
                ..rules
            },
        }
    }
}
