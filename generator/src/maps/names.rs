//! Finds a family, an objective or a mistake by the name that a user typed.

use crate::inputs::RequestError;

/// Longer lists would bury the suggestion.
const MOST_NAMES_LISTED: usize = 32;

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
    let likeness = |name: &str| strsim::jaro(name, &wanted.to_lowercase());
    let mut message = format!("there is no {kind} `{wanted}`");
    let closest = names.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
    if let Some(name) = closest.filter(|name| likeness(name) > 0.7) {
        message += &format!(" (did you mean `{name}`?)");
    }
    if names.len() <= MOST_NAMES_LISTED {
        message += &format!("; choose from {}", names.join(", "));
    }
    Err(RequestError(message))
}
