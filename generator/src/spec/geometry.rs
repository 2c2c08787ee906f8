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
