//! `reaches`, in a graph and in a grid.

use super::compiler::{CompileResult, Compiler};
use crate::spec::condition::{Condition, Route};
use crate::spec::constraint::Constraint;
use crate::spec::error::{OffsetError, quoted};
use crate::spec::expr::Expr;
use crate::spec::format::Format;
use crate::spec::grid_route::{GridPlace, GridRoute};
use crate::spec::model::{Step, Table};
use crate::spec::syntax::ast::{Formula, Term};

const WALL: u8 = b'#';

impl Compiler<'_> {
    /// `reaches(from, to)`, about the last graph or grid of this block.
    pub(super) fn route(&mut self, call: &Formula, ends: &[Formula]) -> CompileResult<()> {
        let constraint = Constraint { at: call.source.at, rule: "this path exists" };
        let last = self.scope.steps.iter().rposition(|step| match step {
            Step::Repeat(repeat) => repeat.graph.is_some(),
            Step::Table(table) => table.rows.is_some(),
            _ => false,
        });
        let condition = match (last, ends) {
            (Some(step), [from, to]) => match &self.scope.steps[step] {
                Step::Table(table) => {
                    self.grid_route(table, [from, to])?.map(|route| self.clear_grid(step, route))
                }
                _ => self.graph_route(step, [self.integer(from)?, self.integer(to)?], constraint),
            },
            _ => None,
        };
        let condition = condition.ok_or_else(|| {
            let text = quoted(call.source.text);
            let cause = format!("{text} needs two places in a graph, or in a grid with `#`, of this very block");
            OffsetError::new(call.source.at, cause).hint(
                r##"write `reaches(1, n)` after a graph; after a grid whose walls are "#", write `reaches("S", "T")` or `reaches(g[1][1], g[n][m])`"##,
            )
        })?;
        self.push_check(condition, Vec::new(), call.source.text, constraint);
        Ok(())
    }

    fn graph_route(
        &mut self,
        step: usize,
        [from, to]: [Expr; 2],
        constraint: Constraint,
    ) -> Option<Condition> {
        let Step::Repeat(repeat) = &mut self.scope.steps[step] else { return None };
        let graph = repeat.graph.as_mut()?;
        let route = Route { graph: graph.ends[0], from, to };
        let condition = Condition::Reaches(route.clone());
        graph.keeps_paths = true;
        if condition.variables().last().is_none_or(|&last| last < route.graph) {
            graph.route.get_or_insert(route);
        } else {
            self.add_guard(condition.clone(), constraint);
        }
        Some(condition)
    }

    fn grid_route(&self, table: &Table, ends: [&Formula; 2]) -> CompileResult<Option<GridRoute>> {
        let Format::Letter(alphabet) = &self.variables[table.var.0].format else { return Ok(None) };
        let place = |end: &Formula| {
            Ok(match (&end.term, self.number(end)?.expr) {
                (Term::Text(text), _) => {
                    alphabet.value_of(text.as_bytes()[0]).map(GridPlace::Letter)
                }
                (_, Expr::Cell(cell)) if cell.table == table.var => Some(GridPlace::Cell(*cell)),
                _ => None,
            })
        };
        let (Some(from), Some(to), Some(wall)) =
            (place(ends[0])?, place(ends[1])?, alphabet.value_of(WALL))
        else {
            return Ok(None);
        };
        let plain = alphabet.letters().len() - table.counted_letters.len();
        let floors = alphabet.letters()[..plain].iter().filter(|&&letter| letter != WALL);
        let floor = floors.min_by_key(|&&letter| letter != b'.');
        let floor = floor.and_then(|&letter| alphabet.value_of(letter));
        Ok(floor.map(|floor| GridRoute { table: table.var, ends: [from, to], wall, floor }))
    }

    /// Has the grid at `step` open a path, if the ends do not depend on later values.
    fn clear_grid(&mut self, step: usize, route: GridRoute) -> Condition {
        self.kept_tables.get_mut().push(route.table);
        let is_known = |end: &GridPlace| match end {
            GridPlace::Letter(_) => true,
            GridPlace::Cell(cell) => [&cell.row, &cell.column]
                .iter()
                .all(|subscript| subscript.variables().iter().all(|&var| var < route.table)),
        };
        if let (Step::Table(table), true) =
            (&mut self.scope.steps[step], route.ends.iter().all(is_known))
        {
            self.recheck = Some(Constraint { at: table.limits.at, rule: "this grid has its path" });
            table.routes.push(route.clone());
        }
        Condition::CrossesGrid(Box::new(route))
    }
}
