//! Names the modelled mistake that a wrong submission behaves like, if exactly one fits.

use std::time::{Duration, Instant};

use countercase_generator::{Builtin, Seed};

use super::judge::{Entrant, Trial};
use crate::error::Result;
use crate::problem::{Case, Reference};
use crate::report::{Diagnosis, SubmissionReport, Verdict};

/// The time for further runs that tell the remaining suspects apart.
const PATIENCE: Duration = Duration::from_millis(1500);
const FURTHER_INPUTS: u64 = 4000;
const FURTHER_SIZE: u64 = 12;
/// One wrong output is shared by too many mistakes, modelled or not, to prove anything.
const LEAST_WRONG: usize = 3;
const ENOUGH_WRONG: usize = 12;

pub(super) struct Suspects<'a> {
    entrant: &'a Entrant<'a>,
    builtin: &'static dyn Builtin,
    remaining: Vec<usize>,
    wrong_outputs: usize,
}

impl<'a> Suspects<'a> {
    /// `None` unless the problem is judged by a built-in reference.
    pub(super) fn all(entrant: &'a Entrant<'a>) -> Option<Self> {
        let Some(Reference::Builtin(builtin)) = entrant.problem.reference else { return None };
        Some(Self {
            entrant,
            builtin,
            remaining: (0..builtin.mistakes().len()).collect(),
            wrong_outputs: 0,
        })
    }

    pub(super) fn any_left(&self) -> bool {
        !self.remaining.is_empty()
    }

    /// `output` matters only for WA; any other failure matches a model that would crash or hang.
    pub(super) fn observe(&mut self, input: &[u8], verdict: Verdict, output: &[u8]) {
        if !self.any_left() {
            return;
        }
        let shown = match verdict {
            Verdict::Ac => self.builtin.solve(input).ok(),
            Verdict::Wa => Some(String::from_utf8_lossy(output).into_owned()),
            _ => None,
        };
        self.wrong_outputs += usize::from(verdict == Verdict::Wa);
        let builtin = self.builtin;
        self.remaining.retain(|&mistake| {
            builtin.solve_mistaken(mistake, input).is_ok_and(|modelled| {
                modelled.as_deref().map(str::trim) == shown.as_deref().map(str::trim)
            })
        });
    }

    /// Runs the submission on `untried`, and on new inputs that would show a suspect to be innocent.
    pub(super) fn conclude(
        mut self,
        untried: impl Iterator<Item = Vec<u8>>,
    ) -> Result<Option<Diagnosis>> {
        let deadline = Instant::now() + PATIENCE;
        for input in untried {
            if !self.any_left() || deadline.saturating_duration_since(Instant::now()) < PATIENCE / 3
            {
                break;
            }
            self.try_on(&input)?;
        }
        for index in 0..FURTHER_INPUTS {
            let is_settled = self.remaining.len() == 1 && self.wrong_outputs >= ENOUGH_WRONG;
            if !self.any_left() || is_settled || Instant::now() > deadline {
                break;
            }
            let input = self
                .builtin
                .stress_input(Seed::default().named("diagnosis"), index, FURTHER_SIZE)?
                .text
                .into_bytes();
            let mut outputs: Vec<_> = self
                .remaining
                .iter()
                .map(|&mistake| self.builtin.solve_mistaken(mistake, &input))
                .collect();
            outputs.extend(
                (self.wrong_outputs < ENOUGH_WRONG).then(|| self.builtin.solve(&input).map(Some)),
            );
            // A run that a model says would hang could cost the whole time limit.
            if outputs.iter().any(|output| *output != outputs[0]) && !outputs.contains(&Ok(None)) {
                self.try_on(&input)?;
            }
        }
        let (&[only], true) = (&self.remaining[..], self.wrong_outputs >= LEAST_WRONG) else {
            return Ok(None);
        };
        let mistake = &self.builtin.mistakes()[only];
        Ok(Some(Diagnosis { mistake: mistake.name.clone(), behaves_like: mistake.about.clone() }))
    }

    fn try_on(&mut self, input: &[u8]) -> Result<()> {
        let Ok(answer) = self.builtin.solve(input) else { return Ok(()) };
        let trial = Trial {
            input,
            answer: answer.as_bytes(),
            settings: &self.entrant.problem.settings,
            files: None,
        };
        let judged = self.entrant.judge(&trial)?;
        self.observe(input, judged.verdict, &judged.stdout);
        Ok(())
    }
}

pub(super) fn from_grading(
    entrant: &Entrant<'_>,
    cases: &[&Case],
    report: &SubmissionReport,
) -> Result<Option<Diagnosis>> {
    let is_telling =
        report.not_run.is_empty() && report.failures().any(|case| case.verdict == Verdict::Wa);
    let Some(mut suspects) = Suspects::all(entrant).filter(|_| is_telling) else { return Ok(None) };
    let mut judged: Vec<_> = cases.iter().zip(&report.cases).collect();
    // Small failures clear most suspects cheaply.
    judged.sort_by_cached_key(|(case, judged)| (judged.verdict == Verdict::Ac, case.input.size()));
    for (case, judged) in judged {
        let output = judged.failure.as_ref().map(|evidence| evidence.actual.as_bytes());
        if !suspects.any_left() || judged.verdict == Verdict::Wa && output.is_none() {
            return Ok(None);
        }
        suspects.observe(
            &entrant.problem.read_input(case)?,
            judged.verdict,
            output.unwrap_or_default(),
        );
    }
    suspects.conclude(std::iter::empty())
}
