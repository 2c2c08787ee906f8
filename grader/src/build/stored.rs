//! Keeps builds in the cache. What a build reads is known only afterwards, so each has two entries:
//! the list of its inputs, and its products under a key that covers the state of those inputs.

use std::path::Path;
use std::time::{Duration, SystemTime};

use super::compile_error::CompileError;
use super::compiler::Compiler;
use super::inputs::Inputs;
use crate::model::RunLimits;
use crate::util::{CacheEntry, CacheKey, Digest, Result, files};

pub(super) struct Compiled {
    pub(super) entry: CacheEntry,
    pub(super) inputs: Inputs,
}

/// The build for `key`, whose products `make` puts into a folder if need be.
pub(super) fn through_cache(
    compiler: &Compiler<'_>,
    key: &Digest,
    make: impl FnOnce(&Path) -> Result<Result<Inputs, CompileError>>,
) -> Result<Result<Compiled, CompileError>> {
    let cache = &compiler.context().cache;
    if compiler.scope.is_mutant {
        let draft = cache.draft()?;
        return Ok(
            make(draft.path())?.map(|inputs| Compiled { entry: draft.into_temporary(), inputs })
        );
    }
    let list_key = CacheKey::new("list of inputs").and(key).finish();
    cache.exclusively(key, || {
        if let Some(inputs) = cache.load::<Inputs>(&list_key)?
            && let Some(entry) = cache.get(&inputs.state(key, compiler)?)?
        {
            return Ok(Ok(Compiled { entry, inputs }));
        }
        let (start, draft) = (SystemTime::now(), cache.draft()?);
        let inputs = match make(draft.path())? {
            Ok(inputs) => inputs,
            Err(failure) => return Ok(Err(failure)),
        };
        let mut state = inputs.state(key, compiler)?;
        if inputs.changed_since(compiler.sources, start) {
            state = Digest::unique();
        }
        cache.save(&list_key, &inputs)?;
        Ok(Ok(Compiled { entry: cache.store(draft, &state)?, inputs }))
    })
}

/// For work that serves all later builds, and so counts against none of them.
pub(super) fn one_time_limits() -> RunLimits {
    RunLimits::generous(Duration::from_secs(600), 4096, 4 * files::MIB)
}
