//! YAML files while they are being put together.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::formats::icpc::version::Version;
use crate::formats::writer::Archive;
use crate::formats::yaml::to_yaml;
use crate::util::Result;

/// A mapping that keeps the order of its keys.
#[derive(Default)]
pub(super) struct Mapping(serde_json::Map<String, Value>);

impl Mapping {
    /// An empty value is left out.
    pub(super) fn set(&mut self, key: &str, value: impl Into<Value>) {
        let value = value.into();
        if !value.is_null() && value != "" {
            self.0.insert(key.into(), value);
        }
    }

    /// No file is written for one without keys.
    pub(super) fn add_to(self, archive: &mut Archive, name: &str) -> Result<()> {
        if !self.0.is_empty() {
            archive.add(name, to_yaml(&self.into())?);
        }
        Ok(())
    }
}

impl From<Mapping> for Value {
    fn from(mapping: Mapping) -> Self {
        mapping.0.into()
    }
}

/// The group file of each folder under `data/` that needs one.
#[derive(Default)]
pub(super) struct GroupFiles(BTreeMap<String, Mapping>);

impl GroupFiles {
    pub(super) fn set(&mut self, folder: &str, key: &str, value: impl Into<Value>) {
        self.of(folder).set(key, value);
    }

    /// Even if it is empty.
    pub(super) fn set_text(&mut self, folder: &str, key: &str, text: String) {
        self.of(folder).0.insert(key.into(), text.into());
    }

    pub(super) fn of(&mut self, folder: &str) -> &mut Mapping {
        self.0.entry(folder.into()).or_default()
    }

    pub(super) fn add_to(self, archive: &mut Archive, version: Version) -> Result<()> {
        for (folder, keys) in self.0 {
            let name = format!("data/{folder}/{}", version.group_file()).replace("//", "/");
            keys.add_to(archive, &name)?;
        }
        Ok(())
    }
}

/// Without a fraction where it has none.
pub(super) fn yaml_number(value: f64) -> Value {
    if value.fract() == 0.0 && value.abs() < 1e15 { json!(value as i64) } else { json!(value) }
}
