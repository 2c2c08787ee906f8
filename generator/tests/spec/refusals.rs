//! Specs that cannot be used, and what is said about them.

use countercase_generator::{Inputs, Spec, SpecError};

use crate::{ARRAY, spec};

fn refusal(source: &str) -> SpecError {
    match Spec::parse(source.as_bytes()) {
        Ok(_) => panic!("accepted:\n{source}"),
        Err(error) => error,
    }
}

/// `§` marks where the error must point. The words must be in its cause or its hint.
pub(crate) fn assert_refusals(cases: &[(&str, &str)]) {
    for (marked, words) in cases {
        let before = marked.split('§').next().unwrap();
        let line = before.split('\n').count();
        let column = before.rsplit('\n').next().unwrap().chars().count() + 1;
        let error = refusal(&marked.replace('§', ""));
        let said = format!("{error}; {}", error.hint.as_ref().unwrap());
        assert!(said.contains(words), "{marked}: {said}");
        assert_eq!((error.place.line, error.place.column), (line, column), "{marked}: {said}");
    }
}

#[test]
fn typos_get_a_place_and_a_hint() {
    assert_refusals(&[
        ("§", "describes no input"),
        ("version §2\nn in 1..9", "the only version is 1"),
        ("n in 1..9\n§version 1", "must come first"),
        ("n in 1..9 §m in 1..9", "put commas"),
        ("n in 1..§=9", "includes both ends"),
        ("n in 1..200§,000", "200_000"),
        ("n in 1..§", "found the end of the line"),
        ("n in 9§", "both ends"),
        ("1 §<= n <= 9", "`n in 1..9`"),
        ("n in 1..9\na[2§n] in 1..9", "`2*n`"),
        ("n in 1..9\na[§N] in 1..9", "did you mean `n`"),
        ("a[§n] in 1..9\nn in 1..9", "unknown here"),
        ("k in 1..9\na[§n] in 1..9", "known after its value is read"),
        ("n in 1..9, §n in 1..9", "already defined"),
        ("a[3] in 1..9 §distnct", "did you mean `distinct`"),
        ("repaet §3: x in 1..9", "did you mean `repeat`"),
        ("repeat 3:§\n  x in 1..9", "on one line"),
        ("repeat 3 §{\nx in 1..9", "never closed"),
        ("x in 1..9\n§}", "closes no block"),
        ("x in §0.5..2", "decimals"),
        ("s §of \"a-z\"", "needs a length"),
        ("s[3] of §\"a-z", "no closing quote"),
        ("s[3] of §\"z-a\"", "backwards"),
        ("x, y in 1..9 where x < y §&& y < 5", "`and`"),
        ("a[3] in 1..9, k in 1..§a", "not a single number"),
        ("k in 1..9 where §k + 1", "not a condition"),
        ("k in 1..9 where §distinct(k)", "`repeat`"),
        ("n in 1..9, g[n][n] §of \".#\"", "whole lines"),
        ("a[§1..3] in 1..9, k in 1..9", "put it last"),
        ("§repeat 1..3: x in 1..9\ny in 1..9", "must come last"),
        ("one of {\n1, x in 1..9\n§1, y in 1..9\n}", "a constant of its own"),
        ("tree on §2..9: u, v", "from 0 or 1"),
        ("graph on 1..9 with 3 edges, §planar: u, v", "`acyclic`"),
        ("repeat 3: n in 1..9 where sum(n) <= §n", "changes from repeat to repeat"),
    ]);
}

#[test]
fn unsatisfiable_specs_are_refused() {
    assert_refusals(&[
        ("n in §9..1", "is empty"),
        ("n in 1..1e9 where §n < 0", "this condition holds"),
        ("n in 1..1e5\na[n] in 1..9\nwhere §sum(a) > 9*n", "this condition holds"),
        ("a, b in 1..1e18 where §a < b and b < a or a*b == -1", "this condition holds"),
        ("n in 6..1e6\na[n] in §1..5 distinct", "enough distinct values"),
        ("§repeat 10: x, y in 1..3 where distinct(x, y)", "repeats"),
        ("n in 1..4, m in 7..9\n§graph on 1..n with m edges, simple: u, v", "simple graph"),
        ("n in 9..20, m in 1..7\n§graph on 1..n with m edges, connected: u, v", "connect"),
        ("t in 5..9\nrepeat t: n in 3..9\nwhere §sum(n) <= 14", "within its bound"),
        ("g[1][1] §of \".\" with 1 \"S\" and 1 \"T\"", "enough cells"),
        ("a[§-1] in 1..9", "negative"),
    ]);
}

#[test]
fn specs_with_too_large_inputs_are_refused() {
    assert_refusals(&[
        ("n in 1..1e18\na[n] in §1..9", "more than 20000000 values"),
        ("n in 1..1e6\ng[n][n] §of \"ab\"", "n*m <= 1e6"),
        ("repeat 1e4 {\nn in 1..2e5\na[n] in §1..9\n}", "sum(n) <= 2e5"),
        ("§graph on 1..1e12 with 1 edges: u, v", "more than"),
        ("n in 1..§2^64", "64 bits"),
        ("n in 1..§1e39", "too many digits"),
        ("n in 1..1e18, k in 1..§n*n*n", "may overflow"),
        ("n in 1..9^§9^9^9", "may overflow"),
        ("n in 1..§1/0", "divide by zero"),
    ]);
}

#[test]
fn depth_and_length_are_bounded() {
    let cases = [
        (format!("n in 1..{}9", "(".repeat(20_000)), "too deep"),
        (format!("n in 1..{}9", "-".repeat(20_000)), "too deep"),
        (format!("n in 1..{}1", "1^".repeat(10_000)), "too deep"),
        (format!("n in 1..{}1", "1+".repeat(10_000)), "too long"),
        (format!("n in 1..9 where {}n", "n<".repeat(10_000)), "too long"),
        (format!("n in 1..9, k in 0..{}n{}", "abs(".repeat(18), ")".repeat(18)), "too long"),
        ("repeat 1 {\n".repeat(2_000), "too deep"),
        ("repeat 1: ".repeat(2_000), "too deep"),
        ("n in 1..9\n".repeat(10_000), "longer than 32 KiB"),
    ];
    for (source, words) in cases {
        let error = refusal(&source);
        assert!(error.cause.contains(words), "{error}");
    }
}

#[test]
fn user_text_is_escaped_and_cut_short() {
    assert!(refusal("n in 1..\u{1b}[2J").cause.ends_with(r"`\u{1b}`"));
    assert!(refusal(&format!("n in 1..{}", "x".repeat(5_000))).cause.len() < 80);
    let error = spec(ARRAY).validate("é\u{202e}".repeat(5_000).as_bytes()).unwrap_err();
    assert!(error.cause.contains(r"\u{202e}") && error.cause.len() < 300);
}

#[test]
fn a_spec_is_read_however_it_was_saved() {
    let utf16 = format!("\u{feff}{ARRAY}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let saved: [Vec<u8>; 5] = [
        format!("\u{feff}{}\r\n", ARRAY.replace('\n', "\r\n")).into(),
        utf16,
        ARRAY.replace(' ', "\t\u{a0} ").replace('\n', " \n\n  ").into(),
        [b"# caf\xE9\n", ARRAY.as_bytes()].concat(),
        "version 1 # now\nn in 1 .. 2*10^5 , k in 1..n\na [ n ] in -1_000_000_000..1E+9".into(),
    ];
    let text = |spec: Spec| crate::sample(&spec, "random", 200_000, 0);
    let expected = text(spec(ARRAY));
    for source in saved {
        assert!(text(Spec::parse(&source).unwrap()) == expected);
    }
}
