//! The programs under `submissions/`, and what their folders and `submissions.yaml` expect of them.

mod folders;
mod read;
mod rule;

pub(super) use self::folders::Convention;
pub(super) use self::read::read_submissions;
