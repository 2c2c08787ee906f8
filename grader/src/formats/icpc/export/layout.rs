//! The folders and names that the cases get in a package, where they run in the order of those names.

use std::collections::HashMap;

use crate::formats::layout::legal_name;
use crate::model::{Case, Group, Member, ScoringRule, Suite};

/// `data/`, or a folder in it.
#[derive(Clone, Default)]
pub(super) struct Folder<'a> {
    pub(super) name: String,
    /// The name of the problem's group that it stands for.
    pub(super) origin: String,
    pub(super) rule: Option<ScoringRule>,
    pub(super) points: CheckerPoints,
    pub(super) entries: Vec<Entry<'a>>,
}

/// What becomes of the points that the checker gives for a folder's cases.
#[derive(Clone, Copy, Default)]
pub(super) enum CheckerPoints {
    #[default]
    Counted,
    /// The cases earn the folder's `accept_score`.
    Ignored,
    /// They are a judge error.
    Forbidden,
}

#[derive(Clone)]
pub(super) enum Entry<'a> {
    Case { name: String, case: &'a Case },
    Folder(Folder<'a>),
}

/// A case with its path under `data/`.
pub(super) struct Placed<'a> {
    pub(super) name: String,
    pub(super) case: &'a Case,
}

impl<'a> Folder<'a> {
    pub(super) fn of_suite(suite: &'a Suite) -> Self {
        let mut root = match &suite.groups {
            Some(root) => {
                Self::of_group(root, &suite.cases.iter().map(|case| (&*case.name, case)).collect())
            }
            None => {
                let mut root = Self::default();
                for case in &suite.cases {
                    let is_rooted =
                        case.name.starts_with("sample/") || case.name.starts_with("secret/");
                    root.insert(
                        &format!("{}{}", if is_rooted { "" } else { "secret/" }, case.name),
                        case,
                    );
                }
                root.entries.sort_by(|a, b| a.name().cmp(b.name()));
                root
            }
        };
        root.folders_mut().for_each(Self::keep_order);
        root
    }

    /// A folder that is no group would become one in the legacy version, so its cases move up.
    fn of_group(group: &Group, cases: &HashMap<&str, &'a Case>) -> Self {
        let inner_name = |name: &str| {
            legal_name(&name[group.name.len()..].trim_start_matches('/').replace('/', "-"))
        };
        let entry = |member: &Member| match member {
            Member::Case(name) => {
                Some(Entry::Case { name: inner_name(name), case: cases.get(&**name)? })
            }
            Member::Group(inner) => Some(Entry::Folder(Self {
                name: inner_name(&inner.name),
                ..Self::of_group(inner, cases)
            })),
        };
        let entries = group.members.iter().filter_map(entry).collect();
        Self {
            origin: group.name.clone(),
            rule: Some(group.rule.clone()),
            entries,
            ..Self::default()
        }
    }

    fn insert(&mut self, path: &str, case: &'a Case) {
        let Some((first, rest)) = path.split_once('/') else {
            return self.entries.push(Entry::Case { name: legal_name(path), case });
        };
        if !self.folders().any(|folder| folder.origin == first) {
            self.entries.push(Entry::Folder(Self {
                name: legal_name(first),
                origin: first.into(),
                ..Self::default()
            }));
        }
        if let Some(folder) = self.folders_mut().find(|folder| folder.origin == first) {
            folder.insert(rest, case);
        }
    }

    /// The first failure decides a verdict, so names that would sort otherwise get numbers.
    pub(super) fn keep_order(&mut self) {
        let with_slash = |entry: &Entry<'_>| match entry {
            Entry::Case { name, .. } => name.clone(),
            Entry::Folder(folder) => format!("{}/", folder.name),
        };
        if !self.entries.is_sorted_by(|a, b| a.name() < b.name() && with_slash(a) < with_slash(b)) {
            let width = self.entries.len().to_string().len();
            for (number, entry) in (1..).zip(&mut self.entries) {
                let (Entry::Case { name, .. } | Entry::Folder(Self { name, .. })) = entry;
                *name = format!("{number:0width$}-{name}");
            }
        }
        self.folders_mut().for_each(Self::keep_order);
    }

    pub(super) fn folders(&self) -> impl Iterator<Item = &Self> {
        self.entries.iter().filter_map(|entry| match entry {
            Entry::Folder(folder) => Some(folder),
            Entry::Case { .. } => None,
        })
    }

    pub(super) fn folders_mut(&mut self) -> impl Iterator<Item = &mut Self> {
        self.entries.iter_mut().filter_map(|entry| match entry {
            Entry::Folder(folder) => Some(folder),
            Entry::Case { .. } => None,
        })
    }

    /// Those that lie directly in it.
    pub(super) fn own_cases(&self) -> impl Iterator<Item = &'a Case> {
        self.entries.iter().filter_map(|entry| match entry {
            Entry::Case { case, .. } => Some(*case),
            Entry::Folder(_) => None,
        })
    }

    /// Itself, which lies at `path` under `data/`, and all the folders below it, each with its path.
    pub(super) fn walk(&self, path: &str) -> Vec<(String, &Self)> {
        let below = self.folders().flat_map(|folder| folder.walk(&joined(path, &folder.name)));
        [(path.to_owned(), self)].into_iter().chain(below).collect()
    }

    /// All the cases in and below it, in order.
    pub(super) fn cases(&self, path: &str) -> Vec<Placed<'a>> {
        let placed = |entry: &Entry<'a>| match entry {
            Entry::Case { name, case } => vec![Placed { name: joined(path, name), case }],
            Entry::Folder(folder) => folder.cases(&joined(path, &folder.name)),
        };
        self.entries.iter().flat_map(placed).collect()
    }

    /// For adding up results, which go by the names that the cases have in the problem.
    pub(super) fn to_group(&self, path: &str) -> Option<Group> {
        let member = |entry: &Entry<'_>| match entry {
            Entry::Case { case, .. } => Some(Member::Case(case.name.clone())),
            Entry::Folder(folder) => {
                folder.to_group(&joined(path, &folder.name)).map(Member::Group)
            }
        };
        let members = self.entries.iter().map(member).collect::<Option<_>>()?;
        Some(Group { name: path.into(), rule: self.rule.clone()?, members, scored: true })
    }
}

impl Entry<'_> {
    fn name(&self) -> &str {
        let (Entry::Case { name, .. } | Entry::Folder(Folder { name, .. })) = self;
        name
    }
}

pub(super) fn joined(path: &str, name: &str) -> String {
    if path.is_empty() { name.into() } else { format!("{path}/{name}") }
}
