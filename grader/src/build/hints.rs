//! Advice for failures that have a well-known cause.

use super::syntax::Syntax;

/// Names that C++17 added to `std` and that contestants like for their globals.
const NEW_IN_CPP17: [&str; 6] = ["visit", "data", "size", "empty", "byte", "any"];

pub(super) const CONFINED_BUILD: &str =
    "a build cannot read your other files; open one with --allow-read PATH";

pub(super) fn for_compiler(syntax: Syntax, message: &str) -> Option<String> {
    match syntax {
        Syntax::C => for_c(message),
        Syntax::Rust if message.contains("Rust 2024") || message.contains("edition 2024") => {
            Some("this looks like Rust 2024; pass --lang rust2024".into())
        }
        _ => None,
    }
}

/// The files that a compiler's message may be missing, from the source's folder.
pub(super) fn files_missed(syntax: Syntax, message: &str) -> Vec<String> {
    const SIGNS: [&str; 5] =
        ["No such file", "Permission denied", "permission denied", "not found", "symbol:"];
    let lines = message.lines().filter(|line| SIGNS.iter().any(|sign| line.contains(sign)));
    let words = lines.flat_map(|line| line.split([' ', ':', '`', '\'', '"']));
    // Rust and Java name a module or a class, and not its file.
    let names = |word: &str| match syntax {
        Syntax::Rust => vec![word.to_owned(), format!("{word}.rs")],
        Syntax::Java => vec![format!("{word}.java")],
        _ => vec![word.to_owned()],
    };
    words.flat_map(names).collect()
}

fn for_c(message: &str) -> Option<String> {
    let message = message.replace(['‘', '’'], "'");
    let clashes = |name: &&&str| message.contains(&format!("reference to '{name}' is ambiguous"));
    if let Some(name) = NEW_IN_CPP17.iter().find(clashes) {
        Some(format!(
            "since C++17, `{name}` clashes with std::{name}; rename yours, or pass --lang cpp14"
        ))
    } else if ["C++20", "c++20", "'ranges'", "std::ranges"]
        .iter()
        .any(|sign| message.contains(sign))
    {
        Some("this looks like C++20; pass --lang cpp20".into())
    } else if message.contains("relocation truncated") {
        Some("the global arrays take more than 2 GiB".into())
    } else if message.contains("testlib.h: No such file") {
        Some("put testlib.h beside the source or in the problem's folder".into())
    } else {
        None
    }
}
