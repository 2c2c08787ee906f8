//! Tests of the `countercase` binary, as its users run it.

mod architecture;
mod bapctools;
mod builtin;
mod ci;
mod confinement;
mod consistency;
mod culprits;
mod explanations;
mod export;
mod first_command;
mod generate;
mod grade;
#[cfg(target_os = "linux")]
mod guidance;
mod imports;
mod interruption;
mod languages;
mod machine;
mod manual;
mod mutants;
mod output;
mod packages;
mod pictures;
mod polygon;
mod public_api;
mod release;
mod same_problem;
mod scoring;
mod sets;
mod specs;
mod stress;
mod subtasks;
mod support;
mod verdicts;
mod verify;
#[cfg(target_os = "linux")]
mod warm;
