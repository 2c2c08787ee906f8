//! `solve`: the reference's answer to one input.

use std::path::Path;
use std::sync::Arc;

use super::input_file::InputFile;
use crate::build::Context;
use crate::judge::{Judge, ProblemOptions};
use crate::model::Event;
use crate::util::{Exit, Result, refuse};

pub(crate) fn solve(
    context: &Arc<Context>,
    problem: &ProblemOptions,
    file: Option<&Path>,
) -> Result<Exit> {
    let judge = Judge::open(context, problem)?;
    if judge.problem.is_interactive() {
        refuse!("this problem is judged in a dialogue, so an input has no answer by itself");
    }
    if judge.reference.is_none() {
        return Err(judge.problem.lacks_reference());
    }
    let InputFile { name, bytes } = InputFile::read(&judge.problem, file)?;
    let input = judge.reader.exact_form(&bytes, &name)?;
    let settings = judge.problem.settings_for(&name)?;
    let answer = judge.answer(&input, &settings).map_err(|error| error.in_file(&name))?;
    context.events.emit(&Event::Output(&answer))?;
    Ok(Exit::Passed)
}
