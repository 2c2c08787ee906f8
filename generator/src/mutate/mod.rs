//! Mutants: copies of a right program, each with one mistake of the kind that contestants make.

mod arithmetic;
mod conditions;
mod declarations;
mod find;
mod magnitudes;
mod mutant;
mod schema;
mod site;
mod statements;
mod swaps;
mod syntax;
mod widths;

pub use self::find::{MAX_MUTATED_BYTES, mutants_of};
pub use self::mutant::{ChangedLines, Mutant, MutantKind};
pub use self::schema::{REACH_FILE, Reach, SELECTION_FILE, Schema, reach_in};
pub use self::syntax::Grammar;
