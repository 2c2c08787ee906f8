//! The secret cases of `log`.

use crate::maps::plan::{Batch, Source};

/// Rules about the whole of a route.
const HISTORY: Source = Source::Exposing(&[
    "never-turns-twice",
    "visited-ignores-orientation",
    "turns-jump-the-queue",
]);

pub(super) const PLAN: &[Batch] = &[
    Batch::of("shift", 8, 7..=12),
    Batch::of("turn", 17, 5..=9),
    Batch::of("edge", 7, 5..=9),
    Batch::of("ends", 19, 5..=7),
    Batch::of("placement", 20, 4..=7),
    Batch::of("touch", 32, 4..=7),
    Batch::of("history", 3, 7..=10).source(HISTORY),
    Batch::of("blocked-shift", 4, 4..=9).source(Source::Blocked("shift")),
    Batch::of("blocked-turn", 3, 4..=7).source(Source::Blocked("turn")),
    Batch::of("blocked-edge", 2, 5..=7).source(Source::Blocked("edge")),
    Batch::of("smallest", 2, 4..=4).family_at("smallest", 100),
    Batch::of("winding", 3, 13..=25),
    Batch::of("maze", 2, 31..=47),
    Batch::of("rooms", 1, 49..=49),
    Batch::of("borders", 4, 50..=50),
    Batch::of("largest", 3, 50..=50).family_at("largest", 14),
    Batch::of("open", 4, 50..=50).family_at("open", 0),
    Batch::of("sealed", 3, 50..=50).family_at("sealed", 0),
    Batch::of("snake", 2, 49..=50),
    Batch::of("lattice", 2, 33..=50),
];
