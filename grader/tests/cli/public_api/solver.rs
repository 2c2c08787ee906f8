//! `countercase-solver`.

use std::borrow::Cow;
use std::error::Error;
use std::fmt::Display;
use std::hash::Hash;
use std::ops::RangeInclusive;

use countercase_solver::text::{self, Quirk, Tidied};
use countercase_solver::{
    Cell, Direction, InputError, MAX_INPUT_BYTES, Place, Survey, haunted, log,
};

use super::implements;

const LOG: &str = "5\nB0011\nB0000\nB0000\n11000\nEEE00\n";
const HAUNTED: &str = "2 4\n1 2 1 4\n..#.\n2...\n";

#[test]
fn cells_and_directions() {
    implements!(Cell: Copy + Ord + Hash + Display);
    implements!(Direction: Copy + Ord + Hash);
    const BELOW: Cell = Cell::new(0, 1).step(Direction::Down);
    let Cell { row, column } = BELOW;
    assert_eq!([row, column], [1_usize, 1_usize]);
    let all: Vec<Cell> = Cell::all(1_usize, 2_usize).collect();
    assert_eq!(all, [Cell { row: 0, column: 0 }, Cell { row: 0, column: 1 }]);

    const LETTER: char = Direction::Right.turned(1_usize).opposite().letter();
    assert_eq!(LETTER, 'U');
    let all: [Direction; 4] = Direction::ALL;
    let letters = all.map(|direction| match direction {
        Direction::Right => 'R',
        Direction::Down => 'D',
        Direction::Left => 'L',
        Direction::Up => 'U',
    });
    assert_eq!(letters, all.map(Direction::letter));
}

#[test]
fn places_errors_and_text() {
    implements!(Place: Copy + Eq + Display);
    implements!(InputError: Clone + Eq + Error);
    implements!(Quirk: Copy + Ord + Display);
    implements!(Tidied<'static>: Sized);
    let of_offset: fn(&[u8], usize) -> Place = Place::of_offset;
    let Place { line, column } = of_offset(b"a\nbc", 3);
    assert_eq!([line, column], [2_usize, 2_usize]);
    let error: InputError = InputError::new(Place { line, column }, "why");
    assert_eq!(error, InputError::new(error.place, String::from("why")));
    let (_, cause): (Place, String) = (error.place, error.cause);
    assert_eq!((cause.as_str(), MAX_INPUT_BYTES), ("why", 1_usize << 20));

    let tidy: fn(&[u8]) -> Tidied<'_> = text::tidy;
    let Tidied { bytes, quirks, .. } = tidy(b"\xef\xbb\xbfa\r\n");
    let (bytes, quirks): (Cow<'_, [u8]>, Vec<Quirk>) = (bytes, quirks);
    assert_eq!((&*bytes, &*quirks), (&b"a\n"[..], &[Quirk::Bom, Quirk::Crlf][..]));
    assert!(tidy(b"\xff\xfea\0").quirks == [Quirk::Utf16] && tidy(b"a\rb").quirks == [Quirk::Cr]);
    let crlf_to_lf: fn(&[u8]) -> Cow<'_, [u8]> = text::crlf_to_lf;
    assert_eq!(*crlf_to_lf(b"a\r\n"), *b"a\n");
}

#[test]
fn log_maps() {
    use log::{Map, MapError, Move, Orientation, Position};
    implements!(Map: Clone + Eq + Hash + Display);
    implements!(MapError: Copy + Eq + Error);
    implements!(Orientation, Position: Copy + Ord + Hash);
    const START: Position = Position::new(Cell::new(1, 0), Orientation::Horizontal.turned());
    const CELLS: [Cell; 3] = START.after(Move::Shift(Direction::Right)).cells();
    assert_eq!(CELLS[1], Cell::new(1, 1));
    let [Orientation::Horizontal, Orientation::Vertical] = Orientation::ALL else { panic!() };
    let (Orientation::Horizontal | Orientation::Vertical) = START.orientation;
    let goal = Position { centre: Cell::new(4, 1), orientation: Orientation::Horizontal };

    let [strict, lenient]: [fn(&[u8]) -> _; 2] = [Map::parse_strict, Map::parse_lenient];
    let read: Result<Map, InputError> = strict(LOG.as_bytes());
    assert_eq!(read, lenient(LOG.trim_end().as_bytes()));
    let read = read.unwrap();
    let built: Result<Map, MapError> = Map::new(5_usize, START, goal, |cell| read.is_tree(cell));
    let mut map = built.unwrap();
    let facts: (usize, Position, Position) = (map.size(), map.start(), map.goal());
    assert_eq!((facts, map.to_string()), ((5, START, goal), LOG.to_owned()));
    let tests: [fn(&Map, Cell) -> bool; 3] = [Map::contains, Map::is_free, Map::is_tree];
    assert_eq!(tests.map(|test| test(&map, Cell::new(0, 4))), [true, false, true]);
    let [rotated, mirrored]: [fn(&Map) -> Map; 2] = [Map::rotated, Map::mirrored];
    assert!(rotated(&map) != map && mirrored(&mirrored(&map)) == map);

    let sizes: RangeInclusive<usize> = log::SIZES;
    assert_eq!(sizes, 4..=50);
    assert_eq!(Map::new(3, START, goal, |_| false), Err(MapError::Size(3_usize)));
    let (outside, set_tree) = (Cell::new(9, 9), Map::set_tree);
    assert_eq!(set_tree(&mut map, outside, true), Err::<(), _>(MapError::OffMap(outside)));
    assert_eq!(set_tree(&mut map, goal.centre, true), Err(MapError::TreeOnEnd(goal.centre)));
    let moved: Result<(), MapError> = map.set_ends(goal, goal);
    assert!(matches!(moved, Err(MapError::EndsOverlap(Cell { row: 4, .. }))));
}

#[test]
fn log_routes() {
    use log::{Map, Move, Position, RouteError, Solver};
    implements!(Solver: Clone + Default);
    implements!(Move: Copy + Eq + Hash);
    implements!(RouteError: Copy + Eq + Error);
    implements!(Survey: Copy + Default + Eq);
    let map = Map::parse_strict(LOG.as_bytes()).unwrap();
    let oracle: fn(&Map) -> Option<u32> = log::oracle;
    let output: fn(Option<u32>) -> String = log::output;
    assert_eq!(output(oracle(&map)).trim(), "9");
    let solvers: [Solver; 2] = [Solver::new(), Solver::portable()];
    for mut solver in solvers {
        let Survey { answer, states, widest_frontier, .. } = solver.survey(&map);
        let (answer, states, widest): (Option<u32>, u32, u32) = (answer, states, widest_frontier);
        assert!(answer == solver.solve(&map) && states > widest);
        let route: Option<Vec<Move>> = solver.route(&map);
        let replayed: Result<Vec<Position>, RouteError> = log::replay(&map, &route.unwrap()[..]);
        assert_eq!(replayed.unwrap().last(), Some(&map.goal()));
    }

    const TURN: char = Move::Turn.letter();
    let all: [Move; 5] = Move::ALL;
    let letters = all.map(|action| match action {
        Move::Shift(direction) => direction.letter(),
        Move::Turn => TURN,
    });
    assert_eq!(letters, all.map(Move::letter));
    let errors = [&[][..], &[Move::Turn], &[Move::Shift(Direction::Down)]]
        .map(|route| log::replay(&map, route).unwrap_err());
    let tree = RouteError::Tree { number: 1_usize, tree: Cell::new(3, 0) };
    assert_eq!(errors, [RouteError::Unfinished, RouteError::OffMap { number: 1_usize }, tree]);
}

#[test]
fn haunted_maps() {
    use haunted::{Map, MapError, Sight, Tile};
    implements!(Map: Clone + Eq + Hash + Display);
    implements!(MapError: Copy + Eq + Error);
    implements!(Tile: Copy + Eq + Hash);
    implements!(Sight: Clone);
    let [strict, lenient]: [fn(&[u8]) -> _; 2] = [Map::parse_strict, Map::parse_lenient];
    let read: Result<Map, InputError> = strict(HAUNTED.as_bytes());
    assert_eq!(read, lenient(HAUNTED.trim_end().as_bytes()));
    let read = read.unwrap();
    let (entrance, exit, ghost) = (Cell::new(0, 1), Cell::new(0, 3), Cell::new(1, 0));
    let tile = |cell: Cell| -> Option<Tile> { read.tile(cell) };
    let built: Result<Map, MapError> =
        Map::new(2_usize, 4_usize, entrance, exit, |cell| tile(cell).unwrap());
    let mut map = built.unwrap();
    let facts: (usize, usize, Cell, Cell) = (map.rows(), map.columns(), map.entrance(), map.exit());
    assert_eq!((facts, map.to_string()), ((2, 4, entrance, exit), HAUNTED.to_owned()));
    let tests: [fn(&Map, Cell) -> bool; 2] = [Map::contains, Map::is_empty];
    assert_eq!(tests.map(|test| test(&map, ghost)), [true, false]);
    let rotated: Map = map.rotated();
    assert_eq!(rotated.rows(), 4);

    const WALL: char = Tile::Wall.symbol();
    let tiles: &[Tile] = map.tiles();
    let symbols = tiles.iter().map(|tile| match tile {
        Tile::Empty => '.',
        Tile::Wall => WALL,
        Tile::Ghost(direction) => Direction::letter(*direction),
    });
    assert_eq!(symbols.collect::<String>(), "..#.L...");
    let watcher: Option<Cell> = map.watcher(Cell::new(0, 0), 1_usize);
    let sight: Sight = Sight::of(&map);
    assert!(watcher == Some(ghost) && sight.is_seen(Cell::new(0, 0), 1 + haunted::PHASES));

    let sides: RangeInclusive<usize> = haunted::SIDES;
    assert_eq!(sides, 2..=200);
    assert_eq!(Map::new(1, 4, entrance, exit, |_| Tile::Empty), Err(MapError::Side(1_usize)));
    let (outside, corner) = (Cell::new(9, 9), Cell::new(0, 0));
    for (cell, tile, error) in [
        (outside, Tile::Wall, MapError::OffMap(outside)),
        (entrance, Tile::Wall, MapError::EntranceBlocked(entrance)),
        (exit, Tile::Wall, MapError::ExitBlocked(exit)),
        (corner, Tile::Ghost(Direction::Right), MapError::EntranceSeen(corner)),
    ] {
        assert_eq!(map.set_tile(cell, tile), Err::<Tile, MapError>(error));
    }
    assert_eq!(map.set_ends(exit, exit), Err::<(), MapError>(MapError::SameEnds(exit)));
}

#[test]
fn haunted_routes() {
    use haunted::{Map, Move, RouteError, Solver};
    implements!(Solver: Clone + Default);
    implements!(Move: Copy + Eq + Hash);
    implements!(RouteError: Copy + Eq + Error);
    let map = Map::parse_strict(HAUNTED.as_bytes()).unwrap();
    let oracle: fn(&Map) -> Option<u32> = haunted::oracle;
    let output: fn(Option<u32>) -> String = haunted::output;
    assert_eq!(output(oracle(&map)).trim(), "6");
    let solvers: [Solver; 2] = [Solver::new(), Solver::portable()];
    for mut solver in solvers {
        let (answer, survey): (Option<u32>, Survey) = (solver.solve(&map), solver.survey(&map));
        assert_eq!((answer, survey.answer), (Some(6), Some(6)));
        let route: Option<Vec<Move>> = solver.route(&map);
        let replayed: Result<Vec<Cell>, RouteError> = haunted::replay(&map, &route.unwrap()[..]);
        assert_eq!(replayed.unwrap().last(), Some(&map.exit()));
    }

    const WAIT: (char, Cell) = (Move::Wait.letter(), Move::Wait.apply(Cell::new(0, 0)));
    let all: [Move; 5] = Move::ALL;
    let effects = all.map(|action| match action {
        Move::Step(direction) => (direction.letter(), WAIT.1.step(direction)),
        Move::Wait => WAIT,
    });
    assert_eq!(effects, all.map(|action| (action.letter(), action.apply(WAIT.1))));
    let errors = [Move::Wait, Move::Step(Direction::Right), Move::Step(Direction::Left)]
        .map(|action| haunted::replay(&map, &[action]).unwrap_err());
    let seen = RouteError::Seen { time: 1_usize, ghost: Cell::new(1, 0) };
    assert_eq!(errors, [RouteError::Unfinished, RouteError::Blocked { time: 1_usize }, seen]);
}
