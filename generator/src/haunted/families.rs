//! The families of `haunted` maps.

use countercase_solver::haunted::SIDES;
use countercase_solver::{Cell, Direction};

use super::{GHOSTS, Haunted, clauses, walker};
use crate::Tile;
use crate::maps::family::{Brief, Shape};
use crate::maps::layouts::{self, Shared};
use crate::maps::{Area, Dice, Problem, Sketch};

pub(super) const ALL: &[Shape] = &[
    Shared::<Haunted>::UNIFORM,
    Shared::<Haunted>::FAR,
    Shared::<Haunted>::OPEN,
    Shared::<Haunted>::SEALED,
    Shared::<Haunted>::MAZE,
    Shared::<Haunted>::SNAKE,
    Shared::<Haunted>::ROOMS,
    Shared::<Haunted>::BORDERS,
    Shared::<Haunted>::WINDING,
    Shape::drawn("thin", "two rows or two columns", thin)
        .densities(0..=20)
        .sides(SIDES),
    Shared::<Haunted>::LARGEST,
    Shape::drawn("ghosts", "every obstacle is a ghost", ghosts).densities(5..=40),
    Shape::drawn("crowd", "ghosts fill the map but for a winding path", crowd),
    Shape::drawn(
        "gallery",
        "a wide hall with ghosts along two sides",
        gallery,
    )
    .densities(5..=100),
    Shape::drawn(
        "watched",
        "four ghosts take turns to watch the exit",
        watched,
    )
    .densities(0..=3)
    .sides(4..=*SIDES.end()),
    Shape::drawn(
        "sightline",
        "a ghost at the far edge delays the last step",
        sightline,
    )
    .densities(0..=10),
    Shape::drawn(
        "gauntlet",
        "a diagonal snake whose ghosts force a wait at nearly every step",
        gauntlet,
    ),
    Shape::directed(
        "sight",
        "one ghost that sees one cell decides",
        clauses::sight,
    ),
    Shape::directed(
        "cover",
        "a wall, a ghost or the time shields a move that decides",
        clauses::cover,
    ),
    Shape::directed(
        "crossing",
        "lines of sight that meet decide",
        clauses::crossings,
    ),
    Shape::directed("step", "one step or wait decides", clauses::steps),
    Shape::directed(
        "ends",
        "sight or a move at the entrance or the exit decides",
        clauses::ends,
    ),
];

fn any_ghost(dice: &mut Dice) -> Tile {
    GHOSTS[dice.below(GHOSTS.len())]
}

/// An obstacle and the next ones on the other row would close the way, so those are cleared.
fn thin(brief: &Brief, dice: &mut Dice) -> Sketch {
    let mut sketch = layouts::scattered::<Haunted>(&Brief { rows: 2, ..*brief }, dice);
    for cell in sketch.cells() {
        if cell.row == 0 && sketch[cell] != Tile::Empty {
            sketch.paint(
                Area::new(1..2, walker(cell).surroundings(1).columns),
                Tile::Empty,
            );
        }
    }
    layouts::made_passable::<Haunted>(layouts::in_opposite_corners::<Haunted>(sketch, dice), dice)
}

fn with_ghosts_for_walls(mut sketch: Sketch, dice: &mut Dice) -> Sketch {
    for tile in &mut sketch.tiles {
        if *tile == Tile::Obstacle {
            *tile = any_ghost(dice);
        }
    }
    sketch
}

fn ghosts(brief: &Brief, dice: &mut Dice) -> Sketch {
    let sketch = layouts::uniform::<Haunted>(brief, dice);
    layouts::with_far_goal::<Haunted>(with_ghosts_for_walls(sketch, dice))
}

/// Nearly every cell is a ghost. Each one beside the path is turned until the walker can pass it.
fn crowd(brief: &Brief, dice: &mut Dice) -> Sketch {
    let mut sketch = with_ghosts_for_walls(
        Sketch::filled(brief.rows, brief.columns, Tile::Obstacle),
        dice,
    );
    let mut path = vec![Cell::new(0, 0)];
    while let Some(&last) = path.last() {
        sketch[last] = Tile::Empty;
        let mut onward = [Direction::Right, Direction::Down].map(|way| last.step(way));
        dice.shuffle(&mut onward);
        let Some(next) = onward.into_iter().find(|&cell| sketch.tile(cell).is_some()) else {
            break;
        };
        path.push(next);
    }
    let mut sketch = layouts::in_opposite_corners::<Haunted>(sketch, dice);
    let near_path = |cell: &Cell| walker(*cell).surroundings(1).cells();
    for cell in path.iter().flat_map(near_path) {
        if sketch.tile(cell).is_some_and(|tile| tile != Tile::Empty) && !dice.one_in(12) {
            sketch[cell] = Tile::Obstacle;
        }
    }
    layouts::made_passable::<Haunted>(sketch, dice)
}

/// The most cells that are far from a ghost in every direction, which is the worst case for a
/// program that traces lines of sight again at every step. Ghosts on one side all face alike, so
/// the hall is safe two seconds in four.
fn gallery(brief: &Brief, dice: &mut Dice) -> Sketch {
    let mut sketch = Sketch::filled(brief.rows, brief.columns, Tile::Empty);
    let ghost = any_ghost(dice);
    for (way, seconds) in [(Direction::Up, 0), (Direction::Left, 3)] {
        // Every third place stays empty at the least, or nobody could cross the hall.
        for cell in sketch
            .edge(way)
            .cells()
            .filter(|cell| (cell.row + cell.column) % 4 != 1)
        {
            if dice.chance(brief.density) {
                sketch[cell] = ghost.after(seconds);
            }
        }
    }
    sketch.start = walker(Cell::new(1, 1));
    layouts::with_far_goal::<Haunted>(sketch)
}

/// The exit can be reached but is never safe, so a search must end by running out of states.
fn watched(brief: &Brief, dice: &mut Dice) -> Sketch {
    let mut sketch = layouts::scattered::<Haunted>(brief, dice);
    let exit = Cell::new(
        dice.within(1..=brief.rows - 2),
        dice.within(1..=brief.columns - 2),
    );
    let ghost = any_ghost(dice);
    for way in Direction::ALL {
        let post = sketch.clear_line(exit, way).take(2).last();
        sketch.put(post.unwrap_or(exit.step(way)), ghost);
    }
    (sketch.start, sketch.goal) = (walker(Cell::new(0, 0)), walker(exit));
    sketch
}

/// The exit ends a clear row that a ghost begins, and the ghost faces it when the walker comes.
fn sightline(brief: &Brief, dice: &mut Dice) -> Sketch {
    let mut sketch = layouts::scattered::<Haunted>(brief, dice);
    let (row, last) = (dice.below(brief.rows / 2), brief.columns - 1);
    let ghost = Cell::new(row, 0);
    sketch.paint(Area::new(row..row + 1, 0..brief.columns), Tile::Empty);
    sketch.paint(Area::new(0..brief.rows, last..last + 1), Tile::Empty);
    (sketch.start, sketch.goal) = (
        walker(Cell::new(brief.rows - 1, last)),
        walker(Cell::new(row, last)),
    );
    sketch[ghost] = Tile::Obstacle;
    sketch.settle();
    let unwatched = Haunted::build(&sketch).and_then(|map| Haunted::answer(&map));
    sketch[ghost] = GHOSTS[0].after(3 * unwatched.unwrap_or(0) as usize);
    sketch
}

/// A wall on every third diagonal leaves two thirds of the cells to the path, where a snake along
/// the rows has half. The ghosts in the walls repeat every four walls and three rows, in the
/// pattern that took the longest to pass when such patterns were annealed.
fn gauntlet(brief: &Brief, dice: &mut Dice) -> Sketch {
    const WALL: Tile = Tile::Obstacle;
    const PATTERN: [[Tile; 3]; 4] = [
        [WALL, WALL, GHOSTS[3]],
        [GHOSTS[2], WALL, WALL],
        [WALL, GHOSTS[3], WALL],
        [GHOSTS[0], WALL, WALL],
    ];
    let mut sketch = Sketch::filled(brief.rows, brief.columns, Tile::Empty);
    for cell @ Cell { row, column } in sketch.cells() {
        let wall = (row + column) / 3;
        let is_door = match wall % 2 {
            0 => column == 0 || row == brief.rows - 1,
            _ => row == 0 || column == brief.columns - 1,
        };
        if (row + column) % 3 == 2 && !is_door {
            sketch[cell] = PATTERN[wall % 4][row % 3];
        }
    }
    layouts::made_passable::<Haunted>(layouts::in_opposite_corners::<Haunted>(sketch, dice), dice)
}
