//! Tests of the `countercase` binary, as its users run it.

mod architecture;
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
mod public_api;
mod release;
mod scoring;
mod specs;
mod stress;
mod support;
mod verdicts;
mod verify;
#[cfg(target_os = "linux")]
mod warm;
