//! Which bounds of a spec its cases touch.

use super::model::{Model, RangeId};
use crate::interval::Interval;

/// The bounds that some inputs reach. It means something only to the spec that made it.
#[derive(Clone, Debug, Default)]
pub struct BoundsReached(Vec<SidesReached>);

/// Which ends of one range are reached.
#[derive(Clone, Copy, Debug, Default)]
struct SidesReached {
    lower: bool,
    upper: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Side {
    Lower,
    Upper,
}

/// One end of one range.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Bound {
    pub range: RangeId,
    pub side: Side,
}

impl BoundsReached {
    /// Adds what other inputs reach.
    pub fn merge(&mut self, other: &Self) {
        self.0.resize(self.0.len().max(other.0.len()), SidesReached::default());
        for (own, other) in self.0.iter_mut().zip(&other.0) {
            own.lower |= other.lower;
            own.upper |= other.upper;
        }
    }

    pub(super) fn none(model: &Model) -> Self {
        Self(vec![SidesReached::default(); model.labels.len()])
    }

    /// Notes values from `seen.low` to `seen.high` where `id` allowed `range`.
    #[inline]
    pub(super) fn note(&mut self, id: RangeId, range: Interval, seen: Interval) {
        let SidesReached { lower, upper } = &mut self.0[id.0];
        *lower |= seen.low == range.low;
        *upper |= seen.high == range.high;
    }

    pub(super) fn has(&self, bound: Bound) -> bool {
        let sides = self.0.get(bound.range.0);
        sides.is_some_and(|sides| match bound.side {
            Side::Lower => sides.lower,
            Side::Upper => sides.upper,
        })
    }

    /// The bounds that a suite should reach and these inputs do not, in the order of the spec.
    pub(super) fn missing(&self, model: &Model) -> Vec<Bound> {
        let ids = (0..model.labels.len()).map(RangeId);
        let bounds =
            ids.flat_map(|range| [Side::Lower, Side::Upper].map(|side| Bound { range, side }));
        bounds.filter(|&bound| bound.text(model).is_some() && !self.has(bound)).collect()
    }
}

impl Side {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Lower => "lower",
            Self::Upper => "upper",
        }
    }
}

impl Bound {
    fn text(self, model: &Model) -> Option<&str> {
        let label = &model.labels[self.range.0];
        match self.side {
            Side::Lower => label.low.as_deref(),
            Side::Upper => label.high.as_deref(),
        }
    }

    pub(super) fn unreached(self, model: &Model) -> UnreachedBound {
        let label = &model.labels[self.range.0];
        let bound = self.text(model).unwrap_or_default();

        let name = format!("{} at its {} bound", label.subject, self.side.name());
        let cause = format!("no case has {name}, {bound}");
        UnreachedBound { line: label.line, name, cause }
    }
}

/// A bound that no input reaches. It serves the grader, and is not part of the promised interface.
#[doc(hidden)]
#[derive(Debug)]
pub struct UnreachedBound {
    pub line: usize,
    /// Such as "`n` at its upper bound".
    pub name: String,
    cause: String,
}

impl std::fmt::Display for UnreachedBound {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "line {}: {}", self.line, self.cause)
    }
}
