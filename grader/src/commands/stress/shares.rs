//! Shares out a search's time between its lanes.
//!
//! An input's cost is estimated from its length, which is the same in every run. Only a search that
//! ends by the clock anyway goes over to the clock, once it has run for a while.

use std::collections::BTreeMap;
use std::time::Duration;

use super::recipe::Lane;

/// The estimate for a short input.
const RUN_COST: Duration = Duration::from_millis(1);
const BYTE_COST: Duration = Duration::from_nanos(100);
/// For a lane that has had no input yet.
const LARGE_BYTES: usize = 1 << 20;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Cost {
    estimated: Duration,
    measured: Duration,
}

impl Cost {
    /// `waited` is how long the reference was waited for in vain.
    pub(super) fn new(bytes: usize, waited: Duration, measured: Duration) -> Self {
        Self { estimated: RUN_COST + BYTE_COST * bytes as u32 + waited, measured }
    }
}

/// A lane, with its part of the whole.
#[derive(Clone, Copy)]
pub(super) struct Share {
    pub(super) lane: Lane,
    pub(super) parts: u32,
}

#[derive(Clone, Copy, Default)]
struct Account {
    spent: Cost,
    inputs: u32,
}

#[derive(Default)]
pub(super) struct Shares {
    accounts: BTreeMap<Lane, Account>,
    pub(super) goes_by_clock: bool,
}

impl Shares {
    pub(super) fn charge(&mut self, lane: Lane, cost: Cost) {
        let Account { spent, inputs } = self.accounts.entry(lane).or_default();
        spent.estimated += cost.estimated;
        spent.measured += cost.measured;
        *inputs = inputs.saturating_add(1);
    }

    fn spent(&self, lane: Lane) -> Duration {
        let Cost { estimated, measured } =
            self.accounts.get(&lane).map_or_else(Cost::default, |it| it.spent);
        if self.goes_by_clock { measured } else { estimated }
    }

    fn usual_cost(&self, lane: Lane) -> Duration {
        match (self.accounts.get(&lane), lane) {
            (Some(account), _) => self.spent(lane) / account.inputs,
            (None, Lane::Grown) => self.usual_cost(Lane::Large),
            (None, Lane::Large) => Cost::new(LARGE_BYTES, Duration::ZERO, Duration::ZERO).estimated,
            (None, _) => RUN_COST,
        }
    }

    /// Whether, by the clock, large inputs have taken longer than all the others.
    pub(super) fn is_large_overdrawn(&self) -> bool {
        let all: Duration = self.accounts.keys().map(|&lane| self.spent(lane)).sum();
        self.goes_by_clock && (self.spent(Lane::Large) + self.spent(Lane::Grown)) * 2 > all
    }

    /// The lanes of the next `count` inputs. The costly come first, so that the others fill the cores.
    pub(super) fn next_lanes(&self, shares: &[Share], count: usize) -> Vec<Lane> {
        let mut spent: Vec<_> = shares.iter().map(|share| self.spent(share.lane)).collect();
        let next = || {
            let (share, spent) =
                shares.iter().zip(&mut spent).min_by_key(|(it, spent)| **spent / it.parts)?;
            *spent += self.usual_cost(share.lane);
            Some(share.lane)
        };
        let mut lanes: Vec<_> = std::iter::from_fn(next).take(count).collect();
        lanes.sort_by_key(|&lane| lane.min(Lane::Medium));
        lanes
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lanes_get_equal_time_and_not_equal_runs() {
        let lanes = [Lane::Small, Lane::Large].map(|lane| Share { lane, parts: 1 });
        // A large input is estimated at 100 short ones, and takes as long as 10.
        for (goes_by_clock, smalls_for_each) in [(false, 100), (true, 10)] {
            let mut shares = Shares { goes_by_clock, ..Shares::default() };
            for _ in 0..40 {
                for lane in shares.next_lanes(&lanes, 101) {
                    let (bytes, taken) = if lane == Lane::Large { (990_000, 50) } else { (0, 5) };
                    shares.charge(
                        lane,
                        Cost::new(bytes, Duration::ZERO, Duration::from_millis(taken)),
                    );
                }
            }
            let [small, large] = lanes.map(|it| shares.accounts[&it.lane].inputs);
            assert!(
                (small / large).abs_diff(smalls_for_each) <= smalls_for_each / 10,
                "{small} {large}"
            );
        }
    }
}
