//! Simulated annealing on maps, in integers so that a seed gives the same map everywhere.

use super::edit::Draft;
use super::problem::Problem;
use crate::rng::Rng;

/// A score that nothing can beat, which ends a search.
pub(crate) const PERFECT: u64 = u64::MAX;

/// The loss of score that is accepted half of the time, in hundredths.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Heat(pub(crate) u64);

/// A map and its score.
pub(crate) struct Scored<P: Problem> {
    pub(crate) draft: Draft<P>,
    pub(crate) score: u64,
}

impl<P: Problem> Clone for Scored<P> {
    fn clone(&self) -> Self {
        Self { draft: self.draft.clone(), score: self.score }
    }
}

/// A walk from map to map that remembers the best one.
pub(crate) struct Chain<P: Problem> {
    pub(crate) current: Scored<P>,
    pub(crate) best: Scored<P>,
}

impl<P: Problem> Chain<P> {
    /// Starts at the first of the best of `drafts`; `None` if there are none.
    pub(crate) fn from_best(
        drafts: impl IntoIterator<Item = Draft<P>>,
        score: impl Fn(&Draft<P>) -> u64,
    ) -> Option<Self> {
        let scored = drafts.into_iter().map(|draft| Scored { score: score(&draft), draft });
        scored.min_by_key(|scored| std::cmp::Reverse(scored.score)).map(Self::at)
    }

    pub(crate) fn at(start: Scored<P>) -> Self {
        Self { current: start.clone(), best: start }
    }

    /// Tries `steps` edits, keeping every gain and some losses.
    pub(crate) fn walk(
        &mut self,
        steps: u64,
        heat: Heat,
        rng: &mut Rng,
        score: impl Fn(&Draft<P>) -> u64,
    ) {
        for _ in 0..steps {
            if self.best.score == PERFECT {
                return;
            }
            let edits = 1 + usize::from(rng.one_in(4));
            let Some(draft) = self.current.draft.edited(edits, rng) else {
                continue;
            };
            let score = score(&draft);
            let bearable_loss = heat.0 * rng.exponential() / (100 * 256);
            if score >= self.current.score.saturating_sub(bearable_loss) {
                self.current = Scored { draft, score };
                if score > self.best.score {
                    self.best = self.current.clone();
                }
            }
        }
    }
}
