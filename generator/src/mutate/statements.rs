//! Statements that are forgotten: a reset, a reduction, or a step of the method.

use tree_sitter::Node;

use super::arithmetic::is_modulus;
use super::declarations::declarators;
use super::magnitudes::value_of;
use super::mutant::{Form, MutantKind};
use super::site::Site;
use super::syntax::{Binary, as_assignment, as_call, declared_name, operands};

const RESETS: [&str; 6] = ["clear", "memset", "fill", "fill_n", "assign", "reset"];
const STEPS: [&str; 12] = [
    "sort",
    "stable_sort",
    "sort_unstable",
    "sort_by",
    "sort_by_key",
    "reverse",
    "swap",
    "dedup",
    "erase",
    "remove",
    "discard",
    "pop_back",
];

pub(super) fn mutate(site: &mut Site<'_, '_>) {
    let inner = operands(site.node).first().copied();
    match (site.node.kind(), inner) {
        ("break_statement" | "continue_statement", _) => drop_jump(site),
        ("declaration", _) => keep_between_tests(site),
        // The last expression of a Rust block is its value.
        ("expression_statement", Some(inner)) if !site.text().ends_with('}') => {
            match inner.kind() {
                "break_expression" | "continue_expression" => drop_jump(site),
                _ => mutate_expression(site, inner),
            }
        }
        _ => {}
    }
}

fn mutate_expression(site: &mut Site<'_, '_>, inner: Node<'_>) {
    if let Some(assignment) = as_assignment(inner) {
        mutate_assignment(site, assignment);
    } else if let Some(call) = as_call(inner) {
        match site.source.text_of(call.name) {
            name if RESETS.contains(&name) => site.drop_statement(MutantKind::Reset),
            name if STEPS.contains(&name) => site.drop_statement(MutantKind::Omission),
            _ => {}
        }
    }
}

fn mutate_assignment(site: &mut Site<'_, '_>, assignment: Binary<'_>) {
    match assignment.operator.kind() {
        "=" if is_repeated(site) && is_blank(site.source.text_of(assignment.right)) => {
            site.drop_statement(MutantKind::Reset);
        }
        "%=" if is_modulus(site, assignment.right) => site.drop_statement(MutantKind::Modulo),
        "+=" | "|=" | "&=" if site.source.text_of(assignment.right) != "1" => {
            site.replace_statement(MutantKind::Omission, site.with(assignment.operator, "="));
        }
        _ => {}
    }
}

/// Whether it is what a variable starts out as.
fn is_blank(value: &str) -> bool {
    value_of(value.trim_start_matches('-')).is_some()
        || matches!(
            value,
            "false"
                | "true"
                | "False"
                | "True"
                | "[]"
                | "{}"
                | "set()"
                | "\"\""
                | "''"
                | "INF"
                | "inf"
        )
}

fn is_in_main(site: &Site<'_, '_>) -> bool {
    site.function().and_then(declared_name).is_none_or(|name| site.source.text_of(name) == "main")
}

fn is_repeated(site: &Site<'_, '_>) -> bool {
    !is_in_main(site) || site.ancestors.iter().any(|&outer| site.source.is_loop(outer))
}

/// Only one that a branch takes, since a `switch` needs its own.
fn drop_jump(site: &mut Site<'_, '_>) {
    let mut outer = site.ancestors.iter().rev().take(2);
    if outer.any(|&it| {
        matches!(it.kind(), "if_statement" | "if_expression") && !site.source.is_loop(it)
    }) {
        site.drop_statement(MutantKind::Omission);
    }
}

/// A counter of one test becomes a global that nothing resets.
fn keep_between_tests(site: &mut Site<'_, '_>) {
    let Some(&owner) = site.ancestors.iter().rev().nth(1) else { return };
    let header = site.source.text_of(owner).split('{').next().unwrap_or_default();
    let is_one_test = if site.source.is_loop(owner) {
        header.starts_with("while") && header.contains("--")
    } else {
        declared_name(owner).is_some_and(|name| site.source.text_of(name) == "solve")
    };
    let starts_blank = |declarator: &Node<'_>| {
        declarator.child_by_field_name("value").is_some_and(|it| is_blank(site.source.text_of(it)))
    };
    if is_one_test
        && !site.text().starts_with("const")
        && declarators(site.node).iter().all(starts_blank)
    {
        site.replace(MutantKind::Reset, site.node, Form::Fixed, format!("static {}", site.text()));
    }
}
