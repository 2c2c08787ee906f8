//! `show`: draws a map and its best route.

use std::path::{Path, PathBuf};

use clap::Args;

use super::args::PROBLEM;
use super::inputs::{Input, builtin_of};
use super::plain_context;
use crate::error::{Error, Exit, Result, refuse};
use crate::picture::player::{self, Pace, Speed};
use crate::picture::terminal::{Subject, draw_within};
use crate::picture::{Timeline, svg};
use crate::problem::{Overrides, Problem};
use crate::report::terminal::Console;
use crate::{files, interrupt, text};

/// The most cells that are printed frame after frame: a few megabytes of text.
const PRINTED_CELLS: usize = 2_000_000;

#[derive(Args, Debug)]
pub(super) struct ShowArgs {
    #[arg(help = PROBLEM)]
    problem: PathBuf,
    /// The map; - is standard input
    file: PathBuf,
    /// Go through the route with the keyboard
    #[arg(long, group = "way")]
    step: bool,
    /// Play the route
    #[arg(long, group = "way")]
    play: bool,
    /// Write the picture as SVG; - is standard output
    #[arg(long, group = "way", value_name = "FILE")]
    svg: Option<PathBuf>,
    /// Draw the moment after T moves, or step or play from there
    #[arg(long, value_name = "T")]
    at: Option<usize>,
    /// Moves a second when playing [default: 3, or enough to end within a minute]
    #[arg(long, value_name = "N", requires = "way", conflicts_with = "svg")]
    speed: Option<Speed>,
}

pub(super) fn show(args: &ShowArgs) -> Result<Exit> {
    let problem = Problem::load(&plain_context(), &args.problem, &Overrides::default())?;
    let builtin = builtin_of(&problem, "pictures")?;
    let Input { name, bytes } = Input::read(&problem, Some(&args.file))?;
    let scene = builtin.scene(&bytes).map_err(|error| Error::in_file(&name, error))?;
    let timeline = Timeline::of(&scene);
    if let Some(late) = args.at.filter(|&time| time > timeline.end()) {
        let (end, summary) = (timeline.end(), timeline.summary());
        refuse!("--at {late} is past the end; give 0 to {end} ({summary})");
    }
    let from = args.at.unwrap_or(0);
    match &args.svg {
        Some(path) => save(&timeline, args.at, path),
        None if !args.step && !args.play => {
            print(&timeline, args.at.map_or(Subject::Route, Subject::Progress))
        }
        None if player::is_available() => {
            let pace = if args.play { Pace::Playing } else { Pace::Paused };
            let speed = args.speed.unwrap_or(Speed::suiting(timeline.end()));
            player::play(&timeline, from, pace, speed)?;
            Console::Stdout.print(&format!("{}\n", timeline.summary()))
        }
        None => print_frames(&timeline, from),
    }?;
    Ok(Exit::Passed)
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
