//! Strict validation, lenient reading, and the bounds that inputs reach.

use countercase_generator::{BoundsReached, Inputs};

use crate::{ARRAY, GRID, TESTS, TREE, spec};

/// Each invalid input comes with the start of its message.
pub(crate) fn assert_verdicts(source: &str, valid: &[&str], invalid: &[(&str, &str)]) {
    let spec = spec(source);
    for input in valid {
        assert_eq!(spec.validate(input.as_bytes()), Ok(()), "{input:?}");
    }
    for (input, message) in invalid {
        let error = spec.validate(input.as_bytes()).expect_err(input).to_string();
        assert!(error.starts_with(message), "{input:?}: {error}");
    }
}

#[test]
fn whitespace_is_exact() {
    assert_verdicts(
        ARRAY,
        &["2 1\n5 -7\n"],
        &[
            ("", "line 1, column 1: expected n, found the end of the file"),
            ("2 1\n5 -7", "line 2, column 5: expected a line end, found the end of the file"),
            ("2 1\n5 -7 \n", "line 2, column 5: expected a line end, found a stray space"),
            ("2  1\n5 -7\n", "line 1, column 3: expected k, found a stray space"),
            ("2\t1\n5 -7\n", "line 1, column 2: expected k, found a tab"),
            (" 2 1\n5 -7\n", "line 1, column 1: expected n, found a stray space"),
            ("2 1\n5\n-7\n", "line 2, column 2: expected a[2], found the end of the line"),
            ("2 1\n5 -7 3\n", "line 2, column 5: expected a line end, found `3`"),
            (
                "2 1\n5 -7\n\n",
                "line 3, column 1: expected the end of the file, found an empty line",
            ),
            ("2 1\r\n5 -7\r\n", "line 1, column 4: the file has CRLF line ends"),
            ("\u{feff}2 1\n5 -7\n", "line 1, column 1: the file has a byte-order mark"),
        ],
    );
}

#[test]
fn numbers_are_plain_and_in_range() {
    assert_verdicts(
        ARRAY,
        &["1 1\n-1000000000\n", "1 1\n0\n"],
        &[
            ("2 3\n5 -7\n", "line 1, column 3: k is `3`, but must be in 1..2"),
            ("1 1\n1000000001\n", "line 2, column 1: a[1] is `1000000001`, but must be in"),
            ("1 1\n18446744073709551617\n", "line 2, column 1: a[1]"),
            ("1 1\n340282366920938463463374607431768211457\n", "line 2, column 1: a[1]"),
            ("1 1\n07\n", "line 2, column 1: a[1] is `07`, but must be an integer"),
            ("1 1\n-0\n", "line 2, column 1: a[1] is `-0`"),
            ("1 1\n+7\n", "line 2, column 1: a[1] is `+7`"),
            ("1 1\n-\n", "line 2, column 1: a[1] is `-`"),
            ("1 1\n12345678:\n", "line 2, column 1: a[1] is `12345678:`"),
        ],
    );
    assert_verdicts(
        "x in -2^63..2^64-1",
        &["18446744073709551615\n", "-9223372036854775808\n"],
        &[("18446744073709551616\n", "line 1"), ("-9223372036854775809\n", "line 1")],
    );
    assert_verdicts(
        "x in -1..1 decimals 2, y in x+0.005..9 decimals 0..2",
        &["-0.50 -0.49\n", "0.00 9\n", "1.00 1.10\n"],
        &[
            ("0.5 1\n", "line 1, column 1: x is `0.5`, but must be a plain number with exactly 2"),
            ("0.50 0.5\n", "line 1, column 6: y is `0.5`, but must be in 0.51..9"),
            ("-0.00 1\n", "line 1, column 1"),
            ("0.00 1.\n", "line 1, column 6"),
            ("0.00 .5\n", "line 1, column 6"),
            ("0.00 1.001\n", "line 1, column 6"),
        ],
    );
}

#[test]
fn array_rules_are_checked() {
    assert_verdicts(
        "p[3] permutation",
        &["2 3 1\n"],
        &[
            ("2 2 1\n", "line 1, column 3: p[2] = 2 repeats an earlier value"),
            ("2 4 1\n", "line 1, column 3: p[2] is `4`"),
        ],
    );
    assert_verdicts(
        "a[3] in 1..20 sorted",
        &["2 2 5\n"],
        &[("2 15 4\n", "line 1, column 6: a[3] = 4 is out of order")],
    );
    assert_verdicts(
        "a[3] in 1..1e9 distinct",
        &["900 5 70\n"],
        &[("900 5 900\n", "line 1, column 7: a[3] = 900 repeats")],
    );
    assert_verdicts("a[2] in 1..9 decreasing", &["5 2\n"], &[("2 2\n", "line"), ("2 5\n", "line")]);
    assert_verdicts(
        "p[3] parents",
        &["1 2 2\n"],
        &[("1 3 1\n", "line 1, column 3: p[2] = 3 is not")],
    );
    assert_verdicts(
        "k in 0..2, a[k] in 1..9\nb[k] in 1..9",
        &["0\n\n", "1 4\n5\n"],
        &[("0 \n\n", "line 1, column 2"), ("0\n", "line 2, column 1")],
    );
}

#[test]
fn letters_of_strings_and_grids_are_checked() {
    assert_verdicts(
        GRID,
        &["2 2\nS#\n.T\n"],
        &[
            ("2 2\nS#\n.T.\n", "line 3, column 1: row 2 of g has length 3, not 2"),
            ("2 2\nSx\n.T\n", "line 2, column 2: g holds `x`"),
            ("2 2\nSS\n.T\n", "line 3, column 1: the number of `S` in g is 2, but must be 1"),
            ("2 2\nS.\n..\n", "line 3, column 1: the number of `T` in g is 0"),
        ],
    );
    assert_verdicts(
        "s[2..3] of \"a-c+-\", d in {up, down}",
        &["b- up\n"],
        &[
            ("a up\n", "line 1, column 1: the length of s is 1, but must be in 2..3"),
            ("ab Up\n", "line 1, column 4: d is `Up`, but must be one of `up, down`"),
        ],
    );
}

#[test]
fn graph_properties_are_checked() {
    assert_verdicts(
        TREE,
        &["1\n", "3\n1 2 5\n3 2 5\n"],
        &[
            ("4\n1 2 5\n2 3 5\n3 1 5\n", "line 4, column 1: the edge 3 1 lies on a cycle"),
            ("2\n2 2 5\n", "line 2, column 1: the edge 2 2 is a loop"),
        ],
    );
    let graph = |traits| format!("graph on 0..3 with 3 edges{traits}: u, v");
    let (there_and_back, ring) = ("0 1\n1 0\n2 3\n", "0 1\n1 2\n2 0\n");
    assert_verdicts(&graph(""), &[there_and_back, "0 0\n0 0\n0 0\n"], &[]);
    assert_verdicts(
        &graph(", simple"),
        &[ring],
        &[(there_and_back, "line 2, column 1: the edge 1 0 repeats")],
    );
    assert_verdicts(
        &graph(", directed, simple"),
        &[there_and_back],
        &[("0 1\n0 1\n2 3\n", "line 2")],
    );
    assert_verdicts(
        &graph(", directed, acyclic"),
        &["0 1\n1 2\n0 2\n"],
        &[(ring, "line 3, column 1: the edge 2 0 lies")],
    );
    assert_verdicts(
        &graph(", connected"),
        &[],
        &[(ring, "line 3, column 3: the graph is not connected: no path joins 0 and 3")],
    );
}

#[test]
fn conditions_span_lines_and_repeats() {
    assert_verdicts(
        "repeat 1..3: one of {\n1, l, r in 1..9 where l <= r\n\"pop\"\n}",
        &["pop\n1 2 2\n"],
        &[
            ("1 5 3\n", "line 1, column 5: `l <= r` does not hold for l = 5, r = 3"),
            ("2 5 3\n", "line 1, column 1: expected one of `1, pop`, found `2`"),
            ("pop\npop\npop\npop\n", "line 4, column 1: the number of repeats is 4"),
        ],
    );
    assert_verdicts(
        "repeat 2: x, y in 1..9 where distinct(x, y)",
        &["1 2\n2 1\n"],
        &[("1 2\n1 2\n", "line 2, column 3: x = 1, y = 2 came before")],
    );
    let test = |length| format!("{length}\n{}\n", vec!["1"; length].join(" "));
    let file = |last| format!("2\n{}{}", test(4000), test(last));
    assert_verdicts(
        TESTS,
        &[&file(1000)],
        &[(&file(1001), "line 5, column 2001: sum(n) is 5001, but must be at most 5000")],
    );
}

#[test]
fn normalising_reads_inputs_as_people_save_them() {
    let spec = spec(ARRAY);
    let saved: [&[u8]; 5] = [
        b"2 1 5 -7",
        b"\xEF\xBB\xBF\r\n 2\t1 \r\n\r\n+5  -007\r\n\r\n\x1A",
        b"\xFF\xFE2\0 \x001\0\n\x005\0 \0-\x007\0",
        b"2 1\r5 -7\r",
        "2\u{a0}1\n5 \u{2212}7".as_bytes(),
    ];
    for input in saved {
        assert_eq!(spec.normalise(input).unwrap(), "2 1\n5 -7\n");
    }
    for input in ["2 1 5", "2 1 5 -7 9", "2 3 5 -7"] {
        assert!(spec.normalise(input.as_bytes()).is_err());
    }
    let decimals = crate::spec("a[3] in -9..9 decimals 2");
    assert_eq!(decimals.normalise(b"1 -.5 2.2500").unwrap(), "1.00 -0.50 2.25\n");
    assert!(decimals.normalise(b"1 1 2.251").is_err());
}

#[test]
fn unreached_bounds_are_listed_until_a_case_reaches_them() {
    let spec = spec(ARRAY);
    let mut reached = BoundsReached::default();
    assert_eq!(spec.unreached(&reached).len(), 6);
    reached.merge(&spec.bounds_reached(b"2 1\n5 -1000000000\n").unwrap());
    assert_eq!(
        spec.unreached(&reached),
        [
            "line 1: no case has n at its lower bound, 1",
            "line 1: no case has n at its upper bound, 200000",
            "line 1: no case has k at its upper bound, n",
            "line 2: no case has a value of a at its upper bound, 1000000000",
        ]
    );
    reached.merge(&spec.bounds_reached(b"1 1\n1000000000\n").unwrap());
    assert_eq!(spec.unreached(&reached).len(), 1);
}
