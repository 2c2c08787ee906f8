//! The first draft: what the inputs show, and no more.

use super::draft::{Alphabet, Basis, Claim, Draft, Limit, TotalLimit};
use super::facts::Evidence;
use super::graphs::settle_graphs;
use super::layout::{Count, Id};
use super::relations::{add_relations, follow_relations};
use super::rule::{Cover, Rule, STRONG, TextRule};
use super::schema::{Form, Schema};
use super::spelling::Letters;
use crate::interval::{Int, Interval};
use crate::spec::bounds::Side;

/// A total is left out if the ranges alone keep it below this.
const HARMLESS_TOTAL: Int = 10_000;

/// Nearly every problem allows a count of this much.
const SMALL_SIZE: Int = 3;
const LARGE_SIZE: Int = 30;

/// With `can_probe`, the draft also has the rules that only a validator could make credible.
pub(super) fn first_draft<'s>(
    schema: &'s Schema,
    evidence: &Evidence,
    can_probe: bool,
) -> Draft<'s> {
    let facts = &evidence.facts;
    let limits = |range: &Interval| {
        if range.is_empty() { [1, 1] } else { [range.low, range.high] }.map(Limit::guess)
    };
    let alphabet = |id| Alphabet {
        letters: schema
            .text(Id(id))
            .map_or(Letters::NONE, |text| likely_alphabet(text.letters, can_probe)),
        basis: Basis::Guess,
    };
    let mut draft = Draft {
        schema,
        limits: facts.ranges.iter().map(limits).collect(),
        alphabets: (0..schema.ids()).map(alphabet).collect(),
        claims: Vec::new(),
        totals: Vec::new(),
    };
    for (candidate, &support) in evidence.rules.iter().zip(&facts.support) {
        if let Some(support) = support.filter(|&support| can_probe || support >= candidate.needs) {
            // Setters choose round numbers for a file's own values, so those obey many rules by chance.
            let is_chosen = candidate.block == Id::FILE
                && matches!(candidate.rule, Rule::Differ(..) | Rule::Parity { .. });
            let is_strong = (support >= STRONG && !is_chosen) || is_forced(schema, &candidate.rule);
            draft.claims.push(Claim {
                rule: candidate.rule.clone(),
                basis: Basis::Guess,
                is_strong,
            });
        }
    }
    for &id in &schema.order {
        if schema.is_integer(id) || schema.count(id).is_some_and(Count::is_free) {
            add_relations(&mut draft, id, &facts.gaps[id.0], can_probe);
        }
    }
    settle_graphs(&mut draft, evidence, can_probe);
    let claims = draft.claims.iter().filter(|claim| !is_idle(&draft, claim));
    draft.claims = claims.cloned().collect();
    if !can_probe {
        drop_chance_differences(&mut draft, evidence);
        follow_relations(&mut draft);
    }
    for (total, &most) in evidence.totals.iter().zip(&facts.totals) {
        let is_size = draft.is_volume(total);
        let is_needed = is_size && draft.most(total) > most.saturating_mul(2).max(HARMLESS_TOTAL);
        let is_natural =
            total.factors.iter().all(|&id| draft.range(id).low >= 0 && draft.uses_limits(id));
        if is_natural && (can_probe || is_needed) {
            draft.totals.push(TotalLimit { total: total.clone(), limit: Limit::guess(most) });
        }
    }
    draft
}

/// Letters outside ASCII can only be listed as words.
fn is_forced(schema: &Schema, rule: &Rule) -> bool {
    matches!(*rule, Rule::Text(field, TextRule::Word)
        if schema.text(field).is_some_and(|text| text.letters.iter().any(|it| !it.is_ascii_graphic())))
}

/// Many letters from all over the alphabet stand for all of it, unless a validator can be asked.
fn likely_alphabet(seen: Letters, can_probe: bool) -> Letters {
    [b'a'..=b'z', b'A'..=b'Z'].into_iter().fold(seen, |letters, class| {
        let own: Vec<_> = class.clone().filter(|&letter| seen.has(letter)).collect();
        let is_spread = own.len() >= 8 && own[own.len() - 1] - own[0] >= 19;
        if is_spread && !can_probe { letters.with(class) } else { letters }
    })
}

/// Lowers the least of each count where the inputs say little about it: if they all have the same
/// one, or only large ones, or if one of them is to be shrunk.
pub(super) fn allow_small_sizes(draft: &mut Draft, is_for_shrinking: bool) {
    let schema = draft.schema;
    for &id in schema.order.iter().filter(|&&id| schema.has_range(id)) {
        let range = draft.range(id);
        let is_position = schema[id].block == Id::FILE
            && draft.relations(id, Side::Upper).any(|it| draft.is_size(it.by));
        let counts_queries = schema.counted_by(id).any(|it| schema.form(it) == Some(Form::Queries));
        let least = match (draft.is_size(id), is_position) {
            _ if schema.counts_tests(id) || counts_queries => 1,
            (false, false) => continue,
            _ if is_for_shrinking => SMALL_SIZE - 1,
            _ if range.width() == 1 || range.low > LARGE_SIZE => SMALL_SIZE,
            _ => continue,
        };
        draft.limit_mut(id, Side::Lower).value = range.low.min(least);
    }
}

/// Two numbers of a sample usually differ. That says something only of two positions, or of many.
fn drop_chance_differences(draft: &mut Draft, evidence: &Evidence) {
    let is_position =
        |id| draft.relations(id, Side::Upper).any(|it| draft.is_size(it.by) || it.is_tight);
    let supports = || evidence.rules.iter().zip(&evidence.facts.support);
    let is_chance = |claim: &&Claim| match claim.rule {
        Rule::Differ(first, second) => {
            let is_tested = supports().any(|(it, &support)| {
                it.rule == claim.rule && it.block != Id::FILE && support >= Some(2.0)
            });
            !(is_tested || is_position(first) && is_position(second))
        }
        _ => false,
    };
    draft.claims = draft.claims.iter().filter(|claim| !is_chance(claim)).cloned().collect();
}

/// Whether a claim says nothing new, or cannot be written beside the others.
fn is_idle(draft: &Draft, claim: &Claim) -> bool {
    let schema = draft.schema;
    let is_constant = |id: Id| draft.range(id).width() == 1 && schema.text(id).is_none();
    let is_convex = |id: Id| {
        draft.claims.iter().any(|it| matches!(it.rule, Rule::Convex(x, y) if x == id || y == id))
    };
    let is_parent = |id: Id| draft.has(&Rule::Parent(id));
    let first_sorted = |id: Id| {
        draft.claims.iter().find(|it| matches!(&it.rule, Rule::Sorted(key, _) if schema[key[0]].block == schema[id].block && !key.iter().all(|&it| is_constant(it))))
    };
    match claim.rule {
        Rule::Sorted(ref key, _) => {
            let has_parent = schema.members(schema[key[0]].block).into_iter().any(is_parent);
            first_sorted(key[0]).is_none_or(|first| first.rule != claim.rule)
                || has_parent
                || is_convex(key[0])
                || draft.graph(schema[key[0]].block).is_some()
        }
        Rule::Distinct(ref key) => key.iter().any(|&it| is_convex(it) || is_parent(it)),
        Rule::Relation(it) => {
            let is_beside = schema[it.by].block == schema[it.of].block;
            (is_convex(it.of) && is_beside) || (is_beside && is_parent(it.by) && !claim.is_strong)
        }
        // Below 11, nearly every odd number is prime.
        Rule::Prime(field) if draft.range(field).high < 11 => true,
        Rule::Parity { field, .. } | Rule::Prime(field) => {
            is_constant(field)
                || is_convex(field)
                || draft.has(&Rule::Text(field, TextRule::Balanced))
        }
        Rule::Differ(first, second) => {
            is_convex(first)
                || is_parent(first)
                || draft.edges_at(first).is_some_and(|it| it.ends[1] != second)
        }
        Rule::Covers(Cover { cells, first, .. }) => {
            is_parent(cells) || draft.range(cells).low != first
        }
        Rule::NoFixedPoint(field) | Rule::NotOwnRow { cells: field, .. } => {
            is_parent(field) || !draft.relations(field, Side::Upper).any(|it| it.is_tight)
        }
        Rule::Text(field, TextRule::Once(_) | TextRule::OnceInGrid(_)) => {
            let is_marked = |letter| {
                [TextRule::Once(letter), TextRule::OnceInGrid(letter)]
                    .iter()
                    .any(|&it| draft.has(&Rule::Text(field, it)))
            };
            draft.alphabets[field.0].letters.iter().all(is_marked)
                || draft.has(&Rule::Text(field, TextRule::DistinctLetters))
        }
        Rule::Text(field, TextRule::AtLeast { letter, .. }) => {
            [TextRule::Once(letter), TextRule::OnceInGrid(letter), TextRule::Border(letter)]
                .iter()
                .any(|&it| draft.has(&Rule::Text(field, it)))
        }
        Rule::Text(field, TextRule::Corners(letter)) => {
            draft.has(&Rule::Text(field, TextRule::Border(letter)))
        }
        _ => false,
    }
}
