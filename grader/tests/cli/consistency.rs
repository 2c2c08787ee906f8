//! Every way of judging gives the same result.

use countercase_generator::Seed;
use serde_json::Value;

use crate::support::TestDir;

const PACKAGES: u64 = 24;

pub(crate) struct Choices {
    seed: Seed,
    made: u64,
}

impl Choices {
    pub(crate) fn new(seed: Seed) -> Self {
        Self { seed, made: 0 }
    }

    pub(crate) fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        self.made += 1;
        options[(self.seed.nth(self.made).0 % options.len() as u64) as usize]
    }
}

/// It has groups, scores and faults at random. Each input names what `sol` does on it.
fn random_package(choices: &mut Choices) -> TestDir {
    let dir = TestDir::new().with_own_cache();
    let (is_legacy, is_scored) = (choices.pick(&[true, false]), choices.pick(&[true, false]));
    let version = if is_legacy { "legacy" } else { "2025-09" };
    let kind = if is_scored { "scoring" } else { "pass-fail" };
    dir.write("p/problem.yaml", format!("problem_format_version: {version}\ntype: {kind}\n"));
    dir.write("p/.timelimit", "5");
    let deeds = choices.pick(&[1, 5, 7, 7]);
    let groups = ["sample", "secret/g10", "secret/g2", "secret/g3"];
    for (index, group) in groups.into_iter().enumerate() {
        for name in &["2", "10", "1a"][..choices.pick(&[1, 2, 3])] {
            let deed = choices.pick(&["1", "1", "1", "1", "1.01", "wrong", "crash"][..deeds]);
            dir.case(&format!("p/data/{group}/{name}"), &format!("{deed} {group}/{name}"), "1");
        }
        let (file, mut keys) = if is_legacy {
            ("testdata.yaml", legacy_keys(choices, is_scored))
        } else {
            ("test_group.yaml", modern_keys(choices, is_scored, &groups[..index]))
        };
        let key = if is_legacy { "output_validator_flags" } else { "output_validator_args" };
        keys += &choices.pick(&["", "KEY: [float_tolerance, '0.1']\n"]).replace("KEY", key);
        dir.write(format!("p/data/{group}/{file}"), keys);
    }
    dir.script("p/submissions/accepted/one", "echo 1");
    let folder = if deeds == 1 { "accepted" } else { choices.pick(&["rejected", "wrong_answer"]) };
    for path in ["sol".into(), format!("p/submissions/{folder}/sol")] {
        dir.script(path, "read deed rest; [ $deed = crash ] && exit 1; echo $deed");
    }
    dir
}

fn legacy_keys(choices: &mut Choices, is_scored: bool) -> String {
    let mut keys = format!("on_reject: {}\n", choices.pick(&["break", "continue"]));
    if is_scored {
        let flags = choices.pick(&["min", "sum first_error", "avg always_accept", "max"]);
        keys += &format!("grader_flags: {flags}\naccept_score: {}\n", choices.pick(&[1, 7]));
    }
    keys
}

fn modern_keys(choices: &mut Choices, is_scored: bool, earlier: &[&str]) -> String {
    if !is_scored || earlier.is_empty() {
        return String::new();
    }
    let aggregation = choices.pick(&["pass-fail", "sum", "min"]);
    let required = choices.pick(&[&[""], earlier].concat());
    format!("max_score: 30\nscore_aggregation: {aggregation}\nrequire_pass: [{required}]\n")
}

fn packages() -> impl Iterator<Item = (TestDir, Choices)> {
    (0..PACKAGES).map(|index| {
        let mut choices = Choices::new(Seed(index));
        (random_package(&mut choices), choices)
    })
}

/// What a command's exit code and reports say, which must agree with each other.
#[derive(Debug, PartialEq)]
struct Finished {
    code: i32,
    json: Value,
}

#[track_caller]
fn result_of(dir: &TestDir, line: &str) -> Finished {
    let output = dir.run(&format!("{line} --json out.json --junit out.xml"));
    let code = output.code.unwrap();
    assert!(code < 2, "{}", output.all());
    let (json, xml): (Value, _) =
        (serde_json::from_str(&dir.read("out.json")).unwrap(), dir.read("out.xml"));
    assert_eq!(reports_failure(&json), code != 0, "{line}: {json}");
    assert_eq!(xml.contains("<failure") || xml.contains("<error"), code != 0, "{line}: {xml}");
    Finished { code, json }
}

fn reports_failure(json: &Value) -> bool {
    match json["problems"][0]["findings"].as_array() {
        Some(findings) => findings.iter().any(|finding| finding["severity"] != "warning"),
        None => json["submissions"][0]["verdict"] != "AC",
    }
}

/// The verdict and the score of each submission, group and failed case.
fn judgement(result: &Finished) -> Vec<String> {
    let run = &result.json["submissions"][0];
    let list = |key: &str| run[key].as_array().into_iter().flatten();
    let parts = [run].into_iter().chain(list("groups")).chain(list("cases"));
    parts.map(|part| format!("{} {} {}", part["name"], part["verdict"], part["score"])).collect()
}

#[test]
fn merged_shards_give_what_a_whole_run_gives() {
    let mut codes = Vec::new();
    for (dir, mut choices) in packages() {
        let line = "grade p sol --all";
        let (whole, count) = (result_of(&dir, line), choices.pick(&[2, 3, 5]));
        let shards: Vec<_> = (1..=count).rev().map(|shard| format!("{shard}.json")).collect();
        for shard in 1..=count {
            dir.run(&format!("{line} --shard {shard}/{count} --json {shard}.json"));
        }
        let merged = result_of(&dir, &format!("merge {}", shards.join(" ")));
        let expected = (whole.code, judgement(&whole));
        assert_eq!((merged.code, judgement(&merged)), expected, "{:?}", choices.seed);
        codes.push(whole.code);
    }
    assert!(codes.contains(&0) && codes.contains(&1));
}

#[test]
fn a_cached_verification_gives_what_a_fresh_one_gives() {
    let findings = |result: Finished| (result.code, result.json["problems"][0]["findings"].clone());
    let mut codes = Vec::new();
    for (dir, mut choices) in packages() {
        dir.run("verify p");
        let (name, text) = choices.pick(&[
            ("p/notes.txt", ""),
            ("p/data/secret/g2/2.ans", "2\n"),
            ("p/data/secret/g3/2.in", "crash\n"),
            ("p/submissions/accepted/one", "#!/bin/sh\necho 1.01\n"),
            ("p/input_validators/no", "#!/bin/sh\nexit 43\n"),
        ]);
        dir.write(name, text);
        let cached = findings(result_of(&dir, "verify p"));
        assert_eq!(cached, findings(result_of(&dir, "verify p --no-cache")), "{:?}", choices.seed);
        assert!(cached.1.is_array());
        codes.push(cached.0);
    }
    assert!(codes.contains(&0) && codes.contains(&1));
}

#[test]
fn shards_of_different_jobs_are_not_merged() {
    let dir = TestDir::new();
    dir.case("p/1", "", "");
    dir.case("p/2", "", "");
    dir.run("grade p --cmd true --shard 1/2 --json 1.json").exits(0);
    for other in ["-t 1", "--exact", "-m 99", "--tolerance 0.1", "--output-file out"] {
        dir.run(&format!("grade p --cmd true --shard 2/2 --json 2.json {other}"));
        dir.run("merge 1.json 2.json").exits(2).says("not a shard of the same job");
    }
}

#[test]
fn shrink_and_stress_keep_the_settings_under_which_grade_accepts() {
    let dir = TestDir::with(&[
        ("p/problem.yaml", ""),
        ("p/.timelimit", "5"),
        ("p/data/secret/g/testdata.yaml", "output_validator_flags: float_tolerance 0.1"),
    ]);
    dir.case("p/data/secret/g/1", "1", "1");
    dir.script("p/submissions/accepted/right", "read n; echo $n");
    dir.script("near", "read n; echo $n.01");
    dir.script("far", "read n; echo 0");
    dir.script("gen", "echo $(($1 % 9 + 1))");
    dir.run("grade p near").exits(0);
    dir.run("shrink p near p/data/secret/g/1.in").exits(0);
    dir.run("stress p near --generator gen --runs 10").exits(0);
    dir.run("stress p far --generator gen --runs 10").exits(1);
}

#[test]
fn a_generator_gets_its_seed_and_an_empty_input_is_named() {
    let dir = TestDir::with(&[("p/countercase.toml", "reference = 'cat'")]);
    dir.script("gen", "echo seed $1");
    for generator in ["gen", "'./gen | cat'"] {
        dir.run(&format!("sample p --generator {generator} --seed 77")).exits(0).says("seed 77");
    }
    dir.write("p/countercase.toml", "reference = 'cat'\n[[cases]]\nname = 'a'\ncommand = 'true x'");
    dir.run("generate p").exits(0).says("printed nothing");
}

#[test]
fn a_find_is_shown_when_it_cannot_be_saved() {
    let dir = TestDir::with(&[("p/countercase.toml", "reference = 'cat'"), (".countercase", "")]);
    dir.script("gen", "echo 31337");
    dir.write("file", "");
    for save in ["", "--save file/x.in"] {
        let line = format!("stress p --cmd true --generator gen {save}");
        dir.run(&line).exits(1).says("31337").says("warning");
    }
}

#[test]
fn a_tolerance_that_lets_two_integers_pass_is_named_once() {
    let dir = TestDir::new();
    dir.case("p/1", "1000000001", "1000000000");
    dir.case("p/2", "2000000001", "2000000000");
    let output = dir.run("grade p --cmd cat --tolerance 1e-6").exits(0);
    assert_eq!(output.stderr.matches("warning").count(), 1, "{}", output.stderr);
}
