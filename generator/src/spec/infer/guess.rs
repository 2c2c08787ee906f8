//! The first draft: what the inputs show, and no more.

use super::draft::{Alphabet, Basis, Claim, Draft, Limit, TotalLimit};
use super::facts::{Evidence, Gap};
use super::layout::{Count, Id};
use super::rule::{Edges, GraphRule, Relation, Rule, STRONG, Support, TextRule};
use super::schema::{Schema, Shape};
use super::spelling::Letters;
use crate::interval::{Int, Interval};
use crate::spec::bounds::Side;
use crate::spec::format::Format;

/// A total is left out if the ranges alone keep it below this.
const HARMLESS_TOTAL: Int = 10_000;

/// If a count has never been at or below the first, it is still allowed down to the second.
const LARGE_SIZE: Int = 30;
const SMALL_SIZE: Int = 3;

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
        allow_small_sizes(&mut draft);
    }
    for (total, &most) in evidence.totals.iter().zip(&facts.totals) {
        let is_size = total.factors.iter().all(|&id| draft.is_size(id));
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

/// Bounds a value by the earlier ones that it has never passed.
fn add_relations(draft: &mut Draft, id: Id, gaps: &[Gap], can_probe: bool) {
    let schema = draft.schema;
    for side in [Side::Lower, Side::Upper] {
        let mut found: Vec<_> = (schema[id].earlier.iter().zip(gaps))
            .filter_map(|(&by, gap)| relation(draft, id, side, by, gap))
            .filter(|found| can_probe || found.is_likely)
            .collect();
        // Positions point into something else more often than into their own list.
        let own_counts = schema.count(schema[id].block).map(Count::fields).unwrap_or_default();
        found.sort_by_key(|it| {
            (
                !it.is_strong,
                !it.is_likely,
                own_counts.contains(&it.relation.by) || it.slack > 1,
                it.slack,
            )
        });
        found.truncate(if can_probe {
            3
        } else {
            1 + usize::from(found.get(1).is_some_and(|it| it.is_strong))
        });
        for FoundRelation { relation, is_strong, .. } in found {
            draft.claims.push(Claim {
                rule: Rule::Relation(relation),
                basis: Basis::Guess,
                is_strong,
            });
        }
    }
}

/// Lets a position go as far as its count does, and the `r` of `l r` as far as `l`.
fn follow_relations(draft: &mut Draft) {
    let schema = draft.schema;
    for &id in &schema.order {
        for side in [Side::Lower, Side::Upper] {
            let Some(relation) = draft.relations(id, side).next() else { continue };
            let is_pair =
                schema[id].block != Id::FILE && schema[relation.by].block == schema[id].block;
            let follows = match side {
                Side::Lower => is_pair,
                Side::Upper => relation.is_tight && draft.is_size(relation.by),
            };
            if follows && !draft.is_size(id) {
                let reach = draft.reach(relation);
                let limit = &mut draft.limit_mut(id, side).value;
                *limit = if side == Side::Upper { reach.max(*limit) } else { reach.min(*limit) };
            }
        }
    }
}

/// Large inputs alone say nothing of how small one may be, and nothing could be shrunk.
fn allow_small_sizes(draft: &mut Draft) {
    for &id in &draft.schema.order {
        let is_position = draft.schema[id].block == Id::FILE
            && draft.relations(id, Side::Upper).any(|it| draft.is_size(it.by));
        if (draft.is_size(id) || is_position) && draft.range(id).low > LARGE_SIZE {
            draft.limit_mut(id, Side::Lower).value = SMALL_SIZE;
        }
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

fn gap_between(schema: &Schema, evidence: &Evidence, id: Id, earlier: Id) -> Option<Interval> {
    let place = schema[id].earlier.iter().position(|&it| it == earlier)?;
    Some(evidence.facts.gaps[id.0][place].range)
}

fn is_fixed_gap(schema: &Schema, evidence: &Evidence, relation: Relation) -> bool {
    gap_between(schema, evidence, relation.of, relation.by).is_some_and(|gap| gap.width() == 1)
}

struct FoundRelation {
    relation: Relation,
    /// How close the value has come to the earlier one.
    slack: Int,
    is_likely: bool,
    is_strong: bool,
}

fn relation(draft: &Draft, of: Id, side: Side, by: Id, gap: &Gap) -> Option<FoundRelation> {
    let schema = draft.schema;
    let end = if side == Side::Upper { gap.range.high } else { gap.range.low };
    let slack = end.checked_mul(-side.outwards()).filter(|_| gap.tests > 0)?;
    let (is_beside, are_counts) =
        (schema[by].block == schema[of].block, draft.is_size(of) && draft.is_size(by));
    // `m` may be `n-1` or `n+1`; any other value is at most a count, or below it if counted from 0.
    let offset = match slack {
        -1 if are_counts && (gap.range.width() <= 2 || gap.tests as Support >= STRONG) => end,
        ..0 => return None,
        0 => 0,
        _ if is_beside && schema[of].block != Id::FILE => -side.outwards(),
        _ if side == Side::Upper
            && slack == 1
            && (draft.range(of).low == 0 || gap.tests >= 10)
            && draft.is_size(by) =>
        {
            -1
        }
        _ => 0,
    };
    let relation = Relation { of, side, by, offset, is_tight: offset == end };
    let is_neighbour = is_beside && schema[of].earlier.last() == Some(&by);
    let is_likely = schema.is_integer(of)
        && match side {
            Side::Upper => {
                draft.range(of).low >= 0
                    && (draft.is_size(by)
                        || relation.is_tight
                        || is_beside && schema[of].block == Id::FILE)
            }
            Side::Lower => (is_neighbour && !draft.is_size(by)) || (is_beside && relation.is_tight),
        };
    let is_telling =
        (relation.is_tight || is_beside) && schema[of].block != Id::FILE && schema.is_integer(of);
    let is_strong = gap.tests as Support >= STRONG && is_telling && draft.binds(relation);
    Some(FoundRelation { relation, slack, is_likely: is_likely || is_strong, is_strong })
}

/// Keeps the claims of at most one graph for each repeat, and only where its lines look like edges.
fn settle_graphs(draft: &mut Draft, evidence: &Evidence, can_probe: bool) {
    let (graph_claims, others) = std::mem::take(&mut draft.claims)
        .into_iter()
        .partition(|claim| matches!(claim.rule, Rule::Graph(..)));
    let graph_claims: Vec<Claim> = graph_claims;
    draft.claims = others;
    for claim in &graph_claims {
        let Rule::Graph(edges, _) = claim.rule else { continue };
        let own =
            graph_claims.iter().filter(|it| matches!(it.rule, Rule::Graph(own, _) if own == edges));
        let own: Vec<_> = own.cloned().collect();
        if draft.edges_at(edges.ends[0]).is_some()
            || !looks_like_graph(draft, edges, &own, evidence)
        {
            continue;
        }
        let (is_tree, block) =
            (is_spanning(draft.schema, edges), draft.schema[edges.ends[0]].block);
        draft.claims.retain(|claim| match &claim.rule {
            Rule::Distinct(key) | Rule::Sorted(key, _) => {
                !key.iter().any(|it| edges.ends.contains(it))
            }
            Rule::Parent(field)
            | Rule::Prime(field)
            | Rule::Parity { field, .. }
            | Rule::Convex(field, _) => !edges.ends.contains(field),
            // A sample often lists a tree from its root down, which few problems promise.
            Rule::Relation(it) if [it.by, it.of] == edges.ends => {
                !is_tree || can_probe || claim.is_strong
            }
            Rule::Relation(it) if edges.ends.contains(&it.by) => claim.is_strong,
            // The graph's traits already tie its edges to its vertices.
            Rule::Relation(it)
                if it.by == edges.vertices
                    && draft.schema.counted_by(it.of).any(|it| it == block) =>
            {
                claim.is_strong || is_fixed_gap(draft.schema, evidence, *it)
            }
            _ => true,
        });
        draft.claims.extend(own);
    }
}

/// Whether there is one edge fewer than there are vertices.
pub(super) fn is_spanning(schema: &Schema, edges: Edges) -> bool {
    let count = schema.count(schema[edges.ends[0]].block);
    count == Some(&Count::Field { field: edges.vertices, factor: 1, offset: -1 })
}

/// Pairs of positions in an array are not edges, though few of them may repeat.
fn looks_like_graph(draft: &Draft, edges: Edges, claims: &[Claim], evidence: &Evidence) -> bool {
    let (schema, Edges { ends, vertices }) = (draft.schema, edges);
    let first = ends.map(|end| draft.range(end).low).into_iter().min().unwrap_or(1).min(1);
    let highest =
        ends.iter().filter_map(|&end| Some(gap_between(schema, evidence, end, vertices)?.high));
    let Some(highest) = highest.max().filter(|&highest| highest < first) else { return false };
    let has = |rule| claims.iter().any(|claim| claim.rule == Rule::Graph(edges, rule));
    let block = schema[ends[0]].block;
    let is_ordered = draft.relations(ends[1], Side::Lower).any(|it| it.by == ends[0]);
    let counts_earlier = schema.counted_by(vertices).any(|it| it < block);
    let has_graph = draft
        .claims
        .iter()
        .any(|it| matches!(it.rule, Rule::Graph(own, _) if own.vertices == vertices));
    let counts_edges = schema.count(block) == Some(&Count::of(vertices));
    match has(GraphRule::Connected) {
        true if is_spanning(schema, edges) || claims.iter().any(|it| it.is_strong) => true,
        true => !has_graph && !(counts_earlier && is_ordered) && has(GraphRule::SimpleDirected),
        false => {
            !counts_earlier
                && !counts_edges
                && has(GraphRule::SimpleDirected)
                && highest >= first - 2
        }
    }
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
            (is_convex(it.of) && is_beside)
                || is_parent(it.of)
                || (is_beside && is_parent(it.by) && !claim.is_strong)
        }
        Rule::Parity { field, .. } | Rule::Prime(field) => {
            is_constant(field)
                || is_convex(field)
                || !matches!(schema[field].shape, Shape::Number(Format::Integer))
        }
        Rule::Differ(first, second) => {
            is_convex(first)
                || is_parent(first)
                || draft.edges_at(first).is_some_and(|it| it.ends[1] != second)
        }
        Rule::Covers { cells, top } => {
            is_parent(cells)
                || !draft.relations(cells, Side::Upper).any(|it| it.by == top && it.offset == 0)
                || draft.range(cells).low != 1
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
        Rule::Text(field, TextRule::Corners(letter)) => {
            draft.has(&Rule::Text(field, TextRule::Border(letter)))
        }
        _ => false,
    }
}
