//! Where random inputs come from: a generator program, or the problem's rules in process.

use std::ops::RangeInclusive;

use countercase_generator::{Inputs, Request, Seed};
use countercase_solver::text::crlf_to_lf;

use crate::build::Invocation;
use crate::context::Context;
use crate::error::{Error, Result, refuse};
use crate::problem::{Part, Problem};
use crate::text;

const BLANKS: [&str; 2] = ["seed", "size"];
const USUAL_MAX_SIZE: u64 = 100;
/// `{size}` grows to its maximum over this many inputs, and then starts again.
const RAMP: u64 = 200;
const MOST_DRAWS: u32 = 500;

/// A generator's arguments, with `{seed}`, `{size}` and ranges such as `{1..5}` still open.
#[derive(Clone, Debug)]
pub(crate) struct Template(pub(super) Vec<String>);

impl Template {
    pub(super) fn has(&self, blank: &str) -> bool {
        self.0.iter().any(|word| word.contains(blank))
    }

    /// Warns of a blank that is one slip away from a real one.
    pub(super) fn check_blanks(&self, context: &Context) {
        let names = self
            .0
            .iter()
            .flat_map(|word| word.split('{').skip(1))
            .filter_map(|rest| Some(rest.split_once('}')?.0));
        for name in names.filter(|name| !BLANKS.contains(name)) {
            let hint = text::suggest(name, BLANKS);
            if !hint.is_empty() {
                context.warn(&format!(
                    "{{{}}} is passed to the generator as it is{hint}",
                    text::line(name)
                ));
            }
        }
    }

    /// The first range, and how it is written.
    pub(super) fn range(&self) -> Option<(String, RangeInclusive<i64>)> {
        self.0.iter().flat_map(|word| word.split('{').skip(1)).find_map(|rest| {
            let (inside, _) = rest.split_once('}')?;
            let (from, to) = inside.split_once("..")?;
            Some((format!("{{{inside}}}"), from.parse().ok()?..=to.parse().ok()?))
        })
    }

    /// With the first `blank` filled in.
    pub(super) fn with_first(&self, blank: &str, value: i64) -> Self {
        let mut words = self.0.clone();
        if let Some(word) = words.iter_mut().find(|word| word.contains(blank)) {
            *word = word.replacen(blank, &value.to_string(), 1);
        }
        Self(words)
    }

    /// A range that is still open gets a random value.
    pub(super) fn fill(&self, seed: Seed, size: u64) -> Vec<String> {
        let mut template = self.clone();
        let mut draw = seed;
        while let Some((blank, range)) = template.range() {
            draw = draw.named("range");
            let offset =
                u128::from(draw.0) % (u128::from(range.end().abs_diff(*range.start())) + 1);
            template = template.with_first(
                &blank,
                range.start().min(range.end()).wrapping_add_unsigned(offset as u64),
            );
        }
        // 31 bits, so that `atoi` reads it whole.
        let (seed, size) = ((seed.0 >> 33).to_string(), size.to_string());
        template
            .0
            .iter()
            .map(|word| word.replace("{seed}", &seed).replace("{size}", &size))
            .collect()
    }
}

/// A generator program without its arguments, so that one build serves every call.
pub(super) fn program(problem: &Problem, invocation: &Invocation) -> Part {
    let bare = Invocation { arguments: Vec::new(), ..invocation.clone() };
    Part::new(&problem.bench, "generator", bare, problem.limits.producing)
}

pub(super) fn run(part: &Part, arguments: &[String]) -> Result<Vec<u8>> {
    let words: Vec<_> = arguments.iter().map(|word| text::shell_word(word.as_bytes())).collect();
    let output = part.output(arguments, b"").map_err(|error| {
        error.reworded(|message| format!("{message}\n  its arguments were: {}", words.join(" ")))
    })?;
    Ok(crlf_to_lf(&output).into_owned())
}

pub(crate) enum Source<'a> {
    InProcess(&'a dyn Inputs),
    Program { part: Box<Part>, template: Template },
}

#[derive(Clone, Debug)]
pub(crate) struct Generated {
    pub(crate) input: Vec<u8>,
    /// Where it came from, for a person.
    pub(crate) origin: String,
    /// `None` if its source cannot be asked for a smaller one.
    pub(crate) size: Option<u64>,
}

impl<'a> Source<'a> {
    pub(crate) fn of(problem: &'a Problem) -> Result<Self> {
        let planned = || {
            let commands =
                problem.config.cases.iter().filter_map(|entry| entry.get_ref().command.as_ref());
            let seeded = commands.filter(|command| command.contains("{seed}"));
            Some(Invocation::parse(
                seeded.min_by_key(|command| !command.contains("{size}"))?,
                problem.folder.as_ref()?,
            ))
        };
        let invocation = match (&problem.generator, problem.inputs()) {
            (Some(generator), _) => generator.clone(),
            (None, Some(inputs)) => return Ok(Self::InProcess(inputs)),
            (None, None) => planned().ok_or_else(|| {
                problem.lacks("source of random inputs", "pass --generator PROGRAM or --spec FILE")
            })??,
        };
        let mut template = Template(invocation.arguments.clone());
        template.check_blanks(problem.context());
        if !template.has("{seed}") && !template.has("{size}") {
            template.0.push("{seed}".into());
        }
        let part = Box::new(program(problem, &invocation));
        Ok(Self::Program { part, template })
    }

    pub(crate) fn takes_size(&self) -> bool {
        !matches!(self, Self::Program { template, .. } if !template.has("{size}"))
    }

    pub(super) fn largest_size(&self, chosen: Option<u64>) -> u64 {
        match self {
            Self::InProcess(inputs) => inputs.largest_size().min(chosen.unwrap_or(u64::MAX)),
            Self::Program { .. } => chosen.unwrap_or(USUAL_MAX_SIZE),
        }
    }

    /// One input as `request` describes it.
    pub(crate) fn sample(&self, request: &Request) -> Result<Generated> {
        match self {
            Self::InProcess(inputs) => Ok(inputs.sample(request)?.into()),
            Self::Program { .. } if request.family.is_some() || request.density.is_some() => {
                refuse!(
                    "a generator program has no families or density; those need a built-in problem or a spec"
                )
            }
            Self::Program { part, template } => {
                let size = request.size.unwrap_or(10);
                let arguments = template.fill(request.seed, size);
                let origin = format!("the generator, with arguments {}", arguments.join(" "));
                Ok(Generated {
                    input: run(part, &arguments)?,
                    origin,
                    size: template.has("{size}").then_some(size),
                })
            }
        }
    }

    /// Like [`Source::sample`], but it draws again while a validator filters the input out.
    pub(crate) fn admitted_sample(
        &self,
        problem: &Problem,
        mut request: Request,
    ) -> Result<Generated> {
        for _ in 0..MOST_DRAWS {
            let generated = self.sample(&request)?;
            if self.admits(problem, &generated)? {
                return Ok(generated);
            }
            request.seed = request.seed.named("again");
        }
        Err(Error::Judge(format!("the validator rejected {MOST_DRAWS} generated inputs in a row")))
    }

    pub(super) fn of_size(&self, seed: Seed, size: u64) -> Result<Generated> {
        let mut request = Request::default();
        (request.seed, request.size) = (seed, Some(size));
        self.sample(&request)
    }

    /// Input `index` of a stress test that is to make `runs` of them.
    pub(super) fn nth(
        &self,
        seed: Seed,
        index: u64,
        size_cap: u64,
        runs: Option<u64>,
    ) -> Result<Generated> {
        if let Self::InProcess(inputs) = self {
            return Ok(inputs.stress_input(seed, index, size_cap)?.into());
        }
        let ramp = runs.unwrap_or(RAMP).clamp(2, RAMP);
        let size = (size_cap as f64).powf((index % ramp) as f64 / (ramp - 1) as f64).round() as u64;
        self.of_size(seed.nth(index), size.clamp(1, size_cap.max(1)))
    }

    /// Whether `input` may be used. The rules' own inputs are filtered; a program's must be valid.
    pub(crate) fn admits(&self, problem: &Problem, generated: &Generated) -> Result<bool> {
        let Self::Program { part, .. } = self else {
            return Ok(!problem.filters_out(&generated.input)?);
        };
        match problem.rejection(&generated.input, &problem.settings)? {
            Some(rejection) => {
                Err(part.fault(&format!("wrote an invalid input: {}", rejection.message)))
            }
            None => Ok(true),
        }
    }
}

impl From<countercase_generator::Sampled> for Generated {
    fn from(sampled: countercase_generator::Sampled) -> Self {
        Self {
            origin: format!("family {}, size {}", sampled.family, sampled.size),
            size: Some(sampled.size),
            input: sampled.text.into_bytes(),
        }
    }
}
