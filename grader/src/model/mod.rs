//! Plain data that every layer shares: problems, cases, limits, verdicts, events and reports.

mod builtin;
mod case;
mod case_list;
mod comparison;
mod event;
mod finding;
mod group;
mod limits;
mod milliseconds;
mod pattern;
mod plan;
mod problem;
mod program;
mod report;
mod shard;
mod submission;
mod summary;
mod test_data;
mod verdict;
mod warning;

pub(crate) use self::builtin::{builtin_names, find_builtin};
pub(crate) use self::case::{
    Case, CaseData, CaseDigests, CaseFile, CaseSettings, ValidatorArguments,
};
pub(crate) use self::case_list::{
    ANSWER, CASE_SUFFIXES, CaseList, CasePart, INPUT, ListedCase, ListedFile, ListedGenerator,
    PartLink, Solution, is_judged,
};
pub(crate) use self::comparison::Comparison;
pub(crate) use self::event::{Event, EventSink, Reporter};
pub(crate) use self::finding::{Check, Finding, Severity};
pub(crate) use self::group::{
    Aggregation, GraderRule, Group, Member, OTHER_GRADER_FLAGS, SCORE_FLAGS, ScoringRule,
    SubtaskRule, VERDICT_FLAGS,
};
pub(crate) use self::limits::{
    CaseLimits, DEFAULT_TIME_LIMIT, DefaultLimits, ProblemLimits, RunLimits, StatedLimits,
    TimeMargins,
};
pub(crate) use self::pattern::Pattern;
pub(crate) use self::plan::{
    MAX_CASES, Plan, PlanEntry, PlannedAnswer, PlannedGroup, PlannedInput, StarterFile,
};
pub(crate) use self::problem::{InputRules, Problem, Requirements, Scoring, Statement};
pub(crate) use self::program::{
    InputValidator, Invocation, JuryPrograms, Protocol, ReferenceSource, Target, WorkingFolder,
};
pub(crate) use self::report::{
    AddedCase, CaseReport, Catches, Change, Counterexample, Coverage, Diagnosis, DialogueLine,
    DiffLine, Disagreement, FailureDetails, Flakiness, GUESSED_INPUT, GradeReport, GroupReport,
    HardenReport, Margin, MistakeKind, MistakeResult, MutantClass, MutantResult, MutatedSource,
    MutationReport, OutputCheck, ProblemName, ProblemReport, REPORT_FORMAT, Report, ReportBody,
    Shrinking, Slowest, Speaker, StopReason, StrengthReport, StressReport, SubmissionReport,
    VerifyReport, Witness, with_gaps,
};
pub(crate) use self::shard::{Shard, ShardInfo};
pub(crate) use self::submission::{
    ExpectedScore, ExpectedVerdict, JurySubmission, TimeBound, TimeRule,
};
pub(crate) use self::summary::{
    GenerateSummary, LanguageStatus, MachineSummary, ProblemListing, Protection, RunSummary,
};
pub(crate) use self::test_data::{ExampleKind, ExampleOutput, Suite, TestData};
pub(crate) use self::verdict::{Points, Verdict};
pub(crate) use self::warning::WarningKind;
