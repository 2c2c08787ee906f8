//! The commands, one file or folder each, and `grading` for what several of them share.
//!
//! Each is written once against the model of a problem. None prints: they emit events.

mod doctor;
mod export;
mod generate;
mod grade;
mod grading;
mod harden;
mod infer;
mod init;
mod input_file;
mod list;
mod merge;
mod mutation;
mod run;
mod sample;
mod saving;
mod search;
mod show;
mod solve;
mod strength;
mod stress;
mod validate;
mod verify;
mod watch;

pub(crate) use self::doctor::doctor;
pub(crate) use self::export::{ExportOptions, export};
pub(crate) use self::generate::{UpdateMode, UpdateOptions, generate};
pub(crate) use self::grade::{GradeOptions, SubmissionOptions, grade, grade_on_save};
pub(crate) use self::grading::RerunCommand;
pub(crate) use self::harden::{HardenOptions, harden};
pub(crate) use self::infer::{InferOptions, infer};
pub(crate) use self::init::{TemplateLanguage, init};
pub(crate) use self::list::list;
pub(crate) use self::merge::merge;
pub(crate) use self::mutation::MutationOptions;
pub(crate) use self::run::{RunOnceOptions, run_on_save, run_once};
pub(crate) use self::sample::{SampleOptions, sample};
pub(crate) use self::saving::make_room_for_document;
pub(crate) use self::search::{SearchOptions, search};
pub(crate) use self::show::read_scene;
pub(crate) use self::solve::solve;
pub(crate) use self::strength::{StrengthOptions, strength};
pub(crate) use self::stress::{Aid, StressOptions, stress, stress_on_save};
pub(crate) use self::validate::validate;
pub(crate) use self::verify::{VerifyOptions, verify};
