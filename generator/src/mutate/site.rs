//! One node of a source, with what the rules need to know about its place, and the mutants made there.

use tree_sitter::Node;

use super::declarations::Declarations;
use super::mutant::{Form, Mutant, MutantKind};
use super::syntax::{Grammar, Source, as_binary, is_function};

/// A schema holds a copy of the replaced text for each mutant, so longer text is left alone.
const MAX_REPLACED_BYTES: usize = 400;

pub(super) struct Site<'a, 'w> {
    pub(super) source: &'a Source<'a>,
    pub(super) declarations: &'a Declarations<'a>,
    pub(super) node: Node<'a>,
    /// The outermost first.
    pub(super) ancestors: &'w [Node<'a>],
    /// Whether it is evaluated at run time, and not by the compiler.
    pub(super) is_run: bool,
    pub(super) found: &'w mut Vec<Mutant>,
}

impl<'a> Site<'a, '_> {
    pub(super) fn grammar(&self) -> Grammar {
        self.source.grammar
    }

    pub(super) fn text(&self) -> &'a str {
        self.source.text_of(self.node)
    }

    pub(super) fn parent(&self) -> Option<Node<'a>> {
        self.ancestors.last().copied()
    }

    pub(super) fn function(&self) -> Option<Node<'a>> {
        self.ancestors.iter().copied().rfind(|&node| is_function(node))
    }

    /// Whether the node is short enough for any rule that reads all of it.
    pub(super) fn is_short(&self) -> bool {
        self.node.byte_range().len() <= MAX_REPLACED_BYTES
    }

    /// The node's text, with `new` in place of `part`.
    pub(super) fn with(&self, part: Node<'_>, new: &str) -> String {
        self.source.text_with(self.node, part, new)
    }

    /// In parentheses, if the operators around the node would otherwise take it apart.
    pub(super) fn grouped(&self, text: &str) -> String {
        let is_operand = self.parent().is_some_and(|parent| {
            as_binary(parent).is_some()
                || matches!(
                    parent.kind(),
                    "not_operator"
                        | "unary_expression"
                        | "unary_operator"
                        | "cast_expression"
                        | "type_cast_expression"
                        | "field_expression"
                )
        });
        if is_operand { format!("({text})") } else { text.into() }
    }

    /// Gives the mutant, unless the text cannot be replaced.
    pub(super) fn replace(
        &mut self,
        kind: MutantKind,
        node: Node<'_>,
        form: Form,
        new: String,
    ) -> Option<&mut Mutant> {
        let old = self.source.text.get(node.byte_range())?;
        let has_directive = self.grammar().is_c() && old.contains('#') && old.contains('\n');
        if old.len() > MAX_REPLACED_BYTES || old.trim() == new || node.has_error() || has_directive
        {
            return None;
        }
        self.found.push(Mutant {
            kind,
            function: self.function().map(|function| function.start_byte()),
            span: node.start_byte()..node.start_byte() + old.trim_end().len(),
            replacement: new,
            form: if self.is_run { form } else { Form::Fixed },
            differs: None,
        });
        self.found.last_mut()
    }

    /// For a change that often gives the same value, and that evaluates nothing which `node` does not.
    pub(super) fn replace_and_compare(
        &mut self,
        kind: MutantKind,
        node: Node<'_>,
        form: Form,
        new: String,
    ) {
        let (source, old) = (self.source, self.source.text_of(node));
        let differs = match (form, source.grammar) {
            (Form::Condition, Grammar::Python) => format!("(not ({new})) != (not ({old}))"),
            (Form::Condition, _) => format!("!({new}) != !({old})"),
            _ => format!("({new}) != ({old})"),
        };
        if let Some(mutant) = self.replace(kind, node, form, new) {
            mutant.differs = source.is_pure(node).then_some(differs);
        }
    }

    /// For the node itself, if it is a statement.
    pub(super) fn replace_statement(
        &mut self,
        kind: MutantKind,
        new: String,
    ) -> Option<&mut Mutant> {
        let (text, range) = (self.source.text, self.node.byte_range());
        let before = text.get(..range.start)?.rsplit('\n').next()?;
        let after = text.get(range.end..)?.split(['\n', '#']).next()?;
        // Python has no braces in which to put a switch.
        let shares_line = !before.trim().is_empty() || !after.trim().is_empty();
        let form = if self.grammar() == Grammar::Python && shares_line {
            Form::Fixed
        } else {
            Form::Statement
        };
        self.replace(kind, self.node, form, new)
    }

    pub(super) fn drop_statement(&mut self, kind: MutantKind) {
        let nothing = if self.grammar() == Grammar::Python { "pass" } else { "{}" };
        self.replace_statement(kind, nothing.into());
    }
}
