//! Mistakes in comparisons, in the bounds of loops, and in the conditions of branches.

use tree_sitter::Node;

use super::mutant::{Form, MutantKind};
use super::site::Site;
use super::syntax::{Binary, Grammar, as_binary, as_call, as_range, condition_of, operands};

pub(super) fn mutate_operator(site: &mut Site<'_, '_>) {
    let Some(binary) = as_binary(site.node) else { return };
    match binary.operator.kind() {
        "<" => compare_by(site, binary, "<="),
        "<=" => compare_by(site, binary, "<"),
        ">" => compare_by(site, binary, ">="),
        ">=" => compare_by(site, binary, ">"),
        "==" => compare_by(site, binary, "!="),
        "!=" => compare_by(site, binary, "=="),
        "&&" => connect_by(site, binary, "||"),
        "||" => connect_by(site, binary, "&&"),
        "and" => connect_by(site, binary, "or"),
        "or" => connect_by(site, binary, "and"),
        _ => {}
    }
}

fn compare_by(site: &mut Site<'_, '_>, binary: Binary<'_>, operator: &str) {
    let is_bound = site
        .ancestors
        .iter()
        .rev()
        .take(2)
        .any(|&outer| site.source.is_loop(outer) && condition_of(outer) == Some(site.node));
    let [left, right] = [binary.left, binary.right].map(|it| site.source.text_of(it));
    let new = match binary.left.kind() {
        // Rust reads `as usize <` as the start of a generic type.
        "type_cast_expression" => format!("({left}) {operator} {right}"),
        _ => site.with(binary.operator, operator),
    };
    let kind = if is_bound { MutantKind::LoopBound } else { MutantKind::Comparison };
    if matches!(operator, "==" | "!=") {
        site.replace(kind, site.node, Form::Value, new);
    } else {
        site.replace_and_compare(kind, site.node, Form::Value, new);
    }
}

fn connect_by(site: &mut Site<'_, '_>, binary: Binary<'_>, operator: &str) {
    let [left, right] = [binary.left, binary.right].map(|it| site.source.text_of(it).to_owned());
    let other = site.grouped(&site.with(binary.operator, operator));
    site.replace(MutantKind::Comparison, site.node, Form::Condition, other);
    site.replace_and_compare(MutantKind::SpecialCase, site.node, Form::Condition, left);
    // The left part may be what makes the right one safe to evaluate. In a chain, that part has
    // mutants of its own.
    let is_chain =
        as_binary(binary.left).is_some_and(|it| it.operator.kind() == binary.operator.kind());
    if !is_chain {
        site.replace(MutantKind::SpecialCase, site.node, Form::Condition, right);
    }
}

/// For a branch, a loop or a range, however long its body.
pub(super) fn mutate_header(site: &mut Site<'_, '_>) {
    let node = site.node;
    match node.kind() {
        _ if site.source.is_counting_macro(node) => {
            let mut arguments = Vec::new();
            let mut rest = condition_of(node);
            while let Some(list) = rest.filter(|it| it.kind() == "comma_expression") {
                rest = list.child_by_field_name("right");
                arguments.extend(list.child_by_field_name("left"));
            }
            arguments.extend(rest);
            shift_bounds(site, arguments.get(1..).unwrap_or_default());
        }
        _ if site.source.is_loop_macro(node) => {}
        "if_statement"
        | "elif_clause"
        | "if_expression"
        | "conditional_expression"
        | "ternary_expression" => {
            drop_branch(site);
        }
        "for_statement" if site.grammar() != Grammar::Python => {
            let start = ["initializer", "init"].iter().find_map(|it| node.child_by_field_name(it));
            let first = start.and_then(|it| it.child_by_field_name("declarator").or(Some(it)));
            let value = first
                .and_then(|it| it.child_by_field_name("value").or(it.child_by_field_name("right")));
            let step = node.child_by_field_name("update").map(|it| site.source.text_of(it));
            match (value, step) {
                (Some(value), Some(step)) if step.contains("++") => shift(site, value, '+'),
                (Some(value), Some(step)) if step.contains("--") => shift(site, value, '-'),
                _ => {}
            }
            if let Some(test) =
                condition_of(node).and_then(as_binary).filter(|it| it.operator.kind() == "<")
            {
                shift(site, test.right, '-');
            }
        }
        "for_statement" | "for_in_clause" => {
            let call = node.child_by_field_name("right").and_then(as_call);
            if let Some(call) =
                call.filter(|it| matches!(site.source.text_of(it.name), "range" | "xrange"))
            {
                shift_bounds(site, &call.arguments[..call.arguments.len().min(2)]);
            }
        }
        "range_expression" => {
            as_range(node).inspect(|range| shift_bounds(site, &[range.left, range.right]));
        }
        _ => {}
    }
}

fn drop_branch(site: &mut Site<'_, '_>) {
    let condition = match (site.node.kind(), site.grammar()) {
        ("conditional_expression", Grammar::Python) => operands(site.node).get(1).copied(),
        _ => condition_of(site.node),
    };
    let Some(condition) = condition else { return };
    // Some declare what the branch uses, and some are for the compiler.
    if matches!(condition.kind(), "let_condition" | "let_chain" | "declaration")
        || site.text().starts_with("if constexpr")
        || site.source.text_of(condition).contains("__name__")
    {
        return;
    }
    let never = match site.grammar() {
        Grammar::C => "0",
        Grammar::Python => "False",
        Grammar::Cpp | Grammar::Java | Grammar::Rust => "false",
    };
    site.replace_and_compare(MutantKind::SpecialCase, condition, Form::Condition, never.into());
}

/// A loop's end, or its start and its end.
fn shift_bounds(site: &mut Site<'_, '_>, bounds: &[Node<'_>]) {
    let (start, end) = match *bounds {
        [end] => (None, end),
        [start, end, ..] => (Some(start), end),
        [] => return,
    };
    start.into_iter().for_each(|start| shift(site, start, '+'));
    shift(site, end, '-');
    shift(site, end, '+');
}

fn shift(site: &mut Site<'_, '_>, bound: Node<'_>, sign: char) {
    let text = site.source.text_of(bound);
    let new = match (text.parse::<i32>().map(i64::from), as_binary(bound)) {
        (Ok(number), _) => (if sign == '+' { number + 1 } else { number - 1 }).to_string(),
        (_, Some(sum))
            if site.source.text_of(sum.right) == "1"
                && sum.operator.kind() == if sign == '+' { "-" } else { "+" } =>
        {
            site.source.text_of(sum.left).into()
        }
        (_, Some(other)) if !matches!(other.operator.kind(), "+" | "-" | "*" | "/" | "//") => {
            format!("({text}) {sign} 1")
        }
        _ if bound.kind().contains("conditional") || bound.kind().contains("ternary") => {
            format!("({text}) {sign} 1")
        }
        _ if bound.kind().contains("splat") => return,
        _ => format!("{text} {sign} 1"),
    };
    site.replace(MutantKind::LoopBound, bound, Form::Value, new);
}
