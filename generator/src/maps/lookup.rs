//! Finds a family, an objective or a mistake by the name that a user typed.

use crate::inputs::RequestError;
use crate::suggest::did_you_mean;

/// An error lists the valid names only if there are at most this many.
const MAX_NAMES_LISTED: usize = 32;

/// A shorter text is a part of too many names to point at one.
const MIN_PARTIAL_LEN: usize = 3;

/// The item called `wanted`. `kind` says what the items are, for the message.
pub(crate) fn find<'a, T>(
    kind: &str,
    wanted: &str,
    items: &'a [T],
    name: impl Fn(&T) -> &str,
) -> Result<&'a T, RequestError> {
    if let Some(item) = items.iter().find(|item| name(item) == wanted) {
        return Ok(item);
    }
    let names: Vec<&str> = items.iter().map(name).collect();
    let mut message = format!("there is no {kind} `{wanted}`");
    if let Some(name) = did_you_mean(wanted, &names).or_else(|| partial_match(wanted, &names)) {
        message += &format!(" (did you mean `{name}`?)");
    }
    if names.len() <= MAX_NAMES_LISTED {
        message += &format!("; choose from {}", names.join(", "));
    }
    Err(RequestError(message))
}

/// The name closest in length that `wanted` is a part of, or that is a part of `wanted`. Names of
/// mistakes are long, so users often remember only some of their words.
fn partial_match(wanted: &str, names: &[&str]) -> Option<String> {
    let wanted = wanted.to_lowercase();
    if wanted.len() < MIN_PARTIAL_LEN {
        return None;
    }
    let matches = names.iter().filter(|&name| name.contains(&wanted) || wanted.contains(name));
    matches.min_by_key(|name| name.len().abs_diff(wanted.len())).map(|&name| name.to_owned())
}
