//! Tells kinds of program apart by their first bytes.

use std::fs;
use std::io::Read;
use std::path::Path;

/// Whether it starts like a program. Some drives mark every file executable.
pub(crate) fn looks_runnable(path: &Path) -> bool {
    starts_with(path, b"#!") || starts_with(path, b"\x7fELF")
}

pub(super) fn starts_with(path: &Path, magic: &[u8]) -> bool {
    first_bytes(path).starts_with(magic)
}

pub(super) fn first_bytes(path: &Path) -> Vec<u8> {
    let mut bytes = Vec::new();
    let _ = fs::File::open(path).and_then(|file| file.take(4096).read_to_end(&mut bytes));
    bytes
}
