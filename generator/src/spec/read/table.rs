//! Arrays, strings, matrices and grids.

use super::reader::{Read, Reader};
use crate::interval::{Int, Interval};
use crate::spec::document::Cells;
use crate::spec::error::quoted;
use crate::spec::format::{Alphabet, Format};
use crate::spec::graph::first_repeat;
use crate::spec::model::{Count, Direction, Rules, Table};

/// What has been seen of a table's cells.
struct Summary {
    /// Empty unless `wants_values`.
    values: Vec<Int>,
    wants_values: bool,
    seen: Interval,
    sum: Int,
}

impl Summary {
    fn new(wants_values: bool, expected: usize) -> Self {
        Self {
            values: Vec::with_capacity(if wants_values { expected } else { 0 }),
            wants_values,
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
        // Ticking values off is much faster than sorting them, where they lie close together.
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
    pub(super) fn table(&mut self, table: &Table) -> Read<Cells> {
        let rows = (table.rows.as_ref()).map_or(Ok(1), |rows| self.count(rows))?;
        let stated = match &table.columns {
            Count::Exact(count) => Some(self.count(count)?),
            Count::Free(_) => None,
        };
        self.tally(rows.saturating_mul(stated.unwrap_or(0).saturating_add(1)))?;
        let range = self.range(&table.span)?;
        let wants_values = KEEP || table.rules != Rules::default();
        let expected = (rows * stated.unwrap_or(0)).min(self.cursor.remaining());
        let mut summary = Summary::new(wants_values, expected);
        let mut marked = vec![0; table.marks.len()];
        let mut columns = stated.unwrap_or(0);
        for row in 0..rows {
            columns = match &self.model[table.var].format {
                Format::Letter(alphabet) => {
                    let letters = self.letters(table, row, stated)?;
                    self.spell(table, alphabet, letters, &mut summary, &mut marked)?;
                    letters.len()
                }
                _ => self.tokens(table, row, stated, range, &mut summary)?,
            };
            if table.rows.is_some() {
                self.cursor.end_line()?;
            }
        }
        if let Count::Free(length) = &table.columns {
            self.measured(&length.span, columns as Int)?;
            self.env[length.var] = columns as Int;
        }
        for (mark, count) in table.marks.iter().zip(marked) {
            self.measured(&mark.count, count)?;
        }
        self.rules(table, &summary)?;
        self.reached.note(table.span.id, range, summary.seen);
        self.env[table.var] = summary.sum;
        Ok(Cells { rows, columns, values: summary.values })
    }

    /// Reads a row of separate tokens and gives its length.
    fn tokens(
        &mut self,
        table: &Table,
        row: usize,
        stated: Option<usize>,
        range: Interval,
        summary: &mut Summary,
    ) -> Read<usize> {
        let mut column = 0;
        loop {
            match stated {
                Some(columns) if column == columns => return Ok(column),
                // Leniently, an array that cannot be empty may start on a later line.
                None if (column > 0 || self.may_be_empty(table)?) && self.cursor.at_line_end() => {
                    return Ok(column);
                }
                None => self.tally(1)?,
                Some(_) => {}
            }
            summary.add(self.value(table.var, range, || subscript(table, row, column))?);
            column += 1;
        }
    }

    fn may_be_empty(&self, table: &Table) -> Read<bool> {
        Ok(match &table.columns {
            Count::Exact(count) => self.eval(count)? == 0,
            Count::Free(length) => self.eval(&length.span.low)? <= 0,
        })
    }

    /// The token that is one row of a string or a grid. An empty row is no token at all.
    fn letters(&mut self, table: &Table, row: usize, stated: Option<usize>) -> Read<&'a [u8]> {
        if stated == Some(0) || (self.may_be_empty(table)? && self.cursor.at_line_end()) {
            return Ok(&[]);
        }
        let name = || match table.rows {
            Some(_) => format!("row {} of {}", row + 1, self.model[table.var].name),
            None => self.model[table.var].name.clone(),
        };
        let Some(letters) = self.cursor.token() else {
            return Err(self.cursor.expected(&name()));
        };
        match stated {
            // A foreign letter is the better complaint, and `spell` makes it.
            Some(length) if length != letters.len() && letters.is_ascii() => {
                let cause = format!("{} has length {}, not {length}", name(), letters.len());
                Err(self.cursor.error(cause))
            }
            Some(_) => Ok(letters),
            None => self.tally(letters.len()).map(|()| letters),
        }
    }

    fn spell(
        &self,
        table: &Table,
        alphabet: &Alphabet,
        letters: &[u8],
        summary: &mut Summary,
        marked: &mut [Int],
    ) -> Read<()> {
        let first_mark = table.marks.first().map_or(Int::MAX, |mark| mark.value);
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
            if value >= first_mark {
                marked[(value - first_mark) as usize] += 1;
            }
            summary.add(value);
        }
        Ok(())
    }

    fn rules(&self, table: &Table, summary: &Summary) -> Read<()> {
        let (rules, values) = (table.rules, &summary.values);
        let out_of_order = |direction| {
            let wrong = |pair: &[Int]| match direction {
                Direction::Up => pair[0] > pair[1],
                Direction::Down => pair[0] < pair[1],
            };
            values.windows(2).position(wrong).map(|pair| pair + 1)
        };
        let above_own_place = || (1..).zip(values).position(|(place, &value)| value > place);
        let (index, fault) = if let Some(index) = rules.direction.and_then(out_of_order) {
            (index, "is out of order")
        } else if rules.distinct
            && let Some(index) = summary.first_repeat()
        {
            (index, "repeats an earlier value")
        } else if rules.parents
            && let Some(index) = above_own_place()
        {
            (index, "is not an earlier vertex")
        } else {
            return Ok(());
        };
        let variable = &self.model[table.var];
        let (cell, value) = (subscript(table, 0, index), variable.format.show(values[index]));
        let tokens_after = values.len() - 1 - index;
        let at = match variable.format {
            Format::Letter(_) => self.cursor.token_at + index,
            _ => self.cursor.earlier_token(tokens_after),
        };
        let cause = format!("{}{cell} = {value} {fault}", variable.name);
        Err(self.cursor.error_at(at, cause))
    }
}
