//! Which tokens of an input belong together, and what says how many there are.

use crate::interval::Int;

/// Names a field, a list or a repeat. Later ones have higher numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Id(pub usize);

impl Id {
    /// The whole file, as a repeat of one round.
    pub(super) const FILE: Self = Self(0);
}

/// Hands out new ids.
#[derive(Clone, Copy, Debug)]
pub(super) struct Ids {
    pub used: usize,
}

impl Ids {
    pub(super) const NONE_USED: Self = Self { used: 1 };

    pub(super) fn next(&mut self) -> Id {
        self.used += 1;
        Id(self.used - 1)
    }

    pub(super) fn several(&mut self, count: usize) -> Vec<Id> {
        (0..count).map(|_| self.next()).collect()
    }
}

#[derive(Clone, Debug)]
pub(super) struct Layout {
    pub items: Vec<Item>,
    pub ids: Ids,
}

#[derive(Clone, Debug)]
pub(super) enum Item {
    Line(Line),
    Repeat(Repeat),
    Queries(Queries),
}

#[derive(Clone, Debug)]
pub(super) struct Line {
    pub singles: Vec<Id>,
    pub list: Option<List>,
}

/// The rest of a line: its `fields`, over and over.
#[derive(Clone, Debug)]
pub(super) struct List {
    pub id: Id,
    pub count: Count,
    pub fields: Vec<Id>,
}

#[derive(Clone, Debug)]
pub(super) struct Repeat {
    pub id: Id,
    pub count: Count,
    pub body: Vec<Item>,
}

/// One line, whose first token says what follows.
#[derive(Clone, Debug)]
pub(super) struct Queries {
    pub id: Id,
    /// Empty until all inputs have been looked at.
    pub kinds: Vec<Kind>,
}

#[derive(Clone, Debug)]
pub(super) struct Kind {
    pub tag: String,
    pub line: Line,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Count {
    Fixed(usize),
    /// `factor * field + offset`.
    Field {
        field: Id,
        factor: Int,
        offset: Int,
    },
    Product(Id, Id),
    Sum(Id, Id),
    /// To the end of the line or the file.
    Free,
    /// Up to these tokens.
    Until(Vec<String>),
}

impl Count {
    pub(super) fn of(field: Id) -> Self {
        Self::Field { field, factor: 1, offset: 0 }
    }

    pub(super) fn fields(&self) -> Vec<Id> {
        match *self {
            Self::Field { field, .. } => vec![field],
            Self::Product(first, second) | Self::Sum(first, second) => vec![first, second],
            _ => Vec::new(),
        }
    }

    /// Whether the input does not state it.
    pub(super) fn is_free(&self) -> bool {
        matches!(self, Self::Free | Self::Until(_))
    }

    /// `None` if it is free, or these values give no count.
    #[inline]
    pub(super) fn eval(&self, values: &Values) -> Option<usize> {
        let count = match *self {
            Self::Fixed(count) => return Some(count),
            Self::Field { field, factor, offset } => factor * values.get(field)? + offset,
            Self::Product(first, second) => values.get(first)?.checked_mul(values.get(second)?)?,
            Self::Sum(first, second) => values.get(first)? + values.get(second)?,
            Self::Free | Self::Until(_) => return None,
        };
        count.try_into().ok()
    }
}

/// The latest value of each single field, where it is an integer, and the round of each repeat.
#[derive(Clone, Default)]
pub(super) struct Values(Vec<Option<i64>>);

impl Values {
    #[inline]
    pub(super) fn get(&self, field: Id) -> Option<Int> {
        self.0.get(field.0).copied().flatten().map(Int::from)
    }

    #[inline]
    pub(super) fn set(&mut self, field: Id, value: Option<Int>) {
        if self.0.len() <= field.0 {
            self.0.resize(field.0 + 1, None);
        }
        self.0[field.0] = value.and_then(|value| value.try_into().ok());
    }
}

impl Layout {
    /// Whether it leaves some length unexplained, and so fits inputs that have little in common.
    pub(super) fn is_loose(&self) -> bool {
        fn has_free_count(items: &[Item]) -> bool {
            items.iter().any(|item| match item {
                Item::Line(line) => {
                    line.list.as_ref().is_some_and(|list| list.count == Count::Free)
                }
                Item::Repeat(repeat) => repeat.count == Count::Free || has_free_count(&repeat.body),
                Item::Queries(_) => false,
            })
        }
        has_free_count(&self.items)
    }

    /// Reads a first line of its own as a number of tests. It must be 1 in every input.
    pub(super) fn into_one_test(mut self) -> Self {
        if let [Item::Line(Line { singles, list: None }), _, _, ..] = &self.items[..]
            && let [first] = singles[..]
            && !counts_with(&self.items, first)
        {
            let (id, body) = (self.ids.next(), self.items.split_off(1));
            self.items.push(Item::Repeat(Repeat { id, count: Count::of(first), body }));
        }
        self
    }

    /// Whether some value of the input counts a list or a repeat.
    pub(super) fn states_a_count(&self) -> bool {
        self.items.iter().any(|item| match item {
            Item::Line(line) => {
                line.list.as_ref().is_some_and(|list| !list.count.fields().is_empty())
            }
            Item::Repeat(repeat) => !repeat.count.fields().is_empty(),
            Item::Queries(_) => false,
        })
    }
}

fn counts_with(items: &[Item], field: Id) -> bool {
    items.iter().any(|item| match item {
        Item::Line(line) => {
            line.list.as_ref().is_some_and(|list| list.count.fields().contains(&field))
        }
        Item::Repeat(repeat) => {
            repeat.count.fields().contains(&field) || counts_with(&repeat.body, field)
        }
        Item::Queries(_) => false,
    })
}

impl Repeat {
    /// Its body, if that is one line.
    pub(super) fn only_line(&self) -> Option<&Line> {
        match &self.body[..] {
            [Item::Line(line)] => Some(line),
            _ => None,
        }
    }
}
