//! Asks the validator how large a product or a sum may be.

use super::draft::{Basis, Limit, TotalLimit};
use super::probe::{Prober, SMALL_SIZES};
use super::trial::{Plan, Tally};
use super::widen::{Edge, Outcome, next_round_number};
use crate::interval::{Int, Interval};

/// No larger total of counts is tried.
const MAX_TOTAL: Int = 2_000_000;

impl Prober<'_, '_> {
    /// Keeps a limit on a total if the ranges together go beyond what the validator accepts.
    pub(super) fn total(&mut self, TotalLimit { total, limit }: TotalLimit, can_probe: bool) {
        let draft = self.draft.clone();
        let mut multiplicands = draft.multiplicands(&total);
        let is_size = draft.is_volume(&total);
        // The first takes as much as it can, which keeps the input short unless it is a count.
        multiplicands.sort_by_key(|&id| !is_size && draft.is_size(id));
        let is_natural =
            total.factors.iter().all(|&id| draft.range(id).low >= 0 && draft.uses_limits(id));
        let ranges: Vec<_> = multiplicands.iter().map(|&id| draft.range(id)).collect();
        // Each was accepted at its largest, with the others at their least.
        let alone = (0..ranges.len()).map(|own| {
            let factors = ranges
                .iter()
                .enumerate()
                .map(|(it, range)| if it == own { range.high } else { range.low.max(1) });
            factors.fold(1, Int::saturating_mul)
        });
        let (start, most) = (alone.fold(limit.value, Int::max), draft.most(&total));
        // A total of values that is bounded at all is bounded near the largest value.
        let ceiling = if is_size {
            MAX_TOTAL
        } else {
            ranges.iter().map(|it| it.high).fold(0, Int::max).saturating_mul(20)
        };
        if !is_natural || ranges.len() < 2 || most <= start || (!is_size && start >= ceiling) {
            return;
        }
        let mut ask = |amount: Int| {
            let mut pinned = draft.clone();
            for (&id, share) in multiplicands.iter().zip(factors_of(amount, &ranges)) {
                pinned.pin(id, Interval::new(share, share));
                pinned.make_room_above(id);
            }
            let plan = Plan {
                sizes: &SMALL_SIZES,
                attempts: 4,
                enough: Tally { accepted: 1, rejected: 2 },
            };
            if can_probe {
                Outcome::of(self.trials.run(&pinned, None, plan))
            } else {
                Outcome::Unknown
            }
        };
        let goal = most.min(ceiling.max(start));
        let mut edge = Edge::at(start);
        // The inputs usually reach the limit, and a small input shows that sooner than a large one.
        if is_size && let Some(next) = next_round_number(start).filter(|&next| next < goal) {
            edge.try_value(next, &mut ask);
        }
        edge.try_value(goal, &mut ask);
        edge.try_round_numbers(&mut ask);
        let basis = match edge.beyond {
            Outcome::Rejected => self.refusal(),
            _ if edge.value == most || !is_size => return,
            _ => Basis::Guess,
        };
        self.draft.totals.push(TotalLimit { total, limit: Limit { value: edge.value, basis } });
    }
}

/// A value from each range, the first as large as it can be, whose product is `amount` or a little more.
fn factors_of(mut amount: Int, ranges: &[Interval]) -> Vec<Int> {
    let at_least = |amount: Int, divisor: Int| (amount + divisor.max(1) - 1) / divisor.max(1);
    let mut factors = Vec::new();
    for (place, range) in ranges.iter().enumerate() {
        let later = &ranges[place + 1..];
        let least = later
            .iter()
            .map(|it| it.low.max(1))
            .fold(1, Int::saturating_mul)
            .max(at_least(amount, range.high));
        let most = later.iter().map(|it| it.high).fold(1, Int::saturating_mul);
        let rest = (least..=most).take(1_000).find(|rest| amount % rest == 0).unwrap_or(least);
        let factor = range.clamp(at_least(amount, rest));
        factors.push(factor);
        amount = at_least(amount, factor);
    }
    factors
}
