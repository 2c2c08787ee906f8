//! The search.

use super::{Map, Move, PHASES, Sight};
use crate::{Cell, Survey};

/// The search, with the memory that it reuses from map to map.
#[derive(Clone, Debug, Default)]
pub struct Solver {
    times: Vec<u32>,
    queue: Vec<Cell>,
}

fn index(map: &Map, cell: Cell, time: u32) -> usize {
    (cell.row * map.columns() + cell.column) * PHASES + time as usize % PHASES
}

impl Solver {
    /// A solver for maps of any size.
    pub fn new() -> Self {
        Self::default()
    }

    /// The earliest time at the exit.
    pub fn solve(&mut self, map: &Map) -> Option<u32> {
        self.survey(map).answer
    }

    /// The answer and the size of the search. A state is a cell and a time modulo [`PHASES`].
    pub fn survey(&mut self, map: &Map) -> Survey {
        let sight = Sight::of(map);
        self.times.clear();
        self.times.resize(map.tiles().len() * PHASES, u32::MAX);
        self.queue.clear();
        self.queue.push(map.entrance());
        self.times[index(map, map.entrance(), 0)] = 0;
        let (mut survey, mut head, mut time) = (Survey::default(), 0, 0);
        while head < self.queue.len() {
            let level = head..self.queue.len();
            head = level.end;
            survey.count_level(level.len() as u32);
            if self.times[index(map, map.exit(), time)] == time {
                survey.answer = Some(time);
                break;
            }
            time += 1;
            for at in level {
                for to in Move::ALL.map(|action| action.apply(self.queue[at])) {
                    let is_safe = map.is_empty(to) && !sight.is_seen(to, time as usize);
                    if is_safe && self.times[index(map, to, time)] == u32::MAX {
                        self.times[index(map, to, time)] = time;
                        self.queue.push(to);
                    }
                }
            }
        }
        survey
    }

    /// A best route. The same map always gives the same one.
    pub fn route(&mut self, map: &Map) -> Option<Vec<Move>> {
        let (mut at, mut route) = (map.exit(), Vec::new());
        for time in (0..self.solve(map)?).rev() {
            let back = Move::ALL.into_iter().find(|back| {
                let from = back.apply(at);
                map.contains(from) && self.times[index(map, from, time)] == time
            })?;
            at = back.apply(at);
            route.push(match back {
                Move::Step(direction) => Move::Step(direction.opposite()),
                Move::Wait => Move::Wait,
            });
        }
        route.reverse();
        Some(route)
    }
}
