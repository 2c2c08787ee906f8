//! Expands a problem's plan into the cases that it asks for.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use countercase_generator::{Request, Seed};

use crate::build::{Invocation, Side, Target, looks_runnable};
use crate::digest::{Digest, Key};
use crate::engine::generator::{self, Template};
use crate::error::{Error, Result, refuse};
use crate::problem::config::PlanEntry;
use crate::problem::{CONFIG_FILE, Part, Problem};
use crate::{files, text};

const MOST_CASES: usize = 100_000;

pub(super) struct Planned {
    /// Its path under `data/`, without an extension.
    pub(super) name: String,
    pub(super) origin: Origin,
}

pub(super) enum Origin {
    /// Made by the problem's own rules, so valid unless a validator asks for more.
    Rules(String),
    Sample(Request),
    /// Written in the plan, at this line.
    Literal {
        text: String,
        line: usize,
    },
    File(PathBuf),
    Command(Command),
    /// The user's own input in `data/`, which only lacks its answer.
    InPlace,
}

pub(super) struct Command {
    pub(super) part: Arc<Part>,
    /// As written in the plan, with its ranges filled in.
    invocation: Invocation,
    pub(super) seed: Seed,
    size: u64,
    depends: Digest,
    /// The first case of its entry, on which the generator is put to the test.
    pub(super) is_probe: bool,
}

impl Command {
    pub(super) fn takes_seed(&self) -> bool {
        self.template().has("{seed}")
    }

    pub(super) fn run(&self, seed: Seed) -> Result<Vec<u8>> {
        generator::run(&self.part, &self.template().fill(seed, self.size))
    }

    pub(super) fn recipe(&self, problem: &Problem) -> Result<Digest> {
        let filled = Invocation {
            arguments: self.template().fill(self.seed, self.size),
            ..self.invocation.clone()
        };
        let source = problem.bench.workshop.source_with_arguments(
            problem.context(),
            &self.part.built()?.source,
            &filled,
            Side::Judge,
        )?;
        Ok(Key::new("command").and(source).and(&self.depends).finish())
    }

    fn template(&self) -> Template {
        Template(self.invocation.arguments.clone())
    }
}

pub(super) fn has_plan(problem: &Problem) -> bool {
    !problem.config.cases.is_empty()
        || problem.inputs().is_some() && problem.config.suite != Some(false)
}

pub(super) fn expand(problem: &Problem, seed: Seed) -> Result<Vec<Planned>> {
    let config = &problem.config;
    let base = problem.folder.as_deref().unwrap_or(Path::new("."));
    let mut planned = Vec::new();
    if config.suite.unwrap_or(config.cases.is_empty() || problem.builtin.is_some()) {
        match problem.inputs() {
            Some(inputs) => planned.extend(
                inputs
                    .suite(seed)?
                    .into_iter()
                    .map(|input| Planned { name: input.name, origin: Origin::Rules(input.text) }),
            ),
            None if config.suite.is_some() => {
                return Err(Error::in_file(
                    &base.join(CONFIG_FILE),
                    format_args!(
                        "{}`suite` needs an input.spec or `builtin`",
                        config.place_of("suite")
                    ),
                ));
            }
            None => {}
        }
    }
    let mut names: HashSet<_> = planned.iter().map(|case| case.name.to_lowercase()).collect();
    let mut parts = HashMap::new();
    for entry in &config.cases {
        let line = config.line_of(entry);
        let mut add = || {
            for case in
                (Entry { problem, base, entry: entry.get_ref(), line, seed }).expand(&mut parts)?
            {
                // Some file systems ignore letter case.
                if !names.insert(case.name.to_lowercase()) {
                    refuse!("there is already a case called `{}`", case.name);
                }
                planned.push(case);
            }
            if planned.len() > MOST_CASES { Err(too_many()) } else { Ok(()) }
        };
        add().map_err(|error| {
            error.about(&format!("{}: line {line}", text::path(&base.join(CONFIG_FILE))))
        })?;
    }
    Ok(planned)
}

/// What a generator may read unseen: the entry's `depends`, and data files in the generator's own folder.
pub(crate) fn dependencies(
    problem: &Problem,
    entry: &PlanEntry,
    command: &Invocation,
) -> Result<Digest> {
    let scripts = command.path().map(PathBuf::from).into_iter().chain(command.named_paths());
    let is_source = |path: &Path| {
        problem.bench.workshop.languages.by_extension(path).is_some() || looks_runnable(path)
    };
    let mut paths: Vec<_> = entry.depends.iter().map(|path| command.base.join(path)).collect();
    for script in
        scripts.filter(|script| is_source(script) && files::folder_of(script) != command.base)
    {
        paths.extend(
            files::entries(files::folder_of(&script))?
                .into_iter()
                .filter(|path| path.is_file() && !is_source(path)),
        );
    }
    Ok(Key::new("depends")
        .all(paths.iter().map(|path| Digest::of_tree(path)).collect::<Result<Vec<_>>>()?)
        .finish())
}

fn too_many() -> Error {
    Error::Usage(format!("a plan may have at most {MOST_CASES} cases"))
}

struct Entry<'a> {
    problem: &'a Problem,
    base: &'a Path,
    entry: &'a PlanEntry,
    line: usize,
    seed: Seed,
}

impl Entry<'_> {
    fn expand(&self, parts: &mut HashMap<Target, Arc<Part>>) -> Result<Vec<Planned>> {
        let entry = self.entry;
        let count = entry.count.unwrap_or(1) as usize;
        if !(1..=MOST_CASES).contains(&count) {
            refuse!("`count` must be from 1 to {MOST_CASES}");
        }
        let single = |origin| {
            if count > 1 {
                refuse!("`count` would repeat the same input");
            }
            Ok(vec![Planned { name: self.names(1)?.remove(0), origin }])
        };
        match (&entry.command, &entry.file, &entry.text, &entry.family) {
            (Some(command), None, None, None) => self.commands(command, count, parts),
            (None, Some(file), None, None) => {
                let (path, own_place) = (
                    self.base.join(file),
                    self.base.join(format!("data/{}.in", self.names(1)?[0])),
                );
                // Listing the only copy in the manifest would let a later plan delete it.
                let is_in_place = path
                    .canonicalize()
                    .is_ok_and(|real| own_place.canonicalize().is_ok_and(|own| own == real));
                single(if is_in_place { Origin::InPlace } else { Origin::File(path) })
            }
            (None, None, Some(text), None) => {
                single(Origin::Literal { text: text.clone(), line: self.line })
            }
            (None, None, None, Some(family)) => {
                let Some(inputs) = self.problem.inputs() else {
                    refuse!("`family` needs an input.spec or `builtin`")
                };
                let families = inputs.families();
                if families.iter().all(|known| known.name != family) {
                    refuse!(
                        "no family is called `{}`{}",
                        text::line(family),
                        text::suggest(family, families.iter().map(|known| known.name))
                    );
                }
                let sample = |name: String| {
                    let mut request = Request::default();
                    (request.seed, request.family, request.size) =
                        (self.seed.named(&name), Some(family.clone()), entry.size);
                    Planned { name, origin: Origin::Sample(request) }
                };
                Ok(self.names(count)?.into_iter().map(sample).collect())
            }
            _ => refuse!("a case needs exactly one of `command`, `file`, `text` and `family`"),
        }
    }

    fn commands(
        &self,
        written: &str,
        count: usize,
        parts: &mut HashMap<Target, Arc<Part>>,
    ) -> Result<Vec<Planned>> {
        let invocation = Invocation::parse(written, self.base)?;
        let template = Template(if invocation.arguments.is_empty() {
            vec!["{seed}".into()]
        } else {
            invocation.arguments.clone()
        });
        if template.has("{size}") && self.entry.size.is_none() {
            refuse!("the command has {{size}}, so the case needs `size`");
        }
        if count > 1 && !template.has("{seed}") {
            refuse!("`count` would repeat the same input, since the command has no {{seed}}");
        }
        template.check_blanks(self.problem.context());
        let depends = dependencies(self.problem, self.entry, &invocation)?;
        let mut variants = vec![template];
        while let Some((blank, range)) = variants[0].range() {
            if range.is_empty() {
                refuse!("the range {blank} is empty");
            }
            if range.end().abs_diff(*range.start()) >= (MOST_CASES / variants.len() / count) as u64
            {
                return Err(too_many());
            }
            variants = variants
                .iter()
                .flat_map(|variant| range.clone().map(|value| variant.with_first(&blank, value)))
                .collect();
        }
        let shared = |target: &Target| match target {
            Target::Path(path) => Arc::new(generator::program(
                self.problem,
                &Invocation { name: files::relative_name(path, self.base), ..invocation.clone() },
            )),
            Target::Tool(_) => Arc::new(generator::program(self.problem, &invocation)),
        };
        // A tool's name would not say which of its scripts failed, so each command has its own part.
        let part = match &invocation.target {
            Target::Path(_) => {
                Arc::clone(parts.entry(invocation.target.clone()).or_insert_with_key(shared))
            }
            tool => shared(tool),
        };
        let repeated = variants.iter().flat_map(|variant| std::iter::repeat_n(variant, count));
        let case = |(index, (name, variant)): (usize, (String, &Template))| {
            let invocation = Invocation { arguments: variant.0.clone(), ..invocation.clone() };
            let command = Command {
                part: Arc::clone(&part),
                invocation,
                seed: self.seed.named(&name),
                size: self.entry.size.unwrap_or(0),
                depends: depends.clone(),
                is_probe: index == 0,
            };
            Planned { name, origin: Origin::Command(command) }
        };
        Ok(self
            .names(variants.len() * count)?
            .into_iter()
            .zip(repeated)
            .enumerate()
            .map(case)
            .collect())
    }

    /// `secret/GROUP/NAME`, numbered if there are several.
    fn names(&self, count: usize) -> Result<Vec<String>> {
        let group = self.entry.group.as_deref().unwrap_or("secret").trim_matches('/');
        let is_rooted = ["sample", "secret"].contains(&group.split('/').next().unwrap_or_default());
        let stem = format!("{}{group}/{}", if is_rooted { "" } else { "secret/" }, self.entry.name);
        let is_plain = |part: &str| {
            part.len() <= 200
                && part.starts_with(|c: char| c.is_alphanumeric() || c == '_')
                && part.chars().all(|c| c.is_alphanumeric() || "_-.".contains(c))
        };
        if !stem.split('/').all(is_plain) {
            refuse!(
                "`{}` cannot name a case; use letters, digits, `_`, `-` and `.`",
                text::line(&stem)
            );
        }
        if stem.starts_with("secret/added/") {
            refuse!("secret/added is kept for the cases that `stress --add` saves");
        }
        let width = count.to_string().len().max(2);
        Ok(if count == 1 {
            vec![stem]
        } else {
            (1..=count).map(|number| format!("{stem}-{number:0width$}")).collect()
        })
    }
}
