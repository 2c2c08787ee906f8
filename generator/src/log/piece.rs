//! Converts between the solver's positions of the log and the poses of a piece.

use countercase_solver::log::{Orientation, Position};

use crate::maps::grid::{Pose, Radius};

pub(super) const HORIZONTAL: Radius = Radius { rows: 0, columns: 1 };
pub(super) const VERTICAL: Radius = Radius { rows: 1, columns: 0 };

pub(super) fn position(pose: Pose) -> Position {
    let orientation =
        if pose.radius == HORIZONTAL { Orientation::Horizontal } else { Orientation::Vertical };
    Position::new(pose.centre, orientation)
}

pub(super) fn pose(Position { centre, orientation }: Position) -> Pose {
    let radius = match orientation {
        Orientation::Horizontal => HORIZONTAL,
        Orientation::Vertical => VERTICAL,
    };
    Pose { centre, radius }
}
