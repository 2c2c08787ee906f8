//! One line of an input: its fields, groups and parts, and where each of them ends.

use super::compiler::{CompileResult, Compiler, ScopeKind};
use crate::spec::constraint::Constraint;
use crate::spec::error::{OffsetError, quoted};
use crate::spec::expr::Expr;
use crate::spec::format::{Format, Strictness};
use crate::spec::model::{Count, RepeatEnd, Step, Table};
use crate::spec::part::PartEnd;
use crate::spec::syntax::ast::{Field, Group, Line};

const DIGITS: &[u8] = b"0123456789";

impl<'a> Compiler<'a> {
    /// The scope's names from `first_name` on belong to the line.
    pub(super) fn line(&mut self, line: &Line<'a>, first_name: usize) -> CompileResult<()> {
        let start = self.scope.steps.len();
        self.fields(&line.fields)?;
        let ends_itself = self.check_ends(start, true)?;
        // Checked before the line ends, so that a failure is reported on this line.
        self.line_conditions(line, first_name)?;
        if !ends_itself {
            self.scope.steps.push(Step::EndLine);
        }
        Ok(())
    }

    fn line_conditions(&mut self, line: &Line<'a>, first_name: usize) -> CompileResult<()> {
        for check in std::mem::take(&mut self.scope.range_checks) {
            self.add_cell_rule(&check);
            self.scope.steps.push(Step::Check(check));
        }
        if let Some(condition) = &line.condition {
            self.conditions(condition)?;
        }
        self.apply_subtask(first_name)
    }

    fn fields(&mut self, fields: &[Field<'a>]) -> CompileResult<()> {
        for (index, field) in fields.iter().enumerate() {
            match field {
                Field::Literal(text) => self.scope.steps.push(Step::Literal(text.clone())),
                Field::Values(names, domain) => {
                    names.iter().try_for_each(|declaration| self.values(declaration, domain))?;
                }
                Field::Parts(at, parts) => self.parts(*at, parts)?,
                Field::Group(group) => self.group(group, fields.get(index + 1))?,
            }
        }
        Ok(())
    }

    fn group(&mut self, group: &Group<'a>, next: Option<&Field>) -> CompileResult<()> {
        let count = self.count(&group.count, "the number of repeats".to_owned(), None)?;
        let end = match (&count, next) {
            (Count::Free(_), Some(Field::Literal(marker))) => {
                RepeatEnd::MarkerToken(marker.clone())
            }
            (Count::Free(_), Some(_)) => return Err(endless(group.at)),
            _ => RepeatEnd::Line,
        };
        let (scope, ()) = self.nested(ScopeKind::Repeat, |compiler| {
            compiler.fields(&group.line.fields)?;
            compiler.check_ends(0, false)?;
            compiler.line_conditions(&group.line, 0)
        })?;
        self.recheck = Some(Constraint { at: group.at, rule: "these repeats can be told apart" });
        self.close_repeat(group.at, count, scope, end, None)
    }

    fn parts(&mut self, at: usize, parts: &[Field<'a>]) -> CompileResult<()> {
        let start = self.scope.steps.len();
        self.fields(parts)?;
        let steps = self.scope.steps.split_off(start);
        let shapes: Option<Vec<_>> = steps.iter().map(|step| self.part_shape(step)).collect();
        let Some(shapes) = shapes.filter(|shapes| shapes.len() == parts.len()) else {
            let cause = "each part of a token is one constant, value or string that is never empty";
            return Err(OffsetError::new(at, cause)
                .hint(r#"write `h in 0..23 digits 2 ~ ":" ~ m in 0..59 digits 2`"#));
        };
        let runs_on =
            |pair: &[PartShape]| pair[1].first.iter().any(|&byte| pair[0].end.may_swallow(byte));
        if shapes.windows(2).any(runs_on) {
            let cause = "nothing tells where one part of this token ends and the next begins";
            return Err(OffsetError::new(at, cause)
                .hint("put a constant between them, or fix a length, as with `digits 2`"));
        }
        let mut ends = shapes.into_iter().take(parts.len() - 1);
        for step in steps {
            self.scope.steps.extend(ends.next().map(|shape| Step::Part(shape.end)));
            self.scope.steps.push(step);
        }
        Ok(())
    }

    /// `None` if the step cannot be a part.
    fn part_shape(&self, step: &Step) -> Option<PartShape> {
        let of_words = |words: Vec<String>| PartShape {
            first: words.iter().filter_map(|word| word.bytes().next()).collect(),
            end: PartEnd::Words(words),
        };
        match step {
            Step::Literal(text) => Some(of_words(vec![text.clone()])),
            Step::Scalar(scalar) => {
                let variable = &self.variables[scalar.var.0];
                let end = match &variable.format {
                    Format::Word(words) => return Some(of_words(words.clone())),
                    Format::Padded(digits) => PartEnd::Length(Expr::Constant((*digits).into())),
                    Format::Decimal(_) => PartEnd::Number(b".0123456789"),
                    Format::Integer | Format::Letter(_) => PartEnd::Number(DIGITS),
                };
                let sign: &[u8] = if variable.range.low < 0 { b"-" } else { b"" };
                Some(PartShape { end, first: [DIGITS, sign].concat() })
            }
            Step::Table(table) if self.is_filled_string(table) => {
                let Format::Letter(alphabet) = &self.variables[table.var.0].format else {
                    return None;
                };
                let first = alphabet.letters().to_vec();
                let end = match &table.columns {
                    Count::Exact(length) => PartEnd::Length(length.clone()),
                    Count::Free(_) => PartEnd::Letters(first.clone()),
                };
                Some(PartShape { end, first })
            }
            _ => None,
        }
    }

    /// Whether it is a string that is never empty, and so always one token.
    fn is_filled_string(&self, table: &Table) -> bool {
        matches!(self.variables[table.var.0].format, Format::Letter(_))
            && table.rows.is_none()
            && self.bound(&table.columns.expr()).is_some_and(|length| length.low > 0)
    }

    /// Checks that a reader can tell where each table from step `start` on ends. Says whether the
    /// line is a grid or a matrix, which writes its own line ends.
    fn check_ends(&mut self, start: usize, is_whole_line: bool) -> CompileResult<bool> {
        let mut ends_itself = false;
        for index in start..self.scope.steps.len() {
            let Step::Table(table) = &self.scope.steps[index] else { continue };
            let next = self.scope.steps.get(index + 1);
            let is_last = is_whole_line && next.is_none();
            let after_others = index > 0 && !ends_line(&self.scope.steps[index - 1]);
            ends_itself = table.rows.is_some();
            if ends_itself && (after_others || !is_last) {
                return Err(OffsetError::new(
                    table.limits.at,
                    "a grid or a matrix fills whole lines",
                )
                .hint("give it a statement of its own"));
            }
            if let Count::Free(length) = &table.columns
                && !is_last
                && !self.is_filled_string(table)
            {
                let marker = self.marker_after(table, next, length.limits.at)?;
                if let Step::Table(table) = &mut self.scope.steps[index] {
                    table.marker = Some(marker);
                }
            }
        }
        Ok(ends_itself)
    }

    /// The constant that ends an array whose range of lengths is at offset `at`.
    fn marker_after(&self, table: &Table, next: Option<&Step>, at: usize) -> CompileResult<String> {
        let variable = &self.variables[table.var.0];
        let (Some(Step::Literal(marker)), false) =
            (next, matches!(variable.format, Format::Letter(_)))
        else {
            return Err(endless(at));
        };
        let as_value = variable.format.read(marker.as_bytes(), Strictness::Lenient);
        if as_value.is_some_and(|value| variable.range.contains(value)) {
            let cause = format!(
                "{} cannot end this array, since it may be one of its values",
                quoted(marker)
            );
            return Err(OffsetError::new(at, cause).hint(
                "leave it out of the range, or write a group, as in `(a in -9..9)[1..100], 0`",
            ));
        }
        Ok(marker.clone())
    }
}

struct PartShape {
    end: PartEnd,
    /// The bytes that it can begin with.
    first: Vec<u8>,
}

fn endless(at: usize) -> OffsetError {
    OffsetError::new(at, "nothing tells where this ends and the next value begins")
        .hint("put it last on its line, or put a constant after it")
}

fn ends_line(step: &Step) -> bool {
    match step {
        Step::Literal(_) | Step::Scalar(_) => false,
        Step::Table(table) => table.rows.is_some(),
        Step::Repeat(repeat) => !matches!(repeat.end, RepeatEnd::Line | RepeatEnd::MarkerToken(_)),
        _ => true,
    }
}
