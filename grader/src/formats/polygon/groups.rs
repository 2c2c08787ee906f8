//! Arranges the tests as samples and groups, with the points and dependencies of each.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::testset::Test;
use super::xml::Element;
use crate::formats::layout::legal_name;
use crate::model::{Aggregation, Finding, Group, Member, SubtaskRule, WarningKind};
use crate::util::{Result, text};

#[derive(Default)]
pub(super) struct Layout {
    /// In the order in which they are judged.
    pub(super) places: Vec<Place>,
    /// `None` if no test has points.
    pub(super) groups: Option<Group>,
    /// Where the tests of each of Polygon's groups lie under `data/`.
    pub(super) folders: BTreeMap<String, Vec<String>>,
}

/// A test under one of its names.
pub(super) struct Place {
    pub(super) name: String,
    pub(super) test: usize,
    /// A sample that also counts in its group.
    pub(super) is_copy: bool,
}

/// One of Polygon's groups. The tests that name none are in one whose name is empty.
struct TestGroup<'a> {
    name: &'a str,
    declared: Option<Element<'a>>,
    tests: Vec<usize>,
}

impl<'a> TestGroup<'a> {
    fn dependencies(&self) -> Vec<&'a str> {
        let all = self.declared.iter().flat_map(|group| group.all("dependencies/dependency"));
        all.filter_map(|dependency| dependency.attribute("group")).collect()
    }

    fn is_all_or_nothing(&self) -> Result<bool> {
        self.declared
            .map_or(Ok(false), |it| it.chooses("points-policy", "complete-group", "each-test"))
    }

    /// What is odd in how it is declared. The points that count are those of its tests.
    fn remarks(&self, tests: &[Test<'_>], expects_declaration: bool) -> Result<Vec<Finding>> {
        let (name, kind) = (text::line(self.name), WarningKind::IrregularSetting);
        let Some(element) = self.declared else {
            let message = format!(
                "<groups> does not list `{name}`, so each of its tests earns its own points"
            );
            let first = self.tests.first().filter(|_| expects_declaration && !name.is_empty());
            return Ok(Vec::from_iter(
                first.map(|&test| tests[test].element.warning(message, kind)),
            ));
        };
        let mut remarks =
            element.unknown_attributes(&["name", "points", "points-policy", "feedback-policy"]);
        let sum: f64 = self.tests.iter().map(|&test| tests[test].points).sum();
        if let Some(stated) = element.attribute("points")
            && (element.number::<f64>(stated)? - sum).abs() > 1e-6
        {
            let message =
                format!("the group `{name}` is worth the {sum} points of its tests, not {stated}");
            remarks.push(element.warning(message, kind));
        }
        Ok(remarks)
    }
}

impl Layout {
    /// With `has_percentages`, a group that must pass as a whole earns its worst test's share.
    pub(super) fn new(
        testset: Element<'_>,
        tests: &[Test<'_>],
        has_percentages: bool,
        notes: &mut Vec<Finding>,
    ) -> Result<Self> {
        let is_scored = tests.iter().any(|test| test.points > 0.0);
        let mut groups = in_order_of_dependencies(collect_groups(testset, tests)?)?;
        let expects_declarations = is_scored && groups.iter().any(|it| it.declared.is_some());
        for group in &groups {
            notes.extend(group.remarks(tests, expects_declarations)?);
        }
        let mut layout = Self::default();

        // Samples that make up a group, or need none, are listed only as samples.
        let samples: Vec<_> = (0..tests.len()).filter(|&test| tests[test].is_sample).collect();
        let home =
            groups.iter_mut().find(|group| samples.iter().all(|test| group.tests.contains(test)));
        let mut are_copies = true;
        if let Some(group) = home
            && !samples.is_empty()
            && samples.iter().all(|&test| tests[test].points == 0.0)
            && (!is_scored
                || group.name.is_empty()
                || group.tests == samples && group.dependencies().is_empty())
        {
            group.tests.retain(|&test| !tests[test].is_sample);
            layout.folders.insert(group.name.into(), vec!["sample".into()]);
            are_copies = false;
        }
        let sample_members = layout.add("sample", &samples, tests, are_copies);

        let (mut subtasks, mut taken) = (Vec::new(), HashSet::new());
        for group in groups.iter().filter(|group| !group.tests.is_empty()) {
            let required =
                group.dependencies().into_iter().filter_map(|name| layout.folders.get(name));
            let require_pass: Vec<_> = required.flatten().cloned().collect();
            let aggregation = match (group.is_all_or_nothing()?, has_percentages) {
                (true, true) => Aggregation::Min,
                (true, false) => Aggregation::PassFail,
                (false, _) => Aggregation::Sum,
            };
            // The cases of a sum are all worth the same, so tests with other points form another.
            let is_worth_alike = |&a: &usize, &b: &usize| {
                aggregation != Aggregation::Sum || tests[a].points == tests[b].points
            };
            let runs: Vec<_> = group.tests.chunk_by(is_worth_alike).collect();
            for run in &runs {
                let first = &tests[run[0]].number;
                let mut folder = match group.name {
                    "" if !is_scored => "secret".into(),
                    "" => "secret/tests".into(),
                    name => format!("secret/{}", legal_name(name)),
                };
                if runs.len() > 1 || !taken.insert(folder.to_lowercase()) {
                    folder = format!("{folder}-{first}");
                }
                let max_score = Some(run.iter().map(|&test| tests[test].points).sum());
                let rule =
                    SubtaskRule { max_score, aggregation, require_pass: require_pass.clone() };
                let members = layout.add(&folder, run, tests, false);
                layout.folders.entry(group.name.into()).or_default().push(folder.clone());
                subtasks.push(Group::subtask(folder, rule, members));
            }
        }
        layout.groups = is_scored.then(|| Group::of_subtasks(sample_members, subtasks));
        Ok(layout)
    }

    fn add(
        &mut self,
        folder: &str,
        chosen: &[usize],
        tests: &[Test<'_>],
        is_copy: bool,
    ) -> Vec<Member> {
        let mut members = Vec::new();
        for &test in chosen {
            let name = format!("{folder}/{}", tests[test].number);
            members.push(Member::Case(name.clone()));
            self.places.push(Place { name, test, is_copy });
        }
        members
    }
}

/// In the order of their first tests.
fn collect_groups<'a>(testset: Element<'a>, tests: &[Test<'a>]) -> Result<Vec<TestGroup<'a>>> {
    let mut declared = HashMap::new();
    for group in testset.all("groups/group") {
        declared.insert(group.required_attribute("name")?, group);
    }
    let (mut groups, mut index_of) = (Vec::new(), HashMap::new());
    for (index, test) in tests.iter().enumerate() {
        let name = test.group.unwrap_or_default();
        let place = *index_of.entry(name).or_insert_with(|| {
            groups.push(TestGroup {
                name,
                declared: declared.get(name).copied(),
                tests: Vec::new(),
            });
            groups.len() - 1
        });
        groups[place].tests.push(index);
    }
    for dependency in testset.all("groups/group/dependencies/dependency") {
        let name = dependency.required_attribute("group")?;
        if !declared.contains_key(name) && !index_of.contains_key(name) {
            return Err(dependency.refuse(format!("there is no group `{}`", text::line(name))));
        }
    }
    Ok(groups)
}

fn in_order_of_dependencies(mut waiting: Vec<TestGroup<'_>>) -> Result<Vec<TestGroup<'_>>> {
    let mut names: HashSet<_> = waiting.iter().map(|group| group.name).collect();
    let mut ordered = Vec::new();
    while let Some(first) = waiting.first() {
        let is_ready =
            |group: &TestGroup<'_>| group.dependencies().iter().all(|name| !names.contains(name));
        let (ready, blocked) = (waiting.iter().position(is_ready), first.declared);
        if let (None, Some(element)) = (ready, blocked) {
            return Err(element.refuse("the dependencies of this group lead into a circle"));
        }
        let group = waiting.remove(ready.unwrap_or(0));
        names.remove(group.name);
        ordered.push(group);
    }
    Ok(ordered)
}
