//! The shrinker that knows no spec. Here a spec only plays the external validator.

use countercase_generator::{Inputs, shrink_text};

use crate::{ARRAY, GRID, PredicateJudge, TESTS, TREE, rows, sample, spec};

fn shrunk(source: &str, size: u64, fails: fn(&str) -> bool) -> String {
    let spec = spec(source);
    let mut samples = (0..20).map(|seed| sample(&spec, "random", size, seed));
    let input = samples.find(|input| fails(input)).unwrap();
    let is_counterexample = |text: &str| spec.validate(text.as_bytes()).is_ok() && fails(text);
    let shrunk = shrink_text(&input, &mut PredicateJudge::new(2_000, is_counterexample));
    assert!(is_counterexample(&shrunk));
    shrunk
}

#[test]
fn a_count_is_lowered_with_its_tokens() {
    let large = |input: &str| rows(input)[1].iter().any(|&value| value >= 900_000_000);
    assert_eq!(shrunk(ARRAY, 2_000, large), "1 1\n900000000\n");
}

#[test]
fn parallel_arrays_are_cut_together() {
    let fails = |input: &str| (rows(input)[1].iter().zip(&rows(input)[2])).any(|(a, b)| a - b > 50);
    assert_eq!(shrunk("n in 1..500\na[n] in 0..99\nb[n] in 0..99", 200, fails), "1\n51\n0\n");
    let source = "k in 1..500, a[k] in 0..99";
    assert_eq!(shrunk(source, 200, |input| rows(input)[0][1..].contains(&77)), "1 77\n");
}

#[test]
fn a_count_is_lowered_with_its_lines() {
    let source = "n, q in 1..500\na[n] in 1..99\nrepeat q: l in 1..n, r in l..n";
    let fails = |input: &str| rows(input)[2..].iter().any(|query| query[1] - query[0] >= 2);
    assert_eq!(shrunk(source, 100, fails), "3 1\n1 1 1\n1 3\n");
    let fails = |input: &str| rows(input)[1..].iter().flatten().any(|&value| value > 900_000_000);
    assert_eq!(shrunk(TESTS, 20, fails), "1\n1\n900000001\n");
}

#[test]
fn a_tree_is_cut_down() {
    let fails = |input: &str| rows(input)[1..].iter().any(|edge| edge[2] > 900_000_000);
    let shrunk = shrunk(TREE, 60, fails);
    assert!(shrunk.starts_with("2\n") && shrunk.ends_with(" 900000001\n"), "{shrunk}");
}

#[test]
fn a_graph_loses_its_edges_and_then_its_vertices() {
    let source = "n, m in 1..1e5\ngraph on 1..n with m edges, simple: u, v";
    assert!(shrunk(source, 300, |input| input.lines().count() > 1).starts_with("2 1\n"));
}

#[test]
fn a_count_is_lowered_with_its_characters() {
    assert_eq!(
        shrunk("n in 1..900\ns[n] of \"a-c\"", 500, |input| input.contains("cab")),
        "3\ncab\n"
    );
    let square = shrunk("n in 1..50\ng[n][n] of \".#\"", 30, |input| input.contains("##"));
    assert!(square.starts_with("2\n"), "{square}");
    assert!(shrunk(GRID, 17, |input| input.contains('#')).len() <= 16);
}

#[test]
fn a_format_without_counts_is_cut_too() {
    let source = "repeat 1..200: s[1..30] of \"a-c\"";
    assert_eq!(shrunk(source, 30, |input| input.contains("abc")), "abc\n");
}

#[test]
fn odd_texts_and_early_stops_are_harmless() {
    for input in ["", "\n\n", "é ü\n-0 007", "18446744073709551615 -9\n1", "3\n\n\n\n"] {
        for budget in [0, 3, 1_000] {
            let shrunk = shrink_text(
                input,
                &mut PredicateJudge::new(budget, |text: &str| text.len() % 2 == 1),
            );
            assert!(shrunk == input || (shrunk.len() % 2 == 1 && shrunk.len() <= input.len()));
        }
    }
}
