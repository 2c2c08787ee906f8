//! Reads from Java source the names that its file and its command line must use.

#[derive(Debug, Default, PartialEq, Eq)]
pub(super) struct JavaClasses {
    /// With a dot at its end, unless it is empty.
    pub(super) package: String,
    /// The class that `javac` wants the file to be named after.
    pub(super) public_class: Option<String>,
    pub(super) mains: Vec<MainMethod>,
}

#[derive(Debug, PartialEq, Eq)]
pub(super) struct MainMethod {
    /// As the `java` command takes it.
    pub(super) class: String,
    /// It takes the arguments, as every version of Java allows.
    pub(super) is_classic: bool,
}

/// `stem` is the file's name, from which a source without a class gets one.
pub(super) fn classes_in(source: &str, stem: &str) -> JavaClasses {
    let tokens = tokens(source);
    let mut classes = JavaClasses::default();
    let mut package = String::new();
    let mut unnamed_main = None;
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
            ("void", ["main", "(", parameters @ ..]) if open.len() < 20 => {
                let is_classic = takes_strings(parameters);
                if !is_classic && parameters.first() != Some(&")") {
                    continue;
                }
                match open.iter().copied().collect::<Option<Vec<_>>>() {
                    Some(names) if names.is_empty() => unnamed_main = Some(is_classic),
                    Some(names) => {
                        let class = format!("{package}{}", names.join("$"));
                        classes.mains.push(MainMethod { class, is_classic });
                    }
                    None => {}
                }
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
    if let Some(is_classic) = unnamed_main {
        // All else in such a file is inside the class that it implies.
        let is_name = stem.starts_with(char::is_uppercase) && stem.chars().all(is_word);
        let class = if is_name { stem } else { "Main" };
        // That class must not share its name with one that the source uses.
        let class = if tokens.contains(&class) { format!("{class}$File") } else { class.into() };
        classes.public_class = Some(class.clone());
        classes.mains = vec![MainMethod { class, is_classic }];
    }
    JavaClasses { package, ..classes }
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
            "sol",
        );
        assert_eq!(found.public_class.as_deref(), Some("Solver"));
        let mains: Vec<_> =
            found.mains.iter().map(|main| (&*main.class, main.is_classic)).collect();
        assert_eq!(mains, [("백준.g2.Pair", false), ("백준.g2.Solver$Inner", true)]);
    }

    #[test]
    fn a_source_without_a_class_gets_a_name_that_is_legal_and_free() {
        let source = "public record Point(int x) {} void main() { new Point(1); }";
        for (stem, class) in
            [("Sum", "Sum"), ("1-sum", "Main"), ("new", "Main"), ("Point", "Point$File")]
        {
            let found = classes_in(source, stem);
            assert_eq!(
                (found.public_class.unwrap(), &*found.mains[0].class),
                (class.into(), class)
            );
        }
    }
}
