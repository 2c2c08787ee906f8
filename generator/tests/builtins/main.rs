//! The built-in problems, through the crate's public traits.

mod families;
mod mistakes;
mod search;
mod shrinking;
mod suites;

use std::sync::LazyLock;

use countercase_generator::{Builtin, NamedInput, Seed, builtins};

fn problem(name: &str) -> &'static dyn Builtin {
    *builtins()
        .iter()
        .find(|problem| problem.facts().name == name)
        .unwrap()
}

/// Each problem with its committed suite, which is made once for all tests.
static SUITES: LazyLock<Vec<(&dyn Builtin, Vec<NamedInput>)>> = LazyLock::new(|| {
    builtins()
        .iter()
        .map(|&problem| (problem, problem.suite(Seed::default()).unwrap()))
        .collect()
});

/// An input written with `/` for its line breaks.
fn lines(input: &str) -> String {
    input.replace('/', "\n") + "\n"
}

fn answer(problem: &dyn Builtin, input: &str) -> String {
    problem
        .solve(input.as_bytes())
        .unwrap()
        .trim_end()
        .to_owned()
}

fn mistake(problem: &dyn Builtin, name: &str) -> usize {
    problem
        .mistakes()
        .iter()
        .position(|mistake| mistake.name == name)
        .unwrap()
}

fn shows(problem: &dyn Builtin, mistake: usize, input: &str) -> bool {
    let input = input.as_bytes();
    problem.solve_mistaken(mistake, input).unwrap() != Some(problem.solve(input).unwrap())
}

/// The rows of the grid, which are the lines after those that hold numbers.
fn grid(input: &str) -> Vec<&str> {
    input
        .lines()
        .skip(1)
        .filter(|line| !line.contains(' '))
        .collect()
}

fn cells(input: &str) -> usize {
    grid(input).iter().map(|row| row.len()).sum()
}

/// A short digest of many texts, for golden values.
fn digest(texts: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let mut hasher = blake3::Hasher::new();
    for text in texts {
        hasher.update(text.as_ref().as_bytes());
    }
    hasher.finalize().to_hex()[..16].to_owned()
}

fn on_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new()
        .num_threads(threads)
        .build()
        .unwrap()
        .install(work)
}
