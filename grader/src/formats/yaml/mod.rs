//! Reads YAML into a tree whose values know their place, so that every message can name it.

mod node;
mod parse;

pub(super) use self::node::Node;
pub(super) use self::parse::{parse_yaml, read_yaml, to_yaml};
