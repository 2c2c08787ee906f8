//! Turns a syntax tree into a [`Model`]: resolves names, bounds every expression, and hands each
//! rule back to the last value that it depends on.

mod block;
mod compiler;
mod condition;
mod field;
mod formula;
mod volume;

use self::compiler::{CompileResult, Compiler};
use super::model::Model;
use super::syntax::ast::Statement;
pub(super) use volume::byte_limit;

pub(super) fn compile<'a>(source: &'a str, statements: &[Statement<'a>]) -> CompileResult<Model> {
    let mut compiler = Compiler::new(source);
    compiler.statements(statements)?;
    compiler.finish()
}
