//! What each key asks of the player.

use std::time::Duration;

use crossterm::event::{self, Event, KeyCode, KeyEvent, KeyModifiers};

use crate::error::{Error, Result};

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

pub(super) enum Key {
    Quit,
    Interrupt,
    Redraw,
    Order(Order),
}

#[derive(Clone, Copy)]
pub(super) enum Order {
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
pub(super) fn pressed() -> Result<Vec<Key>> {
    let failed = |error| Error::system("read the keyboard", error);
    let mut keys = Vec::new();
    while event::poll(Duration::ZERO).map_err(failed)? {
        keys.extend(match event::read().map_err(failed)? {
            Event::Key(key) => meaning(key),
            _ => Some(Key::Redraw),
        });
    }
    Ok(keys)
}

fn meaning(key: KeyEvent) -> Option<Key> {
    if key.modifiers.contains(KeyModifiers::CONTROL) {
        // In raw mode the terminal sends Ctrl-C as a key, not as a signal.
        return match key.code {
            KeyCode::Char('c') => Some(Key::Interrupt),
            KeyCode::Char('d') => Some(Key::Quit),
            _ => Some(Key::Redraw),
        };
    }
    Some(Key::Order(match key.code {
        KeyCode::Char('q') | KeyCode::Esc => return Some(Key::Quit),
        KeyCode::Right | KeyCode::Char('l') => Order::Step(1),
        KeyCode::Left | KeyCode::Char('h') => Order::Step(-1),
        KeyCode::Down | KeyCode::Char('j') => Order::Step(10),
        KeyCode::Up | KeyCode::Char('k') => Order::Step(-10),
        KeyCode::PageDown => Order::Leap(1),
        KeyCode::PageUp => Order::Leap(-1),
        KeyCode::Home | KeyCode::Char('g') => Order::First,
        KeyCode::End | KeyCode::Char('G') => Order::Last,
        KeyCode::Char('n') => Order::NextPause,
        KeyCode::Char('p') => Order::PreviousPause,
        KeyCode::Backspace => Order::Erase,
        KeyCode::Enter => Order::Enter,
        KeyCode::Char(' ') => Order::PlayOrPause,
        KeyCode::Char('+' | '=') => Order::Faster,
        KeyCode::Char('-') => Order::Slower,
        KeyCode::Char('o') => Order::Overview,
        KeyCode::Char('w') => Order::Pan { down: -1, right: 0 },
        KeyCode::Char('s') => Order::Pan { down: 1, right: 0 },
        KeyCode::Char('a') => Order::Pan { down: 0, right: -1 },
        KeyCode::Char('d') => Order::Pan { down: 0, right: 1 },
        KeyCode::Char(other) => Order::Digit(other.to_digit(10)? as usize),
        _ => return None,
    }))
}
