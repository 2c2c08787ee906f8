//! Which earlier values bound a later one, as in `r in l..n`.

use super::draft::{Basis, Claim, Draft};
use super::facts::Gap;
use super::layout::{Count, Id};
use super::rule::{Relation, Rule, STRONG, Support};
use crate::interval::Int;
use crate::spec::bounds::Side;

/// Bounds a value by the earlier ones that it has never passed.
pub(super) fn add_relations(draft: &mut Draft, id: Id, gaps: &[Gap], can_probe: bool) {
    let schema = draft.schema;
    for side in [Side::Lower, Side::Upper] {
        let mut found: Vec<_> = (schema[id].earlier.iter().zip(gaps))
            .filter_map(|(&by, gap)| relation(draft, id, side, by, gap, can_probe))
            .filter(|found| can_probe || found.is_likely)
            .collect();
        // Positions point into something else more often than into their own list.
        let own_counts = schema.count(schema[id].block).map(Count::fields).unwrap_or_default();
        found.sort_by_key(|it| {
            (
                !it.is_strong,
                !it.is_likely,
                own_counts.contains(&it.relation.by),
                // The `r` of `l r` is bounded by its neighbour, and a position by the first count.
                if side == Side::Lower || it.slack > 1 { it.slack } else { 0 },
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
pub(super) fn follow_relations(draft: &mut Draft) {
    let schema = draft.schema;
    for &id in &schema.order {
        for side in [Side::Lower, Side::Upper] {
            let Some(relation) = draft.relations(id, side).next() else { continue };
            let is_pair =
                schema[id].block != Id::FILE && schema[relation.by].block == schema[id].block;
            let follows = match side {
                Side::Lower => is_pair,
                Side::Upper => {
                    relation.is_tight
                        && draft.is_size(relation.by)
                        && 2 * draft.range(id).high > draft.reach(relation)
                }
            };
            if follows && !draft.is_size(id) {
                let reach = draft.reach(relation);
                let limit = &mut draft.limit_mut(id, side).value;
                *limit = if side == Side::Upper { reach.max(*limit) } else { reach.min(*limit) };
            }
        }
    }
}

struct FoundRelation {
    relation: Relation,
    /// How close the value has come to the earlier one.
    slack: Int,
    is_likely: bool,
    is_strong: bool,
}

fn relation(
    draft: &Draft,
    of: Id,
    side: Side,
    by: Id,
    gap: &Gap,
    can_probe: bool,
) -> Option<FoundRelation> {
    let schema = draft.schema;
    // A string's length bounds positions in it, and the number right after it.
    if schema.text(by).is_some()
        && (!schema.is_integer(of)
            || draft.is_size(of)
            || (side == Side::Lower && schema[of].before != Some(by)))
    {
        return None;
    }
    let end = if side == Side::Upper { gap.range.high } else { gap.range.low };
    let slack = end.checked_mul(-side.outwards()).filter(|_| gap.tests > 0)?;
    let (is_beside, are_counts) =
        (schema[by].block == schema[of].block, draft.is_size(of) && draft.is_size(by));
    // `m` may be `n-1` or `n+1`; any other value is at most a count, or below it if counted from 0.
    let offset = match slack {
        -1 if are_counts
            && ((gap.range.width() <= 2 && (gap.tests > 2 || can_probe))
                || gap.tests as Support >= STRONG) =>
        {
            end
        }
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
    let is_flag = draft.range(of).high <= 1;
    let is_likely = schema.is_integer(of)
        && !is_flag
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
    // What a test holds does not depend on the number of tests.
    if schema.counts_tests(by) && !is_strong {
        return None;
    }
    Some(FoundRelation { relation, slack, is_likely: is_likely || is_strong, is_strong })
}
