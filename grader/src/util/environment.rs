//! Where things are on this machine: programs on `PATH`, and the user's own folders.

use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;

/// The absolute path of a command on `PATH`, or of an executable that is named by its path.
pub(crate) fn find_program(name: &Path) -> Option<PathBuf> {
    // ccache wants to write to the home folder, and builds are cached here anyway.
    let is_ccache = |path: &Path| path.canonicalize().is_ok_and(|real| real.ends_with("ccache"));
    let found = which::which_all(name).ok()?.find(|path| !is_ccache(path))?;
    std::path::absolute(found).ok()
}

pub(crate) fn is_on_path(name: &str) -> bool {
    !name.contains('/') && find_program(name.as_ref()).is_some()
}

pub(crate) fn user_cache_folder() -> Option<PathBuf> {
    Some(etcetera::choose_base_strategy().ok()?.cache_dir().join("countercase"))
}

pub(crate) fn user_config_folder() -> Option<PathBuf> {
    Some(etcetera::choose_base_strategy().ok()?.config_dir().join("countercase"))
}
