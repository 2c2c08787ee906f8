//! Grids of open cells and walls.

use crate::rng::Rng;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum GridShape {
    Maze,
    Snake,
    Open,
}

impl GridShape {
    /// Whether each cell is a wall, row by row.
    pub(super) fn walls(self, rows: usize, columns: usize, rng: &mut Rng) -> Vec<bool> {
        let cells = 0..rows * columns;
        match self {
            Self::Maze => maze(rows, columns, rng),
            Self::Snake => {
                let gap = |row: usize| if row % 4 == 1 { columns - 1 } else { 0 };
                let is_wall = |row: usize, column| row % 2 == 1 && column != gap(row);
                (cells.map(|cell| is_wall(cell / columns, cell % columns))).collect()
            }
            Self::Open => {
                let rarity = rng.choose(&[3, 4, 6, 10]);
                cells.map(|_| rng.one_in(rarity)).collect()
            }
        }
    }
}

/// A random depth-first walk over the cells whose row and column are both even.
fn maze(rows: usize, columns: usize, rng: &mut Rng) -> Vec<bool> {
    let mut walls = vec![true; rows * columns];
    if walls.is_empty() {
        return walls;
    }
    let mut path = vec![0];
    let mut closed = Vec::new();
    while let Some(&room) = path.last() {
        walls[room] = false;
        let (row, column) = (room / columns, room % columns);
        let neighbours = [
            (column >= 2).then(|| room - 2),
            (column + 2 < columns).then(|| room + 2),
            (row >= 2).then(|| room - 2 * columns),
            (row + 2 < rows).then(|| room + 2 * columns),
        ];
        closed.clear();
        closed.extend(neighbours.into_iter().flatten().filter(|&next| walls[next]));
        if closed.is_empty() {
            path.pop();
        } else {
            let next = rng.choose(&closed);
            walls[room.midpoint(next)] = false;
            path.push(next);
        }
    }
    walls
}
