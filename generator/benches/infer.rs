//! How the time and the memory of inference grow with the inputs. Run it with
//! `cargo bench -p countercase-generator --bench infer`.
//!
//! Each measurement is a process of its own, so that Linux reports its peak memory.

use std::error::Error;
use std::io::{Read, Write};
use std::process::{Command, Stdio};
use std::time::Instant;

use countercase_generator::{Example, Inputs, Purpose, Request, Seed, Spec, infer};

type Fallible<T> = Result<T, Box<dyn Error>>;

const SIZES: [u64; 2] = [100_000, 1_000_000];
const WORKLOADS: [[&str; 2]; 4] = [
    ["A permutation", "n in 1..1e6\np[n] permutation"],
    ["A tree", "n in 1..1e6\ntree on 1..n: u, v, w in 1..1e9"],
    ["Many small tests", "t in 1..1e6\nrepeat t {\nn in 1..3\na[n] in 1..1e9\n}"],
    ["Queries", "q in 1..1e6\nrepeat q: one of {\n1, x in 1..1e9\n2, l in 1..1e9, r in l..1e9\n}"],
];

/// For one byte of input.
struct Cost {
    nanoseconds: f64,
    memory: f64,
}

fn main() -> Fallible<()> {
    if std::env::args().any(|argument| argument == "--child") {
        return child();
    }
    println!(
        "| Input | ns a byte, size 10⁵ | Size 10⁶ | Ratio | Memory a byte, 10⁵ | 10⁶ | Ratio |"
    );
    println!("|---|--:|--:|--:|--:|--:|--:|");
    for [name, source] in WORKLOADS {
        let spec = Spec::parse(source.as_bytes())?;
        let (small, large) = (measure(&spec, SIZES[0])?, measure(&spec, SIZES[1])?);
        let row = |of: fn(&Cost) -> f64| {
            format!("{:.1} | {:.1} | {:.2}", of(&small), of(&large), of(&large) / of(&small))
        };
        println!("| {name} | {} | {} |", row(|it| it.nanoseconds), row(|it| it.memory));
    }
    Ok(())
}

fn measure(spec: &Spec, size: u64) -> Fallible<Cost> {
    let mut request = Request::default();
    (request.family, request.size, request.seed) = (Some("random".into()), Some(size), Seed(1));
    let input = spec.sample(&request)?.text;
    let mut child = Command::new(std::env::current_exe()?)
        .arg("--child")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()?;
    child.stdin.take().ok_or("no pipe")?.write_all(input.as_bytes())?;
    let output = String::from_utf8(child.wait_with_output()?.stdout)?;
    let (nanoseconds, memory) = output.trim().split_once(' ').ok_or("the inference failed")?;
    let bytes = input.len() as f64;
    Ok(Cost {
        nanoseconds: nanoseconds.parse::<f64>()? / bytes,
        memory: memory.parse::<f64>()? / bytes,
    })
}

/// Prints the fastest of a few inferences, and how far the first raised the peak memory.
fn child() -> Fallible<()> {
    let mut bytes = Vec::new();
    std::io::stdin().read_to_end(&mut bytes)?;
    let (before, mut memory, mut fastest) = (peak_memory()?, None, u128::MAX);
    for _ in 0..5 {
        let started = Instant::now();
        infer(&[Example { name: "", bytes: &bytes }], None, Purpose::Generating)
            .map_err(|error| error.cause)?;
        fastest = fastest.min(started.elapsed().as_nanos());
        memory = memory.or(Some(peak_memory()? - before));
    }
    println!("{fastest} {}", memory.unwrap_or(0));
    Ok(())
}

fn peak_memory() -> Fallible<u64> {
    let status = std::fs::read_to_string("/proc/self/status")?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).ok_or("no VmHWM")?;
    Ok(line.trim().trim_end_matches("kB").trim().parse::<u64>()? * 1024)
}
