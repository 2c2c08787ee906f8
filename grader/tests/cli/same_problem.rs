//! An export judges every submission as its problem does, or it is refused by name.

use std::collections::{BTreeMap, BTreeSet};

use countercase_generator::Seed;
use serde_json::Value;

use crate::consistency::Choices;
use crate::polygon::problem_xml;
use crate::support::TestDir;

const PROBLEMS_OF_EACH_FORMAT: u64 = 6;
/// In the order in which they are declared, which is not that of their names.
const GROUPS: [&str; 3] = ["g9", "g10", "a"];
const VERSIONS: [&str; 2] = ["legacy", "2025-09"];
const SUBMISSIONS: [&str; 3] = ["s0", "s1", "s2"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Format {
    Plain,
    Legacy,
    Modern,
    Bapctools,
    Polygon,
}

#[derive(Clone, Copy, PartialEq)]
enum Checker {
    None,
    Icpc,
    Testlib,
}

/// Its cases are numbered from 1. Each input says what each submission does on it, and the answer is 1.
struct Problem {
    dir: TestDir,
    choices: Choices,
    is_scored: bool,
    gives_points: bool,
    /// The samples first.
    groups: Vec<Vec<String>>,
}

impl Problem {
    fn new(seed: Seed) -> Self {
        let (dir, mut choices) = (TestDir::new(), Choices::new(seed));
        let is_scored = choices.pick(&[true, true, false]);
        let gives_points = choices.pick(&[true, false, false]);
        let mut groups = Vec::new();
        for size in [1, 2, choices.pick(&[1, 2]), 2] {
            let mut deed =
                || choices.pick(&["1", "1", "1", "1", "1", "1", "1.01", "half", "wrong", "crash"]);
            groups.push((0..size).map(|_| SUBMISSIONS.map(|_| deed()).join(" ")).collect());
        }
        for (index, name) in SUBMISSIONS.iter().enumerate() {
            dir.script(
                name,
                &format!("read a0 a1 a2; [ $a{index} = crash ] && exit 1; echo $a{index}"),
            );
        }
        Self { dir, choices, is_scored, gives_points, groups }
    }

    /// Each case's folder under `data/`, its number and its input.
    fn cases(&self) -> Vec<(String, usize, String)> {
        let folders =
            ["sample".into()].into_iter().chain(GROUPS.map(|group| format!("secret/{group}")));
        let inputs = folders
            .zip(&self.groups)
            .flat_map(|(folder, inputs)| inputs.iter().map(move |input| (folder.clone(), input)));
        // From 7, so that the numbers pass 9.
        (7..).zip(inputs).map(|(number, (folder, input))| (folder, number, input.clone())).collect()
    }

    fn add_cases(&self) {
        for (folder, number, input) in self.cases() {
            self.dir.case(&format!("p/data/{folder}/{number}"), &input, "1");
        }
    }

    /// With `gives_points`, the output `half` earns less than 1 does.
    fn add_checker(&mut self, checker: Checker, path: &str, points: [&str; 2]) {
        let verdict = self.choices.pick(&[
            r#"echo "points $p" >&2; exit 7"#,
            r#"echo "points 0 so far" >&2; echo "n=1 points $p fine" >&2; exit 7"#,
            r#"echo "n=1 partially correct ($p) fine" >&2; exit $p"#,
        ]);
        let body = match (checker, self.gives_points) {
            (Checker::None, _) => return,
            (Checker::Icpc, false) => r#"[ "$(cat)" = 1 ] && exit 42; exit 43"#.into(),
            (Checker::Icpc, true) => format!(
                "case $(cat) in 1) {};; half) {};; *) exit 43;; esac; exit 42",
                points[0], points[1]
            ),
            (Checker::Testlib, false) => r#"[ "$(cat "$2")" = 1 ]"#.into(),
            (Checker::Testlib, true) => format!(
                r#"case $(cat "$2") in 1) p={};; half) p={};; *) exit 1;; esac; {verdict}"#,
                points[0], points[1]
            ),
        };
        self.dir.script(format!("p/{path}"), &body);
    }

    fn write_plain(&mut self) {
        self.add_cases();
        let checker = self.choices.pick(&[Checker::None, Checker::Testlib]);
        self.add_checker(checker, "check", ["3", "1"]);
        let mut plan = String::from(match checker {
            Checker::None => self.choices.pick(&["", "tolerance = 0.1\n"]),
            _ => "checker = 'check'\nprotocol = 'testlib'\n",
        });
        let declared = if self.is_scored { &GROUPS[..] } else { &[] };
        for (index, name) in declared.iter().enumerate() {
            let aggregation = self.aggregation(checker != Checker::None);
            let required = self.choices.pick(&[&["sample"], &GROUPS[..index]].concat());
            plan += &format!(
                "[[groups]]\nname = '{name}'\nscore = 20\naggregation = '{aggregation}'\n"
            );
            plan += &self.choices.pick(&["", "requires = ['X']\n"]).replace('X', required);
            plan += &self.choices.pick(&["", "", "include = ['X']\n"]).replace('X', required);
        }
        self.dir.write("p/countercase.toml", &plan);
        if plan.contains("include") {
            self.dir.run("generate p").exits(0);
        }
    }

    fn aggregation(&mut self, has_checker: bool) -> &'static str {
        let all = ["sum", "min", "pass-fail", "pass-fail"];
        self.choices.pick(if self.gives_points && has_checker { &all[..2] } else { &all })
    }

    fn write_legacy(&mut self) {
        self.add_cases();
        let checker =
            if self.gives_points && self.is_scored { Checker::Icpc } else { Checker::None };
        self.add_checker(
            checker,
            "output_validators/c/run",
            [r#"echo 4 > "$3/score.txt""#, r#"echo 2 > "$3/score.txt""#],
        );
        let kind = if self.is_scored { "type: scoring\n" } else { "" };
        self.dir.write(
            "p/problem.yaml",
            format!(
                "{kind}{}",
                if checker == Checker::None { "" } else { "validation: custom score" }
            ),
        );
        let stops = self.choices.pick(&["break", "continue"]);
        if !self.is_scored {
            return self.dir.write("p/data/testdata.yaml", format!("on_reject: {stops}\n"));
        }
        self.dir.write(
            "p/data/testdata.yaml",
            format!("on_reject: {stops}\ngrader_flags: ignore_sample\n"),
        );
        let flags = self.choices.pick(&["accept_if_any_accepted", "always_accept", "first_error"]);
        self.dir.write(
            "p/data/secret/testdata.yaml",
            format!("on_reject: continue\ngrader_flags: {flags}\n"),
        );
        for group in GROUPS {
            let flags =
                self.choices.pick(&["min", "min", "min", "sum accept_if_any_accepted", "sum"]);
            self.dir.write(
                format!("p/data/secret/{group}/testdata.yaml"),
                format!("grader_flags: {flags}\naccept_score: 6\n"),
            );
        }
    }

    /// Gives the keys of each group.
    fn write_modern_metadata(&mut self) -> Vec<String> {
        let checker = if self.is_scored {
            self.choices.pick(&[Checker::None, Checker::Icpc])
        } else {
            Checker::None
        };
        self.add_checker(
            checker,
            "output_validator/run",
            [":", r#"echo 0.5 > "$3/score_multiplier.txt""#],
        );
        let kind = if self.is_scored { "scoring" } else { "pass-fail" };
        self.dir
            .write("p/problem.yaml", format!("problem_format_version: 2025-09\ntype: {kind}\n"));
        self.dir.write("p/countercase.toml", self.choices.pick(&["", "ignore_case = true"]));
        let mut keys = |group| {
            let mut keys = vec![format!(
                "output_validator_args: [{}]",
                self.choices.pick(&["", "float_tolerance, '0.1'"])
            )];
            if self.is_scored {
                keys.push(format!(
                    "max_score: 30, score_aggregation: {}",
                    self.aggregation(checker != Checker::None)
                ));
                let required = if group == "a" { "sample" } else { "secret/a" };
                keys.push(format!("require_pass: [{}]", self.choices.pick(&["", required])));
            }
            format!("{{{}}}", keys.join(", "))
        };
        GROUPS.map(&mut keys).into()
    }

    fn write_modern(&mut self) {
        self.add_cases();
        for (group, keys) in GROUPS.iter().zip(self.write_modern_metadata()) {
            self.dir.write(format!("p/data/secret/{group}/test_group.yaml"), keys);
        }
    }

    fn write_bapctools(&mut self) {
        let mut data: BTreeMap<String, Vec<String>> = BTreeMap::new();
        for (folder, number, input) in self.cases() {
            data.entry(folder).or_default().push(format!("'{number}': {{in: {input}, ans: '1'}}"));
        }
        let groups = GROUPS.iter().zip(self.write_modern_metadata()).map(|(group, keys)| {
            format!(
                "{group}: {{test_group.yaml: {keys}, data: {{{}}}}}",
                data[&format!("secret/{group}")].join(", ")
            )
        });
        let (samples, groups) = (data["sample"].join(", "), groups.collect::<Vec<_>>().join(", "));
        self.dir.write(
            "p/generators/generators.yaml",
            format!("data: {{sample: {{data: {{{samples}}}}}, secret: {{data: {{{groups}}}}}}}"),
        );
        self.dir.run("generate p").exits(0);
    }

    fn write_polygon(&mut self) {
        let (mut tests, mut groups) = (String::new(), String::new());
        for (index, (folder, _, input)) in self.cases().into_iter().enumerate() {
            self.dir.write(format!("p/tests/{:02}", index + 1), format!("{input}\n"));
            self.dir.write(format!("p/tests/{:02}.a", index + 1), "1\n");
            let points = if self.is_scored { self.choices.pick(&[4, 4, 6]) } else { 0 };
            tests += &match folder.strip_prefix("secret/") {
                Some(group) => format!("<test group='{group}' points='{points}'/>"),
                None => format!("<test sample='true' {}/>", self.choices.pick(&["", "group='g9'"])),
            };
        }
        for (index, name) in GROUPS.iter().enumerate() {
            let policy = self.choices.pick(&["complete-group", "complete-group", "each-test"]);
            let required =
                GROUPS[index + 1..].first().filter(|_| self.choices.pick(&[true, false]));
            let required = required
                .map(|other| format!("<dependencies><dependency group='{other}'/></dependencies>"));
            groups += &format!(
                "<group name='{name}' points-policy='{policy}'>{}</group>",
                required.unwrap_or_default()
            );
        }
        self.add_checker(Checker::Testlib, "check", ["100", "50"]);
        let judging = format!("treat-points-from-checker-as-percent='{}'", self.gives_points);
        self.dir.write(
            "p/problem.xml",
            problem_xml(&judging, &tests, &groups, "<checker><source path='check'/></checker>"),
        );
    }

    /// For each submission: its score, or without one its verdict, and its verdict on each case.
    fn judgement(&self, problem: &str) -> Vec<(String, BTreeSet<String>)> {
        let output =
            self.dir.run(&format!("grade {problem} {} --all -t 5 --json -", SUBMISSIONS.join(" ")));
        assert!(output.code < Some(2), "{}", output.all());
        let report: Value = serde_json::from_str(&output.stdout).unwrap();
        let of_case = |case: &Value| {
            format!(
                "{} {}",
                case["name"].as_str().unwrap().rsplit(['/', '-']).next().unwrap(),
                case["verdict"]
            )
        };
        let of_run = |run: &Value| {
            let whole = if self.is_scored {
                format!("{:.4}", run["score"].as_f64().unwrap())
            } else {
                run["verdict"].to_string()
            };
            (whole, run["cases"].as_array().unwrap().iter().map(of_case).collect())
        };
        report["submissions"].as_array().unwrap().iter().map(of_run).collect()
    }
}

fn check(format: Format) {
    let mut exported = Vec::new();
    for index in 0..PROBLEMS_OF_EACH_FORMAT {
        let mut problem = Problem::new(Seed(index).named(&format!("{format:?}")));
        match format {
            Format::Plain => problem.write_plain(),
            Format::Legacy => problem.write_legacy(),
            Format::Modern => problem.write_modern(),
            Format::Bapctools => problem.write_bapctools(),
            Format::Polygon => problem.write_polygon(),
        }
        let before = problem.judgement("p");
        for version in VERSIONS {
            let output =
                problem.dir.run(&format!("export p --format {version} --out {version}.zip"));
            if output.code == Some(0) {
                assert_eq!(
                    problem.judgement(&format!("{version}.zip")),
                    before,
                    "problem {index} as {version}"
                );
                exported.push(version);
            } else {
                output.exits(2).says("cannot express");
            }
        }
    }
    for version in VERSIONS {
        let count = exported.iter().filter(|it| **it == version).count() as u64;
        assert!(count * 2 >= PROBLEMS_OF_EACH_FORMAT, "{version} takes only {count} problems");
    }
}

#[test]
fn from_a_plain_folder() {
    check(Format::Plain);
}

#[test]
fn from_a_legacy_package() {
    check(Format::Legacy);
}

#[test]
fn from_a_2025_package() {
    check(Format::Modern);
}

#[test]
fn from_bapctools() {
    check(Format::Bapctools);
}

#[test]
fn from_polygon() {
    check(Format::Polygon);
}
