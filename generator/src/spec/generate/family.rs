//! The named shapes of input.

use super::edges::Layout;
use super::pattern::Shape;
use super::terrain::Terrain;
use crate::spec::model::{Model, Step};

#[derive(Debug)]
pub(in crate::spec) struct Recipe {
    pub name: &'static str,
    pub about: &'static str,
    pub(super) theme: Theme,
}

/// What a family fixes. Whatever it leaves open is drawn for each input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Theme {
    Mixed,
    Values(Shape),
    Edges(Layout),
    Grid(Terrain),
}

const fn recipe(name: &'static str, theme: Theme, about: &'static str) -> Recipe {
    Recipe { name, about, theme }
}

#[rustfmt::skip]
static RECIPES: [Recipe; 24] = {
    use Theme::{Edges, Grid, Mixed, Values};
    [
        recipe("random", Values(Shape::Uniform), "every value drawn evenly from its range"),
        recipe("mixed", Mixed, "a different shape for each array and each column"),
        recipe("narrow", Values(Shape::Narrow), "values close to zero, so ties are common"),
        recipe("modest", Values(Shape::Modest), "values of a few digits"),
        recipe("lowest", Values(Shape::Lowest), "every value at its lower bound"),
        recipe("highest", Values(Shape::Highest), "every value at its upper bound"),
        recipe("extremes", Values(Shape::Extremes), "values at or next to their bounds, and zero"),
        recipe("overflow", Values(Shape::Overflow), "large values of one sign, for sums past 32 bits"),
        recipe("powers", Values(Shape::Powers), "values at or next to powers of two"),
        recipe("equal", Values(Shape::Equal), "all values equal"),
        recipe("sorted", Values(Shape::Ascending), "values that rise"),
        recipe("reversed", Values(Shape::Descending), "values that fall"),
        recipe("few-values", Values(Shape::Few), "two or three distinct values"),
        recipe("periodic", Values(Shape::Periodic), "a short period, over and over"),
        recipe("palindrome", Values(Shape::Palindrome), "the same from both ends"),
        recipe("odd-one-out", Values(Shape::Lonely), "all values equal but one"),
        recipe("path", Edges(Layout::Path), "the deepest tree"),
        recipe("star", Edges(Layout::Star), "one vertex next to all others"),
        recipe("caterpillar", Edges(Layout::Caterpillar), "a long path with leaves along it"),
        recipe("binary", Edges(Layout::Binary), "a balanced binary tree"),
        recipe("dense", Edges(Layout::Dense), "as few vertices as the edges allow"),
        recipe("maze", Grid(Terrain::Maze), "corridors with one way between any two places"),
        recipe("snake", Grid(Terrain::Snake), "one corridor that winds through the whole grid"),
        recipe("open", Grid(Terrain::Open), "a grid with few obstacles"),
    ]
};

impl Recipe {
    pub(super) fn with_shape(shape: Shape) -> &'static Self {
        let found = (RECIPES.iter()).find(|recipe| recipe.theme == Theme::Values(shape));
        found.unwrap_or(&RECIPES[0])
    }

    pub(super) fn mixed() -> &'static Self {
        &RECIPES[1]
    }

    /// The families that make a difference to this spec.
    pub(in crate::spec) fn all_for(model: &Model) -> Vec<&'static Self> {
        let applies = |recipe: &&Self| match recipe.theme {
            Theme::Mixed => true,
            Theme::Values(shape) if !shape.needs_a_sequence() => true,
            theme => model.has_step(|step| theme.shapes(step)),
        };
        RECIPES.iter().filter(applies).collect()
    }
}

impl Shape {
    pub(super) fn needs_a_sequence(self) -> bool {
        use Shape::*;
        matches!(self, Equal | Ascending | Descending | Few | Periodic | Palindrome | Lonely)
    }
}

impl Theme {
    fn shapes(self, step: &Step) -> bool {
        match (self, step) {
            (Self::Values(_), Step::Table(_) | Step::Repeat(_)) => true,
            (Self::Grid(_), Step::Table(table)) => table.rows.is_some(),
            (Self::Edges(layout), Step::Table(table)) => {
                table.rules.parents && layout != Layout::Dense
            }
            (Self::Edges(layout), Step::Repeat(repeat)) => (repeat.graph.as_ref())
                .is_some_and(|graph| layout != Layout::Dense || !graph.traits.is_forest()),
            _ => false,
        }
    }
}
