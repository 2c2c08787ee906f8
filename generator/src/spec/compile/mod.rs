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
mod subtask_rule;
mod volume;

use self::compiler::{CompileResult, Compiler};
pub(super) use self::volume::{Oversize, byte_limit};
use super::model::Model;
use super::syntax::ast::{Statement, Subtask};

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
