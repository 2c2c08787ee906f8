//! A map and its route in terms that any picture can use.

/// A cell, counted from 0 at the top left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Spot {
    /// Its row.
    pub row: usize,
    /// Its column.
    pub column: usize,
}

/// Where a ghost looks. It turns through these in order, one a second.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Facing {
    /// Towards higher columns.
    Right,
    /// Towards higher rows.
    Down,
    /// Towards lower columns.
    Left,
    /// Towards lower rows.
    Up,
}

/// What stands on a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Tile {
    /// Nothing.
    Empty,
    /// A wall or a tree.
    Obstacle,
    /// A ghost, as it faces at time 0.
    Ghost(Facing),
}

/// What moves across a map.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Piece {
    /// A log of three cells, which shifts and turns among trees.
    Log,
    /// A walker on one cell, who steps and waits among walls and ghosts.
    Walker,
}

/// One moment of a route.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Frame {
    /// The cells that the log or the walker covers, in reading order.
    pub covered: Vec<Spot>,
    /// The move that led here: one of `UDLR`, `T` for a turn, `W` for a wait; `None` at the start.
    pub letter: Option<char>,
}

/// A map with a best route.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Scene {
    /// What moves.
    pub piece: Piece,
    /// The number of rows.
    pub rows: usize,
    /// The number of columns.
    pub columns: usize,
    /// The tiles, row by row.
    pub tiles: Vec<Tile>,
    /// The cells to reach, in reading order.
    pub goal: Vec<Spot>,
    /// The start and then one frame a move; the start alone when there is no route.
    pub frames: Vec<Frame>,
    /// At time `t`, `watched[t % watched.len()]` marks the cells in a ghost's sight, row by row.
    /// Empty for a problem without ghosts.
    pub watched: Vec<Vec<bool>>,
    /// The reference output, without its newline.
    pub answer: String,
}
