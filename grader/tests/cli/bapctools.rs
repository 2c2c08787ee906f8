//! Data that `generators/generators.yaml` plans.

use crate::support::TestDir;

/// An echo problem whose validator takes the numbers up to its argument, or else up to 99.
fn problem(plan: &str) -> TestDir {
    let plan = format!("solution: /submissions/accepted/echo\n{plan}");
    let dir = TestDir::with(&[
        ("p/problem.yaml", crate::packages::MODERN),
        ("p/generators/generators.yaml", &plan),
        ("p/generators/manual/a.in", "7\n"),
        ("p/generators/manual/a.ans", "07\n"),
    ]);
    dir.script("p/submissions/accepted/echo", "cat");
    dir.script("p/input_validators/most", r#"read n; [ "$n" -le "${1:-99}" ] && exit 42; exit 43"#);
    dir.script("p/generators/say", "echo $1");
    dir
}

#[test]
fn every_source_of_a_case_gives_its_files() {
    let dir = problem(
        "data:\n  sample:\n    data:\n      s: {in: '1', in.download: {link: in}, yaml: {hint: 'h'}}\n  secret:\n    data:\n      \
         copied: {copy: manual/a}\n      written: write {name}\n      retried: {generate: 'even {seed}', retries: 2}\n      \
         g: {test_group.yaml: {input_validator_args: ['5']}, include: [s], data: {x: say 5}}\n  \
         invalid_input: {data: {big: {in: '100'}}}\n",
    );
    dir.script("p/generators/write", "echo 2 > $1.in; echo 02 > $1.ans");
    dir.script("p/generators/even", "[ $(($1 % 2)) = 0 ] && echo 3");
    dir.run("generate p").exits(0).says("p: 7 cases, 18 files written");
    for (name, text) in [
        ("secret/copied.ans", "07\n"),
        ("secret/written.ans", "02\n"),
        ("secret/retried.ans", "3\n"),
        ("secret/g/s.in.download", "1\n"),
        ("secret/g/s.yaml", "{hint: 'h'}\n"),
        ("secret/g/test_group.yaml", "{input_validator_args: ['5']}\n"),
        ("invalid_input/big.in", "100\n"),
    ] {
        assert_eq!(dir.read(&format!("p/data/{name}")), text, "{name}");
    }
    assert_eq!(
        dir.path("p/data/secret/g/s.in").read_link().unwrap().to_str(),
        Some("../../sample/s.in")
    );
    dir.run("generate p").exits(0).says("up to date");

    dir.write("p/generators/generators.yaml", "data: {secret: {data: {x: {in: '5', ans: '5'}}}}");
    dir.run("generate p").exits(0).says("18 removed");
    assert_eq!(walkdir::WalkDir::new(dir.path("p/data/secret")).into_iter().count(), 3);
}

#[test]
fn a_case_is_validated_by_every_group_that_has_it_before_anything_is_written() {
    let group = "g: {test_group.yaml: {input_validator_args: ['5']}";
    for (data, code, words) in [
        (format!("{group}, data: {{x: say 6}}}}"), 3, "its arguments were: 6"),
        (
            format!("a: say 6, {group}, include: [a]}}"),
            2,
            "secret/a, as it is included in secret/g",
        ),
        (
            "a: {in: '6', yaml: {input_validator_args: ['5']}}".into(),
            2,
            "generators.yaml: line 2: secret/a",
        ),
        ("a: {copy: manual/a.in}".into(), 2, "without its extension"),
        ("a: {copy: manual/b}".into(), 2, "manual/b.in to copy"),
    ] {
        let dir = problem(&format!("data: {{secret: {{data: {{{data}}}}}}}"));
        dir.run("generate p").exits(code).says(words);
        assert!(!dir.path("p/data").exists());
    }
}

#[test]
fn data_that_another_tool_made_is_verified_and_never_lost() {
    let dir = problem(
        "data: {secret: {data: {a: say 1}}, invalid_answer: {data: {b: {in: '1', ans: '-1'}}}}",
    );
    dir.script(
        "p/answer_validators/sign",
        r#"read n; [ "$n" = "$(cat "$1")" ] && exit 42; exit 43"#,
    );
    dir.case("p/data/secret/a", "1", "1");
    dir.case("p/data/secret/mine", "2", "2");
    dir.case("p/data/invalid_answer/b", "1", "-1");
    dir.run("verify p").exits(0).says("mine.in: it is not in generators.yaml");

    dir.case("p/data/secret/a", "3", "4");
    dir.case("p/data/invalid_answer/b", "1", "1");
    dir.run("verify p")
        .exits(1)
        .says("a.in: differs from what the plan gives")
        .says("a.ans: the validator")
        .says("b.ans: it is meant to be invalid");
    dir.run("generate p").exits(0).says("your version is now");
    assert_eq!(
        (dir.read("p/data/secret/a.in"), dir.read("p/data/secret/mine.in")),
        ("1\n".into(), "2\n".into())
    );
    assert!(dir.snapshot("p/.countercase").values().any(|bytes| bytes == b"3\n"));
}

#[test]
fn nothing_runs_again_until_something_that_it_could_read_changes() {
    let dir = problem("data: {secret: {data: {a: logged, b: say 2}}}");
    dir.script("p/generators/logged", &format!("echo >> {}; echo 1", dir.path("log").display()));
    let runs = || {
        dir.run("generate p").exits(0);
        dir.read("log").len()
    };
    let first = runs();
    dir.remove("p/data/secret/b.ans");
    assert_eq!((runs(), dir.read("p/data/secret/b.ans")), (first, "2\n".into()));
    dir.script("p/generators/say", "echo 3");
    assert!(runs() > first && dir.read("p/data/secret/b.ans") == "3\n");
}

#[test]
fn a_native_generator_sees_its_own_name_and_its_header_from_outside() {
    crate::support::needs!("gcc");
    let dir = problem("data: {secret: {data: {a: named.c}}}");
    let source = "#include <stdio.h>\n#include <string.h>\n#include \"../../n.h\"\n\
                  int main(int c, char **v) { printf(\"%d\\n\", strstr(v[0], \"generators/named\") ? N : 0); }";
    dir.write("p/generators/named.c", source);
    for number in ["5", "6"] {
        dir.write("n.h", format!("#define N {number}\n"));
        dir.run("generate p").exits(0);
        assert_eq!(dir.read("p/data/secret/a.in").trim(), number);
    }
}

#[test]
fn an_interactive_sample_gets_its_dialogue() {
    let dir = problem("data: {sample: {data: {s: say 4}}}");
    dir.write("p/problem.yaml", format!("{}type: interactive\n", crate::packages::MODERN));
    dir.script("p/output_validator/run", r#"cat "$1"; read reply; exit 42"#);
    dir.script("p/submissions/accepted/echo", "read n; echo got $n");
    dir.run("generate p").exits(0);
    assert_eq!(
        (dir.read("p/data/sample/s.interaction"), dir.read("p/data/sample/s.ans")),
        ("<4\n>got 4\n".into(), String::new())
    );
}

#[test]
fn stress_draws_new_seeds_for_the_generators_that_take_one() {
    let dir = problem("data: {secret: {data: {a: 'digit {seed}', b: say 50}}}");
    dir.script("p/generators/digit", "echo $(($1 % 10))");
    let report = dir.report("stress p --cmd 'tr 7 8' --seed 1 --runs 200 --shrink-for 0", 1);
    assert_eq!(report["counterexample"]["input"], "7\n");
}

#[test]
fn a_kept_case_follows_its_copy_from_outside_and_keeps_its_warning() {
    let dir = problem("data: {secret: {data: {a: {copy: ../../shared/x, match: '^9'}}}}");
    dir.write("shared/x.in", "1\n");
    for command in ["generate", "generate", "verify"] {
        dir.run(&format!("{command} p")).exits(0).says("a.in has no match for `^9`");
    }
    dir.write("shared/x.in", "9\n");
    dir.run("verify p").exits(1).says("a.in: stale");
    dir.run("generate p").exits(0).says("2 files written").never_says("no match");
}

#[test]
fn new_arguments_give_new_answers_in_a_checkout_without_data() {
    let plan = |word| {
        format!("data: {{secret: {{test_group.yaml: {{args: [{word}]}}, data: {{a: say 1}}}}}}")
    };
    let dir = problem(&plan(7));
    dir.script("p/submissions/accepted/echo", "echo $1");
    dir.run("generate p").exits(0);
    dir.remove("p/data");
    dir.write("p/generators/generators.yaml", plan(8));
    dir.run("generate p").exits(0);
    assert_eq!(dir.read("p/data/secret/a.ans"), "8\n");
}

#[test]
fn a_spec_is_the_plan_only_where_it_has_made_the_data() {
    let dir = problem("data: {secret: {data: {a: say 1}}}");
    dir.write("p/input.spec", "n in 1..2");
    dir.run("generate p --out listed").exits(0).says("1 case,");
    dir.write("p/countercase.toml", "suite = true");
    dir.run("generate p").exits(0).says("generators.yaml: it is not used");
    dir.remove("p/countercase.toml");
    dir.run("generate p").exits(0).says("generators.yaml: it is not used").says("up to date");
}
