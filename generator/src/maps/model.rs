//! Mistake models: a flaw in a problem's rules, or one in the search that any problem can have.

use super::explore::{Order, Rules, Trace, explore, over_best_routes};
use super::problem::Problem;
use super::sketch::Sketch;
use crate::builtin::Mistake;

/// With more queue entries than this, a program is out of memory or time.
const EXPLODED_QUEUE: u64 = 50_000_000;

/// A problem with a list of mistake models.
pub(crate) trait HasMistakes: Problem {
    fn models() -> Vec<Model<Self::Flaw>>;
}

/// A named wrong program.
pub(crate) struct Model<F> {
    pub(crate) mistake: Mistake,
    pub(crate) slip: Slip<F>,
}

impl<F> Model<F> {
    pub(crate) fn new(slip: Slip<F>, name: impl Into<String>, about: impl Into<String>) -> Self {
        let (name, about) = (name.into(), about.into());
        Self { mistake: Mistake { name, about }, slip }
    }

    /// A program that has the rules wrong.
    pub(crate) fn rule(flaw: F, name: impl Into<String>, about: impl Into<String>) -> Self {
        Self::new(Slip::Rule(flaw), name, about)
    }
}

/// Where a program goes wrong.
#[derive(Clone, Copy)]
pub(crate) enum Slip<F> {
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
    pub(crate) fn model<F>(self, pause: &str) -> Model<F> {
        let slip = Slip::Search(self);
        match self {
            Self::DepthFirst => Model::new(
                slip,
                "depth-first",
                "the first route that a depth-first search finds is taken for the best",
            ),
            Self::MarksOnPop => Model::new(
                slip,
                "marks-on-pop",
                "states are marked when they leave the queue, which then explodes",
            ),
            Self::PausesUnmarked => Model::new(
                slip,
                format!("endless-{pause}ing"),
                format!("a {pause} skips the visited set, so a search with no route never ends"),
            ),
            Self::PausesFirst => Model::new(
                slip,
                format!("{pause}s-jump-the-queue"),
                format!("a {pause} goes to the front of the queue, though it costs a move"),
            ),
            Self::QueueArray(size) => Model::new(
                slip,
                format!("queue-array-{size}"),
                format!("the queue is an array of {size} entries"),
            ),
            Self::QueueRing(size) => Model::new(
                slip,
                format!("queue-ring-{size}"),
                format!("the circular queue holds {size} states and drops any more"),
            ),
            Self::Unsigned { bits } => Model::new(
                slip,
                format!("distance-u{bits}"),
                format!("distances are unsigned {bits}-bit integers"),
            ),
            Self::Signed { bits } => Model::new(
                slip,
                format!("distance-i{bits}"),
                format!("distances are signed {bits}-bit integers"),
            ),
            Self::Infinity(bound) => Model::new(
                slip,
                format!("infinity-{bound}"),
                format!("{bound} stands for an infinite distance"),
            ),
            Self::BoundedByCells => Model::new(
                slip,
                "bounded-by-cells",
                "the search gives up after as many moves as the map has cells",
            ),
            Self::CountsStart => {
                Model::new(slip, "counts-the-start", "the start is counted as a move")
            }
            Self::FailureWord(word) => Model::new(
                slip,
                format!("prints-{}", word.replace('-', "minus-")),
                format!("{word} is printed when there is no route"),
            ),
        }
    }

    fn never_finishes<R: Rules>(self, rules: &R, trace: &Trace<R::State>) -> bool {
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
fn can_pause_forever<R: Rules>(rules: &R, state: R::State) -> bool {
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

/// What a program with this slip prints for a valid sketch; `None` if it crashes or never ends.
pub(crate) fn run<P: Problem>(slip: Slip<P::Flaw>, sketch: &Sketch) -> Option<String> {
    match slip {
        Slip::Rule(flaw) => {
            let rules = P::rules(sketch, Some(flaw))?;
            Some(P::output(explore(&rules, Order::Queue).answer()))
        }
        Slip::Search(flaw) => {
            let rules = P::rules(sketch, None)?;
            let order = match flaw {
                SearchFlaw::DepthFirst => Order::Stack,
                SearchFlaw::PausesFirst => Order::PausesFirst,
                SearchFlaw::QueueRing(size) => Order::Bounded(size),
                _ => Order::Queue,
            };
            let trace = explore(&rules, order);
            (!flaw.never_finishes(&rules, &trace))
                .then(|| flaw.output::<P>(trace.answer(), sketch.tiles.len()))
        }
    }
}

/// Whether a program with this slip fails on a valid sketch that has this answer.
pub(crate) fn fails<P: Problem>(slip: Slip<P::Flaw>, sketch: &Sketch, answer: Option<u32>) -> bool {
    run::<P>(slip, sketch) != Some(P::output(answer))
}
