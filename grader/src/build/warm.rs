//! The switch that turns warm starts on and off.

use std::cell::Cell;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use crate::model::{Event, EventSink};
use crate::run::{ServerKind, WarmStart, WarmSwitch, can_start_warm};
use crate::util::{Result, text};

thread_local! {
    static IS_COLD_HERE: Cell<bool> = const { Cell::new(false) };
}

/// Whether a command starts its programs warm.
pub(crate) struct WarmStarts {
    is_on: AtomicBool,
    is_suspended: AtomicBool,
    is_in_use: AtomicBool,
    events: Arc<EventSink>,
}

impl WarmStarts {
    pub(super) fn new(is_wanted: bool, events: Arc<EventSink>) -> Self {
        Self {
            is_on: (is_wanted && can_start_warm()).into(),
            is_suspended: false.into(),
            is_in_use: false.into(),
            events,
        }
    }

    pub(super) fn is_on(&self) -> bool {
        self.is_on.load(Relaxed) && !self.is_suspended.load(Relaxed)
    }

    /// Every program starts cold, except in [`Self::resumed`].
    pub(crate) fn suspend(&self) {
        self.is_suspended.store(true, Relaxed);
    }

    /// It holds for all threads, so no other work may go on meanwhile.
    pub(crate) fn resumed<T>(&self, work: impl FnOnce() -> T) -> T {
        let before = self.is_suspended.swap(false, Relaxed);
        let result = work();
        self.is_suspended.store(before, Relaxed);
        result
    }

    /// Gives the result of `work`, and whether a warm start may have had a part in it.
    pub(crate) fn watch<T>(&self, work: impl FnOnce() -> T) -> (T, bool) {
        let was_on = self.is_on();
        (work(), was_on && self.is_in_use.load(Relaxed))
    }

    /// Every program that `work` starts on this thread starts cold.
    pub(crate) fn without<T>(&self, work: impl FnOnce() -> T) -> T {
        let before = IS_COLD_HERE.replace(true);
        let result = work();
        IS_COLD_HERE.set(before);
        result
    }

    /// For the rest of the command. It says why the first time.
    pub(crate) fn turn_off(&self, why: &str) -> Result<()> {
        if !self.is_on.swap(false, Relaxed) {
            return Ok(());
        }
        self.events.emit(&Event::Note(&format!("{why}, so every program starts cold from now on")))
    }

    /// `None` if the command has no use for it.
    pub(super) fn for_program(self: &Arc<Self>, name: &str, kind: ServerKind) -> Option<WarmStart> {
        let switch = ProgramSwitch {
            all: Arc::clone(self),
            name: text::line(name),
            has_failed: false.into(),
        };
        self.is_on.load(Relaxed).then(|| WarmStart { kind, switch: Arc::new(switch) })
    }
}

struct ProgramSwitch {
    all: Arc<WarmStarts>,
    name: String,
    has_failed: AtomicBool,
}

impl std::fmt::Debug for ProgramSwitch {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.name)
    }
}

impl WarmSwitch for ProgramSwitch {
    fn is_on(&self) -> bool {
        let is_on = self.all.is_on() && !self.has_failed.load(Relaxed) && !IS_COLD_HERE.get();
        if is_on {
            self.all.is_in_use.store(true, Relaxed);
        }
        is_on
    }

    fn give_up(&self, why: &str) {
        if !self.has_failed.swap(true, Relaxed) {
            let note = format!("{} starts cold, which is slower: {}", self.name, text::line(why));
            // The next thing that is printed fails too, and ends the command.
            let _ = self.all.events.emit(&Event::Note(&note));
        }
    }
}
