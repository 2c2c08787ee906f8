//! Expands a problem's plan into the cases that it asks for.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::sync::Arc;

use countercase_generator::{Request, Seed};

use super::planned::{GeneratorCall, InputOrigin, PlannedCase, generator_dependencies};
use super::suite::{DefaultSuite, SuiteKey, default_suite, group_suite};
use crate::build::parse_invocation;
use crate::judge::{ArgumentTemplate, Judge, JuryProgram, generator_program};
use crate::model::{Invocation, ListedCase, MAX_CASES, PlanEntry, PlannedInput};
use crate::util::{Error, Position, Result, files, refuse, text};

pub(super) fn expand_plan(judge: &Judge, key: SuiteKey) -> Result<Vec<PlannedCase>> {
    let plan = &judge.problem.plan;
    if let Some(list) = &plan.list {
        let case = |(index, case): (usize, &ListedCase)| PlannedCase {
            shared_as: case.shared_as.clone(),
            ..PlannedCase::new(case.name.clone(), InputOrigin::Listed(index))
        };
        return Ok(list
            .as_ref()
            .map_err(Error::clone)?
            .cases
            .iter()
            .enumerate()
            .map(case)
            .collect());
    }
    let mut expander = Expander {
        judge,
        seed: key.seed,
        cases: Vec::new(),
        names: HashSet::new(),
        programs: HashMap::new(),
    };
    if plan.has_suite.clone()? {
        let DefaultSuite { inputs, is_filtered } = default_suite(judge, key)?;
        for input in inputs {
            expander.add(input.name, InputOrigin::Suite { text: input.text, is_filtered })?;
        }
    }
    for group in plan.groups.iter().filter(|group| group.has_suite) {
        let locate = |error: Error| error.at(Position::of_line(group.line)).in_file(&plan.file);
        for input in group_suite(judge, group, key.seed).map_err(locate)? {
            let origin = InputOrigin::Suite { text: input.text, is_filtered: true };
            expander.add(input.name, origin).map_err(locate)?;
        }
    }
    for entry in &plan.entries {
        expander
            .add_entry(entry)
            .map_err(|error| error.at(Position::of_line(entry.line)).in_file(&plan.file))?;
    }
    Ok(expander.cases)
}

struct Expander<'a> {
    judge: &'a Judge,
    seed: Seed,
    cases: Vec<PlannedCase>,
    /// In lower case, since some file systems ignore letter case.
    names: HashSet<String>,
    /// Entries that name one file share its build.
    programs: HashMap<PathBuf, Arc<JuryProgram>>,
}

impl Expander<'_> {
    fn add(&mut self, name: String, origin: InputOrigin) -> Result<()> {
        if !self.names.insert(name.to_lowercase()) {
            refuse!("there is already a case called `{name}`");
        }
        self.cases.push(PlannedCase::new(name, origin));
        if self.cases.len() > MAX_CASES { Err(too_many()) } else { Ok(()) }
    }

    fn add_entry(&mut self, entry: &PlanEntry) -> Result<()> {
        if !(1..=MAX_CASES).contains(&entry.count) {
            refuse!("`count` must be from 1 to {MAX_CASES}");
        }
        let first = self.cases.len();
        self.add_inputs(entry)?;
        match &mut self.cases[first..] {
            [only] => only.answer.clone_from(&entry.answer),
            _ if entry.answer.is_some() => {
                refuse!("an answer is for one case, and this entry makes several")
            }
            _ => {}
        }
        Ok(())
    }

    fn add_inputs(&mut self, entry: &PlanEntry) -> Result<()> {
        match entry.input.clone()? {
            PlannedInput::Command(command) => self.add_commands(entry, &command),
            PlannedInput::Family(family) => self.add_samples(entry, &family),
            _ if entry.count > 1 => refuse!("`count` would repeat the same input"),
            PlannedInput::Text(text) => {
                self.add(case_stem(entry)?, InputOrigin::Text { text, line: entry.line })
            }
            PlannedInput::File(path) => self.add_file(case_stem(entry)?, path),
        }
    }

    fn add_file(&mut self, name: String, path: PathBuf) -> Result<()> {
        let own_place = self.judge.problem.base().join(format!("data/{name}.in"));
        // Listing the only copy in the manifest would let a later plan delete it.
        let is_in_place = path
            .canonicalize()
            .is_ok_and(|real| own_place.canonicalize().is_ok_and(|own| own == real));
        self.add(name, if is_in_place { InputOrigin::InPlace } else { InputOrigin::File(path) })
    }

    fn add_samples(&mut self, entry: &PlanEntry, family: &str) -> Result<()> {
        let Some(rules) = self.judge.problem.rules_in_group(&entry.group) else {
            refuse!("`family` needs an input.spec or `builtin`")
        };
        let known: Vec<_> = rules.families().iter().map(|known| known.name).collect();
        if !known.contains(&family) {
            refuse!("no family is called `{}`{}", text::line(family), text::suggest(family, known));
        }
        for name in case_names(entry, entry.count)? {
            let mut request = Request::default();
            request.seed = self.seed.named(&name);
            request.family = Some(family.into());
            request.size = entry.size;
            self.add(name, InputOrigin::Sample(request))?;
        }
        Ok(())
    }

    fn add_commands(&mut self, entry: &PlanEntry, command: &str) -> Result<()> {
        let invocation = parse_invocation(command, self.judge.problem.base())?;
        let template = checked_template(entry, &invocation)?;
        template.warn_of_typos(self.judge.events());
        let dependencies = generator_dependencies(self.judge, entry, &invocation)?;
        let variants = with_ranges_filled(template, MAX_CASES / entry.count)?;
        let program = self.program(invocation);
        let templates =
            variants.iter().flat_map(|variant| std::iter::repeat_n(variant, entry.count));
        let names = case_names(entry, variants.len() * entry.count)?;
        for (index, (name, template)) in names.into_iter().zip(templates).enumerate() {
            let call = GeneratorCall {
                program: Arc::clone(&program),
                template: template.clone(),
                seed: self.seed.named(&name),
                size: entry.size.unwrap_or(0),
                dependencies: dependencies.clone(),
                is_first: index == 0,
            };
            self.add(name, InputOrigin::Command(call))?;
        }
        Ok(())
    }

    fn program(&mut self, mut invocation: Invocation) -> Arc<JuryProgram> {
        let Some(path) = invocation.path().map(PathBuf::from) else {
            // A tool's name would not say which of its scripts failed, so each command has its own.
            return Arc::new(generator_program(self.judge, &invocation));
        };
        invocation.name = files::relative_name(&path, &invocation.base);
        Arc::clone(
            self.programs
                .entry(path)
                .or_insert_with(|| Arc::new(generator_program(self.judge, &invocation))),
        )
    }
}

/// A command without arguments gets the seed.
fn checked_template(entry: &PlanEntry, invocation: &Invocation) -> Result<ArgumentTemplate> {
    let mut template = ArgumentTemplate(invocation.arguments.clone());
    if template.0.is_empty() {
        template.0.push("{seed}".into());
    }
    if template.has("{size}") && entry.size.is_none() {
        refuse!("the command has {{size}}, so the case needs `size`");
    }
    if entry.count > 1 && !template.has("{seed}") {
        refuse!("`count` would repeat the same input, since the command has no {{seed}}");
    }
    Ok(template)
}

/// One template for each combination of the ranges' values, of which there may be `max`.
fn with_ranges_filled(template: ArgumentTemplate, max: usize) -> Result<Vec<ArgumentTemplate>> {
    let mut variants = vec![template];
    while let Some(range) = variants[0].first_range() {
        if range.values.is_empty() {
            refuse!("the range {} is empty", range.written);
        }
        if range.values.end().abs_diff(*range.values.start()) >= (max / variants.len()) as u64 {
            return Err(too_many());
        }
        let filled = |variant: &ArgumentTemplate| -> Vec<_> {
            range.values.clone().map(|value| variant.with_value(&range, value)).collect()
        };
        variants = variants.iter().flat_map(filled).collect();
    }
    Ok(variants)
}

/// `GROUP/NAME`, numbered if there are several.
fn case_names(entry: &PlanEntry, count: usize) -> Result<Vec<String>> {
    let stem = case_stem(entry)?;
    if count == 1 {
        return Ok(vec![stem]);
    }
    let width = count.to_string().len().max(2);
    Ok((1..=count).map(|number| format!("{stem}-{number:0width$}")).collect())
}

fn case_stem(entry: &PlanEntry) -> Result<String> {
    let stem = format!("{}/{}", entry.group, entry.name);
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
        refuse!("secret/added is kept for the cases that `harden` and `stress --add` save");
    }
    Ok(stem)
}

fn too_many() -> Error {
    Error::usage(format!("a plan may have at most {MAX_CASES} cases"))
}
