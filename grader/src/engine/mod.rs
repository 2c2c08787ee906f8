//! The commands' work, each written once against [`crate::problem::Problem`]. Nothing here prints.

mod diagnose;
pub(crate) mod export;
pub(crate) mod generate;
pub(crate) mod generator;
pub(crate) mod grade;
pub(crate) mod init;
mod judge;
mod judged;
mod jury;
pub(crate) mod merge;
pub(crate) mod replay;
mod score;
pub(crate) mod strength;
pub(crate) mod stress;
pub(crate) mod verify;
