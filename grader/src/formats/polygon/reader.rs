//! Reads a Polygon package into the model.

use std::path::Path;

use super::examples::{checker_tests, validator_tests};
use super::groups::Layout;
use super::programs::Programs;
use super::solutions::read_solutions;
use super::statement::read_statements;
use super::testset::{Test, read_tests, validator_settings};
use super::xml::{Element, XmlFile, parse};
use crate::formats::values::{FileName, Mebibytes, Seconds};
use crate::model::{CaseList, Problem, Requirements, StatedLimits, Suite};
use crate::util::{Error, Result, files, text};

pub(crate) const PROBLEM_FILE: &str = "problem.xml";

pub(crate) fn read(folder: &Path) -> Result<Problem> {
    let path = folder.join(PROBLEM_FILE);
    let source = files::read_text(&path, files::SOURCE_LIMIT)?;
    let (document, file) = (parse(&path, &source)?, XmlFile::new(&path, &source));
    let root = file.root(&document);
    let judging = root.required("judging")?;

    let mut problem = Problem::in_folder(folder);
    let testset = judged_testset(judging, &mut problem)?;
    let programs = Programs::new(root, folder)?;
    problem.programs = programs.of_jury()?;
    problem.solution_files = programs.solution_files(None)?;
    problem.limits.stated = limits(testset)?;
    read_judging(judging, &mut problem)?;

    let tests = read_tests(testset, &programs, &mut problem.notes)?;
    let layout = Layout::new(testset, &tests, problem.scoring.has_percentages, &mut problem.notes)?;
    problem.scoring.is_scored = layout.groups.is_some();
    problem.submissions = read_solutions(&programs, &layout, &mut problem.notes)?;
    problem.data.settings = validator_settings(testset.attribute("name"), None);
    validator_tests(root, &mut problem.data)?;
    problem.data.example_outputs = checker_tests(root, &problem.data.settings);
    add_tests(&mut problem, &tests, layout);
    problem.plan.file.clone_from(&path);

    problem.statements = read_statements(root, &mut problem.notes)?;
    let statement = root.all("statements/statement").into_iter().flat_map(Element::file).collect();
    problem.requirements = Requirements { stored_answers: true, completeness: true, statement };
    Ok(problem)
}

/// Polygon calls the one that decides the verdict `tests`.
fn judged_testset<'a>(judging: Element<'a>, problem: &mut Problem) -> Result<Element<'a>> {
    let mut all = judging.all("testset");
    let Some(index) = all.iter().position(|it| it.attribute("name") == Some("tests")) else {
        return Err(judging.refuse("there is no <testset> with the name `tests`"));
    };
    let judged = all.remove(index);
    for other in all {
        let name = text::line(other.attribute("name").unwrap_or_default());
        problem
            .notes
            .push(other.unsupported(format!("the testset `{name}` is not used; only `tests` is")));
    }
    Ok(judged)
}

fn limits(testset: Element<'_>) -> Result<StatedLimits> {
    let (time, memory) = (testset.required("time-limit")?, testset.required("memory-limit")?);
    let seconds = Seconds::try_from(time.number::<f64>(time.text())? / 1000.0);
    let mib = Mebibytes::try_from(memory.number::<i64>(memory.text())? >> 20);
    Ok(StatedLimits {
        time: Some(seconds.map_err(|_| time.refuse("the limit must be from 1 to 3600000 ms"))?.0),
        memory_mib: Some(
            mib.map_err(|_| memory.refuse("the limit must be from 1 MiB to 1 TiB, in bytes"))?.0,
        ),
        ..StatedLimits::default()
    })
}

fn read_judging(judging: Element<'_>, problem: &mut Problem) -> Result<()> {
    if judging.attribute("run-count").is_some_and(|count| count != "1") {
        return Err(
            judging.refuse("problems that run a solution twice (`run-count`) are not supported")
        );
    }
    let is_interactive = problem.is_interactive();
    let file = |attribute| -> Result<Option<String>> {
        match judging.attribute(attribute) {
            Some(name) if !is_interactive && !matches!(name, "stdin" | "stdout") => Ok(Some(
                FileName::try_from(name.to_owned()).map_err(|cause| judging.refuse(cause))?.0,
            )),
            _ => Ok(None),
        }
    };
    problem.judging.input_file = file("input-file")?;
    problem.judging.output_file = file("output-file")?;
    problem.judging.has_any_line_ends = true;
    problem.judging.interactor_writes_answers = is_interactive;
    problem.scoring.has_percentages = judging.is_set("treat-points-from-checker-as-percent")?;
    Ok(())
}

/// A standard package has only the manual inputs, and its cases exist once they are generated.
fn add_tests(problem: &mut Problem, tests: &[Test<'_>], layout: Layout) {
    let folder = problem.base().to_owned();
    let mut names = vec![String::new(); tests.len()];
    let mut cases = Vec::new();
    for place in &layout.places {
        let case = tests[place.test].case(&place.name, &folder, place.is_copy);
        if !place.is_copy {
            names[place.test].clone_from(&place.name);
            let group = files::folder_of(place.name.as_ref()).to_owned();
            problem.data.folder_settings.insert(group, Ok(case.settings.clone()));
        }
        cases.push(case);
    }
    let listed = tests.iter().zip(names).map(|(test, name)| test.listed(name));
    let list = CaseList { cases: listed.collect(), files: Vec::new(), keeps_shipped: true };

    if let Some(error) = tests.iter().find_map(|test| test.missing_input(&folder)) {
        (problem.data.suite, problem.plan.list) = (Some(Err(error.clone())), Some(Err(error)));
        return;
    }
    let inputs = list.cases.iter().map(|case| &case.input_path);
    let paths = inputs.chain(list.cases.iter().map(|case| &case.answer_path));
    let missing = paths.into_iter().find(|name| !folder.join(name).exists());
    problem.data.suite = Some(match missing {
        Some(name) => {
            let cause =
                format!("{} is missing; `countercase generate` writes the tests", text::line(name));
            Err(Error::bad_file(&folder.join(PROBLEM_FILE), cause))
        }
        None => Ok(Suite { cases, groups: layout.groups, ..Suite::default() }),
    });
    problem.plan.list = Some(Ok(list));
}
