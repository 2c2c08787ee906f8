//! The simple graph search that every mistake model runs.

use std::collections::VecDeque;

use super::grid::Pose;

/// The states and moves of one map.
pub(crate) trait StateSpace {
    type State: Copy;

    fn start(&self) -> Self::State;

    fn is_goal(&self, state: Self::State) -> bool;

    /// The size of the visited set.
    fn slots(&self) -> usize;

    /// Where the visited set marks a state reached after `depth` moves.
    fn slot(&self, state: Self::State, depth: u32) -> usize;

    fn successors(&self, state: Self::State, visit: impl FnMut(Self::State));

    fn pose(&self, state: Self::State) -> Pose;

    /// Whether the move keeps the piece's centre where it is: a turn or a wait.
    fn is_pause(&self, from: Self::State, to: Self::State) -> bool;
}

/// The order in which a search takes states from its queue.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum VisitOrder {
    Queue,
    Stack,

    /// A queue that turns states away while it holds this many.
    Bounded(usize),
    /// A queue in which a turn or a wait goes to the front.
    PausesFirst,
}

/// A state as the search first reached it.
#[derive(Clone, Copy)]
pub(crate) struct Visit<S> {
    pub(crate) state: S,
    pub(crate) depth: u32,
}

/// What a search did.
pub(crate) struct SearchTrace<S> {
    /// In the order of discovery.
    pub(crate) visits: Vec<Visit<S>>,
    /// The index of the visit that ended the search.
    pub(crate) arrival: Option<usize>,
}

impl<S> SearchTrace<S> {
    pub(crate) fn answer(&self) -> Option<u32> {
        self.arrival.map(|index| self.visits[index].depth)
    }
}

/// Searches until the goal is taken or no state is left. Each slot is visited once, so it ends
/// quickly whatever the rules.
pub(crate) fn explore<R: StateSpace>(rules: &R, order: VisitOrder) -> SearchTrace<R::State> {
    explore_until(rules, order, |state| rules.is_goal(state))
}

/// Like [`explore`], with another goal test.
pub(super) fn explore_until<R: StateSpace>(
    rules: &R,
    order: VisitOrder,
    is_goal: impl Fn(R::State) -> bool,
) -> SearchTrace<R::State> {
    let state = rules.start();
    let mut is_marked = vec![false; rules.slots()];
    is_marked[rules.slot(state, 0)] = true;
    let mut visits = Vec::with_capacity(is_marked.len());
    visits.push(Visit { state, depth: 0 });
    let mut queue = VecDeque::from([0]);
    let room = match order {
        VisitOrder::Bounded(room) => room,
        _ => usize::MAX,
    };
    while let Some(index) = queue.pop_front() {
        let Visit { state: from, depth } = visits[index];
        if is_goal(from) {
            return SearchTrace { visits, arrival: Some(index) };
        }
        let depth = depth + 1;
        rules.successors(
            from,
            #[inline(always)]
            |state| {
                let is_marked = &mut is_marked[rules.slot(state, depth)];
                if *is_marked || queue.len() >= room {
                    return;
                }
                *is_marked = true;
                match order {
                    VisitOrder::Stack => queue.push_front(visits.len()),
                    VisitOrder::PausesFirst if rules.is_pause(from, state) => {
                        queue.push_front(visits.len())
                    }
                    _ => queue.push_back(visits.len()),
                }
                visits.push(Visit { state, depth });
            },
        );
    }
    SearchTrace { visits, arrival: None }
}

/// The depth at which a state was first reached, and the value of the best routes to it.
#[derive(Clone, Copy)]
struct Carried<T> {
    depth: u32,
    value: T,
}

/// Carries a value along every best route to every visit of a breadth-first trace. `extend` gives
/// the value after one more move, and `merge` joins those of two routes.
pub(crate) fn over_best_routes<R: StateSpace, T: Copy>(
    rules: &R,
    trace: &SearchTrace<R::State>,
    at_start: T,
    extend: impl Fn(T, R::State, R::State) -> T,
    merge: impl Fn(T, T) -> T,
) -> Vec<T> {
    let mut slots = vec![None; rules.slots()];
    let value_of = |&Visit { state, depth }: &Visit<R::State>| {
        let value =
            slots[rules.slot(state, depth)].get_or_insert(Carried { depth, value: at_start }).value;
        rules.successors(state, |next| {
            let extended = extend(value, state, next);
            match &mut slots[rules.slot(next, depth + 1)] {
                Some(known) if known.depth > depth => known.value = merge(known.value, extended),
                Some(_) => {}
                unreached => *unreached = Some(Carried { depth: depth + 1, value: extended }),
            }
        });
        value
    };
    trace.visits.iter().map(value_of).collect()
}
