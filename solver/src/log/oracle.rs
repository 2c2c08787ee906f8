//! The rules as a textbook breadth-first search, to test the fast one against.

use std::collections::VecDeque;

use super::map::Map;
use super::moves::Move;
use super::position::Position;
use crate::grid::Cell;

/// The fewest moves to the goal, worked out slowly and straight from the rules.
pub fn oracle(map: &Map) -> Option<u32> {
    let index = |Position { centre, orientation }| {
        (centre.row * map.size() + centre.column) * 2 + orientation as usize
    };
    let mut is_reached = vec![false; map.size() * map.size() * 2];
    is_reached[index(map.start())] = true;
    let mut queue = VecDeque::from([(map.start(), 0)]);
    while let Some((position, moves)) = queue.pop_front() {
        if position == map.goal() {
            return Some(moves);
        }
        for action in Move::ALL {
            let next = position.after(action);
            let is_legal = match action {
                Move::Shift(_) => next.cells().iter().all(|&cell| map.is_free(cell)),
                Move::Turn => is_square_free(map, position.centre),
            };
            if is_legal && !is_reached[index(next)] {
                is_reached[index(next)] = true;
                queue.push_back((next, moves + 1));
            }
        }
    }
    None
}

fn is_square_free(map: &Map, Cell { row, column }: Cell) -> bool {
    row > 0
        && column > 0
        && Cell::all(3, 3)
            .all(|at| map.is_free(Cell::new(row - 1 + at.row, column - 1 + at.column)))
}
