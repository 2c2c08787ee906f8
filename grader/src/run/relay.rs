//! Passes on what one side of a dialogue prints to the other, so that it can be written down.

use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::os::fd::AsFd;

use rustix::event::{PollFd, PollFlags};

use super::transcript::Transcript;
use crate::model::Speaker;

/// What a pipe holds by default.
const CHUNK: usize = 64 * 1024;

/// One direction of a dialogue.
pub(super) struct Relay {
    from: Speaker,
    /// `None` once the speaker has closed its output, as it does by ending.
    source: Option<PipeReader>,
    /// `None` once the listener may see the end of its input, or has ended.
    sink: Option<PipeWriter>,
    /// The listener's standard input. It stays open here, so that no write fails.
    pub(super) input: PipeReader,
    chunk: Box<[u8]>,
    unsent: std::ops::Range<usize>,
    passes_on_the_end: bool,
}

impl Relay {
    /// Also gives the speaker's standard output.
    pub(super) fn new(from: Speaker) -> io::Result<(Self, PipeWriter)> {
        let ((source, output), (input, sink)) = (io::pipe()?, io::pipe()?);
        rustix::io::ioctl_fionbio(&source, true)?;
        rustix::io::ioctl_fionbio(&sink, true)?;
        let relay = Self {
            from,
            source: Some(source),
            sink: Some(sink),
            input,
            chunk: vec![0; CHUNK].into(),
            unsent: 0..0,
            passes_on_the_end: false,
        };
        Ok((relay, output))
    }

    /// What must be ready before it can go on.
    pub(super) fn awaited(&self) -> Option<PollFd<'_>> {
        match &self.sink {
            Some(sink) if !self.unsent.is_empty() => Some(PollFd::new(sink, PollFlags::OUT)),
            _ => Some(PollFd::from_borrowed_fd(self.source.as_ref()?.as_fd(), PollFlags::IN)),
        }
    }

    /// Moves what it can without waiting, and tells whether anything was said.
    pub(super) fn advance(&mut self, transcript: &mut Transcript) -> io::Result<bool> {
        let mut has_heard = false;
        if (self.unsent.is_empty() || self.sink.is_none())
            && let Some(source) = &mut self.source
            && let Some(length) = unless_blocked(source.read(&mut self.chunk))?
        {
            transcript.add(self.from, &self.chunk[..length]);
            (self.unsent, has_heard) = (0..length, length > 0);
            self.source.take_if(|_| length == 0);
        }
        if let Some(sink) = &mut self.sink
            && !self.unsent.is_empty()
        {
            let written = unless_blocked(sink.write(&self.chunk[self.unsent.clone()]))?;
            self.unsent.start += written.unwrap_or(0);
        }
        self.close_if_done();
        Ok(has_heard)
    }

    pub(super) fn has_speaker_closed(&self) -> bool {
        self.source.is_none()
    }

    pub(super) fn has_passed_on_the_end(&self) -> bool {
        self.sink.is_none()
    }

    /// Lets the listener see the end of its input, once it has got all before that.
    pub(super) fn pass_on_the_end(&mut self) {
        self.passes_on_the_end = true;
        self.close_if_done();
    }

    /// For a listener that has ended. The speaker is still heard, and so never blocks.
    pub(super) fn discard(&mut self) {
        self.sink = None;
    }

    fn close_if_done(&mut self) {
        if self.passes_on_the_end && self.source.is_none() {
            self.sink = None;
        }
    }
}

fn unless_blocked(moved: io::Result<usize>) -> io::Result<Option<usize>> {
    use io::ErrorKind::{Interrupted, WouldBlock};
    match moved {
        Err(error) if matches!(error.kind(), WouldBlock | Interrupted) => Ok(None),
        moved => moved.map(Some),
    }
}
