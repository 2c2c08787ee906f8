//! Lays out a picture: the map, the moves and the legend.

use std::collections::BTreeSet;

use countercase_generator::Scene;
use unicode_width::UnicodeWidthStr;

use super::glyph::{Glyph, painted};
use super::grid;
use super::grid::{ScreenSize, Subject, View};
use crate::render::picture::timeline::Timeline;
use crate::render::style::{BOLD, DIM, paint};

/// Leaves room in 80 columns for the label that a report puts in front.
const REPORT_WIDTH: usize = 68;
const MOVE_LINES: usize = 4;
/// A route is also shown frame by frame if that takes no more lines than this.
const STRIP_LINES: usize = 14;
const STRIP_SPACING: usize = 2;

/// The map with its best route, for a report.
pub(crate) fn draw_for_report(scene: &Scene) -> String {
    let (timeline, view) = (Timeline::of(scene), View::whole(scene));
    Canvas::new(&timeline, REPORT_WIDTH).picture(Subject::Route, &view)
}

/// A picture for a terminal `width` wide, where a wider map becomes an overview, or for a pipe.
pub(crate) fn draw_within(
    timeline: &Timeline<'_>,
    subject: Subject,
    width: Option<usize>,
) -> String {
    let room = ScreenSize { width: width.unwrap_or(usize::MAX), height: usize::MAX };
    let view = View::fitting(timeline.scene, room);
    let picture = Canvas::new(timeline, width.unwrap_or(REPORT_WIDTH)).picture(subject, &view);
    match view.scale {
        1 => picture,
        scale => {
            let hint =
                format!("an overview of {scale}×{scale} blocks; --step and --svg show each cell");
            format!("{picture}{}\n", paint(DIM, hint))
        }
    }
}

/// Draws the parts of one picture, and remembers their glyphs for its legend.
pub(crate) struct Canvas<'a> {
    timeline: &'a Timeline<'a>,
    width: usize,
    used: BTreeSet<Glyph>,
}

impl<'a> Canvas<'a> {
    pub(crate) fn new(timeline: &'a Timeline<'a>, width: usize) -> Self {
        Self { timeline, width, used: BTreeSet::new() }
    }

    fn picture(mut self, subject: Subject, view: &View) -> String {
        let mut lines = self.map(subject, view);
        match subject.time() {
            Some(time) => lines.extend([self.timeline.caption(time), self.timeline.summary()]),
            None => {
                lines.push(paint(BOLD, self.timeline.summary()));
                lines.extend(self.moves());
                lines.extend(self.strip());
            }
        }
        lines.extend(self.legend());
        lines.iter().flat_map(|line| [line.trim_end(), "\n"]).collect()
    }

    pub(crate) fn map(&mut self, subject: Subject, view: &View) -> Vec<String> {
        let lines = grid::glyphs(self.timeline, subject, view);
        self.used.extend(lines.iter().flatten());
        lines.iter().map(|glyphs| painted(glyphs)).collect()
    }

    pub(crate) fn legend(&self) -> Vec<String> {
        let mut keys: Vec<_> =
            self.used.iter().filter_map(|glyph| glyph.key(self.timeline)).collect();
        keys.dedup();
        wrapped(keys, "  ", self.width).collect()
    }

    /// `down 2, turn, right 3`, cut short when the route is long.
    fn moves(&self) -> Vec<String> {
        let mut legs = self.timeline.legs().peekable();
        let words = std::iter::from_fn(|| {
            let leg = legs.next()?;
            Some(format!("{leg}{}", if legs.peek().is_some() { "," } else { "" }))
        });
        let mut lines = wrapped(words, " ", self.width);
        let mut shown: Vec<_> = lines.by_ref().take(MOVE_LINES).collect();
        shown.extend(lines.next().map(|_| paint(DIM, "… and so on; `show --step` has every move")));
        shown
    }

    /// Every time side by side. On a small map the route hides under the start and the goal, and
    /// only this shows why it turns or waits.
    fn strip(&mut self) -> Vec<String> {
        let (timeline, scene) = (self.timeline, self.timeline.scene);
        let times = timeline.end() + 1;
        let heading = |time: usize| match timeline.move_before(time) {
            Some(step) => format!("{time} {step}"),
            None if timeline.has_route() => format!("{time} start"),
            None => format!("time {time}"),
        };
        let widest_heading = format!("{} right", timeline.end()).len();
        let frame_width = (scene.columns * View::CELL_WIDTH).max(widest_heading) + STRIP_SPACING;
        let abreast = self.width / frame_width;
        if times == 1 || abreast < 2 || times.div_ceil(abreast) * (scene.rows + 1) > STRIP_LINES {
            return Vec::new();
        }
        let frame = |time| {
            let map = self.map(Subject::Still(time), &View::whole(scene));
            [paint(DIM, heading(time))].into_iter().chain(map).collect::<Vec<_>>()
        };
        let frames: Vec<_> = (0..times).map(frame).collect();
        let padded = |line: &String| line.clone() + &" ".repeat(frame_width - visible_width(line));
        let band = |frames: &[Vec<String>]| -> Vec<String> {
            let across = |row| frames.iter().map(|frame| padded(&frame[row])).collect();
            (0..=scene.rows).map(across).collect()
        };
        frames.chunks(abreast).flat_map(band).collect()
    }
}

/// Joins phrases into lines no wider than `width`, and never breaks a phrase.
pub(crate) fn wrapped(
    phrases: impl IntoIterator<Item = String>,
    between: &str,
    width: usize,
) -> impl Iterator<Item = String> {
    let mut phrases = phrases.into_iter().peekable();
    std::iter::from_fn(move || {
        let mut line = phrases.next()?;
        while let Some(phrase) = phrases
            .next_if(|next| visible_width(&line) + between.len() + visible_width(next) <= width)
        {
            line.extend([between, &phrase]);
        }
        Some(line)
    })
}

fn visible_width(painted: &str) -> usize {
    anstream::adapter::strip_str(painted).map(UnicodeWidthStr::width).sum()
}
