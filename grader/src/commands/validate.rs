//! `validate`: checks inputs strictly.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::input_file::InputFile;
use crate::build::Context;
use crate::judge::{Judge, ProblemOptions};
use crate::model::Event;
use crate::util::{Error, ErrorKind, Exit, Result, case_names, files, pool};

enum Validity {
    Valid(PathBuf),
    Invalid(Error),
    /// It says nothing either way.
    Unreadable(Error),
}

pub(crate) fn validate(
    context: &Arc<Context>,
    problem: &ProblemOptions,
    paths: &[PathBuf],
) -> Result<Exit> {
    let judge = Judge::open(context, problem)?;
    if !judge.validators.can_validate()? {
        let error = judge
            .problem
            .lacks("validator that can run here", "pass --validator PROGRAM or --spec FILE");
        return Err(if judge.validators.all.is_empty() {
            error
        } else {
            error.with_kind(ErrorKind::Unavailable)
        });
    }
    let mut worst = Exit::Passed;
    pool::for_each(
        input_files(paths)?.iter(),
        |path| validity(&judge, path),
        |validity| {
            let (exit, event) = match &validity {
                Validity::Valid(name) => (Exit::Passed, Event::InputValid(name)),
                Validity::Invalid(why) => (Exit::Finding, Event::InputInvalid(why)),
                Validity::Unreadable(why) => (Exit::Usage, Event::Failed(why)),
            };
            worst = worst.max(exit);
            context.events.emit(&event)
        },
    )?;
    Ok(worst)
}

/// A folder stands for the `.in` files under it, or else for the inputs that have answers.
fn input_files(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    for path in paths {
        let mut inner = if path.is_dir() { files::files_under(path)? } else { Vec::new() };
        let has_in_files = inner.iter().any(|name| files::extension_of(name) == "in");
        inner.retain(|name| match has_in_files {
            true => files::extension_of(name) == "in",
            false => !case_names::answers_of(&path.join(name)).is_empty(),
        });
        if inner.is_empty() {
            found.push(path.clone());
        }
        found.extend(inner.iter().map(|name| path.join(name)));
    }
    Ok(found)
}

fn validity(judge: &Judge, path: &Path) -> Result<Validity> {
    let InputFile { name, bytes } = match InputFile::read(&judge.problem, Some(path)) {
        Ok(input) => input,
        Err(error) if error.kind() == ErrorKind::TooLarge => return Ok(Validity::Invalid(error)),
        Err(error) => return Ok(Validity::Unreadable(error)),
    };
    let settings = judge.problem.settings_for(path)?;
    let extra = judge.problem.case_at(path).and_then(|case| case.files.as_deref());
    Ok(
        match judge
            .validators
            .rejection_among(extra, &bytes, &settings)
            .map_err(|error| error.in_file(&name))?
            .or_else(|| judge.problem.subtask_violation(path, &bytes))
        {
            Some(rejection) => Validity::Invalid(rejection.in_file(&name)),
            None => Validity::Valid(name),
        },
    )
}
