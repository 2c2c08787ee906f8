//! Seeds, and how one is derived from another.

use std::fmt;

/// The same seed gives the same bytes on every machine.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Seed(pub u64);

impl Seed {
    /// The seed for a named part, such as one case. It is a hash, so similar names are unrelated.
    #[must_use]
    pub fn named(self, name: &str) -> Self {
        self.mixed_with(b'n', name.as_bytes())
    }

    /// The seed for the `index`th of many parts, such as one run of a stress test.
    #[must_use]
    pub fn nth(self, index: u64) -> Self {
        self.mixed_with(b'i', &index.to_le_bytes())
    }

    fn mixed_with(self, domain: u8, part: &[u8]) -> Self {
        let mut hasher = blake3::Hasher::new();
        hasher.update(&self.0.to_le_bytes()).update(&[domain]).update(part);
        let mut first = [0; 8];
        hasher.finalize_xof().fill(&mut first);
        Self(u64::from_le_bytes(first))
    }
}

impl fmt::Display for Seed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
