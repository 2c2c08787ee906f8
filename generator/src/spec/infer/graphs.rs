//! Decides which repeats of pairs are graphs.

use super::draft::{Claim, Draft, is_spanning};
use super::facts::Evidence;
use super::layout::{Count, Id};
use super::rule::{Edges, GraphRule, Relation, Rule};
use super::schema::Schema;
use crate::interval::Interval;
use crate::spec::bounds::Side;

/// Keeps the claims of at most one graph for each repeat, and only where its lines look like edges.
pub(super) fn settle_graphs(draft: &mut Draft, evidence: &Evidence, can_probe: bool) {
    let graph_claims: Vec<_> =
        draft.claims.extract_if(.., |claim| matches!(claim.rule, Rule::Graph(..))).collect();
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
        let is_ordered =
            draft.relations(edges.ends[1], Side::Lower).any(|it| it.by == edges.ends[0]);
        let says_more = |claim: &Claim| {
            can_probe || !is_ordered || claim.rule != Rule::Graph(edges, GraphRule::Dag)
        };
        draft.claims.extend(own.into_iter().filter(says_more));
    }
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
        true if has_graph => false,
        true if counts_earlier || counts_edges => {
            has(GraphRule::SimpleDirected) && !(counts_earlier && is_ordered)
        }
        true => true,
        false => {
            !counts_earlier
                && !counts_edges
                && has(GraphRule::SimpleDirected)
                && highest >= first - 2
        }
    }
}

fn gap_between(schema: &Schema, evidence: &Evidence, id: Id, earlier: Id) -> Option<Interval> {
    let place = schema[id].earlier.iter().position(|&it| it == earlier)?;
    Some(evidence.facts.gaps[id.0][place].range)
}

fn is_fixed_gap(schema: &Schema, evidence: &Evidence, relation: Relation) -> bool {
    gap_between(schema, evidence, relation.of, relation.by).is_some_and(|gap| gap.width() == 1)
}
