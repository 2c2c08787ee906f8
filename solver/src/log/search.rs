//! The search.

use super::{Map, Move, Position};
use crate::{Cell, Survey};

/// The search, with the memory that it reuses from map to map.
#[derive(Clone, Debug, Default)]
pub struct Solver {
    distances: Vec<u32>,
    queue: Vec<Position>,
}

fn index(position: Position) -> usize {
    (position.centre.row * 64 + position.centre.column) * 2 + position.orientation as usize
}

fn is_legal(map: &Map, from: Position, action: Move) -> bool {
    let to = from.after(action);
    let fits = |centre: Cell| {
        Position::new(centre, to.orientation)
            .cells()
            .iter()
            .all(|&cell| map.is_free(cell))
    };
    fits(to.centre) && (action != Move::Turn || from.cells().into_iter().all(fits))
}

impl Solver {
    /// A solver for maps of any size.
    pub fn new() -> Self {
        Self::default()
    }

    /// The fewest moves to the goal.
    pub fn solve(&mut self, map: &Map) -> Option<u32> {
        self.survey(map).answer
    }

    /// The answer and the size of the search.
    pub fn survey(&mut self, map: &Map) -> Survey {
        self.distances.clear();
        self.distances.resize(map.free_rows().len() * 128, u32::MAX);
        self.queue.clear();
        self.queue.push(map.start());
        self.distances[index(map.start())] = 0;
        let (mut survey, mut head, mut moves) = (Survey::default(), 0, 0);
        while head < self.queue.len() {
            let level = head..self.queue.len();
            head = level.end;
            survey.count_level(level.len() as u32);
            if self.distances[index(map.goal())] == moves {
                survey.answer = Some(moves);
                break;
            }
            moves += 1;
            for at in level {
                let from = self.queue[at];
                for action in Move::ALL {
                    let to = from.after(action);
                    if is_legal(map, from, action) && self.distances[index(to)] == u32::MAX {
                        self.distances[index(to)] = moves;
                        self.queue.push(to);
                    }
                }
            }
        }
        survey
    }

    /// A best route. The same map always gives the same one.
    pub fn route(&mut self, map: &Map) -> Option<Vec<Move>> {
        let (mut at, mut route) = (map.goal(), Vec::new());
        for moves in (0..self.solve(map)?).rev() {
            let back = Move::ALL.into_iter().find(|&back| {
                is_legal(map, at, back) && self.distances[index(at.after(back))] == moves
            })?;
            at = at.after(back);
            route.push(match back {
                Move::Shift(direction) => Move::Shift(direction.opposite()),
                Move::Turn => Move::Turn,
            });
        }
        route.reverse();
        Some(route)
    }
}
