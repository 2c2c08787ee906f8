//! One variable written for another.

use super::mutant::{Form, MutantKind};
use super::site::Site;
use super::syntax::{as_assignment, as_binary, as_call, as_range, as_subscript, operands};

const TWIN_FIELDS: [[&str; 2]; 2] = [["first", "second"], ["x", "y"]];

pub(super) fn mutate(site: &mut Site<'_, '_>) {
    let node = site.node;
    if let Some([row, second]) = as_subscript(node)
        && let Some([_, first]) = as_subscript(row)
        && [first, second].iter().all(|index| index.kind() == "identifier")
        && is_operand(site)
    {
        let [first_name, second_name] = [first, second].map(|it| site.source.text_of(it));
        let rest = &site.with(second, first_name)[row.byte_range().len()..];
        let transposed = site.source.text_with(row, first, second_name) + rest;
        site.replace(MutantKind::Swap, node, Form::Value, transposed);
    }
    match node.kind() {
        "identifier" if is_operand(site) || is_position(site) => {
            if let Some(other) = site.declarations.neighbour(site.text(), node.start_byte()) {
                site.replace_and_compare(MutantKind::Swap, node, Form::Value, other.into());
            }
        }
        "field_expression" | "field_access" | "attribute" if is_operand(site) => {
            let Some(field) = operands(node).pop() else { return };
            let name = site.source.text_of(field);
            for twins in TWIN_FIELDS.iter().filter(|twins| twins.contains(&name)) {
                let other = site.with(field, twins[usize::from(name == twins[0])]);
                site.replace_and_compare(MutantKind::Swap, node, Form::Value, other);
            }
        }
        _ => {}
    }
}

/// Whether only its value is used, in a formula.
fn is_operand(site: &Site<'_, '_>) -> bool {
    let Some(parent) = site.parent() else { return false };
    match (as_binary(parent), as_assignment(parent)) {
        (Some(binary), _) => !matches!(binary.operator.kind(), "<<" | ">>" | "in" | "not in"),
        (_, Some(assignment)) => assignment.right == site.node && assignment.operator.kind() != "=",
        _ => false,
    }
}

/// Whether it is an index, or the bound of a loop.
fn is_position(site: &Site<'_, '_>) -> bool {
    let is_index = |outer| as_subscript(outer).is_some_and(|[_, index]| index == site.node);
    let is_range = |outer| {
        as_range(outer).is_some()
            || as_call(outer).is_some_and(|call| site.source.text_of(call.name) == "range")
    };
    let mut outer = site.ancestors.iter().rev().copied();
    let is_macro_bound =
        site.parent().is_some_and(|it| it.child_by_field_name("right") == Some(site.node))
            && outer
                .clone()
                .filter(|it| it.kind() != "comma_expression")
                .nth(1)
                .is_some_and(|it| site.source.is_counting_macro(it));
    is_macro_bound || outer.by_ref().take(2).any(|outer| is_index(outer) || is_range(outer))
}
