//! The names of warnings, by which a configuration allows them.

use std::fmt;

use serde::{Deserialize, Serialize};

/// Users store these names, so none is ever renamed or removed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum WarningKind {
    UnknownKey,
    IrregularSetting,
    IrregularData,
    MissingStatement,
    MissingValidator,
    MissingSecretCase,
    MissingAccepted,
    MissingAnswer,
    Unsupported,
    SkippedProgram,
    SuspectGenerator,
    UnplannedCase,
    UnreachedBound,
    DuplicateInput,
    LaxValidator,
    LaxChecker,
    UnjudgedSubmission,
    LooseVerdict,
    TightLimit,
    NarrowTimeout,
    NothingToMutate,
}

impl fmt::Display for WarningKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}
