//! The samples and the secret cases of `haunted`.

use super::problem::Haunted;
use crate::maps::plan::{Batch, BatchSource, HasSuite, StoredSearch};
use crate::seed::Seed;

/// Rules about the whole of a route.
const HISTORY: BatchSource = BatchSource::Exposing(&[
    "never-waits-twice",
    "waits-jump-the-queue",
    "never-returns",
    "never-returns-to-entrance",
    "bounded-by-cells",
]);

impl HasSuite for Haunted {
    const SAMPLES: &'static [&'static str] = &[
        "3 5\n3 3 1 1\n.....\n0##0.\n.....\n",
        "8 4\n8 1 2 4\n#31#\n#...\n#..#\n#..#\n#..#\n#..#\n#..#\n...#\n",
        "8 4\n8 1 2 4\n#11#\n#...\n#..#\n#..#\n#..#\n#..#\n#..#\n...#\n",
    ];
    const PLAN: &'static [Batch] = PLAN;
}

const PLAN: &[Batch] = &[
    Batch::of("sight", 15, 5..=11).deciding(108),
    Batch::of("cover", 12, 6..=11).deciding(96),
    Batch::of("crossing", 12, 5..=10).deciding(38),
    Batch::of("step", 8, 5..=10).deciding(73),
    Batch::of("ends", 20, 3..=7).deciding(88),
    Batch::of("history", 9, 5..=6).source(HISTORY),
    Batch::of("blocked-sight", 4, 3..=8).source(BatchSource::Blocked("sight")),
    Batch::of("blocked-step", 2, 4..=7).source(BatchSource::Blocked("step")),
    Batch::of("blocked-ends", 4, 3..=5).source(BatchSource::Blocked("ends")),
    Batch::of("smallest", 4, 2..=2).family("ends"),
    Batch::of("winding", 4, 8..=24),
    Batch::of("corridor", 4, 24..=60).family("crowd"),
    Batch::of("thin", 4, 200..=200),
    Batch::of("sightline", 4, 200..=200),
    Batch::of("maze", 4, 25..=199),
    Batch::of("rooms", 3, 20..=150),
    Batch::of("borders", 2, 200..=200),
    Batch::of("largest", 2, 200..=200).family_at("largest", 20),
    Batch::of("ghosts", 4, 20..=200).family_at("ghosts", 33),
    Batch::of("crowd", 2, 200..=200),
    Batch::of("fan", 4, 200..=200),
    Batch::of("gallery", 2, 200..=200),
    Batch::of("open", 2, 200..=200).family_at("open", 0),
    Batch::of("sealed", 2, 200..=200).family_at("sealed", 0),
    Batch::of("watched", 2, 200..=200).family_at("watched", 0),
    Batch::of("snake", 2, 199..=200),
    Batch::of("gauntlet", 2, 200..=200),
    Batch::of("longest", 2, 200..=200).source(BatchSource::Stored(StoredSearch {
        objective: "longest",
        seed: Seed(1),
        steps: 50_000,
        text: include_str!("stored/longest-200.txt"),
    })),
    Batch::of("waits", 4, 16..=16).source(BatchSource::Stored(StoredSearch {
        objective: "waits",
        seed: Seed(1),
        steps: 200_000,
        text: include_str!("stored/waits-16.txt"),
    })),
];
