//! One change to a source.

use std::ops::Range;

/// The mistake that a mutant stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum MutantKind {
    /// Such as `<` for `<=`, or `||` for `&&`.
    Comparison,
    /// A loop starts late, or ends early or late.
    LoopBound,
    /// Such as a dropped `+ 1`.
    OffByOne,
    /// 32 bits in place of 64.
    Overflow,
    /// A dropped `% MOD`.
    Modulo,
    /// An array of half the size.
    Capacity,
    /// A smaller stand-in for infinity.
    Infinity,
    /// A variable keeps what an earlier test or round left in it.
    Reset,
    /// A dropped branch, or a dropped part of its condition.
    SpecialCase,
    /// One for the other, or neither.
    MinMax,
    /// Such as `m` for `n`.
    Swap,
    /// `float` for `double`, or for an integer.
    Precision,
    /// A dropped `sort`, `abs` or `break`, or `=` for `+=`.
    Omission,
}

impl MutantKind {
    /// As reports give it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Comparison => "comparison",
            Self::LoopBound => "loop-bound",
            Self::OffByOne => "off-by-one",
            Self::Overflow => "overflow",
            Self::Modulo => "modulo",
            Self::Capacity => "capacity",
            Self::Infinity => "infinity",
            Self::Reset => "reset",
            Self::SpecialCase => "special-case",
            Self::MinMax => "min-max",
            Self::Swap => "swap",
            Self::Precision => "precision",
            Self::Omission => "omission",
        }
    }

    /// Whether large inputs are the likeliest to show it.
    pub fn needs_size(self) -> bool {
        matches!(
            self,
            Self::Overflow | Self::Modulo | Self::Capacity | Self::Infinity | Self::Precision
        )
    }
}

/// What the replaced text is, which decides how it is switched at run time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Form {
    Value,
    /// Only its truth counts.
    Condition,
    Statement,
    /// The compiler must know it, so the mutant needs a build of its own.
    Fixed,
}

/// A source with one part replaced. It serves the grader, and is not promised.
#[derive(Clone, Debug)]
pub struct Mutant {
    /// The mistake.
    pub kind: MutantKind,
    /// Where in the source its function starts, if it is in one.
    pub function: Option<usize>,
    pub(super) span: Range<usize>,
    pub(super) replacement: String,
    pub(super) form: Form,
    /// An expression without side effects that is true whenever the change makes a difference.
    pub(super) differs: Option<String>,
}

/// The lines that a mutant changes, without their indentation.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ChangedLines {
    /// That of the first changed character, from 1.
    pub line: usize,
    /// As they are in the source.
    pub original: String,
    /// As they are in the mutant.
    pub changed: String,
}

impl Mutant {
    /// Whether a [`Schema`](super::Schema) can hold it.
    pub fn is_switchable(&self) -> bool {
        self.form != Form::Fixed
    }

    /// For one that a compiler refused in a schema: first with less around it, and then alone.
    pub fn simplify(&mut self) {
        if self.differs.take().is_none() {
            self.form = Form::Fixed;
        }
    }

    /// The whole mutant, given the source that it was found in.
    pub fn applied_to(&self, source: &str) -> String {
        [&source[..self.span.start], &self.replacement, &source[self.span.end..]].concat()
    }

    /// How a person is shown it, given the source that it was found in.
    pub fn lines_in(&self, source: &str) -> ChangedLines {
        let Range { start, end } = self.span;
        let before = &source[source[..start].rfind('\n').map_or(0, |at| at + 1)..start];
        let after = source[end..].split('\n').next().unwrap_or_default();
        let whole = |middle| [before, middle, after].concat();
        let (original, changed) = (whole(&source[start..end]), whole(&self.replacement));
        let same = original.lines().zip(changed.lines()).take_while(|(a, b)| a == b).count();
        let shown =
            |text: &str| text.lines().skip(same).map(str::trim).collect::<Vec<_>>().join(" ");
        ChangedLines {
            line: source[..start].matches('\n').count() + same + 1,
            original: shown(&original),
            changed: shown(&changed),
        }
    }
}
