//! The list of built-in problems.

use crate::Builtin;
use crate::haunted::Haunted;
use crate::log::Log;
use crate::maps::Registered;

/// Every problem that ships with countercase.
pub fn builtins() -> &'static [&'static dyn Builtin] {
    static LOG: Registered<Log> = Registered::new();
    static HAUNTED: Registered<Haunted> = Registered::new();
    static ALL: [&dyn Builtin; 2] = [&LOG, &HAUNTED];
    &ALL
}
