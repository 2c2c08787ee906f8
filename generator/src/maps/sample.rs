//! Generates the one map that a user asked for.

use super::family::{HasFamilies, MapFamily};
use super::params::checked_side;
use super::retry::first_valid;
use crate::inputs::{Request, RequestError, Sampled};
use crate::rng::{Probability, Rng};

/// The maps that a climb may try when a user asks for one map.
const SAMPLE_EFFORT: u64 = 400;

/// The map that a user asked for.
pub(crate) fn requested_map<P: HasFamilies>(request: &Request) -> Result<Sampled, RequestError> {
    let rng = &mut Rng::for_maps(request.seed);
    let density = request.density.map(|fraction| {
        Probability::of_fraction(fraction).ok_or_else(|| {
            RequestError(format!("the density must be from 0 to 1, but is {fraction}"))
        })
    });
    let density = density.transpose()?;
    let family = requested_family::<P>(request, rng)?;
    let sides = family.allowed_sides::<P>();
    let side = match request.size {
        Some(size) => checked_side(size, &sides, &format!("the family `{}`", family.name))?,
        // By default a map should fit on a screen.
        None => rng.within(*sides.start()..=(*sides.end()).min(20)),
    };
    let mut params = family.params(side, SAMPLE_EFFORT, rng);
    params.density = density.unwrap_or(params.density);
    if request.size.is_none() && family.sides.is_none() {
        params = params.with_random_rows::<P>(rng);
    }
    family.sample::<P>(&params, rng)
}

fn requested_family<P: HasFamilies>(
    request: &Request,
    rng: &mut Rng,
) -> Result<&'static MapFamily, RequestError> {
    let takes_density =
        |family: &&MapFamily| request.density.is_none() || family.densities.is_some();
    let Some(name) = &request.family else {
        let fitting: Vec<&MapFamily> = match request.size {
            Some(size) => {
                let side = checked_side(size, &P::GEOMETRY.sides, P::FACTS.name)?;
                MapFamily::all_for::<P>(side).filter(takes_density).collect()
            }
            None => MapFamily::all_for::<P>(10).filter(takes_density).collect(),
        };
        return first_valid(|| rng.try_choose(&fitting));
    };
    let family = MapFamily::named::<P>(name)?;
    if takes_density(&family) {
        return Ok(family);
    }
    let others: Vec<_> =
        P::FAMILIES.iter().filter(takes_density).map(|family| family.name).collect();
    Err(RequestError(format!(
        "the family `{name}` has no density; these have one: {}",
        others.join(", ")
    )))
}
