//! Why a command could not do its job. `Display` is the one place where an error becomes text.

use std::path::{Path, PathBuf};
use std::{fmt, io};

use countercase_generator::RequestError;
use countercase_solver::{InputError, Place};

use super::exit::Exit;
use super::snippet::Snippet;
use super::text;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ErrorKind {
    /// Something that the user gave cannot be used.
    Usage,
    /// A file is past a stated limit.
    TooLarge,
    /// A program of the jury's, the sandbox or the system failed.
    Judge,
    /// A program cannot run on this machine, for want of its compiler.
    Unavailable,
    Interrupted,
    /// The reader of standard output went away.
    ClosedPipe,
}

/// A place in a file. Both numbers start at 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Position {
    pub(crate) line: usize,
    pub(crate) column: Option<usize>,
}

impl Position {
    pub(crate) fn of_line(line: usize) -> Self {
        Self { line, column: None }
    }

    pub(crate) fn of_offset(text: &[u8], offset: usize) -> Self {
        Place::of_offset(text, offset).into()
    }
}

impl From<Place> for Position {
    fn from(place: Place) -> Self {
        Self { line: place.line, column: Some(place.column) }
    }
}

/// What an error is about.
#[derive(Clone, Debug)]
enum Subject {
    File(PathBuf),
    Position(Position),
    /// A flag, a key, a case or a program.
    Name(String),
}

/// A failure of the command itself. A submission's failure is a verdict, never an error.
#[derive(Clone, Debug)]
pub(crate) struct Error(Box<Details>);

#[derive(Clone, Debug)]
struct Details {
    kind: ErrorKind,
    /// From the widest to the narrowest, such as a file, a line in it, and a program named there.
    subjects: Vec<Subject>,
    cause: String,
    snippet: Option<Snippet>,
    /// What a failed program printed.
    output: String,
    notes: Vec<String>,
}

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    pub(crate) fn new(kind: ErrorKind, cause: impl fmt::Display) -> Self {
        Self(Box::new(Details {
            kind,
            subjects: Vec::new(),
            cause: cause.to_string(),
            snippet: None,
            output: String::new(),
            notes: Vec::new(),
        }))
    }

    pub(crate) fn usage(cause: impl fmt::Display) -> Self {
        Self::new(ErrorKind::Usage, cause)
    }

    pub(crate) fn judge(cause: impl fmt::Display) -> Self {
        Self::new(ErrorKind::Judge, cause)
    }

    pub(crate) fn interrupted() -> Self {
        Self::new(ErrorKind::Interrupted, "interrupted")
    }

    /// A file that the user gave cannot be used.
    pub(crate) fn bad_file(path: &Path, cause: impl fmt::Display) -> Self {
        Self::usage(cause).in_file(path)
    }

    /// An input that breaks the problem's rules.
    pub(crate) fn bad_input(path: &Path, error: InputError) -> Self {
        Self::from(error).in_file(path)
    }

    pub(crate) fn reading(path: &Path, error: &io::Error) -> Self {
        let hint = match error.kind() {
            io::ErrorKind::NotFound => text::suggest_path(path),
            _ => String::new(),
        };
        let kind = match error.raw_os_error() {
            Some(libc::EMFILE | libc::ENFILE | libc::ENOMEM | libc::EIO) => ErrorKind::Judge,
            _ => ErrorKind::Usage,
        };
        Self::new(kind, format_args!("cannot read it: {}{hint}", describe(error))).in_file(path)
    }

    pub(crate) fn writing(path: &Path, error: &io::Error) -> Self {
        let kind = match error.kind() {
            io::ErrorKind::BrokenPipe => ErrorKind::ClosedPipe,
            io::ErrorKind::NotFound
            | io::ErrorKind::NotADirectory
            | io::ErrorKind::IsADirectory
            | io::ErrorKind::AlreadyExists
            | io::ErrorKind::PermissionDenied => ErrorKind::Usage,
            _ => ErrorKind::Judge,
        };
        Self::new(kind, format_args!("cannot write it: {}", describe(error))).in_file(path)
    }

    /// The system refused something that the judge needs.
    pub(crate) fn system(doing: &str, error: impl Into<io::Error>) -> Self {
        Self::judge(format_args!("cannot {doing}: {}", describe(&error.into())))
    }

    pub(crate) fn in_file(self, path: &Path) -> Self {
        self.with_subject(Subject::File(path.to_owned()))
    }

    pub(crate) fn at(self, position: impl Into<Option<Position>>) -> Self {
        match position.into() {
            Some(position) => self.with_subject(Subject::Position(position)),
            None => self,
        }
    }

    /// Like [`Error::at`], and shows that line of `source`.
    pub(crate) fn pointing_at(mut self, position: Position, source: &str) -> Self {
        self.0.snippet = Snippet::new(source, position.line, position.column.unwrap_or(1));
        self.at(position)
    }

    /// Names the flag, key, case or program that the error is about.
    pub(crate) fn about(self, name: &str) -> Self {
        self.with_subject(Subject::Name(name.into()))
    }

    fn with_subject(mut self, subject: Subject) -> Self {
        self.0.subjects.insert(0, subject);
        self
    }

    /// Says after the cause what would help.
    pub(crate) fn with_remedy(mut self, remedy: &str) -> Self {
        self.0.cause = format!("{}; {remedy}", self.0.cause);
        self
    }

    /// Quotes a program's own words below the cause.
    pub(crate) fn with_output(mut self, output: &str) -> Self {
        self.0.output = output.into();
        self
    }

    /// Adds a line at the end.
    pub(crate) fn with_note(mut self, note: impl fmt::Display) -> Self {
        self.0.notes.push(note.to_string());
        self
    }

    pub(crate) fn with_kind(mut self, kind: ErrorKind) -> Self {
        self.0.kind = kind;
        self
    }

    pub(crate) fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The file that the error as a whole is about.
    pub(crate) fn file(&self) -> Option<&Path> {
        match self.0.subjects.first()? {
            Subject::File(path) => Some(path),
            _ => None,
        }
    }

    /// For a reader who is told [`Error::file`] apart.
    pub(crate) fn without_file(mut self) -> Self {
        if self.file().is_some() {
            self.0.subjects.remove(0);
        }
        self
    }

    /// The line that an error without a file is about.
    pub(crate) fn line(&self) -> Option<usize> {
        match self.0.subjects.first()? {
            Subject::Position(position) => Some(position.line),
            _ => None,
        }
    }

    /// For a reader who knows that it is about the program at `path`.
    pub(crate) fn within(&self, path: &Path) -> Self {
        let mut error = self.clone();
        error.0.subjects.retain(|subject| matches!(subject, Subject::File(file) if file != path));
        error
    }

    /// The error without what is shown below its first line.
    pub(crate) fn brief(&self) -> Self {
        let Details { kind, subjects, cause, .. } = &*self.0;
        let mut brief = Self::new(*kind, cause);
        brief.0.subjects.clone_from(subjects);
        brief
    }

    /// Whether the user's files or flags are at fault.
    pub(crate) fn is_usage(&self) -> bool {
        self.exit() == Exit::Usage
    }

    pub(crate) fn is_judges(&self) -> bool {
        self.kind() == ErrorKind::Judge
    }

    /// For a build: whether the program has no compiler here, or is in no language that we know.
    pub(crate) fn means_unbuildable(&self) -> bool {
        self.is_usage() || self.kind() == ErrorKind::Unavailable
    }

    /// Whether the whole command must end, and not only the step that failed.
    pub(crate) fn is_fatal(&self) -> bool {
        matches!(self.kind(), ErrorKind::Interrupted | ErrorKind::ClosedPipe)
    }

    pub(crate) fn exit(&self) -> Exit {
        match self.kind() {
            ErrorKind::Usage | ErrorKind::TooLarge => Exit::Usage,
            ErrorKind::Judge | ErrorKind::Unavailable => Exit::JudgeFailed,
            ErrorKind::Interrupted => Exit::Interrupted,
            ErrorKind::ClosedPipe => Exit::ClosedPipe,
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Details { subjects, cause, snippet, output, notes, .. } = &*self.0;
        for subject in subjects {
            match subject {
                Subject::File(path) => write!(f, "{}: ", text::path(path)),
                Subject::Name(name) => write!(f, "{}: ", text::line(name)),
                Subject::Position(Position { line, column: None }) => write!(f, "line {line}: "),
                Subject::Position(Position { line, column: Some(column) }) => {
                    write!(f, "line {line}, column {column}: ")
                }
            }?;
        }
        write!(f, "{cause}{}", text::quoted_below(output))?;
        if let Some(snippet) = snippet {
            write!(f, "\n{}", snippet.render())?;
        }
        notes.iter().try_for_each(|note| write!(f, "\n  {note}"))
    }
}

impl std::error::Error for Error {}

impl From<RequestError> for Error {
    fn from(error: RequestError) -> Self {
        Self::usage(error)
    }
}

impl From<InputError> for Error {
    fn from(error: InputError) -> Self {
        Self::usage(error.cause).at(Position::from(error.place))
    }
}

/// The system's own words, without the number that Rust adds.
fn describe(error: &io::Error) -> String {
    if error.kind() == io::ErrorKind::StorageFull {
        return "the disk is full (no space left on device)".into();
    }
    if error.raw_os_error() == Some(libc::EMFILE) {
        return "too many open files; raise `ulimit -n`, or lower --jobs".into();
    }
    let number = error.raw_os_error().map(|code| format!(" (os error {code})"));
    error.to_string().replace(&number.unwrap_or_default(), "")
}

/// Returns a usage [`Error`] with a formatted cause.
macro_rules! refuse {
    ($($argument:tt)*) => {
        return Err($crate::util::error::Error::usage(format!($($argument)*)))
    };
}
pub(crate) use refuse;

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn subjects_are_shown_from_the_widest_and_stay_on_one_line() {
        let error = Error::judge("ended with exit code 1")
            .with_output("first\nsecond\n")
            .with_note("its arguments were: 7")
            .about("gen\n.py")
            .at(Position::of_line(4))
            .in_file("a: b/plan.toml".as_ref());
        let brief = "a: b/plan.toml: line 4: gen\\n.py: ended with exit code 1";
        assert_eq!(error.brief().to_string(), brief);
        assert_eq!(
            error.to_string(),
            format!("{brief}\n  | first\n  | second\n  its arguments were: 7")
        );
        assert_eq!(error.file(), Some(Path::new("a: b/plan.toml")));
        assert_eq!(error.without_file().line(), Some(4));
    }

    #[test]
    fn a_failed_write_is_the_users_only_if_the_path_is_wrong() {
        let exit = |kind: io::ErrorKind| Error::writing("x".as_ref(), &kind.into()).exit();
        assert_eq!(exit(io::ErrorKind::NotFound), Exit::Usage);
        assert_eq!(exit(io::ErrorKind::StorageFull), Exit::JudgeFailed);
        assert_eq!(exit(io::ErrorKind::BrokenPipe), Exit::ClosedPipe);
    }
}
