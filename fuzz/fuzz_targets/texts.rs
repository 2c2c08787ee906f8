//! The grader's own readers of text: encodings, outputs and sources.
//!
//! They are private to the grader, so their files are compiled in here.
#![no_main]
#![allow(dead_code, unused_imports, reason = "only parts of these modules are called")]

#[path = "../../grader/src/compare/mod.rs"]
mod compare;
#[path = "../../grader/src/build/java.rs"]
mod java;
#[path = "../../grader/src/build/syntax.rs"]
mod syntax;
#[path = "../../grader/src/text.rs"]
mod text;

use syntax::Syntax;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let tidied = countercase_solver::text::tidy(bytes).bytes;
    let source = text::decode(&tidied);
    assert!(!text::line(&source).contains(char::is_control));
    assert!(!text::shell_word(bytes).contains(char::is_control));
    java::outline(&source);
    for syntax in [Syntax::C, Syntax::Rust, Syntax::Python, Syntax::JavaScript] {
        syntax.import_candidates("main".as_ref(), &source);
    }
    let mut parts = bytes.splitn(3, |&byte| byte == b'|');
    let [flags, expected, actual] = [(); 3].map(|()| parts.next().unwrap_or_default());
    let flags: Vec<_> = text::decode(flags).split_whitespace().map(String::from).collect();
    let comparison = compare::Comparison::from_flags(&flags).unwrap_or_default();
    if let Some(mismatch) = comparison.mismatch(expected, actual) {
        compare::diff(&comparison, expected, actual, &mismatch)
            .iter()
            .for_each(|line| drop(line.visible()));
    }
});
