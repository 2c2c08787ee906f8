//! Looks up the built-in problems by name.

use countercase_generator::{Builtin, builtins};

pub(crate) fn find_builtin(name: &str) -> Option<&'static dyn Builtin> {
    builtins().iter().copied().find(|&builtin| names_of(builtin).contains(&name))
}

pub(crate) fn builtin_names() -> impl Iterator<Item = &'static str> {
    builtins().iter().flat_map(|&builtin| names_of(builtin))
}

fn names_of(builtin: &dyn Builtin) -> [&'static str; 2] {
    [builtin.facts().name, builtin.facts().alias]
}
