//! Repairs repeats, one round at a time.

use std::collections::HashSet;

use super::repair::Repairer;
use super::resize::{CutMode, Selected, Selection};
use super::table::ListReader;
use crate::interval::Int;
use crate::spec::document::{Item, Source};
use crate::spec::model::{Count, Repeat, Role, Step};
use crate::spec::var::VarId;

impl Repairer<'_> {
    /// The block around it was written from `block_start`.
    pub(super) fn repeat(
        &mut self,
        repeat: &Repeat,
        source: &mut Source,
        block_start: usize,
    ) -> Option<()> {
        let length = source.length();
        let wanted = self.wanted(&repeat.count, length)?;
        self.count_values(wanted)?;
        for sum_limit in &repeat.sum_limits {
            self.env[sum_limit.total] = 0;
        }
        let (start, outer_copy) = (self.out.end(), self.copy);
        let written = match &repeat.graph {
            Some(graph) => self.edges(repeat, graph, source, length, wanted)?,
            None => self.rounds(repeat, source, &self.select(length, wanted, 0)?)?,
        };
        self.copy = outer_copy;
        self.out.insert_lengths(start, &[written]);
        // Its own scalars have moved, and are no longer in reach.
        self.written_at.iter_mut().for_each(|at| *at = at.filter(|&at| at < start));
        match &repeat.count {
            Count::Exact(count) if written != wanted => {
                let var = count.shifted_variable()?;
                let value = self.env[var] + written as Int - wanted as Int;
                self.rewrite(var, self.model[var].range.clamp(value), block_start)
            }
            _ => Some(()),
        }
    }

    /// Gives how many were written.
    fn rounds(&mut self, repeat: &Repeat, source: &mut Source, kept: &Selection) -> Option<usize> {
        let skip = |source: &mut Source| source.skip(&repeat.body);
        let mut sums = Vec::new();
        if self.cut_mode() == Some(CutMode::Merge) && !kept.removed().is_empty() {
            let mut removed = *ListReader::new(*source, kept).seek(kept.slice.start, skip);
            sums = vec![0; self.carried.len()];
            kept.removed().for_each(|_| self.add_numbers(&repeat.body, &mut removed, &mut sums));
        }
        let orphans = match self.cut_mode() {
            Some(CutMode::Dependents) => self.only_in_removed(repeat, *source, kept),
            _ => HashSet::new(),
        };
        let (mut reader, mut written, outer_copy) = (ListReader::new(*source, kept), 0, self.copy);
        for Selected { index, copy } in kept.items() {
            if index >= kept.first_heir() && !sums.is_empty() {
                self.carried = std::mem::take(&mut sums);
            }
            let round = reader.seek(index, skip);
            let mut is_orphan = false;
            if !orphans.is_empty() {
                self.for_numbers(&repeat.body, &mut { *round }, |_, value| {
                    is_orphan |= orphans.contains(&value);
                });
            }
            if is_orphan {
                skip(round);
                continue;
            }
            self.copy = copy.max(outer_copy);
            repeat.enter_round(written, &mut self.env);
            written += usize::from(self.round(repeat, &repeat.body, round, self.out.end())?);
        }
        if !kept.removed().is_empty() {
            self.carried.fill(0);
        }
        *source = *reader.seek(kept.length, skip);
        Some(written)
    }

    /// Writes the rest of the round that began at `start`, and tells whether it stays.
    pub(super) fn round(
        &mut self,
        repeat: &Repeat,
        steps: &[Step],
        source: &mut Source,
        start: usize,
    ) -> Option<bool> {
        self.block(steps, source)?;
        for sum_limit in &repeat.sum_limits {
            // Copies of a large test could otherwise run on for millions of values.
            if sum_limit.least_term >= 0
                && self.env[sum_limit.total] > sum_limit.limit.high.eval(&self.env)?
            {
                return None;
            }
        }
        let is_dropped = std::mem::take(&mut self.lacks_item);
        if is_dropped {
            self.out.truncate(start);
            self.written_at.iter_mut().for_each(|at| *at = at.filter(|&at| at < start));
        }
        Some(!is_dropped)
    }

    /// Visits the scalars that are numbers and no counts.
    fn for_numbers(&self, steps: &[Step], source: &mut Source, mut visit: impl FnMut(VarId, Int)) {
        source.walk(steps, &mut |item, _| {
            if let Item::Scalar(var, value) = item
                && self.model[var].role == Role::Value
                && self.model[var].format.is_number()
            {
                visit(var, value);
            }
        });
    }

    pub(super) fn add_numbers(&self, steps: &[Step], source: &mut Source, sums: &mut [Int]) {
        self.for_numbers(steps, source, |var, value| sums[var.0] += value);
    }

    /// The numbers that the removed rounds were the first to name.
    fn only_in_removed(&self, repeat: &Repeat, first: Source, kept: &Selection) -> HashSet<Int> {
        let mut numbers = HashSet::new();
        let skip = |source: &mut Source| source.skip(&repeat.body);
        let mut source = *ListReader::new(first, kept).seek(kept.slice.start, skip);
        for _ in kept.removed() {
            self.for_numbers(&repeat.body, &mut source, |_, value| _ = numbers.insert(value));
        }
        source = first;
        for _ in 0..kept.removed().start {
            self.for_numbers(&repeat.body, &mut source, |_, value| _ = numbers.remove(&value));
        }
        numbers
    }
}
