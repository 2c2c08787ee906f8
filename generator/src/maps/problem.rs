//! The rules of a built-in problem: its maps, its solver and its output.

use std::fmt::Display;

use countercase_solver::{InputError, Survey};

use super::explore::StateSpace;
use super::geometry::Geometry;
use super::grid::{Grid, Pose};
use crate::builtin::{Facts, PackageFile};
use crate::rng::{Probability, Rng};
use crate::scene::Piece;

/// A problem in which a piece crosses a grid.
pub(crate) trait Problem: Sized + 'static {
    /// A valid map, which displays as its exact input.
    type Map: Clone + Display + Send + Sync;
    /// One way to misread the rules.
    type RuleFlaw: Copy + Send + Sync;
    /// The rules on one map, as a program with or without a flaw sees them.
    type Rules: StateSpace;

    const FACTS: &'static Facts;
    const PIECE: Piece;
    const GEOMETRY: Geometry;
    const PACKAGE: &'static [PackageFile];

    fn parse_strict(input: &[u8]) -> Result<Self::Map, InputError>;

    fn parse_lenient(input: &[u8]) -> Result<Self::Map, InputError>;

    /// `None` if the grid breaks a limit or a guarantee.
    fn build(grid: &Grid) -> Option<Self::Map>;

    fn grid(map: &Self::Map) -> Grid;

    /// The map in one of the rotations and reflections that keep its answer. They repeat as `index`
    /// grows, and any four in a row from 0 hold every rotation.
    fn symmetry(map: Self::Map, index: usize) -> Self::Map;

    /// Turns about this share of the obstacles into hazards, and keeps a route if there is one. The
    /// ends must already be clear.
    fn add_hazards(_sketch: &mut Grid, _share: Probability, _dice: &mut Rng) {}

    fn answer(map: &Self::Map) -> Option<u32>;

    fn survey(map: &Self::Map) -> Survey;

    /// The start and then each move of a best route; the start alone if there is none.
    fn route(map: &Self::Map) -> Vec<RouteStep>;

    /// See [`Scene::watched`](crate::Scene::watched).
    fn watched(_map: &Self::Map) -> Vec<Vec<bool>> {
        Vec::new()
    }

    fn output(answer: Option<u32>) -> String;

    /// The rules on a valid grid; `None` if a program with the flaw would crash on reading it.
    fn rules(grid: &Grid, flaw: Option<Self::RuleFlaw>) -> Option<Self::Rules>;
}

/// One moment of a route.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RouteStep {
    pub(crate) pose: Pose,
    /// The move that led here.
    pub(crate) letter: Option<char>,
}

impl RouteStep {
    /// Pairs the poses of a route with its moves, of which there is one fewer.
    pub(crate) fn along(
        poses: impl IntoIterator<Item = Pose>,
        letters: impl Iterator<Item = char>,
    ) -> Vec<Self> {
        let letters = std::iter::once(None).chain(letters.map(Some));
        let steps = poses.into_iter().zip(letters);
        steps.map(|(pose, letter)| Self { pose, letter }).collect()
    }
}
