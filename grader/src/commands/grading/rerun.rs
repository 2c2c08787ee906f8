//! Writes the command that runs one input again.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use crate::model::Invocation;
use crate::util::text;

/// The problem, and the command-line options that bear on a verdict, as the user gave them.
#[derive(Clone, Debug, Default)]
pub(crate) struct RerunCommand {
    /// `None` if the user left it out.
    problem: Option<PathBuf>,
    options: Vec<OsString>,
}

impl RerunCommand {
    pub(crate) fn new(problem: Option<&Path>, options: Vec<OsString>) -> Self {
        Self { problem: problem.map(PathBuf::from), options }
    }

    /// `among` is what `--cases` named, if anything.
    pub(crate) fn for_case(
        &self,
        submission: &Invocation,
        name: &str,
        among: Option<&Path>,
    ) -> String {
        let command = match among {
            Some(cases) => self.for_file(submission, cases),
            None => self.start(submission),
        };
        format!("{command} {}", option("--case", name))
    }

    pub(crate) fn for_file(&self, submission: &Invocation, file: &Path) -> String {
        format!("{} --cases {}", self.start(submission), path_word(file))
    }

    /// For an input that the reference cannot answer.
    pub(crate) fn without_reference(&self) -> Self {
        let (mut options, mut words) = (Vec::new(), self.options.iter());
        while let Some(word) = words.next() {
            if word == "--reference" {
                words.next();
            } else if word != "--no-reference"
                && !word.as_encoded_bytes().starts_with(b"--reference=")
            {
                options.push(word.clone());
            }
        }
        options.push("--no-reference".into());
        Self { options, ..self.clone() }
    }

    fn start(&self, submission: &Invocation) -> String {
        let mut words = vec!["countercase grade".into()];
        // A folder in the first place would be taken for the problem.
        let here = submission.path().is_some_and(Path::is_dir).then_some(Path::new("."));
        words.extend(self.problem.as_deref().or(here).map(path_word));
        words.push(match submission.path() {
            Some(file) if submission.arguments.is_empty() => path_word(file),
            _ => option("--cmd", &submission.name),
        });
        words.extend(submission.language.iter().map(|language| option("--lang", language)));
        words.extend(self.options.iter().map(|word| text::shell_word(word.as_encoded_bytes())));
        words.join(" ")
    }
}

/// A path that starts with a dash would be taken for an option.
fn path_word(path: &Path) -> String {
    if path.as_os_str().as_encoded_bytes().starts_with(b"-") {
        return text::shell_path(&Path::new(".").join(path));
    }
    text::shell_path(path)
}

fn option(flag: &str, value: &str) -> String {
    let separator = if value.starts_with('-') { '=' } else { ' ' };
    format!("{flag}{separator}{}", text::shell_word(value.as_bytes()))
}
