//! Finds how far a limit goes in few questions, by trying round numbers first.

use super::trial::Tally;
use crate::interval::Int;

/// Past this, the digits of a limit whose questions are costly are narrowed only a little.
const COSTLY: Int = 5_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Outcome {
    Accepted,
    Rejected,
    /// No input could be made to ask with.
    Unknown,
}

impl Outcome {
    pub(super) fn of(tally: Tally) -> Self {
        match tally {
            Tally { accepted: 1.., .. } => Self::Accepted,
            Tally { rejected: 1.., .. } => Self::Rejected,
            _ => Self::Unknown,
        }
    }
}

/// The largest value that is accepted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Edge {
    pub value: Int,
    /// The least value above it that was tried, or one above the goal.
    next: Int,
    /// What became of that one.
    pub beyond: Outcome,
}

impl Edge {
    fn try_value(&mut self, value: Int, ask: &mut impl FnMut(Int) -> Outcome) {
        if self.value < value && value < self.next {
            match ask(value) {
                Outcome::Accepted => self.value = value,
                beyond => (self.next, self.beyond) = (value, beyond),
            }
        }
    }

    /// Bisects the ascending `values`.
    fn bisect(&mut self, values: &[Int], ask: &mut impl FnMut(Int) -> Outcome) {
        loop {
            let open: Vec<_> =
                values.iter().filter(|&&it| self.value < it && it < self.next).collect();
            let Some(&&middle) = open.get(open.len() / 2) else { return };
            self.try_value(middle, ask);
        }
    }
}

/// The numbers that limits usually are, of either sign, in ascending order.
fn round_numbers() -> Vec<Int> {
    let positive =
        (0..19).flat_map(|zeros| [1, 2, 3, 4, 5].map(|digit| digit * Int::pow(10, zeros)));
    let mut numbers: Vec<_> = positive.flat_map(|number| [number, -number]).chain([0]).collect();
    numbers.sort_unstable();
    numbers
}

/// The largest round number up to `goal` that is accepted, or else `known`.
pub(super) fn roundest(known: Int, goal: Int, mut ask: impl FnMut(Int) -> Outcome) -> Edge {
    let mut edge = Edge { value: known, next: goal + 1, beyond: Outcome::Unknown };
    edge.bisect(&round_numbers(), &mut ask);
    edge
}

/// Goes from `known`, which is accepted, towards `goal`. With `is_sparse`, most numbers are no
/// values at all, so only round ones are tried.
pub(super) fn furthest(
    known: Int,
    goal: Int,
    is_sparse: bool,
    is_costly: bool,
    mut ask: impl FnMut(Int) -> Outcome,
) -> Edge {
    let mut edge = Edge { value: known, next: goal + 1, beyond: Outcome::Unknown };
    if !is_sparse {
        // Test data tends to reach its limits.
        edge.try_value(known + 1, &mut ask);
    }
    edge.bisect(&round_numbers(), &mut ask);
    if edge.next > goal {
        edge.try_value(goal, &mut ask);
    }
    if is_sparse {
        return edge;
    }
    edge.try_value(edge.value + 1, &mut ask);
    // A limit that only the draft's other rules set is not worth finding exactly.
    if edge.beyond == Outcome::Rejected {
        edge.try_value(edge.next - 1, &mut ask);
    }
    let mut digits =
        if edge.beyond == Outcome::Unknown || (is_costly && edge.value > COSTLY) { 2 } else { 20 };
    while edge.next - edge.value > 1 && digits > 0 {
        let step = Int::pow(10, (edge.next - edge.value - 1).ilog10());
        let first = edge.value.div_euclid(step) * step;
        edge.bisect(&(1..=10).map(|times| first + times * step).collect::<Vec<_>>(), &mut ask);
        edge.try_value(edge.value + 1, &mut ask);
        digits -= 1;
    }
    edge
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_round_limit_takes_few_questions_and_any_limit_is_found() {
        for (known, limit, most) in
            [(7, 7, 1), (7, 200_000, 9), (-5, 0, 9), (3, 255, 20), (1, (1 << 31) - 1, 60)]
        {
            let mut questions = 0;
            let edge = furthest(known, 1 << 62, false, false, |value| {
                questions += 1;
                if value <= limit { Outcome::Accepted } else { Outcome::Rejected }
            });
            assert_eq!((edge.value, edge.beyond), (limit, Outcome::Rejected));
            assert!(questions <= most, "{limit}: {questions}");
        }
    }
}
