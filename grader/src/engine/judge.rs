//! Runs one submission on one input, and gives the verdict.

use std::borrow::Cow;
use std::path::Path;
use std::sync::Mutex;
use std::time::Duration;

use countercase_solver::text::crlf_to_lf;

use super::judged::Judged;
use crate::build::{Built, Syntax};
use crate::compare::Mismatch;
use crate::error::{Error, Result};
use crate::files::{self, MIB};
use crate::pool::lock;
use crate::problem::{CaseSettings, Checker, Hearing, Problem, Ruling};
use crate::report::{CaseLimits, Verdict};
use crate::run::{self, Breach, Call, Company, Dialogue, Ending, Limits, Outcome, Slot};
use crate::text;

/// Between these shares of the limit, what else is running could decide the verdict.
const NEAR_FROM: f64 = 0.9;
pub(super) const NEAR_UNTIL: f64 = 1.2;
const SCRATCH_BYTES: u64 = 64 * MIB;
const TASKS: u32 = 256;

/// What runtimes say when they give up on an allocation, before resident memory shows it.
const OUT_OF_MEMORY: [&str; 5] = [
    "OutOfMemoryError",
    "std::bad_alloc",
    "MemoryError",
    "heap out of memory",
    "memory allocation of",
];

pub(super) struct Entrant<'a> {
    pub(super) problem: &'a Problem,
    pub(super) built: &'a Built,
    pub(super) limits: CaseLimits,
    /// A run is stopped at this many times the limit.
    overshoot: f64,
    has_timed_out_alone: Mutex<bool>,
}

pub(super) struct Trial<'a> {
    pub(super) input: &'a [u8],
    pub(super) answer: &'a [u8],
    pub(super) settings: &'a CaseSettings,
    pub(super) files: Option<&'a Path>,
}

impl<'a> Entrant<'a> {
    pub(super) fn new(
        problem: &'a Problem,
        built: &'a Built,
        time_limit: Duration,
        overshoot: f64,
    ) -> Self {
        let limits = problem.limits.for_submission(time_limit, built.syntax);
        Self {
            problem,
            built,
            limits,
            overshoot: overshoot.max(NEAR_UNTIL),
            has_timed_out_alone: Mutex::new(false),
        }
    }

    pub(super) fn judge(&self, trial: &Trial<'_>) -> Result<Judged> {
        let judged = self.attempt(trial, Company::Shared)?;
        let Outcome { cpu, wall, breach, .. } = judged.outcome;
        let share = cpu.div_duration_f64(self.limits.time);
        if rayon::current_num_threads() == 1
            || !matches!(judged.verdict, Verdict::Ac | Verdict::Tle)
        {
            return Ok(judged);
        }
        // One that sleeps would sleep alone too; one that was kept from the processor might not.
        let was_starved =
            breach == Some(Breach::Wall) && cpu * 100 > wall && cpu > Duration::from_millis(100);
        if breach.is_none() && (NEAR_FROM..=NEAR_UNTIL).contains(&share) {
            return self.alone(trial);
        }
        // Sharing a core can halve a program's speed, so even a clear timeout is confirmed, once.
        let confirms = share > NEAR_UNTIL || breach == Some(Breach::Cpu);
        if confirms || was_starved {
            let mut is_confirmed = lock(&self.has_timed_out_alone);
            if !*is_confirmed {
                let again = self.alone(trial)?;
                *is_confirmed =
                    again.verdict == Verdict::Tle && (confirms || again.outcome.cpu < cpu * 2);
                return Ok(again);
            }
        }
        Ok(judged)
    }

    /// Runs it while nothing else does.
    pub(super) fn alone(&self, trial: &Trial<'_>) -> Result<Judged> {
        Ok(Judged { rerun_alone: true, ..self.attempt(trial, Company::Alone)? })
    }

    fn attempt(&self, trial: &Trial<'_>, company: Company) -> Result<Judged> {
        let mut call =
            Call { company, ..Call::new(self.run_limits()) }.with(&trial.settings.arguments);
        if self.problem.input_file.is_some() {
            call.limits.scratch_bytes += trial.input.len() as u64;
        }
        let problem = self.problem;
        let mut hearing = match problem
            .interactor
            .as_ref()
            .or(problem.checkers.first().filter(|_| problem.passes() > 1))
        {
            Some(checker) => Some(checker.open(trial.answer, &trial.settings.checker_arguments)?),
            None => None,
        };
        let mut input = Cow::Borrowed(trial.input);
        let mut slowest: Option<Outcome> = None;
        for _ in 0..problem.passes() {
            let (mut judged, next_pass) =
                self.pass(&Trial { input: &input, ..*trial }, &call, hearing.as_mut())?;
            if let Some(earlier) = slowest.filter(|earlier| earlier.cpu > judged.outcome.cpu) {
                (judged.outcome.cpu, judged.outcome.wall) = (earlier.cpu, earlier.wall);
            }
            let Some(next) = next_pass else { return Ok(judged) };
            (input, slowest) = (next.into(), Some(judged.outcome));
        }
        let culprit = problem.interactor.iter().chain(&problem.checkers).next();
        let excess =
            format!("asked for more than {}", text::count(problem.passes() as usize, "run"));
        Err(culprit.map_or(Error::Judge(excess.clone()), |checker| checker.part.fault(&excess)))
    }

    /// One run, and the input of the next pass if the checker wants one.
    fn pass(
        &self,
        trial: &Trial<'_>,
        call: &Call,
        hearing: Option<&mut Hearing<'_>>,
    ) -> Result<(Judged, Option<Vec<u8>>)> {
        let mut slot = self.furnished_slot(trial)?;
        let (mut judged, ruling) = match hearing {
            Some(hearing) if self.problem.interactor.is_some() => {
                self.converse(&mut slot, trial, call, hearing)?
            }
            hearing => {
                let run = slot.run(call, trial.input)?;
                drop(slot);
                let mut judged = self.by_its_end(run.outcome, run.stdout);
                let ruling = match hearing {
                    _ if judged.verdict != Verdict::Ac => None,
                    Some(hearing) => Some(hearing.check(trial.input, &judged.stdout)?),
                    None => {
                        let ruling;
                        (ruling, judged.mismatch) = check(self.problem, trial, &judged.stdout)?;
                        Some(ruling)
                    }
                };
                (judged, ruling)
            }
        };
        let mut next_pass = None;
        if let Some(ruling) = ruling {
            judged.verdict = if ruling.accepted { Verdict::Ac } else { Verdict::Wa };
            (judged.message, judged.points, next_pass) =
                (ruling.message, ruling.points, ruling.next_pass);
        }
        let wants_file =
            self.built.traits.input_file.as_ref().filter(|_| self.problem.input_file.is_none());
        if let (Some(name), Some(message), Verdict::Wa | Verdict::Re) =
            (wants_file, &mut judged.message, judged.verdict)
        {
            message.push_str(&format!(
                "; if it reads {name}, pass --input-file {}",
                text::shell_word(name.as_bytes())
            ));
        }
        Ok((judged, next_pass))
    }

    /// The first failure wins: a rejection hides the crash or hang that it causes.
    fn converse(
        &self,
        slot: &mut Slot<'_>,
        trial: &Trial<'_>,
        call: &Call,
        hearing: &mut Hearing<'_>,
    ) -> Result<(Judged, Option<Ruling>)> {
        let mut its_call = hearing.call(trial.input)?;
        its_call.limits.wall += call.limits.wall;
        let accepting = hearing.accepting_code();
        let Dialogue { submission, interactor, interactor_ended_first } =
            run::converse(slot, call, &mut hearing.slot, &its_call, accepting)?;
        let judged = self.by_its_end(submission, Vec::new());
        let mut ruling = hearing.ruling(&interactor)?;
        if judged.verdict != Verdict::Ac && (ruling.accepted || !interactor_ended_first) {
            return Ok((judged, None));
        }
        if ruling.accepted && !self.problem.checkers.is_empty() {
            ruling = by_checkers(&self.problem.checkers, trial, &hearing.transcript()?)?;
        }
        Ok((judged, Some(ruling)))
    }

    fn furnished_slot(&self, trial: &Trial<'_>) -> Result<Slot<'a>> {
        let slot = self.built.program.slot()?;
        for folder in self.built.traits.included.as_deref().into_iter().chain(trial.files) {
            files::copy_folder(folder, slot.folder())?;
        }
        if let Some(name) = &self.problem.input_file {
            files::place(&slot.folder().join(&name.0), trial.input)?;
        }
        if let Some(link) =
            self.problem.output_file.as_ref().map(|name| slot.folder().join(&name.0))
        {
            files::create_folder(files::folder_of(&link))?;
            std::os::unix::fs::symlink("/dev/stdout", &link)
                .map_err(|error| Error::writing(&link, &error))?;
        }
        Ok(slot)
    }

    fn run_limits(&self) -> Limits {
        let CaseLimits { time, memory_mib, output_mib } = self.limits;
        Limits {
            cpu: time.mul_f64(self.overshoot),
            wall: time.mul_f64(self.overshoot.max(2.0)) + Duration::from_secs(1),
            memory_mib,
            output_bytes: output_mib * MIB,
            scratch_bytes: SCRATCH_BYTES,
            tasks: TASKS,
        }
    }

    /// The verdict by how the run ended; AC if only its output is left to judge.
    fn by_its_end(&self, outcome: Outcome, stdout: Vec<u8>) -> Judged {
        let stated = Limits { cpu: self.limits.time, ..self.run_limits() };
        let has_crashed = outcome.ending != Ending::Exited(0);
        let ran_out = || {
            OUT_OF_MEMORY
                .into_iter()
                .find(|sign| memchr::memmem::find(&outcome.stderr_end, sign.as_bytes()).is_some())
        };
        let (verdict, message) = match outcome.breach {
            Some(Breach::Memory) => (Verdict::Mle, outcome.describe(&stated)),
            Some(Breach::Output) => (Verdict::Ole, outcome.describe(&stated)),
            Some(Breach::Cpu | Breach::Wall) => (Verdict::Tle, outcome.describe(&stated)),
            Some(Breach::Scratch | Breach::Tasks | Breach::Cancelled) => {
                (Verdict::Re, outcome.describe(&stated))
            }
            None if outcome.cpu > stated.cpu => {
                let over = text::time(outcome.cpu - stated.cpu);
                (
                    Verdict::Tle,
                    format!(
                        "took {} of CPU time, {over} over the limit of {}",
                        text::time(outcome.cpu),
                        text::time(stated.cpu)
                    ),
                )
            }
            None if has_crashed && let Some(sign) = ran_out() => (
                Verdict::Mle,
                format!("ran out of memory ({sign}) under a limit of {} MiB", stated.memory_mib),
            ),
            None if has_crashed => (
                Verdict::Re,
                format!("{}{}", outcome.describe(&stated), self.confinement_hint(&outcome)),
            ),
            None => (Verdict::Ac, String::new()),
        };
        let message = Some(message).filter(|message| !message.is_empty());
        Judged {
            verdict,
            outcome,
            message,
            stdout,
            points: None,
            mismatch: None,
            rerun_alone: false,
        }
    }

    fn confinement_hint(&self, outcome: &Outcome) -> &'static str {
        let stderr = outcome.stderr();
        let was_denied =
            ["Permission denied", "EACCES", "No module named", "Cannot find module", ": not found"]
                .iter()
                .any(|sign| stderr.contains(sign));
        let lacks_class = self.built.syntax == Syntax::Java
            && stderr.contains("Could not find or load main class");
        match self.problem.context().settings.sandbox {
            crate::context::Sandbox::Off => "",
            _ if lacks_class => "; name the folder of its classes with -cp",
            _ if was_denied => "; it is confined, and --allow-read PATH lets it read more",
            _ => "",
        }
    }
}

/// Judges an output by the problem's checkers, or else by the default comparison.
pub(super) fn check(
    problem: &Problem,
    trial: &Trial<'_>,
    output: &[u8],
) -> Result<(Ruling, Option<Mismatch>)> {
    if problem.checkers.is_empty() {
        let mismatch = trial.settings.comparison.mismatch(trial.answer, output);
        let message = mismatch.as_ref().map(|mismatch| mismatch.message.clone());
        return Ok((
            Ruling { accepted: mismatch.is_none(), message, ..Ruling::default() },
            mismatch,
        ));
    }
    // Checkers are written for LF, and the default comparison takes CR for whitespace too.
    let output = if problem.raw { output.into() } else { crlf_to_lf(output) };
    Ok((by_checkers(&problem.checkers, trial, &output)?, None))
}

fn by_checkers(checkers: &[Checker], trial: &Trial<'_>, output: &[u8]) -> Result<Ruling> {
    let mut ruling = Ruling::default();
    for checker in checkers {
        let earlier_points = ruling.points;
        ruling = checker
            .open(trial.answer, &trial.settings.checker_arguments)?
            .check(trial.input, output)?;
        if !ruling.accepted {
            ruling.message.get_or_insert_with(|| "the checker rejects the output".into());
            break;
        }
        ruling.points = ruling.points.or(earlier_points);
    }
    Ok(ruling)
}
