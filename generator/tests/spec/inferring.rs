//! Specs learnt from inputs, with and without a validator.

use countercase_generator::{Example, InferError, Inputs, Purpose, Seed, Spec, infer};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use crate::properties::seeded;
use crate::{CONSTRUCTS, all_sources, spec};

/// The spec without its comments. `judge` stands in for a validator program.
fn learnt(inputs: &[&str], judge: Option<&Spec>) -> Result<String, InferError> {
    let names: Vec<_> = (1..=inputs.len()).map(|number| format!("{number}.in")).collect();
    let examples =
        names.iter().zip(inputs).map(|(name, it)| Example { name, bytes: it.as_bytes() });
    let examples: Vec<_> = examples.collect();
    let validator = |input: &str| Some(judge?.validate(input.as_bytes()).is_ok());
    let text = infer(
        &examples,
        if judge.is_some() { Some(&validator) } else { None },
        Purpose::Generating,
    )?
    .text;
    let lines: Vec<_> = text.lines().map(|it| it.split("  # ").next().unwrap().trim()).collect();
    Ok(lines.join("\n"))
}

/// Tiny inputs first, as samples are, and then some of every size up to `cap`.
fn inputs_of(spec: &Spec, count: u64, cap: u64) -> Vec<String> {
    (0..count).map(|index| spec.stress_input(Seed(5), 20 + 3 * index, cap).unwrap().text).collect()
}

fn refs(inputs: &[String]) -> Vec<&str> {
    inputs.iter().map(String::as_str).collect()
}

#[test]
fn samples_give_the_spec_that_a_person_would_write() {
    let cases: &[(&[&str], &str)] = &[
        (&["3 7\n4 4 9\n", "5 2\n8 1 1 6 2\n"], "n in 3..5, k in 2..7\na[n] in 1..9"),
        (&["4\n3 1 4 2\n", "2\n2 1\n"], "n in 2..4\np[n] permutation"),
        (&["6\n1 3 4 8 10 15\n", "2\n5 9\n"], "n in 2..6\na[n] in 1..15 increasing"),
        (
            &["2 3\nS.#\n#.T\n", "3 2\n#T\nS#\n..\n"],
            "n, m in 2..3\ngrid[n][m] of \".#\" with 1 \"S\" and 1 \"T\"",
        ),
        (
            &["2 4\n0110\n1000\n", "3 3\n101\n111\n100\n"],
            "n in 2..3, m in 3..4\ngrid[n][m] of \"01\"",
        ),
        (&["4\n1 2\n3 2\n2 4\n", "2\n2 1\n"], "n in 2..4\ntree on 1..n: u, v"),
        (&["5\n1 1 3 2\n", "4\n1 2 2\n"], "n in 4..5\nparent[n-1] parents"),
        (
            &["3\n1\n50\n2\n70 70\n4\n20 90 20 35\n"],
            "t in 1..3\nrepeat t {\nn in 1..4\na[n] in 20..90\n}",
        ),
        (&["1 2\n9 4\n4 4\n0 0\n", "7 7\n7 7\n0 0\n"], "repeat 2..3: x in 1..9, y in 2..7\n0, 0"),
        (
            &["3 4\n1 2 60\n1 3 2\n3 2 3\n1 3 2\n"],
            "n in 3..3, m in 3..4\ngraph on 1..n with m edges, directed, connected, acyclic: u, v, w in 2..60",
        ),
        (&["4\n7\n3 8\n8 1 0\n2 7 4 4\n"], "n in 3..4\nrepeat n as row: a[row] in 0..8"),
        (
            &["2\n3\n010\n110\n010\n2\n01\n11\n"],
            "t in 1..2\nrepeat t {\nn in 2..3\ngrid[n][n] of \"01\"\n}",
        ),
        (
            &["3\n1\n7\n9\n3\n6 5 5\n8 2 8\n2\n9 9\n3 1\n"],
            "t in 1..3\nrepeat t {\nn in 1..3\na[n] in 5..9\nb[n] in 1..9\n}",
        ),
        (
            &["3\n1\n4\n1 2\n3 2\n2 4\n2\n2 1\n"],
            "t in 1..3\nrepeat t {\nn in 1..4\ntree on 1..n: u, v\n}",
        ),
        (&["3 4\n1201\n..2.\n2001\n"], "n in 3..3, m in 3..4\ngrid[n][m] of \".012\""),
        (&["6\n(()())\n", "2\n()\n"], "n in 2..6\ns[n] of \"()\" balanced"),
        (
            &["0.5 12:30\n", "1.25 07:05\n"],
            "x in 0.5..1.25 decimals 1..2, hour in 7..12 digits 2 ~ \":\" ~ minute in 5..30 digits 2",
        ),
        (
            &["3 4\n9 9 20\n1 3\n2 2\n1 3\n1 1\n", "5 1\n8 30 8 8 7\n5 5\n"],
            "n in 3..5, q in 1..4\na[n] in 7..30\nrepeat q: l in 1..n, r in l..n",
        ),
        (
            &["4\npush 50\npush -3\npop\npush 8\n", "2\npush 1\npop\n"],
            "q in 1..4\nrepeat q: one of {\n\"pop\"\n\"push\", x in -3..50\n}",
        ),
    ];
    for (inputs, expected) in cases {
        assert_eq!(learnt(inputs, None).unwrap(), *expected);
    }
}

#[test]
fn one_long_file_of_small_tests_is_learnt() {
    let input = format!("100000\n{}", "3\n9 4 9\n".repeat(100_000));
    assert_eq!(
        learnt(&[&input], None).unwrap(),
        "t in 1..1e5\nrepeat t {\nn in 3..3\na[n] in 4..9\n}"
    );
}

#[test]
fn a_guess_is_marked_and_a_file_is_read_however_it_was_saved() {
    let text =
        |bytes| infer(&[Example { name: "1.in", bytes }], None, Purpose::Generating).unwrap().text;
    assert_eq!(text(b"3\n7 7 9\n"), "n in 3..3     # guess\na[n] in 7..9  # guess\n");
    assert_eq!(text(b"\xEF\xBB\xBF3 \r\n7  7\t9\r\n\r\n"), text(b"3\n7 7 9"));
}

#[test]
fn a_validator_gives_the_true_bounds_and_rules() {
    let cases: &[(&[&str], &str)] = &[
        (&["3 2\n1 2 3\n"], "n in 1..2000, k in 1..n\na[n] in -1e9..1e9"),
        (&["3\n1 2 3\n"], "n in 2..700\na[n] in 0..255 sorted"),
        (&["5\n.#..#\n"], "n in 2..999\ns[n] of \".#\" where count(s, \".\") >= 2"),
        (&["3 9\n7 7 8\n"], "n, k in 1..1000 where n*k <= 2000\na[n] in 1..9"),
        (&["5\n4 2 1 5 3\n"], "n in 1..2000\np[n] permutation"),
        (
            &["2 3\n7 7\n1 1 4\n", "4 4\n1 9 9 2\n4 4 2 7\n"],
            "n in 1..900, m in n..n+1\na[n] in 1..9\nb[m] in 1..9",
        ),
        (
            &["5 3\n7 7 1 1 4\n1 2\n2 5\n1 2\n"],
            "n, q in 1..900\na[n] in 1..99\nrepeat q: l in 1..n, r in l..n",
        ),
        (
            &["1\n3\n1 4 4\n", "1\n4\n5 1 5 7\n"],
            "t in 1..10\nrepeat t {\nn in 1..50\na[n] in 1..9\n}",
        ),
        (
            &["......\n4\n3 4\n2 3\n1 6\n2 6\n", "#..###\n2\n1 3\n5 6\n"],
            "s[2..900] of \".#\"\nq in 1..900\nrepeat q: l in 1..len(s), r in l+1..len(s)",
        ),
        (&["VBBV\n", "BBBVVB\n"], "s[2..1000] of \"BV\" where len(s) % 2 == 0"),
        (&["5 3\n0 2 1 1 0\n", "3 2\n1 1 0\n"], "n in 1..900, k in 1..n\na[n] in 0..k-1 covering"),
        (&["4 4\n"], "a in 1..1e18, b in a..1e18"),
        (&["2 3\n.#.\n#..\n"], "n, m in 1..3000 where n*m <= 3000\ngrid[n][m] of \".#\""),
        (
            &["4 3\n1 2\n2 3\n3 4\n", "3 3\n1 2\n1 3\n2 3\n"],
            "n in 1..500, m in 0..1000\ngraph on 1..n with m edges, simple: u, v",
        ),
        (
            &["2\n3\nabc\n4\nbbad\n"],
            "t in 1..100\nrepeat t {\nn in 1..1000 where sum(n) <= 1000\ns[n] of \"a-h\"\n}",
        ),
    ];
    for (inputs, truth) in cases {
        assert_eq!(learnt(inputs, Some(&spec(truth))).unwrap(), *truth);
    }
}

#[test]
fn a_rule_that_all_the_data_obeys_outlives_a_lax_validator() {
    let inputs = inputs_of(&spec("n in 5..60\ntree on 1..n: u, v"), 20, 60);
    let lax = spec("n in 2..60\nrepeat n-1: u, v in 1..n");
    assert_eq!(learnt(&refs(&inputs), Some(&lax)).unwrap(), "n in 2..60\ntree on 1..n: u, v");
}

#[test]
fn a_validator_that_accepts_anything_shows_nothing() {
    let example = [Example { name: "", bytes: b"4\n3 2 9 9\n" }];
    let inferred =
        infer(&example, Some(&|input| (input.len() < 99).then_some(true)), Purpose::Generating)
            .unwrap();
    assert_eq!(
        (inferred.accepted, inferred.text),
        (0, infer(&example, None, Purpose::Generating).unwrap().text)
    );
}

#[test]
fn inputs_that_share_no_format_are_told_apart() {
    let error = learnt(&["2\n1 2\n", "3\n4 5 6\n", "2 9\n1 2\nabc\n7 7 7\n"], None).unwrap_err();
    let cause = "this line has 2 values, where the format of 2.in has a line with 1 value";
    assert_eq!(error, InferError { example: 2, line: 1, cause: cause.to_owned() });
    let cut_short = learnt(&["3\n1 5 2\n", "4\n1 5 2 7\n", "5\n4 4 1\n"], None).unwrap_err();
    assert_eq!((cut_short.example, cut_short.line), (2, 2));
    assert_eq!(learnt(&["\n\n1\n\u{1B}[2J\n"], None).unwrap_err().line, 4);
    assert_eq!(learnt(&["1\n", "\n"], None).unwrap_err().example, 1);
}

#[test]
fn nearly_every_known_format_is_learnt_from_its_own_inputs() {
    let sources = all_sources();
    let mut missed = Vec::new();
    for source in &sources {
        let inputs = inputs_of(&spec(source), 16, 40);
        match learnt(&refs(&inputs), None) {
            Ok(text) => assert_accepts(&text, &refs(&inputs)),
            Err(error) => missed.push(format!("{source}\n{error:?}")),
        }
    }
    // Those with a list in the middle of a line, or several lists that end at markers.
    assert!(missed.len() <= CONSTRUCTS.len() / 8, "{}", missed.join("\n\n"));
}

fn assert_accepts(text: &str, inputs: &[&str]) {
    let spec = spec(text);
    for input in inputs {
        assert!(spec.normalise(input.as_bytes()).is_ok(), "{text}\nrejects {input:?}");
    }
}

const TOKENS: [&str; 24] = [
    "0",
    "1",
    "1",
    "2",
    "2",
    "3",
    "-1",
    "007",
    "1.5",
    "-0.0",
    "a",
    "ab",
    ".#",
    "()",
    "1:2",
    "é",
    "\"\\",
    "99999999999999999999",
    "18446744073709551615",
    "\n",
    "\n",
    "\n",
    "\n",
    "\n",
];

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn any_inputs_give_a_spec_that_accepts_them_or_a_place(
        inputs in vec(vec(select(&TOKENS[..]), 0..14), 1..4),
        has_validator: bool,
    ) {
        let inputs: Vec<_> = inputs.iter().map(|tokens| tokens.join(" ")).collect();
        let examples: Vec<_> = inputs.iter().map(|it| Example { name: "", bytes: it.as_bytes() }).collect();
        let fickle = |input: &str| (input.len() < 200).then(|| !Seed(1).named(input).0.is_multiple_of(4));
        match infer(&examples, if has_validator { Some(&fickle) } else { None }, Purpose::Shrinking) {
            Ok(inferred) => assert_accepts(&inferred.text, &refs(&inputs)),
            Err(error) => prop_assert!(error.line <= inputs[error.example].lines().count() + 1),
        }
    }
}
