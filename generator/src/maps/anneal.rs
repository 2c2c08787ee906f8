//! Simulated annealing on maps, in integers so that a seed gives the same map everywhere.

use super::edit::ValidMap;
use super::problem::Problem;
use crate::rng::Rng;

/// A score that nothing can beat, which ends a search.
pub(crate) const PERFECT_SCORE: u64 = u64::MAX;

/// The loss of score that is accepted half of the time, in hundredths.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Temperature(pub(crate) u64);

/// A map and its score.
pub(crate) struct Scored<P: Problem> {
    pub(crate) valid: ValidMap<P>,
    pub(crate) score: u64,
}

impl<P: Problem> Clone for Scored<P> {
    fn clone(&self) -> Self {
        Self { valid: self.valid.clone(), score: self.score }
    }
}

/// A walk from map to map that remembers the best one.
pub(crate) struct Chain<P: Problem> {
    pub(crate) current: Scored<P>,
    pub(crate) best: Scored<P>,
}

impl<P: Problem> Chain<P> {
    /// Starts at the first of the best of `maps`; `None` if there are none.
    pub(crate) fn from_best(
        maps: impl IntoIterator<Item = ValidMap<P>>,
        score: impl Fn(&ValidMap<P>) -> u64,
    ) -> Option<Self> {
        let scored = maps.into_iter().map(|valid| Scored { score: score(&valid), valid });
        scored.min_by_key(|scored| std::cmp::Reverse(scored.score)).map(Self::at)
    }

    pub(crate) fn at(start: Scored<P>) -> Self {
        Self { current: start.clone(), best: start }
    }

    /// Tries `steps` edits, keeping every gain and some losses.
    pub(crate) fn run(
        &mut self,
        steps: u64,
        temperature: Temperature,
        rng: &mut Rng,
        score: impl Fn(&ValidMap<P>) -> u64,
    ) {
        for _ in 0..steps {
            if self.best.score == PERFECT_SCORE {
                return;
            }
            let edits = 1 + usize::from(rng.one_in(4));
            let Some(valid) = self.current.valid.edited(edits, rng) else {
                continue;
            };
            let score = score(&valid);
            let accepted_loss = temperature.0 * rng.exponential() / (100 * 256);
            if score >= self.current.score.saturating_sub(accepted_loss) {
                self.current = Scored { valid, score };
                if score > self.best.score {
                    self.best = self.current.clone();
                }
            }
        }
    }
}
