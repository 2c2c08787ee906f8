//! Each right program's source, with its mutants on their lines.

use askama::Template;

use crate::model::{GUESSED_INPUT, MutantClass, MutantResult, MutatedSource, MutationReport};
use crate::render::mutants::{mutant_counts, mutation_remarks};
use crate::util::text;

/// The page shows this much of an input or an output.
const SHOWN_BYTES: usize = 2000;

#[derive(Template)]
#[template(path = "render/html/templates/mutants.html")]
pub(super) struct Mutants<'a> {
    report: &'a MutationReport,
}

struct Line<'a> {
    text: String,
    /// The gravest first.
    mutants: Vec<&'a MutantResult>,
}

impl<'a> Mutants<'a> {
    pub(super) fn new(report: &'a MutationReport) -> Self {
        Self { report }
    }
}

impl Line<'_> {
    fn has_witness(&self) -> bool {
        self.mutants.iter().any(|mutant| mutant.witness.is_some())
    }

    fn classes(&self) -> Vec<&[&MutantResult]> {
        self.mutants.chunk_by(|a, b| a.class == b.class).collect()
    }
}

fn lines_of(program: &MutatedSource) -> Vec<Line<'_>> {
    let line = |source: &str| Line {
        text: text::line(&source.replace('\t', "    ")),
        mutants: Vec::new(),
    };
    let mut lines: Vec<_> = program.source.lines().map(line).collect();
    for mutant in &program.mutants {
        if let Some(line) = lines.get_mut(mutant.line.wrapping_sub(1)) {
            line.mutants.push(mutant);
        }
    }
    lines.iter_mut().for_each(|line| line.mutants.sort_by_key(|mutant| mutant.class));
    lines
}

fn badge_of(class: &MutantClass) -> &'static str {
    match class {
        MutantClass::SlipsThrough => "WA",
        MutantClass::MaySlipThrough => "TLE",
        MutantClass::NoDifference => "same",
        MutantClass::Caught => "AC",
    }
}

fn shown(content: &str) -> String {
    text::block(&text::head(content.as_bytes(), SHOWN_BYTES))
}
