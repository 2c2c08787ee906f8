//! Reads from Java source the names that its file and its command line must use.

#[derive(Debug, Default, PartialEq, Eq)]
pub(super) struct JavaClasses {
    /// `javac` insists that the file be named after it.
    pub(super) public_class: Option<String>,
    /// The classes that declare `main`, as the `java` command takes them.
    pub(super) main_classes: Vec<String>,
}

pub(super) fn classes_in(source: &str) -> JavaClasses {
    let tokens = tokens(source);
    let mut classes = JavaClasses::default();
    let mut package = String::new();
    // One entry for each open brace: the class that it opens, if any.
    let mut open: Vec<Option<&str>> = Vec::new();
    let mut declared = None;
    let mut is_public = false;
    for (index, &token) in tokens.iter().enumerate() {
        let rest = &tokens[index + 1..];
        match (token, rest) {
            ("package", _) if open.is_empty() && package.is_empty() => {
                package = rest
                    .iter()
                    .copied()
                    .take_while(|&part| part != ";")
                    .take(200)
                    .chain(["."])
                    .collect();
            }
            ("public", _) => is_public = true,
            ("class" | "interface" | "enum" | "record", [name, ..])
                if name.starts_with(is_word) && (index == 0 || tokens[index - 1] != ".") =>
            {
                declared = Some(*name);
                if is_public && open.is_empty() {
                    classes.public_class.get_or_insert_with(|| (*name).to_owned());
                }
            }
            ("void", ["main", "(", parameters @ ..])
                if takes_strings(parameters) && !open.is_empty() && open.len() < 20 =>
            {
                let nesting: Option<Vec<_>> = open.iter().copied().collect();
                classes
                    .main_classes
                    .extend(nesting.map(|names| format!("{package}{}", names.join("$"))));
            }
            ("{", _) => open.push(declared.take()),
            ("}", _) => {
                is_public = false;
                open.pop();
            }
            (";", _) => (is_public, declared) = (false, None),
            _ => {}
        }
    }
    classes
}

fn takes_strings(parameters: &[&str]) -> bool {
    parameters.iter().take(8).take_while(|&&token| token != ")").any(|&token| token == "String")
}

fn is_word(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '$')
}

/// Words and punctuation, without comments and literals.
fn tokens(source: &str) -> Vec<&str> {
    let mut tokens = Vec::new();
    let mut rest = source.trim_start();
    while let Some(first) = rest.chars().next() {
        let skip = |opening: &str, closing: &str| {
            let body = rest.strip_prefix(opening)?;
            let mut characters = body.char_indices();
            while let Some((at, character)) = characters.next() {
                if body[at..].starts_with(closing) {
                    return Some(&body[at + closing.len()..]);
                }
                if character == '\\' && opening == closing {
                    characters.next();
                }
            }
            Some("")
        };
        let pairs = [("//", "\n"), ("/*", "*/"), ("\"\"\"", "\"\"\""), ("\"", "\""), ("'", "'")];
        rest = pairs
            .into_iter()
            .find_map(|(opening, closing)| skip(opening, closing))
            .unwrap_or_else(|| {
                let length = if is_word(first) {
                    rest.find(|c| !is_word(c)).unwrap_or(rest.len())
                } else {
                    first.len_utf8()
                };
                tokens.push(&rest[..length]);
                &rest[length..]
            });
        rest = rest.trim_start();
    }
    tokens
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_come_from_code_and_not_from_comments_or_strings() {
        let found = classes_in(
            "package 백준.g2; // public class No\n class Pair { void main() {} char c = '}'; String s = \"\\\" class X {\"; }
             /* void main( */ public final class Solver { Object o = Pair.class;
             static class Inner { public static void main(String[] a) {} } }",
        );
        assert_eq!(found.public_class.as_deref(), Some("Solver"));
        assert_eq!(found.main_classes, ["백준.g2.Solver$Inner"]);
    }
}
