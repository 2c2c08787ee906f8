//! What every step of a command shares.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Mutex;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::build::Tools;
use crate::digest::Key;
use crate::error::{Error, Result};
use crate::pool::lock;
use crate::report::{Event, Reporter};
use crate::run;
use crate::store::Store;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Sandbox {
    /// As much as the kernel offers.
    #[default]
    Wanted,
    Required,
    Off,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Settings {
    pub(crate) sandbox: Sandbox,
    pub(crate) allow_read: Vec<PathBuf>,
    /// Ignore cached results. Builds are cached regardless.
    pub(crate) no_cache: bool,
}

pub(crate) struct Context {
    pub(crate) settings: Settings,
    pub(crate) store: Store,
    pub(crate) tools: Tools,
    reporters: Vec<Box<dyn Reporter>>,
    warned: Mutex<HashSet<String>>,
}

impl Context {
    pub(crate) fn new(settings: Settings, reporters: Vec<Box<dyn Reporter>>) -> Self {
        Self {
            settings,
            store: Store::from_environment(),
            tools: Tools::default(),
            reporters,
            warned: Mutex::default(),
        }
    }

    /// Every reporter hears of the event, even if one before it fails.
    pub(crate) fn emit(&self, event: &Event<'_>) -> Result<()> {
        self.reporters.iter().map(|reporter| reporter.hear(event)).fold(Ok(()), Result::and)
    }

    /// Says each distinct thing once.
    pub(crate) fn warn(&self, message: &str) {
        if lock(&self.warned).insert(message.to_owned()) {
            // Warnings go to standard error, whose failure leaves nowhere to report it.
            let _ = self.emit(&Event::Warning(message));
        }
    }

    /// Whether submissions are to be confined. What the kernel cannot guard is said, or refused.
    pub(crate) fn confines(&self) -> Result<bool> {
        if self.settings.sandbox == Sandbox::Off {
            return Ok(false);
        }
        let missing = run::protections().into_iter().filter(|protection| !protection.available);
        let gaps: String =
            missing.map(|gap| format!("\n  {} (needs {})", gap.guards, gap.needs)).collect();
        if !gaps.is_empty() {
            let message = format!("this system leaves a submission unprotected against:{gaps}");
            if self.settings.sandbox == Sandbox::Required {
                return Err(Error::Judge(format!("--require-sandbox: {message}")));
            }
            self.warn(&message);
        }
        Ok(true)
    }

    /// A result that depends on nothing but `key`, this executable and the settings.
    pub(crate) fn cached<T: Serialize + DeserializeOwned>(
        &self,
        key: Key,
        compute: impl FnOnce() -> Result<T>,
        worth_keeping: impl FnOnce(&T) -> bool,
    ) -> Result<T> {
        let key = key
            .stamp(&std::env::current_exe().unwrap_or_default())
            .settings((self.settings.sandbox == Sandbox::Off, &self.settings.allow_read))
            .finish();
        if !self.settings.no_cache
            && let Some(result) = self.store.recall(&key)?
        {
            return Ok(result);
        }
        let result = compute()?;
        if worth_keeping(&result) {
            self.store.remember(&key, &result)?;
        }
        Ok(result)
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        self.store.prune();
    }
}
