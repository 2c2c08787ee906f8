//! Guided search.

use countercase_generator::{SearchRequest, Seed, builtins};

use crate::{answer, cells, digest, lines, mistake, on_threads, problem, shows};

fn request(objective: &str, steps: u64, size: Option<u64>) -> SearchRequest {
    let mut request = SearchRequest::default();
    request.objective = objective.to_owned();
    request.seed = Seed(1);
    request.steps = Some(steps);
    request.size = size;
    request
}

#[test]
fn every_objective_improves_on_a_poor_start() {
    let starts = [
        "8/BBBEEE11/11111111/00000000/00000000/00000000/00000000/00000000/00000000",
        "6 6/1 1 1 2/....../....../....../....../....../......",
    ];
    for (problem, start) in builtins().iter().zip(starts) {
        for objective in problem.objectives() {
            let [before, after] = [0, 4000].map(|steps| {
                let mut request = request(objective.name, steps, None);
                request.start = Some(lines(start));
                problem.search(&request).unwrap()
            });
            assert_eq!(before.text, lines(start));
            problem.validate(after.text.as_bytes()).unwrap();
            assert!(after.score > before.score, "{}", objective.name);
        }
    }
}

#[test]
fn scores_measure_what_they_say() {
    let two_turns = "7/0000E00/0000E00/0000E10/0000100/00010B0/00000B0/00000B0";
    // The ghost faces the exit, four cells away, at time 1.
    let one_wait = "2 5/2 5 1 5/3..../####.";
    let scores = [
        ("log", "longest", two_turns, 13),
        ("log", "turns", two_turns, 2),
        ("haunted", "longest", one_wait, 2),
        ("haunted", "waits", one_wait, 1),
        ("haunted", "sight", one_wait, 4),
    ];
    for (name, objective, map, score) in scores {
        let mut request = request(objective, 0, None);
        request.start = Some(lines(map));
        assert_eq!(problem(name).search(&request).unwrap().score, score, "{objective}");
    }
}

/// The stored maps came from longer runs of such searches, and are stale if these change.
#[test]
fn a_search_depends_on_its_request_alone() {
    let searches = [
        ("log", "longest", 50),
        ("log", "frontier", 50),
        ("log", "turns", 50),
        ("haunted", "waits", 16),
        ("haunted", "longest", 200),
    ];
    let run = |(name, objective, size): (&str, &str, u64)| {
        let found = problem(name).search(&request(objective, 20_000 / size, Some(size))).unwrap();
        if objective == "longest" {
            assert_eq!(found.score.to_string(), answer(problem(name), &found.text));
        }
        found.text
    };
    for threads in [1, 3] {
        assert_eq!(digest(on_threads(threads, || searches.map(run))), "8c5a21308a550307");
    }
}

#[test]
fn a_mistake_is_exposed_on_a_small_map_if_possible() {
    for (name, mistaken, most_cells) in [
        ("log", "never-turns-twice", 64),
        ("log", "distance-u8", 2500),
        ("haunted", "never-waits-twice", 64),
    ] {
        let problem = problem(name);
        let found = problem.search(&request(&format!("mistake:{mistaken}"), 20_000, None)).unwrap();
        assert_eq!((found.score, cells(&found.text)), (1, most_cells));
        assert!(shows(problem, mistake(problem, mistaken), &found.text));
    }
    let hopeless = request("mistake:distance-u8", 100, Some(4));
    assert_eq!(problem("log").search(&hopeless).unwrap().score, 0);
}

#[test]
fn an_impossible_search_says_why() {
    let from = |start: &str, size| {
        let mut request = request("longest", 1, size);
        request.start = Some(lines(start));
        request
    };
    let refusals = [
        (
            request("longets", 1, None),
            "(did you mean `longest`?); choose from longest, states, frontier, turns, or mistake:NAME",
        ),
        (request("mistake:never-turn", 1, None), "(did you mean `never-turns`?)"),
        (request("longest", 1, Some(51)), "must be from 4 to 50, but is 51"),
        (from("4/BBB0", None), "the map to start from is not valid: line"),
        (from("4/BBB0/0000/0000/EEE0", Some(9)), "the size cannot be 9"),
    ];
    for (request, expected) in refusals {
        let message = problem("log").search(&request).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}
