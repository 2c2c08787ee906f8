//! A condition after `where`, which may stand for one condition on each cell of a table.

use super::condition::Condition;
use super::constraint::Constraint;
use super::env::Env;
use super::var::VarId;
use crate::interval::{Int, Interval};

#[derive(Clone, Debug)]
pub(super) struct Check {
    pub condition: Condition,
    /// It must hold for every value of these. There are at most two.
    pub indices: Vec<FreeIndex>,
    /// As the spec has it, quoted.
    pub text: String,
    /// The values worth showing when it fails.
    pub shown: Vec<VarId>,
    pub constraint: Constraint,
}

/// An `i` or a `j`. It takes each value for which all its subscripts name a cell.
#[derive(Clone, Debug)]
pub(super) struct FreeIndex {
    pub var: VarId,
    pub subscripts: Vec<Subscript>,
}

/// The index plus `offset`, as a row or a column of `table`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Subscript {
    pub table: VarId,
    pub axis: Axis,
    pub offset: Int,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Axis {
    Row,
    Column,
}

/// A value for each of a check's indices.
pub(super) type IndexValues = [i32; 2];

impl FreeIndex {
    fn range(&self, env: &Env) -> Interval {
        let widest = Interval::new(i32::MIN.into(), i32::MAX.into());
        self.subscripts.iter().fold(widest, |range, &Subscript { table, axis, offset }| {
            let extent = env.table(table).map_or(0, |cells| match axis {
                Axis::Row => cells.rows,
                Axis::Column => cells.columns,
            });
            Interval::new(range.low.max(1 - offset), range.high.min(extent as Int - offset))
        })
    }
}

impl Check {
    /// Every combination of its indices; without indices, one.
    pub(super) fn instances(&self, env: &Env) -> impl Iterator<Item = IndexValues> + use<> {
        let [first, second] = [0, 1].map(|which| {
            self.indices.get(which).map_or(Interval::new(0, 0), |index| index.range(env))
        });
        (first.low..=first.high)
            .flat_map(move |i| (second.low..=second.high).map(move |j| [i as i32, j as i32]))
    }

    pub(super) fn select(&self, values: IndexValues, env: &mut Env) {
        for (index, value) in self.indices.iter().zip(values) {
            env[index.var] = value.into();
        }
    }

    /// If it does not, the indices are left where it fails.
    #[inline]
    pub(super) fn holds(&self, env: &mut Env) -> bool {
        if self.indices.is_empty() {
            return self.condition.holds(env);
        }
        self.instances(env).all(|values| {
            self.select(values, env);
            self.condition.holds(env)
        })
    }
}
