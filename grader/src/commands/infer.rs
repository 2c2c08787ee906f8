//! `infer`: prints a spec that is learnt from a problem's inputs.

use std::path::PathBuf;
use std::sync::Arc;

use countercase_generator::Purpose;

use super::saving::keep;
use crate::build::Context;
use crate::commands::generate::open_with_data;
use crate::judge::{LearntSpec, ProblemOptions, learn_spec};
use crate::model::Event;
use crate::util::{Exit, Result, files, text};

pub(crate) struct InferOptions {
    pub(crate) problem: ProblemOptions,
    pub(crate) asks_validators: bool,
    pub(crate) out: Option<PathBuf>,
}

pub(crate) fn infer(context: &Arc<Context>, options: &InferOptions) -> Result<Exit> {
    let judge = open_with_data(context, &options.problem)?;
    let suite = judge.suite()?;
    suite.notes.iter().for_each(|note| context.events.warn(&note.to_string()));
    let cases: Vec<_> = suite.cases.iter().collect();
    if cases.is_empty() {
        return Err(judge.problem.lacks("inputs to learn from", "save a sample as 1.in"));
    }
    let LearntSpec { text: spec, .. } =
        learn_spec(&judge, &cases, options.asks_validators, Purpose::Generating)?;
    let Some(path) = &options.out else {
        return context.events.emit(&Event::Output(spec.as_bytes())).map(|()| Exit::Passed);
    };
    keep(&context.events, path, |old| old == spec.as_bytes())?;
    files::write(path, spec.as_bytes())?;
    context.events.emit(&Event::Note(&format!("wrote {}", text::path(path))))?;
    Ok(Exit::Passed)
}
