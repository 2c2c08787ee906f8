//! The commands that make, check and answer single inputs.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use countercase_generator::{Builtin, Request, SearchRequest, Seed};

use super::args::{SampleArgs, SearchArgs, SolveArgs, ValidateArgs};
use super::{plain_context, print_data, random_seed, say, write_data};
use crate::engine::generator::Source;
use crate::error::{Error, Exit, Result, refuse};
use crate::problem::{Overrides, Problem, find_builtin};
use crate::report::Event;
use crate::report::terminal::{BAD, Console, GOOD, paint};
use crate::{files, pool, text};

/// An input file, or standard input.
pub(super) struct Input {
    pub(super) name: PathBuf,
    pub(super) bytes: Vec<u8>,
}

impl Input {
    pub(super) fn read(problem: &Problem, file: Option<&Path>) -> Result<Self> {
        Self::read_at_most(problem.input_limit(), file)
    }

    fn read_at_most(limit: u64, file: Option<&Path>) -> Result<Self> {
        let Some(path) = file.filter(|path| *path != Path::new("-")) else {
            let name = PathBuf::from("standard input");
            return Ok(Self {
                bytes: files::read_stream(std::io::stdin().lock(), &name, limit)?,
                name,
            });
        };
        Ok(Self { name: path.into(), bytes: files::read(path, limit)? })
    }
}

pub(super) fn builtin_of(problem: &Problem, needed_for: &str) -> Result<&'static dyn Builtin> {
    problem.builtin.ok_or_else(|| {
        problem.lacks(needed_for, "only the built-in problems and folders that set `builtin` do")
    })
}

/// `solve BUILTIN [FILE]` with no options. Scripts call it in loops, and the search takes less
/// time than setting up the argument parser and a [`Problem`].
pub(super) fn solve_at_once(arguments: &[OsString]) -> Option<Result<Exit>> {
    let [_, command, name, file @ ..] = arguments else { return None };
    let is_plain = command == "solve"
        && file.len() <= 1
        && file.iter().all(|word| !word.as_encoded_bytes().starts_with(b"-"));
    let builtin = name.to_str().filter(|_| is_plain).and_then(find_builtin)?;
    Some(Input::read_at_most(builtin.byte_limit(), file.first().map(Path::new)).and_then(|input| {
        write_data(
            builtin
                .solve(&input.bytes)
                .map_err(|error| Error::in_file(&input.name, error))?
                .as_bytes(),
        )
    }))
}

pub(super) fn solve(args: &SolveArgs) -> Result<Exit> {
    let context = plain_context();
    let problem = Problem::load(&context, &args.problem, &args.parts.overrides())?;
    if problem.is_dialogue() {
        refuse!("this problem is judged in a dialogue, so an input has no answer by itself");
    }
    problem.reference.as_ref().ok_or_else(|| problem.lacks_reference())?;
    let Input { name, bytes } = Input::read(&problem, args.file.as_deref())?;
    let answer =
        problem.answer(&problem.exact_form(&bytes, &name)?, &*problem.settings_for(&name)?);
    print_data(&context, &answer.map_err(|error| error.about(&text::path(&name)))?)
}

pub(super) fn validate(args: &ValidateArgs) -> Result<Exit> {
    let context = plain_context();
    let problem = Problem::load(&context, &args.problem, &args.parts.overrides())?;
    if !problem.can_validate()? {
        let lack =
            problem.lacks("validator that can run here", "pass --validator PROGRAM or --spec FILE");
        return Err(if problem.validators.is_empty() {
            lack
        } else {
            Error::Unavailable(lack.to_string())
        });
    }
    let mut paths = Vec::new();
    for path in &args.files {
        let inner = if path.is_dir() { files::files_under(path)? } else { Vec::new() };
        let inputs: Vec<_> = inner
            .iter()
            .filter(|name| files::extension_of(name) == "in")
            .map(|name| path.join(name))
            .collect();
        paths.extend(if inputs.is_empty() { vec![path.clone()] } else { inputs });
    }
    let mut worst = Exit::Passed;
    let check = |path: &PathBuf| {
        let input = match Input::read(&problem, Some(path)) {
            Ok(input) => input,
            // A file that is too long is invalid; one that cannot be read says nothing either way.
            Err(error) if error.to_string().contains(files::TOO_LARGE) => {
                return Ok((Exit::Finding, error.to_string()));
            }
            Err(error) => return Ok((Exit::Usage, error.to_string())),
        };
        let name = text::path(&input.name);
        Ok(
            match problem
                .rejection(&input.bytes, &*problem.settings_for(path)?)
                .map_err(|error| error.about(&name))?
            {
                Some(rejection) => (Exit::Finding, format!("{name}: {}", rejection.message)),
                None => (Exit::Passed, name),
            },
        )
    };
    pool::in_order(paths.iter(), check, |(exit, message)| {
        worst = worst.max(exit);
        match exit {
            Exit::Passed => say(&context, &format!("{} {message}\n", paint(GOOD, "valid  ")))?,
            Exit::Finding => {
                say(&context, &format!("{} {}\n", paint(BAD, "invalid"), text::block(&message)))?
            }
            _ => Console::complain(BAD, "error", &message),
        }
        Ok(std::ops::ControlFlow::<()>::Continue(()))
    })?;
    Ok(worst)
}

pub(super) fn sample(args: &SampleArgs) -> Result<Exit> {
    let context = plain_context();
    let problem = Problem::load(&context, &args.problem, &args.parts.overrides())?;
    let source = Source::of(&problem)?;
    if args.size.is_some() && !source.takes_size() {
        refuse!("--size needs {{size}} in the generator's command");
    }
    let seed = Seed(args.seed.unwrap_or_else(random_seed));
    let draw = |seed: Seed| {
        let mut request = Request::default();
        (request.seed, request.family, request.size, request.density) =
            (seed, args.family.clone(), args.size, args.density);
        source.admitted_sample(&problem, request)
    };
    let Some(folder) = &args.out else { return print_data(&context, &draw(seed)?.input) };
    let count = args.count.unwrap_or(1);
    let stem = args.family.as_deref().unwrap_or("random");
    let path_of = |index: u64| {
        folder.join(format!(
            "{stem}-{seed}-{:0width$}.in",
            index + 1,
            width = count.to_string().len()
        ))
    };
    pool::map(0..count, |index| {
        let input = draw(seed.nth(index))?.input;
        let answer =
            problem.can_answer().then(|| problem.answer(&input, &problem.settings)).transpose()?;
        let path = path_of(index);
        answer.iter().try_for_each(|answer| write_new(&path.with_extension("ans"), answer))?;
        write_new(&path, &input)
    })?;
    if !problem.can_answer() {
        context.warn(&format!("no answers were written: {}", problem.lacks_reference()));
    }
    say(
        &context,
        &format!(
            "{}: {} from seed {seed}\n",
            text::path(folder),
            text::count(count as usize, "input")
        ),
    )
    .map(|()| Exit::Passed)
}

fn write_new(path: &Path, bytes: &[u8]) -> Result<()> {
    if path.exists() && files::read(path, files::DATA_LIMIT)? != bytes {
        return Err(Error::in_file(
            path,
            "it exists with other content; choose another folder or seed",
        ));
    }
    files::write(path, bytes)
}

pub(super) fn search(args: &SearchArgs) -> Result<Exit> {
    let context = plain_context();
    let problem = Problem::load(&context, &args.problem, &Overrides::default())?;
    let builtin = builtin_of(&problem, "guided search")?;
    let mut request = SearchRequest::default();
    (request.objective, request.seed, request.steps, request.size) =
        (args.objective.clone(), Seed(args.seed), args.steps, args.size);
    if let Some(path) = &args.from {
        let Input { name, bytes } = Input::read(&problem, Some(path))?;
        request.start =
            Some(builtin.normalise(&bytes).map_err(|error| Error::in_file(&name, error))?);
    }
    context.emit(&Event::Status(&format!("searching for {}", args.objective)))?;
    let found = builtin.search(&request)?;
    context.emit(&Event::Idle)?;
    if found.score == 0 && args.objective.starts_with("mistake:") {
        Console::Stderr.print(
            "no map was found that shows this mistake; try more --steps or a larger --size\n",
        )?;
        return Ok(Exit::Finding);
    }
    Console::Stderr.print(&format!("{}: {}\n", text::line(&args.objective), found.score))?;
    match &args.save {
        Some(path) => files::write(path, found.text.as_bytes()).map(|()| Exit::Passed),
        None => print_data(&context, found.text.as_bytes()),
    }
}
