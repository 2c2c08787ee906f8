//! `countercase`.

use std::ffi::OsString;
use std::process::ExitCode;

use countercase::Exit;

use super::implements;

// Not called, since it would take over this process's signals. The crate's doctest calls it.
const _: fn(Vec<OsString>) -> Exit = countercase::run;
const _: fn([&'static str; 2]) -> Exit = countercase::run;
const _: fn(std::env::Args) -> Exit = countercase::run;

#[test]
fn exits_are_the_documented_codes() {
    implements!(Exit: Copy + Ord);
    let codes: [(Exit, u8); 6] = [
        (Exit::Passed, 0),
        (Exit::Finding, 1),
        (Exit::Usage, 2),
        (Exit::JudgeFailed, 3),
        (Exit::Interrupted, 130),
        (Exit::ClosedPipe, 141),
    ];
    assert!(codes.is_sorted());
    for (exit, code) in codes {
        assert_eq!((exit as u8, ExitCode::from(exit)), (code, ExitCode::from(code)));
    }
}
