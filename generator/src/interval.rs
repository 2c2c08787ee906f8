//! Inclusive ranges of integers.

/// Wide enough for both signed and unsigned 64-bit values, and for their differences.
pub(crate) type Int = i128;

/// The integers from `low` to `high`, both included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Interval {
    pub low: Int,
    pub high: Int,
}

impl Interval {
    /// Every value that an input may hold.
    pub(crate) const SIXTY_FOUR_BITS: Self = Self::new(i64::MIN as Int, u64::MAX as Int);

    pub(crate) const fn new(low: Int, high: Int) -> Self {
        Self { low, high }
    }

    /// The smallest interval that holds all of `values`.
    pub(crate) fn around(values: impl IntoIterator<Item = Int>) -> Option<Self> {
        let points = values.into_iter().map(|value| Self::new(value, value));
        points.reduce(|a, b| Self::new(a.low.min(b.low), a.high.max(b.high)))
    }

    pub(crate) fn is_empty(self) -> bool {
        self.low > self.high
    }

    pub(crate) fn contains(self, value: Int) -> bool {
        self.low <= value && value <= self.high
    }

    /// How many values it holds.
    pub(crate) fn width(self) -> Int {
        self.high.saturating_sub(self.low).saturating_add(1)
    }

    pub(crate) fn clamp(self, value: Int) -> Int {
        value.min(self.high).max(self.low)
    }

    /// The value closest to zero.
    pub(crate) fn simplest(self) -> Int {
        self.clamp(0)
    }

    /// The part that lies within `reach` of the simplest value.
    pub(crate) fn near_simplest(self, reach: Int) -> Self {
        let centre = self.simplest();
        Self::new(self.clamp(centre - reach), self.clamp(centre + reach))
    }

    /// How large `value` is among these: its distance from the simplest, which has size 0 if it
    /// is zero and 1 otherwise. In `1..n` or `-n..n` that is the absolute value.
    pub(crate) fn size_of(self, value: Int) -> Int {
        (value - self.simplest()).abs() + Int::from(self.simplest() != 0)
    }

    /// The values no larger than `size`, and always the simplest.
    pub(crate) fn up_to_size(self, size: Int) -> Self {
        self.near_simplest((size - self.size_of(self.simplest())).max(0))
    }

    /// The largest absolute value.
    pub(crate) fn magnitude(self) -> Int {
        self.low.saturating_abs().max(self.high.saturating_abs())
    }

    /// Moves the ascending `values` into the interval and apart, so that no two are equal.
    /// There must be room for them.
    pub(crate) fn spread(self, values: &mut [Int]) {
        let count = values.len() as Int;
        let mut floor = self.low;
        for (index, value) in (0..).zip(values) {
            *value = (*value).max(floor).min(self.high - (count - 1 - index));
            floor = *value + 1;
        }
    }
}
