//! ICPC packages and testlib programs.

use crate::support::{Desk, needs, verdicts};

pub(crate) const MODERN: &str =
    "problem_format_version: 2025-09\nname: Echo\nlimits:\n  time_limit: 2\n";

fn package(yaml: &str) -> Desk {
    let desk = Desk::with(&[("problem.yaml", yaml)]);
    desk.case("data/secret/1", "7", "Yes 1.5");
    desk
}

#[test]
fn the_default_comparison_follows_the_flags_of_the_package_its_groups_and_its_cases() {
    let desk = package("validator_flags: float_tolerance 0.1\n");
    desk.case("data/secret/strict/1", "7", "Yes 1.5");
    desk.write("data/secret/strict/testdata.yaml", "output_validator_flags: case_sensitive\n");
    assert_eq!(
        verdicts(&desk.report("grade . --cmd 'echo YES 1.55' -t 1", 1)),
        ["secret/1 AC", "secret/strict/1 WA"]
    );
    desk.run("grade . --cmd 'echo Yes 1.55' -t 1").exits(0);
    desk.write("problem.yaml", "validator_flags: float_tolerance 1e6\n");
    desk.run("grade . --cmd true -t 1").exits(2).says("problem.yaml").says("1e-6");

    let desk = package(MODERN);
    desk.case("data/secret/2", "7", "Yes  1.5");
    desk.write("data/secret/2.yaml", "output_validator_args: [space_change_sensitive]\n");
    assert_eq!(
        verdicts(&desk.report("grade . --cmd 'echo yes 1.5'", 1)),
        ["secret/1 AC", "secret/2 WA"]
    );
}

#[test]
fn the_time_limit_is_derived_from_the_accepted_submissions() {
    needs!("gcc");
    let desk = package("limits:\n  time_multiplier: 25\n  memory: 99\n");
    desk.write("submissions/accepted/a.c", "#include <stdio.h>\n#include <time.h>\nint main() { while (clock() < 85000); puts(\"yes 1.5\"); }");
    let limits = &desk.report("grade . --cmd 'echo yes 1.5'", 0)["submissions"][0]["limits"];
    assert!(
        limits["time_ms"].as_f64().unwrap() >= 3000.0
            && limits["time_ms"].as_f64().unwrap() % 1000.0 == 0.0
            && limits["memory_mib"] == 99,
        "{limits}"
    );
    assert_eq!(desk.run("solve . data/secret/1.in").exits(0).stdout, "yes 1.5\n");
}

#[test]
fn a_checker_with_a_build_script_gets_its_arguments_and_lf_line_ends() {
    let desk = package("validation: custom\nvalidator_flags: twice\n");
    desk.write("output_validators/check/build", "#!/bin/sh\r\ncp body run\r\n");
    desk.write("output_validators/check/body", r#"read got; [ "$4" = twice ] && [ "$got" = $(($(cat "$1") * 2)) ] && exit 42; echo "not $got" > "$3judgemessage.txt"; exit 43"#);
    desk.run("grade . --cmd 'printf \"14\\r\\n\"' -t 1").exits(0);
    desk.run("grade . --cmd 'echo 15' -t 1").exits(1).says("not 15");
    desk.write("output_validators/check/body", "exit 0");
    desk.run("grade . --cmd 'echo 14' -t 1").exits(3).says("42 or 43");
}

#[test]
fn testlib_programs_are_told_by_their_include() {
    needs!("gcc");
    let desk = Desk::with(&[(
        "testlib.h",
        "#include <stdio.h>\nstatic int number(const char *path) { int n = -1; fscanf(fopen(path, \"r\"), \"%d\", &n); return n; }",
    )]);
    desk.case("1", "7", "14");
    desk.write("files/check.c", "#include \"testlib.h\"\nint main(int, char **);\nint main(int c, char **a) { int got = number(a[2]); fputs(\"wrong answer odd\", stderr); return got < 0 ? 3 : got != number(a[3]); }");
    desk.write("files/talk.c", "#include \"testlib.h\"\nint main(int c, char **a) { int n; printf(\"%d\\n\", number(a[1])); fflush(stdout); if (scanf(\"%d\", &n) != 1) return 2; fprintf(fopen(a[2], \"w\"), \"%d\", n); return 0; }");
    desk.script("twice", "read n; echo $((n * 2))");
    for interactor in ["", "--interactor files/talk.c"] {
        desk.run(&format!("grade . twice --checker files/check.c {interactor}")).exits(0);
        desk.run(&format!("grade . --cmd 'head -1' --checker files/check.c {interactor}"))
            .exits(1)
            .says("wrong answer odd");
    }
    desk.run("grade . --cmd 'echo -5' --checker files/check.c").exits(3).says("exit code 3");
}

#[test]
fn in_a_dialogue_the_first_failure_wins() {
    let desk = package(&format!("{MODERN}type: interactive\n"));
    desk.script(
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
        desk.script("sol", body);
        assert_eq!(
            verdicts(&desk.report("grade . sol -t 0.3", i32::from(verdict != "AC"))),
            [format!("secret/1 {verdict}")],
            "{body}"
        );
    }
    desk.script("sol", "read q; echo 7");
    for (interactor, words) in
        [("exec >&- <&-; kill -SEGV $$", "SIGSEGV"), ("sleep 9", "timed out")]
    {
        desk.script("output_validator/run", interactor);
        desk.run("grade . sol -t 0.05 --judge-time-limit 0.05")
            .exits(3)
            .says("the interactor")
            .says(words);
    }
}

#[test]
fn a_multi_pass_problem_reruns_the_submission_on_the_next_input() {
    let desk = package(&format!("{MODERN}type: multi-pass\n"));
    desk.script("output_validator/run", r#"read got; if [ -e "$3seen" ]; then [ "$got" = 28 ] && exit 42; exit 43; fi; touch "$3seen"; echo "$got" > "$3nextpass.in"; exit 42"#);
    desk.script("twice", "read n; echo $((n * 2))");
    desk.run("grade . twice").exits(0);
    desk.run("grade . --cmd 'echo 14'").exits(1);
    desk.script("output_validator/run", r#"cat > "$3nextpass.in"; exit 42"#);
    desk.run("grade . twice").exits(3).says("more than 2 runs");
}

#[test]
fn arguments_files_includes_and_constants_reach_the_submission() {
    let desk = package(&format!("{MODERN}constants:\n  word: Yes\n"));
    desk.write("data/secret/test_group.yaml", "args: ['1']\n");
    desk.write("data/secret/1.files/fraction", "5");
    desk.write("include/rust/extra.rs", "pub const WORD: &str = \"{{word}}\";");
    desk.write("sol.rs", r#"mod extra; fn main() { println!("{} {}.{}", extra::WORD, std::env::args().nth(1).unwrap(), std::fs::read_to_string("fraction").unwrap()); }"#);
    desk.run("grade . sol.rs").exits(0);
}

#[test]
fn a_case_that_groups_share_by_a_link_runs_once() {
    let desk = package(MODERN);
    for extension in ["in", "ans"] {
        std::os::unix::fs::symlink(
            format!("1.{extension}"),
            desk.path(format!("data/secret/2.{extension}")),
        )
        .unwrap();
    }
    desk.run("grade . --cmd 'echo >> runs; echo yes 1.5' --no-sandbox").exits(0).says("2 of 2");
    assert_eq!(desk.read("runs"), "\n");
    std::os::unix::fs::symlink("gone.in", desk.path("data/secret/3.in")).unwrap();
    desk.run("grade . --cmd true").exits(2).says("3.in: this symbolic link leads nowhere");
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
    let desk = package(&format!("{MODERN}lisence: cc0\n").replace('\n', "\r\n"));
    desk.write("data/secret/testdata.yaml", "output_validator_flags: case_sensitive\n");
    desk.write("static_validator/run", "");
    desk.run("grade . --cmd 'echo yes 1.5'")
        .exits(1)
        .says("problem.yaml:5: unknown key `lisence` is ignored; did you mean `license`?")
        .says("test_group.yaml")
        .says("static validators");
}
