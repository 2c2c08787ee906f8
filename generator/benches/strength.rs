//! Prints the strength of each standard suite beside that of equally many uniform random maps.

use countercase_generator::{Builtin, Request, Seed, builtins};
use rayon::prelude::*;

const SEEDS: u64 = 10;

/// How many of a problem's mistakes some inputs catch.
#[derive(Clone, Copy, Default)]
struct Strength {
    caught: f64,
    caught_twice: f64,
    longest_answer: f64,
}

impl Strength {
    fn of(problem: &dyn Builtin, mut inputs: Vec<String>) -> Self {
        inputs.sort_by_key(String::len);
        let answers: Vec<_> = inputs
            .iter()
            .map(|input| problem.solve(input.as_bytes()).expect("a valid input"))
            .collect();
        let up_to_two_catches = |mistake| {
            let outputs = inputs.iter().map(|input| {
                problem
                    .solve_mistaken(mistake, input.as_bytes())
                    .expect("a valid input")
            });
            outputs
                .zip(&answers)
                .filter(|(output, answer)| output.as_ref() != Some(answer))
                .take(2)
                .count()
        };
        let catches: Vec<_> = (0..problem.mistakes().len())
            .into_par_iter()
            .map(up_to_two_catches)
            .collect();
        let at_least = |times| catches.iter().filter(|&&count| count >= times).count() as f64;
        let numbers = answers
            .iter()
            .filter_map(|answer| answer.trim().parse().ok());
        Self {
            caught: at_least(1),
            caught_twice: at_least(2),
            longest_answer: numbers.fold(0.0, f64::max),
        }
    }

    fn mean(of_seed: impl Fn(Seed) -> Self) -> Self {
        (1..=SEEDS)
            .map(|seed| of_seed(Seed(seed)))
            .fold(Self::default(), |sum, one| Self {
                caught: sum.caught + one.caught / SEEDS as f64,
                caught_twice: sum.caught_twice + one.caught_twice / SEEDS as f64,
                longest_answer: sum.longest_answer + one.longest_answer / SEEDS as f64,
            })
    }
}

fn suite(problem: &dyn Builtin, seed: Seed) -> Vec<String> {
    problem
        .suite(seed)
        .expect("a suite")
        .into_iter()
        .map(|case| case.text)
        .collect()
}

/// `count` uniform maps, with sides drawn evenly from 4 to `largest`.
fn uniform(problem: &dyn Builtin, count: usize, largest: u64, seed: Seed) -> Vec<String> {
    let map = |index| {
        let mut request = Request::default();
        request.seed = seed.nth(index);
        request.family = Some("uniform".to_owned());
        request.size = Some(4 + request.seed.named("size").0 % (largest - 3));
        problem.sample(&request).expect("a uniform map").text
    };
    (0..count as u64).map(map).collect()
}

fn main() {
    println!("| Problem | Maps | Mistakes | Caught | Caught twice | Longest answer |");
    println!("|---|---|---|---|---|---|");
    for &problem in builtins() {
        let row = |maps: String,
                   Strength {
                       caught,
                       caught_twice,
                       longest_answer,
                   }| {
            let (name, mistakes) = (problem.facts().name, problem.mistakes().len());
            println!(
                "| `{name}` | {maps} | {mistakes} | {caught:.1} | {caught_twice:.1} | {longest_answer:.0} |"
            );
        };
        let standard = suite(problem, Seed::default());
        let count = standard.len();
        row(
            format!("the suite, {count} cases"),
            Strength::of(problem, standard),
        );
        row(
            "the suite from other seeds".to_owned(),
            Strength::mean(|seed| Strength::of(problem, suite(problem, seed))),
        );
        for largest in [10, problem.largest_size()] {
            let strength = Strength::mean(|seed| {
                Strength::of(problem, uniform(problem, count, largest, seed))
            });
            row(format!("{count} uniform, sides 4 to {largest}"), strength);
        }
    }
}
