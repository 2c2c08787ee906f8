//! `grade`: runs submissions over a problem's cases, once or on every save.

mod command;
mod select;
mod submissions;

pub(crate) use self::command::{GradeOptions, grade, grade_on_save};
pub(crate) use self::submissions::SubmissionOptions;
