//! Checks that the stored data is what the plan gives.

use super::hashed::HashedData;
use crate::build::parse_invocation;
use crate::commands::generate::{check_data, generator_dependencies};
use crate::judge::{JuryProgram, ListedPrograms};
use crate::model::{Finding, PlannedInput};
use crate::util::{Digest, MANIFEST_FILE, Result, pool};

pub(super) fn check_against_plan(data: &HashedData<'_>) -> Result<Vec<Finding>> {
    let (judge, problem) = (data.judge, &data.judge.problem);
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
    if problem.plan.list.is_some() {
        key = key.and(&*judge.build.folder_digest);
        // One that cannot be built is reported by the check itself, if the data needs it.
        let programs = ListedPrograms::new(judge);
        let needed = programs
            .all()
            .filter(|_| !problem.plan.list.iter().flatten().any(|list| list.keeps_shipped));
        let mut builds = pool::map(needed, |program| {
            Ok(program.built().ok().map(|built| built.key.get().clone()))
        })?;
        builds.sort();
        key = key.settings(builds);
    }
    let key = key.all(sources.iter().map(|path| Digest::of_file(path).unwrap_or_default()));
    judge.context().cached(key, || Ok(check_data(judge)?.findings))
}
