//! Integer expressions and conditions over the values read so far.

use std::cmp::Ordering;
use std::ops::{Index, IndexMut};

use crate::interval::{Int, Interval};

/// A variable's number. Later declarations have higher numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct VarId(pub usize);

impl VarId {
    /// Holds the size that a generated input must not pass.
    pub(super) const SIZE_CAP: Self = Self(0);
}

/// The latest value of each variable.
pub(super) struct Env(Vec<Int>);

impl Env {
    /// Every variable starts very high, so that a cap or an allowance that is never set limits
    /// nothing.
    pub(super) fn new(variables: usize) -> Self {
        Self(vec![1 << 100; variables])
    }

    pub(super) fn values_of(&self, variables: &[VarId]) -> Vec<Int> {
        variables.iter().map(|&var| self[var]).collect()
    }
}

impl Index<VarId> for Env {
    type Output = Int;

    fn index(&self, var: VarId) -> &Int {
        &self.0[var.0]
    }
}

impl IndexMut<VarId> for Env {
    fn index_mut(&mut self, var: VarId) -> &mut Int {
        &mut self.0[var.0]
    }
}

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
        }
    }

    /// Holds every value that it can take; `None` if it may overflow or is never defined.
    pub(super) fn bound(&self, range_of: &impl Fn(VarId) -> Interval) -> Option<Interval> {
        match self {
            Self::Constant(value) => Some(Interval::new(*value, *value)),
            Self::Variable(var) => Some(range_of(*var)),
            Self::Apply(operator, operands) => {
                operator.bound(operands[0].bound(range_of)?, operands[1].bound(range_of)?)
            }
        }
    }

    /// The variables that it mentions, earliest first.
    pub(super) fn variables(&self) -> Vec<VarId> {
        match self {
            Self::Constant(_) => Vec::new(),
            Self::Variable(var) => vec![*var],
            Self::Apply(_, operands) => in_order(operands.iter().flat_map(Self::variables)),
        }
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
            Self::Constant(_) => self.clone(),
            Self::Variable(var) => value_of(*var).map_or(self.clone(), Self::Constant),
            Self::Apply(operator, operands) => {
                let [left, right] = &**operands;
                left.substitute(value_of).combine(*operator, right.substitute(value_of))
            }
        }
    }
}

fn in_order(variables: impl Iterator<Item = VarId>) -> Vec<VarId> {
    let mut variables: Vec<_> = variables.collect();
    variables.sort_unstable();
    variables.dedup();
    variables
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Relation {
    Less,
    AtMost,
    Equal,
    Unequal,
    AtLeast,
    Greater,
}

impl Relation {
    pub(super) fn admits(self, ordering: Ordering) -> bool {
        match self {
            Self::Less => ordering.is_lt(),
            Self::AtMost => ordering.is_le(),
            Self::Equal => ordering.is_eq(),
            Self::Unequal => ordering.is_ne(),
            Self::AtLeast => ordering.is_ge(),
            Self::Greater => ordering.is_gt(),
        }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Comparison {
    pub left: Expr,
    pub relation: Relation,
    pub right: Expr,
}

impl Comparison {
    /// The left side minus the right.
    pub(super) fn gap(&self, env: &Env) -> Option<Int> {
        Some(self.left.eval(env)?.saturating_sub(self.right.eval(env)?))
    }

    /// An undefined comparison does not hold.
    pub(super) fn holds(&self, env: &Env) -> bool {
        let gap = self.gap(env);
        gap.is_some_and(|gap| self.relation.admits(gap.cmp(&0)))
    }
}

#[derive(Clone, Debug)]
pub(super) enum Condition {
    Compare(Comparison),
    All(Vec<Condition>),
    Any(Vec<Condition>),
}

impl Condition {
    pub(super) fn at_most(left: impl Into<Expr>, right: impl Into<Expr>) -> Self {
        Self::Compare(Comparison {
            left: left.into(),
            relation: Relation::AtMost,
            right: right.into(),
        })
    }

    pub(super) fn holds(&self, env: &Env) -> bool {
        match self {
            Self::Compare(comparison) => comparison.holds(env),
            Self::All(parts) => parts.iter().all(|part| part.holds(env)),
            Self::Any(parts) => parts.iter().any(|part| part.holds(env)),
        }
    }

    /// The variables that it mentions, earliest first.
    pub(super) fn variables(&self) -> Vec<VarId> {
        match self {
            Self::Compare(Comparison { left, right, .. }) => {
                in_order([left, right].into_iter().flat_map(Expr::variables))
            }
            Self::All(parts) | Self::Any(parts) => in_order(parts.iter().flat_map(Self::variables)),
        }
    }
}
