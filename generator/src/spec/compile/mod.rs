//! Turns a syntax tree into a [`Model`]: resolves names, bounds every expression, and attaches each
//! rule as a guard to the last variable that it depends on.

mod block;
mod compiler;
mod condition;
mod field;
mod formula;
mod volume;

use self::compiler::{CompileResult, Compiler};
pub(super) use self::volume::byte_limit;
use super::model::Model;
use super::syntax::ast::Statement;

pub(super) fn compile<'a>(source: &'a str, statements: &[Statement<'a>]) -> CompileResult<Model> {
    let mut compiler = Compiler::new(source);
    compiler.statements(statements)?;
    compiler.finish()
}
