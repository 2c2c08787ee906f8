//! Walks an edited tree in reading order and makes each part consistent with the values before it.

use std::ops::Range;

use super::cut::{
    Cut, CutMode, Dimension, EdgeList, dimension, merge_rounds, position_after_removal,
    remove_children, remove_columns,
};
use crate::interval::{Int, Interval};
use crate::rng::Rng;
use crate::seed::Seed;
use crate::spec::bag_use::BagUse;
use crate::spec::cell_solver::CellSolver;
use crate::spec::cells::Cells;
use crate::spec::document::{Node, Record};
use crate::spec::env::Env;
use crate::spec::expr::Expr;
use crate::spec::guard_solver::GuardSolver;
use crate::spec::model::{Count, Graph, Model, RangeExpr, Repeat, Scalar, Step, Table};
use crate::spec::sequence::{balance, close_gaps, cover};
use crate::spec::var::VarId;

/// `None` if the tree is beyond repair. Otherwise it can be rendered, but may still be invalid.
pub(super) fn repair(model: &Model, record: &mut Record, cut: Option<Cut>) -> Option<()> {
    let mut repair = Repairer {
        model,
        env: model.env(),
        cut,
        dimensions_passed: 0,
        lowered: None,
        effort: 0,
        lacks_item: false,
    };
    repair.block(&model.steps, record)
}

/// The count that the cut lowered, while the walk is inside its block.
struct LoweredCount {
    var: VarId,
    /// The positions that were removed.
    removed_range: Range<usize>,
    mode: CutMode,
}

struct Repairer<'a> {
    model: &'a Model,
    env: Env,
    cut: Option<Cut>,
    dimensions_passed: usize,
    lowered: Option<LoweredCount>,
    effort: usize,
    /// The round being repaired names an item, and its bag is empty.
    lacks_item: bool,
}

impl Repairer<'_> {
    fn block(&mut self, steps: &[Step], record: &mut [Node]) -> Option<()> {
        let was_lowered = self.lowered.is_some();
        for (index, step) in steps.iter().enumerate() {
            let (before, [node, ..]) = record.split_at_mut(index) else {
                return None;
            };
            let count = dimension(self.model, step, node);
            if let Some(Dimension { scalar, value }) = count {
                self.count(scalar, value)?;
            }
            match (step, node) {
                (Step::Scalar(scalar), Node::Value(var, value)) => {
                    if count.is_none() {
                        self.set_nearest(scalar, self.renumbered(&scalar.limits, *value))?;
                    }
                    *value = self.env[*var];
                }
                (Step::Table(table), Node::Cells(_, cells)) => self.table(table, cells)?,
                (Step::Repeat(repeat), Node::Rounds(rounds)) => {
                    self.repeat(repeat, rounds)?;
                    self.recount(&repeat.count, rounds.len(), before)?;
                }
                (Step::OneOf(kinds), Node::Kind(kind, record)) => {
                    self.block(&kinds[*kind].steps, record)?;
                }
                (Step::ClearBag(bag), _) => self.env.bags.clear(*bag),
                (Step::UseBag(bag_use), _) => self.use_bag(bag_use, before),
                _ => {}
            }
        }
        if !was_lowered {
            self.lowered = None;
        }
        Some(())
    }

    /// A line that names an item which is no longer there names the newest one instead.
    fn use_bag(&mut self, bag_use: &BagUse, before: &mut [Node]) {
        if bag_use.apply(&mut self.env) || !bag_use.action.needs_item() {
            return;
        }
        let Some(item) = self.env.bags.choose(bag_use.bag, |length| length - 1) else {
            self.lacks_item = true;
            return;
        };
        for node in before {
            if let Node::Value(var, value) = node
                && let Some(field) = bag_use.key.iter().position(|own| own == var)
                && self.model[*var].range.contains(item[field])
            {
                (*value, self.env[*var]) = (item[field], item[field]);
            }
        }
        bag_use.apply(&mut self.env);
    }

    /// Puts the allowed value nearest to `preferred` in the environment.
    fn set_nearest(&mut self, &Scalar { var, ref limits }: &Scalar, preferred: Int) -> Option<Int> {
        let range = limits.eval(&self.env).filter(|range| !range.is_empty())?;
        let mut solver =
            GuardSolver::for_variable(self.model, &mut self.env, var, range, &mut self.effort);
        solver.nearest(range.clamp(preferred)).ok()
    }

    fn count(&mut self, scalar: &Scalar, value: Int) -> Option<()> {
        let number = self.dimensions_passed;
        self.dimensions_passed += 1;
        let Some(Cut { slice, mode, .. }) = self.cut.take_if(|cut| cut.dimension == number) else {
            return self.set_nearest(scalar, self.renumbered(&scalar.limits, value)).map(drop);
        };
        let lowered = self.set_nearest(scalar, value - slice.len() as Int)?;
        let amount = usize::try_from(value - lowered).ok().filter(|&amount| amount > 0)?;
        let start = slice.end.saturating_sub(amount);
        self.lowered =
            Some(LoweredCount { var: scalar.var, removed_range: start..start + amount, mode });
        Some(())
    }

    fn lowered_in(&self, expr: &Expr) -> Option<&LoweredCount> {
        (self.lowered.as_ref()).filter(|lowered| expr.variables().contains(&lowered.var))
    }

    /// A value whose upper bound is the lowered count is taken for a position.
    fn renumbered(&self, limits: &RangeExpr, value: Int) -> Int {
        match &self.lowered {
            Some(LoweredCount { var, removed_range, mode })
                if *mode != CutMode::Delete && limits.high.shifted_variable() == Some(*var) =>
            {
                let first = Int::from(limits.high == Expr::Variable(*var));
                let position = usize::try_from(value - first);
                position.map_or(value, |position| {
                    position_after_removal(position, removed_range) as Int + first
                })
            }
            _ => value,
        }
    }

    fn eval(&self, count: &Expr) -> Option<usize> {
        count.eval(&self.env)?.try_into().ok()
    }

    /// The range to remove so that `length` items become `count`: the cut's slice, or else the last
    /// items.
    fn excess(&self, length: usize, count: &Expr, skipped: usize) -> Option<Range<usize>> {
        let wanted = self.eval(count)?;
        let amount = length.checked_sub(wanted)?;
        let start =
            self.lowered.as_ref().map_or(wanted, |LoweredCount { removed_range, .. }| {
                // Under `a[2*n]` each position of the count stands for two cells.
                let stride = (amount / removed_range.len()).max(1);
                removed_range.start.saturating_mul(stride).saturating_sub(skipped).min(wanted)
            });
        Some(start..start + amount)
    }

    fn is_merging(&self) -> bool {
        (self.lowered.as_ref()).is_some_and(|lowered| lowered.mode == CutMode::Merge)
    }

    fn table(&mut self, table: &Table, cells: &mut Cells) -> Option<()> {
        let range = table.limits.eval(&self.env)?;
        if let Some(rows) = &table.rows {
            let removed_range = self.excess(cells.rows, rows, 0)?;
            (cells.values)
                .drain(removed_range.start * cells.columns..removed_range.end * cells.columns);
            cells.rows -= removed_range.len();
        }
        // A parent array has no cell for the root.
        let removed_range =
            self.excess(cells.columns, &table.columns.expr(), table.rules.parents.into())?;
        if table.rules.parents {
            for (place, parent) in (1..).zip(&mut cells.values) {
                *parent = Interval::new(1, place).clamp(*parent);
            }
            remove_children(&mut cells.values, &removed_range);
            cells.columns = cells.values.len();
        } else {
            let merges = self.is_merging() && self.model[table.var].format.is_number();
            if !removed_range.is_empty() {
                remove_columns(cells, &removed_range, merges.then_some(range));
            }
            self.cells(table, range, &mut cells.values)?;
        }
        if self.model[table.var].keeps_cells {
            let mut solver = CellSolver {
                model: self.model,
                env: &mut self.env,
                table,
                range,
                rng: &mut Rng::for_specs(Seed::default()),
                effort: &mut self.effort,
                scatters: false,
            };
            solver.solve(cells).ok()?;
        }
        self.env[table.var] = cells.values.iter().sum();
        Some(())
    }

    fn cells(&self, table: &Table, range: Interval, values: &mut [Int]) -> Option<()> {
        if table.rules.distinct {
            make_distinct(values, range)?;
        } else {
            let with_counted =
                Interval::new(range.low, range.high + table.counted_letters.len() as Int);
            if range.is_empty() && !values.is_empty() {
                return None;
            }
            for value in &mut *values {
                *value = with_counted.clamp(self.renumbered(&table.limits, *value));
            }
        }
        if table.rules.balanced {
            balance(values);
        }
        if table.rules.gapless {
            close_gaps(values, range);
        }
        if table.rules.covering {
            cover(values, range)?;
        }
        if let Some(order) = table.rules.order {
            order.sort(values);
        }
        self.letter_counts(table, range, values)
    }

    /// Adds or removes counted letters until each count is allowed.
    fn letter_counts(&self, table: &Table, range: Interval, values: &mut [Int]) -> Option<()> {
        for counted in &table.counted_letters {
            let allowed = counted.count.eval(&self.env)?;
            let present = values.iter().filter(|&&value| value == counted.value).count() as Int;
            let change = allowed.clamp(present) - present;
            let new = if change > 0 { counted.value } else { range.low };
            let is_old = |value: &&mut Int| {
                if change > 0 { range.contains(**value) } else { **value == counted.value }
            };
            let changed = values.iter_mut().filter(is_old).take(change.abs().try_into().ok()?);
            changed.for_each(|value| *value = new);
        }
        Some(())
    }

    fn repeat(&mut self, repeat: &Repeat, rounds: &mut Vec<Record>) -> Option<()> {
        let count = repeat.count.expr();
        let (removed, first) = match &repeat.graph {
            None => {
                let removed_range = self.excess(rounds.len(), &count, 0)?;
                let first = removed_range.start.saturating_sub(removed_range.len());
                (rounds.drain(removed_range).collect(), first)
            }
            Some(graph) => (self.remove_from_graph(graph, &count, rounds)?, 0),
        };
        let ends = if repeat.graph.is_some() { 2 } else { 0 };
        if self.is_merging() {
            merge_rounds(self.model, ends..repeat.body.len(), &removed, rounds, first);
        }
        for mut round in std::mem::take(rounds) {
            repeat.enter_round(rounds.len(), &mut self.env);
            if let Some(graph) = &repeat.graph {
                self.orient(graph.ends, &mut round);
            }
            self.block(&repeat.body[ends..], &mut round[ends..])?;
            if !std::mem::take(&mut self.lacks_item) {
                rounds.push(round);
            }
        }
        if let Some(graph) = repeat.graph.as_ref().filter(|graph| graph.keeps_paths) {
            let (vertices, edges) =
                (self.eval(&graph.vertices)?, EdgeList { graph, rounds }.edges());
            if edges.iter().any(|edge| edge.from.max(edge.to) >= vertices) {
                return None;
            }
            graph.publish(vertices, &edges, &mut self.env);
        }
        Some(())
    }

    /// Removes the vertices that were cut and the edges beyond `count`, and gives the lines
    /// removed.
    fn remove_from_graph(
        &self,
        graph: &Graph,
        count: &Expr,
        rounds: &mut Vec<Record>,
    ) -> Option<Vec<Record>> {
        let vertices = self.eval(&graph.vertices)?;
        let mut list = EdgeList { graph, rounds };
        let mut removed = Vec::new();
        if let Some(lowered) = self.lowered_in(&graph.vertices) {
            let start = lowered.removed_range.start.min(vertices);
            removed =
                list.remove_vertices(&(start..start + lowered.removed_range.len()), lowered.mode);
            if list.rounds.len() <= self.eval(count)? {
                return Some(removed);
            }
        }
        let removed_range = self.excess(list.rounds.len(), count, 0)?;
        if !removed_range.is_empty() {
            removed.extend(list.remove_edges(&removed_range));
        }
        Some(removed)
    }

    /// The ends of an edge are already renumbered, but may need turning round for `u < v`.
    fn orient(&mut self, ends: [VarId; 2], round: &mut Record) {
        let mut labels = [0, 1].map(|end| round[end].value().unwrap_or(0));
        for _ in 0..2 {
            for (index, (end, label)) in ends.into_iter().zip(labels).enumerate() {
                self.env[end] = self.model[end].range.clamp(label);
                round[index] = Node::Value(end, self.env[end]);
            }
            let guards = &self.model[ends[1]].guards;
            if guards.iter().all(|guard| guard.condition.holds(&self.env)) {
                return;
            }
            labels.reverse();
        }
    }

    /// Corrects a count earlier in the input after its repeat lost more or fewer rounds than planned.
    fn recount(&mut self, count: &Count, actual: usize, before: &mut [Node]) -> Option<()> {
        let (is_free, count) = (matches!(count, Count::Free(_)), count.expr());
        let change = actual as Int - count.eval(&self.env)?;
        if change != 0 && !is_free {
            let var = count.shifted_variable()?;
            let is_count = |node: &&mut Node| matches!(node, Node::Value(own, _) if *own == var);
            self.env[var] = self.model[var].range.clamp(self.env[var] + change);
            *before.iter_mut().find(is_count)?.value_mut()? = self.env[var];
        }
        Some(())
    }
}

/// Moves the values into `range` and apart, in order of size, which keeps every comparison between
/// them. `None` if the range has too few values.
fn make_distinct(values: &mut [Int], range: Interval) -> Option<()> {
    let mut by_size: Vec<_> = values.iter_mut().collect();
    by_size.sort();
    let mut sorted: Vec<_> = by_size.iter().map(|value| **value).collect();
    if sorted.len() as Int > range.width() {
        return None;
    }
    range.spread(&mut sorted);
    (by_size.into_iter().zip(sorted)).for_each(|(value, spread)| *value = spread);
    Some(())
}
