//! The C++ function that follows the steps of a model over an input.

use super::body::Body;
use super::literal::{string, strings};
use crate::spec::bag_use::{BagAction, BagUse};
use crate::spec::check::Check;
use crate::spec::error::quoted;
use crate::spec::model::{LineKind, Model, Step};
use crate::spec::part::PartEnd;

pub(super) fn definition(name: &str, model: &Model) -> String {
    let mut body = Body::new(model);
    body.steps(&model.steps);
    body.into_function(name)
}

impl Body<'_> {
    fn steps(&mut self, steps: &[Step]) {
        for step in steps {
            match step {
                Step::Literal(text) => self.line(format!("in.literal({});", string(text))),
                Step::Scalar(scalar) => {
                    let name = self.variables.name(scalar.var);
                    let range = self.variables.range(&scalar.limits);
                    self.line(format!("in.read({name}, {range});"));
                }
                Step::Table(table) => self.table(table),
                Step::Part(end) => self.part(end),
                Step::EndLine => self.line("in.end_line();"),
                Step::Check(check) => self.check(check),
                Step::AddToSum { total, term } => {
                    let (total, term) = (self.variables.name(*total), self.variables.expr(term));
                    self.line(format!("in.add_to_sum({total}, {term});"));
                }
                // This step opens the part of its block in which the bag is known.
                Step::ClearBag(bag) => self.line(format!("Bag bag{};", bag.0)),
                Step::UseBag(bag_use) => self.use_bag(bag_use),
                Step::Repeat(repeat) => self.repeat(repeat, |body| body.steps(&repeat.body)),
                Step::OneOf(kinds) => self.one_of(kinds),
            }
        }
    }

    fn part(&mut self, end: &PartEnd) {
        let call = match end {
            PartEnd::Length(length) => format!("part_of_length({})", self.variables.expr(length)),
            PartEnd::Number(digits) => format!("part_of_number({})", string(digits)),
            PartEnd::Letters(letters) => format!("part_of_letters({})", string(letters)),
            PartEnd::Words(words) => format!("part_of_words({})", strings(words)),
        };
        self.line(format!("in.{call};"));
    }

    fn check(&mut self, check: &Check) {
        for index in &check.indices {
            let head = self.variables.index_loop(index);
            self.open(&head);
        }
        let condition = self.variables.condition(&check.condition);
        let shown = self.variables.values(&check.shown);
        self.line(format!("in.require({condition}, {}, {shown});", string(&check.text)));
        for _ in &check.indices {
            self.close();
        }
    }

    fn use_bag(&mut self, bag_use: &BagUse) {
        let (name, item) = (string(&bag_use.name), self.variables.values(&bag_use.key));
        let call = match bag_use.action {
            BagAction::Insert => format!("insert({item})"),
            BagAction::Remove => format!("remove(in, {name}, {item})"),
            BagAction::Present => format!("require_present(in, {name}, {item})"),
            BagAction::Absent => format!("require_absent(in, {name}, {item})"),
        };
        self.line(format!("bag{}.{call};", bag_use.bag.0));
    }

    fn one_of(&mut self, kinds: &[LineKind]) {
        for (index, kind) in kinds.iter().enumerate() {
            let test = format!("if (in.peek() == {})", string(&kind.tag));
            if index == 0 {
                self.open(&test);
            } else {
                self.reopen(&format!("else {test}"));
            }
            self.steps(&kind.steps);
        }
        let tags: Vec<_> = kinds.iter().map(|kind| &*kind.tag).collect();
        let expected = string(format!("one of {}", quoted(tags.join(", "))));
        self.reopen("else");
        self.line(format!("in.expected({expected});"));
        self.close();
    }
}
