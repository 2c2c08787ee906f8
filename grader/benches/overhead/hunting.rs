//! `stress` beside the usual shell loop, and how soon it finds and shrinks each modelled mistake.

use std::io::Read;

use countercase_generator::builtins;

use crate::rig::{Rig, median};

/// The argument that makes this benchmark a submission with one modelled mistake.
pub(crate) const MISTAKEN: &str = "mistaken";
const SMALL: usize = 64;

/// The commands of a shell loop, and those arguments of `stress` that do the same.
struct Race<'a> {
    name: &'a str,
    generator: &'a str,
    reference: &'a str,
    solution: &'a str,
    loops: u32,
    arguments: &'a str,
    runs: u32,
}

pub(crate) fn stress(rig: &Rig) {
    println!("| Inputs a second | bash loop | `--cold` | warm | ratio |\n|---|--:|--:|--:|--:|");
    let python = rig.python();
    let with_python = Race {
        name: "C++ solution, Python brute force, spec",
        generator: &format!("{python} window_gen.py"),
        reference: &format!("{python} array/brute.py"),
        solution: "./window.bin",
        loops: 60,
        arguments: "array window.cpp array/brute.py --max-size 10",
        runs: 6_000,
    };
    let races = [
        Race {
            name: "`log`, C++ source",
            generator: "./maps.bin",
            reference: "./log.bin",
            solution: "./log.bin",
            loops: 400,
            arguments: "log log.cpp",
            runs: 24_000,
        },
        Race {
            name: "C++ generator, reference and solution",
            generator: "./numbers.bin",
            reference: "./sum.bin",
            solution: "./sum.bin",
            loops: 400,
            arguments: "empty sum.cpp sum.cpp numbers.cpp",
            runs: 6_000,
        },
        Race { ..with_python },
        Race {
            name: "C++ solution, Python brute force and generator",
            arguments: "empty window.cpp array/brute.py window_gen.py",
            runs: 3_000,
            ..with_python
        },
    ];
    rig.write("empty/.keep", "");
    for Race { name, generator, reference, solution, loops, arguments, runs } in races {
        let body = format!(
            "{generator} $i > in; {reference} < in > right; {solution} < in > got; diff right got || exit 1"
        );
        let own = format!("countercase stress {arguments} --require-sandbox --seed 1 -j 2 --runs");
        let counts = [loops, runs / 10, runs];
        let lines = [
            format!("bash -c 'for ((i = 0; i < {loops}; i++)); do {body}; done'"),
            format!("{own} {} --cold", counts[1]),
            format!("{own} {runs}"),
        ];
        let times = rig.race(&lines, 3);
        let [by_hand, cold, warm] =
            [0, 1, 2].map(|at| f64::from(counts[at]) / times[at].as_secs_f64());
        println!("| {name} | {by_hand:.0} | {cold:.0} | {warm:.0} | {:.1}× |", warm / by_hand);
    }
    find_and_shrink(rig);
}

/// The README's example, from the start of the command to its end.
fn find_and_shrink(rig: &Rig) {
    let line = |option: &str| {
        let own = env!("CARGO_BIN_EXE_countercase");
        format!(
            "sh -c '{own} stress array array/sol.cpp array/brute.py --seed 1 --fresh -j 2 {option}; test $? = 1'"
        )
    };
    let times = rig.race(&[line("--cold"), line("")], 7);
    let [cold, warm] = [0, 1].map(|at| times[at].as_secs_f64());
    println!(
        "\nThe array example is found and shrunk in {warm:.2} s, and cold in {cold:.2} s: {:.2}×",
        warm / cold
    );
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
