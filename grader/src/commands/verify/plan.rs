//! Checks that the stored data is what the plan gives.

use super::hashed::HashedData;
use crate::build::parse_invocation;
use crate::commands::generate::{check_data, generator_dependencies};
use crate::judge::JuryProgram;
use crate::model::{Finding, PlannedInput};
use crate::util::{Digest, MANIFEST_FILE, Result};

pub(super) fn check_against_plan(data: &HashedData<'_>) -> Result<Vec<Finding>> {
    let (judge, problem) = (data.judge, &data.judge.problem);
    // `generate` itself knows whether anything has changed since it last went through such a plan.
    if problem.plan.list.is_some() {
        return Ok(check_data(judge)?.findings);
    }
    let mut key = data.validating_key("plan").and(data.reference_digest()?);
    let mut sources = vec![problem.plan.file.clone(), problem.base().join(MANIFEST_FILE)];
    for entry in &problem.plan.entries {
        match &entry.input {
            Ok(PlannedInput::File(path)) => sources.push(path.clone()),
            // A command that cannot be read is reported by the check itself, with its line.
            Ok(PlannedInput::Command(command))
                if let Ok(command) = parse_invocation(command, problem.base()) =>
            {
                key = key.and(generator_dependencies(judge, entry, &command)?);
                let generator = JuryProgram::new(
                    &judge.build,
                    "generator",
                    command,
                    problem.limits.producing(),
                );
                key = key.and(&generator.built()?.key);
            }
            _ => {}
        }
    }
    let key = key.all(sources.iter().map(|path| Digest::of_file(path).unwrap_or_default()));
    judge.context().cached(key, || Ok(check_data(judge)?.findings))
}
