//! A layout with the type of each field, in a form that can be looked up by id.

use std::ops::Index;

use super::layout::{Count, Id, Item, Layout, Line};
use super::lines::Lines;
use super::spelling::{Letters, Spelling, Spellings};
use super::walk::walk_all;
use crate::spec::format::Format;

/// A value is compared with this many of the values before it, at most.
const MAX_EARLIER: usize = 10;

pub(super) struct Schema {
    pub layout: Layout,
    slots: Vec<Slot>,
    /// The ids in use, in reading order.
    pub order: Vec<Id>,
}

/// A field, a list or a repeat.
#[derive(Clone, Debug)]
pub(super) struct Slot {
    /// The list or the repeat that it stands in.
    pub block: Id,
    /// The integers, and the strings of free length, that are known where it is read.
    pub earlier: Vec<Id>,
    /// It belongs to one kind of query, and so not to every round of its block.
    pub is_in_query: bool,
    /// The value before it on its line.
    pub before: Option<Id>,
    pub shape: Shape,
}

#[derive(Clone, Debug)]
pub(super) enum Shape {
    Number(Format),
    Text(Box<Text>),
    /// Numbers, each with the text before it.
    Parts(Vec<Part>),
    Block(Block),
}

#[derive(Clone, Debug)]
pub(super) struct Text {
    /// `Free` unless something says how long it is.
    pub length: Count,
    pub letters: Letters,
    /// Its different tokens, if they are few.
    pub words: Option<Vec<String>>,
    pub tokens: usize,
}

#[derive(Clone, Debug)]
pub(super) struct Part {
    pub separator: String,
    pub field: Id,
}

#[derive(Clone, Debug)]
pub(super) struct Block {
    pub count: Count,
    pub form: Form,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Form {
    /// Within one line.
    List,
    /// One line for each round.
    Lines,
    /// Several lines for each round.
    Records,
    Queries,
}

impl Index<Id> for Schema {
    type Output = Slot;

    fn index(&self, id: Id) -> &Slot {
        &self.slots[id.0]
    }
}

impl Schema {
    pub(super) fn learn(layout: Layout, inputs: &[Lines]) -> Self {
        let shape = Shape::Block(Block { count: Count::Fixed(1), form: Form::Records });
        let file =
            Slot { block: Id::FILE, earlier: Vec::new(), is_in_query: false, before: None, shape };
        let items = layout.items.clone();
        let mut schema =
            Self { slots: vec![file.clone(); layout.ids.used], layout, order: Vec::new() };
        schema.add_items(&items, file);
        let blank =
            Spellings(schema.slots.iter().map(|slot| Spelling::new(&slot.earlier)).collect());
        let Spellings(spellings) = walk_all(&schema.layout, inputs, &blank, Spellings::merge);
        for id in schema.order.clone() {
            if schema.block(id).is_none() {
                schema.slots[id.0].shape = schema.shape_of(id, &spellings[id.0]);
            }
        }
        for id in schema.order.clone() {
            let mut earlier = std::mem::take(&mut schema.slots[id.0].earlier);
            earlier.retain(|&other| {
                schema.is_integer(other)
                    || schema.text(other).is_some_and(|it| it.length == Count::Free)
            });
            schema.slots[id.0].earlier = earlier;
        }
        schema
    }

    /// `at` is the slot that the first of `items` would have.
    fn add_items(&mut self, items: &[Item], mut at: Slot) {
        for item in items {
            match item {
                Item::Line(line) => self.add_line(line, &mut at),
                Item::Repeat(repeat) => {
                    let form = match repeat.body[..] {
                        [Item::Line(_)] => Form::Lines,
                        [Item::Queries(_)] => Form::Queries,
                        _ => Form::Records,
                    };
                    self.add(
                        repeat.id,
                        &at,
                        Shape::Block(Block { count: repeat.count.clone(), form }),
                    );
                    self.add_items(&repeat.body, Slot { block: repeat.id, ..at.clone() });
                }
                Item::Queries(queries) => {
                    for kind in &queries.kinds {
                        self.add_line(&kind.line, &mut Slot { is_in_query: true, ..at.clone() });
                    }
                }
            }
        }
    }

    fn add_line(&mut self, line: &Line, at: &mut Slot) {
        for &field in &line.singles {
            self.add(field, at, Shape::Number(Format::Integer));
            at.before = Some(field);
            at.earlier.push(field);
            if at.earlier.len() > MAX_EARLIER {
                at.earlier.remove(MAX_EARLIER / 2);
            }
        }
        at.before = None;
        if let Some(list) = &line.list {
            self.add(
                list.id,
                at,
                Shape::Block(Block { count: list.count.clone(), form: Form::List }),
            );
            let inside = Slot { block: list.id, is_in_query: false, ..at.clone() };
            for (place, &field) in list.fields.iter().enumerate() {
                let earlier = [&inside.earlier, &list.fields[..place]].concat();
                self.add(
                    field,
                    &Slot {
                        earlier,
                        before: list.fields[..place].last().copied(),
                        ..inside.clone()
                    },
                    Shape::Number(Format::Integer),
                );
            }
        }
    }

    fn add(&mut self, id: Id, at: &Slot, shape: Shape) {
        self.slots[id.0] = Slot { shape, ..at.clone() };
        self.order.push(id);
    }

    fn shape_of(&mut self, id: Id, spelling: &Spelling) -> Shape {
        let is_count = self.is_count(id);
        let is_in_list = self.is_list(self[id].block);
        let is_square =
            |count: &&Count| self.block(self[id].block).is_some_and(|it| it.count == **count);
        let stated = spelling
            .lengths
            .iter()
            .filter(|count| count.fields().iter().all(|&it| self.is_integer(it)));
        // Of `n` and `m` that always agree, the one that does not count the rows counts the columns.
        let length = stated.min_by_key(|count| {
            (!matches!(count, Count::Field { factor: 1, offset: 0, .. }), is_square(count))
        });
        // Short numbers have the length of a small count by chance.
        let is_digit_string = !is_count
            && !is_in_list
            && length.is_some()
            && spelling.longest >= 3
            && !spelling.letters.has(b'-')
            && (spelling.tokens >= 2 || spelling.longest >= 6)
            && matches!(length, Some(Count::Field { offset: 0, .. }));
        if let Some(format) = spelling.number_format().filter(|_| !is_digit_string) {
            return Shape::Number(format);
        }
        let has_parts =
            spelling.parts.iter().all(|part| part.digits.is_some() || !part.has_leading_zero);
        if !spelling.parts.is_empty() && has_parts && !is_digit_string {
            return Shape::Parts(self.add_parts(id, spelling));
        }
        let length = match length {
            Some(count) if spelling.longest >= 2 && !is_in_list => count.clone(),
            _ if spelling.shortest == spelling.longest
                && (spelling.tokens >= 3 || spelling.longest == 1) =>
            {
                Count::Fixed(spelling.longest)
            }
            _ => Count::Free,
        };
        Shape::Text(Box::new(Text {
            length,
            letters: spelling.letters,
            words: spelling.words(),
            tokens: spelling.tokens,
        }))
    }

    fn add_parts(&mut self, token: Id, spelling: &Spelling) -> Vec<Part> {
        let mut parts = Vec::new();
        for part in &spelling.parts {
            let format = match part.digits {
                Some(digits) if part.has_leading_zero || digits == 2 => {
                    Format::Padded(digits as u32)
                }
                _ => Format::Integer,
            };
            let field = self.layout.ids.next();
            self.slots.push(Slot {
                shape: Shape::Number(format),
                earlier: Vec::new(),
                ..self[token].clone()
            });
            parts.push(Part {
                separator: String::from_utf8_lossy(part.separator).into_owned(),
                field,
            });
        }
        let place = self.order.iter().position(|&id| id == token).map_or(0, |place| place + 1);
        self.order.splice(place..place, parts.iter().map(|part| part.field));
        parts
    }

    pub(super) fn ids(&self) -> usize {
        self.slots.len()
    }

    pub(super) fn block(&self, id: Id) -> Option<&Block> {
        match &self[id].shape {
            Shape::Block(block) => Some(block),
            _ => None,
        }
    }

    pub(super) fn text(&self, id: Id) -> Option<&Text> {
        match &self[id].shape {
            Shape::Text(text) => Some(text),
            _ => None,
        }
    }

    pub(super) fn form(&self, id: Id) -> Option<Form> {
        self.block(id).map(|block| block.form)
    }

    pub(super) fn is_list(&self, id: Id) -> bool {
        self.form(id) == Some(Form::List)
    }

    pub(super) fn is_integer(&self, id: Id) -> bool {
        matches!(self[id].shape, Shape::Number(Format::Integer))
    }

    /// What says how many rounds or letters it has.
    pub(super) fn count(&self, id: Id) -> Option<&Count> {
        match &self[id].shape {
            Shape::Block(block) => Some(&block.count),
            Shape::Text(text) => Some(&text.length),
            _ => None,
        }
    }

    /// The lists, repeats and strings that `field` counts.
    pub(super) fn counted_by(&self, field: Id) -> impl Iterator<Item = Id> {
        let counts =
            move |&id: &Id| self.count(id).is_some_and(|count| count.fields().contains(&field));
        self.order.iter().copied().filter(counts)
    }

    pub(super) fn is_count(&self, field: Id) -> bool {
        self.counted_by(field).next().is_some()
    }

    /// Whether a field stands alone on the first line, and counts blocks that fill the rest of the file.
    pub(super) fn counts_tests(&self, field: Id) -> bool {
        let [Item::Line(first), Item::Repeat(tests)] = &self.layout.items[..] else { return false };
        first.singles == [field]
            && first.list.is_none()
            && tests.body.len() > 1
            && self.counted_by(field).eq([tests.id])
    }

    /// Whether it has a range: a number's value, or a length or a count that the input leaves free.
    pub(super) fn has_range(&self, id: Id) -> bool {
        matches!(self[id].shape, Shape::Number(_)) || self.count(id).is_some_and(Count::is_free)
    }

    /// Whether its range decides how long an input is.
    pub(super) fn is_size(&self, id: Id) -> bool {
        self.is_count(id) || self.count(id).is_some_and(Count::is_free)
    }

    /// What stands directly in a block, in reading order.
    pub(super) fn members(&self, block: Id) -> Vec<Id> {
        self.order.iter().copied().filter(|&id| self[id].block == block).collect()
    }

    /// The cells, if a block is a plain array.
    pub(super) fn array_cells(&self, block: Id) -> Option<Id> {
        match self.members(block)[..] {
            [only] if self.is_list(block) && matches!(self[only].shape, Shape::Number(_)) => {
                Some(only)
            }
            _ => None,
        }
    }

    /// The strings or the cells, if a block is a grid or a matrix.
    pub(super) fn table_cells(&self, block: Id) -> Option<Id> {
        let [row] = self.members(block)[..] else { return None };
        let is_rectangle = self.form(block) == Some(Form::Lines)
            && [block, row].iter().all(|&id| {
                self.count(id)
                    .is_some_and(|count| !count.is_free() && !count.fields().contains(&block))
            });
        is_rectangle
            .then(|| if self.text(row).is_some() { Some(row) } else { self.array_cells(row) })?
    }

    /// The grid or the matrix that a field makes up.
    pub(super) fn table_of(&self, field: Id) -> Option<Id> {
        let blocks = [self[field].block, self[self[field].block].block];
        blocks.into_iter().find(|&block| self.table_cells(block) == Some(field))
    }
}
