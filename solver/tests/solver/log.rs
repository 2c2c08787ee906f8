use countercase_solver::log::{
    Map, MapError, Move, Orientation, Position, RouteError, SIZES, Solver, oracle, output, replay,
};
use countercase_solver::{Cell, Direction};
use proptest::prelude::*;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::{assert_counts, seeded, text};

fn map(line: &str) -> Map {
    Map::parse_strict(text(line).as_bytes()).unwrap()
}

fn solvers() -> [Solver; 2] {
    [Solver::new(), Solver::portable()]
}

/// Checks every fast result against the oracle and the rules, and gives the answer.
fn check(solvers: &mut [Solver; 2], map: &Map) -> Option<u32> {
    let answer = oracle(map);
    let [fast, portable] = solvers.each_mut().map(|solver| {
        assert_eq!(solver.solve(map), answer, "\n{map}");
        (solver.survey(map), solver.route(map))
    });
    assert_eq!(fast, portable, "\n{map}");
    let (survey, route) = fast;
    assert_eq!(survey.answer, answer, "\n{map}");
    let replayed = route.map(|route| replay(map, &route).unwrap().len() as u32 - 1);
    assert_eq!(replayed, answer, "\n{map}");
    answer
}

fn positions(size: usize) -> Vec<Position> {
    let fits = |cell: &Cell| cell.row < size && cell.column < size;
    Cell::all(size, size)
        .flat_map(|centre| Orientation::ALL.map(|way| Position::new(centre, way)))
        .filter(|position| position.cells().iter().all(fits))
        .collect()
}

/// Scattered trees, and sometimes fences with one gap, at which a wide frontier narrows to a point.
fn random_map(size: usize, seed: u64) -> Map {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let density = [0.0, 0.03, 0.1, 0.17, 0.3][rng.random_range(0..5)];
    let fence_every = rng.random_range(4..=2 * size);
    let gaps: Vec<_> = (0..size).map(|_| rng.random_range(0..size)).collect();
    let positions = positions(size);
    loop {
        let [start, goal] = [(); 2].map(|()| positions[rng.random_range(0..positions.len())]);
        let is_tree = |cell: Cell| {
            let is_end = start.cells().contains(&cell) || goal.cells().contains(&cell);
            let is_fence =
                (cell.row + 1).is_multiple_of(fence_every) && cell.column != gaps[cell.row];
            !is_end && (is_fence || rng.random_bool(density))
        };
        if let Ok(map) = Map::new(size, start, goal, is_tree) {
            return map;
        }
    }
}

pub(crate) fn maps() -> impl Strategy<Value = Map> {
    let size = prop_oneof![4..=9_usize, SIZES, 49..=50_usize];
    (size, any::<u64>()).prop_map(|(size, seed)| random_map(size, seed))
}

#[test]
fn samples_and_maps_that_real_solutions_fail() {
    let known = [
        ("5/B0011/B0000/B0000/11000/EEE00", "9\n"),
        ("4/B000/B01E/B00E/000E", "0\n"),
        ("4/0E00/0E00/0E00/BBB0", "3\n"),
        ("4/0EEE/BBB0/0000/0000", "2\n"),
        ("4/00EB/00EB/00EB/0000", "1\n"),
        ("5/00000/0E000/1E000/0E000/00BBB", "5\n"),
        ("4/B100/BEEE/B000/1000", "0\n"),
        ("7/0000E00/0000E00/0000E10/0000100/00010B0/00000B0/00000B0", "13\n"),
    ];
    for (line, expected) in known {
        assert_eq!(output(check(&mut solvers(), &map(line))), expected, "{line}");
    }
}

#[test]
fn every_map_of_side_four_agrees_with_the_oracle() {
    let (mut solvers, mut maps) = (solvers(), 0);
    for start in positions(4) {
        for goal in positions(4) {
            let Ok(mut map) = Map::new(4, start, goal, |_| false) else {
                continue;
            };
            let ends = [start.cells(), goal.cells()].concat();
            let rest: Vec<_> = Cell::all(4, 4).filter(|cell| !ends.contains(cell)).collect();
            for trees in 0..1 << rest.len() {
                for (bit, &cell) in rest.iter().enumerate() {
                    map.set_tree(cell, trees >> bit & 1 == 1).unwrap();
                }
                check(&mut solvers, &map);
                maps += 1;
            }
        }
    }
    assert_eq!(maps, 152 * 1024);
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn reused_solvers_agree_with_the_oracle(maps in prop::collection::vec(maps(), 4)) {
        let mut solvers = solvers();
        for map in &maps {
            check(&mut solvers, map);
        }
    }

    #[test]
    fn rotating_and_mirroring_keep_the_answer(map in maps()) {
        let mut solver = Solver::new();
        let survey = solver.survey(&map);
        let (rotated, mirrored) = (map.rotated(), map.mirrored());
        prop_assert_eq!(solver.survey(&rotated), survey);
        prop_assert_eq!(solver.survey(&mirrored), survey);
        prop_assert_eq!(&rotated.rotated().rotated().rotated(), &map);
        prop_assert_eq!(&mirrored.mirrored(), &map);
    }
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn a_survey_counts_the_levels(map in maps()) {
        assert_counts(Solver::new().survey(&map), map.start(), |from| {
            let fits = |log: Position| log.cells().iter().all(|&cell| map.is_free(cell));
            let is_legal = |action: &Move| match action {
                Move::Shift(_) => fits(from.after(*action)),
                Move::Turn => from.cells().map(|centre| Position { centre, ..from }.after(*action))
                    .into_iter().all(fits),
            };
            Move::ALL.into_iter().filter(is_legal).map(|action| from.after(action)).collect()
        });
    }
}

#[test]
fn rotation_is_clockwise_and_the_mirror_swaps_sides() {
    let original = map("4/BBB1/E000/E000/E000");
    assert_eq!(original.rotated(), map("4/EEEB/000B/000B/0001"));
    assert_eq!(original.mirrored(), map("4/1BBB/000E/000E/000E"));
}

#[test]
fn replay_names_the_first_broken_rule() {
    let map = map("5/B0011/B0000/B0000/11000/EEE00");
    let [right, down, left, _] = Direction::ALL.map(Move::Shift);
    let tree = |number, row, column| RouteError::Tree { number, tree: Cell::new(row, column) };
    let broken = [
        (vec![left], RouteError::OffMap { number: 1 }),
        (vec![Move::Turn], RouteError::OffMap { number: 1 }),
        (vec![down], tree(1, 3, 0)),
        (vec![right, right, Move::Turn], tree(3, 0, 3)),
        (vec![right, Move::Turn], RouteError::Unfinished),
    ];
    for (route, error) in broken {
        assert_eq!(replay(&map, &route), Err(error), "{route:?}");
    }
    assert_eq!(String::from_iter(Move::ALL.map(Move::letter)), "RDLUT");
}

#[test]
fn a_refused_edit_changes_nothing() {
    let original = map("4/BBB1/0000/0000/EEE0");
    let (start, goal) = (original.start(), original.goal());
    let [right, _, left, _] = Direction::ALL.map(|way| start.after(Move::Shift(way)));
    let (corner, outside) = (Cell::new(0, 0), Cell::new(0, 4));
    let mut map = original.clone();
    assert_eq!(map.set_tree(corner, true), Err(MapError::TreeOnEnd(corner)));
    assert_eq!(map.set_tree(outside, false), Err(MapError::OffMap(outside)));
    assert_eq!(map.set_ends(start, start), Err(MapError::EndsOverlap(corner)));
    assert_eq!(map.set_ends(right, goal), Err(MapError::TreeOnEnd(Cell::new(0, 3))));
    assert!(matches!(map.set_ends(left, goal), Err(MapError::OffMap(_))));
    assert_eq!(map, original);
    assert_eq!(Map::new(51, start, goal, |_| false), Err(MapError::Size(51)));

    map.set_ends(goal, start).unwrap();
    assert_eq!(map.to_string(), text("4/EEE1/0000/0000/BBB0"));
}
