//! Cells in expressions, and rules on every cell of a table.

use super::compiler::{Binding, CompileResult, Compiler};
use super::formula::{FixedPoint, RangeEnd};
use crate::interval::{Int, Interval};
use crate::spec::check::{Axis, Check, FreeIndex, Subscript};
use crate::spec::condition::{Comparison, Condition, Relation};
use crate::spec::constraint::Constraint;
use crate::spec::error::{OffsetError, quoted};
use crate::spec::expr::{Cell, Expr, Tally};
use crate::spec::format::Format;
use crate::spec::model::{Guard, MAX_VALUES};
use crate::spec::syntax::ast::{Formula, Range, Snippet, Term};
use crate::spec::var::VarId;

/// Unless the spec declares them, these stand for every position: a row and then a column.
pub(super) const INDEX_NAMES: [&str; 2] = ["i", "j"];

/// The ends of a table's range, where they differ from cell to cell, as in `b[n] in a[i]..9`.
pub(super) struct CellRange<'a> {
    /// The cell's own position: its row if the table has rows, and its column.
    indices: Vec<VarId>,
    ends: [RangeEnd<'a>; 2],
}

impl<'a> Compiler<'a> {
    pub(super) fn cell(&self, name: Snippet, subscripts: &[Formula]) -> CompileResult<FixedPoint> {
        let expr = self.any_cell(name, subscripts)?;
        match &self.variables[self.look_up(name)?.var.0].format {
            Format::Word(_) => {
                let cause = format!("{} holds members of a set", quoted(name.text));
                Err(OffsetError::new(name.at, cause)
                    .hint("a member of a set can only be compared with a word in quotes"))
            }
            format => Ok(FixedPoint { expr, scale: format.scale() }),
        }
    }

    pub(super) fn any_cell(&self, name: Snippet, subscripts: &[Formula]) -> CompileResult<Expr> {
        let &Binding { var, ref length, has_rows, .. } = self.look_up(name)?;
        let [row, column] = match subscripts {
            [column] if length.is_some() && !has_rows => [1.into(), self.integer(column)?],
            [row, column] if has_rows => [self.integer(row)?, self.integer(column)?],
            _ => {
                let cause = format!("{} does not take these subscripts", quoted(name.text));
                return Err(OffsetError::new(name.at, cause).hint(
                    "an array or a string takes one and a grid two; in a `repeat`, `prev(x)` is \
                     the value of the round before",
                ));
            }
        };
        if [&row, &column].iter().any(|it| self.bound(it).is_some_and(|range| range.high < 1)) {
            return Err(
                OffsetError::new(name.at, "there is no such cell").hint("cells are counted from 1")
            );
        }
        Ok(self.cell_at(var, row, column))
    }

    fn cell_at(&self, table: VarId, row: Expr, column: Expr) -> Expr {
        self.kept_tables.borrow_mut().push(table);
        let variable = &self.variables[table.0];
        let (letters, range) = match &variable.format {
            Format::Letter(alphabet) => (Some(alphabet.letters().into()), Interval::new(0, 127)),
            _ => (None, variable.range),
        };
        Expr::Cell(Box::new(Cell { table, row, column, letters, range }))
    }

    /// The index names that `formulas` use and the spec does not declare.
    pub(super) fn free_names(&self, formulas: &[&Formula]) -> Vec<&'static str> {
        let names: Vec<_> = formulas.iter().flat_map(|formula| formula.names()).collect();
        let is_used = |index: &str| names.iter().any(|name| name.text == index);
        INDEX_NAMES.into_iter().filter(|index| is_used(index) && !self.is_visible(index)).collect()
    }

    /// Compiles `body` with the `names` standing for positions up to `most`.
    pub(super) fn with_indices<T>(
        &mut self,
        names: &[&'static str],
        most: Int,
        body: impl FnOnce(&mut Self) -> CompileResult<T>,
    ) -> CompileResult<(Vec<VarId>, T)> {
        let known = self.scope.names.len();
        let mut indices = Vec::new();
        for &name in names {
            let var =
                self.variable(name.to_owned(), Format::Integer, Interval::new(1, most.max(1)));
            // It is no value of the input, and so must not count towards the size.
            self.variables[var.0].is_nested = true;
            self.scope.names.push(Binding { name, var, length: None, has_rows: false });
            indices.push(var);
        }
        let result = body(self)?;
        self.scope.names.truncate(known);
        Ok((indices, result))
    }

    /// Compiles a condition in which `i` and `j` may stand for every position.
    pub(super) fn indexed_condition(
        &mut self,
        formula: &Formula,
    ) -> CompileResult<(Condition, Vec<FreeIndex>)> {
        let has_cells = formula.terms().iter().any(|term| matches!(term.term, Term::Cell(..)));
        let names = if has_cells { self.free_names(&[formula]) } else { Vec::new() };
        self.is_in_condition = true;
        let (indices, condition) =
            self.with_indices(&names, MAX_VALUES as Int, |compiler| compiler.condition(formula))?;
        self.is_in_condition = false;
        let indices = self.free_indices(&condition, &indices, formula.source.at)?;
        Ok((condition, indices))
    }

    /// Refuses a rule that could take more steps to check than its block has cells.
    fn free_indices(
        &self,
        condition: &Condition,
        indices: &[VarId],
        at: usize,
    ) -> CompileResult<Vec<FreeIndex>> {
        let cells: Vec<_> = condition.terms().into_iter().filter_map(Expr::cell).collect();
        let walks_all = |cell: &&Cell| {
            let own = [&cell.row, &cell.column].map(Expr::shifted_variable);
            cell.table.0 >= self.scope.start && indices.iter().all(|&var| own.contains(&Some(var)))
        };
        let has_tally = condition.terms().iter().any(|term| matches!(term, Expr::Tally(_)));
        if !indices.is_empty() && (has_tally || !cells.iter().any(walks_all)) {
            let cause = "`i` and `j` must run over one array or grid of this block";
            return Err(OffsetError::new(at, cause).hint(
                "write `a[i]`, `a[i+1]` or `g[i][j]`; a rule on all pairs of cells is left to an \
                 external validator",
            ));
        }
        Ok(indices
            .iter()
            .map(|&var| FreeIndex { var, subscripts: subscripts(&cells, var) })
            .collect())
    }

    /// Has the last table that `check` mentions meet it, if nothing is read after that table.
    pub(super) fn add_cell_rule(&mut self, check: &Check) {
        let mut variables = check.condition.variables();
        variables.retain(|&var| check.indices.iter().all(|index| index.var != var));
        let cells = check.condition.terms().into_iter().filter_map(Expr::cell);
        let own: Vec<_> = cells.filter(|cell| Some(&cell.table) == variables.last()).collect();
        let Some(table) = own.first().map(|cell| cell.table) else { return };
        if table.0 < self.scope.start {
            return;
        }
        self.recheck = Some(check.constraint);
        let offset = |cell: &Cell| {
            cell.column.shifted_variable().and(cell.column.substitute(&|_| Some(0)).constant())
        };
        let (first, last) =
            (own.iter().map(|it| offset(it)).min(), own.iter().map(|it| offset(it)).max());
        if first != last && own.iter().all(|cell| cell.row.constant().is_some()) {
            let trend = check.condition.trend(|term| {
                term.cell().is_some_and(|it| it.table == table && Some(offset(it)) == first)
            });
            self.set_trend(table, trend);
        }
        self.variables[table.0].cell_rules.push(check.clone());
        if let Condition::All(links) = &check.condition {
            links.iter().for_each(|link| self.leave_room(check, link, table));
        }
    }

    /// `count(a, value)`.
    pub(super) fn tally(
        &self,
        function: Snippet,
        [array, value]: &[Formula; 2],
    ) -> CompileResult<Expr> {
        let misuse = || {
            OffsetError::new(
                function.at,
                "`count` takes an array, a string or a grid of this block, and a constant",
            )
            .hint(r#"write `count(a, 0) == 1` or `count(s, "x") % 2 == 0`"#)
        };
        let (table, length) = match self.binding_of(array)? {
            Some(Binding { var, length: Some(length), .. }) if var.0 >= self.scope.start => {
                (*var, length)
            }
            _ => return Err(misuse()),
        };
        let value = match (&self.variables[table.0].format, &value.term) {
            (Format::Letter(alphabet), Term::Text(text)) if text.len() == 1 => {
                alphabet.value_of(text.as_bytes()[0])
            }
            (Format::Word(words), Term::Text(text)) => {
                words.iter().position(|word| word == text).map(|it| it as Int)
            }
            (Format::Integer | Format::Padded(_), _) => self.integer(value)?.constant(),
            _ => None,
        };
        self.kept_tables.borrow_mut().push(table);
        let most = self.bound(length).map_or(0, |range| range.high.max(0));
        Ok(Expr::Tally(Box::new(Tally { table, value: value.ok_or_else(misuse)?, most })))
    }

    /// Has a table meet a condition on its `count`, if nothing is read after that table.
    pub(super) fn add_tally_rule(&mut self, check: &Check) {
        let Some(last) = check.condition.variables().pop() else { return };
        if check
            .condition
            .terms()
            .iter()
            .any(|term| matches!(term, Expr::Tally(it) if it.table == last))
        {
            self.recheck = Some(check.constraint);
            let Check { condition, constraint, .. } = check.clone();
            self.variables[last.0].tally_rules.push(Guard { condition, constraint });
        }
    }

    /// Under `a[i] < b[i]`, the cells of `a` must stay below the most that `b` can hold.
    fn leave_room(&mut self, check: &Check, link: &Condition, table: VarId) {
        let Condition::Compare(Comparison { left, relation, right }) = link else { return };
        let (other, relation, cell) = match (left.cell(), right.cell()) {
            (_, Some(cell)) if cell.table == table => (left, *relation, cell),
            (Some(cell), _) if cell.table == table => (right, relation.mirrored(), cell),
            _ => return,
        };
        let right = match relation {
            Relation::Less | Relation::AtMost => cell.range.high.into(),
            Relation::Greater | Relation::AtLeast => cell.range.low.into(),
            Relation::Equal | Relation::Unequal => return,
        };
        if other.variables().contains(&table) {
            return;
        }
        let condition = Condition::Compare(Comparison { left: other.clone(), relation, right });
        let indices: Vec<_> = check.indices.iter().map(|index| index.var).collect();
        if let Ok(indices) = self.free_indices(&condition, &indices, check.constraint.at) {
            self.add_cell_rule(&Check { condition, indices, ..check.clone() });
        }
    }

    /// `Some` if the range of a table with up to `most` cells depends on the cell.
    pub(super) fn cell_range(
        &mut self,
        range: &Range<'a>,
        format: &Format,
        has_rows: bool,
        most: Int,
    ) -> CompileResult<Option<CellRange<'a>>> {
        let ends = [&range.low, &range.high];
        let names = &INDEX_NAMES[..1 + usize::from(has_rows)];
        if self.free_names(&ends).is_empty() || names.iter().any(|name| self.is_visible(name)) {
            return Ok(None);
        }
        let (indices, ends) =
            self.with_indices(names, most, |compiler| compiler.ends(ends, format))?;
        Ok(Some(CellRange { indices, ends }))
    }

    /// Ends that hold for every cell.
    pub(super) fn widest_ends(&self, range: &CellRange<'a>) -> CompileResult<[RangeEnd<'a>; 2]> {
        let widest = |end: &RangeEnd<'a>, pick: fn(Interval) -> Int| {
            let varies = end.expr.variables().iter().any(|var| range.indices.contains(var));
            let bound = self.checked_bound(&end.expr, end.source)?;
            let expr = if varies { pick(bound).into() } else { end.expr.clone() };
            Ok(RangeEnd { expr, source: end.source })
        };
        Ok([widest(&range.ends[0], |it| it.low)?, widest(&range.ends[1], |it| it.high)?])
    }

    /// The rule that keeps each cell of `table` within its own range.
    pub(super) fn cell_range_check(
        &mut self,
        name: Snippet,
        table: VarId,
        range: CellRange,
    ) -> Check {
        let CellRange { indices, ends: [low, high] } = range;
        let (cell, subscripts) = match indices[..] {
            [row, column] => (self.cell_at(table, row.into(), column.into()), "[i][j]"),
            _ => (self.cell_at(table, 1.into(), indices[0].into()), "[i]"),
        };
        // Other tables do not narrow the indices: a cell that they lack leaves this one no range.
        let own: Vec<_> = cell.cell().into_iter().collect();
        let index = |&var| FreeIndex { var, subscripts: self::subscripts(&own, var) };
        let text =
            format!("{}{subscripts} in {}..{}", name.text, low.source.text, high.source.text);
        Check {
            indices: indices.iter().map(index).collect(),
            condition: Condition::All(vec![
                Condition::at_most(low.expr, &cell),
                Condition::at_most(&cell, high.expr),
            ]),
            text: quoted(text),
            shown: indices,
            constraint: Constraint { at: low.source.at, rule: "this range holds a value" },
        }
    }
}

/// The subscripts of `cells` that are `index` plus a constant.
fn subscripts(cells: &[&Cell], index: VarId) -> Vec<Subscript> {
    let mut subscripts = Vec::new();
    for cell in cells {
        for (axis, subscript) in [(Axis::Row, &cell.row), (Axis::Column, &cell.column)] {
            if subscript.shifted_variable() == Some(index)
                && let Some(offset) = subscript.substitute(&|_| Some(0)).constant()
            {
                let most = MAX_VALUES as Int;
                subscripts.push(Subscript {
                    table: cell.table,
                    axis,
                    offset: offset.clamp(-most, most),
                });
            }
        }
    }
    subscripts
}
