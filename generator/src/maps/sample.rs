//! Generates the one map that a user asked for.

use super::family::{HasFamilies, Shape};
use super::params::checked_side;
use super::retry::first_valid;
use crate::inputs::{Request, RequestError, Sampled};
use crate::rng::{Rng, Share};

/// The maps that a family tries for one that a user asked for.
const SAMPLE_EFFORT: u64 = 400;

/// The map that a user asked for.
pub(crate) fn requested_map<P: HasFamilies>(request: &Request) -> Result<Sampled, RequestError> {
    let rng = &mut Rng::for_maps(request.seed);
    let density = request.density.map(|fraction| {
        Share::of_fraction(fraction).ok_or_else(|| {
            RequestError(format!("the density must be from 0 to 1, but is {fraction}"))
        })
    });
    let density = density.transpose()?;
    let shape = requested_shape::<P>(request, rng)?;
    let sides = shape.allowed_sides::<P>();
    let side = match request.size {
        Some(size) => checked_side(size, &sides, &format!("the family `{}`", shape.name))?,
        // Unasked, a map should fit on a screen.
        None => rng.within(*sides.start()..=(*sides.end()).min(20)),
    };
    let mut brief = shape.brief(side, SAMPLE_EFFORT, rng);
    brief.density = density.unwrap_or(brief.density);
    if request.size.is_none() && shape.sides.is_none() {
        brief = brief.oblong::<P>(rng);
    }
    shape.sample::<P>(&brief, rng)
}

fn requested_shape<P: HasFamilies>(
    request: &Request,
    rng: &mut Rng,
) -> Result<&'static Shape, RequestError> {
    let takes_density = |shape: &&Shape| request.density.is_none() || shape.densities.is_some();
    let Some(name) = &request.family else {
        let fitting: Vec<&Shape> = match request.size {
            Some(size) => {
                let side = checked_side(size, &P::GEOMETRY.sides, P::FACTS.name)?;
                Shape::all_for::<P>(side).filter(takes_density).collect()
            }
            None => Shape::all_for::<P>(10).filter(takes_density).collect(),
        };
        return first_valid(|| rng.try_choose(&fitting));
    };
    let shape = Shape::named::<P>(name)?;
    if takes_density(&shape) {
        return Ok(shape);
    }
    let others: Vec<_> = P::FAMILIES.iter().filter(takes_density).map(|shape| shape.name).collect();
    Err(RequestError(format!(
        "the family `{name}` has no density; these have one: {}",
        others.join(", ")
    )))
}
