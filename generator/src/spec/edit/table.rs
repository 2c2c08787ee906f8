//! Repairs arrays, strings and grids. Their cells stream through, unless a rule needs them all.

use std::ops::Range;

use super::repair::Repairer;
use super::resize::{CutMode, Selected, Selection, position_after_removal};
use crate::interval::{Int, Interval};
use crate::spec::cell_solver::CellSolver;
use crate::spec::cells::Cells;
use crate::spec::document::Source;
use crate::spec::model::{ArrayRules, Count, Table};
use crate::spec::sequence::{balanced, close_gaps, cover, make_distinct};

/// Steps through the items of a list, as a [`Selection`] picks them.
pub(super) struct ListReader<'a> {
    pub source: Source<'a>,
    next: usize,
    slice_start: usize,
    at_slice: Source<'a>,
}

impl<'a> ListReader<'a> {
    pub(super) fn new(source: Source<'a>, selection: &Selection) -> Self {
        Self { source, next: 0, slice_start: selection.slice.start, at_slice: source }
    }

    /// Moves to item `index`, which the caller then reads. It only goes back to the slice's start.
    #[inline]
    pub(super) fn seek(&mut self, index: usize, skip: impl Fn(&mut Source)) -> &mut Source<'a> {
        if index < self.next {
            (self.source, self.next) = (self.at_slice, self.slice_start);
        }
        loop {
            if self.next == self.slice_start {
                self.at_slice = self.source;
            }
            self.next += 1;
            if self.next > index {
                return &mut self.source;
            }
            skip(&mut self.source);
        }
    }
}

impl Repairer<'_> {
    pub(super) fn table(&mut self, table: &Table, source: &mut Source) -> Option<()> {
        let (old_rows, old_columns) = (source.length(), source.length());
        let rules = self.repair.habits.rules_for(table);
        let rows = table.rows.as_ref().map_or(Some(1), |rows| self.eval_count(rows))?;
        let mut columns = self.wanted(&table.columns, old_columns)?;
        if let (Count::Free(length), true) = (&table.columns, rules.balanced) {
            columns -= columns % 2;
            self.env[length.var] = columns as Int;
        }
        self.count_values(rows.saturating_mul(columns + 1))?;
        let range = table.limits.eval(&self.env)?;
        if range.is_empty() && rows * columns > 0 {
            return None;
        }
        self.out.insert_lengths(self.out.end(), &[rows, columns]);
        let start = self.out.end();
        if rules.parents {
            self.parents(source, old_columns, columns)?;
        } else {
            let kept_rows = self.select(old_rows, rows, 0)?;
            let kept_columns = self.select(old_columns, columns, 0)?;
            let mut reader = ListReader::new(*source, &kept_rows);
            for Selected { index, copy } in kept_rows.items() {
                let row = reader.seek(index, |source| source.skip_values(old_columns));
                self.row(table, range, row, &kept_columns, copy);
            }
            *source = *reader.seek(old_rows, |source| source.skip_values(old_columns));
        }
        self.meet_letter_counts(table, range, start, rows * columns)?;
        if rules.balanced {
            let written = (rows * columns).is_multiple_of(2).then(|| self.out.split_off(start))?;
            let mut source = written.source_at(0);
            balanced((0..rows * columns).map(|_| source.value())).for_each(|it| self.out.push(it));
        }
        if rules.need_all_cells() || self.model[table.var].keeps_cells {
            let mut written = self.out.source_at(start);
            let values = (0..rows * columns).map(|_| written.value()).collect();
            let mut cells = Cells { rows, columns, values };
            self.meet_rules(table, rules, range, &mut cells)?;
            self.out.truncate(start);
            cells.values.into_iter().for_each(|value| self.out.push(value));
        }
        let mut written = self.out.source_at(start);
        self.env[table.var] = (0..rows * columns).map(|_| written.value()).sum();
        Some(())
    }

    fn row(
        &mut self,
        table: &Table,
        range: Interval,
        source: &mut Source,
        kept: &Selection,
        row_copy: usize,
    ) {
        let mut removed_sum = 0;
        if self.cut_mode() == Some(CutMode::Merge) && self.model[table.var].format.is_number() {
            let mut removed = *source;
            removed.skip_values(kept.removed().start);
            removed_sum = kept.removed().map(|_| removed.value()).sum();
        }
        let with_counted =
            Interval::new(range.low, range.high + table.counted_letters.len() as Int);
        let (mut reader, first_heir) = (ListReader::new(*source, kept), kept.first_heir());
        for Selected { index, copy } in kept.items() {
            let old = reader.seek(index, |source| source.skip_values(1)).value();
            let copy = copy.max(row_copy).max(self.copy);
            let value = self.filled(table.var, self.renumbered(&table.limits, old), copy);
            self.out.push(match removed_sum != 0 && index >= first_heir {
                true => Self::with_share(value, &mut removed_sum, range),
                false => with_counted.clamp(value),
            });
        }
        *source = *reader.seek(kept.length, |source| source.skip_values(1));
    }

    fn parents(&mut self, source: &mut Source, length: usize, wanted: usize) -> Option<()> {
        let mut parents: Vec<_> = (1..=length as Int)
            .map(|child| Interval::new(1, child).clamp(source.value()))
            .collect();
        if wanted <= length {
            // A parent array has no cell for the root.
            remove_children(&mut parents, &self.select(length, wanted, 1)?.removed());
        }
        for child in length + 1..=wanted {
            parents.push(self.anchor(child, length + 1) as Int + 1);
        }
        parents.into_iter().for_each(|parent| self.out.push(parent));
        Some(())
    }

    /// Adds or removes counted letters until each count is allowed. The cells were written from `start`.
    fn meet_letter_counts(
        &mut self,
        table: &Table,
        range: Interval,
        start: usize,
        cells: usize,
    ) -> Option<()> {
        for counted in &table.counted_letters {
            let mut source = self.out.source_at(start);
            let present = (0..cells).filter(|_| source.value() == counted.value).count() as Int;
            let mut change = counted.count.eval(&self.env)?.clamp(present) - present;
            if change == 0 {
                continue;
            }
            let written = self.out.split_off(start);
            let mut source = written.source_at(0);
            for _ in 0..cells {
                let old = source.value();
                let new = match change.signum() {
                    1 if range.contains(old) => counted.value,
                    -1 if old == counted.value => range.low,
                    _ => old,
                };
                change -= change.signum() * Int::from(new != old);
                self.out.push(new);
            }
        }
        Some(())
    }

    fn meet_rules(
        &mut self,
        table: &Table,
        rules: ArrayRules,
        range: Interval,
        cells: &mut Cells,
    ) -> Option<()> {
        let values = &mut cells.values;
        if rules.distinct {
            make_distinct(values, range)?;
        }

        if rules.gapless {
            close_gaps(values, range);
        }
        if rules.covering {
            cover(values, range)?;
        }
        if let Some(order) = rules.order {
            order.sort(values);
        }
        if !self.model[table.var].keeps_cells {
            return Some(());
        }
        let mut solver = CellSolver {
            model: self.model,
            env: &mut self.env,
            table,
            range,
            rng: &mut self.rng,
            effort: &mut self.effort,
            scatters: false,
            is_cancelled: &|| false,
        };
        solver.solve(cells).ok()
    }
}

/// Removes cells of a parent array. A vertex that loses its parent gets its nearest ancestor.
fn remove_children(parents: &mut Vec<Int>, removed: &Range<usize>) {
    // Cell `i` belongs to vertex `i + 1`, counting vertices from 0.
    let vertices = removed.start + 1..removed.end + 1;
    for cell in 0..parents.len() {
        let parent = parents[cell] as usize - 1;
        if vertices.contains(&parent) {
            parents[cell] = parents[parent - 1];
        }
    }
    parents.drain(removed.clone());
    for parent in parents {
        *parent = position_after_removal(*parent as usize - 1, &vertices) as Int + 1;
    }
}
