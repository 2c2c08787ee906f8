//! A program finds what it finds by hand, and no cache outlives a change in any of that.

use crate::support::{TestDir, can_confine, needs};

const PRINTS_VALUE: &str = "int printf(const char *, ...);\nint main() { printf(\"%d\", VALUE); }";

/// `VALUE` in the `files` is first right, and then wrong.
#[track_caller]
fn assert_follows(arguments: &str, files: &[(&str, &str)]) {
    let dir = TestDir::new();
    dir.case("cases/1", "", "3");
    for (value, code) in [("3", 0), ("4", 1)] {
        files.iter().for_each(|(name, text)| dir.write(name, text.replace("@@", value)));
        let output = dir.run(&format!("grade cases {arguments} -t 10")).exits(code);
        output.says(if code == 0 { "AC" } else { "got `4`" });
    }
}

#[test]
fn a_header_is_followed_however_it_is_reached() {
    needs!("gcc");
    let header = "#define VALUE @@";
    let by_macro = format!("#define NAME \"lib/my value.h\"\n#include NAME\n{PRINTS_VALUE}");
    assert_follows("s/a.c", &[("s/a.c", &by_macro), ("s/lib/my value.h", header)]);
    assert_follows("s/a.c --flags '-include v.h'", &[("s/a.c", PRINTS_VALUE), ("v.h", header)]);
    let table = format!("int VALUE =\n#include \"v.txt\"\n;\n{PRINTS_VALUE}");
    assert_follows("s/a.c", &[("s/a.c", &table), ("s/v.txt", "@@")]);
    let first = format!("#include \"v.h\"\n{PRINTS_VALUE}");
    assert_follows(
        "s --flags -Ii",
        &[("s/main.c", &first), ("s/z.c", "int z;"), ("i/v.h", header)],
    );
}

#[test]
fn a_header_that_appears_later_takes_effect() {
    needs!("gcc");
    let probing = "#if __has_include(\"v.h\")\n#define VALUE 4\n#else\n#define VALUE 3\n#endif\n";
    for start in [probing, "#include \"v.h\"\n"] {
        let dir = TestDir::with(&[("far/v.h", "#define VALUE 3")]);
        dir.case("cases/1", "", "3");
        dir.write("s/a.c", format!("{start}{PRINTS_VALUE}"));
        let line =
            if start == probing { "grade cases s/a.c" } else { "grade cases s/a.c --flags -Ifar" };
        dir.run(line).exits(0);
        dir.write("s/v.h", "#define VALUE 4");
        dir.run(line).exits(1).says("got `4`");
    }
}

#[test]
fn rust_modules_and_embedded_files_are_followed_in_either_edition() {
    let main = "#[path = \"lib/x.rs\"] mod x;\nfn main() { if let Some(v) = Some(x::V) && true { print!(\"{v}\") } }";
    let module = "pub const V: &str = include_str!(\"v.txt\");";
    let files = [("s/a.rs", main), ("s/lib/x.rs", module), ("s/lib/v.txt", "@@")];
    assert_follows("s/a.rs --flags '--edition 2024'", &files);
}

#[test]
fn java_classes_in_other_packages_are_followed() {
    needs!("javac");
    let main =
        "public class Main { public static void main(String[] a) { System.out.print(lib.V.N); } }";
    let class = "package lib; public class V { public static final int N = @@; }";
    assert_follows("s/Main.java", &[("s/Main.java", main), ("s/lib/V.java", class)]);
}

#[test]
fn scripts_load_modules_by_any_means() {
    needs!("python3", "node");
    let main = "import importlib\nprint(importlib.import_module('p' + 'k.v').N)";
    assert_follows("s/a.py", &[("s/a.py", main), ("s/pk/v.py", "N = @@")]);
    let main = "console.log(require('./li' + 'b').n)";
    let index = "module.exports = require('./v.json')";
    let files = [("s/a.js", main), ("s/lib/index.js", index), ("s/lib/v.json", "{\"n\": @@}")];
    assert_follows("s/a.js", &files);
}

#[test]
fn an_import_reaches_neither_the_reference_nor_another_submission() {
    needs!("python3");
    if !can_confine() {
        return;
    }
    let dir = TestDir::with(&[("right.py", "print(31337)"), ("a.py", "import right")]);
    dir.case("1", "", "31337");
    dir.run("grade . a.py").exits(0);
    dir.run("grade . a.py --reference right.py").exits(1).says("RE");
    dir.run("grade . a.py right.py").exits(1).says("RE");
}

#[test]
fn a_damaged_build_is_made_again() {
    needs!("gcc");
    let dir = TestDir::with(&[("a.c", PRINTS_VALUE)]).with_own_cache();
    dir.case("cases/1", "", "3");
    for kept in [0, 100] {
        dir.run("grade cases a.c --flags -DVALUE=3").exits(0);
        for (name, bytes) in dir.snapshot(".cache") {
            dir.write(format!(".cache/{name}"), &bytes[..bytes.len().min(kept)]);
        }
    }
    dir.run("grade cases a.c --flags -DVALUE=3").exits(0);
}

#[test]
fn the_problems_programs_find_their_files_from_any_folder_and_no_pass_outlives_them() {
    let config = "reference = 'cat'\nvalidator = 'sh tools/valid.sh'\n\
                  [[cases]]\nname = 'a'\ncommand = 'tools/gen.sh {seed}'";
    let dir = TestDir::with(&[
        ("p/countercase.toml", config),
        ("p/tools/valid.sh", "read n; [ $n -le $(cat limits/most) ]"),
        ("p/tools/gen.sh", "sh tools/deep/inner.sh"),
        ("p/tools/deep/inner.sh", "echo 5"),
        ("p/limits/most", "9"),
    ]);
    dir.run("generate p").exits(0);
    dir.run("verify p").exits(0);
    dir.write("p/limits/most", "4");
    dir.run("verify p").says("rejects it").never_says("verified");
    dir.write("p/limits/most", "9");
    dir.write("p/tools/deep/inner.sh", "echo 6");
    dir.run("verify p").exits(1).says("stale");
    dir.run("generate p").exits(0).never_says("can no longer");
    assert_eq!(dir.read("p/data/secret/a.ans"), "6\n");
}

#[test]
fn a_changed_module_of_a_generator_is_no_drift_in_a_fresh_checkout() {
    needs!("python3");
    let config = "reference = 'cat'\n[[cases]]\nname = 'a'\ncommand = 'gen.py 1'";
    let files =
        [("p/countercase.toml", config), ("p/gen.py", "import lib"), ("p/lib.py", "print(5)")];
    let dir = TestDir::with(&files).with_own_cache();
    dir.run("generate p").exits(0);
    dir.remove(".cache");
    dir.remove("p/data");
    dir.write("p/lib.py", "print(6)");
    dir.run("generate p").exits(0);
    assert_eq!(dir.read("p/data/secret/a.in"), "6\n");
}

#[test]
fn paths_in_a_languages_flags_start_from_the_configuration_and_flags_count() {
    needs!("gcc");
    let config = |value: u32| {
        format!(
            "reference = 'ref.c'\nlanguages.c.flags = '-Iinc -DN={value}'\n\
             [[cases]]\nname = 'a'\ntext = '1'"
        )
    };
    let dir = TestDir::with(&[("p/inc/v.h", "#define VALUE N")]);
    dir.write("p/ref.c", format!("#include <v.h>\n{PRINTS_VALUE}"));
    for value in [3, 4] {
        dir.write("p/countercase.toml", config(value));
        dir.run("generate p").exits(0);
        assert_eq!(dir.read("p/data/secret/a.ans").trim(), value.to_string());
    }
}
