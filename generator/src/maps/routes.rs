//! Facts about the best routes of a map that the fast solver does not report.

use super::explore::{StateSpace, Visit, VisitOrder, explore, explore_until, over_best_routes};
use super::grid::{Grid, Pose};
use super::problem::Problem;

/// The turns or waits that no best route can do without; `None` if there is no route.
pub(crate) fn fewest_pauses<P: Problem>(grid: &Grid) -> Option<u32> {
    let rules = P::rules(grid, None)?;
    let trace = explore(&rules, VisitOrder::Queue);
    let arrival = trace.arrival?;
    let count = |pauses, from, to| pauses + u32::from(rules.is_pause(from, to));
    Some(over_best_routes(&rules, &trace, 0, count, u32::min)[arrival])
}

/// Every pose that could be the goal, with the depth at which a search in this order first reaches
/// it. The start must already be clear.
pub(crate) fn first_arrivals<P: Problem>(grid: &Grid, order: VisitOrder) -> Vec<Visit<Pose>> {
    let Some(rules) = P::rules(grid, None) else {
        return Vec::new();
    };
    // A pose comes up again at later times, and only its first visit counts.
    let mut seen_orientations = vec![0_u8; grid.tiles.len()];
    let first = |Visit { state, depth }| {
        let pose = rules.pose(state);
        let orientation_bit =
            1 << P::GEOMETRY.radii.iter().position(|&radius| radius == pose.radius)?;
        let known = &mut seen_orientations[grid.offset(pose.centre)];
        let is_first = *known & orientation_bit == 0;
        *known |= orientation_bit;
        (is_first && !pose.overlaps(grid.start)).then_some(Visit { state: pose, depth })
    };
    explore_until(&rules, order, |_| false).visits.into_iter().filter_map(first).collect()
}
