//! ICPC packages and testlib programs.

use crate::support::{TestDir, needs, verdicts};

pub(crate) const MODERN: &str =
    "problem_format_version: 2025-09\nname: Echo\nlimits:\n  time_limit: 2\n";

fn package(yaml: &str) -> TestDir {
    let dir = TestDir::with(&[("problem.yaml", yaml)]);
    dir.case("data/secret/1", "7", "Yes 1.5");
    dir
}

#[test]
fn the_default_comparison_follows_the_flags_of_the_package_its_groups_and_its_cases() {
    let dir = package("validator_flags: float_tolerance 0.1\n");
    dir.case("data/secret/strict/1", "7", "Yes 1.5");
    dir.write("data/secret/strict/testdata.yaml", "output_validator_flags: case_sensitive\n");
    assert_eq!(
        verdicts(&dir.report("grade . --cmd 'echo YES 1.55' -t 1", 1)),
        ["secret/1 AC", "secret/strict/1 WA"]
    );
    dir.run("grade . --cmd 'echo Yes 1.55' -t 1").exits(0);
    dir.write("problem.yaml", "validator_flags: float_tolerance 1e6\n");
    dir.run("grade . --cmd 'echo Yes 9' -t 1").exits(0).says("problem.yaml:1").says("1e-6");

    let dir = package(MODERN);
    dir.case("data/secret/2", "7", "Yes  1.5");
    dir.write("data/secret/2.yaml", "output_validator_args: [space_change_sensitive]\n");
    assert_eq!(
        verdicts(&dir.report("grade . --cmd 'echo yes 1.5'", 1)),
        ["secret/1 AC", "secret/2 WA"]
    );
}

#[test]
fn the_time_limit_is_derived_from_the_accepted_submissions() {
    needs!("gcc");
    let dir = package("limits:\n  time_multiplier: 25\n  memory: 99\n");
    dir.write("submissions/accepted/a.c", "#include <stdio.h>\n#include <time.h>\nint main() { while (clock() < 85000); puts(\"yes 1.5\"); }");
    let limits = &dir.report("grade . --cmd 'echo yes 1.5'", 0)["submissions"][0]["limits"];
    assert!(
        limits["time_ms"].as_f64().unwrap() >= 3000.0
            && limits["time_ms"].as_f64().unwrap() % 1000.0 == 0.0
            && limits["memory_mib"] == 99,
        "{limits}"
    );
    assert_eq!(dir.run("solve . data/secret/1.in").exits(0).stdout, "yes 1.5\n");
}

#[test]
fn a_checker_with_a_build_script_gets_its_arguments_and_lf_line_ends() {
    let dir = package("validation: custom\nvalidator_flags: twice\n");
    dir.write("output_validators/check/build", "#!/bin/sh\r\ncp body run\r\n");
    dir.write("output_validators/check/body", r#"read got; [ "$4" = twice ] && [ "$got" = $(($(cat "$1") * 2)) ] && exit 42; echo "not $got" > "$3judgemessage.txt"; exit 43"#);
    dir.run("grade . --cmd 'printf \"14\\r\\n\"' -t 1").exits(0);
    dir.run("grade . --cmd 'echo 15' -t 1").exits(1).says("not 15");
    dir.write("output_validators/check/body", "exit 0");
    dir.run("grade . --cmd 'echo 14' -t 1").exits(3).says("42 or 43");
}

#[test]
fn testlib_programs_are_told_by_their_include() {
    needs!("gcc");
    let dir = TestDir::with(&[(
        "testlib.h",
        "#include <stdio.h>\nstatic int number(const char *path) { int n = -1; fscanf(fopen(path, \"r\"), \"%d\", &n); return n; }",
    )]);
    dir.case("1", "7", "14");
    dir.write("files/check.c", "#include \"testlib.h\"\nint main(int, char **);\nint main(int c, char **a) { int got = number(a[2]); fputs(\"wrong answer odd\", stderr); return got < 0 ? 3 : got != number(a[3]); }");
    dir.write("files/talk.c", "#include \"testlib.h\"\nint main(int c, char **a) { int n; printf(\"%d\\n\", number(a[1])); fflush(stdout); if (scanf(\"%d\", &n) != 1) return 2; fprintf(fopen(a[2], \"w\"), \"%d\", n); return 0; }");
    dir.script("twice", "read n; echo $((n * 2))");
    for interactor in ["", "--interactor files/talk.c"] {
        dir.run(&format!("grade . twice --checker files/check.c {interactor}")).exits(0);
        dir.run(&format!("grade . --cmd 'head -1' --checker files/check.c {interactor}"))
            .exits(1)
            .says("wrong answer odd");
    }
    dir.run("grade . --cmd 'echo -5' --checker files/check.c").exits(3).says("exit code 3");
}

#[test]
fn in_a_dialogue_the_first_failure_wins() {
    let dir = package(&format!("{MODERN}type: interactive\n"));
    dir.script(
        "output_validator/run",
        r#"echo guess; read got || exit 43; [ "$got" = "$(cat "$1")" ] && exit 42; exit 43"#,
    );
    let rows = [
        ("read q; echo 7", "AC"),
        ("read q; echo 8; read q || kill -SEGV $$", "WA"),
        ("read q; echo 8; sleep 9", "WA"),
        ("read q; exit 5", "RE"),
        ("read q; echo 7; read q; exit 5", "RE"),
        ("read q; read q", "TLE"),
        ("true", "WA"),
        ("read q; echo 7; head -c 999999 /dev/zero", "AC"),
        ("cat ../../data/secret/1.in", "RE"),
    ];
    for (body, verdict) in rows {
        dir.script("sol", body);
        assert_eq!(
            verdicts(&dir.report("grade . sol -t 0.3", i32::from(verdict != "AC"))),
            [format!("secret/1 {verdict}")],
            "{body}"
        );
    }
    dir.script("sol", "read q; echo 7");
    for (interactor, words) in
        [("exec >&- <&-; kill -SEGV $$", "SIGSEGV"), ("sleep 9", "timed out")]
    {
        dir.script("output_validator/run", interactor);
        dir.run("grade . sol -t 0.05 --judge-time-limit 0.05")
            .exits(3)
            .says("the interactor")
            .says(words);
    }
}

#[test]
fn a_multi_pass_problem_reruns_the_submission_on_the_next_input() {
    let dir = package(&format!("{MODERN}type: multi-pass\n"));
    dir.script("output_validator/run", r#"read got; if [ -e "$3seen" ]; then [ "$got" = 28 ] && exit 42; exit 43; fi; touch "$3seen"; echo "$got" > "$3nextpass.in"; exit 42"#);
    dir.script("twice", "read n; echo $((n * 2))");
    dir.run("grade . twice").exits(0);
    dir.run("grade . --cmd 'echo 14'").exits(1);
    dir.script("output_validator/run", r#"cat > "$3nextpass.in"; exit 42"#);
    dir.run("grade . twice").exits(3).says("more than 2 runs");
}

#[test]
fn arguments_files_includes_and_constants_reach_the_submission() {
    let dir = package(&format!("{MODERN}constants:\n  word: Yes\n"));
    dir.write("data/secret/test_group.yaml", "args: ['1']\n");
    dir.write("data/secret/1.files/fraction", "5");
    dir.write("include/rust/extra.rs", "pub const WORD: &str = \"{{word}}\";");
    dir.write("sol.rs", r#"mod extra; fn main() { println!("{} {}.{}", extra::WORD, std::env::args().nth(1).unwrap(), std::fs::read_to_string("fraction").unwrap()); }"#);
    dir.run("grade . sol.rs").exits(0);
}

#[test]
fn a_validator_gets_the_files_and_arguments_of_its_case_and_not_the_checkers_limits() {
    let dir = package(&format!("{MODERN}  validation_time: 0.001\n  validation_output: 1\n"));
    dir.write("data/secret/1.yaml", "input_validator_args: { check: [007] }\n");
    dir.write("data/secret/1.files/007", "");
    dir.script("input_validators/check", r#"head -c 1100000 /dev/zero; [ -f "$1" ] && exit 42"#);
    dir.run("verify .").exits(0);
    dir.run("validate . data/secret/1.in").exits(0);
    dir.remove("data/secret/1.files");
    dir.run("verify .").exits(1).says("1.in: the validator");
}

#[test]
fn standard_error_counts_as_output_from_2025_09_on() {
    for (yaml, verdict) in [("limits:\n", "AC"), (MODERN, "OLE")] {
        let dir = package(&format!("{yaml}  output: 1\n"));
        dir.script("noisy", "head -c 1048570 /dev/zero >&2; echo Yes 1.5");
        let report = dir.report("grade . noisy -t 2", i32::from(verdict != "AC"));
        assert_eq!(verdicts(&report), [format!("secret/1 {verdict}")]);
    }
}

#[test]
fn a_source_that_is_too_long_or_in_another_language_is_turned_away() {
    needs!("python3");
    let dir = package(&format!("{MODERN}  code: 1\nlanguages: [cpp, python3numpy]\n"));
    let padded = |bytes: usize| format!("{:#<bytes$}", "print('Yes 1.5')");
    dir.write("fits.py", padded(1024));
    dir.write("long.py", padded(1025));
    dir.run("grade . fits.py").exits(0);
    dir.run("grade . long.py").exits(1).says("limit of 1 KiB");
    dir.write("problem.yaml", format!("{MODERN}languages: [cpp, kotlin]\n"));
    dir.run("grade . fits.py").exits(1).says("allows only cpp, kotlin");
}

#[test]
fn a_case_that_groups_share_by_a_link_runs_once() {
    let dir = package(MODERN);
    for extension in ["in", "ans"] {
        std::os::unix::fs::symlink(
            format!("1.{extension}"),
            dir.path(format!("data/secret/2.{extension}")),
        )
        .unwrap();
    }
    dir.run("grade . --cmd 'echo >> runs; echo yes 1.5' --no-sandbox").exits(0).says("2 of 2");
    assert_eq!(dir.read("runs"), "\n");
    std::os::unix::fs::symlink("gone.in", dir.path("data/secret/3.in")).unwrap();
    dir.run("grade . --cmd true").exits(2).says("3.in: this symbolic link leads nowhere");
}

#[test]
fn a_folder_submission_may_link_to_code_but_not_to_test_data() {
    needs!("python3");
    if !crate::support::can_confine() {
        return;
    }
    let dir = package(MODERN);
    let link = |target: &str, name: &str| {
        let place = dir.path("submissions/accepted/linked").join(name);
        std::os::unix::fs::symlink(target, place).unwrap();
    };
    dir.write("submissions/accepted/shared.py", "import helper");
    dir.write("submissions/accepted/linked/helper.py", "print('yes 1.5')");
    link("../shared.py", "main.py");
    dir.run("grade . submissions/accepted/linked").exits(0);
    link("../../../data/secret/1.ans", "table.txt");
    dir.run("grade . submissions/accepted/linked")
        .exits(1)
        .says("table.txt is a link to test data");
}

#[test]
fn what_is_unsupported_or_irregular_is_named() {
    let refused = [
        ("type: submit-answer\n", "line 1: problems of type `submit-answer` are not supported"),
        ("problem_format_version: 2031-01\n", "`2031-01` is not supported"),
        ("validation: custom\n", "output_validators/"),
        ("limits:\n  memory: lots\n", "line 2"),
    ];
    for (yaml, words) in refused {
        package(yaml).run("grade . --cmd true -t 1").exits(2).says("problem.yaml").says(words);
    }
    let dir = package(&format!("{MODERN}lisence: cc0\n").replace('\n', "\r\n"));
    dir.write("data/secret/testdata.yaml", "output_validator_flags: case_sensitive\n");
    dir.write("static_validator/run", "");
    dir.run("grade . --cmd 'echo yes 1.5'")
        .exits(1)
        .says("problem.yaml:5: unknown key `lisence` is ignored; did you mean `license`?")
        .says("test_group.yaml")
        .says("static validators");
}
