//! The grader's own readers of text: encodings, outputs and sources.
//!
//! They are private to the grader, so their files are compiled in here, in folders of the same names.
#![no_main]
#![allow(dead_code, unused_imports, reason = "only parts of these modules are called")]

#[path = "../../grader/src/util"]
mod util {
    mod alias;
    pub(crate) mod error;
    mod exit;
    mod snippet;
    pub(crate) mod text;

    pub(crate) use self::error::{Error, Position, Result, refuse};
}

#[path = "../../grader/src/model"]
mod model {
    mod comparison;
    #[path = "report/diff.rs"]
    mod diff;

    pub(crate) use self::comparison::Comparison;
    pub(crate) use self::diff::{Change, DiffLine};
}

#[path = "../../grader/src/judge/compare.rs"]
mod compare;
#[path = "../../grader/src/judge/diff.rs"]
mod diff;
#[path = "../../grader/src/build/java.rs"]
mod java;
#[path = "../../grader/src/build/mentions.rs"]
mod mentions;

use model::Comparison;
use util::text;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let tidied = countercase_solver::text::tidy(bytes).bytes;
    let source = text::decode(&tidied);
    assert!(!text::line(&source).contains(char::is_control));
    assert!(!text::shell_word(bytes).contains(char::is_control));
    java::classes_in(&source, "Main");
    mentions::included_header(&source);
    mentions::words_in_imports(&source);
    assert!(mentions::quoted_strings(&source).all(|quoted| !quoted.contains('\n')));
    let position = util::Position::of_offset(source.as_bytes(), source.len() / 2);
    drop(util::Error::usage("").pointing_at(position, &source).to_string());
    let mut parts = bytes.splitn(2, |&byte| byte == b'|');
    let [expected, actual] = [(); 2].map(|()| parts.next().unwrap_or_default());
    let lenient = Comparison { ignore_case: true, ..Comparison::default() }.with_tolerance(1e-6);
    for comparison in [Comparison::EXACT, Comparison::default(), lenient] {
        if let Some(mismatch) = compare::first_mismatch(&comparison, expected, actual) {
            for line in diff::short_diff(&comparison, expected, actual, &mismatch) {
                line.visible();
            }
        }
    }
});
