//! Exact tests on points with integer coordinates.

use std::collections::HashSet;
use std::ops::{Add, Sub};

use num_integer::gcd;

use crate::interval::Int;

/// No coordinate is larger, so that a cross product fits.
pub(super) const MAX_COORDINATE: Int = 1 << 61;
/// Checking that no three points are in a line takes quadratic time.
pub(super) const MAX_NONCOLLINEAR: Int = 3_000;

/// A point, or the step from one to another.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Point {
    pub x: Int,
    pub y: Int,
}

impl Add for Point {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { x: self.x + other.x, y: self.y + other.y }
    }
}

impl Sub for Point {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self { x: self.x - other.x, y: self.y - other.y }
    }
}

impl Point {
    /// Positive if `other` points to the left of this.
    pub(super) fn cross(self, other: Self) -> Int {
        self.x * other.y - self.y * other.x
    }

    /// Whether its angle is from 0 up to, but not including, a half turn.
    pub(super) fn points_up(self) -> bool {
        self.y > 0 || (self.y == 0 && self.x > 0)
    }

    /// The shortest upward step along the same line; `None` for a step of no length.
    pub(super) fn direction(self) -> Option<Self> {
        let [x, y] = [self.x, self.y].map(|coordinate| coordinate as i64);
        let divisor = gcd(x, y) * if self.points_up() { 1 } else { -1 };
        Some(Self { x: x.checked_div(divisor)?.into(), y: (y / divisor).into() })
    }
}

/// The first corner at which a polygon does not turn left, or begins to go round a second time.
pub(super) fn first_dent(corners: &[Point]) -> Option<usize> {
    let count = corners.len();
    let mut laps = 0;
    (0..count).find(|&index| {
        let before = corners[index] - corners[(index + count - 1) % count];
        let after = corners[(index + 1) % count] - corners[index];
        laps += usize::from(!before.points_up() && after.points_up());
        before.cross(after) <= 0 || laps > 1
    })
}

/// Whether `new` is one of `points`, or lies in a line with two of them.
pub(super) fn has_collinear_pair(points: &[Point], new: Point) -> bool {
    let mut directions = HashSet::with_capacity(points.len());
    let mut is_new =
        |point: &Point| (*point - new).direction().is_some_and(|it| directions.insert(it));
    !points.iter().all(&mut is_new)
}

pub(super) const AXES: [Point; 2] = [Point { x: 1, y: 0 }, Point { x: 0, y: 1 }];

/// Every upward direction, the shortest first. As sides, they give the most corners in the least room.
pub(super) fn shortest_steps() -> impl Iterator<Item = Point> {
    let slanted = (2..).flat_map(|length: Int| {
        // Each step comes with its quarter turn, so that width and height grow alike.
        (1..length).flat_map(move |x| [Point { x, y: length - x }, Point { x: x - length, y: x }])
    });
    AXES.into_iter().chain(slanted.filter(|&step| step.direction() == Some(step)))
}

/// How many corners those steps give within a width and a height, counting no further than `wanted`.
pub(super) fn most_corners(mut room: Point, wanted: usize) -> usize {
    let fits = |step: &Point| {
        room = room - Point { x: step.x.abs(), y: step.y };
        room.x >= 0 && room.y >= 0
    };
    2 * shortest_steps().take(wanted.div_ceil(2)).take_while(fits).count()
}
