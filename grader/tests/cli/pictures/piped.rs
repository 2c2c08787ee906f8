//! `show` with its output in a pipe.

use std::fs::File;

use super::{assert_has, snake, with_maps};
use crate::support::Output;

const HAUNTED_WITHOUT_ROUTE: &str = "2 3\n1 1 1 3\n.#.\n0#.\n";

#[test]
fn a_map_is_drawn_with_its_route_and_each_moment() {
    let expected = "\
. SW# E
< └───┘
answer 6: 6 seconds with 2 waits
wait 2, down, right 2, up
0 start   1 wait    2 wait    3 down    4 right   5 right
. @ # E   * @ # E   . @ # E   . . # E   . . # E   * . # E
< . . .   ^ . . .   > * * *   v @ . .   < . @ .   ^ . . @
6 up
. . # @
> * * *
@ walker  S start  E goal  ── route  W wait  # wall  >v<^ ghost
* in sight
";
    assert_eq!(with_maps().run("show haunted houses/house.in").stdout, expected);
}

#[test]
fn a_failure_is_drawn_under_its_input() {
    let dir = with_maps();
    dir.script("wrong.sh", "echo 777");
    let graded = dir.run("grade log wrong.sh --cases maps");
    assert_has(&graded.stdout, &["route    S . . # #", "9 moves with 1 turn", "T turn  # tree"]);
}

#[test]
fn a_map_with_no_route_shows_a_whole_turn_of_the_ghosts() {
    let dir = with_maps();
    dir.write("shut.in", HAUNTED_WITHOUT_ROUTE.replace('\n', "\r\n"));
    let input = File::open(dir.path("shut.in")).unwrap();
    let shown = Output::of(dir.command("show haunted -").stdin(input));
    assert_eq!(shown.code, Some(0), "{}", shown.stderr);
    assert_has(&shown.stdout, &["answer GG: there is no route", "time 3", "* in sight"]);
}

#[test]
fn moments_are_printed_one_after_another() {
    let dir = with_maps();
    let moment = dir.run("show haunted houses/house.in --at 2").stdout;
    assert!(
        moment.starts_with(". @ # E\n> * * *\nsecond 2 of 6: wait, at row 1, column 2\n"),
        "{moment}"
    );
    let played = dir.run("show haunted houses/house.in --play").stdout;
    assert!(played.contains(&moment) && !played.contains('\x1b'), "{played}");
    assert_eq!(played.matches(" of 6: ").count(), 7);
}

#[test]
fn what_cannot_be_shown_is_refused_with_a_reason() {
    let dir = with_maps();
    dir.write("snake.in", snake());
    for (line, reason) in [
        ("show log maps/log.in --at 10", "give 0 to 9"),
        ("show log houses/house.in", "houses/house.in: "),
        ("show maps maps/log.in", "has no pictures"),
        ("show haunted snake.in --step", "need a terminal"),
        ("show log maps/log.in --play --speed NaN", "moves a second"),
        ("show log maps/log.in --step --svg map.svg", "cannot be used with"),
    ] {
        let refused = dir.run(line);
        assert_eq!((refused.code, &*refused.stdout), (Some(2), ""), "{line}");
        assert_has(&refused.stderr, &[reason]);
    }
}
