//! The C++ validator that a spec is written out as.

mod program;
mod spoil;

use std::fs;
use std::path::Path;

use countercase_generator::{Inputs, Seed, Spec};

use self::program::{Outcome, Program, Run, has_compiler, run_all};
use self::spoil::Spoiler;
use crate::{CONSTRUCTS, spec};

const VALID: i32 = 42;
const INVALID: i32 = 43;
const INPUTS_PER_SPEC: u64 = 20;
const COPIES_PER_INPUT: usize = 30;

/// Its names and words mean something to C++, or to a package's tools.
const AWKWARD: &str = r#"int, main, EOF, größe, __x in 0..2 where int + main <= EOF + größe + __x
"??/", "{{name}}", "*/", "\\", "\"", "%s", w in {"???=", "{{{", é1, "//"} where w != "{{{" or int > 0
s[1..4] of "?{}\\\"/"
subtask é.1-x: len(s) <= 2"#;

/// Their ranges are so narrow that a small change often breaks one rule and no other.
const TIGHT: [&str; 23] = [
    AWKWARD,
    "a, b in -4..4 where a / b >= -1 or a % b == 1\nc in -9..9 where c != a / b",
    "a in -3..3, b in -1..3\nc in -30..a^b\nd in -2^63..2^63-1 where d * d != 2^126",
    "n in 0..4, k in 0..5\na[n] in 0..3, x in 0..a[k]\nb[k-1] in 0..1",
    "x in -0.02..0.02 decimals 0..3, y in -1..1 decimals 1..2 where floor(y) <= x * y",
    "x in -9..9 decimals 18\nv[0..3] in 0..1 decimals 0..1 where sum(v) <= 1.5",
    "n in 3..6\nrepeat n: x, y in 0..3 where convex(y, x)",
    "repeat 3..6: x, y in -2^61..2^61 where convex(x, y) and noncollinear(x, y)",
    "n in 1..5\nrepeat n: x, y in 0..3 where noncollinear(x, y)",
    "repeat 0..5: s[1..2] of \"ba\", k in 0..1 where nonincreasing(s, k) and distinct(s)",
    "t in 1..3\nrepeat t {\nq in 0..5\nrepeat q as r: one of {\n1, u, v in 1..2 where insert(e, u, v)\n\
     2, u, v in 1..2 where remove(e, u, v)\n3, u in 0..3 where sum(u) <= 4\n}\n}",
    "t in 1..3\nrepeat t {\nn in 1..4\nrepeat n as r: x in 0..3 where x != prev(x) and x + prev(r) > 1\n}",
    "n in 1..5, m in 0..6\ngraph on 0..n-1 with m edges, connected: u, v",
    "n in 1..5, m in 0..6\ngraph on 1..n with m edges, directed, simple, connected, acyclic: u, v",
    "n in 1..5, m in 0..3\ngraph on 1..n with m edges: u, v\ns, t in 0..n+1 where reaches(s, t)",
    "n, m in 1..4\ng[n][m] of \".#\"\nr, c in 0..4 where reaches(g[r][c], g[n][1])",
    "n, m in 0..3\ng[n][m] of \"ab\"\nh[m][n] in i..j+3",
    "n in 0..6\na[n] in 2..5 gapless\ns[0..4] of \"cab\" increasing\nw[n] in {no, yes} where count(w, \"no\") < 3",
    "x in -3..3 decimals 0..1 ~ \"/\" ~ s[2] of \"01\" ~ y in 0..12 ~ u in {m, mm, k}",
    "(a in 0..2)[0..3], 0\n(k in 0..2, b[k] in 1..2)[1..3]",
    "repeat 0..3: a[0..3] in 0..1\n0, 1\n\"end\"",
    "n in 0..70 where prime(n - 3)\np in 2^64-100..2^64-1 where prime(p)",
    "t in 1..3\nrepeat t {\nn in 1..4\na[n] in 1..5\n}\nsubtask few: sum(n) <= 4\n\
     subtask set: distinct(a) and a[i] <= 4",
];

/// Specs with an input that a random change seldom gives.
const RARE: [(&str, &str); 6] = [
    // A five-pointed star turns left at every corner.
    ("repeat 5: x, y in -9..9 where convex(x, y)", "0 5\n-3 -4\n5 2\n-5 2\n3 -4\n"),
    // The last point lies between two others.
    ("repeat 4: x, y in 0..9 where noncollinear(x, y)", "0 0\n0 2\n2 2\n1 1\n"),
    // Strong pseudoprimes to the prime bases up to 7, and up to 31.
    ("p in 2..2^32 where prime(p)", "3215031751\n"),
    ("p in 2..2^63 where prime(p)", "3825123056546413051\n"),
    // A bag holds an item twice.
    (
        "repeat 2: x in 1..9 where insert(s, x)\nrepeat 2: x in 1..9 where remove(s, x)",
        "1\n1\n1\n1\n",
    ),
    // The end of one row is not next to the start of another.
    ("g[2][3] of \".#\" where reaches(g[2][1], g[1][3])", ".#.\n.#.\n"),
];

/// A packaged crate has no docs folder, and so none of these.
fn manual_sources() -> Vec<String> {
    let manual = Path::new(env!("CARGO_MANIFEST_DIR")).join("../docs/input-specs.md");
    let manual = fs::read_to_string(manual).unwrap_or_default();
    let blocks = manual.split("```spec\n").skip(1);
    blocks.map(|block| block.split("```").next().unwrap().to_owned()).collect()
}

fn subtask_names(source: &str) -> Vec<&str> {
    let heads = source.lines().filter_map(|line| line.strip_prefix("subtask ")?.split_once(':'));
    heads.map(|(name, _)| name.trim()).collect()
}

/// Small valid inputs, each followed by spoiled copies of it.
fn inputs(spec: &Spec, spoiler: &mut Spoiler) -> Vec<Vec<u8>> {
    let mut inputs = vec![Vec::new()];
    for index in 0..INPUTS_PER_SPEC {
        let valid = spec.stress_input(Seed(1), index, 12).unwrap().text;
        inputs.push(valid.clone().into_bytes());
        inputs.extend((0..COPIES_PER_INPUT).map(|_| spoiler.spoil(&valid)));
    }
    inputs
}

#[test]
fn it_accepts_exactly_what_the_spec_accepts() {
    if !has_compiler() {
        return;
    }
    let mut sources = manual_sources();
    sources.extend(CONSTRUCTS.into_iter().chain(TIGHT).map(str::to_owned));
    sources.extend(RARE.map(|(source, _)| source.to_owned()));
    let specs: Vec<_> = sources.iter().map(|source| spec(source)).collect();
    let (mut runs, mut verdicts, mut spoiler) = (Vec::new(), Vec::new(), Spoiler::new(1));
    for (index, (spec, source)) in specs.iter().zip(&sources).enumerate() {
        let mut variants = vec![(String::new(), spec)];
        for name in subtask_names(source) {
            variants.push((format!("--spec-subtask {name}"), spec.subtask(name).unwrap()));
        }
        let mut all: Vec<_> =
            variants.iter().flat_map(|(_, own)| inputs(own, &mut spoiler)).collect();
        all.extend(RARE.iter().filter(|(own, _)| own == source).map(|&(_, input)| input.into()));
        for (arguments, own) in variants {
            let first = verdicts.len();
            for input in &all {
                verdicts.push(spec.validate(input).and_then(|()| own.validate(input)));
                runs.push(Run { spec: index, arguments: arguments.clone(), input: input.clone() });
            }
            let own = &verdicts[first..];
            assert!(own.iter().any(Result::is_ok) && own.iter().any(Result::is_err), "{source}");
        }
    }

    let outcomes = run_all(&specs, &runs);
    assert_eq!(outcomes.len(), runs.len());
    for ((run, verdict), Outcome { code, message }) in runs.iter().zip(verdicts).zip(outcomes) {
        let agrees = match verdict {
            Ok(()) => code == VALID && message.is_empty(),
            Err(_) => {
                code == INVALID && message.starts_with("line ") && message.lines().count() == 1
            }
        };
        assert!(
            agrees,
            "{code} {message:?}, not {verdict:?}, for \"{}\" {} under\n{}",
            run.input.escape_ascii(),
            run.arguments,
            sources[run.spec]
        );
    }
}

#[test]
fn it_is_a_program_with_arguments_and_exit_codes() {
    if !has_compiler() {
        return;
    }
    let spec = spec("n in 1..9\na[n] in 1..99\nsubtask small: n <= 2\nsubtask ordered: sorted(a)");
    let program = Program::compile("one", &spec.validator_source(), "-std=gnu++2b");
    let both = "--spec-subtask small --spec-subtask ordered";
    for (arguments, input, code, message) in [
        ("", "3\n3 2 1\n", VALID, ""),
        ("--other small", "3\n3 2 1\n", VALID, ""),
        (both, "2\n1 2\n", VALID, ""),
        ("", "2\n1 100\n", INVALID, "line 2: a[2] is `100`, but must be in 1..99\n"),
        ("", "1\r\n1\r\n", INVALID, "line 1: expected a line end, found a carriage return\n"),
        ("", "1\n1\n\n", INVALID, "line 3: expected the end of the file, found an empty line\n"),
        (both, "3\n1 2 3\n", INVALID, "line 1: n is `3`, but must be in 1..2 (subtask small)\n"),
        (both, "2\n2 1\n", INVALID, "line 2: a[2] = 1 is out of order (subtask ordered)\n"),
        ("--spec-subtask large", "1\n1\n", 1, "this spec has no subtask `large`\n"),
        ("--spec-subtask", "1\n1\n", 1, "--spec-subtask needs a name\n"),
    ] {
        let output =
            program.run(&arguments.split_whitespace().collect::<Vec<_>>(), input.as_bytes());
        assert_eq!(String::from_utf8_lossy(&output.stderr), message);
        assert_eq!(output.status.code(), Some(code), "{arguments} on {input:?}");
    }
}

#[test]
fn its_source_is_the_same_plain_text_each_time() {
    let source = spec(AWKWARD).validator_source();
    assert_eq!(source, spec(AWKWARD).validator_source());
    assert!(source.is_ascii() && !source.contains("{{") && !source.contains("??"));
}
