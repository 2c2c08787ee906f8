//! The whole of an inference, from inputs to a spec that is known to accept them all.

use std::borrow::Cow;

use rayon::prelude::*;

use super::draft::Draft;
use super::facts::gather;
use super::guess::{allow_small_sizes, first_draft};
use super::layout::Layout;
use super::lines::Lines;
use super::print::{Comments, Printed, print};
use super::probe::probe;
use super::schema::Schema;
use super::search::find_layout;
use super::trial::{Tally, Validator};
use super::walk::{Expected, Mismatch, ShapeOnly, walk};
use crate::inputs::Inputs;
use crate::interval::Int;
use crate::spec::inputs::Spec;
use crate::spec::read::plain_text;

/// Inputs whose counts are all above this say nothing of how small one may be.
const LARGE_SIZE: Int = 30;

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
    /// Of a few of its inputs, how many the validator accepted.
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
    if let Some(empty) = inference.inputs.iter().position(|lines| lines.bytes() == 0) {
        return Err(inference.error(
            empty,
            0,
            "it is empty, and a spec cannot describe that".into(),
        ));
    }
    let layout = find_layout(&inference.inputs).map_err(|_| inference.difference())?;
    let schema = Schema::learn(layout, &inference.inputs);
    let evidence = gather(&schema, &inference.inputs);
    let mut seen = first_draft(&schema, &evidence, false);
    allow_small_sizes(&mut seen, if purpose == Purpose::Shrinking { 0 } else { LARGE_SIZE });
    let mut tally = Tally::default();
    if let Some(validator) = validator {
        let mut draft = first_draft(&schema, &evidence, true);
        tally = probe(&mut draft, validator);
        // Widened counts may together pass what a spec can hold.
        if tally.accepted > 0
            && let Ok(inferred) = inference.checked(&draft, Comments::Detailed, tally)
        {
            return Ok(inferred);
        }
    }
    inference.checked(&seen, Comments::Brief, tally).or_else(|_| {
        let ranges_only = Draft { claims: Vec::new(), ..seen };
        inference.checked(&ranges_only, Comments::Brief, tally)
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
        InferError { example: self.order.get(input).copied().unwrap_or(0), line: line + 1, cause }
    }

    fn checked(
        &self,
        draft: &Draft,
        comments: Comments,
        tally: Tally,
    ) -> Result<Inferred, InferError> {
        let Printed { text, has_guesses } = print(draft, comments);
        let spec = Spec::parse(text.as_bytes()).map_err(|error| {
            let cause = format!("its format is beyond what a spec can say: {}", error.cause);
            self.error(self.inputs.len().saturating_sub(1), 0, cause)
        })?;
        let refusal = self.examples.par_iter().enumerate().find_map_first(|(example, it)| {
            let error =
                spec.validate(it.bytes).err().and_then(|_| spec.normalise(it.bytes).err())?;
            let cause = format!("the format of the inputs does not fit here: {}", error.cause);
            Some(InferError { example, line: error.place.line, cause })
        });
        let Tally { accepted, rejected } = tally;
        refusal.map_or(Ok(Inferred { text, has_guesses, accepted, rejected }), Err)
    }

    /// Finds the format that most inputs have, and says where another leaves it.
    fn difference(&self) -> InferError {
        let misfits = |layout: &Layout| -> Vec<(usize, Mismatch)> {
            let inputs = self.inputs.iter().enumerate();
            inputs
                .filter_map(|(input, lines)| {
                    Some((input, walk(layout, lines, &mut ShapeOnly).err()?))
                })
                .collect()
        };
        let count = self.inputs.len();
        let mut best: Option<(usize, Vec<_>)> = None;
        for model in [count / 2, 0, count.saturating_sub(1)] {
            match find_layout(self.inputs.get(model..=model).unwrap_or_default()) {
                Ok(layout) => {
                    let own = misfits(&layout);
                    if !own.is_empty()
                        && best.as_ref().is_none_or(|(_, others)| own.len() < others.len())
                    {
                        best = Some((model, own));
                    }
                }
                Err(line) => {
                    let cause = "no count, marker or kind of query explains the lines up to here";
                    return self.error(
                        model,
                        line.min(self.inputs[model].count() - 1),
                        cause.to_owned(),
                    );
                }
            }
        }
        let Some((model, misfits)) = best else {
            return self.error(0, 0, "the inputs have no kinds of query in common".to_owned());
        };
        let (input, Mismatch { line, expected }) = misfits[0];
        let (lines, model) = (&self.inputs[input], self.examples[self.order[model]].name);
        let values =
            |count| if count == 1 { "1 value".to_owned() } else { format!("{count} values") };
        let found = if line < lines.count() {
            format!("this line has {}", values(lines.width(line)))
        } else {
            "the file ends here".to_owned()
        };
        let wanted = match expected {
            Expected::Width(width) => format!("a line with {}", values(width)),
            Expected::Count => "a count before it".to_owned(),
            Expected::OtherLine => "another kind of line".to_owned(),
            Expected::End => "the end of the file".to_owned(),
        };
        self.error(input, line, format!("{found}, where the format of {model} has {wanted}"))
    }
}
