//! What the `countercase` binary costs, each time beside a yardstick in the same run.
//!
//! `cargo bench -p countercase -- [spawn|scale|stress|mistakes|mutants|generate|solve]...` prints Markdown tables.
//! It needs gcc, g++ and bash; `oj`, `bt`, `verifyproblem` and `javac` join in if they are on `PATH`.

mod generating;
mod grading;
mod hunting;
mod mutating;
mod rig;
mod solving;

use rig::Rig;

fn main() {
    let words: Vec<String> =
        std::env::args().skip(1).filter(|word| !word.starts_with("--")).collect();
    if let [first, problem, index] = &words[..]
        && first == hunting::MISTAKEN
    {
        return hunting::act_out_mistake(problem, index);
    }
    let sections = [
        ("spawn", grading::spawn as fn(&Rig)),
        ("scale", grading::scale),
        ("stress", hunting::stress),
        ("mistakes", hunting::mistakes),
        ("mutants", mutating::mutants),
        ("generate", generating::generate),
        ("solve", solving::solve),
    ];
    let rig = Rig::new();
    for (name, run) in sections {
        if words.is_empty() || words.iter().any(|word| word == name) {
            println!("\n## {name}\n");
            run(&rig);
        }
    }
}
