//! Walks a source, and offers each node to the rules.

use std::collections::HashSet;

use tree_sitter::Node;

use super::declarations::{Declarations, is_declaration};
use super::mutant::Mutant;
use super::site::Site;
use super::syntax::{Grammar, Source, condition_of, declared_name, is_function, operands, words};
use super::{arithmetic, conditions, magnitudes, statements, swaps, widths};

/// The longest source that is mutated.
pub const MAX_MUTATED_BYTES: usize = 256 << 10;
/// Whatever is nested deeper is left alone.
const MAX_DEPTH: usize = 100;

/// In lower case. Code that mentions one does not decide the output.
const DEBUGGING_WORDS: [&str; 15] = [
    "cerr",
    "clog",
    "stderr",
    "eprintln",
    "eprint",
    "eprintf",
    "debug",
    "dbg",
    "assert",
    "static_assert",
    "debug_assert",
    "__name__",
    "setrecursionlimit",
    "stack_size",
    "__print",
];

/// Nothing in these is code that can be changed and stay valid.
const OPAQUE_KINDS: [&str; 12] = [
    "string",
    "string_literal",
    "comment",
    "case_pattern",
    "match_pattern",
    "switch_label",
    "enum_specifier",
    "enum_declaration",
    "attribute_item",
    "annotation",
    "decorator",
    "template_parameter_list",
];

/// The compiler evaluates what is in these.
const CONSTANT_KINDS: [&str; 8] = [
    "array_declarator",
    "template_argument_list",
    "optional_parameter_declaration",
    "const_item",
    "static_item",
    "array_type",
    "type_arguments",
    "preproc_def",
];

/// All the mutants of a source, in its order. None if it is longer than [`MAX_MUTATED_BYTES`].
pub fn mutants_of(text: &str, grammar: Grammar) -> Vec<Mutant> {
    if text.len() > MAX_MUTATED_BYTES {
        return Vec::new();
    }
    let Some(source) = Source::parse(text, grammar) else { return Vec::new() };
    let mut declarations = Declarations::new(&source);
    walk(&source, source.tree.root_node(), &mut Vec::new(), &mut |node, ancestors| {
        declarations.note(&source, node, ancestors)
    });
    let mut found = Vec::new();
    walk(&source, source.tree.root_node(), &mut Vec::new(), &mut |node, ancestors| {
        let is_run = is_run(&source, node, ancestors);
        let site = &mut Site {
            source: &source,
            declarations: &declarations,
            node,
            ancestors,
            is_run,
            found: &mut found,
        };
        apply_rules(site);
    });
    let mut seen = HashSet::new();
    found.retain(|mutant| seen.insert((mutant.span.clone(), mutant.replacement.clone())));
    found.sort_by_key(|mutant| mutant.span.start);
    found
}

fn apply_rules(site: &mut Site<'_, '_>) {
    if site.is_run {
        conditions::mutate_header(site);
    }
    if !site.is_short() {
        return;
    }
    magnitudes::mutate(site);
    widths::mutate_type(site);
    if site.is_run {
        conditions::mutate_operator(site);
        arithmetic::mutate(site);
        statements::mutate(site);
        swaps::mutate(site);
        widths::mutate_value(site);
    }
}

fn walk<'a>(
    source: &Source<'_>,
    node: Node<'a>,
    ancestors: &mut Vec<Node<'a>>,
    visit: &mut impl FnMut(Node<'a>, &[Node<'a>]),
) {
    if ancestors.len() > MAX_DEPTH
        || OPAQUE_KINDS.contains(&node.kind())
        || is_debugging(source, node)
    {
        return;
    }
    visit(node, ancestors);
    let is_directive = matches!(node.kind(), "preproc_if" | "preproc_elif");
    let skipped = if is_directive { node.child_by_field_name("condition") } else { None };
    ancestors.push(node);
    for child in operands(node).into_iter().filter(|&child| Some(child) != skipped) {
        walk(source, child, ancestors, visit);
    }
    ancestors.pop();
}

fn is_debugging(source: &Source<'_>, node: Node<'_>) -> bool {
    let mentions = |node: Node<'_>| {
        let text = source.text_of(node);
        text.contains("System.err")
            || words(text)
                .any(|word| DEBUGGING_WORDS.iter().any(|known| word.eq_ignore_ascii_case(known)))
    };
    match node.kind() {
        "assert_statement" | "static_assert_declaration" => true,
        // A long one may be a lambda or a block, with real code in it.
        "expression_statement" if !source.text_of(node).contains('{') => mentions(node),
        "preproc_ifdef" => {
            let is_local = |name| {
                words(source.text_of(name))
                    .all(|word| word.contains("LOCAL") || word.contains("DEBUG"))
            };
            source.text_of(node).starts_with("#ifdef")
                && node.child_by_field_name("alternative").is_none()
                && node.child_by_field_name("name").is_some_and(is_local)
        }
        "if_statement" | "if_expression" => {
            let is_flag = |it: Node<'_>| it.kind() == "identifier" && mentions(it);
            node.child_by_field_name("alternative").is_none()
                && condition_of(node).is_some_and(is_flag)
        }
        "comparison_operator" => mentions(node),
        _ => is_function(node) && declared_name(node).is_some_and(mentions),
    }
}

fn is_run(source: &Source<'_>, node: Node<'_>, ancestors: &[Node<'_>]) -> bool {
    let is_constant = |outer: Node<'_>, inner: Node<'_>| {
        let holds = |field| outer.child_by_field_name(field) == Some(inner);
        let starts_with =
            |wanted: &[&str]| words(source.text_of(outer)).take(3).any(|it| wanted.contains(&it));
        match outer.kind() {
            "case_statement" => holds("value"),
            "array_expression" => holds("length"),
            _ if is_function(outer) => starts_with(&["constexpr", "consteval"]),
            _ if is_declaration(outer) => starts_with(&["constexpr", "static"]),
            kind => CONSTANT_KINDS.contains(&kind),
        }
    };
    let inner = ancestors.iter().skip(1).copied().chain([node]);
    (source.grammar == Grammar::Python || ancestors.iter().any(|&it| is_function(it)))
        && !ancestors.iter().zip(inner).any(|(&outer, inner)| is_constant(outer, inner))
}
