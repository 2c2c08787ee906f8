//! The solutions, with their tags as expected verdicts.

use super::groups::Layout;
use super::programs::Programs;
use super::xml::Element;
use crate::formats::submissions::{ANY, Rule, submission_with};
use crate::model::Verdict::{self, Ac, Re, Tle, Wa};
use crate::model::{ExpectedScore, Finding, JurySubmission, Pattern};
use crate::util::{Result, text};

/// Each with the verdicts that it permits, and those of which it requires one.
const TAGS: [(&str, &[Verdict], &[Verdict]); 9] = [
    ("main", &[Ac], ANY),
    ("accepted", &[Ac], ANY),
    ("wrong-answer", &[Ac, Wa], &[Wa]),
    ("presentation-error", &[Ac, Wa], &[Wa]),
    ("time-limit-exceeded", &[Ac, Tle], &[Tle]),
    ("time-limit-exceeded-or-accepted", &[Ac, Tle], ANY),
    ("time-limit-exceeded-or-memory-limit-exceeded", &[Ac, Tle, Re], &[Tle, Re]),
    ("memory-limit-exceeded", &[Ac, Re], &[Re]),
    ("rejected", ANY, &[Wa, Tle, Re]),
];

pub(super) fn read_solutions(
    programs: &Programs<'_>,
    layout: &Layout,
    notes: &mut Vec<Finding>,
) -> Result<Vec<JurySubmission>> {
    let mut submissions = Vec::new();
    for solution in programs.root.all("assets/solutions/solution") {
        let (source, tag) = (solution.required("source")?, solution.required_attribute("tag")?);
        let (program, path) = (programs.solution(source)?, source.file()?);
        let Some(rule) = rule_of(tag) else {
            let (name, tag) = (text::line(&program.name), text::line(tag));
            notes.push(
                solution.unsupported(format!("{name} is not judged, since its tag is `{tag}`")),
            );
            continue;
        };
        let mut submission =
            submission_with(program, path, with_extra_tags(rule, solution, layout)?);
        submission.is_model_solution = tag == "main";
        if submission.must_pass() {
            submission.expected_score = ExpectedScore::Full;
        }
        submissions.push(submission);
    }
    Ok(submissions)
}

fn rule_of(tag: &str) -> Option<Rule> {
    let (_, permitted, required) = TAGS.iter().find(|(name, ..)| *name == tag)?;
    Some(Rule::expecting(permitted, required))
}

/// In its group, an extra tag takes the place of the solution's own.
fn with_extra_tags(mut own: Rule, solution: Element<'_>, layout: &Layout) -> Result<Vec<Rule>> {
    let cases_in = |folders: &[&String]| {
        let folders: Vec<_> = folders.iter().map(|folder| format!("{folder}/[0-9]*")).collect();
        Pattern::new(&format!("{{{}}}", folders.join(",")))
    };
    let mut others: Vec<_> = layout.folders.values().flatten().collect();
    let mut rules = Vec::new();
    for extra in solution.all("extra-tags/extra-tag") {
        let Some(folders) = extra.attribute("group").and_then(|group| layout.folders.get(group))
        else {
            continue;
        };
        others.retain(|other| !folders.contains(other));
        let mut rule =
            rule_of(extra.required_attribute("tag")?).unwrap_or(Rule::expecting(ANY, ANY));
        rule.expected.cases = Some(cases_in(&folders.iter().collect::<Vec<_>>())?);
        rules.push(rule);
    }
    // Where the groups say the same or more, the solution's own tag holds for all the cases.
    let verdicts = rules.iter().flat_map(|rule| &rule.expected.permitted);
    let wider: Vec<_> =
        verdicts.filter(|verdict| !own.expected.permits(**verdict)).copied().collect();
    if !wider.is_empty() && !others.is_empty() {
        let mut rest = Rule::expecting(&own.expected.permitted, ANY);
        rest.expected.cases = Some(cases_in(&others)?);
        rules.push(rest);
    }
    own.expected.permitted.extend(wider);
    own.expected.permitted.sort();
    own.expected.permitted.dedup();
    rules.insert(0, own);
    Ok(rules)
}
