//! `export`, checked by reading the zip back as a package.

use serde_json::json;

use crate::scoring::{legacy, mark};
use crate::support::TestDir;

fn export(dir: &TestDir, line: &str, into: &str) {
    dir.run(&format!("export {line} --out out.zip")).exits(0);
    zip::ZipArchive::new(std::fs::File::open(dir.path("out.zip")).unwrap())
        .unwrap()
        .extract(dir.path(into))
        .unwrap();
}

#[test]
fn a_builtin_problem_exports_whole_in_both_formats() {
    let dir = TestDir::new();
    export(&dir, "haunted --format legacy", "old");
    export(&dir, "haunted --format 2025-09 --kattis", "new");
    let (old, new) = (dir.snapshot("old"), dir.snapshot("new/haunted"));
    assert!(
        old.contains_key("problem_statement/problem.en.tex")
            && new.contains_key("statement/problem.en.tex")
    );
    assert!(
        old["domjudge-problem.ini"] == b"timelimit = 2\n"
            && old["data/sample/3.ans"] == b"GG\n"
            && new["data/sample/3.ans"] == b"GG\n"
    );
    for package in ["old", "new/haunted"] {
        dir.run(&format!("grade {package} --cmd 'echo gg' --case sample/3 -t 1"))
            .exits(1)
            .says("letter case matters")
            .never_says("warning");
    }
    let first = std::fs::read(dir.path("out.zip")).unwrap();
    export(&dir, "haunted --format 2025-09 --kattis", "new");
    assert!(first == std::fs::read(dir.path("out.zip")).unwrap());
}

#[test]
fn scores_survive_a_round_trip_through_the_other_format() {
    let dir = legacy();
    dir.write(
        "data/secret/b/testdata.yaml",
        "accept_score: 35\ngrader_flags: sum accept_if_any_accepted\n",
    );
    export(&dir, ". --format 2025-09", ".new");
    export(&dir, ".new --format legacy", ".old");
    for package in [".new", ".old"] {
        assert_eq!(
            json!(["9", "1", "3"].map(|missed| mark(&dir, package, missed)[1].clone())),
            json!([100.0, 70.0, 65.0]),
            "{package}"
        );
    }
    dir.write(".new/data/secret/b/test_group.yaml", "max_score: 70\nrequire_pass: secret/a\n");
    export(&dir, ".new --format legacy", ".required");
    assert_eq!(
        ["9", "1", "3"].map(|missed| mark(&dir, ".required", missed)[1].clone()),
        [100.0, 0.0, 30.0]
    );
}

#[test]
fn a_plain_folder_keeps_its_comparison_and_is_told_what_it_lacks() {
    let dir = TestDir::with(&[("p/countercase.toml", "tolerance = 0.01")]);
    dir.case("p/first case", "", "A 1");
    dir.run("export p").exits(0).says("nothing in problem_statement/");
    export(&dir, "p", "out");
    dir.run("grade out --cmd 'echo A 1.001' -t 1").exits(0).says("secret/first_case");
    dir.run("grade out --cmd 'echo a 1' -t 1").exits(1);
}

#[test]
fn the_time_limit_survives_a_round_trip_through_both_formats() {
    let dir = TestDir::with(&[("p/.timelimit", "0.7\n")]);
    dir.case("p/1", "", "");
    export(&dir, "p --format legacy", "old");
    export(&dir, "old --format 2025-09", "new");
    export(&dir, "new --format legacy", "again");
    for package in ["p", "old", "new", "again"] {
        let report = dir.report(&format!("grade {package} --cmd true"), 0);
        assert_eq!(report["submissions"][0]["limits"]["time_ms"], 700.0, "{package}");
    }
}

#[test]
fn arguments_files_and_constants_survive_a_change_of_comparison() {
    let yaml = format!("{}constants: {{ n: {{ value: 1.50 }} }}", crate::packages::MODERN);
    let dir = TestDir::with(&[
        ("p/problem.yaml", &yaml),
        ("p/countercase.toml", "tolerance = 0.01"),
        ("p/data/secret/1.yaml", "args: [word]"),
        ("p/data/secret/1.files/word", "hello"),
    ]);
    dir.case("p/data/secret/1", "", "hello");
    export(&dir, "p --format 2025-09", "out");
    dir.script("show", "cat $1");
    dir.run("grade out show").exits(0);
    assert!(dir.read("out/problem.yaml").contains("1.50"));
}

#[test]
fn a_checkers_scores_are_not_capped_by_the_other_format() {
    let dir = crate::scoring::grouped(&[
        ("problem.yaml", "type: scoring\nvalidation: custom score\n"),
        ("data/testdata.yaml", "on_reject: continue\ngrader_flags: ignore_sample always_accept\n"),
    ]);
    dir.script("output_validators/check/run", r#"cat "$1" > "$3score.txt"; exit 42"#);
    export(&dir, ". --format 2025-09", ".new");
    assert_eq!(mark(&dir, ".new", "9"), json!(["AC", 10.0]));
}

#[test]
fn a_configured_tolerance_is_kept_and_data_that_differs_from_its_plan_is_refused() {
    let plan = "tolerance = 0.01\nreference = 'cat'\n[[cases]]\nname = 'a'\ntext = '1'\n";
    let dir =
        TestDir::with(&[("p/problem.yaml", crate::packages::MODERN), ("p/countercase.toml", plan)]);
    dir.run("generate p").exits(0);
    export(&dir, "p --format 2025-09", "out");
    dir.run("grade out --cmd 'echo 1.001'").exits(0);
    dir.remove("p/data/secret/a.ans");
    dir.run("export p").exits(2).says("a.ans: missing");
}

#[test]
fn every_file_is_carried_over_or_named() {
    let dir = TestDir::with(&[
        ("p/problem.yaml", crate::packages::MODERN),
        ("p/countercase.toml", "tolerance = 0.01"),
        ("p/domjudge-problem.ini", "timelimit = 2\ncolor = #ff0000\n"),
        ("p/problem.pdf", "%PDF"),
        ("p/solution/solution.en.tex", ""),
        ("p/statement/problem.tex", ""),
        ("p/notes/a.txt", ""),
        ("p/data/secret/1.yaml", "hint: Look closely"),
        ("p/data/secret/1.desc", "The only one\n"),
        ("p/data/invalid_input/1.in", "x\r\n"),
    ]);
    dir.case("p/data/secret/1", "", "");
    dir.run("export p --format 2025-09")
        .exits(0)
        .says("left out of the package: notes/\n")
        .says("DOMjudge ignores `output_validator_args`");
    dir.run("export p --format 2025-09 --kattis").exits(0).never_says("DOMjudge");
    export(&dir, "p --format 2025-09", "new");
    assert_eq!(
        dir.read("new/data/secret/1.yaml"),
        "hint: Look closely\ndescription: The only one\n"
    );
    assert_eq!(dir.read("new/data/invalid_input/1.in"), "x\r\n");
    assert!(
        dir.path("new/statement/problem.en.tex").exists()
            && dir.read("new/problem.yaml").contains("type: pass-fail\n")
    );

    dir.run("export p")
        .exits(0)
        .says("left out of the package: data/invalid_input/, notes/, solution/\n");
    export(&dir, "p", "old");
    assert_eq!(dir.read("old/data/secret/1.hint"), "Look closely\n");
    assert_eq!(dir.read("old/domjudge-problem.ini"), "timelimit = 2\ncolor = #ff0000\n");
    assert!(dir.path("old/problem.pdf").exists());
}

#[test]
fn domjudge_and_kattis_each_get_the_keys_that_they_read() {
    let dir = crate::scoring::grouped(&[
        ("problem.yaml", "type: scoring\nvalidation: custom interactive score\n"),
        ("data/testdata.yaml", "on_reject: continue\ngrader_flags: ignore_sample always_accept\n"),
        ("data/secret/testdata.yaml", "range: 0 inf\n"),
        (".timelimit", "1"),
    ]);
    dir.script("output_validators/talk/run", "exit 42");
    let file = |line: &str, name: &str| {
        export(&dir, &format!(". {line}"), ".out");
        let text = dir.snapshot(".out").into_iter().find(|(own, _)| own.ends_with(name));
        dir.remove(".out");
        text.map(|(_, bytes)| String::from_utf8(bytes).unwrap()).unwrap_or_default()
    };
    assert!(file("", "problem.yaml").contains("validation: custom interactive\n"));
    assert!(file("--kattis", "problem.yaml").contains("validation: custom interactive score\n"));
    assert_eq!(file("", "secret/testdata.yaml"), "");
    assert_eq!(file("--kattis", "secret/testdata.yaml"), "range: 0 inf\n");
    assert!(file("--format 2025-09", "problem.yaml").contains("type: scoring interactive\n"));
    assert!(
        file("--format 2025-09 --kattis", "problem.yaml")
            .contains("type:\n- scoring\n- interactive\n")
    );
}

#[test]
fn a_checker_in_a_folder_may_need_no_file_from_outside_it() {
    crate::support::needs!("gcc");
    let dir = TestDir::with(&[
        ("p/problem.yaml", "validation: custom"),
        ("p/common/code.h", "#define CODE 42\n"),
        (
            "p/output_validators/c/c.c",
            "#include \"../../common/code.h\"\nint main() { return CODE; }",
        ),
    ]);
    dir.case("p/data/secret/1", "1", "1");
    dir.write("p/.timelimit", "1");
    dir.run("export p").exits(2).says("code.h: ").says("from outside its folder");
    std::os::unix::fs::symlink("../../common/code.h", dir.path("p/output_validators/c/code.h"))
        .unwrap();
    dir.write("p/output_validators/c/c.c", "#include \"code.h\"\nint main() { return CODE; }");
    dir.run("export p").exits(0);
    dir.run("grade p.zip --cmd true").exits(0);
}
