//! Asks the validator how far each range goes.

use super::draft::{Basis, Limit};
use super::layout::Id;
use super::probe::{Prober, SMALL_SIZES};
use super::rule::Rule;
use super::schema::Shape;
use super::trial::{Plan, Tally};
use super::widen::{Outcome, Search};
use crate::interval::{Int, Interval};
use crate::spec::bounds::Side;
use crate::spec::format::Format;

/// A validator that accepts this is taken to set no limit.
const UNBOUNDED_SIZE: Int = 2_000_000;
const UNBOUNDED_VALUE: Int = 4_000_000_000_000_000_000;

impl Prober<'_, '_> {
    /// Moves one end of a range outwards, and says whether it moved.
    pub(super) fn limit(&mut self, id: Id, side: Side) -> bool {
        let draft = &*self.draft;
        let (old, outwards) = (draft.limit(id, side), side.outwards());
        if !old.basis.is_open() || !draft.uses_limits(id) {
            return false;
        }
        let natural = self.natural_limit(id, side).map(|it| it * outwards);
        let related = draft.relations(id, side).map(|it| draft.reach(it) * outwards).min();
        let unbounded = if draft.is_size(id) { UNBOUNDED_SIZE } else { UNBOUNDED_VALUE };
        let goal = natural
            .into_iter()
            .chain(related)
            .fold(unbounded.max(old.value * outwards + 1), Int::min);
        let search = Search {
            known: old.value * outwards,
            goal,
            // A validator that reads a float accepts a little more than its bound.
            grain: match &draft.schema[id].shape {
                Shape::Number(format) => Int::pow(10, format.scale().saturating_sub(6)),
                _ => 1,
            },
            is_sparse: draft.is_sparse(id),
            is_costly: draft.is_size(id),
            expects_goal: Some(goal) == related,
        };
        let is_padded = matches!(draft.schema[id].shape, Shape::Number(Format::Padded(_)));
        let found = search.run(|value| self.try_value(id, side, value * outwards));
        let is_unchecked = match side {
            Side::Upper if is_padded => Some(found.value) == natural,
            _ => found.value >= unbounded && Some(found.value) != related,
        };
        let basis = match found.beyond {
            Outcome::Rejected => self.refusal(),
            _ if is_unchecked => Basis::Unchecked,
            _ if Some(found.value) == natural => Basis::Implied,
            _ if self.trials.is_over()
                || (side == Side::Upper && search.is_costly && found.value < goal) =>
            {
                Basis::Guess
            }
            _ => Basis::Implied,
        };
        let mut value = if basis == Basis::Unchecked { old.value } else { found.value * outwards };
        // The input that was accepted had the neighbour of this value.
        if self.draft.has(&Rule::Parity { field: id, remainder: (value + 1).rem_euclid(2) }) {
            value -= outwards;
        }
        for follower in self.draft.followers(id).into_iter().filter(|_| side == Side::Upper) {
            self.draft.extend(follower, value);
        }
        *self.draft.limit_mut(id, side) = Limit { value, basis };
        value != old.value || (side == Side::Upper && search.is_costly && basis != old.basis)
    }

    /// What the value cannot pass, whatever the validator says.
    fn natural_limit(&self, id: Id, side: Side) -> Option<Int> {
        match (&self.draft.schema[id].shape, side) {
            (Shape::Number(Format::Padded(digits)), Side::Upper) => Some(Int::pow(10, *digits) - 1),
            (Shape::Number(Format::Padded(_)), Side::Lower) => Some(0),
            // Many validators let an empty string or list through by oversight.
            (Shape::Text(_) | Shape::Block(_), Side::Lower) => {
                Some(self.draft.range(id).low.min(1))
            }
            // So does one that sets a count no limit at all.
            (_, Side::Lower) if self.draft.is_size(id) => {
                Some(match self.draft.limit(id, Side::Upper).basis {
                    Basis::Confirmed | Basis::Doubtful => 0,
                    _ => self.draft.range(id).low.min(1),
                })
            }
            _ => None,
        }
    }

    fn try_value(&mut self, id: Id, side: Side, value: Int) -> Outcome {
        let (is_size, is_sparse) = (self.draft.is_size(id), self.draft.is_sparse(id));
        let mut sizes = SMALL_SIZES.to_vec();
        if is_size && value > 5 {
            sizes.splice(2.., [2 * value.isqrt() + 2, value + 2]);
        }
        let mut narrower = self.draft.clone();
        if !is_sparse {
            narrower.limit_mut(id, side).value = value - side.outwards();
        }
        let rejected = match self.is_reliable {
            true if is_size && value > 1_000 => 2,
            true => 3,
            false if is_size && value > 1_000 => 4,
            false => 10,
        };
        let plan = Plan {
            sizes: &sizes,
            attempts: 8 + 2 * rejected,
            enough: Tally { accepted: 1, rejected },
        };
        // Values that must differ, or be odd or prime, need some room.
        let rooms: &[Int] = if is_size && !is_sparse { &[0] } else { &[0, 1, 64] };
        for room in rooms {
            let mut pinned = self.draft.clone();
            // Keeping a million rounds apart is slow, and here the validator does not ask for it.
            pinned.claims.retain(|it| {
                !(is_size && it.basis == Basis::Unchecked && matches!(it.rule, Rule::Distinct(_)))
            });
            let (inner, whole) = (value - room * side.outwards(), self.draft.range(id));
            pinned.pin(
                id,
                match side {
                    Side::Upper => Interval::new(inner.max(whole.low), value),
                    Side::Lower => Interval::new(value, inner.min(whole.high)),
                },
            );
            if side == Side::Upper {
                self.draft.followers(id).into_iter().for_each(|it| pinned.extend(it, value));
                pinned.make_room_above(id);
            }
            let outcome = Outcome::of(self.trials.run(&pinned, Some(&narrower), plan));
            if outcome != Outcome::Unknown {
                return outcome;
            }
        }
        Outcome::Unknown
    }
}
