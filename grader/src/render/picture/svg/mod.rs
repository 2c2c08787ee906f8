//! A map and its route as SVG: a file of its own, or the board of the web page's player.
//!
//! One unit is one cell, and whole numbers are the centres of cells.

mod path;

use askama::Template;
use countercase_generator::{Spot, Tile};

use super::timeline::{FACINGS, Move, Timeline, middle};

/// The styles and patterns that every board refers to.
pub(crate) const DEFINITIONS: &str = include_str!("definitions.svg");

/// From this side on, single cells are too small to find.
const DISTANT_SIDE: usize = 80;

/// The sizes of a file's picture, in pixels.
const PREFERRED_SIDE: usize = 560;
const SMALLEST_CELL: usize = 8;
const LARGEST_CELL: usize = 64;
const MARGIN: usize = 20;
const LINE: usize = 26;
const KEY_WIDTH: usize = 100;
const KEYS_ABREAST: usize = 4;

/// The log, the walker or the goal: a bar of some cells, drawn lying and then turned.
struct Bar {
    centre: Spot,
    /// An end, so that its letter hides no turn, which is marked at the centre.
    label: Spot,
    length: usize,
    degrees: usize,
}

impl Bar {
    fn over(cells: &[Spot]) -> Self {
        let is_upright = cells.windows(2).any(|pair| pair[0].row != pair[1].row);
        let centre = middle(cells);
        let label = cells.first().copied().unwrap_or(centre);
        Self { centre, label, length: cells.len(), degrees: if is_upright { 90 } else { 0 } }
    }

    fn transform(&self) -> String {
        format!("translate({} {}) rotate({})", self.centre.column, self.centre.row, self.degrees)
    }

    /// The attributes of a rounded rectangle that stays `inset` inside the cells.
    fn outline(&self, inset: f64) -> String {
        let (width, height) = (self.length as f64 - 2.0 * inset, 1.0 - 2.0 * inset);
        let (x, y, radius) = (-width / 2.0, -height / 2.0, height / 2.0);
        format!(r#"x="{x:.2}" y="{y:.2}" width="{width:.2}" height="{height:.2}" rx="{radius:.2}""#)
    }
}

/// An entry of the legend.
pub(crate) struct LegendEntry {
    pub(crate) meaning: &'static str,
    /// SVG that fills the cell at the origin.
    pub(crate) sample: &'static str,
}

#[derive(Template)]
#[template(path = "render/picture/svg/board.svg")]
pub(crate) struct Board {
    rows: usize,
    columns: usize,
    /// The time that is shown; none for the whole route.
    moment: Option<usize>,
    obstacles: String,
    /// By how they face at time 0.
    ghosts: Vec<String>,
    sights: Vec<Sight>,
    route: String,
    turns: String,
    waits: String,
    start: Bar,
    goal: Bar,
    piece: Option<Bar>,
    pub(crate) legend: Vec<LegendEntry>,
}

/// The cells that ghosts see at one time.
struct Sight {
    cells: String,
    is_shown: bool,
}

impl Board {
    /// With the ghosts' sight at every time, for a script to switch between.
    pub(crate) fn playable(timeline: &Timeline<'_>) -> Self {
        Self::new(timeline, Some(0), 0..timeline.scene.watched.len())
    }

    fn new(
        timeline: &Timeline<'_>,
        moment: Option<usize>,
        sight_times: impl IntoIterator<Item = usize>,
    ) -> Self {
        let scene = timeline.scene;
        let facing =
            |turns| path::cells(scene, |spot| timeline.ghost_turns(spot, 0) == Some(turns));
        let sight = |time| Sight {
            cells: path::cells(scene, |spot| timeline.is_watched(spot, time)),
            is_shown: Some(time) == moment,
        };
        let piece = moment.map(|time| timeline.covered(time)).filter(|cells| !cells.is_empty());
        let mut board = Self {
            rows: scene.rows,
            columns: scene.columns,
            moment,
            obstacles: path::cells(scene, |spot| timeline.tile(spot) == Tile::Obstacle),
            ghosts: (0..FACINGS).map(facing).collect(),
            sights: sight_times.into_iter().map(sight).collect(),
            route: path::route(timeline),
            turns: path::places_of(timeline, Move::Turn),
            waits: path::places_of(timeline, Move::Wait),
            start: Bar::over(timeline.covered(0)),
            goal: Bar::over(&scene.goal),
            piece: piece.map(Bar::over),
            legend: Vec::new(),
        };
        board.legend = board.keys(timeline);
        board
    }

    fn keys(&self, timeline: &Timeline<'_>) -> Vec<LegendEntry> {
        let has_ghosts = self.ghosts.iter().any(|cells| !cells.is_empty());
        let key =
            |is_drawn: bool, meaning, sample| is_drawn.then_some(LegendEntry { meaning, sample });
        [
            key(self.piece.is_some(), timeline.piece(), r#"<circle class="piece" r=".36"/>"#),
            key(
                true,
                "start",
                r#"<circle class="start" r=".42"/><text class="letter" y=".15">S</text>"#,
            ),
            key(
                true,
                "goal",
                r#"<circle class="goal" r=".42"/><text class="letter" y=".15">E</text>"#,
            ),
            key(!self.route.is_empty(), "route", r#"<path class="route" d="M-.4 0h.8"/>"#),
            key(!self.turns.is_empty(), "turn", r#"<path class="turns" d="M0 0h0"/>"#),
            key(!self.waits.is_empty(), "wait", r#"<path class="waits" d="M0 0h0"/>"#),
            key(
                !self.obstacles.is_empty(),
                timeline.obstacle(),
                r#"<path class="obstacles" d="M-.5 0h1"/>"#,
            ),
            key(has_ghosts, "ghost", r#"<path stroke="url(#ghost-0)" d="M-.5 0h1"/>"#),
            key(
                has_ghosts && !self.sights.is_empty(),
                "in sight",
                r#"<path class="sight" d="M-.5 0h1"/>"#,
            ),
        ]
        .into_iter()
        .flatten()
        .collect()
    }

    /// The radius of the rings that lead the eye to single cells of a large map.
    fn halo(&self) -> Option<usize> {
        let side = self.rows.max(self.columns);
        (side >= DISTANT_SIDE).then_some(side / 40)
    }

    fn lettered(&self) -> [(&Bar, char); 2] {
        [(&self.start, 'S'), (&self.goal, 'E')]
    }

    fn pattern_of(&self, turns: &usize) -> usize {
        (turns + self.moment.unwrap_or(0)) % FACINGS
    }
}

#[derive(Template)]
#[template(path = "render/picture/svg/document.svg")]
struct SvgDocument {
    title: String,
    board: Board,
    cell: usize,
}

impl SvgDocument {
    fn width(&self) -> usize {
        (self.board.columns * self.cell).max(KEYS_ABREAST * KEY_WIDTH) + 2 * MARGIN
    }

    fn legend_top(&self) -> usize {
        MARGIN + LINE + self.board.rows * self.cell + LINE
    }

    fn keys_abreast(&self) -> usize {
        (self.width() - 2 * MARGIN) / KEY_WIDTH
    }

    fn height(&self) -> usize {
        self.legend_top() + self.board.legend.len().div_ceil(self.keys_abreast()) * LINE
    }
}

/// A file that shows the whole route, or one moment on it.
pub(crate) fn document(timeline: &Timeline<'_>, moment: Option<usize>) -> String {
    let side = timeline.scene.rows.max(timeline.scene.columns).max(1);
    let sight_time = if timeline.scene.watched.is_empty() { None } else { moment };
    let document = SvgDocument {
        title: moment.map_or_else(|| timeline.summary(), |time| timeline.caption(time)),
        board: Board::new(timeline, moment, sight_time),
        cell: (PREFERRED_SIDE / side).clamp(SMALLEST_CELL, LARGEST_CELL),
    };
    format!("{document}\n")
}
