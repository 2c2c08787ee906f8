//! `generate`: brings a problem's data in line with its plan, or says where the two differ.

mod command;
mod folder;
mod include;
mod listed;
mod made;
mod make;
mod manifest;
mod plan;
mod planned;
mod remake;
mod set;
mod suite;
mod surroundings;
mod update;

pub(crate) use self::command::{
    check_data, generate, generate_and_report, open_with_data, with_data,
};
pub(crate) use self::folder::UpdateMode;
pub(crate) use self::planned::generator_dependencies;
pub(crate) use self::update::{UpdateOptions, is_generated};
