//! The characters that a map is drawn with. Each can be told from the others without colour.

use anstyle::{AnsiColor, Style};
use countercase_generator::Piece;

use crate::render::picture::timeline::{FACINGS, Move, Timeline};
use crate::render::style::{DIM, GREEN, YELLOW, paint};

const ROUTE: Style = AnsiColor::Cyan.on_default();
const GHOSTS: [char; FACINGS] = ['>', 'v', '<', '^'];
const SHADES: [char; 3] = ['░', '▒', '▓'];

/// The sides through which the route enters or leaves a cell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Sides(u8);

impl Sides {
    const UP: u8 = 1;
    const DOWN: u8 = 2;
    const LEFT: u8 = 4;
    const RIGHT: u8 = 8;
    const LINES: [char; 16] =
        [' ', '│', '│', '│', '─', '┘', '┐', '┤', '─', '└', '┌', '├', '─', '┴', '┬', '┼'];

    /// The side by which `step` leaves one cell, and the side by which it enters the next.
    pub(super) fn crossed_by(step: Move) -> [Self; 2] {
        match step {
            Move::Up => [Self::UP, Self::DOWN],
            Move::Down => [Self::DOWN, Self::UP],
            Move::Left => [Self::LEFT, Self::RIGHT],
            Move::Right => [Self::RIGHT, Self::LEFT],
            Move::Turn | Move::Wait => [0, 0],
        }
        .map(Self)
    }

    pub(super) fn add(&mut self, other: Self) {
        self.0 |= other.0;
    }

    /// The line through the cell, if the route touches it.
    pub(super) fn line(self) -> Option<Glyph> {
        (self.0 != 0).then_some(Glyph::Route(self))
    }

    /// The line across the gap to the next cell, if the route crosses it.
    pub(super) fn bridge(self) -> Option<Glyph> {
        Self(self.0 & Self::RIGHT).line()
    }
}

/// In the order of the legend.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Glyph {
    Piece,
    Start,
    Goal,
    Route(Sides),
    Turn,
    Wait,
    Obstacle,
    /// Several cells, more of them blocked at each level.
    Crowd {
        level: usize,
    },
    Ghost {
        turns: usize,
    },
    Sight,
    Empty,
    Gap,
}

impl Glyph {
    /// A block that is mostly open counts as empty, so that the route stands out.
    pub(super) fn crowd(blocked: usize, cells: usize) -> Self {
        match blocked * (SHADES.len() + 1) / cells {
            0 => Self::Empty,
            quarters => Self::Crowd { level: quarters.min(SHADES.len()) - 1 },
        }
    }

    fn character(self) -> char {
        match self {
            Self::Piece => '@',
            Self::Start => 'S',
            Self::Goal => 'E',
            Self::Route(sides) => Sides::LINES[usize::from(sides.0)],
            Self::Turn => 'T',
            Self::Wait => 'W',
            Self::Obstacle => '#',
            Self::Crowd { level } => SHADES[level],
            Self::Ghost { turns } => GHOSTS[turns],
            Self::Sight => '*',
            Self::Empty => '.',
            Self::Gap => ' ',
        }
    }

    fn style(self) -> Style {
        match self {
            Self::Piece => YELLOW.invert(),
            Self::Start => YELLOW,
            Self::Goal => GREEN,
            Self::Route(_) => ROUTE,
            Self::Turn | Self::Wait => ROUTE.bold(),
            Self::Ghost { .. } => AnsiColor::Magenta.on_default().bold(),
            Self::Sight => AnsiColor::Red.on_default(),
            Self::Empty | Self::Crowd { .. } => DIM,
            Self::Obstacle | Self::Gap => Style::new(),
        }
    }

    /// Its entry in the legend, which its other shapes share.
    pub(super) fn key(self, timeline: &Timeline<'_>) -> Option<String> {
        let meaning = match self {
            Self::Piece => timeline.piece(),
            Self::Start => "start",
            Self::Goal => "goal",
            Self::Route(_) if timeline.scene.piece == Piece::Log => "its centre's route",
            Self::Route(_) => "route",
            Self::Turn => "turn",
            Self::Wait => "wait",
            Self::Obstacle => timeline.obstacle(),
            Self::Crowd { .. } => "¼, ½, ¾ blocked",
            Self::Ghost { .. } => "ghost",
            Self::Sight => "in sight",
            Self::Empty | Self::Gap => return None,
        };
        let sample = match self {
            Self::Route(_) => "──".into(),
            Self::Crowd { .. } => String::from_iter(SHADES),
            Self::Ghost { .. } => String::from_iter(GHOSTS),
            _ => self.character().into(),
        };
        Some(format!("{} {meaning}", paint(self.style(), sample)))
    }
}

/// One line of glyphs, with one escape sequence for each stretch of a colour.
pub(super) fn painted(glyphs: &[Glyph]) -> String {
    let stretch = |same: &[Glyph]| {
        paint(same[0].style(), same.iter().map(|glyph| glyph.character()).collect::<String>())
    };
    glyphs.chunk_by(|a, b| a.style() == b.style()).map(stretch).collect()
}
