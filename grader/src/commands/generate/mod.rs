//! `generate`: brings a problem's data in line with its plan, or says where the two differ.

mod command;
mod folder;
mod make;
mod manifest;
mod plan;
mod planned;
mod remake;
mod suite;
mod surroundings;
mod update;

pub(crate) use self::command::{check_data, generate, generate_and_report, is_generated};
pub(crate) use self::folder::UpdateMode;
pub(crate) use self::planned::generator_dependencies;
pub(crate) use self::update::UpdateOptions;
