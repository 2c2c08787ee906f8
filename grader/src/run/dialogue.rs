//! A submission and an interactor, each reading what the other prints.

use std::io::{PipeReader, Read};
use std::os::fd::AsFd;

use super::{Call, Outcome, Slot, wire};
use crate::error::{Error, Result};
use crate::interrupt;

pub(crate) struct Dialogue {
    pub(crate) submission: Outcome,
    pub(crate) interactor: Outcome,
    pub(crate) interactor_ended_first: bool,
}

/// Runs both to their end. The submission is stopped as soon as the interactor ends with anything
/// but the `accepting` exit code.
///
/// Each pipe stays open here until its writer has ended. So neither side can see the other go, and
/// fail because of it, before the order of the two ends is known.
pub(crate) fn converse(
    submission: &mut Slot<'_>,
    submission_call: &Call,
    interactor: &mut Slot<'_>,
    interactor_call: &Call,
    accepting: i32,
) -> Result<Dialogue> {
    let (questions, ask) = std::io::pipe().map_err(failed)?;
    let (replies, reply) = std::io::pipe().map_err(failed)?;
    submission_call.company.hold(|| {
        interactor.start(interactor_call, questions.as_fd(), reply.as_fd())?;
        submission.start(submission_call, replies.as_fd(), ask.as_fd())?;
        let interactor_ended_first = loop {
            let watched =
                [Some(interactor.finished()), Some(submission.finished()), interrupt::alarm()];
            match wire::readable(watched, None).map_err(failed)? {
                [false, false, _] => interrupt::check()?,
                [interactor_ended, ..] => break interactor_ended,
            }
        };
        if !interactor_ended_first {
            let submission = submission.finish()?;
            drop(ask);
            return Ok(Dialogue {
                submission,
                interactor: outlast(interactor, &replies)?,
                interactor_ended_first,
            });
        }
        let interactor = interactor.finish()?;
        let submission = if interactor.code() == Some(accepting) {
            drop(reply);
            outlast(submission, &questions)?
        } else {
            submission.cancel()?
        };
        Ok(Dialogue { submission, interactor, interactor_ended_first })
    })
}

/// Waits for the side that is left, discarding what it prints so that it never blocks.
fn outlast(survivor: &mut Slot<'_>, mut unread: &PipeReader) -> Result<Outcome> {
    let mut discarded = [0; 16 * 1024];
    loop {
        let watched = [Some(survivor.finished()), Some(unread.as_fd()), interrupt::alarm()];
        let [ended, printed, _] = wire::readable(watched, None).map_err(failed)?;
        interrupt::check()?;
        if ended || printed && unread.read(&mut discarded).map_err(failed)? == 0 {
            return survivor.finish();
        }
    }
}

fn failed(error: std::io::Error) -> Error {
    Error::system("connect the submission to the interactor", error)
}
