//! What a stress test has seen so far.

use super::candidate::TestedInput;
use crate::judge::{GeneratedInput, Rejection};
use crate::model::{Coverage, Event, EventSink};
use crate::util::{Digest, Error, Result};

const MAX_REJECTIONS_IN_A_ROW: u64 = 3000;
const SAME_INPUTS_IN_A_ROW: u64 = 30;
const MAX_MISSES_IN_A_ROW: u64 = 200;

#[derive(Default)]
pub(super) struct Progress {
    pub(super) runs: u64,
    pub(super) coverage: Coverage,
    /// The largest size of a fresh input that was answered in time, 0 if it had none.
    pub(super) largest_answered: Option<u64>,
    /// The first with an answer; not for `--slowest`.
    pub(super) first_pass: Option<TestedInput>,
    pub(super) last_rejection: Option<Rejection>,
    rejected_in_a_row: u64,
    misses_in_a_row: u64,
    same_in_a_row: u64,
    last_input: Digest,
}

impl Progress {
    pub(super) fn count_run(&mut self, tested: &TestedInput, events: &EventSink) -> Result<()> {
        let (coverage, input) = (&mut self.coverage, &tested.input);
        self.runs += 1;
        (self.rejected_in_a_row, self.misses_in_a_row) = (0, 0);
        coverage.largest_size = coverage.largest_size.max(input.size);
        coverage.largest_bytes = coverage.largest_bytes.max(input.bytes.len() as u64);
        if tested.expected.bytes().is_some() {
            coverage.compared += 1;
            if tested.answered_case.is_none() {
                self.largest_answered = self.largest_answered.max(input.size.or(Some(0)));
            }
        }
        events.emit(&Event::Advanced)
    }

    /// For a change that gave no valid input.
    pub(super) fn count_miss(&mut self) {
        self.misses_in_a_row += 1;
    }

    pub(super) fn is_stuck(&self) -> bool {
        self.misses_in_a_row >= MAX_MISSES_IN_A_ROW
    }

    /// Fails if the search would never get on. The `stored` inputs may all be invalid.
    pub(super) fn count_rejection(
        &mut self,
        size: Option<u64>,
        why: Option<Rejection>,
        stored: u64,
    ) -> Result<()> {
        self.coverage.rejected += 1;
        self.coverage.largest_rejected_size = self.coverage.largest_rejected_size.max(size);
        self.rejected_in_a_row += 1;
        self.last_rejection = why.or(self.last_rejection.take());
        if self.rejected_in_a_row < MAX_REJECTIONS_IN_A_ROW.max(stored + 1) {
            return Ok(());
        }
        let error = Error::judge(format!(
            "{} generated inputs in a row were rejected; describe the conditions in the spec",
            self.rejected_in_a_row
        ));
        Err(self
            .last_rejection
            .iter()
            .fold(error, |error, why| error.with_note(format_args!("on the last, {why}"))))
    }

    pub(super) fn count_repeats(&mut self, input: &GeneratedInput, events: &EventSink) {
        if self.same_in_a_row > SAME_INPUTS_IN_A_ROW {
            return;
        }
        let digest = Digest::of(&input.bytes);
        self.same_in_a_row = if digest == self.last_input { self.same_in_a_row + 1 } else { 0 };
        self.last_input = digest;
        if self.same_in_a_row == SAME_INPUTS_IN_A_ROW && input.size.is_none_or(|size| size > 1) {
            events.warn("the generator keeps writing the same input; does it use its seed?");
        }
    }
}
