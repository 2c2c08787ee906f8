//! Tests of the public API, in one binary.

mod haunted;
mod log;
mod reading;

use std::collections::HashSet;
use std::hash::Hash;

use countercase_solver::Survey;
use proptest::test_runner::{Config, RngSeed};

/// An input written on one line, with `/` for each line break.
fn text(line: &str) -> String {
    line.replace('/', "\n") + "\n"
}

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1938), failure_persistence: None, ..Config::default() }
}

/// Checks a survey's figures against levels that are spelled out as sets.
fn assert_counts<State: Copy + Eq + Hash>(
    survey: Survey,
    start: State,
    successors: impl Fn(State) -> Vec<State>,
) {
    let mut reached = HashSet::from([start]);
    let (mut level, mut widest) = (vec![start], 1);
    for _ in 0..survey.answer.unwrap_or(u32::MAX) {
        let next = level.into_iter().flat_map(&successors);
        level = next.filter(|&state| reached.insert(state)).collect();
        widest = widest.max(level.len());
        if level.is_empty() {
            break;
        }
    }
    assert_eq!(survey.states as usize, reached.len());
    assert_eq!(survey.widest_frontier as usize, widest);
}
