//! A path through a grid, by steps up, down, left and right that avoid the walls.

use std::collections::VecDeque;

use super::cells::Cells;
use super::env::Env;
use super::expr::Cell;
use super::var::VarId;
use crate::interval::Int;

#[derive(Clone, Debug)]
pub(super) struct GridRoute {
    pub table: VarId,
    pub ends: [GridPlace; 2],
    pub wall: Int,
    /// What a wall becomes when it is in the way.
    pub floor: Int,
}

#[derive(Clone, Debug)]
pub(super) enum GridPlace {
    /// Any cell that holds this letter.
    Letter(Int),
    Cell(Cell),
}

impl GridRoute {
    pub(super) fn exists(&self, env: &Env) -> bool {
        self.walls_in_the_way(env, true).is_some_and(|walls| walls.is_empty())
    }

    /// Opens the fewest walls that give a path, in `cells` and in the environment's copy of them.
    /// The border, which a rule often keeps closed, is opened last.
    pub(super) fn clear(&self, cells: &mut Cells, env: &mut Env) {
        let walls = self.walls_in_the_way(env, true).or_else(|| self.walls_in_the_way(env, false));
        for wall in walls.unwrap_or_default() {
            cells.values[wall] = self.floor;
            env.cells_mut(self.table)[wall] = self.floor;
        }
    }

    /// A breadth-first search in which only a wall costs a step.
    fn walls_in_the_way(&self, env: &Env, spares_border: bool) -> Option<Vec<usize>> {
        let &Cells { rows, columns, ref values } = env.table(self.table)?;
        let is_at = |end: &GridPlace, cell: usize| match end {
            GridPlace::Letter(letter) => values[cell] == *letter,
            GridPlace::Cell(own) => own.position(env) == Some(cell),
        };
        let is_wall = |cell: usize| values[cell] == self.wall;
        let neighbours = |cell: usize| {
            [
                (!cell.is_multiple_of(columns)).then(|| cell - 1),
                (cell % columns + 1 < columns).then(|| cell + 1),
                (cell / columns > 0).then(|| cell - columns),
                (cell / columns + 1 < rows).then(|| cell + columns),
            ]
        };
        let mut queue: VecDeque<_> =
            (0..values.len()).filter(|&cell| is_at(&self.ends[0], cell)).collect();
        let mut parents = vec![None; values.len()];
        queue.iter().for_each(|&start| parents[start] = Some(start as u32));
        loop {
            let cell = queue.pop_front()?;
            if is_at(&self.ends[1], cell) {
                let back =
                    |&cell: &usize| parents[cell].map(|it| it as usize).filter(|&it| it != cell);
                return Some(
                    std::iter::successors(Some(cell), back).filter(|&it| is_wall(it)).collect(),
                );
            }
            for next in neighbours(cell).into_iter().flatten() {
                let is_spared = spares_border && is_wall(next) && neighbours(next).contains(&None);
                if parents[next].is_none() && !is_spared {
                    parents[next] = Some(cell as u32);
                    if is_wall(next) { queue.push_back(next) } else { queue.push_front(next) }
                }
            }
        }
    }
}
