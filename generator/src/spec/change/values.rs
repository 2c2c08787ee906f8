//! Changes of values that leave every length as it is. Each gives `None` if it does not apply.

use super::changer::{Changer, Column};
use crate::change::Operands;
use crate::interval::{Int, Interval};
use crate::spec::document::Entry;
use crate::spec::format::Format;

/// A comparison's operand is looked for among this many values.
const MAX_MATCHES: usize = 256;

impl Changer<'_> {
    fn new_value(&mut self, column: Column, old: Int) -> Option<Int> {
        let (format, range) = (&self.model[column.var].format, self.allowed(column.var));
        if !format.is_number() {
            return Some(if self.rng.one_in(3) {
                self.rng.int_in(range)
            } else {
                self.rng.int_in(column.span)
            });
        }
        let mut others = [0; 2];
        for other in &mut others {
            let column = if self.rng.one_in(2) { column } else { self.any_column()? };
            let run = if self.rng.one_in(4) {
                self.any_run(column.count)
            } else {
                let index = self.rng.below(column.count);
                index..index + 1
            };
            self.document.for_each_entry(self.model, |it| {
                *other +=
                    if it.var == column.var && run.contains(&it.index) { it.value } else { 0 };
            });
        }
        Some(self.change.new_value(old, range, format.unit(), others, self.rng))
    }

    pub(super) fn set_one(&mut self) -> Option<()> {
        let column = self.any_column()?;
        let index = match self.rng.below(8) {
            0 => 0,
            1 => column.count - 1,
            _ => self.rng.below(column.count),
        };
        let new = self.new_value(column, self.value_at(column.var, index)?)?;
        self.map(|it, _| if it.var == column.var && it.index == index { new } else { it.value });
        Some(())
    }

    /// Fills a run of one variable, moves it as a whole, or draws it again.
    pub(super) fn set_run(&mut self) -> Option<()> {
        let column = self.any_column()?;
        let run = self.any_run(column.count);
        let old = self.value_at(column.var, run.start)?;
        let (new, way) = (self.new_value(column, old)?, self.rng.below(4));
        self.map(|it, rng| match way {
            _ if it.var != column.var || !run.contains(&it.index) => it.value,
            0 => new,
            1 => it.value + new - old,
            2 => old + (new - old).signum() * (it.index - run.start) as Int,
            _ => rng.int_in(Interval::new(column.span.low.min(new), column.span.high.max(new))),
        });
        Some(())
    }

    /// Values that are equal often name one thing, so they change together.
    pub(super) fn rename(&mut self) -> Option<()> {
        let column = self.any_column()?;
        let index = self.rng.below(column.count);
        let old = self.value_at(column.var, index)?;
        let (new, swaps) = (self.new_value(column, old)?, self.rng.one_in(3));
        let alike = self.alike(column);
        self.map(|it, _| match it.value {
            value if !alike[it.var.0] => value,
            value if value == old => new,
            value if value == new && swaps => old,
            value => value,
        });
        Some(())
    }

    /// For each variable, whether it has the range and the kind of values that `column` has.
    fn alike(&self, column: Column) -> Vec<bool> {
        let own = &self.model[column.var];
        let mut alike = vec![false; self.model.variables.len()];
        for Column { var, .. } in self.columns() {
            let other = &self.model[var];
            alike[var.0] = other.range.high == own.range.high
                && other.format.is_number() == own.format.is_number();
        }
        alike
    }

    /// Stretches or moves whole variables towards their bounds. The structure stays, and sums overflow.
    pub(super) fn stretch(&mut self) -> Option<()> {
        let column = self.any_column().filter(|it| self.model[it.var].format.is_number())?;
        let (range, mut moved) = (self.allowed(column.var), self.alike(column));
        if self.rng.one_in(3) {
            moved.fill(false);
            moved[column.var.0] = true;
        }
        let spans = self.columns().into_iter().filter(|it| moved[it.var.0]);
        let span = Interval::around(spans.flat_map(|it| [it.span.low, it.span.high]))?;
        let most = (range.magnitude() / span.magnitude().max(1)).max(1);
        let any_factor = self.rng.log_uniform(Interval::new(1, most));
        let (factor, offset) = match self.rng.below(6) {
            0 | 1 => (most, 0),
            2 => (any_factor, 0),
            3 => (1, range.high - span.high),
            4 => (1, self.new_value(column, span.low)? - span.low),
            _ => (-1, span.low + span.high),
        };
        self.map(|it, _| if moved[it.var.0] { it.value * factor + offset } else { it.value });
        Some(())
    }

    pub(super) fn write_word(&mut self) -> Option<()> {
        let column = self.any_column()?;
        let Format::Letter(alphabet) = &self.model[column.var].format else { return None };
        let word = self.change.constants.word(alphabet.letters(), self.rng)?;
        let start = self.rng.below(column.count.saturating_sub(word.len()) + 1);
        self.map(|it, _| {
            let letter = it.index.checked_sub(start).and_then(|place| word.get(place));
            match letter.and_then(|&letter| alphabet.value_of(letter)) {
                Some(value) if it.var == column.var => value,
                _ => it.value,
            }
        });
        Some(())
    }

    /// Tries to make a comparison of the program come out equal, or just short of it. An operand that
    /// is in the input becomes the other one. If it is not, it may be a sum, so any value moves by the gap.
    pub(super) fn meet_comparison(&mut self) -> Option<()> {
        let seen_by_program = |it: Entry| match &self.model[it.var].format {
            Format::Letter(alphabet) => alphabet.letter(it.value) as Int,
            _ => it.value,
        };
        let entries = self.document.entries(self.model, MAX_MATCHES, |_| true);
        let is_in_input = |value: Int| entries.iter().any(|&it| seen_by_program(it) == value);
        let contestants = self.rng.choose(&[1, 4, 16, 64]);
        let drawn = std::iter::repeat_with(|| {
            let (Operands(operands), side) =
                (self.rng.try_choose(self.change.comparisons)?, self.rng.below(2));
            Some([operands[side], operands[1 - side]].map(Int::from))
        });
        // The larger an operand, the less likely that it is in the input by chance.
        let [from, to] = drawn
            .take(contestants)
            .flatten()
            .max_by_key(|&[from, _]| is_in_input(from).then_some(from.abs()))?;
        let found: Vec<_> =
            entries.iter().copied().filter(|&it| seen_by_program(it) == from).collect();
        let gap = to - from + self.rng.choose(&[0, 0, 0, -1, 1]);
        let Some(entry) = self.rng.try_choose(&found).filter(|_| !self.rng.one_in(8)) else {
            let column = self.any_column()?;
            let (index, gap) = (self.rng.below(column.count), gap * self.rng.choose(&[-1, 1]));
            self.map(|it, _| {
                it.value + if it.var == column.var && it.index == index { gap } else { 0 }
            });
            return Some(());
        };
        let new = match &self.model[entry.var].format {
            Format::Letter(alphabet) => alphabet.value_of((from + gap).try_into().ok()?)?,
            _ => from + gap,
        };
        self.map(|it, _| if it.place == entry.place { new } else { it.value });
        Some(())
    }
}
