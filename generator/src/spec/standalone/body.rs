//! The text of one C++ function, while it is being written.

use super::literal::string;
use super::variables::Variables;
use crate::spec::model::{Model, RangeExpr};

const INDENT: &str = "    ";

pub(super) struct Body<'a> {
    pub model: &'a Model,
    pub variables: Variables<'a>,
    text: String,
    depth: usize,
    /// How many names [`Self::local`] has given.
    locals: usize,
}

impl<'a> Body<'a> {
    pub(super) fn new(model: &'a Model) -> Self {
        Self { model, variables: Variables::new(model), text: String::new(), depth: 1, locals: 0 }
    }

    pub(super) fn into_function(self, name: &str) -> String {
        let mut text = format!("void {name}(Reader &in) {{\n");
        for declaration in self.variables.declarations() {
            text += &format!("{INDENT}{declaration}\n");
        }
        format!("{text}\n{}}}\n", self.text)
    }

    pub(super) fn line(&mut self, line: impl AsRef<str>) {
        self.text += &format!("{}{}\n", INDENT.repeat(self.depth), line.as_ref());
    }

    pub(super) fn open(&mut self, head: &str) {
        self.line(format!("{head} {{"));
        self.depth += 1;
    }

    /// Closes a block and opens the next on one line, as with `else`.
    pub(super) fn reopen(&mut self, head: &str) {
        self.depth -= 1;
        self.open(&format!("}} {head}"));
    }

    pub(super) fn close(&mut self) {
        self.depth -= 1;
        self.line("}");
    }

    /// A name that nothing else in the function has.
    pub(super) fn local(&mut self, stem: &str) -> String {
        self.locals += 1;
        format!("{stem}{}", self.locals)
    }

    /// For a number that the input implies but does not write.
    pub(super) fn require_within(&mut self, amount: &str, limits: &RangeExpr) {
        let subject = string(&self.model.labels[limits.id.0].subject);
        let range = self.variables.range(limits);
        self.line(format!("in.require_within({subject}, {amount}, {range});"));
    }
}
