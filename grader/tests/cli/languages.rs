//! Source files in each language, as people keep them, and the build cache.

use crate::support::{TestDir, can_confine, needs};

/// A problem whose answer is twice its input.
fn doubling() -> TestDir {
    let dir = TestDir::new();
    dir.case("cases/1", "21", "42");
    dir
}

/// With a BOM, CRLF and a comment in CP949.
fn messy(source: &str, comment: &str) -> Vec<u8> {
    [
        b"\xEF\xBB\xBF",
        comment.as_bytes(),
        b" \xC5\xEB\xB3\xAA\xB9\xAB\r\n",
        source.replace('\n', "\r\n").as_bytes(),
    ]
    .concat()
}

#[track_caller]
fn assert_works(extension: &str, comment: &str, source: &str, broken: &str) {
    let (dir, name) = (doubling(), format!("백준 풀이/-내 답.{extension}"));
    dir.write(&name, messy(source, comment));
    dir.run(&format!("grade cases '{name}' -t 10")).exits(0);
    dir.write(&name, broken);
    dir.run(&format!("grade cases '{name}'")).exits(1).says("CE").says("does not compile");
}

#[test]
fn c_is_static_and_sees_online_judge() {
    needs!("gcc");
    let source = "#include <stdio.h>\n#include <math.h>\n#include <sys/auxv.h>\nint main() { int class; scanf(\"%d\", &class);\n\
        #ifdef ONLINE_JUDGE\nif (!getauxval(AT_BASE)) printf(\"%.0f\", hypot(2 * class, 0));\n#endif\n}";
    assert_works("c", "//", source, "int main( {");
}

#[test]
fn cpp_in_either_letter_case_with_the_precompiled_header() {
    needs!("g++");
    let source = "#include <bits/stdc++.h>\n#include <bits/stdc++.h>\nint main() { int n; std::cin >> n; std::thread([&] { n *= 2; }).join(); std::cout << n; }";
    assert_works("CPP", "//", source, "int main( {");
    assert_works(
        "C",
        "//",
        "#include <cstdio>\nint main() { auto n = new int; std::scanf(\"%d\", n); std::printf(\"%d\", *n * 2); }",
        "class",
    );
}

#[test]
fn the_visit_clash_is_a_compile_error_with_a_hint() {
    needs!("g++");
    let dir = doubling();
    dir.write("sol.cpp", "#include <cstdio>\n#if __cplusplus > 201402\n#include <variant>\n#endif\nnamespace std {}\nusing namespace std;\nint visit = 42;\nint main() { printf(\"%d\", visit); }");
    dir.run("grade cases sol.cpp").exits(1).says("CE").says("--lang cpp14");
    dir.run("grade cases sol.cpp --lang cpp14").exits(0);
}

#[test]
fn rust_works() {
    let source = "fn main() { let n: u32 = std::io::read_to_string(std::io::stdin()).unwrap().trim().parse().unwrap(); println!(\"{}\", n * 2); }";
    assert_works("RS", "//", source, "fn main( {");
}

#[test]
fn java_finds_its_class_in_the_source_and_has_a_deep_stack() {
    needs!("javac");
    let source = "package 백준;\nclass Helper {}\npublic class Solver { static int depth(int n) { return n == 0 ? 0 : depth(n - 1) + 1; }\n\
        public static void main(String[] a) { System.out.println(new java.util.Scanner(System.in).nextInt() * 2 * depth(1000000) / 1000000); } }";
    assert_works("java", "//", source, "class Main {");
}

#[test]
fn java_runs_from_its_classes_and_reports_running_out_of_memory() {
    needs!("javac");
    let dir = doubling();
    dir.write("Main.java", "public class Main { public static void main(String[] a) { System.out.println(new int[a.length * 50_000_000 + 42].length); } }");
    assert!(dir.program("javac").args(["-d", "out", "Main.java"]).status().unwrap().success());
    dir.run("grade cases --cmd 'java -cp out Main' -t 10").exits(0);
    dir.run("grade cases --cmd 'java -cp out Main more' -t 10").exits(1).says("got `50000042`");
    dir.run("grade cases --cmd 'java -cp out Main more' -t 10 -m 128").exits(1).says("MLE");
}

#[test]
fn python_and_pypy_work_with_local_modules() {
    needs!("python3", "pypy3");
    assert_works("PY", "#", "print(int(input()) * 2)\nexit()", "def f(:");
    let dir = doubling();
    dir.write("twice.py", "def twice(n): return 2 * n");
    dir.write("sol.py", "import platform, twice\nprint(twice.twice(int(input())) if platform.python_implementation() == 'PyPy' else 0)");
    dir.run("grade cases sol.py -t 10").exits(1);
    dir.run("grade cases sol.py -t 10 --lang pypy").exits(0);
    dir.write("heapq.py", "import heapq\nprint(heapq.nlargest(1, [1, 42])[0])");
    dir.run("grade cases heapq.py -t 10").exits(0);
    dir.write("old.py", b"# Coding test\n# \xC5\xEB\nprint(42)");
    dir.run("grade cases old.py -t 10").exits(0);
    dir.write("plain.py", "import twice\nprint(twice.twice(21))");
    dir.run("grade cases --cmd 'python3 plain.py' -t 10").exits(0);
    dir.run("grade cases --cmd 'python3 plain.py | cat' -t 10").exits(0);
}

#[test]
fn javascript_has_a_deep_stack() {
    needs!("node");
    let source = "const depth = n => n && depth(n - 1) + 1;\nconsole.log(require('fs').readFileSync('/dev/stdin', 'utf8') * 2 * depth(200000) / 200000);";
    assert_works("js", "//", source, "let (");
}

#[test]
fn go_works() {
    needs!("go");
    assert_works(
        "go",
        "//",
        "package main\nimport \"fmt\"\nfunc main() { var n int; fmt.Scan(&n); fmt.Println(n * 2) }",
        "package",
    );
}

#[test]
fn a_sanitizer_build_turns_a_silent_overflow_into_a_crash() {
    needs!("gcc");
    let dir = doubling();
    dir.write("sol.c", "#include <stdio.h>\n#include <stdlib.h>\nint main() { volatile int *a = malloc(16), n; scanf(\"%d\", &n); a[n / 5] = 1; printf(\"%d\", n * 2); }");
    dir.run("grade cases sol.c").exits(0);
    dir.run("grade cases sol.c --sanitize").exits(1).says("RE");
    dir.case("cases/1", "1", "2");
    dir.run("grade cases sol.c --sanitize").exits(0);
}

#[test]
fn the_cache_follows_the_source_its_includes_and_the_flags() {
    needs!("gcc");
    let dir = doubling().with_own_cache();
    dir.write("src/sol.c", "#include <stdio.h>\n#include \"lib/value.h\"\n#include <extra.h>\nint main() { printf(\"%d\", VALUE + EXTRA + FLAG); }");
    let grade = |value: u32, extra: u32, flag: u32| {
        dir.write("src/lib/value.h", format!("#define VALUE {value}"));
        dir.write("far/extra.h", format!("#define EXTRA {extra}"));
        dir.run(&format!("grade cases src/sol.c --flags '-Ifar -DFLAG={flag}'"))
    };
    let entries =
        || dir.snapshot(".cache").keys().filter(|name| name.ends_with("program.bin")).count();
    // Several commands at once make the same entry.
    grade(40, 1, 1).exits(0);
    dir.remove(".cache");
    let racing: Vec<_> = (0..3)
        .map(|_| {
            dir.command("grade cases src/sol.c --flags '-Ifar -DFLAG=1'")
                .stdout(std::process::Stdio::null())
                .spawn()
                .unwrap()
        })
        .collect();
    assert!(racing.into_iter().all(|mut child| child.wait().unwrap().success()) && entries() == 1);
    for (value, extra, flag) in [(41, 1, 1), (40, 2, 1), (40, 1, 2)] {
        grade(value, extra, flag).exits(1).says("got `43`");
    }
    grade(40, 1, 1).exits(0);
    assert_eq!(entries(), 4);
    let dir = dir.env("COUNTERCASE_CACHE_MIB", "0");
    dir.run("grade cases src/sol.c --flags '-Ifar -DFLAG=0'").exits(1);
    assert_eq!(dir.path(".cache/entries-1").read_dir().unwrap().count(), 0);
}

#[test]
fn a_folder_with_one_entry_point_is_one_program() {
    needs!("gcc");
    let dir = doubling();
    dir.write("sol/a.c", "int twice(int n) { return 2 * n; }");
    dir.write("sol/main.c", "#include <stdio.h>\nint twice(int);\nint main() { int n; scanf(\"%d\", &n); printf(\"%d\", twice(n)); }");
    dir.run("grade cases sol").exits(0).says("AC sol (C)");
    std::fs::rename(dir.path("sol/main.c"), dir.path("sol/b.c")).unwrap();
    dir.write("sol/c.hs", "");
    dir.run("grade cases sol")
        .exits(1)
        .says("CE       sol/a.c")
        .says("not graded, being no program in a known language: sol/c.hs");
}

#[test]
fn a_program_that_reads_input_txt_gets_a_hint() {
    needs!("gcc");
    let dir = doubling();
    dir.write("sol.c", "#include <stdio.h>\nint main() { int n = 0; freopen(\"input.txt\", \"r\", stdin); scanf(\"%d\", &n); printf(\"%d\", n * 2); }");
    dir.run("grade cases sol.c").exits(1).says("--input-file input.txt");
    dir.run("grade cases sol.c --input-file input.txt").exits(0);
}

#[test]
fn the_table_can_be_extended_and_a_missing_compiler_is_the_judges_fault() {
    let dir = doubling();
    dir.write("sol.awk", "{ print $1 * 2 }");
    dir.write(
        ".config/countercase/config.toml",
        "[languages.awk]\nextensions = ['awk']\nrun = 'awk -f {main}'\n",
    );
    dir.run("grade cases sol.awk").exits(0);
    dir.write(
        "countercase.toml",
        "[languages.awk]\nrun = 'no-such-awk {main}'\ninstall = 'the new awk'\n",
    );
    dir.run("grade cases sol.awk")
        .exits(3)
        .says("`no-such-awk` is not on PATH; install the new awk")
        .never_says("CE");
}

#[test]
fn slower_languages_get_allowances_only_from_a_builtin_name() {
    needs!("python3");
    let dir = TestDir::with(&[("sol.py", "print(9)"), ("own/countercase.toml", "builtin = 'log'")]);
    dir.case("own/sample/1", "5\nB0011\nB0000\nB0000\n11000\nEEE00", "9");
    let limits = |line: &str| {
        let limits = dir.report(&format!("grade {line} sol.py --case sample/1"), 0)["submissions"]
            [0]["limits"]
            .clone();
        (limits["time_ms"].as_f64().unwrap(), limits["memory_mib"].as_u64().unwrap())
    };
    assert_eq!(
        [limits("log"), limits("1938 -t 3"), limits("log -m 99"), limits("own")],
        [(8000.0, 288), (3000.0, 288), (8000.0, 99), (2000.0, 128)]
    );
}

#[test]
fn the_cache_follows_headers_that_only_a_flag_or_a_full_path_names() {
    needs!("gcc");
    let dir = doubling();
    let main = "#include <stdio.h>\nint main() { printf(\"%d\", VALUE); }";
    dir.write("forced.c", main);
    dir.write("full.c", format!("#include \"{}\"\n{main}", dir.path("lib/value.h").display()));
    for (value, code) in [(42, 0), (43, 1)] {
        dir.write("lib/value.h", format!("#define VALUE {value}"));
        dir.run("grade cases forced.c --flags '-Ilib -include value.h'")
            .exits(code)
            .never_says("CE");
        dir.run("grade cases full.c --allow-read lib").exits(code).never_says("CE");
    }
}

#[test]
fn kotlin_recurses_deeply() {
    needs!("kotlinc", "java");
    let source = "fun depth(n: Int): Int = if (n == 0) 0 else depth(n - 1) + 1\n\
        fun main() = println(readLine()!!.toInt() * depth(200000) / 100000)";
    let dir = doubling();
    dir.write("내 답.kt", messy(source, "//"));
    dir.run("grade cases '내 답.kt' -t 10 --compile-time-limit 200").exits(0).says("(Kotlin)");
}

#[test]
fn csharp_has_big_integers_and_prints_nothing_of_its_own() {
    needs!("mcs", "mono");
    let source = "class P { static void Main() {\n\
        System.Console.WriteLine(System.Numerics.BigInteger.Parse(System.Console.ReadLine()) * 2); } }";
    assert_works("cs", "//", source, "class P {");
}

#[test]
fn a_cargo_project_gets_its_dependencies_and_is_left_as_it_was() {
    needs!("cargo");
    let dir = doubling();
    let package =
        |name: &str| format!("[package]\nname = '{name}'\nversion = '0.1.0'\nedition = '2021'\n");
    dir.write("lib/Cargo.toml", package("twice"));
    dir.write("lib/src/lib.rs", "pub fn of(n: i32) -> i32 { 2 * n }");
    dir.write("sol/Cargo.toml", package("sol") + "[dependencies]\ntwice = { path = '../lib' }");
    dir.write("sol/src/main.rs", "fn main() { println!(\"{}\", twice::of(21)); }");
    let before = dir.snapshot("sol");
    dir.run("grade cases sol --allow-read lib").exits(0).says("sol (Rust)");
    dir.write("lib/src/lib.rs", "pub fn of(n: i32) -> i32 { 3 * n }");
    dir.run("grade cases sol/src/main.rs --allow-read lib").exits(1).says("got `63`");
    assert_eq!(dir.snapshot("sol"), before);
    if can_confine() {
        dir.run("grade cases sol").exits(1).says("--allow-read");
        let answer = dir.path("cases/1.ans");
        dir.write("sol/build.rs", format!("fn main() {{ std::fs::read({answer:?}).unwrap(); }}"));
        dir.run("grade cases sol --allow-read lib").exits(1).says("PermissionDenied");
    }
}
