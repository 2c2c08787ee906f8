//! The options that several commands share.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use clap::builder::TypedValueParser;

use crate::build::Words;
use crate::context::{Sandbox, Settings};
use crate::problem::config::{FileName, LimitChoices, Mebibytes, Seconds};
use crate::problem::{Overrides, Protocol};
use crate::report::{Document, Medium, Shard};

/// The programs and files that make up a problem.
#[derive(Args, Clone, Debug, Default)]
#[command(next_help_heading = "Parts of the problem")]
pub(super) struct PartArgs {
    /// The program that gives the right answers: a source file, an executable or a command
    #[arg(long, value_name = "PROGRAM")]
    reference: Option<String>,
    /// The program that writes random inputs; it gets the seed, or {seed} and {size} are filled in
    #[arg(long, value_name = "PROGRAM")]
    generator: Option<String>,
    /// The program that checks an input; exit code 0 or 42 means valid
    #[arg(long, value_name = "PROGRAM")]
    validator: Option<String>,
    /// An input spec, which serves as generator, validator and shrinker
    #[arg(long, value_name = "FILE")]
    spec: Option<PathBuf>,
    /// CPU time for a reference, generator, validator or checker
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    judge_time_limit: Option<Seconds>,
    /// A file with a [languages] table, read after the user's and the problem's own
    #[arg(long, value_name = "FILE")]
    pub(super) config: Option<PathBuf>,
}

#[derive(Args, Clone, Debug, Default)]
#[command(next_help_heading = "Limits")]
pub(super) struct LimitArgs {
    /// CPU time for one case, taken as is for every language
    #[arg(short, long, value_name = "SECONDS", value_parser = seconds)]
    time_limit: Option<Seconds>,
    /// Resident memory, taken as is for every language
    #[arg(short, long, value_name = "MIB", value_parser = mebibytes)]
    memory_limit: Option<Mebibytes>,
    /// Output for one case
    #[arg(long, value_name = "MIB", value_parser = mebibytes)]
    output_limit: Option<Mebibytes>,
    /// CPU time for a compiler
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    compile_time_limit: Option<Seconds>,
}

#[derive(Args, Clone, Debug, Default)]
#[command(next_help_heading = "Confinement")]
pub(super) struct SandboxArgs {
    /// Let submissions read this file or folder too; answers in it stay hidden
    #[arg(long, value_name = "PATH")]
    allow_read: Vec<PathBuf>,
    /// Run submissions with limits only
    #[arg(long, conflicts_with = "require_sandbox")]
    no_sandbox: bool,
    /// Refuse to run if the kernel lacks a protection
    #[arg(long)]
    require_sandbox: bool,
}

/// How a submission is built, run and checked.
#[derive(Args, Clone, Debug, Default)]
#[command(next_help_heading = "Judging")]
pub(super) struct JudgingArgs {
    /// A command that stands in for the submission, such as 'java -cp out Main'
    #[arg(long, value_name = "COMMAND")]
    pub(super) cmd: Option<String>,
    /// The submission's language, where its extension does not say; `doctor` lists them
    #[arg(long, value_name = "NAME", conflicts_with = "cmd")]
    pub(super) lang: Option<String>,
    /// More flags for the submission's compiler
    #[arg(long, value_name = "FLAGS", allow_hyphen_values = true, value_parser = words)]
    flags: Option<Words>,
    /// Build with the language's sanitizers, which turn silent memory errors and overflow into RE
    #[arg(long)]
    sanitize: bool,
    /// Also give the input as this file in the submission's folder, such as input.txt
    #[arg(long, value_name = "NAME", value_parser = file_name)]
    input_file: Option<FileName>,
    /// Take what the submission writes to this file as its output
    #[arg(long, value_name = "NAME", value_parser = file_name)]
    output_file: Option<FileName>,
    /// Compare bytes, not tokens
    #[arg(long, conflicts_with = "tolerance")]
    exact: bool,
    /// Accept numbers within this absolute or relative error, such as 1e-6
    #[arg(long, value_name = "ERROR", allow_negative_numbers = true)]
    tolerance: Option<f64>,
    /// Leave CRLF, a BOM and UTF-16 in case files as they are
    #[arg(long)]
    raw: bool,
    /// The program that judges an output, in place of the comparison
    #[arg(long, value_name = "PROGRAM")]
    checker: Option<String>,
    /// The program that converses with the submission
    #[arg(long, value_name = "PROGRAM")]
    interactor: Option<String>,
    /// The checker's and interactor's conventions; by default testlib if the source includes it
    #[arg(long, value_parser = clap::builder::PossibleValuesParser::new(["icpc", "testlib"]).map(|name| if name == "icpc" { Protocol::Icpc } else { Protocol::Testlib }))]
    protocol: Option<Protocol>,
    #[command(flatten)]
    pub(super) limits: LimitArgs,
    #[command(flatten)]
    pub(super) parts: PartArgs,
    #[command(flatten)]
    pub(super) sandbox: SandboxArgs,
}

#[derive(Args, Clone, Debug, Default)]
#[command(next_help_heading = "Reports")]
pub(super) struct ReportArgs {
    /// Write the report as JSON; with -, standard output holds the JSON alone
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// Write the report as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Write the report as one web page that needs no network
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Show every case, failure and finding
    #[arg(short, long)]
    pub(super) verbose: bool,
}

impl PartArgs {
    pub(super) fn overrides(&self) -> Overrides {
        Overrides {
            reference: self.reference.clone(),
            generator: self.generator.clone(),
            validator: self.validator.clone(),
            spec: self.spec.clone(),
            config: self.config.clone(),
            limits: LimitChoices { judge_time: self.judge_time_limit, ..LimitChoices::default() },
            ..Overrides::default()
        }
    }
}

impl LimitArgs {
    pub(super) fn over(&self, overrides: Overrides) -> Overrides {
        let limits = LimitChoices {
            time: self.time_limit,
            memory: self.memory_limit,
            output: self.output_limit,
            compile_time: self.compile_time_limit,
            ..overrides.limits
        };
        Overrides { limits, ..overrides }
    }
}

impl SandboxArgs {
    pub(super) fn settings(&self) -> Settings {
        let sandbox = match (self.no_sandbox, self.require_sandbox) {
            (true, _) => Sandbox::Off,
            (_, true) => Sandbox::Required,
            _ => Sandbox::Wanted,
        };
        Settings { sandbox, allow_read: self.allow_read.clone(), no_cache: false }
    }
}

impl JudgingArgs {
    pub(super) fn overrides(&self) -> Overrides {
        Overrides {
            checker: self.checker.clone(),
            interactor: self.interactor.clone(),
            protocol: self.protocol,
            exact: self.exact,
            tolerance: self.tolerance,
            raw: self.raw,
            input_file: self.input_file.clone(),
            output_file: self.output_file.clone(),
            compiler_flags: self.flags.clone().unwrap_or_default().0,
            sanitize: self.sanitize,
            ..self.limits.over(self.parts.overrides())
        }
    }
}

/// Those of the judging options that were given, as words that give them again.
pub(super) fn judging_words(matches: &clap::ArgMatches) -> Vec<OsString> {
    let mut words = Vec::new();
    let options = JudgingArgs::augment_args(clap::Command::new("judging"));
    for option in options.get_arguments() {
        let (id, flag) =
            (option.get_id().as_str(), format!("--{}", option.get_long().unwrap_or_default()));
        let is_given = matches.try_contains_id(id).is_ok()
            && matches.value_source(id) == Some(clap::parser::ValueSource::CommandLine);
        if !is_given || ["cmd", "lang", "generator"].contains(&id) {
            continue;
        }
        for value in matches.get_raw(id).into_iter().flatten() {
            match option.get_action() {
                clap::ArgAction::SetTrue => words.push(flag.clone().into()),
                _ if value.as_encoded_bytes().starts_with(b"-") => {
                    words.push([flag.as_ref(), value].join("=".as_ref()))
                }
                _ => words.extend([flag.clone().into(), value.to_owned()]),
            }
        }
    }
    words
}

impl ReportArgs {
    pub(super) fn documents(&self) -> Vec<Document> {
        let wanted =
            [(Medium::Json, &self.json), (Medium::Junit, &self.junit), (Medium::Html, &self.html)];
        wanted
            .into_iter()
            .filter_map(|(medium, path)| Some(Document { medium, path: path.clone()? }))
            .collect()
    }
}

fn seconds(written: &str) -> Result<Seconds, String> {
    let number = written.parse().or_else(|_| duration(written).map(|time| time.as_secs_f64()))?;
    Ok(Seconds::try_from(number)?)
}

pub(super) fn duration(written: &str) -> Result<Duration, String> {
    let bare = written.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    bare.or(humantime::parse_duration(written).ok())
        .ok_or_else(|| "give a time such as 2, 500ms, 30s or 5m".into())
}

fn mebibytes(written: &str) -> Result<Mebibytes, &'static str> {
    Mebibytes::try_from(written.parse().unwrap_or(0))
}

fn file_name(written: &str) -> Result<FileName, &'static str> {
    FileName::try_from(written.to_owned())
}

fn words(written: &str) -> Result<Words, &'static str> {
    shlex::split(written).map(Words).ok_or("a quote is not closed")
}

pub(super) fn shard(written: &str) -> Result<Shard, &'static str> {
    let parsed = written.split_once('/').and_then(|(index, count)| {
        Some(Shard { index: index.parse().ok()?, count: count.parse().ok()? })
    });
    parsed
        .filter(|shard| (1..=shard.count).contains(&shard.index) && shard.count <= 100_000)
        .ok_or("give K/N with K from 1 to N, such as 2/4")
}
