//! Compiles formulas into integer expressions, conditions and ranges.

use countercase_solver::Place;

use super::compiler::{Binding, CompileResult, Compiler, ScopeKind};
use crate::interval::{Int, Interval};
use crate::spec::condition::{Comparison, Condition};
use crate::spec::constraint::Constraint;
use crate::spec::error::{OffsetError, excerpt, quoted};
use crate::spec::expr::{Expr, Operator};
use crate::spec::format::Format;
use crate::spec::model::{RangeExpr, RangeId, RangeLabel};
use crate::spec::syntax::ast::{Formula, Snippet, Term};

/// `len` and `abs` copy expressions, which could otherwise double at every step.
const MAX_NODES: usize = 400;

/// A number as an integer over ten to the `scale`.
pub(super) struct FixedPoint {
    pub expr: Expr,
    pub scale: u32,
}

impl FixedPoint {
    pub(super) fn whole(expr: Expr) -> Self {
        Self { expr, scale: 0 }
    }

    /// The same number at another scale, rounded down.
    pub(super) fn floor_at(&self, scale: u32) -> Expr {
        let power = Expr::from(10).combine(Operator::Power, Int::from(scale.abs_diff(self.scale)));
        if scale >= self.scale {
            self.expr.combine(Operator::Multiply, power)
        } else {
            self.expr.combine(Operator::Divide, power)
        }
    }

    pub(super) fn ceiling_at(&self, scale: u32) -> Expr {
        if scale >= self.scale {
            self.floor_at(scale)
        } else {
            self.negated().floor_at(scale).negated()
        }
    }

    fn negated(&self) -> Self {
        Self { expr: self.expr.negated(), scale: self.scale }
    }

    /// For an operator that needs both sides at one scale.
    fn aligned(&self, operator: Operator, right: &Self) -> Self {
        let scale = self.scale.max(right.scale);
        let expr = self.floor_at(scale).combine(operator, right.floor_at(scale));
        Self { expr, scale }
    }
}

/// One end of a range, with what the spec wrote for it.
pub(super) struct RangeEnd<'a> {
    pub expr: Expr,
    pub source: Snippet<'a>,
}

impl<'a> Compiler<'a> {
    pub(super) fn number(&self, formula: &Formula) -> CompileResult<FixedPoint> {
        let number = match &formula.term {
            Term::Number { digits, scale } => {
                FixedPoint { expr: Expr::Constant(*digits), scale: *scale }
            }
            Term::Name(name) => self.scalar_named(*name)?,
            Term::Cell(name, subscripts) => self.cell(*name, subscripts)?,
            Term::Text(text) => match text.as_bytes() {
                &[letter] => FixedPoint::whole(Int::from(letter).into()),
                _ => {
                    let cause = format!("{} is not one letter", quoted(text));
                    return Err(OffsetError::new(formula.source.at, cause)
                        .hint("a word can only be compared with a member of a set"));
                }
            },
            Term::Negate(inner) => self.number(inner)?.negated(),
            Term::Apply(operator, operands) => self.apply(*operator, operands)?,
            Term::Call(function, arguments) => self.call(*function, arguments)?,
            Term::Chain(..) | Term::And(_) | Term::Or(_) => {
                return Err(OffsetError::new(
                    formula.source.at,
                    "expected a number, found a condition",
                )
                .hint("conditions go after `where`"));
            }
        };
        self.checked_bound(&number.expr, formula.source)?;
        Ok(number)
    }

    pub(super) fn checked_bound(&self, expr: &Expr, source: Snippet) -> CompileResult<Interval> {
        let error = |what| OffsetError::new(source.at, format!("{} {what}", quoted(source.text)));
        if expr.terms().len() > MAX_NODES {
            return Err(error("is too long once written out").hint("use a simpler expression"));
        }
        self.bound(expr).ok_or_else(|| {
            error("may overflow, or is never defined").hint(
                "arithmetic has 128 bits; it cannot divide by zero or raise to a negative power",
            )
        })
    }

    pub(super) fn integer(&self, formula: &Formula) -> CompileResult<Expr> {
        let number = self.number(formula)?;
        if number.scale > 0 {
            let cause = format!("{} is not an integer", quoted(formula.source.text));
            return Err(OffsetError::new(formula.source.at, cause).hint(
                "counts, `/`, `%` and `^` take integers; a decimal value looks like \
                 `x in 0.5..2 decimals 3`",
            ));
        }
        Ok(number.expr)
    }

    fn scalar_named(&self, name: Snippet) -> CompileResult<FixedPoint> {
        let binding = self.look_up(name)?;
        let format = &self.variables[binding.var.0].format;
        if binding.length.is_some() || !format.is_number() {
            let cause = format!("{} is not a single number", quoted(name.text));
            return Err(OffsetError::new(name.at, cause).hint(
                "use `a[i]`, `len(a)` or `sum(a)` of an array; a member of a set can only be \
                 compared with a word in quotes",
            ));
        }
        Ok(FixedPoint { expr: binding.var.into(), scale: format.scale() })
    }

    fn apply(&self, operator: Operator, [left, right]: &[Formula; 2]) -> CompileResult<FixedPoint> {
        Ok(match operator {
            Operator::Divide | Operator::Remainder | Operator::Power => {
                FixedPoint::whole(self.integer(left)?.combine(operator, self.integer(right)?))
            }
            Operator::Multiply => {
                let (left, right) = (self.number(left)?, self.number(right)?);
                FixedPoint {
                    expr: left.expr.combine(operator, right.expr),
                    scale: left.scale + right.scale,
                }
            }
            _ => self.number(left)?.aligned(operator, &self.number(right)?),
        })
    }

    /// What `formula` names, if it is a plain name.
    pub(super) fn binding_of(&self, formula: &Formula) -> CompileResult<Option<&Binding<'a>>> {
        match formula.term {
            Term::Name(name) => self.look_up(name).map(Some),
            _ => Ok(None),
        }
    }

    fn call(&self, function: Snippet, arguments: &[Formula]) -> CompileResult<FixedPoint> {
        let misuse = |hint| {
            let cause = format!("{} cannot be used like this", quoted(function.text));
            OffsetError::new(function.at, cause).hint(hint)
        };
        match (function.text, arguments) {
            ("min" | "max", [first, rest @ ..]) if !rest.is_empty() => {
                let operator = match function.text {
                    "min" => Operator::Min,
                    _ => Operator::Max,
                };
                rest.iter().try_fold(self.number(first)?, |best, next| {
                    Ok(best.aligned(operator, &self.number(next)?))
                })
            }
            ("abs", [argument]) => {
                let number = self.number(argument)?;
                Ok(number.aligned(Operator::Max, &number.negated()))
            }
            ("floor", [argument]) => Ok(FixedPoint::whole(self.number(argument)?.floor_at(0))),
            ("count", _) if let Ok(arguments) = arguments.try_into() => {
                self.tally(function, arguments).map(FixedPoint::whole)
            }
            ("prev", [argument]) => {
                match self.is_in_condition.then(|| self.binding_of(argument)).transpose()?.flatten()
                {
                    Some(&Binding { var, .. })
                        if self.scope.kind == ScopeKind::Repeat && var.0 >= self.scope.start =>
                    {
                        Ok(FixedPoint { expr: Expr::Previous(var), ..self.number(argument)? })
                    }
                    _ => Err(misuse(
                        "`prev` goes in a condition, and takes a number of the `repeat` that it stands \
                     in, as in `where l > prev(r)`",
                    )),
                }
            }
            ("len", [argument]) => {
                match self.binding_of(argument)?.and_then(|binding| binding.length.clone()) {
                    Some(length) => Ok(FixedPoint::whole(length)),
                    None => Err(misuse("`len` takes the name of an array or a string")),
                }
            }
            ("sum", [argument]) => match self.binding_of(argument)? {
                Some(table)
                    if table.length.is_some() && self.variables[table.var.0].format.is_number() =>
                {
                    Ok(FixedPoint {
                        expr: table.var.into(),
                        scale: self.variables[table.var.0].format.scale(),
                    })
                }
                _ => Err(misuse(
                    "`sum` takes an array of numbers, or bounds a total as in \
                     `where sum(n) <= 2e5`, inside a `repeat` or right after it",
                )),
            },
            _ => Err(misuse(
                "the functions are `min(a, b)`, `max(a, b)`, `abs(x)`, `floor(x)`, `len(s)`, \
                 `sum(a)`, `count(a, 0)` and `prev(x)`; a rule such as `distinct(x, y)` or \
                 `prime(p)` is a condition of its own",
            )),
        }
    }

    pub(super) fn condition(&self, formula: &Formula) -> CompileResult<Condition> {
        let each = |parts: &[Formula]| -> CompileResult<_> {
            parts.iter().map(|part| self.condition(part)).collect()
        };
        match &formula.term {
            Term::And(parts) => each(parts).map(Condition::All),
            Term::Or(parts) => each(parts).map(Condition::Any),
            Term::Chain(operands, relations) => {
                let links = operands.windows(2).zip(relations).map(|(pair, &relation)| {
                    let left = self.operand(&pair[0], &pair[1])?;
                    let right = self.operand(&pair[1], &pair[0])?;
                    let scale = left.scale.max(right.scale);
                    let (left, right) = (left.floor_at(scale), right.floor_at(scale));
                    self.checked_bound(&left, pair[0].source)?;
                    self.checked_bound(&right, pair[1].source)?;
                    Ok(Condition::Compare(Comparison { left, relation, right }))
                });
                links.collect::<CompileResult<_>>().map(Condition::All)
            }
            _ if let Some([number]) = formula.arguments_of("prime") => {
                let expr = self.integer(number)?;
                if self.checked_bound(&expr, number.source)?.high > u64::MAX.into() {
                    let cause = format!("{} may not fit in 64 bits", quoted(number.source.text));
                    return Err(OffsetError::new(number.source.at, cause)
                        .hint("`prime` tests numbers up to 2^64-1"));
                }
                Ok(Condition::Prime(expr))
            }
            _ => {
                self.number(formula)?;
                let cause = format!("{} is not a condition", quoted(formula.source.text));
                Err(OffsetError::new(formula.source.at, cause).hint("compare it, as in `l <= r`"))
            }
        }
    }

    /// The set that `formula` is a member of, if it names one.
    fn set_of(&self, formula: &Formula) -> Option<&[String]> {
        let (Term::Name(name) | Term::Cell(name, _)) = formula.term else { return None };
        match &self.variables[self.look_up(name).ok()?.var.0].format {
            Format::Word(words) => Some(words),
            _ => None,
        }
    }

    /// One side of a comparison. A member of a set stands for its place in the set.
    fn operand(&self, own: &Formula, other: &Formula) -> CompileResult<FixedPoint> {
        let has_word_beside = |set| {
            matches!(other.term, Term::Text(_)) || self.set_of(other).is_some_and(|its| its == set)
        };
        let expr = match (&own.term, self.set_of(own), self.set_of(other)) {
            (Term::Text(word), _, Some(set)) => match set.iter().position(|own| own == word) {
                Some(place) => (place as Int).into(),
                None => {
                    let cause = format!("{} is not in the set", quoted(word));
                    return Err(OffsetError::new(own.source.at, cause)
                        .hint(format!("the set is {}", quoted(set.join(", ")))));
                }
            },
            (Term::Name(name), Some(set), _)
                if has_word_beside(set) && self.look_up(*name)?.length.is_none() =>
            {
                self.look_up(*name)?.var.into()
            }
            (Term::Cell(name, subscripts), Some(set), _) if has_word_beside(set) => {
                self.any_cell(*name, subscripts)?
            }
            _ => return self.number(own),
        };
        Ok(FixedPoint::whole(expr))
    }

    /// The two ends of a range, at the scale of `format`.
    pub(super) fn ends(
        &self,
        ends: [&Formula<'a>; 2],
        format: &Format,
    ) -> CompileResult<[RangeEnd<'a>; 2]> {
        let [low, high] = match format.scale() {
            0 => [self.integer(ends[0])?, self.integer(ends[1])?],
            scale => {
                [self.number(ends[0])?.ceiling_at(scale), self.number(ends[1])?.floor_at(scale)]
            }
        };
        Ok([(low, ends[0].source), (high, ends[1].source)]
            .map(|(expr, source)| RangeEnd { expr, source }))
    }

    /// The range of the values of `subject`, and a constant interval that holds them all.
    pub(super) fn limits(
        &mut self,
        subject: String,
        [low, high]: [RangeEnd; 2],
        format: &Format,
    ) -> CompileResult<(RangeExpr, Interval)> {
        let at = low.source.at;
        let range = Interval::new(
            self.checked_bound(&low.expr, low.source)?.low,
            self.checked_bound(&high.expr, high.source)?.high,
        );
        if range.is_empty() {
            return Err(OffsetError::new(at, format!("the range of {subject} is empty"))
                .hint("the lower end comes first, and both ends are included"));
        }
        for (value, end) in [(range.low, &low), (range.high, &high)] {
            if !Interval::SIXTY_FOUR_BITS.contains(value) {
                let cause = format!("{} may not fit in 64 bits", quoted(end.source.text));
                return Err(OffsetError::new(end.source.at, cause).hint(
                    "values run from -2^63 to 2^64-1, decimals with their point removed; \
                     describe a longer number as a string of digits",
                ));
            }
        }
        if let Format::Padded(digits) = format
            && (range.low < 0 || range.high >= Int::pow(10, *digits))
        {
            let cause = format!("{subject} may be negative or have more than {digits} digits");
            return Err(OffsetError::new(at, cause).hint("narrow the range, or allow more digits"));
        }
        let text = |end: &RangeEnd| {
            if !format.is_number() || low.expr == high.expr {
                return None;
            }
            Some(match end.expr.constant() {
                Some(value) => format.show(value),
                None => excerpt(end.source.text),
            })
        };
        let id = self.label(at, subject, text(&low), text(&high));
        let limits = RangeExpr { id, low: low.expr, high: high.expr, at };
        Ok((limits, range))
    }

    pub(super) fn require_nonempty(&mut self, limits: &RangeExpr) {
        let rule = "this range holds a value";
        self.require_at_most(&limits.low, &limits.high, Constraint { at: limits.at, rule });
    }

    pub(super) fn label(
        &mut self,
        at: usize,
        subject: String,
        low: Option<String>,
        high: Option<String>,
    ) -> RangeId {
        self.labels.push(RangeLabel {
            line: Place::of_offset(self.source.as_bytes(), at).line,
            subject,
            low,
            high,
        });
        RangeId(self.labels.len() - 1)
    }
}
