//! The output of a submission that must write it to a file.

use std::path::Path;

use crate::model::RunLimits;
use crate::run::{LimitExceeded, Run};
use crate::util::{Result, files, text};

/// Puts the file's content in the place of what the run printed. A missing file is an empty output,
/// and then this gives the words that explain a rejection.
pub(super) fn take_output_file(
    run: &mut Run,
    scratch: &Path,
    name: &str,
    limits: &RunLimits,
) -> Result<Option<String>> {
    let printed = std::mem::take(&mut run.stdout);
    let path = scratch.join(name);
    let Some(file) = path.metadata().ok().filter(|file| file.is_file()) else {
        let remark = if printed.is_empty() { "" } else { "; what it printed does not count" };
        return Ok(Some(format!("it did not write {}{remark}", text::line(name))));
    };
    if file.len() > limits.output_bytes {
        run.outcome.exceeded = Some(LimitExceeded::Output);
    } else if run.outcome.exceeded.is_none() {
        match files::read(&path, limits.output_bytes) {
            Ok(written) => run.stdout = written,
            // The program chose the file's mode.
            Err(error) if error.is_usage() => {
                return Ok(Some(error.without_file().about(name).to_string()));
            }
            Err(error) => return Err(error),
        }
    }
    Ok(None)
}
