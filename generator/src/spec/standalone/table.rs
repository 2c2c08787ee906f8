//! The statements that read an array, a string, a matrix or a grid, and check its rules.

use super::body::Body;
use super::literal::{order_name, string};
use crate::spec::model::{Count, Table};

impl Body<'_> {
    pub(super) fn table(&mut self, table: &Table) {
        let (name, values) = (self.variables.name(table.var), self.variables.range(&table.limits));
        match (&table.rows, &table.columns) {
            (None, Count::Exact(length)) => {
                let length = self.variables.expr(length);
                self.line(format!("{name}.read(in, {length}, {values});"));
            }
            (Some(rows), Count::Exact(columns)) => {
                let (rows, columns) = (self.variables.expr(rows), self.variables.expr(columns));
                self.line(format!("{name}.read_rows(in, {rows}, {columns}, {values});"));
            }
            (_, Count::Free(length)) => {
                let shortest = self.variables.expr(&length.limits.low);
                let marker = table.marker.as_ref().map(|marker| format!(", {}", string(marker)));
                let marker = marker.unwrap_or_default();
                self.line(format!("{name}.read_any_length(in, {shortest}, {values}{marker});"));
                let length_name = self.variables.name(length.var);
                self.line(format!("{length_name}.set({name}.columns);"));
                self.require_within(&length_name, &length.limits);
            }
        }
        for counted in &table.counted_letters {
            self.require_within(&format!("{name}.count({})", counted.value), &counted.count);
        }
        let rules = table.rules;
        if let Some(order) = rules.order {
            self.line(format!("{name}.require_order(in, {});", order_name(order)));
        }
        for (applies, rule) in [
            (rules.distinct, "distinct"),
            (rules.parents, "parents"),
            (rules.balanced, "balanced"),
            (rules.covering, "covering"),
            (rules.gapless && !rules.covering, "gapless"),
        ] {
            if applies {
                self.line(format!("{name}.require_{rule}(in);"));
            }
        }
    }
}
