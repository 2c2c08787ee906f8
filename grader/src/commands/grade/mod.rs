//! `grade`: runs submissions over a problem's cases, once or on every save.

mod command;
mod select;
mod submissions;
mod watch;

pub(crate) use self::command::{GradeOptions, grade};
pub(crate) use self::submissions::SubmissionOptions;
pub(crate) use self::watch::grade_on_save;
