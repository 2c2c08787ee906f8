//! How each variable of a `varied` input draws its values: from which part of its range, with what
//! texture, and with which exceptions.

use super::pattern::{Pattern, Position, ValueShape};
use crate::constants::Constants;
use crate::interval::{Int, Interval};
use crate::rng::Rng;
use crate::spec::model::Variable;

/// What a varied input dwells on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Theme {
    Any,
    Magnitudes,
    Clusters,
    Relations,
    Constants,
}

/// A part of a range.
#[derive(Clone, Copy, Debug)]
enum Window {
    Whole,
    /// Within this distance of the simplest value.
    Small(Int),
    Top(Int),
    Around {
        centre: Int,
        reach: Int,
    },
    /// So many values of any magnitude, which are the same for every variable with the same range.
    Few {
        count: usize,
        values: Pattern,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Texture {
    /// As its pattern says.
    Patterned,
    /// Some values are far more common than others.
    Skewed,
    Runs,
    Walk,
    Zigzag,
    Mountain,
    /// Every number of digits is equally likely.
    Magnitudes,
    /// An array is made from an earlier one.
    Echo,
    /// A string is made of words from the programs.
    Words,
    /// A string is a name, and mostly one that came before.
    Names,
}

/// A kind of value that now and then takes the place of the usual one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Accent {
    /// Zero, one, or a bound.
    Special,
    Outlier,
    Related,
    Constant,
}

/// What most variables of an input share, so that their values meet.
#[derive(Clone, Copy)]
pub(super) struct Palette {
    theme: Theme,
    window: Option<Window>,
    /// The size that the input aims for.
    size: Int,
    /// Whether its strings are names.
    has_names: bool,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Style {
    pub texture: Texture,
    /// Whether a name may be new, though there are earlier ones.
    pub has_new_names: bool,
    pattern: Pattern,
    window: Window,
    /// Whether the window holds for a value such as `l in 1..n` too.
    narrows_positions: bool,
    accent: Accent,
    /// One value in this many is an accent; 0 for none.
    rarity: usize,
    /// The length of a run, or the stride of a walk.
    grain: usize,
    last: Option<Int>,
}

fn short_reach(rng: &mut Rng) -> Int {
    rng.choose(&[1, 2, 2, 3, 4, 5, 7, 9, 9, 15, 20, 40, 100, 1000])
}

impl Palette {
    pub(super) fn new(theme: Theme, size: Int, constants: &Constants, rng: &mut Rng) -> Self {
        let centres = Interval::new(0, 1 << rng.choose(&[7, 10, 17, 30, 30, 60]));
        let (centre, reach) = (rng.log_uniform(centres), short_reach(rng));
        let window = match (theme, rng.below(8)) {
            (Theme::Clusters, 0..4) => Some(Window::Around { centre, reach }),
            (Theme::Clusters, 4) => Some(Window::Top(reach)),
            (Theme::Constants, 0..3) => (constants.number(Interval::new(0, Int::MAX), 1, rng))
                .map(|centre| Window::Around { centre, reach }),
            (Theme::Any | Theme::Relations | Theme::Constants, 0..4) => Some(Window::Small(reach)),
            (Theme::Any, 4) => Some(Window::Small(size * reach.min(3))),
            (Theme::Relations, 4..7) | (Theme::Any, 5) => Some(Window::Few {
                count: rng.choose(&[1, 2, 2, 3, 4]),
                values: Pattern::new(ValueShape::Equal, 1, rng),
            }),
            _ => None,
        };
        Self {
            theme,
            window,
            size,
            has_names: rng.one_in(if theme == Theme::Relations { 2 } else { 5 }),
        }
    }

    fn window(&self, variable: &Variable, rng: &mut Rng) -> Window {
        let (range, unit) = (variable.range, variable.format.unit());
        if !variable.format.is_number() {
            let reach = rng.choose(&[1, 1, 2, 3]);
            return match (self.window, rng.below(8)) {
                _ if self.has_names && variable.is_nested => Window::Whole,
                (Some(Window::Small(shared)), 0..7) => Window::Small(shared),
                (_, 0 | 1) => Window::Small(reach),
                (_, 2) => Window::Around { centre: rng.int_in(range), reach },
                _ => Window::Whole,
            };
        }
        let is_single = !variable.is_nested && variable.sum.is_none();
        match self.window {
            _ if rng.one_in(6) => {}
            // A lone number is often a budget or a target, to be held against a sum of the others.
            Some(Window::Small(reach)) if is_single && rng.one_in(2) => {
                return Window::Small(
                    reach * unit * rng.log_uniform(Interval::new(1, 2 * self.size + 1)),
                );
            }
            Some(Window::Small(reach)) => return Window::Small(reach * unit),
            Some(Window::Around { centre, reach })
                if range.contains(centre.saturating_mul(unit)) =>
            {
                return Window::Around { centre: centre * unit, reach: reach * unit };
            }
            Some(shared @ (Window::Top(_) | Window::Few { .. })) => return shared,
            Some(_) | None => {}
        }
        let magnitude = rng.log_uniform(Interval::new(1, range.width()));
        let reach = short_reach(rng) * if rng.one_in(4) { 1 } else { unit };
        match (self.theme, rng.below(12)) {
            (Theme::Clusters, 0..9) | (_, 0) => {
                let sign = if range.low < 0 { rng.choose(&[-1, 1]) } else { 1 };
                Window::Around { centre: range.simplest() + sign * magnitude, reach }
            }
            (_, 1) => Window::Top(reach),
            (_, 2..5) => Window::Whole,
            (Theme::Magnitudes, 5..10) | (_, 5..8) => Window::Small(magnitude),
            _ => Window::Small(reach),
        }
    }

    pub(super) fn style(&self, variable: &Variable, rng: &mut Rng) -> Style {
        use Texture::*;
        let is_number = variable.format.is_number();
        let texture = match (self.theme, rng.below(20)) {
            (Theme::Constants, 0..16) if !is_number => Words,
            _ if self.has_names && variable.is_nested && !is_number => Names,
            (Theme::Relations, 0..8) | (_, 0) => Echo,
            (Theme::Magnitudes, 1..6) => Magnitudes,
            (_, 1..9) if !is_number => Skewed,
            (_, 9..15) => {
                rng.choose(&[Skewed, Skewed, Runs, Runs, Walk, Zigzag, Mountain, Magnitudes])
            }
            _ => Patterned,
        };
        let shape = if rng.one_in(4) { ValueShape::any(rng) } else { ValueShape::Uniform };
        let accent = match (self.theme, rng.below(4)) {
            (Theme::Constants, _) => Accent::Constant,
            (Theme::Relations, _) | (_, 0) => Accent::Related,
            (_, 1) => Accent::Outlier,
            _ => Accent::Special,
        };
        let seldom = rng.log_uniform(Interval::new(2, self.size.clamp(6, 1 << 20))) as usize;
        let rarity = match self.theme {
            Theme::Constants | Theme::Relations => rng.choose(&[0, 1, 2, 2, 3, seldom]),
            _ => rng.choose(&[0, 0, 0, 0, 2, 3, seldom]),
        };
        Style {
            texture,
            has_new_names: rng.one_in(4),
            pattern: Pattern::new(shape, variable.format.unit(), rng),
            window: self.window(variable, rng),
            narrows_positions: rng.one_in(4),
            accent,
            rarity,
            grain: seldom,
            last: None,
        }
    }
}

impl Style {
    pub(super) fn keep_within(&mut self, reach: Int) {
        (self.window, self.rarity) = (Window::Small(reach), 0);
    }

    /// Whether the next value is to be an accent, and of which kind.
    pub(super) fn accent(&self, rng: &mut Rng) -> Option<Accent> {
        (self.rarity > 0 && rng.one_in(self.rarity)).then_some(self.accent)
    }

    /// The part of `range` to draw from. A position is a value whose upper bound is an earlier one.
    pub(super) fn narrowed(&self, range: Interval, is_position: bool, rng: &mut Rng) -> Interval {
        match self.window {
            _ if is_position && !self.narrows_positions => range,
            Window::Whole => range,
            Window::Few { count, values } => {
                let value = values.fixed_value(range, rng.below(count));
                Interval::new(value, value)
            }
            Window::Small(reach) => range.near_simplest(reach),
            Window::Top(reach) => Interval::new(range.clamp(range.high - reach), range.high),
            Window::Around { centre, reach } => {
                let centre = range.clamp(centre);
                Interval::new(range.clamp(centre - reach), range.clamp(centre + reach))
            }
        }
    }

    /// A query tells little unless the other kinds occur too, so every texture leaves them room.
    pub(super) fn kind_of_line(
        &mut self,
        kinds: Interval,
        position: Position,
        rng: &mut Rng,
    ) -> Int {
        match self.texture {
            _ if rng.one_in(8) => rng.int_in(kinds),
            Texture::Patterned => self.pattern.skewed(kinds, rng),
            _ => self.value(kinds, position, rng),
        }
    }

    /// `range` must not be empty.
    pub(super) fn value(&mut self, range: Interval, position: Position, rng: &mut Rng) -> Int {
        let Position { index, of } = position;
        let value = match (self.texture, self.last) {
            (Texture::Skewed, _) => self.pattern.skewed(range, rng),
            (Texture::Runs, Some(last)) if !rng.one_in(self.grain) => last,
            (Texture::Walk, Some(last)) => {
                let stride = (range.width() / of.max(1) as Int).min(self.grain as Int).max(1);
                last + rng.int_in(Interval::new(-stride, stride))
            }
            (Texture::Zigzag, _) => {
                let middle = range.low + (range.high - range.low) / 2;
                let halves = [(range.low, middle), (range.clamp(middle + 1), range.high)];
                let (low, high) = halves[(index + self.grain) % 2];
                rng.int_in(Interval::new(low, high))
            }
            (Texture::Mountain, _) => {
                let slope = Position { index: index.min(of - 1 - index), of: of.div_ceil(2) };
                self.pattern.in_order(self.pattern.any_order()).value(range, slope, rng)
            }
            (Texture::Magnitudes, _) => {
                let centre = range.simplest();
                match range.high == centre || range.low < centre && rng.one_in(2) {
                    true => centre - rng.log_uniform(Interval::new(0, centre - range.low)),
                    false => rng.log_uniform(Interval::new(centre, range.high)),
                }
            }
            _ => self.pattern.value(range, position, rng),
        };
        *self.last.insert(range.clamp(value))
    }
}
