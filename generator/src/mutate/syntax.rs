//! Parses a source, and hides how the five grammars name the same constructs.

use std::collections::HashSet;

use tree_sitter::{Language, Node, Parser, Tree};

/// A language that can be mutated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grammar {
    /// C.
    C,
    /// C++.
    Cpp,
    /// Java.
    Java,
    /// Python 2 or 3.
    Python,
    /// Rust.
    Rust,
}

impl Grammar {
    pub(super) fn is_c(self) -> bool {
        matches!(self, Self::C | Self::Cpp)
    }

    fn language(self) -> Language {
        match self {
            Self::C => tree_sitter_c::LANGUAGE,
            Self::Cpp => tree_sitter_cpp::LANGUAGE,
            Self::Java => tree_sitter_java::LANGUAGE,
            Self::Python => tree_sitter_python::LANGUAGE,
            Self::Rust => tree_sitter_rust::LANGUAGE,
        }
        .into()
    }
}

pub(super) struct Source<'a> {
    pub(super) text: &'a str,
    pub(super) grammar: Grammar,
    pub(super) tree: Tree,
    /// The macros that stand for a loop with a counter, such as `rep(i, 0, n)`.
    counting_macros: HashSet<&'a str>,
}

/// An operator with its two operands.
#[derive(Clone, Copy)]
pub(super) struct Binary<'a> {
    pub(super) left: Node<'a>,
    pub(super) operator: Node<'a>,
    pub(super) right: Node<'a>,
}

pub(super) struct Call<'a> {
    /// The last part of the function's name.
    pub(super) name: Node<'a>,
    /// What a method is called on.
    pub(super) receiver: Option<Node<'a>>,
    pub(super) arguments: Vec<Node<'a>>,
}

impl<'a> Source<'a> {
    pub(super) fn parse(text: &'a str, grammar: Grammar) -> Option<Self> {
        let loops: Vec<_> =
            text.lines().filter_map(loop_macro).filter(|_| grammar.is_c()).collect();
        let mut parser = Parser::new();
        parser.set_language(&grammar.language()).ok()?;
        let tree = parser.parse(with_macros_as_ifs(text, &loops), None)?;
        let counting = loops.iter().filter(|it| it.counts).map(|it| it.name);
        Some(Self { text, grammar, tree, counting_macros: counting.collect() })
    }

    pub(super) fn text_of(&self, node: Node<'_>) -> &'a str {
        self.text.get(node.byte_range()).unwrap_or_default()
    }

    /// The text of `outer`, with `new` in place of the `inner` node.
    pub(super) fn text_with(&self, outer: Node<'_>, inner: Node<'_>, new: &str) -> String {
        let part = |from, to| self.text.get(from..to).unwrap_or_default();
        [
            part(outer.start_byte(), inner.start_byte()),
            new,
            part(inner.end_byte(), outer.end_byte()),
        ]
        .concat()
    }

    fn first_word(&self, node: Node<'_>) -> &'a str {
        self.text_of(node).split(|c| !is_word_character(c)).next().unwrap_or_default()
    }

    /// Whether it is a loop macro, which the parser was shown as an `if`.
    pub(super) fn is_loop_macro(&self, node: Node<'_>) -> bool {
        node.kind() == "if_statement" && self.first_word(node) != "if"
    }

    pub(super) fn is_counting_macro(&self, node: Node<'_>) -> bool {
        self.is_loop_macro(node) && self.counting_macros.contains(self.first_word(node))
    }

    pub(super) fn is_loop(&self, node: Node<'_>) -> bool {
        self.is_loop_macro(node)
            || matches!(
                node.kind(),
                "for_statement"
                    | "for_range_loop"
                    | "enhanced_for_statement"
                    | "while_statement"
                    | "do_statement"
                    | "for_expression"
                    | "while_expression"
                    | "loop_expression"
            )
    }

    /// Whether it can be evaluated once more without changing anything.
    pub(super) fn is_pure(&self, node: Node<'_>) -> bool {
        if let Some(call) = as_call(node) {
            let is_known = match self.text_of(call.name) {
                // With one argument, Python's may use up an iterator.
                "min" | "max" => call.arguments.len() > 1 || call.receiver.is_some(),
                name => PURE_FUNCTIONS.contains(&name),
            };
            return is_known
                && call.receiver.into_iter().chain(call.arguments).all(|it| self.is_pure(it));
        }
        // A shift may be a stream's input or output.
        let may_stream = as_binary(node).is_some_and(|it| {
            self.grammar == Grammar::Cpp
                && matches!(it.operator.kind(), "<<" | ">>")
                && words(self.text_of(it.left))
                    .any(|word| ["in", "out", "ss", "is"].iter().any(|end| word.ends_with(end)))
        });
        let is_plain = node.named_child_count() == 0
            || as_binary(node).is_some()
            || PURE_KINDS.contains(&node.kind());
        is_plain && !may_stream && operands(node).into_iter().all(|it| self.is_pure(it))
    }
}

const PURE_FUNCTIONS: [&str; 13] = [
    "size", "sz", "length", "len", "empty", "isEmpty", "is_empty", "abs", "back", "front", "top",
    "charAt", "ord",
];
const PURE_KINDS: [&str; 22] = [
    "parenthesized_expression",
    "unary_expression",
    "unary_operator",
    "not_operator",
    "comparison_operator",
    "subscript_expression",
    "subscript_argument_list",
    "subscript",
    "array_access",
    "index_expression",
    "field_expression",
    "field_access",
    "attribute",
    "cast_expression",
    "type_cast_expression",
    "type_descriptor",
    "sized_type_specifier",
    "qualified_identifier",
    "scoped_identifier",
    "char_literal",
    "string_literal",
    "string",
];

struct LoopMacro<'a> {
    name: &'a str,
    counts: bool,
}

fn loop_macro(line: &str) -> Option<LoopMacro<'_>> {
    let definition = line.trim().strip_prefix('#')?.trim_start().strip_prefix("define")?;
    let (name, rest) = definition.trim_start().split_once('(')?;
    let body = rest.split_once(')')?.1.trim_start();
    let is_loop = words(body).next() == Some("for") && body.ends_with(')');
    (is_loop && name.len() >= 2).then(|| LoopMacro { name, counts: body.contains(';') })
}

/// No grammar knows `rep(i, 0, n) { }`, but `if (i, 0, n) { }` has the same shape and length.
fn with_macros_as_ifs(text: &str, loops: &[LoopMacro<'_>]) -> String {
    let names: HashSet<_> = loops.iter().map(|it| it.name).collect();
    let mut shown = String::with_capacity(text.len());
    for piece in text.split_inclusive(|c| !is_word_character(c)) {
        let word = piece.trim_end_matches(|c| !is_word_character(c));
        if names.contains(word) {
            shown += &format!("{:<1$}{2}", "if", word.len(), &piece[word.len()..]);
        } else {
            shown += piece;
        }
    }
    shown
}

fn is_word_character(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}

pub(super) fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c| !is_word_character(c)).filter(|word| !word.is_empty())
}

/// Its named children, without comments.
pub(super) fn operands(node: Node<'_>) -> Vec<Node<'_>> {
    node.named_children(&mut node.walk()).filter(|child| !child.is_extra()).collect()
}

fn three_parts(node: Node<'_>) -> Option<Binary<'_>> {
    let parts: Vec<_> = node.children(&mut node.walk()).filter(|it| !it.is_extra()).collect();
    match parts[..] {
        [left, operator, right] => Some(Binary { left, operator, right }),
        _ => None,
    }
}

pub(super) fn as_binary(node: Node<'_>) -> Option<Binary<'_>> {
    match node.kind() {
        "binary_expression" | "binary_operator" | "boolean_operator" | "comparison_operator" => {
            three_parts(node)
        }
        _ => None,
    }
}

pub(super) fn as_assignment(node: Node<'_>) -> Option<Binary<'_>> {
    match node.kind() {
        "assignment_expression"
        | "compound_assignment_expr"
        | "assignment"
        | "augmented_assignment" => three_parts(node),
        _ => None,
    }
}

pub(super) fn as_range(node: Node<'_>) -> Option<Binary<'_>> {
    if node.kind() == "range_expression" { three_parts(node) } else { None }
}

pub(super) fn as_call(node: Node<'_>) -> Option<Call<'_>> {
    let (name, receiver) = match node.kind() {
        "method_invocation" => {
            (node.child_by_field_name("name")?, node.child_by_field_name("object"))
        }
        "call_expression" | "call" => {
            let function = node.child_by_field_name("function")?;
            let parts = operands(function);
            match function.kind() {
                "identifier" => (function, None),
                "qualified_identifier" | "scoped_identifier" => (*parts.last()?, None),
                "field_expression" | "attribute" => (*parts.last()?, parts.first().copied()),
                _ => return None,
            }
        }
        _ => return None,
    };
    let list = node.child_by_field_name("arguments")?;
    let arguments = if list.kind() == "generator_expression" { vec![list] } else { operands(list) };
    Some(Call { name, receiver, arguments })
}

/// The array and the index.
pub(super) fn as_subscript(node: Node<'_>) -> Option<[Node<'_>; 2]> {
    if !matches!(
        node.kind(),
        "subscript_expression" | "subscript" | "array_access" | "index_expression"
    ) {
        return None;
    }
    let [array, index] = operands(node).try_into().ok()?;
    if index.kind() == "subscript_argument_list" {
        return Some([array, *operands(index).first()?]);
    }
    Some([array, index])
}

/// What a branch or a loop tests, without its parentheses.
pub(super) fn condition_of(node: Node<'_>) -> Option<Node<'_>> {
    let condition = node.child_by_field_name("condition")?;
    match condition.kind() {
        "condition_clause" | "parenthesized_expression" => operands(condition).pop(),
        _ => Some(condition),
    }
}

pub(super) fn is_function(node: Node<'_>) -> bool {
    matches!(
        node.kind(),
        "function_definition" | "function_item" | "method_declaration" | "constructor_declaration"
    )
}

/// The identifier that a declarator, a parameter or a function introduces.
pub(super) fn declared_name(mut node: Node<'_>) -> Option<Node<'_>> {
    while !matches!(node.kind(), "identifier" | "field_identifier" | "type_identifier") {
        let inner =
            ["declarator", "name", "pattern"].iter().find_map(|it| node.child_by_field_name(it));
        node = match node.kind() {
            "reference_declarator" | "mut_pattern" => operands(node).pop()?,
            _ => inner?,
        };
    }
    Some(node)
}
