//! Families of maps, and how a request picks and sets one.

use std::ops::RangeInclusive;

use super::clauses::Topic;
use super::directed::{self, Coverage};
use super::edit::Draft;
use super::{Dice, Problem, Share, Sketch, names};
use crate::{Request, RequestError, Sampled, Tile};

/// A drawing is refused only when its ends overlap, at worst about two times in three.
const ATTEMPTS: usize = 256;

/// The maps that a family tries for one that a user asked for.
const SAMPLE_EFFORT: u64 = 400;

/// A named way to make maps.
pub(crate) struct Shape {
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
    /// By construction. The sketch need not be settled.
    Drawn(fn(&Brief, &mut Dice) -> Sketch),
    /// By a short climb towards a small map that many clauses of the topic decide.
    Directed(Topic),
    /// By a short climb towards a long answer.
    Winding,
    /// By a short climb towards many turns or waits.
    Pausing,
}

/// The settings for one map.
#[derive(Clone, Copy)]
pub(crate) struct Brief {
    pub(crate) rows: usize,
    pub(crate) columns: usize,
    pub(crate) density: Share,
    /// The maps that a climb may try.
    pub(crate) effort: u64,
}

impl Shape {
    pub(crate) const fn drawn(
        name: &'static str,
        about: &'static str,
        draw: fn(&Brief, &mut Dice) -> Sketch,
    ) -> Self {
        Self::new(name, about, Method::Drawn(draw))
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

    pub(crate) fn named<P: Problem>(name: &str) -> Result<&'static Self, RequestError> {
        names::find("family", name, P::FAMILIES, |shape| shape.name)
    }

    /// The families that can make a map of this side.
    pub(crate) fn all_for<P: Problem>(side: usize) -> impl Iterator<Item = &'static Self> {
        P::FAMILIES.iter().filter(move |shape| shape.allowed_sides::<P>().contains(&side))
    }

    fn allowed_sides<P: Problem>(&self) -> RangeInclusive<usize> {
        self.sides.clone().unwrap_or(P::GEOMETRY.sides)
    }

    /// The settings for a square map, with a density that is usual for the family.
    pub(crate) fn brief(&self, side: usize, effort: u64, dice: &mut Dice) -> Brief {
        let density = dice.share(self.densities.clone().unwrap_or(0..=0));
        Brief { rows: side, columns: side, density, effort }
    }

    /// A map in the family's own orientation.
    pub(crate) fn make<P: Problem>(
        &self,
        brief: &Brief,
        dice: &mut Dice,
    ) -> Result<Draft<P>, RequestError> {
        match self.method {
            Method::Drawn(draw) => first_valid(|| Draft::settled(draw(brief, dice))),
            Method::Directed(topic) => {
                directed::decided(topic, &mut Coverage::default(), brief, dice)
            }
            Method::Winding => directed::winding(brief, dice),
            Method::Pausing => directed::pausing(brief, dice),
        }
    }

    /// A map in a random orientation.
    pub(crate) fn sample<P: Problem>(
        &self,
        brief: &Brief,
        dice: &mut Dice,
    ) -> Result<Sampled, RequestError> {
        let Draft { sketch, map } = self.make::<P>(brief, dice)?;
        Ok(Sampled {
            text: P::symmetry(map, dice.below(8)).to_string(),
            family: self.name,
            size: sketch.rows.max(sketch.columns) as u64,
        })
    }
}

impl Brief {
    /// A sketch of its size with one tile everywhere.
    pub(crate) fn filled(&self, tile: Tile) -> Sketch {
        Sketch::filled(self.rows, self.columns, tile)
    }

    /// The same with fewer rows at times, if the problem's maps need not be square.
    pub(crate) fn oblong<P: Problem>(mut self, dice: &mut Dice) -> Self {
        if !P::GEOMETRY.is_square {
            self.rows = dice.within(P::GEOMETRY.smallest()..=self.rows);
        }
        self
    }
}

/// The first map that `attempt` gives.
pub(crate) fn first_valid<T>(mut attempt: impl FnMut() -> Option<T>) -> Result<T, RequestError> {
    (0..ATTEMPTS)
        .find_map(|_| attempt())
        .ok_or_else(|| RequestError("no valid map came of this seed; try another".to_owned()))
}

/// Checks a side that a user asked `owner` for.
pub(crate) fn checked_side(
    size: u64,
    sides: &RangeInclusive<usize>,
    owner: &str,
) -> Result<usize, RequestError> {
    let side = usize::try_from(size).ok().filter(|side| sides.contains(side));
    side.ok_or_else(|| {
        let allowed = match (sides.start(), sides.end()) {
            (least, most) if least == most => least.to_string(),
            (least, most) => format!("from {least} to {most}"),
        };
        RequestError(format!("the size for {owner} must be {allowed}, but is {size}"))
    })
}

/// The map that a user asked for.
pub(crate) fn sample<P: Problem>(request: &Request) -> Result<Sampled, RequestError> {
    let dice = &mut Dice::new(request.seed);
    let density = request.density.map(|fraction| {
        Share::of_fraction(fraction).ok_or_else(|| {
            RequestError(format!("the density must be from 0 to 1, but is {fraction}"))
        })
    });
    let density = density.transpose()?;
    let shape = requested_shape::<P>(request, dice)?;
    let sides = shape.allowed_sides::<P>();
    let side = match request.size {
        Some(size) => checked_side(size, &sides, &format!("the family `{}`", shape.name))?,
        // Unasked, a map should fit on a screen.
        None => dice.within(*sides.start()..=(*sides.end()).min(20)),
    };
    let mut brief = shape.brief(side, SAMPLE_EFFORT, dice);
    brief.density = density.unwrap_or(brief.density);
    if request.size.is_none() && shape.sides.is_none() {
        brief = brief.oblong::<P>(dice);
    }
    shape.sample::<P>(&brief, dice)
}

fn requested_shape<P: Problem>(
    request: &Request,
    dice: &mut Dice,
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
        return first_valid(|| dice.pick(&fitting));
    };
    Some(Shape::named::<P>(name)?).filter(takes_density).ok_or_else(|| {
        let others: Vec<_> =
            P::FAMILIES.iter().filter(takes_density).map(|shape| shape.name).collect();
        RequestError(format!(
            "the family `{name}` has no density; these have one: {}",
            others.join(", ")
        ))
    })
}
