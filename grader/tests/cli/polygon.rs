//! Polygon packages, as folders and as zips.

use std::io::Write;

use crate::support::{TestDir, needs};

/// In `tests` and `groups` stand the elements of those lists, and in `assets` any more of those.
pub(crate) fn problem_xml(judging: &str, tests: &str, groups: &str, assets: &str) -> String {
    format!(
        "<problem><judging {judging}><testset name='tests'><time-limit>5000</time-limit><memory-limit>268435456</memory-limit>\
         <input-path-pattern>tests/%02d</input-path-pattern><answer-path-pattern>tests/%02d.a</answer-path-pattern>\
         <tests>{tests}</tests><groups>{groups}</groups></testset></judging>\
         <files><executables><executable><source path='files/gen.sh'/><binary path='files/gen.exe'/></executable></executables></files>\
         <assets>{assets}</assets></problem>"
    )
}

const ASSETS: &str = "<checker><source path='files/check'/><testset>\
    <input-path-pattern>files/c%d</input-path-pattern><output-path-pattern>files/c%d.o</output-path-pattern>\
    <answer-path-pattern>files/c%d</answer-path-pattern><tests><test verdict='wrong-answer'/></tests></testset></checker>\
    <validators><validator><source path='files/val'/><testset><input-path-pattern>files/v%d</input-path-pattern>\
    <tests><test verdict='valid'/><test verdict='invalid' testset='tests' group='small'/></tests></testset></validator></validators>\
    <solutions><solution tag='main'><source path='solutions/main'/></solution>\
    <solution tag='wrong-answer'><source path='solutions/one'/></solution></solutions>";

/// A standard package of an echo problem, packed on Windows.
fn package() -> TestDir {
    let tests = "<test method='manual' sample='true'/><test method='generated' cmd='gen 2' group='small' points='40'/>\
                 <test method='generated' cmd='gen many' from-file='3' group='large' points='30'/>\
                 <test method='generated' cmd='gen many' from-file='4' group='large' points='30'/>";
    let groups = "<group name='small'/><group name='large' points-policy='complete-group'><dependencies><dependency group='small'/></dependencies></group>";
    let dir = TestDir::with(&[
        ("p/problem.xml", &problem_xml("", tests, groups, ASSETS)),
        ("p/tests/01", "1\r\n"),
        ("p/files/v1", "50\r\n"),
        ("p/files/v2", "50\r\n"),
        ("p/files/c1", "x\r\n"),
        ("p/files/c1.o", "y\r\n"),
    ]);
    dir.script(
        "p/files/gen.sh",
        r#"if [ $1 = many ]; then echo 30 > 3; echo 40 > 04; else echo $1; fi"#,
    );
    dir.script("p/files/gen.exe", "exit 1");
    dir.script(
        "p/files/val",
        r#"n=$(cat); [ "$4" = small ] && most=9; [ "$n" -le ${most:-99} ] || exit 3"#,
    );
    dir.script("p/files/check", r#"cmp -s "$2" "$3""#);
    dir.script("p/solutions/main", "cat");
    dir.script("p/solutions/one", "tr 4 5");
    dir
}

fn pack(dir: &TestDir, folder: &str, zip: &str) {
    let mut writer = zip::ZipWriter::new(std::fs::File::create(dir.path(zip)).unwrap());
    for (name, bytes) in dir.snapshot(folder) {
        writer
            .start_file(name, zip::write::SimpleFileOptions::default().unix_permissions(0o755))
            .unwrap();
        writer.write_all(&bytes).unwrap();
    }
    writer.finish().unwrap();
}

#[test]
fn a_standard_package_is_generated_and_then_verified() {
    let dir = package();
    dir.run("grade p --cmd cat").exits(2).says("tests/02 is missing; `countercase generate`");
    dir.run("generate p").exits(0).says("4 cases, 7 files written");
    assert_eq!(
        ["01", "01.a", "03", "04.a"].map(|name| dir.read(&format!("p/tests/{name}"))),
        ["1\r\n", "1\n", "30\n", "40\n"]
    );
    let report = dir.report("verify p", 0);
    assert_eq!(
        [0, 1].map(|index| report["problems"][0]["submissions"][index]["score"].clone()),
        [100.0, 40.0]
    );
    assert_eq!(dir.report("grade p --cmd 'tr 2 3'", 1)["submissions"][0]["score"], 0.0);
    dir.run("grade p --cmd 'cat p/tests/02.a' --case secret/small/02").exits(1);

    dir.write("p/tests/01", "3\n");
    dir.run("generate p").exits(0).says("1 file written");
    dir.write("p/files/v1", "100\n");
    dir.write("p/files/v2", "5\n");
    dir.write("p/files/c1.o", "x\r\n");
    dir.run("verify p")
        .exits(1)
        .says("v1: the validator")
        .says("v2: it is meant to be invalid")
        .says("c1.o: it is meant to be invalid");
}

#[test]
fn the_tests_of_a_full_package_count_until_they_are_forced_anew() {
    let dir = package();
    dir.write("p/tests/02", "7\r\n");
    dir.run("generate p").exits(0).says("is not compared with its plan (1 file)");
    assert_eq!(dir.read("p/tests/02.a"), "7\n");
    dir.run("generate p --force").exits(0).says("your version is now");
    assert_eq!((dir.read("p/tests/02.a"), dir.read("p/tests/01")), ("2\n".into(), "1\r\n".into()));
}

#[test]
fn a_zip_is_read_where_it_lies_and_is_never_changed() {
    let dir = package();
    dir.write("set/.keep", "");
    pack(&dir, "p", "set/echo-3$linux.zip");
    let (zip, before) = ("'set/echo-3$linux.zip'", dir.snapshot("set"));
    dir.run(&format!("grade {zip} p/solutions/one"))
        .exits(1)
        .says("score 40")
        .never_says("entries-1");
    dir.run("verify set")
        .exits(0)
        .says("set/echo-3$linux.zip/problem.xml: the package lacks a statement");
    dir.run(&format!("export {zip}")).exits(0).says("echo3.zip");
    dir.run("verify echo3.zip").exits(0);
    dir.run("export echo3.zip").exits(2).says("the zip that is being exported");
    for command in ["generate", "harden"] {
        dir.run(&format!("{command} {zip}")).exits(2).says("a zip is only read");
    }
    dir.run(&format!("stress {zip} p/solutions/one --add")).exits(2);
    assert_eq!(dir.snapshot("set"), before);
}

#[test]
fn a_zip_stands_for_the_one_problem_that_lies_anywhere_in_it() {
    let dir = TestDir::with(&[("all/README", ""), ("all/a/b/problem.yaml", "")]);
    dir.case("all/a/b/data/secret/1", "1", "1");
    pack(&dir, "all", "one.zip");
    dir.run("grade one.zip --cmd cat -t 5").exits(0);
    dir.write("all/c/problem.yaml", "");
    pack(&dir, "all", "two.zip");
    dir.run("grade two.zip --cmd cat").exits(2).says("two.zip: it holds 2 problems");
}

#[test]
fn an_interactor_writes_the_answers_and_its_export_judges_alike() {
    let dir = package();
    dir.remove("p/tests");
    let assets = format!("<interactor><source path='files/talk'/></interactor>{ASSETS}");
    dir.write(
        "p/problem.xml",
        problem_xml("", "<test method='generated' cmd='gen 4'/>", "", &assets),
    );
    dir.script("p/files/talk", r#"cat "$1"; read reply || exit 2; echo "said $reply" > "$2""#);
    dir.script("p/solutions/main", "read n; echo $n");
    dir.script("p/solutions/one", "read n; echo 1");
    dir.run("generate p").exits(0);
    assert_eq!(dir.read("p/tests/01.a"), "said 4\n");
    dir.run("export p --out out.zip").exits(0);
    for problem in ["p", "out.zip"] {
        let report = dir.report(&format!("verify {problem}"), 0);
        assert_eq!(
            [0, 1].map(|index| report["problems"][0]["submissions"][index]["verdict"].clone()),
            ["AC", "WA"]
        );
    }
}

#[test]
fn a_grader_is_built_into_every_solution() {
    needs!("gcc");
    let dir = package();
    let resource = "<files><resources><file path='files/grader.c' for-types='c.*'><assets><asset name='solution'/></assets></file></resources>";
    let solution = "<solutions><solution tag='main'><source path='solutions/a.c' type='c.gcc'/></solution></solutions>";
    dir.write(
        "p/problem.xml",
        problem_xml("", "<test/>", "", solution).replace("<files>", resource),
    );
    dir.write(
        "p/files/grader.c",
        "#include <stdio.h>\nint f(void); int main() { printf(\"%d\\n\", f()); }",
    );
    for name in ["p/solutions/a.c", "mine.c"] {
        dir.write(name, "int f(void) { return 8; }");
    }
    dir.run("generate p").exits(0);
    dir.run("export p --out out.zip").exits(0);
    for problem in ["p", "out.zip"] {
        dir.run(&format!("grade {problem} mine.c")).exits(0);
    }
}

#[test]
fn a_test_that_becomes_manual_is_kept_and_a_new_input_gets_a_new_answer() {
    let dir = package();
    dir.write("p/tests/03.a", "of the input on Windows\n");
    dir.run("generate p").exits(0).says("03.a: `generate` had not made it");
    assert_eq!(dir.read("p/tests/03.a"), "30\n");
    dir.write(
        "p/problem.xml",
        dir.read("p/problem.xml").replace("'generated' cmd='gen 2'", "'manual'"),
    );
    dir.run("generate p").exits(0).never_says("removed");
    dir.run("verify p").exits(0);
    assert_eq!(dir.read("p/tests/02"), "2\n");
}

#[test]
fn a_plan_of_our_own_goes_before_the_package() {
    let dir = package();
    dir.write("p/countercase.toml", "reference = 'cat'\n[[cases]]\nname = 'a'\ntext = '5'");
    dir.run("generate p").exits(0).says("problem.xml: it is not used").says("1 case, 2 files");
}

#[test]
fn zips_of_a_set_are_read_at_once_and_a_damaged_one_fails() {
    let dir = package();
    dir.write("set/.keep", "");
    dir.script("p/solutions/main", "sleep 0.1; cat");
    pack(&dir, "p", "set/a.zip");
    std::thread::scope(|scope| {
        for line in ["grade set/a.zip --cmd cat", "generate set/a.zip --check", "verify set"] {
            let dir = &dir;
            scope.spawn(move || {
                dir.run(line).exits(0);
            });
        }
    });
    dir.run("generate set --shard 1/1").exits(0).says("are zips");
    dir.write("set/b.zip", "PK");
    dir.run("verify set")
        .exits(1)
        .says("b.zip: it cannot be unpacked")
        .says("1 of 2 problems failed");
}

#[test]
fn points_in_a_group_that_must_pass_as_a_whole_are_a_judge_error_after_export_too() {
    let dir = package();
    dir.script("p/files/check", r#"cmp -s "$2" "$3" && exit; echo points 3 >&2; exit 7"#);
    dir.write("p/problem.xml", dir.read("p/problem.xml").replace("wrong-answer'><s", "failed'><s"));
    dir.run("generate p").exits(0);
    dir.run("export p --out out.zip").exits(0);
    for problem in ["p", "out.zip"] {
        dir.run(&format!("grade {problem} p/solutions/one")).exits(3).says("pass-fail");
    }
}
