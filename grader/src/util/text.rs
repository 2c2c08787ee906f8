//! Makes foreign text safe to show, and other small jobs on names.

use std::cmp::Ordering;
use std::fmt::Write;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::time::Duration;

use countercase_generator::did_you_mean;

/// Bytes as a string. What is not UTF-8 becomes `\xNN`, so that nothing is hidden.
pub(crate) fn decode(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().iter().map(|byte| format!("\\x{byte:02x}")));
    }
    text
}

/// At most about `limit` bytes from the start, with `…` where more followed.
pub(crate) fn head(bytes: &[u8], limit: usize) -> String {
    if bytes.len() <= limit {
        return decode(bytes);
    }
    decode(&bytes[..character_start(bytes, limit)]) + "…"
}

/// The start of the character that holds byte `at`.
pub(crate) fn character_start(bytes: &[u8], at: usize) -> usize {
    let starts = |&index: &usize| bytes.get(index).is_none_or(|byte| byte & 0xC0 != 0x80);
    (at.saturating_sub(3)..=at).rev().find(starts).unwrap_or(at)
}

/// One line in which every character is visible and none steers a terminal or a CI runner.
pub(crate) fn line(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        let code = u32::from(character);
        let _ = match character {
            '\n' => shown.write_str("\\n"),
            '\r' => shown.write_str("\\r"),
            '\t' => shown.write_str("\\t"),
            '\0' => shown.write_str("\\0"),
            '\u{FEFF}' => shown.write_str("<BOM>"),
            // GitHub's runner obeys `##[` anywhere in a line and `::` at its start.
            '[' if shown.ends_with("##") => shown.write_str("\\x5b"),
            ':' if shown.trim_start() == ":" => shown.write_str("\\x3a"),
            _ if character.is_ascii_control() => write!(shown, "\\x{code:02x}"),
            _ if is_invisible(character) => write!(shown, "\\u{{{code:x}}}"),
            _ => shown.write_char(character),
        };
    }
    shown
}

/// Like [`line`], but line breaks stay and tabs become spaces.
pub(crate) fn block(text: &str) -> String {
    let lines = text.split('\n').map(|row| line(&row.replace('\t', "    ")));
    lines.collect::<Vec<_>>().join("\n")
}

/// A program's words, set off below a message.
pub(crate) fn quoted_below(words: &str) -> String {
    words.trim_end().lines().map(|row| format!("\n  | {row}")).collect()
}

fn is_invisible(character: char) -> bool {
    character.is_control()
        || (character.is_whitespace() && character != ' ')
        || matches!(character,
            '\u{AD}' | '\u{61C}' | '\u{200B}'..='\u{200F}' | '\u{202A}'..='\u{202E}'
            | '\u{2060}'..='\u{2069}' | '\u{FFFE}' | '\u{FFFF}')
}

/// A path as one visible line.
pub(crate) fn path(path: &Path) -> String {
    line(&decode(super::alias::shown(path).as_os_str().as_bytes()))
}

/// A word that a POSIX shell reads back unchanged, and that is safe to print.
pub(crate) fn shell_word(word: &[u8]) -> String {
    match std::str::from_utf8(word) {
        Ok(plain) if line(plain) == plain => {
            let is_bare = |c: char| c.is_alphanumeric() || "_-+=/.,:@%".contains(c);
            if !plain.is_empty() && plain.chars().all(is_bare) {
                plain.to_owned()
            } else {
                format!("'{}'", plain.replace('\'', "'\\''"))
            }
        }
        _ => {
            let escaped = word.iter().map(|&byte| match byte {
                b'/' | b'.' | b'0'..=b'9' | b'a'..=b'z' | b'A'..=b'Z' => char::from(byte).into(),
                _ => format!("\\x{byte:02x}"),
            });
            format!("$'{}'", escaped.collect::<String>())
        }
    }
}

/// Splits a command as a shell does, except that no `#` starts a comment. `None` if a quote is open.
pub(crate) fn command_words(command: &str) -> Option<impl Iterator<Item = String> + use<>> {
    let words = shlex::split(&command.replace('#', "\0"))?;
    Some(words.into_iter().map(|word| word.replace('\0', "#")))
}

/// `; did you mean …?` for the nearest of `known`, or nothing when none is near.
pub(crate) fn suggest<S: AsRef<str>>(typed: &str, known: impl IntoIterator<Item = S>) -> String {
    did_you_mean(typed, known).map(|name| suggestion(&name)).unwrap_or_default()
}

/// A suggestion for the first part of `missing` that does not exist.
pub(crate) fn suggest_path(missing: &Path) -> String {
    let exists = |path: &Path| path.as_os_str().is_empty() || path.exists();
    let Some(wrong) = missing.ancestors().take_while(|path| !exists(path)).last() else {
        return String::new();
    };
    let (Some(folder), Some(typed)) = (wrong.parent(), wrong.file_name()) else {
        return String::new();
    };
    let entries = Path::new(".").join(folder).read_dir().into_iter().flatten().flatten();
    let mut names: Vec<_> =
        entries.take(5000).map(|entry| decode(entry.file_name().as_bytes())).collect();
    names.sort();
    match did_you_mean(&typed.to_string_lossy(), names) {
        Some(name) => suggestion(&decode(folder.join(name).as_os_str().as_bytes())),
        None => String::new(),
    }
}

fn suggestion(name: &str) -> String {
    format!("; did you mean `{}`?", line(name))
}

/// Orders names as people do: `case-2` before `case-10`.
pub(crate) fn natural_order(left: &str, right: &str) -> Ordering {
    #[derive(PartialEq, Eq, PartialOrd, Ord)]
    enum Piece<'a> {
        Slash,
        Number { digits: usize, text: &'a [u8] },
        Byte(u8),
    }
    fn pieces(name: &str) -> impl Iterator<Item = Piece<'_>> {
        let runs = name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit());
        runs.map(|run| match run[0] {
            b'/' => Piece::Slash,
            b'0'..=b'9' => {
                let text = &run[run.iter().take_while(|&&digit| digit == b'0').count()..];
                Piece::Number { digits: text.len(), text }
            }
            byte => Piece::Byte(byte),
        })
    }
    pieces(left).cmp(pieces(right)).then_with(|| left.cmp(right))
}

/// A path as a word for a POSIX shell.
pub(crate) fn shell_path(path: &Path) -> String {
    shell_word(path.as_os_str().as_bytes())
}

/// `1 case`, `2 cases`.
pub(crate) fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// A time in the unit that suits it.
pub(crate) fn time(duration: Duration) -> String {
    match duration.as_secs_f64() {
        seconds if seconds < 0.01 => format!("{:.1} ms", seconds * 1e3),
        seconds if seconds < 0.9995 => format!("{:.0} ms", seconds * 1e3),
        seconds => format!("{} s", (seconds * 100.0).round() / 100.0),
    }
}

/// An amount of memory given in KiB.
pub(crate) fn memory(kib: u64) -> String {
    format!("{} MiB", (kib as f64 / 102.4).round() / 10.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_characters_become_visible() {
        let shown = line(&decode(b"\x1b[2J\0\xff\r\xef\xbb\xbf\xe2\x80\xae\xc2\x9b"));
        assert_eq!(shown, "\\x1b[2J\\0\\xff\\r<BOM>\\u{202e}\\u{9b}");
        assert_eq!(line(" ::error::x ##[error]"), " :\\x3aerror::x ##\\x5berror]");
        assert_eq!(line("std::vector 통나무"), "std::vector 통나무");
    }

    #[test]
    fn numbers_in_names_sort_by_value() {
        let mut names = ["a-10", "a/1", "a-2", "a-02", "10", "9"];
        names.sort_by(|a, b| natural_order(a, b));
        assert_eq!(names, ["9", "10", "a/1", "a-02", "a-2", "a-10"]);
    }

    #[test]
    fn words_are_quoted_for_a_shell() {
        assert_eq!(shell_word(b"dir/a.cpp"), "dir/a.cpp");
        assert_eq!(shell_word(b"it's $(x)"), "'it'\\''s $(x)'");
        assert_eq!(shell_word(b"a\x1b\xff'"), "$'a\\x1b\\xff\\x27'");
    }

    #[test]
    fn only_near_names_are_suggested() {
        assert_eq!(suggest("huanted", ["log", "haunted"]), "; did you mean `haunted`?");
        assert_eq!(suggest("zebra", ["log", "haunted"]), "");
    }
}
