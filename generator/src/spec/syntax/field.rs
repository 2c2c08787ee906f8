//! What stands on one line of an input.

use super::ast::{
    Declaration, Domain, Extent, Field, Formula, Group, LetterCount, Line, Term, Values,
};
use super::formula::{condition, extent, range};
use super::lexer::{
    ParseResult, Source, bare_token, expected, keyword, keyword_from, literal_integer, name,
    offset, require, string, symbol,
};
use crate::spec::error::{OffsetError, quoted};
use crate::spec::format::{DecimalPlaces, Format};
use crate::spec::model::ArrayRules;
use crate::spec::order::SortOrder;

pub(in crate::spec) const MAX_PLACES: u32 = 18;
pub(in crate::spec) const MAX_TOKEN_BYTES: usize = 32;

const fn rules(distinct: bool, order: Option<SortOrder>) -> ArrayRules {
    ArrayRules { distinct, order, parents: false, balanced: false, covering: false, gapless: false }
}

pub(in crate::spec) const RULES: [(&str, ArrayRules); 9] = [
    ("distinct", rules(true, None)),
    ("sorted", rules(false, Some(SortOrder::Ascending))),
    ("nondecreasing", rules(false, Some(SortOrder::Ascending))),
    ("nonincreasing", rules(false, Some(SortOrder::Descending))),
    ("increasing", rules(true, Some(SortOrder::Ascending))),
    ("decreasing", rules(true, Some(SortOrder::Descending))),
    ("balanced", ArrayRules { balanced: true, ..rules(false, None) }),
    ("covering", ArrayRules { covering: true, ..rules(false, None) }),
    ("gapless", ArrayRules { gapless: true, ..rules(false, None) }),
];

pub(super) fn line<'a>(input: &mut Source<'a>) -> ParseResult<Line<'a>> {
    let first = field(input)?;
    let mut line = line_tail(input)?;
    line.fields.insert(0, first);
    Ok(line)
}

/// More fields, each after a comma, and then a condition.
pub(super) fn line_tail<'a>(input: &mut Source<'a>) -> ParseResult<Line<'a>> {
    let mut fields = Vec::new();
    while symbol(input, ",") {
        fields.push(field(input)?);
    }
    let condition = if keyword(input, "where") { Some(condition(input)?) } else { None };
    Ok(Line { fields, condition })
}

fn field<'a>(input: &mut Source<'a>) -> ParseResult<Field<'a>> {
    let at = offset(input);
    if symbol(input, "(") {
        return group(input, at);
    }
    parts(input)
}

/// What follows the `(` of a group. A group holds no other.
fn group<'a>(input: &mut Source<'a>, at: usize) -> ParseResult<Field<'a>> {
    const HINT: &str = "values that repeat within a line look like `(x in 1..9, y in x..9)[n]`";
    let mut fields = vec![parts(input)?];
    while symbol(input, ",") {
        fields.push(parts(input)?);
    }
    let condition = if keyword(input, "where") { Some(condition(input)?) } else { None };
    require(input, ")", HINT)?;
    require(input, "[", HINT)?;
    let count = extent(input)?;
    require(input, "]", HINT)?;
    Ok(Field::Group(Box::new(Group { at, line: Line { fields, condition }, count })))
}

fn parts<'a>(input: &mut Source<'a>) -> ParseResult<Field<'a>> {
    let at = offset(input);
    let mut parts = vec![values(input)?];
    while symbol(input, "~") {
        parts.push(values(input)?);
    }
    Ok(if parts.len() == 1 { parts.remove(0) } else { Field::Parts(at, parts) })
}

fn values<'a>(input: &mut Source<'a>) -> ParseResult<Field<'a>> {
    if let Some(text) = token(input, literal_integer)? {
        return Ok(Field::Literal(text));
    }
    let mut names = vec![declaration(input)?];
    while symbol(input, ",") {
        names.push(declaration(input)?);
    }
    Ok(Field::Values(names, Box::new(domain(input)?)))
}

/// A fixed token, in quotes or as `bare` reads it.
fn token<'a>(
    input: &mut Source<'a>,
    bare: fn(&mut Source<'a>) -> Option<&'a str>,
) -> ParseResult<Option<String>> {
    let at = offset(input);
    match string(input)?.or_else(|| bare(input).map(str::to_owned)) {
        Some(text) if text.len() > MAX_TOKEN_BYTES => {
            Err(OffsetError::new(at, "this word is too long")
                .hint(format!("a fixed word has at most {MAX_TOKEN_BYTES} bytes")))
        }
        token => Ok(token),
    }
}

fn declaration<'a>(input: &mut Source<'a>) -> ParseResult<Declaration<'a>> {
    let Some(name) = name(input) else {
        return Err(expected(input, "a name").hint("a line looks like `n in 1..100, k in 1..n`"));
    };
    let mut extents = Vec::new();
    while symbol(input, "[") {
        extents.push(extent(input)?);
        require(input, "]", "an array is `a[n]`, and a matrix `a[n][m]`")?;
    }
    Ok(Declaration { name, extents })
}

fn domain<'a>(input: &mut Source<'a>) -> ParseResult<Domain<'a>> {
    let at = offset(input);
    let mut rules = ArrayRules::default();
    let values = if keyword(input, "in") {
        if symbol(input, "{") {
            Values::Words(words(input)?)
        } else {
            Values::Numbers(range(input)?, number_format(input)?)
        }
    } else if keyword(input, "of") {
        Values::Letters(alphabet(input)?, counted_letters(input)?)
    } else {
        rules.distinct = keyword(input, "permutation");
        rules.parents = !rules.distinct && keyword(input, "parents");
        if rules == ArrayRules::default() {
            return Err(expected(input, "`in`, `of`, `permutation` or `parents`").hint(
                r#"write `n in 1..100`, `s[n] of "a-z"` or `p[n] permutation`; a fixed word takes quotes"#,
            ));
        }
        return Ok(Domain { at, values: Values::Positions, rules });
    };
    while let Some(more) = keyword_from(input, &RULES) {
        rules = both_rules(rules, more, at)?;
    }
    Ok(Domain { at, values, rules })
}

/// Refuses rules that cannot be had together, with an error at offset `at`.
pub(in crate::spec) fn both_rules(
    old: ArrayRules,
    new: ArrayRules,
    at: usize,
) -> ParseResult<ArrayRules> {
    if (old.order.zip(new.order)).is_some_and(|(old, new)| old != new) {
        return Err(OffsetError::new(at, "these values are asked to both rise and fall")
            .hint("keep one of the two orders"));
    }
    let both = ArrayRules {
        distinct: old.distinct || new.distinct,
        order: old.order.or(new.order),
        parents: old.parents,
        balanced: old.balanced || new.balanced,
        covering: old.covering || new.covering,
        gapless: old.gapless || new.gapless,
    };
    if (both.balanced || both.parents)
        && (both.distinct || both.covering || both.gapless || both.order.is_some())
    {
        return Err(OffsetError::new(at, "`balanced` and `parents` go with no other such word")
            .hint("keep one, and check the other in an external validator"));
    }
    Ok(both)
}

fn words(input: &mut Source) -> ParseResult<Vec<String>> {
    const HINT: &str = r#"a set looks like `{left, right}` or `{"+", "-"}`"#;
    let mut words = Vec::new();
    loop {
        let at = offset(input);
        let word = token(input, bare_token)?;
        let word = word.ok_or_else(|| expected(input, "a word").hint(HINT))?;
        if words.contains(&word) {
            return Err(
                OffsetError::new(at, format!("{} is listed twice", quoted(word))).hint(HINT)
            );
        }
        words.push(word);
        if !symbol(input, ",") {
            return require(input, "}", HINT).map(|()| words);
        }
    }
}

fn number_format(input: &mut Source) -> ParseResult<Format> {
    let is_padded = keyword(input, "digits");
    if !is_padded && !keyword(input, "decimals") {
        return Ok(Format::Integer);
    }
    let at = offset(input);
    let plain = |formula: &Formula| match formula.term {
        Term::Number { digits, scale: 0 } => u32::try_from(digits).ok(),
        _ => None,
    };
    let ends = match extent(input)? {
        Extent::Exactly(count) => plain(&count).zip(plain(&count)),
        Extent::Between(range) => plain(&range.low).zip(plain(&range.high)),
    };
    match ends {
        Some((fewest, most @ 1..=MAX_PLACES)) if is_padded && fewest == most => {
            Ok(Format::Padded(most))
        }
        _ if is_padded => {
            Err(OffsetError::new(at, format!("`digits` takes one number from 1 to {MAX_PLACES}"))
                .hint("write `digits 2` for numbers such as `07`"))
        }
        Some((fewest, most @ 1..=MAX_PLACES)) if fewest <= most => {
            Ok(Format::Decimal(DecimalPlaces { fewest, most }))
        }
        _ => Err(OffsetError::new(at, format!("a decimal has from 1 to {MAX_PLACES} places"))
            .hint("write `decimals 2` for exactly two, or `decimals 0..6` for up to six")),
    }
}

/// A dash between two letters of one case, or between two digits, is a range.
fn alphabet(input: &mut Source) -> ParseResult<Vec<u8>> {
    const HINT: &str = r##"an alphabet looks like "a-z", "01" or ".#""##;
    let at = offset(input);
    let text = string(input)?.ok_or_else(|| expected(input, "letters in quotes").hint(HINT))?;
    if !text.is_ascii() {
        return Err(OffsetError::new(at, "an alphabet holds only ASCII characters").hint(HINT));
    }
    let classes = [u8::is_ascii_lowercase, u8::is_ascii_uppercase, u8::is_ascii_digit];
    let (mut letters, mut rest) = (Vec::new(), text.as_bytes());
    loop {
        rest = match rest {
            [first, b'-', last, rest @ ..] if classes.iter().any(|is| is(first) && is(last)) => {
                if first > last {
                    return Err(
                        OffsetError::new(at, "a range of letters runs backwards").hint(HINT)
                    );
                }
                letters.extend(*first..=*last);
                rest
            }
            [letter, rest @ ..] => {
                letters.push(*letter);
                rest
            }
            [] => return Ok(letters),
        };
    }
}

fn counted_letters<'a>(input: &mut Source<'a>) -> ParseResult<Vec<LetterCount<'a>>> {
    const HINT: &str = r#"marked cells look like `with 1 "S" and 0..k "*"`"#;
    let mut counted_letters: Vec<LetterCount> = Vec::new();
    while keyword(input, if counted_letters.is_empty() { "with" } else { "and" }) {
        let count = extent(input).map_err(|error| error.hint(HINT))?;
        let at = offset(input);
        match string(input)?.as_deref().map(str::as_bytes) {
            Some(&[letter]) if counted_letters.iter().all(|counted| counted.letter != letter) => {
                counted_letters.push(LetterCount { count, letter });
            }
            _ => {
                let cause = "expected one character in quotes that has no count yet";
                return Err(OffsetError::new(at, cause).hint(HINT));
            }
        }
    }
    Ok(counted_letters)
}
