//! The rules as a textbook breadth-first search, to test the fast one against.

use std::collections::VecDeque;

use super::map::Map;
use super::route::Move;
use super::tile::{PHASES, Tile};
use crate::grid::Cell;

/// The earliest time at the exit, worked out slowly and straight from the rules.
pub fn oracle(map: &Map) -> Option<u32> {
    let index =
        |cell: Cell, time: usize| (cell.row * map.columns() + cell.column) * PHASES + time % PHASES;
    let mut is_seen = vec![false; map.tiles().len() * PHASES];
    for ghost in Cell::all(map.rows(), map.columns()) {
        let Some(Tile::Ghost(at_first)) = map.tile(ghost) else {
            continue;
        };
        for time in 0..PHASES {
            let facing = at_first.turned(time);
            let mut cell = ghost.step(facing);
            while map.is_empty(cell) {
                is_seen[index(cell, time)] = true;
                cell = cell.step(facing);
            }
        }
    }

    let mut is_reached = vec![false; is_seen.len()];
    is_reached[index(map.entrance(), 0)] = true;
    let mut queue = VecDeque::from([(map.entrance(), 0)]);
    while let Some((cell, time)) = queue.pop_front() {
        if cell == map.exit() {
            return Some(time as u32);
        }
        for next in Move::ALL.map(|action| action.apply(cell)) {
            if !map.is_empty(next) {
                continue;
            }
            let state = index(next, time + 1);
            if !is_seen[state] && !is_reached[state] {
                is_reached[state] = true;
                queue.push_back((next, time + 1));
            }
        }
    }
    None
}
