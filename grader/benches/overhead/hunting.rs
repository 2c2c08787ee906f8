//! `stress` beside the usual shell loop, and how soon it finds and shrinks each modelled mistake.

use std::io::Read;

use countercase_generator::builtins;

use crate::rig::{Rig, median};

/// The argument that makes this benchmark a submission with one modelled mistake.
pub(crate) const MISTAKEN: &str = "mistaken";
const LOOPS: u32 = 400;
const SMALL: usize = 64;

pub(crate) fn stress(rig: &Rig) {
    println!("| Inputs a second | bash loop | countercase `-j 2` | ratio |\n|---|--:|--:|--:|");
    let rows = [
        ("`log`, C++ source", "maps", "log", 12_000, "log log.cpp"),
        (
            "C++ generator, reference and solution",
            "numbers",
            "sum",
            4_000,
            "empty sum.cpp --reference sum.cpp --generator numbers.cpp",
        ),
    ];
    rig.write("empty/.keep", "");
    for (name, generator, solution, runs, arguments) in rows {
        let body = format!(
            "./{generator}.bin $i > in; ./{solution}.bin < in > right; ./{solution}.bin < in > got; diff right got || exit 1"
        );
        let lines = [
            format!("bash -c 'for ((i = 0; i < {LOOPS}; i++)); do {body}; done'"),
            format!("countercase stress {arguments} --require-sandbox --runs {runs} --seed 1 -j 2"),
        ];
        let times = rig.race(&lines, 3);
        let [by_hand, own] = [(LOOPS, times[0]), (runs, times[1])]
            .map(|(count, time)| f64::from(count) / time.as_secs_f64());
        println!("| {name} | {by_hand:.0} | {own:.0} | {:.1}× |", own / by_hand);
    }
}

pub(crate) fn act_out_mistake(problem: &str, index: &str) {
    let builtin = builtins().iter().find(|builtin| builtin.facts().name == problem).unwrap();
    let mut input = Vec::new();
    std::io::stdin().read_to_end(&mut input).unwrap();
    match builtin.solve_mistaken(index.parse().unwrap(), &input).unwrap() {
        Some(output) => print!("{output}"),
        None => std::process::exit(1),
    }
}

struct Find {
    mistake: String,
    found_ms: u64,
    shrunk_ms: u64,
    cells: usize,
}

pub(crate) fn mistakes(rig: &Rig) {
    let this = std::env::current_exe().unwrap();
    let mut larger = Vec::new();
    println!(
        "| Problem | models | shrunk to ≤ {SMALL} cells | found in, median / most | shrunk in, median / most |\n|---|--:|--:|--:|--:|"
    );
    for builtin in builtins() {
        let problem = builtin.facts().name;
        let find = |(index, mistake): (usize, &countercase_generator::Mistake)| {
            let command = format!("'{}' {MISTAKEN} {problem} {index}", this.display());
            let report = rig.report(&format!("countercase stress {problem} --cmd \"{command}\" --fresh --seed 1 --for 2s --shrink-for 2s -j 2"));
            let found = &report["counterexample"];
            let scene =
                found["input"].as_str().map(|input| builtin.scene(input.as_bytes()).unwrap());
            let time = |value: &serde_json::Value| value.as_f64().unwrap_or(0.0).ceil() as u64;
            Find {
                mistake: mistake.name.clone(),
                found_ms: time(&report["elapsed_ms"]),
                shrunk_ms: time(&found["shrink_ms"]),
                cells: scene.map_or(usize::MAX, |scene| scene.tiles.len()),
            }
        };
        let (small, large): (Vec<_>, Vec<_>) =
            builtin.mistakes().iter().enumerate().map(find).partition(|find| find.cells <= SMALL);
        let spread = |time: fn(&Find) -> u64| {
            format!(
                "{} / {} ms",
                median(small.iter().map(time).collect()),
                small.iter().map(time).max().unwrap()
            )
        };
        println!(
            "| `{problem}` | {} | {} | {} | {} |",
            small.len() + large.len(),
            small.len(),
            spread(|find| find.found_ms),
            spread(|find| find.shrunk_ms)
        );
        larger.extend(large.iter().map(|find| match find.cells {
            usize::MAX => format!("{problem} {}: not found", find.mistake),
            cells => format!("{problem} {}: {cells} cells", find.mistake),
        }));
    }
    println!("\nLarger: {}", larger.join("; "));
}
