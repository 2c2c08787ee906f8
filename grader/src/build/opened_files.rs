//! Finds in a source the files, such as `input.txt`, that the program may read its input from.

/// As they look without spaces. Each shows that a program chooses between a file and standard input.
const CHOICES: [&str; 8] =
    ["freopen(", "stdin=", "=stdin;", "setIn(", "cin.rdbuf(", "exists(", "isfile(", "is_file("];

#[derive(Clone, Debug, PartialEq)]
pub(super) struct OpenedFile {
    /// Only an ending if the program puts the name together, as in `TASK ".inp"`.
    pub(super) name: String,
    /// If not, it may be a table of the program's own.
    pub(super) replaces_stdin: bool,
}

/// The likeliest input comes first.
pub(super) fn opened_files(source: &str) -> Vec<OpenedFile> {
    let is_code = |line: &&str| {
        let line = line.trim_start();
        !line.starts_with(['/', '#']) || line.starts_with("#define")
    };
    let lines: Vec<_> = source.lines().filter(is_code).collect();
    let mut files: Vec<OpenedFile> = Vec::new();
    for line in &lines {
        let opens = ["open", "File", "ifstream"].iter().any(|call| line.contains(call));
        let is_data = |name: &&str| {
            let is_text = opens && name.ends_with(".txt") && !name.contains("out");
            name.len() < 40 && (is_text || has_an_inputs_ending(name))
        };
        let quoted = line.split(['"', '\'']).skip(1).step_by(2);
        let file = |name: &str| OpenedFile { name: name.into(), replaces_stdin: redirects(line) };
        files.extend(quoted.filter(is_data).map(file));
    }
    if files.is_empty() {
        return files;
    }
    // The name and the choice between it and standard input may be lines apart.
    if !files.iter().any(|file| file.replaces_stdin)
        && (lines.iter().any(|line| chooses_its_input(line)) || falls_back_on_error(&lines))
    {
        files.iter_mut().for_each(|file| file.replaces_stdin = has_an_inputs_ending(&file.name));
    }
    files.sort_by_key(|file| !file.replaces_stdin);
    files.dedup();
    files
}

fn has_an_inputs_ending(name: &str) -> bool {
    name.ends_with(".in") || name.ends_with(".inp")
}

/// For a line that names a file.
fn redirects(line: &str) -> bool {
    let line = line.replace("stdin.read", "");
    ["stdin", "setIn", "cin("].iter().any(|sign| line.contains(sign))
}

fn chooses_its_input(line: &str) -> bool {
    let line = line.replace(' ', "");
    CHOICES.iter().any(|sign| line.contains(sign))
}

fn falls_back_on_error(lines: &[&str]) -> bool {
    let has = |line: &str, words: [&str; 2]| words.iter().any(|word| line.contains(word));
    let handlers = (0..lines.len()).filter(|&at| has(lines[at], ["catch", "except"]));
    handlers.flat_map(|at| lines[at..].iter().take(2)).any(|it| has(it, ["System.in", "stdin"]))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn inputs_of(source: &str) -> Vec<String> {
        let files = opened_files(source).into_iter();
        files.filter(|file| file.replaces_stdin).map(|file| file.name).collect()
    }

    #[test]
    fn a_file_that_stands_for_standard_input_is_known() {
        for source in [
            "freopen(\"a.in\", \"r\", stdin);",
            "ifstream fin(\"a.in\");\nif (fin) cin.rdbuf(fin.rdbuf());",
            "#define NAME \"a.in\"\nint main() {\nfreopen(NAME, \"r\", stdin);",
            "try { s = new Scanner(new File(\"a.in\")); }\ncatch (Exception e) {\ns = new Scanner(System.in); }",
            "NAME = 'a.in'\nif os.path.exists(NAME):\n  input = open(NAME).readline",
            "k = int(open('table.in').read())\nsys.stdin = open('a.in')",
            "FILE *f = fopen(\"a.in\", \"r\");\nif (!f) f = stdin;",
            "sys.stdin, sys.stdout = open('a.in'), open('a.out', 'w')",
            "fs.readFileSync(fs.existsSync('a.in') ? 'a.in' : '/dev/stdin')",
            "f = open('a.in') if LOCAL else sys.stdin",
        ] {
            assert_eq!(inputs_of(source), ["a.in"], "{source}");
            assert_eq!(opened_files(source)[0].name, "a.in", "{source}");
        }
    }

    #[test]
    fn a_table_is_not_taken_for_the_input() {
        for source in [
            "k, n = int(open('primes.txt').read()), int(sys.stdin.readline())",
            "# sys.stdin = open('a.in')\nprint(int(input()) * int(open('table.in').read()))",
            "k = open('primes.txt').read() if os.path.exists('primes.txt') else 0",
            "t = fopen(\"table.in\", \"r\");\nfgets(line, sizeof line, stdin);",
            "Scanner t = new Scanner(new File(\"table.in\")), s = new Scanner(System.in);",
        ] {
            assert_eq!((opened_files(source).len(), inputs_of(source).len()), (1, 0), "{source}");
        }
    }
}
