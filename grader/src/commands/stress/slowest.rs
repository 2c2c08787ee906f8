//! `--slowest`: keeps the inputs on which the submission did the most work.

use std::sync::Arc;

use super::candidate::TestedInput;
use super::corpus::Parent;
use super::guide::{Guide, Traces};
use super::store::saved_names;
use super::tester::Tester;
use crate::model::Slowest;
use crate::util::Result;

const KEPT: usize = 6;

struct Entry {
    work: u64,
    tested: TestedInput,
    parent: Arc<Parent>,
}

/// The most first.
#[derive(Default)]
pub(super) struct SlowestInputs {
    entries: Vec<Entry>,
    /// Counted work leaves out the library, the kernel and the cache, so the clock has a candidate too.
    by_clock: Option<TestedInput>,
}

impl SlowestInputs {
    pub(super) fn add(&mut self, tested: TestedInput, parent: Arc<Parent>, work: u64) {
        if self.by_clock.as_ref().is_none_or(|kept| kept.cpu() < tested.cpu()) {
            self.by_clock = Some(tested.clone());
        }
        // Of two that are equal the later wins, so that a climb can cross a plateau.
        let rank = self.entries.partition_point(|kept| kept.work > work);
        self.entries.insert(rank, Entry { work, tested, parent });
        self.entries.truncate(KEPT);
    }

    pub(super) fn record(&self) -> Option<u64> {
        self.entries.first().map(|entry| entry.work)
    }

    pub(super) fn parents(&self) -> Vec<Arc<Parent>> {
        self.entries.iter().map(|entry| Arc::clone(&entry.parent)).collect()
    }

    /// Times each alone, and gives a failure if there is one, and else the slowest.
    pub(super) fn worst(self, tester: &Tester<'_>) -> Result<Option<TestedInput>> {
        let kept = self.entries.into_iter().map(|entry| entry.tested).chain(self.by_clock);
        let timed = kept.map(|tested| retimed(tester, tested)).collect::<Result<Vec<_>>>()?;
        Ok(timed.into_iter().rev().max_by_key(|tested| (!tested.result.passed(), tested.cpu())))
    }
}

/// The blocks of code that ran, if the guide counts them, and else microseconds. A time that would
/// beat the `record` counts only as the lower of two.
pub(super) fn work_of(
    tester: &Tester<'_>,
    guide: &Guide,
    tested: &TestedInput,
    traces: &Traces,
    record: Option<u64>,
) -> Result<u64> {
    if guide.counts_work() {
        return Ok(traces.submission.as_ref().map_or(0, |trace| trace.work));
    }
    let first = tested.cpu().as_micros() as u64;
    if record.is_none_or(|record| first <= record) {
        return Ok(first);
    }
    Ok(first.min(tester.runner.test(&tested.test_input())?.outcome.cpu.as_micros() as u64))
}

/// A single run can be slow by luck, so a time counts only as the lower of two. A warm one is no measure.
fn retimed(tester: &Tester<'_>, mut tested: TestedInput) -> Result<TestedInput> {
    let again = tester.runner.test_alone(&tested.test_input())?;
    if !again.passed() || tested.result.outcome.was_warm || again.outcome.cpu < tested.cpu() {
        tested.result = again;
    }
    Ok(tested)
}

pub(super) fn report_slowest(tester: &Tester<'_>, slowest: TestedInput) -> Slowest {
    let saved = tester.store.save_slowest(&slowest.input.bytes, slowest.expected.bytes());
    Slowest {
        cpu: slowest.cpu(),
        memory_kib: slowest.result.outcome.memory_kib,
        bytes: slowest.input.bytes.len(),
        rerun: tester.rerun_command(&slowest, &saved),
        saved: saved_names(&saved),
        origin: slowest.input.origin,
    }
}
