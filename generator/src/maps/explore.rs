//! The one plain search under every mistake model.

use std::collections::VecDeque;

use super::{Pose, Problem, Sketch};

/// The states and moves of one map.
pub(crate) trait Rules {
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
    fn is_pause(&self, from: Self::State, to: Self::State) -> bool {
        self.pose(from).centre == self.pose(to).centre
    }
}

/// Which waiting state a search takes next, and when it ends.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Order {
    Queue,
    Stack,
    /// A queue that goes on past the goal.
    Flood,
}

/// A state as the search first reached it.
#[derive(Clone, Copy)]
pub(crate) struct Visit<S> {
    pub(crate) state: S,
    pub(crate) depth: u32,
    /// The visits that a search would make here if it marked states only on taking them.
    pub(crate) copies: u32,
}

/// What a search did.
pub(crate) struct Trace<S> {
    /// In the order of discovery.
    pub(crate) visits: Vec<Visit<S>>,
    /// The index of the visit that ended the search.
    pub(crate) arrival: Option<usize>,
    /// The most states that waited at once.
    pub(crate) longest_queue: usize,
}

impl<S> Trace<S> {
    pub(crate) fn answer(&self) -> Option<u32> {
        self.arrival.map(|index| self.visits[index].depth)
    }
}

/// A move from one depth to the next, between two indices of [`Trace::visits`].
struct Link {
    from: usize,
    to: usize,
}

/// Searches until the goal is taken or no state is left. Each slot is visited once, so it ends
/// quickly whatever the rules.
pub(crate) fn explore<R: Rules>(rules: &R, order: Order) -> Trace<R::State> {
    explore_links(rules, order, |_| {})
}

fn explore_links<R: Rules>(
    rules: &R,
    order: Order,
    mut on_link: impl FnMut(Link),
) -> Trace<R::State> {
    let state = rules.start();
    let mut visits = Vec::with_capacity(rules.slots());
    visits.push(Visit {
        state,
        depth: 0,
        copies: 1,
    });
    // A slot holds the number of its visit, counted from 1.
    let mut marks = vec![0_u32; rules.slots()];
    marks[rules.slot(state, 0)] = 1;
    let mut waiting = VecDeque::from([0]);
    let mut longest_queue = 1;
    let arrival = loop {
        let taken = match order {
            Order::Stack => waiting.pop_back(),
            Order::Queue | Order::Flood => waiting.pop_front(),
        };
        let Some(from) = taken else { break None };
        let Visit {
            state,
            depth,
            copies,
        } = visits[from];
        if order != Order::Flood && rules.is_goal(state) {
            break Some(from);
        }
        let depth = depth + 1;
        rules.successors(state, |state| {
            let mark = &mut marks[rules.slot(state, depth)];
            if *mark == 0 {
                waiting.push_back(visits.len());
                visits.push(Visit {
                    state,
                    depth,
                    copies: 0,
                });
                *mark = visits.len() as u32;
            }
            let to = *mark as usize - 1;
            if visits[to].depth == depth {
                visits[to].copies = visits[to].copies.saturating_add(copies);
                on_link(Link { from, to });
            }
        });
        longest_queue = longest_queue.max(waiting.len());
    };
    Trace {
        visits,
        arrival,
        longest_queue,
    }
}

/// The turns or waits that no best route can do without; `None` if there is no route.
pub(crate) fn fewest_pauses<P: Problem>(sketch: &Sketch) -> Option<u32> {
    let rules = P::rules(sketch, None)?;
    let mut links = Vec::new();
    let trace = explore_links(&rules, Order::Queue, |link| links.push(link));
    let mut pauses = vec![u32::MAX; trace.visits.len()];
    pauses[0] = 0;
    for Link { from, to } in links {
        let is_pause = rules.is_pause(trace.visits[from].state, trace.visits[to].state);
        pauses[to] = pauses[to].min(pauses[from] + u32::from(is_pause));
    }
    Some(pauses[trace.arrival?])
}

/// The place for a goal that takes the most moves to reach, on a settled sketch.
pub(crate) fn farthest<P: Problem>(sketch: &Sketch) -> Option<Visit<Pose>> {
    let rules = P::rules(sketch, None)?;
    // A pose comes up again at later times, and only its first visit counts.
    let mut known = vec![0_u8; sketch.tiles.len()];
    let mut farthest = None;
    for Visit {
        state,
        depth,
        copies,
    } in explore(&rules, Order::Flood).visits
    {
        let pose = rules.pose(state);
        let lie = 1
            << P::GEOMETRY
                .reaches
                .iter()
                .position(|&reach| reach == pose.reach)?;
        let lies = &mut known[sketch.offset(pose.centre)];
        if *lies & lie == 0 && !pose.overlaps(sketch.start) {
            farthest = Some(Visit {
                state: pose,
                depth,
                copies,
            });
        }
        *lies |= lie;
    }
    farthest
}
