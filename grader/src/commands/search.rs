//! `search`: looks for an extreme map.

use std::path::PathBuf;
use std::sync::Arc;

use countercase_generator::SearchRequest;

use super::input_file::InputFile;
use super::saving::save_input;
use crate::build::Context;
use crate::judge::{Judge, ProblemOptions};
use crate::model::Event;
use crate::util::{Error, Exit, Result};

pub(crate) struct SearchOptions {
    pub(crate) problem: ProblemOptions,
    pub(crate) request: SearchRequest,
    /// The file of a map to start from.
    pub(crate) from: Option<PathBuf>,
    pub(crate) save: Option<PathBuf>,
}

pub(crate) fn search(context: &Arc<Context>, options: &SearchOptions) -> Result<Exit> {
    let problem = Judge::open(context, &options.problem)?.problem;
    let maps = problem.maps_for("guided search")?;
    let mut request = options.request.clone();
    if let Some(path) = &options.from {
        let InputFile { name, bytes } = InputFile::read(&problem, Some(path))?;
        request.start =
            Some(maps.normalise(&bytes).map_err(|error| Error::bad_input(&name, error))?);
    }
    let objective = &request.objective;
    context.events.status(&format!("searching for {objective}"))?;
    let found = maps.search(&request)?;
    if found.score == 0 && objective.starts_with("mistake:") {
        context.events.emit(&Event::Searched { objective, score: None })?;
        return Ok(Exit::Finding);
    }
    context.events.emit(&Event::Searched { objective, score: Some(found.score) })?;
    let map = found.text.as_bytes();
    match &options.save {
        Some(path) => {
            let answer = maps.solve(map).map_err(|error| Error::bad_input(path, error))?;
            save_input(&context.events, path, map, Some(answer.as_bytes()), |_| false)?;
        }
        None => context.events.emit(&Event::Output(map))?,
    }
    Ok(Exit::Passed)
}
