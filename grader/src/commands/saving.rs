//! Writes results to the files that the user names, without losing what was in them.

use std::path::Path;

use crate::model::EventSink;
use crate::util::{Error, KeptCopy, Result, case_names, files};

/// Keeps a copy of `target`, unless it is a report, a picture or an archive from an earlier run.
pub(crate) fn make_room_for_document(events: &EventSink, target: &Path) -> Result<()> {
    keep(events, target, is_own_document)
}

/// Answers that lie beside `target` are replaced too, or set aside if the `answer` is unknown, so
/// that it never becomes a wrong case.
pub(super) fn save_input(
    events: &EventSink,
    target: &Path,
    input: &[u8],
    answer: Option<&[u8]>,
    is_kept_elsewhere: impl Fn(&[u8]) -> bool,
) -> Result<()> {
    keep(events, target, |old| old == input || is_kept_elsewhere(old))?;
    for partner in case_names::answers_of(target) {
        keep(events, &partner, |old| Some(old) == answer)?;
        match answer {
            Some(answer) => files::write(&partner, answer)?,
            None => {
                std::fs::remove_file(&partner).map_err(|error| Error::writing(&partner, &error))?
            }
        }
    }
    files::write(target, input)
}

/// Keeps a copy of what `file` holds, unless that `is_expendable`.
pub(super) fn keep(
    events: &EventSink,
    file: &Path,
    is_expendable: impl Fn(&[u8]) -> bool,
) -> Result<()> {
    KeptCopy::of(file, is_expendable)?.inspect(|copy| events.warn(&copy.warning()));
    Ok(())
}

fn is_own_document(bytes: &[u8]) -> bool {
    let head = &bytes[..bytes.len().min(1024)];
    let has = |words: &str| memchr::memmem::find(head, words.as_bytes()).is_some();
    match head {
        [b'{', ..] => has("{\"schema\":") && has("\"command\":"),
        [b'<', ..] => has("countercase") || head.starts_with(b"<svg") && has("role=\"img\">"),
        // A zip whose first file is dated 1980-01-01 00:00, as `export` dates them.
        [b'P', b'K', 3, 4, _, _, _, _, _, _, 0, 0, 0x21, 0, ..] => true,
        _ => false,
    }
}
