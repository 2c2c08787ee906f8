//! Arithmetic, conditions and ranges.

use winnow::stream::Location;

use super::ast::{Extent, Formula, Range, Snippet, Term};
use super::lexer::{
    ParseResult, Source, expected, keyword, name, number, offset, require, string, symbol,
    symbol_from,
};
use crate::spec::condition::Relation;
use crate::spec::error::OffsetError;
use crate::spec::expr::Operator;

/// Every later walk over a formula recurses, so its size is bounded here.
const MAX_TERMS: usize = 100;
const MAX_DEPTH: usize = 20;

const RELATIONS: [(&str, Relation); 10] = [
    ("<=", Relation::AtMost),
    (">=", Relation::AtLeast),
    ("==", Relation::Equal),
    ("!=", Relation::Unequal),
    ("<", Relation::Less),
    (">", Relation::Greater),
    ("=", Relation::Equal),
    ("≤", Relation::AtMost),
    ("≥", Relation::AtLeast),
    ("≠", Relation::Unequal),
];
const SUMS: [(&str, Operator); 2] = [("+", Operator::Add), ("-", Operator::Subtract)];
const PRODUCTS: [(&str, Operator); 3] =
    [("*", Operator::Multiply), ("/", Operator::Divide), ("%", Operator::Remainder)];

pub(super) fn condition<'a>(input: &mut Source<'a>) -> ParseResult<Formula<'a>> {
    FormulaParser::new(input).disjunction()
}

pub(super) fn arithmetic<'a>(input: &mut Source<'a>) -> ParseResult<Formula<'a>> {
    FormulaParser::new(input).sum()
}

/// `n` or `1..n`.
pub(super) fn extent<'a>(input: &mut Source<'a>) -> ParseResult<Extent<'a>> {
    let low = arithmetic(input)?;
    if !symbol(input, "..") {
        return Ok(Extent::Exactly(low));
    }
    if input.starts_with(['=', '.', '<']) {
        return Err(expected(input, "the upper end")
            .hint("a range has two dots and includes both ends, as in `1..n`"));
    }
    let high = arithmetic(input)?;
    Ok(Extent::Between(Range { low, high }))
}

pub(super) fn range<'a>(input: &mut Source<'a>) -> ParseResult<Range<'a>> {
    match extent(input)? {
        Extent::Between(range) => Ok(range),
        Extent::Exactly(_) => {
            Err(expected(input, "`..`").hint("a range gives both ends, as in `1..100`"))
        }
    }
}

/// A recursive-descent parser with one method for each level of precedence, loosest first.
struct FormulaParser<'a, 'i> {
    input: &'i mut Source<'a>,
    terms: usize,
    depth: usize,
}

type Level<'a, 'i> = fn(&mut FormulaParser<'a, 'i>) -> ParseResult<Formula<'a>>;

impl<'a, 'i> FormulaParser<'a, 'i> {
    fn new(input: &'i mut Source<'a>) -> Self {
        Self { input, terms: 0, depth: 0 }
    }

    fn start(&mut self) -> Source<'a> {
        offset(self.input);
        *self.input
    }

    fn formula_from(&self, start: Source<'a>, term: Term<'a>) -> Formula<'a> {
        let at = start.current_token_start();
        let rest: &'a str = *start;
        let text = rest[..self.input.current_token_start() - at].trim_end();
        Formula { source: Snippet { at, text }, term }
    }

    fn disjunction(&mut self) -> ParseResult<Formula<'a>> {
        self.list("or", Self::conjunction, Term::Or)
    }

    fn conjunction(&mut self) -> ParseResult<Formula<'a>> {
        self.list("and", Self::chain, Term::And)
    }

    fn list(
        &mut self,
        separator: &str,
        part: Level<'a, 'i>,
        join: fn(Vec<Formula<'a>>) -> Term<'a>,
    ) -> ParseResult<Formula<'a>> {
        let start = self.start();
        let mut parts = vec![part(self)?];
        while keyword(self.input, separator) {
            parts.push(part(self)?);
        }
        Ok(match parts.len() {
            1 => parts.remove(0),
            _ => self.formula_from(start, join(parts)),
        })
    }

    fn chain(&mut self) -> ParseResult<Formula<'a>> {
        let start = self.start();
        let (mut operands, mut relations) = (vec![self.sum()?], Vec::new());
        while let Some(relation) = symbol_from(self.input, &RELATIONS) {
            relations.push(relation);
            operands.push(self.sum()?);
        }
        Ok(match relations.len() {
            0 => operands.remove(0),
            _ => self.formula_from(start, Term::Chain(operands, relations)),
        })
    }

    fn sum(&mut self) -> ParseResult<Formula<'a>> {
        self.left_to_right(&SUMS, Self::product)
    }

    fn product(&mut self) -> ParseResult<Formula<'a>> {
        self.left_to_right(&PRODUCTS, Self::signed)
    }

    fn left_to_right(
        &mut self,
        operators: &[(&'static str, Operator)],
        operand: Level<'a, 'i>,
    ) -> ParseResult<Formula<'a>> {
        let start = self.start();
        let mut left = operand(self)?;
        while let Some(operator) = symbol_from(self.input, operators) {
            let right = operand(self)?;
            left = self.formula_from(start, Term::Apply(operator, Box::new([left, right])));
        }
        Ok(left)
    }

    /// Every recursion passes through here, so this is where depth and size are limited.
    fn signed(&mut self) -> ParseResult<Formula<'a>> {
        let start = self.start();
        self.terms += 1;
        self.depth += 1;
        if self.terms > MAX_TERMS || self.depth > MAX_DEPTH {
            return Err(OffsetError::new(
                offset(self.input),
                "this expression is too long or nests too deep",
            )
            .hint(format!("an expression has at most {MAX_TERMS} terms and {MAX_DEPTH} levels")));
        }
        let mut term = if symbol(self.input, "-") {
            Term::Negate(Box::new(self.signed()?))
        } else {
            self.atom()?
        };
        if symbol(self.input, "^") || symbol(self.input, "**") {
            let base = self.formula_from(start, term);
            term = Term::Apply(Operator::Power, Box::new([base, self.signed()?]));
        }
        self.depth -= 1;
        Ok(self.formula_from(start, term))
    }

    fn atom(&mut self) -> ParseResult<Term<'a>> {
        if symbol(self.input, "(") {
            let inner = self.disjunction()?;
            require(self.input, ")", "every `(` needs its `)`")?;
            return Ok(inner.term);
        }
        if let Some(number) = number(self.input)? {
            return Ok(number);
        }
        if let Some(text) = string(self.input)? {
            return Ok(Term::Text(text));
        }
        let Some(name) = name(self.input) else {
            return Err(expected(self.input, "a number or a name")
                .hint("bounds look like `1..200000`, `-1e9..1e9` or `0..n-1`"));
        };
        let mut subscripts = Vec::new();
        while symbol(self.input, "[") {
            subscripts.push(self.sum()?);
            require(self.input, "]", "a cell looks like `a[i]` or `g[i][j]`")?;
        }
        if !subscripts.is_empty() {
            return Ok(Term::Cell(name, subscripts));
        }
        if !symbol(self.input, "(") {
            return Ok(Term::Name(name));
        }
        let mut arguments = vec![self.sum()?];
        while symbol(self.input, ",") {
            arguments.push(self.sum()?);
        }
        require(self.input, ")", "a call looks like `min(n, 100)`")?;
        Ok(Term::Call(name, arguments))
    }
}
