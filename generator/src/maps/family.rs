//! Families: the named ways to generate a map.

use std::ops::RangeInclusive;

use super::clauses::Topic;
use super::directed::{self, Coverage};
use super::edit::ValidMap;
use super::grid::Grid;
use super::lookup;
use super::params::MapParams;
use super::problem::Problem;
use super::retry::first_valid;
use crate::inputs::{RequestError, Sampled};
use crate::rng::{Probability, Rng};

/// A problem with a list of families.
pub(crate) trait HasFamilies: Problem {
    const FAMILIES: &'static [MapFamily];
}

/// A named way to make maps.
pub(crate) struct MapFamily {
    pub(crate) name: &'static str,
    pub(crate) about: &'static str,
    pub(crate) method: Method,
    /// The densities, in percent, that it draws from; `None` if it has no such setting.
    pub(crate) densities: Option<RangeInclusive<usize>>,
    /// The sides that it can have, if not all of the problem's.
    pub(crate) sides: Option<RangeInclusive<usize>>,
}

/// How a family makes a map.
#[derive(Clone, Copy)]
pub(crate) enum Method {
    /// By direct construction. The function need not make room for the ends.
    Constructed(fn(&MapParams, &mut Rng) -> Grid),
    /// By a short climb towards a small map that many clauses of the topic decide.
    Directed(Topic),
    /// By a short climb towards a long answer.
    Winding,
    /// By a short climb towards many turns or waits.
    Pausing,
}

impl MapFamily {
    pub(crate) const fn constructed(
        name: &'static str,
        about: &'static str,
        draw: fn(&MapParams, &mut Rng) -> Grid,
    ) -> Self {
        Self::new(name, about, Method::Constructed(draw))
    }

    pub(crate) const fn directed(name: &'static str, about: &'static str, topic: Topic) -> Self {
        Self::new(name, about, Method::Directed(topic))
    }

    pub(crate) const fn new(name: &'static str, about: &'static str, method: Method) -> Self {
        Self { name, about, method, densities: None, sides: None }
    }

    pub(crate) const fn densities(mut self, percent: RangeInclusive<usize>) -> Self {
        self.densities = Some(percent);
        self
    }

    pub(crate) const fn sides(mut self, sides: RangeInclusive<usize>) -> Self {
        self.sides = Some(sides);
        self
    }

    pub(crate) fn named<P: HasFamilies>(name: &str) -> Result<&'static Self, RequestError> {
        lookup::find("family", name, P::FAMILIES, |family| family.name)
    }

    /// The families that can make a map of this side.
    pub(crate) fn all_for<P: HasFamilies>(side: usize) -> impl Iterator<Item = &'static Self> {
        P::FAMILIES.iter().filter(move |family| family.allowed_sides::<P>().contains(&side))
    }

    pub(super) fn allowed_sides<P: Problem>(&self) -> RangeInclusive<usize> {
        self.sides.clone().unwrap_or(P::GEOMETRY.sides)
    }

    /// The settings for a square map, with a density that is usual for the family.
    pub(crate) fn params(&self, side: usize, effort: u64, rng: &mut Rng) -> MapParams {
        MapParams { rows: side, columns: side, density: self.random_density(rng), effort }
    }

    pub(super) fn random_density(&self, rng: &mut Rng) -> Probability {
        rng.percent_in(self.densities.clone().unwrap_or(0..=0))
    }

    /// A map in the family's own orientation.
    pub(crate) fn make<P: Problem>(
        &self,
        params: &MapParams,
        rng: &mut Rng,
    ) -> Result<ValidMap<P>, RequestError> {
        match self.method {
            Method::Constructed(draw) => first_valid(|| ValidMap::from_grid(draw(params, rng))),
            Method::Directed(topic) => {
                directed::deciding_map(topic, &mut Coverage::default(), params, rng)
            }
            Method::Winding => directed::winding(params, rng),
            Method::Pausing => directed::pausing(params, rng),
        }
    }

    /// A map in a random orientation.
    pub(crate) fn sample<P: Problem>(
        &self,
        params: &MapParams,
        rng: &mut Rng,
    ) -> Result<Sampled, RequestError> {
        let ValidMap { grid, map } = self.make::<P>(params, rng)?;
        Ok(Sampled {
            text: P::symmetry(map, rng.below(8)).to_string(),
            family: self.name,
            size: grid.rows.max(grid.columns) as u64,
        })
    }
}
