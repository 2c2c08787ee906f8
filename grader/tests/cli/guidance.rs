//! Traced builds guide the search, and count a program's work.

use crate::support::{TestDir, needs};

const SPEC: (&str, &str) = ("input.spec", "a, b in 0..1e9\n");

/// The number that matters stands nowhere in the source, and only a comparison shows it.
#[track_caller]
fn assert_guided(name: &str, source: &str) {
    let dir = TestDir::with(&[SPEC, (name, source)]);
    let stress = format!("stress {name} --no-reference --seed 1 --runs 1500 --fresh");
    let found = dir.report(&format!("{stress} -j 2"), 1);
    assert!(found["counterexample"]["input"].as_str().unwrap().contains("362880000"), "{found}");
    assert_eq!(dir.report(&format!("{stress} -j 1"), 1)["runs"], found["runs"]);
    dir.run(&format!("{stress} --without guidance")).exits(0);
}

#[test]
fn an_operand_of_a_c_program_is_fed_back() {
    needs!("gcc");
    let source = "#include <stdio.h>\nint main() { volatile int wanted = 1000; int a, b; scanf(\"%d %d\", &a, &b);\n\
                  for (int i = 1; i < 10; i++) wanted *= i;\nreturn b == wanted; }";
    assert_guided("sol.c", source);
}

#[test]
fn an_operand_of_a_rust_program_is_fed_back_though_its_hash_tables_are_random() {
    let source = "fn main() { let text = std::io::read_to_string(std::io::stdin()).unwrap();\n\
                  let seen: std::collections::HashSet<u64> = text.split_whitespace().flat_map(str::parse).collect();\n\
                  let wanted = (1..std::hint::black_box(10)).product::<u64>() * 1000;\n\
                  for value in seen { assert!(value != wanted); } }";
    assert_guided("sol.rs", source);
}

#[test]
fn slowest_climbs_on_counted_work() {
    needs!("gcc");
    let source = "#include <stdio.h>\nint main() { int x; volatile int sum = 0; for (int i = 0; scanf(\"%d\", &x) == 1; i++)\n\
                  if (x == i * i % 7) for (int j = 0; j < 300000; j++) sum++; }";
    let dir = TestDir::with(&[("input.spec", "a[10] in 0..6\n"), ("sol.c", source)]);
    let report = dir.report("stress sol.c --no-reference --slowest --seed 1 --runs 500", 0);
    let saved = dir.read(report["slowest"]["saved"][0].as_str().unwrap());
    let hits = saved
        .split_whitespace()
        .zip(0..)
        .filter(|&(value, place)| value.parse() == Ok(place * place % 7));
    assert!(hits.count() >= 8, "{saved}");
}
