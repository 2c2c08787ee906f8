//! A map and its route as text.

use countercase_generator::{Scene, Spot, Tile};

pub(crate) fn draw(scene: &Scene) -> String {
    let glyph = |spot: Spot| match scene.tiles[spot.row * scene.columns + spot.column] {
        Tile::Ghost(facing) => ['>', 'v', '<', '^'][facing as usize],
        Tile::Obstacle => '#',
        _ if scene.frames[0].covered.contains(&spot) => 'S',
        _ if scene.goal.contains(&spot) => 'E',
        _ if scene.frames.iter().any(|frame| frame.covered.contains(&spot)) => '*',
        _ => '.',
    };
    let row = |row| {
        (0..scene.columns)
            .flat_map(|column| [glyph(Spot { row, column }), ' '])
            .chain(['\n'])
            .collect::<String>()
    };
    (0..scene.rows)
        .map(row)
        .chain([scene.frames.iter().filter_map(|frame| frame.letter).collect(), "\n".into()])
        .collect()
}
