//! Times the fast search beside a tuned scalar one, family by family, and prints Markdown tables.
//!
//! Arguments narrow it to the rows whose `problem/family` contains one of them:
//! `cargo bench -p countercase-solver -- haunted/snake`.

mod maps;
mod scalar;

use std::fmt::Display;
use std::hint::black_box;
use std::time::{Duration, Instant};

use countercase_solver::{haunted, log};
use maps::{Batch, Problem};
use scalar::{BRANCH_FREE, BRANCHING, HauntedMap, HauntedSearch, LogMap, LogSearch};

/// The time spent on each row of a table.
const BUDGET: Duration = Duration::from_millis(600);

/// The branching and the branch-free scalar search, then the portable and the fast one.
const IMPLEMENTATIONS: usize = 4;

/// The mean time that each implementation takes on a map, in microseconds.
type Times = [f64; IMPLEMENTATIONS];

/// Solves the map with this index in the batch.
type Implementation<'a> = &'a mut dyn FnMut(usize) -> Option<u32>;

/// The implementations take turns at the whole batch, so all meet the same noise, and no branch
/// predictor can learn one map. Noise only adds time, so each keeps its fastest turn.
fn compare_times(maps: usize, mut implementations: [Implementation<'_>; IMPLEMENTATIONS]) -> Times {
    for map in 0..maps {
        let answers = implementations.each_mut().map(|solve| solve(map));
        assert_eq!(answers, [answers[0]; IMPLEMENTATIONS], "the searches disagree on map {map}");
    }
    let mut fastest = [Duration::MAX; IMPLEMENTATIONS];
    let deadline = Instant::now() + BUDGET;
    while Instant::now() < deadline {
        for (solve, fastest) in implementations.iter_mut().zip(&mut fastest) {
            let start = Instant::now();
            (0..maps).for_each(|map| _ = black_box(solve(black_box(map))));
            *fastest = start.elapsed().min(*fastest);
        }
    }
    fastest.map(|time| time.as_secs_f64() * 1e6 / maps as f64)
}

fn time_log(maps: &[log::Map]) -> Times {
    let flat: Vec<_> = maps.iter().map(LogMap::new).collect();
    let (mut fast, mut portable) = (log::Solver::new(), log::Solver::portable());
    let (mut branching, mut branch_free) = (LogSearch::new(), LogSearch::new());
    compare_times(
        maps.len(),
        [
            &mut |map| branching.solve::<BRANCHING>(&flat[map]),
            &mut |map| branch_free.solve::<BRANCH_FREE>(&flat[map]),
            &mut |map| portable.solve(&maps[map]),
            &mut |map| fast.solve(&maps[map]),
        ],
    )
}

fn time_haunted(maps: &[haunted::Map]) -> Times {
    let flat: Vec<_> = maps.iter().map(HauntedMap::new).collect();
    let (mut fast, mut portable) = (haunted::Solver::new(), haunted::Solver::portable());
    let (mut branching, mut branch_free) = (HauntedSearch::new(), HauntedSearch::new());
    compare_times(
        maps.len(),
        [
            &mut |map| branching.solve::<BRANCHING>(&flat[map]),
            &mut |map| branch_free.solve::<BRANCH_FREE>(&flat[map]),
            &mut |map| portable.solve(&maps[map]),
            &mut |map| fast.solve(&maps[map]),
        ],
    )
}

fn print_table<Map: Clone + Display>(
    problem: &Problem<Map>,
    compare_times: fn(&[Map]) -> Times,
    filters: &[String],
) {
    println!("\n### {}\n", problem.name);
    println!(
        "| Family | Maps | Scalar, branching | Scalar, branch-free | Portable | Fast \
         | Portable ratio | Fast ratio |"
    );
    println!("|---|--:|--:|--:|--:|--:|--:|--:|");
    let is_wanted = |name: &str| {
        let path = format!("{}/{name}", problem.name);
        filters.is_empty() || filters.iter().any(|filter| path.contains(filter))
    };
    for Batch { name, maps } in problem.batches(is_wanted) {
        let times @ [branching, branch_free, portable, fast] = compare_times(&maps);
        let [portable, fast] = [portable, fast].map(|time| branching.min(branch_free) / time);

        let times = times.map(|time| format!("{time:.2}")).join(" | ");
        let count = maps.len();
        println!("| {name} | {count} | {times} | {portable:.2}× | {fast:.2}× |");
    }
}

fn main() {
    let arguments = std::env::args().skip(1);
    let filters: Vec<_> = arguments.filter(|word| !word.starts_with('-')).collect();
    println!("Microseconds a map. A ratio sets a search against the better scalar one.");
    print_table(&maps::LOG, time_log, &filters);
    print_table(&maps::HAUNTED, time_haunted, &filters);
}
