//! The result of judging: a verdict, and the points that a checker awarded.

use std::fmt;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub(crate) enum Verdict {
    Ac,
    Wa,
    Ole,
    Tle,
    Mle,
    #[serde(alias = "RTE")]
    Re,
    Ce,
    Je,
}

impl Verdict {
    /// Whether it only says that the program needs more time or memory.
    pub(crate) fn is_excess(self) -> bool {
        matches!(self, Self::Tle | Self::Mle)
    }

    /// As a package's graders and expected verdicts know it: they have no MLE or OLE.
    pub(crate) fn coarse(self) -> Self {
        if matches!(self, Self::Mle | Self::Ole) { Self::Re } else { self }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{self:?}").to_uppercase())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Points {
    Score(f64),
    /// A share of the case's maximum.
    Multiplier(f64),
}

impl fmt::Display for Points {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Score(1.0) => f.write_str("1 point"),
            Self::Score(score) => write!(f, "{score} points"),
            Self::Multiplier(share) => write!(f, "{}% of its points", (share * 1e6).round() / 1e4),
        }
    }
}
