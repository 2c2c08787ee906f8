//! Fills arrays, strings, matrices and grids.

use super::attempt::{Attempt, AttemptResult, require};
use super::family::FamilyKind;
use super::grid::GridShape;
use super::pattern::{Pattern, Position, ValueShape};
use crate::interval::{Int, Interval};
use crate::spec::cell_solver::CellSolver;
use crate::spec::cells::Cells;
use crate::spec::constraint::Constraint;
use crate::spec::format::Format;
use crate::spec::guard_solver::GuardSolver;
use crate::spec::model::{ArrayRules, Table, Variable};
use crate::spec::sequence::{balanced, close_gaps, cover, make_distinct};

impl Attempt<'_> {
    pub(super) fn table(&mut self, table: &Table) -> AttemptResult<()> {
        let at = table.limits.at;
        let rows = (table.rows.as_ref()).map_or(Ok(1), |rows| self.eval_count(rows, at))?;
        let borrowed = self.borrowed_cells(table.var);
        let columns = self.count(&table.columns, borrowed.as_ref().map(Vec::len), at)?;
        self.count_values(rows.saturating_mul(columns + 1), at)?;
        let mut cells = Cells { rows, columns, values: Vec::new() };
        if rows * columns > 0 {
            cells.values = self.fill(table, [rows, columns], borrowed)?;
        } else {
            // The range may be empty, but it must be defined.
            self.eval(&table.limits.low, at).and(self.eval(&table.limits.high, at))?;
        }
        self.place_counted_letters(table, &mut cells.values)?;
        self.meet_rules(table, &mut cells)?;
        self.env[table.var] = cells.values.iter().sum();
        let Variable { format, range, .. } = &self.model[table.var];
        if self.variety.is_on() {
            self.variety.note_table(table.var, format, &cells.values);
        }
        self.tables += 1;
        (self.writer.text).reserve(cells.values.len() * format.widest(*range));
        self.writer.table(table, format, [rows, columns], cells.values.into_iter());
        Ok(())
    }

    /// Balances, covers, and meets the conditions on single cells.
    fn meet_rules(&mut self, table: &Table, cells: &mut Cells) -> AttemptResult<()> {
        let (at, variable) = (table.limits.at, &self.model[table.var]);
        if table.rules.balanced {
            require(cells.columns.is_multiple_of(2), Constraint { at, rule: Table::EVEN_RULE })?;
            cells.values = balanced(cells.values.iter().copied()).collect();
        }
        if !table.rules.covering && !table.rules.gapless && !variable.keeps_cells {
            return Ok(());
        }
        let range =
            Interval::new(self.eval(&table.limits.low, at)?, self.eval(&table.limits.high, at)?);
        if table.rules.gapless {
            close_gaps(&mut cells.values, range);
        }
        if table.rules.covering {
            cover(&mut cells.values, range).ok_or(Constraint { at, rule: Table::COVERING_RULE })?;
            table.rules.order.inspect(|order| order.sort(&mut cells.values));
        }
        if let Some(order) = self.drawing_order(table.var)
            && table.rules.order.is_none()
            && !table.rules.balanced
        {
            order.sort(&mut cells.values);
        }
        let is_at_bound = matches!(
            self.plan.family.kind,
            FamilyKind::Values(ValueShape::Lowest | ValueShape::Highest)
        );
        let mut solver = CellSolver {
            model: self.model,
            env: &mut self.env,
            table,
            range,
            rng: &mut self.rng,
            effort: &mut self.effort,
            is_cancelled: self.is_cancelled,
            scatters: !(variable.trend.is_some() || is_at_bound || table.rules.order.is_some()),
        };
        if variable.keeps_cells { solver.solve(cells) } else { Ok(()) }
    }

    fn fill(
        &mut self,
        table: &Table,
        [rows, columns]: [usize; 2],
        borrowed: Option<Vec<Int>>,
    ) -> AttemptResult<Vec<Int>> {
        let (range, rules, length) = (self.range(&table.limits)?, table.rules, rows * columns);
        if rules.parents {
            let parents = self.graph_shape().parents(length + 1, &mut self.rng);
            return Ok(parents.into_iter().map(|parent| parent as Int + 1).collect());
        }
        let pattern = self.pattern(table.var);
        let mut capped = self.capped(table.var, range, if rules.distinct { length } else { 1 });
        if self.model[table.var].holds_counts && !rules.distinct {
            capped.high = capped.clamp(self.plan.target_size);
        }
        let mut values = match self.plan.family.kind {
            FamilyKind::Attack(attack) => attack.values(capped, length, self.tables % 2 == 1),
            FamilyKind::Varied(_) => {
                let is_position = table.limits.high.constant().is_none();
                self.styled_cells(table.var, capped, is_position, length, borrowed)
            }
            _ => self.draw_cells(table, pattern, capped, rows, columns),
        };
        let reachable = if self.plan.max_value.is_some() { capped } else { range };
        let target_end = self.target_end(&table.limits, reachable);
        if let Some(end) = target_end {
            values[0] = end;
        }
        if rules.distinct {
            let (at, rule) = (table.limits.at, "this range holds enough distinct values");
            require(length as Int <= range.width(), Constraint { at, rule })?;
            self.make_distinct(&mut values, capped, pattern.shape, rules);
        } else {
            let (fixed, free) = values.split_at_mut(target_end.is_some().into());
            self.adjust_sum(table, range, fixed.iter().sum(), free)?;
        }
        if let Some(order) = rules.order {
            order.sort(&mut values);
        }
        Ok(values)
    }

    /// The cells as the family has them, before the table's rules are applied.
    fn draw_cells(
        &mut self,
        table: &Table,
        pattern: Pattern,
        range: Interval,
        rows: usize,
        columns: usize,
    ) -> Vec<Int> {
        let length = rows * columns;
        if let FamilyKind::Grid(grid_shape) = self.plan.family.kind
            && table.rows.is_some()
        {
            let GridValues { open, wall } = grid_values(&self.model[table.var].format, range);
            let walls = grid_shape.walls(rows, columns, &mut self.rng).into_iter();
            walls.map(|is_wall| if is_wall { wall } else { open }).collect()
        } else if table.rules.distinct && length as Int == range.width() {
            // A permutation has no values to choose, only an order.
            (range.low..=range.high).collect()
        } else {
            let value = |index| pattern.value(range, Position { index, of: length }, &mut self.rng);
            (0..length).map(value).collect()
        }
    }

    /// Moves equal values apart, and orders them as `shape` does unless the rules fix an order.
    fn make_distinct(
        &mut self,
        values: &mut [Int],
        range: Interval,
        shape: ValueShape,
        rules: ArrayRules,
    ) {
        let keeps_order = match self.plan.family.kind {
            FamilyKind::Attack(_) => true,
            FamilyKind::Varied(_) => !self.rng.one_in(3),
            _ => false,
        };
        if keeps_order && make_distinct(values, range).is_some() {
            return;
        }
        values.sort_unstable();
        range.spread(values);
        if rules.order.is_none() {
            match shape {
                ValueShape::Ascending => {}
                ValueShape::Descending => values.reverse(),
                _ => self.rng.shuffle(values),
            }
        }
    }

    /// Moves the values together until their sum, with `fixed` added, meets the conditions on it.
    fn adjust_sum(
        &mut self,
        table: &Table,
        range: Interval,
        fixed: Int,
        values: &mut [Int],
    ) -> AttemptResult<()> {
        if self.model[table.var].guards.is_empty() {
            return Ok(());
        }
        let (sum, length): (Int, _) = (values.iter().sum(), values.len() as Int);
        let sums = Interval::new(fixed + range.low * length, fixed + range.high * length);
        let mut solver =
            GuardSolver::for_variable(self.model, &mut self.env, table.var, sums, &mut self.effort);
        let mut change = solver.nearest(fixed + sum)? - fixed - sum;
        let end = if change < 0 { range.low } else { range.high };
        // Each value gives the same share of its distance to the end, in 2^32nds, rounded up.
        let share = (change.abs() << 32) / (end * length - sum).abs().max(1) + 1;
        for value in values {
            let step = (((end - *value).abs() * share) >> 32) + 1;
            let moved = range.clamp(*value + change.clamp(-step, step));
            change -= moved - *value;
            *value = moved;
        }
        Ok(())
    }

    /// Scatters the counted letters. In a maze or another grid shape they take open cells first.
    fn place_counted_letters(&mut self, table: &Table, values: &mut [Int]) -> AttemptResult<()> {
        if table.counted_letters.is_empty() {
            return Ok(());
        }
        let mut ranges = Vec::new();
        for counted in &table.counted_letters {
            let range = self.range(&counted.count)?;
            ranges.push(Interval::new(range.low.max(0), range.high));
        }
        let least: Int = ranges.iter().map(|range| range.low).sum();
        let mut spare = values.len() as Int - least;
        let (at, rule) = (table.limits.at, "there are enough cells for the counted letters");
        let fits = spare >= 0 && !ranges.iter().any(|range| range.is_empty());
        require(fits, Constraint { at, rule })?;
        let mut places = self.places_for_counted_letters(table, values).into_iter();
        for (counted, range) in table.counted_letters.iter().zip(ranges) {
            let possible = Interval::new(range.low, range.clamp(range.low + spare));
            let count =
                match (self.target_end(&counted.count, possible), self.patterns[table.var.0].shape)
                {
                    (Some(end), _) => end,
                    (None, ValueShape::Lowest) => possible.low,
                    (None, ValueShape::Highest) => possible.high,
                    _ => self.rng.log_uniform(possible),
                };
            spare -= count - range.low;
            (places.by_ref().take(count as usize)).for_each(|place| values[place] = counted.value);
        }
        Ok(())
    }

    /// Every cell, in the order in which counted letters take them.
    fn places_for_counted_letters(&mut self, table: &Table, values: &[Int]) -> Vec<usize> {
        let mut places: Vec<_> = (0..values.len()).collect();
        self.rng.shuffle(&mut places);
        if let FamilyKind::Grid(grid_shape) = self.plan.family.kind {
            let variable = &self.model[table.var];
            let plain = Interval::new(0, table.counted_letters[0].value - 1);
            let open = grid_values(&variable.format, plain).open;
            let first = values.iter().position(|&value| value == open);
            let last = values.iter().rposition(|&value| value == open);
            // In a corridor, the first two counted letters stand as far apart as they can.
            let is_end =
                |place| grid_shape != GridShape::Open && [first, last].contains(&Some(place));
            places.sort_by_key(|&place| (!is_end(place), values[place] != open));
        }
        places
    }
}

/// The values that stand for an open cell and for a wall.
struct GridValues {
    open: Int,
    wall: Int,
}

/// Uses `.` and `#` where the alphabet has them.
fn grid_values(format: &Format, range: Interval) -> GridValues {
    let letter = |letter| match format {
        Format::Letter(alphabet) => {
            alphabet.value_of(letter).filter(|&value| range.contains(value))
        }
        _ => None,
    };
    let other_than = |value| {
        if value == range.low { range.high } else { range.low }
    };
    match (letter(b'.'), letter(b'#')) {
        (Some(open), wall) => GridValues { open, wall: wall.unwrap_or(other_than(open)) },
        (None, Some(wall)) => GridValues { open: other_than(wall), wall },
        (None, None) => GridValues { open: range.low, wall: range.high },
    }
}
