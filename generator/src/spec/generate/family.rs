//! The named shapes of input.

use super::edges::GraphShape;
use super::grid::GridShape;
use super::pattern::ValueShape;
use crate::spec::model::{Model, Step};

#[derive(Debug)]
pub(in crate::spec) struct SpecFamily {
    pub name: &'static str,
    pub about: &'static str,
    pub(super) kind: FamilyKind,
}

/// What a family fixes. Whatever it leaves open is drawn for each input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum FamilyKind {
    Mixed,
    Values(ValueShape),
    Edges(GraphShape),
    Grid(GridShape),
}

const fn family(name: &'static str, kind: FamilyKind, about: &'static str) -> SpecFamily {
    SpecFamily { name, about, kind }
}

#[rustfmt::skip]
static FAMILIES: [SpecFamily; 24] = {
    use FamilyKind::{Edges, Grid, Mixed, Values};
    [
        family("random", Values(ValueShape::Uniform), "every value drawn evenly from its range"),
        family("mixed", Mixed, "a different shape for each array and each column"),
        family("narrow", Values(ValueShape::Narrow), "values close to zero, so ties are common"),
        family("modest", Values(ValueShape::Modest), "values of a few digits"),
        family("lowest", Values(ValueShape::Lowest), "every value at its lower bound"),
        family("highest", Values(ValueShape::Highest), "every value at its upper bound"),
        family("extremes", Values(ValueShape::Extremes), "values at or next to their bounds, and zero"),
        family("overflow", Values(ValueShape::Overflow), "large values of one sign, for sums past 32 bits"),
        family("powers", Values(ValueShape::Powers), "values at or next to powers of two"),
        family("equal", Values(ValueShape::Equal), "all values equal"),
        family("sorted", Values(ValueShape::Ascending), "values that rise"),
        family("reversed", Values(ValueShape::Descending), "values that fall"),
        family("few-values", Values(ValueShape::FewValues), "two or three distinct values"),
        family("periodic", Values(ValueShape::Periodic), "a short period, over and over"),
        family("palindrome", Values(ValueShape::Palindrome), "the same from both ends"),
        family("odd-one-out", Values(ValueShape::OddOneOut), "all values equal but one"),
        family("path", Edges(GraphShape::Path), "the deepest tree"),
        family("star", Edges(GraphShape::Star), "one vertex next to all others"),
        family("caterpillar", Edges(GraphShape::Caterpillar), "a long path with leaves along it"),
        family("binary", Edges(GraphShape::Binary), "a balanced binary tree"),
        family("dense", Edges(GraphShape::Dense), "as few vertices as the edges allow"),
        family("maze", Grid(GridShape::Maze), "corridors with one way between any two places"),
        family("snake", Grid(GridShape::Snake), "one corridor that winds through the whole grid"),
        family("open", Grid(GridShape::Open), "a grid with few obstacles"),
    ]
};

impl SpecFamily {
    pub(super) fn with_shape(shape: ValueShape) -> &'static Self {
        let found = (FAMILIES.iter()).find(|family| family.kind == FamilyKind::Values(shape));
        found.unwrap_or(&FAMILIES[0])
    }

    pub(super) fn mixed() -> &'static Self {
        &FAMILIES[1]
    }

    /// The families that make a difference to this spec.
    pub(in crate::spec) fn all_for(model: &Model) -> Vec<&'static Self> {
        let applies = |family: &&Self| match family.kind {
            FamilyKind::Mixed => true,
            FamilyKind::Values(shape) if !shape.needs_a_sequence() => true,
            kind => model.has_step(|step| kind.applies_to(step)),
        };
        FAMILIES.iter().filter(applies).collect()
    }
}

impl ValueShape {
    pub(super) fn needs_a_sequence(self) -> bool {
        use ValueShape::*;
        matches!(
            self,
            Equal | Ascending | Descending | FewValues | Periodic | Palindrome | OddOneOut
        )
    }
}

impl FamilyKind {
    fn applies_to(self, step: &Step) -> bool {
        match (self, step) {
            (Self::Values(_), Step::Table(_) | Step::Repeat(_)) => true,
            (Self::Grid(_), Step::Table(table)) => table.rows.is_some(),
            (Self::Edges(graph_shape), Step::Table(table)) => {
                table.rules.parents && graph_shape != GraphShape::Dense
            }
            (Self::Edges(graph_shape), Step::Repeat(repeat)) => (repeat.graph.as_ref())
                .is_some_and(|graph| {
                    graph_shape != GraphShape::Dense || !graph.properties.is_forest()
                }),
            _ => false,
        }
    }
}
