//! Warm starts behave like cold ones, and nothing rests on them alone.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::support::{Output, TestDir, can_confine, needs};
use crate::verdicts::{STARTS, starting};

const SPEC: (&str, &str) = ("input.spec", "n in 1..1000\n");

/// The kernel marks a process that has forked and not called `exec` with this flag in its `stat`.
const IS_WARM_IN_C: &str = r#"
#include <stdio.h>
static int is_warm(void) {
    unsigned flags = 0;
    fscanf(fopen("/proc/self/stat", "r"), "%*d %*s %*c %*d %*d %*d %*d %*d %u", &flags);
    return flags & 0x40;
}
"#;
const FAILS_WARM_IN_PYTHON: &str = "exit(int(open('/proc/self/stat').read().split()[8]) & 0x40)";
const FAILS_WARM_IN_RUST: &str = r#"fn main() {
    let stat = std::fs::read_to_string("/proc/self/stat").unwrap();
    std::process::exit(stat.split(' ').nth(8).unwrap().parse::<i32>().unwrap() & 0x40);
}"#;

fn in_c(body: &str) -> String {
    format!("{IS_WARM_IN_C}int main() {{ int n = 0; scanf(\"%d\", &n); {body} }}")
}

#[test]
fn each_language_starts_warm_and_a_failure_of_that_alone_is_no_find() {
    needs!("gcc", "python3", "pypy3");
    let dir = TestDir::with(&[SPEC, ("a.py", FAILS_WARM_IN_PYTHON), ("a.rs", FAILS_WARM_IN_RUST)]);
    dir.write("a.c", in_c("return is_warm();"));
    for program in ["a.c", "a.c --flags -lpthread", "a.rs", "a.py", "a.py --lang pypy"] {
        let output = dir.run(&format!("stress {program} --runs 4")).exits(0).says("4 runs");
        let output = output.says("WEAK");
        assert_eq!(
            output.stdout.matches("a warm start gave RE").count(),
            1,
            "{program}: {}",
            output.all()
        );
    }
    dir.run("stress a.c --runs 4 --cold").exits(0).never_says("warm");
    dir.case("1", "1", "");
    dir.run("grade a.c a.py").exits(0);
}

#[test]
fn the_jurys_programs_start_warm_too_and_are_not_blamed_for_it() {
    needs!("gcc");
    let dir = TestDir::with(&[SPEC]);
    dir.write("crashes.c", in_c("puts(\"1\"); return is_warm();"));
    dir.write("differs.c", in_c("puts(is_warm() ? \"2\" : \"1\");"));
    dir.script("sol", "echo 1");
    for programs in
        ["crashes.c", "differs.c", "sol crashes.c", "sol --checker crashes.c --protocol testlib"]
    {
        dir.run(&format!("stress sol {programs} --runs 4"))
            .exits(0)
            .says("starts cold from now on");
    }
}

#[test]
fn a_rejection_or_a_limit_that_only_a_warm_start_causes_is_set_aside() {
    needs!("gcc");
    let dir = TestDir::with(&[SPEC]);
    dir.write("plain.c", in_c(""));
    dir.write("rejects.c", in_c("return is_warm();"));
    let output = dir.run("stress plain.c rejects.c --skip-reference-failures --runs 4 -j 1");
    output.exits(0).says("4 compared with the reference, 0 rejected");
    let touch = "static volatile char room[40 << 20]; \
        if (is_warm()) for (int i = 0; i < 40 << 20; i += 4096) room[i] = 1;";
    dir.write("large.c", in_c(touch));
    let output = dir.run("stress large.c plain.c -m 16 --runs 4").exits(0).never_says("WEAK");
    output.says("large.c starts cold").never_says("every program");
}

/// Fails on its `failing` runs, which it counts in `file`.
fn failing_on(file: &std::path::Path, failing: [u32; 2]) -> String {
    let [first, second] = failing;
    in_c(&format!(
        "FILE *f = fopen({file:?}, \"a\"); fputc('x', f); puts(\"1\"); \
         return ftell(f) == {first} || ftell(f) == {second};"
    ))
}

#[test]
fn a_flaky_failure_stands_once_every_program_starts_cold() {
    needs!("gcc");
    let dir = TestDir::with(&[SPEC]);
    dir.write("sol.c", failing_on(&dir.path("runs"), [5, 20]));
    dir.write("gen.c", failing_on(&dir.path("inputs"), [5, 20]));
    dir.write("check.c", "int main() {}");
    let checked = "stress sol.c --checker check.c --protocol testlib --no-sandbox --runs 30 -j 1";
    dir.run(checked).exits(1).says("starts cold from now on").says("flaky");
    let generated = dir.run("stress check.c --generator gen.c --runs 30 -j 1 --fresh");
    generated.exits(3).says("starts cold from now on");
}

#[test]
fn a_flaky_excess_of_memory_is_not_put_down_to_the_warm_start() {
    needs!("gcc");
    for (second, said, code) in [(8, "flaky", 1), (0, "WEAK", 0)] {
        let dir = TestDir::with(&[SPEC]);
        let touch = "static volatile char room[40 << 20]; \
            for (int i = 0; i < 40 << 20; i += 4096) room[i] = 1;";
        let file = dir.path("runs");
        let body = format!(
            "FILE *f = fopen({file:?}, \"a\"); fputc('x', f); fflush(f); \
             if (ftell(f) == 5 || ftell(f) == {second}) {{ {touch} }}"
        );
        dir.write("sol.c", in_c(&body));
        let output = dir.run("stress sol.c --no-sandbox -m 16 --runs 9 -j 1").exits(code);
        output.says(said).says("MLE").never_says("no room");
    }
}

#[test]
fn the_end_of_the_search_does_not_cut_a_confirmation_short() {
    needs!("gcc");
    let dir = TestDir::with(&[SPEC]);
    let file = dir.path("runs");
    let count = format!("FILE *f = fopen({file:?}, \"a\"); fputc('x', f);");
    dir.write("sol.c", in_c("puts(\"1\");"));
    // It differs from its second input on, and then takes too long for the deadline if it is cold.
    let body = "puts(ftell(f) > 1 ? \"2\" : \"1\"); if (!is_warm()) usleep(2200000);";
    dir.write("brute.c", format!("#include <unistd.h>\n{}", in_c(&format!("{count}{body}"))));
    dir.run("stress sol.c brute.c --for 1s -t 1 -j 1 --shrink-for 0s").exits(1).says("WA on run 2");
}

#[test]
fn a_generator_that_is_seeded_by_an_address_starts_cold() {
    needs!("gcc");
    let dir = TestDir::with(&[("sol.c", "int main() {}")]);
    dir.write("gen.c", in_c("printf(\"%p\\n\", &n);"));
    let output = dir.run("stress sol.c --generator gen.c --runs 40 -j 1").exits(0);
    output.says("gen.c starts cold").never_says("the same input");
}

#[test]
fn a_shrunk_input_that_fails_only_warm_is_shrunk_again_cold() {
    needs!("gcc");
    let dir = TestDir::with(&[SPEC, ("big", "900\n")]);
    dir.write("a.c", in_c("return n >= (is_warm() ? 5 : 50);"));
    assert_eq!(dir.report("shrink a.c big", 1)["counterexample"]["input"], "50\n");
}

#[test]
fn servers_are_replaced_now_and_then_and_each_run_has_its_own_arguments() {
    needs!("gcc");
    let dir = TestDir::new();
    let log = dir.path("log");
    let generator = format!(
        "#include <stdio.h>\nint main(int n, char **words) {{ puts(words[1]); \
         fprintf(fopen({log:?}, \"a\"), \"%p %s\\n\", &n, words[1]); }}"
    );
    dir.write("gen.c", generator);
    dir.write("sol.c", "int main() {}");
    dir.run("stress sol.c --generator gen.c --runs 2100 -j 1 --seed 1 --without changes").exits(0);
    let log = dir.read("log");
    let (addresses, seeds): (BTreeSet<_>, BTreeSet<_>) =
        log.lines().map(|line| line.split_once(' ').unwrap()).unzip();
    assert!((2..70).contains(&addresses.len()) && seeds.len() == 2100, "{addresses:?}");
}

/// Grades the programs on three cases, one after another, and gives all that a person would see.
fn seen(start: &str, programs: &[(&str, &str)], options: &str) -> Vec<String> {
    let dir = starting(start);
    for (name, source) in programs {
        dir.write(format!("all/{name}"), source);
    }
    for name in ["1", "2", "3"] {
        dir.case(&format!("cases/{name}"), "4 5\n6", "never");
    }
    let named = programs.iter().filter(|(name, _)| !name.starts_with("module"));
    let named: Vec<_> = named.map(|(name, _)| format!("all/{name}")).collect();
    let line = format!("grade cases {} -j 1 -t 9 --json - {options}", named.join(" "));
    let report: Value =
        serde_json::from_str(&dir.run(&line).never_says("starts cold").stdout).unwrap();
    let mut seen = Vec::new();
    for run in report["submissions"].as_array().unwrap() {
        assert_eq!(run["cases"].as_array().unwrap().len(), 3, "{run}");
        for case in run["cases"].as_array().unwrap() {
            let failure = &case["failure"];
            seen.push(format!(
                "{} {} {} {}",
                run["name"], case["message"], failure["actual"], failure["stderr"]
            ));
        }
    }
    seen
}

#[track_caller]
fn assert_alike(programs: &[(&str, &str)], options: &str) {
    let [cold, warm] = STARTS.map(|start| seen(start, programs, options));
    for (cold, warm) in cold.iter().zip(&warm) {
        assert_eq!(cold, warm);
    }
}

const ORDINARY_PYTHON: &[(&str, &str)] = &[
    (
        "surroundings.py",
        "import sys, os, __main__\n\
         print(__name__, len(sys.argv), sys.argv[0] == __file__, sys.path[0] == os.path.dirname(__file__))\n\
         print(__main__.__dict__ is globals(), sorted(os.environ), sys.stdin.name, sys.stdout.encoding)\n\
         print(sys.stdin.seekable(), os.getpgrp() == os.getpid(), sys.getrecursionlimit())\n\
         print([os.path.exists(f'/proc/self/fd/{n}') for n in range(3, 12)], open(0).read())",
    ),
    (
        "thread.py",
        "import threading, time, atexit\natexit.register(print, 'last')\n\
         def main():\n time.sleep(0.02); print(input())\nthreading.Thread(target=main).start()",
    ),
    ("unflushed.py", "out = open(1, 'w')\nout.write(input())"),
    (
        "finalised.py",
        "import os\nclass Writer:\n def __del__(self, write=os.write): write(1, b'late')\nkept = Writer()\nprint(1)",
    ),
    ("exits.py", "print('before', end='')\nexit('a message')"),
    ("raises.py", "def f(): raise KeyError(3)\nprint(1)\nf()"),
    ("module_state.py", "print('loaded')\nseen = []"),
    (
        "imports.py",
        "import module_state, math\nmodule_state.seen.append(hasattr(math, 'mine'))\nmath.mine = 1\nprint(module_state.seen)",
    ),
];

#[test]
fn ordinary_python_behaves_the_same() {
    needs!("python3");
    let deep = "def f():\n try: return f() + 1\n except RecursionError: return 0\n\
                print(f())\nimport sys\nsys.setrecursionlimit(5000)\nprint(f())";
    assert_alike(&[ORDINARY_PYTHON, &[("deep.py", deep)]].concat(), "");
}

#[test]
fn ordinary_pypy_behaves_the_same() {
    needs!("pypy3");
    assert_alike(ORDINARY_PYTHON, "--lang pypy");
}

#[test]
fn ordinary_cpp_behaves_the_same() {
    needs!("g++");
    let source = r#"#include <cstdio>
        #include <cstdlib>
        #include <pthread.h>
        extern "C" { int read, recvmsg, dup3; extern char **environ; }
        struct Early { int n; Early() { scanf("%d", &n); read++; } ~Early() { printf("late %d", n); } } early;
        pthread_t first;
        void *work(void *) { pthread_join(first, nullptr); fprintf(fdopen(1, "w"), "unflushed"); exit(3); }
        int main(int count, char **) {
            int variables = 0;
            while (environ[variables]) variables++;
            atexit([] { printf("at exit %d ", read); });
            printf("%d %d ", count, variables);
            pthread_t other;
            first = pthread_self();
            pthread_create(&other, nullptr, work, nullptr);
            pthread_exit(nullptr);
        }"#;
    assert_alike(&[("a.cpp", source)], "");
}

#[test]
fn unseeded_random_differs_from_run_to_run() {
    needs!("python3");
    let outputs = seen("warm", &[("a.py", "import random\nprint(random.random())")], "");
    assert_eq!(outputs.iter().collect::<BTreeSet<_>>().len(), 3);
}

#[test]
fn a_program_that_cannot_start_warm_says_so_once() {
    needs!("python3");
    let dir =
        TestDir::with(&[SPEC, ("a.py", "import statistics"), ("fractions.py", "Fraction = 1")]);
    let output = dir.run("stress a.py --runs 6 -j 2").exits(0);
    assert_eq!(output.stdout.matches("a.py starts cold").count(), 1, "{}", output.all());
    dir.remove("fractions.py");
    dir.write("fractions/notes", "");
    dir.run("stress a.py --runs 2").exits(0).never_says("cold");
}

#[test]
fn a_run_cannot_reach_its_server() {
    needs!("python3");
    if !can_confine() {
        return;
    }
    let source = "import os\nparent = os.getppid()\n\
        family = set(map(int, open(f'/proc/{parent}/task/{parent}/children').read().split()))\n\
        (server,) = family - {os.getpid()}\n\
        for reach in lambda: os.kill(server, 0), lambda: open(f'/proc/{server}/mem', 'rb'):\n \
         try: reach(); print('allowed')\n except PermissionError: print('blocked')";
    for platform in ["", "landlock-3"] {
        let dir = starting("warm").env("COUNTERCASE_PLATFORM", platform);
        dir.write("a.py", source);
        dir.case("1", "", "blocked blocked");
        dir.run("grade a.py").exits(0);
    }
}

#[test]
fn work_that_is_smuggled_into_the_server_is_charged_to_every_run() {
    needs!("gcc");
    // The C library calls a resolver before even the hook.
    let source = "static void nothing(void) {}\n\
        static void (*resolve(void))(void) { for (volatile int i = 0; i < 300000000; i++) {} return nothing; }\n\
        void work(void) __attribute__((ifunc(\"resolve\")));\nint main() { work(); }";
    let dir = starting("warm");
    dir.write("a.c", source);
    for name in ["1", "2"] {
        dir.case(name, "", "");
    }
    let output = dir.run("grade a.c -t 0.02 -j 1").exits(1).says("2 TLE");
    output.never_says("starts cold");
}

#[test]
fn java_finds_its_archive_of_classes_in_the_sandbox() {
    needs!("javac");
    let dir = TestDir::with(&[SPEC]);
    dir.write(
        "Main.java",
        r#"public class Main { public static void main(String[] words) {
            System.out.println(System.getProperty("java.vm.info").contains("sharing"));
        } }"#,
    );
    let outside = Output::of(dir.program("java").arg("-version")).all().contains("sharing");
    dir.script("expected", &format!("echo {outside}"));
    dir.run("stress Main.java expected --runs 1").exits(0).says("1 run");
}
