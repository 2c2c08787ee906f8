//! What one built-in problem must supply.

use std::fmt::Display;
use std::ops::RangeInclusive;

use countercase_solver::Survey;

use super::explore::Rules;
use super::family::Shape;
use super::model::Model;
use super::plan::Batch;
use super::search::Measure;
use super::{Dice, Pose, Reach, Share, Sketch};
use crate::{Facts, InputError, PackageFile, Tile};

/// A problem in which a piece crosses a grid.
pub(crate) trait Problem: Sized + 'static {
    /// A valid map, which displays as its exact input.
    type Map: Clone + Display + Send + Sync;
    /// One way to misread the rules.
    type Flaw: Copy + Send + Sync;
    /// The rules on one map, as a program with or without a flaw sees them.
    type Rules: Rules;

    const FACTS: &'static Facts;
    const GEOMETRY: Geometry;
    const FAMILIES: &'static [Shape];
    const OBJECTIVES: &'static [Measure<Self>];
    /// The samples of the statement.
    const SAMPLES: &'static [&'static str];
    /// The secret cases.
    const PLAN: &'static [Batch];
    const PACKAGE: &'static [PackageFile];

    fn parse_strict(input: &[u8]) -> Result<Self::Map, InputError>;

    fn parse_lenient(input: &[u8]) -> Result<Self::Map, InputError>;

    /// `None` if the sketch breaks a limit or a guarantee.
    fn build(sketch: &Sketch) -> Option<Self::Map>;

    fn sketch(map: &Self::Map) -> Sketch;

    /// The map in one of the rotations and reflections that keep its answer. They repeat as `index`
    /// grows, and any four in a row from 0 hold every rotation.
    fn symmetry(map: Self::Map, index: usize) -> Self::Map;

    /// Turns about this share of a settled sketch's obstacles into hazards, and leaves it a route
    /// if it has one.
    fn add_hazards(_sketch: &mut Sketch, _share: Share, _dice: &mut Dice) {}

    fn answer(map: &Self::Map) -> Option<u32>;

    fn survey(map: &Self::Map) -> Survey;

    /// The start and then each move of a best route; the start alone if there is none.
    fn route(map: &Self::Map) -> Vec<Stage>;

    /// See [`Scene::watched`](crate::Scene::watched).
    fn watched(_map: &Self::Map) -> Vec<Vec<bool>> {
        Vec::new()
    }

    fn output(answer: Option<u32>) -> String;

    fn models() -> Vec<Model<Self::Flaw>>;

    /// The rules on a valid sketch; `None` if a program with the flaw would crash on reading it.
    fn rules(sketch: &Sketch, flaw: Option<Self::Flaw>) -> Option<Self::Rules>;
}

/// One moment of a route.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stage {
    pub(crate) pose: Pose,
    /// The move that led here.
    pub(crate) letter: Option<char>,
}

impl Stage {
    /// Pairs the poses of a route with its moves, of which there is one fewer.
    pub(crate) fn along(
        poses: impl IntoIterator<Item = Pose>,
        letters: impl Iterator<Item = char>,
    ) -> Vec<Self> {
        let letters = std::iter::once(None).chain(letters.map(Some));
        let stages = poses.into_iter().zip(letters);
        stages.map(|(pose, letter)| Self { pose, letter }).collect()
    }
}

/// The shapes of a problem's maps and of its piece.
#[derive(Clone, Debug)]
pub(crate) struct Geometry {
    pub(crate) sides: RangeInclusive<usize>,
    pub(crate) is_square: bool,
    /// The ways in which the piece can lie. The first fits a corridor one row high.
    pub(crate) reaches: &'static [Reach],
    /// The width of a corridor in which the piece can make every move.
    pub(crate) gauge: usize,
    /// The tiles besides empty cells and plain obstacles.
    pub(crate) hazards: &'static [Tile],
}

impl Geometry {
    pub(crate) fn smallest(&self) -> usize {
        *self.sides.start()
    }

    pub(crate) fn largest(&self) -> usize {
        *self.sides.end()
    }

    /// The piece lying any way with its centre here.
    pub(crate) fn pose(&self, row: usize, column: usize, dice: &mut Dice) -> Pose {
        Pose::new(row, column, self.reaches[dice.below(self.reaches.len())])
    }

    /// The piece anywhere on the sketch, whatever stands there.
    pub(crate) fn any_pose(&self, sketch: &Sketch, dice: &mut Dice) -> Pose {
        let reach = self.pose(0, 0, dice).reach;
        let mut along = |reach, side: usize| dice.within(reach..=side.saturating_sub(reach + 1));
        let row = along(reach.rows, sketch.rows);
        Pose::new(row, along(reach.columns, sketch.columns), reach)
    }
}

/// The files under `packages/NAME/` that every built-in problem has.
macro_rules! package_files {
    ($name:literal) => {
        package_files!(
            $name:
            "problem.yaml",
            "statement/problem.en.tex",
            "input_validators/validate.cpp",
            "data/sample/test_group.yaml",
            "data/secret/test_group.yaml",
            "submissions/accepted/reference.cpp"
        )
    };
    ($name:literal: $($path:literal),+) => {
        &[$($crate::PackageFile {
            path: $path,
            text: include_str!(concat!("../../packages/", $name, "/", $path)),
        }),+]
    };
}
pub(crate) use package_files;
