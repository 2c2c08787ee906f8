//! Types that are too small: 32 bits for 64, and `float` for `double`.

use tree_sitter::Node;

use super::declarations::{Alias, Width, as_alias, declarators, is_declaration};
use super::mutant::{Form, MutantKind};
use super::site::Site;
use super::syntax::{Grammar, as_assignment, as_binary, declared_name, operands, words};

fn kind_of(width: Width) -> MutantKind {
    match width {
        Width::Wide => MutantKind::Overflow,
        Width::Fraction => MutantKind::Precision,
    }
}

fn smaller_type(site: &Site<'_, '_>, width: Width) -> &'static str {
    match (width, site.grammar()) {
        (Width::Wide, Grammar::Rust) => "i32",
        (Width::Fraction, Grammar::Rust) => "f32",
        (Width::Wide, _) => site.declarations.narrow_type(),
        (Width::Fraction, _) => "float",
    }
}

/// In an alias or a declaration.
pub(super) fn mutate_type(site: &mut Site<'_, '_>) {
    let node = site.node;
    let is_counter = site.parent().is_some_and(|parent| site.source.is_loop(parent));
    let is_constant =
        words(site.text()).any(|word| matches!(word, "const" | "constexpr" | "final"));
    let (name, written) = match as_alias(node) {
        Some(Alias { name, meaning }) => (Some(name), Some(meaning)),
        // Rust and Java convert nothing by themselves, so few such mutants would compile.
        None if is_declaration(node) && site.grammar().is_c() && !is_counter && !is_constant => (
            declarators(node).first().copied().and_then(declared_name),
            node.child_by_field_name("type"),
        ),
        None => return,
    };
    let Some(written) = written.and_then(|it| wide_part(site, it)) else { return };
    if let Some(width) = site.declarations.width_of_type(site.source.text_of(written))
        && name.is_some_and(|name| site.declarations.is_used(site.source.text_of(name)))
    {
        site.replace(kind_of(width), written, Form::Fixed, smaller_type(site, width).into());
    }
}

/// The number type in a type, such as that of a vector's elements.
fn wide_part<'a>(site: &Site<'_, '_>, node: Node<'a>) -> Option<Node<'a>> {
    let text = site.source.text_of(node).trim();
    site.declarations.width_of_type(text)?;
    if text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_' || c == ' ') {
        return Some(node);
    }
    operands(node).into_iter().find_map(|inner| wide_part(site, inner))
}

/// A result is cut to what the smaller type would have held.
pub(super) fn mutate_value(site: &mut Site<'_, '_>) {
    if site.grammar() == Grammar::Python {
        return;
    }
    let node = site.node;
    if let Some(binary) =
        as_binary(node).filter(|it| matches!(it.operator.kind(), "+" | "*" | "/" | "<<"))
    {
        let operator = binary.operator.kind();
        if site.parent().and_then(as_binary).is_some_and(|outer| outer.operator.kind() == operator)
        {
            return;
        }
        if matches!(operator, "*" | "<<")
            && site.grammar() != Grammar::Rust
            && let Some(narrow) = without_widening(site, node)
        {
            site.replace(MutantKind::Overflow, node, Form::Value, narrow);
            return;
        }
        let is_step = site.source.text_of(binary.right) == "1";
        match (site.declarations.width_of_value(site.text()), operator) {
            (None, _) | (_, "<<") | (Some(Width::Wide), "/") => {}
            _ if is_step || site.text().contains('"') => {}
            (Some(width), _) => {
                let narrow = narrowed(site, site.text(), width);
                site.replace_and_compare(kind_of(width), node, Form::Value, narrow);
            }
        }
    } else if node.kind() == "expression_statement" {
        narrow_accumulator(site);
    }
}

fn narrow_accumulator(site: &mut Site<'_, '_>) {
    let Some(&inner) = operands(site.node).first() else { return };
    let Some(assignment) =
        as_assignment(inner).filter(|it| matches!(it.operator.kind(), "+=" | "*="))
    else {
        return;
    };
    let [target, value] = [assignment.left, assignment.right].map(|it| site.source.text_of(it));
    let Some(width) = site.declarations.width_of_value(target) else { return };
    if !site.source.is_pure(assignment.left) {
        return;
    }
    let value =
        if assignment.right.named_child_count() > 1 { &format!("({value})") } else { value };
    let result = format!("{target} {} {value}", &assignment.operator.kind()[..1]);
    let narrow = narrowed(site, &result, width);
    let is_pure = site.source.is_pure(assignment.right);
    if let Some(mutant) =
        site.replace_statement(kind_of(width), site.with(inner, &format!("{target} = {narrow}")))
    {
        mutant.differs = is_pure.then(|| format!("{narrow} != {result}"));
    }
}

fn narrowed(site: &Site<'_, '_>, value: &str, width: Width) -> String {
    let small = smaller_type(site, width);
    match (site.grammar(), width) {
        (Grammar::Rust, Width::Fraction) => format!("(({value}) as {small} as f64)"),
        (Grammar::Rust, Width::Wide) if site.source.text.contains("i64") => {
            format!("(({value}) as {small} as i64)")
        }
        (Grammar::Rust, Width::Wide) => format!("(({value}) as u32 as u64)"),
        // It gets its type back, or it would narrow the formula around it too.
        (Grammar::Java, Width::Wide) if is_inner(site) => format!("(long)({small})({value})"),
        (_, Width::Wide) if is_inner(site) => format!("(long long)({small})({value})"),
        (_, Width::Fraction) if is_inner(site) => format!("(double)({small})({value})"),
        _ => format!("({small})({value})"),
    }
}

/// Whether the node is an expression whose type may matter to what is around it.
fn is_inner(site: &Site<'_, '_>) -> bool {
    let is_whole = |parent: Node<'_>| {
        as_assignment(parent).is_some_and(|it| it.operator.kind() == "=")
            || matches!(
                parent.kind(),
                "init_declarator" | "variable_declarator" | "return_statement"
            )
    };
    site.node.kind() != "expression_statement" && !site.parent().is_some_and(is_whole)
}

/// The product without the `1LL` or the cast that it starts with.
fn without_widening(site: &Site<'_, '_>, product: Node<'_>) -> Option<String> {
    let mut first = product;
    while let Some(binary) = as_binary(first) {
        first = binary.left;
    }
    let text = site.source.text_of(first);
    if first.kind() == "cast_expression" {
        let cast = site.source.text_of(first.child_by_field_name("type")?);
        let value = site.source.text_of(first.child_by_field_name("value")?);
        return (site.declarations.width_of_type(cast) == Some(Width::Wide))
            .then(|| site.with(first, value));
    }
    let digits = text.strip_suffix(['l', 'L'])?.trim_end_matches(['l', 'L', 'u', 'U']);
    digits.parse::<i32>().ok().map(|_| site.with(first, digits))
}
