//! The named shapes of input.

use super::attack::Attack;
use super::edges::GraphShape;
use super::grid::GridShape;
use super::pattern::ValueShape;
use super::style::Theme;
use crate::spec::format::Format;
use crate::spec::model::{Model, Role, Step};
use crate::spec::var::VarId;

/// What the first edition makes from a seed never changes, so better choices belong to the second.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Edition {
    First,
    Second,
}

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
    Varied(Theme),
    Attack(Attack),
}

const fn family(name: &'static str, kind: FamilyKind, about: &'static str) -> SpecFamily {
    SpecFamily { name, about, kind }
}

/// This many families come first, and belong to the first edition.
const FIRST_EDITION: usize = 24;
/// In a shorter input, quadratic time does not show.
const LEAST_FOR_ATTACKS: i128 = 1000;

#[rustfmt::skip]
static FAMILIES: [SpecFamily; 37] = {
    use FamilyKind::{Edges, Grid, Mixed, Values, Varied};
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
        family("varied", Varied(Theme::Any), "a magnitude, a texture and a length of its own for each field"),
        family("magnitudes", Varied(Theme::Magnitudes), "zeros, ones and numbers of every length side by side"),
        family("clustered", Varied(Theme::Clusters), "values close together, somewhere in their range"),
        family("related", Varied(Theme::Relations), "copies, neighbours, sums and products of earlier values"),
        family("constants", Varied(Theme::Constants), "numbers and words from the programs and the samples"),
        family("deep", Edges(GraphShape::Deep), "a path from the first vertex to the last"),
        family("broom", Edges(GraphShape::Broom), "a long path with a star at its end"),
        family("anti-spfa", Edges(GraphShape::Lattice), "a long, narrow lattice with light rungs, on which SPFA is slow"),
        family("anti-unordered-map", FamilyKind::Attack(Attack::UnorderedMap), "keys that share a bucket in GCC's hash tables"),
        family("anti-dict", FamilyKind::Attack(Attack::PythonDict), "keys that collide in CPython's dict"),
        family("anti-quicksort", FamilyKind::Attack(Attack::MiddlePivot), "the worst order for a pivot from the middle"),
        family("anti-median", FamilyKind::Attack(Attack::MedianPivot), "the worst order for a median-of-three pivot"),
        family("thue-morse", FamilyKind::Attack(Attack::ThueMorse), "strings whose hashes collide modulo 2^64"),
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

    pub(super) fn with_theme(theme: Theme) -> &'static Self {
        let found = (FAMILIES.iter()).find(|family| family.kind == FamilyKind::Varied(theme));
        found.unwrap_or(&FAMILIES[0])
    }

    pub(super) fn named(name: &str) -> Option<&'static Self> {
        FAMILIES.iter().find(|family| family.name == name)
    }

    pub(super) fn edition(&self) -> Edition {
        let is_first = FAMILIES[..FIRST_EDITION].iter().any(|family| family.kind == self.kind);
        if is_first { Edition::First } else { Edition::Second }
    }

    /// Lower for the families that gain most from the full size.
    pub(super) fn priority(&self) -> u8 {
        use ValueShape::{Ascending, Descending, Highest, Lowest, Uniform};
        match self.kind {
            FamilyKind::Values(Uniform | Highest)
            | FamilyKind::Edges(GraphShape::Path | GraphShape::Deep) => 0,
            FamilyKind::Edges(_) | FamilyKind::Grid(_) => 1,
            FamilyKind::Values(Lowest | Ascending | Descending) | FamilyKind::Attack(_) => 2,
            _ => 3,
        }
    }

    /// Those from which the first edition of the suite, and `sample` without a family, choose.
    pub(super) fn of_first_edition(model: &Model) -> Vec<&'static Self> {
        let mut families = Self::all_for(model);
        families.retain(|family| family.edition() == Edition::First);
        families
    }

    /// The families that make a difference to this spec, and need nothing but the spec.
    pub(in crate::spec) fn all_for(model: &Model) -> Vec<&'static Self> {
        let applies = |family: &&Self| match family.kind {
            FamilyKind::Varied(theme) => theme != Theme::Constants,
            FamilyKind::Attack(attack) => {
                model.largest_size >= LEAST_FOR_ATTACKS && has_room_for(attack, model)
            }
            FamilyKind::Mixed => true,
            FamilyKind::Values(shape) if !shape.needs_a_sequence() => true,
            kind => model.has_step(|step| kind.applies_to(step)),
        };
        FAMILIES.iter().filter(applies).collect()
    }
}

/// Whether some array, or some value of a repeat, is of the kind that `attack` needs.
fn has_room_for(attack: Attack, model: &Model) -> bool {
    (0..).map(VarId).zip(&model.variables).any(|(var, variable)| {
        let has_format = match attack {
            Attack::ThueMorse => matches!(variable.format, Format::Letter(_)),
            _ => matches!(variable.format, Format::Integer),
        };
        let is_written = |step: &Step| match step {
            Step::Scalar(scalar) => scalar.var == var && variable.is_nested,
            Step::Table(table) => table.var == var && table.rows.is_none() && !table.rules.parents,
            _ => false,
        };
        has_format
            && variable.role == Role::Value
            && variable.range.width() >= attack.least_width()
            && model.has_step(is_written)
            && !model.is_vertex(var)
    })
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
                table.rules.parents
                    && !matches!(graph_shape, GraphShape::Dense | GraphShape::Lattice)
            }
            (Self::Edges(GraphShape::Lattice), Step::Repeat(repeat)) => {
                let has_weights = matches!(repeat.body.get(2), Some(Step::Scalar(_)));
                has_weights && repeat.graph.as_ref().is_some_and(|it| !it.properties.is_forest())
            }
            (Self::Edges(graph_shape), Step::Repeat(repeat)) => (repeat.graph.as_ref())
                .is_some_and(|graph| {
                    graph_shape != GraphShape::Dense || !graph.properties.is_forest()
                }),
            _ => false,
        }
    }
}
