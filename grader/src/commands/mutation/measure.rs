//! Takes the mutants through the cases, the search and the proofs, and writes down their fates.

use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use super::hunt::{Finds, Hunt, Place};
use super::options::MutationOptions;
use super::proof::Prover;
use super::right::{RightProgram, RightPrograms};
use super::study::Study;
use super::targets::{Target, Targets, WrongProgram};
use crate::commands::grading::shared_cases;
use crate::commands::stress::{Goal, Hunter};
use crate::judge::{GeneratedInput, Judge, MutatedProgram, ProblemOptions, TestInput};
use crate::model::{Case, Event, MutantClass, MutantResult, MutatedSource, MutationReport};
use crate::util::{CacheKey, Result, files, pool, text};

/// All the inputs together are shrunk for half of the time, and each for between these.
const SHRINK_TIMES: [Duration; 2] = [Duration::from_millis(500), Duration::from_secs(5)];

/// Finishing the stored cases, and running them for the proofs, may each take as long as `--for`, or for this long.
const LEAST_PROVING_TIME: Duration = Duration::from_secs(20);

/// A report holds this much of a line.
const LINE_BYTES: usize = 2000;

/// One measurement. It must run within `WarmStarts::resumed`.
pub(crate) struct Mutation<'a> {
    pub(crate) targets: Targets<'a>,
    pub(crate) hunter: Option<Hunter<'a>>,
    pub(crate) finds: Finds,
    /// For a search that is to give more than one input for each target.
    pub(crate) is_thorough: bool,
    /// Short inputs of the searches that showed something rare.
    pub(crate) rare: Vec<GeneratedInput>,
    pub(crate) right: &'a RightPrograms,
    options: &'a MutationOptions,
    time_left: Duration,
    report: MutationReport,
}

/// For `strength` and `verify`.
pub(crate) fn mutation_report(
    judge: &Judge,
    problem: &ProblemOptions,
    cases: &[&Case],
    right: &RightPrograms,
    options: &MutationOptions,
) -> Result<MutationReport> {
    judge.context().warm_starts.resumed(|| {
        let mut mutation = Mutation::start(judge, cases, right, options, Vec::new())?;
        if mutation.targets.studies.is_empty() {
            let error = judge.problem.lacks(
                "right program to mutate",
                "put one in C, C++, Java, Python or Rust under submissions/accepted/, or make it the reference",
            );
            return Err(mutation.report.notes.iter().fold(error, |error, note| error.with_note(note)));
        }
        if options.searches() && mutation.survivors().next().is_some() {
            match Hunter::new(judge, problem, options.seed) {
                Ok(hunter) => mutation.hunter = Some(hunter),
                Err(error) if error.is_usage() => mutation.note(format!("there was no search: {error}")),
                Err(error) => return Err(error),
            }
        }
        mutation.search(&[], &[])?;
        mutation.prove_slips()?;
        mutation.settle_disputes()?;
        Ok(mutation.into_report())
    })
}

/// Covers all that bears on [`mutation_report`], beyond the cases and the validators.
pub(crate) fn mutation_key(
    judge: &Judge,
    right: &RightPrograms,
    options: &MutationOptions,
) -> Result<CacheKey> {
    let programs = right.all.iter().map(|program| &program.built.key);
    Ok((judge.cache_key()?.all(programs).and(&*judge.build.folder_digest))
        .all(judge.reference.as_ref().map(|reference| reference.key()).transpose()?)
        .settings((options, &right.notes, judge.problem.limits.with_time(right.time_limit))))
}

impl<'a> Mutation<'a> {
    /// Makes the mutants, and tries them on the cases for up to half of the time.
    pub(crate) fn start(
        judge: &'a Judge,
        cases: &[&'a Case],
        right: &'a RightPrograms,
        options: &'a MutationOptions,
        programs: Vec<WrongProgram<'a>>,
    ) -> Result<Self> {
        let shared = shared_cases(cases);
        let is_first_copy = |place: &usize| shared.get(place).is_none_or(|first| first == place);
        let mut cases: Vec<_> =
            (0..cases.len()).filter(is_first_copy).map(|it| cases[it]).collect();
        cases.sort_by_cached_key(|case| case.input.size());
        judge.build_checkers()?;
        let mut report = MutationReport {
            seed: options.seed.0,
            notes: right.notes.clone(),
            ..MutationReport::default()
        };
        let mut studies = Vec::new();
        for study in
            pool::map(right.all[..right.mutated].iter(), |it| study(judge, right, it, &cases))?
        {
            match study {
                Ok(study) => studies.push(study),
                Err(note) => report.notes.push(note),
            }
        }
        let started = Instant::now();
        for (done, study) in studies.iter().enumerate() {
            let share = (options.time / 2).saturating_sub(started.elapsed())
                / (studies.len() - done) as u32;
            study.try_cases(
                &(0..study.fates.len()).collect::<Vec<_>>(),
                options.deadline_after(share),
            )?;
        }
        let time_left = options.time.saturating_sub(started.elapsed()).max(options.time / 2);
        let targets = Targets { judge, studies, programs };
        Ok(Self {
            targets,
            hunter: None,
            finds: Finds::default(),
            is_thorough: false,
            rare: Vec::new(),
            right,
            options,
            time_left,
            report,
        })
    }

    pub(crate) fn note(&mut self, note: String) {
        self.report.notes.push(note);
    }

    /// The mutants that no case is known to catch.
    pub(crate) fn survivors(&self) -> impl Iterator<Item = Target> {
        self.targets.studies.iter().enumerate().flat_map(|(study, own)| {
            let survives = |&mutant: &usize| {
                pool::lock(&own.fates[mutant]).caught_by.is_none()
                    && !own.program.has_failed_to_compile(mutant)
            };
            (0..own.fates.len())
                .filter(survives)
                .map(move |mutant| Target::Mutant { study, mutant })
        })
    }

    pub(crate) fn hunt<'s>(&'s self, places: &'s [Place], wanted: Vec<Target>) -> Hunt<'s> {
        Hunt::new(&self.targets, self.right, places, &self.finds, wanted)
    }

    /// Gives each program a share of the time, to guide the search for its own mutants and the `others`.
    pub(crate) fn search(&mut self, others: &[Target], places: &[Place]) -> Result<()> {
        let (Some(hunter), true) = (&self.hunter, self.options.searches()) else { return Ok(()) };
        self.report.inferred_spec = hunter.inferred_spec().map(String::from);
        let (judge, studies, started) = (self.targets.judge, &self.targets.studies, Instant::now());
        let guides = &self.right.all[..self.right.mutated.max(1).min(self.right.all.len())];
        for (done, guide) in guides.iter().enumerate() {
            let is_own = |target: &Target| matches!(*target, Target::Mutant { study, .. } if std::ptr::eq(studies[study].program.invocation, &guide.invocation));
            let wanted = self.survivors().filter(is_own).chain(others.iter().copied()).collect();
            let mut hunt = Hunt::new(&self.targets, self.right, places, &self.finds, wanted);
            hunt.is_thorough = self.is_thorough;
            hunt.show_status()?;
            hunt.try_earlier_finds()?;
            if hunt.is_met() {
                continue;
            }
            let time = self.time_left.saturating_sub(started.elapsed()).max(self.time_left / 6)
                / (guides.len() - done) as u32;
            let search =
                hunter.search(&guide.invocation, &self.right.runner(judge, guide), &hunt, time)?;
            self.report.runs += search.runs;
            self.rare.extend(search.rare);
            search.disputed.inspect(|input| guide.dispute(input));
        }
        Ok(())
    }

    /// A mutant that an input catches is known to slip through only once it has passed every case.
    pub(crate) fn finish_cases(&self) -> Result<()> {
        let deadline = self.options.deadline_after(self.options.time.max(LEAST_PROVING_TIME));
        let mut hit = vec![Vec::new(); self.targets.studies.len()];
        for target in pool::lock(&self.finds).iter().flat_map(|find| &find.hits) {
            if let Target::Mutant { study, mutant } = *target {
                hit[study].push(mutant);
            }
        }
        self.targets
            .studies
            .iter()
            .zip(hit)
            .try_for_each(|(study, hit)| study.try_cases(&hit, deadline))
    }

    fn with_prover<T>(
        &self,
        inputs: usize,
        work: impl FnOnce(&Prover<'_>) -> Result<T>,
    ) -> Result<Option<T>> {
        let Some(hunter) = &self.hunter else { return Ok(None) };
        let shrink_time =
            (self.options.time / 2 / inputs.max(1) as u32).clamp(SHRINK_TIMES[0], SHRINK_TIMES[1]);
        let hunt = &self.hunt(&[], Vec::new());
        let jobs = rayon::current_num_threads() as u32;
        let case_time = Mutex::new(self.options.time.max(LEAST_PROVING_TIME).saturating_mul(jobs));
        work(&Prover {
            judge: self.targets.judge,
            hunter,
            right: self.right,
            hunt,
            shrink_time,
            case_time,
        })
        .map(Some)
    }

    pub(crate) fn prove_slips(&self) -> Result<()> {
        self.finish_cases()?;
        let finds = pool::lock(&self.finds).clone();
        let find_for =
            |target| Some((target, finds.iter().find(|find| find.hits.contains(&target))?));
        let leads: Vec<_> = self.survivors().filter_map(find_for).collect();
        let events = self.targets.judge.events();
        events
            .emit(&Event::StepsStarted { label: "confirming and shrinking", steps: leads.len() })?;
        let proved = self.with_prover(leads.len(), |prover| {
            let prove = |&(target, find): &(Target, _)| prover.prove(&self.targets, target, find);
            pool::for_each(leads.iter(), prove, |()| events.emit(&Event::Advanced))
        });
        proved.map(drop)
    }

    pub(crate) fn settle_disputes(&mut self) -> Result<()> {
        let all = &self.right.all;
        let found = self
            .with_prover(all.len(), |prover| pool::map(all.iter(), |it| prover.disagreement(it)))?;
        self.report.disagreements = found.into_iter().flatten().flatten().collect();
        Ok(())
    }

    pub(crate) fn into_report(mut self) -> MutationReport {
        let studies = &self.targets.studies;
        self.report.notes.extend(studies.iter().filter_map(Study::note_of_failed_cases));
        for study in studies.iter().filter(|study| study.fates.is_empty()) {
            self.report
                .notes
                .push(format!("{} has nothing to mutate", study.program.invocation.name));
        }
        if !self.options.searches() {
            self.report.notes.push("there was no search, since --for is 0".into());
        }
        self.report.programs = studies.iter().map(source_report).collect();
        self.report
    }
}

/// The inner error says why the program is left out.
fn study<'a>(
    judge: &'a Judge,
    right: &RightPrograms,
    program: &'a RightProgram,
    cases: &[&'a Case],
) -> Result<Result<Study<'a>, String>> {
    let (runner, data) = (right.runner(judge, program), judge.case_data(cases[0])?);
    let example = TestInput::of_case(cases[0], &data);
    let result = runner.test(&example).map_err(|error| error.in_file(cases[0].path()))?;
    if !result.passed() {
        let (name, case) = (&program.invocation.name, &cases[0].name);
        return Ok(Err(format!("{name} is not mutated: it gets {} on {case}", result.verdict)));
    }
    Study::new(MutatedProgram::build(runner, &program.invocation, &example)?, cases).map(Ok)
}

fn source_report(study: &Study<'_>) -> MutatedSource {
    let MutatedProgram { source, mutants, left_out, .. } = &study.program;
    let file = files::relative_name(&source.path, ".".as_ref());
    let mut report = MutatedSource {
        file,
        source: source.text.clone(),
        mutants: Vec::new(),
        never_run: 0,
        not_compiling: 0,
        left_out: *left_out,
    };
    for (number, mutant) in mutants.iter().enumerate() {
        let fate = std::mem::take(&mut *pool::lock(&study.fates[number]));
        if study.program.has_failed_to_compile(number) {
            report.not_compiling += 1;
            continue;
        }
        if !study.is_run[number].load(Relaxed) && fate.untried.is_empty() {
            report.never_run += 1;
            continue;
        }
        let class = match (&fate.caught_by, &fate.witness) {
            (Some(_), _) => MutantClass::Caught,
            (_, Some(witness)) if witness.rests_on_guesses || fate.is_unproved => {
                MutantClass::MaySlipThrough
            }
            (_, Some(_)) => MutantClass::SlipsThrough,
            (None, None) => MutantClass::NoDifference,
        };
        let lines = mutant.lines_in(&source.text);
        report.mutants.push(MutantResult {
            line: lines.line,
            kind: mutant.kind.name().into(),
            original: text::head(lines.original.as_bytes(), LINE_BYTES),
            changed: text::head(lines.changed.as_bytes(), LINE_BYTES),
            class,
            caught_by: fate.caught_by,
            seems_to_hang: fate.is_cut_short,
            untried_cases: fate.untried.len(),
            witness: fate.witness.map(Box::new),
        });
    }
    report.mutants.sort_by_key(|mutant| mutant.line);
    report
}
