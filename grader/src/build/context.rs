//! What every step of a command shares: its settings, the cache, the runner and the reporters.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::tool::Tools;
use super::warm::WarmStarts;
use crate::model::EventSink;
use crate::run::{Runner, protections};
use crate::util::{Cache, CacheEntry, CacheKey, Digest, Error, Result, pool, zip};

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
    pub(crate) starts_warm: bool,
}

pub(crate) struct Context {
    pub(crate) settings: Settings,
    pub(crate) cache: Cache,
    pub(crate) tools: Tools,
    pub(crate) events: Arc<EventSink>,
    pub(crate) warm_starts: Arc<WarmStarts>,
    pub(super) runner: Arc<dyn Runner>,
    own_digest: OnceLock<Digest>,
    /// The zips that have been opened, which must not be pruned.
    unpacked: Mutex<Vec<CacheEntry>>,
}

impl Context {
    pub(crate) fn new(
        settings: Settings,
        cache: Cache,
        runner: Arc<dyn Runner>,
        events: EventSink,
    ) -> Self {
        let tools = Tools::new(Arc::clone(&runner));
        let events = Arc::new(events);
        let warm_starts = Arc::new(WarmStarts::new(settings.starts_warm, Arc::clone(&events)));
        Self {
            settings,
            cache,
            tools,
            events,
            warm_starts,
            runner,
            own_digest: OnceLock::new(),
            unpacked: Mutex::default(),
        }
    }

    /// Whether submissions are to be confined. What the kernel cannot guard is said, or refused.
    pub(crate) fn confines(&self) -> Result<bool> {
        if self.settings.sandbox == Sandbox::Off {
            return Ok(false);
        }
        let missing = protections().into_iter().filter(|protection| !protection.available);
        let gaps: String =
            missing.map(|gap| format!("\n  {} (needs {})", gap.guards, gap.needs)).collect();
        if !gaps.is_empty() {
            let message = format!("this system leaves a submission unprotected against:{gaps}");
            if self.settings.sandbox == Sandbox::Required {
                return Err(Error::judge(message).about("--require-sandbox"));
            }
            self.events.warn(&message);
        }
        Ok(true)
    }

    /// `path` itself, or for a zip the folder in the cache that holds its files.
    pub(crate) fn unpacked(&self, path: &Path) -> Result<PathBuf> {
        if !zip::is_zip(path) {
            return Ok(path.into());
        }
        let (entry, folder) = zip::open(path, &self.cache)?;
        pool::lock(&self.unpacked).push(entry);
        Ok(folder)
    }

    pub(crate) fn is_unpacked(&self, folder: &Path) -> bool {
        pool::lock(&self.unpacked).iter().any(|entry| folder.starts_with(&entry.path))
    }

    /// A result that depends on nothing but `key`, this executable and the settings.
    pub(crate) fn cached<T: Serialize + DeserializeOwned>(
        &self,
        key: CacheKey,
        compute: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        self.cached_if(key, compute, |_| true)
    }

    /// Like [`Context::cached`], but a result is stored only if it is `worth_keeping`.
    pub(crate) fn cached_if<T: Serialize + DeserializeOwned>(
        &self,
        key: CacheKey,
        compute: impl FnOnce() -> Result<T>,
        worth_keeping: impl FnOnce(&T) -> bool,
    ) -> Result<T> {
        let key = key
            .and(self.own_digest())
            .settings((self.settings.sandbox == Sandbox::Off, &self.settings.allow_read))
            .finish();
        if !self.settings.no_cache
            && let Some(result) = self.cache.load(&key)?
        {
            return Ok(result);
        }
        let result = compute()?;
        if worth_keeping(&result) {
            self.cache.save(&key, &result)?;
        }
        Ok(result)
    }

    /// Of this executable's content, so that a fresh install of the same version finds the results.
    fn own_digest(&self) -> &Digest {
        let remembered = |path: PathBuf| {
            let key = CacheKey::new("executable").identity(&path).finish();
            if let Ok(Some(digest)) = self.cache.load(&key) {
                return Some(digest);
            }
            let digest = Digest::of_file(&path).ok()?;
            // Failing to remember it costs only time.
            let _ = self.cache.save(&key, &digest);
            Some(digest)
        };
        self.own_digest.get_or_init(|| {
            std::env::current_exe().ok().and_then(remembered).unwrap_or_else(Digest::unique)
        })
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        self.cache.prune();
    }
}
