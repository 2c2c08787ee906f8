//! Turns each command's arguments into its options.

use std::collections::HashSet;
use std::ffi::OsString;
use std::hash::{BuildHasher, RandomState};
use std::path::Path;
use std::time::Duration;

use countercase_generator::{Request, SearchRequest, Seed};

use super::args::{
    ExportArgs, FindArgs, GenerateArgs, GradeArgs, InitArgs, SampleArgs, SearchArgs, ShowArgs,
    ShrinkArgs, StrengthArgs, StressArgs, TemplateName, VerifyArgs,
};
use super::outputs::{check_document_target, check_input_target};
use super::shared_args::JudgingArgs;
use crate::commands::{
    ExportOptions, GradeOptions, RerunCommand, SampleOptions, SearchOptions, StrengthOptions,
    StressOptions, TemplateLanguage, UpdateMode, UpdateOptions, VerifyOptions,
};
use crate::judge::ProblemOptions;
use crate::render::{Pace, ShowMode};
use crate::util::{Result, STATE_FOLDER};

const DEFAULT_STRESS_TIME: Duration = Duration::from_secs(30);

/// For a command that takes a problem as it is.
pub(super) fn problem_options(named: &Path) -> ProblemOptions {
    ProblemOptions { named: named.into(), ..ProblemOptions::default() }
}

impl GradeArgs {
    pub(super) fn options(&self, judging_words: Vec<OsString>) -> GradeOptions {
        GradeOptions {
            problem: self.judging.options(&self.problem).with_cases(self.cases.clone()),
            submissions: self.judging.submissions(&self.submissions),
            filters: self.filters.clone(),
            fail_fast: self.fail_fast,
            all: self.all,
            shard: self.shard,
            first: HashSet::new(),
            rerun: RerunCommand { problem: self.problem.clone(), options: judging_words },
        }
    }
}

impl FindArgs {
    fn options(
        &self,
        judging: &JudgingArgs,
        judging_words: Vec<OsString>,
        default_seed: u64,
    ) -> Result<StressOptions> {
        self.save.as_deref().map_or(Ok(()), check_input_target)?;
        Ok(StressOptions {
            problem: ProblemOptions {
                under_test: self.submission.clone(),
                ..judging.options(&self.problem)
            },
            submission: judging.submissions(self.submission.as_slice()),
            seed: Seed(self.seed.unwrap_or(default_seed)),
            shrink_time: self.shrink_for,
            max_size: self.max_size,
            state_folder: STATE_FOLDER.into(),
            save: self.save.clone(),
            add: self.add,
            rerun: RerunCommand { problem: self.problem.clone(), options: judging_words },
            ..StressOptions::default()
        })
    }
}

impl StressArgs {
    pub(super) fn options(&self, judging_words: Vec<OsString>) -> Result<StressOptions> {
        // Shards must agree on the seed.
        let default_seed = if self.shard.is_some() { 0 } else { random_seed() };
        let options = self.find.options(&self.judging, judging_words, default_seed)?;
        Ok(StressOptions {
            problem: if self.no_suite { options.problem.without_cases() } else { options.problem },
            runs: self.runs,
            duration: if self.runs.is_some() {
                self.duration
            } else {
                self.duration.or(Some(DEFAULT_STRESS_TIME))
            },
            fresh: self.fresh,
            no_suite: self.no_suite,
            slowest: self.slowest,
            shard: self.shard,
            ..options
        })
    }
}

impl ShrinkArgs {
    pub(super) fn options(&self, judging_words: Vec<OsString>) -> Result<StressOptions> {
        let options = self.find.options(&self.judging, judging_words, 0)?;
        Ok(StressOptions {
            problem: options.problem.without_cases(),
            known_input: Some(self.file.clone()),
            ..options
        })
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
        UpdateOptions { out: self.out.clone(), seed: self.seed.map(Seed), mode }
    }
}

impl SampleArgs {
    pub(super) fn options(&self) -> SampleOptions {
        let mut request = Request::default();
        request.seed = Seed(self.seed.unwrap_or_else(random_seed));
        request.family.clone_from(&self.family);
        request.size = self.size;
        request.density = self.density;
        let problem = self.programs.options(&self.problem).without_cases();
        SampleOptions { problem, request, count: self.count.unwrap_or(1), out: self.out.clone() }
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
        StrengthOptions { problem, models_only: self.models_only }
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
            shard: self.shard,
            problem: self.limits.added_to(problem),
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
