//! How an output is compared with the answer when the problem has no checker.

use crate::util::{Result, refuse};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Comparison {
    pub(crate) ignore_case: bool,
    /// Every run of whitespace must be the same too.
    pub(crate) space_sensitive: bool,
    pub(crate) absolute: Option<f64>,
    pub(crate) relative: Option<f64>,
}

impl Comparison {
    pub(crate) const EXACT: Self =
        Self { ignore_case: false, space_sensitive: true, absolute: None, relative: None };

    pub(crate) fn with_tolerance(self, tolerance: f64) -> Self {
        Self { absolute: Some(tolerance), relative: Some(tolerance), ..self }
    }

    /// Refuses a tolerance that cannot have been meant.
    pub(crate) fn checked(self) -> Result<Self> {
        let relative = self.relative.filter(|tolerance| !(0.0..1.0).contains(tolerance));
        match relative.or(self.absolute.filter(|tolerance| !(0.0..=10.0).contains(tolerance))) {
            Some(absurd) if absurd > 1.0 && absurd.is_finite() => refuse!(
                "a tolerance of {absurd:e} accepts nearly anything; did you mean {:e}?",
                absurd.recip()
            ),
            Some(absurd) => refuse!("a tolerance must be at least 0 and less than 1, not {absurd}"),
            None => Ok(self),
        }
    }
}
