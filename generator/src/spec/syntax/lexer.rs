//! The tokens of a spec. Each parser skips the blanks before its token.

use winnow::ascii::{digit1, till_line_ending};
use winnow::combinator::{alt, eof, not, opt, peek, preceded, repeat, terminated};
use winnow::error::{EmptyError, ParserError};
use winnow::stream::Location;
use winnow::token::{any, none_of, one_of, take_till, take_while};
use winnow::{LocatingSlice, Parser};

use super::ast::{Snippet, Term};
use crate::interval::Int;
use crate::spec::error::{OffsetError, quoted};

pub(super) type Source<'a> = LocatingSlice<&'a str>;
pub(super) type ParseResult<T> = Result<T, OffsetError>;

/// Runs `parser` after any blanks, and consumes nothing else if it fails. The grammar needs no
/// more backtracking than this, so every [`OffsetError`] is final and can be specific.
pub(super) fn accept<'a, T>(
    input: &mut Source<'a>,
    parser: impl Parser<Source<'a>, T, EmptyError>,
) -> Option<T> {
    offset(input);
    opt(parser).parse_next(input).ok().flatten()
}

/// Skips blanks and gives the offset of what follows.
pub(super) fn offset(input: &mut Source) -> usize {
    let blank = |character: char| character != '\n' && character.is_whitespace();
    let _: Result<_, EmptyError> = take_while(0.., blank).parse_next(input);
    input.current_token_start()
}

pub(super) fn symbol(input: &mut Source, text: &'static str) -> bool {
    accept(input, text).is_some()
}

fn is_word_part(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

fn word<'a, E: ParserError<Source<'a>>>(input: &mut Source<'a>) -> Result<&'a str, E> {
    let first = one_of(|first: char| first.is_alphabetic() || first == '_');
    (first, take_while(0.., is_word_part)).take().parse_next(input)
}

pub(super) fn name<'a>(input: &mut Source<'a>) -> Option<Snippet<'a>> {
    let at = offset(input);
    accept(input, word).map(|text| Snippet { at, text })
}

pub(super) fn keyword(input: &mut Source, text: &str) -> bool {
    accept(input, word.verify(|found: &str| found == text)).is_some()
}

/// The meaning of the next word, if `table` has it.
pub(super) fn keyword_from<T: Copy>(input: &mut Source, table: &[(&str, T)]) -> Option<T> {
    let entry = table.iter().find(|(text, _)| keyword(input, text));
    entry.map(|&(_, meaning)| meaning)
}

/// The meaning of the next symbol, if `table` has it.
pub(super) fn symbol_from<T: Copy>(input: &mut Source, table: &[(&'static str, T)]) -> Option<T> {
    let entry = table.iter().find(|(text, _)| symbol(input, text));
    entry.map(|&(_, meaning)| meaning)
}

/// Takes the end of a line with its comment, or sees the end of the file.
pub(super) fn line_end(input: &mut Source) -> bool {
    let comment = ('#', take_till(0.., '\n'));
    accept(input, (opt(comment), alt(("\n", eof)))).is_some()
}

/// "expected `what`, found" whatever comes next.
pub(super) fn expected(input: &mut Source, what: &str) -> OffsetError {
    let at = offset(input);
    let found = if line_end(&mut input.clone()) {
        "the end of the line".to_owned()
    } else {
        let next = alt((take_while(1.., is_word_part), any.take()));
        quoted(accept(input, peek(next)).unwrap_or_default())
    };
    OffsetError::new(at, format!("expected {what}, found {found}"))
}

/// Consumes a symbol or a keyword, or fails with `hint`.
pub(super) fn require(input: &mut Source, text: &'static str, hint: &str) -> ParseResult<()> {
    let is_word = text.starts_with(char::is_alphabetic);
    if (is_word && keyword(input, text)) || (!is_word && symbol(input, text)) {
        return Ok(());
    }
    Err(expected(input, &format!("`{text}`")).hint(hint))
}

/// The rest of the line, which stays unread.
pub(super) fn rest_of_line<'a>(input: &mut Source<'a>) -> &'a str {
    accept(input, peek(till_line_ending)).unwrap_or_default()
}

/// A number such as `7`, `200_000`, `2.5e5` or `1e-6`.
pub(super) fn number<'a>(input: &mut Source<'a>) -> ParseResult<Option<Term<'a>>> {
    let at = offset(input);
    let whole = (digit1, take_while(0.., ('0'..='9', '_'))).take();
    let exponent = (opt(one_of(['+', '-'])), digit1).take();
    let parts = (whole, opt(preceded('.', digit1)), opt(preceded(one_of(['e', 'E']), exponent)));
    let Some((whole, fraction, exponent)) = accept(input, parts) else {
        return Ok(None);
    };
    if input.starts_with(is_word_part) {
        return Err(expected(input, "an operator").hint("write a product with `*`, as in `2*n`"));
    }
    // `200,000` would otherwise be a bound of 200 and then a fixed token.
    if let [b',', b'0', b'0', b'0', ..] = input.as_bytes() {
        return Err(expected(input, "a number without commas")
            .hint("write thousands with `_`, as in `200_000`"));
    }
    exact_number(whole, fraction, exponent).map(Some).ok_or_else(|| {
        OffsetError::new(at, "this number has too many digits").hint("values have at most 64 bits")
    })
}

/// The number with these parts; `None` if it has too many digits.
fn exact_number<'a>(
    whole: &str,
    fraction: Option<&str>,
    exponent: Option<&str>,
) -> Option<Term<'a>> {
    let fraction = fraction.unwrap_or("").trim_end_matches('0');
    let digits: Int = (whole.replace('_', "") + fraction).parse().ok()?;
    let exponent: i8 = exponent.unwrap_or("0").parse().ok()?;
    let shift = i32::from(exponent) - i32::try_from(fraction.len()).ok()?;
    let power = Int::checked_pow(10, shift.unsigned_abs())?;
    let (digits, scale) = match shift {
        0.. => (digits.checked_mul(power)?, 0),
        _ => (digits, shift.unsigned_abs()),
    };
    Some(Term::Number { digits, scale })
}

/// A text in double quotes that can stand in an input as one token.
pub(super) fn string(input: &mut Source) -> ParseResult<Option<String>> {
    let at = offset(input);
    if !symbol(input, "\"") {
        return Ok(None);
    }
    let character = alt((preceded('\\', one_of(['"', '\\'])), none_of(['"', '\n'])));
    let body: Result<String, EmptyError> =
        terminated(repeat(0.., character), '"').parse_next(input);
    match body {
        Err(_) => Err(OffsetError::new(at, "this text has no closing quote")
            .hint(r#"inside quotes, write a quote as \" and a backslash as \\"#)),
        Ok(text) if text.is_empty() || text.contains(separates_tokens) => Err(OffsetError::new(
            at,
            "a text must be one token: not empty, and with no space or control character",
        )
        .hint(r#"write two tokens as two fields, as in `"go", "left"`"#)),
        Ok(text) => Ok(Some(text)),
    }
}

fn separates_tokens(character: char) -> bool {
    character.is_whitespace() || character.is_control()
}

/// The name of a subtask, which may also be that of a folder.
pub(super) fn label<'a>(input: &mut Source<'a>) -> Option<Snippet<'a>> {
    let at = offset(input);
    let allowed = |character| is_word_part(character) || "-.".contains(character);
    accept(input, take_while(1.., allowed)).map(|text| Snippet { at, text })
}

/// A member of a set, with no quotes around it.
pub(super) fn bare_token<'a>(input: &mut Source<'a>) -> Option<&'a str> {
    let ends = |character| separates_tokens(character) || ",{}#\"".contains(character);
    accept(input, take_till(1.., ends))
}

/// An integer that stands in the input as it is, such as the kind of a query.
pub(super) fn literal_integer<'a>(input: &mut Source<'a>) -> Option<&'a str> {
    let integer = (opt('-'), digit1).take();
    accept(input, terminated(integer, not(one_of(is_word_part))))
}
