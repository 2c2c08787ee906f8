//! The mistake models.

use std::collections::HashSet;

use countercase_generator::{Seed, builtins};

use crate::{answer, lines, mistake, problem};

#[test]
fn models_of_published_solutions_match_their_output() {
    let published = [
        ("log", "goal-ignores-orientation", "4/0E00/0E00/0E00/BBB0", "3", "2"),
        ("log", "row-zero-is-unset", "4/0EEE/BBB0/0000/0000", "2", "3"),
        ("log", "start-misread-when-touching", "4/00EB/00EB/00EB/0000", "1", "3"),
        ("log", "visited-ignores-orientation", "5/00000/0E000/1E000/0E000/00BBB", "5", "7"),
        ("log", "lengthwise-down-checks-wrong-cell", "4/B100/BEEE/B000/1000", "0", "5"),
        (
            "log",
            "never-turns-twice",
            "7/0000E00/0000E00/0000E10/0000100/00010B0/00000B0/00000B0",
            "13",
            "0",
        ),
        ("haunted", "visited-ignores-time", "2 4/1 2 1 4/..#./2...", "6", "GG"),
    ];
    for (name, mistaken, input, right, wrong) in published {
        let (problem, input) = (problem(name), lines(input));
        assert_eq!(answer(problem, &input), right);
        let output = problem.solve_mistaken(mistake(problem, mistaken), input.as_bytes());
        assert_eq!(output.unwrap(), Some(lines(wrong)), "{mistaken}");
    }
}

#[test]
fn a_program_that_would_not_finish_prints_nothing() {
    let open = format!("30/BBB{0}/{1}{0}EEE", "0".repeat(27), ("0".repeat(30) + "/").repeat(28));
    for (name, mistaken, input) in
        [("log", "marks-on-pop", &*open), ("haunted", "endless-waiting", "2 2/1 1 2 2/.#/#.")]
    {
        let problem = problem(name);
        assert_eq!(
            problem.solve_mistaken(mistake(problem, mistaken), lines(input).as_bytes()),
            Ok(None)
        );
    }
}

#[test]
fn mistakes_are_many_and_uniquely_named() {
    for problem in builtins() {
        let names: HashSet<_> = problem.mistakes().iter().map(|mistake| &mistake.name).collect();
        let abouts: HashSet<_> = problem.mistakes().iter().map(|mistake| &mistake.about).collect();
        assert!(names.len() >= 45);
        assert_eq!(
            (names.len(), abouts.len()),
            (problem.mistakes().len(), problem.mistakes().len())
        );
    }
}

/// A capacity is out of reach on a small map, so such a model must agree with the fast solver
/// there. That checks the plain search and the rules under every model.
#[test]
fn every_model_finishes_and_the_unflawed_rules_agree_with_the_solver() {
    for problem in builtins() {
        let unflawed = mistake(*problem, "array-one-short");
        for index in 0..500 {
            let input = problem.stress_input(Seed(4), index, 12).unwrap().text;
            let run = |mistake| problem.solve_mistaken(mistake, input.as_bytes()).unwrap();
            let outputs: Vec<_> = (0..problem.mistakes().len()).map(run).collect();
            assert_eq!(outputs[unflawed], problem.solve(input.as_bytes()).ok(), "{input}");
        }
    }
}
