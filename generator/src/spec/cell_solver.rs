//! Changes the cells of a table, from first to last, until the rules on them hold.

use std::collections::HashSet;

use super::cells::Cells;
use super::check::{Check, IndexValues};
use super::constraint::Constraint;
use super::env::Env;
use super::expr::Expr;
use super::guard_solver::{GuardSolver, Unknown};
use super::model::{Guard, Model, Table};
use super::order::SortOrder;
use crate::interval::{Int, Interval};
use crate::rng::Rng;

/// Tries to find a value that no other cell has, and then a cell to swap with.
const FRESH_TRIES: usize = 6;
const SWAP_TRIES: usize = 200;
/// Enough to try every letter of an alphabet.
const SCAN_DISTANCE: Int = 94;

/// One rule at one value of its indices.
#[derive(Clone, Copy)]
struct Instance {
    /// The last cell of the table that it mentions, which is the one to change.
    cell: u32,
    rule: u32,
    indices: IndexValues,
}

pub(super) struct CellSolver<'a> {
    pub model: &'a Model,
    pub env: &'a mut Env,
    pub table: &'a Table,
    /// Of a cell that is not a counted letter.
    pub range: Interval,
    pub rng: &'a mut Rng,
    pub effort: &'a mut usize,
    /// Whether a cell that must change is drawn from all that is allowed, or moved the least.
    pub scatters: bool,
    /// Asked now and then, since a million cells can take seconds.
    pub is_cancelled: &'a dyn Fn() -> bool,
}

impl<'a> CellSolver<'a> {
    /// Leaves a copy of the cells in the environment. A later change can spoil an earlier one, so
    /// the result still has to be checked.
    pub(super) fn solve(&mut self, cells: &mut Cells) -> Result<(), Constraint> {
        self.env.set_table(self.table.var, cells.clone());
        self.meet_tallies()?;
        cells.values.copy_from_slice(self.values());
        let instances = self.instances();
        *self.effort += instances.len();
        let mut taken = HashSet::new();
        if self.table.rules.distinct && self.table.rules.order.is_none() {
            taken.extend(&cells.values);
        }
        let mut rest = &instances[..];
        for cell in 0..cells.values.len() {
            if cell % 1024 == 1023 && (self.is_cancelled)() {
                return Err(Constraint {
                    at: self.table.limits.at,
                    rule: "there is time for this",
                });
            }
            let own;
            (own, rest) =
                rest.split_at(rest.iter().take_while(|it| it.cell as usize == cell).count());
            let range = self.range_after_neighbour(cell);
            if let Some(broken) = self.first_broken(own)
                && !self.change(cell, own, range, &mut taken)
                && !self.swap(cell, &instances)
            {
                return Err(broken);
            }
        }
        cells.values.copy_from_slice(self.values());
        self.table.routes.iter().for_each(|route| route.clear(cells, self.env));
        Ok(())
    }

    /// Adds or takes away as few of a counted value as its conditions ask for.
    fn meet_tallies(&mut self) -> Result<(), Constraint> {
        let (table, range) = (self.table.var, self.range);
        for guard in &self.model[table].tally_rules {
            let mut tallies = guard.condition.terms().into_iter().filter_map(|term| match term {
                Expr::Tally(tally) if tally.table == table => Some(tally.value),
                _ => None,
            });
            let Some(value) = tallies.next_back() else { continue };
            let (old, length) = (self.env.tally(table, value).unwrap_or(0), self.values().len());
            let mut solver = GuardSolver {
                env: self.env,
                unknown: Unknown::Tally(table, value),
                guards: std::slice::from_ref(guard),
                range: Interval::new(0, length as Int),
                scan: SCAN_DISTANCE,
                effort: self.effort,
            };
            let change = solver.nearest(old)? - old;
            let values = self.env.cells_mut(table);
            let mut places: Vec<_> = (0..length)
                .filter(|&it| range.contains(values[it]) && (values[it] == value) == (change < 0))
                .collect();
            if change == 0 || !range.contains(value) || range.width() < 2 {
                continue;
            }
            self.rng.shuffle(&mut places);
            for place in places.into_iter().take(change.unsigned_abs() as usize) {
                let others = Interval::new(range.low, range.high - 1);
                let other = if self.scatters { self.rng.int_in(others) } else { others.simplest() };
                values[place] = if change > 0 { value } else { other + Int::from(other >= value) };
            }
            self.table.rules.order.inspect(|order| order.sort(values));
        }
        Ok(())
    }

    fn values(&mut self) -> &mut [Int] {
        self.env.cells_mut(self.table.var)
    }

    fn rules(&self) -> &'a [Check] {
        &self.model[self.table.var].cell_rules
    }

    /// In the order of their cells.
    fn instances(&mut self) -> Vec<Instance> {
        let mut instances = Vec::new();
        for (rule, check) in (0..).zip(self.rules()) {
            let terms = check.condition.terms().into_iter().filter_map(Expr::cell);
            let own: Vec<_> = terms.filter(|cell| cell.table == self.table.var).collect();
            for indices in check.instances(self.env) {
                check.select(indices, self.env);
                if let Some(cell) = own.iter().filter_map(|cell| cell.position(self.env)).max() {
                    instances.push(Instance { cell: cell as u32, rule, indices });
                }
            }
        }
        instances.sort_by_key(|instance| instance.cell);
        instances
    }

    /// What the table's order leaves for a cell, which is moved into that range.
    fn range_after_neighbour(&mut self, cell: usize) -> Interval {
        let (mut range, rules) = (self.range, self.table.rules);
        if let (Some(order), 1..) = (rules.order, cell) {
            let (values, step) = (self.values(), Int::from(rules.distinct));
            match order {
                SortOrder::Ascending => range.low = range.clamp(values[cell - 1] + step),
                SortOrder::Descending => range.high = range.clamp(values[cell - 1] - step),
            }
            values[cell] = range.clamp(values[cell]);
        }
        range
    }

    fn first_broken(&mut self, instances: &[Instance]) -> Option<Constraint> {
        instances.iter().find_map(|instance| {
            let check = &self.rules()[instance.rule as usize];
            check.select(instance.indices, self.env);
            (!check.condition.holds(self.env)).then_some(check.constraint)
        })
    }

    fn guard(&self, instance: &Instance) -> Guard {
        let check = &self.rules()[instance.rule as usize];
        let value_of = |var| {
            let which = check.indices.iter().position(|index| index.var == var)?;
            Some(instance.indices[which].into())
        };
        Guard { condition: check.condition.substitute(&value_of), constraint: check.constraint }
    }

    /// Gives the cell another value. `taken` is empty unless the cells must differ.
    fn change(
        &mut self,
        cell: usize,
        instances: &[Instance],
        range: Interval,
        taken: &mut HashSet<Int>,
    ) -> bool {
        let old = self.values()[cell];
        let is_counted_letter = old > self.range.high;
        if is_counted_letter || taken.len() as Int >= range.width() {
            return false;
        }
        let guards: Vec<_> = instances.iter().map(|instance| self.guard(instance)).collect();
        let mut solver = GuardSolver {
            env: self.env,
            unknown: Unknown::Cell(self.table.var, cell),
            guards: &guards,
            range,
            scan: SCAN_DISTANCE,
            effort: self.effort,
        };
        let mut found = solver.nearest(old).ok();
        if let Some(nearest) = found
            && self.scatters
            && !self.rng.one_in(4)
        {
            found = Some(solver.beyond(old, nearest, range, self.rng));
        }
        for _ in 0..FRESH_TRIES {
            if found.is_some_and(|value| taken.contains(&value)) {
                found = solver.nearest(self.rng.int_in(range)).ok();
            }
        }
        let found = found.filter(|value| !taken.contains(value));
        self.values()[cell] = found.unwrap_or(old);
        if let Some(new) = found
            && taken.remove(&old)
        {
            taken.insert(new);
        }
        found.is_some()
    }

    /// For a cell whose value the table cannot do without, as in a permutation.
    fn swap(&mut self, cell: usize, instances: &[Instance]) -> bool {
        let of = |cell: usize| {
            let start = |cell| instances.partition_point(|it| (it.cell as usize) < cell);
            &instances[start(cell)..start(cell + 1)]
        };
        let length = self.values().len();
        self.table.rules.order.is_none()
            && (0..SWAP_TRIES.min(8 * length)).any(|_| {
                let other = self.rng.below(length);
                self.values().swap(cell, other);
                *self.effort += 1;
                // The cells up to this one are settled, and a rule may tie one to the next.
                let mut settled = [other, other + 1, cell].into_iter().filter(|&it| it <= cell);
                let fits = settled.all(|cell| self.first_broken(of(cell)).is_none());
                if !fits {
                    self.values().swap(cell, other);
                }
                fits
            })
    }
}
