//! Sizes, shapes, suites and reproducibility.

use std::collections::BTreeSet;

use countercase_generator::{BoundsReached, Inputs, Request, Seed};

use crate::{ARRAY, CONSTRUCTS, GRID, TESTS, TREE, numbers, rows, sample, spec};

#[test]
fn stress_inputs_start_tiny_stay_mostly_tiny_and_reach_the_largest() {
    let spec = spec(ARRAY);
    let inputs: Vec<_> =
        (0..512).map(|index| spec.stress_input(Seed(0), index, u64::MAX).unwrap()).collect();
    for input in &inputs {
        assert!(input.text.starts_with(&format!("{} ", input.size)));
    }
    assert!(inputs[..10].iter().all(|input| input.size <= 4));
    let tiny: Vec<_> = inputs.iter().filter(|input| input.size < 10).collect();
    assert!(tiny.len() > inputs.len() * 2 / 3);
    assert!(inputs.iter().filter(|input| input.size == 200_000).count() >= 4);
    let with_magnitude = |wanted: fn(i64) -> bool| {
        let largest = |text: &str| rows(text)[1].iter().map(|value| value.abs()).max().unwrap();
        tiny.iter().filter(|input| wanted(largest(&input.text))).count()
    };
    assert!(with_magnitude(|largest| largest < 5) > 20);
    assert!(with_magnitude(|largest| largest == 1_000_000_000) > 20);
}

#[test]
fn the_size_cap_holds_unless_the_minimum_is_above_it() {
    // Each spec comes with its least size, and a way to read the size off the first line.
    type Size = fn(&[i64]) -> i64;
    let cases: [(&str, i64, Size); 5] = [
        ("n in 1..1e5, m in 2*n..1e6\na[n] in 1..9\nb[m] in 1..9", 2, |line| line[1]),
        ("n in 50..1e5\na[n] in 1..9", 50, |line| line[0]),
        ("k in 0..20\na[2^k] in 1..9", 1, |line| 1 << line[0]),
        ("n in 1..1e5, m in 3..2e5\ngraph on 1..n with m edges, simple: u, v", 3, |line| {
            line[0].max(line[1])
        }),
        ("a in 1..1e18, b in -1e18..1e18", 1, |line| line[0].max(line[1].abs())),
    ];
    for (source, least, size_of) in cases {
        let spec = spec(source);
        for cap in [1, 7, 128] {
            let sizes = (250..400).map(|index| {
                let input = spec.stress_input(Seed(0), index, cap as u64).unwrap();
                let size = size_of(&numbers(input.text.lines().next().unwrap()));
                assert_eq!(size, input.size as i64, "{source}");
                size
            });
            let largest = sizes.max().unwrap();
            assert!((cap / 2..=cap.max(least)).contains(&largest), "{source}: {largest}");
        }
    }
}

#[test]
fn array_families_have_their_shapes() {
    let spec = spec(ARRAY);
    let array = |family| rows(&sample(&spec, family, 100, 5)).remove(1);
    let distinct = |family| BTreeSet::from_iter(array(family)).len();
    assert_eq!(distinct("random"), 100);
    assert_eq!(distinct("equal"), 1);
    assert!((2..=3).contains(&distinct("few-values")));
    assert_eq!(distinct("odd-one-out"), 2);
    assert_eq!(array("lowest"), [-1_000_000_000; 100]);
    assert!(array("sorted").is_sorted_by(|a, b| a < b));
    assert!(array("reversed").is_sorted_by(|a, b| a > b));
    assert!(array("overflow")[..3].iter().sum::<i64>().abs() > i32::MAX.into());
    let (periodic, palindrome) = (array("periodic"), array("palindrome"));
    assert!(periodic[0] != periodic[1] && periodic[60..] == periodic[..40]);
    assert!(palindrome.iter().eq(palindrome.iter().rev()));
}

#[test]
fn tree_families_have_their_shapes() {
    let spec = spec(TREE);
    let degrees = |family| {
        let mut degrees = vec![0; 101];
        for edge in &rows(&sample(&spec, family, 100, 5))[1..] {
            edge[..2].iter().for_each(|&end| degrees[end as usize] += 1);
        }
        degrees
    };
    assert_eq!(degrees("path").iter().max(), Some(&2));
    assert_eq!(degrees("star").iter().max(), Some(&99));
    assert_eq!(degrees("binary").iter().max(), Some(&3));
    let leaves = degrees("caterpillar").iter().filter(|&&degree| degree == 1).count();
    assert!((50..=52).contains(&leaves));
}

#[test]
fn a_maze_has_one_long_way_through() {
    for family in ["maze", "snake"] {
        let text = sample(&spec(GRID), family, 21, 5);
        let grid = text.split_once('\n').unwrap().1.as_bytes();
        let mut steps = vec![None; grid.len()];
        let mut pending = vec![(grid.iter().position(|&cell| cell == b'S').unwrap(), 0)];
        while let Some((cell, distance)) = pending.pop() {
            if grid.get(cell).is_some_and(|cell| b".ST".contains(cell)) && steps[cell].is_none() {
                steps[cell] = Some(distance);
                pending.extend(
                    [1, -1, 22, -22].map(|step| (cell.wrapping_add_signed(step), distance + 1)),
                );
            }
        }
        // 121 rooms and the 120 doors of a tree between them.
        assert_eq!(steps.iter().flatten().count(), 241);
        assert!(steps[grid.iter().position(|&cell| cell == b'T').unwrap()] > Some(40));
    }
}

#[test]
fn conditions_do_not_skew_the_distribution() {
    let spec = spec("repeat 2000: l, r in 1..1e9 where l <= r");
    let pairs = rows(&sample(&spec, "random", 1, 0));
    assert!(pairs.iter().filter(|pair| pair[0] == pair[1]).count() < 20);
}

#[test]
fn a_bounded_sum_goes_to_one_long_test_or_to_many_values() {
    let first_lines = |source| {
        let suite = spec(source).suite(Seed(0)).unwrap();
        let largest = suite.iter().find(|case| case.name == "secret/largest-random");
        rows(&largest.unwrap().text)[..2].concat()
    };
    assert_eq!(first_lines(TESTS), [1, 5000]);
    assert_eq!(first_lines("n in 1..900\nrepeat n: x in 1..1e9 where sum(x) <= 1e9")[0], 900);
}

#[test]
fn a_dag_stays_acyclic_when_its_lines_are_redrawn() {
    let spec = spec("graph on 1..6 with 4 edges, directed, acyclic: u, v, w in 1..4, x in w+2..4");
    for seed in 0..300 {
        assert_eq!(spec.validate(sample(&spec, "random", 1, seed).as_bytes()), Ok(()));
    }
}

#[test]
fn an_impossible_request_lists_the_valid_choices() {
    let refusal = |change: fn(&mut Request)| {
        let mut request = Request::default();
        change(&mut request);
        spec(ARRAY).sample(&request).unwrap_err().to_string()
    };
    assert!(refusal(|request| request.family = Some("sortd".into())).contains("`sorted`"));
    assert!(refusal(|request| request.family = Some("maze".into())).contains("random, mixed"));
    assert!(refusal(|request| request.size = Some(200_001)).contains("up to 200000"));
    assert!(refusal(|request| request.density = Some(0.5)).contains("density"));
}

#[test]
fn a_suite_reaches_every_bound_without_repeating_itself() {
    for source in &CONSTRUCTS[2..] {
        let spec = spec(source);
        let suite = spec.suite(Seed(0)).unwrap();
        let mut reached = BoundsReached::default();
        for case in &suite {
            assert!(case.name.starts_with("secret/"));
            reached.merge(&spec.bounds_reached(case.text.as_bytes()).unwrap());
        }
        assert_eq!(spec.unreached(&reached), [""; 0], "{source}");
        assert_eq!(BTreeSet::from_iter(suite.iter().map(|case| &case.name)).len(), suite.len());
        assert_eq!(BTreeSet::from_iter(suite.iter().map(|case| &case.text)).len(), suite.len());
    }
}

/// If this fails, so does `generate --check` in every problem folder with a spec.
#[test]
fn the_same_seed_gives_the_same_bytes() {
    let digest = |source: &str| {
        let (spec, mut hasher) = (spec(source), blake3::Hasher::new());
        for index in 0..100 {
            hasher.update(spec.stress_input(Seed(9), index, 50).unwrap().text.as_bytes());
        }
        hasher.finalize()
    };
    let all = CONSTRUCTS.map(|source| *digest(source).as_bytes());
    assert_eq!(&blake3::hash(all[..20].as_flattened()).to_hex()[..16], "dc4b27fcf7756c17");
    let suite = spec(TESTS).suite(Seed(0)).unwrap();
    let suite: String = suite.iter().flat_map(|case| [&*case.name, &case.text]).collect();
    assert_eq!(&blake3::hash(suite.as_bytes()).to_hex()[..16], "5e27ad65e3de4e76");
}

#[test]
fn a_cap_on_values_keeps_every_input_valid_and_holds_where_the_rules_allow() {
    for source in crate::all_sources() {
        let spec = spec(&source);
        for index in 0..24 {
            let input = spec.capped_stress_input(Seed(1), index, 30, Some(1 + index % 5)).unwrap();
            assert_eq!(spec.validate(input.text.as_bytes()), Ok(()), "{source}\n{}", input.text);
        }
    }
    let spec = spec("n in 50..50, x in 1000..1e9\na[n] in -1e9..1e9\nb[n] in 1..1e9 distinct");
    for index in 0..64 {
        let text = spec.capped_stress_input(Seed(1), index, 50, Some(7)).unwrap().text;
        let largest = |line: &str| line.split(' ').map(|it| it.parse::<i64>().unwrap().abs()).max();
        let largest: Vec<_> = text.lines().flat_map(largest).collect();
        assert!(largest[0] == 1000 && largest[1] <= 7 && largest[2] == 50, "{text}");
    }
}
