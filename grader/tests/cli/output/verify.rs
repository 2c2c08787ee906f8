//! `verify` and `strength`.

use super::problems::{
    CHECKER, DOUBLE, LOG_MAP, MODERN, REFUSING_LANGUAGE, add_cases, add_package, array_sum,
    legacy_scoring, modern_scoring, package, wrong_on,
};
use crate::support::{TestDir, Transcript};

fn add_submissions(dir: &TestDir, programs: &[(&str, &str)]) {
    for (name, body) in programs {
        dir.script(format!("p/submissions/{name}"), body);
    }
}

#[test]
fn a_clean_set_and_its_shards() {
    let dir = TestDir::new();
    add_package(&dir, "set/legacy", "name: Double\n");
    add_package(&dir, "set/modern", MODERN);
    dir.script("set/modern/submissions/wrong_answer/wrong", &wrong_on(3));
    add_cases(&dir, "set/plain", &[("1", 1)]);
    Transcript::new(&dir)
        .run_with_reports("verify set --strict")
        .run("verify set/modern --verbose --no-cache")
        .run("verify set --shard 1/2 --json 1.json")
        .run("verify set --shard 2/2 --json 2.json")
        .run("merge 2.json 1.json")
        .assert_snapshot("verify-clean");
}

#[test]
fn faults_in_the_data() {
    let dir = package(MODERN);
    dir.script("p/output_validator/run", CHECKER);
    dir.write("p/countercase.toml", "reference = 'submissions/accepted/right'\n");
    dir.write("p/input.spec", "n in 0..200\n");
    add_cases(&dir, "p/data", &[("secret/over", 101), ("secret/again", 1)]);
    dir.case("p/data/secret/miscounted", "5", "11");
    dir.write("p/data/secret/unanswered.in", "6\n");
    dir.write("p/data/secret/orphan.ans", "7\n");
    dir.write("p/data/secret/windows.in", "8\r\n");
    dir.write("p/data/secret/windows.ans", "16\r\n");
    dir.case("p/data/secret/word", "nine", "0");
    dir.write("p/data/invalid_input/fine.in", "9\n");
    dir.write("p/data/invalid_input/over.in", "900\n");
    for (name, output) in [("valid_output/1", "3\n"), ("invalid_output/1", "2\n")] {
        add_cases(&dir, "p/data", &[(name, 1)]);
        dir.write(format!("p/data/{name}.out"), output);
    }
    // The usual validator compares numbers, and each shell has its own complaint about "nine".
    dir.script("p/input_validators/range", "read n; [ $n = 101 ] && exit 43; exit 42");
    Transcript::new(&dir)
        .run_with_reports("verify p")
        .on_github("verify p")
        .assert_snapshot("verify-data");
}

#[test]
fn data_that_differs_from_its_plan() {
    let dir = array_sum();
    let plan = "reference = 'sum'\n[[cases]]\nname = 'a'\nfamily = 'random'\ncount = 2\n";
    dir.write("p/countercase.toml", plan);
    let mut transcript = Transcript::new(&dir);
    transcript.run("verify p");
    dir.run("generate p").exits(0);
    transcript
        .run("verify p")
        .run("verify p --strict")
        .write("p/data/secret/a-01.in", "1\n0\n")
        .run("verify p")
        .assert_snapshot("verify-plan");
}

#[test]
fn each_folder_of_submissions_in_both_formats() {
    let mixed = "read n; [ $n = 1 ] && n=50; [ $n = 3 ] && exit 1; echo $((n * 2))";
    for (yaml, name) in
        [("name: Double\n", "verify-legacy-submissions"), (MODERN, "verify-2025-09-submissions")]
    {
        let dir = package(yaml);
        dir.write("p/countercase.toml", REFUSING_LANGUAGE);
        dir.write("p/submissions/accepted/broken.bad", "");
        dir.write("p/submissions/accepted/unknown.xyz", "");
        add_submissions(
            &dir,
            &[
                ("accepted/wrong", &wrong_on(2)),
                ("wrong_answer/mixed", mixed),
                ("wrong_answer/right", DOUBLE),
                ("run_time_error/mixed", mixed),
                ("runtime_error/exits", "exit 1"),
                ("time_limit_exceeded/right", DOUBLE),
                ("rejected/mixed", mixed),
                ("brute_force/wrong", &wrong_on(2)),
                ("partially_accepted/right", DOUBLE),
                ("acepted/right", DOUBLE),
                ("stray", DOUBLE),
            ],
        );
        Transcript::new(&dir).run_with_junit("verify p -t 5 --verbose").assert_snapshot(name);
    }
}

#[test]
fn legacy_scores() {
    let dir = legacy_scoring();
    add_submissions(
        &dir,
        &[
            ("accepted/partial", &wrong_on(3)),
            ("partially_accepted/full", DOUBLE),
            ("partially_accepted/nothing", "echo x"),
            ("partially_accepted/partial", &wrong_on(1)),
        ],
    );
    Transcript::new(&dir)
        .run("verify p -t 5 --verbose")
        .write("p/data/testdata.yaml", "on_reject: continue\nrange: 0 80\n")
        .run("verify p -t 5")
        .assert_snapshot("verify-legacy-scoring");
}

#[test]
fn modern_scores_and_submissions_yaml() {
    let dir = modern_scoring();
    for name in ["kept", "scope", "score", "message", "group-score"] {
        dir.script(format!("p/submissions/rejected/{name}"), &wrong_on(3));
    }
    add_submissions(&dir, &[("other/exits", "exit 1"), ("wrong_answer/exits", "exit 1")]);
    let rules = "\
accepted/right: {model_solution: true, authors: Someone}
rejected/kept: {score: [60, 80], secret/a: {permitted: [AC]}, use_for_time_limit: false}
rejected/scope: {secret/a: {required: [WA]}}
rejected/score: {score: 40}
rejected/message: {message: too small}
rejected/group-score: {secret/b: {score: 60}}
other/*: {required: [RTE]}
wrong_answer: {permitted: [AC, WA, RTE], required: [WA, RTE]}
gone/*: {permitted: [AC]}
";
    Transcript::new(&dir)
        .write("p/submissions/submissions.yaml", rules)
        .run("verify p --verbose")
        .assert_snapshot("verify-2025-09-scoring");
}

#[test]
fn a_submission_that_must_time_out() {
    let dir = TestDir::new();
    add_cases(&dir, "p/data/secret", &[("1", 1)]);
    let spins = "i=0; while [ $i -lt 20000000 ]; do i=$((i + 1)); done";
    add_submissions(&dir, &[("accepted/right", DOUBLE), ("time_limit_exceeded/spins", spins)]);
    Transcript::new(&dir).run("verify p -t 0.3 -j 1").assert_snapshot("verify-timeout");
}

#[test]
fn irregular_packages() {
    let dir = TestDir::new();
    let legacy = "nmae: Double\nlimits:\n  time_limit: 5\n  memroy: 5\n";
    add_package(&dir, "legacy", legacy);
    dir.script("legacy/output_validators/unused/run", CHECKER);
    dir.write("legacy/data/secret/a/testdata.yaml", "grader_flags: mni\non_rejcet: break\n");
    dir.write("legacy/data/secret/b/test_group.yaml", "output_validator_args: [case_sensitive]\n");
    add_package(&dir, "modern", &format!("{MODERN}author: Someone\n"));
    dir.write("modern/data/secret/testdata.yaml", "output_validator_flags: case_sensitive\n");
    dir.write("modern/static_validator/run", "");
    dir.write("modern/input_validators/format.viva", "");
    add_package(&dir, "mixed", &format!("{MODERN}type: scoring\n"));
    dir.write("mixed/data/testdata.yaml", "on_reject: continue\n");
    dir.write("bare/problem.yaml", MODERN);
    add_cases(&dir, "bare/data/secret", &[("1", 1)]);
    dir.write("empty/problem.yaml", MODERN);
    Transcript::new(&dir)
        .run("verify")
        .on_github("verify legacy --strict")
        .run("grade legacy legacy/submissions/accepted/right")
        .assert_snapshot("verify-irregular");
}

#[test]
fn strength_against_wrong_programs() {
    let dir = package(MODERN);
    add_submissions(
        &dir,
        &[
            ("wrong_answer/always", "echo x"),
            ("wrong_answer/once", &wrong_on(3)),
            ("wrong_answer/never", &wrong_on(9)),
            ("run_time_error/exits", "exit 1"),
        ],
    );
    Transcript::new(&dir)
        .run_with_reports("strength p")
        .on_github("strength p")
        .assert_snapshot("strength-programs");
}

#[test]
fn strength_against_modelled_mistakes() {
    let dir = TestDir::with(&[("p/countercase.toml", "builtin = 'log'\n"), ("p/a.in", LOG_MAP)]);
    Transcript::new(&dir)
        .run("strength log --cases p")
        .run("verify p")
        .assert_snapshot("strength-models");
}
