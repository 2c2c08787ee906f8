//! How much a stress test has covered, and whether that is enough to call it a pass.

use serde::{Deserialize, Serialize};

/// A share below one in this many is too small.
const FEW: u64 = 10;

/// What says whether an output is right.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum OutputCheck {
    #[default]
    Reference,
    Interactor,
    /// With no reference.
    Checker,
    None,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Coverage {
    pub(crate) output_check: OutputCheck,
    /// The runs whose output was held against an answer, or judged by an interactor.
    pub(crate) compared: u64,
    /// The inputs that a validator or the reference refused. They are not among the runs.
    pub(crate) rejected: u64,
    /// Of the inputs that were run; `None` if none of them has a size.
    pub(crate) largest_size: Option<u64>,
    pub(crate) largest_bytes: u64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) largest_rejected_size: Option<u64>,
    /// Both programs disagree with a stored answer, which was taken for an old output.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) overruled_an_answer: bool,
    /// A warm run failed, and cold runs on its input did not.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) has_unconfirmed_failure: bool,
}

impl Coverage {
    /// Adds another shard's.
    pub(crate) fn join(self, other: Self) -> Self {
        Self {
            output_check: self.output_check,
            compared: self.compared.saturating_add(other.compared),
            rejected: self.rejected.saturating_add(other.rejected),
            largest_size: self.largest_size.max(other.largest_size),
            largest_bytes: self.largest_bytes.max(other.largest_bytes),
            largest_rejected_size: self.largest_rejected_size.max(other.largest_rejected_size),
            overruled_an_answer: self.overruled_an_answer || other.overruled_an_answer,
            has_unconfirmed_failure: self.has_unconfirmed_failure || other.has_unconfirmed_failure,
        }
    }

    /// Why `runs` without a failure say little, if they do.
    pub(crate) fn weakness(&self, runs: u64) -> Option<String> {
        let Self { compared, rejected, .. } = *self;
        if self.overruled_an_answer {
            return Some(
                "the submission and the reference both disagree with a stored answer".into(),
            );
        }
        if self.has_unconfirmed_failure {
            return Some("one failure could not be repeated, so a program may be flaky".into());
        }
        let tried = runs.saturating_add(rejected);
        if runs.saturating_mul(FEW) < tried {
            return Some(format!("{rejected} of {tried} inputs were rejected"));
        }
        if let (Some(size), Some(refused)) = (self.largest_size, self.largest_rejected_size)
            && size.saturating_mul(FEW) < refused
        {
            return Some(format!("every input from size {} to {refused} was rejected", size + 1));
        }
        (self.output_check == OutputCheck::Reference && compared.saturating_mul(FEW) < runs)
            .then(|| format!("the reference answered only {compared} of {runs} inputs in time"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_search_is_weak_if_few_inputs_or_no_large_ones_got_through() {
        let sound = Coverage { compared: 100, largest_size: Some(50), ..Coverage::default() };
        let weakness = |coverage: Coverage| coverage.weakness(100);
        assert_eq!(weakness(Coverage { rejected: 900, ..sound }), None);
        assert_eq!(
            weakness(Coverage { rejected: 901, ..sound }).unwrap(),
            "901 of 1001 inputs were rejected"
        );
        assert_eq!(
            weakness(Coverage { rejected: 20, largest_rejected_size: Some(999), ..sound }).unwrap(),
            "every input from size 51 to 999 was rejected"
        );
        assert!(weakness(Coverage { compared: 9, ..sound }).is_some());
        let unchecked = Coverage { compared: 0, output_check: OutputCheck::None, ..sound };
        assert_eq!(weakness(unchecked), None);
    }
}
