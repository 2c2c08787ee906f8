//! The built-in problems through the command line.

use crate::support::{Output, TestDir, repository};

const LOG: &str = "5\nB0011\nB0000\nB0000\n11000\nEEE00\n";

#[test]
fn solve_takes_maps_as_people_type_them_and_validate_does_not() {
    let dir = TestDir::with(&[
        ("exact.in", LOG),
        ("typed.in", "\u{FEFF}5\r\n\r\nb 0 0 1 1 \r\nb0000\r\nB0000\r\n11000\r\neee00"),
    ]);
    assert_eq!(dir.run("solve log typed.in").exits(0).stdout, "9\n");
    assert_eq!(
        Output::of(
            dir.command("solve 1938").stdin(std::fs::File::open(dir.path("exact.in")).unwrap())
        )
        .stdout,
        "9\n"
    );
    dir.run("validate log exact.in").exits(0);
    dir.run("validate log exact.in typed.in").exits(1).says("typed.in: line 1, column 1");
    dir.run("validate log missing.in").exits(2);
}

#[test]
fn an_impossible_or_endless_input_is_refused() {
    let dir = TestDir::with(&[("bent.in", "4\nBB00\nB000\n0000\nEEE0\n")]);
    dir.run("solve log bent.in").exits(2).says("bent.in: line ");
    dir.run("solve haunted /dev/zero").exits(2).says("too large");
    dir.run("validate haunted /dev/zero").exits(1).says("too large");
}

#[test]
fn every_listed_family_gives_valid_maps_that_depend_on_the_seed_alone() {
    let dir = TestDir::new();
    for problem in ["log", "haunted"] {
        let listed = dir.run(&format!("list {problem}")).exits(0).stdout;
        let families: Vec<_> = listed
            .lines()
            .skip(2)
            .take_while(|line| !line.is_empty())
            .filter_map(|line| line.split_whitespace().next())
            .collect();
        assert!(families.len() >= 9 && families.contains(&"maze"), "{listed}");
        for family in &families {
            dir.run(&format!(
                "sample {problem} --family {family} --seed 3 --count 2 --out {problem}-maps"
            ))
            .exits(0);
        }
        assert_eq!(dir.snapshot(&format!("{problem}-maps")).len(), families.len() * 4);
        dir.run(&format!("validate {problem} {problem}-maps")).exits(0);
        let sample = |seed: u32| {
            dir.run(&format!("sample {problem} --size 20 --seed {seed}")).exits(0).stdout
        };
        assert!(sample(1) == sample(1) && sample(1) != sample(2));
    }
    dir.run("sample log --family mase").exits(2).says("maze");
    dir.run("sample log --size 51").exits(2).says("50");
}

#[test]
fn the_committed_cases_are_what_generate_writes_at_any_number_of_jobs() {
    let dir = TestDir::new();
    for problem in ["log", "haunted"] {
        dir.run(&format!("generate {problem} -j 1")).exits(0);
        dir.run(&format!("generate {problem} -j 3 --out again/{problem}")).exits(0);
        let written = dir.snapshot(&format!("cases/{problem}"));
        assert!(
            written == dir.snapshot(&format!("again/{problem}"))
                && written.contains_key("data/sample/1.ans")
        );
        for (name, bytes) in written {
            let committed = std::fs::read(repository().join("cases").join(problem).join(&name));
            assert!(
                committed.is_ok_and(|committed| committed == bytes),
                "cases/{problem}/{name} is out of date"
            );
        }
    }
}

#[test]
fn a_users_own_maps_are_graded_without_answers() {
    let dir = TestDir::with(&[
        ("maps/a.in", LOG),
        ("maps/b.in", "4\r\nb000\r\nb01e\r\nb00e\r\n000e\r\n"),
    ]);
    assert_eq!(
        crate::support::verdicts(&dir.report("grade log --cmd 'echo 9' --cases maps", 1)),
        ["a AC", "b WA"]
    );
    dir.write("maps/c.in", "3\n");
    dir.run("grade log --cmd 'echo 9' --cases maps").exits(2).says("maps/c.in: line 1");
}

#[test]
fn a_wrong_program_is_diagnosed_only_when_one_model_fits() {
    let dir = TestDir::new();
    dir.import("cases/log/submissions/wrong_answer/ignores_corners.rs", "wrong.rs");
    dir.run("grade log wrong.rs").exits(1).says("behaves like: a turn does not check the corners");
    dir.run("grade log --cmd 'echo 9'").exits(1).never_says("behaves like");
}

#[test]
fn strength_passes_the_suite_and_fails_a_weak_folder() {
    let dir = TestDir::with(&[("maps/a.in", LOG)]);
    let mistakes = dir.report("strength log", 0)["mistakes"].as_array().unwrap().clone();
    assert!(
        mistakes.len() >= 30
            && mistakes.iter().all(|mistake| mistake["caught_by"].as_array().unwrap().len() >= 2)
    );
    dir.run("strength log --cases maps").exits(1).says("survives");
}

#[test]
fn a_search_is_repeatable_and_its_score_is_the_answer() {
    let dir = TestDir::new();
    let search = |jobs: u32| {
        dir.run(&format!("search log --objective longest --size 8 --steps 2000 --seed 4 -j {jobs}"))
            .exits(0)
    };
    let found = search(1);
    assert_eq!(found.stdout, search(3).stdout);
    dir.write("found.in", &found.stdout);
    assert_eq!(found.stderr, format!("longest: {}", dir.run("solve log found.in").stdout));
}
