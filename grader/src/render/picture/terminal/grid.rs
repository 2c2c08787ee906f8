//! Decides which glyph stands for each cell, or for each block of cells in an overview.

use std::ops::Range;

use countercase_generator::{Scene, Spot, Tile};

use super::glyph::{Glyph, Sides};
use crate::render::picture::timeline::{Move, Timeline};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Subject {
    /// The whole route, with the ghosts as they face at time 0.
    Route,
    /// One time, and the route up to it.
    Progress(usize),
    /// One time alone.
    Still(usize),
}

impl Subject {
    pub(super) fn time(self) -> Option<usize> {
        match self {
            Self::Route => None,
            Self::Progress(time) | Self::Still(time) => Some(time),
        }
    }
}

/// ScreenSize on a screen, in characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ScreenSize {
    pub(crate) width: usize,
    pub(crate) height: usize,
}

/// The part of a map that is drawn, and how closely.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct View {
    /// In blocks.
    pub(crate) rows: Range<usize>,
    pub(crate) columns: Range<usize>,
    /// The side of a block, in cells.
    pub(crate) scale: usize,
    /// Whether a gap follows each block, which makes it look square.
    has_gaps: bool,
}

impl View {
    /// A block and its gap.
    pub(crate) const CELL_WIDTH: usize = 2;

    pub(crate) fn window(rows: Range<usize>, columns: Range<usize>) -> Self {
        Self { rows, columns, scale: 1, has_gaps: true }
    }

    pub(crate) fn whole(scene: &Scene) -> Self {
        Self::window(0..scene.rows, 0..scene.columns)
    }

    /// The whole map, as closely as `room` allows.
    pub(crate) fn fitting(scene: &Scene, room: ScreenSize) -> Self {
        let blocks_across = (room.width / Self::CELL_WIDTH).max(1);
        if scene.rows <= room.height && scene.columns <= room.width {
            return Self { has_gaps: scene.columns <= blocks_across, ..Self::whole(scene) };
        }
        let scale =
            scene.columns.div_ceil(blocks_across).max(scene.rows.div_ceil(room.height.max(1)));
        let (rows, columns) = (scene.rows.div_ceil(scale), scene.columns.div_ceil(scale));
        Self { scale, ..Self::window(0..rows, 0..columns) }
    }

    fn block_of(&self, spot: Spot) -> Spot {
        Spot { row: spot.row / self.scale, column: spot.column / self.scale }
    }
}

/// What the route leaves on one block.
#[derive(Clone, Copy, Default)]
struct Trace {
    sides: Sides,
    pause: Option<Glyph>,
}

struct Grid<'a> {
    timeline: &'a Timeline<'a>,
    subject: Subject,
    view: &'a View,
    /// By block, in rows as long as the map's.
    traces: Vec<Trace>,
}

/// The glyphs of each line of the picture.
pub(super) fn glyphs(timeline: &Timeline<'_>, subject: Subject, view: &View) -> Vec<Vec<Glyph>> {
    let mut grid =
        Grid { timeline, subject, view, traces: vec![Trace::default(); timeline.cells()] };
    grid.trace(match subject {
        Subject::Route => usize::MAX,
        Subject::Progress(time) => time,
        Subject::Still(_) => 0,
    });
    let line = |row| {
        let blocks = view.columns.clone().map(|column| grid.block(Spot { row, column }));
        let per_block = if view.has_gaps { View::CELL_WIDTH } else { 1 };
        blocks.flat_map(|glyphs| glyphs.into_iter().take(per_block)).collect()
    };
    view.rows.clone().map(line).collect()
}

impl Grid<'_> {
    fn index(&self, block: Spot) -> usize {
        block.row * self.timeline.scene.columns + block.column
    }

    fn trace(&mut self, moves: usize) {
        for (time, &step) in self.timeline.moves.iter().enumerate().take(moves) {
            let [from, to] = [time, time + 1]
                .map(|time| self.index(self.view.block_of(self.timeline.centre(time))));
            if from != to {
                let [leaving, entering] = Sides::crossed_by(step);
                self.traces[from].sides.add(leaving);
                self.traces[to].sides.add(entering);
            } else if self.view.scale == 1 {
                let pause = if step == Move::Turn { Glyph::Turn } else { Glyph::Wait };
                self.traces[to].pause = Some(pause);
            }
        }
    }

    /// The glyph of a block and that of the gap after it, which shows what the first one hides.
    fn block(&self, block: Spot) -> [Glyph; 2] {
        let trace = self.traces.get(self.index(block)).copied().unwrap_or_default();
        let is_watched = |time| self.view.scale == 1 && self.timeline.is_watched(block, time);
        let event = self.subject.time().filter(|&time| is_watched(time)).map(|_| Glyph::Sight);
        let event = event.or(trace.pause);
        let bridge = trace.sides.bridge().unwrap_or(Glyph::Gap);
        match self.landmark(block) {
            Some(Glyph::Piece) => [Glyph::Piece, bridge],
            Some(landmark) => [landmark, event.unwrap_or(bridge)],
            None => match event.or(trace.sides.line()).unwrap_or_else(|| self.ground(block)) {
                crowd @ Glyph::Crowd { .. } => [crowd, crowd],
                glyph => [glyph, bridge],
            },
        }
    }

    fn landmark(&self, block: Spot) -> Option<Glyph> {
        let piece = self.subject.time().map_or(&[][..], |time| self.timeline.covered(time));
        // Beside the piece, the start would look like a second one.
        let shows_start = piece.is_empty() || self.view.scale > 1;
        let start = if shows_start { self.timeline.covered(0) } else { &[] };
        [(Glyph::Piece, piece), (Glyph::Goal, &self.timeline.scene.goal), (Glyph::Start, start)]
            .into_iter()
            .find(|(_, cells)| cells.iter().any(|&spot| self.view.block_of(spot) == block))
            .map(|(glyph, _)| glyph)
    }

    fn ground(&self, block: Spot) -> Glyph {
        let (timeline, scale) = (self.timeline, self.view.scale);
        if scale == 1 {
            return match timeline.ghost_turns(block, self.subject.time().unwrap_or(0)) {
                Some(turns) => Glyph::Ghost { turns },
                None if timeline.tile(block) == Tile::Empty => Glyph::Empty,
                None => Glyph::Obstacle,
            };
        }
        let span = |block: usize, end: usize| block * scale..end.min((block + 1) * scale);
        let rows = span(block.row, timeline.scene.rows);
        let columns = span(block.column, timeline.scene.columns);
        let cells = rows.len() * columns.len();
        let spots = rows.flat_map(|row| columns.clone().map(move |column| Spot { row, column }));
        Glyph::crowd(spots.filter(|&spot| timeline.tile(spot) != Tile::Empty).count(), cells)
    }
}
