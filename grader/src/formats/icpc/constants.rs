//! The `constants` of `problem.yaml`.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::formats::yaml::Node;
use crate::model::Finding;
use crate::util::{Result, text};

/// The text for each `{{name}}` and `{{name.variant}}`, by what stands between the braces.
pub(super) fn read_constants(
    file: &Node,
    notes: &mut Vec<Finding>,
) -> Result<BTreeMap<String, String>> {
    let mut texts = BTreeMap::new();
    for constant in file.read("constants", Node::entries)?.unwrap_or_default() {
        let name = &constant.key;
        if !is_identifier(name) {
            notes.push(constant.warning(format!(
                "`{}` is no name for a constant; use letters, digits and `_`",
                text::line(name)
            )));
        }
        let mut value = constant;
        if constant.is_mapping() {
            for variant in constant.entries()? {
                texts.insert(format!("{name}.{}", variant.key), text_of(variant)?);
            }
            value = constant.get("value").ok_or_else(|| {
                constant.refuse(format!("the constant `{}` needs a `value`", text::line(name)))
            })?;
        }
        texts.insert(format!("{name}.value"), text_of(value)?);
        texts.insert(name.clone(), text_of(value)?);
    }
    Ok(texts)
}

/// For writing a constant again, in a form that gives the same text.
pub(super) fn value_of(constant: &Node) -> Result<Value> {
    if constant.is_mapping() {
        let entry = |entry: &Node| Ok((entry.key.clone(), value_of(entry)?));
        return constant.entries()?.iter().map(entry).collect();
    }
    let (value, text) = (constant.to_value(), text_of(constant)?);
    Ok(if value.is_number() && format!("{value}") == text { value } else { text.into() })
}

/// An integer becomes plain digits, since not every language reads `1_000`.
fn text_of(node: &Node) -> Result<String> {
    match node.to_value().as_i64() {
        Some(integer) => Ok(integer.to_string()),
        None => node.text().map(String::from),
    }
}

fn is_identifier(name: &str) -> bool {
    name.starts_with(|first: char| !first.is_ascii_digit())
        && name.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_')
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::build::with_constants;
    use crate::formats::yaml::parse_yaml;

    fn filled(constants: &str, source: &str) -> Result<String> {
        let file = parse_yaml("p.yaml".as_ref(), &format!("constants: {constants}"))?;
        Ok(with_constants(source, &read_constants(&file, &mut Vec::new())?))
    }

    #[test]
    fn every_constant_has_a_value_and_may_have_variants() {
        let constants = "{n: {value: 1000, tex: '10^3'}, eps: 1.0e-9, big: 1e18}";
        let source = "{{n}} {{n.value}} {{n.tex}} {{eps.value}} {{big}} {{n.py}} {{m}}";
        assert_eq!(filled(constants, source).unwrap(), "1000 1000 10^3 1.0e-9 1e18 {{n.py}} {{m}}");
    }

    #[test]
    fn a_constant_without_a_single_value_is_refused() {
        let refusal = |constants| filled(constants, "").unwrap_err().to_string();
        assert!(refusal("{n: {tex: x}}").ends_with("the constant `n` needs a `value`"));
        assert!(refusal("{n: [1, 2]}").ends_with("`n` must be a single value, not a list"));
    }
}
