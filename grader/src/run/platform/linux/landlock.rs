//! The Landlock ruleset: which files a program may open, and whom it may signal.

use std::io;
use std::os::fd::OwnedFd;
use std::path::Path;

use landlock::{
    ABI, Access, AccessFs, PathBeneath, PathFd, Ruleset, RulesetAttr, RulesetCreatedAttr,
    RulesetError, Scope,
};

use crate::run::wire::{Grant, Right};
use crate::util::Result;

/// The newest version whose rights have been thought through here.
const NEWEST: u32 = 6;

/// 0 when the kernel has no Landlock.
pub(super) fn version() -> u32 {
    const ASK_FOR_VERSION: u32 = 1;
    // SAFETY: with this flag the call takes no attributes and creates nothing.
    let version = unsafe {
        libc::syscall(libc::SYS_landlock_create_ruleset, 0_usize, 0_usize, ASK_FOR_VERSION)
    };
    u32::try_from(version).unwrap_or(0)
}

pub(super) fn ruleset(grants: &[Grant], version: u32) -> io::Result<Option<OwnedFd>> {
    if version == 0 {
        return Ok(None);
    }
    build(grants, ABI::from(version.min(NEWEST).cast_signed())).map_err(io::Error::other)
}

fn build(grants: &[Grant], abi: ABI) -> Result<Option<OwnedFd>, RulesetError> {
    let mut ruleset = Ruleset::default().handle_access(AccessFs::from_all(abi))?;
    if !Scope::from_all(abi).is_empty() {
        ruleset = ruleset.scope(Scope::from_all(abi))?;
    }
    // With no links or special files in it, the judge can read a scratch folder without being led astray.
    let special = AccessFs::MakeSym
        | AccessFs::MakeChar
        | AccessFs::MakeBlock
        | AccessFs::MakeSock
        | AccessFs::MakeFifo;
    let mut created = ruleset.create()?;
    for grant in grants {
        // What cannot be opened here could not be opened by the program either.
        let Ok(file) = PathFd::new(&grant.path) else { continue };
        let mut rights = match grant.right {
            Right::List => AccessFs::ReadDir.into(),
            Right::Read => AccessFs::from_read(abi),
            Right::Write => AccessFs::from_all(abi) & !special,
        };
        if !Path::new(&grant.path).is_dir() {
            rights &= AccessFs::from_file(abi);
        }
        created = created.add_rule(PathBeneath::new(file, rights))?;
    }
    Ok(created.into())
}
