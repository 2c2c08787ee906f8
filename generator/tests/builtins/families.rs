//! Sampling, stress inputs, neighbours and scenes.

use std::collections::HashSet;

use countercase_generator::{Facing, Piece, Request, Seed, Spot, Tile, builtins};

use crate::{answer, cells, digest, grid, lines, problem};

fn request(seed: u64, family: Option<&str>, size: Option<u64>, density: Option<f64>) -> Request {
    let mut request = Request::default();
    request.seed = Seed(seed);
    request.family = family.map(str::to_owned);
    request.size = size;
    request.density = density;
    request
}

#[test]
fn every_family_gives_a_valid_map_of_any_size_that_it_accepts() {
    for problem in builtins() {
        for family in problem.families() {
            let mut accepted = 0;
            for size in (0..=12).chain([23, 50]).chain([problem.largest_size()]) {
                // A climb on the largest house takes too long to be worth repeating here.
                if size > 50 && ["winding", "waiting"].contains(&family.name) {
                    continue;
                }
                match problem.sample(&request(size, Some(family.name), Some(size), None)) {
                    Ok(map) => {
                        problem.validate(map.text.as_bytes()).unwrap();
                        let rows = grid(&map.text);
                        assert_eq!(rows.len().max(rows[0].len()) as u64, size);
                        assert_eq!((map.family, map.size), (family.name, size));
                        accepted += 1;
                    }
                    Err(error) => assert!(
                        error.to_string().starts_with("the size for"),
                        "{}: {error}",
                        family.name
                    ),
                }
            }
            assert!(accepted > 0, "{}", family.name);
        }
    }
}

#[test]
fn any_request_that_leaves_things_open_gives_a_valid_map() {
    for problem in builtins() {
        for seed in 0..240 {
            let size = [None, Some(4), Some(7), Some(11)][seed as usize % 4];
            let density = [Some(0.0), Some(0.5), Some(1.0), Some(0.1), None][seed as usize % 5];
            let map = problem.sample(&request(seed, None, size, density)).unwrap();
            problem.validate(map.text.as_bytes()).unwrap();
        }
    }
}

#[test]
fn density_is_the_share_of_obstacles() {
    for (density, expected) in [(0.0, 0..=0), (0.3, 680..=820), (1.0, 2494..=2494)] {
        let map = problem("log").sample(&request(1, Some("uniform"), Some(50), Some(density)));
        assert!(expected.contains(&map.unwrap().text.matches('1').count()));
    }
}

#[test]
fn families_have_a_route_or_none_as_described() {
    let promises = [
        ("log", "0", &["snake", "lattice", "zigzag", "borders"][..], &["sealed"][..]),
        (
            "haunted",
            "GG",
            &["snake", "maze", "thin", "crowd", "fan", "gallery", "gauntlet", "sightline"],
            &["sealed", "watched"],
        ),
    ];
    for (name, no_route, passable, blocked) in promises {
        for family in passable.iter().chain(blocked) {
            for size in 11..=26 {
                let map =
                    problem(name).sample(&request(size, Some(family), Some(size), None)).unwrap();
                let is_blocked = answer(problem(name), &map.text) == no_route;
                assert_eq!(is_blocked, blocked.contains(family), "{family}\n{}", map.text);
            }
        }
    }
}

#[test]
fn an_impossible_request_lists_the_valid_choices() {
    let refusals = [
        (request(0, Some("maez"), None, None), "(did you mean `maze`?); choose from uniform, far,"),
        (request(0, Some("uni"), None, None), "(did you mean `uniform`?)"),
        (request(0, Some(""), None, None), "there is no family ``; choose from"),
        (request(0, None, Some(3), None), "the size for log must be from 4 to 50, but is 3"),
        (request(0, None, Some(u64::MAX), None), "must be from 4 to 50"),
        (
            request(0, Some("largest"), Some(9), None),
            "the size for the family `largest` must be 50, but is 9",
        ),
        (request(0, None, None, Some(1.5)), "the density must be from 0 to 1, but is 1.5"),
        (request(0, None, None, Some(f64::NAN)), "but is NaN"),
        (
            request(0, Some("snake"), None, Some(0.1)),
            "`snake` has no density; these have one: uniform,",
        ),
    ];
    for (request, expected) in refusals {
        let message = problem("log").sample(&request).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
    let message =
        problem("haunted").sample(&request(0, Some("?"), None, None)).unwrap_err().to_string();
    assert!(message.contains("choose from uniform"), "{message}");
}

#[test]
fn stress_inputs_are_valid_varied_and_the_same_everywhere() {
    for (name, golden) in [("log", "68abaad578d10f26"), ("haunted", "6ce6b9b6f948095d")] {
        let problem = problem(name);
        let inputs: Vec<_> = (0..1280)
            .map(|index| problem.stress_input(Seed(1), index, u64::MAX).unwrap())
            .collect();
        for input in &inputs {
            problem.validate(input.text.as_bytes()).unwrap();
        }
        let families: HashSet<_> = inputs.iter().map(|input| input.family).collect();
        assert!(families.len() >= problem.families().len() - 1, "{families:?}");
        assert!(inputs.iter().filter(|input| cells(&input.text) <= 64).count() > 1000);
        assert!(inputs.iter().filter(|input| input.size == problem.largest_size()).count() >= 20);
        assert_eq!(digest(inputs.iter().map(|input| &input.text)), golden);
    }
}

#[test]
fn stress_inputs_keep_to_the_size_cap() {
    for problem in builtins() {
        for index in 0..400 {
            let cap = 4 + index % 9;
            assert!(problem.stress_input(Seed(2), index, cap).unwrap().size <= cap);
        }
        assert!(problem.stress_input(Seed(2), 0, 1).is_err());
    }
}

#[test]
fn a_neighbour_is_another_valid_map_of_the_same_size() {
    for problem in builtins() {
        for index in 0..200 {
            let input = problem.stress_input(Seed(3), index, 30).unwrap().text;
            let neighbour = problem.neighbour(&input, Seed(index)).unwrap();
            problem.validate(neighbour.as_bytes()).unwrap();
            assert_ne!(neighbour, input);
            assert_eq!(cells(&neighbour), cells(&input));
        }
        assert_eq!(problem.neighbour("no map", Seed(0)), None);
    }
}

#[test]
fn a_typed_map_is_normalised_but_not_valid() {
    let typed = b"4\r\nb b b 0\r\n0 0 0 0\r\n\r\n0 0 0 0\r\n0 e e e";
    assert!(problem("log").validate(typed).is_err());
    assert_eq!(problem("log").normalise(typed).unwrap(), lines("4/BBB0/0000/0000/0EEE"));
}

#[test]
fn a_scene_follows_a_best_route() {
    let scene = problem("haunted").scene(lines("2 4/1 2 1 4/..#./2...").as_bytes()).unwrap();
    assert_eq!((scene.rows, scene.columns, &*scene.answer), (2, 4, "6"));
    assert_eq!((scene.tiles[2], scene.tiles[4]), (Tile::Obstacle, Tile::Ghost(Facing::Left)));
    assert_eq!(scene.frames.len(), 7);
    assert_eq!(
        (&scene.frames[0].covered[..], scene.frames[0].letter),
        (&[Spot { row: 0, column: 1 }][..], None)
    );
    assert_eq!((&scene.frames[6].covered, scene.frames[6].letter), (&scene.goal, Some('U')));
    assert_eq!(scene.watched[2], [false, false, false, false, false, true, true, true]);
}

#[test]
fn a_scene_without_a_route_shows_the_start_alone() {
    let scene = problem("log").scene(lines("4/B000/B01E/B00E/000E").as_bytes()).unwrap();
    assert_eq!((&*scene.answer, scene.frames.len(), scene.watched.len()), ("0", 1, 0));
    assert_eq!(scene.frames[0].covered, [0, 1, 2].map(|row| Spot { row, column: 0 }));
}

#[test]
fn a_scene_says_what_moves() {
    for (name, piece) in [("log", Piece::Log), ("haunted", Piece::Walker)] {
        let input = problem(name).sample(&Request::default()).unwrap().text;
        assert_eq!(problem(name).scene(input.as_bytes()).unwrap().piece, piece);
    }
}
