//! Input specs through the public interface.

mod changing;
mod generating;
mod inferring;
mod plain_text;
mod properties;
mod reading;
mod refusals;
mod rules;
mod searching;
mod shrinking;
mod standalone;
mod suites;

use std::fs;
use std::path::Path;

use countercase_generator::{Inputs, Judge, Probe, Request, Seed, Spec};

const ARRAY: &str = "n in 1..200000, k in 1..n\na[n] in -1e9..1e9";
const TREE: &str = "n in 1..100000\ntree on 1..n: u, v, w in 1..1e9";
const GRID: &str = "n, m in 1..300\ng[n][m] of \".#\" with 1 \"S\" and 1 \"T\"";
const TESTS: &str =
    "t in 1..1000\nrepeat t {\nn in 1..5000\na[n] in 1..1e9\n}\nwhere sum(n) <= 5000";

/// Between them these use every construct, in combinations that the real problems lack.
const CONSTRUCTS: [&str; 44] = [
    ARRAY,
    TREE,
    GRID,
    TESTS,
    "version 1\nx in 0..2^64-1, y in -2^63..2^63-1, z in -2^63..2^64-1",
    "n in 0..500\np[n] permutation\nq[n] in 0..n-1 distinct\nr[n] in -300..300 decreasing",
    "n in 1..500\np[n-1] parents\nc[n] in 1..n sorted",
    "k in 1..1000, n in k..1000\na[2*n] in 0..k nonincreasing",
    "k in 0..12\na[2^k] in {-1, 1}\nb[0..5] in 1..3",
    "x in -1..1 decimals 3, y in x..2*x+1.5 decimals 0..6\nv[3] in 0.25..y+2 decimals 1",
    "n, q in 1..500\ns[n] of \"a-c\"\nrepeat q: one of {\n1, i in 1..n, c[1] of \"a-c\"\n\
     \"ask\", l, r in 1..n where l <= r\n\"all\", k in 0..n, p[k] in 1..n where sum(k) <= 600\n}",
    "n in 1..300, m in 0..2000\ngraph on 1..n with m edges, simple, connected: u, v, w in -5..5",
    "n in 1..300, m in 0..2000\ngraph on 0..n-1 with m edges, directed, acyclic: u, v",
    "n in 1..40, m in 0..1560\ngraph on 1..n with m edges, directed, simple: u, v",
    "n in 1..300, m in 0..299\ngraph on 1..n with m edges, acyclic: u, v where u < v",
    "n in 3..300\ngraph on 1..n with n edges, simple, connected: u, v",
    "t in 1..50\nrepeat t {\nn, m in 1..2000\ng[n][m] in 0..9\n} where sum(n*m) <= 2000",
    "n, m in 1..1000 where n*m <= 3000\nk in 0..n*m\ng[n][m] of \".\" with k \"*\" and 0..2 \"@\"",
    "n in 2..1000, s in 0..1e6 where n % 2 == 0 and s % 1000 == 0\na[n] in 0..1e6 where sum(a) == s",
    "repeat 1..30 {\ns[0..200] of \"()\"\ni in 0..len(s)\n}\nwhere sum(len(s)) <= 500",
    "n in 1..500\na[n] in 1..1e9\nb[n] in a[i]..1e9\nc[n] in 1..9 where c[i] < b[i] or c[i] == 1",
    "n in 2..500\np[n] permutation where p[i] != i\nq[n] in 0..i-1",
    "n in 1..500\na[n] in -1e6..1e6 where a[i] + 2 <= a[i+1]\nb[n] in 0..9 where abs(b[i] - b[i-1]) == 1",
    "n, m in 4..60\ng[n][m] of \".#\" with 1 \"S\"\n\
     where g[1][j] == \"#\" and g[n][j] == \"#\" and g[i][1] == \"#\" and g[i][m] == \"#\"",
    "n in 1..40\nd[n][n] in 0..99 where d[i][j] == d[j][i] and d[i][i] == 0",
    "n in 1..60\nk[n] in 0..9\nrepeat n as r: a[k[r]] in 1..n where a[i] != r",
    "repeat 1..200: a, b in 0..9\n0, 0",
    "repeat 0..30 {\nn in 1..20\na[1..9] in 1..n, 0\n}\n0",
    "n in 1..300\ns[2*n] of \"()[]\" balanced\nt[0..98] of \"()\" balanced",
    "p in 2..2^61-1, n in 1..300 where prime(p)\na[n] in 2..999983 distinct where prime(a[i])",
    "n in 1..300\nrepeat n: h in 0..23 digits 2 ~ \":\" ~ m in 0..59 digits 2 where increasing(h, m)",
    "note in {C, \"C#\", D} ~ octave in -1..8, s[1..3] of \"A-Z\" ~ row in 1..99 where note != \"D\" or row > 5",
    "n in 1..200\n(word[1..8] of \"a-z\" where distinct(word))[n]\n(l in 1..9, r in l..9)[0..9]",
    "n in 2..300, m in 1..900\ngraph on 1..n with m edges, directed, simple: u, v where u < v and reaches(1, n)",
    "n in 2..300, m in 1..900\ngraph on 0..n-1 with m edges, directed: u, v\ns, t in 0..n-1 where s != t and reaches(s, t)",
    "n in 3..500\nrepeat n: x, y in -1e4..1e4 where convex(x, y)",
    "n in 1..200\nrepeat n: x, y in 0..1000 where noncollinear(x, y)",
    "q in 1..500\nrepeat q: one of {\n\"+\", x in 1..1e9 where absent(s, x) and insert(s, x)\n\
     \"-\", x in 1..1e9 where remove(s, x)\n\"?\", x in 1..1e9 where present(s, x)\n}",
    "n in 1..500\nrepeat n: l in 1..1e9, r in l..1e9 where l > prev(r)",
    "n in 1..500, k in 1..n\nx[n] in 1..k covering\nsubtask small: n <= 5 and sorted(x)",
    "n, m in 2..60\ng[n][m] of \"#.\" with 1 \"S\" and 1 \"T\" where reaches(\"S\", \"T\")",
    "n, m in 1..60\ng[n][m] of \".#\" where reaches(g[1][1], g[n][m])",
    "n in 1..500\na[n] in 0..9 where count(a, 0) == 1\ns[1..99] of \"a-e\" gapless",
    "n in 1..500\nrepeat n: x, y in 1..1e9 where sorted(x) and decreasing(y)",
];

fn spec(source: &str) -> Spec {
    Spec::parse(source.as_bytes()).unwrap_or_else(|error| panic!("{error} in\n{source}"))
}

/// The specs above and those of real problems.
fn all_sources() -> Vec<String> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/specs");
    let mut paths: Vec<_> =
        fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    assert!(paths.len() >= 20);
    let real = paths.iter().map(|path| fs::read_to_string(path).unwrap());
    CONSTRUCTS.map(str::to_owned).into_iter().chain(real).collect()
}

fn sample(spec: &Spec, family: &str, size: u64, seed: u64) -> String {
    let mut request = Request::default();
    (request.family, request.size) = (Some(family.to_owned()), Some(size));
    request.seed = Seed(seed);
    spec.sample(&request).unwrap().text
}

fn numbers(text: &str) -> Vec<i64> {
    let tokens = text.split_ascii_whitespace();
    tokens.map(|token| token.parse().unwrap()).collect()
}

fn rows(text: &str) -> Vec<Vec<i64>> {
    text.lines().map(numbers).collect()
}

/// A judge that asks a function, and stops the shrinker after `budget` candidates.
struct PredicateJudge<F> {
    fails: F,
    asked: usize,
    budget: usize,
    has_stopped: bool,
}

impl<F: FnMut(&str) -> bool> PredicateJudge<F> {
    fn new(budget: usize, fails: F) -> Self {
        Self { fails, asked: 0, budget, has_stopped: false }
    }
}

impl<F: FnMut(&str) -> bool> Judge for PredicateJudge<F> {
    fn first_failing(&mut self, candidates: &[String]) -> Probe {
        assert!(!self.has_stopped, "asked again after a stop");
        for (index, candidate) in candidates.iter().enumerate() {
            if self.asked == self.budget {
                self.has_stopped = true;
                return Probe::Stop;
            }
            self.asked += 1;
            if (self.fails)(candidate) {
                return Probe::Fails(index);
            }
        }
        Probe::AllPass
    }
}
