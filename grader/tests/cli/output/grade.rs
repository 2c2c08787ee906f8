//! `grade`, and `merge` of its shards.

use super::problems::{
    CHECKER, DOUBLE, HAUNTED_MAP, INTERACTOR, LOG_MAP, MODERN, REFUSING_LANGUAGE, add_cases,
    legacy_scoring, modern_scoring, package, plain, wrong_on,
};
use crate::support::{TestDir, Transcript};

#[test]
fn a_plain_folder() {
    let dir = plain();
    Transcript::new(&dir)
        .run_with_reports("grade p right")
        .run_with_reports("grade p wrong")
        .run_with_reports("grade p wrong --fail-fast")
        .run("grade p wrong --case 1 -t 3 -m 100")
        .run("grade p --cmd 'echo 0' --verbose")
        .run("grade p right --cases p/2.in")
        .assert_snapshot("grade-plain");
}

#[test]
fn each_verdict() {
    let dir = TestDir::with(&[("countercase.toml", REFUSING_LANGUAGE), ("broken.bad", "")]);
    add_cases(&dir, "p", &[("1", 1)]);
    dir.script("exits", "echo 2; echo 'out of range' >&2; exit 4");
    dir.script("crashes", "kill -SEGV $$");
    dir.script("floods", "yes 2 | head -c 3000000");
    dir.script("spins", "i=0; while [ $i -lt 20000000 ]; do i=$((i + 1)); done");
    Transcript::new(&dir)
        .run_with_reports("grade p exits")
        .run("grade p crashes")
        .run("grade p floods --output-limit 1")
        .run("grade p spins -t 0.1 -j 1")
        .run_with_reports("grade p broken.bad")
        .assert_snapshot("grade-verdicts");
}

#[test]
fn comparisons() {
    let dir = TestDir::new();
    dir.case("p/1", "x", "Yes 1.5\nsecond line\nthird line");
    dir.write("windows/1.in", "\u{feff}a\r\n");
    dir.write("windows/1.out", "a\r\n");
    let mut transcript = Transcript::new(&dir);
    for (output, options) in [
        (r"", ""),
        (r"yes 1.5\nsecond line\nthird line\n", ""),
        (r"Yes 1.5\nsecond line\n", ""),
        (r"Yes 1.5\nsecond line\nthird line\nmore\n", ""),
        (r"Yes 1.5\nsecond \033[2J\377\nthird line\n", ""),
        (r"Yes 1.501\nsecond line\nthird line\n", ""),
        (r"Yes 1.501\nsecond line\nthird line\n", "--tolerance 0.01"),
        (r"Yes 1.6\nsecond line\nthird line\n", "--tolerance 0.01"),
        (r"Yes 1.5 \r\nsecond line\nthird line", "--exact"),
    ] {
        transcript.run(format!("grade p --cmd \"printf '{output}'\" {options}").trim_end());
    }
    transcript
        .run("grade windows --cmd cat --exact")
        .run("grade windows --cmd cat --raw")
        .assert_snapshot("grade-comparisons");
}

#[test]
fn several_submissions() {
    let dir = plain();
    dir.write("countercase.toml", REFUSING_LANGUAGE);
    dir.write("class/broken.bad", "");
    dir.script("class/exits", "exit 4");
    dir.script("class/right", DOUBLE);
    Transcript::new(&dir)
        .run_with_reports("grade p class wrong")
        .on_github("grade p class wrong")
        .assert_snapshot("grade-several");
}

#[test]
fn builtin_problems() {
    let dir = TestDir::with(&[("logs/a.in", LOG_MAP), ("houses/a.in", HAUNTED_MAP)]);
    Transcript::new(&dir)
        .run_with_reports("grade log --cmd 'echo 7' --cases logs")
        .run("grade 30894 --cmd 'echo 7' --cases houses")
        .run("grade haunted --cmd 'echo GG' --case sample")
        .assert_snapshot("grade-builtin");
}

#[test]
fn configured_programs_and_files() {
    let dir = plain();
    dir.script("p/check", CHECKER);
    dir.script("p/talk", INTERACTOR);
    dir.script("p/testlib", r#"cmp -s "$2" "$3" && exit 0; echo 'wrong answer' >&2; exit 1"#);
    dir.script("files", "read n < in.txt; echo $((n * 2)) > out.txt");
    dir.write("unanswered/1.in", "2\n");
    Transcript::new(&dir)
        .run_with_reports("grade p wrong --checker p/check")
        .run("grade p wrong --checker p/testlib --protocol testlib")
        .run_with_reports("grade p wrong --interactor p/talk")
        .run("grade p wrong --cases unanswered --reference right")
        .write("p/countercase.toml", "checker = 'check'\n[limits]\ntime = 4\nmemory = 99\n")
        .run("grade p wrong")
        .write("p/countercase.toml", "input_file = 'in.txt'\noutput_file = 'out.txt'\n")
        .run("grade p files")
        .run("grade p right --case 2")
        .assert_snapshot("grade-configured");
}

#[test]
fn legacy_packages() {
    let dir = package("validator_flags: float_tolerance 0.1\nlimits:\n  memory: 300\n");
    dir.script("wrong", &wrong_on(1));
    dir.script("near", "read n; echo $((n * 2)).01");
    let mut transcript = Transcript::new(&dir);
    transcript
        .run_with_reports("grade p wrong")
        .run("grade p wrong --all")
        .run("grade p near")
        .write("p/data/secret/b/testdata.yaml", "output_validator_flags: float_tolerance 1e-9\n")
        .run("grade p near");
    dir.script("p/output_validators/check/run", CHECKER);
    transcript.write("p/problem.yaml", "validation: custom\n").run("grade p wrong -t 5");
    dir.script("p/output_validators/check/run", INTERACTOR);
    transcript
        .write("p/problem.yaml", "validation: custom interactive\n")
        .run("grade p wrong -t 5")
        .assert_snapshot("grade-legacy");
}

#[test]
fn modern_packages() {
    let dir = package(&format!("{MODERN}constants:\n  factor: 2\n"));
    dir.script("wrong", &wrong_on(1));
    dir.script("times", "read n; echo $((n * $1 + $(cat extra 2>/dev/null || echo 0)))");
    let mut transcript = Transcript::new(&dir);
    transcript
        .run_with_reports("grade p wrong")
        .write("p/data/secret/test_group.yaml", "args: ['{{factor}}']\n")
        .write("p/data/secret/b/3.yaml", "args: ['3']\n")
        .write("p/data/secret/b/4.files/extra", "1\n")
        .run("grade p times --case secret");
    dir.script("p/output_validator/run", INTERACTOR);
    transcript
        .write("p/problem.yaml", &format!("{MODERN}type: interactive\n"))
        .run("grade p wrong --case secret/a");
    dir.script(
        "p/output_validator/run",
        r#"read got; [ -e "$3seen" ] || { touch "$3seen"; echo $got > "$3nextpass.in"; exit 42; }
[ $got -lt 100 ] && exit 42; echo "$got in the second pass" > "$3judgemessage.txt"; exit 43"#,
    );
    transcript
        .write("p/problem.yaml", &format!("{MODERN}type: multi-pass\n"))
        .run("grade p wrong --case secret/a")
        .assert_snapshot("grade-2025-09");
}

#[test]
fn legacy_scores() {
    let dir = legacy_scoring();
    dir.script("misses-1", &wrong_on(1));
    dir.script("misses-3", &wrong_on(3));
    let mut transcript = Transcript::new(&dir);
    transcript
        .run_with_reports("grade p misses-1 -t 5")
        .run("grade p misses-1 misses-3 p/submissions/accepted/right -t 5")
        .write("p/data/secret/a/testdata.yaml", "accept_score: 8\ngrader_flags: max\n")
        .write(
            "p/data/secret/b/testdata.yaml",
            "reject_score: -2\ngrader_flags: avg always_accept\n",
        )
        .run("grade p misses-3 -t 5");
    dir.script("p/output_validators/check/run", r#"cat "$1" > "$3score.txt"; exit 42"#);
    dir.script(
        "p/graders/product",
        r#"p=$1; while read v s; do p=$((p * ${s%.*})); done; echo AC $p"#,
    );
    transcript
        .write("p/problem.yaml", "type: scoring\nvalidation: custom score\n")
        .write("p/data/secret/b/testdata.yaml", "grading: custom\ngrader_flags: '5'\n")
        .run_with_reports("grade p misses-3 -t 5")
        .assert_snapshot("grade-legacy-scoring");
}

#[test]
fn modern_scores() {
    let dir = modern_scoring();
    dir.script("misses-1", &wrong_on(1));
    dir.script("misses-3", &wrong_on(3));
    let mut transcript = Transcript::new(&dir);
    transcript
        .run_with_reports("grade p misses-1")
        .run("grade p misses-3")
        .write("p/data/secret/b/test_group.yaml", "max_score: 60\nrequire_pass: secret/a\n")
        .run("grade p misses-1");
    dir.script(
        "p/output_validator/run",
        r#"[ $(cat "$1") = 4 ] && echo 0.5 > "$3score_multiplier.txt"; exit 42"#,
    );
    transcript
        .write("p/data/secret/b/test_group.yaml", "max_score: 60\nscore_aggregation: min\n")
        .run_with_reports("grade p misses-1")
        .assert_snapshot("grade-2025-09-scoring");
}

#[test]
fn shards() {
    for (dir, name) in
        [(legacy_scoring(), "grade-legacy-shards"), (modern_scoring(), "grade-2025-09-shards")]
    {
        dir.script("wrong", &wrong_on(3));
        Transcript::new(&dir)
            .run("grade p wrong -t 5 --shard 1/2 --json 1.json")
            .run("grade p wrong -t 5 --shard 2/2 --json 2.json")
            .json("2.json")
            .run_with_reports("merge 2.json 1.json")
            .run("grade p wrong -t 5 --shard 9/9")
            .assert_snapshot(name);
    }
}
