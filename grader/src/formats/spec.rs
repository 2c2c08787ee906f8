//! `input.spec`, whose language the generator crate reads.

use std::path::Path;

use countercase_generator::{Spec, SpecError};
use countercase_solver::text::tidy;

use super::config::Config;
use crate::util::{Error, Position, Result, files};

pub(crate) const SPEC_FILE: &str = "input.spec";

/// With a subtask for each group of `config` that has `limits`. Gives the lines added for those too.
pub(super) fn read_spec(path: &Path, config: &Config) -> Result<(Spec, String)> {
    let source = tidy(&files::read(path, files::MIB)?).bytes.into_owned();
    let (mut added, mut lines) = (String::new(), Vec::new());
    for (line, group) in config.groups_by_line() {
        if let Some(limits) = &group.limits {
            added += &format!("\nsubtask {}: {}", group.name, limits.replace('\n', " "));
            lines.push(line);
        }
    }
    let refuse = |SpecError { place, cause, hint, .. }| {
        let (position, text) = (Position::from(place), String::from_utf8_lossy(&source));
        let group = position
            .line
            .checked_sub(text.split('\n').count() + 1)
            .and_then(|index| lines.get(index));
        let error = match group {
            Some(&line) => Error::usage(cause)
                .about("limits")
                .at(Position::of_line(line))
                .in_file(&config.path),
            None => Error::usage(cause).pointing_at(position, &text).in_file(path),
        };
        hint.into_iter().fold(error, |error, hint| error.with_note(format_args!("hint: {hint}")))
    };
    let spec = Spec::parse(&[&source, added.as_bytes()].concat()).map_err(refuse)?;
    Ok((spec, added))
}
