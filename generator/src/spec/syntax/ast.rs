//! The syntax tree of a spec, with names still unresolved.

use crate::interval::Int;
use crate::spec::condition::Relation;
use crate::spec::expr::Operator;
use crate::spec::format::Format;
use crate::spec::graph::GraphProperties;
use crate::spec::model::ArrayRules;

/// A piece of the source.
#[derive(Clone, Copy, Debug)]
pub(in crate::spec) struct Snippet<'a> {
    pub at: usize,
    pub text: &'a str,
}

#[derive(Debug)]
pub(in crate::spec) struct File<'a> {
    pub statements: Vec<Statement<'a>>,
    pub subtasks: Vec<Subtask<'a>>,
}

#[derive(Debug)]
pub(in crate::spec) struct Subtask<'a> {
    pub name: Snippet<'a>,
    pub condition: Formula<'a>,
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
    Repeat(Box<Rounds<'a>>, Vec<Statement<'a>>),
    OneOf(Vec<Statement<'a>>),
    Edges(Box<Edges<'a>>),
}

/// How many rounds a repeat has, and the name of their number.
#[derive(Debug)]
pub(in crate::spec) struct Rounds<'a> {
    pub count: Extent<'a>,
    pub counter: Option<Snippet<'a>>,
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
    /// Fields with no space between them, and the offset of the first.
    Parts(usize, Vec<Field<'a>>),
    Group(Box<Group<'a>>),
}

/// Values that are repeated within a line.
#[derive(Debug)]
pub(in crate::spec) struct Group<'a> {
    pub at: usize,
    pub line: Line<'a>,
    pub count: Extent<'a>,
}

impl Field<'_> {
    pub(in crate::spec) fn literal(&self) -> Option<&String> {
        match self {
            Self::Literal(text) => Some(text),
            _ => None,
        }
    }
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
    Numbers(Range<'a>, Format),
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
    /// A letter or a word in quotes.
    Text(String),
    /// A name with its subscripts.
    Cell(Snippet<'a>, Vec<Formula<'a>>),
    Negate(Box<Formula<'a>>),
    Apply(Operator, Box<[Formula<'a>; 2]>),
    Call(Snippet<'a>, Vec<Formula<'a>>),
    /// `a < b <= c`: one more operand than relations.
    Chain(Vec<Formula<'a>>, Vec<Relation>),
    And(Vec<Formula<'a>>),
    Or(Vec<Formula<'a>>),
}

impl<'a> Formula<'a> {
    /// Itself and every formula inside it.
    pub(in crate::spec) fn terms(&self) -> Vec<&Self> {
        let inner = match &self.term {
            Term::Number { .. } | Term::Name(_) | Term::Text(_) => &[],
            Term::Negate(inner) => std::slice::from_ref(&**inner),
            Term::Apply(_, operands) => &operands[..],
            Term::Cell(_, parts)
            | Term::Call(_, parts)
            | Term::Chain(parts, _)
            | Term::And(parts)
            | Term::Or(parts) => parts,
        };
        [self].into_iter().chain(inner.iter().flat_map(Self::terms)).collect()
    }

    /// The names of the values that it mentions.
    pub(in crate::spec) fn names(&self) -> Vec<Snippet<'a>> {
        let name = |formula: &Self| match formula.term {
            Term::Name(name) | Term::Cell(name, _) => Some(name),
            _ => None,
        };
        self.terms().into_iter().filter_map(name).collect()
    }

    /// The conditions that `and` joins in it.
    pub(in crate::spec) fn conjuncts(&self) -> Vec<&Self> {
        match &self.term {
            Term::And(parts) => parts.iter().flat_map(Self::conjuncts).collect(),
            _ => vec![self],
        }
    }

    /// The arguments, if it is a call of `function`.
    pub(in crate::spec) fn arguments_of(&self, function: &str) -> Option<&[Self]> {
        match &self.term {
            Term::Call(name, arguments) if name.text == function => Some(arguments),
            _ => None,
        }
    }

    pub(in crate::spec) fn is_name(&self, text: &str) -> bool {
        matches!(self.term, Term::Name(name) if name.text == text)
    }
}
