//! An input before and after it is tried.

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use crate::judge::{Answer, GeneratedInput, TestInput, TestResult};
use crate::model::{Case, CaseSettings, TestData};

/// An input to try.
pub(super) struct Candidate<'a> {
    pub(super) input: GeneratedInput,
    /// The stored case that it is.
    pub(super) case: Option<&'a Case>,
    pub(super) conditions: Conditions,
    pub(super) position: u64,
    pub(super) answer_from: AnswerSource,
}

impl Candidate<'_> {
    pub(super) fn without_deadline(&self) -> Self {
        let answer_from = match self.answer_from {
            AnswerSource::Reference(limit) => {
                AnswerSource::Reference(ReferenceLimit::of(limit.cpu))
            }
            other => other,
        };
        let (input, conditions) = (self.input.clone(), self.conditions.clone());
        Self { input, conditions, answer_from, ..*self }
    }
}

#[derive(Clone, Copy)]
pub(super) enum AnswerSource {
    Stored,
    Reference(ReferenceLimit),
    /// The input is beyond the reference.
    Nowhere,
}

/// How long the reference may take.
#[derive(Clone, Copy)]
pub(super) struct ReferenceLimit {
    pub(super) cpu: Duration,
    /// When the search is to end. A run that is under way then gets less than one time limit more.
    pub(super) deadline: Option<Instant>,
}

impl ReferenceLimit {
    pub(super) fn of(cpu: Duration) -> Self {
        Self { cpu, deadline: None }
    }
}

/// How an input is run and checked.
#[derive(Clone)]
pub(super) struct Conditions {
    /// Never empty. An input that is in no group fails only if it does under every group's settings.
    pub(super) all_settings: Arc<[Arc<CaseSettings>]>,
    pub(super) files: Option<Box<Path>>,
    /// They are those of a stored case, and so of one group.
    pub(super) is_of_case: bool,
}

impl Conditions {
    pub(super) fn of_case(case: &Case) -> Self {
        Self {
            all_settings: [Arc::clone(&case.settings)].into(),
            files: case.files.clone(),
            is_of_case: true,
        }
    }

    pub(super) fn for_new_inputs(data: &TestData) -> Self {
        Self { all_settings: data.settings_for_new_inputs().into(), files: None, is_of_case: false }
    }

    /// All the settings agree in what they give the validators and the programs.
    pub(super) fn settings(&self) -> &CaseSettings {
        &self.all_settings[0]
    }
}

/// What is known of an input's answer.
#[derive(Clone)]
pub(super) enum Expected {
    Known(Vec<u8>),
    NoReference,
    NotAsked,
    /// The reference was asked, and ran out of time or memory.
    TooSlow,
}

impl Expected {
    pub(super) fn bytes(&self) -> Option<&[u8]> {
        match self {
            Self::Known(bytes) => Some(bytes),
            _ => None,
        }
    }

    pub(super) fn as_answer(&self) -> Answer<'_> {
        match self {
            Self::Known(bytes) => Answer::Known(bytes),
            Self::NoReference => Answer::OwnOutput,
            Self::NotAsked | Self::TooSlow => Answer::Unchecked,
        }
    }
}

/// A candidate that the submission has run on.
#[derive(Clone)]
pub(super) struct TestedInput {
    pub(super) input: GeneratedInput,
    pub(super) position: u64,
    pub(super) expected: Expected,
    /// The name of the stored case whose answer that is.
    pub(super) answered_case: Option<String>,
    pub(super) conditions: Conditions,
    pub(super) result: TestResult,
}

impl TestedInput {
    pub(super) fn test_input(&self) -> TestInput<'_> {
        TestInput {
            input: &self.input.bytes,
            answer: self.expected.as_answer(),
            settings: self.conditions.settings(),
            files: self.conditions.files.as_deref(),
        }
    }

    pub(super) fn cpu(&self) -> Duration {
        self.result.outcome.cpu
    }
}
