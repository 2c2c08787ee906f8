//! Writes the command that runs one input again.

use std::path::Path;

use crate::build::Invocation;
use crate::text::shell_word;

/// The command-line options that bear on a verdict, as the user gave them.
#[derive(Clone, Debug, Default)]
pub(crate) struct Replay {
    pub(crate) problem: std::path::PathBuf,
    pub(crate) options: Vec<std::ffi::OsString>,
}

/// The input to run.
pub(crate) enum Only<'a> {
    Case { name: &'a str, among: Option<&'a Path> },
    File(&'a Path),
}

impl Replay {
    pub(crate) fn command(&self, submission: &Invocation, only: &Only<'_>) -> String {
        // A path that starts with a dash would be taken for an option.
        let path = |path: &Path| {
            let bytes = path.as_os_str().as_encoded_bytes();
            shell_word(&[if bytes.starts_with(b"-") { &b"./"[..] } else { b"" }, bytes].concat())
        };
        let option = |flag: &str, value: &str| {
            format!(
                "{flag}{}{}",
                if value.starts_with('-') { '=' } else { ' ' },
                shell_word(value.as_bytes())
            )
        };
        let mut words = vec!["countercase grade".into(), path(&self.problem)];
        words.push(match submission.path() {
            Some(file) if submission.arguments.is_empty() => path(file),
            _ => option("--cmd", &submission.name),
        });
        words.extend(submission.language.iter().map(|language| option("--lang", language)));
        words.extend(self.options.iter().map(|word| shell_word(word.as_encoded_bytes())));
        match *only {
            Only::Case { name, among } => {
                words.extend(among.map(|cases| format!("--cases {}", path(cases))));
                words.push(option("--case", name));
            }
            Only::File(file) => words.push(format!("--cases {}", path(file))),
        }
        words.join(" ")
    }
}
