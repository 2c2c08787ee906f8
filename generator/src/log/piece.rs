//! Converts between the solver's positions of the log and the poses of a piece.

use countercase_solver::log::{Orientation, Position};

use crate::maps::sketch::{Pose, Reach};

pub(super) const FLAT: Reach = Reach { rows: 0, columns: 1 };
pub(super) const UPRIGHT: Reach = Reach { rows: 1, columns: 0 };

pub(super) fn position(pose: Pose) -> Position {
    let orientation =
        if pose.reach == FLAT { Orientation::Horizontal } else { Orientation::Vertical };
    Position::new(pose.centre, orientation)
}

pub(super) fn pose(Position { centre, orientation }: Position) -> Pose {
    let reach = match orientation {
        Orientation::Horizontal => FLAT,
        Orientation::Vertical => UPRIGHT,
    };
    Pose { centre, reach }
}
