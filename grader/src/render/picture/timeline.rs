//! What every picture asks of a scene: the moves, and how things stand at each time.

use std::fmt;

use countercase_generator::{Piece, Scene, Spot, Tile};

use crate::util::text;

/// The ways that a ghost can face.
pub(super) const FACINGS: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Move {
    Up,
    Down,
    Left,
    Right,
    Turn,
    Wait,
}

impl Move {
    fn of(letter: char) -> Self {
        match letter {
            'U' => Self::Up,
            'D' => Self::Down,
            'L' => Self::Left,
            'R' => Self::Right,
            'T' => Self::Turn,
            _ => Self::Wait,
        }
    }

    pub(super) fn stays_in_place(self) -> bool {
        matches!(self, Self::Turn | Self::Wait)
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

/// One move, made several times in a row.
#[derive(Clone, Copy, Debug)]
pub(super) struct Leg {
    pub(super) step: Move,
    pub(super) length: usize,
}

impl fmt::Display for Leg {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.length {
            1 => write!(f, "{}", self.step),
            length => write!(f, "{} {length}", self.step),
        }
    }
}

/// A scene over time. Time 0 is the start, and each move takes one unit.
pub(crate) struct Timeline<'a> {
    pub(super) scene: &'a Scene,
    /// `moves[t]` leads from time `t` to time `t + 1`.
    pub(super) moves: Vec<Move>,
}

impl<'a> Timeline<'a> {
    pub(crate) fn of(scene: &'a Scene) -> Self {
        let moves = scene.frames.iter().filter_map(|frame| frame.letter).map(Move::of).collect();
        Self { scene, moves }
    }

    pub(super) fn has_route(&self) -> bool {
        !self.moves.is_empty() || self.covered(0) == self.scene.goal
    }

    /// The last time worth showing. With no route, that is one whole turn of the ghosts.
    pub(crate) fn end(&self) -> usize {
        if self.has_route() { self.moves.len() } else { self.scene.watched.len().saturating_sub(1) }
    }

    pub(crate) fn cells(&self) -> usize {
        self.scene.tiles.len()
    }

    /// The cells under the log or the walker; none after time 0 when there is no route.
    pub(super) fn covered(&self, time: usize) -> &'a [Spot] {
        self.scene.frames.get(time).map_or(&[], |frame| &frame.covered)
    }

    /// The middle of the log, or the walker's cell; the start when there is no route.
    pub(super) fn centre(&self, time: usize) -> Spot {
        middle(self.covered(time.min(self.moves.len())))
    }

    pub(super) fn tile(&self, spot: Spot) -> Tile {
        self.scene.tiles.get(self.index(spot)).copied().unwrap_or(Tile::Empty)
    }

    /// The quarter turns clockwise from facing right of the ghost on `spot`, if there is one.
    pub(super) fn ghost_turns(&self, spot: Spot, time: usize) -> Option<usize> {
        match self.tile(spot) {
            Tile::Ghost(facing) => Some((facing as usize + time) % FACINGS),
            _ => None,
        }
    }

    pub(super) fn is_watched(&self, spot: Spot, time: usize) -> bool {
        let watched = &self.scene.watched;
        time.checked_rem(watched.len())
            .is_some_and(|phase| watched[phase].get(self.index(spot)) == Some(&true))
    }

    fn index(&self, spot: Spot) -> usize {
        spot.row * self.scene.columns + spot.column
    }

    pub(super) fn legs(&self) -> impl Iterator<Item = Leg> {
        self.moves.chunk_by(PartialEq::eq).map(|same| Leg { step: same[0], length: same.len() })
    }

    /// The move that led to `time`.
    pub(super) fn move_before(&self, time: usize) -> Option<Move> {
        self.moves.get(time.checked_sub(1)?).copied()
    }

    /// What one step of time is called.
    pub(crate) fn unit(&self) -> &'static str {
        if self.scene.piece == Piece::Log { "move" } else { "second" }
    }

    /// What the thing that moves is called.
    pub(super) fn piece(&self) -> &'static str {
        if self.scene.piece == Piece::Log { "log" } else { "walker" }
    }

    /// What stands in its way.
    pub(super) fn obstacle(&self) -> &'static str {
        if self.scene.piece == Piece::Log { "tree" } else { "wall" }
    }

    /// `answer 9: 9 moves with 1 turn`.
    pub(crate) fn summary(&self) -> String {
        let answer = &self.scene.answer;
        if !self.has_route() {
            return format!("answer {answer}: there is no route");
        }
        let pauses = [Move::Turn, Move::Wait].into_iter().filter_map(|pause| {
            let made = self.moves.iter().filter(|&&step| step == pause).count();
            (made > 0).then(|| format!(" with {}", text::count(made, &pause.to_string())))
        });
        let length = text::count(self.moves.len(), self.unit());
        format!("answer {answer}: {length}{}", pauses.collect::<String>())
    }

    /// `move 3 of 9: down, at row 4, column 1`. Rows and columns count from 1, as inputs do.
    pub(super) fn caption(&self, time: usize) -> String {
        let (unit, Spot { row, column }) = (self.unit(), self.centre(time));
        if !self.has_route() {
            return format!("{unit} {time}: there is no route");
        }
        let step = self.move_before(time).map_or("start".into(), |step| step.to_string());
        format!(
            "{unit} {time} of {}: {step}, at row {}, column {}",
            self.end(),
            row + 1,
            column + 1
        )
    }
}

pub(super) fn middle(cells: &[Spot]) -> Spot {
    cells.get(cells.len() / 2).copied().unwrap_or(Spot { row: 0, column: 0 })
}
