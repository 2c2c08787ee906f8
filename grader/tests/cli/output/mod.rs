//! Snapshots of everything that the commands print and report.
//!
//! They lie in `../snapshots/`. After a change that is meant, `INSTA_UPDATE=always cargo test` writes
//! them again; read the diff before committing it.

mod errors;
mod export;
mod generate;
mod grade;
mod info;
mod inputs;
mod problems;
mod stress;
mod verify;
