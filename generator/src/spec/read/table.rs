//! Arrays, strings, matrices and grids.

use super::reader::{ReadResult, Reader};
use crate::interval::{Int, Interval};
use crate::spec::cells::Cells;
use crate::spec::error::quoted;
use crate::spec::format::{Alphabet, Format};
use crate::spec::graph::first_repeat;
use crate::spec::model::{ArrayRules, Count, Table};
use crate::spec::order::SortOrder;
use crate::spec::sequence::{first_gap, first_missing, first_unmatched};

/// What has been seen of a table's cells.
struct CellSummary {
    /// Empty unless `wants_values`.
    values: Vec<Int>,
    wants_values: bool,
    /// Empty unless they are to be balanced.
    brackets: Vec<u8>,
    seen: Interval,
    sum: Int,
}

impl CellSummary {
    fn new(wants_values: bool, expected: usize) -> Self {
        Self {
            values: Vec::with_capacity(if wants_values { expected } else { 0 }),
            wants_values,
            brackets: Vec::new(),
            seen: Interval::new(Int::MAX, Int::MIN),
            sum: 0,
        }
    }

    #[inline]
    fn add(&mut self, value: Int) {
        self.seen = Interval::new(self.seen.low.min(value), self.seen.high.max(value));
        self.sum += value;
        if self.wants_values {
            self.values.push(value);
        }
    }

    fn first_repeat(&self) -> Option<usize> {
        let mut offsets = self.values.iter().map(|value| value - self.seen.low);
        // A table of seen values is much faster than sorting when the values lie close together.
        if (1..=16 * self.values.len() as Int).contains(&self.seen.width()) {
            let mut taken = vec![false; self.seen.width() as usize];
            offsets.position(|offset| std::mem::replace(&mut taken[offset as usize], true))
        } else {
            first_repeat(offsets)
        }
    }
}

fn subscript(table: &Table, row: usize, column: usize) -> String {
    match table.rows {
        Some(_) => format!("[{}][{}]", row + 1, column + 1),
        None => format!("[{}]", column + 1),
    }
}

impl<'a, const KEEP: bool> Reader<'a, KEEP> {
    pub(super) fn table(&mut self, table: &Table) -> ReadResult<()> {
        let rows = (table.rows.as_ref()).map_or(Ok(1), |rows| self.count(rows))?;
        let exact_count = match &table.columns {
            Count::Exact(count) => Some(self.count(count)?),
            Count::Free(_) => None,
        };
        self.count_values(rows.saturating_mul(exact_count.unwrap_or(0).saturating_add(1)))?;
        let range = self.range(&table.limits)?;
        let keeps_cells = self.model[table.var].keeps_cells;
        let wants_values = keeps_cells || table.rules.need_all_cells();
        let expected = (rows * exact_count.unwrap_or(0)).min(self.cursor.remaining());
        let mut summary = CellSummary::new(wants_values, expected);
        let mut letter_counts = vec![0; table.counted_letters.len()];
        let (kept_from, mut columns) = (self.document.end(), exact_count.unwrap_or(0));
        for row in 0..rows {
            columns = match &self.model[table.var].format {
                Format::Letter(alphabet) => {
                    let letters = self.letters(table, row, exact_count)?;
                    self.decode_letters(
                        table,
                        alphabet,
                        letters,
                        &mut summary,
                        &mut letter_counts,
                    )?;
                    letters.len()
                }
                _ => self.tokens(table, row, exact_count, range, &mut summary)?,
            };
            if table.rows.is_some() {
                self.cursor.end_line()?;
            }
        }
        if let Count::Free(length) = &table.columns {
            self.check_implicit(&length.limits, columns as Int)?;
            self.env[length.var] = columns as Int;
        }
        for (counted, count) in table.counted_letters.iter().zip(letter_counts) {
            self.check_implicit(&counted.count, count)?;
        }
        self.rules(table, range, &summary)?;
        self.reached.note(table.limits.id, range, summary.seen);
        self.env[table.var] = summary.sum;
        if keeps_cells {
            self.env.set_table(table.var, Cells { rows, columns, values: summary.values });
        }
        if KEEP {
            self.document.insert_lengths(kept_from, &[rows, columns]);
        }
        Ok(())
    }

    /// Reads a row of separate tokens and gives its length.
    fn tokens(
        &mut self,
        table: &Table,
        row: usize,
        exact_count: Option<usize>,
        range: Interval,
        summary: &mut CellSummary,
    ) -> ReadResult<usize> {
        let mut column = 0;
        loop {
            match exact_count {
                Some(columns) if column == columns => return Ok(column),
                None if let Some(marker) = &table.marker => match self.cursor.peek() {
                    Some(token) if token != marker.as_bytes() => self.count_values(1)?,
                    _ => return Ok(column),
                },
                // Leniently, an array that cannot be empty may start on a later line.
                None if (column > 0 || self.may_be_empty(table)?) && self.cursor.at_line_end() => {
                    return Ok(column);
                }
                None => self.count_values(1)?,
                Some(_) => {}
            }
            let value = self.value(table.var, range, || subscript(table, row, column))?;
            summary.add(value);
            self.keep(value);
            column += 1;
        }
    }

    fn may_be_empty(&self, table: &Table) -> ReadResult<bool> {
        Ok(match &table.columns {
            Count::Exact(count) => self.eval(count)? == 0,
            Count::Free(length) => self.eval(&length.limits.low)? <= 0,
        })
    }

    /// The token that is one row of a string or a grid. An empty row is no token at all.
    fn letters(
        &mut self,
        table: &Table,
        row: usize,
        exact_count: Option<usize>,
    ) -> ReadResult<&'a [u8]> {
        if exact_count == Some(0) || (self.may_be_empty(table)? && self.cursor.at_line_end()) {
            return Ok(&[]);
        }
        let name = || match table.rows {
            Some(_) => format!("row {} of {}", row + 1, self.model[table.var].name),
            None => self.model[table.var].name.clone(),
        };
        let Some(letters) = self.cursor.token() else {
            return Err(self.cursor.expected(&name()));
        };
        match exact_count {
            // A non-ASCII letter is reported by `decode_letters` instead, since it also throws the
            // length off.
            Some(length) if length != letters.len() && letters.is_ascii() => {
                let cause = format!("{} has length {}, not {length}", name(), letters.len());
                Err(self.cursor.error(cause))
            }
            Some(_) => Ok(letters),
            None => self.count_values(letters.len()).map(|()| letters),
        }
    }

    fn decode_letters(
        &mut self,
        table: &Table,
        alphabet: &Alphabet,
        letters: &[u8],
        summary: &mut CellSummary,
        letter_counts: &mut [Int],
    ) -> ReadResult<()> {
        let first_counted = table.counted_letters.first().map_or(Int::MAX, |counted| counted.value);
        for (index, &letter) in letters.iter().enumerate() {
            let Some(value) = alphabet.value_of(letter) else {
                let variable = &self.model[table.var];
                let rest = String::from_utf8_lossy(&letters[index..letters.len().min(index + 4)]);
                let cause = format!(
                    "{} holds {}, but each letter must be {}",
                    variable.name,
                    quoted(rest.chars().take(1).collect::<String>()),
                    variable.format.describe()
                );
                return Err(self.cursor.error_at(self.cursor.token_at + index, cause));
            };
            if value >= first_counted {
                letter_counts[(value - first_counted) as usize] += 1;
            }
            if table.rules.balanced {
                summary.brackets.push(value as u8);
            }
            summary.add(value);
            self.keep(value);
        }
        Ok(())
    }

    fn rules(&self, table: &Table, range: Interval, summary: &CellSummary) -> ReadResult<()> {
        let (rules, values) = (table.rules, &summary.values);
        let variable = &self.model[table.var];
        let out_of_order = |order| {
            let wrong = |pair: &[Int]| match order {
                SortOrder::Ascending => pair[0] > pair[1],
                SortOrder::Descending => pair[0] < pair[1],
            };
            values.windows(2).position(wrong).map(|pair| pair + 1)
        };
        let above_own_place = || (1..).zip(values).position(|(place, &value)| value > place);
        let (index, problem) = if let Some(index) = rules.order.and_then(out_of_order) {
            (index, "is out of order")
        } else if rules.distinct
            && let Some(index) = summary.first_repeat()
        {
            (index, "repeats an earlier value")
        } else if rules.parents
            && let Some(index) = above_own_place()
        {
            (index, "is not an earlier vertex")
        } else if rules.balanced
            && let Some(index) = first_unmatched(&summary.brackets)
        {
            (index, "has no matching bracket")
        } else if let Some(missing) = match rules {
            ArrayRules { covering: true, .. } => first_missing(values, range),
            ArrayRules { gapless: true, .. } => first_gap(values, range),
            _ => None,
        } {
            let missing = variable.format.show(missing);
            return Err(self.cursor.error(format!("{} must hold {missing}", variable.name)));
        } else {
            return Ok(());
        };
        let value = summary.brackets.get(index).map_or_else(|| values[index], |&it| it.into());
        let (cell, value) = (subscript(table, 0, index), variable.format.show(value));
        let at = match variable.format {
            Format::Letter(_) => self.cursor.token_at + index,
            _ => self.cursor.earlier_token(values.len() - 1 - index),
        };
        let cause = format!("{}{cell} = {value} {problem}", variable.name);
        Err(self.cursor.error_at(at, cause))
    }
}
