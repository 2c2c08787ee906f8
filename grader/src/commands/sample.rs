//! `sample`: one random input, or several in a folder with their answers.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use countercase_generator::Request;

use crate::build::Context;
use crate::judge::{InputSource, Judge, ProblemOptions};
use crate::model::Event;
use crate::util::{Exit, Result, files, pool, refuse};

pub(crate) struct SampleOptions {
    pub(crate) problem: ProblemOptions,
    pub(crate) request: Request,
    pub(crate) count: u64,
    pub(crate) out: Option<PathBuf>,
}

pub(crate) fn sample(context: &Arc<Context>, options: &SampleOptions) -> Result<Exit> {
    let judge = Judge::open(context, &options.problem)?;
    let source = InputSource::of(&judge)?;
    if options.request.size.is_some() && !source.takes_size() {
        refuse!("--size needs {{size}} in the generator's command");
    }
    match &options.out {
        Some(folder) => write_samples(&judge, &source, options, folder)?,
        None => context
            .events
            .emit(&Event::Output(&source.valid_sample(&judge, options.request.clone())?.bytes))?,
    }
    Ok(Exit::Passed)
}

fn write_samples(
    judge: &Judge,
    source: &InputSource<'_>,
    options: &SampleOptions,
    folder: &Path,
) -> Result<()> {
    let (seed, count) = (options.request.seed, options.count);
    let stem = options.request.family.as_deref().unwrap_or("random");
    let width = count.to_string().len();
    pool::map(0..count, |index| {
        let mut request = options.request.clone();
        request.seed = seed.nth(index);
        let input = source.valid_sample(judge, request)?.bytes;
        let path = folder.join(format!("{stem}-{seed}-{:0width$}.in", index + 1));
        if judge.can_answer() {
            files::write_new(
                &path.with_extension("ans"),
                &judge.answer(&input, &judge.problem.data.settings)?,
            )?;
        }
        files::write_new(&path, &input)
    })?;
    if !judge.can_answer() {
        judge
            .events()
            .warn(&format!("no answers were written: {}", judge.problem.lacks_reference()));
    }
    judge.events().emit(&Event::Sampled { folder, count, seed })
}
