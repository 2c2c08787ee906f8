//! Numbers, text and lists as C++ spells them.

use crate::interval::Int;
use crate::spec::order::SortOrder;

pub(super) fn integer(value: Int) -> String {
    if value == Int::MIN {
        "LOWEST".to_owned()
    } else if i64::try_from(value.abs()).is_ok() {
        value.to_string()
    } else {
        format!("{value}_wide")
    }
}

/// Plain ASCII with no trigraph, and no `{{`, at which package tools substitute constants.
pub(super) fn string(text: impl AsRef<[u8]>) -> String {
    let mut literal = String::from('"');
    for &byte in text.as_ref() {
        let is_doubled = matches!(byte, b'?' | b'{') && literal.ends_with(char::from(byte));
        match byte {
            b'"' | b'\\' => literal.extend(['\\', char::from(byte)]),
            b' '..=b'~' if !is_doubled => literal.push(char::from(byte)),
            // Unlike a hexadecimal escape, this cannot swallow a digit that follows.
            _ => literal.push_str(&format!("\\{byte:03o}")),
        }
    }
    literal + "\""
}

pub(super) fn list(items: impl IntoIterator<Item = String>) -> String {
    format!("{{{}}}", items.into_iter().collect::<Vec<_>>().join(", "))
}

pub(super) fn strings(texts: &[String]) -> String {
    list(texts.iter().map(string))
}

pub(super) fn order_name(order: SortOrder) -> &'static str {
    match order {
        SortOrder::Ascending => "ASCENDING",
        SortOrder::Descending => "DESCENDING",
    }
}
