//! Constants that are too small: the size of an array, and a stand-in for infinity.

use tree_sitter::Node;

use super::mutant::{Form, MutantKind};
use super::site::Site;
use super::syntax::{Grammar, as_assignment, as_binary, declared_name, words};

const LEAST_CAPACITY: f64 = 50.0;
const LEAST_INFINITY: f64 = 1e8;
const MODULI: [f64; 3] = [998_244_353.0, 1_000_000_007.0, 1_000_000_009.0];
const MAXIMA_OF_32_BITS: [&str; 5] =
    ["INT_MAX", "Integer.MAX_VALUE", "i32::MAX", "u32::MAX", "numeric_limits<int>::max"];
const MAXIMA_OF_64_BITS: [&str; 8] = [
    "LLONG_MAX",
    "LONG_MAX",
    "Long.MAX_VALUE",
    "i64::MAX",
    "u64::MAX",
    "sys.maxsize",
    "math.inf",
    "floatinf",
];

/// The value of a constant formula, near enough to tell what it is for.
pub(super) fn value_of(text: &str) -> Option<f64> {
    if text.len() > 60 {
        return None;
    }
    let mut bare: String =
        text.chars().filter(|c| !c.is_whitespace() && !"()'\"".contains(*c)).collect();
    bare = bare.replace("std::", "").replace("e+", "e").replace("**", "^");
    if MAXIMA_OF_32_BITS.contains(&&*bare) {
        return Some(2e9);
    }
    if MAXIMA_OF_64_BITS.contains(&&*bare) {
        return Some(9e18);
    }
    let cast = ["longlong", "long", "int", "ll"].iter().find_map(|cast| bare.strip_prefix(cast));
    let terms = cast.filter(|_| text.contains('(')).unwrap_or(&bare).split('+');
    terms.map(|term| term.split('*').map(power).product::<Option<f64>>()).sum()
}

fn power(text: &str) -> Option<f64> {
    match (text.split_once("<<"), text.split_once('^')) {
        (Some((base, shift)), _) => Some(literal(base)? * literal(shift)?.exp2()),
        (_, Some((base, exponent))) => Some(literal(base)?.powf(literal(exponent)?)),
        _ => literal(text),
    }
}

fn literal(text: &str) -> Option<f64> {
    let digits = text.replace('_', "").to_ascii_lowercase();
    let digits = digits
        .split(['l', 'u', 'i'])
        .next()
        .filter(|it| it.starts_with(|c: char| c.is_ascii_digit()))?;
    match digits.strip_prefix("0x") {
        Some(hexadecimal) => u64::from_str_radix(hexadecimal, 16).ok().map(|value| value as f64),
        None => digits.parse().ok(),
    }
}

pub(super) fn mutate(site: &mut Site<'_, '_>) {
    let (Some(value), Some(parent)) = (value_of(site.text()), site.parent()) else { return };
    if value_of(site.source.text_of(parent)).is_some()
        || site.node.kind().contains("string")
        || site.text().starts_with(['\'', '"'])
    {
        return;
    }
    let name = name_given(parent, site.node).map(|name| site.source.text_of(name));
    if name.is_some_and(|name| !site.declarations.is_used(name)) {
        return;
    }
    let is_modulus = MODULI.contains(&value)
        || name.is_some_and(|name| name.to_ascii_lowercase().contains("mod"))
        || as_binary(parent).is_some_and(|it| it.operator.kind() == "%");
    let is_size = is_size(site, parent) || name.is_some_and(|name| names_a_size(site, name));
    if is_size && (LEAST_CAPACITY..LEAST_INFINITY).contains(&value) {
        let half = (value / 2.0).floor().to_string();
        site.replace(MutantKind::Capacity, site.node, Form::Value, half);
    } else if value >= LEAST_INFINITY && !is_modulus && !is_size {
        let smaller = smaller_infinity(site, value);
        site.replace(MutantKind::Infinity, site.node, Form::Value, smaller);
    }
}

/// The variable or macro that `parent` sets to `value`.
fn name_given<'a>(parent: Node<'a>, value: Node<'a>) -> Option<Node<'a>> {
    match as_assignment(parent) {
        Some(assignment) => declared_name(assignment.left),
        None if parent.child_by_field_name("value") == Some(value) => declared_name(parent),
        None => None,
    }
}

fn is_size(site: &Site<'_, '_>, parent: Node<'_>) -> bool {
    match parent.kind() {
        "array_declarator" | "dimensions_expr" | "array_type" | "template_argument_list" => true,
        "array_expression" => parent.child_by_field_name("length") == Some(site.node),
        _ => as_binary(parent).is_some_and(|it| it.left.kind() == "list"),
    }
}

/// Whether some array is made with the constant called `name`.
fn names_a_size(site: &Site<'_, '_>, name: &str) -> bool {
    let text = site.source.text;
    let is_a_constant = !site.is_run || !name.contains(|c: char| c.is_ascii_lowercase());
    is_a_constant
        && text.match_indices(name).any(|(at, _)| {
            let before = text[..at].trim_end_matches([' ', '(']);
            words(&text[at..]).next() == Some(name)
                && ["[", ";", "<", "] *", "]*", "[2 *", "[2*", "[4 *", "[4*"]
                    .iter()
                    .any(|end| before.ends_with(end))
        })
}

/// With the type of the original, as far as its spelling shows that.
fn smaller_infinity(site: &Site<'_, '_>, value: f64) -> String {
    let (text, is_wide) = (site.text().trim(), value > 4.3e9);
    let is_float = text.starts_with(|c: char| c.is_ascii_digit())
        && !text.contains('x')
        && text.contains(['e', '.']);
    match (is_float, is_wide, site.grammar()) {
        (true, true, _) => "1e9",
        (true, false, _) => "1e6",
        (false, false, _) => "1000000",
        (false, true, Grammar::C | Grammar::Cpp) => "1000000000LL",
        (false, true, Grammar::Java) => "1000000000L",
        (false, true, Grammar::Python | Grammar::Rust) => "1000000000",
    }
    .into()
}
