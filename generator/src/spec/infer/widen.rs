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
    /// With nothing known above `value`.
    pub(super) fn at(value: Int) -> Self {
        Self { value, next: Int::MAX, beyond: Outcome::Unknown }
    }

    /// Between the value and one that was not accepted.
    pub(super) fn try_round_numbers(&mut self, ask: &mut impl FnMut(Int) -> Outcome) {
        if self.next < Int::MAX {
            self.bisect(&round_numbers(), ask);
        }
    }

    /// Asks only about a value that is still in doubt.
    pub(super) fn try_value(&mut self, value: Int, ask: &mut impl FnMut(Int) -> Outcome) {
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

pub(super) fn next_round_number(value: Int) -> Option<Int> {
    round_numbers().into_iter().find(|&number| number > value)
}

#[derive(Clone, Copy)]
pub(super) struct Search {
    /// It is accepted.
    pub known: Int,
    /// Nothing above it is tried.
    pub goal: Int,
    /// Only multiples of this are tried.
    pub grain: Int,
    /// Most numbers are no values at all, so only round ones are tried.
    pub is_sparse: bool,
    pub is_costly: bool,
    pub expects_goal: bool,
}

impl Search {
    pub(super) fn run(self, mut ask: impl FnMut(Int) -> Outcome) -> Edge {
        let (known, goal) = (self.known.div_euclid(self.grain), self.goal.div_euclid(self.grain));
        let edge = Self { known, goal, ..self }.in_grains(&mut |value| ask(value * self.grain));
        Edge { value: self.known.max(edge.value * self.grain), ..edge }
    }

    fn in_grains(self, ask: &mut impl FnMut(Int) -> Outcome) -> Edge {
        let mut edge = Edge { next: self.goal + 1, ..Edge::at(self.known) };
        if !self.is_sparse {
            // Test data tends to reach its limits, or to come close.
            if self.is_costly && self.known > COSTLY {
                next_round_number(self.known - 1).inspect(|&round| edge.try_value(round, ask));
            }
            edge.try_value(edge.value + 1, ask);
        }
        if self.expects_goal {
            edge.try_value(self.goal, ask);
        }
        edge.try_round_numbers(ask);
        edge.try_value(self.goal, ask);
        if self.is_sparse {
            return edge;
        }
        edge.try_value(edge.value + 1, ask);
        edge.try_value(edge.next - 1, ask);
        // A limit that only the draft's other rules set is not worth finding exactly.
        let is_rough = edge.beyond == Outcome::Unknown || (self.is_costly && edge.value > COSTLY);
        for _ in 0..if is_rough { 2 } else { 20 } {
            let Some(digits) = (edge.next - edge.value - 1).checked_ilog10() else { break };
            let step = Int::pow(10, digits);
            let first = edge.value.div_euclid(step) * step;
            edge.bisect(&(1..=10).map(|times| first + times * step).collect::<Vec<_>>(), ask);
            edge.try_value(edge.value + 1, ask);
        }
        edge
    }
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
            let search = Search {
                known,
                goal: 1 << 62,
                grain: 1,
                is_sparse: false,
                is_costly: false,
                expects_goal: false,
            };
            let edge = search.run(|value| {
                questions += 1;
                if value <= limit { Outcome::Accepted } else { Outcome::Rejected }
            });
            assert_eq!((edge.value, edge.beyond), (limit, Outcome::Rejected));
            assert!(questions <= most, "{limit}: {questions}");
        }
    }
}
