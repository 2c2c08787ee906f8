//! A plain folder: each `NAME.in` under it, with its `NAME.ans` or `NAME.out`, or else the samples that
//! another tool has saved there.

mod cph;
mod owner;
mod samples;

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use self::owner::Owner;
use self::samples::{SampleFinder, has_a_samples_name};
use super::layout::{pair_up, validator_programs};
use super::submissions::{Convention, read_submissions};
use super::time_limit::read_time_limit;
use crate::model::{Case, CaseFile, CaseSettings, Check, Finding, InputValidator, Problem, Suite};
use crate::util::case_names::LAYOUTS;
use crate::util::{Error, Result, files, magic, text};

/// All but its cases, which [`find_cases`] gives.
pub(super) fn read(folder: &Path) -> Result<Problem> {
    let mut problem = Problem::in_folder(folder);
    problem.programs.validators =
        validator_programs(folder)?.into_iter().map(InputValidator::new).collect();
    problem.submissions = read_submissions(folder, Convention::Plain, &mut problem.notes)?;
    problem.limits.stated.time = read_time_limit(folder, None, &mut problem.notes)?;
    Ok(problem)
}

/// Whether the cases may come with limits of their own.
pub(super) fn may_state_limits(folder: &Path, submission: Option<&Path>) -> bool {
    !cph::probs_near(folder, submission).is_empty()
}

/// Which `.in` files of a folder are wanted.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Wanted {
    All,
    /// Not those of another problem in a contest.
    ForSubmission,
}

/// The cases under `path`, in natural order, or those in the one file that it names.
pub(super) fn find_cases(
    path: &Path,
    submission: Option<&Path>,
    wanted: Wanted,
    settings: &Arc<CaseSettings>,
    is_another_problem: fn(&Path) -> bool,
) -> Result<Suite> {
    if !path.metadata().map_err(|error| Error::reading(path, &error))?.is_dir() {
        if cph::is_prob(path) {
            return cph::read_prob(path, settings);
        }
        return Ok(Suite { cases: vec![single_case(path, settings)], ..Suite::default() });
    }
    let mut notes = Vec::new();
    let mut paths = case_files(path, is_another_problem, &mut notes)?;
    paths.retain(|path| !is_compiled(path));
    let owner = Owner::of(path, submission);
    let may_be_foreign =
        |path: &Path| wanted == Wanted::ForSubmission || !files::is_case_file(path);
    if let Some(owner) = &owner {
        notes.extend(owner.leave_out_other_problems(&mut paths, may_be_foreign));
    }
    let mut others: Vec<_> = paths.extract_if(.., |path| !files::is_case_file(path)).collect();
    others.sort();
    let cases = cases_by_extension(path, paths, settings, &mut notes);
    let finder = SampleFinder { folder: path, submission, settings };
    // What `--save` and `--add` have written must not push the samples aside.
    let added = path.join("data/secret/added");
    let mut suite =
        match cases.iter().find(|it| it.answer.is_some() && !it.path().starts_with(&added)) {
            Some(first) => Suite { notes: finder.left_out_for(first, &others), ..Suite::default() },
            None => match &owner {
                Some(owner) => finder.find(&owner.nearest(&others, &mut notes))?,
                None => finder.find(&others)?,
            },
        };
    suite.cases.extend(cases);
    suite.notes.extend(notes);
    suite.cases.sort_by(|a, b| text::natural_order(&a.name, &b.name));
    let inputs = suite.cases.iter().map(Case::path).filter(|path| may_be_foreign(path));
    suite.notes.extend(owner.and_then(|owner| owner.doubt(inputs)));
    Ok(suite)
}

/// As `a.out` may be, which is then no answer to `a.in`.
fn is_compiled(path: &Path) -> bool {
    files::extension_of(path) == "out" && magic::is_native(path)
}

fn cases_by_extension(
    folder: &Path,
    mut paths: Vec<PathBuf>,
    settings: &Arc<CaseSettings>,
    notes: &mut Vec<Finding>,
) -> Vec<Case> {
    let data = folder.join("data");
    let has_data = ["sample", "secret"].iter().any(|part| data.join(part).is_dir());
    let mut apart = answers_kept_apart(&paths);
    let taken: HashSet<_> = apart.values().collect();
    paths.retain(|path| !taken.contains(path));
    let case = |input: PathBuf, answer: Option<PathBuf>| {
        let stem = input.with_extension("");
        let root = if has_data && stem.starts_with(&data) { &data } else { folder };
        let case = Case::new(files::relative_name(&stem, root), CaseFile::OnDisk(input), settings);
        Case { answer: answer.map(CaseFile::OnDisk), ..case }
    };
    let pairs = pair_up(paths, notes).into_iter();
    pairs.map(|pair| case(pair.input.clone(), pair.answer.or(apart.remove(&pair.input)))).collect()
}

/// As `out/1.out` is for `in/1.in`.
fn answers_kept_apart(paths: &[PathBuf]) -> HashMap<PathBuf, PathBuf> {
    let inputs = paths.iter().filter(|path| files::extension_of(path) == "in");
    let answer_of = |input: &PathBuf| {
        let layouts = LAYOUTS.iter().filter(|layout| layout.keeps_answers_apart());
        let mut answers = layouts.flat_map(|layout| layout.answers_of(input));
        Some((input.clone(), answers.find(|answer| files::extension_of(answer) != "in")?))
    };
    inputs.filter_map(answer_of).collect()
}

fn single_case(input: &Path, settings: &Arc<CaseSettings>) -> Case {
    let answers = ["ans", "out"].map(|extension| input.with_extension(extension));
    let answer =
        answers.into_iter().find(|path| path.is_file() && path != input && !is_compiled(path));
    let name = files::name_of(&input.with_extension(""));
    Case {
        answer: answer.map(CaseFile::OnDisk),
        ..Case::new(name, CaseFile::OnDisk(input.into()), settings)
    }
}

fn case_files(
    folder: &Path,
    is_another_problem: fn(&Path) -> bool,
    notes: &mut Vec<Finding>,
) -> Result<Vec<PathBuf>> {
    let is_foreign = |path: &Path| files::is_build_folder(path) || is_another_problem(path);
    let mut paths = Vec::new();
    for entry in
        files::walk(folder, |entry| !entry.file_type().is_dir() || !is_foreign(entry.path()))
    {
        match entry {
            Ok(entry) if entry.file_type().is_dir() => {}
            Ok(entry) if files::is_case_file(entry.path()) || has_a_samples_name(entry.path()) => {
                paths.push(entry.into_path())
            }
            Err(error) if error.depth() == 0 || error.path().is_some_and(files::is_case_file) => {
                return Err(files::walk_error(folder, &error));
            }
            Err(error) if error.path().is_some_and(Path::is_dir) => {
                notes.push(Finding::warning(
                    Check::Data,
                    folder,
                    files::walk_error(folder, &error).to_string(),
                ));
            }
            _ => {}
        }
    }
    Ok(paths)
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    /// Each file holds its own name, unless its content follows a `=`.
    fn read_for(submission: &str, entries: &[&str]) -> (Suite, String) {
        read_wanted(submission, Wanted::All, entries)
    }

    fn read_wanted(submission: &str, wanted: Wanted, entries: &[&str]) -> (Suite, String) {
        let folder = tempfile::tempdir().unwrap();
        for entry in entries {
            let (name, content) = entry.split_once('=').unwrap_or((entry, entry));
            files::place(&folder.path().join(name), content.as_bytes()).unwrap();
        }
        let submission = folder.path().join(submission);
        let suite =
            find_cases(folder.path(), Some(&submission), wanted, &Arc::default(), |_| false)
                .unwrap();
        let content = |file: &CaseFile| text::decode(&file.raw(99).unwrap());
        let cases = suite.cases.iter().map(|case| {
            format!("{}: {}", case.name, case.answer.as_ref().map(content).unwrap_or_default())
        });
        let notes = suite.notes.iter().map(|note| format!("{:?} {note}", note.severity));
        let all = cases.chain(notes).collect::<Vec<_>>().join("; ");
        (suite, all.replace(&format!("{}/", folder.path().display()), ""))
    }

    fn read(entries: &[&str]) -> String {
        read_for("x.cpp", entries).1
    }

    #[test]
    fn each_layout_gives_its_cases() {
        for (entries, cases) in [
            (&["in10", "out10", "in2", "out2", "in3"][..], "in2: out2; in3: ; in10: out10"),
            (&["in1.txt", "ans1.txt"], "in1: ans1.txt"),
            (&["input1.txt", "output1.txt"], "input1: output1.txt"),
            (&["input.txt", "output.txt"], "input: output.txt"),
            (&["y_input0.txt", "y_output0.txt"], "y_input0: y_output0.txt"),
            (&["t/in/a.txt", "t/out/a.txt"], "t/in/a: t/out/a.txt"),
            (&["in/1.in", "out/1.out"], "in/1: out/1.out"),
            (&["input/input00.txt", "output/output00.txt"], "input/input00: output/output00.txt"),
            (&["tests/01", "tests/01.a", "notes/2024"], "tests/01: tests/01.a"),
        ] {
            assert_eq!(read(entries), cases);
        }
    }

    #[test]
    fn in_files_leave_no_room_for_other_layouts() {
        assert_eq!(
            read(&["1.in", "1.out", "in2", "out2", ".cph/.x.cpp_1.prob"]),
            "1: 1.out; Warning in2: samples like this are left out, since there are cases like 1.in"
        );
        assert_eq!(read(&["1.in", "1.out", "input.txt", "output.txt"]), "1: 1.out");
        let added =
            ["data/secret/added/a.in", "data/secret/added/a.ans=", "saved.in", "in1", "out1"];
        assert_eq!(read(&added), "in1: out1; saved: ; secret/added/a: ");
    }

    #[test]
    fn what_is_unclear_or_left_out_is_said() {
        for (entries, said) in [
            (
                &["in1", "out1", "input1", "output1"][..],
                "(in1 with out1, input1 with output1), so none",
            ),
            (&["a_input0", "a_output0", "b_input0", "b_output0"], "several programs (a, b)"),
            (&[".cph/.a.c_1.prob", ".cph/.b.c_2.prob"], "several problems"),
            (&["in1", "ans1", "out1"], "in1: ans1; Warning out1: it differs from ans1"),
            (&["in1", "out1", "out2"], "in1: out1; Warning out2: this answer has no input"),
            (
                &["in1", "out1", "input.txt", "output.txt"],
                "in1: out1; Warning input.txt: it is left out",
            ),
        ] {
            assert!(read(entries).contains(said), "{}", read(entries));
        }
    }

    #[test]
    fn a_compiled_program_is_no_answer() {
        assert_eq!(read(&["a.in", "a.out=\x7fELF", "in1", "out1"]), "a: ; in1: out1");
    }

    #[test]
    fn samples_outside_the_submissions_folder_are_neither_hidden_nor_imposed_in_silence() {
        let of_a = |entries: &[&str]| read_for("a/x.cpp", &[&["a/x.cpp"], entries].concat()).1;
        let scratch = ["a/input.txt", "a/output.txt"];
        let with_scratch = |entries: &[&str]| of_a(&[&scratch, entries].concat());
        let shared = with_scratch(&["tests/in1", "tests/out1"]);
        assert!(shared.starts_with("tests/in1: tests/out1; Warning a/input.txt"), "{shared}");
        assert_eq!(
            with_scratch(&["b/x.cpp", "b/input.txt", "b/output.txt"]),
            "a/input: a/output.txt"
        );
        for folder in ["", "b/", "b/tests/"] {
            let said = with_scratch(&[&format!("{folder}in1"), &format!("{folder}out1")]);
            assert!(said.starts_with(&format!("a/input: a/output.txt; Warning {folder}in1")));
        }
        assert_eq!(of_a(&["test/test.cpp", "test/in1", "test/out1"]), "test/in1: test/out1");
        assert_eq!(of_a(&["x.cpp", "in1", "out1"]), "in1: out1");
        assert_eq!(
            of_a(&["b/b.cpp", "b/t/in1", "b/t/out1"]),
            "b/t/in1: b/t/out1; Warning b/t/in1: these may be the samples of b/b.cpp"
        );
    }

    #[test]
    fn in_files_of_another_problem_are_left_out_only_on_request() {
        let contest = ["a/x.cpp", "b/x.cpp", "a/t/1.in", "a/t/1.out=", "b/t/1.in", "b/t/1.out="];
        let of = |submission, wanted, more: &[&str]| {
            read_wanted(submission, wanted, &[&contest, more].concat()).1
        };
        assert_eq!(of("a/x.cpp", Wanted::All, &[]), "a/t/1: ; b/t/1: ");
        let own = |more: &[&str]| of("a/x.cpp", Wanted::ForSubmission, more);
        let warning = "Warning b: its cases are left out as another problem's";
        assert!(own(&[]).starts_with(&format!("a/t/1: ; {warning};")), "{}", own(&[]));
        let shared = own(&["2.in", "2.out=", "big/3.in", "tests/4.in", "tests/4.out="]);
        assert!(shared.starts_with("2: ; a/t/1: ; big/3: ; tests/4: ; Warning b"), "{shared}");
        let unsolved = own(&["c/1.in"]);
        assert!(unsolved.starts_with(&format!("a/t/1: ; {warning}, and so are those of 1 more")));
        let tiny = of("c/x.cpp", Wanted::ForSubmission, &["c/in1", "c/out1="]);
        assert!(tiny.starts_with("c/in1: ; Warning a: "), "{tiny}");
        let bare = of("c/x.cpp", Wanted::ForSubmission, &["c/x.cpp"]);
        assert!(bare.ends_with("a/t/1.in: these may be the samples of a/x.cpp"), "{bare}");
    }

    #[test]
    fn the_folders_of_one_problem_are_not_taken_for_a_contest() {
        let own = |submission, entries| read_wanted(submission, Wanted::ForSubmission, entries).1;
        let groups = ["src/1.in", "src/1.out=", "subtask1/1.in", "subtask1/1.out=", "hacks/1.in"];
        assert_eq!(own("src/x.py", &groups), "hacks/1: ; src/1: ; subtask1/1: ");
        let apart = ["src/input.txt", "src/output.txt", "in/1.in", "out/1.out="];
        assert_eq!(own("src/x.py", &apart), "in/1: ");
        let generated = ["big.py", "tests/big/1.in", "tests/big/1.out=", "gen/gen.py", "gen/1.in"];
        assert_eq!(own("x.py", &generated), "gen/1: ; tests/big/1: ");
    }

    #[test]
    fn a_folder_of_tests_may_have_one_for_each_problem() {
        let tests = ["tests/a/in1", "tests/a/out1=", "tests/b/in1", "tests/b/out1="];
        for programs in [["a.py", "b.py"], ["a/x.py", "b/x.py"]] {
            let cases = read_for(programs[0], &[&programs[..], &tests].concat()).1;
            assert_eq!(cases, "tests/a/in1: ");
        }
        let unsolved = read_for("a.py", &[&["a.py"][..], &tests].concat()).1;
        assert!(unsolved.starts_with("tests/a/in1: ; Warning tests/b/in1"), "{unsolved}");
        let groups = ["tests/big/in1", "tests/big/out1=", "tests/low/in1", "tests/low/out1="];
        assert_eq!(read_for("low.py", &groups).1, "tests/big/in1: ; tests/low/in1: ");
        let scratch = ["a/input", "a/output=1", "b/x.py", "tests/b/in1", "tests/b/out1"];
        assert_eq!(read_for("a/x.py", &scratch).1, "a/input: 1");
    }

    #[test]
    fn samples_that_give_way_to_the_submissions_own_are_named() {
        for (entries, left_out) in [
            (["src/in1", "src/out1", "tests/in1", "tests/out1"], "tests/in1"),
            (["src/input", "src/output", "tests/input", "tests/expected"], "tests/input"),
            (["src/input", "src/output", "x_input1", "x_output1"], "src/input"),
        ] {
            let said = read_for("src/x.cpp", &entries).1;
            assert!(said.contains(&format!("Warning {left_out}: it is left out")), "{said}");
        }
    }

    #[test]
    fn a_submission_gets_its_own_samples_from_a_contests_folder() {
        assert_eq!(
            read(&["x_input0", "x_output0", "b_input0", "b_output0"]),
            "x_input0: x_output0"
        );
        assert_eq!(
            read_for("a/x.cpp", &["a/in1", "a/out1", "b/b.cpp", "b/in1", "b/out1"]).1,
            "a/in1: a/out1"
        );
        assert!(
            read(&["b.py", "b_input0", "b_output0"]).ends_with("these are the samples of b.py")
        );
        let foreign = r#".cph/.b.c_1.prob={"timeLimit":1,"tests":[]}"#;
        assert_eq!(read_for("x.c", &[foreign]).0.limits.time, None);
        let own = r#".cph/.x_2.cpp_9f.prob={"timeLimit":1500,"memoryLimit":64,"tests":[
        {"input":"1\r\n2","output":"3"},{"input":"","output":""},{"input":"4","output":""}]}"#;
        let (suite, cases) = read_for("x_2.cpp", &[own, ".cph/.x.cpp_1.prob"]);
        assert_eq!(cases, "cph-1: 3\n; cph-3: ");
        assert_eq!(&*suite.cases[0].input.raw(99).unwrap(), b"1\n2\n");
        let limits = (suite.limits.time, suite.limits.memory_mib);
        assert_eq!(limits, (Some(Duration::from_millis(1500)), Some(64)));
    }
}
