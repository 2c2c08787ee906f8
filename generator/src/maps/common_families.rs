//! The families that every problem has.

use super::family::{MapFamily, Method};
use super::layouts::{borders, far, maze, open, rooms, sealed, snake, uniform, usual_densities};
use super::problem::Problem;

/// The shared families of `P`, for its list.
pub(crate) struct CommonFamilies<P>(P);

impl<P: Problem> CommonFamilies<P> {
    pub(crate) const UNIFORM: MapFamily =
        MapFamily::constructed("uniform", "obstacles and both ends anywhere", uniform::<P>)
            .densities(usual_densities::<P>());
    pub(crate) const FAR: MapFamily = MapFamily::constructed(
        "far",
        "uniform, with the goal as far away as a route leads",
        far::<P>,
    )
    .densities(usual_densities::<P>());
    pub(crate) const OPEN: MapFamily = MapFamily::constructed(
        "open",
        "hardly an obstacle, with the ends in opposite corners",
        open::<P>,
    )
    .densities(0..=3);
    pub(crate) const SEALED: MapFamily = MapFamily::constructed(
        "sealed",
        "the goal is walled in, so every state must be searched",
        sealed::<P>,
    )
    .densities(0..=10);
    pub(crate) const MAZE: MapFamily = MapFamily::constructed(
        "maze",
        "corridors and dead ends; the density is the share of walls that stand",
        maze::<P>,
    )
    .densities(85..=100);
    pub(crate) const SNAKE: MapFamily = MapFamily::constructed(
        "snake",
        "one corridor that winds through every other row",
        snake::<P>,
    );
    pub(crate) const ROOMS: MapFamily =
        MapFamily::constructed("rooms", "cluttered rooms joined by narrow doors", rooms::<P>)
            .densities(0..=8);
    pub(crate) const BORDERS: MapFamily =
        MapFamily::constructed("borders", "the only route runs along all four edges", borders::<P>)
            .densities(0..=30);
    pub(crate) const WINDING: MapFamily = MapFamily::new(
        "winding",
        "a long route for the size, found by a short search",
        Method::Winding,
    );
    pub(crate) const LARGEST: MapFamily =
        MapFamily::constructed("largest", "`far` at the largest size", far::<P>)
            .densities(usual_densities::<P>())
            .sides(*P::GEOMETRY.sides.end()..=*P::GEOMETRY.sides.end());
}
