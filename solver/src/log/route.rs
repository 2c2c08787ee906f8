//! Routes, and a check of a route against the rules that is independent of any search.

use super::map::Map;
use super::moves::Move;
use super::position::Position;
use crate::grid::Cell;

/// Why a route is no solution. Moves are numbered from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RouteError {
    /// A move needs a cell beyond the edge.
    #[error("move {number} needs a cell off the map")]
    OffMap {
        /// Which move.
        number: usize,
    },
    /// A move needs a cell that holds a tree.
    #[error("move {number} hits the tree at {tree}")]
    Tree {
        /// Which move.
        number: usize,
        /// Where the tree stands.
        tree: Cell,
    },
    /// Every move is legal, but the last does not leave the log on the goal.
    #[error("the route does not end on the goal")]
    Unfinished,
}

/// Checks that `route` is legal and ends on the goal. Gives the start and the position after each
/// move.
pub fn replay(map: &Map, route: &[Move]) -> Result<Vec<Position>, RouteError> {
    let mut position = map.start();
    let mut positions = vec![position];
    for (number, &action) in (1..).zip(route) {
        let next = position.after(action);
        let check = |needed: Position| {
            needed.cells().into_iter().try_for_each(|cell| match cell {
                cell if map.is_free(cell) => Ok(()),
                tree if map.contains(tree) => Err(RouteError::Tree { number, tree }),
                _ => Err(RouteError::OffMap { number }),
            })
        };
        match action {
            Move::Shift(_) => check(next)?,
            // The square of a turn is a turned log through each cell of the present one.
            Move::Turn => {
                for cell in position.cells() {
                    check(Position::new(cell, next.orientation))?;
                }
            }
        }
        position = next;
        positions.push(position);
    }
    if position == map.goal() { Ok(positions) } else { Err(RouteError::Unfinished) }
}
