//! Tells the kinds of query apart, by the first token of each line.

use std::collections::BTreeMap;

use super::layout::{Count, Id, Ids, Item, Kind, Layout, Line, List, Queries, Repeat};
use super::lines::{Lines, constant, integer, is_word};
use super::walk::{ShapeOnly, Visitor, walk, walk_all};

const MAX_KINDS: usize = 12;
const MAX_VALUES: usize = 8;

/// What the lines with one tag have in common.
#[derive(Clone, Copy)]
struct KindShape {
    lines: usize,
    /// The number of tokens after the tag, if it never varies.
    width: Option<usize>,
    /// Whether the first, the second and the third of them says how many more follow it.
    counts_rest: [bool; 3],
}

impl KindShape {
    fn merge(self, other: Self) -> Self {
        Self {
            lines: self.lines + other.lines,
            width: self.width.filter(|_| self.width == other.width),
            counts_rest: std::array::from_fn(|at| self.counts_rest[at] && other.counts_rest[at]),
        }
    }

    fn line(self, ids: &mut Ids) -> Option<Line> {
        if let Some(width @ ..=MAX_VALUES) = self.width {
            return Some(Line { singles: ids.several(width), list: None });
        }
        let count = self.counts_rest.iter().position(|&counts| counts)?;
        let singles = ids.several(count + 1);
        let list =
            List { id: ids.next(), count: Count::of(singles[count]), fields: ids.several(1) };
        Some(Line { singles, list: Some(list) })
    }
}

type Tags<'a> = BTreeMap<&'a [u8], KindShape>;

/// The tags of each `Queries`. One more than the limit is enough to tell that there are too many.
#[derive(Clone, Default)]
struct TagCollector<'a>(BTreeMap<Id, Tags<'a>>);

impl<'a> TagCollector<'a> {
    fn add(&mut self, queries: Id, tag: &'a [u8], shape: KindShape) {
        let tags = self.0.entry(queries).or_default();
        if let Some(known) = tags.get_mut(tag) {
            *known = known.merge(shape);
        } else if tags.len() <= MAX_KINDS {
            tags.insert(tag, shape);
        }
    }

    fn merge(mut self, other: Self) -> Self {
        for (queries, tags) in other.0 {
            tags.into_iter().for_each(|(tag, shape)| self.add(queries, tag, shape));
        }
        self
    }
}

impl<'a> Visitor<'a> for TagCollector<'a> {
    const READS_TOKENS: bool = false;

    fn query(&mut self, queries: Id, lines: &Lines<'a>, line: usize) {
        let (mut tokens, width) = (lines.tokens(line), lines.width(line) - 1);
        let tag = tokens.next().unwrap_or_default();
        let counts_rest = std::array::from_fn(|at| {
            tokens.next().and_then(integer).is_some_and(|count| count == (width - at - 1) as i128)
        });
        self.add(queries, tag, KindShape { lines: 1, width: Some(width), counts_rest });
    }
}

/// Fills in the kinds of a layout's queries; `None` if some tag does not decide its line. Lines that
/// all have one length become queries too, if they begin as queries do.
pub(super) fn with_kinds(mut layout: Layout, inputs: &[Lines]) -> Option<Layout> {
    resolve(&mut layout, inputs, may_be_kinds)?;
    for candidate in 0.. {
        let (mut split, mut passed, mut is_late) = (layout.clone(), 0, None);
        let id = split.ids.next();
        for_each_repeat(&mut split.items, &mut |repeat, place| {
            if may_be_queries(repeat) {
                if passed == candidate {
                    repeat.body = vec![Item::Queries(Queries { id, kinds: Vec::new() })];
                    is_late = Some(place > 1);
                }
                passed += 1;
            }
        });
        let Some(is_late) = is_late else { break };
        let fits = |lines| walk(&split, lines, &mut ShapeOnly).is_ok();
        if inputs.iter().all(fits)
            && resolve(&mut split, inputs, |tags| look_like_kinds(tags, is_late)).is_some()
        {
            return Some(split);
        }
    }
    Some(layout)
}

/// Lines of a few values, as many as some value says.
fn may_be_queries(repeat: &Repeat) -> bool {
    matches!(repeat.count, Count::Field { factor: 1, offset: 0, .. })
        && repeat.only_line().is_some_and(|line| line.list.is_none() && line.singles.len() >= 2)
}

/// Any few lines could be called one kind each, so tags must be alike, and numbers must recur.
fn may_be_kinds(tags: &Tags) -> bool {
    match tags.keys().filter(|tag| is_word(tag)).count() {
        0 => tags.values().any(|shape| shape.lines > 1),
        // Rows of a grid are words too.
        words => {
            words == tags.len()
                && tags.keys().all(|tag| {
                    tag.len() == 1 || tag.iter().any(u8::is_ascii_alphabetic) || is_operator(tag)
                })
        }
    }
}

fn is_operator(tag: &[u8]) -> bool {
    tag.iter().all(|byte| b"+-?!<>=".contains(byte))
}

/// The first ends of a few edges can be just 1 and 2 as well, so numbers need more lines to go by,
/// unless the lines come late, after the data that they would ask about.
fn look_like_kinds(tags: &Tags, is_late: bool) -> bool {
    let lines: usize = tags.values().map(|shape| shape.lines).sum();
    let width = tags.values().find_map(|shape| shape.width).unwrap_or(0);
    match &tags.keys().copied().collect::<Vec<_>>()[..] {
        [_] => false,
        [b"0", b"1"] | [b"1", b"2"] => (width >= 2 && (is_late || lines >= 6)) || lines >= 20,
        [b"0", b"1", b"2"] | [b"1", b"2", b"3"] => lines >= 40,
        words => {
            words.iter().all(|tag| is_word(tag)) && words.len() <= 4 && lines >= 2 * words.len()
        }
    }
}

/// Gives each `Queries` without kinds its kinds, if `accepts` its tags.
fn resolve(layout: &mut Layout, inputs: &[Lines], accepts: impl Fn(&Tags) -> bool) -> Option<()> {
    let TagCollector(all) = walk_all(layout, inputs, &TagCollector::default(), TagCollector::merge);
    let (ids, mut is_resolved) = (&mut layout.ids, true);
    for_each_repeat(&mut layout.items, &mut |repeat, _| {
        if let [Item::Queries(Queries { id, kinds })] = &mut repeat.body[..]
            && kinds.is_empty()
        {
            let tags = all.get(id).filter(|tags| tags.len() <= MAX_KINDS && accepts(tags));
            let kind = |(tag, shape): (&&[u8], &KindShape)| {
                Some(Kind { tag: constant(tag)?, line: shape.line(ids)? })
            };
            *kinds = tags.and_then(|tags| tags.iter().map(kind).collect()).unwrap_or_default();
            is_resolved &= !kinds.is_empty();
        }
    });
    is_resolved.then_some(())
}

/// `visit` also gets the repeat's place in its block.
fn for_each_repeat(items: &mut [Item], visit: &mut impl FnMut(&mut Repeat, usize)) {
    for (place, item) in items.iter_mut().enumerate() {
        if let Item::Repeat(repeat) = item {
            visit(repeat, place);
            for_each_repeat(&mut repeat.body, visit);
        }
    }
}
