//! The tests of the validator and of the checker.

use std::sync::Arc;

use super::testset::validator_settings;
use super::xml::Element;
use crate::model::{Case, CaseFile, CaseSettings, ExampleKind, ExampleOutput, TestData};
use crate::util::{Result, text};

pub(super) fn validator_tests(root: Element<'_>, data: &mut TestData) -> Result<()> {
    let mut invalid = Vec::new();
    let paths = ["assets/validators/validator/testset", "assets/validator/testset"];
    for testset in paths.into_iter().filter_map(|path| root.find(path)) {
        for (number, test) in (1..).zip(testset.all("tests/test")) {
            let (folder, cases) = match test.required_attribute("verdict")? {
                "valid" => ("valid_input", &mut data.valid_inputs),
                "invalid" => ("invalid_input", &mut invalid),
                other => return Err(unknown_verdict(test, other)),
            };
            let input = test.in_package(&testset.test_path("input-path-pattern", number)?);
            let settings = validator_settings(test.attribute("testset"), test.attribute("group"));
            cases.push(Case::new(
                format!("{folder}/{number:02}"),
                CaseFile::OnDisk(input),
                &settings,
            ));
        }
    }
    data.invalid_inputs = Ok(invalid);
    Ok(())
}

pub(super) fn checker_tests(
    root: Element<'_>,
    settings: &Arc<CaseSettings>,
) -> Result<Vec<ExampleOutput>> {
    let Some(testset) = root.find("assets/checker/testset") else { return Ok(Vec::new()) };
    let example = |(number, test): (usize, Element<'_>)| {
        let kind = match test.required_attribute("verdict")? {
            "ok" => ExampleKind::Valid,
            "wrong-answer" | "presentation-error" => ExampleKind::Invalid,
            "crashed" => ExampleKind::Fatal,
            other => return Err(unknown_verdict(test, other)),
        };
        let file = |tag| testset.test_path(tag, number).map(|name| test.in_package(&name));
        let input = CaseFile::OnDisk(file("input-path-pattern")?);
        let case = Case {
            answer: Some(CaseFile::OnDisk(file("answer-path-pattern")?)),
            ..Case::new(format!("checker-tests/{number:02}"), input, settings)
        };
        Ok(ExampleOutput {
            case,
            output: file("output-path-pattern")?,
            kind,
            has_valid_input: false,
        })
    };
    (1..).zip(testset.all("tests/test")).map(example).collect()
}

fn unknown_verdict(test: Element<'_>, verdict: &str) -> crate::util::Error {
    test.refuse(format!("the verdict `{}` is unknown", text::line(verdict)))
}
