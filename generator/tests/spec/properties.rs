//! What holds for every spec: for known ones, for random ones, and for any text at all.

use std::fs;
use std::path::Path;

use countercase_generator::{Inputs, Seed, Spec};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};

use crate::{CONSTRUCTS, PredicateJudge, all_sources, sample, spec};

pub(crate) fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() }
}

fn assert_valid(spec: &Spec, source: &str, input: &str) {
    if let Err(error) = spec.validate(input.as_bytes()) {
        panic!("{error}\nspec:\n{source}\ninput:\n{input}");
    }
    assert!(4 * input.len() as u64 <= spec.byte_limit(), "{source}");
}

/// Generates, changes and shrinks, checking every text on the way.
fn generate_mutate_and_shrink(
    spec: &Spec,
    source: &str,
    seed: Seed,
    indices: impl Iterator<Item = u64>,
) {
    for index in indices {
        let input = spec.stress_input(seed, index, 30).unwrap().text;
        assert_valid(spec, source, &input);
        if let Some(neighbour) = spec.neighbour(&input, seed.nth(index)) {
            assert_valid(spec, source, &neighbour);
            assert_ne!(neighbour, input);
        }
        let spaced = input.replace(' ', " \t").replace('\n', " \r\n");
        assert_eq!(spec.normalise(spaced.as_bytes()).as_ref(), Ok(&input), "{source}");
        let mut last_failing = input.clone();
        // Arbitrary failures make the shrinker try unusual candidates.
        let mut judge = PredicateJudge::new(40, |candidate: &str| {
            assert_valid(spec, source, candidate);
            let fails = seed.named(candidate).0.is_multiple_of(5);
            if fails {
                candidate.clone_into(&mut last_failing);
            }
            fails
        });
        let shrunk = spec.shrink(&input, seed, &mut judge);
        assert_eq!(shrunk, last_failing);
    }
}

#[test]
fn generated_and_shrunk_inputs_of_known_specs_are_valid() {
    for source in all_sources() {
        let spec = spec(&source);
        generate_mutate_and_shrink(&spec, &source, Seed(1), (0..200).step_by(5));
        for family in spec.families() {
            for size in [1, 6, 100].map(|size| spec.largest_size().min(size)) {
                assert_valid(&spec, &source, &sample(&spec, family.name, size, size));
            }
        }
    }
}

#[test]
fn every_spec_in_the_manual_works() {
    let manual = Path::new(env!("CARGO_MANIFEST_DIR")).join("../docs/input-specs.md");
    // A packaged crate has no docs folder.
    let Ok(manual) = fs::read_to_string(manual) else {
        return;
    };
    let blocks: Vec<_> = manual.split("```spec\n").skip(1).collect();
    assert!(blocks.len() >= 10);
    for block in blocks {
        let source = block.split("```").next().unwrap();
        generate_mutate_and_shrink(&spec(source), source, Seed(2), 60..64);
    }
}

/// `$` stands for an expression and `@` for a new name.
const STATEMENTS: [&str; 47] = [
    "@ in $..$",
    "@ in $..$, @ in $..$ where $ <= $",
    "@ in $..$ decimals 0..2",
    "@[$] in $..$",
    "@[$] in $..$ distinct",
    "@[$] in $..$ increasing",
    "@[$..$] in $..$ nonincreasing",
    "@[$] permutation",
    "@[$] parents",
    "@[$..$] permutation",
    "@[$..$] of \"ab\" with $ \"c\"",
    "x in $..$, y in $..$ where x*y <= $ and x != $\n@[x][y] in {a, b}",
    "@[$][$] in $..$",
    "@[$..$] of \"a-d\" distinct",
    "@[$][$] of \".#\" with $ \"S\" and $..$ \"T\"",
    "z[$] in $..$ where sum(z) <= $",
    "repeat $: x in $..$, y in x..$ where distinct(x, y)",
    "repeat $: x in $..$, y[x] in $..$ where sum(x) <= $",
    "repeat $ {\nx in $..$\nrepeat x: y in 1..x\n}\nwhere sum(x*x) <= $",
    "repeat $ {\nx in 1..$\ntree on 1..x: u, v\n}",
    "repeat $: one of {\n1, x in $..$\n2, x, y in $..$ where x != y\n}",
    "repeat $..$: x in {a, b}",
    "tree on 0..$: u, v, w in $..$",
    "graph on 1..$ with $ edges, simple, connected: u, v where u < v",
    "graph on 1..$ with $ edges, directed, acyclic, simple: u, v, w in u..$",
    "graph on 1..$ with $ edges, directed: u, v where u > v and distinct(u)",
    "where $ != $ or $ % 2 == 1",
    "y[$] in $..$\nz[$] in y[i]..$",
    "y[$] in $..$ distinct where y[i] != i + $ and y[i] % 2 != y[i+1] % 2",
    "y[$] in $..$ sorted covering where y[$] >= $",
    "y[$][$] of \".#\" with $ \"S\" where y[i][$] == \".\"",
    "y[$] parents where y[i] != $",
    "y[$] in $..$ sorted where count(y, 1) == $\nx in $..$ where x != count(y, 2)",
    "y[$] in $..$ gapless distinct",
    "y[$] in 0..$\nrepeat $ as r: z[y[r]] in r..$",
    "repeat $..$: x, y in $..$\n0, 0",
    "@[$..$] in 1..$, 0, (x in $..$ where increasing(x))[$..$], 1",
    "@[$] of \"()<>\" balanced",
    "y[$..$] of \"()\" balanced where y[i] != y[i+1]",
    "x in $..$ where prime(x + $)",
    "x in 0..$ digits 3 ~ y[$..$] of \"ab\" ~ z in $..$",
    "graph on 1..$ with $ edges, directed, acyclic: u, v where reaches($, $)",
    "graph on 1..$ with $ edges: u, v\nx in $..$ where reaches(x, $)",
    "repeat $: x, y in $..$ where convex(x, y)",
    "repeat $: x, y in $..$ where noncollinear(x, y) and nonincreasing(y)",
    "repeat $: x in $..$ where x > prev(x) - $",
    "repeat $ as r: one of {\n1 where insert(s, r)\n2, x in $..$ where remove(s, x)\n}",
];
const EXPRESSIONS: [&str; 18] = [
    "0", "1", "1", "2", "7", "-2", "n", "n", "n", "m", "m", "n-1", "n+m", "2*n", "n*m", "9/m",
    "abs(n-m)", "6-n",
];

fn random_spec() -> impl Strategy<Value = String> {
    let parts = (vec(select(&STATEMENTS[..]), 1..3), vec(select(&EXPRESSIONS[..]), 16));
    parts.prop_map(|(statements, mut expressions)| {
        let mut source = "n in 1..9, m in 0..12\n".to_owned();
        for (index, character) in statements.join("\n").char_indices() {
            match character {
                '$' => source += expressions.pop().unwrap(),
                '@' => source += &format!("v{index}"),
                _ => source.push(character),
            }
        }
        source
    })
}

const FRAGMENTS: [&str; 37] = [
    "",
    "",
    " ",
    "\n",
    ",",
    "..",
    "-",
    "^",
    "*",
    "/",
    "%",
    "(",
    ")",
    "[",
    "]",
    "{",
    "}",
    "\"",
    "#",
    ":",
    "0",
    "n",
    "1e18",
    "1e38",
    ".5",
    "é",
    "\0",
    " where ",
    " distinct",
    "repeat n: ",
    "sum(",
    " decimals 9",
    " ~ ",
    "[i]",
    "prev(",
    " balanced",
    "\nsubtask a: n < 3",
];

/// `text` with short pieces replaced by fragments of the language.
fn damaged(text: &str, edits: &[(Index, usize, &str)]) -> Vec<u8> {
    let mut bytes = text.as_bytes().to_vec();
    for (place, length, scrap) in edits {
        let start = place.index(bytes.len() + 1);
        bytes.splice(start..bytes.len().min(start + length), scrap.bytes());
    }
    bytes
}

fn edits() -> impl Strategy<Value = Vec<(Index, usize, &'static str)>> {
    vec((any::<Index>(), 0..3usize, select(&FRAGMENTS[..])), 1..3)
}

fn check_any_source(source: &[u8]) {
    match Spec::parse(source) {
        Ok(spec) => {
            generate_mutate_and_shrink(&spec, &String::from_utf8_lossy(source), Seed(3), 30..32)
        }
        Err(error) => {
            assert!(error.hint.is_some(), "{error}");
            assert!(error.cause.len() < 600 && !error.cause.contains(char::is_control));
        }
    }
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn generated_and_shrunk_inputs_of_random_specs_are_valid(source in random_spec(), seed: u64) {
        let parsed = Spec::parse(source.as_bytes());
        prop_assume!(parsed.is_ok());
        let spec = parsed.unwrap();
        generate_mutate_and_shrink(&spec, &source, Seed(seed), 58..64);
        for case in spec.suite(Seed(seed)).unwrap() {
            assert_valid(&spec, &source, &case.text);
        }
    }
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn a_damaged_spec_works_or_is_refused(source in select(&CONSTRUCTS[..]), edits in edits()) {
        check_any_source(&damaged(source, &edits));
    }

    #[test]
    fn no_bytes_make_the_parser_panic(bytes in vec(any::<u8>(), 0..40), text in "\\PC{0,30}") {
        check_any_source(&bytes);
        check_any_source(text.as_bytes());
    }

    #[test]
    fn a_damaged_input_is_normalised_or_refused(
        source in select(&CONSTRUCTS[..]),
        index in 0..60u64,
        edits in edits(),
    ) {
        let spec = spec(source);
        let input = damaged(&spec.stress_input(Seed(4), index, 6).unwrap().text, &edits);
        match spec.normalise(&input) {
            Ok(exact) => assert_valid(&spec, source, &exact),
            Err(_) => prop_assert!(spec.validate(&input).is_err()),
        }
    }
}
