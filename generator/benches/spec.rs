//! Generates and validates a million integers, beside C++ programs that do so with `printf` and
//! `scanf`. Run it with `cargo bench -p countercase-generator --bench spec`; it needs `g++`.
//!
//! Both sides write or read a real file, and each figure is the fastest of several runs. The C++
//! programs time themselves, so starting a process is not held against them.

use std::error::Error;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use countercase_generator::{Inputs, Request, Spec};

type Fallible<T> = Result<T, Box<dyn Error>>;

const RUNS: usize = 15;

/// An input of a million integers after its count, as a spec and as the bodies of two programs.
struct Workload {
    name: &'static str,
    spec: &'static str,
    generator: &'static str,
    validator: &'static str,
}

const WORKLOADS: [Workload; 4] = [
    Workload {
        name: "An array in ±10⁹",
        spec: "n in 1..1e6\na[n] in -1e9..1e9",
        generator: "array(-1'000'000'000, 1'000'000'000);",
        validator: "for (int n = read(1, 1'000'000); n--;) read(-1'000'000'000, 1'000'000'000);",
    },
    Workload {
        name: "An array of digits",
        spec: "n in 1..1e6\na[n] in 0..9",
        generator: "array(0, 9);",
        validator: "for (int n = read(1, 1'000'000); n--;) read(0, 9);",
    },
    Workload {
        name: "A permutation",
        spec: "n in 1..1e6\np[n] permutation",
        generator: r#"
            int n = 1'000'000;
            std::vector<int> p(n);
            std::iota(p.begin(), p.end(), 1);
            std::shuffle(p.begin(), p.end(), rng);
            printf("%d\n", n);
            for (int i = 0; i < n; i++) printf("%d%c", p[i], i + 1 < n ? ' ' : '\n');"#,
        validator: "
            int n = read(1, 1'000'000);
            std::vector<char> seen(n + 1);
            for (int i = 0; i < n; i++) if (seen[read(1, n)]++) exit(1);",
    },
    Workload {
        name: "Lines of `l r`",
        spec: "q in 1..5e5\nrepeat q: l in 1..1e9, r in l..1e9",
        generator: r#"
            printf("%d\n", 500'000);
            for (int q = 500'000; q--;) {
                int l = draw(1, 1'000'000'000);
                printf("%d %d\n", l, draw(l, 1'000'000'000));
            }"#,
        validator: "for (int q = read(1, 500'000); q--;) read(read(1, 1'000'000'000), 1'000'000'000);",
    },
];

const PROGRAM: &str = r#"
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <numeric>
#include <random>
#include <vector>
std::mt19937 rng(1);
int draw(int low, int high) { return std::uniform_int_distribution<int>(low, high)(rng); }
void array(int low, int high) {
    int n = 1'000'000;
    printf("%d\n", n);
    for (int i = 0; i < n; i++) printf("%d%c", draw(low, high), i + 1 < n ? ' ' : '\n');
}
int read(int low, int high) {
    int value;
    if (scanf("%d", &value) != 1 || value < low || value > high) exit(1);
    return value;
}
int main() {
    auto start = std::chrono::steady_clock::now();
    BODY
    fflush(stdout);
    std::chrono::nanoseconds taken = std::chrono::steady_clock::now() - start;
    fprintf(stderr, "%lld", (long long)taken.count());
}
"#;

fn compile(folder: &Path, name: &str, body: &str) -> Fallible<PathBuf> {
    let (source, program) = (folder.join(format!("{name}.cpp")), folder.join(name));
    fs::write(&source, PROGRAM.replace("BODY", body))?;
    let mut compiler = Command::new("g++");
    compiler.arg("-O2").arg(&source).arg("-o").arg(&program);
    if !compiler.status()?.success() {
        return Err("g++ failed".into());
    }
    Ok(program)
}

/// The time that a C++ program reports.
fn run(command: &mut Command) -> Fallible<Duration> {
    let output = command.output()?;
    if !output.status.success() {
        return Err("a C++ program failed".into());
    }
    Ok(Duration::from_nanos(str::from_utf8(&output.stderr)?.parse()?))
}

/// Prints one row. The two sides take turns, so that a busy moment slows both.
fn compare_times(
    title: &str,
    ours: impl Fn() -> Fallible<()>,
    theirs: impl Fn() -> Fallible<Duration>,
) -> Fallible<()> {
    let mut best = [Duration::MAX; 2];
    for _ in 0..RUNS {
        let start = Instant::now();
        ours()?;
        best[0] = best[0].min(start.elapsed());
        best[1] = best[1].min(theirs()?);
    }
    let [ours, theirs] = best.map(|time| time.as_secs_f64() * 1e3);
    println!("| {title} | {ours:.1} | {theirs:.1} | {:.1}× |", theirs / ours);
    Ok(())
}

fn main() -> Fallible<()> {
    // `cargo test --all-targets` runs this too, unoptimised and without the flag.
    if !std::env::args().any(|argument| argument == "--bench") {
        return Ok(());
    }
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("spec-bench");
    fs::create_dir_all(&folder)?;
    let (our_file, their_file) = (folder.join("spec.in"), folder.join("cpp.in"));
    println!("| Input | Job | Spec (ms) | C++ (ms) | Speed-up |\n|---|---|--:|--:|--:|");
    for workload in WORKLOADS {
        let spec = Spec::parse(workload.spec.as_bytes())?;
        let mut request = Request::default();
        request.family = Some("random".to_owned());
        request.size = Some(spec.largest_size());
        let generator = compile(&folder, "generator", workload.generator)?;
        compare_times(
            &format!("{} | generate", workload.name),
            || Ok(fs::write(&our_file, spec.sample(&request)?.text)?),
            || run(Command::new(&generator).stdout(File::create(&their_file)?)),
        )?;
        // Each side checks what the other wrote, which shows that both did the whole job.
        let validator = compile(&folder, "validator", workload.validator)?;
        compare_times(
            &format!("{} | validate", workload.name),
            || Ok(spec.validate(&fs::read(&their_file)?)?),
            || run(Command::new(&validator).stdin(File::open(&our_file)?)),
        )?;
    }
    Ok(fs::remove_dir_all(folder)?)
}
