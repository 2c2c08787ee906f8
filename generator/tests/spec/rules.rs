//! Rules on cells and rounds, markers, parts, paths, bags and subtasks: read, made and shrunk.

use std::collections::BTreeSet;

use countercase_generator::{Inputs, Seed};

use crate::reading::assert_verdicts;
use crate::refusals::assert_refusals;
use crate::shrinking::{assert_each, shrunk};
use crate::{CONSTRUCTS, numbers, rows, sample, spec};

const BAG: &str = "q in 1..300\nrepeat q: one of {\n1, x in 1..1e9 where insert(s, x)\n\
                   2, x in 1..1e9 where remove(s, x)\n}";
const POLYGON: &str = "n in 3..1e5\nrepeat n: x, y in -1e9..1e9 where convex(x, y)";
const ROUTE: &str = "n in 2..300, m in 1..900\n\
                     graph on 1..n with m edges, directed: u, v where reaches(1, n)";

#[test]
fn rules_on_cells_name_the_cell_that_breaks_them() {
    assert_verdicts(
        "n in 1..9\na[n] in 1..9 where a[i] != i and a[i] != a[i+1]\nb[n] in a[i]..9",
        &["1\n2\n2\n", "2\n2 1\n9 1\n"],
        &[
            ("2\n3 2\n9 9\n", "line 2, column 3: `a[i] != i` does not hold for i = 2"),
            ("2\n3 3\n9 9\n", "line 2, column 3: `a[i] != a[i+1]` does not hold for i = 1"),
            ("2\n5 4\n5 3\n", "line 3, column 3: `b[i] in a[i]..9` does not hold for i = 2"),
        ],
    );
    assert_verdicts(
        "g[2][2] of \".#\" where g[1][j] == \"#\"\nd in {up, down} where d != \"up\" or g[2][1] == \".\"",
        &["##\n.#\nup\n", "##\n##\ndown\n"],
        &[("#.\n..\nup\n", "line 2, column 1: `g[1][j] == \"#\"`"), ("##\n#.\nup\n", "line 3")],
    );
    // A declared `i` is an ordinary value.
    assert_verdicts(
        "a[2] in 1..9, i in 1..3 where a[i] == 5",
        &["1 5 2\n"],
        &[("1 5 1\n", "line 1"), ("5 5 3\n", "line 1")],
    );
}

#[test]
fn rounds_see_their_number_and_the_round_before() {
    assert_verdicts(
        "repeat 3 as r: p in 1..r, t in 1..9 where t != prev(t)",
        &["1 5\n2 4\n1 5\n"],
        &[
            ("2 5\n", "line 1, column 1: p is `2`"),
            ("1 5\n1 5\n", "line 2, column 3: `t != prev(t)`"),
        ],
    );
    assert_verdicts(
        "repeat 3 as r: x in 0..9 where x == prev(r)",
        &["7\n1\n2\n"],
        &[("7\n2\n3\n", "line 2, column 1: `x == prev(r)`")],
    );
    assert_verdicts(
        "repeat 2: s[1..2] of \"ab\", x in 1..9 where increasing(s, x)",
        &["a 9\nab 1\n", "b 1\nb 2\n"],
        &[("ab 1\na 2\n", "line 2, column 3: this s, x = 2 is out"), ("a 1\na 1\n", "line 2")],
    );
}

#[test]
fn lists_end_at_their_markers() {
    assert_verdicts(
        "repeat 1..2: a, b in 0..9\n0, 0\nc[0..2] in 1..9, -1",
        &["0 1\n1 0\n0 0\n-1\n", "5 5\n0 0\n3 4 -1\n"],
        &[
            ("0 0\n-1\n", "line 1, column 1: the number of repeats is 0"),
            ("1 1\n", "line 2, column 1: expected `0`, found the end of the file"),
            ("1 1\n0 0\n1 2\n", "line 3, column 4: expected `-1`"),
        ],
    );
}

#[test]
fn brackets_primes_and_covered_ranges_are_checked() {
    assert_verdicts(
        "s[0..8] of \"()[]\" balanced",
        &["\n", "([])()\n"],
        &[("(]\n", "line 1, column 2: s[2] = ] has no"), ("()(\n", "line 1, column 3")],
    );
    assert_verdicts(
        "p in -9..2^64-1 where prime(p)",
        &["2\n", "1000000007\n", "18446744073709551557\n"],
        &[
            ("1\n", "line 1"),
            ("-7\n", "line 1"),
            ("3215031751\n", "line 1"),
            ("3825123056546413051\n", "line 1"),
        ],
    );
    assert_verdicts(
        "a[4] in 1..3 covering",
        &["3 1 2 1\n"],
        &[("1 3 3 1\n", "line 1, column 7: a must hold 2")],
    );
}

#[test]
fn values_are_counted_and_gaps_are_found() {
    assert_verdicts(
        "s[1..9] of \"a-z\" gapless where count(s, \"a\") % 2 == 0",
        &["abca\n"],
        &[
            ("aca\n", "line 1, column 1: s must hold b"),
            ("ab\n", "line 1, column 1: `count(s, \"a\") % 2 == 0`"),
        ],
    );
    assert_verdicts(
        "x in -9..9 decimals 1, k in floor(x)..floor(x)",
        &["-1.5 -2\n", "1.9 1\n"],
        &[("1.9 2\n", "line 1")],
    );
    let any_exit = "g[2][3] of \".#T\" with 1 \"S\" where reaches(\"S\", \"T\")";
    assert_verdicts(any_exit, &["S#T\nT##\n"], &[("S#T\n#T.\n", "line 2")]);
}

#[test]
fn a_rule_on_neighbours_leaves_the_last_values_room() {
    for source in [
        "repeat n: x, y in 1..1e9 where x >= prev(x) and y < prev(y)",
        "a[n] in 1..1e9 where a[i] <= a[i+1]",
    ] {
        let values = numbers(&sample(&spec(&format!("n in 1..1000\n{source}")), "random", 1000, 1));
        assert!(values[0] == 1000 && BTreeSet::from_iter(values).len() > 990, "{source}");
    }
    let fresh = spec("n in 1..300\nrepeat n: x in 1..n where absent(s, x) and insert(s, x)");
    assert_eq!(numbers(&sample(&fresh, "random", 300, 1))[0], 300);
    let crowded = spec("n in 3..1e5\nrepeat n: x, y in 0..1000 where convex(x, y)");
    assert!(numbers(&sample(&crowded, "random", 100_000, 1))[0] > 300);
}

#[test]
fn tokens_have_parts_and_lines_have_groups() {
    assert_verdicts(
        "h in 0..23 digits 2 ~ \":\" ~ m in 0..59 digits 2, note in {C, \"C#\"} ~ octave in -1..8",
        &["07:05 C#4\n", "23:59 C-1\n"],
        &[
            ("7:05 C4\n", "line 1, column 1: h is `7:`, but must be a number of exactly 2 digits"),
            ("07:60 C4\n", "line 1, column 4: m is `60`, but must be in 0..59"),
            ("07: 05 C4\n", "line 1, column 4: expected m"),
            ("07:05 H4\n", "line 1, column 7: note is `H4`"),
        ],
    );
    assert_verdicts(
        "n in 0..3\n(w[1..3] of \"a-z\")[n]\n(l in 1..9, r in l..9)[1..2]",
        &["2\nab c\n1 2 5 5\n", "0\n\n3 4\n"],
        &[
            ("1\nab c\n1 2\n", "line 2, column 3: expected a line end"),
            ("0\n\n1 2 3\n", "line 3, column 6: expected r"),
        ],
    );
}

#[test]
fn paths_polygons_and_bags_are_checked() {
    let no_path = "line 3, column 3: `reaches(1, n)` does not hold";
    assert_verdicts(ROUTE, &["3 2\n2 3\n1 2\n"], &[("3 2\n3 2\n1 2\n", no_path)]);
    assert_verdicts(
        "g[2][3] of \".#\" with 1 \"S\" and 1 \"T\" where reaches(\"S\", \"T\")",
        &["S#T\n...\n"],
        &[("S#T\n.#.\n", "line 2"), ("S#.\n#T.\n", "line 2")],
    );
    assert_verdicts(
        POLYGON,
        &["3\n0 0\n1 0\n0 1\n"],
        &[
            ("3\n0 0\n0 1\n1 0\n", "line 4, column 3: the polygon is not strictly convex"),
            (
                "4\n0 0\n1 0\n2 0\n0 1\n",
                "line 5, column 3: the polygon is not strictly convex and anticlockwise at corner 2",
            ),
            ("5\n0 3\n-2 -3\n3 1\n-3 1\n2 -3\n", "line 6"),
        ],
    );
    assert_verdicts(
        "repeat 3: x, y in -9..9 where noncollinear(x, y)",
        &["0 0\n1 2\n2 3\n"],
        &[
            ("0 0\n4 2\n2 1\n", "line 3, column 3: x = 2, y = 1 is in a line"),
            ("1 1\n1 1\n", "line 2"),
        ],
    );
    assert_verdicts(
        BAG,
        &["4\n1 7\n1 7\n2 7\n2 7\n"],
        &[("3\n1 7\n2 7\n2 7\n", "line 4, column 3: x = 7 is not in s")],
    );
}

/// Falling back to a small input would keep every input valid, and so hide a weak generator.
#[test]
fn every_construct_is_generated_at_full_size_and_in_variety() {
    for source in CONSTRUCTS[20..].iter().chain(&[POLYGON]) {
        let spec = spec(source);
        let suite = spec.suite(Seed(1)).unwrap();
        let largest = suite.iter().filter(|case| case.name.contains("largest"));
        let full = largest.filter(|case| 2 * case.text.len() as u64 >= spec.largest_size());
        assert!(full.count() >= 5, "{source}");
        let small: BTreeSet<_> =
            (0..20).map(|seed| sample(&spec, "random", spec.largest_size().min(8), seed)).collect();
        assert!(small.len() >= 15, "{source}");
    }
    assert_eq!(numbers(&sample(&spec(POLYGON), "random", 100_000, 1))[0], 100_000);
    let brackets = spec("n in 1..9\ns[2*n] of \"()\" balanced");
    assert_eq!(sample(&brackets, "lowest", 6, 0), "3\n((()))\n");
    assert_eq!(sample(&brackets, "highest", 6, 0), "3\n()()()\n");
}

#[test]
fn inputs_shrink_within_their_rules() {
    let nested =
        shrunk("s[2..400] of \"()\" balanced", "random", 400, |input| input.contains("((("));
    assert_each(nested, |input| input == "((()))\n");
    let removes_twice = |input: &str| input.matches("\n2 ").count() >= 2;
    assert_each(shrunk(BAG, "random", 200, removes_twice), |input| {
        rows(input).len() == 5 && input.len() < 20
    });
    let polygons = shrunk(POLYGON, "random", 60, |input| rows(input).len() > 4);
    assert_each(polygons, |input| rows(input).len() == 5);
    let routes = shrunk(ROUTE, "path", 100, |input| numbers(input)[0] > 3);
    assert_each(routes, |input| numbers(input)[0] == 4 && input.len() < 20);
    let primes =
        shrunk("p in 2..1e18 where prime(p)", "random", 1 << 50, |input| numbers(input)[0] > 100);
    assert_each(primes, |input| input == "101\n");
    let pairs = "n in 1..300\na[n] in 1..1e9\nb[n] in a[i]..1e9";
    let is_apart = |input: &str| rows(input)[1].iter().zip(&rows(input)[2]).any(|(a, b)| b - a > 5);
    assert_each(shrunk(pairs, "random", 200, is_apart), |input| input == "1\n1\n7\n");
    let marked =
        shrunk("repeat 1..200: a, b in 0..9\n0, 0", "random", 200, |input| input.contains("7"));
    assert_each(marked, |input| input.len() == 8);
}

#[test]
fn a_subtask_tightens_its_own_spec_only() {
    let whole = spec(
        "t in 1..9\nrepeat t {\nn in 1..1e4\na[n] in 1..1e9\n}\n\
         subtask small: n <= 20 and a[i] < 100 and sum(n) <= 30\nsubtask 2: distinct(a) and t == 1",
    );
    let small = whole.subtask("small").unwrap();
    assert_eq!((whole.largest_size(), small.largest_size()), (10_000, 20));
    assert!(whole.validate(b"1\n2\n100 100\n").is_ok());
    let error = small.validate(b"1\n2\n99 100\n").unwrap_err().to_string();
    assert_eq!(error, "line 3, column 4: a[2] is `100`, but must be in 1..99");
    assert!(whole.subtask("2").unwrap().validate(b"1\n2\n100 100\n").is_err());
    for case in small.suite(Seed(0)).unwrap() {
        assert!(whole.validate(case.text.as_bytes()).is_ok() && numbers(&case.text).len() < 41);
    }
}

#[test]
fn misuses_get_a_place_and_a_hint() {
    assert_refusals(&[
        ("a[3] in 1..9 where §a[i] + a[j] != 0", "all pairs"),
        ("a[3] in 1..9\nrepeat 3: x in 1..9 where §x != a[i]", "of this block"),
        ("repeat 3: x in 1..9 where x > §x[1]", "prev(x)"),
        ("repeat 3: x in 1..9, y in §prev(x)..9", "in a condition"),
        ("x in 1..9 §prime", "where prime(p)"),
        ("x in 1..9 where not §prime(x)", "no `not`"),
        ("a[3] in 1..9 where §a[0] == 1", "counted from 1"),
        ("s[4] §of \"([])\" balanced", "pairs of brackets"),
        ("(x in 1..9)[3] where distinct(§x)", "its parentheses"),
        ("s[3] of \"ab\" where §count(s, \"c\") == 1", "a constant"),
        ("repeat 3: x in 1..9 where insert(s, x) and remove(§t, x)", "ever inserted"),
        ("a[§1..3] in 0..9, 0", "may be one of its values"),
        ("repeat 1..9 §until 0: x in 1..9", "line of its own"),
        ("s[4] §of \"abc\" balanced", "pairs of brackets"),
        ("s[3] §of \"()\" balanced", "even length"),
        ("§x in 1..99 ~ y in 1..9", "digits 2"),
        ("x in §0..100 digits 2", "more than 2 digits"),
        ("d in {up, down} where d == §\"left\"", "not in the set"),
        ("n in 1..9 where §reaches(1, n)", "after a graph"),
        ("repeat 3: x in 1..9, y in x..9 where §convex(x, y)", "fixed ranges"),
        ("§repeat 1e5: x, y in 1..1e9 where noncollinear(x, y)", "at most 3000"),
        ("repeat 3: x in 1..9 where §remove(x)", "a name for the bag"),
        ("n in 1..9\nsubtask a: §N <= 5", "did you mean `n`"),
        ("n in §1..9\nsubtask a: n <= 0", "in subtask `a`"),
        ("n in 1..9\nsubtask §a: n <= 5\nm in 1..9", "must come last"),
    ]);
}
