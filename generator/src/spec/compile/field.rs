//! The values on a line.

use super::compiler::{Compiled, Compiler};
use super::formula::End;
use crate::interval::{Int, Interval};
use crate::spec::error::{Fault, excerpt, quoted};
use crate::spec::expr::{Expr, Operator, VarId};
use crate::spec::format::{Alphabet, Format};
use crate::spec::model::{Count, Demand, Mark, Role, Rules, Scalar, Span, Step, Table};
use crate::spec::syntax::ast::{Declared, Domain, Extent, Field, Line, MarkCount, Snippet, Values};

/// How a value is written, and the two ends of its range.
struct ValueType<'a> {
    format: Format,
    ends: [End<'a>; 2],
}

impl<'a> Compiler<'a> {
    pub(super) fn line(&mut self, line: &Line<'a>) -> Compiled<()> {
        let start = self.scope.steps.len();
        for field in &line.fields {
            match field {
                Field::Literal(text) => self.scope.steps.push(Step::Literal(text.clone())),
                Field::Values(names, domain) => {
                    for declared in names {
                        self.values(declared, domain)?;
                    }
                }
            }
        }
        let ends_itself = self.check_table_positions(start)?;
        // Checked before the line ends, so that a failure is reported on this line.
        if let Some(condition) = &line.condition {
            self.conditions(condition)?;
        }
        if !ends_itself {
            self.scope.steps.push(Step::EndLine);
        }
        Ok(())
    }

    /// Checks that a reader can tell where each table of the line that begins at step `start` ends.
    /// Says whether the line is a grid or a matrix, which writes its own line ends.
    fn check_table_positions(&self, start: usize) -> Compiled<bool> {
        let mut ends_itself = false;
        for (index, step) in self.scope.steps.iter().enumerate().skip(start) {
            let Step::Table(table) = step else { continue };
            let is_last = index + 1 == self.scope.steps.len();
            let after_others = index > 0 && !ends_line(&self.scope.steps[index - 1]);
            ends_itself = table.rows.is_some();
            if ends_itself && (after_others || !is_last) {
                return Err(Fault::new(table.span.at, "a grid or a matrix fills whole lines")
                    .hint("give it a statement of its own"));
            }
            let is_string = matches!(self.variables[table.var.0].format, Format::Letter(_));
            if let Count::Free(length) = &table.columns
                && !is_last
                && !(is_string && self.range_of(length.var).low > 0)
            {
                let cause = "nothing tells where this ends and the next value begins";
                return Err(Fault::new(length.span.at, cause).hint("put it last on its line"));
            }
        }
        Ok(ends_itself)
    }

    fn values(&mut self, declared: &Declared<'a>, domain: &Domain<'a>) -> Compiled<()> {
        let name = declared.name;
        let misfit = |cause, hint| Err(Fault::new(domain.at, cause).hint(hint));
        let has_rules = domain.rules != Rules::default();
        match (&declared.extents[..], &domain.values) {
            ([], Values::Letters(..)) => misfit(
                "a string needs a length",
                r#"write `s[n] of "a-z"`, `s[1..100] of "a-z"`, or `c[1] of "a-z"` for one letter"#,
            ),
            ([] | [_, _], _) if has_rules => misfit(
                "only an array or a string can be distinct, ordered or a permutation",
                "write `a[n] in 1..9 distinct`, or `where distinct(x)` in a `repeat`",
            ),
            (_, Values::Letters(_, marks)) if has_rules && !marks.is_empty() => misfit(
                "a string with counted letters cannot also be distinct or ordered",
                "keep one of the two, and check the other in an external validator",
            ),
            ([Extent::Between(_)], Values::Positions) => misfit(
                "this needs an exact length",
                "read the length first, as in `n in 1..9, p[n] permutation`",
            ),
            ([], _) => {
                let ValueType { format, ends } = self.value_type(name, domain, &Expr::from(1))?;
                self.scalar(name, format, ends).map(drop)
            }
            ([columns], _) => self.table(name, None, columns, domain),
            ([Extent::Exactly(rows), columns @ Extent::Exactly(_)], _) => {
                let rows = self.counted(self.integer(rows)?, rows.source)?;
                self.table(name, Some(rows), columns, domain)
            }
            _ => Err(Fault::new(name.at, "a grid or a matrix has two exact dimensions")
                .hint("put `repeat` around an array for any other shape")),
        }
    }

    pub(super) fn scalar(
        &mut self,
        name: Snippet<'a>,
        format: Format,
        ends: [End; 2],
    ) -> Compiled<VarId> {
        let (span, range) = self.span(excerpt(name.text), ends, &format)?;
        self.demand_room(&span);
        let var = self.declare(name, format, range)?;
        self.scalars.push(Scalar { var, span: span.clone() });
        self.scope.steps.push(Step::Scalar(Scalar { var, span }));
        Ok(var)
    }

    /// The format and the range of a cell that bears no mark.
    fn value_type(
        &self,
        name: Snippet<'a>,
        domain: &Domain<'a>,
        length: &Expr,
    ) -> Compiled<ValueType<'a>> {
        let source = Snippet { at: domain.at, text: name.text };
        let between = |low: Int, high: Expr| [low.into(), high].map(|expr| End { expr, source });
        let listed = |count: usize| between(0, (count as Int - 1).into());
        Ok(match &domain.values {
            Values::Numbers(range, places) => {
                let format = places.map_or(Format::Integer, Format::Decimal);
                let ends = self.ends([&range.low, &range.high], &format)?;
                ValueType { format, ends }
            }
            Values::Words(words) => {
                ValueType { format: Format::Word(words.clone()), ends: listed(words.len()) }
            }
            Values::Positions => ValueType {
                format: Format::Integer,
                ends: between(1, length.then(Operator::Max, 1)),
            },
            Values::Letters(letters, marks) => {
                let marked: Vec<u8> = marks.iter().map(|mark| mark.letter).collect();
                let plain = letters.iter().filter(|letter| !marked.contains(letter));
                let alphabet = Alphabet::new(plain.chain(&marked).copied());
                let plain = alphabet.letters().len() - marked.len();
                if plain == 0 {
                    return Err(Fault::new(domain.at, "every letter has a count")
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
    ) -> Compiled<()> {
        let (at, rules, shown) = (domain.at, domain.rules, excerpt(name.text));
        let columns = self.count(columns, format!("the length of {shown}"))?;
        let length = (columns.expr()).then(Operator::Multiply, rows.clone().unwrap_or(1.into()));
        let ValueType { format, ends } = self.value_type(name, domain, &length)?;
        let (span, mut range) = self.span(format!("a value of {shown}"), ends, &format)?;
        if matches!(domain.values, Values::Positions) {
            let label = &mut self.labels[span.id.0];
            (label.low, label.high) = (None, None);
        }
        self.require_enough_values(&span, &length, rules);
        let mut marks = Vec::new();
        if let Values::Letters(_, counts) = &domain.values {
            marks = self.marks(&shown, counts, range.high + 1)?;
            range.high += marks.len() as Int;
            self.require_enough_cells(&marks, &length, at);
        }
        let var = self.declare(name, format, range)?;
        let cells = self.checked_bound(&length, name)?.high.clamp(0, 1 << 40);
        let sum = Interval::new(range.low.min(0) * cells, range.high.max(0) * cells);
        self.variables[var.0].sum = Some(sum);
        if let Some(binding) = self.scope.names.last_mut() {
            binding.length = Some(length);
        }
        self.scope.steps.push(Step::Table(Box::new(Table {
            var,
            rows,
            columns,
            span,
            rules,
            marks,
        })));
        Ok(())
    }

    /// A table of `length` cells needs a value in its range, or one for each cell if they differ.
    fn require_enough_values(&mut self, span: &Span, length: &Expr, rules: Rules) {
        let width = span.high.then(Operator::Subtract, &span.low);
        let width = width.then(Operator::Add, 1);
        let (needed, rule) = if rules.distinct {
            (length.clone(), "this range holds enough distinct values")
        } else {
            (length.then(Operator::Min, 1), "this range holds a value")
        };
        self.demand_at_most(&needed, &width, Demand { at: span.at, rule });
    }

    fn require_enough_cells(&mut self, marks: &[Mark], length: &Expr, at: usize) {
        let least = marks.iter().map(|mark| &mark.count.low);
        let least = least.fold(Expr::from(0), |sum, low| sum.then(Operator::Add, low));
        let rule = "there are enough cells for the counted letters";
        self.demand_at_most(&least, length, Demand { at, rule });
    }

    fn marks(&mut self, table: &str, counts: &[MarkCount<'a>], first: Int) -> Compiled<Vec<Mark>> {
        let marks = (first..).zip(counts).map(|(value, mark)| {
            let ends = match &mark.count {
                Extent::Exactly(count) => [count, count],
                Extent::Between(range) => [&range.low, &range.high],
            };
            let subject = format!("the number of {} in {table}", quoted([mark.letter]));
            let ends = self.ends(ends, &Format::Integer)?;
            let (count, _) = self.span(subject, ends, &Format::Integer)?;
            self.demand_room(&count);
            Ok(Mark { value, count })
        });
        marks.collect()
    }

    pub(super) fn count(&mut self, extent: &Extent<'a>, subject: String) -> Compiled<Count> {
        match extent {
            Extent::Exactly(count) => {
                (self.counted(self.integer(count)?, count.source)).map(Count::Exact)
            }
            Extent::Between(between) => {
                let ends = self.ends([&between.low, &between.high], &Format::Integer)?;
                let (span, range) = self.span(subject.clone(), ends, &Format::Integer)?;
                self.demand_room(&span);
                let var = self.variable(subject, Format::Integer, range);
                self.scalars.push(Scalar { var, span: span.clone() });
                self.counted(var.into(), between.high.source)?;
                Ok(Count::Free(Scalar { var, span }))
            }
        }
    }

    /// Notes that `count` says how many of something there are.
    pub(super) fn counted(&mut self, count: Expr, source: Snippet) -> Compiled<Expr> {
        let at = source.at;
        if self.checked_bound(&count, source)?.high < 0 {
            let cause = format!("the count {} is negative", quoted(source.text));
            return Err(Fault::new(at, cause).hint("a count is 0 or more"));
        }
        if count.constant().is_none() {
            let rule = "this count is 0 or more";
            self.demand_at_most(&0.into(), &count, Demand { at, rule });
            let rule = "this count is within the size";
            self.ration(&count, VarId::SIZE_CAP, 0, Demand { at, rule });
            self.promote(&count, Role::Count);
            self.has_counts = true;
        }
        Ok(count)
    }
}

fn ends_line(step: &Step) -> bool {
    match step {
        Step::Literal(_) | Step::Scalar(_) => false,
        Step::Table(table) => table.rows.is_some(),
        _ => true,
    }
}
