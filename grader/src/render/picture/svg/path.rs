//! SVG path data. One path stands for thousands of cells, which keeps a large map small and quick.

use countercase_generator::{Scene, Spot};

use crate::render::picture::timeline::{Leg, Move, Timeline};

/// Lines that cover the chosen cells when stroked one unit wide.
pub(super) fn cells(scene: &Scene, is_chosen: impl Fn(Spot) -> bool) -> String {
    let mut path = String::new();
    for row in 0..scene.rows {
        let chosen: Vec<_> =
            (0..scene.columns).filter(|&column| is_chosen(Spot { row, column })).collect();
        let mut pen = None;
        for run in chosen.chunk_by(|left, right| left + 1 == *right) {
            path += &match pen.replace(run[0] + run.len()) {
                Some(pen) => format!("m{} 0h{}", run[0] - pen, run.len()),
                None => format!("M{} {row}h{}", run[0] as f64 - 0.5, run.len()),
            };
        }
    }
    path
}

/// The line that the centre follows; empty when it never leaves its cell.
pub(super) fn route(timeline: &Timeline<'_>) -> String {
    let stroke = |Leg { step, length }| match step {
        Move::Up => Some(format!("v-{length}")),
        Move::Down => Some(format!("v{length}")),
        Move::Left => Some(format!("h-{length}")),
        Move::Right => Some(format!("h{length}")),
        Move::Turn | Move::Wait => None,
    };
    let strokes: String = timeline.legs().filter_map(stroke).collect();
    let Spot { row, column } = timeline.centre(0);
    if strokes.is_empty() { strokes } else { format!("M{column} {row}{strokes}") }
}

/// A line of no length, whose caps make a dot, wherever the route makes `pause`.
pub(super) fn places_of(timeline: &Timeline<'_>, pause: Move) -> String {
    let times = timeline.moves.iter().enumerate().filter(|&(_, &step)| step == pause);
    let mut places: Vec<_> = times.map(|(time, _)| timeline.centre(time)).collect();
    places.dedup();
    let dot = |place: &Spot| {
        let is_under_letter = timeline.covered(0).first() == Some(place);
        format!("M{} {}{}h0", place.column, place.row, if is_under_letter { "m.3-.3" } else { "" })
    };
    places.iter().map(dot).collect()
}
