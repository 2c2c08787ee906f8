//! The tests of a testset, as they are listed.

use std::path::Path;
use std::sync::Arc;

use super::programs::Programs;
use super::xml::Element;
use crate::model::{
    Case, CaseFile, CaseSettings, Finding, ListedCase, ListedGenerator, ValidatorArguments,
};
use crate::util::{Error, Result, text};

const ATTRIBUTES: [&str; 7] =
    ["method", "cmd", "from-file", "sample", "group", "points", "description"];

pub(super) struct Test<'a> {
    pub(super) element: Element<'a>,
    /// With as many digits as the last test's.
    pub(super) number: String,
    pub(super) group: Option<&'a str>,
    pub(super) points: f64,
    pub(super) is_sample: bool,
    input: String,
    answer: String,
    generator: Option<ListedGenerator>,
    settings: Arc<CaseSettings>,
}

pub(super) fn read_tests<'a>(
    testset: Element<'a>,
    programs: &Programs<'_>,
    notes: &mut Vec<Finding>,
) -> Result<Vec<Test<'a>>> {
    let elements = testset.all("tests/test");
    if let Some(count) = testset.find("test-count")
        && count.number::<usize>(count.text())? != elements.len()
    {
        return Err(count.refuse(format!(
            "the testset lists {} tests, not {}",
            elements.len(),
            count.text()
        )));
    }
    let width = elements.len().to_string().len().max(2);
    let test = |(number, element): (usize, Element<'a>)| {
        let points: f64 = element.number(element.attribute("points").unwrap_or("0"))?;
        if !(0.0..=1e12).contains(&points) {
            return Err(element.refuse("`points` must be from 0 to 1e12"));
        }
        notes.extend(element.unknown_attributes(&ATTRIBUTES));
        let group = element.attribute("group");
        let input = testset.test_path("input-path-pattern", number)?;
        let answer = testset.test_path("answer-path-pattern", number)?;
        if input == answer {
            return Err(testset.refuse("the inputs and the answers have the same path pattern"));
        }
        Ok(Test {
            element,
            number: format!("{number:0width$}"),
            group,
            points,
            is_sample: element.is_set("sample")?,
            input,
            answer,
            generator: generator(element, programs)?,
            settings: validator_settings(testset.attribute("name"), group),
        })
    };
    (1..).zip(elements).map(test).collect()
}

fn generator(test: Element<'_>, programs: &Programs<'_>) -> Result<Option<ListedGenerator>> {
    if !test.chooses("method", "generated", "manual")? {
        return Ok(None);
    }
    let words = text::command_words(test.required_attribute("cmd")?);
    let mut words = words.ok_or_else(|| test.refuse("a quote in `cmd` is not closed"))?;
    Ok(Some(ListedGenerator {
        program: programs.generator(&words.next().unwrap_or_default(), test)?,
        arguments: words.collect(),
        seed: 0,
        attempts: 1,
        written_file: test.attribute("from-file").map(|name| test.inner_path(name)).transpose()?,
    }))
}

pub(super) fn validator_settings(testset: Option<&str>, group: Option<&str>) -> Arc<CaseSettings> {
    let options = [("--testset", testset), ("--group", group)].into_iter();
    let words = options.filter_map(|(option, value)| Some([option.into(), value?.into()]));
    let for_all = words.flatten().collect();
    let validator_arguments = ValidatorArguments { for_all, ..ValidatorArguments::default() };
    Arc::new(CaseSettings { validator_arguments, ..CaseSettings::default() })
}

impl Test<'_> {
    /// Nothing could make a manual one.
    pub(super) fn missing_input(&self, folder: &Path) -> Option<Error> {
        (self.generator.is_none() && !folder.join(&self.input).exists()).then(|| {
            self.element.refuse(format!("the manual test {} is missing", text::line(&self.input)))
        })
    }

    pub(super) fn case(&self, name: &str, folder: &Path, is_copy: bool) -> Case {
        Case {
            answer: Some(CaseFile::OnDisk(folder.join(&self.answer))),
            is_link: is_copy,
            ..Case::new(name.into(), CaseFile::OnDisk(folder.join(&self.input)), &self.settings)
        }
    }

    pub(super) fn listed(&self, name: String) -> ListedCase {
        ListedCase {
            input_path: self.input.clone(),
            answer_path: self.answer.clone(),
            generator: self.generator.clone(),
            ..ListedCase::new(name, self.element.line())
        }
    }
}
