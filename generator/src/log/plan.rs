//! The samples and the secret cases of `log`.

use super::problem::Log;
use crate::maps::plan::{Batch, BatchSource, HasSuite, StoredSearch};
use crate::seed::Seed;

/// Rules about the whole of a route.
const HISTORY: BatchSource = BatchSource::Exposing(&["never-turns-twice", "never-turns-thrice"]);

impl HasSuite for Log {
    const SAMPLES: &'static [&'static str] =
        &["5\nB0011\nB0000\nB0000\n11000\nEEE00\n", "4\nB000\nB01E\nB00E\n000E\n"];
    const PLAN: &'static [Batch] = PLAN;
}

const PLAN: &[Batch] = &[
    Batch::of("shift", 8, 7..=12).deciding(96),
    Batch::of("turn", 17, 5..=9).deciding(64),
    Batch::of("edge", 9, 5..=9).deciding(62),
    Batch::of("ends", 21, 5..=8).deciding(76),
    Batch::of("placement", 21, 4..=7).deciding(68),
    Batch::of("touch", 32, 4..=7).deciding(64),
    Batch::of("history", 2, 7..=10).source(HISTORY),
    Batch::of("blocked-shift", 3, 4..=9).source(BatchSource::Blocked("shift")),
    Batch::of("blocked-turn", 2, 4..=7).source(BatchSource::Blocked("turn")),
    Batch::of("blocked-edge", 2, 5..=7).source(BatchSource::Blocked("edge")),
    Batch::of("smallest", 2, 4..=4).family_at("smallest", 100),
    Batch::of("winding", 2, 13..=25),
    Batch::of("maze", 1, 47..=47),
    Batch::of("rooms", 1, 49..=49),
    Batch::of("borders", 4, 50..=50),
    Batch::of("largest", 2, 50..=50).family_at("largest", 14),
    Batch::of("open", 3, 50..=50).family_at("open", 0),
    Batch::of("sealed", 2, 50..=50).family_at("sealed", 0),
    Batch::of("snake", 1, 50..=50),
    Batch::of("lattice", 1, 33..=33),
    Batch::of("rivals", 4, 20..=44).family_at("rivals", 14),
    Batch::of("longest", 2, 50..=50).source(BatchSource::Stored(StoredSearch {
        objective: "longest",
        seed: Seed(1),
        steps: 4_000_000,
        text: include_str!("stored/longest-50.txt"),
    })),
    Batch::of("frontier", 4, 50..=50).source(BatchSource::Stored(StoredSearch {
        objective: "frontier",
        seed: Seed(1),
        steps: 1_500_000,
        text: include_str!("stored/frontier-50.txt"),
    })),
    Batch::of("turns", 2, 50..=50).source(BatchSource::Stored(StoredSearch {
        objective: "turns",
        seed: Seed(1),
        steps: 300_000,
        text: include_str!("stored/turns-50.txt"),
    })),
];
