//! A submission and an interactor, each reading what the other prints.

use std::os::fd::{AsFd, BorrowedFd};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags};

use super::command::RunOptions;
use super::outcome::Outcome;
use super::platform::Activity;
use super::relay::Relay;
use super::runner::{Lease, Process};
use super::transcript::Transcript;
use super::wire;
use crate::model::{DialogueLine, Speaker};
use crate::util::{Error, Result, interrupt};

/// How often it is looked whose turn it is.
const SAMPLE_EVERY: Duration = Duration::from_millis(20);
/// How long an interactor may be silent when nobody can tell whether it waits for the submission.
const BENEFIT_OF_DOUBT: Duration = Duration::from_secs(5);
/// How long both sides must wait for each other before a closed stream is suspected.
const STANDSTILL: Duration = Duration::from_millis(100);
/// With this many messages between two looks, passing them on takes about half of the time.
const BUSY_MESSAGES: u64 = 20;
/// How long the end of its input is kept from an interactor that is at work, and how often that is looked at.
const LAST_WORK: Duration = Duration::from_secs(1);
const LAST_WORK_TICK: Duration = Duration::from_millis(1);
/// A thread that is just waking looks as unknown as every thread does on some systems.
const MOST_BLIND_LOOKS: u32 = 3;

pub(crate) struct Interaction {
    pub(crate) submission: Outcome,
    pub(crate) interactor: Outcome,
    pub(crate) end: InteractionEnd,
    pub(crate) dialogue: Vec<DialogueLine>,
    /// How long the submission has waited for input since anything was last said.
    pub(crate) final_wait: Duration,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum InteractionEnd {
    InteractorFirst,
    /// The interactor then ended without seeing the end of its input.
    SubmissionFirst,
    /// The submission ended, and the interactor was given the end of its input.
    InteractorLeftWaiting,
}

/// Both directions of a dialogue.
struct Exchange {
    from_submission: Relay,
    from_interactor: Relay,
    transcript: Transcript,
    /// Since they were last counted.
    messages: u64,
    final_wait: Duration,
}

/// Runs both to their end. The submission is stopped as soon as the interactor ends in a way that
/// `accepts` does not.
///
/// The end of each side's output is held back until that side has ended. So neither can see the
/// other go, and fail because of it, before the order of the two ends is known. But when both wait,
/// one of them may have closed its output on purpose, and then that end is passed on.
pub(crate) fn run_interactive(
    submission: &mut dyn Lease,
    submission_options: &RunOptions,
    interactor: &mut dyn Lease,
    interactor_options: &RunOptions,
    accepts: impl Fn(&Outcome) -> bool,
) -> Result<Interaction> {
    let (from_submission, submission_stdout) = Relay::new(Speaker::Submission).map_err(failed)?;
    let (from_interactor, interactor_stdout) = Relay::new(Speaker::Interactor).map_err(failed)?;
    submission_options.concurrency.hold(|| {
        let interactor = interactor.start(
            interactor_options,
            from_submission.input.as_fd(),
            interactor_stdout.as_fd(),
        )?;
        let submission = submission.start(
            submission_options,
            from_interactor.input.as_fd(),
            submission_stdout.as_fd(),
        )?;
        drop((interactor_stdout, submission_stdout));
        let mut exchange = Exchange {
            from_submission,
            from_interactor,
            transcript: Transcript::default(),
            messages: 0,
            final_wait: Duration::ZERO,
        };
        let (submission, interactor, end) = if exchange.until_either_ends(interactor, submission)? {
            let interactor = interactor.wait()?;
            exchange.from_submission.discard();
            let submission = if accepts(&interactor) {
                exchange.from_interactor.pass_on_the_end();
                exchange.until_end(submission)?
            } else {
                submission.cancel()?
            };
            (submission, interactor, InteractionEnd::InteractorFirst)
        } else {
            let submission = submission.wait()?;
            exchange.from_interactor.discard();
            let end = exchange.until_done_or_waiting(interactor)?;
            exchange.from_submission.pass_on_the_end();
            (submission, exchange.until_end(interactor)?, end)
        };
        let final_wait = exchange.final_wait;
        let dialogue = exchange.into_dialogue()?;
        Ok(Interaction { submission, interactor, end, dialogue, final_wait })
    })
}

impl Exchange {
    /// Tells whether it was the interactor. The submission gets back the time that the interactor
    /// takes, and the time for passing messages on.
    fn until_either_ends(
        &mut self,
        interactor: &dyn Process,
        submission: &mut dyn Process,
    ) -> Result<bool> {
        let (mut silence, mut standstill) = (Silence::default(), Standstill::default());
        loop {
            let since = Instant::now();
            while let Some(left) = SAMPLE_EVERY.checked_sub(since.elapsed()) {
                match self.advance([interactor.ended(), submission.ended()], Some(left))? {
                    [false, false] => {}
                    [has_ended, _] => return Ok(has_ended),
                }
            }
            // Ending closes the output too, so a side must be seen waiting after it is seen closed.
            let (of_interactor, of_submission) = (interactor.activity(), submission.activity());
            let (elapsed, messages) = (since.elapsed(), std::mem::take(&mut self.messages));
            let is_thinking = silence.is_thinking(of_interactor, elapsed);
            if (is_thinking || messages >= BUSY_MESSAGES) && of_submission != Activity::Sleeping {
                submission.extend(if is_thinking { elapsed } else { elapsed / 2 })?;
            }
            if messages > 0 {
                self.final_wait = Duration::ZERO;
            } else if !matches!(of_submission, Activity::Working | Activity::Sleeping) {
                self.final_wait += elapsed;
            }
            if standstill.lasts([of_interactor, of_submission], elapsed) {
                let relays = [&mut self.from_interactor, &mut self.from_submission];
                let closed = relays.into_iter().filter(|relay| relay.has_speaker_closed());
                closed.for_each(Relay::pass_on_the_end);
            }
        }
    }

    /// Lets the interactor work through the submission's last words, so that a crash of its own can be
    /// told from one at the end of its input.
    fn until_done_or_waiting(&mut self, interactor: &dyn Process) -> Result<InteractionEnd> {
        let (since, mut blind_looks) = (Instant::now(), 0);
        while since.elapsed() < LAST_WORK && !self.from_submission.has_passed_on_the_end() {
            if self.from_submission.has_speaker_closed() {
                let activity = interactor.activity();
                blind_looks = if activity == Activity::Unknown { blind_looks + 1 } else { 0 };
                if written_if_waiting(activity).is_some() || blind_looks == MOST_BLIND_LOOKS {
                    break;
                }
            }
            if self.advance([interactor.ended()], Some(LAST_WORK_TICK))? == [true] {
                return Ok(InteractionEnd::SubmissionFirst);
            }
        }
        Ok(InteractionEnd::InteractorLeftWaiting)
    }

    fn until_end(&mut self, process: &mut dyn Process) -> Result<Outcome> {
        while self.advance([process.ended()], None)? == [false] {}
        process.wait()
    }

    /// Waits until something can be passed on or one of `others` is readable, and tells which are.
    fn advance<const N: usize>(
        &mut self,
        others: [BorrowedFd<'_>; N],
        timeout: Option<Duration>,
    ) -> Result<[bool; N]> {
        let readable = |file| PollFd::from_borrowed_fd(file, PollFlags::IN);
        let alarm = interrupt::alarm().map(readable);
        let watched = [self.from_submission.awaited(), self.from_interactor.awaited(), alarm];
        let watched = watched.into_iter().chain(others.map(|file| Some(readable(file))));
        let ready = wire::ready(watched.collect(), timeout).map_err(failed)?;
        interrupt::check()?;
        for (relay, _) in [&mut self.from_submission, &mut self.from_interactor]
            .into_iter()
            .zip(&ready)
            .filter(|(_, is_ready)| **is_ready)
        {
            self.messages += u64::from(relay.advance(&mut self.transcript).map_err(failed)?);
        }
        Ok(std::array::from_fn(|index| ready[ready.len() - N + index]))
    }

    /// With the last words of both, once they have ended.
    fn into_dialogue(mut self) -> Result<Vec<DialogueLine>> {
        for relay in [&mut self.from_interactor, &mut self.from_submission] {
            relay.discard();
            relay.advance(&mut self.transcript).map_err(failed)?;
        }
        Ok(self.transcript.into_lines())
    }
}

fn written_if_waiting(activity: Activity) -> Option<u64> {
    match activity {
        Activity::AwaitingStream { written } | Activity::AwaitingStreamOrTimer { written } => {
            Some(written)
        }
        Activity::Working | Activity::Sleeping | Activity::Absent | Activity::Unknown => None,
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
            Activity::AwaitingStream { .. } | Activity::Absent | Activity::Unknown => false,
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
