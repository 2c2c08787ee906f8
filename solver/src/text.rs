//! Undoes what editors and Windows do to a text file.

use std::borrow::Cow;
use std::fmt;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

/// One way in which a saved file differs from plain UTF-8 with LF line ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Quirk {
    /// Two bytes a character, as Notepad and PowerShell's `>` write.
    Utf16,
    /// A UTF-8 byte-order mark.
    Bom,
    /// Lines end in CR LF.
    Crlf,
    /// Lines end in a bare CR.
    Cr,
}

impl fmt::Display for Quirk {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Utf16 => "UTF-16 encoding",
            Self::Bom => "a byte-order mark (BOM)",
            Self::Crlf => "CRLF line ends",
            Self::Cr => "CR line ends",
        })
    }
}

/// The result of [`tidy`].
#[derive(Debug)]
#[non_exhaustive]
pub struct Tidied<'a> {
    /// The text without its quirks; borrowed when there were none.
    pub bytes: Cow<'a, [u8]>,
    /// What was undone.
    pub quirks: Vec<Quirk>,
}

/// Turns UTF-16 into UTF-8, drops a BOM and ends lines with LF. Other bytes stay as they are.
pub fn tidy(raw: &[u8]) -> Tidied<'_> {
    let mut quirks = Vec::new();
    let mut bytes = if let Some(text) = decode_utf16(raw) {
        quirks.push(Quirk::Utf16);
        Cow::Owned(text.into_bytes())
    } else if let Some(rest) = raw.strip_prefix(b"\xEF\xBB\xBF") {
        quirks.push(Quirk::Bom);
        Cow::Borrowed(rest)
    } else {
        Cow::Borrowed(raw)
    };
    if memchr::memchr(b'\r', &bytes).is_some() {
        if memchr::memchr(b'\n', &bytes).is_none() {
            quirks.push(Quirk::Cr);
            bytes = bytes.iter().map(|&byte| if byte == b'\r' { b'\n' } else { byte }).collect();
        } else if let Cow::Owned(unix) = crlf_to_lf(&bytes) {
            quirks.push(Quirk::Crlf);
            bytes = Cow::Owned(unix);
        }
    }
    Tidied { bytes, quirks }
}

/// Drops every run of CR that stands before an LF; a file converted twice has two.
pub fn crlf_to_lf(bytes: &[u8]) -> Cow<'_, [u8]> {
    if memchr::memmem::find(bytes, b"\r\n").is_none() {
        return Cow::Borrowed(bytes);
    }
    let mut unix = Vec::with_capacity(bytes.len());
    for &byte in bytes {
        while byte == b'\n' && unix.last() == Some(&b'\r') {
            unix.pop();
        }
        unix.push(byte);
    }
    Cow::Owned(unix)
}

fn decode_utf16(raw: &[u8]) -> Option<String> {
    // Without a mark, only ASCII text is taken for UTF-16: binary data must stay untouched.
    let is_plain = |text: &str| text.bytes().all(|byte| matches!(byte, 9..=13 | 32..=126));
    let decode = |encoding: &'static Encoding, body| {
        encoding.decode_without_bom_handling_and_without_replacement(body).map(Cow::into_owned)
    };
    match (Encoding::for_bom(raw), raw) {
        (Some((encoding, mark)), _) if encoding != UTF_8 => decode(encoding, &raw[mark..]),
        (None, [9..=126, 0, ..]) => decode(UTF_16LE, raw).filter(|text| is_plain(text)),
        (None, [0, 9..=126, ..]) => decode(UTF_16BE, raw).filter(|text| is_plain(text)),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_way_of_saving_gives_the_same_text() {
        let saved: [(&[u8], &[Quirk]); 7] = [
            (b"1\n2\n", &[]),
            (b"1\r\n2\r\r\n", &[Quirk::Crlf]),
            (b"1\r2\r", &[Quirk::Cr]),
            (b"\xEF\xBB\xBF1\n2\n", &[Quirk::Bom]),
            (b"\xFF\xFE1\0\r\0\n\x002\0\n\0", &[Quirk::Utf16, Quirk::Crlf]),
            (b"\xFE\xFF\x001\0\n\x002\0\n", &[Quirk::Utf16]),
            (b"1\0\n\x002\0\n\0", &[Quirk::Utf16]),
        ];
        for (raw, quirks) in saved {
            let tidied = tidy(raw);
            assert_eq!((&*tidied.bytes, &*tidied.quirks), (&b"1\n2\n"[..], quirks));
        }
    }

    #[test]
    fn binary_data_is_left_alone() {
        for raw in [&b"\x01\0\x02\0"[..], b"\xFF\xFE1", b"a\rb\n"] {
            assert_eq!(&*tidy(raw).bytes, raw);
        }
    }
}
