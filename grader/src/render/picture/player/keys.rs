//! What each key asks of the player.

use std::time::Duration;

use crossterm::event::{self, Event, KeyCode, KeyEvent, KeyModifiers};

use crate::util::{Error, Result};

/// Keys and what they do, the most needed first.
pub(super) const HELP: [(&str, &str); 11] = [
    ("q", "quit"),
    ("←→", "step"),
    ("space", "play"),
    ("↑↓", "±10"),
    ("PgUp/PgDn", "±10%"),
    ("Home/End", "ends"),
    ("+-", "speed"),
    ("123 Enter", "go to"),
    ("n/p", "next/previous turn or wait"),
    ("o", "overview"),
    ("wasd", "look around"),
];

pub(super) enum KeyPress {
    Quit,
    Interrupt,
    Redraw,
    PlayerCommand(PlayerCommand),
}

#[derive(Clone, Copy)]
pub(super) enum PlayerCommand {
    Step(isize),
    /// In tenths of the route.
    Leap(isize),
    First,
    Last,
    NextPause,
    PreviousPause,
    Digit(usize),
    Erase,
    Enter,
    PlayOrPause,
    Faster,
    Slower,
    Overview,
    Pan {
        down: isize,
        right: isize,
    },
}

/// Takes every key that is queued, so that a held key never runs ahead of the picture.
pub(super) fn pressed() -> Result<Vec<KeyPress>> {
    let failed = |error| Error::system("read the keyboard", error);
    let mut keys = Vec::new();
    while event::poll(Duration::ZERO).map_err(failed)? {
        keys.extend(match event::read().map_err(failed)? {
            Event::Key(key) => meaning(key),
            _ => Some(KeyPress::Redraw),
        });
    }
    Ok(keys)
}

fn meaning(key: KeyEvent) -> Option<KeyPress> {
    if key.modifiers.contains(KeyModifiers::CONTROL) {
        // In raw mode the terminal sends Ctrl-C as a key, not as a signal.
        return match key.code {
            KeyCode::Char('c') => Some(KeyPress::Interrupt),
            KeyCode::Char('d') => Some(KeyPress::Quit),
            _ => Some(KeyPress::Redraw),
        };
    }
    Some(KeyPress::PlayerCommand(match key.code {
        KeyCode::Char('q') | KeyCode::Esc => return Some(KeyPress::Quit),
        KeyCode::Right | KeyCode::Char('l') => PlayerCommand::Step(1),
        KeyCode::Left | KeyCode::Char('h') => PlayerCommand::Step(-1),
        KeyCode::Down | KeyCode::Char('j') => PlayerCommand::Step(10),
        KeyCode::Up | KeyCode::Char('k') => PlayerCommand::Step(-10),
        KeyCode::PageDown => PlayerCommand::Leap(1),
        KeyCode::PageUp => PlayerCommand::Leap(-1),
        KeyCode::Home | KeyCode::Char('g') => PlayerCommand::First,
        KeyCode::End | KeyCode::Char('G') => PlayerCommand::Last,
        KeyCode::Char('n') => PlayerCommand::NextPause,
        KeyCode::Char('p') => PlayerCommand::PreviousPause,
        KeyCode::Backspace => PlayerCommand::Erase,
        KeyCode::Enter => PlayerCommand::Enter,
        KeyCode::Char(' ') => PlayerCommand::PlayOrPause,
        KeyCode::Char('+' | '=') => PlayerCommand::Faster,
        KeyCode::Char('-') => PlayerCommand::Slower,
        KeyCode::Char('o') => PlayerCommand::Overview,
        KeyCode::Char('w') => PlayerCommand::Pan { down: -1, right: 0 },
        KeyCode::Char('s') => PlayerCommand::Pan { down: 1, right: 0 },
        KeyCode::Char('a') => PlayerCommand::Pan { down: 0, right: -1 },
        KeyCode::Char('d') => PlayerCommand::Pan { down: 0, right: 1 },
        KeyCode::Char(other) => PlayerCommand::Digit(other.to_digit(10)? as usize),
        _ => return None,
    }))
}
