//! The C++ variables that stand for those of a spec.

use std::collections::BTreeSet;

use super::literal::{list, string, strings};
use crate::spec::format::{DecimalPlaces, Format};
use crate::spec::model::Model;
use crate::spec::var::VarId;

/// Notes which variables are named, so that those that serve only the generator are left out.
pub(super) struct Variables<'a> {
    model: &'a Model,
    named: BTreeSet<VarId>,
    remembered: BTreeSet<VarId>,
}

impl<'a> Variables<'a> {
    pub(super) fn new(model: &'a Model) -> Self {
        Self { model, named: BTreeSet::new(), remembered: BTreeSet::new() }
    }

    /// A `Value` or a `Table`.
    pub(super) fn name(&mut self, var: VarId) -> String {
        self.named.insert(var);
        self.identifier(var)
    }

    /// What it stands for in an expression.
    pub(super) fn operand(&mut self, var: VarId) -> String {
        self.name(var) + if self.is_table(var) { ".sum" } else { "" }
    }

    /// Its value in the round before, which is undefined in the first.
    pub(super) fn previous(&mut self, var: VarId) -> String {
        self.remembered.insert(var);
        format!("previous_{}", self.identifier(var))
    }

    /// A `Values` of variables that are no tables.
    pub(super) fn values(&mut self, variables: &[VarId]) -> String {
        list(variables.iter().map(|&var| format!("&{}", self.name(var))))
    }

    /// One line for each variable that was named.
    pub(super) fn declarations(&self) -> Vec<String> {
        let named = self.named.iter().map(|&var| {
            let class = if self.is_table(var) { "Table" } else { "Value" };
            let (name, format) = (string(&self.model[var].name), format(&self.model[var].format));
            format!("{class} {}({name}, {format});", self.identifier(var))
        });
        let previous = |&var: &VarId| format!("Number previous_{};", self.identifier(var));
        named.chain(self.remembered.iter().map(previous)).collect()
    }

    fn is_table(&self, var: VarId) -> bool {
        self.model[var].sum.is_some()
    }

    /// The number keeps it apart from every keyword, macro and other variable. The rest is a
    /// reminder for the reader.
    fn identifier(&self, var: VarId) -> String {
        let words = self.model[var].name.split(|c: char| !c.is_ascii_alphanumeric());
        let words = words.filter(|word| !word.is_empty());
        words.fold(format!("v{}", var.0), |identifier, word| identifier + "_" + word)
    }
}

/// The `Graph` whose edges begin at `first_end`.
pub(super) fn graph_name(first_end: VarId) -> String {
    format!("graph{}", first_end.0)
}

fn format(format: &Format) -> String {
    match format {
        Format::Integer => "integer_format()".to_owned(),
        Format::Padded(digits) => format!("padded_format({digits})"),
        Format::Decimal(DecimalPlaces { fewest, most }) => {
            format!("decimal_format({fewest}, {most})")
        }
        Format::Word(words) => format!("word_format({})", strings(words)),
        Format::Letter(alphabet) => format!("letter_format({})", string(alphabet.letters())),
    }
}
