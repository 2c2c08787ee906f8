//! `countercase-generator`.

use std::error::Error;
use std::fmt::Display;
use std::hash::Hash;
use std::time::Duration;

use countercase_generator::{
    BoundsReached, Builtin, Facing, Facts, Family, Found, Frame, InputError, Inputs, Judge,
    Mistake, NamedInput, Objective, PackageFile, Place, Probe, Request, RequestError, Sampled,
    Scene, SearchRequest, Seed, Spec, SpecError, Spot, Tile, builtins, shrink_text,
};

use super::implements;

const HAUNTED: &[u8] = b"2 4\n1 2 1 4\n..#.\n2...\n";

/// Fails every input with a 7 in it.
struct Sevens;

impl Judge for Sevens {
    fn first_failing(&mut self, candidates: &[String]) -> Probe {
        candidates.iter().position(|text| text.contains('7')).map_or(Probe::AllPass, Probe::Fails)
    }
}

/// Implements both traits as a third problem would, so a new required method breaks the build.
struct Wrapper(&'static dyn Builtin);

impl Inputs for Wrapper {
    fn families(&self) -> Vec<Family> {
        self.0.families()
    }
    fn largest_size(&self) -> u64 {
        self.0.largest_size()
    }
    fn byte_limit(&self) -> u64 {
        self.0.byte_limit()
    }
    fn sample(&self, request: &Request) -> Result<Sampled, RequestError> {
        self.0.sample(request)
    }
    fn stress_input(&self, seed: Seed, index: u64, size_cap: u64) -> Result<Sampled, RequestError> {
        self.0.stress_input(seed, index, size_cap)
    }
    fn neighbour(&self, input: &str, seed: Seed) -> Option<String> {
        self.0.neighbour(input, seed)
    }
    fn suite(&self, seed: Seed) -> Result<Vec<NamedInput>, RequestError> {
        self.0.suite(seed)
    }
    fn validate(&self, input: &[u8]) -> Result<(), InputError> {
        self.0.validate(input)
    }
    fn normalise(&self, input: &[u8]) -> Result<String, InputError> {
        self.0.normalise(input)
    }
    fn shrink(&self, input: &str, seed: Seed, judge: &mut dyn Judge) -> String {
        self.0.shrink(input, seed, judge)
    }
}

impl Builtin for Wrapper {
    fn facts(&self) -> &'static Facts {
        self.0.facts()
    }
    fn solve(&self, input: &[u8]) -> Result<String, InputError> {
        self.0.solve(input)
    }
    fn scene(&self, input: &[u8]) -> Result<Scene, InputError> {
        self.0.scene(input)
    }
    fn mistakes(&self) -> &[Mistake] {
        self.0.mistakes()
    }
    fn solve_mistaken(&self, index: usize, input: &[u8]) -> Result<Option<String>, InputError> {
        self.0.solve_mistaken(index, input)
    }
    fn objectives(&self) -> Vec<Objective> {
        self.0.objectives()
    }
    fn search(&self, request: &SearchRequest) -> Result<Found, RequestError> {
        self.0.search(request)
    }
    fn package_files(&self) -> &'static [PackageFile] {
        self.0.package_files()
    }
}

fn haunted() -> Wrapper {
    let all: &'static [&'static dyn Builtin] = builtins();
    Wrapper(all[1])
}

#[test]
fn seeds() {
    implements!(Seed: Copy + Default + Eq + Hash + Display);
    let (named, nth): (Seed, Seed) = (Seed(1_u64).named("a"), Seed(1).nth(2_u64));
    assert!(named != nth && named.to_string() == named.0.to_string());
}

#[test]
fn what_a_builtin_problem_says_of_itself() {
    implements!(Facts, PackageFile: Sized);
    implements!(Family, Mistake, Objective: Clone);
    let problem = haunted();
    let &Facts { name, alias, title, time_limit, memory_mib, .. } = problem.facts();
    let names: [&'static str; 3] = [name, alias, title];
    assert_eq!(names[..2], ["haunted", "30894"]);
    assert_eq!((time_limit, memory_mib), (Duration::from_secs(2), 512_u64));
    let Mistake { name, about, .. } = problem.mistakes()[0].clone();
    let mistake: [String; 2] = [name, about];
    let (family, objective) = (problem.families().remove(0), problem.objectives().remove(0));
    let file = &problem.package_files()[0];
    let texts: [&'static str; 6] =
        [family.name, family.about, objective.name, objective.about, file.path, file.text];
    assert!(!texts.contains(&"") && !mistake.contains(&String::new()));
}

#[test]
fn scenes() {
    implements!(Spot: Copy + Eq + Hash);
    implements!(Facing, Tile: Copy + Eq);
    implements!(Frame: Clone + Eq);
    implements!(Scene: Clone);
    let Scene { rows, columns, tiles, goal, frames, watched, answer, .. } =
        haunted().scene(HAUNTED).unwrap();
    let (tiles, goal, frames): (Vec<Tile>, Vec<Spot>, Vec<Frame>) = (tiles, goal, frames);
    let (watched, answer): (Vec<Vec<bool>>, String) = (watched, answer);
    assert_eq!((rows, columns, watched.len(), answer.trim()), (2_usize, 4_usize, 4, "6"));
    assert_eq!(tiles[2..5], [Tile::Obstacle, Tile::Empty, Tile::Ghost(Facing::Left)]);
    let (Facing::Right | Facing::Down | Facing::Left | Facing::Up) = Facing::Left;
    assert_eq!(goal, [Spot { row: 0_usize, column: 3_usize }]);
    let Frame { covered, letter, .. } = frames[6].clone();
    let last: (Vec<Spot>, Option<char>) = (covered, letter);
    assert_eq!(last, (goal, Some('U')));
}

#[test]
fn requests() {
    implements!(Request, SearchRequest: Clone + Default);
    implements!(Sampled, Found: Clone);
    implements!(RequestError: Clone + Eq + Error);
    let problem = haunted();
    let mut request = Request::default();
    (request.seed, request.family) = (Seed(1), Some(String::from("maze")));
    (request.size, request.density) = (Some(7_u64), Some(0.5_f64));
    let Sampled { text, family, size, .. } = problem.sample(&request).unwrap();
    let (text, family, size): (String, &'static str, u64) = (text, family, size);
    assert_eq!((family, size), ("maze", 7));

    let mut search = SearchRequest::default();
    (search.objective, search.seed) = (String::from("longest"), Seed(1));
    (search.steps, search.size, search.start) = (Some(20_u64), Some(7_u64), Some(text));
    let Found { text, score, .. } = problem.search(&search).unwrap();
    let (text, score): (String, u64) = (text, score);
    assert_eq!(problem.solve(text.as_bytes()).unwrap().trim(), score.to_string());
}

#[test]
fn specs() {
    implements!(Spec: Inputs);
    implements!(BoundsReached: Clone + Default);
    implements!(SpecError: Clone + Eq + Error);
    implements!(NamedInput: Clone);
    let parse: fn(&[u8]) -> Result<Spec, SpecError> = Spec::parse;
    let SpecError { place, cause, hint, .. } =
        parse(b"count in 1..5\na[cuont] in 1..9\n").unwrap_err();
    // The two crates' `Place` and `InputError` are the same types.
    let (place, cause, hint): (countercase_solver::Place, String, Option<String>) =
        (place, cause, hint);
    assert!(place == Place { line: 2, column: 3 } && cause.contains("cuont") && hint.is_some());

    let spec = parse(b"n in 1..9\n").unwrap();
    let reached: Result<BoundsReached, countercase_solver::InputError> =
        spec.bounds_reached(b"1\n");
    let mut all = BoundsReached::default();
    let merge: fn(&mut BoundsReached, &BoundsReached) = BoundsReached::merge;
    merge(&mut all, &reached.unwrap());
    let unreached: Vec<String> = spec.unreached(&all);
    assert_eq!(unreached, ["line 1: no case has n at its upper bound, 9"]);
    let NamedInput { name, text, .. } = spec.suite(Seed(0)).unwrap().remove(0);
    let [name, text]: [String; 2] = [name, text];
    assert!(name.contains('/') && spec.validate(text.as_bytes()).is_ok());
}

#[test]
fn shrinking() {
    implements!(Probe: Copy + Eq);
    let shrink: fn(&str, &mut dyn Judge) -> String = shrink_text;
    assert_eq!(shrink("1\n7\n3\n", &mut Sevens).trim(), "7");
    let index: Option<usize> = match Sevens.first_failing(&["7".into()]) {
        Probe::Fails(index) => Some(index),
        Probe::AllPass | Probe::Stop => None,
    };
    assert_eq!(index, Some(0));
}
