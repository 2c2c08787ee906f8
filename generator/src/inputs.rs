//! What a problem's inputs look like: how to make, check and simplify one.

use countercase_solver::InputError;

use crate::seed::Seed;

/// The inputs of one problem, in process. Built-in problems and input specs both offer this.
pub trait Inputs: Send + Sync {
    /// The shapes that [`Inputs::sample`] can be asked for.
    fn families(&self) -> Vec<Family>;

    /// The largest size that [`Request::size`] may name: a map's side, or a spec's longest count.
    fn largest_size(&self) -> u64;

    /// No valid input is longer than this, even saved as UTF-16 with stray spaces.
    fn byte_limit(&self) -> u64;

    /// One valid input. What the request leaves open is drawn from its seed.
    fn sample(&self, request: &Request) -> Result<Sampled, RequestError>;

    /// Input `index` of a stress test: mostly small, now and then as large as `size_cap` allows.
    fn stress_input(&self, seed: Seed, index: u64, size_cap: u64) -> Result<Sampled, RequestError>;

    /// Whether [`Request::max_value`] has an effect. It serves the grader, and is not promised.
    #[doc(hidden)]
    fn has_values(&self) -> bool {
        false
    }

    /// Like [`Inputs::stress_input`], with a [`Request::max_value`].
    #[doc(hidden)]
    fn capped_stress_input(
        &self,
        seed: Seed,
        index: u64,
        size_cap: u64,
        _max_value: Option<u64>,
    ) -> Result<Sampled, RequestError> {
        self.stress_input(seed, index, size_cap)
    }

    /// A valid input close to the valid `input`, for searches that climb towards a slow one.
    fn neighbour(&self, input: &str, seed: Seed) -> Option<String>;

    /// The standard suite. The default seed gives the committed one.
    fn suite(&self, seed: Seed) -> Result<Vec<NamedInput>, RequestError>;

    /// Checks every limit and guarantee, and the exact whitespace.
    fn validate(&self, input: &[u8]) -> Result<(), InputError>;

    /// Reads an input as people save and type it, and gives its exact form.
    fn normalise(&self, input: &[u8]) -> Result<String, InputError>;

    /// The simplest input found on which `judge` still sees the failure that the valid `input`
    /// shows. Every candidate is valid.
    fn shrink(&self, input: &str, seed: Seed, judge: &mut dyn Judge) -> String;
}

/// Tells a shrinker whether its candidates still fail.
pub trait Judge {
    /// Finds the first of `candidates` that fails. It may try several at once, so a shrinker
    /// should offer them in batches, most wanted first.
    fn first_failing(&mut self, candidates: &[String]) -> Probe;

    /// Whether some candidate so far was invalid by a rule that the shrinker does not know.
    #[doc(hidden)]
    fn has_refused(&self) -> bool {
        false
    }
}

/// A [`Judge`]'s reply.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Probe {
    /// The candidate with this index fails, and none before it does.
    Fails(usize),
    /// No candidate fails.
    AllPass,
    /// Time is up: return the best so far.
    Stop,
}

/// A named shape of input.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Family {
    /// The name that `--family` takes.
    pub name: &'static str,
    /// What it is for, in one line.
    pub about: &'static str,
}

/// What [`Inputs::sample`] should make.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Request {
    /// Decides everything left open.
    pub seed: Seed,
    /// A name from [`Inputs::families`].
    pub family: Option<String>,
    /// A map's side, or the cap on a spec's counts.
    pub size: Option<u64>,
    /// The share of obstacles, from 0 to 1.
    pub density: Option<f64>,
    /// How far from zero a number that is no count may be, as far as the rules allow.
    #[doc(hidden)]
    pub max_value: Option<u64>,
}

/// A generated input, and how it was made.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Sampled {
    /// The input, in exact form.
    pub text: String,
    /// The family that it came from.
    pub family: &'static str,
    /// Its size, in the unit of [`Request::size`].
    pub size: u64,
}

/// One case of a suite.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct NamedInput {
    /// The path under `data/` without an extension, such as `secret/turn-03`.
    pub name: String,
    /// The input, in exact form.
    pub text: String,
}

/// A request that cannot be met. The message says what would do.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct RequestError(pub(crate) String);
