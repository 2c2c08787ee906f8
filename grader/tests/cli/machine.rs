//! Ordinary programs run as they do by hand, and the machine's trouble is never their verdict.

use crate::support::{BINARY, Output, TestDir, can_confine, needs};

fn answering_three() -> TestDir {
    let dir = TestDir::new();
    dir.case("cases/1", "1 2", "3");
    dir
}

fn run_under(dir: &TestDir, ulimit: &str, line: &str) -> Output {
    let script = format!("ulimit {ulimit} && exec \"$0\" {line}");
    Output::of(dir.program("sh").args(["-c", &script, BINARY]))
}

#[test]
fn temporary_files_work_in_c() {
    needs!("gcc");
    let dir = answering_three();
    let source = "#include <stdio.h>\nint main() { FILE *f = tmpfile(); fputc('3', f); rewind(f); putchar(fgetc(f)); }";
    dir.write("a.c", source);
    dir.run("grade cases a.c").exits(0);
}

#[test]
fn java_gets_temporary_files_and_collects_its_garbage_with_half_the_limit_alive() {
    needs!("javac");
    let dir = answering_three();
    dir.write(
        "Main.java",
        "public class Main { public static void main(String[] a) throws Exception {
            java.io.File.createTempFile(\"abc\", null);
            int[][] alive = new int[new java.util.Scanner(System.in).nextInt() * 32][];
            for (int i = 0; i < 400; i++) alive[i % alive.length] = new int[1 << 18];
            System.out.println(3); } }",
    );
    dir.run("grade cases Main.java -m 64 -t 10").exits(0);
    dir.case("cases/1", "2", "3");
    dir.run("grade cases Main.java -m 64 -t 10").exits(1).says("MLE");
}

#[test]
fn what_confinement_refuses_is_named_with_a_flag_that_helps() {
    needs!("python3");
    if !can_confine() {
        return;
    }
    let dir = answering_three();
    dir.write("far/three", "3");
    dir.write("s/lock.py", "import multiprocessing\nmultiprocessing.Lock()\nprint(3)");
    dir.write("s/read.py", format!("print(open({:?}).read())", dir.path("far/three")));
    dir.run("grade cases s/lock.py -t 10").exits(1).says("confinement").says("--no-sandbox");
    dir.run("grade cases s/lock.py -t 10 --no-sandbox").exits(0);
    dir.run("grade cases s/read.py -t 10").exits(1).says("--allow-read");
    dir.run("grade cases s/read.py -t 10 --allow-read far").exits(0);
}

#[test]
fn with_an_output_file_nothing_else_is_the_output() {
    let dir = answering_three();
    dir.script("both", "echo 3 > out.txt; echo done");
    dir.script("prints", "echo 3");
    dir.run("grade cases both --output-file out.txt").exits(0);
    dir.run("grade cases prints --output-file out.txt").exits(1).says("did not write out.txt");
}

#[test]
#[cfg(target_os = "linux")]
fn an_interactors_thinking_is_not_the_submissions_time() {
    let dir = answering_three();
    dir.script("talk", "sleep 2; echo 3; read n; [ \"$n\" = 3 ] && exit 42; exit 43");
    dir.script("echo", "read n; echo $n");
    dir.run("grade cases ./echo --interactor talk -t 0.2").exits(0);
    dir.script("talk", "echo $(sleep 2; echo 3); read n; [ \"$n\" = 3 ] && exit 42; exit 43");
    dir.run("grade cases ./echo --interactor talk -t 0.2").exits(0);
}

#[test]
#[cfg(target_os = "linux")]
fn either_side_of_an_interaction_may_close_its_output_and_go_on() {
    let dir = answering_three();
    dir.script("talk", "echo 3; exec >&-; read n; [ \"$n\" = 3 ] && exit 42; exit 43");
    dir.script("reads_all", "n=$(cat); echo $n");
    dir.run("grade cases ./reads_all --interactor talk").exits(0);
    dir.script("talk", "n=$(cat); echo bye; [ \"$n\" = 3 ] && exit 42; exit 43");
    dir.script("closes", "echo 3; exec >&-; read bye");
    dir.run("grade cases ./closes --interactor talk").exits(0);
}

#[test]
fn a_deadlock_is_a_timeout_although_the_interactor_rejects_an_early_end() {
    let dir = TestDir::new();
    // Many cases, because a wrong order of the two ends would show only by chance.
    for case in 1..=12 {
        dir.case(&format!("cases/{case}"), "1 2", "3");
    }
    dir.script("talk", "read n; exit 43");
    dir.script("waits", "read n");
    dir.run("grade cases ./waits --interactor talk -t 0.1 -j 4 --all").exits(1).says("12 TLE");
}

#[test]
#[cfg(target_os = "linux")]
fn an_interactor_may_pause_in_a_select() {
    needs!("python3");
    let dir = answering_three();
    let source = "import select\nselect.select([], [], [], 2)\nprint(3, flush=True)\nexit(42 if input() == '3' else 43)";
    dir.write("talk.py", source);
    dir.script("echo", "read n; echo $n");
    dir.run("grade cases ./echo --interactor talk.py -t 0.2").exits(0);
}

#[test]
#[cfg(target_os = "linux")]
fn too_little_address_space_is_no_compile_error() {
    needs!("javac");
    let dir = answering_three().with_own_cache();
    dir.write("Main.java", "class Main { public static void main(String[] a) {} }");
    run_under(&dir, "-v 900000", "-j 1 grade cases Main.java").exits(3).says("ulimit -Hv");
}

#[test]
fn a_module_path_in_the_environment_is_named_with_the_flag_that_keeps_it() {
    needs!("python3");
    if !can_confine() {
        return;
    }
    let dir = answering_three();
    dir.write("far/three.py", "print(3)");
    dir.write("s/a.py", "import three");
    let run = |flags: &[&str]| {
        let mut command = dir.program(BINARY);
        command.args(["grade", "cases", "s/a.py"]).args(flags);
        Output::of(command.env("PYTHONPATH", dir.path("far")))
    };
    run(&[]).exits(1).says("--no-sandbox").never_says("--allow-read");
    run(&["--no-sandbox"]).exits(0);
}

#[test]
fn a_stack_that_cannot_be_raised_is_named() {
    needs!("gcc");
    let dir = answering_three();
    let source = "int puts(const char *);\nint main() { volatile char a[20 << 20]; a[0] = '3'; a[1] = 0; puts((char *) a); }";
    dir.write("a.c", source);
    run_under(&dir, "-S -s 8192", "grade cases a.c").exits(0).never_says("warning");
    run_under(&dir, "-s 8192", "grade cases a.c").says("warning").says("stack cannot be raised");
    let source = "int puts(const char *);\nint f(int n) { volatile int k = n; return n ? f(n - 1) ^ k : 0; }\nint main() { f(1 << 20); puts(\"3\"); }";
    dir.write("deep.c", source);
    run_under(&dir, "-S -s 8192", "grade cases deep.c").exits(0);
    run_under(&dir, "-s 8192", "grade cases deep.c").exits(3).says("stack cannot be raised");
}

#[test]
fn too_few_descriptors_or_no_scratch_folder_is_the_judges_error() {
    let dir = answering_three();
    dir.script("right", "echo 3");
    for most in [8, 12, 16, 20, 24, 28] {
        let output = run_under(&dir, &format!("-n {most}"), "grade cases right");
        if output.code != Some(0) {
            output.exits(3).says("ulimit");
        }
    }
    run_under(&dir, "-S -n 12", "grade cases right").exits(0);
    dir.remove(".tmp");
    dir.run("grade cases right").exits(3).says("scratch folder");
}

#[test]
fn a_limit_on_file_sizes_is_not_the_submissions_crash() {
    let dir = answering_three();
    dir.script("padded", "echo 3; printf '%9000s' ''");
    run_under(&dir, "-f 4", "grade cases padded").exits(3).says("ulimit");
}
