//! Asks the validator about small inputs of one draft that another does not allow.

use super::draft::Draft;
use super::print::{Comments, print};
use crate::interval::Int;
use crate::seed::Seed;
use crate::spec::compile::{Oversize, compile};
use crate::spec::generate::schedule::{TrialInput, trial_input};
use crate::spec::model::Model;
use crate::spec::read::validate;
use crate::spec::syntax::parse;

/// The most inputs that the validator is shown, and the most bytes that are made for it.
const MAX_QUESTIONS: usize = 3_000;
const MAX_BYTES: usize = 200 << 20;
/// No input that is made for the validator holds more values.
const MAX_TRIAL_VALUES: usize = 4_100_000;

/// Says whether an input is valid. `None` ends the probing.
pub(super) type Validator<'a> = &'a (dyn Fn(&str) -> Option<bool> + Sync);

/// How the validator answered.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Tally {
    pub accepted: usize,
    pub rejected: usize,
}

/// Which inputs to make.
#[derive(Clone, Copy)]
pub(super) struct Plan<'a> {
    /// The sizes to aim for, in turn.
    pub sizes: &'a [Int],
    pub attempts: usize,
    /// It ends once this many are accepted, or this many rejected.
    pub enough: Tally,
}

pub(super) struct Trials<'a> {
    validator: Validator<'a>,
    questions: usize,
    bytes: usize,
    has_stopped: bool,
    pub has_rejected: bool,
}

impl<'a> Trials<'a> {
    pub(super) fn new(validator: Validator<'a>) -> Self {
        Self { validator, questions: 0, bytes: 0, has_stopped: false, has_rejected: false }
    }

    pub(super) fn is_over(&self) -> bool {
        self.has_stopped || self.questions >= MAX_QUESTIONS || self.bytes >= MAX_BYTES
    }

    /// Tries inputs of `wider`, leaving out those that `narrower` allows too.
    pub(super) fn run(&mut self, wider: &Draft, narrower: Option<&Draft>, plan: Plan) -> Tally {
        let mut tally = Tally::default();
        let (text, other) = (bare_text(wider), narrower.map(bare_text));
        let (Some(model), false) = (model_of(&text), other.as_ref() == Some(&text)) else {
            return tally;
        };
        let narrower = other.as_deref().and_then(model_of);
        let (seed, mut asked) = (Seed::default().named(&text), Vec::new());
        for turn in 0..plan.attempts {
            if self.is_over()
                || tally.accepted >= plan.enough.accepted
                || tally.rejected >= plan.enough.rejected
            {
                break;
            }
            let size = plan.sizes[turn % plan.sizes.len()];
            let TrialInput { text: input, work } =
                trial_input(&model, size, turn, MAX_TRIAL_VALUES, seed);
            self.bytes += work;
            let Some(input) = input else { continue };
            let hash = blake3::hash(input.as_bytes());

            if asked.contains(&hash)
                || narrower.as_ref().is_some_and(|it| validate(it, input.as_bytes()).is_ok())
            {
                continue;
            }
            asked.push(hash);
            self.questions += 1;
            match (self.validator)(&input) {
                Some(true) => tally.accepted += 1,
                Some(false) => tally.rejected += 1,
                None => self.has_stopped = true,
            }
        }
        self.has_rejected |= tally.rejected > 0;
        tally
    }
}

/// Without comments, which differ even where the rules do not.
fn bare_text(draft: &Draft) -> String {
    print(draft, Comments::None).text
}

fn model_of(text: &str) -> Option<Model> {
    compile(text, &parse(text).ok()?.statements, None, Oversize::Allow).ok()
}
