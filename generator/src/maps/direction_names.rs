//! How the names and descriptions of mistakes spell a direction.

use countercase_solver::Direction;

use super::mistake::MistakeModel;

/// How a direction is spelt in names and messages, and the edge that lies that way.
pub(crate) struct DirectionNames {
    pub(crate) direction: Direction,
    pub(crate) word: &'static str,
    pub(crate) edge: &'static str,
}

impl DirectionNames {
    pub(crate) fn all() -> [Self; 4] {
        Direction::ALL.map(|direction| Self {
            direction,
            word: ["right", "down", "left", "up"][direction as usize],
            edge: ["last-column", "last-row", "first-column", "first-row"][direction as usize],
        })
    }

    /// The mistake of a bound that is off by one on this side.
    pub(crate) fn unusable_edge<F>(&self, flaw: fn(Direction) -> F) -> MistakeModel<F> {
        MistakeModel::rule(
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
