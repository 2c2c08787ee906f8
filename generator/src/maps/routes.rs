//! Facts about the best routes of a map that the fast solver does not report.

use super::explore::{Order, Rules, Visit, explore, explore_until, over_best_routes};
use super::problem::Problem;
use super::sketch::{Pose, Sketch};

/// The turns or waits that no best route can do without; `None` if there is no route.
pub(crate) fn fewest_pauses<P: Problem>(sketch: &Sketch) -> Option<u32> {
    let rules = P::rules(sketch, None)?;
    let trace = explore(&rules, Order::Queue);
    let arrival = trace.arrival?;
    let count = |pauses, from, to| pauses + u32::from(rules.is_pause(from, to));
    Some(over_best_routes(&rules, &trace, 0, count, u32::min)[arrival])
}

/// Every place for a goal on a settled sketch, as a search that never stops first reaches it.
pub(crate) fn first_arrivals<P: Problem>(sketch: &Sketch, order: Order) -> Vec<Visit<Pose>> {
    let Some(rules) = P::rules(sketch, None) else {
        return Vec::new();
    };
    // A pose comes up again at later times, and only its first visit counts.
    let mut known_lies = vec![0_u8; sketch.tiles.len()];
    let first = |Visit { state, depth }| {
        let pose = rules.pose(state);
        let lie = 1 << P::GEOMETRY.reaches.iter().position(|&reach| reach == pose.reach)?;
        let known = &mut known_lies[sketch.offset(pose.centre)];
        let is_first = *known & lie == 0;
        *known |= lie;
        (is_first && !pose.overlaps(sketch.start)).then_some(Visit { state: pose, depth })
    };
    explore_until(&rules, order, |_| false).visits.into_iter().filter_map(first).collect()
}
