//! What `show` does with a scene: prints it, plays it, or writes it as SVG.

use std::path::{Path, PathBuf};

use countercase_generator::Scene;

use super::player::{Pace, Speed};
use super::terminal::{Subject, draw_within};
use super::timeline::Timeline;
use super::{player, svg};
use crate::render::console::Console;
use crate::util::{Result, files, interrupt, refuse, text};

/// The most cells that are printed frame after frame: a few megabytes of text.
const PRINTED_CELLS: usize = 2_000_000;

pub(crate) enum ShowMode {
    Print,
    /// In the terminal. With no speed, one is chosen to suit the route's length.
    Play {
        pace: Pace,
        speed: Option<Speed>,
    },
    /// `-` is standard output.
    Svg(PathBuf),
}

/// `at` is the moment to draw, or to play from.
pub(crate) fn show_scene(scene: &Scene, mode: &ShowMode, at: Option<usize>) -> Result<()> {
    let timeline = Timeline::of(scene);
    if let Some(late) = at.filter(|&time| time > timeline.end()) {
        let (end, summary) = (timeline.end(), timeline.summary());
        refuse!("--at {late} is past the end; give 0 to {end} ({summary})");
    }
    match mode {
        ShowMode::Print => print(&timeline, at.map_or(Subject::Route, Subject::Progress)),
        ShowMode::Svg(path) => save(&timeline, at, path),
        ShowMode::Play { pace, speed } if player::is_available() => {
            player::play(
                &timeline,
                at.unwrap_or(0),
                *pace,
                speed.unwrap_or(Speed::suiting(timeline.end())),
            )?;
            Console::Stdout.print(&format!("{}\n", timeline.summary()))
        }
        ShowMode::Play { .. } => print_frames(&timeline, at.unwrap_or(0)),
    }
}

fn print(timeline: &Timeline<'_>, subject: Subject) -> Result<()> {
    Console::Stdout.print(&draw_within(timeline, subject, player::room().map(|room| room.width)))
}

fn print_frames(timeline: &Timeline<'_>, from: usize) -> Result<()> {
    let frames = timeline.end() + 1 - from;
    if frames * timeline.cells() > PRINTED_CELLS {
        refuse!(
            "--step and --play need a terminal, as {frames} frames of this map are too many to \
             print; --at T draws one"
        );
    }
    (from..=timeline.end()).try_for_each(|time| {
        interrupt::check()?;
        Console::Stdout.print(if time == from { "" } else { "\n" })?;
        print(timeline, Subject::Progress(time))
    })
}

fn save(timeline: &Timeline<'_>, moment: Option<usize>, path: &Path) -> Result<()> {
    let picture = svg::document(timeline, moment);
    if path == Path::new("-") {
        return Console::Stdout.print(&picture);
    }
    files::write(path, picture.as_bytes())?;
    Console::Stdout.print(&format!("{}: {}\n", text::path(path), timeline.summary()))
}
