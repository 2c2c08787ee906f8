//! Writes one field of a draft: its range or its letters, and the words that go with them.

use super::layout::Id;
use super::literal;
use super::phrase::{Declaration, Phrase};
use super::print::Printer;
use super::rule::{Cover, Relation, Rule, TextRule};
use super::schema::Shape;
use super::spelling::Letters;
use crate::spec::bounds::Side;
use crate::spec::format::{DecimalPlaces, Format};
use crate::spec::order::SortOrder;

impl Printer<'_> {
    /// `extents` are the brackets after its name, apart from a string's own length.
    pub(super) fn field(&self, id: Id, extents: &str, phrase: &mut Phrase) {
        let draft = self.draft;
        let mut name = format!("{}{extents}", &self.names[id]);
        let domain = match &draft.schema[id].shape {
            _ if draft.edges_at(id).is_some() => String::new(),
            Shape::Number(format) => self.numbers(id, format, !extents.is_empty(), phrase),
            Shape::Text(text) if let (Some(words), true) = (&text.words, draft.is_word(id)) => {
                self.note(&Rule::Text(id, TextRule::Word), &format!("the words of {name}"), phrase);
                format!("in {}", literal::set(words))
            }
            Shape::Parts(parts) => {
                let mut own = Phrase::default();
                parts.iter().for_each(|part| self.field(part.field, "", &mut own));
                let joined =
                    parts.iter().zip(&own.fields).map(|(part, Declaration { name, domain })| {
                        match &*part.separator {
                            "" => format!("{name} {domain}"),
                            separator => {
                                format!(" ~ {} ~ {name} {domain}", literal::quoted(separator))
                            }
                        }
                    });
                phrase.add_constant(joined.collect());
                phrase.conditions.extend(own.conditions);
                return phrase.guesses.extend(own.guesses);
            }
            Shape::Text(_) | Shape::Block(_) => {
                name += &format!("[{}]", self.count(id, phrase));
                self.letters(id, phrase)
            }
        };
        phrase.fields.push(Declaration { name, domain });
        for claim in &draft.claims {
            if let Some(condition) = self.condition(claim, id, !extents.is_empty()) {
                phrase.guess(claim.basis, &condition);
                phrase.conditions.push(condition);
            }
        }
        self.totals(id, phrase);
    }

    /// Whether the draft claims `rule`. If that is a guess, the comment calls it `what`.
    fn note(&self, rule: &Rule, what: &str, phrase: &mut Phrase) -> bool {
        self.draft.claim(rule).inspect(|claim| phrase.guess(claim.basis, what)).is_some()
    }

    fn numbers(&self, id: Id, format: &Format, is_array: bool, phrase: &mut Phrase) -> String {
        let draft = self.draft;
        if self.note(&Rule::Parent(id), "parents", phrase) {
            return if is_array { "parents" } else { "in 1..row" }.to_owned();
        }
        let range = match draft.covered_by(id) {
            Some(Cover { first, top, .. }) => {
                format!("{first}..{}", literal::shifted(&self.names[top], first - 1))
            }
            None => self.range(id, phrase),
        };
        let spelling = match format {
            Format::Decimal(DecimalPlaces { fewest, most }) if fewest == most => {
                format!(" decimals {most}")
            }
            Format::Decimal(DecimalPlaces { fewest, most }) => {
                format!(" decimals {fewest}..{most}")
            }
            Format::Padded(digits) => format!(" digits {digits}"),
            _ => String::new(),
        };
        if !is_array {
            return format!("in {range}{spelling}");
        }
        let order = self.order_word(&[id]).inspect(|&word| {
            let claims = draft.claims.iter().filter(
                |it| matches!(&it.rule, Rule::Sorted(key, _) | Rule::Distinct(key) if *key == [id]),
            );
            claims.for_each(|claim| phrase.guess(claim.basis, word));
        });
        let length = self.count(draft.schema[id].block, &mut Phrase::default());
        if order == Some("distinct") && range == format!("1..{length}") && spelling.is_empty() {
            return "permutation".to_owned();
        }
        let covers = draft
            .covered_by(id)
            .is_some_and(|cover| self.note(&Rule::Covers(cover), "covering", phrase));
        let words = order.into_iter().chain(covers.then_some("covering"));
        words.fold(format!("in {range}{spelling}"), |text, word| format!("{text} {word}"))
    }

    /// The word for the order and the distinctness of `key`.
    pub(super) fn order_word(&self, key: &[Id]) -> Option<&'static str> {
        let is_sorted = |order| self.draft.has(&Rule::Sorted(key.to_vec(), order));
        match (
            is_sorted(SortOrder::Ascending),
            is_sorted(SortOrder::Descending),
            self.draft.has(&Rule::Distinct(key.to_vec())),
        ) {
            (true, _, true) => Some("increasing"),
            (true, _, false) => Some("sorted"),
            (false, true, true) => Some("decreasing"),
            (false, true, false) => Some("nonincreasing"),
            (false, false, is_distinct) => is_distinct.then_some("distinct"),
        }
    }

    fn letters(&self, id: Id, phrase: &mut Phrase) -> String {
        let alphabet = self.draft.alphabets[id.0];
        phrase.guess(alphabet.basis, format!("the letters of {}", &self.names[id]));
        let mut has = |rule, what: &str| self.note(&Rule::Text(id, rule), what, phrase);
        if has(TextRule::Balanced, "balanced") {
            return format!("of {} balanced", literal::brackets(alphabet.letters));
        }
        if has(TextRule::DistinctLetters, "distinct") {
            return format!("of {} distinct", literal::alphabet(alphabet.letters));
        }
        if has(TextRule::Gapless, "gapless") {
            return format!("of {} gapless", literal::alphabet(alphabet.letters));
        }
        let (marks, plain): (Vec<_>, Vec<_>) = alphabet.letters.iter().partition(|&letter| {
            let what = format!("1 {}", literal::letter(letter));
            has(TextRule::Once(letter), &what) || has(TextRule::OnceInGrid(letter), &what)
        });
        let marks = marks.iter().enumerate().map(|(place, &mark)| {
            format!(" {} 1 {}", if place == 0 { "with" } else { "and" }, literal::letter(mark))
        });
        format!("of {}{}", literal::alphabet(Letters::NONE.with(plain)), marks.collect::<String>())
    }

    /// What a range is the range of.
    pub(super) fn subject(&self, id: Id) -> String {
        match &self.draft.schema[id].shape {
            Shape::Number(_) => self.names[id].to_owned(),
            Shape::Text(_) => format!("len({})", &self.names[id]),
            _ => "the count".to_owned(),
        }
    }

    pub(super) fn range(&self, id: Id, phrase: &mut Phrase) -> String {
        let subject = self.subject(id);
        let [low, high] =
            [Side::Lower, Side::Upper].map(|side| self.end(id, side, &subject, phrase));
        format!("{low}..{high}")
    }

    /// The constant and the relations on one side, without those that the others imply.
    fn end(&self, id: Id, side: Side, subject: &str, phrase: &mut Phrase) -> String {
        let (draft, limit) = (self.draft, self.draft.limit(id, side));
        let covers_limit = |it: Relation| (limit.value - draft.reach(it)) * side.outwards() >= 0;
        let all: Vec<_> = draft.relations(id, side).collect();
        let is_implied = |own: Relation| {
            all.iter().any(|other| {
                let mut beyond = draft.relations(other.by, side).filter(|it| it.by == own.by);
                beyond.any(|it| (own.offset - other.offset - it.offset) * side.outwards() >= 0)
            })
        };
        let is_shown = |it: &Relation| {
            (draft.binds(*it) || (it.is_tight && covers_limit(*it) && draft.is_size(it.by)))
                && !is_implied(*it)
        };
        let shown: Vec<_> = all.iter().copied().filter(is_shown).collect();
        let sign = if side == Side::Lower { ">=" } else { "<=" };
        let mut parts = Vec::new();
        for relation in &shown {
            let text = literal::shifted(&self.subject(relation.by), relation.offset);
            self.note(&Rule::Relation(*relation), &format!("{subject} {sign} {text}"), phrase);
            parts.push(text);
        }
        if !shown.iter().any(|&it| covers_limit(it)) {
            let format = match &draft.schema[id].shape {
                Shape::Number(format) => format,
                _ => &Format::Integer,
            };
            let text = literal::number(limit.value, format);
            phrase.guess(limit.basis, format!("{subject} {sign} {text}"));
            parts.push(text);
        }
        match (&parts[..], side) {
            ([only], _) => only.clone(),
            (_, Side::Lower) => format!("max({})", parts.join(", ")),
            (_, Side::Upper) => format!("min({})", parts.join(", ")),
        }
    }
}
