//! Integer expressions over the values read so far.

use std::sync::Arc;

use super::env::Env;
use super::var::VarId;
use crate::interval::{Int, Interval};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
    Min,
    Max,
}

impl Operator {
    /// `None` on overflow, a division by zero or a negative exponent.
    fn apply(self, left: Int, right: Int) -> Option<Int> {
        match self {
            Self::Add => left.checked_add(right),
            Self::Subtract => left.checked_sub(right),
            Self::Multiply => left.checked_mul(right),
            Self::Divide => left.checked_div_euclid(right),
            Self::Remainder => left.checked_rem_euclid(right),
            Self::Power => left.checked_pow(right.try_into().ok()?),
            Self::Min => Some(left.min(right)),
            Self::Max => Some(left.max(right)),
        }
    }

    /// Holds every result for operands in these intervals; `None` if one may overflow.
    fn bound(self, left: Interval, right: Interval) -> Option<Interval> {
        let corners = |rights: &[Int]| {
            let results = |&right| [left.low, left.high].map(|left| self.apply(left, right));
            let results: Option<Vec<_>> = rights.iter().flat_map(results).collect();
            Interval::around(results?)
        };
        match self {
            Self::Remainder => Some(Interval::new(0, (right.magnitude() - 1).max(0))),
            Self::Divide => {
                let mut divisors = vec![right.low, right.high, -1, 1];
                divisors.retain(|&divisor| divisor != 0 && right.contains(divisor));
                corners(&divisors)
            }
            Self::Power if left.low < 0 => {
                let largest = self.apply(left.magnitude(), right.high)?;
                Some(Interval::new(-largest, largest))
            }
            Self::Power => corners(&[right.low.max(0), right.high]),
            _ => corners(&[right.low, right.high]),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Expr {
    Constant(Int),
    Variable(VarId),
    Apply(Operator, Box<[Expr; 2]>),
    Cell(Box<Cell>),
    Tally(Box<Tally>),
    /// The variable's value in the round before this one.
    Previous(VarId),
}

/// How many cells of a table hold one value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Tally {
    pub table: VarId,
    pub value: Int,
    /// No table has more cells.
    pub most: Int,
}

impl Tally {
    #[inline(never)]
    pub(super) fn eval(&self, env: &Env) -> Option<Int> {
        env.tally(self.table, self.value)
    }
}

/// One cell of a table. Rows and columns are counted from 1.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Cell {
    pub table: VarId,
    pub row: Expr,
    pub column: Expr,
    /// For a string or a grid, its alphabet: a letter stands for its ASCII code.
    pub letters: Option<Arc<[u8]>>,
    /// Holds what it can stand for.
    pub range: Interval,
}

impl Cell {
    /// Its place among the table's cells; `None` if the table has no such cell.
    pub(super) fn position(&self, env: &Env) -> Option<usize> {
        let cells = env.table(self.table)?;
        let within = |subscript: &Expr, extent| {
            usize::try_from(subscript.eval(env)?.checked_sub(1)?).ok().filter(|&at| at < extent)
        };
        Some(within(&self.row, cells.rows)? * cells.columns + within(&self.column, cells.columns)?)
    }

    #[inline(never)]
    fn eval(&self, env: &Env) -> Option<Int> {
        let value = env.table(self.table)?.values[self.position(env)?];
        match &self.letters {
            Some(letters) => letters.get(value as usize).map(|&letter| letter.into()),
            None => Some(value),
        }
    }
}

impl From<Int> for Expr {
    fn from(value: Int) -> Self {
        Self::Constant(value)
    }
}

impl From<VarId> for Expr {
    fn from(var: VarId) -> Self {
        Self::Variable(var)
    }
}

impl From<&Expr> for Expr {
    fn from(expr: &Expr) -> Self {
        expr.clone()
    }
}

impl Expr {
    /// `self operator right`, folded where that is simple.
    pub(super) fn combine(&self, operator: Operator, right: impl Into<Self>) -> Self {
        let right = right.into();
        let constants = self.constant().zip(right.constant());
        if let Some(value) = constants.and_then(|(left, right)| operator.apply(left, right)) {
            return Self::Constant(value);
        }
        match (operator, right.constant()) {
            (Operator::Add | Operator::Subtract, Some(0))
            | (Operator::Multiply | Operator::Divide, Some(1)) => self.clone(),
            _ => Self::Apply(operator, Box::new([self.clone(), right])),
        }
    }

    pub(super) fn negated(&self) -> Self {
        Self::Constant(0).combine(Operator::Subtract, self)
    }

    pub(super) fn constant(&self) -> Option<Int> {
        match self {
            Self::Constant(value) => Some(*value),
            _ => None,
        }
    }

    /// `None` where the arithmetic is undefined.
    #[inline]
    pub(super) fn eval(&self, env: &Env) -> Option<Int> {
        #[inline(never)]
        fn apply(operator: Operator, [left, right]: &[Expr; 2], env: &Env) -> Option<Int> {
            operator.apply(left.eval(env)?, right.eval(env)?)
        }
        match self {
            Self::Constant(value) => Some(*value),
            Self::Variable(var) => Some(env[*var]),
            Self::Apply(operator, operands) => apply(*operator, operands, env),
            Self::Cell(cell) => cell.eval(env),
            Self::Tally(tally) => tally.eval(env),
            Self::Previous(var) => env.previous(*var),
        }
    }

    /// Holds every value that it can take; `None` if it may overflow or is never defined.
    pub(super) fn bound(&self, range_of: &impl Fn(VarId) -> Interval) -> Option<Interval> {
        match self {
            Self::Constant(value) => Some(Interval::new(*value, *value)),
            Self::Variable(var) | Self::Previous(var) => Some(range_of(*var)),
            Self::Cell(cell) => Some(cell.range),
            Self::Tally(tally) => Some(Interval::new(0, tally.most)),
            Self::Apply(operator, operands) => {
                operator.bound(operands[0].bound(range_of)?, operands[1].bound(range_of)?)
            }
        }
    }

    /// Itself and every expression inside it.
    pub(super) fn terms(&self) -> Vec<&Self> {
        let inner = match self {
            Self::Apply(_, operands) => [operands[0].terms(), operands[1].terms()].concat(),
            Self::Cell(cell) => [cell.row.terms(), cell.column.terms()].concat(),
            _ => Vec::new(),
        };
        [self].into_iter().chain(inner).collect()
    }

    /// The variable or the table that this term itself names.
    pub(super) fn variable(&self) -> Option<VarId> {
        match self {
            Self::Variable(var) => Some(*var),
            _ => self.table(),
        }
    }

    /// The table whose cells this term itself looks at.
    pub(super) fn table(&self) -> Option<VarId> {
        match self {
            Self::Cell(cell) => Some(cell.table),
            Self::Tally(tally) => Some(tally.table),
            _ => None,
        }
    }

    pub(super) fn cell(&self) -> Option<&Cell> {
        match self {
            Self::Cell(cell) => Some(cell),
            _ => None,
        }
    }

    /// The variables that it mentions, earliest first.
    pub(super) fn variables(&self) -> Vec<VarId> {
        in_order(self.terms().into_iter().filter_map(Self::variable))
    }

    /// The variable, if this is one plus or minus a constant.
    pub(super) fn shifted_variable(&self) -> Option<VarId> {
        match self {
            Self::Variable(var) => Some(*var),
            Self::Apply(Operator::Add | Operator::Subtract, operands) => {
                operands[1].constant().and(operands[0].shifted_variable())
            }
            _ => None,
        }
    }

    /// A copy in which `value_of` fixes some variables.
    pub(super) fn substitute(&self, value_of: &impl Fn(VarId) -> Option<Int>) -> Self {
        match self {
            Self::Constant(_) | Self::Previous(_) | Self::Tally(_) => self.clone(),
            Self::Cell(cell) => Self::Cell(Box::new(Cell {
                row: cell.row.substitute(value_of),
                column: cell.column.substitute(value_of),
                letters: cell.letters.clone(),
                ..**cell
            })),
            Self::Variable(var) => value_of(*var).map_or(self.clone(), Self::Constant),
            Self::Apply(operator, operands) => {
                let [left, right] = &**operands;
                left.substitute(value_of).combine(*operator, right.substitute(value_of))
            }
        }
    }
}

pub(super) fn in_order(variables: impl Iterator<Item = VarId>) -> Vec<VarId> {
    let mut variables: Vec<_> = variables.collect();
    variables.sort_unstable();
    variables.dedup();
    variables
}
