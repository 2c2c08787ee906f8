//! Which part of a large map the player shows.

use std::ops::Range;

use countercase_generator::Spot;

use crate::render::picture::terminal::{ScreenSize, View};
use crate::render::picture::timeline::Timeline;

#[derive(Default)]
pub(super) struct Camera {
    rows: Range<usize>,
    columns: Range<usize>,
    /// Where the piece last was. The view follows only when it moves, so that panning lasts.
    followed: Option<(Spot, ScreenSize)>,
    is_overview: bool,
}

impl Camera {
    pub(super) fn toggle_overview(&mut self) {
        self.is_overview = !self.is_overview;
    }

    /// Moves by thirds of the window.
    pub(super) fn pan(&mut self, down: isize, right: isize) {
        for (span, thirds) in [(&mut self.rows, down), (&mut self.columns, right)] {
            let start = span.start.saturating_add_signed(thirds * span.len().div_ceil(3) as isize);
            *span = start..start + span.len();
        }
    }

    pub(super) fn view(&mut self, timeline: &Timeline<'_>, time: usize, room: ScreenSize) -> View {
        let (scene, piece) = (timeline.scene, timeline.centre(time));
        if self.is_overview {
            return View::fitting(scene, room);
        }
        let target = (self.followed.replace((piece, room)) != Some((piece, room))).then_some(piece);
        let across = (room.width / View::CELL_WIDTH).max(1);
        self.rows = follow(self.rows.start, room.height, scene.rows, target.map(|at| at.row));
        self.columns =
            follow(self.columns.start, across, scene.columns, target.map(|at| at.column));
        View::window(self.rows.clone(), self.columns.clone())
    }
}

/// A span within `0..total`. It stays at `start` until `target` nears its edge and then centres
/// on it, as a map that scrolled at every move would be hard to read.
fn follow(start: usize, length: usize, total: usize, target: Option<usize>) -> Range<usize> {
    let (length, margin) = (length.min(total), length.min(total) / 5);
    let strayed = target.filter(|at| !(start + margin..start + length - margin).contains(at));
    let start = strayed.map_or(start, |at| at.saturating_sub(length / 2)).min(total - length);
    start..start + length
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_window_moves_only_near_its_edge_and_stays_on_the_map() {
        assert_eq!(follow(0, 20, 200, Some(15)), 0..20);
        assert_eq!(follow(0, 20, 200, Some(16)), 6..26);
        assert_eq!(follow(6, 20, 200, Some(199)), 180..200);
        assert_eq!(follow(50, 20, 8, None), 0..8);
    }
}
