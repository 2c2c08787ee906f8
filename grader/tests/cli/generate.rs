//! `generate` from a plan in `countercase.toml`.

use crate::support::{TestDir, eventually};

const PLAN: &str = r#"version = 1
reference = "ref"
validator = "valid"

[[cases]]
name = "1"
group = "sample"
text = "1 2"

[[cases]]
name = "by-hand"
file = "hand.txt"

[[cases]]
name = "random"
group = "big"
command = "gen {seed} {8..9}"
count = 2
"#;

fn planned() -> TestDir {
    let dir = TestDir::with(&[("p/countercase.toml", PLAN), ("p/hand.txt", "\u{FEFF}3 4\r\n")]);
    dir.script("p/gen", "echo gen >> ../calls; echo $1 $2");
    dir.script("p/ref", "echo ref >> ../calls; read a b; echo $((a + b))");
    dir.script("p/valid", "read a b; [ $b -lt 10 ]");
    dir
}

fn calls(dir: &TestDir, line: &str) -> [usize; 2] {
    dir.write("calls", "");
    dir.run(line).exits(0);
    ["gen", "ref"].map(|name| dir.read("calls").matches(name).count())
}

#[test]
fn a_plan_gives_named_cases_and_only_what_changed_is_redone() {
    let dir = planned();
    dir.run("generate p").exits(0).says("6 cases");
    let data = dir.snapshot("p/data");
    let inputs: Vec<_> = data.keys().filter_map(|name| name.strip_suffix(".in")).collect();
    assert_eq!(
        inputs,
        [
            "sample/1",
            "secret/big/random-01",
            "secret/big/random-02",
            "secret/big/random-03",
            "secret/big/random-04",
            "secret/by-hand"
        ]
    );
    assert_eq!(
        (&data["secret/by-hand.in"][..], &data["secret/by-hand.ans"][..]),
        (&b"3 4\n"[..], &b"7\n"[..])
    );
    assert!(
        data["secret/big/random-02.in"].ends_with(b" 8\n")
            && data["secret/big/random-03.in"].ends_with(b" 9\n")
    );
    assert_eq!(calls(&dir, "generate p"), [0, 0]);
    dir.remove("p/data/secret/by-hand.ans");
    assert_eq!(calls(&dir, "generate p"), [0, 1]);
    // Any of the programs could read any file in the folder. The manifest shows nothing of that.
    let manifest = dir.read("p/countercase-manifest.json");
    dir.write("p/notes.txt", "");
    assert_eq!(calls(&dir, "generate p"), [6, 6]);
    assert_eq!(calls(&dir, "generate p"), [0, 0]);
    assert_eq!(dir.read("p/countercase-manifest.json"), manifest);
    dir.run("generate p --seed 5 --out other").exits(0);
    assert_ne!(
        dir.read("other/data/secret/big/random-01.in"),
        dir.read("p/data/secret/big/random-01.in")
    );
}

#[test]
fn check_names_each_stale_missing_or_edited_file_and_changes_nothing() {
    let dir = planned();
    dir.run("generate p").exits(0);
    dir.run("generate p --check").exits(0);
    dir.write("p/hand.txt", "3 5\n");
    dir.remove("p/data/secret/big/random-01.ans");
    dir.write("p/data/sample/1.in", "1 2\r\n");
    let before = dir.snapshot("p");
    dir.run("generate p --check")
        .exits(1)
        .says("by-hand.in: stale")
        .says("random-01.ans: missing")
        .says("sample/1.in: edited")
        .says("autocrlf");
    assert!(before == dir.snapshot("p"));
    dir.run("generate p").exits(0).says("your version is now");
    dir.run("generate p --check").exits(0);
    assert!(dir.snapshot("p/.countercase").into_values().any(|kept| kept == b"1 2\r\n"));
}

#[test]
fn only_files_that_generate_made_are_replaced_or_removed() {
    let dir = planned();
    dir.write("p/data/secret/by-hand.in", "9 9\n");
    dir.run("generate p").exits(2).says("by-hand.in").says("did not make");
    assert_eq!(dir.snapshot("p/data").len(), 1);
    std::fs::rename(dir.path("p/data/secret/by-hand.in"), dir.path("p/data/secret/mine.in"))
        .unwrap();
    dir.run("generate p").exits(0);
    assert_eq!(dir.read("p/data/secret/mine.ans"), "18\n");
    dir.write("p/data/secret/big/random-04.in", "0 0\n");
    dir.write("p/countercase.toml", PLAN.replace("count = 2", "count = 1"));
    dir.run("generate p")
        .exits(0)
        .says("random-04.in: it is no longer in the plan, but has been edited");
    assert!(
        dir.path("p/data/secret/mine.in").exists()
            && !dir.path("p/data/secret/big/random-03.in").exists()
    );
    dir.run("generate log --out p").exits(2).says("another problem's");
}

#[test]
fn committed_hashes_catch_a_generator_that_differs_on_another_machine() {
    let dir = planned();
    dir.script("p/gen", "echo $1 ${MACHINE:-$2}");
    dir.run("generate p").exits(0);
    dir.remove("p/data");
    let manifest = dir.read("p/countercase-manifest.json");
    dir.run("generate p").exits(0);
    dir.remove("p/data");
    let dir = dir.env("MACHINE", "5");
    dir.run("generate p").exits(1).says("other bytes than the manifest records");
    assert_eq!(manifest, dir.read("p/countercase-manifest.json"));
    dir.run("generate p --force").exits(0);
}

#[test]
fn a_generator_that_is_random_or_deaf_to_its_seed_is_reported() {
    let dir = planned();
    dir.script("p/gen", "echo $$ $2");
    dir.run("generate p").exits(3).says("the generator gen is not deterministic");
    dir.script("p/gen", "echo 1 $2");
    dir.run("generate p").exits(0).says("ignores its seed");
    dir.script("p/gen", "echo $1 99");
    dir.run("generate p").exits(3).says("the generator gen wrote an invalid input");
}

#[test]
fn a_failure_or_a_kill_half_way_leaves_the_old_data_whole() {
    let dir = planned();
    dir.run("generate p").exits(0);
    let before = (dir.snapshot("p/data"), dir.read("p/countercase-manifest.json"));
    let now = || (dir.snapshot("p/data"), dir.read("p/countercase-manifest.json"));
    dir.script("p/ref", "read a b; [ $b != 9 ] && echo 0");
    dir.run("generate p").exits(3).says("the reference ref");
    assert!(before == now());
    dir.script("p/ref", "read a b; [ $b != 9 ] || { touch ../stuck; sleep 9; }; echo 0");
    let mut generating = dir.command("generate p").spawn().unwrap();
    eventually("the reference got stuck", || dir.path("stuck").exists());
    generating.kill().unwrap();
    generating.wait().unwrap();
    assert!(before == now());
    // As a kill between the commit and the last move would leave it.
    dir.write("p/.countercase/committed/write/data/sample/1.ans", "moved\n");
    dir.run("validate p p/data/sample/1.in").exits(0);
    assert_eq!(dir.read("p/data/sample/1.ans"), "moved\n");
}

#[test]
fn faults_in_the_configuration_and_manifest_name_their_place() {
    let dir = planned();
    let faults = [
        (
            "reference =",
            "refrence =",
            "line 2, column 1: unknown key `refrence`; did you mean `reference`?",
        ),
        ("count = 2", "cuont = 2", "line 18, column 1: unknown key `cuont`; did you mean `count`?"),
        ("version = 1", "version = 2", "version 2"),
        ("\"by-hand\"", "\"../x\"", "line 10: `secret/../x` cannot name a case"),
        ("{8..9}", "{1..999999999}", "at most 100000 cases"),
        ("gen {seed}", "gne.py {seed}", "line 14"),
        ("\"1 2\"", "\"1 20\"", "line 5"),
    ];
    for (from, to, words) in faults {
        dir.write("p/countercase.toml", PLAN.replace(from, to));
        dir.run("generate p").exits(2).says("countercase.toml").says(words);
    }
    dir.write("p/countercase.toml", format!("\u{FEFF}{}", PLAN.replace('\n', "\r\n")));
    dir.run("generate p").exits(0);
    dir.write(
        "p/countercase-manifest.json",
        dir.read("p/countercase-manifest.json").replace("data/sample/1.in", "data/../../calls.in"),
    );
    dir.run("generate p").exits(2).says("no case under data/");
}

#[test]
fn an_input_that_lies_in_its_own_place_outlives_its_entry() {
    let entry = "[[cases]]\nname = 'own'\nfile = 'data/secret/own.in'\n";
    let dir = TestDir::with(&[
        ("countercase.toml", &format!("reference = 'cat'\n{entry}")),
        ("data/secret/own.in", "1\n"),
    ]);
    dir.run("generate .").exits(0);
    dir.write("countercase.toml", "reference = 'cat'");
    dir.run("generate .").exits(0);
    assert_eq!([dir.read("data/secret/own.in"), dir.read("data/secret/own.ans")], ["1\n", "1\n"]);
}

#[test]
fn a_validator_that_rejects_the_whole_suite_does_not_cost_the_data() {
    let dir =
        TestDir::with(&[("countercase.toml", "reference = 'cat'"), ("input.spec", "n in 1..9\n")]);
    dir.run("generate .").exits(0);
    let before = dir.snapshot("data");
    dir.run("generate . --validator false").exits(3).says("the validator false rejects it");
    assert!(!before.is_empty() && before == dir.snapshot("data"));
}

#[test]
fn data_beside_a_generator_and_declared_files_count_as_part_of_it() {
    let plan = "reference = 'cat'\n[[cases]]\nname = 'a'\ncommand = 'generators/gen x'\ndepends = ['extra']\n";
    let dir =
        TestDir::with(&[("countercase.toml", plan), ("generators/words", "1\n"), ("extra", "2\n")]);
    dir.script("generators/gen", "cat generators/words extra");
    for (changed, wanted) in [("generators/words", "3\n2\n"), ("extra", "3\n3\n")] {
        dir.run("generate .").exits(0);
        dir.run("verify .").exits(0);
        dir.write(changed, "3\n");
        dir.run("verify .").exits(1).says("stale");
        dir.run("generate .").exits(0);
        assert_eq!(dir.read("data/secret/a.in"), wanted);
    }
}

#[test]
fn the_last_copy_of_a_written_input_is_set_aside_and_what_can_be_made_again_is_not() {
    let dir = planned();
    let kept = || -> Vec<_> {
        let files = dir.snapshot("p").into_iter().filter(|(name, _)| name.contains("/replaced/"));
        let mut texts: Vec<_> = files.map(|(_, bytes)| String::from_utf8(bytes).unwrap()).collect();
        texts.sort();
        texts
    };
    dir.run("generate p").exits(0);
    let renamed = PLAN.replace("count = 2", "count = 1").replace("by-hand", "typed");
    dir.write("p/countercase.toml", &renamed);
    dir.run("generate p --seed 9").exits(0).never_says("warning");
    assert!(kept().is_empty());
    dir.write("p/countercase.toml", renamed.replace("1 2", "2 2"));
    dir.run("generate p").exits(0).says("sample/1.in: the plan can no longer make");
    assert_eq!(kept(), ["1 2\n", "3\n"]);
    dir.write("p/countercase.toml", "reference = 'ref'\n[[cases]]\nname = 'a'\ntext = '0 0'");
    dir.run("generate p").exits(0).says("and 3 other inputs");
    assert!(kept().contains(&"3 4\n".into()) && kept().len() == 10, "{:?}", kept());
}

#[test]
fn a_generated_input_that_the_plan_comes_to_read_stays_where_it_is() {
    for name in ["by-hand", "copied"] {
        let dir = planned();
        dir.run("generate p").exits(0);
        dir.remove("p/hand.txt");
        let plan = PLAN.replace("by-hand", name).replace("hand.txt", "data/secret/by-hand.in");
        dir.write("p/countercase.toml", plan);
        dir.run("generate p").exits(0).never_says("warning");
        dir.run("generate p --check").exits(0);
        dir.write("p/countercase.toml", "reference = 'ref'");
        dir.run("generate p").exits(0);
        assert_eq!(dir.read("p/data/secret/by-hand.in"), "3 4\n");
    }
}

#[test]
fn an_input_that_the_plan_reads_is_not_a_case_of_its_own() {
    let plan = "reference = 'ref'\n[[cases]]\nname = 'a'\nfile = 'typed/a.in'\n\
                [[cases]]\nname = 'b'\ncommand = 'cat typed/b.in'";
    let dir = planned();
    dir.write("p/countercase.toml", plan);
    for name in ["a", "b", "unplanned"] {
        dir.write(format!("p/typed/{name}.in"), "1 1\n");
    }
    dir.run("generate p").exits(0);
    dir.script("sol", "echo 2");
    let report = dir.report("grade p sol", 0);
    let cases = report["submissions"][0]["cases"].as_array().unwrap();
    let names: Vec<_> = cases.iter().map(|case| case["name"].as_str().unwrap()).collect();
    assert_eq!(names, ["secret/a", "secret/b", "typed/unplanned"]);
}
