//! Turns each command's arguments into its options.

use std::collections::HashSet;
use std::ffi::OsString;
use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};
use std::time::Duration;

use countercase_generator::{Request, SearchRequest, Seed};

use super::args::{
    ExportArgs, FindArgs, GenerateArgs, GradeArgs, HardenArgs, InferArgs, InitArgs, RunArgs,
    SampleArgs, SearchArgs, SearchPart, ShowArgs, ShrinkArgs, StrengthArgs, StressArgs,
    TemplateName, VerifyArgs,
};
use super::operands::{Operands, StressPrograms};
use super::outputs::{check_document_target, check_input_target};
use super::shared_args::{JudgingArgs, MutateArgs};
use crate::build::Languages;
use crate::commands::{
    Aid, ExportOptions, GradeOptions, HardenOptions, InferOptions, MutationOptions, RerunCommand,
    RunOnceOptions, SampleOptions, SearchOptions, StrengthOptions, StressOptions,
    SubmissionOptions, TemplateLanguage, UpdateMode, UpdateOptions, VerifyOptions,
};
use crate::formats::{Overrides, SPEC_FILE};
use crate::judge::ProblemOptions;
use crate::render::{Pace, ShowMode};
use crate::util::{Result, STATE_FOLDER, files, refuse, text};

const DEFAULT_SEARCH_TIME: Duration = Duration::from_secs(30);

/// For a command that takes a problem as it is.
pub(super) fn problem_options(named: &Path) -> ProblemOptions {
    ProblemOptions { named: named.into(), ..ProblemOptions::default() }
}

impl GradeArgs {
    pub(super) fn options(&self, judging_words: Vec<OsString>) -> Result<GradeOptions> {
        let is_alone = self.operands.len() == 1 && self.judging.cmd.is_none();
        let operands = Operands::of(&self.operands, is_alone);
        let mut problem = self.judging.options(operands.problem_or_here());
        problem.overrides.submission = operands.programs.first().cloned();
        problem.overrides.may_be_a_contest = operands.problem.is_none()
            && operands.programs.windows(2).all(|pair| pair[0].parent() == pair[1].parent());
        Ok(GradeOptions {
            problem: problem.with_cases(self.cases.clone()).for_generating(),
            submissions: self.judging.submissions(operands.programs.into())?,
            filters: self.filters.clone(),
            fail_fast: self.fail_fast,
            all: self.all,
            shard: self.shard,
            first: HashSet::new(),
            rerun: RerunCommand::new(operands.problem, judging_words),
        })
    }
}

impl FindArgs {
    fn options(
        &self,
        words: &[PathBuf],
        judging: &JudgingArgs,
        mut judging_words: Vec<OsString>,
        default_seed: u64,
    ) -> Result<StressOptions> {
        self.save.as_deref().map_or(Ok(()), check_input_target)?;
        let has_command = judging.cmd.is_some();
        let lacks_programs = !has_command && (words.len() == 1 || !judging.has_reference());
        let operands = Operands::of(words, lacks_programs);
        let named = operands.for_stress(has_command)?;
        let mut problem = judging.options(operands.problem_or_here());
        add_programs(&mut problem.overrides, &named)?;
        problem.overrides.may_be_a_contest = operands.problem.is_none();
        for (flag, path) in [("--reference", named.reference), ("--spec", named.spec)] {
            judging_words.extend(path.iter().flat_map(|path| [flag.into(), path.into()]));
        }
        // The rerun must not hold the generator's input to a spec that the search did not.
        if let (Some(generator), None) = (&problem.overrides.generator, &problem.overrides.spec)
            && problem.named.join(SPEC_FILE).exists()
        {
            judging_words.push(format!("--generator={generator}").into());
        }
        let submission = named.submission.map(PathBuf::from);
        Ok(StressOptions {
            problem: ProblemOptions { under_test: submission.clone(), ..problem.for_generating() },
            submission: judging.submissions(submission.into_iter().collect())?,
            seed: Seed(self.seed.unwrap_or(default_seed)),
            shrink_time: self.shrink_for,
            max_size: self.max_size,
            max_value: self.max_value,
            skips_reference_failures: self.skip_reference_failures,
            state_folder: STATE_FOLDER.into(),
            save: self.save.clone(),
            add: self.add,
            rerun: RerunCommand::new(operands.problem, judging_words),
            ..StressOptions::default()
        })
    }
}

/// Each stands for its option, which then must not be given too.
fn add_programs(overrides: &mut Overrides, named: &StressPrograms<'_>) -> Result<()> {
    fn set<T>(slot: &mut Option<T>, name: &str, value: Option<T>) -> Result<()> {
        if value.is_some() && slot.is_some() {
            refuse!("the {name} is named twice, by its place and by --{name}");
        }
        *slot = value.or(slot.take());
        Ok(())
    }
    let command = |path: Option<&Path>| Some(path?.to_string_lossy().into_owned());
    overrides.submission = named.submission.map(PathBuf::from);
    set(&mut overrides.reference, "reference", command(named.reference))?;
    set(&mut overrides.generator, "generator", command(named.generator))?;
    set(&mut overrides.spec, "spec", named.spec.map(PathBuf::from))
}

impl StressArgs {
    pub(super) fn options(&self, judging_words: Vec<OsString>) -> Result<StressOptions> {
        // Shards must agree on the seed.
        let default_seed = if self.shard.is_some() { 0 } else { random_seed() };
        let options =
            self.find.options(&self.operands, &self.judging, judging_words, default_seed)?;
        Ok(StressOptions {
            problem: if self.no_suite { options.problem.without_cases() } else { options.problem },
            runs: self.runs,
            duration: if self.runs.is_some() {
                self.duration
            } else {
                self.duration.or(Some(DEFAULT_SEARCH_TIME))
            },
            fresh: self.fresh,
            no_suite: self.no_suite,
            slowest: self.slowest,
            without: (self.without.iter())
                .map(|part| match part {
                    SearchPart::Changes => Aid::Changes,
                    SearchPart::Constants => Aid::Constants,
                    SearchPart::Guidance => Aid::Guidance,
                })
                .collect(),
            shard: self.shard,
            ..options
        })
    }
}

impl ShrinkArgs {
    pub(super) fn options(&self, judging_words: Vec<OsString>) -> Result<StressOptions> {
        let mut words = self.operands.clone();
        let file = words.pop();
        if let Some(source) = &file
            && Languages::built_in().by_extension(source).is_some()
        {
            refuse!("the failing input must come last, and `{}` is a program", text::path(source));
        }
        let options = self.find.options(&words, &self.judging, judging_words, 0)?;
        Ok(StressOptions { problem: options.problem.without_cases(), known_input: file, ..options })
    }
}

impl RunArgs {
    pub(super) fn options(&self) -> RunOnceOptions {
        let mut problem = problem_options(".".as_ref());
        problem.language_file.clone_from(&self.config);
        problem.overrides.submission = Some(self.program.clone());
        problem.overrides.needs_named_spec = true;
        RunOnceOptions {
            problem: self.submission.added_to(self.limits.added_to(problem)).without_cases(),
            submission: SubmissionOptions {
                paths: vec![self.program.clone()],
                command: None,
                language: self.submission.lang.clone(),
            },
            file: self.file.clone(),
        }
    }
}

impl GenerateArgs {
    pub(super) fn options(&self) -> UpdateOptions {
        let mode = if self.check {
            UpdateMode::Check
        } else if self.force {
            UpdateMode::Force
        } else {
            UpdateMode::Update
        };
        UpdateOptions {
            out: self.out.clone(),
            seed: self.seed.map(Seed),
            mode,
            upgrades: self.upgrade,
            shard: self.shard,
        }
    }
}

impl SampleArgs {
    pub(super) fn options(&self) -> SampleOptions {
        let mut request = Request::default();
        request.seed = Seed(self.seed.unwrap_or_else(random_seed));
        request.family.clone_from(&self.family);
        request.size = self.size;
        request.density = self.density;
        let problem = self.programs.options(&self.problem).without_cases().for_generating();
        SampleOptions { problem, request, count: self.count.unwrap_or(1), out: self.out.clone() }
    }
}

impl InferArgs {
    pub(super) fn options(&self) -> Result<InferOptions> {
        let is_spec = |path: &&Path| files::extension_of(path) == "spec" && !path.is_dir();
        self.out.as_deref().filter(|path| !is_spec(path)).map_or(Ok(()), check_document_target)?;
        let mut problem = problem_options(&self.problem).with_cases(self.cases.clone());
        problem.overrides.validator.clone_from(&self.validator);
        problem.overrides.needs_named_spec = true;
        Ok(InferOptions {
            problem,
            asks_validators: !self.no_validator,
            out: self.out.clone().filter(|path| path != Path::new("-")),
        })
    }
}

impl SearchArgs {
    pub(super) fn options(&self) -> Result<SearchOptions> {
        self.save.as_deref().map_or(Ok(()), check_input_target)?;
        let mut request = SearchRequest::default();
        request.objective.clone_from(&self.objective);
        request.seed = Seed(self.seed);
        request.steps = self.steps;
        request.size = self.size;
        let problem = problem_options(&self.problem).without_cases();
        Ok(SearchOptions { problem, request, from: self.from.clone(), save: self.save.clone() })
    }
}

impl ShowArgs {
    pub(super) fn mode(&self) -> ShowMode {
        match &self.svg {
            Some(path) => ShowMode::Svg(path.clone()),
            None if self.play => ShowMode::Play { pace: Pace::Playing, speed: self.speed },
            None if self.step => ShowMode::Play { pace: Pace::Paused, speed: self.speed },
            None => ShowMode::Print,
        }
    }
}

impl StrengthArgs {
    pub(super) fn options(&self) -> StrengthOptions {
        let problem = self
            .limits
            .added_to(self.programs.options(&self.problem))
            .with_cases(self.cases.clone());
        let mutation = self.mutate.options(&self.mutated);
        StrengthOptions { problem, models_only: self.models_only, mutation }
    }
}

fn mutation_options(
    time: Option<Duration>,
    seed: Option<u64>,
    programs: &[PathBuf],
) -> MutationOptions {
    MutationOptions {
        time: time.unwrap_or(DEFAULT_SEARCH_TIME),
        seed: Seed(seed.unwrap_or(0)),
        programs: programs.into(),
    }
}

impl MutateArgs {
    fn options(&self, programs: &[PathBuf]) -> Option<MutationOptions> {
        self.mutate.then(|| mutation_options(self.duration, self.seed, programs))
    }
}

impl HardenArgs {
    pub(super) fn options(&self) -> HardenOptions {
        HardenOptions {
            problem: self.limits.added_to(self.programs.options(&self.problem)),
            mutation: mutation_options(self.duration, self.seed, &self.mutated),
            dry_run: self.dry_run,
        }
    }
}

impl VerifyArgs {
    pub(super) fn options(&self) -> VerifyOptions {
        let problem = ProblemOptions {
            language_file: self.config.clone(),
            reports_skips: true,
            ..ProblemOptions::default()
        };
        VerifyOptions {
            root: self.root.clone(),
            strict: self.strict,
            allowed: self.allow.clone(),
            shard: self.shard,
            problem: self.limits.added_to(problem),
            mutation: self.mutate.options(&[]),
        }
    }
}

impl InitArgs {
    pub(super) fn language(&self) -> Option<TemplateLanguage> {
        Some(match self.lang? {
            TemplateName::Python => TemplateLanguage::Python,
            TemplateName::Rust => TemplateLanguage::Rust,
        })
    }
}

impl ExportArgs {
    pub(super) fn options(&self) -> Result<ExportOptions> {
        self.out.as_deref().map_or(Ok(()), check_document_target)?;
        Ok(ExportOptions {
            problem: problem_options(&self.problem),
            writer: self.format,
            out: self.out.clone(),
            in_folder: self.kattis,
        })
    }
}

/// Short enough to type again, and exact in any reader of JSON.
fn random_seed() -> u64 {
    RandomState::new().hash_one(std::process::id()) % 1_000_000_000
}
