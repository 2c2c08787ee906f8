//! The commands that write a problem's files.

use countercase_generator::Seed;

use super::args::{ExportArgs, FormatName, GenerateArgs, InitArgs, TemplateName};
use super::{plain_context, say};
use crate::context::Context;
use crate::engine::generate::{Mode, Summary};
use crate::engine::init::Template;
use crate::engine::{export, generate, init};
use crate::error::{Exit, Result};
use crate::problem::{Format, Overrides, Problem};
use crate::report::terminal::{BAD, paint};
use crate::text;

pub(super) fn generate(args: &GenerateArgs) -> Result<Exit> {
    let context = plain_context();
    let problem = Problem::load(&context, &args.problem, &args.parts.overrides())?;
    problem.warn_of(&[])?;
    let mode = match (args.check, args.force) {
        (true, _) => Mode::Check,
        (_, true) => Mode::Force,
        _ => Mode::Update,
    };
    summarise(
        &context,
        &generate::generate(
            &problem,
            &generate::Options { out: args.out.clone(), seed: args.seed.map(Seed), mode },
        )?,
    )
}

fn summarise(context: &Context, summary: &Summary) -> Result<Exit> {
    let (differences, remarks): (Vec<_>, Vec<_>) =
        summary.findings.iter().partition(|finding| finding.fails(false));
    remarks.iter().for_each(|remark| context.warn(&remark.to_string()));
    let outcome = match (differences.len(), summary.written, summary.removed) {
        (0, 0, 0) => "up to date".into(),
        (0, written, 0) => format!("{} written", text::count(written, "file")),
        (0, written, removed) => {
            format!("{} written, {removed} removed", text::count(written, "file"))
        }
        (differing, ..) => {
            paint(BAD, format!("{} out of line with the plan", text::count(differing, "file")))
        }
    };
    let listed: String =
        differences.iter().map(|difference| text::block(&difference.to_string()) + "\n").collect();
    say(
        context,
        &format!(
            "{listed}{}: {}, {outcome}\n",
            text::path(&summary.folder),
            text::count(summary.cases, "case")
        ),
    )?;
    Ok(Exit::finding_if(!differences.is_empty()))
}

pub(super) fn init(args: &InitArgs) -> Result<Exit> {
    let context = plain_context();
    let template = match args.lang {
        Some(TemplateName::Python) => Template::Python,
        Some(TemplateName::Rust) => Template::Rust,
        None => Template::at_hand(),
    };
    let exit = summarise(&context, &init::init(&context, &args.folder, template)?)?;
    let word = |path: &std::path::Path| text::shell_word(path.as_os_str().as_encoded_bytes());
    // `./` keeps a folder called `log` from being taken for the built-in problem.
    let folder = word(&if crate::problem::find_builtin(&args.folder.to_string_lossy()).is_some() {
        std::path::Path::new(".").join(&args.folder)
    } else {
        args.folder.clone()
    });
    let wrong = word(
        &args
            .folder
            .join("submissions/wrong_answer/empty_run")
            .with_extension(template.extension()),
    );
    say(
        &context,
        &format!(
            "Try:\n  countercase verify {folder} --strict\n  countercase stress {folder} {wrong}\n"
        ),
    )
    .map(|()| exit)
}

pub(super) fn export(args: &ExportArgs) -> Result<Exit> {
    let context = plain_context();
    let problem = Problem::load(&context, &args.problem, &Overrides::default())?;
    let format = match args.format {
        FormatName::Legacy => Format::Legacy,
        FormatName::Modern => Format::Modern,
    };
    let summary = export::export(
        &problem,
        &export::Options { format, out: args.out.clone(), in_folder: args.kattis },
    )?;
    say(
        &context,
        &format!("{}: {}\n", text::path(&summary.path), text::count(summary.files, "file")),
    )
    .map(|()| Exit::Passed)
}
