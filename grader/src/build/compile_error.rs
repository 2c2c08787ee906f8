//! Why a program could not be built.

/// The compiler's message.
#[derive(Clone, Debug)]
pub(crate) struct CompileError(pub(crate) String);
