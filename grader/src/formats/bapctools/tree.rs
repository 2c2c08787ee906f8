//! Walks the groups of `generators.yaml`: it numbers the cases, and resolves `include`.

use std::collections::HashMap;

use super::case::{CaseReader, INHERITED_KEYS, Inherited, is_case};
use super::count::Count;
use crate::formats::icpc::BAPCTOOLS_PARTS;
use crate::formats::layout::is_legal_name;
use crate::formats::yaml::Node;
use crate::model::{Finding, ListedCase, MAX_CASES};
use crate::util::{Result, text};

const GROUP_FILES: [&str; 2] = ["test_group.yaml", "testdata.yaml"];
const GROUP_KEYS: [&str; 2] = ["data", "include"];
/// Older files have the last two, which change no case.
const ROOT_KEYS: [&str; 4] = ["generators", "version", "gitignore_generated", "parallel"];

/// In the order in which their cases are numbered.
const PARTS: [&str; 8] = [
    "sample",
    "secret",
    "invalid_output",
    "invalid_answer",
    "invalid_input",
    "valid_output",
    "testing_tool_test",
    "fuzz",
];

pub(super) struct GroupFile {
    /// A path under `data/`.
    pub(super) group: String,
    /// Under the key that is the file's name.
    pub(super) keys: Node,
}

#[derive(Default)]
pub(super) struct Tree {
    pub(super) cases: Vec<ListedCase>,
    pub(super) group_files: Vec<GroupFile>,
    /// The index of the case that makes each name, or of which that name is a link.
    names: HashMap<String, usize>,
    /// What each key stands for, once for every case or group that has it.
    keys: HashMap<String, Vec<Vec<Shared>>>,
    numbers: Numbers,
}

/// A case as `include` brings it into another group.
#[derive(Clone)]
struct Shared {
    /// Without its folder.
    name: String,
    index: usize,
}

/// The numbers in front of the names in a list.
#[derive(Default)]
struct Numbers {
    last: usize,
    total: usize,
}

impl Numbers {
    fn next(&mut self, key: &str) -> String {
        self.last += 1;
        let number = format!("{:01$}", self.last, self.total.to_string().len());
        if key.is_empty() { number } else { format!("{number}-{key}") }
    }
}

/// The entries of a group's `data`.
struct Children<'a> {
    nodes: Vec<&'a Node>,
    are_numbered: bool,
}

impl<'a> Children<'a> {
    fn of(group: &'a Node) -> Result<Self> {
        let Some(items) = group.get("data").and_then(Node::items) else {
            let mut nodes: Vec<_> =
                group.read("data", Node::entries)?.unwrap_or_default().iter().collect();
            nodes.sort_by_key(|node| &node.key);
            return Ok(Self { nodes, are_numbered: false });
        };
        let only_entry = |item: &'a Node| {
            match item.entries() {
            Ok([only]) => Ok(only),
            _ => Err(item.refuse("each item of `data` must be one `name: case`, with the case's own keys indented below")),
        }
        };
        Ok(Self { nodes: items.iter().map(only_entry).collect::<Result<_>>()?, are_numbered: true })
    }

    /// Cases are numbered through the whole file, and all with the width of the last.
    fn numbered_cases(&self) -> Result<usize> {
        let count = |node: &&Node| match (is_case(node), self.are_numbered) {
            (true, true) => Ok(Count::of(node)?.values.len()),
            (true, false) => Ok(0),
            (false, _) => Children::of(node)?.numbered_cases(),
        };
        self.nodes.iter().map(count).sum()
    }
}

impl Tree {
    pub(super) fn read(
        root: &Node,
        reader: &CaseReader<'_>,
        notes: &mut Vec<Finding>,
    ) -> Result<Self> {
        let known = [&GROUP_KEYS[..], &GROUP_FILES, &INHERITED_KEYS, &ROOT_KEYS].concat();
        notes.extend(root.unknown_keys(&known, &[])?);
        let mut tree = Self::default();
        tree.numbers.total = Children::of(root)?.numbered_cases()?;
        tree.add_group_files(root, "");
        let Some(data) = root.get("data") else { return Ok(tree) };
        let mut parts = PARTS.to_vec();
        parts.extend(BAPCTOOLS_PARTS.iter().filter(|part| !PARTS.contains(part)));
        notes.extend(data.unknown_keys(&parts, &[])?);
        let inherited = reader.inherit(&Inherited::default(), root)?;
        for part in parts.iter().filter_map(|part| data.get(part)) {
            part.entries()?;
            tree.read_group(part, &part.key, &inherited, reader, notes)?;
        }
        Ok(tree)
    }

    fn add_group_files(&mut self, node: &Node, group: &str) {
        let stated = GROUP_FILES.iter().filter_map(|name| node.get(name));
        let stated = stated.filter(|keys| !matches!(keys.entries(), Ok([])));
        self.group_files
            .extend(stated.map(|keys| GroupFile { group: group.into(), keys: keys.clone() }));
    }

    /// Gives all the cases in and below it.
    fn read_group(
        &mut self,
        node: &Node,
        name: &str,
        outer: &Inherited,
        reader: &CaseReader<'_>,
        notes: &mut Vec<Finding>,
    ) -> Result<Vec<Shared>> {
        notes.extend(
            node.unknown_keys(&[&GROUP_KEYS[..], &GROUP_FILES, &INHERITED_KEYS].concat(), &[])?,
        );
        self.add_group_files(node, name);
        let (inherited, included) = (reader.inherit(outer, node)?, self.included(node)?);

        let children = Children::of(node)?;
        let groups = children.nodes.iter().filter(|child| !is_case(child)).count();
        let mut group_numbers = Numbers { last: 0, total: groups };
        let mut members = Vec::new();
        for child in children.nodes {
            if is_case(child) {
                let entry = Entry { node: child, group: name, is_numbered: children.are_numbered };
                members.extend(self.read_cases(&entry, &inherited, reader, notes)?);
                continue;
            }
            let own = if children.are_numbered {
                group_numbers.next(&child.key)
            } else {
                child.key.clone()
            };
            let inner = format!("{name}/{}", checked_name(&own, child)?);
            members.extend(self.read_group(child, &inner, &inherited, reader, notes)?);
        }
        for shared in included {
            if self.claim(format!("{name}/{}", shared.name), shared.index, node)? {
                self.cases[shared.index].shared_as.push(format!("{name}/{}", shared.name));
                members.push(shared);
            }
        }
        self.keys.entry(node.key.clone()).or_default().push(members.clone());
        Ok(members)
    }

    fn read_cases(
        &mut self,
        &Entry { node, group, is_numbered }: &Entry<'_>,
        inherited: &Inherited,
        reader: &CaseReader<'_>,
        notes: &mut Vec<Finding>,
    ) -> Result<Vec<Shared>> {
        let (count, first) = (Count::of(node)?, self.cases.len());
        let command = node.get("generate").or(node.get("input")).map(Node::text).transpose()?;
        let varies = command.is_some_and(|line| line.contains("{count}") || line.contains("{seed"));
        let mut members = Vec::new();
        for &value in &count.values {
            let own = if is_numbered { self.numbers.next(&node.key) } else { node.key.clone() };
            let own = own + &count.name_ending(value);
            let name = format!("{group}/{}", checked_name(&own, node)?);
            let index = if varies { self.cases.len() } else { first };
            self.claim(name.clone(), index, node)?;
            match self.cases.get_mut(index) {
                Some(same) => same.shared_as.push(name),
                None => {
                    // An entry's faults are told once, however often it is repeated.
                    let notes = if members.is_empty() { &mut *notes } else { &mut Vec::new() };
                    self.cases.push(reader.read(node, name, value, inherited, notes)?);
                }
            }
            members.push(Shared { name: own, index });
        }
        self.keys.entry(node.key.clone()).or_default().push(members.clone());
        Ok(members)
    }

    /// False if that case already has this name.
    fn claim(&mut self, name: String, index: usize, place: &Node) -> Result<bool> {
        if self.names.len() >= MAX_CASES {
            return Err(place.refuse(format!("a plan may have at most {MAX_CASES} cases")));
        }
        match self.names.insert(name.clone(), index) {
            None => Ok(true),
            Some(other) if other == index => Ok(false),
            Some(_) => {
                Err(place.refuse(format!("two cases would be called {}", text::line(&name))))
            }
        }
    }

    fn included(&self, group: &Node) -> Result<Vec<Shared>> {
        let Some(node) = group.get("include") else { return Ok(Vec::new()) };
        let mut included = Vec::new();
        for key in node.words()? {
            let shown = text::line(&key);
            match self.keys.get(&key).map(Vec::as_slice) {
                Some([only]) => included.extend_from_slice(only),
                Some(_) => {
                    return Err(
                        node.refuse(format!("`{shown}` is the key of several cases or groups"))
                    );
                }
                None => {
                    let mut known: Vec<_> = self.keys.keys().collect();
                    known.sort();
                    let hint = text::suggest(&key, known);
                    return Err(node.refuse(format!(
                        "`{shown}` is the key of no earlier case or group{hint}"
                    )));
                }
            }
        }
        Ok(included)
    }
}

/// An entry that makes cases, with its place.
struct Entry<'a> {
    node: &'a Node,
    group: &'a str,
    is_numbered: bool,
}

fn checked_name<'a>(name: &'a str, place: &Node) -> Result<&'a str> {
    if !is_legal_name(name) || name == "test_group" || name.ends_with(".in") {
        let cause = format!(
            "`{}` cannot name a case or group; use letters, digits, `_`, `-` and `.`, and no `.in`",
            text::line(name)
        );
        return Err(place.refuse(cause));
    }
    Ok(name)
}
