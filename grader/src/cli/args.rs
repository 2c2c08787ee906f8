//! The commands and their own options.

use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, Parser, Subcommand, ValueEnum, value_parser};

use super::shared_args::{
    JudgingArgs, LimitArgs, MutateArgs, ProgramArgs, ReportArgs, SandboxArgs, SubmissionArgs,
};
use super::values::{parse_duration, parse_max_value, parse_shard, parse_warning, writer_parser};
use crate::formats::{WRITERS, Writer};
use crate::model::{Shard, WarningKind};
use crate::render::Speed;

const PROBLEM: &str = "A built-in problem (log, haunted), or a folder or zip: a package, or inputs with their answers";

macro_rules! examples {
    ($($line:literal),*) => {
        concat!("Examples:", $("\n  countercase ", $line),*)
    };
}

/// A judge, stress tester and test-data generator for competitive programming
#[derive(Debug, Parser)]
#[command(name = "countercase", version, after_help = examples!("grade sol.cpp", "stress sol.cpp brute.py gen.py", "verify problems --strict"))]
pub(super) struct Cli {
    #[command(subcommand)]
    pub(super) command: Command,
    /// How many programs run at once [default: the number of cores]
    #[arg(short, long, global = true, value_name = "N", value_parser = value_parser!(u16).range(1..=1024), help_heading = None)]
    pub(super) jobs: Option<u16>,
}

#[derive(Debug, Subcommand)]
pub(super) enum Command {
    /// Run submissions over a problem's cases
    #[command(override_usage = "countercase grade [OPTIONS] [PROBLEM] <SUBMISSION>...")]
    #[command(after_help = examples!("grade sol.cpp", "grade log sol.cpp", "grade ./tests --cmd 'java -cp out Main' -t 1", "grade haunted students/ --json report.json"))]
    Grade(GradeArgs),
    /// Hunt for an input on which a submission fails, and shrink it
    #[command(
        override_usage = "countercase stress [OPTIONS] [PROBLEM] <SUBMISSION> [REFERENCE [GENERATOR]]"
    )]
    #[command(after_help = examples!("stress sol.cpp brute.py", "stress sol.cpp brute.py gen.py", "stress sol.cpp brute.py 'gen.py {seed} {size}'", "stress log sol.cpp"))]
    Stress(StressArgs),
    /// Shrink a known failing input
    #[command(
        override_usage = "countercase shrink [OPTIONS] [PROBLEM] <SUBMISSION> [REFERENCE [GENERATOR]] <FILE>"
    )]
    #[command(after_help = examples!("shrink sol.cpp brute.py big.in", "shrink log sol.cpp big.in --save small.in"))]
    Shrink(ShrinkArgs),
    /// Build a submission, run it on one input, and show what it prints
    #[command(after_help = examples!("run sol.cpp in1.txt", "run sol.cpp in1.txt --sanitize --watch"))]
    Run(RunArgs),
    /// Regenerate a problem's test data
    #[command(after_help = examples!("generate log", "generate . --check"))]
    Generate(GenerateArgs),
    /// Print one random input, or write several with their answers
    #[command(after_help = examples!("sample haunted --family maze --size 9 --seed 1", "sample log --count 20 --out maps"))]
    Sample(SampleArgs),
    /// Learn an input spec from a problem's inputs
    #[command(after_help = examples!("infer", "infer my-problem --out my-problem/input.spec"))]
    Infer(InferArgs),
    /// Search for an extreme input of a built-in problem
    #[command(after_help = examples!("search log --objective longest --size 12 --steps 20000 --seed 1"))]
    Search(SearchArgs),
    /// Print the reference answer
    #[command(after_help = examples!("solve log map.in"))]
    Solve(SolveArgs),
    /// Check inputs strictly
    #[command(after_help = examples!("validate haunted maps/*.in"))]
    Validate(ValidateArgs),
    /// Draw a map and its best route
    #[command(after_help = examples!("show log map.in", "show haunted map.in --step", "show haunted map.in --play --speed 10", "show log map.in --svg map.svg"))]
    Show(ShowArgs),
    /// Show which mistakes the cases catch, and which slip through
    #[command(after_help = examples!("strength log", "strength haunted --cases my-maps", "strength my-problem --mutate"))]
    Strength(StrengthArgs),
    /// Add the fewest cases that catch what slips through
    #[command(after_help = examples!("harden my-problem", "harden my-problem --for 2m --dry-run"))]
    Harden(HardenArgs),
    /// Check every problem under a folder; the gate for CI
    #[command(after_help = examples!("verify problems --strict --junit report.xml"))]
    Verify(VerifyArgs),
    /// Start a new problem
    #[command(after_help = examples!("init my-problem"))]
    Init(InitArgs),
    /// Write a problem as a package zip
    #[command(after_help = examples!("export cases/log --format legacy --out log.zip"))]
    Export(ExportArgs),
    /// Join the JSON reports of a job's shards
    #[command(after_help = examples!("merge shard-*.json --junit report.xml"))]
    Merge(MergeArgs),
    /// List the built-in problems, or one problem's families, objectives and mistakes
    #[command(after_help = examples!("list", "list haunted"))]
    List {
        #[arg(help = PROBLEM)]
        problem: Option<PathBuf>,
    },
    /// Show which compilers and protections this machine has
    #[command(after_help = examples!("doctor"))]
    Doctor,
    /// Print a shell's completion script
    #[command(after_help = examples!("completions bash > ~/.local/share/bash-completion/completions/countercase"))]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

#[derive(Args, Debug)]
pub(super) struct GradeArgs {
    /// Source files, executables, or folders of them. The problem may come first, as a folder or a
    /// built-in name (log, haunted); by default it is the current folder
    #[arg(value_name = "SUBMISSION", required_unless_present = "cmd")]
    pub(super) operands: Vec<PathBuf>,
    /// Use your own inputs: a folder, or one file
    #[arg(long, value_name = "DIR")]
    pub(super) cases: Option<PathBuf>,
    /// Run only the case with this name, or those that match this glob or contain this text
    #[arg(long = "case", visible_alias = "filter", value_name = "NAME")]
    pub(super) filters: Vec<String>,
    /// Stop at the first failure
    #[arg(long)]
    pub(super) fail_fast: bool,
    /// Run every case, however many time out
    #[arg(long, conflicts_with = "fail_fast")]
    pub(super) all: bool,
    /// Grade again on every save, the last failures first
    #[arg(long, conflicts_with = "shard")]
    pub(super) watch: bool,
    /// Run share K of N of the cases
    #[arg(long, value_name = "K/N", value_parser = parse_shard)]
    pub(super) shard: Option<Shard>,
    #[command(flatten)]
    pub(super) judging: JudgingArgs,
    #[command(flatten)]
    pub(super) reports: ReportArgs,
}

/// What `stress` and `shrink` share.
#[derive(Args, Debug)]
pub(super) struct FindArgs {
    /// Decides every random choice [default: a random one, which is printed]
    #[arg(long, value_name = "S")]
    pub(super) seed: Option<u64>,
    /// The time for shrinking; 0 turns it off
    #[arg(long, value_name = "TIME", default_value = "10s", value_parser = parse_duration)]
    pub(super) shrink_for: Duration,
    /// The largest {size}, map side or count [default: 100 for {size}, else the problem's own]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=u64::from(u32::MAX)))]
    pub(super) max_size: Option<u64>,
    /// The largest number in a spec's input, counts aside, or a generator's {value} [default: the spec's own, or 1e9]
    #[arg(long, value_name = "N", value_parser = parse_max_value)]
    pub(super) max_value: Option<u64>,
    /// Take a crash of the reference, such as a failed assert, to mean that the input is invalid
    #[arg(long)]
    pub(super) skip_reference_failures: bool,
    /// Start every program anew for each input, and not by a fork from a loaded copy
    #[arg(long)]
    pub(super) cold: bool,
    /// Also save the input to this file
    #[arg(long, value_name = "FILE")]
    pub(super) save: Option<PathBuf>,
    /// Add the input to the problem's cases, in data/secret/added
    #[arg(long)]
    pub(super) add: bool,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
pub(super) enum SearchPart {
    Changes,
    Constants,
    Guidance,
}

#[derive(Args, Debug)]
pub(super) struct StressArgs {
    /// The program under test, a reference that gives the right answers, and a generator that prints
    /// a random input. The problem may come first, as a folder or a built-in name (log, haunted); by
    /// default it is the current folder
    #[arg(value_name = "SUBMISSION", required_unless_present = "cmd")]
    pub(super) operands: Vec<PathBuf>,
    #[command(flatten)]
    pub(super) find: FindArgs,
    /// Stop after this many inputs
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    pub(super) runs: Option<u64>,
    /// Stop after this long [default: 30s, unless --runs is given]
    #[arg(long = "for", value_name = "TIME", value_parser = parse_duration)]
    pub(super) duration: Option<Duration>,
    /// Leave out earlier counterexamples
    #[arg(long)]
    pub(super) fresh: bool,
    /// Leave out the problem's stored cases
    #[arg(long)]
    pub(super) no_suite: bool,
    /// Search for the input on which the submission takes longest
    #[arg(long)]
    pub(super) slowest: bool,
    /// Turn parts of the search off
    #[arg(long, value_name = "PART", value_delimiter = ',')]
    pub(super) without: Vec<SearchPart>,
    /// Start again on every save
    #[arg(long, conflicts_with = "shard")]
    pub(super) watch: bool,
    /// Try share K of N of the inputs; the seed then defaults to 0
    #[arg(long, value_name = "K/N", value_parser = parse_shard)]
    pub(super) shard: Option<Shard>,
    #[command(flatten)]
    pub(super) judging: JudgingArgs,
    #[command(flatten)]
    pub(super) reports: ReportArgs,
}

#[derive(Args, Debug)]
pub(super) struct ShrinkArgs {
    /// The problem and the programs, as for `stress`, and last the input on which the submission fails
    #[arg(value_name = "FILE", required = true)]
    pub(super) operands: Vec<PathBuf>,
    #[command(flatten)]
    pub(super) find: FindArgs,
    #[command(flatten)]
    pub(super) judging: JudgingArgs,
    #[command(flatten)]
    pub(super) reports: ReportArgs,
}

#[derive(Args, Debug)]
pub(super) struct RunArgs {
    /// A source file, an executable, or a folder that holds one program
    #[arg(value_name = "SUBMISSION")]
    pub(super) program: PathBuf,
    /// The input [default: standard input]
    pub(super) file: Option<PathBuf>,
    /// Run again on every save
    #[arg(long)]
    pub(super) watch: bool,
    /// A file with a [languages] table, read after the user's and the problem's own
    #[arg(long, value_name = "FILE")]
    pub(super) config: Option<PathBuf>,
    #[command(flatten)]
    pub(super) submission: SubmissionArgs,
    #[command(flatten)]
    pub(super) limits: LimitArgs,
    #[command(flatten)]
    pub(super) sandbox: SandboxArgs,
}

#[derive(Args, Debug)]
pub(super) struct GenerateArgs {
    /// A problem, or a folder with problems anywhere under it
    pub(super) problem: PathBuf,
    /// The problem folder to write [default: the problem's own, or cases/NAME]
    #[arg(long, value_name = "DIR")]
    pub(super) out: Option<PathBuf>,
    /// Decides every case [default: the manifest's, else 0]
    #[arg(long, value_name = "S")]
    pub(super) seed: Option<u64>,
    /// Only compare: name each stale, missing or edited file
    #[arg(long)]
    pub(super) check: bool,
    /// Redo every case, and accept hashes that differ from the manifest's
    #[arg(long, conflicts_with = "check")]
    pub(super) force: bool,
    /// Move to the newest edition of the default suite
    #[arg(long, conflicts_with = "check")]
    pub(super) upgrade: bool,
    /// Generate share K of N of the problems, as `verify --shard` splits them
    #[arg(long, value_name = "K/N", value_parser = parse_shard)]
    pub(super) shard: Option<Shard>,
    #[command(flatten)]
    pub(super) programs: ProgramArgs,
}

#[derive(Args, Debug)]
pub(super) struct SampleArgs {
    #[arg(help = PROBLEM)]
    pub(super) problem: PathBuf,
    /// The shape of input; `list PROBLEM` names them
    #[arg(long, value_name = "F")]
    pub(super) family: Option<String>,
    /// A map's side, the cap on a spec's counts, or a generator's {size}
    #[arg(long, value_name = "N")]
    pub(super) size: Option<u64>,
    /// The share of obstacles, from 0 to 1
    #[arg(long, value_name = "D")]
    pub(super) density: Option<f64>,
    /// Decides every random choice [default: a random one]
    #[arg(long, value_name = "S")]
    pub(super) seed: Option<u64>,
    /// How many to write
    #[arg(long, value_name = "K", requires = "out", value_parser = value_parser!(u64).range(1..=1_000_000))]
    pub(super) count: Option<u64>,
    /// The folder to write them to, with their answers
    #[arg(long, value_name = "DIR")]
    pub(super) out: Option<PathBuf>,
    #[command(flatten)]
    pub(super) programs: ProgramArgs,
}

#[derive(Args, Debug)]
pub(super) struct SearchArgs {
    #[arg(help = PROBLEM)]
    pub(super) problem: PathBuf,
    /// What to maximise, or mistake:NAME to tell a mistake from the truth; `list PROBLEM` names them
    #[arg(long, value_name = "NAME")]
    pub(super) objective: String,
    /// Decides every random choice
    #[arg(long, value_name = "S", default_value_t = 0)]
    pub(super) seed: u64,
    /// How many maps to try [default: a few seconds' worth]
    #[arg(long, value_name = "N")]
    pub(super) steps: Option<u64>,
    /// The map's side
    #[arg(long, value_name = "N")]
    pub(super) size: Option<u64>,
    /// Start from this map
    #[arg(long, value_name = "FILE")]
    pub(super) from: Option<PathBuf>,
    /// Write the map here, not to standard output
    #[arg(long, value_name = "FILE")]
    pub(super) save: Option<PathBuf>,
}

#[derive(Args, Debug)]
pub(super) struct SolveArgs {
    #[arg(help = PROBLEM)]
    pub(super) problem: PathBuf,
    /// The input [default: standard input]
    pub(super) file: Option<PathBuf>,
    #[command(flatten)]
    pub(super) programs: ProgramArgs,
}

#[derive(Args, Debug)]
pub(super) struct InferArgs {
    /// A folder: an ICPC package, or samples
    #[arg(default_value = ".")]
    pub(super) problem: PathBuf,
    /// Write the spec to this file; a copy is kept of what it held
    #[arg(long, value_name = "FILE")]
    pub(super) out: Option<PathBuf>,
    /// Learn from this file or folder, in place of the problem's own cases
    #[arg(long, value_name = "PATH")]
    pub(super) cases: Option<PathBuf>,
    /// A program that checks an input, to find the true bounds with; exit code 0 or 42 means valid
    #[arg(long, value_name = "PROGRAM")]
    pub(super) validator: Option<String>,
    /// Go by the inputs alone, even if the problem has a validator
    #[arg(long, conflicts_with = "validator")]
    pub(super) no_validator: bool,
}

#[derive(Args, Debug)]
pub(super) struct ValidateArgs {
    #[arg(help = PROBLEM)]
    pub(super) problem: PathBuf,
    /// The inputs; - is standard input, and a folder stands for its .in files
    #[arg(value_name = "FILE", required = true)]
    pub(super) files: Vec<PathBuf>,
    #[command(flatten)]
    pub(super) programs: ProgramArgs,
}

#[derive(Args, Debug)]
pub(super) struct ShowArgs {
    #[arg(help = PROBLEM)]
    pub(super) problem: PathBuf,
    /// The map; - is standard input
    pub(super) file: PathBuf,
    /// Go through the route with the keyboard
    #[arg(long, group = "way")]
    pub(super) step: bool,
    /// Play the route
    #[arg(long, group = "way")]
    pub(super) play: bool,
    /// Write the picture as SVG; - is standard output
    #[arg(long, group = "way", value_name = "FILE")]
    pub(super) svg: Option<PathBuf>,
    /// Draw the moment after T moves, or step or play from there
    #[arg(long, value_name = "T")]
    pub(super) at: Option<usize>,
    /// Moves a second when playing [default: 3, or enough to end within a minute]
    #[arg(long, value_name = "N", requires = "way", conflicts_with = "svg")]
    pub(super) speed: Option<Speed>,
}

#[derive(Args, Debug)]
pub(super) struct StrengthArgs {
    #[arg(help = PROBLEM)]
    pub(super) problem: PathBuf,
    /// Measure your own inputs: a folder, or one file
    #[arg(long, value_name = "DIR")]
    pub(super) cases: Option<PathBuf>,
    /// Leave out the wrong programs under submissions/
    #[arg(long)]
    pub(super) models_only: bool,
    #[command(flatten)]
    pub(super) mutate: MutateArgs,
    /// Mutate this right program [default: up to three accepted ones, or else the reference]
    #[arg(long = "program", value_name = "FILE", requires = "mutate")]
    pub(super) mutated: Vec<PathBuf>,
    #[command(flatten)]
    pub(super) limits: LimitArgs,
    #[command(flatten)]
    pub(super) programs: ProgramArgs,
    #[command(flatten)]
    pub(super) sandbox: SandboxArgs,
    #[command(flatten)]
    pub(super) reports: ReportArgs,
}

#[derive(Args, Debug)]
pub(super) struct HardenArgs {
    /// A problem's folder, or a built-in name for its folder under cases/
    pub(super) problem: PathBuf,
    /// The time for trying the mutants and for the search; 0 means no search [default: 30s]
    #[arg(long = "for", value_name = "TIME", value_parser = parse_duration)]
    pub(super) duration: Option<Duration>,
    /// Decides every random choice [default: 0]
    #[arg(long, value_name = "S")]
    pub(super) seed: Option<u64>,
    /// Only show what would be added
    #[arg(long)]
    pub(super) dry_run: bool,
    /// Mutate this right program [default: up to three accepted ones, or else the reference]
    #[arg(long = "program", value_name = "FILE")]
    pub(super) mutated: Vec<PathBuf>,
    #[command(flatten)]
    pub(super) limits: LimitArgs,
    #[command(flatten)]
    pub(super) programs: ProgramArgs,
    #[command(flatten)]
    pub(super) sandbox: SandboxArgs,
    #[command(flatten)]
    pub(super) reports: ReportArgs,
}

#[derive(Args, Debug)]
pub(super) struct VerifyArgs {
    /// A problem, or a folder or zip with problems anywhere under it
    #[arg(value_name = "DIR", default_value = ".")]
    pub(super) root: PathBuf,
    /// Fail on warnings too
    #[arg(long)]
    pub(super) strict: bool,
    /// Let the warnings of this name pass, as `allow` in countercase.toml does
    #[arg(long, value_name = "NAME", value_parser = parse_warning, value_delimiter = ',')]
    pub(super) allow: Vec<WarningKind>,
    /// Run everything again, whatever results are cached
    #[arg(long)]
    pub(super) no_cache: bool,
    #[command(flatten)]
    pub(super) mutate: MutateArgs,
    /// Verify share K of N of the problems
    #[arg(long, value_name = "K/N", value_parser = parse_shard)]
    pub(super) shard: Option<Shard>,
    /// A file with a [languages] table, read after the user's and the problem's own
    #[arg(long, value_name = "FILE")]
    pub(super) config: Option<PathBuf>,
    #[command(flatten)]
    pub(super) limits: LimitArgs,
    #[command(flatten)]
    pub(super) sandbox: SandboxArgs,
    #[command(flatten)]
    pub(super) reports: ReportArgs,
}

#[derive(Args, Debug)]
pub(super) struct InitArgs {
    /// The folder to write it to
    #[arg(value_name = "DIR", default_value = ".")]
    pub(super) folder: PathBuf,
    /// The language of its programs [default: python if it is installed]
    #[arg(long)]
    pub(super) lang: Option<TemplateName>,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
pub(super) enum TemplateName {
    Python,
    Rust,
}

#[derive(Args, Debug)]
pub(super) struct ExportArgs {
    #[arg(help = PROBLEM)]
    pub(super) problem: PathBuf,
    /// The version of the ICPC package format
    #[arg(long, default_value = WRITERS[0].name, value_parser = writer_parser())]
    pub(super) format: Writer,
    /// The zip to write [default: NAME.zip]
    #[arg(short, long, value_name = "FILE")]
    pub(super) out: Option<PathBuf>,
    /// Put the files in one folder, as Kattis wants; DOMjudge wants them at the top
    #[arg(long)]
    pub(super) kattis: bool,
}

#[derive(Args, Debug)]
pub(super) struct MergeArgs {
    /// The JSON report of each shard
    #[arg(value_name = "REPORT", required = true)]
    pub(super) shards: Vec<PathBuf>,
    #[command(flatten)]
    pub(super) reports: ReportArgs,
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;

    #[test]
    fn every_command_has_examples_that_parse() {
        let top = Cli::command();
        top.clone().debug_assert();
        for command in top.get_subcommands().chain([&top]) {
            let help = command
                .get_after_help()
                .unwrap_or_else(|| panic!("{} has no example", command.get_name()))
                .to_string();
            for example in help.lines().skip(1) {
                let words = shlex::split(example.split(" > ").next().unwrap()).unwrap();
                assert!(Cli::command().try_get_matches_from(words).is_ok(), "{example}");
            }
        }
    }
}
