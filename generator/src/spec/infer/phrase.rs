//! The statement for one line of a spec, while it is being put together.

use super::draft::Basis;

#[derive(Default)]
pub(super) struct Phrase {
    pub fields: Vec<Declaration>,
    pub conditions: Vec<String>,
    pub guesses: Vec<String>,
}

pub(super) struct Declaration {
    pub name: String,
    /// Such as `in 1..n`. Neighbours with the same one share it.
    pub domain: String,
}

impl Phrase {
    pub(super) fn add_constant(&mut self, text: String) {
        self.fields.push(Declaration { name: text, domain: String::new() });
    }

    pub(super) fn is_empty(&self) -> bool {
        self.fields.is_empty()
    }

    pub(super) fn guess(&mut self, basis: Basis, what: impl Into<String>) {
        if basis.is_guess() {
            self.guesses.push(what.into());
        }
    }

    pub(super) fn text(&self) -> String {
        let groups =
            self.fields.chunk_by(|first, second| first.domain == second.domain).map(|group| {
                let names: Vec<_> = group.iter().map(|field| &*field.name).collect();
                format!("{} {}", names.join(", "), group[0].domain).trim_end().to_owned()
            });
        let fields = groups.collect::<Vec<_>>().join(", ");
        if self.conditions.is_empty() {
            fields
        } else {
            format!("{fields} where {}", self.conditions.join(" and "))
        }
    }
}
