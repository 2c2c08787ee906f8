//! What a glance at a source shows. It serves guesses about layout, and never decides what a build
//! may read or what it depends on.

use std::collections::HashSet;

/// The file that an `#include` line names.
pub(super) fn included_header(line: &str) -> Option<&str> {
    let rest =
        line.trim_start().strip_prefix('#')?.trim_start().strip_prefix("include")?.trim_start();
    rest.strip_prefix(['"', '<'])?.split(['"', '>']).next()
}

/// The words of the statements that look like imports, in any language.
pub(super) fn words_in_imports(source: &str) -> HashSet<&str> {
    const KEYWORDS: [&str; 7] =
        ["import", "__import__", "import_module", "require", "mod", "include", "from"];
    let mut found = HashSet::new();
    let mut is_continued = false;
    for line in source.lines().map(str::trim) {
        let words = || line.split(|c: char| !c.is_alphanumeric() && c != '_' && c != '-');
        let keyword = words().find(|word| KEYWORDS.contains(word));
        // `mod` is also everybody's name for a modulus.
        let is_import = match keyword {
            Some("mod") => line.ends_with(';') && !line.contains(['=', '%', '*', ',']),
            keyword => keyword.is_some(),
        };
        if is_import || is_continued {
            found.extend(words());
            is_continued = line.ends_with(['(', ',', '\\']);
        }
    }
    found
}

/// Whatever stands between quotes or angle brackets on one line.
pub(super) fn quoted_strings(source: &str) -> impl Iterator<Item = &str> {
    source
        .lines()
        .flat_map(|line| line.split(['"', '<', '>']).skip(1))
        .map(|part| part.trim_end_matches('\\'))
        .filter(|part| part.len() < 200 && part.contains(char::is_alphanumeric))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_import_may_span_lines_and_a_modulus_is_none() {
        let words = words_in_imports("from pk import (\n  util,\n)\nx = a % mod;\npub mod lib;");
        let named = ["pk", "util", "lib", "x", "a"].map(|word| words.contains(word));
        assert_eq!(named, [true, true, true, false, false]);
    }
}
