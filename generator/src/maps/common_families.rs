//! The families that every problem has.

use super::family::{Method, Shape};
use super::layouts::{borders, far, maze, open, rooms, sealed, snake, uniform, usual_densities};
use super::problem::Problem;

/// The shared families of `P`, for its list.
pub(crate) struct Shared<P>(P);

impl<P: Problem> Shared<P> {
    pub(crate) const UNIFORM: Shape =
        Shape::drawn("uniform", "obstacles and both ends anywhere", uniform::<P>)
            .densities(usual_densities::<P>());
    pub(crate) const FAR: Shape =
        Shape::drawn("far", "uniform, with the goal as far away as a route leads", far::<P>)
            .densities(usual_densities::<P>());
    pub(crate) const OPEN: Shape =
        Shape::drawn("open", "hardly an obstacle, with the ends in opposite corners", open::<P>)
            .densities(0..=3);
    pub(crate) const SEALED: Shape = Shape::drawn(
        "sealed",
        "the goal is walled in, so every state must be searched",
        sealed::<P>,
    )
    .densities(0..=10);
    pub(crate) const MAZE: Shape = Shape::drawn(
        "maze",
        "corridors and dead ends; the density is the share of walls that stand",
        maze::<P>,
    )
    .densities(85..=100);
    pub(crate) const SNAKE: Shape =
        Shape::drawn("snake", "one corridor that winds through every other row", snake::<P>);
    pub(crate) const ROOMS: Shape =
        Shape::drawn("rooms", "cluttered rooms joined by narrow doors", rooms::<P>)
            .densities(0..=8);
    pub(crate) const BORDERS: Shape =
        Shape::drawn("borders", "the only route runs along all four edges", borders::<P>)
            .densities(0..=30);
    pub(crate) const WINDING: Shape = Shape::new(
        "winding",
        "a long route for the size, found by a short search",
        Method::Winding,
    );
    pub(crate) const LARGEST: Shape =
        Shape::drawn("largest", "`far` at the largest size", far::<P>)
            .densities(usual_densities::<P>())
            .sides(*P::GEOMETRY.sides.end()..=*P::GEOMETRY.sides.end());
}
