//! An input while it is being changed.

use crate::change::Change;
use crate::interval::{Int, Interval};
use crate::rng::Rng;
use crate::spec::document::{Document, Entry};
use crate::spec::edit::Resize;
use crate::spec::format::Format;
use crate::spec::model::{Model, Role, SizeMetric};
use crate::spec::var::VarId;

pub(super) struct Changer<'a> {
    pub model: &'a Model,
    pub change: &'a Change<'a>,
    pub rng: &'a mut Rng,
    pub document: Document,
    /// Left to the repair that follows.
    pub resize: Option<Resize>,
}

/// The values of one variable, of which there is at least one.
#[derive(Clone, Copy)]
pub(super) struct Column {
    pub var: VarId,
    pub count: usize,
    pub span: Interval,
}

impl Changer<'_> {
    /// Those of the variables that are no counts.
    pub(super) fn columns(&self) -> Vec<Column> {
        let mut columns = vec![None; self.model.variables.len()];
        self.document.for_each_entry(self.model, |Entry { var, value, index, .. }| {
            let span = columns[var.0].map_or(Interval::new(value, value), |it: Column| it.span);
            let span = Interval::new(span.low.min(value), span.high.max(value));
            columns[var.0] = Some(Column { var, count: index + 1, span });
        });
        // A count that is far above every length is a value too, as `k` is in `a[min(k, 9)]`.
        let length = self.document.end() as Int;
        let is_value =
            |it: &Column| self.model[it.var].role == Role::Value || it.span.high > length;
        columns.into_iter().flatten().filter(is_value).collect()
    }

    /// A short header is as likely as a long array, unless the choice goes by the number of values.
    pub(super) fn any_column(&mut self) -> Option<Column> {
        let columns = self.columns();
        if self.rng.one_in(2) {
            return self.rng.try_choose(&columns);
        }
        let mut place = self.rng.below(columns.iter().map(|column| column.count).sum());
        columns.into_iter().find(|column| {
            let is_inside = place < column.count;
            place = place.saturating_sub(column.count);
            is_inside
        })
    }

    pub(super) fn value_at(&self, var: VarId, index: usize) -> Option<Int> {
        let found = self.document.entries(self.model, 1, |it| it.var == var && it.index == index);
        Some(found.first()?.value)
    }

    /// What the request's caps leave of a variable's range.
    pub(super) fn allowed(&self, var: VarId) -> Interval {
        let variable = &self.model[var];
        let mut range = variable.range;
        if self.model.size_metric == SizeMetric::Distance && variable.is_single_integer() {
            range = range.up_to_size(self.change.size_cap.into());
        }
        match (self.change.max_value, &variable.format) {
            (Some(most), Format::Integer | Format::Decimal(_))
                if variable.role == Role::Value && !self.model.is_vertex(var) =>
            {
                let reach = Int::from(most).saturating_mul(variable.format.unit());
                Interval::new(range.clamp(-reach), range.clamp(reach))
            }
            _ => range,
        }
    }

    pub(super) fn all_allowed(&self) -> Vec<Interval> {
        (0..self.model.variables.len()).map(|it| self.allowed(VarId(it))).collect()
    }

    /// Each new value is kept within the caps.
    pub(super) fn map(&mut self, mut change: impl FnMut(Entry, &mut Rng) -> Int) {
        let allowed = self.all_allowed();
        let new = |entry: Entry| allowed[entry.var.0].clamp(change(entry, self.rng));
        self.document = self.document.mapped(self.model, new);
    }

    /// A stretch of a list that is not empty. Short ones are the likeliest.
    pub(super) fn any_run(&mut self, length: usize) -> std::ops::Range<usize> {
        let width = self.rng.log_uniform(Interval::new(1, length as Int)) as usize;
        let start = match self.rng.below(6) {
            0 => 0,
            1 => length - width,
            _ => self.rng.below(length - width + 1),
        };
        start..start + width
    }
}
