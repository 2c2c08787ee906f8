//! Error messages. Their snapshots are named `errors-*`, since they change whenever an error points at
//! its place in a new way, and no other snapshot should change with them.

use super::problems::{
    DOUBLE, LOG_MAP, MODERN, REFUSING_LANGUAGE, array_sum, modern_scoring, package, plain,
};
use crate::support::{TestDir, Transcript};

/// Runs one command on each of several texts of one file.
fn assert_refusals(dir: &TestDir, file: &str, line: &str, texts: &[&str], name: &str) {
    let mut transcript = Transcript::new(dir);
    for text in texts {
        transcript.write(file, text).run(line);
    }
    transcript.assert_snapshot(name);
}

#[test]
fn countercase_toml() {
    let texts = [
        "version = 2\nnew_key = 1\n",
        "version = 'one'\n",
        "reference = \n",
        "exact = true\nrefrence = 'right'\n",
        "zebra = 1\n",
        "exact = 'yes'\n",
        "protocol = 'testlb'\n",
        "\nbuiltin = 'huanted'\n",
        "\ntolerance = 5\n",
        "\nchecker = 'missing.py'\n",
        "reference = \"a 'b\"\n",
        "spec = 'missing.spec'\n",
        "input_file = '../in.txt'\n",
        "[limits]\ntime = 2000000\n",
        "[limits]\nmemory = 0\n",
        "[limits]\nmemroy = 64\n",
        "[languages.cpp]\nflgas = '-O2'\n",
        "[languages.new]\nbased_on = 'cppp'\n",
        "[languages.new]\nextensions = ['new']\n",
    ];
    assert_refusals(&plain(), "p/countercase.toml", "grade p right", &texts, "errors-config");
}

#[test]
fn plan_entries() {
    let entries = [
        "text = '1'",
        "name = 'a'",
        "name = 'a'\ntext = '1'\nfile = 'x'",
        "name = 'a'\ncomand = 'echo 1'",
        "name = 'first'\ntext = '1'",
        "name = '../a'\ntext = '1'",
        "name = 'a'\ngroup = 'added'\ntext = '1'",
        "name = 'a'\ntext = '1'\ncount = 2",
        "name = 'a'\ntext = '1'\ncount = 0",
        "name = 'a'\ntext = '9'",
        "name = 'a'\nfile = 'smu'",
        "name = 'a'\nfamily = 'sortde'",
        "name = 'a'\nfamily = 'sorted'\nsize = 99",
        "name = 'a'\ncommand = 'gen.py'",
        "name = 'a'\ncommand = 'echo {size}'",
        "name = 'a'\ncommand = 'echo 1'\ncount = 2",
        "name = 'a'\ncommand = 'echo {5..1}'",
        "name = 'a'\ncommand = 'echo {1..999999}'",
        "name = 'a'\ncommand = 'echo {sede}'",
        "name = 'a'\ncommand = 'echo 1'\ndepends = ['missing']",
    ];
    let start = "reference = 'sum'\ncases = [{ name = 'first', text = \"1\\n1\" }, { ";
    let plans = entries.map(|entry| {
        format!(
            "reference = 'sum'\n[[cases]]\nname = 'first'\nfamily = 'equal'\n[[cases]]\n{entry}\n"
        )
    });
    let inline = format!("{start}name = 'a' }}]\n");
    let texts: Vec<_> = plans.iter().chain([&inline]).map(String::as_str).collect();
    assert_refusals(&array_sum(), "p/countercase.toml", "generate p", &texts, "errors-plan");
}

#[test]
fn input_spec() {
    let texts = [
        "version 2\nn in 1..5\n",
        "",
        "n in 1..\n",
        "n in 5..1\n",
        "count in 1..5\n\ta[cuont] in 1..9\n",
        "n in 1..5\na[n] in 1..9 distnict\n",
        "n in 1..5\nrepeat n {\n  x in 1..2\n",
        "n in 1..1e9\na[n] in 1..9\n",
        "n in 1..5 where n > 9\n",
        "s[3] of \"é\"\n",
    ];
    assert_refusals(&array_sum(), "p/input.spec", "sample p --seed 1", &texts, "errors-spec");
}

#[test]
fn problem_yaml() {
    let texts = [
        "name: Double\nproblem_format_version: 2031-01\n",
        "name: [Double\n",
        "- a list\n",
        "name: A\nname: B\n",
        "name: Double\ntype: submit-answer\n",
        "type: scornig\n",
        "validation: cusotm\n",
        "validation: custom\n",
        "problem_format_version: 2025-09\ntype: multi-pass\n",
        "validator_flags: float_tolerance\n",
        "validator_flags: case_sensitve\n",
        "limits:\n  memory: lots\n",
        "limits:\n  memory:\u{a0}64\n",
        "limits:\n  time_limit: 0\n",
        "name: Double\nlimits:\n  time_multiplier: 0.5\n",
        "problem_format_version: 2025-09\nlimits:\n  time_multipliers:\n    ac_to_limit: 2\n",
    ];
    let line = "grade p --cmd cat -t 5";
    assert_refusals(&package(""), "p/problem.yaml", line, &texts, "errors-problem-yaml");
}

#[test]
fn testdata_yaml() {
    let texts = [
        "range: [0\n",
        "range: 0 1\non_reject: stop\n",
        "grading: custom\n",
        "range: 0 1\naccept_score: many\n",
        "range: 100\n",
        "range: 0 all\n",
        "range: 0 1\noutput_validator_flags: float_tolerance x\n",
    ];
    let (file, line) = ("p/data/secret/testdata.yaml", "grade p --cmd cat -t 5 --case secret/a/1");
    assert_refusals(&package("type: scoring\n"), file, line, &texts, "errors-testdata-yaml");
}

#[test]
fn test_group_yaml() {
    let texts = [
        "max_score: {\n",
        "args: []\nmax_score: many\n",
        "max_score: 40\nscore_aggregation: average\n",
        "max_score: 40\noutput_validator_args: [case_sensitve]\n",
        "score_aggregation: sum\n",
    ];
    let file = "p/data/secret/a/test_group.yaml";
    let line = "grade p p/submissions/accepted/right --case secret/a/1";
    assert_refusals(&modern_scoring(), file, line, &texts, "errors-test-group-yaml");
}

#[test]
fn submissions_yaml() {
    let texts = [
        "accepted: [AC]\n",
        "wrong_answer:\naccepted:\n  permitted: [OK]\n",
        "accepted:\n  permited: [AC]\n",
        "accepted/right:\n  score: high\n",
        "accepted/[:\n  score: 1\n",
        "accepted/right:\n  language: pyhton3\n",
    ];
    let file = "p/submissions/submissions.yaml";
    assert_refusals(&package(MODERN), file, "verify p", &texts, "errors-submissions-yaml");
}

#[test]
fn the_manifest() {
    let texts = [
        "{\"version\": 2}\n",
        "<<<<<<< HEAD\n",
        "{\"version\": 1,\n \"seed\": 0}\n",
        r#"{"version": 1, "seed": 0, "validated_by": "", "files": {"sum": {"blake3": ""}}}"#,
    ];
    let file = "p/countercase-manifest.json";
    assert_refusals(&array_sum(), file, "generate p", &texts, "errors-manifest");
}

#[test]
fn reports_to_merge() {
    let dir = plain();
    dir.run("grade p right --shard 1/2 --json 1.json").exits(0);
    dir.run("grade p wrong --shard 2/2 --json other.json").exits(1);
    dir.run("grade p right --json whole.json").exits(0);
    Transcript::new(&dir)
        .run("merge 1.json")
        .run("merge 1.json 1.json")
        .run("merge 1.json other.json")
        .run("merge 1.json whole.json")
        .run("merge 1.jsno")
        .write("newer.json", "{\"schema\": 2}\n")
        .run("merge newer.json")
        .write("cut.json", "{\"schema\": 1,\n")
        .run("merge cut.json")
        .assert_snapshot("errors-merge");
}

#[test]
fn the_command_line() {
    let dir = plain();
    dir.write("empty/notes.txt", "");
    dir.write("unanswered/1.in", "1\n");
    dir.write("program.xyz", "");
    dir.write("log.in", LOG_MAP);
    dir.write("other/countercase.toml", "suite = true\nreference = 'cat'\n");
    let mut transcript = Transcript::new(&dir);
    for line in [
        "grdae",
        "grade p",
        "grade p right --fail-fsat",
        "grade p right -t 0",
        "grade p right --shard 3/2",
        "grade p right --tolerance 2",
        "grade lgo right",
        "grade emtpy right",
        "grade right right",
        "grade empty right",
        "grade unanswered right",
        "grade p rihgt",
        "grade p program.xyz",
        "grade p empty",
        "grade p right --lang pyhton",
        "grade p --cmd no-such-program",
        "grade p right --case 11",
        "grade p right --cases missing",
        "grade p right --checker chekc.py",
        "grade p right --config missing.toml",
        "grade p right --json - --junit -",
        "grade p right --json p/1.in/report.json",
        "stress empty right",
        "stress empty right right right right",
        "shrink log right p/1.in",
        "generate p",
        "generate other",
        "generate log --out other",
        "sample p",
        "sample log --family mzae",
        "sample log --size 99 --seed 1",
        "sample log --family snake --density 0.5 --seed 1",
        "search log --objective lognest",
        "search log --objective mistake:marks-on-ppo",
        "search p --objective longest",
        "solve p p/1.in",
        "validate p p/1.in",
        "validate log missing.in",
        "show p log.in",
        "show log log.in --at 10",
        "strength p",
        "verify empty",
        "verify missing",
        "list p",
    ] {
        transcript.run(line);
    }
    transcript.assert_snapshot("errors-usage");
}

#[test]
fn broken_programs_of_the_judge() {
    let dir = plain();
    dir.write("countercase.toml", REFUSING_LANGUAGE);
    dir.write("broken.bad", "");
    dir.write("unanswered/1.in", "1\n");
    dir.script("exits", "echo 'it went wrong' >&2; exit 5");
    dir.script("crashes", "kill -SEGV $$");
    let stress = "stress p right --seed 1 --fresh --no-suite";
    let plan = |command: &str| {
        format!("reference = '../right'\n[[cases]]\nname = 'a'\ncommand = '{command}'\n")
    };
    Transcript::new(&dir)
        .run_with_reports("grade p right --checker exits")
        .run("grade p right --checker broken.bad")
        .run("grade p right --checker exits --protocol testlib")
        .run("grade p right --interactor crashes")
        .run("grade unanswered right --reference exits")
        .run("solve p p/1.in --reference crashes")
        .run("validate p p/1.in --validator crashes")
        .run(&format!("{stress} --reference right --generator exits"))
        .run(&format!("{stress} --reference exits --generator 'echo 1'"))
        .run(&format!("{stress} --reference right --generator 'echo 1' --validator exits"))
        .write("q/countercase.toml", &plan("../exits"))
        .run("generate q")
        .write("q/countercase.toml", &plan("od -An -N8 -tu4 /dev/urandom"))
        .run("generate q")
        .write("q/countercase.toml", &plan("echo 1"))
        .run("generate q --validator exits")
        .run("generate q --reference exits")
        .assert_snapshot("errors-judge");
}

#[test]
fn errors_as_findings_of_verify() {
    let dir = TestDir::with(&[
        ("config/countercase.toml", "exact = true\nrefrence = 'right'\n"),
        ("config/1.in", "1\n"),
        ("group/problem.yaml", MODERN),
        ("group/data/secret/test_group.yaml", "args: []\nmax_score: many\n"),
        ("plan/countercase.toml", "reference = 'cat'\n\n[[cases]]\nname = 'a'\n"),
        ("spec/input.spec", "n in 1..5\na[m] in 1..9\n"),
        ("yaml/problem.yaml", "name: Double\nlimits:\n  memory: lots\n"),
        ("checker/countercase.toml", "checker = 'exits'\n"),
    ]);
    dir.case("checker/data/secret/1", "1", "2");
    dir.script("checker/exits", "echo 'it went wrong' >&2; exit 5");
    dir.script("checker/submissions/accepted/right", DOUBLE);
    Transcript::new(&dir)
        .run_with_reports("verify")
        .on_github("verify")
        .assert_snapshot("errors-verify");
}
