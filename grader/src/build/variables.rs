//! The user's environment variables that change a build or a run.

use std::path::Path;

use super::flags::{PathUse, anchored_value};
use crate::util::CacheKey;

/// A C compiler's search paths. They reach even a confined one, as flags do.
const SEARCH_PATHS: [(&str, PathUse); 4] = [
    ("CPATH", PathUse::SourceFolder),
    ("C_INCLUDE_PATH", PathUse::SourceFolder),
    ("CPLUS_INCLUDE_PATH", PathUse::SourceFolder),
    ("LIBRARY_PATH", PathUse::LibraryFolder),
];

/// Those that only an unconfined program sees, by how their names start.
const OF_TOOLCHAINS: [&str; 27] = [
    "CC",
    "CXX",
    "CFLAGS",
    "CPPFLAGS",
    "LDFLAGS",
    "CPATH",
    "C_INCLUDE",
    "CPLUS_",
    "LIBRARY_PATH",
    "COMPILER_PATH",
    "GCC_",
    "SDKROOT",
    "MACOSX_",
    "DEVELOPER_DIR",
    "LD_",
    "DYLD_",
    "RUSTC_",
    "CLASSPATH",
    "JAVA_TOOL",
    "_JAVA",
    "JDK_",
    "PYTHON",
    "NODE_",
    "GOFLAGS",
    "GOPATH",
    "GOEXP",
    "GOAMD64",
];

pub(super) struct SearchPath {
    pub(super) name: &'static str,
    /// With its folders in full.
    pub(super) value: String,
    pub(super) used_as: PathUse,
}

pub(super) fn search_paths() -> Vec<SearchPath> {
    let read = |(name, used_as)| {
        let value = anchored_value(&std::env::var(name).ok()?, used_as, Path::new("."));
        Some(SearchPath { name, value, used_as })
    };
    SEARCH_PATHS.into_iter().filter_map(read).collect()
}

/// Adds the variables that compilers and runtimes are known to heed.
pub(super) fn with_toolchain_variables(key: CacheKey) -> CacheKey {
    let mut variables: Vec<_> = std::env::vars_os().collect();
    variables.retain(|(name, _)| {
        OF_TOOLCHAINS.iter().any(|start| name.as_encoded_bytes().starts_with(start.as_bytes()))
    });
    variables.sort();
    key.settings(variables)
}
