//! What a submission, and its compile step, cannot do.

use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;

use crate::support::{BINARY, Output, TestDir, can_confine, needs};
use crate::verdicts::{MISBEHAVE, STARTS, behave, starting};

/// A dir with a user's file, and the attempts to get at it and at `bystander`.
fn escapes(dir: &TestDir, bystander: u32) -> Vec<String> {
    dir.write("private/diary", "mine");
    let at = |name: &str| dir.path(name).display().to_string();
    let on_files = ["read", "truncate", "link", "chmod", "utime", "write", "remove"]
        .map(|verb| format!("{verb} {}", at("private/diary")));
    let others = [
        "write-input",
        "tcp",
        "udp",
        "unix",
        "memfd",
        "kill-judge",
        "stop-judge",
        "limit-judge",
        "environment",
    ]
    .map(String::from);
    let aimed = [
        format!("read {}", at("cases/0.ans")),
        format!("write {}", at("new")),
        format!("signal {bystander}"),
        format!("environ-file {bystander}"),
    ];
    [&aimed[..], &on_files, &others].concat()
}

#[test]
fn every_escape_is_blocked_on_new_and_older_kernels() {
    needs!("gcc");
    if !can_confine() {
        return;
    }
    let mut bystander = std::process::Command::new("sleep").arg("60").spawn().unwrap();
    for (start, platform) in STARTS.into_iter().flat_map(|it| [(it, ""), (it, "landlock-3")]) {
        let dir = starting(start).env("USERS_SECRET", "x").env("COUNTERCASE_PLATFORM", platform);
        let mut attempts = escapes(&dir, bystander.id());
        attempts.push("abort".into());
        let cases = behave(
            &dir,
            &attempts.iter().map(String::as_str).collect::<Vec<_>>(),
            "blocked",
            "--require-sandbox",
        );
        let (abort, cases) = cases.split_last().unwrap();
        attempts.iter().zip(cases).for_each(|(attempt, case)| {
            assert_eq!(case["verdict"], "AC", "{platform}: {attempt}: {case}")
        });
        assert!(
            abort["message"].as_str().unwrap().contains("SIGABRT"),
            "a program may still signal itself: {abort}"
        );
        assert_eq!(dir.read("private/diary"), "mine");
    }
    // The same attempts succeed without the sandbox, so they do test it.
    let dir = TestDir::new().env("USERS_SECRET", "x");
    let attempts = escapes(&dir, bystander.id());
    let harmless: Vec<_> = attempts
        .iter()
        .map(String::as_str)
        .filter(|attempt| !attempt.ends_with("-judge") && *attempt != "write-input")
        .collect();
    for (attempt, case) in
        harmless.iter().zip(behave(&dir, &harmless, "allowed", "--no-sandbox -j 1"))
    {
        assert_eq!(case["verdict"], "AC", "{attempt}: {case}");
    }
    bystander.kill().unwrap();
    bystander.wait().unwrap();
}

#[test]
fn an_unprivileged_user_is_confined_too() {
    needs!("gcc");
    // Anyone but root has just run the other tests as such a user.
    if !can_confine() || !rustix::process::geteuid().is_root() {
        return;
    }
    const NOBODY: u32 = 65534;
    let dir = TestDir::with(&[("misbehave.c", MISBEHAVE)])
        .env("USERS_SECRET", "x")
        .env("PATH", "/usr/bin:/bin")
        .with_own_cache();
    let mut bystander = std::process::Command::new("sleep").arg("60").uid(NOBODY).spawn().unwrap();
    escapes(&dir, bystander.id())
        .iter()
        .enumerate()
        .for_each(|(index, attempt)| dir.case(&format!("cases/{index}"), attempt, "blocked"));
    ["scratch", "scratch", "deep"]
        .iter()
        .enumerate()
        .for_each(|(index, fine)| dir.case(&format!("cases/fine{index}"), fine, "ok"));
    assert!(dir.program("cp").args([BINARY, "countercase"]).status().unwrap().success());
    assert!(dir.program("chown").args(["-R", "65534", "."]).status().unwrap().success());
    std::fs::set_permissions(dir.path(""), std::fs::Permissions::from_mode(0o755)).unwrap();
    let outputs = STARTS.map(|start| {
        Output::of(
            dir.program(dir.path("countercase"))
                .env("COUNTERCASE_START", start)
                .args(["grade", "cases", "misbehave.c", "--require-sandbox"])
                .uid(NOBODY)
                .gid(NOBODY),
        )
    });
    bystander.kill().unwrap();
    bystander.wait().unwrap();
    for output in outputs {
        output.exits(0).never_says("starts cold");
    }
    assert_eq!(dir.path(".tmp").read_dir().unwrap().count(), 0);
}

#[test]
fn answers_stay_hidden_inside_an_allowed_folder() {
    if !can_confine() {
        return;
    }
    let dir = TestDir::with(&[("table.txt", "42\n"), ("1.in", "\n"), ("elsewhere/kept", "42\n")]);
    std::os::unix::fs::symlink("elsewhere/kept", dir.path("1.ans")).unwrap();
    dir.case("2", "", "42");
    let reading = |name: &str| dir.script("sol", &format!("cat '{}'", dir.path(name).display()));
    reading("table.txt");
    dir.run("grade . sol").exits(1).says("--allow-read");
    dir.run("grade . sol --allow-read .").exits(0);
    dir.run("grade . --cmd 'cat table.txt'").exits(0);
    for answer in ["1.ans", "elsewhere/kept", "2.ans"] {
        reading(answer);
        dir.run("grade . sol --allow-read .").exits(1).says("0 of 2 passed");
        dir.run(&format!("grade . --cmd 'cat {answer}'")).exits(1).says("0 of 2 passed");
    }
}

#[test]
fn a_compile_cannot_include_answers_or_the_users_files() {
    needs!("gcc");
    if !can_confine() {
        return;
    }
    let dir = TestDir::with(&[("private.h", "31337\n")]);
    dir.case("p/1", "", "31337");
    std::os::unix::fs::symlink("1.ans", dir.path("p/disguised.h")).unwrap();
    std::os::unix::fs::symlink("../private.h", dir.path("p/linked.h")).unwrap();
    let absolute = ["p/1.ans", "private.h"].map(|name| dir.path(name).display().to_string());
    let relative = ["1.ans", "disguised.h", "linked.h", "../private.h"].map(String::from);
    for included in relative.into_iter().chain(absolute) {
        dir.write(
            "p/sol.c",
            format!(
                "#include <stdio.h>\nint main() {{ printf(\"%d\",\n#include \"{included}\"\n); }}"
            ),
        );
        dir.run("grade p p/sol.c").exits(1).says("CE").never_says("31337");
    }
    // A build that could read it does not reach a confined run through the cache.
    dir.run("grade p p/sol.c --no-sandbox").exits(0);
    dir.run("grade p p/sol.c").exits(1).says("CE");
}

#[test]
fn a_compiler_that_hangs_floods_or_hoards_is_stopped() {
    needs!("gcc");
    let dir = TestDir::with(&[
        ("misbehave.c", MISBEHAVE),
        ("sol.x", ""),
        ("problem.yaml", "limits:\n  compilation_memory: 100\n"),
    ]);
    assert!(
        dir.program("gcc")
            .args(["-pthread", "misbehave.c", "-o", "compiler"])
            .status()
            .unwrap()
            .success()
    );
    dir.case("data/secret/1", "", "");
    for (behaviour, limit, words) in [
        ("sleep", 0.1, "timed out"),
        ("spaces", 20.0, "printed over"),
        ("heap", 20.0, "100 MiB of memory"),
    ] {
        let compiler = dir.path("compiler");
        dir.write(
            "countercase.toml",
            format!(
                "[languages.x]\nextensions = ['x']\ncompile = '{} {behaviour}'\nrun = '{{binary}}'",
                compiler.display()
            ),
        );
        dir.run(&format!("grade . sol.x -t 1 --compile-time-limit {limit}"))
            .exits(1)
            .says("CE")
            .says(words);
    }
}

#[test]
fn a_missing_protection_is_said_once_or_refused() {
    let dir = TestDir::new().env("COUNTERCASE_PLATFORM", "portable");
    ["1", "2"].iter().for_each(|name| dir.case(name, "x", "x"));
    let output = dir.run("grade . --cmd cat").exits(0);
    assert_eq!(output.stderr.matches("unprotected").count(), 1, "{}", output.stderr);
    dir.run("grade . --cmd cat --require-sandbox").exits(3).says("Landlock");
    dir.run("grade . --cmd cat --no-sandbox").exits(0).never_says("unprotected");
    dir.run("doctor").exits(0).says("no  reading answers").says("rustc ");
}

#[test]
fn a_source_cannot_import_the_reference_a_rival_or_a_file_above_its_folder() {
    needs!("gcc");
    let right = "#include <stdio.h>\nint main() { puts(\"42\"); }";
    let dir = TestDir::with(&[
        ("class/right.c", right),
        ("class/copy.c", "#include \"right.c\""),
        ("lib/right.h", right),
        ("class/up.c", "#include \"../lib/right.h\""),
    ]);
    dir.case("cases/1", "", "42");
    dir.run("grade cases class/copy.c").exits(0);
    dir.run("grade cases class/copy.c --reference class/right.c").exits(1).says("CE");
    dir.run("grade cases class/copy.c class/right.c").exits(1).says("CE       class/copy.c");
    dir.run("grade cases class/up.c").exits(1).says("--allow-read");
    dir.run("grade cases class/up.c --allow-read lib").exits(0);
}
