//! Tries the mutants of one program on the stored cases: only on those that they could fail, the
//! likeliest first, and each until it is caught.

use std::cmp::Reverse;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock};
use std::time::{Duration, Instant};

use countercase_generator::Reach;

use crate::commands::stress::has_passed;
use crate::judge::{Judge, MutatedProgram, Probe, TestInput};
use crate::model::{Case, CaseData, Event, Verdict, Witness};
use crate::util::{Error, Result, pool, text};

/// Every mutant gets this many runs before any gets more. Each round has four times as many.
const FIRST_RUNS: usize = 4;
/// A run counts as this much longer than it was, so that noise does not decide the order of quick ones.
const LEAST_COST: Duration = Duration::from_millis(10);
/// The right program gets one part in this many of the time, to show how long each case takes.
const PROBING_PART: u32 = 4;
/// On a case of up to this length, a mutant gets no more than its tight time limit.
pub(super) const SHORT_BYTES: u64 = 2 << 10;
/// A short case is preferred by this factor, since a mutant that hangs costs little there.
const SHORT_BONUS: f64 = 16.0;
/// A longer case is read again for each run.
const KEPT_BYTES: u64 = 64 << 10;

pub(crate) struct Study<'a> {
    pub(crate) program: MutatedProgram<'a>,
    /// The smallest first.
    cases: Vec<StudiedCase<'a>>,
    /// One for each mutant.
    pub(crate) fates: Vec<Mutex<Fate>>,
    /// Whether any input, stored or new, has come to each mutant.
    pub(super) is_run: Vec<AtomicBool>,
}

#[derive(Default)]
pub(crate) struct Fate {
    pub(crate) caught_by: Option<String>,
    /// It was caught by its tight time limit.
    pub(super) is_cut_short: bool,
    /// The places of the cases that may yet catch it.
    pub(super) untried: Vec<usize>,
    pub(super) witness: Option<Witness>,
    /// There was no time to show that its own build passes every case.
    pub(super) is_unproved: bool,
}

struct StudiedCase<'a> {
    case: &'a Case,
    bytes: u64,
    probed: OnceLock<Result<Probed>>,
}

struct Probed {
    /// `None` if the right program does not pass the case.
    probe: Option<Probe>,
    data: Option<CaseData<'static>>,
}

/// How well a case has done so far.
#[derive(Clone, Copy, Default)]
struct Record {
    runs: u64,
    catches: u64,
}

/// One mutant's runs in a round.
struct Turn {
    passed: Vec<usize>,
    caught_by: Option<usize>,
}

impl<'a> Study<'a> {
    /// The `cases` must come smallest first.
    pub(super) fn new(program: MutatedProgram<'a>, cases: &[&'a Case]) -> Result<Self> {
        let studied = |&case: &&'a Case| StudiedCase {
            case,
            bytes: case.input.size(),
            probed: OnceLock::new(),
        };
        let fate = |_| Mutex::new(Fate { untried: (0..cases.len()).collect(), ..Fate::default() });
        let study = Self {
            cases: cases.iter().map(studied).collect(),
            fates: program.mutants.iter().map(fate).collect(),
            is_run: program.mutants.iter().map(|_| false.into()).collect(),
            program,
        };
        // So that compiling takes none of the time. A mutant in code that seems never to run can wait.
        pool::map(0..cases.len().min(FIRST_RUNS), |case| study.probed(case).map(drop))?;
        let is_run = |mutant: &usize| study.is_run[*mutant].load(Relaxed);
        pool::map((0..study.fates.len()).filter(is_run), |it| {
            study.program.build_of(it).map(drop)
        })?;
        Ok(study)
    }

    fn judge(&self) -> &'a Judge {
        self.program.original.judge
    }

    /// For any input.
    pub(super) fn probe(&self, test: &TestInput<'_>) -> Result<Option<Probe>> {
        let probe = self.program.probe(test)?;
        for (reach, is_run) in probe.iter().flat_map(|it| &it.reach).zip(&self.is_run) {
            is_run.fetch_or(*reach != Reach::Missed, Relaxed);
        }
        Ok(probe)
    }

    fn probed(&self, place: usize) -> Result<&Probed> {
        let StudiedCase { case, bytes, probed } = &self.cases[place];
        let probe = || {
            let data = self.judge().case_data(case)?;
            let probe = self
                .probe(&TestInput::of_case(case, &data))
                .map_err(|it| it.in_file(case.path()))?;
            Ok(Probed {
                probe,
                data: (*bytes <= KEPT_BYTES || case.answer.is_none()).then(|| data.into_owned()),
            })
        };
        probed.get_or_init(probe).as_ref().map_err(Error::clone)
    }

    fn with_test<T>(
        &self,
        place: usize,
        work: impl FnOnce(&TestInput<'_>) -> Result<T>,
    ) -> Result<T> {
        let StudiedCase { case, probed, .. } = &self.cases[place];
        let data = match probed.get() {
            Some(Ok(Probed { data: Some(data), .. })) => data,
            _ => &self.judge().case_data(case)?,
        };
        work(&TestInput::of_case(case, data))
    }

    /// Whether the mutant could fail the input of `probe`. A run may enter a function and come to none
    /// of its switches, so one with a build of its own is tried everywhere once that function has run.
    pub(super) fn is_affected(&self, mutant: usize, probe: &Probe) -> bool {
        probe.reach[mutant] == Reach::Affected
            || !self.program.mutants[mutant].is_switchable() && self.is_run[mutant].load(Relaxed)
    }

    /// `None` if the case need not be run.
    fn verdict_on(&self, mutant: usize, place: usize) -> Result<Option<Verdict>> {
        let probe = self.probed(place)?.probe.as_ref();
        let Some(probe) = probe.filter(|probe| self.is_affected(mutant, probe)) else {
            return Ok(None);
        };
        // On a long case, a mutant that is slow is likelier than one that hangs.
        let is_short = self.cases[place].bytes <= SHORT_BYTES;
        self.with_test(place, |test| match is_short {
            true => self.program.verdict(mutant, test, probe.patience).map(Some),
            false => self.program.patient_verdict(mutant, test, probe).map(Some),
        })
    }

    /// Goes on with the `mutants` until each is caught or has passed all the cases, or the time is up.
    pub(super) fn try_cases(&self, mutants: &[usize], deadline: Option<Instant>) -> Result<()> {
        let label = format!("mutants of {}", self.program.invocation.name);
        let events = self.judge().events();
        events.emit(&Event::StepsStarted { label: &label, steps: mutants.len() })?;
        let (mut open, mut records) = (mutants.to_vec(), vec![Record::default(); self.cases.len()]);
        let mut most_runs = FIRST_RUNS;
        if !mutants.is_empty() {
            self.probe_cases(deadline)?;
        }
        while !open.is_empty() && !has_passed(deadline) {
            let ranks = self.ranks(&records);
            // A small case is worth a try for any mutant, and then the size is what counts for some.
            let turn = |mutant: usize| {
                let mut order = pool::lock(&self.fates[mutant]).untried.clone();
                if self.program.mutants[mutant].kind.needs_size() && most_runs > FIRST_RUNS {
                    order.sort_by_key(|&place| Reverse(place));
                } else {
                    order.sort_by_key(|&place| ranks[place]);
                }
                Ok((mutant, self.take_turn(mutant, &order, most_runs, deadline)?))
            };
            pool::for_each(std::mem::take(&mut open).into_iter(), turn, |(mutant, turn)| {
                turn.passed
                    .iter()
                    .chain(&turn.caught_by)
                    .for_each(|&place| records[place].runs += 1);
                turn.caught_by.inspect(|&place| records[place].catches += 1);
                if pool::lock(&self.fates[mutant]).untried.is_empty() {
                    return events.emit(&Event::Advanced);
                }
                open.push(mutant);
                Ok(())
            })?;
            most_runs = most_runs.saturating_mul(4);
        }
        Ok(())
    }

    /// The smallest first, while there is time.
    fn probe_cases(&self, deadline: Option<Instant>) -> Result<()> {
        let now = Instant::now();
        let end = deadline.map(|end| now + end.saturating_duration_since(now) / PROBING_PART);
        let in_time = (0..self.cases.len()).take_while(|_| !has_passed(end));
        pool::for_each(in_time, |place| self.probed(place).map(drop), Ok)
    }

    /// Each case's place in the order of catches to be expected for the time spent. Of two alike, the
    /// longer comes first. Those whose time is unknown come last, and the shortest of them first.
    fn ranks(&self, records: &[Record]) -> Vec<usize> {
        let cpu_of =
            |case: &StudiedCase<'_>| Some(case.probed.get()?.as_ref().ok()?.probe.as_ref()?.cpu);
        let unit = self.cases.iter().filter_map(cpu_of).min().unwrap_or_default() * 2 + LEAST_COST;
        let promise = |place: usize| {
            let Record { runs, catches } = records[place];
            let Some(cpu) = cpu_of(&self.cases[place]) else { return -(place as f64) };
            let bonus = if self.cases[place].bytes <= SHORT_BYTES { SHORT_BONUS } else { 1.0 };
            bonus * (catches + 1) as f64
                / (runs + 2) as f64
                / (1.0 + cpu.div_duration_f64(unit).floor())
        };
        let mut order: Vec<_> = (0..records.len()).collect();
        order.sort_by(|&a, &b| promise(b).total_cmp(&promise(a)).then(b.cmp(&a)));
        let mut ranks = vec![0; order.len()];
        order.into_iter().enumerate().for_each(|(rank, place)| ranks[place] = rank);
        ranks
    }

    fn take_turn(
        &self,
        mutant: usize,
        order: &[usize],
        most_runs: usize,
        deadline: Option<Instant>,
    ) -> Result<Turn> {
        let (mut turn, mut rest) = (Turn { passed: Vec::new(), caught_by: None }, order.iter());
        let mut is_cut_short = false;
        while turn.passed.len() < most_runs
            && turn.caught_by.is_none()
            && !has_passed(deadline)
            && let Some(&place) = rest.next()
        {
            match self.verdict_on(mutant, place)? {
                Some(Verdict::Ac) => turn.passed.push(place),
                Some(verdict) => {
                    turn.caught_by = Some(place);
                    is_cut_short =
                        verdict == Verdict::Tle && self.cases[place].bytes <= SHORT_BYTES;
                }
                None => {}
            }
        }
        pool::lock(&self.fates[mutant]).untried = rest.copied().collect();
        turn.caught_by.inspect(|&place| self.mark_caught(mutant, &self.cases[place].case.name));
        pool::lock(&self.fates[mutant]).is_cut_short = is_cut_short;
        Ok(turn)
    }

    pub(crate) fn mark_caught(&self, mutant: usize, case: &str) {
        *pool::lock(&self.fates[mutant]) = Fate { caught_by: Some(case.into()), ..Fate::default() };
        self.program.release(mutant);
    }

    /// The first case on which the mutant `fails`. None is spared, since its own build may differ from
    /// the schema, as by undefined behaviour. Those that `has_time` leaves count as untried.
    pub(super) fn first_case(
        &self,
        mutant: usize,
        has_time: impl Fn() -> bool + Sync,
        fails: impl Fn(&TestInput<'_>) -> Result<bool> + Sync,
    ) -> Result<Option<&'a Case>> {
        let (mut done, count) = (0, self.cases.len());
        let try_case = |place| Ok(self.with_test(place, &fails)?.then_some(self.cases[place].case));
        let failed = pool::in_order((0..count).take_while(|_| has_time()), try_case, |failed| {
            done += 1;
            Ok(failed.map_or(ControlFlow::Continue(()), ControlFlow::Break))
        })?;
        pool::lock(&self.fates[mutant]).untried = (done..count).collect();
        Ok(failed)
    }

    /// Says on which cases the mutants could not be tried.
    pub(super) fn note_of_failed_cases(&self) -> Option<String> {
        let has_failed =
            |it: &&StudiedCase<'_>| matches!(it.probed.get(), Some(Ok(Probed { probe: None, .. })));
        let failed: Vec<_> = self.cases.iter().filter(has_failed).collect();
        let (name, first) = (&self.program.invocation.name, &failed.first()?.case.name);
        let cases = text::count(failed.len(), "case");
        Some(format!(
            "{name} fails or is too slow on {cases}, such as {first}, so those catch none of its mutants"
        ))
    }
}
