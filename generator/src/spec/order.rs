//! Rising and falling values.

use std::cmp::Ordering;

use crate::interval::Int;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum SortOrder {
    Ascending,
    Descending,
}

impl SortOrder {
    /// `Less` if `first` belongs before `second`.
    pub(super) fn compare<T: Ord>(self, first: &T, second: &T) -> Ordering {
        match self {
            Self::Ascending => first.cmp(second),
            Self::Descending => second.cmp(first),
        }
    }

    pub(super) fn sort(self, values: &mut [Int]) {
        values.sort_unstable();
        if self == Self::Descending {
            values.reverse();
        }
    }
}

/// Which way a rule pushes a value from one round or cell to the next. Values drawn freely would soon
/// leave the later ones no room, so they are drawn in that order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Trend {
    Known(SortOrder),
    /// An order is tried only once free values have failed.
    Unknown,
}
