//! A spec in the making: ranges, rules and totals, each with the grounds for it.

use super::candidates::Total;
use super::layout::{Count, Id};
use super::rule::{Cover, Edges, GraphRule, Relation, Rule, TextRule};
use super::schema::Schema;
use super::spelling::Letters;
use crate::interval::{Int, Interval};
use crate::spec::bounds::Side;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Basis {
    /// The inputs agree with it, and no more is known.
    Guess,
    /// The validator refuses what goes beyond it.
    Confirmed,
    /// The other rules leave no input beyond it, as they stand.
    Implied,
    /// The validator refuses what goes beyond it, but perhaps for a rule that the draft lacks.
    Doubtful,
    /// The validator lets anything through, so it stays as the inputs have it.
    Unchecked,
}

impl Basis {
    pub(super) fn is_guess(self) -> bool {
        matches!(self, Self::Guess | Self::Doubtful | Self::Unchecked)
    }

    /// Whether asking the validator may still move it.
    pub(super) fn is_open(self) -> bool {
        matches!(self, Self::Guess | Self::Implied)
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Limit {
    pub value: Int,
    pub basis: Basis,
}

impl Limit {
    pub(super) fn guess(value: Int) -> Self {
        Self { value, basis: Basis::Guess }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Claim {
    pub rule: Rule,
    pub basis: Basis,
    /// The inputs leave little doubt of it.
    pub is_strong: bool,
}

#[derive(Clone, Debug)]
pub(super) struct TotalLimit {
    pub total: Total,
    pub limit: Limit,
}

#[derive(Clone, Copy)]
pub(super) struct Alphabet {
    pub letters: Letters,
    pub basis: Basis,
}

#[derive(Clone)]
pub(super) struct Draft<'s> {
    pub schema: &'s Schema,
    /// For each id, its lower and its upper limit.
    pub limits: Vec<[Limit; 2]>,
    /// For each id.
    pub alphabets: Vec<Alphabet>,
    pub claims: Vec<Claim>,
    pub totals: Vec<TotalLimit>,
}

impl Side {
    pub(super) fn opposite(self) -> Self {
        if self == Self::Lower { Self::Upper } else { Self::Lower }
    }

    /// The direction in which a range grows on this side.
    pub(super) fn outwards(self) -> Int {
        if self == Self::Lower { -1 } else { 1 }
    }
}

impl Draft<'_> {
    pub(super) fn limit(&self, id: Id, side: Side) -> Limit {
        self.limits[id.0][side as usize]
    }

    pub(super) fn limit_mut(&mut self, id: Id, side: Side) -> &mut Limit {
        &mut self.limits[id.0][side as usize]
    }

    /// Between its constant limits.
    pub(super) fn range(&self, id: Id) -> Interval {
        Interval::new(self.limit(id, Side::Lower).value, self.limit(id, Side::Upper).value)
    }

    pub(super) fn pin(&mut self, id: Id, range: Interval) {
        self.limit_mut(id, Side::Lower).value = range.low;
        self.limit_mut(id, Side::Upper).value = range.high;
    }

    /// The ranges that must grow with `count`: of different values up to it, and of counts from it on.
    pub(super) fn followers(&self, count: Id) -> Vec<Relation> {
        let follows = |it: &Relation| match it.side {
            Side::Upper => {
                self.has(&Rule::Distinct(vec![it.of])) && self.range(it.of).high >= self.reach(*it)
            }
            Side::Lower => self.is_size(it.of),
        };
        let open =
            self.relations_by(count).filter(|it| self.limit(it.of, Side::Upper).basis.is_open());
        open.filter(follows).collect()
    }

    /// Lets a follower reach its count's new limit.
    pub(super) fn extend(&mut self, follower: Relation, count: Int) {
        let limit = &mut self.limit_mut(follower.of, Side::Upper).value;
        *limit = (count + follower.offset).max(*limit);
    }

    fn relations_by(&self, by: Id) -> impl Iterator<Item = Relation> {
        self.claims.iter().filter_map(move |claim| match claim.rule {
            Rule::Relation(relation) if relation.by == by => Some(relation),
            _ => None,
        })
    }

    /// Raises the values that may not be below `id`, so that it can be as large as it must.
    pub(super) fn make_room_above(&mut self, id: Id) {
        let low = self.range(id).low;
        let bounds = self.relations(id, Side::Upper).map(|it| (it.by, low - it.offset));
        let later = self
            .relations_by(id)
            .filter(|it| it.side == Side::Lower)
            .map(|it| (it.of, low + it.offset));
        for (other, needed) in bounds.chain(later).collect::<Vec<_>>() {
            let range = self.range(other);
            if range.clamp(needed) > range.low {
                self.pin(other, Interval::new(range.clamp(needed), range.high));
                self.make_room_above(other);
            }
        }
    }

    /// Under `r in l+1..n`, `l` stops one short of `n` by itself, and needs no constant to say so.
    pub(super) fn round_implied_limits(&mut self) {
        for &id in &self.schema.order {
            let Limit { value, basis } = self.limit(id, Side::Upper);
            if basis == Basis::Implied
                && self.relations(id, Side::Upper).any(|it| self.reach(it) == value + 1)
            {
                self.limit_mut(id, Side::Upper).value += 1;
            }
        }
    }

    pub(super) fn change_basis(&mut self, old: Basis, new: Basis) {
        let limits =
            self.limits.iter_mut().flatten().chain(self.totals.iter_mut().map(|it| &mut it.limit));
        let all =
            limits.map(|it| &mut it.basis).chain(self.claims.iter_mut().map(|it| &mut it.basis));
        all.filter(|basis| **basis == old).for_each(|basis| *basis = new);
    }

    pub(super) fn claim(&self, rule: &Rule) -> Option<&Claim> {
        self.claims.iter().find(|claim| claim.rule == *rule)
    }

    pub(super) fn has(&self, rule: &Rule) -> bool {
        self.claim(rule).is_some()
    }

    pub(super) fn is_word(&self, field: Id) -> bool {
        self.has(&Rule::Text(field, TextRule::Word))
    }

    /// The range of which an array holds every number.
    pub(super) fn covered_by(&self, id: Id) -> Option<Cover> {
        self.claims.iter().find_map(|claim| match claim.rule {
            Rule::Covers(cover) if cover.cells == id => Some(cover),
            _ => None,
        })
    }

    /// Whether its limits say what it may be. A rule such as a graph's can take their place.
    pub(super) fn uses_limits(&self, id: Id) -> bool {
        self.schema.has_range(id)
            && self.edges_at(id).is_none()
            && !self.is_word(id)
            && !self.has(&Rule::Parent(id))
            && self.covered_by(id).is_none()
    }

    /// Whether a rule leaves out most numbers of its range.
    pub(super) fn is_sparse(&self, id: Id) -> bool {
        self.claims.iter().any(
            |it| matches!(it.rule, Rule::Prime(own) | Rule::Parity { field: own, .. } if own == id),
        )
    }

    pub(super) fn relations(&self, id: Id, side: Side) -> impl Iterator<Item = Relation> {
        self.claims.iter().filter_map(move |claim| match claim.rule {
            Rule::Relation(relation)
                if relation.of == id && relation.side == side && !self.is_word(relation.by) =>
            {
                Some(relation)
            }
            _ => None,
        })
    }

    /// The furthest that a relation lets its value go.
    pub(super) fn reach(&self, relation: Relation) -> Int {
        self.limit(relation.by, relation.side).value + relation.offset
    }

    /// Whether it rules out a value that the constant limit allows.
    pub(super) fn binds(&self, relation: Relation) -> bool {
        let (own, other) = (self.range(relation.of), self.range(relation.by));
        match relation.side {
            Side::Lower => other.high + relation.offset > own.low,
            Side::Upper => other.low + relation.offset < own.high,
        }
    }

    /// The graph that a repeat's lines make, with what is claimed of it.
    pub(super) fn graph(&self, block: Id) -> Option<(Edges, Vec<GraphRule>)> {
        let claims = self.claims.iter().filter_map(|claim| match claim.rule {
            Rule::Graph(edges, rule) if self.schema[edges.ends[0]].block == block => {
                Some((edges, rule))
            }
            _ => None,
        });
        let (edges, rules): (Vec<_>, Vec<_>) = claims.unzip();
        Some((*edges.first()?, rules))
    }

    /// The edges whose end `field` is.
    pub(super) fn edges_at(&self, field: Id) -> Option<Edges> {
        self.graph(self.schema[field].block)
            .map(|(edges, _)| edges)
            .filter(|it| it.ends.contains(&field))
    }

    /// Whether its range decides how long an input is, or how many vertices a graph has.
    pub(super) fn is_size(&self, id: Id) -> bool {
        let counts_vertices =
            |claim: &Claim| matches!(claim.rule, Rule::Graph(it, _) if it.vertices == id);
        self.schema.is_size(id) || self.claims.iter().any(counts_vertices)
    }

    /// The value whose range is that of a block's rounds, if there is one.
    pub(super) fn rounds_of(&self, block: Id) -> Option<Id> {
        match self.schema.count(block)? {
            Count::Field { field, .. } => Some(*field).filter(|&it| self.schema.is_integer(it)),
            count => count.is_free().then_some(block),
        }
    }

    /// Whether a total says how many values an input holds.
    pub(super) fn is_volume(&self, total: &Total) -> bool {
        let is_inside = |inner: Id, outer: Id| {
            self.schema.counted_by(inner).any(|it| {
                self.schema
                    .counted_by(outer)
                    .any(|block| block == it || block == self.schema[it].block)
            })
        };
        match total.factors[..] {
            [first, second] => is_inside(first, second) || is_inside(second, first),
            _ => total.factors.iter().all(|&id| self.is_size(id)),
        }
    }

    /// The values that a total multiplies when they are all at their largest.
    pub(super) fn multiplicands(&self, total: &Total) -> Vec<Id> {
        let rounds = self.rounds_of(self.schema[total.factors[0]].block).filter(|_| total.is_sum);
        total.factors.iter().copied().chain(rounds).collect()
    }

    /// The most that the ranges alone allow a total to be.
    pub(super) fn most(&self, total: &Total) -> Int {
        let rounds = match self.schema.count(self.schema[total.factors[0]].block) {
            Some(&Count::Fixed(rounds)) if total.is_sum => rounds as Int,
            _ => 1,
        };
        let highs = self.multiplicands(total).into_iter().map(|id| self.range(id).high);
        highs.fold(rounds, Int::saturating_mul)
    }
}

/// Whether there is one edge fewer than there are vertices.
pub(super) fn is_spanning(schema: &Schema, edges: Edges) -> bool {
    let count = schema.count(schema[edges.ends[0]].block);
    count == Some(&Count::Field { field: edges.vertices, factor: 1, offset: -1 })
}
