//! One share of a job that is split over several machines.

use serde::{Deserialize, Serialize};

use crate::util::Digest;

/// Share `index` of `count`, from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Shard {
    pub(crate) index: u64,
    pub(crate) count: u64,
}

impl Shard {
    pub(crate) const WHOLE: Self = Self { index: 1, count: 1 };

    pub(crate) fn has(self, item: u64) -> bool {
        item % self.count == self.index - 1
    }

    /// This shard's items among all those of a job.
    pub(crate) fn share_of<T>(self, items: impl Iterator<Item = T>) -> impl Iterator<Item = T> {
        (0..).zip(items).filter(move |&(position, _)| self.has(position)).map(|(_, item)| item)
    }
}

/// Marks the report of one shard.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct ShardInfo {
    #[serde(flatten)]
    pub(crate) shard: Shard,
    /// The same for all shards of one job.
    pub(crate) job: Digest,
}
