//! The second edition of the default suite.

use std::collections::BTreeSet;

use countercase_generator::{BoundsReached, Inputs, NamedInput, Seed};

use crate::{CONSTRUCTS, rows, sample, spec};

fn suite(source: &str, accepts: fn(&str) -> bool) -> Vec<NamedInput> {
    let samples = [sample(&spec(source), "random", spec(source).largest_size().min(3), 0)];
    spec(source).second_suite(Seed(0), &samples, &|input| Some(accepts(input))).unwrap()
}

/// If the hash changes, so does the data of every problem folder that has this edition.
#[test]
fn it_reaches_every_bound_without_repeating_itself_and_keeps_its_bytes() {
    let mut hasher = blake3::Hasher::new();
    for source in [4, 6, 9, 10, 11, 16, 17, 32, 37].map(|place| CONSTRUCTS[place]) {
        // Refusing a few brings in the cases that are changed from others.
        let (spec, suite) =
            (spec(source), suite(source, |input| input.len() % 7 != 0 || input.len() > 99));
        let mut reached = BoundsReached::default();
        for case in &suite {
            reached.merge(&spec.bounds_reached(case.text.as_bytes()).unwrap());
            hasher.update(case.name.as_bytes()).update(case.text.as_bytes());
        }
        assert_eq!(spec.unreached(&reached), [""; 0], "{source}");
        assert_eq!(BTreeSet::from_iter(suite.iter().map(|case| &case.name)).len(), suite.len());
        assert_eq!(BTreeSet::from_iter(suite.iter().map(|case| &case.text)).len(), suite.len());
        assert!(suite.len() > 170, "{source}");
    }
    assert_eq!(&hasher.finalize().to_hex()[..16], "5542c5f6fead04e8");
}

#[test]
fn a_strict_validator_still_gets_many_cases_and_a_long_one() {
    let has_only_sevens =
        |input: &str| rows(input)[1].iter().all(|value| value % 7 == 1) && input.len() > 6;
    let suite = suite("n in 1..5000\na[n] in 1..1e9", has_only_sevens);
    assert!(
        suite.len() > 100 && suite.iter().all(|case| has_only_sevens(&case.text)),
        "{}",
        suite.len()
    );
    assert!(
        suite.iter().any(|case| case.name.contains("grown") && case.text.starts_with("5000\n"))
    );
}

#[test]
fn it_is_short_if_there_are_few_inputs_and_refused_if_the_validator_leaves_few() {
    assert_eq!(suite("n in 1..5", |_| true).len(), 5);
    assert_eq!(suite("n in 1..5", |input| input == "3\n").len(), 1);
    let starved =
        spec("a, b in 1..1e9").second_suite(Seed(0), &[], &|input| Some(input == "1 1\n"));
    assert!(
        starved
            .unwrap_err()
            .to_string()
            .starts_with("the default suite cannot be filled: the validator accepts 1 of ")
    );
}

#[test]
fn a_sample_gives_a_start_where_the_validator_accepts_no_fresh_input() {
    let spec = spec("a, b in 1..1e9");
    let accepts = |input: &str| Some(input.starts_with("271828182 "));
    assert!(spec.second_suite(Seed(0), &[], &accepts).is_err());
    assert!(spec.second_suite(Seed(0), &["271828182 5\n".into()], &accepts).unwrap().len() > 50);
}
