//! Groups, shared cases and written answers in a plan of our own.

use crate::support::{TestDir, needs};

const GROUPS: &str = "reference = 'cat'\n\
    [[groups]]\nname = 'small'\nscore = 30\nlimits = 'n <= 9'\ninclude = ['sample']\n\
    [[groups]]\nname = 'large'\nscore = 70\ninclude = ['small']\n";

fn planned(plan: &str) -> TestDir {
    let dir = TestDir::with(&[("p/countercase.toml", plan), ("p/input.spec", "n in 1..99\n")]);
    dir.case("p/data/sample/1", "1", "1");
    dir
}

fn case(name: &str, group: &str, keys: &str) -> String {
    format!("[[cases]]\nname = '{name}'\ngroup = '{group}'\n{keys}\n")
}

#[test]
fn groups_share_cases_keep_their_limits_and_add_up() {
    let cases = case("r", "small", "family = 'highest'")
        + &case("x", "large", "text = '50'\nanswer = '050'");
    let dir = planned(&format!("{GROUPS}{cases}"));
    dir.run("generate p").exits(0);
    let shared = ["large/small-r.ans", "large/sample-1.in", "large/x.ans"];
    assert_eq!(
        shared.map(|name| dir.read(&format!("p/data/secret/{name}"))),
        ["9\n", "1\n", "050\n"]
    );
    for (command, score) in [("sed s/^5/05/", 100.0), ("cat", 30.0), ("tr 9 8", 0.0)] {
        let report = dir.report(&format!("grade p --cmd '{command}'"), i32::from(score < 100.0));
        assert_eq!(report["submissions"][0]["score"], score, "{command}");
    }
    dir.run("verify p").exits(1).says("x.ans: the reference disagrees").never_says("same as");
}

#[test]
fn a_fault_in_a_group_is_named_with_its_place() {
    for (plan, words) in [
        (
            GROUPS.to_owned() + &case("a", "small", "text = '10'"),
            "that is a rule of the subtask small",
        ),
        (GROUPS.to_owned() + &case("a", "smal", "text = '1'"), "line 11: the groups have scores"),
        (GROUPS.replace("name = 'small'", "name = 'a b'"), "line 2: `a b` cannot name a group"),
        (
            GROUPS.replace("'large'", "'small'\nlimits = 'n > 0'"),
            "line 7: there is already a group",
        ),
        (GROUPS.replace("n <= 9", "m <= 9"), "countercase.toml: line 2: limits: "),
        (GROUPS.replace("n <= 9", "n > 1"), "sample/1, as it is included in secret/small"),
        (GROUPS.replace("score = 70", ""), "line 7: the group `large` needs a `score`"),
        (
            GROUPS.replace("include = ['sample']", "requires = ['large']"),
            "nor a group above this one",
        ),
        (GROUPS.replace("['small']", "['small/x']"), "where there is no case"),
        (
            GROUPS.to_owned() + &case("a", "large", "family = 'random'\ncount = 2\nanswer = '1'"),
            "is for one case",
        ),
    ] {
        planned(&plan).run("generate p").exits(2).says(words);
    }
}

#[test]
fn a_link_of_the_users_gets_its_answer_in_the_run_that_makes_its_target() {
    let dir = planned(&format!("reference = 'cat'\n{}", case("x", "a", "text = '5'")));
    dir.write("p/data/secret/b/.keep", "");
    std::os::unix::fs::symlink("../a/x.in", dir.path("p/data/secret/b/x.in")).unwrap();
    dir.run("generate p").exits(0);
    assert_eq!(dir.read("p/data/secret/b/x.ans"), "5\n");
    dir.run("generate p --check").exits(0);
}

#[test]
fn a_testlib_validator_and_the_spec_know_the_group_before_and_after_export() {
    needs!("g++", "gcc");
    let dir =
        planned(&format!("validator = 'val.c'\n{GROUPS}{}", case("a", "large", "text = '12'")));
    dir.write("p/testlib.h", "#include <stdio.h>\n#include <string.h>\n");
    let source = "#include \"testlib.h\"\nint main(int c, char **v) {\n int n; scanf(\"%d\", &n);\n \
                  return c > 3 || (n == 13 && c == 3 && !strcmp(v[2], \"large\")) ? 3 : 0; }";
    dir.write("p/val.c", source);
    dir.run("generate p").exits(0);
    dir.run("export p --out out.zip").exits(0);
    zip::ZipArchive::new(std::fs::File::open(dir.path("out.zip")).unwrap())
        .unwrap()
        .extract(dir.path("out"))
        .unwrap();
    for (group, input, is_valid) in [
        ("small", "9", true),
        ("small", "10", false),
        ("large", "14", true),
        ("large", "13", false),
    ] {
        let folders = std::fs::read_dir(dir.path("out/data/secret")).unwrap().flatten();
        let exported = folders
            .map(|it| it.file_name().into_string().unwrap())
            .find(|it| it.ends_with(group))
            .unwrap();
        for (problem, group) in [("p", group), ("out", &exported)] {
            let file = format!("{problem}/data/secret/{group}/new.txt");
            dir.write(&file, format!("{input}\n"));
            dir.run(&format!("validate {problem} {file}")).exits(i32::from(!is_valid));
        }
    }
}

#[test]
fn groups_without_scores_run_in_their_order() {
    let groups = "reference = 'cat'\n[[groups]]\nname = 'z'\n[[groups]]\nname = 'a'\n";
    let dir = planned(
        &(groups.to_owned() + &case("x", "a", "text = '2'") + &case("x", "z", "text = '3'")),
    );
    dir.run("generate p").exits(0);
    let report = dir.report("grade p --cmd cat", 0);
    let names = [0, 1, 2].map(|index| report["submissions"][0]["cases"][index]["name"].clone());
    assert_eq!(names, ["sample/1", "secret/z/x", "secret/a/x"]);
}

#[test]
fn a_shared_case_loses_no_settings_and_only_our_own_links_are_removed() {
    let dir = planned(&format!("{GROUPS}{}", case("x", "small", "text = '5'")));
    dir.write("p/data/sample/1.yaml", "args: [a]");
    dir.run("generate p").exits(2).says("1.yaml: a case with its own settings");
    dir.remove("p/data/sample/1.yaml");
    dir.run("generate p").exits(0);

    let link = dir.path("p/data/secret/large/small-x.in");
    std::fs::remove_file(&link).unwrap();
    std::os::unix::fs::symlink("../../sample/1.in", &link).unwrap();
    dir.write("p/countercase.toml", GROUPS);
    dir.run("generate p")
        .exits(0)
        .says("small-x.in: it is no longer in the plan, but has been edited");
    assert!(link.exists());
}
