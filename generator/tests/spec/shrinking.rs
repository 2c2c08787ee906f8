//! How small the shrinker gets, and at what cost.

use countercase_generator::{Inputs, Judge, Probe, Seed};

use crate::{ARRAY, GRID, PredicateJudge, TESTS, TREE, rows, sample, spec};

/// A slow reference judges about this many candidates in the time that shrinking has.
const BUDGET: usize = 300;

/// Shrinks those of a few samples that fail, of which there must be some.
pub(crate) fn shrunk(
    source: &str,
    family: &str,
    size: u64,
    fails: fn(&str) -> bool,
) -> Vec<String> {
    let spec = spec(source);
    let samples = (0..6).map(|seed| sample(&spec, family, size, seed));
    let shrink = |input: String| {
        let shrunk = spec.shrink(&input, Seed(0), &mut PredicateJudge::new(BUDGET, fails));
        assert!(fails(&shrunk) && spec.validate(shrunk.as_bytes()).is_ok());
        shrunk
    };
    let results: Vec<_> = samples.filter(|input| fails(input)).map(shrink).collect();
    assert!(!results.is_empty());
    results
}

#[track_caller]
pub(crate) fn assert_each(results: Vec<String>, is_right: impl Fn(&str) -> bool) {
    assert!(results.iter().all(|result| is_right(result)), "{results:?}");
}

fn overflows(values: impl IntoIterator<Item = i64>) -> bool {
    i32::try_from(values.into_iter().sum::<i64>()).is_err()
}

#[test]
fn an_overflowing_sum_ends_at_three_values() {
    let fails = |input: &str| overflows(rows(input).remove(1));
    for (family, size) in [("random", 20_000), ("random", 40), ("overflow", 9), ("powers", 3_000)] {
        assert_each(shrunk(ARRAY, family, size, fails), |result| {
            let sum: i64 = rows(result)[1].iter().sum();
            result.starts_with("3 1\n") && [1 << 31, -(1 << 31) - 1].contains(&sum)
        });
    }
}

#[test]
fn many_small_values_merge_into_a_few_large_ones() {
    let input = format!("5000 1\n{}\n", vec!["500000"; 5000].join(" "));
    let mut judge = PredicateJudge::new(BUDGET, |input: &str| overflows(rows(input).remove(1)));
    assert!(spec(ARRAY).shrink(&input, Seed(0), &mut judge).starts_with("3 1\n"));
}

#[test]
fn equal_values_and_orders_survive() {
    let has_twins =
        |input: &str| rows(input)[1].windows(2).any(|pair| pair[0] == pair[1] && pair[0] != 0);
    assert_each(shrunk(ARRAY, "few-values", 500, has_twins), |result| result == "2 1\n1 1\n");
    let falls_twice =
        |input: &str| rows(input)[1].windows(3).any(|run| run[0] > run[1] && run[1] > run[2]);
    let results = shrunk("n in 1..1e5\np[n] permutation", "random", 2_000, falls_twice);
    assert_each(results, |result| result == "3\n3 2 1\n");
}

#[test]
fn positions_follow_the_array_that_they_point_into() {
    let source = "n, q in 1..1e5\na[n] in 0..999\nrepeat q: l in 1..n, r in l..n";
    let fails = |input: &str| {
        let rows = rows(input);
        let at = |position: i64| rows[1][position as usize - 1];
        rows[2..].iter().any(|query| at(query[0]) > 900 && at(query[1]) < at(query[0]))
    };
    assert_each(shrunk(source, "random", 1_000, fails), |result| result == "2 1\n901 0\n1 2\n");
}

fn has_a_fork(edges: &[Vec<i64>]) -> bool {
    let mut ends: Vec<_> = edges.iter().flat_map(|edge| &edge[..2]).collect();
    ends.sort();
    ends.windows(3).any(|run| run[0] == run[2])
}

#[test]
fn trees_are_renumbered() {
    let results = shrunk(TREE, "random", 2_000, |input| has_a_fork(&rows(input)[1..]));
    assert_each(results, |result| result.starts_with("4\n") && result.matches(" 1\n").count() == 3);
    let heavy = |input: &str| overflows(rows(input)[1..].iter().map(|edge| edge[2]));
    assert_each(shrunk(TREE, "path", 500, heavy), |result| result.starts_with("4\n"));
    let has_grandchild = |input: &str| rows(input)[1].iter().any(|&parent| parent > 1);
    let results = shrunk("n in 1..1e5\np[n-1] parents", "random", 500, has_grandchild);
    assert_each(results, |result| result == "3\n1 2\n");
}

#[test]
fn a_graph_keeps_its_properties_and_its_edge_count() {
    let source = "n in 1..1e5, m in 0..2e5\ngraph on 1..n with m edges, simple, connected: u, v";
    let has_a_cycle = |input: &str| rows(input)[0][1] >= rows(input)[0][0];
    assert_each(shrunk(source, "dense", 1_000, has_a_cycle), |result| result.starts_with("3 3\n"));
    let source =
        "n in 1..1e5, m in 0..2e5\ngraph on 1..n with m edges, directed, acyclic, simple: u, v";
    let results = shrunk(source, "random", 1_000, |input| has_a_fork(&rows(input)[1..]));
    assert_each(results, |result| result.starts_with("4 3\n"));
}

#[test]
fn a_grid_loses_rows_and_columns_but_not_its_counted_letters() {
    let results = shrunk(GRID, "maze", 60, |input| input.contains("#.#"));
    assert_each(results, |result| {
        rows(result.lines().next().unwrap())[0].iter().product::<i64>() <= 6
    });
}

#[test]
fn one_test_of_many_is_kept() {
    let fails = |input: &str| {
        rows(input)[2..].iter().step_by(2).flatten().any(|&value| value > 990_000_000)
    };
    assert_each(shrunk(TESTS, "random", 70, fails), |result| result == "1\n1\n990000001\n");
}

#[test]
fn strings_decimals_and_conditions_shrink() {
    let results = shrunk("s[1..1e5] of \"a-z\"", "random", 5_000, |input| input.contains("zq"));
    assert_each(results, |result| result == "zq\n");
    let above = |input: &str| input.trim().parse::<f64>().unwrap() > 2.5;
    assert_each(shrunk("x in 0..100 decimals 0..6", "random", 1, above), |result| result == "3\n");
    let source = "a, b in 1..1e9 where a % 1000 == 0 and a < b";
    let results = shrunk(source, "random", 1_000_000_000, |input| rows(input)[0][0] > 4_500);
    assert_each(results, |result| result == "5000 5001\n");
}

#[test]
fn shrinking_ends_by_itself_when_nothing_else_fails() {
    let spec = spec(ARRAY);
    let input = sample(&spec, "random", 30, 0);
    let mut judge = PredicateJudge::new(5_000, |_: &str| false);
    assert_eq!(spec.shrink(&input, Seed(0), &mut judge), input);
    assert!(judge.asked > 0 && !judge.has_stopped);
}

#[test]
fn a_neighbour_keeps_the_counts() {
    let spec = spec(ARRAY);
    let input = sample(&spec, "random", 50, 0);
    for seed in 0..20 {
        let (old, new) = (rows(&input), rows(&spec.neighbour(&input, Seed(seed)).unwrap()));
        assert_eq!(old[1].len(), new[1].len());
        assert!(old[1].iter().zip(&new[1]).filter(|(old, new)| old != new).count() <= 7);
    }
}

#[test]
fn numbers_that_depend_on_each_other_are_scaled_down_together() {
    // Halving the one long edge beats halving one of two short ones, though it is longer than both.
    let fails = |input: &str| {
        let [first, second, direct] = rows(input)[0][..] else { unreachable!() };
        first + second < direct && direct / 2 < first.min(second) + first.max(second) / 2
    };
    let spec = spec("a, b in 1..1e9, c in 1..1e9");
    let shrunk = spec.shrink(
        "412345678 398765432 923456789\n",
        Seed(0),
        &mut PredicateJudge::new(60, fails),
    );
    assert!(rows(&shrunk)[0].iter().all(|&value| value < 10), "{shrunk}");
}

/// Refuses what is not `valid`, as a validator that knows more than the spec does.
struct StrictJudge {
    valid: fn(&str) -> bool,
    fails: fn(&str) -> bool,
    has_refused: bool,
}

impl Judge for StrictJudge {
    fn first_failing(&mut self, candidates: &[String]) -> Probe {
        let found = candidates.iter().position(|input| {
            self.has_refused |= !(self.valid)(input);
            (self.valid)(input) && (self.fails)(input)
        });
        found.map_or(Probe::AllPass, Probe::Fails)
    }

    fn has_refused(&self) -> bool {
        self.has_refused
    }
}

#[test]
fn candidates_that_a_validator_refuses_are_repaired() {
    let shrunk = |loose: &str, input: String, valid, fails| {
        spec(loose).shrink(&input, Seed(0), &mut StrictJudge { valid, fails, has_refused: false })
    };
    const BRACKETS: &str = "s[2..9000] of \"()\" balanced";
    let is_balanced = |input: &str| spec(BRACKETS).validate(input.as_bytes()).is_ok();
    let nested = format!("{}{}\n", "(".repeat(2000), ")".repeat(2000));
    assert_eq!(
        shrunk("s[2..9000] of \"()\"", nested, is_balanced, |it| it.contains("(((")),
        "((()))\n"
    );

    const PERMUTATION: &str = "n in 1..500\np[n] permutation";
    let is_permutation = |input: &str| spec(PERMUTATION).validate(input.as_bytes()).is_ok();
    let falls = |input: &str| !rows(input)[1].is_sorted();
    let input = sample(&spec(PERMUTATION), "random", 500, 1);
    assert_eq!(shrunk("n in 1..500\np[n] in 1..1e9", input, is_permutation, falls), "2\n2 1\n");

    let every_item_is_removed = |input: &str| {
        let signed = rows(input).into_iter().skip(1).map(|query| query[1] * (3 - 2 * query[0]));
        signed.sum::<i64>() == 0
    };
    let queries = (1..=2)
        .flat_map(|kind| (1..=40).map(move |item| format!("{kind} {}\n", item * item * item)));
    let input = format!("80\n{}", queries.collect::<String>());
    let source = "q in 1..99\nrepeat q: kind in 1..2, x in 1..1e9";
    assert_eq!(shrunk(source, input, every_item_is_removed, |_| true), "2\n1 1\n2 1\n");
}

#[test]
fn a_failure_that_needs_its_size_is_cut_to_that_size_and_then_left_alone() {
    let spec = spec("n in 1..1e5\np[n] permutation");
    let mut judge = PredicateJudge::new(usize::MAX, |input: &str| {
        input.split_once('\n').unwrap().0.parse::<u32>().unwrap() > 32_768
    });
    let shrunk = spec.shrink(&sample(&spec, "sorted", 50_000, 0), Seed(0), &mut judge);
    assert!(shrunk.starts_with("32769\n") && judge.asked < 700, "{}", judge.asked);
}
