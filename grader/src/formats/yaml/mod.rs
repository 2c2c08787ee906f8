//! Reads YAML into a tree whose values know their place, so that every message can name it.

mod node;
mod parse;
mod rewrite;

pub(super) use self::node::Node;
pub(super) use self::parse::{parse_yaml, read_yaml, to_yaml};
pub(super) use self::rewrite::rewritten;
