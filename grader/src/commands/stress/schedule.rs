//! Decides what to try, a batch at a time. A batch depends only on the seed and on the results of the
//! earlier ones, which are taken in order. So the first failure is the same at any number of jobs.

use std::collections::VecDeque;
use std::sync::Arc;

use countercase_generator::{Aim, Likeness, Seed};

use super::corpus::{Corpus, Parent};
use super::recipe::{Job, Lane, Recipe};
use super::shares::{Share, Shares};
use crate::model::Shard;

/// Batches grow with the search, since each ends with a wait for its last run.
const LEAST_BATCH: u64 = 32;
const MOST_BATCH: u64 = 512;
/// One fresh input in this many is drawn like one that was kept.
const LIKE_EVERY: u64 = 3;
/// Each step of a climb builds on the one before.
const CLIMB_BATCH: usize = 8;

/// Where new inputs come from.
pub(super) enum Supply {
    /// With the aims of its first inputs.
    Spec(Vec<Aim>),
    /// A generator program or a built-in problem.
    Numbered,
    /// Only changes of the stored inputs.
    None,
}

pub(super) struct Schedule {
    supply: Supply,
    seed: Seed,
    shard: Shard,
    stored: u64,
    next_position: u64,
    /// How many positions have gone to changed inputs.
    changed: u64,
    /// The jobs of the present batch that are not yet done.
    pub(super) pending: VecDeque<Job>,
    /// Bounds and families at full size that are still owed.
    postponed: VecDeque<Recipe>,
    pub(super) shares: Shares,
    /// Whether there is a way to change inputs.
    pub(super) changes: bool,
    /// Whether the search is for the slowest input, and so has little use for small ones.
    pub(super) prefers_large: bool,
}

impl Schedule {
    pub(super) fn new(supply: Supply, seed: Seed, shard: Shard, stored: u64) -> Self {
        Self {
            supply,
            seed,
            shard,
            stored,
            next_position: shard.index - 1,
            changed: 0,
            pending: VecDeque::new(),
            postponed: VecDeque::new(),
            shares: Shares::default(),
            changes: false,
            prefers_large: false,
        }
    }

    fn push(&mut self, lane: Lane, recipe: Recipe) {
        self.changed += u64::from(matches!(recipe, Recipe::Changed { .. }));
        self.pending.push_back(Job { position: self.next_position, lane, recipe });
        self.next_position += self.shard.count;
    }

    fn opening(&self) -> &[Aim] {
        match &self.supply {
            Supply::Spec(opening) => opening,
            Supply::Numbered | Supply::None => &[],
        }
    }

    pub(super) fn plan_stored(&mut self) {
        while self.next_position < self.stored {
            self.push(Lane::Small, Recipe::Stored);
        }
    }

    /// Fills `pending`, unless there is nothing left to try.
    pub(super) fn plan(&mut self, corpus: &Corpus) {
        self.plan_stored();
        while let Some(&aim) = self.opening().get((self.next_position - self.stored) as usize) {
            let lane = if matches!(aim, Aim::Small(_)) { Lane::Small } else { Lane::Large };
            self.push(
                lane,
                Recipe::Drawn { aim, like: None, ignores_reach: matches!(aim, Aim::Extreme(_)) },
            );
        }
        if !self.pending.is_empty() {
            return;
        }
        let count = (self.next_position / self.shard.count / 4).clamp(LEAST_BATCH, MOST_BATCH);
        for lane in self.shares.next_lanes(&self.open_lanes(), count as usize) {
            self.push_one_of(lane, corpus);
        }
    }

    /// Fills `pending` with small inputs alone.
    pub(super) fn plan_small(&mut self, corpus: &Corpus) {
        for turn in 0..LEAST_BATCH {
            self.push_one_of(
                if self.changes && turn % 3 == 2 { Lane::Changed } else { Lane::Small },
                corpus,
            );
        }
    }

    fn push_one_of(&mut self, lane: Lane, corpus: &Corpus) {
        let seed = self.seed.named("parents").nth(self.next_position);
        // Styles that got past a validator, or gave a rare answer, are likely to do so again.
        let model =
            corpus.choose(seed).filter(|_| self.changes && seed.0.is_multiple_of(LIKE_EVERY));
        let like = model.and_then(|parent| parent.input.likeness);
        if let Some(recipe) = changed_from(corpus, lane, seed).or_else(|| self.fresh(lane, like)) {
            self.push(lane, recipe);
        }
    }

    pub(super) fn has_spec(&self) -> bool {
        matches!(self.supply, Supply::Spec(_))
    }

    fn open_lanes(&self) -> Vec<Share> {
        let [small, large] = if self.prefers_large { [1, 40] } else { [6, 5] };
        let share = |lane, parts| Share { lane, parts };
        let mut lanes = match self.supply {
            Supply::Spec(_) => {
                vec![share(Lane::Small, small), share(Lane::Medium, 3), share(Lane::Large, large)]
            }
            Supply::Numbered => vec![share(Lane::Small, 16)],
            Supply::None => Vec::new(),
        };
        if self.changes {
            lanes.extend([share(Lane::Changed, 6), share(Lane::Grown, 2)]);
        }
        if self.is_large_overdrawn() {
            lanes.retain(|share| !share.lane.is_large());
        }
        lanes
    }

    fn fresh(&mut self, lane: Lane, like: Option<Likeness>) -> Option<Recipe> {
        let index = self.next_position - self.stored;
        let drawn = |aim, ignores_reach| Some(Recipe::Drawn { aim, like, ignores_reach });
        match (&self.supply, lane) {
            (Supply::None, _) => None,
            (Supply::Numbered, _) => {
                Some(Recipe::Numbered(index - self.changed * self.shard.count))
            }
            (_, Lane::Large) => self.postponed.pop_front().or_else(|| {
                drawn(Aim::Large, self.prefers_large || self.seed.nth(index).0.is_multiple_of(3))
            }),
            (_, Lane::Medium | Lane::Grown) => drawn(Aim::Medium, false),
            _ => drawn(Aim::Small(index), false),
        }
    }

    /// Fills `pending` with changes of the `slowest` inputs, mostly of the first.
    pub(super) fn plan_climb(&mut self, slowest: &[Arc<Parent>]) {
        for step in 0..CLIMB_BATCH.min(CLIMB_BATCH * slowest.len()) {
            let other = &slowest[step / 2 % slowest.len()];
            let (parent, donor) =
                if step % 4 == 3 { (other, &slowest[0]) } else { (&slowest[0], other) };
            let (parent, donor) = (Arc::clone(parent), Arc::clone(donor));
            self.push(Lane::Climb, Recipe::Changed { parent, donor, grows: step == 2 });
        }
    }

    pub(super) fn is_large_overdrawn(&self) -> bool {
        !self.prefers_large && self.shares.is_large_overdrawn()
    }

    /// Takes the large inputs out of the batch, to be tried when their lane has time again.
    pub(super) fn postpone_large(&mut self) {
        for job in std::mem::take(&mut self.pending) {
            match job.recipe {
                Recipe::Drawn { aim: Aim::Extreme(_), .. } => self.postponed.push_back(job.recipe),
                _ if job.lane.is_large() => {}
                _ => self.pending.push_back(job),
            }
        }
    }

    /// The bounds and families of the opening are beyond a slow reference, so they come again within its reach.
    pub(super) fn repeat_extremes(&mut self) {
        let own =
            (self.stored..).zip(self.opening()).filter(|(position, _)| self.shard.has(*position));
        let extremes = own.filter(|(_, aim)| matches!(aim, Aim::Extreme(_)));
        let recipes: Vec<_> = extremes
            .map(|(_, &aim)| Recipe::Drawn { aim, like: None, ignores_reach: false })
            .collect();
        self.postponed.extend(recipes);
    }
}

/// `None` for a lane of fresh inputs, or if nothing has been kept yet.
fn changed_from(corpus: &Corpus, lane: Lane, seed: Seed) -> Option<Recipe> {
    let parent = match (lane, seed.named("way").0 % 2) {
        (Lane::Changed, _) | (Lane::Grown, 0) => {
            corpus.choose(seed).or(corpus.choose_by_length(seed))?
        }
        (Lane::Grown, _) => corpus.choose_by_length(seed)?,
        _ => return None,
    };
    let grows =
        lane == Lane::Grown && (parent.is_short() || seed.named("grows").0.is_multiple_of(2));
    let donor = corpus.choose(seed.named("donor")).unwrap_or(parent);
    Some(Recipe::Changed { parent: Arc::clone(parent), donor: Arc::clone(donor), grows })
}
