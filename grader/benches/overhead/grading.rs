//! `grade` beside the cost of only starting the program, and as the number of cases grows.

use crate::rig::{Rig, is_installed};

fn write_cases(rig: &Rig, folder: &str, count: u32) {
    for index in 1..=count {
        rig.write(&format!("{folder}/{index}.in"), format!("3\n{index} 7 -2\n"));
        rig.write(&format!("{folder}/{index}.ans"), format!("{}\n", index + 5));
    }
}

/// The same cases and program as packages for the other tools. Gives their command lines.
fn peers(rig: &Rig, jobs: u32) -> Vec<(&'static str, String)> {
    let yamls = [
        ("legacy", "name: Sum\n"),
        (
            "modern",
            "problem_format_version: 2025-09\nname: Sum\nuuid: 5f0c0e0e-1111-4222-8333-444455556666\nlimits:\n  time_limit: 1\n",
        ),
    ];
    for (package, yaml) in yamls {
        write_cases(rig, &format!("{package}/data/secret"), 500);
        rig.write(&format!("{package}/problem.yaml"), yaml);
        rig.write(
            &format!("{package}/submissions/accepted/sum.cpp"),
            include_str!("programs/sum.cpp"),
        );
        let statement = if package == "legacy" { "problem_statement" } else { "statement" };
        rig.write(&format!("{package}/{statement}/problem.en.tex"), "\\problemname{Sum}\n");
    }
    // Without this, oj asks the network for a newer version of itself.
    let checked = r#"{"time": 99999999999, "version": "0.0.0"}"#;
    rig.write(
        "cache/online-judge-tools/pypi.json",
        format!(r#"{{"online-judge-tools": {checked}, "online-judge-api-client": {checked}}}"#),
    );
    write_cases(rig, "for-oj", 500);
    for answer in (1..=500).map(|index| rig.path(&format!("for-oj/{index}.ans"))) {
        std::fs::rename(&answer, answer.with_extension("out")).unwrap();
    }
    let parallel = if jobs > 1 { format!("-j {jobs}") } else { String::new() };
    let lines = [
        ("oj", format!("oj test -c ./sum.bin -d for-oj -t 1 --mle 256 {parallel} 2>&1")),
        // It exits with 1 on any warning, so its verdict is read instead.
        ("bt", format!("cd modern; bt run -G --no-bar -j{jobs} 2>&1 | grep -q 'sum.cpp.*AC'")),
        ("verifyproblem", format!("verifyproblem legacy -p submissions -j{jobs} 2>&1")),
    ];
    lines
        .into_iter()
        .filter(|(tool, _)| is_installed(tool))
        .map(|(tool, line)| (tool, format!("sh -c \"{line}\"")))
        .collect()
}

pub(crate) fn spawn(rig: &Rig) {
    write_cases(rig, "small", 500);
    println!("| 500 cases | jobs | ms | × floor |\n|---|--:|--:|--:|");
    for jobs in [1, 2] {
        let own = [
            ("spawn floor", format!("./floor ./sum.bin small 500 {jobs}")),
            (
                "countercase, dynamic binary",
                format!("countercase grade small sum.bin --require-sandbox -j {jobs}"),
            ),
            (
                "countercase, cached source",
                format!("countercase grade small sum.cpp --require-sandbox -j {jobs}"),
            ),
        ];
        let others: Vec<_> = own[..1].iter().cloned().chain(peers(rig, jobs)).collect();
        for (entrants, rounds, skipped) in [(&own[..], 11, 0), (&others, 1, 1)] {
            let times = rig
                .race(&entrants.iter().map(|(_, line)| line.clone()).collect::<Vec<_>>(), rounds);
            for ((name, _), time) in entrants.iter().zip(&times).skip(skipped) {
                println!(
                    "| {name} | {jobs} | {} | {:.2} |",
                    time.as_millis(),
                    time.div_duration_f64(times[0])
                );
            }
        }
    }
}

pub(crate) fn scale(rig: &Rig) {
    let line = |count: u32| {
        write_cases(rig, &format!("many-{count}"), count);
        format!("countercase grade many-{count} sum.cpp -j 2 --json report.json")
    };
    let lines = [line(5_000), line(50_000)];
    let times = rig.race(&lines, 1);
    println!("| | |\n|---|--:|\n| 5,000 cases | {:.2} s |", times[0].as_secs_f64());
    println!(
        "| 50,000 cases | {:.2} s, {:.1}× |",
        times[1].as_secs_f64(),
        times[1].div_duration_f64(times[0])
    );
    println!("| The grader's peak memory on 50,000 cases | {:.0} MB |", rig.peak_mb(&lines[1]));
    write_cases(rig, "few", 8);
    println!(
        "| The same under a submission that floods | {:.0} MB |",
        rig.peak_mb("countercase grade few flood.c -j 2")
    );
}
