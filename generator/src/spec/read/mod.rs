//! Reads an input by a spec and checks every rule on the way. `standalone` writes the same
//! strict reading out in C++, so the two change together.

mod cursor;
mod reader;
mod table;

use std::borrow::Cow;

use countercase_solver::text::{Quirk, tidy};
use countercase_solver::{InputError, Place};

use self::reader::{ReadResult, Reader};
use super::bounds::BoundsReached;
use super::document::Document;
use super::format::Strictness;
use super::model::Model;

/// Reads strictly: whitespace and the spelling of numbers must be exact.
pub(super) fn validate(model: &Model, input: &[u8]) -> ReadResult<BoundsReached> {
    let mut reader = Reader::<false>::new(model, input, Strictness::Strict);
    match reader.file() {
        Ok(()) => Ok(reader.reached),
        Err(error) => Err(encoding_error(input).unwrap_or(error)),
    }
}

/// An error about the file's encoding or line ends, which is clearer than one about the token that
/// they spoiled.
fn encoding_error(input: &[u8]) -> Option<InputError> {
    let quirk = *tidy(input).quirks.first()?;
    let at = match quirk {
        Quirk::Crlf | Quirk::Cr => memchr::memchr(b'\r', input)?,
        _ => 0,
    };
    let cause = format!("the file has {quirk}; an input is plain text with LF line ends");
    Some(InputError::new(Place::of_offset(input, at), cause))
}

/// An input as plain text with LF line ends, however it was saved.
pub(super) fn plain_text(input: &[u8]) -> Cow<'_, [u8]> {
    let text = tidy(input).bytes;
    // Text copied from a web page or a PDF has these in place of spaces and minus signs.
    if !text.is_ascii()
        && let Ok(unicode) = str::from_utf8(&text)
    {
        let plain = unicode.replace(|c: char| !c.is_ascii() && c.is_whitespace(), " ");
        return plain.replace('\u{2212}', "-").into_bytes().into();
    }
    text
}

/// The values of an input, however it was saved and spaced.
pub(super) fn values(model: &Model, input: &[u8]) -> ReadResult<Document> {
    let read = |text: &[u8], strictness| {
        let mut reader = Reader::<true>::new(model, text, strictness);
        reader.file().map(|()| reader.document)
    };
    read(input, Strictness::Strict).or_else(|_| read(&plain_text(input), Strictness::Lenient))
}
