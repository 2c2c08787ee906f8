//! The secret cases of `log`.

use crate::maps::plan::{Batch, Source};

pub(super) const PLAN: &[Batch] = &[
    Batch::of("shift", 12, 7..=12),
    Batch::of("turn", 16, 5..=10),
    Batch::of("edge", 10, 5..=9),
    Batch::of("ends", 16, 4..=7),
    Batch::of("placement", 20, 4..=7),
    Batch::of("touch", 24, 4..=6),
    Batch::of("history", 4, 6..=10).source(Source::Exposing(&[
        "never-turns-twice",
        "visited-ignores-orientation",
        "never-turns-thrice",
        "never-turns-thrice",
    ])),
    Batch::of("smallest", 4, 4..=4).family_at("smallest", 25),
    Batch::of("winding", 6, 10..=24),
    Batch::of("maze", 2, 31..=47),
    Batch::of("rooms", 2, 33..=49),
    Batch::of("borders", 4, 50..=50),
    Batch::of("largest", 4, 50..=50).family_at("largest", 14),
    Batch::of("open", 4, 50..=50).family_at("open", 0),
    Batch::of("sealed", 4, 50..=50).family_at("sealed", 0),
    Batch::of("snake", 2, 49..=50),
    Batch::of("lattice", 2, 50..=50),
];
