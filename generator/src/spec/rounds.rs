//! Rules that relate the rounds of a repeat to each other.

use super::order::SortOrder;
use super::var::VarId;

#[derive(Debug)]
pub(super) struct RoundRule {
    pub kind: RoundRuleKind,
    /// The values of each round that it is about.
    pub key: Vec<VarId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum RoundRuleKind {
    Distinct,
    Ordered(SortOrder),
    /// The rounds are the corners of a strictly convex polygon, anticlockwise.
    Convex,
    Noncollinear,
}

impl RoundRuleKind {
    /// Completes a sentence about the values of the round that breaks it.
    pub(super) fn complaint(self) -> &'static str {
        match self {
            Self::Distinct => "came before, but must be new",
            Self::Ordered(_) => "is out of order",
            Self::Convex => "is not the corner of a convex polygon",
            Self::Noncollinear => "is in a line with two earlier points, or repeats one",
        }
    }
}
