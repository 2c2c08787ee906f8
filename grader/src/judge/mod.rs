//! Judges one submission on one input: references, validators, checkers, comparison and scoring.

mod admission;
mod allowance;
mod arguments;
mod case_reader;
mod check;
mod checker;
mod compare;
mod crash;
mod dialogue;
mod diff;
mod exit_verdict;
mod generator;
mod jury_program;
mod learn;
mod listed;
mod mutated;
mod near_miss;
mod output_file;
mod problem;
mod reference;
mod rerun;
mod result;
mod sanitizer;
mod score;
mod score_rules;
mod scorer;
mod setup;
mod shell_seed;
mod submission;
mod switch;
#[cfg(test)]
mod testing;
mod testlib;
mod traced;
mod validator;

pub(crate) use self::arguments::ArgumentTemplate;
pub(crate) use self::case_reader::quirk_remark;
pub(crate) use self::check::check_output;
pub(crate) use self::dialogue::converse;
pub(crate) use self::generator::{
    GeneratedInput, InputBounds, InputSource, generator_program, run_generator, wrote_invalid_input,
};
pub(crate) use self::jury_program::JuryProgram;
pub(crate) use self::learn::{LearntSpec, learn_spec};
pub(crate) use self::listed::{CaseParts, Generated, ListedPrograms, arguments_note};
pub(crate) use self::mutated::{MutatedProgram, Probe};
pub(crate) use self::problem::Judge;
pub(crate) use self::reference::{Reference, ReferenceReply, ask_reference, reference_answer};
pub(crate) use self::result::{Answer, TestInput, TestResult};
pub(crate) use self::score::{check_case_score, score_submission, skippable_cases};
pub(crate) use self::setup::ProblemOptions;
pub(crate) use self::submission::SubmissionRunner;
#[cfg(test)]
pub(crate) use self::testing::{TestProblem, with_jobs};
pub(crate) use self::traced::{TracedProgram, can_trace};
pub(crate) use self::validator::{Rejection, Strictness, Validator, Validators};
