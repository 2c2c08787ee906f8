//! A map of any built-in problem while it is being generated or edited, so it may be invalid.

use std::iter::successors;
use std::ops::{Index, IndexMut, Range};

use countercase_solver::{Cell, Direction};

use crate::scene::{Facing, Tile};

impl From<Direction> for Facing {
    fn from(direction: Direction) -> Self {
        [Self::Right, Self::Down, Self::Left, Self::Up][direction as usize]
    }
}

impl Facing {
    pub(crate) fn direction(self) -> Direction {
        Direction::ALL[self as usize]
    }
}

impl Tile {
    /// The tile as it is `seconds` later.
    pub(crate) fn after(self, seconds: usize) -> Self {
        match self {
            Self::Ghost(facing) => Self::Ghost(facing.direction().turned(seconds).into()),
            still => still,
        }
    }
}

/// How far a piece sticks out from its centre, on both sides.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Radius {
    pub(crate) rows: usize,
    pub(crate) columns: usize,
}

/// A place for the piece.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Pose {
    pub(crate) centre: Cell,
    pub(crate) radius: Radius,
}

impl Pose {
    pub(crate) fn new(row: usize, column: usize, radius: Radius) -> Self {
        let centre = Cell::new(row, column);
        Self { centre, radius }
    }

    /// The covered cells and `margin` more on every side, cut off at the top and the left.
    pub(crate) fn area_with_margin(self, margin: usize) -> Area {
        let span = |centre: usize, radius| centre.saturating_sub(radius)..centre + radius + 1;
        Area {
            rows: span(self.centre.row, self.radius.rows + margin),
            columns: span(self.centre.column, self.radius.columns + margin),
        }
    }

    /// The covered cells, in reading order.
    pub(crate) fn cells(self) -> impl Iterator<Item = Cell> {
        self.area_with_margin(0).cells()
    }

    pub(crate) fn overlaps(self, other: Self) -> bool {
        let (one, two) = (self.centre, other.centre);
        one.row.abs_diff(two.row) <= self.radius.rows + other.radius.rows
            && one.column.abs_diff(two.column) <= self.radius.columns + other.radius.columns
    }
}

/// A rectangle of cells.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Area {
    pub(crate) rows: Range<usize>,
    pub(crate) columns: Range<usize>,
}

impl Area {
    pub(crate) fn new(rows: Range<usize>, columns: Range<usize>) -> Self {
        Self { rows, columns }
    }

    pub(crate) fn cells(self) -> impl Iterator<Item = Cell> {
        let Self { rows, columns } = self;
        rows.flat_map(move |row| columns.clone().map(move |column| Cell::new(row, column)))
    }

    /// The smallest rectangle that holds both.
    pub(crate) fn hull(self, other: Self) -> Self {
        let join = |a: Range<usize>, b: Range<usize>| a.start.min(b.start)..a.end.max(b.end);
        Self::new(join(self.rows, other.rows), join(self.columns, other.columns))
    }
}

/// The start or the goal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Endpoint {
    Start,
    Goal,
}

impl Endpoint {
    pub(crate) fn other(self) -> Self {
        match self {
            Self::Start => Self::Goal,
            Self::Goal => Self::Start,
        }
    }
}

/// Tiles with a start and a goal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Grid {
    pub(crate) rows: usize,
    pub(crate) columns: usize,
    /// Row by row.
    pub(crate) tiles: Vec<Tile>,
    pub(crate) start: Pose,
    pub(crate) goal: Pose,
}

impl Grid {
    /// One tile everywhere, with both ends still to be placed.
    pub(crate) fn filled(rows: usize, columns: usize, tile: Tile) -> Self {
        let unplaced = Pose::new(0, 0, Radius { rows: 0, columns: 0 });
        Self { rows, columns, tiles: vec![tile; rows * columns], start: unplaced, goal: unplaced }
    }

    pub(crate) fn cells(&self) -> impl Iterator<Item = Cell> + use<> {
        Cell::all(self.rows, self.columns)
    }

    pub(crate) fn end(&self, end: Endpoint) -> Pose {
        match end {
            Endpoint::Start => self.start,
            Endpoint::Goal => self.goal,
        }
    }

    /// The outermost row or column that way.
    pub(crate) fn edge(&self, direction: Direction) -> Area {
        let (rows, columns) = (self.rows, self.columns);
        match direction {
            Direction::Right => Area::new(0..rows, columns - 1..columns),
            Direction::Down => Area::new(rows - 1..rows, 0..columns),
            Direction::Left => Area::new(0..rows, 0..1),
            Direction::Up => Area::new(0..1, 0..columns),
        }
    }

    /// The place of a cell of the map in reading order.
    pub(crate) fn offset(&self, cell: Cell) -> usize {
        cell.row * self.columns + cell.column
    }

    pub(crate) fn contains(&self, cell: Cell) -> bool {
        cell.row < self.rows && cell.column < self.columns
    }

    /// `None` off the map.
    pub(crate) fn tile(&self, cell: Cell) -> Option<Tile> {
        self.contains(cell).then(|| self[cell])
    }

    /// Puts `tile` on the cell, if that is on the map.
    pub(crate) fn put(&mut self, cell: Cell, tile: Tile) {
        if self.contains(cell) {
            self[cell] = tile;
        }
    }

    pub(crate) fn paint(&mut self, area: Area, tile: Tile) {
        area.cells().for_each(|cell| self.put(cell, tile));
    }

    /// The empty cells from the neighbour of `cell` onwards, up to an obstacle or the edge.
    pub(crate) fn clear_line(
        &self,
        cell: Cell,
        direction: Direction,
    ) -> impl Iterator<Item = Cell> {
        successors(Some(cell.step(direction)), move |cell| Some(cell.step(direction)))
            .take_while(|&cell| self.tile(cell) == Some(Tile::Empty))
    }

    /// The obstacle, or the cell off the map, at which a clear line ends.
    pub(crate) fn beyond_clear_line(&self, cell: Cell, direction: Direction) -> Cell {
        self.clear_line(cell, direction).last().unwrap_or(cell).step(direction)
    }

    /// The nearest pose that lies wholly on the map, if the map can hold the piece.
    pub(crate) fn nearest_fit(&self, pose: Pose) -> Pose {
        let fit =
            |at: usize, radius, side: usize| at.min(side.saturating_sub(radius + 1)).max(radius);
        Pose::new(
            fit(pose.centre.row, pose.radius.rows, self.rows),
            fit(pose.centre.column, pose.radius.columns, self.columns),
            pose.radius,
        )
    }

    /// Makes room for the ends: pulls them onto the map, clears their cells, and turns away any
    /// ghost that faces the start. Only ends that overlap are left to be refused.
    pub(crate) fn make_room_for_ends(&mut self) {
        (self.start, self.goal) = (self.nearest_fit(self.start), self.nearest_fit(self.goal));
        for end in [self.start, self.goal] {
            self.paint(end.area_with_margin(0), Tile::Empty);
        }
        for direction in Direction::ALL {
            let beyond = self.beyond_clear_line(self.start.centre, direction);
            if self.tile(beyond) == Some(Tile::Ghost(direction.opposite().into())) {
                self[beyond] = self[beyond].after(1);
            }
        }
    }

    /// Turns every ghost to where it faces `seconds` later.
    pub(crate) fn advance(&mut self, seconds: usize) {
        self.tiles.iter_mut().for_each(|tile| *tile = tile.after(seconds));
    }

    /// This map with its top left at `corner` of a larger one that is otherwise blocked.
    pub(crate) fn embedded(&self, rows: usize, columns: usize, corner: Cell) -> Self {
        let moved = |cell: Cell| Cell::new(cell.row + corner.row, cell.column + corner.column);
        let mut larger = Self::filled(rows, columns, Tile::Obstacle);
        self.cells().for_each(|cell| larger.put(moved(cell), self[cell]));
        [larger.start, larger.goal] =
            [self.start, self.goal].map(|end| Pose { centre: moved(end.centre), ..end });
        larger
    }

    /// The map that these rows and columns make, each list ascending. An end whose line is gone
    /// moves to the next line that stays.
    pub(crate) fn select_lines(&self, rows: &[usize], columns: &[usize]) -> Self {
        let moved = |end: Pose| {
            let row = rows.partition_point(|&row| row < end.centre.row);
            let column = columns.partition_point(|&column| column < end.centre.column);
            Pose::new(row, column, end.radius)
        };
        let tile = |cell: Cell| self[Cell::new(rows[cell.row], columns[cell.column])];
        Self {
            rows: rows.len(),
            columns: columns.len(),
            tiles: Cell::all(rows.len(), columns.len()).map(tile).collect(),
            start: moved(self.start),
            goal: moved(self.goal),
        }
    }
}

impl Index<Cell> for Grid {
    type Output = Tile;

    fn index(&self, cell: Cell) -> &Tile {
        &self.tiles[self.offset(cell)]
    }
}

impl IndexMut<Cell> for Grid {
    fn index_mut(&mut self, cell: Cell) -> &mut Tile {
        let offset = self.offset(cell);
        &mut self.tiles[offset]
    }
}
