//! Mistakes in formulas: off by one, a dropped modulo, and the wrong function.

use tree_sitter::Node;

use super::magnitudes::value_of;
use super::mutant::{Form, MutantKind};
use super::site::Site;
use super::syntax::{Binary, Call, Grammar, as_assignment, as_binary, as_call};

/// A remainder by a smaller number is a digit or a parity, which nobody forgets.
const LEAST_MODULUS: f64 = 1000.0;

/// Functions that are easily taken for each other.
const TWINS: [(&str, &str, MutantKind); 8] = [
    ("min", "max", MutantKind::MinMax),
    ("fmin", "fmax", MutantKind::MinMax),
    ("chmin", "chmax", MutantKind::MinMax),
    ("min_element", "max_element", MutantKind::MinMax),
    ("lower_bound", "upper_bound", MutantKind::OffByOne),
    ("bisect_left", "bisect_right", MutantKind::OffByOne),
    ("floor", "ceil", MutantKind::OffByOne),
    ("floorKey", "lowerKey", MutantKind::OffByOne),
];

pub(super) fn mutate(site: &mut Site<'_, '_>) {
    if let Some(binary) = as_binary(site.node) {
        mutate_binary(site, binary);
    } else if let Some(call) = as_call(site.node) {
        mutate_call(site, &call);
    } else if is_first_value(site) {
        let other = match site.text() {
            "0" => "1",
            "1" | "-1" => "0",
            _ => return,
        };
        site.replace(MutantKind::OffByOne, site.node, Form::Value, other.into());
    }
}

/// Whether the node is all that a variable is set to.
fn is_first_value(site: &Site<'_, '_>) -> bool {
    site.parent().is_some_and(|parent| match (parent.kind(), as_assignment(parent)) {
        ("init_declarator" | "variable_declarator" | "let_declaration", _) => {
            parent.child_by_field_name("value") == Some(site.node)
        }
        (_, Some(assignment)) => assignment.operator.kind() == "=" && assignment.right == site.node,
        _ => false,
    })
}

pub(super) fn is_modulus(site: &Site<'_, '_>, node: Node<'_>) -> bool {
    value_of(site.source.text_of(node)).is_none_or(|value| value >= LEAST_MODULUS)
}

fn mutate_binary(site: &mut Site<'_, '_>, binary: Binary<'_>) {
    let [left, right] = [binary.left, binary.right].map(|it| site.source.text_of(it));
    let node = site.node;
    match binary.operator.kind() {
        "+" | "-" if right == "1" => {
            site.replace(MutantKind::OffByOne, node, Form::Value, left.into());
        }
        "+" if left == "1" => {
            site.replace(MutantKind::OffByOne, node, Form::Value, right.into());
        }
        // As in `(a - b + MOD) % MOD`.
        "+" if is_reduced_by(site, right) => {
            site.replace(MutantKind::Modulo, node, Form::Value, left.into());
        }
        // Python formats strings with it.
        "%" if binary.left.kind() != "string" && is_modulus(site, binary.right) => {
            site.replace_and_compare(MutantKind::Modulo, node, Form::Value, left.into());
        }
        "//" => {
            let through_float = format!("int({})", site.with(binary.operator, "/"));
            site.replace(MutantKind::Precision, node, Form::Value, through_float);
        }
        _ => {}
    }
}

fn is_reduced_by(site: &Site<'_, '_>, modulus: &str) -> bool {
    let outer = site.ancestors.iter().rev().nth(1).copied().and_then(as_binary);
    outer.is_some_and(|it| it.operator.kind() == "%" && site.source.text_of(it.right) == modulus)
}

fn mutate_call(site: &mut Site<'_, '_>, call: &Call<'_>) {
    let (name, node) = (site.source.text_of(call.name), site.node);
    let is_method = site.grammar() == Grammar::Rust;
    let inputs: Vec<_> =
        call.receiver.iter().filter(|_| is_method).chain(&call.arguments).collect();
    for (first, second, kind) in TWINS {
        if (name == first || name == second) && !inputs.is_empty() {
            let other = site.with(call.name, if name == first { second } else { first });
            let form = if site.parent().is_some_and(|it| it.kind() == "expression_statement")
                && site.grammar() == Grammar::Java
            {
                Form::Fixed
            } else {
                Form::Value
            };
            site.replace_and_compare(kind, node, form, other);
        }
    }
    let (kind, count) = match name {
        "min" | "max" => (MutantKind::MinMax, 2),
        "abs" | "fabs" | "llabs" => (MutantKind::Omission, 1),
        _ => return,
    };
    if inputs.len() != count
        || inputs.iter().any(|it| matches!(it.kind(), "keyword_argument" | "list_splat"))
    {
        return;
    }
    for &input in inputs {
        let text = site.source.text_of(input);
        let alone = if input.named_child_count() > 1 { site.grouped(text) } else { text.into() };
        site.replace_and_compare(kind, node, Form::Value, alone);
    }
}
