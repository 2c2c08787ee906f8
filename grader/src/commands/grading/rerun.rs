//! Writes the command that runs one input again.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use crate::model::Invocation;
use crate::util::text;

/// The problem, and the command-line options that bear on a verdict, as the user gave them.
#[derive(Clone, Debug, Default)]
pub(crate) struct RerunCommand {
    pub(crate) problem: PathBuf,
    pub(crate) options: Vec<OsString>,
}

impl RerunCommand {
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

    fn start(&self, submission: &Invocation) -> String {
        let mut words = vec!["countercase grade".into(), path_word(&self.problem)];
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
