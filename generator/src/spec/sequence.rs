//! Rules on a whole array, such as balanced brackets: how to check each, and the least change that gives it.

use crate::interval::{Int, Interval};

/// In an alphabet of brackets, each opening one has an even place and its partner comes next.
fn opens(bracket: u8) -> bool {
    bracket.is_multiple_of(2)
}

/// The first bracket that closes nothing or the wrong kind, or else the last that is left open.
pub(super) fn first_unmatched(brackets: &[u8]) -> Option<usize> {
    let mut open: Vec<u32> = Vec::new();
    for (index, &bracket) in (0..).zip(brackets) {
        if opens(bracket) {
            open.push(index);
        } else if open.pop().is_none_or(|partner| brackets[partner as usize] + 1 != bracket) {
            return Some(index as usize);
        }
    }
    open.pop().map(|index| index as usize)
}

/// Turns brackets round only where it must. Their number has to be even.
pub(super) fn balanced(brackets: impl ExactSizeIterator<Item = Int>) -> impl Iterator<Item = Int> {
    let mut open = Vec::new();
    (1..=brackets.len()).rev().zip(brackets).map(move |(left, bracket)| {
        let bracket = bracket as u8;
        let may_open = opens(bracket) && open.len() < left;
        Int::from(match open.pop_if(|_| !may_open) {
            Some(partner) => partner + 1,
            None => *open.push_mut(bracket - bracket % 2),
        })
    })
}

/// How often each value of `range` occurs, for no more values than could all occur, and one.
fn tally(values: &[Int], range: Interval) -> Vec<usize> {
    let mut counts = vec![0; range.width().clamp(0, values.len() as Int + 1) as usize];
    for value in values {
        if let Some(count) = counts.get_mut((value - range.low).min(Int::from(u32::MAX)) as usize) {
            *count += 1;
        }
    }
    counts
}

/// The lowest value of `range` that does not occur.
pub(super) fn first_missing(values: &[Int], range: Interval) -> Option<Int> {
    let offset = tally(values, range).iter().position(|&count| count == 0)?;
    Some(range.low + offset as Int)
}

/// Replaces repeats by the values of `range` that are missing, from the back. `None` if there are
/// too few cells.
pub(super) fn cover(values: &mut [Int], range: Interval) -> Option<()> {
    if range.width() > values.len() as Int {
        return None;
    }
    let mut counts = tally(values, range);
    let mut missing: Vec<_> = (0..counts.len()).filter(|&offset| counts[offset] == 0).collect();
    for value in values.iter_mut().rev() {
        let count = &mut counts[(*value - range.low) as usize];
        if let Some(offset) = missing.pop_if(|_| *count > 1) {
            *count -= 1;
            *value = range.low + offset as Int;
        }
    }
    Some(())
}

/// The lowest value of `range` that does not occur, though a higher one does.
pub(super) fn first_gap(values: &[Int], range: Interval) -> Option<Int> {
    first_missing(values, Interval::new(range.low, *values.iter().max()?))
}

/// Replaces the values by the lowest of `range` that compare in the same way.
pub(super) fn close_gaps(values: &mut [Int], range: Interval) {
    let mut used = values.to_vec();
    used.sort_unstable();
    used.dedup();
    for value in values {
        *value = range.low + used.partition_point(|other| other < value) as Int;
    }
}

/// Moves the values into `range` and apart, in order of size, which keeps every comparison between
/// them. `None` if the range has too few values.
pub(super) fn make_distinct(values: &mut [Int], range: Interval) -> Option<()> {
    let count = values.len() as Int;
    if count > range.width() {
        return None;
    }
    let mut by_size: Vec<_> = (0..values.len() as u32).collect();
    by_size.sort_unstable_by_key(|&place| (values[place as usize], place));
    let mut floor = range.low;
    for (later, place) in (0..count).rev().zip(by_size) {
        let value = &mut values[place as usize];
        *value = (*value).max(floor).min(range.high - later);
        floor = *value + 1;
    }
    Some(())
}
