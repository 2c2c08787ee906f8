//! The programs under `submissions/`, and what their folders and `submissions.yaml` expect of them.

mod annotation;
mod folders;
mod read;
mod rule;

pub(super) use self::folders::{Convention, folder_names, folder_rule};
pub(super) use self::read::{read_submissions, submission_with};
pub(super) use self::rule::{ANY, Rule};
