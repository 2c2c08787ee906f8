//! The whole of an inference, from inputs to a spec that is known to accept them all.

use std::borrow::Cow;

use rayon::prelude::*;

use super::draft::Draft;
use super::facts::gather;
use super::guess::{allow_small_sizes, first_draft};
use super::layout::Layout;
use super::lines::Lines;
use super::misfit::find_misfit;
use super::print::{Comments, Printed, print};
use super::probe::probe;
use super::rule::{Rule, TextRule};
use super::schema::Schema;
use super::search::find_layout;
use super::trial::{Tally, Validator};
use crate::inputs::Inputs;

use crate::spec::inputs::Spec;
use crate::spec::read::plain_text;

/// One input to learn from.
#[derive(Clone, Copy, Debug)]
pub struct Example<'a> {
    /// What messages call it. It must be safe to print.
    pub name: &'a str,
    /// Its bytes, however they were saved.
    pub bytes: &'a [u8],
}

/// What the spec is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// Making inputs like the examples.
    Generating,
    /// Making one of them smaller, for which its counts must be allowed to fall.
    Shrinking,
}

/// A spec that accepts every example.
#[derive(Clone, Debug)]
pub struct Inferred {
    /// Its source, without a heading.
    pub text: String,
    /// Whether some line is marked as a guess.
    pub has_guesses: bool,
    /// Of a few of its inputs, how many the validator accepted. Both counts are 0 if there was no
    /// validator, or one that accepts anything.
    pub accepted: usize,
    /// How many it rejected.
    pub rejected: usize,
}

/// Why no spec was found.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InferError {
    /// The place, among the examples, of the one that does not fit.
    pub example: usize,
    /// Its line, counted from 1.
    pub line: usize,
    /// What is wrong there.
    pub cause: String,
}

/// There must be an example. It serves the grader, and is not part of the promised interface.
pub fn infer(
    examples: &[Example],
    validator: Option<Validator>,
    purpose: Purpose,
) -> Result<Inferred, InferError> {
    let texts: Vec<Cow<[u8]>> = examples.par_iter().map(|it| plain_text(it.bytes)).collect();
    let mut order: Vec<_> = (0..examples.len()).collect();
    order.sort_by_key(|&place| texts[place].len());
    let inputs: Vec<_> = order.par_iter().map(|&place| Lines::new(&texts[place])).collect();
    let inference = Inference { examples, order, inputs };
    let schema = Schema::learn(inference.layout()?, &inference.inputs);
    let evidence = gather(&schema, &inference.inputs);
    let mut tally = None;
    if let Some(validator) = validator {
        let mut draft = first_draft(&schema, &evidence, true);
        tally = probe(&mut draft, validator);
        // Widened counts may together pass what a spec can hold.
        if tally.is_some_and(|tally| tally.accepted > 0)
            && let Ok(inferred) = inference.checked(&draft, Comments::Detailed, tally)
        {
            return Ok(inferred);
        }
    }
    let mut seen = first_draft(&schema, &evidence, false);
    allow_small_sizes(&mut seen, purpose == Purpose::Shrinking);
    inference.checked(&seen, Comments::Brief, tally).or_else(|_| {
        // Only a set of words can hold letters outside ASCII.
        seen.claims.retain(|claim| matches!(claim.rule, Rule::Text(_, TextRule::Word)));
        inference.checked(&seen, Comments::Brief, tally)
    })
}

struct Inference<'a> {
    examples: &'a [Example<'a>],
    /// For each of `inputs`, its place among the examples.
    order: Vec<usize>,
    /// The smallest first.
    inputs: Vec<Lines<'a>>,
}

impl Inference<'_> {
    /// `line` is counted from 0.
    fn error(&self, input: usize, line: usize, cause: String) -> InferError {
        InferError {
            example: self.order[input],
            line: self.inputs[input].skipped + line + 1,
            cause,
        }
    }

    fn layout(&self) -> Result<Layout, InferError> {
        for (input, lines) in self.inputs.iter().enumerate() {
            if lines.count() == 0 {
                return Err(self.error(input, 0, "it is empty".to_owned()));
            }
            if let Some(line) = lines.first_unprintable() {
                return Err(self.error(
                    input,
                    line,
                    "it holds a control character, or is not text".to_owned(),
                ));
            }
        }
        let found = find_layout(&self.inputs);
        let misfit = match &found {
            // A count that half of the inputs obey is more likely than a list of any length.
            Ok(layout) if layout.is_loose() => {
                find_misfit(&self.inputs, |it| it.states_a_count() && !it.is_loose())
                    .filter(|it| 2 * it.misfits <= self.inputs.len())
            }
            Ok(_) => None,
            Err(_) => find_misfit(&self.inputs, |_| true),
        };
        if let Some(misfit) = misfit {
            let model = self.examples[self.order[misfit.model]].name;
            let cause = misfit.cause(&self.inputs[misfit.input], model);
            return Err(self.error(misfit.input, misfit.mismatch.line, cause));
        }
        let one = ["1".to_owned()];
        let begin_with_one = self.inputs.iter().all(|lines| lines.holds(0, &one));
        found
            .map(|it| if begin_with_one && it.states_a_count() { it.into_one_test() } else { it })
            .map_err(|line| {
                let cause = "no count, marker or kind of query explains the lines up to here";
                self.error(0, line.min(self.inputs[0].count() - 1), cause.to_owned())
            })
    }

    fn checked(
        &self,
        draft: &Draft,
        comments: Comments,
        tally: Option<Tally>,
    ) -> Result<Inferred, InferError> {
        let Printed { text, has_guesses } = print(draft, comments);
        let spec = Spec::parse(text.as_bytes()).map_err(|error| {
            let cause = format!("its format is beyond what a spec can say: {}", error.cause);
            self.error(self.inputs.len().saturating_sub(1), 0, cause)
        })?;
        let refusal = self.examples.par_iter().enumerate().find_map_first(|(example, it)| {
            let error =
                spec.validate(it.bytes).err().and_then(|_| spec.normalise(it.bytes).err())?;
            let cause = format!("a spec cannot describe this: {}", error.cause);
            Some(InferError { example, line: error.place.line, cause })
        });
        let Tally { accepted, rejected } = tally.unwrap_or_default();
        refusal.map_or(Ok(Inferred { text, has_guesses, accepted, rejected }), Err)
    }
}
