//! `insert`, `remove`, `present` and `absent`.

use super::compiler::{BagBinding, BagState, CompileResult, Compiler, ScopeKind};
use crate::spec::bag::BagId;
use crate::spec::bag_use::{BagAction, BagField, BagUse};
use crate::spec::constraint::Constraint;
use crate::spec::error::{OffsetError, excerpt, quoted};
use crate::spec::format::Format;
use crate::spec::model::Step;
use crate::spec::syntax::ast::{Formula, Snippet, Term};
use crate::spec::var::VarId;

const HINT: &str = "in a `repeat`, write `where insert(items, x)` and `where remove(items, x)`";

impl<'a> Compiler<'a> {
    pub(super) fn use_bag(
        &mut self,
        action: BagAction,
        at: usize,
        arguments: &[Formula<'a>],
    ) -> CompileResult<()> {
        let (name, fields) = match arguments {
            [Formula { term: Term::Name(name), .. }, fields @ ..]
                if !fields.is_empty() && !self.is_visible(name.text) =>
            {
                (*name, fields)
            }
            _ => {
                let cause = "expected a name for the bag, and then the values of an item";
                return Err(OffsetError::new(at, cause).hint(HINT));
            }
        };
        let key = fields.iter().map(|field| self.item_field(field));
        let key = key.collect::<CompileResult<Vec<_>>>()?;
        let bag = self.bag_named(name, key.len())?;
        self.bags[bag.0].is_filled |= action == BagAction::Insert;
        let mut own: Vec<_> = key.iter().filter(|var| var.0 >= self.scope.start).collect();
        own.sort();
        for (field, var) in key.iter().enumerate().filter(|(_, var)| own.contains(var)) {
            if action.needs_item() {
                let chooses = var == own[0];
                self.variables[var.0].taken_from = Some(BagField { bag, field, chooses });
            }
        }
        let constraint = Constraint { at, rule: "the bag allows this" };
        let name = excerpt(name.text);
        self.scope.steps.push(Step::UseBag(BagUse { bag, name, action, key, constraint }));
        Ok(())
    }

    /// A bag that stays empty is most likely a misspelt name.
    pub(super) fn check_bags_filled(&self) -> CompileResult<()> {
        let Some(BagState { name, .. }) = self.bags.iter().find(|bag| !bag.is_filled) else {
            return Ok(());
        };
        Err(OffsetError::new(name.at, format!("nothing is ever inserted in {}", quoted(name.text)))
            .hint(HINT))
    }

    fn item_field(&self, field: &Formula) -> CompileResult<VarId> {
        match self.binding_of(field)? {
            Some(binding)
                if binding.length.is_none()
                    && matches!(self.variables[binding.var.0].format, Format::Integer) =>
            {
                Ok(binding.var)
            }
            _ => {
                let cause = format!("{} is not the name of an integer", quoted(field.source.text));
                Err(OffsetError::new(field.source.at, cause).hint(HINT))
            }
        }
    }

    /// A new bag belongs to the block around the innermost repeat, so that later repeats share it.
    fn bag_named(&mut self, name: Snippet<'a>, fields: usize) -> CompileResult<BagId> {
        let scopes = self.outer.iter().chain([&self.scope]);
        let known = scopes.flat_map(|scope| &scope.bags).find(|known| known.name == name.text);
        if let Some(known) = known {
            if known.fields == fields {
                return Ok(known.bag);
            }
            let cause = format!("an item of {} has {} values", quoted(name.text), known.fields);
            return Err(OffsetError::new(name.at, cause).hint("give every item the same values"));
        }
        let kinds: Vec<_> = self.outer.iter().chain([&self.scope]).map(|it| it.kind).collect();
        let repeat = kinds.iter().rposition(|&kind| kind == ScopeKind::Repeat);
        let owner = match repeat {
            Some(depth) => &mut self.outer[depth - 1],
            None => self.outer.first_mut().unwrap_or(&mut self.scope),
        };
        let bag = BagId(self.bags.len());
        self.bags.push(BagState { name, is_filled: false });
        owner.bags.push(BagBinding { name: name.text, bag, fields });
        owner.steps.push(Step::ClearBag(bag));
        Ok(bag)
    }
}
