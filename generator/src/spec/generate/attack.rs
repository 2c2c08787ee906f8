//! Sequences that are built to defeat a well-known algorithm.

use crate::interval::{Int, Interval};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Attack {
    UnorderedMap,
    PythonDict,
    MiddlePivot,
    MedianPivot,
    ThueMorse,
}

/// The numbers of buckets through which a `std::unordered_map` grows in GCC 12.
const BUCKET_COUNTS: [Int; 16] = [
    13, 29, 59, 127, 257, 541, 1109, 2357, 5087, 10_273, 20_753, 42_043, 85_229, 172_933, 351_061,
    712_697,
];

impl Attack {
    /// A narrower range has no room for it.
    pub(super) fn least_width(self) -> Int {
        match self {
            Self::UnorderedMap => 1_000_000,
            Self::PythonDict => 10_000,
            Self::MiddlePivot | Self::MedianPivot => 1_000,
            Self::ThueMorse => 2,
        }
    }

    /// `length` values of `range`. Of two tables in a row, one `is_second`.
    pub(super) fn values(self, range: Interval, length: usize, is_second: bool) -> Vec<Int> {
        let spread = |rank: usize| {
            range.low + rank as Int * range.width().min(length as Int) / length as Int
        };
        let mut values: Vec<_> = match self {
            Self::UnorderedMap => one_bucket(range.high, length),
            Self::PythonDict => one_probe_chain(range.high, length),
            Self::MiddlePivot => largest_in_the_middle(length).into_iter().map(spread).collect(),
            Self::MedianPivot => (0..length).map(|it| spread(against_median(it, length))).collect(),
            Self::ThueMorse => {
                // Only whole blocks of 1,024 letters collide, so both strings have the same tail.
                let is_flipped = |index: usize| is_second && index < length / 1024 * 1024;
                let bit = |index: usize| (index.count_ones() + u32::from(is_flipped(index))) % 2;
                (0..length).map(|index| range.low + Int::from(bit(index))).collect()
            }
        };
        values.iter_mut().for_each(|value| *value = range.clamp(*value));
        values
    }
}

/// An integer is its own hash, so multiples of the number of buckets all share one. There must be
/// enough of them to grow the table to that size, and too few to grow it further.
fn one_bucket(high: Int, length: usize) -> Vec<Int> {
    let keys_for = |buckets: Int| (high / buckets).min(buckets).min(length as Int);
    let reached = BUCKET_COUNTS.windows(2).rfind(|pair| keys_for(pair[1]) > pair[0]);
    let buckets = reached.map_or(BUCKET_COUNTS[0], |pair| pair[1]);
    let keys = keys_for(buckets).max(1);
    (0..length as Int).map(|index| (index % keys + 1) * buckets).collect()
}

/// CPython looks for the key 1 in slot 1, and after slot `i` in `5*i + 1`. Other keys fill a long
/// stretch of those slots, and then 1 is asked for again and again.
fn one_probe_chain(high: Int, length: usize) -> Vec<Int> {
    // A table of this many slots is in use from a third full to two thirds.
    let slots: Int = 1 << (high - 1).min(2 * length as Int).max(8).ilog2();
    let keys = (slots * 2 / 3 - 1).min(length as Int * 2 / 3) as usize;
    let chain = std::iter::successors(Some(6), |slot| Some((5 * slot + 1) % slots));
    let keys = [slots + 1].into_iter().chain(chain).take(keys);
    keys.chain(std::iter::repeat(1)).take(length).collect()
}

/// Ranks among which a pivot from the middle is always the largest that is left.
fn largest_in_the_middle(length: usize) -> Vec<usize> {
    let mut ranks: Vec<_> = (0..length).collect();
    (2..length).for_each(|last| ranks.swap(last, last / 2));
    ranks
}

/// Musser's sequence, on which the median of the first, middle and last value is always the second
/// smallest. It needs a multiple of four, and the values beyond that simply rise.
fn against_median(index: usize, length: usize) -> usize {
    let half = length / 4 * 2;
    match index {
        _ if index >= 2 * half => index,
        _ if index >= half => 2 * (index - half) + 1,
        _ if index.is_multiple_of(2) => index,
        _ => half + index - 1,
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    const RANGE: Interval = Interval::new(1, 1_000_000_000);

    /// The steps of Hoare's quicksort, with the pivot that `choose` takes from a part.
    fn quicksort_steps(values: &mut [Int], choose: fn(&[Int]) -> Int) -> usize {
        let (mut parts, mut steps) = (vec![(0, values.len() as isize - 1)], 0);
        while let Some((low, high)) = parts.pop() {
            let (pivot, mut left, mut right) =
                (choose(&values[low as usize..=high as usize]), low, high);
            steps += (high - low) as usize;
            while left <= right {
                left +=
                    values[left as usize..].iter().take_while(|&&it| it < pivot).count() as isize;
                right -=
                    values[..=right as usize].iter().rev().take_while(|&&it| it > pivot).count()
                        as isize;
                if left <= right {
                    values.swap(left as usize, right as usize);
                    (left, right) = (left + 1, right - 1);
                }
            }
            parts.extend([(low, right), (left, high)].into_iter().filter(|(low, high)| low < high));
        }
        steps
    }

    #[test]
    fn each_pivot_rule_takes_quadratic_time_on_its_sequence() {
        let middle: fn(&[Int]) -> Int = |part| part[(part.len() - 1) / 2];
        let median: fn(&[Int]) -> Int = |part| {
            let mut three = [part[0], part[part.len() / 2], part[part.len() - 1]];
            three.sort_unstable();
            three[1]
        };
        for (attack, choose) in [(Attack::MiddlePivot, middle), (Attack::MedianPivot, median)] {
            let mut values = attack.values(RANGE, 2000, false);
            let steps = quicksort_steps(&mut values, choose);
            assert!(steps > 2000 * 2000 / 10, "{attack:?}: {steps}");
            assert!(values.into_iter().eq(1..=2000));
        }
    }

    #[test]
    fn colliding_keys_fill_the_table_that_they_collide_in() {
        let keys = BTreeSet::from_iter(Attack::UnorderedMap.values(RANGE, 200_000, false));
        assert!(
            keys.iter().all(|key| key % 42_043 == 0) && (20_754..=42_043).contains(&keys.len())
        );
    }

    #[test]
    fn the_two_thue_morse_strings_have_one_hash_modulo_two_to_the_64() {
        let hash = |is_second| {
            let letters = Attack::ThueMorse.values(Interval::new(0, 25), 2000, is_second);
            (
                letters[0],
                letters
                    .iter()
                    .fold(0_u64, |sum, &it| sum.wrapping_mul(131).wrapping_add(it as u64)),
            )
        };
        assert_eq!(hash(true), (1, hash(false).1));
    }
}
