//! The public [`Spec`], which offers a compiled spec through [`Inputs`].

use countercase_solver::InputError;
use countercase_solver::text::tidy;

use super::bounds::{BoundsReached, UnreachedBound};
use super::compile::Oversize;
use super::error::{OffsetError, SpecError, quoted};
use super::generate::draw::{Aim, Likeness, opening};
use super::generate::schedule::{self, Generator};
use super::generate::{self, Generated, SpecFamily};
use super::model::Model;
use super::standalone::{self, NamedModel};
use super::{change, compile, read, shrink, syntax};
use crate::change::Change;
use crate::constants::Constants;
use crate::inputs::{Family, Inputs, Judge, NamedInput, Request, RequestError, Sampled};
use crate::seed::Seed;
use crate::suggest::did_you_mean;

const MAX_SOURCE_BYTES: usize = 32 << 10;

/// The description of a problem's input. It is known to be satisfiable.
///
/// ```
/// use countercase_generator::{Inputs, Spec};
///
/// let spec = Spec::parse(b"n in 1..200000, k in 1..n\na[n] in -1e9..1e9")?;
/// assert!(spec.validate(b"2 1\n5 -7\n").is_ok());
/// assert!(spec.validate(b"2 3\n5 -7\n").is_err());
/// # Ok::<(), countercase_generator::SpecError>(())
/// ```
#[derive(Debug)]
pub struct Spec {
    model: Model,
    smallest: Generated,
    subtasks: Vec<Subtask>,
}

#[derive(Debug)]
struct Subtask {
    name: String,
    spec: Spec,
}

/// A search's request for a new input. It serves the grader, and is not promised.
#[derive(Clone, Copy)]
pub struct Draw<'a> {
    /// What kind of input.
    pub aim: Aim,
    /// An earlier input whose family and styles it is to have.
    pub like: Option<Likeness>,
    /// Numbers and words to try.
    pub constants: &'a Constants,
    /// The largest size, unless the spec's least is above it.
    pub size_cap: u64,
    /// As [`Request::max_value`].
    pub max_value: Option<u64>,
    /// Decides all else.
    pub seed: Seed,
    /// Asked now and then while a large input is made. Once it is true, any valid input will do.
    pub is_cancelled: &'a (dyn Fn() -> bool + Sync),
}

impl Spec {
    /// Reads a spec however it was saved. Places in errors refer to the text that
    /// [`countercase_solver::text::tidy`] gives.
    pub fn parse(source: &[u8]) -> Result<Self, SpecError> {
        let source = tidy(source).bytes;
        Self::from_tidy(&source).map_err(|error| error.located_in(&source))
    }

    fn from_tidy(source: &[u8]) -> Result<Self, OffsetError> {
        if source.len() > MAX_SOURCE_BYTES {
            let cause = format!("the spec is longer than {} KiB", MAX_SOURCE_BYTES >> 10);
            return Err(OffsetError::new(0, cause).hint("a spec describes an input in a few lines"));
        }
        // A comment may be in any encoding. Each stray byte keeps its width, and so its place.
        let chunks = source.utf8_chunks();
        let source: String = chunks
            .map(|chunk| chunk.valid().to_owned() + &"\u{1A}".repeat(chunk.invalid().len()))
            .collect();
        let file = syntax::parse(&source)?;
        let compiled = |subtask| {
            let model = compile::compile(&source, &file.statements, subtask, Oversize::Refuse)?;
            let smallest = schedule::smallest(&model)?;
            Ok(Self { model, smallest, subtasks: Vec::new() })
        };
        let mut spec: Self = compiled(None)?;
        for subtask in &file.subtasks {
            let name = subtask.name.text;
            let own =
                compiled(Some(subtask)).map_err(|error: OffsetError| error.in_subtask(name))?;
            spec.subtasks.push(Subtask { name: name.to_owned(), spec: own });
        }
        Ok(spec)
    }

    /// The spec with the tighter bounds of a subtask. It serves the grader, and is not promised.
    #[doc(hidden)]
    pub fn subtask(&self, name: &str) -> Option<&Self> {
        self.subtasks.iter().find(|subtask| subtask.name == name).map(|subtask| &subtask.spec)
    }

    #[doc(hidden)]
    pub fn into_subtask(mut self, name: &str) -> Result<Self, RequestError> {
        if let Some(place) = self.subtasks.iter().position(|subtask| subtask.name == name) {
            return Ok(self.subtasks.swap_remove(place).spec);
        }
        let names: Vec<_> = self.subtasks.iter().map(|subtask| &*subtask.name).collect();
        Err(not_among("subtask", name, &names))
    }

    /// A C++17 program that exits with 42 if its standard input is valid, and with 43 if not. Each
    /// argument pair `--spec-subtask NAME` also holds the input to that subtask.
    #[doc(hidden)]
    pub fn validator_source(&self) -> String {
        let subtasks: Vec<_> = (self.subtasks.iter())
            .map(|Subtask { name, spec }| NamedModel { name, model: &spec.model })
            .collect();
        standalone::source(&self.model, &subtasks)
    }

    /// Validates strictly, and tells which bounds the input touches.
    pub fn bounds_reached(&self, input: &[u8]) -> Result<BoundsReached, InputError> {
        read::validate(&self.model, input)
    }

    /// One line for each bound that is not among those `reached`.
    pub fn unreached(&self, reached: &BoundsReached) -> Vec<String> {
        self.unreached_bounds(reached).iter().map(ToString::to_string).collect()
    }

    #[doc(hidden)]
    pub fn unreached_bounds(&self, reached: &BoundsReached) -> Vec<UnreachedBound> {
        let missing = reached.missing(&self.model).into_iter();
        missing.map(|bound| bound.unreached(&self.model)).collect()
    }

    #[doc(hidden)]
    pub fn draw(&self, draw: &Draw) -> Sampled {
        let generator = Generator {
            constants: draw.constants,
            is_cancelled: draw.is_cancelled,
            ..self.generator(draw.max_value)
        };
        generator.draw(draw.aim, draw.like, draw.size_cap, draw.seed).into()
    }

    /// What a search should draw first.
    #[doc(hidden)]
    pub fn opening(&self) -> Vec<Aim> {
        opening(&self.model)
    }

    /// Another valid input. `None` if the parent is not valid, or no change of it was.
    #[doc(hidden)]
    pub fn changed(&self, change: &Change) -> Option<Sampled> {
        let new = change::changed(&self.model, change)?;
        Some(Sampled {
            text: new.text,
            family: "changed",
            size: new.size.try_into().unwrap_or(u64::MAX),
        })
    }

    /// The second edition of [`Inputs::suite`], of inputs that `validator` accepts. That gives `None` if it fails.
    /// In place of an input that it refuses, a change of one of the `samples` may do.
    #[doc(hidden)]
    pub fn second_suite(
        &self,
        seed: Seed,
        samples: &[String],
        validator: &(dyn Fn(&str) -> Option<bool> + Sync),
    ) -> Result<Vec<NamedInput>, RequestError> {
        generate::suite::second_edition(self.generator(None), seed, samples, validator)
    }

    fn generator(&self, max_value: Option<u64>) -> Generator<'_> {
        Generator {
            model: &self.model,
            smallest: &self.smallest,
            max_value,
            constants: Constants::NONE,
            is_cancelled: &|| false,
        }
    }

    fn family(&self, name: &str) -> Result<&'static SpecFamily, RequestError> {
        let families = SpecFamily::all_for(&self.model);
        let found = families.iter().find(|family| family.name == name);
        found.copied().ok_or_else(|| {
            let names: Vec<_> = families.iter().map(|family| family.name).collect();
            not_among("family", name, &names)
        })
    }
}

fn not_among(kind: &str, name: &str, names: &[&str]) -> RequestError {
    let advice = match did_you_mean(name, names) {
        Some(meant) => format!("did you mean `{meant}`?"),
        None if names.is_empty() => "it has none".to_owned(),
        None => format!("it has {}", names.join(", ")),
    };
    RequestError(format!("this spec has no {kind} {}; {advice}", quoted(name)))
}

impl From<Generated> for Sampled {
    fn from(generated: Generated) -> Self {
        Self {
            text: generated.text,
            family: generated.family.name,
            size: generated.size.try_into().unwrap_or(u64::MAX),
        }
    }
}

impl Inputs for Spec {
    fn families(&self) -> Vec<Family> {
        let families = SpecFamily::all_for(&self.model).into_iter();
        (families.map(|&SpecFamily { name, about, .. }| Family { name, about })).collect()
    }

    fn largest_size(&self) -> u64 {
        let largest = self.model.largest_size.max(self.smallest.size);
        largest.try_into().unwrap_or(u64::MAX)
    }

    fn byte_limit(&self) -> u64 {
        compile::byte_limit(&self.model)
    }

    fn sample(&self, request: &Request) -> Result<Sampled, RequestError> {
        if request.density.is_some() {
            let cause = "an input spec takes no density; choose a family instead";
            return Err(RequestError(cause.to_owned()));
        }
        let largest = self.largest_size();
        if let Some(size) = request.size.filter(|&size| size > largest) {
            return Err(RequestError(format!(
                "size {size} is too large; this spec goes up to {largest}"
            )));
        }
        let family = request.family.as_deref().map(|name| self.family(name));
        let generated = (self.generator(request.max_value)).sample(
            family.transpose()?,
            request.size,
            request.seed,
        );
        Ok(generated.into())
    }

    fn stress_input(&self, seed: Seed, index: u64, size_cap: u64) -> Result<Sampled, RequestError> {
        self.capped_stress_input(seed, index, size_cap, None)
    }

    fn has_values(&self) -> bool {
        true
    }

    fn capped_stress_input(
        &self,
        seed: Seed,
        index: u64,
        size_cap: u64,
        max_value: Option<u64>,
    ) -> Result<Sampled, RequestError> {
        Ok(self.generator(max_value).stress(seed, index, size_cap).into())
    }

    fn neighbour(&self, input: &str, seed: Seed) -> Option<String> {
        change::neighbour(&self.model, input, seed)
    }

    fn suite(&self, seed: Seed) -> Result<Vec<NamedInput>, RequestError> {
        Ok(generate::suite::first_edition(self.generator(None), seed))
    }

    fn validate(&self, input: &[u8]) -> Result<(), InputError> {
        self.bounds_reached(input).map(drop)
    }

    fn normalise(&self, input: &[u8]) -> Result<String, InputError> {
        // A decimal may be exact in several spellings, and a valid input keeps its own.
        if let (Ok(_), Ok(text)) = (self.validate(input), str::from_utf8(input)) {
            return Ok(text.to_owned());
        }
        Ok(read::values(&self.model, input)?.render(&self.model))
    }

    fn shrink(&self, input: &str, _seed: Seed, judge: &mut dyn Judge) -> String {
        shrink::shrink(&self.model, input, judge)
    }
}
