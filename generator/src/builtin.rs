//! What a built-in problem offers beyond its inputs.

use std::time::Duration;

use countercase_solver::InputError;

use crate::inputs::{Inputs, RequestError};
use crate::scene::Scene;
use crate::seed::Seed;

/// A problem that ships with countercase. Methods that take an input read it leniently.
pub trait Builtin: Inputs {
    /// Its names and limits.
    fn facts(&self) -> &'static Facts;

    /// The reference output, with its final newline.
    fn solve(&self, input: &[u8]) -> Result<String, InputError>;

    /// The map and a best route, ready to draw.
    fn scene(&self, input: &[u8]) -> Result<Scene, InputError>;

    /// The modelled mistakes.
    fn mistakes(&self) -> &[Mistake];

    /// What a program with mistake `index` prints; `None` where it would crash or never end.
    fn solve_mistaken(&self, index: usize, input: &[u8]) -> Result<Option<String>, InputError>;

    /// What [`Builtin::search`] can maximise.
    fn objectives(&self) -> Vec<Objective>;

    /// Anneals towards an objective, on rayon's current pool. The result depends on the request
    /// alone.
    fn search(&self, request: &SearchRequest) -> Result<Found, RequestError>;

    /// The files of its package besides the data: metadata, statement, validator and solution.
    fn package_files(&self) -> &'static [PackageFile];
}

/// A built-in problem's names and limits.
#[derive(Debug)]
#[non_exhaustive]
pub struct Facts {
    /// The name on the command line.
    pub name: &'static str,
    /// Its number on Baekjoon Online Judge.
    pub alias: &'static str,
    /// Its title.
    pub title: &'static str,
    /// CPU time for one case.
    pub time_limit: Duration,
    /// Resident memory for one case, in MiB.
    pub memory_mib: u64,
}

/// A named way to get a problem wrong.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Mistake {
    /// A short name, such as `turn-ignores-corners`.
    pub name: String,
    /// One line that completes "behaves like: ".
    pub about: String,
}

/// A quantity that a guided search can maximise.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Objective {
    /// The name that `--objective` takes.
    pub name: &'static str,
    /// What it measures, in one line.
    pub about: &'static str,
}

/// What [`Builtin::search`] should look for.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct SearchRequest {
    /// A name from [`Builtin::objectives`], or `mistake:NAME` to tell that mistake from the truth.
    pub objective: String,
    /// Decides every random choice.
    pub seed: Seed,
    /// The budget, in maps tried; each objective has a default that takes a few seconds.
    pub steps: Option<u64>,
    /// The side of the map.
    pub size: Option<u64>,
    /// A map to start from.
    pub start: Option<String>,
}

/// The best map of a search.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Found {
    /// The input, in exact form.
    pub text: String,
    /// The objective's value on it; 0 when a mistake was not told from the truth.
    pub score: u64,
}

/// A file of a built-in problem's package.
#[derive(Debug)]
#[non_exhaustive]
pub struct PackageFile {
    /// The path inside the package.
    pub path: &'static str,
    /// Its content.
    pub text: &'static str,
}
