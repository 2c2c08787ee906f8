//! Suggests the name that a mistyped one was meant to be.

/// Longer text is no typo of a name, and comparing it takes quadratic time.
const MAX_TYPED_BYTES: usize = 200;

/// The first of the nearest `names`, if it is near enough for `typed` to be a typo of it: one edit
/// for every three characters, at least one and at most three. Letter case is ignored.
///
/// This is exported for the `countercase` binary and is not part of the promised interface.
#[doc(hidden)]
pub fn did_you_mean(
    typed: &str,
    names: impl IntoIterator<Item = impl AsRef<str>>,
) -> Option<String> {
    let typed = typed.to_lowercase();
    if typed.len() > MAX_TYPED_BYTES {
        return None;
    }
    let max_edits = (typed.chars().count() / 3).clamp(1, 3);
    let edits = |name: &str| strsim::damerau_levenshtein(&typed, &name.to_lowercase());
    let nearest = names.into_iter().min_by_key(|name| edits(name.as_ref()))?;
    (edits(nearest.as_ref()) <= max_edits).then(|| nearest.as_ref().to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_near_names_are_suggested() {
        let suggestion = |typed| did_you_mean(typed, ["log", "lag", "Haunted"]);
        assert_eq!(suggestion("HUANTED").as_deref(), Some("Haunted"));
        assert_eq!(suggestion("lg").as_deref(), Some("log"));
        assert_eq!(suggestion("zebra"), None);
        assert_eq!(suggestion(""), None);
    }

    #[test]
    fn very_long_text_gets_no_suggestion() {
        let name = "a".repeat(MAX_TYPED_BYTES);
        assert_eq!(did_you_mean(&format!("{name}a"), [&name]), None);
    }
}
