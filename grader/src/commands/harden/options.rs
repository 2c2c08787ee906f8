//! What `harden` is asked to do.

use crate::commands::mutation::MutationOptions;
use crate::judge::ProblemOptions;

pub(crate) struct HardenOptions {
    pub(crate) problem: ProblemOptions,
    pub(crate) mutation: MutationOptions,
    pub(crate) dry_run: bool,
}
