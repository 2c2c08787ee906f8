//! What a source declares: which names hold 64 bits or fractions, and which belong together.

use std::collections::HashMap;
use std::ops::Range;

use tree_sitter::Node;

use super::syntax::{Grammar, Source, as_assignment, declared_name, is_function, operands, words};

const WIDE_WORDS: [&str; 7] = ["long", "Long", "int64_t", "uint64_t", "__int128", "i64", "u64"];
const FRACTION_WORDS: [&str; 3] = ["double", "Double", "f64"];

/// A type that has a smaller kin.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Width {
    Wide,
    Fraction,
}

/// A variable that was declared beside another, as `n` in `int n, m`.
struct Neighbour<'a> {
    name: &'a str,
    scope: Range<usize>,
}

#[derive(Default)]
pub(super) struct Declarations<'a> {
    aliases: HashMap<&'a str, Width>,
    /// By name alone, whatever the scope. An array counts as its elements.
    variables: HashMap<&'a str, Width>,
    neighbours: HashMap<&'a str, Vec<Neighbour<'a>>>,
    mentions: HashMap<&'a str, usize>,
}

/// A new name for a type, or a macro without parameters.
pub(super) struct Alias<'a> {
    pub(super) name: Node<'a>,
    pub(super) meaning: Node<'a>,
}

pub(super) fn as_alias(node: Node<'_>) -> Option<Alias<'_>> {
    let [name, meaning] = match node.kind() {
        "type_definition" => ["declarator", "type"],
        "alias_declaration" | "type_item" => ["name", "type"],
        "preproc_def" => ["name", "value"],
        _ => return None,
    };
    Some(Alias {
        name: node.child_by_field_name(name)?,
        meaning: node.child_by_field_name(meaning)?,
    })
}

pub(super) fn is_declaration(node: Node<'_>) -> bool {
    matches!(
        node.kind(),
        "declaration" | "field_declaration" | "local_variable_declaration" | "let_declaration"
    )
}

fn is_parameter(node: Node<'_>) -> bool {
    matches!(node.kind(), "parameter_declaration" | "formal_parameter" | "parameter")
}

pub(super) fn declarators(node: Node<'_>) -> Vec<Node<'_>> {
    let listed: Vec<_> = node.children_by_field_name("declarator", &mut node.walk()).collect();
    if listed.is_empty() { vec![node] } else { listed }
}

impl<'a> Declarations<'a> {
    pub(super) fn new(source: &Source<'a>) -> Self {
        let mut all = Self::default();
        words(source.text).for_each(|word| *all.mentions.entry(word).or_default() += 1);
        all
    }

    /// Takes in one node. They must come in the order of the source.
    pub(super) fn note(&mut self, source: &Source<'a>, node: Node<'_>, ancestors: &[Node<'_>]) {
        if let Some(Alias { name, meaning }) = as_alias(node) {
            let width = self.width_of_type(source.text_of(meaning));
            self.aliases.extend(width.map(|width| (source.text_of(name), width)));
        } else if is_declaration(node) || is_parameter(node) {
            // Rust often has the type only in the value.
            let typed = node.child_by_field_name("type").or(node.child_by_field_name("value"));
            let width = typed.and_then(|typed| self.width_of_type(source.text_of(typed)));
            for name in declarators(node).into_iter().filter_map(declared_name) {
                self.variables.extend(width.map(|width| (source.text_of(name), width)));
            }
        }
        self.note_neighbours(source, node, ancestors);
    }

    fn note_neighbours(&mut self, source: &Source<'a>, node: Node<'_>, ancestors: &[Node<'_>]) {
        let mut outer = ancestors.iter().rev();
        let (names, scope) = match (node.kind(), as_assignment(node)) {
            ("parameter_list" | "formal_parameters" | "parameters", _) => {
                let same_type = |pair: &[Node<'_>]| {
                    let [a, b] = [0, 1].map(|at| {
                        pair[at].child_by_field_name("type").map(|it| source.text_of(it))
                    });
                    a == b
                };
                let parameters = operands(node);
                let is_uniform =
                    source.grammar != Grammar::Python && parameters.windows(2).all(same_type);
                (
                    if is_uniform { parameters } else { Vec::new() },
                    outer.find(|&&it| is_function(it)),
                )
            }
            ("let_declaration", _) => match node.child_by_field_name("pattern") {
                Some(pattern) if pattern.kind() == "tuple_pattern" => {
                    (operands(pattern), outer.next())
                }
                _ => return,
            },
            (_, Some(assignment)) if assignment.left.kind() == "pattern_list" => (
                operands(assignment.left),
                outer.find(|it| matches!(it.kind(), "block" | "module")),
            ),
            _ if is_declaration(node) => (declarators(node), outer.next()),
            _ => return,
        };
        let is_scalar = |it: &Node<'_>| {
            !source
                .text_of(*it)
                .split('=')
                .next()
                .unwrap_or_default()
                .contains(['[', '(', '*', '<'])
        };
        let names = names.into_iter().filter(is_scalar).filter_map(declared_name);
        let names: Vec<_> = names.map(|name| source.text_of(name)).collect();
        let Some(scope) = scope.map(|scope| node.end_byte()..scope.end_byte()) else { return };
        for &[first, second] in names.as_chunks().0 {
            for (own, name) in [(first, second), (second, first)] {
                self.neighbours
                    .entry(own)
                    .or_default()
                    .push(Neighbour { name, scope: scope.clone() });
            }
        }
    }

    /// The variable that is easily written for the one called `name` at `offset`.
    pub(super) fn neighbour(&self, name: &str, offset: usize) -> Option<&'a str> {
        let found = self.neighbours.get(name)?.iter().rfind(|it| it.scope.contains(&offset));
        Some(found?.name)
    }

    pub(super) fn width_of_type(&self, text: &str) -> Option<Width> {
        let width =
            |word: &str| match word.trim_start_matches(|c: char| c.is_ascii_digit() || c == '_') {
                suffix if FRACTION_WORDS.contains(&suffix) => Some(Width::Fraction),
                suffix if WIDE_WORDS.contains(&suffix) || WIDE_WORDS.contains(&word) => {
                    Some(Width::Wide)
                }
                _ => self.aliases.get(word).copied(),
            };
        words(text).filter_map(width).max()
    }

    /// Goes by the variables that an expression names outside its indices.
    pub(super) fn width_of_value(&self, text: &str) -> Option<Width> {
        let mut depth = 0;
        let outside = text.split(|character| {
            depth += i32::from(character == '[') - i32::from(character == ']');
            depth > 0
        });
        outside.flat_map(words).filter_map(|word| self.variables.get(word).copied()).max()
    }

    /// The 32-bit type, which `int` is not after `#define int long long`.
    pub(super) fn narrow_type(&self) -> &'static str {
        if self.aliases.contains_key("int") { "signed" } else { "int" }
    }

    /// Whether the name occurs beyond its declaration.
    pub(super) fn is_used(&self, name: &str) -> bool {
        self.mentions.get(name).is_some_and(|&count| count > 1)
    }
}
