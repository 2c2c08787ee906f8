//! Writes a spec out as a C++ program that validates an input as strictly as [`super::read`] does.
//!
//! The program is the files of `runtime/`, one function for the spec and one for each subtask. A
//! change to what `read` accepts needs the same change here; `tests/spec/standalone` compares them.

mod body;
mod formula;
mod function;
mod literal;
mod repeat;
mod table;
mod variables;

use self::literal::{list, string};
use super::model::{MAX_VALUES, Model};

/// It comes first, since it opens the file and includes the headers.
const ARITHMETIC: &str = include_str!("runtime/number.hpp");

/// Each uses only those before it.
const RUNTIME: [&str; 6] = [
    include_str!("runtime/format.hpp"),
    include_str!("runtime/reader.hpp"),
    include_str!("runtime/table.hpp"),
    include_str!("runtime/graph.hpp"),
    include_str!("runtime/rounds.hpp"),
    include_str!("runtime/run.hpp"),
];

/// A subtask's name, and the spec as compiled with its conditions.
pub(super) struct NamedModel<'a> {
    pub name: &'a str,
    pub model: &'a Model,
}

pub(super) fn source(model: &Model, subtasks: &[NamedModel]) -> String {
    let mut sections = vec![ARITHMETIC.to_owned()];
    sections.push(format!(
        "// No input holds more values. Each letter, row and round counts as one.\n\
         constexpr Int MAX_VALUES = {MAX_VALUES};\n"
    ));
    sections.extend(RUNTIME.map(str::to_owned));
    sections.push("// ---- The rules of the spec ----\n".to_owned());
    sections.push(function::definition("read_input", model));
    let mut entries = Vec::new();
    for (number, subtask) in (1..).zip(subtasks) {
        let name = format!("read_subtask_{number}");
        sections.push(function::definition(&name, subtask.model));
        entries.push(format!("Subtask{}", list([string(subtask.name), name])));
    }
    sections.push(format!(
        "int main(int argc, char **argv) {{\n    return run(argc, argv, read_input, {});\n}}\n",
        list(entries)
    ));
    sections.join("\n")
}
