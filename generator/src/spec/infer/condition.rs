//! Writes the claims of a draft that go after `where`.

use super::draft::{Claim, is_spanning};
use super::layout::Id;
use super::literal;
use super::phrase::Phrase;
use super::print::Printer;
use super::rule::{GraphRule, MatrixRule, Rule, TextRule};
use crate::spec::bounds::Side;

impl Printer<'_> {
    /// The condition that states a claim, if it belongs after the field `id`.
    pub(super) fn condition(&self, claim: &Claim, id: Id, is_table: bool) -> Option<String> {
        let (draft, name) = (self.draft, &self.names[id]);
        let value = if is_table && draft.schema.text(id).is_none() {
            format!("{name}[i]")
        } else {
            self.subject(id)
        };
        let list =
            |key: &[Id]| key.iter().map(|&it| &self.names[it]).collect::<Vec<_>>().join(", ");
        let is_apart = |first: Id| {
            let is_strict = |side| {
                draft.relations(id, side).any(|it| it.by == first && it.offset == -side.outwards())
            };
            let has_no_loop = |rules: Vec<GraphRule>| {
                rules.iter().any(|it| !matches!(it, GraphRule::Connected | GraphRule::ReachesLast))
            };
            let (own, other) = (draft.range(id), draft.range(first));
            is_strict(Side::Lower)
                || is_strict(Side::Upper)
                || draft.edges_at(id).is_some_and(|edges| {
                    is_spanning(draft.schema, edges)
                        || draft
                            .graph(draft.schema[id].block)
                            .is_some_and(|(_, rules)| has_no_loop(rules))
                })
                || (draft.edges_at(id).is_none() && (own.high < other.low || other.high < own.low))
        };
        match claim.rule {
            Rule::Relation(it)
                if it.of == id
                    && draft.edges_at(id).is_some_and(|edges| edges.ends[0] == it.by) =>
            {
                let (first, strictness) =
                    (&self.names[it.by], if it.offset == 0 { "=" } else { "" });
                Some(format!(
                    "{first} {}{strictness} {name}",
                    if it.side == Side::Lower { "<" } else { ">" }
                ))
            }
            Rule::Differ(first, second) if second == id && !is_apart(first) => {
                Some(format!("{} != {name}", &self.names[first]))
            }
            Rule::Sorted(ref key, _) if key.last() == Some(&id) && !is_table => {
                Some(format!("{}({})", self.order_word(key)?, list(key)))
            }
            Rule::Distinct(ref key) if key.last() == Some(&id) && !is_table => {
                let is_implied = draft.claims.iter().any(|it| matches!(&it.rule, Rule::Distinct(own) if own.len() < key.len() && own.iter().all(|it| key.contains(it))));
                (!is_implied && self.order_word(key) == Some("distinct"))
                    .then(|| format!("distinct({})", list(key)))
            }
            Rule::NotOwnRow { cells, .. } if cells == id => Some(format!("{value} != row")),
            Rule::NoFixedPoint(field) if field == id => Some(format!("{value} != i")),
            Rule::CellsAtMost(low, high)
                if low.max(high) == id && draft.range(low).high > draft.range(high).low =>
            {
                Some(format!("{}[i] <= {}[i]", &self.names[low], &self.names[high]))
            }
            Rule::Parity { field, remainder } if field == id && !draft.is_word(id) => {
                Some(format!("{value} % 2 == {remainder}"))
            }
            Rule::Prime(field) if field == id => Some(format!("prime({value})")),
            Rule::Convex(x, y) if x.max(y) == id => Some(format!("convex({})", list(&[x, y]))),
            Rule::Text(field, rule) if field == id && !draft.is_word(id) => {
                self.text_condition(id, rule)
            }
            Rule::Matrix(field, rule) if field == id && self.is_plain_table(id) => {
                Some(match rule {
                    MatrixRule::Symmetric => format!("{name}[i][j] == {name}[j][i]"),
                    MatrixRule::ZeroDiagonal => format!("{name}[i][i] == 0"),
                })
            }
            _ => None,
        }
    }

    fn text_condition(&self, id: Id, rule: TextRule) -> Option<String> {
        let (name, ignored) = (&self.names[id], &mut Phrase::default());
        let (rows, columns) =
            (self.count(self.draft.schema[id].block, ignored), self.count(id, ignored));
        let all = |cells: &[[&str; 2]], letter| {
            let cell = |[row, column]: &[&str; 2]| {
                format!("{name}[{row}][{column}] == {}", literal::letter(letter))
            };
            cells.iter().map(cell).collect::<Vec<_>>().join(" and ")
        };
        match rule {
            TextRule::NoLeadingZero if self.draft.alphabets[id.0].letters.has(b'0') => {
                Some(format!("{name}[1] != \"0\""))
            }
            TextRule::AtLeast { letter, times, is_grid } => {
                let is_implied = self
                    .draft
                    .has(&Rule::Text(id, TextRule::AtLeast { letter, times: times + 1, is_grid }));
                (!is_implied)
                    .then(|| format!("count({name}, {}) >= {times}", literal::letter(letter)))
            }
            TextRule::Border(letter) => {
                Some(all(&[["1", "j"], [&rows, "j"], ["i", "1"], ["i", &columns]], letter))
            }
            TextRule::Corners(letter) => Some(all(&[["1", "1"], [&rows, &columns]], letter)),
            _ => None,
        }
    }
}
