//! Implements the public [`Inputs`] and [`Builtin`] traits for any [`Problem`].

use std::sync::OnceLock;

use countercase_solver::{Cell, InputError, MAX_INPUT_BYTES};

use super::edit::ValidMap;
use super::grid::Pose;
use super::mistake::{self, Flaw, HasMistakes};
use super::plan::{self, HasSuite};
use super::problem::Problem;
use super::search::{self, HasObjectives};
use super::{sample, shrink, stress};
use crate::builtin::{Builtin, Facts, Found, Mistake, Objective, PackageFile, SearchRequest};
use crate::inputs::{Family, Inputs, Judge, NamedInput, Request, RequestError, Sampled};
use crate::rng::Rng;
use crate::scene::{Frame, Scene, Spot};
use crate::seed::Seed;

/// A built-in problem.
pub(crate) struct BuiltinAdapter<P: Problem> {
    mistake_table: OnceLock<MistakeTable<P::RuleFlaw>>,
}

/// The mistake models as parallel lists, so that the public part can be returned as a slice.
struct MistakeTable<F> {
    mistakes: Vec<Mistake>,
    flaws: Vec<Flaw<F>>,
}

impl<P: HasMistakes> BuiltinAdapter<P> {
    pub(crate) const fn new() -> Self {
        Self { mistake_table: OnceLock::new() }
    }

    fn mistake_table(&self) -> &MistakeTable<P::RuleFlaw> {
        self.mistake_table.get_or_init(|| {
            let (mistakes, flaws) =
                P::models().into_iter().map(|model| (model.mistake, model.flaw)).unzip();
            MistakeTable { mistakes, flaws }
        })
    }
}

impl<P: HasSuite> Inputs for BuiltinAdapter<P> {
    fn families(&self) -> Vec<Family> {
        P::FAMILIES.iter().map(|family| Family { name: family.name, about: family.about }).collect()
    }

    fn largest_size(&self) -> u64 {
        P::GEOMETRY.largest() as u64
    }

    fn byte_limit(&self) -> u64 {
        MAX_INPUT_BYTES as u64
    }

    fn sample(&self, request: &Request) -> Result<Sampled, RequestError> {
        sample::requested_map::<P>(request)
    }

    fn stress_input(&self, seed: Seed, index: u64, size_cap: u64) -> Result<Sampled, RequestError> {
        stress::input::<P>(seed, index, size_cap)
    }

    fn neighbour(&self, input: &str, seed: Seed) -> Option<String> {
        let valid_map = ValidMap::<P>::of(P::parse_lenient(input.as_bytes()).ok()?);
        let rng = &mut Rng::for_maps(seed);
        // One cell of a large map changes a running time by less than its noise.
        let most_edits = 1 + (valid_map.grid.tiles.len() >> rng.within(6..=12));
        let edits = rng.within(1..=most_edits);
        Some(valid_map.edited(edits, rng)?.map.to_string())
    }

    fn suite(&self, seed: Seed) -> Result<Vec<NamedInput>, RequestError> {
        plan::suite::<P>(seed)
    }

    fn validate(&self, input: &[u8]) -> Result<(), InputError> {
        P::parse_strict(input).map(drop)
    }

    fn normalise(&self, input: &[u8]) -> Result<String, InputError> {
        Ok(P::parse_lenient(input)?.to_string())
    }

    fn shrink(&self, input: &str, seed: Seed, judge: &mut dyn Judge) -> String {
        match P::parse_lenient(input.as_bytes()) {
            Ok(map) => shrink::shrink::<P>(map, seed, judge).to_string(),
            Err(_) => input.to_owned(),
        }
    }
}

impl<P: HasSuite + HasObjectives> Builtin for BuiltinAdapter<P> {
    fn facts(&self) -> &'static Facts {
        P::FACTS
    }

    fn solve(&self, input: &[u8]) -> Result<String, InputError> {
        Ok(P::output(P::answer(&P::parse_lenient(input)?)))
    }

    fn scene(&self, input: &[u8]) -> Result<Scene, InputError> {
        let ValidMap { grid, map } = ValidMap::<P>::of(P::parse_lenient(input)?);
        let spots =
            |pose: Pose| pose.cells().map(|Cell { row, column }| Spot { row, column }).collect();
        let frames = P::route(&map)
            .into_iter()
            .map(|step| Frame { covered: spots(step.pose), letter: step.letter });
        Ok(Scene {
            piece: P::PIECE,
            rows: grid.rows,
            columns: grid.columns,
            goal: spots(grid.goal),
            tiles: grid.tiles,
            frames: frames.collect(),
            watched: P::watched(&map),
            answer: P::output(P::answer(&map)).trim_end().to_owned(),
        })
    }

    fn mistakes(&self) -> &[Mistake] {
        &self.mistake_table().mistakes
    }

    fn solve_mistaken(&self, index: usize, input: &[u8]) -> Result<Option<String>, InputError> {
        let grid = P::grid(&P::parse_lenient(input)?);
        let flaw = self.mistake_table().flaws.get(index);
        Ok(flaw.and_then(|&flaw| mistake::run::<P>(flaw, &grid)))
    }

    fn objectives(&self) -> Vec<Objective> {
        P::OBJECTIVES
            .iter()
            .map(|metric| Objective { name: metric.name, about: metric.about })
            .collect()
    }

    fn search(&self, request: &SearchRequest) -> Result<Found, RequestError> {
        search::search::<P>(request)
    }

    fn package_files(&self) -> &'static [PackageFile] {
        P::PACKAGE
    }
}
