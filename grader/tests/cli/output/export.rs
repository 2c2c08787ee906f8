//! `export`: the files of each zip, and the text of those that it writes itself.

use super::problems::{
    CHECKER, INTERACTOR, MODERN, legacy_scoring, modern_scoring, package, plain, wrong_on,
};
use crate::support::{TestDir, Transcript};

fn export_in_both_formats(transcript: &mut Transcript<'_>, problem: &str) {
    for format in ["legacy", "2025-09"] {
        transcript.run_export(&format!("export {problem} --format {format}"));
    }
}

fn assert_exports(dir: &TestDir, name: &str) {
    let mut transcript = Transcript::new(dir);
    export_in_both_formats(&mut transcript, "p");
    transcript.assert_snapshot(name);
}

#[test]
fn a_legacy_package() {
    let dir = package(
        "name: Double\nauthor: A. Setter\nsource: Spring Cup\nsource_url: https://example.org\n\
         license: cc0\nkeywords: easy arithmetic\nvalidation: custom\nvalidator_flags: strict\n\
         limits:\n  memory: 300\n  code: 64\n  time_multiplier: 3\n",
    );
    dir.script("p/output_validators/check/run", CHECKER);
    dir.script("p/submissions/time_limit_exceeded/slow", &wrong_on(1));
    dir.write("p/data/secret/a/testdata.yaml", "input_validator_flags: small\n");
    dir.write("p/data/secret/b/testdata.yaml", "output_validator_flags: loose\n");
    dir.write("p/attachments/notes.txt", "");
    assert_exports(&dir, "export-legacy");
}

#[test]
fn a_modern_package() {
    let dir = package(
        "problem_format_version: 2025-09\ntype: interactive\nname: {de: Doppelt, en: Double}\n\
         uuid: fixed\ncredits: {authors: [A. Setter, {name: B. Setter}]}\n\
         source: {name: Spring Cup, url: 'https://example.org'}\nkeywords: [easy, arithmetic]\n\
         constants: {most: 100}\nlimits:\n  time_limit: 2.5\n  output: 4\n",
    );
    dir.script("p/output_validator/run", INTERACTOR);
    dir.script("p/submissions/rejected/wrong", &wrong_on(1));
    dir.write("p/data/sample/0.interaction", "<0\n>0\n");
    dir.write("p/statement/problem.de.md", "Bis {{most}}.\n");
    dir.write("p/solution/solution.en.tex", "");
    assert_exports(&dir, "export-2025-09");
}

#[test]
fn scoring_packages() {
    let legacy = legacy_scoring();
    legacy.write(
        "p/data/secret/b/testdata.yaml",
        "accept_score: 35\ngrader_flags: sum accept_if_any_accepted\n",
    );
    assert_exports(&legacy, "export-legacy-scoring");
    assert_exports(&modern_scoring(), "export-2025-09-scoring");
}

#[test]
fn a_plain_folder() {
    let dir = plain();
    dir.script("p/check", CHECKER);
    dir.case("p/with space", "3", "6");
    let mut transcript = Transcript::new(&dir);
    transcript.write("p/countercase.toml", "reference = '../right'\ntolerance = 0.01\n");
    export_in_both_formats(&mut transcript, "p");
    transcript.write("p/countercase.toml", "checker = 'check'\nvalidator = 'true'\n");
    export_in_both_formats(&mut transcript, "p --kattis");
    transcript.run("export p").assert_snapshot("export-plain");
}

#[test]
fn a_builtin_problem() {
    let dir = TestDir::new();
    let mut transcript = Transcript::new(&dir);
    export_in_both_formats(&mut transcript, "log");
    transcript.assert_snapshot("export-builtin");
}

#[test]
fn what_a_format_cannot_express() {
    let mut refusals = Vec::new();
    for (dir, file, text, format) in [
        (
            modern_scoring(),
            "data/secret/test_group.yaml",
            "score_aggregation: pass-fail\n",
            "legacy",
        ),
        (legacy_scoring(), "data/secret/b/testdata.yaml", "grader_flags: avg\n", "2025-09"),
        (legacy_scoring(), "data/secret/b/testdata.yaml", "on_reject: break\n", "2025-09"),
        (
            legacy_scoring(),
            "data/secret/b/testdata.yaml",
            "accept_score: 35\ngrader_flags: sum\n",
            "2025-09",
        ),
        (
            legacy_scoring(),
            "data/secret/b/testdata.yaml",
            "accept_score: 0.5\ngrader_flags: min\n",
            "2025-09",
        ),
        (package(MODERN), "data/secret/test_group.yaml", "args: [x]\n", "legacy"),
        (package(MODERN), "countercase.toml", "input_file = 'in.txt'\n", "2025-09"),
        (package(MODERN), "countercase.toml", "checker = 'cmp -s'\n", "2025-09"),
        (package(MODERN), "countercase.toml", "[[cases]]\nname = 'c'\ntext = '1'\n", "2025-09"),
    ] {
        let mut transcript = Transcript::new(&dir);
        transcript.write(&format!("p/{file}"), text).run(&format!("export p --format {format}"));
        refusals.push(transcript.text().to_owned());
    }
    crate::support::assert_snapshot("export-refused", &refusals.concat());
}
