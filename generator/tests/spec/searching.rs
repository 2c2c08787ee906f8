//! The inputs that a search draws.

use std::collections::{BTreeSet, VecDeque};

use countercase_generator::{
    Aim, BoundsReached, Constants, Draw, Inputs, Likeness, Sampled, Seed, Spec,
};

use crate::{ARRAY, CONSTRUCTS, TESTS, all_sources, rows, sample, spec};

fn request(aim: Aim, constants: &Constants, seed: u64) -> Draw<'_> {
    Draw {
        aim,
        like: None,
        constants,
        size_cap: u64::MAX,
        max_value: None,
        seed: Seed(seed),
        is_cancelled: &|| false,
    }
}

/// The first small inputs of a search, with the constants of `program`.
fn small_inputs(spec: &Spec, program: &str, count: u64) -> Vec<String> {
    let mut constants = Constants::default();
    constants.add_source(program);
    (0..count).map(|seed| spec.draw(&request(Aim::Small(seed), &constants, seed)).text).collect()
}

#[test]
fn every_draw_is_valid_and_within_its_size() {
    let mut constants = Constants::default();
    constants.add_source("7 100 1e9+7 \"ab cab\" \"(()\" \"S.#\"");
    for source in all_sources() {
        let spec = spec(&source);
        let least = spec.draw(&Draw { size_cap: 0, ..request(Aim::Sized, &constants, 0) }).size;
        let others =
            (10..30).map(Aim::Small).chain([Aim::Medium, Aim::Large, Aim::Sized].repeat(4));
        for (seed, aim) in (0..).zip(spec.opening().into_iter().chain(others)) {
            let input = spec.draw(&Draw { size_cap: 40, ..request(aim, &constants, seed) });
            assert_eq!(spec.validate(input.text.as_bytes()), Ok(()), "{source}\n{}", input.text);
            assert!(input.size <= least.max(40), "{source}\n{}", input.text);
        }
    }
}

#[test]
fn the_opening_reaches_every_bound_and_has_every_family_at_full_size() {
    for source in [CONSTRUCTS[10], CONSTRUCTS[11], TESTS, "x in 1..1e6, y in -5..x"] {
        let (spec, constants) = (spec(source), Constants::default());
        let inputs: Vec<Sampled> = (0..)
            .zip(spec.opening())
            .map(|(seed, aim)| spec.draw(&request(aim, &constants, seed)))
            .collect();
        assert!(inputs.len() <= 72, "{source}: {}", inputs.len());
        let mut reached = BoundsReached::default();
        inputs
            .iter()
            .for_each(|input| reached.merge(&spec.bounds_reached(input.text.as_bytes()).unwrap()));
        assert_eq!(spec.unreached(&reached), [""; 0], "{source}");
        for family in ["random", "highest"] {
            assert!(
                inputs.iter().any(|it| it.family == family && it.size * 2 > spec.largest_size())
            );
        }
    }
}

#[test]
fn each_field_draws_its_own_magnitude_and_values_relate() {
    let inputs = small_inputs(&spec("n in 2..1e5, k in 0..1e9\na[n] in 0..1e9"), "", 600);
    let count = |holds: fn(i64, &[i64]) -> bool| {
        inputs.iter().map(|input| rows(input)).filter(|rows| holds(rows[0][1], &rows[1])).count()
    };
    assert!(count(|k, a| k < 2 && a.iter().all(|value| (100..10_000_000).contains(value))) > 0);
    assert!(
        count(|_, a| a.contains(&0) && a.iter().any(|value| (100..10_000_000).contains(value))) > 3
    );
    assert!(
        count(|k, a| k > 9999
            && k < 999_000_000
            && a.iter().all(|&it| it != k && it.abs_diff(k) < 200))
            > 0
    );
    assert!(count(|k, a| k > 9999 && k < 999_000_000 && a.contains(&k)) > 3);
}

#[test]
fn numbers_words_and_phrases_of_a_program_are_tried() {
    let inputs = small_inputs(&spec(ARRAY), "if (x > 31415926)", 300);
    assert!(
        ["31415926", "31415927"].iter().all(|it| inputs.iter().any(|input| input.contains(it)))
    );
    let inputs = small_inputs(&spec("(word[1..99] of \"a-z\")[1..9]"), "s == 'pea soup'", 300);
    assert!(inputs.iter().any(|input| input == "pea soup\n"));
    assert!(inputs.iter().any(|input| input.contains("soup") && !input.contains("pea soup")));
}

#[test]
fn names_refer_to_earlier_ones_and_a_likeness_keeps_it_so() {
    let spec = spec(
        "n, m in 3..99\nrepeat n: s[5..9] of \"a-z\" where distinct(s)\nrepeat m: a[5..9] of \"a-z\"",
    );
    let is_closed = |input: &Sampled| {
        let names: BTreeSet<_> = input.text.lines().skip(1).collect();
        input.text.starts_with(&format!("{} ", names.len()))
    };
    let constants = Constants::default();
    let draw = |seed, like| spec.draw(&Draw { like, ..request(Aim::Medium, &constants, seed) });
    let found: Vec<_> =
        (0..100).map(|seed| (seed, draw(seed, None))).filter(|(_, it)| is_closed(it)).collect();
    assert!((5..50).contains(&found.len()), "{}", found.len());
    let again = found
        .iter()
        .map(|(seed, it)| draw(999, Some(Likeness { family: it.family, style: Seed(*seed) })));
    assert!(again.filter(is_closed).count() * 2 > found.len());
}

#[test]
fn a_range_that_distinct_fills_completely_is_filled() {
    let spec = spec("k in 1..90000\nrepeat k: x, y in 1..300 where distinct(x, y)");
    let input = spec.draw(&request(Aim::Extreme(0), &Constants::default(), 1));
    assert_eq!((input.size, spec.validate(input.text.as_bytes())), (90_000, Ok(())));
}

#[test]
fn a_deep_tree_leads_from_the_first_vertex_to_the_last() {
    let edges = rows(&sample(&spec("n in 1..999\ntree on 1..n: u, v"), "deep", 50, 3));
    let degree = |vertex| edges[1..].iter().flatten().filter(|&&end| end == vertex).count();
    assert!((1..=50).map(degree).eq([1].into_iter().chain([2; 48]).chain([1])));
}

#[test]
fn spfa_takes_far_longer_on_its_family_than_on_a_random_graph() {
    for (traits, is_directed) in [("simple, connected", false), ("directed", true)] {
        let spec = spec(&format!(
            "n in 2..1e4, m in 1..2e4\ngraph on 1..n with m edges, {traits}: u, v, w in 1..1e9"
        ));
        let steps = |family| {
            let rows = rows(&sample(&spec, family, 20_000, 1));
            let mut edges = vec![Vec::new(); rows[0][0] as usize + 1];
            for edge in &rows[1..] {
                edges[edge[0] as usize].push((edge[1] as usize, edge[2]));
                edges[edge[1] as usize]
                    .extend((!is_directed).then_some((edge[0] as usize, edge[2])));
            }
            let (mut distances, mut is_queued) =
                (vec![i64::MAX; edges.len()], vec![false; edges.len()]);
            let (mut queue, mut steps) = (VecDeque::from([1]), 0);
            distances[1] = 0;
            while let Some(from) = queue.pop_front() {
                (is_queued[from], steps) = (false, steps + 1);
                for &(to, weight) in &edges[from] {
                    if distances[from] + weight < distances[to] {
                        distances[to] = distances[from] + weight;
                        queue.extend((!std::mem::replace(&mut is_queued[to], true)).then_some(to));
                    }
                }
            }
            steps
        };
        assert!(
            steps("anti-spfa") > 30 * steps("random"),
            "{traits}: {} {}",
            steps("anti-spfa"),
            steps("random")
        );
    }
}

#[test]
fn a_draw_that_is_cancelled_gives_a_small_valid_input() {
    let (spec, constants) = (spec(crate::TREE), Constants::default());
    let input =
        spec.draw(&Draw { is_cancelled: &|| true, ..request(Aim::Extreme(0), &constants, 1) });
    assert_eq!((input.size, spec.validate(input.text.as_bytes())), (1, Ok(())));
}

#[test]
fn a_board_is_mostly_as_small_as_the_few_items_on_it() {
    let inputs = small_inputs(&spec("n in 1..5e5, m in 1..2e5\nrepeat m: x, y in 1..n"), "", 300);
    let large = inputs.iter().filter(|input| rows(input)[0][0] > 1000).count();
    assert!((3..50).contains(&large), "{large}");
}
