//! All the cases of a problem: those that judge submissions, and those that test the jury's programs.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::case::{Case, CaseSettings};
use super::comparison::Comparison;
use super::finding::Finding;
use super::group::Group;
use super::limits::StatedLimits;
use crate::util::{Result, files};

#[derive(Clone, Debug, Default)]
pub(crate) struct Suite {
    /// In the order in which they are run and shown.
    pub(crate) cases: Vec<Case>,
    pub(crate) groups: Option<Group>,
    /// They were saved by an editor, where people also type inputs without answers.
    pub(crate) may_lack_answers: bool,
    /// The one file that holds all the cases, if they are kept so.
    pub(crate) file: Option<PathBuf>,
    /// What that file says of the limits.
    pub(crate) limits: StatedLimits,
    /// What was odd about the files.
    pub(crate) notes: Vec<Finding>,
}

/// An output that the checker must accept, or must reject.
#[derive(Clone, Debug)]
pub(crate) struct ExampleOutput {
    pub(crate) case: Case,
    pub(crate) output: PathBuf,
    pub(crate) kind: ExampleKind,
    /// The validators must accept the case's input.
    pub(crate) has_valid_input: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ExampleKind {
    Valid,
    Invalid,
    /// The checker must fail on it, as on an output that is better than the answer.
    Fatal,
    /// Solvers see it as the right output for a case of the suite.
    Shown,
}

/// A part that could not be read holds its error, which stops only the commands that need it.
#[derive(Debug)]
pub(crate) struct TestData {
    /// `None` if no cases are stored, and the standard suite of the input rules takes their place.
    pub(crate) suite: Option<Result<Suite>>,
    /// Inputs that a validator must reject.
    pub(crate) invalid_inputs: Result<Vec<Case>>,
    /// Inputs that the validators must accept, and on which no submission is judged.
    pub(crate) valid_inputs: Vec<Case>,
    /// Cases whose answers must be rejected.
    pub(crate) invalid_answers: Result<Vec<Case>>,
    pub(crate) example_outputs: Result<Vec<ExampleOutput>>,
    /// For an input that is in no group.
    pub(crate) settings: Arc<CaseSettings>,
    /// By the folder's path under `data/`. A folder that is not listed has its parent's.
    pub(crate) folder_settings: BTreeMap<PathBuf, Result<Arc<CaseSettings>>>,
}

impl Default for TestData {
    fn default() -> Self {
        Self {
            suite: Some(Ok(Suite::default())),
            invalid_inputs: Ok(Vec::new()),
            valid_inputs: Vec::new(),
            invalid_answers: Ok(Vec::new()),
            example_outputs: Ok(Vec::new()),
            settings: Arc::default(),
            folder_settings: BTreeMap::new(),
        }
    }
}

impl TestData {
    /// The stored cases of every kind, as far as they could be read.
    pub(crate) fn cases(&self) -> impl Iterator<Item = &Case> {
        let suite = self.suite.iter().flatten().flat_map(|suite| &suite.cases);
        let examples = self.example_outputs.iter().flatten().map(|example| &example.case);
        let invalid = self.invalid_inputs.iter().chain(&self.invalid_answers).flatten();
        suite.chain(invalid).chain(&self.valid_inputs).chain(examples)
    }

    /// The settings for an input in `folder`, a path under `data/`.
    pub(crate) fn settings_in(&self, folder: &Path) -> Result<Arc<CaseSettings>> {
        match folder.ancestors().find_map(|folder| self.folder_settings.get(folder)) {
            Some(settings) => settings.clone(),
            None => Ok(Arc::clone(&self.settings)),
        }
    }

    pub(crate) fn cases_by_place(&self) -> CasesByPlace<'_> {
        let cases = self.stored_cases().iter();
        CasesByPlace(cases.filter_map(|case| Some((real_place(case.path())?, case))).collect())
    }

    /// The ways in which the secret cases are checked, any of which may be meant for an input that is in
    /// no group. There is at least one.
    pub(crate) fn settings_for_new_inputs(&self) -> Vec<Arc<CaseSettings>> {
        let mut found: Vec<Arc<CaseSettings>> = Vec::new();
        for case in self.stored_cases().iter().filter(|case| !case.name.starts_with("sample/")) {
            if !found.iter().any(|known| known.checks_like(&case.settings)) {
                found.push(Arc::new(CaseSettings {
                    comparison: case.settings.comparison,
                    checker_arguments: case.settings.checker_arguments.clone(),
                    ..(*self.settings).clone()
                }));
            }
        }
        if found.is_empty() { vec![Arc::clone(&self.settings)] } else { found }
    }

    fn stored_cases(&self) -> &[Case] {
        match &self.suite {
            Some(Ok(suite)) => &suite.cases,
            _ => &[],
        }
    }

    /// Changes the comparison of every case and folder.
    pub(crate) fn change_comparison(&mut self, change: impl Fn(Comparison) -> Comparison) {
        let suite = self.suite.iter_mut().flatten().flat_map(|suite| &mut suite.cases);
        let invalid = self.invalid_inputs.iter_mut().chain(&mut self.invalid_answers).flatten();
        let examples = self.example_outputs.iter_mut().flatten().map(|example| &mut example.case);
        let of_cases = suite.chain(invalid).chain(examples).map(|case| &mut case.settings);
        // Neighbouring cases share their settings, and go on doing so.
        let mut previous = Arc::default();
        for settings in
            of_cases.chain(self.folder_settings.values_mut().flatten()).chain([&mut self.settings])
        {
            let changed =
                CaseSettings { comparison: change(settings.comparison), ..(**settings).clone() };
            if *previous != changed {
                previous = Arc::new(changed);
            }
            *settings = Arc::clone(&previous);
        }
    }
}

/// The stored cases, by where their inputs lie.
pub(crate) struct CasesByPlace<'a>(HashMap<PathBuf, &'a Case>);

impl<'a> CasesByPlace<'a> {
    pub(crate) fn get(&self, input: &Path) -> Option<&'a Case> {
        if self.0.is_empty() {
            return None;
        }
        self.0.get(&real_place(input)?).copied()
    }
}

/// The file itself is not followed, since groups share a case by links.
fn real_place(file: &Path) -> Option<PathBuf> {
    Some(files::folder_of(file).canonicalize().ok()?.join(file.file_name()?))
}
