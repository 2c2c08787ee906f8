//! Widens a draft as far as the validator allows, and drops the rules that it does not ask for.

use super::draft::{Basis, Draft};
use super::layout::Id;
use super::rule::{Relation, Rule, TextRule};
use super::spelling::Letters;
use super::trial::{Plan, Tally, Trials, Validator};
use super::widen::Outcome;
use crate::interval::Int;
use crate::spec::bounds::Side;

/// One limit can hold another back, as the vertices of a simple graph do its edges.
const MAX_PASSES: usize = 5;
pub(super) const SMALL_SIZES: [Int; 5] = [1, 2, 3, 5, 8];
/// After this many in a row, the rest of their class is tried only if another string has them.
const MAX_REFUSED_LETTERS: usize = 4;
/// No validator that checks letters accepts this one.
const JUNK: u8 = b'~';

/// How many of the draft's inputs the validator accepts, in the end. `None` if it never rejected any
/// input at all, and so shows nothing.
pub(super) fn probe(draft: &mut Draft, validator: Validator) -> Option<Tally> {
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
    seen_totals.sort_by_key(|it| prober.draft.is_volume(&it.total));
    for total in seen_totals {
        prober.total(total, start.accepted > 0);
    }
    prober.draft.round_implied_limits();
    let tally = prober.acceptance(24);
    if tally.rejected * 3 > tally.accepted {
        prober.draft.change_basis(Basis::Confirmed, Basis::Doubtful);
    }
    prober.trials.has_rejected.then_some(tally)
}

pub(super) struct Prober<'p, 's> {
    pub draft: &'p mut Draft<'s>,
    pub trials: Trials<'p>,
    /// Whether the validator accepted all of the first draft's inputs. If not, it has a rule that the
    /// draft lacks, and one rejection says little.
    pub is_reliable: bool,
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

    /// What it shows that the validator refuses to go beyond something.
    pub(super) fn refusal(&self) -> Basis {
        if self.is_reliable { Basis::Confirmed } else { Basis::Doubtful }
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
        // A chance rule can hold a lower limit up, and hide behind it. Small inputs settle both.
        for _ in 0..MAX_PASSES {
            let mut has_moved = self.rules();
            ranged.iter().rev().for_each(|&id| has_moved |= self.limit(id, Side::Lower));
            if !has_moved {
                break;
            }
            has_changed = true;
        }
        if !self.is_reliable && self.acceptance(24).rejected == 0 {
            // The rejections came from a chance rule that is now gone.
            self.is_reliable = true;
            self.draft.change_basis(Basis::Doubtful, Basis::Guess);
            has_changed = true;
        }
        schema.order.iter().for_each(|&id| self.alphabet(id));
        ranged.iter().for_each(|&id| has_changed |= self.limit(id, Side::Upper));
        has_changed
    }

    fn rules(&mut self) -> bool {
        let mut has_changed = false;
        // The rarest rules come last, and may hide the plainer ones.
        for place in (0..self.draft.claims.len()).rev() {
            if self.draft.claims[place].basis.is_open() {
                has_changed |= self.weaken(place);
                has_changed |= self.drop_if_unneeded(place);
            }
        }
        has_changed
    }

    /// Turns `<` into `<=`, if the validator allows that.
    fn weaken(&mut self, place: usize) -> bool {
        let Rule::Relation(relation) = self.draft.claims[place].rule else { return false };
        if relation.offset != -relation.side.outwards() {
            return false;
        }
        let weaker = Rule::Relation(Relation { offset: 0, is_tight: true, ..relation });
        let (tighter, mut looser) = (self.draft.clone(), self.draft.clone());
        looser.claims[place].rule = weaker.clone();
        // Each of `l < r` and `l != r` would keep the other from being tested.
        looser.claims.retain(|it| it.rule != Rule::Differ(relation.by, relation.of));
        let is_allowed = self.is_harmless(&looser, &tighter) == Outcome::Accepted;
        if is_allowed {
            self.draft.claims[place].rule = weaker;
        }
        is_allowed
    }

    fn drop_if_unneeded(&mut self, place: usize) -> bool {
        let mut with = self.draft.clone();
        // Where the constants keep a relation from being broken, they give way by one if that is enough.
        let mut is_forced = false;
        if let Rule::Relation(relation @ Relation { of, side, by, offset, .. }) =
            with.claims[place].rule
            && !with.binds(relation)
        {
            let (own, nearest) =
                (with.limit(of, side), with.limit(by, side.opposite()).value + offset);
            if own.value != nearest || !own.basis.is_open() {
                self.draft.claims[place].basis = Basis::Implied;
                return false;
            }
            with.limit_mut(of, side).value += side.outwards();
            is_forced = true;
        }
        let mut without = with.clone();
        let is_strong = without.claims.remove(place).is_strong;
        self.draft.claims[place].basis = match self.is_harmless(&without, &with) {
            Outcome::Accepted if is_strong => Basis::Unchecked,
            Outcome::Accepted => {
                *self.draft = without;
                return true;
            }
            // There may well be words that no input has.
            Outcome::Rejected
                if matches!(with.claims[place].rule, Rule::Text(_, TextRule::Word)) =>
            {
                Basis::Unchecked
            }
            Outcome::Rejected if !is_forced => self.refusal(),
            Outcome::Unknown if self.trials.is_over() => Basis::Guess,
            _ => Basis::Implied,
        };
        false
    }

    /// Whether the validator accepts what `looser` adds to `tighter`. A rule that is only a little too tight has
    /// some of those inputs accepted, and stays.
    fn is_harmless(&mut self, looser: &Draft, tighter: &Draft) -> Outcome {
        let enough = if self.is_reliable {
            Tally { accepted: 8, rejected: 2 }
        } else {
            Tally { accepted: 2, rejected: 12 }
        };
        let plan = Plan { sizes: &[4, 8, 2, 6, 3, 16, 1], attempts: 120, enough };
        match self.trials.run(looser, Some(tighter), plan) {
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
                        (refusals < MAX_REFUSED_LETTERS
                            || self.draft.alphabets.iter().any(|it| it.letters.has(letter)))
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
}
