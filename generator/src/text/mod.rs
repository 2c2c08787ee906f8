//! Shrinks and changes an input whose format is unknown. Many results are invalid, and a validator
//! has to sort them out.

mod change;
mod counted;
mod lines;
mod shrink;

pub use change::change_text;
pub use shrink::shrink_text;
