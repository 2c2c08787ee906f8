//! The fields by which every report names its problem.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct ProblemName {
    pub(crate) problem: String,
    /// The built-in problem whose pictures apply.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) builtin: Option<String>,
}
