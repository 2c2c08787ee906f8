//! The options that several commands share.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;

use super::values::{
    parse_duration, parse_file_name, parse_mebibytes, parse_seconds, parse_words, protocol_parser,
};
use crate::build::{CommandLine, Sandbox, Settings, SubmissionFlags};
use crate::commands::SubmissionOptions;
use crate::formats::{FileName, Mebibytes, Overrides, Seconds};
use crate::judge::ProblemOptions;
use crate::model::{Protocol, StatedLimits};
use crate::render::{DocumentFormat, DocumentReporter};
use crate::util::{Result, refuse};

/// The programs and files that make up a problem.
#[derive(Args, Clone, Debug, Default)]
#[command(next_help_heading = "Parts of the problem")]
pub(super) struct ProgramArgs {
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
    /// Keep to the tighter bounds of this subtask of the spec
    #[arg(long, value_name = "NAME")]
    subtask: Option<String>,
    /// CPU time for a reference, generator, validator or checker
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    judge_time_limit: Option<Seconds>,
    /// A file with a [languages] table, read after the user's and the problem's own
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
}

#[derive(Args, Clone, Debug, Default)]
#[command(next_help_heading = "Limits")]
pub(super) struct LimitArgs {
    /// CPU time for one case, taken as is for every language
    #[arg(short, long, value_name = "SECONDS", value_parser = parse_seconds)]
    time_limit: Option<Seconds>,
    /// Resident memory, taken as is for every language
    #[arg(short, long, value_name = "MIB", value_parser = parse_mebibytes)]
    memory_limit: Option<Mebibytes>,
    /// Output for one case
    #[arg(long, value_name = "MIB", value_parser = parse_mebibytes)]
    output_limit: Option<Mebibytes>,
    /// CPU time for a compiler
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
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

/// How a submission is built, and where it reads and writes.
#[derive(Args, Clone, Debug, Default)]
pub(super) struct SubmissionArgs {
    /// The submission's language, where its extension does not say; `doctor` lists them
    #[arg(long, value_name = "NAME")]
    pub(super) lang: Option<String>,
    /// More flags for the submission's compiler; include paths reach the other programs too
    #[arg(long, value_name = "FLAGS", allow_hyphen_values = true, value_parser = parse_words)]
    flags: Option<CommandLine>,
    /// Build with the language's sanitizers, which turn silent memory errors and overflow into RE
    #[arg(long)]
    sanitize: bool,
    /// Also give the input as this file in the submission's folder, such as input.txt
    #[arg(long, value_name = "NAME", value_parser = parse_file_name)]
    input_file: Option<FileName>,
    /// Take what the submission writes to this file as its output
    #[arg(long, value_name = "NAME", value_parser = parse_file_name)]
    output_file: Option<FileName>,
}

/// How a submission is built, run and checked.
#[derive(Args, Clone, Debug, Default)]
#[command(next_help_heading = "Judging")]
pub(super) struct JudgingArgs {
    /// A command that stands in for the submission, such as 'java -cp out Main'
    #[arg(long, value_name = "COMMAND", conflicts_with = "lang")]
    pub(super) cmd: Option<String>,
    #[command(flatten)]
    submission: SubmissionArgs,
    /// Compare bytes, not tokens
    #[arg(long, conflicts_with = "tolerance")]
    exact: bool,
    /// Take YES, Yes and yes for the same word
    #[arg(long)]
    ignore_case: bool,
    /// Accept numbers within this absolute or relative error, such as 1e-6
    #[arg(long, value_name = "ERROR", allow_negative_numbers = true)]
    tolerance: Option<f64>,
    /// Leave CRLF, a BOM and UTF-16 in case files as they are
    #[arg(long)]
    raw: bool,
    /// Ask no reference: an input without an answer is judged for crashes and limits, and by the checker
    #[arg(long, conflicts_with = "reference")]
    no_reference: bool,
    /// The program that judges an output, in place of the comparison
    #[arg(long, value_name = "PROGRAM")]
    checker: Option<String>,
    /// The program that converses with the submission
    #[arg(long, value_name = "PROGRAM")]
    interactor: Option<String>,
    /// The checker's and interactor's conventions; by default testlib if the source includes it
    #[arg(long, value_parser = protocol_parser())]
    protocol: Option<Protocol>,
    #[command(flatten)]
    pub(super) limits: LimitArgs,
    #[command(flatten)]
    pub(super) programs: ProgramArgs,
    #[command(flatten)]
    pub(super) sandbox: SandboxArgs,
}

#[derive(Args, Clone, Debug, Default)]
#[group(skip)]
pub(super) struct MutateArgs {
    /// Put contestants' mistakes into the right programs, and search for one that passes every case
    #[arg(long)]
    pub(super) mutate: bool,
    /// The time for trying a problem's mutants and for the search; 0 means no search [default: 30s]
    #[arg(long = "for", value_name = "TIME", value_parser = parse_duration, requires = "mutate")]
    pub(super) duration: Option<Duration>,
    /// Decides every random choice of the search [default: 0]
    #[arg(long, value_name = "S", requires = "mutate")]
    pub(super) seed: Option<u64>,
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

impl SandboxArgs {
    pub(super) fn settings(&self) -> Settings {
        let sandbox = if self.no_sandbox {
            Sandbox::Off
        } else if self.require_sandbox {
            Sandbox::Required
        } else {
            Sandbox::Wanted
        };
        Settings {
            sandbox,
            allow_read: self.allow_read.clone(),
            no_cache: false,
            // It lets the tests of verdicts and confinement cover both ways of starting.
            starts_warm: std::env::var_os("COUNTERCASE_START").is_some_and(|way| way == "warm"),
        }
    }
}

impl ProgramArgs {
    pub(super) fn options(&self, named: &Path) -> ProblemOptions {
        let overrides = Overrides {
            reference: self.reference.clone(),
            generator: self.generator.clone(),
            validator: self.validator.clone(),
            spec: self.spec.clone(),
            subtask: self.subtask.clone(),
            limits: StatedLimits {
                judge_time: self.judge_time_limit.map(|time| time.0),
                ..StatedLimits::default()
            },
            ..Overrides::default()
        };
        ProblemOptions {
            named: named.into(),
            overrides,
            language_file: self.config.clone(),
            ..ProblemOptions::default()
        }
    }
}

impl LimitArgs {
    pub(super) fn added_to(&self, mut options: ProblemOptions) -> ProblemOptions {
        let limits = &mut options.overrides.limits;
        limits.time = self.time_limit.map(|time| time.0);
        limits.memory_mib = self.memory_limit.map(|memory| memory.0);
        limits.output_mib = self.output_limit.map(|output| output.0);
        limits.compile_time = self.compile_time_limit.map(|time| time.0);
        options
    }
}

impl SubmissionArgs {
    pub(super) fn added_to(&self, mut options: ProblemOptions) -> ProblemOptions {
        options.overrides.input_file.clone_from(&self.input_file);
        options.overrides.output_file.clone_from(&self.output_file);
        options.submission_flags = SubmissionFlags {
            compiler: self.flags.clone().unwrap_or_default().0,
            sanitize: self.sanitize,
            language: self.lang.clone(),
        };
        options
    }
}

impl JudgingArgs {
    pub(super) fn has_reference(&self) -> bool {
        self.programs.reference.is_some()
    }

    pub(super) fn options(&self, named: &Path) -> ProblemOptions {
        let options = self.submission.added_to(self.limits.added_to(self.programs.options(named)));
        let overrides = Overrides {
            checker: self.checker.clone(),
            interactor: self.interactor.clone(),
            protocol: self.protocol,
            exact: self.exact,
            ignore_case: self.ignore_case,
            tolerance: self.tolerance,
            raw: self.raw,
            ..options.overrides
        };
        ProblemOptions {
            overrides,
            no_reference: self.no_reference,
            spares_folder: true,
            ..options
        }
    }

    pub(super) fn submissions(&self, paths: Vec<PathBuf>) -> Result<SubmissionOptions> {
        if paths.is_empty() && self.cmd.is_none() {
            refuse!("no submission is named; give a source file, an executable or --cmd COMMAND");
        }
        let language = self.submission.lang.clone();
        Ok(SubmissionOptions { paths, command: self.cmd.clone(), language })
    }
}

impl ReportArgs {
    pub(super) fn documents(&self) -> Vec<DocumentReporter> {
        let reporter =
            |format, path: &Option<PathBuf>| Some(DocumentReporter { format, path: path.clone()? });
        let all = [
            reporter(DocumentFormat::Json, &self.json),
            reporter(DocumentFormat::Junit, &self.junit),
            reporter(DocumentFormat::Html, &self.html),
        ];
        all.into_iter().flatten().collect()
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
