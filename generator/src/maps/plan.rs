//! Builds a problem's suite from its plan.

use std::collections::HashSet;
use std::ops::RangeInclusive;

use rayon::prelude::*;

use super::anneal::Temperature;
use super::directed::{self, Coverage};
use super::edit::ValidMap;
use super::family::{HasFamilies, MapFamily, Method};
use super::lookup;
use super::mistake::{self, HasMistakes, MistakeModel};
use super::params::MapParams;
use super::problem::Problem;
use super::retry::first_valid;
use crate::inputs::{NamedInput, RequestError};
use crate::rng::{Probability, Rng};
use crate::seed::Seed;

/// The maps that the climb for one case may try.
const EFFORT: u64 = 600;

/// A problem with a standard suite.
pub(crate) trait HasSuite: HasFamilies + HasMistakes {
    /// The samples of the statement.
    const SAMPLES: &'static [&'static str];
    /// The secret cases.
    const PLAN: &'static [Batch];
}

/// The cases `secret/NAME-01`, `secret/NAME-02` and so on.
pub(crate) struct Batch {
    pub(crate) name: &'static str,
    pub(crate) count: usize,
    /// The longer sides, which grow through the batch.
    pub(crate) sides: RangeInclusive<usize>,
    pub(crate) source: BatchSource,
    /// For a directed family, the clauses of its topic that some map is known to decide. Cases try
    /// harder while any of them is left.
    pub(crate) clauses: u32,
}

/// Where the maps of a batch come from. Each case has the next symmetry, unless it is directed: a
/// directed case aims at the clauses that the ones before it left out, whatever their direction.
pub(crate) enum BatchSource {
    /// A family, at this density in percent or else at a usual one.
    Family {
        name: &'static str,
        density: Option<usize>,
    },
    /// A directed family, but with no route.
    Blocked(&'static str),
    /// Climbs towards long routes on which these mistakes show, one after the other. This is for
    /// rules about a route's history, which no single move decides.
    Exposing(&'static [&'static str]),
    Stored(StoredSearch),
}

/// The result of `countercase search PROBLEM --objective O --seed S --steps N --size SIDE`, with
/// the side of its batch.
pub(crate) struct StoredSearch {
    pub(crate) objective: &'static str,
    pub(crate) seed: Seed,
    pub(crate) steps: u64,
    pub(crate) text: &'static str,
}

impl Batch {
    /// Cases of the family that has the batch's name.
    pub(crate) const fn of(name: &'static str, count: usize, sides: RangeInclusive<usize>) -> Self {
        Self { name, count, sides, clauses: 0, source: BatchSource::Family { name, density: None } }
    }

    pub(crate) const fn family(self, name: &'static str) -> Self {
        self.source(BatchSource::Family { name, density: None })
    }

    pub(crate) const fn family_at(self, name: &'static str, percent: usize) -> Self {
        self.source(BatchSource::Family { name, density: Some(percent) })
    }

    pub(crate) const fn deciding(mut self, clauses: u32) -> Self {
        self.clauses = clauses;
        self
    }

    pub(crate) const fn source(mut self, source: BatchSource) -> Self {
        self.source = source;
        self
    }

    fn cases<P: HasSuite>(&self, seed: Seed) -> Result<Vec<SecretCase<P>>, RequestError> {
        let mut coverage = match self.source {
            BatchSource::Blocked(_) => Coverage::of_blocked_maps(),
            _ => Coverage::with_target(self.clauses),
        };
        let case = |index| {
            let name = format!("secret/{}-{:02}", self.name, index + 1);
            let mut rng = Rng::for_maps(seed.named(&name));
            let map = self.map::<P>(index, &mut coverage, &mut rng)?;
            Ok(SecretCase { name, map, rng })
        };
        (0..self.count).map(case).collect()
    }

    /// The size of case `index`.
    fn params<P: Problem>(&self, index: usize, rng: &mut Rng) -> MapParams {
        let (least, most) = (*self.sides.start(), *self.sides.end());
        let side = least + (most - least) * index / (self.count - 1).max(1);
        let mut params = MapParams {
            rows: side,
            columns: side,
            density: Probability::percent(0),
            effort: EFFORT,
        };
        // Only a map that is not square shows rows mixed up with columns.
        if !P::GEOMETRY.is_square && least < most {
            params.rows = rng.within((side / 2).max(P::GEOMETRY.smallest())..=side - 1);
        }
        params
    }

    fn map<P: HasSuite>(
        &self,
        index: usize,
        coverage: &mut Coverage,
        rng: &mut Rng,
    ) -> Result<P::Map, RequestError> {
        let mut params = self.params::<P>(index, rng);
        let (name, density) = match &self.source {
            BatchSource::Family { name, density } => (*name, *density),
            BatchSource::Blocked(name) => (*name, None),
            BatchSource::Exposing(mistakes) => {
                return exposing::<P>(mistakes[index % mistakes.len()], &params, rng);
            }
            BatchSource::Stored(stored) => return Ok(P::symmetry(stored.map::<P>()?, index)),
        };
        let family = MapFamily::named::<P>(name)?;
        if let Method::Directed(topic) = family.method {
            if index % 2 == 1 {
                (params.rows, params.columns) = (params.columns, params.rows);
            }
            return Ok(directed::deciding_map::<P>(topic, coverage, &params, rng)?.map);
        }
        // Drawn even when the plan overrides it, since later draws depend on this one.
        let usual_density = family.random_density(rng);
        params.density = density.map_or(usual_density, Probability::percent);
        Ok(P::symmetry(family.make::<P>(&params, rng)?.map, index))
    }
}

impl StoredSearch {
    fn map<P: Problem>(&self) -> Result<P::Map, RequestError> {
        P::parse_strict(self.text.as_bytes()).map_err(|error| {
            let Self { objective, seed, steps, .. } = self;
            RequestError(format!("the map stored for `--objective {objective} --seed {seed} --steps {steps}` is damaged: {error}"))
        })
    }
}

struct SecretCase<P: Problem> {
    name: String,
    map: P::Map,
    rng: Rng,
}

/// A map on which the mistake shows, if a few climbs find one, and else a winding one.
fn exposing<P: HasMistakes>(
    mistake: &str,
    params: &MapParams,
    rng: &mut Rng,
) -> Result<P::Map, RequestError> {
    const SHOWS: u64 = 1 << 32;
    let models = P::models();
    let MistakeModel { flaw, .. } =
        lookup::find("mistake", mistake, &models, |model| &model.mistake.name)?;
    let score = |valid_map: &ValidMap<P>| match P::answer(&valid_map.map) {
        Some(moves) if mistake::fails::<P>(*flaw, &valid_map.grid, Some(moves)) => {
            SHOWS + u64::from(moves)
        }
        answer => answer.map_or(0, u64::from),
    };
    let mut found = directed::climb(params, Temperature(100), rng, score)?;
    for _ in 0..40 {
        if score(&found) >= SHOWS {
            break;
        }
        found = directed::climb(params, Temperature(100), rng, score)?;
    }
    Ok(found.map)
}

/// The samples and then the secret cases, no two alike.
pub(crate) fn suite<P: HasSuite>(seed: Seed) -> Result<Vec<NamedInput>, RequestError> {
    let batches = P::PLAN.par_iter().with_max_len(1).map(|batch| batch.cases::<P>(seed));
    let batches: Vec<_> = batches.collect::<Result<_, _>>()?;
    let samples = (1..).zip(P::SAMPLES).map(|(number, &text)| NamedInput {
        name: format!("sample/{number}"),
        text: text.to_owned(),
    });
    let mut suite: Vec<_> = samples.collect();
    let mut texts: HashSet<_> = suite.iter().map(|case| case.text.clone()).collect();
    for SecretCase { name, map, mut rng } in batches.into_iter().flatten() {
        let mut text = map.to_string();
        while !texts.insert(text.clone()) {
            let duplicate = ValidMap::<P>::of(map.clone());
            text = first_valid(|| duplicate.edited(1, &mut rng))?.map.to_string();
        }
        suite.push(NamedInput { name, text });
    }
    Ok(suite)
}
