//! Conditions over the values read so far.

use std::cmp::Ordering;

use super::env::Env;
use super::expr::{Expr, Operator, in_order};
use super::grid_route::GridRoute;
use super::order::{SortOrder, Trend};
use super::var::VarId;
use crate::interval::Int;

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
    /// What it becomes when its two sides are swapped.
    pub(super) fn mirrored(self) -> Self {
        match self {
            Self::Less => Self::Greater,
            Self::AtMost => Self::AtLeast,
            Self::AtLeast => Self::AtMost,
            Self::Greater => Self::Less,
            Self::Equal | Self::Unequal => self,
        }
    }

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
    Prime(Expr),
    Reaches(Route),
    CrossesGrid(Box<GridRoute>),
    /// The repeat that holds this variable is in its first round.
    FirstRound(VarId),
}

/// A path that a graph must have.
#[derive(Clone, Debug)]
pub(super) struct Route {
    /// The first end of the graph's edges, which stands for the graph.
    pub graph: VarId,
    pub from: Expr,
    pub to: Expr,
}

impl Route {
    fn exists(&self, env: &Env) -> Option<bool> {
        Some(env.graph(self.graph)?.reaches(self.from.eval(env)?, self.to.eval(env)?))
    }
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
            Self::Prime(number) => (number.eval(env).and_then(|number| number.try_into().ok()))
                .is_some_and(primal_check::miller_rabin),
            Self::Reaches(route) => route.exists(env) == Some(true),
            Self::CrossesGrid(route) => route.exists(env),
            Self::FirstRound(var) => env.previous(*var).is_none(),
        }
    }

    /// The expressions that it is made of, with all their parts.
    pub(super) fn terms(&self) -> Vec<&Expr> {
        match self {
            Self::Compare(Comparison { left, right, .. })
            | Self::Reaches(Route { from: left, to: right, .. }) => {
                [left.terms(), right.terms()].concat()
            }
            Self::All(parts) | Self::Any(parts) => parts.iter().flat_map(Self::terms).collect(),
            Self::Prime(number) => number.terms(),
            Self::CrossesGrid(_) | Self::FirstRound(_) => Vec::new(),
        }
    }

    /// Which way it pushes the later of two neighbours, if it is one comparison with only the earlier
    /// on one side.
    pub(super) fn trend(&self, is_earlier: impl Fn(&Expr) -> bool) -> Trend {
        let (left, relation, right) = match self {
            Self::All(links) if links.len() == 1 => return links[0].trend(is_earlier),
            Self::Compare(Comparison { left, relation, right }) => (left, *relation, right),
            _ => return Trend::Unknown,
        };
        // A side that also subtracts another value may push either way.
        let has_earlier = |side: &Expr| {
            let values: Vec<_> = side
                .terms()
                .into_iter()
                .filter(|it| it.cell().is_some() || matches!(it, Expr::Previous(_)))
                .collect();
            !values.is_empty()
                && values.into_iter().all(&is_earlier)
                && !matches!(side, Expr::Apply(Operator::Subtract | Operator::Max, parts) if parts[1].constant().is_none())
        };
        let relation = match [left, right].map(has_earlier) {
            [true, false] => relation,
            [false, true] => relation.mirrored(),
            _ => return Trend::Unknown,
        };
        match relation {
            Relation::Less | Relation::AtMost => Trend::Known(SortOrder::Ascending),
            Relation::Greater | Relation::AtLeast => Trend::Known(SortOrder::Descending),
            Relation::Equal | Relation::Unequal => Trend::Unknown,
        }
    }

    /// The variables that it mentions, earliest first.
    pub(super) fn variables(&self) -> Vec<VarId> {
        in_order(self.terms().into_iter().filter_map(Expr::variable))
    }

    /// A copy in which `value_of` fixes some variables.
    pub(super) fn substitute(&self, value_of: &impl Fn(VarId) -> Option<Int>) -> Self {
        let each = |parts: &[Self]| parts.iter().map(|part| part.substitute(value_of)).collect();
        match self {
            Self::Compare(Comparison { left, relation, right }) => Self::Compare(Comparison {
                left: left.substitute(value_of),
                relation: *relation,
                right: right.substitute(value_of),
            }),
            Self::All(parts) => Self::All(each(parts)),
            Self::Any(parts) => Self::Any(each(parts)),
            Self::Prime(number) => Self::Prime(number.substitute(value_of)),
            Self::Reaches(Route { graph, from, to }) => Self::Reaches(Route {
                graph: *graph,
                from: from.substitute(value_of),
                to: to.substitute(value_of),
            }),
            Self::CrossesGrid(_) | Self::FirstRound(_) => self.clone(),
        }
    }
}
