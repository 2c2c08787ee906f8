//! Which mutants a source gives, and what their schema looks like to a parser.

use countercase_generator::{Grammar, MAX_MUTATED_BYTES, Reach, Schema, mutants_of, reach_in};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

/// `KIND: CHANGED LINE` for each mutant.
fn listed(source: &str, grammar: Grammar) -> Vec<String> {
    let mutants = mutants_of(source, grammar);
    mutants
        .iter()
        .map(|it| format!("{}: {}", it.kind.name(), it.lines_in(source).changed))
        .collect()
}

#[track_caller]
fn assert_gives(source: &str, grammar: Grammar, wanted: &[&str]) {
    let found = listed(source, grammar);
    for mutant in wanted {
        assert!(found.iter().any(|it| it == mutant), "no `{mutant}` among {found:#?}");
    }
}

const CPP: &str = "#include <bits/stdc++.h>
#define rep(i, a, b) for (int i = a; i < (b); ++i)
#define MAXN 200005
typedef long long ll;
const ll MOD = 1e9 + 7;
const ll INF = 1e18;
int seen[MAXN];
void solve() {
    int n, m;
    cin >> n >> m;
    if (n == 1) return;
    memset(seen, 0, sizeof seen);
    ll sum = 0;
    double mean = sum;
    ll low = INF;
    rep(i, 0, n) {
        sum += 1LL * i * m;
        sum = (sum - i + MOD) % MOD;
        low = min(low, sum);
        if (i > 0 && seen[i - 1]) break;
    }
    for (int j = 0; j < m; j++) cout << mean / j;
}
";

#[test]
fn cpp_has_every_kind_of_mistake() {
    let wanted = [
        "capacity: #define MAXN 100002",
        "overflow: typedef int ll;",
        "infinity: const ll INF = 1e9;",
        "special-case: if (false) return;",
        "reset: {}",
        "reset: static ll sum = 0;",
        "overflow: int sum = 0;",
        "precision: float mean = sum;",
        "loop-bound: rep(i, 1, n) {",
        "loop-bound: rep(i, 0, n - 1) {",
        "swap: rep(i, 0, m) {",
        "overflow: sum += 1 * i * m;",
        "overflow: sum = (int)(sum + (1LL * i * m));",
        "omission: sum = 1LL * i * m;",
        "modulo: sum = (sum - i + MOD);",
        "modulo: sum = (sum - i) % MOD;",
        "min-max: low = max(low, sum);",
        "min-max: low = sum;",
        "comparison: if (i >= 0 && seen[i - 1]) break;",
        "comparison: if (i > 0 || seen[i - 1]) break;",
        "special-case: if (seen[i - 1]) break;",
        "off-by-one: if (i > 0 && seen[i]) break;",
        "loop-bound: for (int j = 0; j <= m; j++) cout << mean / j;",
        "swap: for (int j = 0; j < n; j++) cout << mean / j;",
    ];
    assert_gives(CPP, Grammar::Cpp, &wanted);
    let found = listed(CPP, Grammar::Cpp).join("\n");
    assert!(
        !found.contains("MOD = 1") && !found.contains("cin") && !found.contains("rep(false"),
        "{found}"
    );
}

#[test]
fn c_has_mistakes() {
    let source = "int a[1000];\nint f(int n) {\nif (n < 2) return 0;\nreturn a[n + 1];\n}\n";
    assert_gives(
        source,
        Grammar::C,
        &["capacity: int a[500];", "special-case: if (0) return 0;", "off-by-one: return a[n];"],
    );
}

const PYTHON: &str = "from __future__ import annotations
n, m = map(int, input().split())
best = float('inf')
for i in range(1, n + 1):
    total = 0
    if i < m and not seen:
        total += i // 2
    best = min(best, total % 998244353)
";

#[test]
fn python_has_mistakes() {
    let wanted = [
        "infinity: best = 1000000000",
        "loop-bound: for i in range(2, n + 1):",
        "loop-bound: for i in range(1, n):",
        "reset: pass",
        "swap: if i < n and not seen:",
        "special-case: if False:",
        "precision: total += int(i / 2)",
        "modulo: best = min(best, total)",
    ];
    assert_gives(PYTHON, Grammar::Python, &wanted);
}

const JAVA: &str = "class Main {
static int[] count = new int[100000];
static long f(int n, int m) {
long sum = 0;
for (int i = 0; i < n; i++) {
sum += (long) i * m;
sum = Math.max(sum, Long.MAX_VALUE);
}
return sum;
}
}
";

#[test]
fn java_has_mistakes() {
    let wanted = [
        "capacity: static int[] count = new int[50000];",
        "loop-bound: for (int i = 1; i < n; i++) {",
        "overflow: sum += i * m;",
        "min-max: sum = Math.min(sum, Long.MAX_VALUE);",
        "infinity: sum = Math.max(sum, 1000000000L);",
    ];
    assert_gives(JAVA, Grammar::Java, &wanted);
}

const RUST: &str = "fn f(a: &[i64], n: usize, m: usize) -> i64 {
let mut sum: i64 = 0;
for i in (0..n).rev() {
if sum as usize <= m { continue; }
sum += a[i];
sum = sum.max(0);
}
sum
}
";

#[test]
fn rust_has_mistakes() {
    let wanted = [
        "loop-bound: for i in (1..n).rev() {",
        "comparison: if (sum as usize) < m { continue; }",
        "overflow: sum = ((sum + (a[i])) as i32 as i64);",
        "min-max: sum = sum.min(0);",
    ];
    assert_gives(RUST, Grammar::Rust, &wanted);
}

#[test]
fn debugging_code_and_text_are_left_alone() {
    let cpp = "void debug(int n) { if (n < 3) n = 0; }\nint f(int n) {\n#ifdef LOCAL\nn = n + 1;\n#endif\n\
               cerr << n + 1;\nassert(n < 5);\nif (DEBUG) { n = 0; }\nputs(\"n < 1\"); // n + 1\nreturn n;\n}\n";
    assert_eq!(listed(cpp, Grammar::Cpp), [""; 0]);
    let python = "assert n < 5\nprint(n + 1, file=sys.stderr)\nif __name__ == '__main__':\n    print(f'{n + 1}')\n";
    assert_eq!(listed(python, Grammar::Python), [""; 0]);
}

#[test]
fn a_mutant_keeps_the_grouping_and_the_types_of_the_original() {
    assert_gives(
        "bool f() { return a && b && c; }",
        Grammar::Cpp,
        &["comparison: bool f() { return (a || b) && c; }"],
    );
    let sum = "long a; long f() { return (a + a) * 3; }";
    assert_gives(
        sum,
        Grammar::C,
        &["overflow: long a; long f() { return ((long long)(int)(a + a)) * 3; }"],
    );
    assert_gives("x = 2 * abs(a - b)\n", Grammar::Python, &["omission: x = 2 * (a - b)"]);
}

#[test]
fn what_has_side_effects_is_not_evaluated_twice() {
    let copies = |condition: &str| {
        let source = format!("void f() {{ while ({condition} < 3) {{}} }}");
        Schema::new(&source, Grammar::Cpp, &mutants_of(&source, Grammar::Cpp))
            .text
            .matches(condition)
            .count()
    };
    assert_eq!(copies("v[k].size()"), 4);
    for impure in ["v[k++]", "next()", "(cin >> k).tellg"] {
        assert_eq!(copies(impure), 2, "{impure}");
    }
}

#[test]
fn an_error_in_a_schema_is_blamed_on_the_mutant_of_its_line() {
    let mutants = mutants_of(CPP, Grammar::Cpp);
    let schema = Schema::new(CPP, Grammar::Cpp, &mutants);
    let line = schema.text.lines().position(|line| line.contains("? (max(low, sum))")).unwrap() + 1;
    let blamed: Vec<_> =
        schema.suspects(&[line], 3).iter().map(|&it| mutants[it].lines_in(CPP).changed).collect();
    assert_eq!(blamed, ["low = max(low, sum);"]);
    assert_eq!(schema.suspects(&[1], 3).len(), 3);
}

#[test]
fn a_schema_leaves_first_what_must_be_first() {
    for (source, grammar) in [(CPP, Grammar::Cpp), (PYTHON, Grammar::Python)] {
        let schema = Schema::new(source, grammar, &mutants_of(source, grammar));
        assert_eq!(schema.text.lines().next(), source.lines().next());
    }
}

#[test]
fn a_log_says_how_far_each_mutant_was_reached() {
    let reach = reach_in("0 0\n2 0\n2 1\n9 1\nnoise\n", 3);
    assert_eq!(reach, [Reach::Unaffected, Reach::Missed, Reach::Affected]);
}

#[test]
fn a_source_that_is_too_long_or_too_deep_gives_no_mutant() {
    assert!(mutants_of(&"x = y + 1\n".repeat(MAX_MUTATED_BYTES / 9), Grammar::Python).is_empty());
    let deep = format!("x = {}y + 1{}\n", "(".repeat(20_000), ")".repeat(20_000));
    assert!(mutants_of(&deep, Grammar::Python).is_empty());
}

proptest! {
    #![proptest_config(Config { cases: 300, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_damaged_source_gives_only_real_changes(
        which in 0..4_usize,
        edits in prop::collection::vec((any::<prop::sample::Index>(), 0..6_usize, "[(){};<é\n\"#, ]{0,2}"), 0..5),
    ) {
        let (source, grammar) = [(CPP, Grammar::Cpp), (PYTHON, Grammar::Python), (JAVA, Grammar::Java), (RUST, Grammar::Rust)][which];
        let mut characters: Vec<_> = source.chars().collect();
        for (place, cut, new) in edits {
            let start = place.index(characters.len() - cut);
            characters.splice(start..start + cut, new.chars());
        }
        let source: String = characters.into_iter().collect();
        let mutants = mutants_of(&source, grammar);
        for mutant in &mutants {
            prop_assert_ne!(&mutant.applied_to(&source), &source);
            prop_assert!(mutant.lines_in(&source).line <= source.lines().count());
        }
        prop_assert!(Schema::new(&source, grammar, &mutants).text.len() > source.len());
    }
}
