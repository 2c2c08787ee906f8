//! Standard output and standard error.

use std::io::{self, IsTerminal, Write};

use anstyle::Style;

use super::style::{RED, paint};
use crate::util::{Error, Result, text};

/// Where text for people goes. Colour is dropped in a pipe and under `NO_COLOR`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Console {
    Stdout,
    /// Standard output is taken by a report.
    Stderr,
}

impl Console {
    pub(crate) fn print(self, text: &str) -> Result<()> {
        fn write<S: anstream::stream::RawStream + anstream::stream::AsLockedWrite>(
            mut stream: S,
            text: &str,
        ) -> std::io::Result<()> {
            let is_plain = anstream::AutoStream::choice(&stream) == anstream::ColorChoice::Never;
            // Stripped first, so that a line takes one write and not one for each colour.
            let plain = is_plain.then(|| anstream::adapter::strip_str(text).to_string());
            stream
                .write_all(plain.as_deref().unwrap_or(text).as_bytes())
                .and_then(|()| stream.flush())
        }
        match self {
            Self::Stdout => write(std::io::stdout().lock(), text),
            Self::Stderr => write(std::io::stderr().lock(), text),
        }
        .map_err(stdout_failed)
    }

    /// An error or a warning, on standard error.
    pub(crate) fn print_diagnostic(style: Style, label: &str, message: &str) {
        // With standard error gone there is nowhere left to say so.
        let _ = Self::Stderr.print(&format!("{}: {}\n", paint(style, label), text::block(message)));
    }

    pub(crate) fn is_terminal(self) -> bool {
        std::io::stderr().is_terminal() && (self == Self::Stderr || std::io::stdout().is_terminal())
    }
}

/// The one place where an error that ends a command, or a step of one, is printed.
pub(crate) fn print_error(error: &Error) {
    if !error.is_fatal() {
        Console::print_diagnostic(RED, "error", &error.to_string());
    }
}

/// Prints data byte for byte, except that a terminal is shown its control characters.
pub(super) fn print_bytes(bytes: &[u8]) -> Result<()> {
    let mut stdout = io::stdout().lock();
    let written = if stdout.is_terminal() {
        stdout.write_all(text::block(&text::decode(bytes)).as_bytes())
    } else {
        stdout.write_all(bytes)
    };
    written.and_then(|()| stdout.flush()).map_err(stdout_failed)
}

pub(super) fn stdout_failed(error: io::Error) -> Error {
    Error::writing("standard output".as_ref(), &error)
}
