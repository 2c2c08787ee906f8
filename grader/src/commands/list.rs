//! `list`: the built-in problems, or one problem's families, objectives and mistakes.

use std::sync::Arc;

use countercase_generator::builtins;

use crate::build::Context;
use crate::judge::{Judge, ProblemOptions};
use crate::model::{Event, Problem, ProblemListing};
use crate::util::{Exit, Result};

pub(crate) fn list(context: &Arc<Context>, problem: Option<&ProblemOptions>) -> Result<Exit> {
    let listings = match problem {
        Some(problem) => vec![listing_of(&Judge::open(context, problem)?.problem)?],
        None => builtins()
            .iter()
            .map(|&maps| ProblemListing {
                maps: Some(maps),
                families: maps.families(),
                is_detailed: false,
            })
            .collect(),
    };
    context.events.emit(&Event::Listed(&listings))?;
    Ok(Exit::Passed)
}

fn listing_of(problem: &Problem) -> Result<ProblemListing> {
    let rules = problem
        .input_rules()
        .ok_or_else(|| problem.lacks("families", "an input.spec gives it some"))?;
    Ok(ProblemListing { maps: problem.maps, families: rules.families(), is_detailed: true })
}
