//! Widens a draft as far as the validator allows, and drops the rules that it does not ask for.

use super::draft::{Basis, Draft, Limit, TotalLimit};
use super::layout::Id;
use super::rule::{Relation, Rule};
use super::schema::Shape;
use super::spelling::Letters;
use super::trial::{MAX_TRIAL_VALUES, Plan, Tally, Trials, Validator};
use super::widen::{Outcome, furthest, roundest};
use crate::interval::{Int, Interval};
use crate::spec::bounds::Side;
use crate::spec::format::Format;

/// One limit can hold another back, as the vertices of a simple graph do its edges.
const MAX_PASSES: usize = 5;
/// A validator that accepts this is taken to set no limit.
const UNBOUNDED_SIZE: Int = 2_000_000;
const UNBOUNDED_VALUE: Int = 4_000_000_000_000_000_000;
const SMALL_SIZES: [Int; 5] = [1, 2, 3, 5, 8];
/// No validator that checks letters accepts this one.
const JUNK: u8 = b'`';

/// How many of the draft's inputs the validator accepts, in the end.
pub(super) fn probe(draft: &mut Draft, validator: Validator) -> Tally {
    let seen_totals = std::mem::take(&mut draft.totals);
    let mut prober = Prober { draft, trials: Trials::new(validator), is_reliable: true };
    let start = prober.acceptance(12);
    if start.accepted > 0 {
        prober.is_reliable = start.rejected == 0;
        for _ in 0..MAX_PASSES {
            if !prober.pass() {
                break;
            }
        }
    }
    for total in seen_totals {
        prober.total(total, start.accepted > 0);
    }
    prober.acceptance(24)
}

struct Prober<'p, 's> {
    draft: &'p mut Draft<'s>,
    trials: Trials<'p>,
    /// Whether the validator accepted all of the first draft's inputs. If not, it has a rule that the
    /// draft lacks, and one rejection says little.
    is_reliable: bool,
}

impl Prober<'_, '_> {
    fn acceptance(&mut self, inputs: usize) -> Tally {
        let enough = Tally { accepted: inputs, rejected: inputs };
        self.trials.run(
            self.draft,
            None,
            Plan { sizes: &[3, 5, 8, 2, 20], attempts: inputs, enough },
        )
    }

    /// Says whether anything changed.
    fn pass(&mut self) -> bool {
        let schema = self.draft.schema;
        let mut ranged: Vec<_> =
            schema.order.iter().copied().filter(|&id| schema.has_range(id)).collect();
        // Counts go last, since they may need room among the values; and `r` makes room for `l`.
        ranged.sort_by_key(|&id| {
            (self.draft.is_size(id), if self.draft.is_size(id) { id.0 } else { usize::MAX - id.0 })
        });
        let mut has_changed = false;
        ranged.iter().rev().for_each(|&id| has_changed |= self.limit(id, Side::Lower));
        has_changed |= self.rules();
        schema.order.iter().for_each(|&id| self.alphabet(id));
        ranged.iter().for_each(|&id| has_changed |= self.limit(id, Side::Upper));
        has_changed
    }

    fn rules(&mut self) -> bool {
        let mut has_changed = false;
        // The rarest rules come last, and may hide the plainer ones.
        for place in (0..self.draft.claims.len()).rev() {
            if self.draft.claims[place].basis != Basis::Guess {
                continue;
            }
            if let Rule::Relation(relation) = self.draft.claims[place].rule
                && relation.offset == -relation.side.outwards()
            {
                let mut weaker = self.draft.clone();
                weaker.claims[place].rule =
                    Rule::Relation(Relation { offset: 0, is_tight: true, ..relation });
                if self.is_harmless(&weaker) == Outcome::Accepted {
                    (*self.draft, has_changed) = (weaker, true);
                }
            }
            let mut without = self.draft.clone();
            let is_strong = without.claims.remove(place).is_strong;
            match self.is_harmless(&without) {
                Outcome::Accepted if is_strong => self.draft.claims[place].basis = Basis::Unchecked,
                Outcome::Accepted => (*self.draft, has_changed) = (without, true),
                Outcome::Rejected => self.draft.claims[place].basis = Basis::Confirmed,
                Outcome::Unknown => {}
            }
        }
        has_changed
    }

    /// Whether the validator accepts what `looser` adds. A rule that is only a little too tight has
    /// some of those inputs accepted, and stays.
    fn is_harmless(&mut self, looser: &Draft) -> Outcome {
        let enough = if self.is_reliable {
            Tally { accepted: 8, rejected: 2 }
        } else {
            Tally { accepted: 2, rejected: 12 }
        };
        let plan = Plan { sizes: &[4, 8, 2, 6, 3, 16, 1], attempts: 120, enough };
        match self.trials.run(looser, Some(self.draft), plan) {
            Tally { accepted: 0, rejected: 0 } => Outcome::Unknown,
            Tally { accepted, rejected } if accepted > 0 && rejected < enough.rejected => {
                Outcome::Accepted
            }
            _ => Outcome::Rejected,
        }
    }

    /// Adds the letters that the validator accepts, of the classes that the inputs have.
    fn alphabet(&mut self, id: Id) {
        let own = self.draft.alphabets[id.0];
        if self.draft.schema.text(id).is_none()
            || self.draft.is_word(id)
            || own.basis != Basis::Guess
        {
            return;
        }
        self.draft.alphabets[id.0].basis = match self.try_letters(id, own.letters.with([JUNK])) {
            Outcome::Accepted => Basis::Unchecked,
            Outcome::Rejected => Basis::Confirmed,
            Outcome::Unknown => return,
        };
        let is_checked = self.draft.alphabets[id.0].basis == Basis::Confirmed;
        for class in [b'a'..=b'z', b'A'..=b'Z', b'0'..=b'9'] {
            let seen = class.clone().filter(|&letter| own.letters.has(letter)).count();
            for letter in class.filter(|&letter| seen > 0 && !own.letters.has(letter)) {
                let wider = self.draft.alphabets[id.0].letters.with([letter]);
                if if is_checked {
                    self.try_letters(id, wider) == Outcome::Accepted
                } else {
                    seen >= 8
                } {
                    self.draft.alphabets[id.0].letters = wider;
                }
            }
        }
    }

    fn try_letters(&mut self, id: Id, letters: Letters) -> Outcome {
        let mut wider = self.draft.clone();
        wider.alphabets[id.0].letters = letters;
        let plan = Plan {
            sizes: &SMALL_SIZES,
            attempts: 200,
            enough: Tally { accepted: 1, rejected: if self.is_reliable { 2 } else { 6 } },
        };
        Outcome::of(self.trials.run(&wider, Some(self.draft), plan))
    }

    /// Moves one end of a range outwards, and says whether it moved.
    fn limit(&mut self, id: Id, side: Side) -> bool {
        let draft = &*self.draft;
        let (old, outwards) = (draft.limit(id, side), side.outwards());
        if old.basis != Basis::Guess
            || draft.edges_at(id).is_some()
            || draft.is_word(id)
            || draft.has(&Rule::Parent(id))
        {
            return false;
        }
        let natural = self.natural_limit(id, side).map(|it| it * outwards);
        let related = draft.relations(id, side).map(|it| draft.reach(it) * outwards).min();
        let unbounded = if draft.is_size(id) { UNBOUNDED_SIZE } else { UNBOUNDED_VALUE };
        let goal = natural
            .into_iter()
            .chain(related)
            .fold(unbounded.max(old.value * outwards + 1), Int::min);
        let is_sparse = draft.claims.iter().any(
            |it| matches!(it.rule, Rule::Prime(own) | Rule::Parity { field: own, .. } if own == id),
        );
        let is_costly = draft.is_size(id);
        let found = furthest(old.value * outwards, goal, is_sparse, is_costly, |value| {
            self.try_value(id, side, value * outwards)
        });
        let value = found.value * outwards;
        *self.draft.limit_mut(id, side) = match found.beyond {
            Outcome::Rejected => Limit { value, basis: Basis::Confirmed },
            _ if Some(found.value) == natural => Limit { value, basis: Basis::Confirmed },
            _ if found.value >= unbounded && Some(found.value) != related => {
                Limit { basis: Basis::Unchecked, ..old }
            }
            _ => Limit::guess(value),
        };
        self.draft.limit(id, side).value != old.value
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
            (_, Side::Lower) if self.draft.is_size(id) => Some(0),
            _ => None,
        }
    }

    fn try_value(&mut self, id: Id, side: Side, value: Int) -> Outcome {
        let mut sizes = SMALL_SIZES.to_vec();
        if self.draft.is_size(id) && value > 8 {
            sizes.splice(2.., [2 * value.isqrt() + 2, value]);
        }
        // Values that must differ, or be odd or prime, need some room.
        for room in [0, 1, 64] {
            let mut pinned = self.draft.clone();
            let inner = value - room * side.outwards();
            let whole = self.draft.range(id);
            let inner =
                if side == Side::Upper { inner.max(whole.low) } else { inner.min(whole.high) };
            pinned.pin(id, Interval::new(inner.min(value), inner.max(value)));
            let mut narrower = self.draft.clone();
            let needs_room = self.draft.claims.iter().any(|it| matches!(it.rule, Rule::Prime(own) | Rule::Parity { field: own, .. } if own == id));
            if !needs_room {
                narrower.limit_mut(id, side).value = value - side.outwards();
            }
            let rejected = if self.is_reliable { 3 } else { 10 };
            let plan = Plan {
                sizes: &sizes,
                attempts: 4 * rejected,
                enough: Tally { accepted: 1, rejected },
            };
            match Outcome::of(self.trials.run(&pinned, Some(&narrower), plan)) {
                Outcome::Unknown if !self.draft.is_size(id) || needs_room => {}
                outcome => return outcome,
            }
        }
        Outcome::Unknown
    }

    /// Keeps a limit on a total if the ranges together go beyond what the validator accepts.
    fn total(&mut self, TotalLimit { total, limit }: TotalLimit, can_probe: bool) {
        let draft = self.draft.clone();
        let multiplicands = draft.multiplicands(&total);
        let is_size = total.factors.iter().all(|&id| draft.is_size(id));
        let is_natural = total
            .factors
            .iter()
            .all(|&id| draft.range(id).low >= 0 && draft.edges_at(id).is_none());
        let largest = |id: Id| draft.range(id).high;
        let alone = multiplicands.iter().map(|&own| {
            multiplicands.iter().fold(1, |product: Int, &id| {
                product.saturating_mul(if id == own {
                    largest(id)
                } else {
                    draft.range(id).low.max(1)
                })
            })
        });
        let start = alone.fold(limit.value, Int::max);
        // A sum of values that is bounded at all is bounded near the largest value.
        let ceiling = if is_size { MAX_TRIAL_VALUES as Int / 2 } else { start.saturating_mul(50) };
        let most = draft.most(&total);
        if !is_natural
            || multiplicands.len() < 2
            || most <= start
            || (!is_size && limit.value / 4 > largest(total.factors[0]))
        {
            return;
        }
        let mut ask = |amount: Int| {
            let mut pinned = draft.clone();
            let mut left = amount;
            for (place, &id) in multiplicands.iter().enumerate() {
                let later: Int = multiplicands[place + 1..]
                    .iter()
                    .map(|&it| draft.range(it).low.max(1))
                    .product();
                let mut shares = (1..=largest(id).min(left / later)).rev().take(100_000);
                let is_last = place + 1 == multiplicands.len();
                let share =
                    shares.clone().find(|share| is_last || left % share == 0).or(shares.next());
                let share = draft.range(id).clamp(share.unwrap_or(1));
                pinned.pin(id, Interval::new(share, share));
                left /= share.max(1);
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
        let limit = match ask(goal) {
            Outcome::Accepted if goal == most || !is_size => return,
            Outcome::Unknown if !is_size => return,
            Outcome::Accepted => Limit::guess(goal),
            Outcome::Unknown => Limit::guess(start),
            Outcome::Rejected => {
                Limit { value: roundest(start, goal, ask).value, basis: Basis::Confirmed }
            }
        };
        self.draft.totals.push(TotalLimit { total, limit });
    }
}
