//! Widens a draft as far as the validator allows, and drops the rules that it does not ask for.

use super::draft::{Basis, Claim, Draft, Limit, TotalLimit};
use super::layout::Id;
use super::rule::{Relation, Rule};
use super::schema::Shape;
use super::spelling::Letters;
use super::trial::{Plan, Tally, Trials, Validator};
use super::widen::{Edge, Outcome, Search, next_round_number};
use crate::interval::{Int, Interval};
use crate::spec::bounds::Side;
use crate::spec::format::Format;

/// One limit can hold another back, as the vertices of a simple graph do its edges.
const MAX_PASSES: usize = 5;
/// A validator that accepts this is taken to set no limit.
const UNBOUNDED_SIZE: Int = 2_000_000;
/// No larger total of counts is tried.
const MAX_TOTAL: Int = 2_000_000;
const UNBOUNDED_VALUE: Int = 4_000_000_000_000_000_000;
const SMALL_SIZES: [Int; 5] = [1, 2, 3, 5, 8];
/// After this many in a row, the rest of their class is not tried.
const MAX_REFUSED_LETTERS: usize = 4;
/// No validator that checks letters accepts this one.
const JUNK: u8 = b'~';

/// How many of the draft's inputs the validator accepts, in the end.
pub(super) fn probe(draft: &mut Draft, validator: Validator) -> Tally {
    let mut seen_totals = std::mem::take(&mut draft.totals);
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
    // A limit on values could get an input rejected that is meant to test a limit on counts.
    seen_totals.sort_by_key(|it| it.total.factors.iter().all(|&id| prober.draft.is_size(id)));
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
        let mut has_changed = self.rules();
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
            if !self.draft.claims[place].basis.is_open() {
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
            let Claim { rule, is_strong, .. } = without.claims.remove(place);
            // Where the constants keep a relation from being broken, they give way a little.
            let idle = match rule {
                Rule::Relation(relation) if !self.draft.binds(relation) => Some(relation),
                _ => None,
            };
            if let Some(Relation { of, side, by, offset, .. }) = idle {
                let nearest = self.draft.limit(by, side.opposite()).value + offset;
                if self.draft.limit(of, side).value != nearest
                    || !self.draft.limit(of, side).basis.is_open()
                {
                    self.draft.claims[place].basis = Basis::Implied;
                    continue;
                }
                without.limit_mut(of, side).value += side.outwards();
            }
            match self.is_harmless(&without) {
                Outcome::Accepted if is_strong => self.draft.claims[place].basis = Basis::Unchecked,
                Outcome::Accepted => (*self.draft, has_changed) = (without, true),
                Outcome::Rejected if idle.is_none() => {
                    self.draft.claims[place].basis = Basis::Confirmed
                }
                Outcome::Unknown if self.trials.is_over() => {}
                _ => self.draft.claims[place].basis = Basis::Implied,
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
            let mut refusals = 0;
            for letter in class.filter(|&letter| seen > 0 && !own.letters.has(letter)) {
                let wider = self.draft.alphabets[id.0].letters.with([letter]);
                let is_allowed = match is_checked {
                    true => {
                        refusals < MAX_REFUSED_LETTERS
                            && self.try_letters(id, wider) == Outcome::Accepted
                    }
                    false => seen >= 8,
                };
                refusals = if is_allowed { 0 } else { refusals + 1 };
                if is_allowed {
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
            Outcome::Rejected => Basis::Confirmed,
            _ if is_unchecked => Basis::Unchecked,
            _ if Some(found.value) == natural => Basis::Confirmed,
            _ if self.trials.is_over()
                || (side == Side::Upper && search.is_costly && found.value < goal) =>
            {
                Basis::Guess
            }
            _ => Basis::Implied,
        };
        let value = if basis == Basis::Unchecked { old.value } else { found.value * outwards };
        *self.draft.limit_mut(id, side) = Limit { value, basis };
        value != old.value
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
                make_room_above(&mut pinned, id);
            }
            let outcome = Outcome::of(self.trials.run(&pinned, Some(&narrower), plan));
            if outcome != Outcome::Unknown {
                return outcome;
            }
        }
        Outcome::Unknown
    }

    /// Keeps a limit on a total if the ranges together go beyond what the validator accepts.
    fn total(&mut self, TotalLimit { total, limit }: TotalLimit, can_probe: bool) {
        let draft = self.draft.clone();
        let multiplicands = draft.multiplicands(&total);
        let is_size = total.factors.iter().all(|&id| draft.is_size(id));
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
        // A sum of values that is bounded at all is bounded near the largest value.
        let ceiling = if is_size { MAX_TOTAL } else { ranges[0].high.saturating_mul(20) };
        if !is_natural || ranges.len() < 2 || most <= start || (!is_size && start >= ceiling) {
            return;
        }
        let mut ask = |amount: Int| {
            let mut pinned = draft.clone();
            for (&id, share) in multiplicands.iter().zip(factors_of(amount, &ranges)) {
                pinned.pin(id, Interval::new(share, share));
                make_room_above(&mut pinned, id);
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
            Outcome::Rejected => Basis::Confirmed,
            _ if edge.value == most || !is_size => return,
            _ => Basis::Guess,
        };
        self.draft.totals.push(TotalLimit { total, limit: Limit { value: edge.value, basis } });
    }
}

/// Raises the values that bound `id` from above, so that it can be as large as it must.
fn make_room_above(draft: &mut Draft, id: Id) {
    for relation in draft.relations(id, Side::Upper).collect::<Vec<_>>() {
        let (needed, range) = (draft.range(id).low - relation.offset, draft.range(relation.by));
        draft.pin(relation.by, Interval::new(range.clamp(needed), range.high));
        make_room_above(draft, relation.by);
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
