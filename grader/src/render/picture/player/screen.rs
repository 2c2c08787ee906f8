//! Takes over the terminal, and gives it back as it was.

use std::io::{self, IsTerminal, Write};

use anstream::{AutoStream, ColorChoice};
use crossterm::terminal::{self, Clear, ClearType};
use crossterm::{cursor, execute, queue};

use crate::render::console::stdout_failed;
use crate::render::picture::terminal::ScreenSize;
use crate::util::{CleanupGuard, Error, Result};

/// For a terminal that does not know its size.
const USUAL_ROOM: ScreenSize = ScreenSize { width: 80, height: 24 };

/// Whether standard output is a terminal that can move its cursor.
pub(crate) fn is_available() -> bool {
    room().is_some() && std::env::var_os("TERM").is_none_or(|kind| kind != "dumb")
}

/// The size of the terminal on standard output, if that is one.
pub(crate) fn room() -> Option<ScreenSize> {
    let size = rustix::termios::tcgetwinsize(io::stdout()).ok();
    let known = size.filter(|size| size.ws_col > 0 && size.ws_row > 0);
    let room =
        known.map(|size| ScreenSize { width: size.ws_col.into(), height: size.ws_row.into() });
    io::stdout().is_terminal().then(|| room.unwrap_or(USUAL_ROOM))
}

pub(super) struct Screen {
    colour: ColorChoice,
    _cleanup: CleanupGuard,
}

impl Screen {
    pub(super) fn take() -> Result<Self> {
        let screen =
            Self { colour: AutoStream::choice(&io::stdout()), _cleanup: CleanupGuard::new()? };
        terminal::enable_raw_mode().map_err(|error| Error::system("read the keyboard", error))?;
        execute!(
            io::stdout(),
            terminal::EnterAlternateScreen,
            terminal::DisableLineWrap,
            cursor::Hide
        )
        .map_err(stdout_failed)?;
        Ok(screen)
    }

    /// Draws over the last frame in one write, so that nothing flickers.
    pub(super) fn show(&mut self, lines: &[String]) -> Result<()> {
        let attempt = || {
            let mut frame = Vec::new();
            for (row, line) in (0..u16::MAX).zip(lines) {
                queue!(frame, cursor::MoveTo(0, row), Clear(ClearType::UntilNewLine))?;
                AutoStream::new(&mut frame, self.colour).write_all(line.as_bytes())?;
            }
            queue!(frame, Clear(ClearType::FromCursorDown))?;
            let mut stdout = io::stdout().lock();
            stdout.write_all(&frame).and_then(|()| stdout.flush())
        };
        attempt().map_err(stdout_failed)
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        // These fail only once the terminal is gone, and then there is nothing to restore.
        let _ = execute!(
            io::stdout(),
            cursor::Show,
            terminal::EnableLineWrap,
            terminal::LeaveAlternateScreen
        );
        let _ = terminal::disable_raw_mode();
    }
}
