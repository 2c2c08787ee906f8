//! The syntax tree of a spec, with names still unresolved.

use crate::interval::Int;
use crate::spec::expr::{Operator, Relation};
use crate::spec::format::DecimalPlaces;
use crate::spec::graph::GraphProperties;
use crate::spec::model::ArrayRules;

/// A piece of the source.
#[derive(Clone, Copy, Debug)]
pub(in crate::spec) struct Snippet<'a> {
    pub at: usize,
    pub text: &'a str,
}

#[derive(Debug)]
pub(in crate::spec) struct Statement<'a> {
    pub at: usize,
    pub kind: StatementKind<'a>,
}

#[derive(Debug)]
pub(in crate::spec) enum StatementKind<'a> {
    Line(Line<'a>),
    Where(Formula<'a>),
    Repeat(Extent<'a>, Vec<Statement<'a>>),
    OneOf(Vec<Statement<'a>>),
    Edges(Box<Edges<'a>>),
}

#[derive(Debug)]
pub(in crate::spec) struct Line<'a> {
    pub fields: Vec<Field<'a>>,
    pub condition: Option<Formula<'a>>,
}

/// A tree or a graph.
#[derive(Debug)]
pub(in crate::spec) struct Edges<'a> {
    pub vertices: Range<'a>,
    /// Absent for a tree.
    pub count: Option<Formula<'a>>,
    pub properties: GraphProperties,
    pub ends: [Snippet<'a>; 2],
    /// What follows the two ends.
    pub rest: Line<'a>,
}

#[derive(Debug)]
pub(in crate::spec) enum Field<'a> {
    Literal(String),
    /// Names that share one domain.
    Values(Vec<Declaration<'a>>, Box<Domain<'a>>),
}

/// A name with its brackets.
#[derive(Debug)]
pub(in crate::spec) struct Declaration<'a> {
    pub name: Snippet<'a>,
    pub extents: Vec<Extent<'a>>,
}

#[derive(Debug)]
pub(in crate::spec) struct Domain<'a> {
    pub at: usize,
    pub values: Values<'a>,
    pub rules: ArrayRules,
}

#[derive(Debug)]
pub(in crate::spec) enum Values<'a> {
    Numbers(Range<'a>, Option<DecimalPlaces>),
    Words(Vec<String>),
    Letters(Vec<u8>, Vec<LetterCount<'a>>),
    /// From 1 to the array's own length.
    Positions,
}

#[derive(Debug)]
pub(in crate::spec) struct LetterCount<'a> {
    pub count: Extent<'a>,
    pub letter: u8,
}

#[derive(Debug)]
pub(in crate::spec) enum Extent<'a> {
    Exactly(Formula<'a>),
    Between(Range<'a>),
}

#[derive(Debug)]
pub(in crate::spec) struct Range<'a> {
    pub low: Formula<'a>,
    pub high: Formula<'a>,
}

/// A number or a condition; which of them is checked later.
#[derive(Debug)]
pub(in crate::spec) struct Formula<'a> {
    pub source: Snippet<'a>,
    pub term: Term<'a>,
}

#[derive(Debug)]
pub(in crate::spec) enum Term<'a> {
    /// `digits` over ten to the `scale`.
    Number {
        digits: Int,
        scale: u32,
    },
    Name(Snippet<'a>),
    Negate(Box<Formula<'a>>),
    Apply(Operator, Box<[Formula<'a>; 2]>),
    Call(Snippet<'a>, Vec<Formula<'a>>),
    /// `a < b <= c`: one more operand than relations.
    Chain(Vec<Formula<'a>>, Vec<Relation>),
    And(Vec<Formula<'a>>),
    Or(Vec<Formula<'a>>),
}
