//! Simulated annealing on maps, in integers so that a seed gives the same map everywhere.

use super::edit::ValidMap;
use super::problem::Problem;
use crate::rng::Rng;

/// A score that nothing can beat, which ends a search.
pub(crate) const PERFECT_SCORE: u64 = u64::MAX;

/// The annealing temperature: the loss of score, in hundredths, that is accepted half of the time.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Temperature(pub(crate) u64);

/// A map and its score.
pub(crate) struct Scored<P: Problem> {
    pub(crate) valid_map: ValidMap<P>,
    pub(crate) score: u64,
}

impl<P: Problem> Clone for Scored<P> {
    fn clone(&self) -> Self {
        Self { valid_map: self.valid_map.clone(), score: self.score }
    }
}

/// One annealing chain: its current map and the best that it has seen.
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
        let scored =
            maps.into_iter().map(|valid_map| Scored { score: score(&valid_map), valid_map });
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
            let Some(valid_map) = self.current.valid_map.edited(edits, rng) else {
                continue;
            };
            let score = score(&valid_map);
            let accepted_loss = temperature.0 * rng.exponential() / (100 * 256);
            if score >= self.current.score.saturating_sub(accepted_loss) {
                self.current = Scored { valid_map, score };
                if score > self.best.score {
                    self.best = self.current.clone();
                }
            }
        }
    }
}
