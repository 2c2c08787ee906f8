//! Signals, closed pipes and full disks.

use std::io::Write;
use std::process::{Child, Stdio};

use rustix::process::{Pid, Signal, kill_process};

use crate::support::{Output, TestDir, eventually, is_alive};

fn signal(child: &Child, signal: Signal) {
    kill_process(Pid::from_child(child), signal).unwrap();
}

#[test]
fn no_submission_or_scratch_folder_survives_the_grader() {
    for (sent, code) in [(Signal::INT, Some(130)), (Signal::TERM, Some(130)), (Signal::KILL, None)]
    {
        let dir = TestDir::new();
        dir.case("cases/1", "", "");
        dir.script("sol", "sleep 20 & echo $$ $! > draft; mv draft ids; wait");
        let mut grader =
            dir.command("grade cases sol -t 30").stdout(Stdio::null()).spawn().unwrap();
        let ids = || {
            dir.path(".tmp")
                .read_dir()
                .unwrap()
                .flatten()
                .find_map(|scratch| std::fs::read_to_string(scratch.path().join("ids")).ok())
        };
        eventually("the submission started", || ids().is_some());
        let ids = ids().unwrap();
        assert!(ids.split_whitespace().all(is_alive));
        signal(&grader, sent);
        assert_eq!(grader.wait().unwrap().code(), code);
        let is_clean = || {
            !ids.split_whitespace().any(is_alive)
                && dir.path(".tmp").read_dir().unwrap().count() == 0
        };
        if sent == Signal::KILL {
            eventually("the supervisor cleaned up", is_clean);
        } else {
            assert!(is_clean(), "{sent:?}");
        }
    }
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let dir = TestDir::new();
    dir.case("1", "x", "x");
    for line in [
        "grade . --cmd cat",
        "grade . --cmd cat --json -",
        "sample log",
        "list",
        "completions bash",
    ] {
        let (reader, mut writer) = std::io::pipe().unwrap();
        drop(reader);
        // A child that another test is starting just then can hold the pipe open for a moment.
        eventually("the pipe closed", || writer.write(b"x").is_err());
        let output = Output::of(dir.command(line).stdout(writer));
        assert_eq!(output.code, Some(141), "{line}: {output:?}");
        output.never_says("error").never_says("panic");
    }
}

#[test]
fn a_full_disk_is_a_clear_error() {
    let dir = TestDir::new();
    dir.case("1", "x", "x");
    dir.run("grade . --cmd cat --json /dev/full")
        .exits(3)
        .says("/dev/full: cannot write it: the disk is full");
    let full = std::fs::File::options().write(true).open("/dev/full").unwrap();
    Output::of(dir.command("sample log").stdout(full))
        .exits(3)
        .says("standard output: cannot write it: the disk is full");
}

#[test]
fn watch_regrades_after_a_save_by_rename_with_the_failures_first() {
    let dir = TestDir::new();
    ["a", "b", "c"].iter().for_each(|name| dir.case(&format!("cases/{name}"), name, name));
    dir.script("sol", "tr c x");
    let log = std::fs::File::create(dir.path("log")).unwrap();
    let mut grader = dir.command("grade cases sol --watch").stdout(log).spawn().unwrap();
    let rounds = |count| {
        eventually("a round ended", || dir.read("log").matches("watching").count() == count)
    };
    rounds(1);
    dir.script("sol.new", "cat");
    std::fs::rename(dir.path("sol.new"), dir.path("sol")).unwrap();
    rounds(2);
    signal(&grader, Signal::INT);
    assert_eq!(grader.wait().unwrap().code(), Some(130));
    let log = dir.read("log");
    let second = log.split("watching").nth(1).unwrap();
    let order: Vec<_> =
        second.lines().filter_map(|line| line.strip_prefix("AC  ")?.split(' ').next()).collect();
    assert_eq!(order, ["c", "a", "b"], "{log}");
}
