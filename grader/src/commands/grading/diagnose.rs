//! Names the modelled mistake that a wrong submission behaves like, if exactly one fits.

use std::time::{Duration, Instant};

use countercase_generator::{Builtin, Seed};

use crate::judge::{Answer, Reference, SubmissionRunner, TestInput};
use crate::model::{Case, Diagnosis, SubmissionReport, Verdict};
use crate::util::Result;

/// The time for further runs that tell the remaining suspects apart.
const TIME_BUDGET: Duration = Duration::from_millis(1500);
const FURTHER_INPUTS: u64 = 4000;
const FURTHER_SIZE: u64 = 12;

/// One wrong output is shared by too many mistakes, modelled or not, to prove anything.
const MIN_WRONG_OUTPUTS: usize = 3;
const ENOUGH_WRONG_OUTPUTS: usize = 12;

/// The mistakes that agree with every run seen so far.
pub(crate) struct Suspects<'a> {
    runner: &'a SubmissionRunner<'a>,
    models: &'static dyn Builtin,
    remaining: Vec<usize>,
    wrong_outputs: usize,
}

impl<'a> Suspects<'a> {
    /// `None` unless the answers come from the solver that the models vary.
    pub(crate) fn all(runner: &'a SubmissionRunner<'a>) -> Option<Self> {
        let Some(Reference::InProcess(models)) = runner.judge.reference else { return None };
        Some(Self {
            runner,
            models,
            remaining: (0..models.mistakes().len()).collect(),
            wrong_outputs: 0,
        })
    }

    pub(crate) fn any_left(&self) -> bool {
        !self.remaining.is_empty()
    }

    /// `output` matters only for WA; any other failure matches a model that would crash or hang.
    pub(crate) fn observe(&mut self, input: &[u8], verdict: Verdict, output: &[u8]) {
        if !self.any_left() {
            return;
        }
        let printed = match verdict {
            Verdict::Ac => self.models.solve(input).ok(),
            Verdict::Wa => Some(String::from_utf8_lossy(output).into_owned()),
            _ => None,
        };
        self.wrong_outputs += usize::from(verdict == Verdict::Wa);
        self.remaining.retain(|&mistake| {
            let modelled = self.models.solve_mistaken(mistake, input);
            modelled.is_ok_and(|modelled| {
                modelled.as_deref().map(str::trim) == printed.as_deref().map(str::trim)
            })
        });
    }

    /// Runs the submission on `untried`, and on new inputs that would rule a suspect out.
    pub(crate) fn conclude(
        mut self,
        untried: impl Iterator<Item = Vec<u8>>,
    ) -> Result<Option<Diagnosis>> {
        let started = Instant::now();
        for input in untried {
            if !self.any_left() || started.elapsed() > TIME_BUDGET * 2 / 3 {
                break;
            }
            self.run_on(&input)?;
        }
        let seed = Seed::default().named("diagnosis");
        for index in 0..FURTHER_INPUTS {
            let is_settled =
                self.remaining.len() == 1 && self.wrong_outputs >= ENOUGH_WRONG_OUTPUTS;
            if !self.any_left() || is_settled || started.elapsed() > TIME_BUDGET {
                break;
            }
            let input = self.models.stress_input(seed, index, FURTHER_SIZE)?.text.into_bytes();
            if self.is_worth_running(&input) {
                self.run_on(&input)?;
            }
        }
        Ok(match self.remaining[..] {
            [only] if self.wrong_outputs >= MIN_WRONG_OUTPUTS => {
                let mistake = &self.models.mistakes()[only];
                Some(Diagnosis {
                    mistake: mistake.name.clone(),
                    behaves_like: mistake.about.clone(),
                })
            }
            _ => None,
        })
    }

    /// Whether the suspects disagree on it, with each other or, while that counts, with the truth.
    fn is_worth_running(&self, input: &[u8]) -> bool {
        let mut outputs: Vec<_> = self
            .remaining
            .iter()
            .map(|&mistake| self.models.solve_mistaken(mistake, input))
            .collect();
        if self.wrong_outputs < ENOUGH_WRONG_OUTPUTS {
            outputs.push(self.models.solve(input).map(Some));
        }
        // A run that a model says would hang could cost the whole time limit.
        outputs.iter().any(|output| *output != outputs[0]) && !outputs.contains(&Ok(None))
    }

    fn run_on(&mut self, input: &[u8]) -> Result<()> {
        let Ok(answer) = self.models.solve(input) else { return Ok(()) };
        let settings = &self.runner.judge.problem.data.settings;
        let result = self.runner.test(&TestInput {
            input,
            answer: Answer::Known(answer.as_bytes()),
            settings,
            files: None,
        })?;
        self.observe(input, result.verdict, &result.stdout);
        Ok(())
    }
}

/// For a submission that has been graded on all of `cases`.
pub(crate) fn diagnose_graded(
    runner: &SubmissionRunner<'_>,
    cases: &[&Case],
    report: &SubmissionReport,
) -> Result<Option<Diagnosis>> {
    if !report.not_run.is_empty() || report.failures().all(|case| case.verdict != Verdict::Wa) {
        return Ok(None);
    }
    let Some(mut suspects) = Suspects::all(runner) else { return Ok(None) };
    let mut results: Vec<_> = cases.iter().zip(&report.cases).collect();
    // Small failures clear most suspects cheaply.
    results.sort_by_cached_key(|(case, result)| (result.verdict == Verdict::Ac, case.input.size()));
    for (case, result) in results {
        let output = result.failure.as_ref().map(|details| details.actual.as_bytes());
        if !suspects.any_left() || result.verdict == Verdict::Wa && output.is_none() {
            return Ok(None);
        }
        suspects.observe(
            &runner.judge.reader.input(case)?,
            result.verdict,
            output.unwrap_or_default(),
        );
    }
    suspects.conclude(std::iter::empty())
}
