//! `grade` on plain folders of cases.

use crate::support::{Output, TestDir, verdicts};

fn echo_problem() -> TestDir {
    let dir = TestDir::new();
    ["case-10", "case-9", "case-1", "more/case-2"]
        .iter()
        .for_each(|name| dir.case(&format!("cases/{name}"), name, name));
    dir
}

#[test]
fn cases_come_in_natural_order_with_the_promised_fields() {
    let report = echo_problem().report("grade cases --cmd cat -j 4", 0);
    assert_eq!(verdicts(&report), ["case-1 AC", "case-9 AC", "case-10 AC", "more/case-2 AC"]);
    let case = &report["submissions"][0]["cases"][0];
    assert!(report["schema"] == 1 && report["submissions"][0]["verdict"] == "AC");
    assert!(
        case["cpu_ms"].is_f64()
            && case["wall_ms"].as_f64().unwrap() > 0.0
            && case["memory_kib"].as_u64().unwrap() > 0
    );
}

#[test]
fn a_failure_shows_a_diff_stderr_and_a_command_that_reruns_it() {
    let dir = echo_problem();
    dir.script("my sol's", "echo thinking >&2; tr 9 '\\t'");
    let output = dir
        .run("grade cases \"my sol's\" -t 3 --exact")
        .exits(1)
        .says("- case-9")
        .says("+ case-\\t")
        .says("| thinking")
        .says("3 of 4 passed")
        .never_says("\x1b");
    assert!(output.rerun().contains("--exact") && output.rerun().contains("--time-limit 3"));
    assert_eq!(verdicts(&dir.report(output.rerun(), 1)), ["case-9 WA"]);
}

#[test]
fn colour_follows_the_environment() {
    let dir = echo_problem().env("CLICOLOR_FORCE", "1");
    dir.run("grade cases --cmd cat").says("\x1b[");
    dir.env("NO_COLOR", "1").run("grade cases --cmd cat").never_says("\x1b");
}

#[test]
fn filters_and_fail_fast_choose_the_cases() {
    let dir = echo_problem();
    let chosen = |filter: &str| {
        verdicts(&dir.report(&format!("grade cases --cmd cat --case '{filter}'"), 0))
    };
    assert_eq!(chosen("case-1"), ["case-1 AC"]);
    assert_eq!(chosen("se-1"), ["case-1 AC", "case-10 AC"]);
    assert_eq!(chosen("more/*"), ["more/case-2 AC"]);
    dir.run("grade cases --cmd cat --case csae-9").exits(2).says("did you mean `case-9`?");
    let report = dir.report("grade cases --cmd 'tr 9 x' --fail-fast -j 4", 1);
    assert_eq!(verdicts(&report), ["case-1 AC", "case-9 WA"]);
    assert_eq!(report["submissions"][0]["not_run"], serde_json::json!(["case-10", "more/case-2"]));
}

#[test]
fn tokens_are_compared_unless_bytes_or_a_tolerance_are_asked_for() {
    let dir = TestDir::new();
    dir.case("1", "", "GG 1.0");
    dir.run("grade . --cmd 'printf \" GG\\r\\n1.0\"'").exits(0);
    dir.run("grade . --cmd 'echo gg 1.0'").exits(1);
    dir.run("grade . --cmd 'printf \"GG 1.0\\r\\n\"' --exact").exits(1).says("+ GG 1.0\\r");
    dir.run("grade . --cmd 'printf \"GG 1.0\"' --exact").exits(1).says("(no newline)");
    dir.run("grade . --cmd 'echo GG 1.0000001' --tolerance 1e-6").exits(0);
    dir.run("grade . --cmd 'echo GG nan' --tolerance 1e-6").exits(1);
    dir.run("grade . --cmd 'echo GG 5' --tolerance 1e6").exits(2).says("did you mean 1e-6?");
}

#[test]
fn case_files_as_windows_saves_them_grade_like_clean_ones_with_one_warning() {
    let dir = TestDir::new();
    let saved: [&[u8]; 3] = [b"7\r\n", b"\xEF\xBB\xBF7\n", b"\xFF\xFE7\0\r\0\n\0"];
    for (index, bytes) in saved.iter().enumerate() {
        dir.write(format!("케이스 {index}.in"), bytes);
        dir.write(format!("케이스 {index}.out"), saved[(index + 1) % 3]);
    }
    let output = dir.run("grade . --cmd cat --exact").exits(0);
    assert_eq!(output.stderr.matches("warning").count(), 1, "{}", output.stderr);
    dir.run("grade . --cmd cat --raw").exits(1).says("0 of 3 passed");
}

#[test]
fn an_input_without_an_answer_is_named_unless_a_reference_gives_one() {
    let dir = echo_problem();
    dir.write("cases/lonely.in", "abc\n");
    dir.run("grade cases --cmd cat").exits(2).says("cases/lonely.in");
    dir.run("grade cases --cmd cat --reference cat").exits(0).says("5 of 5");
    let report = dir.report("grade cases --cmd cat --reference rev", 1);
    assert_eq!(
        verdicts(&report),
        ["case-1 AC", "case-9 AC", "case-10 AC", "lonely WA", "more/case-2 AC"]
    );
    assert_eq!(report["submissions"][0]["cases"][3]["failure"]["expected"], "cba\n");
}

#[test]
fn wrong_usage_exits_2_with_a_suggestion() {
    let dir = echo_problem();
    dir.write("empty/notes.txt", "");
    dir.script("solution", "cat");
    dir.run("grade empty solution").exits(2).says("no cases");
    dir.run("grade huanted solution").exits(2).says("did you mean `haunted`?");
    dir.run("grade csaes solution").exits(2).says("did you mean `cases`?");
    dir.run("grade cases soluton").exits(2).says("did you mean `solution`?");
    dir.run("grade cases empty/notes.txt").exits(2).says("--lang");
    for option in [
        "-t 0",
        "-t nan",
        "-m 0",
        "-j 0",
        "--shard 3/2",
        "--input-file ../x",
        "--lang cobol",
        "--allow-read nowhere",
    ] {
        dir.run(&format!("grade cases solution {option}")).exits(2);
    }
}

#[test]
fn a_builtin_name_wins_over_a_folder_of_that_name() {
    let dir = TestDir::new();
    dir.case("log/1", "x", "x");
    dir.run("grade ./log --cmd cat").exits(0);
    dir.run("grade log --cmd cat --fail-fast").exits(1).says("sample/1");
}

#[test]
fn several_submissions_or_a_folder_of_them_give_one_table() {
    let dir = echo_problem();
    dir.script("class/right", "cat");
    dir.script("class/late/wrong", "rev");
    dir.write("class/README.md", "");
    dir.script("crash", "exit 4");
    let report = dir.report("grade cases class crash", 1);
    let rows: Vec<_> = report["submissions"]
        .as_array()
        .unwrap()
        .iter()
        .map(|run| format!("{} {}", run["name"], run["verdict"]))
        .collect();
    assert_eq!(rows, [r#""class/late/wrong" "WA""#, r#""class/right" "AC""#, r#""crash" "RE""#]);
    dir.run("grade cases class crash").says("verdict  submission");
}

#[test]
fn a_submission_can_use_named_files_for_its_input_and_output() {
    let dir = echo_problem();
    dir.script("sol", "cat input.txt > output.txt");
    dir.run("grade cases sol").exits(1);
    dir.run("grade cases sol --input-file input.txt --output-file output.txt").exits(0);
}

#[test]
fn hostile_output_and_file_names_stay_text_everywhere() {
    use std::os::unix::ffi::OsStrExt;
    let dir = TestDir::new().env("GITHUB_ACTIONS", "true").env("GITHUB_STEP_SUMMARY", "summary.md");
    dir.case("cases/<b>\x1b[2J\n::error::x", "", "fine");
    dir.script(
        "sol",
        r"printf '<script>\033[2J\000\377]]>\n::add-mask::x\n##[error]x' | tee /dev/stderr",
    );
    let name = std::ffi::OsStr::from_bytes(b"<script>\x1b\xff,|.sh");
    std::fs::rename(dir.path("sol"), dir.path("").join(name)).unwrap();
    let output =
        Output::of(dir.command("grade cases --json report.json --junit report.xml").arg(name))
            .exits(1)
            .says("\\x1b[2J\\0\\xff");
    let commands: Vec<_> =
        output.stdout.lines().filter(|line| line.trim_start().starts_with("::")).collect();
    assert!(
        commands.len() == 1 && commands[0].starts_with("::error file=<script>\\x1b\\xff%2C|.sh,"),
        "{commands:?}"
    );
    for text in
        [output.all(), dir.read("report.json"), dir.read("report.xml"), dir.read("summary.md")]
    {
        assert!(!text.contains(['\x1b', '\0']), "{text}");
    }
    assert!(
        !output.all().contains("##[")
            && !dir.read("report.xml").contains("<script>")
            && !dir.read("summary.md").contains("<script>")
    );
    let report: serde_json::Value = serde_json::from_str(&dir.read("report.json")).unwrap();
    assert!(
        report["submissions"][0]["cases"][0]["failure"]["actual"]
            .as_str()
            .unwrap()
            .starts_with("<script>\x1b[2J\0\\xff")
    );
    dir.run("grade '--\x1b[2J'").exits(2).never_says("\x1b");
}
