//! The reports. Their JSON is a stored format: a field may be added, but never renamed or removed.
//!
//! Strings hold foreign text as it came. Each reporter escapes it for its own medium.

use std::fmt;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::compare::DiffLine;
use crate::digest::Digest;
use crate::error::Exit;
use crate::problem::Group;

pub(crate) const SCHEMA: u32 = 1;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Report {
    pub(crate) schema: u32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) shard: Option<Part>,
    #[serde(flatten)]
    pub(crate) body: Body,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "command", rename_all = "lowercase")]
pub(crate) enum Body {
    Grade(GradeReport),
    /// `shrink` writes this too.
    Stress(Box<StressReport>),
    Strength(StrengthReport),
    Verify(VerifyReport),
}

impl Report {
    pub(crate) fn new(body: Body, shard: Option<Part>) -> Self {
        Self { schema: SCHEMA, shard, body }
    }

    pub(crate) fn exit(&self) -> Exit {
        let worst = |exits: &mut dyn Iterator<Item = Exit>| exits.max().unwrap_or(Exit::Passed);
        match &self.body {
            Body::Grade(grade) => worst(&mut grade.submissions.iter().map(SubmissionReport::exit)),
            Body::Stress(stress) => Exit::finding_if(stress.verdict() != Verdict::Ac),
            Body::Strength(strength) => Exit::finding_if(strength.survivors().next().is_some()),
            Body::Verify(verify) => {
                worst(&mut verify.problems.iter().map(|problem| problem.exit(verify.strict)))
            }
        }
    }
}

/// Share `index` of `count`, from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Shard {
    pub(crate) index: u64,
    pub(crate) count: u64,
}

impl Shard {
    pub(crate) const WHOLE: Self = Self { index: 1, count: 1 };

    pub(crate) fn has(self, item: u64) -> bool {
        item % self.count == self.index - 1
    }
}

/// Marks the report of one shard.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Part {
    #[serde(flatten)]
    pub(crate) shard: Shard,
    /// The same for all shards of one job.
    pub(crate) job: Digest,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub(crate) enum Verdict {
    Ac,
    Wa,
    Ole,
    Tle,
    Mle,
    #[serde(alias = "RTE")]
    Re,
    Ce,
    Je,
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{self:?}").to_uppercase())
    }
}

/// What a submission is allowed on each case.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct CaseLimits {
    #[serde(rename = "time_ms", with = "milliseconds")]
    pub(crate) time: Duration,
    pub(crate) memory_mib: u64,
    pub(crate) output_mib: u64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct ProblemName {
    pub(crate) problem: String,
    /// The built-in problem whose pictures apply.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) builtin: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct GradeReport {
    #[serde(flatten)]
    pub(crate) name: ProblemName,
    pub(crate) submissions: Vec<SubmissionReport>,
    /// Kept in a shard's report, so that `merge` can add up the scores.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) group_rules: Option<Group>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct SubmissionReport {
    pub(crate) name: String,
    pub(crate) language: Option<String>,
    pub(crate) verdict: Verdict,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) score: Option<f64>,
    pub(crate) limits: CaseLimits,
    /// The compiler's message for CE; the judge's own failure for JE.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) message: Option<String>,
    pub(crate) cases: Vec<CaseReport>,
    #[serde(default)]
    pub(crate) not_run: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) stopped: Option<Stop>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) groups: Vec<GroupReport>,
    /// The one modelled mistake that it behaves like.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) diagnosis: Option<Diagnosis>,
}

impl SubmissionReport {
    /// Before any case has been judged.
    pub(crate) fn empty(name: &str, limits: CaseLimits) -> Self {
        Self {
            name: name.into(),
            language: None,
            verdict: Verdict::Ac,
            score: None,
            limits,
            message: None,
            cases: Vec::new(),
            not_run: Vec::new(),
            stopped: None,
            groups: Vec::new(),
            diagnosis: None,
        }
    }

    pub(crate) fn failures(&self) -> impl Iterator<Item = &CaseReport> {
        self.cases.iter().filter(|case| case.verdict != Verdict::Ac)
    }

    pub(crate) fn slowest(&self) -> Option<&CaseReport> {
        self.cases.iter().max_by_key(|case| case.cpu)
    }

    pub(crate) fn largest(&self) -> Option<&CaseReport> {
        self.cases.iter().max_by_key(|case| case.memory_kib)
    }

    fn exit(&self) -> Exit {
        match self.verdict {
            Verdict::Je => Exit::JudgeFailed,
            verdict => Exit::finding_if(verdict != Verdict::Ac || self.failures().next().is_some()),
        }
    }
}

/// Why some cases were not run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Stop {
    FailFast,
    Timeouts,
    GroupFailed,
    JudgeFailed,
}

impl fmt::Display for Stop {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::FailFast => "stopped at the first failure",
            Self::Timeouts => "stopped after repeated timeouts; --all runs every case",
            Self::GroupFailed => "their group had already failed",
            Self::JudgeFailed => "the judge failed",
        })
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct CaseReport {
    pub(crate) name: String,
    pub(crate) verdict: Verdict,
    #[serde(rename = "cpu_ms", with = "milliseconds")]
    pub(crate) cpu: Duration,
    #[serde(rename = "wall_ms", with = "milliseconds")]
    pub(crate) wall: Duration,
    pub(crate) memory_kib: u64,
    /// The figures are from a second run, with nothing else running.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) rerun_alone: bool,
    /// What the checker awarded.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) points: Option<Points>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) message: Option<String>,
    /// Absent on a pass, and once a submission's failures have filled their share of the report.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) failure: Option<Box<Evidence>>,
}

impl CaseReport {
    /// Its CPU time; but its wall time if it was stopped for waiting.
    pub(crate) fn time_against(&self, limits: &CaseLimits) -> Duration {
        if self.verdict == Verdict::Tle && self.cpu <= limits.time { self.wall } else { self.cpu }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Points {
    Score(f64),
    /// A share of the case's maximum.
    Multiplier(f64),
}

/// What a person needs to understand a failure. A long text is cut and then ends in `…`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Evidence {
    pub(crate) input: String,
    pub(crate) expected: String,
    pub(crate) actual: String,
    pub(crate) diff: Vec<DiffLine>,
    /// The end of standard error.
    pub(crate) stderr: String,
    /// The command that runs just this input again.
    pub(crate) rerun: String,
}

impl Evidence {
    /// Roughly the memory that it takes.
    pub(crate) fn bytes(&self) -> usize {
        let texts = [&self.input, &self.expected, &self.actual, &self.stderr, &self.rerun]
            .into_iter()
            .chain(self.diff.iter().map(|line| &line.text));
        texts.map(|text| text.len() + 64).sum()
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct GroupReport {
    pub(crate) name: String,
    pub(crate) verdict: Verdict,
    pub(crate) score: f64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Diagnosis {
    pub(crate) mistake: String,
    pub(crate) behaves_like: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct StressReport {
    #[serde(flatten)]
    pub(crate) name: ProblemName,
    pub(crate) submission: String,
    pub(crate) limits: CaseLimits,
    pub(crate) seed: u64,
    pub(crate) runs: u64,
    /// Spent hunting, without building and shrinking.
    #[serde(rename = "elapsed_ms", with = "milliseconds")]
    pub(crate) elapsed: Duration,
    /// The size to which inputs were held because the reference was too slow.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) size_cap: Option<u64>,
    /// The compiler's message, if the submission does not compile.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) compile_error: Option<String>,
    pub(crate) counterexample: Option<Counterexample>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) slowest: Option<Slowest>,
}

impl StressReport {
    pub(crate) fn verdict(&self) -> Verdict {
        let found = self.counterexample.as_ref().map_or(Verdict::Ac, |found| found.verdict);
        if self.compile_error.is_some() { Verdict::Ce } else { found }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Counterexample {
    pub(crate) verdict: Verdict,
    pub(crate) message: Option<String>,
    /// Its `input` is whole.
    #[serde(flatten)]
    pub(crate) evidence: Evidence,
    /// Where the input first came from.
    pub(crate) origin: String,
    /// Its place in the order of inputs, from 0, the same in every shard.
    pub(crate) position: u64,
    pub(crate) original_bytes: usize,
    pub(crate) shrinking: Shrinking,
    #[serde(rename = "shrink_ms", with = "milliseconds")]
    pub(crate) shrink_time: Duration,
    pub(crate) shrink_runs: u64,
    pub(crate) flaky: Option<Flakiness>,
    pub(crate) diagnosis: Option<Diagnosis>,
    pub(crate) saved: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Shrinking {
    Finished,
    OutOfTime,
    /// Nothing says which smaller inputs are valid.
    Unavailable,
    /// The failure is flaky, or no time was allowed.
    Skipped,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Flakiness {
    pub(crate) failed: u32,
    pub(crate) runs: u32,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Slowest {
    #[serde(rename = "cpu_ms", with = "milliseconds")]
    pub(crate) cpu: Duration,
    pub(crate) memory_kib: u64,
    pub(crate) origin: String,
    pub(crate) bytes: usize,
    pub(crate) saved: Vec<String>,
    pub(crate) rerun: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct StrengthReport {
    #[serde(flatten)]
    pub(crate) name: ProblemName,
    pub(crate) cases: Vec<String>,
    pub(crate) mistakes: Vec<Catch>,
}

impl StrengthReport {
    pub(crate) fn survivors(&self) -> impl Iterator<Item = &Catch> {
        self.mistakes.iter().filter(|mistake| mistake.caught_by.is_empty())
    }
}

/// A modelled mistake or a wrong program, and the cases that catch it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Catch {
    pub(crate) name: String,
    pub(crate) about: String,
    pub(crate) kind: CatchKind,
    pub(crate) caught_by: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum CatchKind {
    Model,
    Program,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct VerifyReport {
    pub(crate) strict: bool,
    pub(crate) problems: Vec<ProblemReport>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct ProblemReport {
    #[serde(flatten)]
    pub(crate) name: ProblemName,
    pub(crate) cases: usize,
    pub(crate) limits: Option<CaseLimits>,
    pub(crate) margins: Margins,
    /// The checks that applied to it.
    pub(crate) checks: Vec<Check>,
    pub(crate) findings: Vec<Finding>,
    pub(crate) submissions: Vec<SubmissionReport>,
    pub(crate) strength: Option<StrengthReport>,
    #[serde(rename = "elapsed_ms", with = "milliseconds")]
    pub(crate) elapsed: Duration,
}

impl ProblemReport {
    pub(crate) fn count(&self, severity: Severity) -> usize {
        self.findings.iter().filter(|finding| finding.severity == severity).count()
    }

    pub(crate) fn exit(&self, strict: bool) -> Exit {
        if self.count(Severity::JudgeError) > 0 {
            return Exit::JudgeFailed;
        }
        Exit::finding_if(self.findings.iter().any(|finding| finding.fails(strict)))
    }
}

/// How far the time limit lies from the submissions on either side of it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Margins {
    /// The slowest of those that must pass.
    pub(crate) below: Option<Margin>,
    /// The fastest of those that must time out. It is stopped once it is slow enough.
    pub(crate) above: Option<Margin>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Margin {
    pub(crate) submission: String,
    pub(crate) case: String,
    #[serde(rename = "time_ms", with = "milliseconds")]
    pub(crate) time: Duration,
    /// Its time divided by its limit.
    pub(crate) share: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Check {
    Configuration,
    Inputs,
    Data,
    Answers,
    Duplicates,
    Submissions,
    Margins,
    Strength,
}

impl fmt::Display for Check {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{self:?}").to_lowercase())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Severity {
    Warning,
    Error,
    /// A checker, validator, generator or reference failed.
    JudgeError,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Finding {
    pub(crate) severity: Severity,
    pub(crate) check: Check,
    /// As it would be opened from the folder in which the command ran.
    pub(crate) file: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) line: Option<usize>,
    pub(crate) message: String,
}

impl Finding {
    pub(crate) fn error(check: Check, file: &std::path::Path, message: impl Into<String>) -> Self {
        let file = crate::files::relative_name(file, ".".as_ref());
        Self { severity: Severity::Error, check, file, line: None, message: message.into() }
    }

    pub(crate) fn warning(
        check: Check,
        file: &std::path::Path,
        message: impl Into<String>,
    ) -> Self {
        Self { severity: Severity::Warning, ..Self::error(check, file, message) }
    }

    pub(crate) fn fails(&self, strict: bool) -> bool {
        strict || self.severity != Severity::Warning
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_unsaid = |_: &usize| !self.message.starts_with("line ");
        let line = self.line.filter(is_unsaid).map(|line| format!(":{line}")).unwrap_or_default();
        write!(f, "{}{line}: {}", crate::text::line(&self.file), self.message)
    }
}

mod milliseconds {
    use std::time::Duration;

    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serializer};

    pub(super) fn serialize<S: Serializer>(
        time: &Duration,
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        serializer.serialize_f64(time.as_micros() as f64 / 1e3)
    }

    pub(super) fn deserialize<'de, D: Deserializer<'de>>(
        deserializer: D,
    ) -> Result<Duration, D::Error> {
        match f64::deserialize(deserializer)? {
            time @ 0.0..=1e12 => Ok(Duration::from_micros((time * 1e3).round() as u64)),
            _ => Err(D::Error::custom("a time is out of range")),
        }
    }
}
