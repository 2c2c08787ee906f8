//! What the standard suites promise.

use std::collections::{HashMap, HashSet};

use countercase_generator::{NamedInput, Seed, builtins};

use crate::{SUITES, answer, cells, digest, on_threads, shows};

fn digest_of(suite: &[NamedInput]) -> String {
    digest(suite.iter().flat_map(|case| [&case.name, &case.text]))
}

#[test]
fn suites_are_the_same_bytes_on_any_machine_and_thread_count() {
    for ((problem, suite), golden) in SUITES.iter().zip(["cc03620888dc92fa", "142b5920d75bd2f5"]) {
        assert_eq!(digest_of(suite), golden);
        assert_eq!(digest_of(&on_threads(5, || problem.suite(Seed::default())).unwrap()), golden);
    }
}

#[test]
fn cases_are_valid_distinct_and_few_whatever_the_seed() {
    for (problem, committed) in SUITES.iter() {
        let other = problem.suite(Seed(7)).unwrap();
        assert_ne!(digest_of(&other), digest_of(committed));
        for suite in [committed, &other] {
            assert!(suite.len() <= 150);
            assert!(suite.iter().map(|case| case.text.len()).sum::<usize>() <= 3_000_000);
            let names: HashSet<_> = suite.iter().map(|case| &case.name).collect();
            let texts: HashSet<_> = suite.iter().map(|case| &case.text).collect();
            assert_eq!((names.len(), texts.len()), (suite.len(), suite.len()));
            for case in suite {
                problem.validate(case.text.as_bytes()).unwrap();
                let folder = case.name.rsplit_once('/').unwrap().0;
                assert!(["sample", "secret"].contains(&folder), "{}", case.name);
            }
        }
    }
}

#[test]
fn suites_begin_with_the_samples() {
    for ((problem, suite), answers) in SUITES.iter().zip([&["9", "0"][..], &["12", "15", "GG"]]) {
        let samples = suite.iter().take_while(|case| case.name.starts_with("sample/"));
        assert_eq!(Vec::from_iter(samples.map(|case| answer(*problem, &case.text))), answers);
    }
}

#[test]
fn every_mistake_is_caught_by_two_cases() {
    for (problem, suite) in SUITES.iter() {
        let mut smallest_first: Vec<_> = suite.iter().map(|case| &case.text).collect();
        smallest_first.sort_by_key(|input| cells(input));
        for (index, mistake) in problem.mistakes().iter().enumerate() {
            let mut catching = smallest_first.iter().filter(|input| shows(*problem, index, input));
            assert!(catching.nth(1).is_some(), "{}", mistake.name);
        }
    }
}

#[test]
fn answers_are_varied_and_reach_the_extremes() {
    for ((problem, suite), longest) in SUITES.iter().zip([2_000, 52_000]) {
        let mut counts = HashMap::new();
        for case in suite {
            *counts.entry(answer(*problem, &case.text)).or_insert(0) += 1;
        }
        assert!(counts.values().all(|count| count * 4 <= suite.len()), "{counts:?}");
        assert!(
            counts.keys().filter_map(|answer| answer.parse::<u32>().ok()).max() >= Some(longest)
        );
    }
}

#[test]
fn each_problem_has_its_package_files() {
    for problem in builtins() {
        let files = problem.package_files();
        assert_eq!(files.len(), 6);
        let statement = files.iter().find(|file| file.path == "statement/problem.en.tex").unwrap();
        assert!(statement.text.contains(problem.facts().alias));
    }
}
