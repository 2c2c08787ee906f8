//! The shrinking loop for specs and for plain text: offer simpler candidates to the judge, and keep
//! the first that still fails.

use std::collections::HashSet;
use std::ops::Range;

use crate::inputs::{Judge, Probe};

/// A batch ends at this many candidates or bytes. Batches are small because the judge may run the
/// candidates after the first failing one for nothing.
const BATCH_SIZE: usize = 4;
const BATCH_BYTES: usize = 128 << 10;
/// The judge enforces the time limit, so it cannot stop work on candidates that are skipped before
/// they reach it. A batch is closed after skipping this many bytes.
const MAX_SKIPPED_BYTES_PER_BATCH: usize = 16 << 20;
/// Shrinking ends after skipping this many bytes since the judge was last called.
const MAX_SKIPPED_BYTES: usize = 64 << 20;
/// Above this length, passes go on only while they take off one part in `WORTHWHILE`.
const READABLE_BYTES: usize = 2 << 10;
const WORTHWHILE: usize = 20;
/// A sweep leaves a width after this many bytes of fruitless candidates, or `LEAST_SLICES` if more.
const SWEEP_BYTES: usize = 2 << 20;
const LEAST_SLICES: usize = 3;

/// An input that a shrinker works on.
pub(crate) trait Shrinkable {
    /// Lower is simpler. Every accepted edit lowers it, so shrinking cannot loop.
    type Complexity: Ord;

    fn text(&self) -> &str;
    /// Lets the judge borrow the text without a copy.
    fn text_mut(&mut self) -> &mut String;
    fn complexity(&self) -> Self::Complexity;
}

/// An edit, the input that it gives, and the hash of that input's text.
struct Edited<E, S> {
    edit: E,
    input: S,
    hash: blake3::Hash,
}

/// Holds the simplest failing input so far, and offers edits of it to the judge.
pub(crate) struct Shrinker<'a, S> {
    pub best: S,
    judge: &'a mut dyn Judge,
    passed: HashSet<blake3::Hash>,
    skipped_bytes: usize,
    steps: usize,
    stopped: bool,
}

impl<'a, S: Shrinkable> Shrinker<'a, S> {
    pub(crate) fn new(start: S, judge: &'a mut dyn Judge) -> Self {
        Self {
            best: start,
            judge,
            passed: HashSet::new(),
            skipped_bytes: 0,
            steps: 0,
            stopped: false,
        }
    }

    pub(crate) fn is_finished(&self) -> bool {
        self.stopped || self.skipped_bytes > MAX_SKIPPED_BYTES
    }

    pub(crate) fn has_met_refusals(&self) -> bool {
        self.judge.has_refused()
    }

    fn has_gained_since(&self, bytes: usize) -> bool {
        let now = self.best.text().len();
        now <= READABLE_BYTES || now <= bytes - bytes / WORTHWHILE
    }

    /// Runs `passes` until they stop gaining, first with coarse edits and then with finer ones.
    /// Their argument is the granularity: the most slices that they may split anything into.
    pub(crate) fn run_passes(&mut self, passes: impl Fn(&mut Self, usize)) {
        // Without a limit, two values that bound each other could take turns to fall by one.
        const MAX_ROUNDS: usize = 40;
        const COARSEST: usize = 16;
        let mut granularity = COARSEST;
        loop {
            let bytes_at_start = self.best.text().len();
            for _ in 0..MAX_ROUNDS {
                let (steps, bytes) = (self.steps, self.best.text().len());
                passes(self, granularity);
                if self.is_finished() {
                    return;
                }
                if steps == self.steps || !self.has_gained_since(bytes) {
                    break;
                }
            }
            let is_stuck = granularity > COARSEST && !self.has_gained_since(bytes_at_start);
            if is_stuck || granularity >= self.best.text().len() {
                return;
            }
            granularity *= 8;
        }
    }

    /// Adopts the first of `edits` whose result is simpler and still fails, and returns that edit.
    pub(crate) fn first_failing_edit<E>(
        &mut self,
        edits: impl IntoIterator<Item = E>,
        apply: impl Fn(&S, &E) -> Option<S>,
    ) -> Option<E> {
        let mut edits = edits.into_iter().fuse();
        while !self.is_finished() {
            let mut batch = self.next_batch(&mut edits, &apply);
            if batch.is_empty() {
                break;
            }
            self.skipped_bytes = 0;
            let mut texts: Vec<_> =
                batch.iter_mut().map(|edited| std::mem::take(edited.input.text_mut())).collect();
            match self.judge.first_failing(&texts) {
                Probe::Fails(index) if index < batch.len() => {
                    self.passed.extend(batch[..index].iter().map(|edited| edited.hash));
                    let Edited { edit, input, .. } = batch.swap_remove(index);
                    self.best = input;
                    *self.best.text_mut() = texts.swap_remove(index);
                    self.steps += 1;
                    return Some(edit);
                }
                Probe::AllPass => self.passed.extend(batch.iter().map(|edited| edited.hash)),
                Probe::Fails(_) | Probe::Stop => self.stopped = true,
            }
        }
        None
    }

    /// Adopts the result of one edit if it is simpler and still fails, and says whether it did.
    pub(crate) fn try_edit(&mut self, apply: impl Fn(&S) -> Option<S>) -> bool {
        self.first_failing_edit([()], |best, ()| apply(best)).is_some()
    }

    /// Applies edits until a batch of simpler inputs is ready that the judge has not yet seen.
    fn next_batch<E>(
        &mut self,
        edits: &mut impl Iterator<Item = E>,
        apply: impl Fn(&S, &E) -> Option<S>,
    ) -> Vec<Edited<E, S>> {
        let mut batch: Vec<Edited<E, S>> = Vec::new();
        let (mut bytes, mut skipped_bytes) = (0, 0);
        while batch.len() < BATCH_SIZE
            && bytes < BATCH_BYTES
            && skipped_bytes < MAX_SKIPPED_BYTES_PER_BATCH
        {
            let Some(edit) = edits.next() else { break };
            if let Some(input) = apply(&self.best, &edit)
                && input.complexity() < self.best.complexity()
                && let hash = blake3::hash(input.text().as_bytes())
                && !self.passed.contains(&hash)
                && batch.iter().all(|other| other.hash != hash)
            {
                bytes += input.text().len();
                batch.push(Edited { edit, input, hash });
            } else {
                skipped_bytes += self.best.text().len() + 16;
            }
        }
        self.skipped_bytes += skipped_bytes;
        batch
    }

    /// Delta debugging: edits the whole of something, then its halves, its quarters and so on,
    /// each from the back.
    pub(crate) fn sweep(
        &mut self,
        granularity: usize,
        length: impl Fn(&S) -> usize,
        apply: impl Fn(&S, Range<usize>) -> Option<S>,
    ) {
        self.sweep_modes(granularity, &[()], length, |best, slice, ()| apply(best, slice));
    }

    /// Like [`Self::sweep`], but tries each slice in each of `modes`.
    pub(crate) fn sweep_modes<W: Copy>(
        &mut self,
        granularity: usize,
        modes: &[W],
        length: impl Fn(&S) -> usize,
        apply: impl Fn(&S, Range<usize>, W) -> Option<S>,
    ) {
        let mut width = length(&self.best);
        while width > 0 && length(&self.best) / width <= granularity && !self.is_finished() {
            let mut end = length(&self.best);
            while end > 0 {
                let slices =
                    (1..=end).rev().step_by(width).map(|end| end.saturating_sub(width)..end);
                let patience = (SWEEP_BYTES / self.best.text().len().max(1)).max(LEAST_SLICES);
                // Too many to try them all, so they are taken from along the whole length.
                let slices = slices.step_by(end.div_ceil(width).div_ceil(patience));
                let edits =
                    slices.flat_map(|slice| modes.iter().map(move |&mode| (slice.clone(), mode)));
                let done = self.first_failing_edit(edits, |best, (slice, mode)| {
                    apply(best, slice.clone(), *mode)
                });
                end = done.map_or(0, |(slice, _)| slice.start.min(length(&self.best)));
            }
            if width == 1 {
                break;
            }
            width = width.div_ceil(2).min(length(&self.best));
        }
    }

    /// Moves a number from `start` as far towards `goal` as it can go, counting in `unit`s first.
    pub(crate) fn approach(
        &mut self,
        start: i128,
        goal: i128,
        unit: i128,
        apply: impl Fn(&S, i128) -> Option<S>,
    ) {
        let (away, distance) = ((start - goal).signum(), (start - goal).abs());
        let mut try_distances = |distances: &[i128]| {
            let closer = distances.iter().filter(|&&closer| (0..distance).contains(&closer));
            (self.first_failing_edit(closer, |best, &&closer| apply(best, goal + away * closer)))
                .copied()
        };
        let whole = |distance| distance / unit * unit;
        let guesses = [
            0,
            unit,
            2 * unit,
            whole(distance / 2),
            whole(distance - 1),
            distance / 2,
            distance - 1,
            distance - 2,
        ];
        // If even a step of one or two passes, the value is already minimal, so bisection is
        // skipped.
        let Some(mut failing) = try_distances(&guesses) else {
            return;
        };
        let passed = guesses.into_iter().take_while(|&guess| guess != failing);
        let mut passing = passed.filter(|&guess| guess < failing).max().unwrap_or(0);
        while failing - passing > 1 {
            // Round numbers read better, so the search narrows one decimal digit at a time.
            let step = i128::pow(10, (failing - passing - 1).ilog10());
            let middle = ((passing.midpoint(failing) / step * step)
                .max((passing / step + 1) * step))
            .min(failing - 1);
            match try_distances(&[middle]) {
                Some(_) => failing = middle,
                None => passing = middle,
            }
        }
    }
}
