//! How an error names a rule of the spec.

/// A rule of the spec, which the error names when no input can be found.
#[derive(Clone, Copy, Debug)]
pub(super) struct Constraint {
    /// Its offset in the source.
    pub at: usize,
    /// Completes "found no input in which ".
    pub rule: &'static str,
}
