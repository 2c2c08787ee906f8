//! The versions of the format, and the names that differ between them.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Version {
    Legacy,
    /// 2025-09, and its drafts.
    V2025,
}

impl Version {
    pub(crate) fn other(self) -> Self {
        match self {
            Self::Legacy => Self::V2025,
            Self::V2025 => Self::Legacy,
        }
    }

    pub(crate) fn group_file(self) -> &'static str {
        match self {
            Self::Legacy => "testdata.yaml",
            Self::V2025 => "test_group.yaml",
        }
    }

    pub(crate) fn statement_folder(self) -> &'static str {
        match self {
            Self::Legacy => "problem_statement",
            Self::V2025 => "statement",
        }
    }

    pub(crate) fn output_validator_folder(self) -> &'static str {
        match self {
            Self::Legacy => "output_validators",
            Self::V2025 => "output_validator",
        }
    }
}
