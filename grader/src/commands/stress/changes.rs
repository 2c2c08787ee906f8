//! How a search changes the inputs that it has kept, and who says that the results are legal.

use countercase_generator::{Change, Constants, Example, Purpose, Seed, Spec, change_text, infer};

use super::corpus::Parent;
use super::options::Aid;
use super::tester::Tester;
use crate::judge::{GeneratedInput, InputBounds, InputSource, LearntSpec, Strictness};
use crate::model::Case;
use crate::util::{Result, files};

/// A generator's format is learnt from this many of its inputs, as far as they fit in these bytes.
const EXAMPLES: usize = 200;
const EXAMPLE_BYTES: usize = 1 << 20;
/// Constants are taken from this many stored cases, of at most this length.
const SAMPLES: usize = 10;
const SAMPLE_BYTES: u64 = 2000;

pub(super) struct Changes<'a> {
    tester: &'a Tester<'a>,
    pub(super) constants: Constants,
    /// That of the validator programs.
    strictness: Strictness,
    /// A generator's inputs, until there are enough to learn from.
    examples: Option<Vec<GeneratedInput>>,
    /// What was learnt from them.
    pub(super) learnt: Option<LearntSpec>,
    pub(super) is_on: bool,
}

impl<'a> Changes<'a> {
    pub(super) fn new(tester: &'a Tester<'a>) -> Self {
        let has_generator = tester.source.and_then(InputSource::program).is_some();
        let is_wanted = tester.options.uses(Aid::Changes);
        Self {
            tester,
            constants: Constants::default(),
            strictness: Strictness::None,
            examples: (is_wanted && has_generator).then(Vec::new),
            learnt: None,
            is_on: !has_generator
                && (is_wanted && tester.spec().is_some() || tester.source.is_none()),
        }
    }

    /// Puts the validator to the test, on some `valid` input.
    pub(super) fn try_validator(&mut self, valid: &[u8]) -> Result<()> {
        let Tester { judge, for_new_inputs, .. } = self.tester;
        self.strictness = judge.validators.strictness(valid, for_new_inputs.settings())?;
        Ok(())
    }

    /// From the sources of the submission and the reference, and from the smallest of `cases`.
    pub(super) fn gather_constants(&mut self, cases: &[&Case]) {
        let Tester { judge, submission, options, .. } = *self.tester;
        if !options.uses(Aid::Constants) {
            return;
        }
        let programs =
            [submission].into_iter().chain(judge.reference_program().map(|it| &it.invocation));
        for path in programs.filter_map(|program| program.path()) {
            let sources = files::walk(path, |entry| !entry.path().ends_with("target")).flatten();
            for source in
                sources.filter(|it| judge.build.languages.by_extension(it.path()).is_some())
            {
                // It has been built, so whatever cannot be read is no part of it.
                let bytes = files::read(source.path(), files::SOURCE_LIMIT).unwrap_or_default();
                self.constants.add_source(&String::from_utf8_lossy(&bytes));
            }
        }
        let inputs = cases.iter().take(SAMPLES).flat_map(|case| case.input.raw(SAMPLE_BYTES));
        let inputs: Vec<_> = inputs.collect();
        self.constants.add_samples(inputs.iter().flat_map(|bytes| str::from_utf8(bytes)));
    }

    /// A generator may keep to rules that no spec knows, so only a validator can vouch for a change.
    pub(super) fn are_guesses(&self) -> bool {
        self.strictness == Strictness::None
            && !self.tester.options.slowest
            && self.tester.source.and_then(InputSource::program).is_some()
    }

    /// Starts to change a generator's inputs, once it has shown enough of them.
    pub(super) fn learn_from(&mut self, inputs: Vec<GeneratedInput>) {
        let Some(examples) = &mut self.examples else { return };
        examples.extend(inputs);
        let bytes: usize = examples.iter().map(|input| input.bytes.len()).sum();
        if examples.len() < EXAMPLES && bytes < EXAMPLE_BYTES {
            return;
        }
        if self.tester.spec().is_none() {
            let examples: Vec<_> =
                examples.iter().map(|it| Example { name: "", bytes: &it.bytes }).collect();
            self.learnt = infer(&examples, None, Purpose::Generating).ok().and_then(|inferred| {
                Some(LearntSpec {
                    spec: Spec::parse(inferred.text.as_bytes()).ok()?,
                    text: inferred.text,
                    is_unchecked: true,
                    settings: self.tester.for_new_inputs.all_settings.to_vec(),
                })
            });
        }
        self.examples = None;
        self.is_on = self.spec().is_some() || self.can_change_text();
    }

    pub(super) fn wants_examples(&self) -> bool {
        self.examples.is_some()
    }

    fn spec(&self) -> Option<&Spec> {
        self.tester.spec().or(self.learnt.as_ref().map(|learnt| &learnt.spec))
    }

    /// Whether the slowest inputs can be changed into ones that are known to be legal.
    pub(super) fn can_climb(&self) -> bool {
        self.tester.input_rules().is_some() || self.can_change_text()
    }

    /// A change of text may break a count or a line, which only a strict validator notices.
    fn can_change_text(&self) -> bool {
        self.strictness == Strictness::Layout && self.tester.judge.problem.inputs.is_none()
    }

    /// `None` if it found no change.
    pub(super) fn apply(
        &self,
        [parent, donor]: [&Parent; 2],
        grows: bool,
        bounds: InputBounds,
        seed: Seed,
    ) -> Option<GeneratedInput> {
        let change = Change {
            parent: str::from_utf8(&parent.input.bytes).ok()?,
            donor: str::from_utf8(&donor.input.bytes).ok()?,
            grows,
            comparisons: &parent.comparisons,
            constants: &self.constants,
            size_cap: bounds.size,
            max_value: bounds.value,
            seed,
        };
        let origin = match self.tester.options.slowest {
            true => format!("a search that began at {}", parent.root),
            false => format!("changes to {}", parent.root),
        };
        // A learnt spec may be narrower than the validator.
        let text = match (self.spec(), self.tester.input_rules()) {
            (Some(spec), _) if !self.can_change_text() || !seed.0.is_multiple_of(3) => {
                return spec.changed(&change).map(|new| GeneratedInput {
                    origin,
                    likeness: parent.input.likeness,
                    ..new.into()
                });
            }
            (None, Some(maps)) => maps.neighbour(change.parent, seed),
            _ => change_text(&change),
        };
        Some(GeneratedInput::new(text?.into_bytes(), origin))
    }
}
