//! A submission and an interactor, each reading what the other prints.

use std::io::{PipeReader, PipeWriter, Read};
use std::os::fd::AsFd;
use std::time::{Duration, Instant};

use super::command::RunOptions;
use super::outcome::Outcome;
use super::platform::Activity;
use super::runner::{Lease, Process};
use super::wire;
use crate::util::{Error, Result, interrupt};

/// How often it is looked whose turn it is.
const SAMPLE_EVERY: Duration = Duration::from_millis(20);
/// How long an interactor may be silent when nobody can tell whether it waits for the submission.
const BENEFIT_OF_DOUBT: Duration = Duration::from_secs(5);
/// How long both sides must wait for each other before a closed stream is suspected.
const STANDSTILL: Duration = Duration::from_millis(100);

pub(crate) struct Interaction {
    pub(crate) submission: Outcome,
    pub(crate) interactor: Outcome,
    pub(crate) interactor_ended_first: bool,
}

/// The writing ends of the two pipes, each until it is let go.
struct HeldOutputs {
    interactor: Option<PipeWriter>,
    submission: Option<PipeWriter>,
}

/// Runs both to their end. The submission is stopped as soon as the interactor ends in a way that
/// `accepts` does not.
///
/// Each pipe stays open here until its writer has ended. So neither side can see the other go, and
/// fail because of it, before the order of the two ends is known. But when both wait, one of them may
/// have closed its output on purpose, and then that pipe is let go.
pub(crate) fn run_interactive(
    submission: &mut dyn Lease,
    submission_options: &RunOptions,
    interactor: &mut dyn Lease,
    interactor_options: &RunOptions,
    accepts: impl Fn(&Outcome) -> bool,
) -> Result<Interaction> {
    let (interactor_stdin, submission_stdout) = std::io::pipe().map_err(failed)?;
    let (submission_stdin, interactor_stdout) = std::io::pipe().map_err(failed)?;
    submission_options.concurrency.hold(|| {
        let interactor = interactor.start(
            interactor_options,
            interactor_stdin.as_fd(),
            interactor_stdout.as_fd(),
        )?;
        let submission = submission.start(
            submission_options,
            submission_stdin.as_fd(),
            submission_stdout.as_fd(),
        )?;
        let mut held = HeldOutputs {
            interactor: Some(interactor_stdout),
            submission: Some(submission_stdout),
        };
        let interactor_ended_first = interactor_ends_first(interactor, submission, &mut held)?;
        if !interactor_ended_first {
            let submission = submission.wait()?;
            drop(held);
            let interactor = wait_and_drain(interactor, &submission_stdin)?;
            return Ok(Interaction { submission, interactor, interactor_ended_first });
        }
        let interactor = interactor.wait()?;
        let submission = if accepts(&interactor) {
            drop(held);
            wait_and_drain(submission, &interactor_stdin)?
        } else {
            submission.cancel()?
        };
        Ok(Interaction { submission, interactor, interactor_ended_first })
    })
}

/// Waits until one of the two has ended. The submission gets back the time that the interactor takes.
fn interactor_ends_first(
    interactor: &dyn Process,
    submission: &mut dyn Process,
    held: &mut HeldOutputs,
) -> Result<bool> {
    let (mut silence, mut standstill) = (Silence::default(), Standstill::default());
    loop {
        let since = Instant::now();
        let watched = [Some(interactor.ended()), Some(submission.ended()), interrupt::alarm()];
        match wire::readable(watched, Some(SAMPLE_EVERY)).map_err(failed)? {
            [false, false, _] => interrupt::check()?,
            [has_ended, ..] => return Ok(has_ended),
        }
        let (of_interactor, of_submission) = (interactor.activity(), submission.activity());
        if silence.is_thinking(of_interactor, since.elapsed())
            && of_submission != Activity::Sleeping
        {
            submission.extend(since.elapsed())?;
        }
        if standstill.lasts([of_interactor, of_submission], since.elapsed()) {
            held.interactor.take_if(|output| waits_after_closing(interactor, output));
            held.submission.take_if(|output| waits_after_closing(submission, output));
        }
    }
}

/// Ending closes the output too, so the writer must be seen waiting after it is seen closed.
fn waits_after_closing(writer: &dyn Process, output: &PipeWriter) -> bool {
    writer.has_closed(output.as_fd()) && written_if_waiting(writer.activity()).is_some()
}

fn written_if_waiting(activity: Activity) -> Option<u64> {
    match activity {
        Activity::AwaitingStream { written } | Activity::AwaitingStreamOrTimer { written } => {
            Some(written)
        }
        Activity::Working | Activity::Sleeping | Activity::Unknown => None,
    }
}

/// The time for which an interactor has printed nothing, and may have been waiting for a timer.
#[derive(Default)]
struct Silence {
    written: u64,
    length: Duration,
}

impl Silence {
    /// Whether the time that has `elapsed` since the last look is the interactor's own.
    fn is_thinking(&mut self, interactor: Activity, elapsed: Duration) -> bool {
        match interactor {
            Activity::Working | Activity::Sleeping => true,
            Activity::AwaitingStream { .. } | Activity::Unknown => false,
            Activity::AwaitingStreamOrTimer { written } => {
                let before = if written == self.written { self.length } else { Duration::ZERO };
                *self = Self { written, length: before + elapsed };
                self.length <= BENEFIT_OF_DOUBT
            }
        }
    }
}

/// The time for which both sides have waited for a stream, and neither has printed.
#[derive(Default)]
struct Standstill {
    written: [Option<u64>; 2],
    length: Duration,
}

impl Standstill {
    fn lasts(&mut self, sides: [Activity; 2], elapsed: Duration) -> bool {
        let written = sides.map(written_if_waiting);
        let goes_on = written == self.written && !written.contains(&None);
        *self =
            Self { written, length: if goes_on { self.length + elapsed } else { Duration::ZERO } };
        self.length >= STANDSTILL
    }
}

/// Waits for the side that is left, discarding what it prints so that it never blocks.
fn wait_and_drain(process: &mut dyn Process, mut output: &PipeReader) -> Result<Outcome> {
    let mut discarded = [0; 16 * 1024];
    loop {
        let watched = [Some(process.ended()), Some(output.as_fd()), interrupt::alarm()];
        let [ended, printed, _] = wire::readable(watched, None).map_err(failed)?;
        interrupt::check()?;
        if ended || printed && output.read(&mut discarded).map_err(failed)? == 0 {
            return process.wait();
        }
    }
}

fn failed(error: std::io::Error) -> Error {
    Error::system("connect the submission to the interactor", error)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_standstill_ends_with_any_work_or_output() {
        let waits = |written| Activity::AwaitingStream { written };
        let mut standstill = Standstill::default();
        let looks = [waits(0), waits(1), waits(1), Activity::Working, Activity::Working, waits(1)];
        let lasts = looks.map(|side| standstill.lasts([waits(0), side], STANDSTILL));
        assert_eq!(lasts, [false, false, true, false, false, false]);
    }

    #[test]
    fn the_benefit_of_the_doubt_runs_out_and_is_renewed_by_output() {
        let mut silence = Silence::default();
        let forgiven = [0, 0, 0, 4, 4, 4].map(|written| {
            silence.is_thinking(Activity::AwaitingStreamOrTimer { written }, Duration::from_secs(2))
        });
        assert_eq!(forgiven, [true, true, false, true, true, false]);
    }
}
