//! Tells kinds of program apart by their first bytes.

use std::fs;
use std::io::Read;
use std::path::Path;

pub(crate) const ELF: &[u8] = b"\x7fELF";

/// Whether it starts like a program. Some drives mark every file executable.
pub(crate) fn looks_runnable(path: &Path) -> bool {
    starts_with(path, b"#!") || is_native(path)
}

pub(crate) fn is_native(path: &Path) -> bool {
    let start = first_bytes(path);
    start.starts_with(ELF) || is_mach_o(&start)
}

pub(crate) fn is_mach_o(start: &[u8]) -> bool {
    match *start {
        [0xCE | 0xCF, 0xFA, 0xED, 0xFE, ..] => true,
        // A Java class starts like a universal binary, but with a version of 45 or more in place of
        // the number of architectures.
        [0xCA, 0xFE, 0xBA, 0xBE | 0xBF, 0, 0, 0, architectures, ..] => architectures < 45,
        _ => false,
    }
}

pub(crate) fn starts_with(path: &Path, magic: &[u8]) -> bool {
    first_bytes(path).starts_with(magic)
}

pub(crate) fn first_bytes(path: &Path) -> Vec<u8> {
    let mut bytes = Vec::new();
    let _ = fs::File::open(path).and_then(|file| file.take(4096).read_to_end(&mut bytes));
    bytes
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn mach_o_is_a_program_thin_or_universal_and_a_java_class_is_not() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let starts: [&[u8]; 3] =
            [b"\xCF\xFA\xED\xFE\x0C", b"\xCA\xFE\xBA\xBE\0\0\0\x02", b"\xCA\xFE\xBA\xBE\0\0\0\x3D"];
        let runnable = starts.map(|start| {
            fs::write(file.path(), start).unwrap();
            looks_runnable(file.path())
        });
        assert_eq!(runnable, [true, true, false]);
    }
}
