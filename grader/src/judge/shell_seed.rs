//! Finds where the seed goes in a generator's shell line that has no `{seed}`.

use std::path::Path;

use crate::util::files;

/// Their first argument that is no option is the program.
const INTERPRETERS: [&str; 8] = ["python", "pypy", "node", "java", "ruby", "perl", "bash", "sh"];

/// The line with `{seed}` after the first command that starts one of the user's files. `None` if no
/// command does, since an extra argument would change what a tool such as `echo` prints.
pub(super) fn with_seed(line: &str, base: &Path) -> Option<String> {
    if line.contains("$(") || line.contains('`') {
        return None;
    }
    let mut start = 0;
    for end in command_ends(line) {
        let command = line[start..end].trim_end();
        if starts_users_file(command, base) {
            let (before, after) = line.split_at(start + command.len());
            return Some(format!("{before} {{seed}}{after}"));
        }
        start = end + 1;
    }
    None
}

/// The offset of each unquoted separator, and of the line's end.
fn command_ends(line: &str) -> Vec<usize> {
    let (mut ends, mut quote) = (Vec::new(), None);
    let mut characters = line.char_indices();
    while let Some((offset, character)) = characters.next() {
        match (quote, character) {
            (None | Some('"'), '\\') => drop(characters.next()),
            (None, '\'' | '"') => quote = Some(character),
            (Some(open), _) if open == character => quote = None,
            (None, '&') if line[..offset].ends_with(['>', '<']) => {}
            (None, '|' | '&' | ';' | '\n') => ends.push(offset),
            _ => {}
        }
    }
    ends.push(line.len());
    ends
}

fn starts_users_file(command: &str, base: &Path) -> bool {
    let words = shlex::split(command).unwrap_or_default();
    let mut words = words.iter().skip_while(|word| word.contains('='));
    let Some(first) = words.next() else { return false };
    let name = files::name_of(first.as_ref());
    let name = name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
    if INTERPRETERS.contains(&name) {
        words.find(|word| !word.starts_with('-')).is_some_and(|word| base.join(word).is_file())
    } else {
        first.contains('/') && !first.starts_with("/usr/") && !first.starts_with("/bin/")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_seed_goes_to_the_users_program_and_never_to_a_tool() {
        let folder = tempfile::tempdir().unwrap();
        files::place(&folder.path().join("gen.py"), b"").unwrap();
        for (line, expected) in [
            ("python3 -u gen.py 5 | sort", Some("python3 -u gen.py 5 {seed} | sort")),
            ("cat head.txt|./gen 2>&1|tac", Some("cat head.txt|./gen 2>&1 {seed}|tac")),
            ("N=3 ./gen 'a|b' < words", Some("N=3 ./gen 'a|b' < words {seed}")),
            ("g++ gen.py -o g && ./g", Some("g++ gen.py -o g && ./g {seed}")),
            ("shuf -i 1-9 | /usr/bin/head -3", None),
            ("python3 -c 'print(1)' | cat", None),
            ("echo $(./gen | wc -l)", None),
        ] {
            assert_eq!(with_seed(line, folder.path()).as_deref(), expected);
        }
    }
}
