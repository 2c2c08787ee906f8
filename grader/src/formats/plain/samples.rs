//! The cases of a folder that has no `.in` files, as editors and download tools save them.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::cph;
use crate::model::{Case, CaseFile, CaseSettings, Check, Finding, StatedLimits, Suite};
use crate::util::case_names::{LAYOUTS, Layout, LayoutKind, is_answer};
use crate::util::{Result, files, text};

/// The inputs of one layout, of which at least one has an answer.
struct SampleSet {
    layout: &'static Layout,
    samples: Vec<Sample>,
}

struct Sample {
    input: PathBuf,
    /// The best first.
    answers: Vec<PathBuf>,
}

pub(super) struct SampleFinder<'a> {
    pub(super) folder: &'a Path,
    pub(super) submission: Option<&'a Path>,
    pub(super) settings: &'a Arc<CaseSettings>,
}

/// Whether a file is worth passing to [`SampleFinder::find`].
pub(super) fn has_a_samples_name(path: &Path) -> bool {
    LAYOUTS.iter().any(|it| it.input_parts(path).is_some() || it.names_an_answer(path))
}

impl SampleFinder<'_> {
    /// A warning for a contestant whose samples lie beside `.in` files like `case`.
    pub(super) fn left_out_for(&self, case: &Case, paths: &[PathBuf]) -> Vec<Finding> {
        if self.submission.is_none() {
            return Vec::new();
        }
        let sets =
            sample_sets(paths).into_iter().filter(|set| set.layout.kind != LayoutKind::Scratch);
        let own_probs =
            cph::own_probs(&cph::probs_near(self.folder, self.submission), self.submission);
        let message = format!(
            "samples like this are left out, since there are cases like {}",
            text::path(case.path())
        );
        let first = sets.map(|set| set.samples[0].input.clone()).chain(own_probs).next();
        first.map(|path| Finding::warning(Check::Data, &path, message)).into_iter().collect()
    }

    /// If it is unclear which files are meant, the suite has no cases and a note that is an error.
    pub(super) fn find(&self, paths: &[PathBuf]) -> Result<Suite> {
        let (scratch, sets): (Vec<_>, Vec<_>) =
            sample_sets(paths).into_iter().partition(|set| set.layout.kind == LayoutKind::Scratch);
        let probs = cph::probs_near(self.folder, self.submission);
        let own_probs = cph::own_probs(&probs, self.submission);
        let (mut suite, left_out) = if !own_probs.is_empty() {
            (self.one_prob(&own_probs)?, sets.iter().chain(&scratch).collect())
        } else if !sets.is_empty() {
            (self.one_set(&sets, paths), scratch.iter().collect())
        } else if !probs.is_empty() {
            (self.one_prob(&probs)?, scratch.iter().collect())
        } else {
            (self.one_set(&scratch, paths), Vec::new())
        };
        for set in left_out {
            let message = "it is left out, since there are other samples; --cases reads it";
            suite.notes.push(Finding::warning(Check::Data, &set.samples[0].input, message));
        }
        suite.may_lack_answers = !suite.cases.is_empty();
        Ok(suite)
    }

    fn one_prob(&self, probs: &[PathBuf]) -> Result<Suite> {
        let [prob] = probs else {
            let names = probs.iter().map(|prob| text::path(prob));
            return Ok(self.ambiguous("cph has saved several problems", names));
        };
        let mut suite = cph::read_prob(prob, self.settings)?;
        let source = cph::source_name(prob);
        if self.submission.is_some_and(|own| files::name_of(own) != source) {
            let message = format!("these are the samples of {}", text::line(&source));
            suite.notes.push(Finding::warning(Check::Data, prob, message));
            suite.limits = StatedLimits::default();
        }
        Ok(suite)
    }

    fn one_set(&self, sets: &[SampleSet], paths: &[PathBuf]) -> Suite {
        let set = match sets {
            [] => return Suite::default(),
            [only] => only,
            _ => {
                let names = sets.iter().map(SampleSet::example);
                return self.ambiguous("the samples are named in several ways", names);
            }
        };
        let sources: BTreeSet<_> = set.samples.iter().map(|sample| set.source_of(sample)).collect();
        let own = self.submission.and_then(Path::file_stem).and_then(|stem| stem.to_str());
        let own = own.filter(|own| sources.contains(own));
        if own.is_none() && sources.len() > 1 {
            let names = sources.into_iter().map(text::line);
            return self.ambiguous("the samples belong to several programs", names);
        }
        let mut suite = Suite::default();
        if let (None, Some(_)) = (own, self.submission) {
            suite.notes.extend(set.other_owner());
        }
        for sample in &set.samples {
            if own.is_none_or(|own| own == set.source_of(sample)) {
                suite.cases.push(self.case_of(sample));
                suite.notes.extend(sample.rival_answer());
            }
        }
        let answers = set.samples.iter().flat_map(|sample| &sample.answers);
        let folders: HashSet<_> = answers.map(|answer| answer.parent()).collect();
        let orphans = paths.iter().filter(|path| {
            set.layout.names_an_answer(path) && folders.contains(&path.parent()) && !is_answer(path)
        });
        let warning =
            |path: &PathBuf| Finding::warning(Check::Data, path, "this answer has no input");
        suite.notes.extend(orphans.take(10).map(warning));
        suite
    }

    fn case_of(&self, sample: &Sample) -> Case {
        let mut name = files::relative_name(&sample.input, self.folder);
        if files::extension_of(&sample.input) == "txt" {
            name.truncate(name.len() - ".txt".len());
        }
        Case {
            answer: sample.answers.first().cloned().map(CaseFile::OnDisk),
            ..Case::new(name, CaseFile::OnDisk(sample.input.clone()), self.settings)
        }
    }

    fn ambiguous(&self, cause: &str, names: impl Iterator<Item = String>) -> Suite {
        let names = names.take(10).collect::<Vec<_>>().join(", ");
        let message = format!(
            "{cause} ({names}), so none is read; give each a folder of its own, or name one with --cases"
        );
        Suite { notes: vec![Finding::error(Check::Data, self.folder, message)], ..Suite::default() }
    }
}

/// An input belongs to the first layout in which it has an answer.
fn sample_sets(paths: &[PathBuf]) -> Vec<SampleSet> {
    let (mut sets, mut taken) = (Vec::new(), HashSet::new());
    for layout in LAYOUTS {
        let inputs =
            paths.iter().filter(|it| !taken.contains(*it) && layout.input_parts(it).is_some());
        let mut samples: Vec<_> = inputs
            .map(|input| Sample { input: input.clone(), answers: layout.usable_answers_of(input) })
            .collect();
        let answered = samples.iter().filter(|sample| !sample.answers.is_empty());
        let folders: HashSet<_> =
            answered.map(|sample| files::folder_of(&sample.input).to_owned()).collect();
        samples.retain(|sample| folders.contains(files::folder_of(&sample.input)));
        taken.extend(samples.iter().map(|sample| sample.input.clone()));
        if !samples.is_empty() {
            sets.push(SampleSet { layout, samples });
        }
    }
    sets
}

impl SampleSet {
    fn example(&self) -> String {
        let mut pairs = self.samples.iter().filter_map(|it| Some((&it.input, it.answers.first()?)));
        let shown = |(input, answer)| format!("{} with {}", text::path(input), text::path(answer));
        pairs
            .next()
            .map(|(input, answer)| shown((input.as_path(), answer.as_path())))
            .unwrap_or_default()
    }

    /// Empty unless the layout names one.
    fn source_of<'a>(&self, sample: &'a Sample) -> &'a str {
        match self.layout.input_parts(&sample.input) {
            Some(parts) if self.layout.kind == LayoutKind::PerSource => parts.text,
            _ => "",
        }
    }

    /// A warning if the samples are named after a file that lies with them.
    fn other_owner(&self) -> Option<Finding> {
        let first = self.samples.first()?;
        let has_its_name =
            |path: &PathBuf| path.file_stem().is_some_and(|it| it == self.source_of(first));
        let owner =
            files::entries(files::folder_of(&first.input)).ok()?.into_iter().find(has_its_name)?;
        let message = format!("these are the samples of {}", text::line(&files::name_of(&owner)));
        Some(Finding::warning(Check::Data, &first.input, message))
    }
}

impl Sample {
    fn rival_answer(&self) -> Option<Finding> {
        let [best, other, ..] = &self.answers[..] else { return None };
        let [of_best, of_other] =
            [best, other].map(|path| files::read(path, files::DATA_LIMIT).ok());
        (of_best != of_other).then(|| {
            let message =
                format!("it differs from {}, which is taken for the answer", text::path(best));
            Finding::warning(Check::Data, other, message)
        })
    }
}
