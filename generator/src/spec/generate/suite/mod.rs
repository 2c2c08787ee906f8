//! The default suite. Users keep the hashes of its cases, so an edition never changes.

mod first;
mod naming;
mod second;

pub(in crate::spec) use first::first_edition;
pub(in crate::spec) use second::second_edition;
