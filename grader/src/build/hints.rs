//! Advice for failures that have a well-known cause.

/// Names that C++17 added to `std` and that contestants like for their globals.
const NEW_IN_CPP17: [&str; 6] = ["visit", "data", "size", "empty", "byte", "any"];

pub(super) fn for_compiler(message: &str) -> Option<String> {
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
    } else if message.contains(": Permission denied")
        || message.contains("../") && message.contains("No such file")
    {
        Some("a build cannot read your other files; open one with --allow-read PATH".into())
    } else {
        None
    }
}

/// The name of a file, such as `input.txt`, that the source seems to take its input from.
pub(super) fn input_file_in(source: &str) -> Option<String> {
    let opens = |line: &&str| {
        !line.trim_start().starts_with(['/', '#'])
            && ["open", "File", "ifstream"].iter().any(|call| line.contains(call))
    };
    let is_input = |name: &&str| {
        name.len() < 40
            && (name.ends_with(".txt") && !name.contains("out")
                || name.ends_with(".in")
                || name.ends_with(".inp"))
    };
    source
        .lines()
        .filter(opens)
        .flat_map(|line| line.split(['"', '\'']))
        .find(is_input)
        .map(String::from)
}
