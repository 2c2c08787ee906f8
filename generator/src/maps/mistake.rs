//! Mistake models: a flaw in a problem's rules, or one in the search that any problem can have.

use super::explore::{SearchTrace, StateSpace, VisitOrder, explore, over_best_routes};
use super::grid::Grid;
use super::problem::Problem;
use crate::builtin::Mistake;

/// With more queue entries than this, a program is out of memory or time.
const EXPLODED_QUEUE: u64 = 50_000_000;

/// A problem with a list of mistake models.
pub(crate) trait HasMistakes: Problem {
    fn models() -> Vec<MistakeModel<Self::RuleFlaw>>;
}

/// A named wrong program.
pub(crate) struct MistakeModel<F> {
    pub(crate) mistake: Mistake,
    pub(crate) flaw: Flaw<F>,
}

impl<F> MistakeModel<F> {
    pub(crate) fn new(flaw: Flaw<F>, name: impl Into<String>, about: impl Into<String>) -> Self {
        let (name, about) = (name.into(), about.into());
        Self { mistake: Mistake { name, about }, flaw }
    }

    /// A program that has the rules wrong.
    pub(crate) fn rule(flaw: F, name: impl Into<String>, about: impl Into<String>) -> Self {
        Self::new(Flaw::Rule(flaw), name, about)
    }
}

/// Where a program goes wrong.
#[derive(Clone, Copy)]
pub(crate) enum Flaw<F> {
    Rule(F),
    Search(SearchFlaw),
}

/// A flaw in a search that has the rules right.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum SearchFlaw {
    DepthFirst,
    MarksOnPop,
    PausesUnmarked,
    PausesFirst,
    /// An array of this many entries that is never reused.
    QueueArray(usize),
    /// A circular queue of this many entries.
    QueueRing(usize),
    Unsigned {
        bits: u32,
    },
    Signed {
        bits: u32,
    },
    /// This distance stands for "not reached".
    Infinity(u32),
    /// No route is thought to have more moves than the map has cells.
    BoundedByCells,
    CountsStart,
    /// This is printed when there is no route.
    FailureWord(&'static str),
}

impl SearchFlaw {
    /// The flaws that need no number chosen to suit a problem's limits.
    pub(crate) const COMMON: [Self; 8] = [
        Self::PausesFirst,
        Self::DepthFirst,
        Self::MarksOnPop,
        Self::PausesUnmarked,
        Self::CountsStart,
        Self::FailureWord("-1"),
        Self::Signed { bits: 8 },
        Self::Unsigned { bits: 8 },
    ];

    /// `pause` is the problem's word for a move that stays in place.
    pub(crate) fn model<F>(self, pause: &str) -> MistakeModel<F> {
        let flaw = Flaw::Search(self);
        match self {
            Self::DepthFirst => MistakeModel::new(
                flaw,
                "depth-first",
                "the first route that a depth-first search finds is taken for the best",
            ),
            Self::MarksOnPop => MistakeModel::new(
                flaw,
                "marks-on-pop",
                "states are marked when they leave the queue, which then explodes",
            ),
            Self::PausesUnmarked => MistakeModel::new(
                flaw,
                format!("endless-{pause}ing"),
                format!("a {pause} skips the visited set, so a search with no route never ends"),
            ),
            Self::PausesFirst => MistakeModel::new(
                flaw,
                format!("{pause}s-jump-the-queue"),
                format!("a {pause} goes to the front of the queue, though it costs a move"),
            ),
            Self::QueueArray(size) => MistakeModel::new(
                flaw,
                format!("queue-array-{size}"),
                format!("the queue is an array of {size} entries"),
            ),
            Self::QueueRing(size) => MistakeModel::new(
                flaw,
                format!("queue-ring-{size}"),
                format!("the circular queue holds {size} states and drops any more"),
            ),
            Self::Unsigned { bits } => MistakeModel::new(
                flaw,
                format!("distance-u{bits}"),
                format!("distances are unsigned {bits}-bit integers"),
            ),
            Self::Signed { bits } => MistakeModel::new(
                flaw,
                format!("distance-i{bits}"),
                format!("distances are signed {bits}-bit integers"),
            ),
            Self::Infinity(bound) => MistakeModel::new(
                flaw,
                format!("infinity-{bound}"),
                format!("{bound} stands for an infinite distance"),
            ),
            Self::BoundedByCells => MistakeModel::new(
                flaw,
                "bounded-by-cells",
                "the search gives up after as many moves as the map has cells",
            ),
            Self::CountsStart => {
                MistakeModel::new(flaw, "counts-the-start", "the start is counted as a move")
            }
            Self::FailureWord(word) => MistakeModel::new(
                flaw,
                format!("prints-{}", word.replace('-', "minus-")),
                format!("{word} is printed when there is no route"),
            ),
        }
    }

    fn never_finishes<R: StateSpace>(self, rules: &R, trace: &SearchTrace<R::State>) -> bool {
        let mut visits = trace.visits.iter();
        match self {
            // Such a program queues a state once for each best route to it.
            Self::MarksOnPop => {
                let copies =
                    over_best_routes(rules, trace, 1, |copies, _, _| copies, u64::saturating_add);
                copies.into_iter().fold(0, u64::saturating_add) > EXPLODED_QUEUE
            }
            Self::PausesUnmarked => {
                trace.arrival.is_none() && visits.any(|visit| can_pause_forever(rules, visit.state))
            }
            Self::QueueArray(size) => visits.len() > size,

            _ => false,
        }
    }

    fn output<P: Problem>(self, answer: Option<u32>, cells: usize) -> String {
        match (self, answer) {
            (Self::FailureWord(word), None) => format!("{word}\n"),
            (Self::Signed { bits }, Some(moves)) => {
                format!("{}\n", (moves << (32 - bits)).cast_signed() >> (32 - bits))
            }
            (Self::Unsigned { bits }, Some(moves)) => P::output(Some(moves % (1 << bits))),
            (Self::CountsStart, Some(moves)) => P::output(Some(moves + 1)),
            (Self::Infinity(bound), _) => P::output(answer.filter(|&moves| moves < bound)),
            (Self::BoundedByCells, _) => P::output(answer.filter(|&moves| moves as usize <= cells)),
            _ => P::output(answer),
        }
    }
}

/// Four pauses in a row lead back to the same state, be they turns or waits.
fn can_pause_forever<R: StateSpace>(rules: &R, state: R::State) -> bool {
    let pause = |from, _| {
        let mut paused = None;
        rules.successors(from, |to| {
            if rules.is_pause(from, to) {
                paused = Some(to);
            }
        });
        paused
    };
    (0..4).try_fold(state, pause).is_some()
}

/// What a program with this flaw prints for a valid grid; `None` if it crashes or never ends.
pub(crate) fn run<P: Problem>(flaw: Flaw<P::RuleFlaw>, grid: &Grid) -> Option<String> {
    match flaw {
        Flaw::Rule(flaw) => {
            let rules = P::rules(grid, Some(flaw))?;
            Some(P::output(explore(&rules, VisitOrder::Queue).answer()))
        }
        Flaw::Search(flaw) => {
            let rules = P::rules(grid, None)?;
            let order = match flaw {
                SearchFlaw::DepthFirst => VisitOrder::Stack,
                SearchFlaw::PausesFirst => VisitOrder::PausesFirst,
                SearchFlaw::QueueRing(size) => VisitOrder::Bounded(size),
                _ => VisitOrder::Queue,
            };
            let trace = explore(&rules, order);
            (!flaw.never_finishes(&rules, &trace))
                .then(|| flaw.output::<P>(trace.answer(), grid.tiles.len()))
        }
    }
}

/// Whether a program with this flaw fails on a valid grid that has this answer.
pub(crate) fn fails<P: Problem>(flaw: Flaw<P::RuleFlaw>, grid: &Grid, answer: Option<u32>) -> bool {
    run::<P>(flaw, grid) != Some(P::output(answer))
}
