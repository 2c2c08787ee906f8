//! Names the values of a draft as a problem statement would.

use std::ops::Index;

use super::draft::Draft;
use super::layout::{Count, Id};
use super::rule::Rule;
use super::schema::{Form, Shape};
use crate::spec::bounds::Side;

/// For when the usual names are taken. `i` and `j` are kept for positions.
const SPARE: &str = "x y z a b c d e f h p";

pub(super) struct Names(Vec<String>);

impl Index<Id> for Names {
    type Output = str;

    fn index(&self, id: Id) -> &str {
        &self.0[id.0]
    }
}

impl Names {
    pub(super) fn of(draft: &Draft) -> Self {
        let schema = draft.schema;
        let mut names = Self(vec![String::new(); schema.ids()]);
        let mut order = schema.order.clone();
        // Counts choose first.
        order.sort_by_key(|&id| !draft.is_size(id) || !schema.is_integer(id));
        for id in order {
            // A name is known to the end of its block, and each kind of query is a block.
            let is_visible = |inner: Id, outer: Id| {
                let mut blocks = std::iter::successors(Some(schema[inner].block), |&it| {
                    (it != Id::FILE).then(|| schema[it].block)
                });
                let home = home_of(draft, outer);
                blocks.any(|block| block == home)
                    && (!schema[outer].is_in_query
                        || schema[inner].earlier.contains(&outer)
                        || !schema.is_integer(outer))
            };
            let clashes = |name: &str| {
                let mut holders = schema.order.iter().filter(|&&other| names[other] == *name);
                holders.any(|&other| is_visible(id, other) || is_visible(other, id))
            };
            let usual =
                usual_names(draft, id).split(' ').chain(SPARE.split(' ')).map(str::to_owned);
            let mut all = usual.chain((1..).map(|number| format!("x{number}")));
            let name = all.find(|name| !clashes(name)).filter(|_| schema.block(id).is_none());
            names.0[id.0] = name.unwrap_or_else(|| "row".to_owned());
        }
        names
    }
}

/// The block in which a name is known: an array or a table is no block of its own in a spec.
fn home_of(draft: &Draft, field: Id) -> Id {
    let (schema, block) = (draft.schema, draft.schema[field].block);
    match schema.table_of(field) {
        Some(table) => schema[table].block,
        None if schema.is_list(block) => schema[block].block,
        None => block,
    }
}

fn usual_names(draft: &Draft, id: Id) -> &'static str {
    let (schema, block) = (draft.schema, draft.schema[id].block);
    let members = schema.members(block);
    let is_position = |id| {
        draft.relations(id, Side::Upper).any(|it| {
            draft.is_size(it.by) && draft.binds(it) || it.is_tight && draft.is_size(it.by)
        })
    };
    let follows = |later, earlier| {
        block != Id::FILE
            && draft.relations(later, Side::Lower).any(|it| it.by == earlier && draft.binds(it))
    };
    let time_names = members.iter().find_map(|&token| match &schema[token].shape {
        Shape::Parts(parts) if parts[1].separator == ":" => {
            parts.iter().position(|part| part.field == id)
        }
        _ => None,
    });
    match &schema[id].shape {
        Shape::Parts(_) => "token",
        Shape::Text(_) if draft.is_word(id) => "kind word",
        Shape::Text(_) if schema.table_of(id).is_some() => "grid grid2",
        Shape::Text(_) if schema.is_list(block) => "word word2",
        Shape::Text(_) => "s t u w",
        _ if let Some(place) = time_names => {
            ["hour", "minute", "second"].get(place).unwrap_or(&"x")
        }
        _ if draft.is_size(id) => count_names(draft, id),
        _ if draft.has(&Rule::Parent(id)) => "parent",
        _ if let Some((edges, _)) = draft.graph(block) => {
            edges.ends.iter().position(|&end| end == id).map_or("w c d", |end| ["u", "v"][end])
        }
        _ if schema.is_list(block) && members.len() == 1 => {
            if draft.has(&Rule::Distinct(vec![id])) && is_position(id) { "p" } else { "a b c d" }
        }
        _ if members.iter().any(|&later| follows(later, id)) => "l",
        _ if members.iter().any(|&earlier| follows(id, earlier)) => "r",
        _ if !schema.is_integer(id) => SPARE,
        _ if block == Id::FILE && members.len() == 1 => "n",
        _ if schema.form(block) == Some(Form::Records)
            && members.iter().any(|&it| draft.is_size(it)) =>
        {
            "k"
        }
        _ if block == Id::FILE || members.iter().take(2).all(|&it| is_position(it)) => "a b c d",
        _ => SPARE,
    }
}

fn count_names(draft: &Draft, id: Id) -> &'static str {
    let schema = draft.schema;
    let counted: Vec<_> = schema.counted_by(id).collect();
    let asks_about_earlier = |block: Id| {
        let is_position = |field| {
            draft.relations(field, Side::Upper).any(|it| {
                it.by != id
                    && (schema.text(it.by).is_some()
                        || schema.counted_by(it.by).any(|it| it < block))
            })
        };
        draft.graph(block).is_none() && schema.members(block).into_iter().any(is_position)
    };
    match counted[..] {
        _ if schema.counts_tests(id) => "t",
        [only] if schema.form(only) == Some(Form::Queries) => "q m k",
        [only]
            if schema.form(only) == Some(Form::Lines)
                && schema.count(only) == Some(&Count::of(id))
                && asks_about_earlier(only) =>
        {
            "q m k"
        }
        _ if matches!(schema.form(schema[id].block), Some(Form::Lines | Form::Queries)) => "k m",
        _ => "n m k q",
    }
}
