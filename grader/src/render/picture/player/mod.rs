//! Steps or plays through a route on a terminal.

mod camera;
mod keys;
mod playback;
mod screen;

use std::time::{Duration, Instant};

use self::camera::Camera;
use self::keys::{KeyPress, PlayerCommand};
use self::playback::Playback;
pub(crate) use self::playback::{Pace, Speed};
use self::screen::Screen;
pub(crate) use self::screen::{is_available, room};
use super::terminal::{Canvas, ScreenSize, Subject, View, wrapped};
use super::timeline::Timeline;
use crate::render::style::{BOLD, DIM, paint};
use crate::util::{Error, Result, interrupt};

/// How often keys and signals are looked for.
const TICK: Duration = Duration::from_millis(20);
/// How long the last frame stays when nobody has touched a key.
const LAST_LOOK: Duration = Duration::from_secs(1);
/// The caption, the progress bar and the legend.
const STATUS_LINES: usize = 3;

/// Returns when the user quits, or when a route that plays with no key pressed has ended.
pub(crate) fn play(timeline: &Timeline<'_>, from: usize, pace: Pace, speed: Speed) -> Result<()> {
    let mut screen = Screen::take()?;
    let mut player = Player {
        timeline,
        playback: Playback::new(timeline.end(), from, pace, speed),
        camera: Camera::default(),
        typed: None,
    };
    let mut ends_by_itself = pace == Pace::Playing;
    let (mut last_tick, mut last_move) = (Instant::now(), Instant::now());
    let mut drawn_for = room().ok_or(Error::interrupted())?;
    let mut is_stale = true;
    loop {
        if is_stale {
            screen.show(&player.lines(drawn_for))?;
        }
        // crossterm spins for ever if the terminal closes while it waits, so the wait is ours.
        std::thread::sleep(TICK);
        interrupt::check()?;
        let room_now = room().ok_or(Error::interrupted())?;
        is_stale = std::mem::replace(&mut drawn_for, room_now) != room_now;
        for key in keys::pressed()? {
            match key {
                KeyPress::Quit => return Ok(()),
                KeyPress::Interrupt => return Err(Error::interrupted()),
                KeyPress::Redraw => {}
                KeyPress::PlayerCommand(command) => {
                    player.apply(command);
                    ends_by_itself = false;
                }
            }
            is_stale = true;
        }
        let now = Instant::now();
        if player.playback.advance(now - std::mem::replace(&mut last_tick, now)) {
            (is_stale, last_move) = (true, now);
        }
        if ends_by_itself && player.playback.pace == Pace::Paused && now - last_move > LAST_LOOK {
            return Ok(());
        }
    }
}

struct Player<'a> {
    timeline: &'a Timeline<'a>,
    playback: Playback,
    camera: Camera,
    /// The time to go to, while its digits are typed.
    typed: Option<usize>,
}

impl Player<'_> {
    fn apply(&mut self, command: PlayerCommand) {
        let (time, end, typed) = (self.playback.time, self.timeline.end(), self.typed.take());
        let is_pause = |&time: &usize| {
            self.timeline.move_before(time).is_some_and(|step| step.stays_in_place())
        };
        let playback = &mut self.playback;
        match command {
            PlayerCommand::Step(by) => playback.go_to(time.saturating_add_signed(by)),
            PlayerCommand::Leap(by) => {
                playback.go_to(time.saturating_add_signed(by * end.div_ceil(10) as isize))
            }
            PlayerCommand::First => playback.go_to(0),
            PlayerCommand::Last => playback.go_to(end),
            PlayerCommand::NextPause => {
                playback.go_to((time + 1..=end).find(is_pause).unwrap_or(end))
            }
            PlayerCommand::PreviousPause => playback.go_to((0..time).rfind(is_pause).unwrap_or(0)),
            PlayerCommand::Digit(digit) => {
                self.typed = Some(typed.unwrap_or(0).saturating_mul(10).saturating_add(digit))
            }
            PlayerCommand::Erase => {
                self.typed = typed.map(|typed| typed / 10).filter(|&rest| rest > 0)
            }
            PlayerCommand::Enter => playback.go_to(typed.unwrap_or(time + 1)),
            PlayerCommand::PlayOrPause => playback.toggle(),
            PlayerCommand::Faster => playback.speed = playback.speed.times(2.0),
            PlayerCommand::Slower => playback.speed = playback.speed.times(0.5),
            PlayerCommand::Overview => self.camera.toggle_overview(),
            PlayerCommand::Pan { down, right } => self.camera.pan(down, right),
        }
    }

    fn lines(&mut self, room: ScreenSize) -> Vec<String> {
        let (timeline, time) = (self.timeline, self.playback.time);
        let help = keys::HELP.map(|(key, effect)| format!("{key} {}", paint(DIM, effect)));
        // On a small screen the map matters more than the rarer keys.
        let help: Vec<_> = wrapped(help, "  ", room.width).take(room.height / 8).collect();
        let height = room.height.saturating_sub(STATUS_LINES + help.len()).max(1);
        let view = self.camera.view(timeline, time, ScreenSize { height, ..room });
        let mut canvas = Canvas::new(timeline, room.width);
        let caption: String = timeline.caption(time).chars().take(room.width).collect();
        let one_line = |phrases| wrapped(phrases, "  ", room.width).next().unwrap_or_default();
        let mut lines = vec![paint(BOLD, caption), one_line(self.progress(&view, room))];
        lines.extend(canvas.map(Subject::Progress(time), &view));
        lines.push(one_line(canvas.legend()));
        lines.extend(help);
        lines.truncate(room.height);
        lines
    }

    fn progress(&self, view: &View, room: ScreenSize) -> Vec<String> {
        let Playback { time, pace, speed, .. } = self.playback;
        let length = (room.width / 5).min(30);
        let done = (length * time).checked_div(self.timeline.end()).unwrap_or(length);
        let state = match (self.typed, pace) {
            (Some(typed), _) => format!("go to {typed}_"),
            (None, Pace::Playing) => format!("playing, {speed} a second"),
            (None, Pace::Paused) => format!("paused, {speed} a second"),
        };
        let (rows, columns) = (&view.rows, &view.columns);
        let place = match view.scale {
            1 if rows.len() * columns.len() == self.timeline.cells() => String::new(),
            1 => format!(
                "rows {}-{}, columns {}-{}",
                rows.start + 1,
                rows.end,
                columns.start + 1,
                columns.end
            ),
            scale => format!("overview of {scale}×{scale} blocks"),
        };
        vec![format!("[{:<length$}]", "=".repeat(done)), state, paint(DIM, place)]
    }
}
