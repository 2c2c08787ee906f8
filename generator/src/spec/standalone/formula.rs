//! Expressions and conditions in C++. The runtime's `Number` gives the operators their meaning.

use super::literal::{integer, list};
use super::variables::{Variables, graph_name};
use crate::interval::Int;
use crate::spec::check::{Axis, FreeIndex};
use crate::spec::condition::{Comparison, Condition, Relation, Route};
use crate::spec::expr::{Cell, Expr, Operator};
use crate::spec::grid_route::GridPlace;
use crate::spec::model::RangeExpr;

impl Variables<'_> {
    pub(super) fn expr(&mut self, expr: &Expr) -> String {
        match expr {
            Expr::Constant(value) => integer(*value),
            Expr::Variable(var) => self.operand(*var),
            Expr::Previous(var) => self.previous(*var),
            Expr::Cell(cell) => self.at_cell("cell", cell),
            Expr::Tally(tally) => {
                format!("{}.count({})", self.name(tally.table), integer(tally.value))
            }
            Expr::Apply(operator, operands) => {
                let [left, right] = &**operands;
                match spelling(*operator) {
                    Spelling::Infix(sign) => self.infix(left, sign, right),
                    Spelling::Call(name) => {
                        format!("{name}({}, {})", self.expr(left), self.expr(right))
                    }
                }
            }
        }
    }

    pub(super) fn range(&mut self, range: &RangeExpr) -> String {
        format!("Range({}, {})", self.expr(&range.low), self.expr(&range.high))
    }

    pub(super) fn condition(&mut self, condition: &Condition) -> String {
        match condition {
            Condition::Compare(Comparison { left, relation, right }) => {
                self.infix(left, relation_sign(*relation), right)
            }
            Condition::All(parts) => self.joined(parts, " && "),
            Condition::Any(parts) => self.joined(parts, " || "),
            Condition::Prime(number) => format!("is_prime({})", self.expr(number)),
            Condition::Reaches(Route { graph, from, to }) => {
                format!("{}.reaches({}, {})", graph_name(*graph), self.expr(from), self.expr(to))
            }
            Condition::CrossesGrid(route) => {
                let [from, to] = route.ends.each_ref().map(|end| match end {
                    GridPlace::Letter(letter) => format!("any_cell_with({letter})"),
                    GridPlace::Cell(cell) => format!("cell_at({})", self.at_cell("place_of", cell)),
                });
                format!("has_path({}, {from}, {to}, {})", self.name(route.table), route.wall)
            }
            Condition::FirstRound(var) => format!("!{}.is_defined", self.previous(*var)),
        }
    }

    /// The head of a loop over the values for which all its subscripts name a cell.
    pub(super) fn index_loop(&mut self, index: &FreeIndex) -> String {
        let lows = index.subscripts.iter().map(|subscript| 1 - subscript.offset);
        let first = integer(lows.fold(i32::MIN.into(), Int::max));
        let mut highs = Vec::new();
        for subscript in &index.subscripts {
            let table = self.name(subscript.table);
            let extent = match subscript.axis {
                Axis::Row => format!("{table}.rows"),
                Axis::Column => format!("{table}.columns"),
            };
            highs.push(match subscript.offset {
                0 => extent,
                offset @ ..0 => format!("{extent} + {}", integer(-offset)),
                offset => format!("{extent} - {}", integer(offset)),
            });
        }
        highs.dedup();
        let (name, highs) = (self.name(index.var), list(highs));
        format!("for ({name}.set({first}); {name} <= last_index({highs}); {name}.value++)")
    }

    fn at_cell(&mut self, method: &str, cell: &Cell) -> String {
        let (row, column) = (self.expr(&cell.row), self.expr(&cell.column));
        format!("{}.{method}({row}, {column})", self.name(cell.table))
    }

    fn infix(&mut self, left: &Expr, sign: &str, right: &Expr) -> String {
        let [first, second] = [left, right].map(|side| match side {
            Expr::Apply(operator, _) if matches!(spelling(*operator), Spelling::Infix(_)) => {
                format!("({})", self.expr(side))
            }
            _ => self.expr(side),
        });
        // Two bare constants would follow the arithmetic of C++.
        if left.constant().is_some() && right.constant().is_some() {
            format!("Number({first}) {sign} {second}")
        } else {
            format!("{first} {sign} {second}")
        }
    }

    fn joined(&mut self, parts: &[Condition], sign: &str) -> String {
        let texts = parts.iter().map(|part| {
            let text = self.condition(part);
            if parts.len() > 1 && is_compound(part) { format!("({text})") } else { text }
        });
        texts.collect::<Vec<_>>().join(sign)
    }
}

fn is_compound(condition: &Condition) -> bool {
    match condition {
        Condition::All(parts) | Condition::Any(parts) => {
            parts.len() > 1 || parts.iter().any(is_compound)
        }
        _ => false,
    }
}

enum Spelling {
    Infix(&'static str),
    Call(&'static str),
}

fn spelling(operator: Operator) -> Spelling {
    match operator {
        Operator::Add => Spelling::Infix("+"),
        Operator::Subtract => Spelling::Infix("-"),
        Operator::Multiply => Spelling::Infix("*"),
        Operator::Divide => Spelling::Infix("/"),
        Operator::Remainder => Spelling::Infix("%"),
        Operator::Power => Spelling::Call("power"),
        Operator::Min => Spelling::Call("minimum"),
        Operator::Max => Spelling::Call("maximum"),
    }
}

fn relation_sign(relation: Relation) -> &'static str {
    match relation {
        Relation::Less => "<",
        Relation::AtMost => "<=",
        Relation::Equal => "==",
        Relation::Unequal => "!=",
        Relation::AtLeast => ">=",
        Relation::Greater => ">",
    }
}
