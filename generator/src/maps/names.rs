//! Names that users read and type.

use countercase_solver::Direction;

use super::model::Model;
use crate::RequestError;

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
    let closest = names
        .iter()
        .max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
    if let Some(name) = closest.filter(|name| likeness(name) > 0.7) {
        message += &format!(" (did you mean `{name}`?)");
    }
    if names.len() <= MOST_NAMES_LISTED {
        message += &format!("; choose from {}", names.join(", "));
    }
    Err(RequestError(message))
}

/// How a direction is spelt in names and messages, and the edge that lies that way.
pub(crate) struct Compass {
    pub(crate) direction: Direction,
    pub(crate) way: &'static str,
    pub(crate) edge: &'static str,
}

impl Compass {
    pub(crate) fn all() -> [Self; 4] {
        Direction::ALL.map(|direction| Self {
            direction,
            way: ["right", "down", "left", "up"][direction as usize],
            edge: ["last-column", "last-row", "first-column", "first-row"][direction as usize],
        })
    }

    /// The mistake of a bound that is off by one on this side.
    pub(crate) fn unusable_edge<F>(&self, flaw: fn(Direction) -> F) -> Model<F> {
        Model::rule(
            flaw(self.direction),
            format!("{}-unusable", self.edge),
            format!("the {} counts as off the map", self.edge_words()),
        )
    }

    /// The edge as words in a sentence.
    pub(crate) fn edge_words(&self) -> String {
        self.edge.replace('-', " ")
    }
}
