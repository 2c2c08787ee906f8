//! `show`: finds the best route on a map, for `render` to draw.

use std::path::Path;
use std::sync::Arc;

use countercase_generator::Scene;

use super::input_file::InputFile;
use crate::build::Context;
use crate::judge::{Judge, ProblemOptions};
use crate::util::{Error, Result};

pub(crate) fn read_scene(
    context: &Arc<Context>,
    problem: &ProblemOptions,
    file: &Path,
) -> Result<Scene> {
    let problem = Judge::open(context, problem)?.problem;
    let maps = problem.maps_for("pictures")?;
    let InputFile { name, bytes } = InputFile::read(&problem, Some(file))?;
    maps.scene(&bytes).map_err(|error| Error::bad_input(&name, error))
}
