//! Plumbing that knows nothing of problems: files, text, hashes, the pool, the cache and errors.

pub(crate) mod alias;
mod cache;
pub(crate) mod case_names;
mod digest;
mod environment;
pub(crate) mod error;
mod exit;
pub(crate) mod files;
pub(crate) mod interrupt;
pub(crate) mod magic;
mod output;
pub(crate) mod pool;
mod seal;
mod snippet;
mod staging;
pub(crate) mod text;
mod version;
pub(crate) mod zip;

pub(crate) use self::cache::{Cache, CacheEntry, Draft};
pub(crate) use self::digest::{CacheKey, Digest, LazyDigest};
pub(crate) use self::environment::{find_program, is_on_path, user_config_folder};
pub(crate) use self::error::{Error, ErrorKind, Position, Result, refuse};
pub use self::exit::Exit;
pub(crate) use self::files::MIB;
pub(crate) use self::interrupt::CleanupGuard;
pub(crate) use self::output::KeptCopy;
pub(crate) use self::staging::{
    MANIFEST_FILE, ReadLocks, STATE_FOLDER, Staging, set_aside_folder, wait_for_turn,
};
pub(crate) use self::version::StoredFormat;
