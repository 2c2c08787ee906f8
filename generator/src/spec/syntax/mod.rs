//! Parses the text of a spec into a syntax tree.

pub(super) mod ast;
mod field;
mod formula;
mod lexer;
mod statement;

pub(super) use field::{MAX_PLACES, MAX_TOKEN_BYTES, RULES, both_rules};
pub(super) use statement::parse;
