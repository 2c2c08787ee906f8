//! Where the player is in time, and how fast it goes.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use crate::util::Result;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pace {
    Paused,
    Playing,
}

/// Moves a second.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Speed(f64);

impl Speed {
    const SLOWEST: f64 = 0.25;
    const FASTEST: f64 = 100_000.0;

    /// Easy to follow, but fast enough to end within a minute.
    pub(crate) fn suiting(moves: usize) -> Self {
        Self(moves.div_ceil(60).max(3) as f64)
    }

    pub(super) fn times(self, factor: f64) -> Self {
        Self((self.0 * factor).clamp(Self::SLOWEST, Self::FASTEST))
    }
}

impl FromStr for Speed {
    type Err = String;

    fn from_str(written: &str) -> Result<Self, String> {
        let (slowest, fastest) = (Self::SLOWEST, Self::FASTEST);
        let speed = written.parse().ok().filter(|speed| (slowest..=fastest).contains(speed));
        speed.map(Self).ok_or_else(|| format!("give moves a second, from {slowest} to {fastest}"))
    }
}

impl fmt::Display for Speed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", (self.0 * 100.0).round() / 100.0)
    }
}

pub(super) struct Playback {
    pub(super) time: usize,
    pub(super) pace: Pace,
    pub(super) speed: Speed,
    end: usize,
    /// The part of the next move that has already passed.
    fraction: f64,
}

impl Playback {
    pub(super) fn new(end: usize, time: usize, pace: Pace, speed: Speed) -> Self {
        Self { time, pace, speed, end, fraction: 0.0 }
    }

    pub(super) fn go_to(&mut self, time: usize) {
        (self.time, self.pace, self.fraction) = (time.min(self.end), Pace::Paused, 0.0);
    }

    pub(super) fn toggle(&mut self) {
        if self.time == self.end {
            self.go_to(0);
        }
        self.pace = if self.pace == Pace::Paused { Pace::Playing } else { Pace::Paused };
    }

    /// Lets real time pass, skipping frames if need be. Returns whether anything changed.
    pub(super) fn advance(&mut self, elapsed: Duration) -> bool {
        if self.pace == Pace::Paused {
            return false;
        }
        let moves = self.fraction + elapsed.as_secs_f64() * self.speed.0;
        (self.time, self.fraction) = (self.time + moves as usize, moves.fract());
        if self.time >= self.end {
            self.go_to(self.end);
        }
        moves >= 1.0 || self.pace == Pace::Paused
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn playing_adds_up_fractions_stops_at_the_end_and_starts_over() {
        let mut playback = Playback::new(10, 0, Pace::Playing, Speed(4.0));
        assert!(!playback.advance(Duration::from_millis(200)));
        assert!(playback.advance(Duration::from_millis(200)));
        assert_eq!(playback.time, 1);
        playback.advance(Duration::from_secs(60));
        assert_eq!((playback.time, playback.pace), (10, Pace::Paused));
        playback.toggle();
        assert_eq!((playback.time, playback.pace), (0, Pace::Playing));
    }
}
