//! Turns a syntax tree into a [`Model`]: resolves names, bounds every expression, and attaches each
//! rule as a guard to the last variable that it depends on.

mod bag;
mod block;
mod cell;
mod compiler;
mod condition;
mod field;
mod formula;
mod line;
mod rounds;
mod route;
mod subtask;
mod volume;

use self::compiler::{CompileResult, Compiler};
pub(super) use self::volume::byte_limit;
use super::model::Model;
use super::syntax::ast::{Statement, Subtask};

/// What to do about a spec whose inputs could hold too many values.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Oversize {
    Refuse,
    /// For a caller that makes only small inputs of it.
    Allow,
}

pub(super) fn compile<'a>(
    source: &'a str,
    statements: &[Statement<'a>],
    subtask: Option<&'a Subtask<'a>>,
    oversize: Oversize,
) -> CompileResult<Model> {
    let mut compiler = Compiler::new(source, subtask);
    compiler.statements(statements)?;
    compiler.check_subtask_applied()?;
    compiler.check_bags_filled()?;
    compiler.finish(oversize)
}
