//! The names by which the steps of a spec refer to its values.

/// A variable's number. Later declarations have higher numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct VarId(pub usize);

impl VarId {
    /// Holds the size that a generated input must not pass.
    pub(super) const SIZE_CAP: Self = Self(0);
}
