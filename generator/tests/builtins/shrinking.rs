//! Finding a mistake by stress and shrinking the counterexample, within a budget of runs.

use countercase_generator::{Builtin, Judge, Probe, Seed, builtins};

use crate::{SUITES, cells, mistake, problem, shows};

/// The runs that a compiled submission gets in two seconds.
const FAST_BUDGET: usize = 3000;

/// The same for one in Java or Python.
const SLOW_BUDGET: usize = 150;

/// The models that need more than 64 cells, going by a capacity or a count in their names.
fn needs_a_large_map(name: &str) -> bool {
    let kinds = [
        "queue-",
        "distance-",
        "infinity-",
        "visited-key-",
        "sight-range-100",
        "sight-range-198",
        "ghost-list",
    ];
    let others = [
        "one-digit-size",
        "array-one-short",
        "rows-of-32-bits",
        "turns-in-four-bits",
        "coordinates-i8",
    ];
    kinds.iter().chain(&others).any(|kind| name.starts_with(kind))
}

/// Runs a mistake model in place of a submission.
struct ModelJudge {
    problem: &'static dyn Builtin,
    mistake: usize,
    runs_left: usize,
    has_stopped: bool,
}

impl Judge for ModelJudge {
    fn first_failing(&mut self, candidates: &[String]) -> Probe {
        assert!(!self.has_stopped, "asked again after time was up");
        for (index, candidate) in candidates.iter().enumerate() {
            self.problem.validate(candidate.as_bytes()).unwrap();
            if self.runs_left == 0 {
                self.has_stopped = true;
                return Probe::Stop;
            }
            self.runs_left -= 1;
            if shows(self.problem, self.mistake, candidate) {
                return Probe::Fails(index);
            }
        }
        Probe::AllPass
    }
}

fn shrunk(problem: &'static dyn Builtin, mistake: usize, input: &str, runs: usize) -> String {
    let mut judge = ModelJudge { problem, mistake, runs_left: runs, has_stopped: false };
    let small = problem.shrink(input, Seed(1), &mut judge);
    assert!(shows(problem, mistake, &small), "{small}");
    small
}

#[test]
fn every_mistake_of_small_maps_is_found_and_shrunk_in_time() {
    for &problem in builtins() {
        let mut stream = Vec::new();
        for (index, mistake) in problem.mistakes().iter().enumerate() {
            // An exploding queue shows on so few maps this small that shrinking often stops above.
            if needs_a_large_map(&mistake.name) || mistake.name == "marks-on-pop" {
                continue;
            }
            let found = (0..FAST_BUDGET).find(|&run| {
                if run == stream.len() {
                    stream.push(problem.stress_input(Seed(1), run as u64, u64::MAX).unwrap().text);
                }
                shows(problem, index, &stream[run])
            });
            let found = found.unwrap_or_else(|| panic!("{} was not found", mistake.name));
            let small = shrunk(problem, index, &stream[found], FAST_BUDGET);
            assert!(cells(&small) <= 64, "{}\n{small}", mistake.name);
        }
    }
}

/// The largest case of the suite that shows the mistake.
fn largest_failure(name: &str, mistaken: &str) -> (usize, &'static str) {
    let (problem, suite) = SUITES.iter().find(|(problem, _)| problem.facts().name == name).unwrap();
    let index = mistake(*problem, mistaken);
    let mut inputs: Vec<_> = suite.iter().map(|case| &*case.text).collect();
    inputs.sort_by_key(|input| cells(input));
    let input = inputs.into_iter().rfind(|input| shows(*problem, index, input)).unwrap();
    assert!(cells(input) >= 900, "{mistaken}");
    (index, input)
}

#[test]
fn published_mistakes_shrink_from_large_maps_to_no_more_than_their_known_inputs() {
    let known = [
        ("log", "goal-ignores-orientation", 16),
        ("log", "row-zero-is-unset", 16),
        ("log", "visited-ignores-orientation", 25),
        ("log", "never-turns-twice", 49),
        ("haunted", "visited-ignores-time", 8),
    ];
    for (name, mistaken, known_cells) in known {
        let (index, input) = largest_failure(name, mistaken);
        let small = shrunk(problem(name), index, input, FAST_BUDGET);
        assert!(cells(&small) <= known_cells, "{mistaken}\n{small}");
        assert_eq!(small, shrunk(problem(name), index, input, FAST_BUDGET));
    }
}

#[test]
fn a_slow_submission_still_gets_a_small_map() {
    for (name, mistaken) in [
        ("log", "turn-ignores-corners"),
        ("haunted", "sight-through-walls"),
        ("haunted", "unseen-while-waiting"),
    ] {
        let (index, input) = largest_failure(name, mistaken);
        assert!(cells(&shrunk(problem(name), index, input, SLOW_BUDGET)) <= 64, "{mistaken}");
        assert_eq!(shrunk(problem(name), index, input, 0), input);
    }
}

#[test]
fn a_failure_that_needs_a_large_map_keeps_its_size_and_loses_its_trees() {
    let (index, input) = largest_failure("log", "one-digit-size");
    let small = shrunk(problem("log"), index, input, FAST_BUDGET);
    assert_eq!(
        (cells(&small), small.matches('1').count()),
        (100, 1),
        "only the size holds a 1:\n{small}"
    );
}
