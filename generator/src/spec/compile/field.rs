//! Single values, arrays, strings and grids.

use super::compiler::{CompileResult, Compiler};
use super::formula::RangeEnd;
use super::subtask::Bounded;
use crate::interval::{Int, Interval};
use crate::spec::condition::{Comparison, Condition, Relation};
use crate::spec::constraint::Constraint;
use crate::spec::error::{OffsetError, excerpt, quoted};
use crate::spec::expr::{Expr, Operator};
use crate::spec::format::{Alphabet, Format};
use crate::spec::model::{ArrayRules, Count, CountedLetter, RangeExpr, Role, Scalar, Step, Table};
use crate::spec::syntax::ast::{Declaration, Domain, Extent, LetterCount, Snippet, Values};
use crate::spec::var::VarId;

/// How a value is written, and the two ends of its range.
struct ValueType<'a> {
    format: Format,
    ends: [RangeEnd<'a>; 2],
}

impl<'a> Compiler<'a> {
    pub(super) fn values(
        &mut self,
        declaration: &Declaration<'a>,
        domain: &Domain<'a>,
    ) -> CompileResult<()> {
        let name = declaration.name;
        let refuse = |cause, hint| Err(OffsetError::new(domain.at, cause).hint(hint));
        let has_rules = domain.rules != ArrayRules::default();
        match (&declaration.extents[..], &domain.values) {
            ([], Values::Letters(..)) => refuse(
                "a string needs a length",
                r#"write `s[n] of "a-z"`, `s[1..100] of "a-z"`, or `c[1] of "a-z"` for one letter"#,
            ),
            ([] | [_, _], _) if has_rules => refuse(
                "only an array or a string can be distinct, ordered, a permutation or the like",
                "write `a[n] in 1..9 distinct`, or `where distinct(x)` in a `repeat`",
            ),
            (_, Values::Letters(_, counted_letters))
                if has_rules && !counted_letters.is_empty() =>
            {
                refuse(
                    "a string with counted letters cannot also be distinct or ordered",
                    "keep one of the two, and check the other in an external validator",
                )
            }
            ([Extent::Between(_)], Values::Positions) => refuse(
                "this needs an exact length",
                "read the length first, as in `n in 1..9, p[n] permutation`",
            ),
            ([], _) => {
                let ValueType { format, ends } = self.value_type(name, domain, &Expr::from(1))?;
                self.scalar(name, format, ends).map(drop)
            }
            ([columns], _) => self.table(name, None, columns, domain),
            ([Extent::Exactly(rows), columns @ Extent::Exactly(_)], _) => {
                let rows = self.register_count(self.integer(rows)?, rows.source)?;
                self.table(name, Some(rows), columns, domain)
            }
            _ => Err(OffsetError::new(name.at, "a grid or a matrix has two exact dimensions")
                .hint("put `repeat` around an array for any other shape")),
        }
    }

    pub(super) fn scalar(
        &mut self,
        name: Snippet<'a>,
        format: Format,
        mut ends: [RangeEnd<'a>; 2],
    ) -> CompileResult<VarId> {
        // The ends of an edge, which come first, keep the range of the vertices.
        let is_end = self.scope.is_graph && self.scope.steps.len() < 2;
        if format.is_number() && !is_end {
            self.tighten(Bounded::Value(name.text), format.scale(), &mut ends);
        }
        let (limits, range) = self.limits(excerpt(name.text), ends, &format)?;
        self.require_nonempty(&limits);
        let var = self.declare(name, format, range)?;
        self.scalars.push(Scalar { var, limits: limits.clone() });
        self.scope.steps.push(Step::Scalar(Scalar { var, limits }));
        Ok(var)
    }

    /// The format and the range of a value. Counted letters are outside that range.
    fn value_type(
        &self,
        name: Snippet<'a>,
        domain: &Domain<'a>,
        length: &Expr,
    ) -> CompileResult<ValueType<'a>> {
        let source = Snippet { at: domain.at, text: name.text };
        let between =
            |low: Int, high: Expr| [low.into(), high].map(|expr| RangeEnd { expr, source });
        let listed = |count: usize| between(0, (count as Int - 1).into());
        Ok(match &domain.values {
            Values::Numbers(range, format) => {
                let ends = self.ends([&range.low, &range.high], format)?;
                ValueType { format: format.clone(), ends }
            }
            Values::Words(words) => {
                ValueType { format: Format::Word(words.clone()), ends: listed(words.len()) }
            }
            Values::Positions => ValueType {
                format: Format::Integer,
                ends: between(1, length.combine(Operator::Max, 1)),
            },
            Values::Letters(letters, counted_letters) => {
                let counted: Vec<u8> = counted_letters.iter().map(|count| count.letter).collect();
                let plain = letters.iter().filter(|letter| !counted.contains(letter));
                let alphabet = Alphabet::new(plain.chain(&counted).copied());
                let plain = alphabet.letters().len() - counted.len();
                if plain == 0 {
                    return Err(OffsetError::new(domain.at, "every letter has a count")
                        .hint("leave one letter without a count, to fill the other cells"));
                }
                ValueType { format: Format::Letter(alphabet), ends: listed(plain) }
            }
        })
    }

    fn table(
        &mut self,
        name: Snippet<'a>,
        rows: Option<Expr>,
        columns: &Extent<'a>,
        domain: &Domain<'a>,
    ) -> CompileResult<()> {
        let (at, mut rules, shown) = (domain.at, domain.rules, excerpt(name.text));
        let has_rows = rows.is_some();
        if !has_rows {
            rules = self.with_subtask_rules(name, rules)?;
        }
        let bounded = Some(Bounded::Length(name.text));
        let columns = self.count(columns, format!("the length of {shown}"), bounded)?;
        let length = (columns.expr()).combine(Operator::Multiply, rows.clone().unwrap_or(1.into()));
        let cells = self.checked_bound(&length, name)?.high.clamp(0, 1 << 40);
        let cell_range = match &domain.values {
            Values::Numbers(range, format) => self.cell_range(range, format, has_rows, cells)?,
            _ => None,
        };
        let ValueType { format, mut ends } = match (&cell_range, &domain.values) {
            (Some(range), Values::Numbers(_, format)) => {
                ValueType { format: format.clone(), ends: self.widest_ends(range)? }
            }
            _ => self.value_type(name, domain, &length)?,
        };
        if matches!(domain.values, Values::Numbers(..)) {
            self.tighten(Bounded::Cells(name.text), format.scale(), &mut ends);
        }
        if rules.balanced {
            self.require_pairs(&format, &length, at)?;
        }
        let (limits, mut range) = self.limits(format!("a value of {shown}"), ends, &format)?;
        if matches!(domain.values, Values::Positions) || cell_range.is_some() {
            let label = &mut self.labels[limits.id.0];
            (label.low, label.high) = (None, None);
        }
        self.require_enough_values(&limits, &length, rules);
        let mut counted_letters = Vec::new();
        if let Values::Letters(_, counts) = &domain.values {
            counted_letters = self.counted_letters(&shown, counts, range.high + 1)?;
            range.high += counted_letters.len() as Int;
            self.require_enough_cells(&counted_letters, &length, at);
        }
        let var = self.declare(name, format, range)?;
        let sum = Interval::new(range.low.min(0) * cells, range.high.max(0) * cells);
        self.variables[var.0].sum = Some(sum);
        if let Some(binding) = self.scope.names.last_mut() {
            (binding.length, binding.has_rows) = (Some(length), has_rows);
        }
        if let Some(range) = cell_range {
            let check = self.cell_range_check(name, var, range);
            self.scope.range_checks.push(check);
        }
        self.scope.steps.push(Step::Table(Box::new(Table {
            var,
            rows,
            columns,
            limits,
            rules,
            counted_letters,
            marker: None,
            routes: Vec::new(),
        })));
        Ok(())
    }

    /// Balanced brackets need an alphabet of pairs, and an even `length`.
    fn require_pairs(&mut self, format: &Format, length: &Expr, at: usize) -> CompileResult<()> {
        let is_pair = |pair: &[u8]| {
            pair.len() == 2 && !b")]}>".contains(&pair[0]) && !b"([{<".contains(&pair[1])
        };
        if !matches!(format, Format::Letter(alphabet) if alphabet.letters().chunks(2).all(is_pair))
        {
            return Err(OffsetError::new(at, "`balanced` takes a string over pairs of brackets")
                .hint(r#"write `s[2*n] of "()" balanced`, or "()[]{}" for several kinds"#));
        }
        let left = length.combine(Operator::Remainder, 2);
        let is_even = Comparison { left, relation: Relation::Equal, right: 0.into() };
        self.add_guard(Condition::Compare(is_even), Constraint { at, rule: Table::EVEN_RULE });
        Ok(())
    }

    /// A table of `length` cells needs a value in its range, or one for each cell if they differ.
    fn require_enough_values(&mut self, limits: &RangeExpr, length: &Expr, rules: ArrayRules) {
        let width = limits.high.combine(Operator::Subtract, &limits.low);
        let width = width.combine(Operator::Add, 1);
        let (needed, rule) = if rules.distinct {
            (length.clone(), "this range holds enough distinct values")
        } else {
            (length.combine(Operator::Min, 1), "this range holds a value")
        };
        self.require_at_most(&needed, &width, Constraint { at: limits.at, rule });
        if rules.covering {
            let rule = Table::COVERING_RULE;
            self.require_at_most(&width, length, Constraint { at: limits.at, rule });
        }
    }

    fn require_enough_cells(
        &mut self,
        counted_letters: &[CountedLetter],
        length: &Expr,
        at: usize,
    ) {
        let least = counted_letters.iter().map(|counted| &counted.count.low);
        let least = least.fold(Expr::from(0), |sum, low| sum.combine(Operator::Add, low));
        let rule = "there are enough cells for the counted letters";
        self.require_at_most(&least, length, Constraint { at, rule });
    }

    fn counted_letters(
        &mut self,
        table: &str,
        counts: &[LetterCount<'a>],
        first: Int,
    ) -> CompileResult<Vec<CountedLetter>> {
        let counted_letters = (first..).zip(counts).map(|(value, counted)| {
            let ends = match &counted.count {
                Extent::Exactly(count) => [count, count],
                Extent::Between(range) => [&range.low, &range.high],
            };
            let subject = format!("the number of {} in {table}", quoted([counted.letter]));
            let ends = self.ends(ends, &Format::Integer)?;
            let (count, _) = self.limits(subject, ends, &Format::Integer)?;
            self.require_nonempty(&count);
            Ok(CountedLetter { value, count })
        });
        counted_letters.collect()
    }

    pub(super) fn count(
        &mut self,
        extent: &Extent<'a>,
        subject: String,
        bounded: Option<Bounded>,
    ) -> CompileResult<Count> {
        match extent {
            Extent::Exactly(count) => {
                (self.register_count(self.integer(count)?, count.source)).map(Count::Exact)
            }
            Extent::Between(between) => {
                let mut ends = self.ends([&between.low, &between.high], &Format::Integer)?;
                if let Some(bounded) = bounded {
                    self.tighten(bounded, 0, &mut ends);
                }
                let (limits, range) = self.limits(subject.clone(), ends, &Format::Integer)?;
                self.require_nonempty(&limits);
                let var = self.variable(subject, Format::Integer, range);
                self.scalars.push(Scalar { var, limits: limits.clone() });
                self.register_count(var.into(), between.high.source)?;
                Ok(Count::Free(Scalar { var, limits }))
            }
        }
    }

    /// Notes that `count` says how many of something there are.
    pub(super) fn register_count(&mut self, count: Expr, source: Snippet) -> CompileResult<Expr> {
        let at = source.at;
        if self.checked_bound(&count, source)?.high < 0 {
            let cause = format!("the count {} is negative", quoted(source.text));
            return Err(OffsetError::new(at, cause).hint("a count is 0 or more"));
        }
        if count.constant().is_none() {
            let rule = "this count is 0 or more";
            self.require_at_most(&0.into(), &count, Constraint { at, rule });
            let rule = "this count is within the size";
            self.keep_below_cap(&count, VarId::SIZE_CAP, 0, Constraint { at, rule });
            self.raise_role(&count, Role::Count);
            self.has_counts = true;
        }
        Ok(count)
    }
}
