//! The secret cases of `haunted`.

use crate::maps::plan::{Batch, Source};

pub(super) const PLAN: &[Batch] = &[
    Batch::of("sight", 18, 5..=11),
    Batch::of("cover", 16, 6..=11),
    Batch::of("crossing", 14, 5..=10),
    Batch::of("step", 10, 5..=10),
    Batch::of("ends", 20, 3..=7),
    Batch::of("history", 6, 5..=8).source(Source::Exposing(&[
        "never-waits-twice",
        "never-returns",
        "never-returns-to-entrance",
    ])),
    Batch::of("smallest", 4, 2..=2).family_at("uniform", 50),
    Batch::of("winding", 4, 10..=24),
    Batch::of("thin", 4, 200..=200),
    Batch::of("sightline", 4, 200..=200),
    Batch::of("maze", 2, 60..=199),
    Batch::of("rooms", 2, 50..=150),
    Batch::of("borders", 2, 200..=200),
    Batch::of("largest", 2, 200..=200).family_at("largest", 20),
    Batch::of("ghosts", 2, 100..=200).family_at("ghosts", 12),
    Batch::of("crowd", 2, 200..=200),
    Batch::of("gallery", 2, 200..=200),
    Batch::of("open", 2, 200..=200).family_at("open", 0),
    Batch::of("sealed", 2, 200..=200).family_at("sealed", 0),
    Batch::of("watched", 2, 200..=200).family_at("watched", 0),
    Batch::of("snake", 2, 199..=200),
    Batch::of("gauntlet", 2, 200..=200),
];
