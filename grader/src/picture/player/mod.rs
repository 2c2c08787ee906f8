//! Steps or plays through a route on a terminal.

mod camera;
mod keys;
mod playback;
mod screen;

use std::time::{Duration, Instant};

use camera::Camera;
use keys::{Key, Order};
use playback::Playback;
pub(crate) use playback::{Pace, Speed};
use screen::Screen;
pub(crate) use screen::{is_available, room};

use super::Timeline;
use super::terminal::{Room, Sheet, Subject, View, wrapped};
use crate::error::{Error, Result};
use crate::interrupt;
use crate::report::terminal::{FAINT, STRONG, paint};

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
    let mut drawn_for = room().ok_or(Error::Interrupted)?;
    let mut is_stale = true;
    loop {
        if is_stale {
            screen.show(&player.lines(drawn_for))?;
        }
        // crossterm spins for ever if the terminal closes while it waits, so the wait is ours.
        std::thread::sleep(TICK);
        interrupt::check()?;
        let room_now = room().ok_or(Error::Interrupted)?;
        is_stale = std::mem::replace(&mut drawn_for, room_now) != room_now;
        for key in keys::pressed()? {
            match key {
                Key::Quit => return Ok(()),
                Key::Interrupt => return Err(Error::Interrupted),
                Key::Redraw => {}
                Key::Order(order) => {
                    player.obey(order);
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
    fn obey(&mut self, order: Order) {
        let (time, end, typed) = (self.playback.time, self.timeline.end(), self.typed.take());
        let is_pause = |&time: &usize| {
            self.timeline.move_before(time).is_some_and(|step| step.stays_in_place())
        };
        let playback = &mut self.playback;
        match order {
            Order::Step(by) => playback.go_to(time.saturating_add_signed(by)),
            Order::Leap(by) => {
                playback.go_to(time.saturating_add_signed(by * end.div_ceil(10) as isize))
            }
            Order::First => playback.go_to(0),
            Order::Last => playback.go_to(end),
            Order::NextPause => playback.go_to((time + 1..=end).find(is_pause).unwrap_or(end)),
            Order::PreviousPause => playback.go_to((0..time).rfind(is_pause).unwrap_or(0)),
            Order::Digit(digit) => {
                self.typed = Some(typed.unwrap_or(0).saturating_mul(10).saturating_add(digit))
            }
            Order::Erase => self.typed = typed.map(|typed| typed / 10).filter(|&rest| rest > 0),
            Order::Enter => playback.go_to(typed.unwrap_or(time + 1)),
            Order::PlayOrPause => playback.toggle(),
            Order::Faster => playback.speed = playback.speed.times(2.0),
            Order::Slower => playback.speed = playback.speed.times(0.5),
            Order::Overview => self.camera.toggle_overview(),
            Order::Pan { down, right } => self.camera.pan(down, right),
        }
    }

    fn lines(&mut self, room: Room) -> Vec<String> {
        let (timeline, time) = (self.timeline, self.playback.time);
        let help = keys::HELP.map(|(key, effect)| format!("{key} {}", paint(FAINT, effect)));
        // On a small screen the map matters more than the rarer keys.
        let help: Vec<_> = wrapped(help, "  ", room.width).take(room.height / 8).collect();
        let height = room.height.saturating_sub(STATUS_LINES + help.len()).max(1);
        let view = self.camera.view(timeline, time, Room { height, ..room });
        let mut sheet = Sheet::new(timeline, room.width);
        let caption: String = timeline.caption(time).chars().take(room.width).collect();
        let one_line = |phrases| wrapped(phrases, "  ", room.width).next().unwrap_or_default();
        let mut lines = vec![paint(STRONG, caption), one_line(self.progress(&view, room))];
        lines.extend(sheet.map(Subject::Progress(time), &view));
        lines.push(one_line(sheet.legend()));
        lines.extend(help);
        lines.truncate(room.height);
        lines
    }

    fn progress(&self, view: &View, room: Room) -> Vec<String> {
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
        vec![format!("[{:<length$}]", "=".repeat(done)), state, paint(FAINT, place)]
    }
}
