//! Learns which inputs a slow reference can answer in time.
//!
//! When it times out, it is tried on the same input with small values. If that is quick, values are
//! lowered, and otherwise sizes. Lowering only what is to blame keeps the bugs that need the other.

use std::time::{Duration, Instant};

use super::candidate::{ReferenceLimit, TestedInput};
use super::tester::{LEAST_PATIENCE, Tester, has_passed};
use crate::judge::{GeneratedInput, InputBounds, InputSource, ReferenceReply};
use crate::model::Event;
use crate::util::Result;

/// Sizes are never lowered below this.
pub(super) const TINY_SIZE: u64 = 6;
/// Up to this size, it gets only the least time at first, and a cap on values holds for all sizes.
const SMALL_SIZE: u64 = 9;
/// A timeout at this size suggests exponential time, so little more than was answered is in reach.
const STEEP_SIZE: u64 = 150;
/// A reference that times out on a tiny input with no larger number has hung.
const SMALL_VALUE: u64 = 1000;
/// For an input without a size.
const TINY_BYTES: usize = 64;
/// It has hung too if it answers none of this many inputs.
const HOPELESS_TIMEOUTS: u32 = 3;

pub(super) struct Reach {
    /// What the submission is given.
    pub(super) full: InputBounds,
    pub(super) size_cap: u64,
    pub(super) values: Option<ValueCap>,
    /// More time than usual, for a reference that has turned out to need it.
    patience: Duration,
    timeouts: u32,
}

#[derive(Clone, Copy)]
pub(super) struct ValueCap {
    /// Smaller inputs keep their values.
    pub(super) from_size: u64,
    pub(super) most: u64,
}

/// An input on which the reference has timed out.
pub(super) struct Timeout<'a> {
    pub(super) tested: &'a TestedInput,
    /// Makes it again with a cap on its values, if its source can.
    pub(super) with_max_value: &'a dyn Fn(u64) -> Result<Option<GeneratedInput>>,
    /// The largest size that was answered; `None` if no input was.
    pub(super) largest_answered: Option<u64>,
    pub(super) deadline: Option<Instant>,
}

pub(super) enum Remedy {
    Lower { size_cap: u64 },
    LowerValues(ValueCap),
    Wait(Duration),
    None,
}

impl Reach {
    pub(super) fn new(full: InputBounds) -> Self {
        Self { full, size_cap: full.size, values: None, patience: Duration::ZERO, timeouts: 0 }
    }

    pub(super) fn lowered_size(&self) -> Option<u64> {
        (self.size_cap < self.full.size).then_some(self.size_cap)
    }

    pub(super) fn is_lowered(&self) -> bool {
        self.lowered_size().is_some() || self.values.is_some()
    }

    /// For the reference's inputs of `size`.
    pub(super) fn bounds_at(&self, size: u64) -> InputBounds {
        let lowered = self.values.filter(|cap| size >= cap.from_size).map(|cap| cap.most);
        InputBounds { size, value: lowered.or(self.full.value) }
    }

    pub(super) fn time_for(&self, tester: &Tester<'_>, input: &GeneratedInput) -> Duration {
        let is_small = input.size.is_some_and(|size| size <= SMALL_SIZE);
        let usual = tester.patience();
        if is_small { usual.min(LEAST_PATIENCE) } else { usual }.max(self.patience)
    }

    /// Fails if the reference has hung.
    pub(super) fn remedy(&self, tester: &Tester<'_>, timeout: &Timeout<'_>) -> Result<Remedy> {
        if let Some(cap) = self.value_cap_for(tester, timeout)? {
            return Ok(Remedy::LowerValues(cap));
        }
        let input = &timeout.tested.input;
        if let Some(size) = input.size.map(|size| size.min(self.size_cap))
            && size > TINY_SIZE
        {
            // Halves the distance, in orders of magnitude, to the largest size that was answered.
            let largest = timeout.largest_answered.unwrap_or(0);
            let answered = if largest < size { largest.max(1) } else { size / 4 };
            let mut size_cap = size.saturating_mul(answered).isqrt().min(size * 3 / 4);
            if size <= STEEP_SIZE {
                size_cap = size_cap.min(answered + answered / 8);
            }
            let size_cap = size_cap.max(TINY_SIZE);
            return Ok(Remedy::Lower { size_cap });
        }
        let is_tiny = (input.size.is_some() || input.bytes.len() <= TINY_BYTES)
            && largest_number(&input.bytes) <= SMALL_VALUE;
        let must_answer =
            is_tiny || timeout.largest_answered.is_none() && self.timeouts + 1 >= HOPELESS_TIMEOUTS;
        let cpu = match (must_answer, self.timeouts) {
            (true, _) => tester.full_patience(),
            (false, 0) => tester.full_patience().min(tester.patience() * 3),
            (false, _) => return Ok(Remedy::None),
        };
        let limit = ReferenceLimit { cpu, deadline: timeout.deadline };
        match tester.ask(&input.bytes, &timeout.tested.conditions, limit)? {
            ReferenceReply::Answer { cpu, .. } => {
                let needed = cpu.max(self.time_for(tester, input)) * 2;
                Ok(Remedy::Wait(needed.min(tester.full_patience())))
            }
            ReferenceReply::TooSlow(error) if must_answer && !has_passed(timeout.deadline) => {
                Err(error)
            }
            ReferenceReply::TooSlow(error) if must_answer && timeout.largest_answered.is_none() => {
                Err(error.with_remedy("it has answered no new input, and the time of --for is up"))
            }
            ReferenceReply::TooSlow(_) | ReferenceReply::Crashed { .. } => Ok(Remedy::None),
        }
    }

    /// The largest power of ten with which the input takes little longer than with the smallest.
    fn value_cap_for(
        &self,
        tester: &Tester<'_>,
        timeout: &Timeout<'_>,
    ) -> Result<Option<ValueCap>> {
        let TestedInput { input, conditions, .. } = timeout.tested;
        let size = input.size.unwrap_or(0);
        let present =
            largest_number(&input.bytes).min(self.bounds_at(size).value.unwrap_or(u64::MAX));
        let limit = ReferenceLimit { cpu: tester.patience() / 8, deadline: timeout.deadline };
        let (mut quick, mut startup) = (None, None);
        let powers = std::iter::successors(Some(10_u64), |power| power.checked_mul(10));
        for most in powers.take_while(|&power| power < present) {
            match (timeout.with_max_value)(most)? {
                Some(probe) if probe.size >= input.size => {
                    match tester.ask(&probe.bytes, conditions, limit)? {
                        ReferenceReply::Answer { cpu, .. }
                            if cpu <= *startup.get_or_insert(cpu) + limit.cpu / 8 =>
                        {
                            quick = Some(most)
                        }
                        ReferenceReply::Answer { .. } | ReferenceReply::TooSlow(_) => break,
                        ReferenceReply::Crashed { .. } => {}
                    }
                }
                _ => {}
            }
        }
        let from_size = if size <= SMALL_SIZE * 4 { 0 } else { size / 4 };
        Ok(quick.map(|most| ValueCap { from_size, most }))
    }

    /// Tells whether the same input is worth another try.
    pub(super) fn apply(&mut self, tester: &Tester<'_>, remedy: &Remedy) -> Result<bool> {
        self.timeouts += 1;
        let was_lowered = self.is_lowered();
        let kept_to = match *remedy {
            Remedy::Lower { size_cap } => {
                self.size_cap = size_cap;
                format!("size {size_cap} and below")
            }
            Remedy::LowerValues(ValueCap { from_size, most }) => {
                let old = self.values.unwrap_or(ValueCap { from_size, most });
                let (from_size, most) = (from_size.min(old.from_size), most.min(old.most));
                self.values = Some(ValueCap { from_size, most });
                format!("values up to {most}")
            }
            Remedy::Wait(patience) => {
                return Ok(std::mem::replace(&mut self.patience, patience) < patience);
            }
            Remedy::None => {
                let advice = match tester.source.and_then(InputSource::program) {
                    Some(_) => {
                        "; a generator that takes {size} and {value} can be asked for smaller ones"
                    }
                    None => "",
                };
                tester.judge.events().warn(&format!(
                    "the reference is too slow for some inputs, so they are checked only for crashes and limits{advice}"
                ));
                return Ok(false);
            }
        };
        let rest =
            if was_lowered { "" } else { ", and larger inputs are checked for crashes and limits" };
        let message = format!("the reference is too slow, so it is kept to {kept_to}{rest}");
        tester.judge.events().emit(&Event::Note(&message)).map(|()| false)
    }
}

/// Of the runs of digits before a decimal point.
fn largest_number(input: &[u8]) -> u64 {
    let words = input.split(|byte| !byte.is_ascii_digit() && *byte != b'.');
    let value = |word: &[u8]| {
        let digits = word.iter().take_while(|byte| byte.is_ascii_digit());
        digits
            .fold(0_u64, |sum, digit| sum.saturating_mul(10).saturating_add((digit - b'0').into()))
    };
    words.map(value).max().unwrap_or(0)
}
