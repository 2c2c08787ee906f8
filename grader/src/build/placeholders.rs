//! Fills in the command templates of the language table.

use std::ffi::OsString;
use std::path::Path;

use super::sources::Sources;
use super::tool::Tools;
use crate::util::Result;

pub(super) const BINARY: &str = "program.bin";

/// The values of a command template's `{names}`.
pub(super) struct Placeholders<'a> {
    pub(super) sources: &'a Sources<'a>,
    /// Where the sources are.
    pub(super) home: &'a Path,
    /// Where the products are.
    pub(super) folder: &'a Path,
    pub(super) flags: &'a [String],
    pub(super) class: &'a str,
}

impl Placeholders<'_> {
    pub(super) fn fill(&self, tools: &Tools, template: &[String]) -> Result<Vec<OsString>> {
        let mut argv = Vec::new();
        for (index, word) in template.iter().enumerate() {
            match word.as_str() {
                "{flags}" => argv.extend(self.flags.iter().map(OsString::from)),
                "{run_flags}" => {
                    argv.extend(self.sources.language.run_flags.0.iter().map(OsString::from))
                }
                "{sources}" => {
                    argv.extend(self.sources.units.iter().map(|unit| self.home.join(unit).into()))
                }
                _ if index == 0 && !word.contains('{') => argv.push(tools.find(word)?.path.into()),
                _ => argv.push(self.fill_word(word)),
            }
        }
        Ok(argv)
    }

    fn fill_word(&self, word: &str) -> OsString {
        let mut filled = OsString::new();
        let mut rest = word;
        while let Some((before, opened)) = rest.split_once('{')
            && let Some((name, after)) = opened.split_once('}')
        {
            filled.push(before);
            match name {
                "binary" => filled.push(self.folder.join(BINARY)),
                "main" => filled.push(self.home.join(&self.sources.main)),
                "folder" => filled.push(self.folder),
                "class" => filled.push(self.class),
                _ => filled.push(format!("{{{name}}}")),
            }
            rest = after;
        }
        filled.push(rest);
        filled
    }
}
