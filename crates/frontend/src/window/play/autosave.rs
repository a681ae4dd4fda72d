//! When to write the battery save: soon after the game changes it, and never for a load alone.

use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};
use bus::Machine;

use crate::disk::battery::{BatteryFile, Stored};

/// A game saves over several frames, so the write waits for it to finish.
const QUIET: Duration = Duration::from_millis(250);
/// Some games use their save RAM as working memory, and never finish.
const LONGEST_WAIT: Duration = Duration::from_secs(1);
const RETRY_AFTER: Duration = Duration::from_secs(10);

/// Keeps a battery file up to date. It writes on a thread, as a slow disk would break the sound.
pub struct Autosave {
    /// Away with the thread while it writes.
    file: Option<BatteryFile>,
    writing: Option<JoinHandle<(BatteryFile, Result<Stored>)>>,
    unsaved: Option<Unsaved>,
    writes_seen: u64,
    changes: u64,
}

struct Unsaved {
    earliest: Instant,
    latest: Instant,
}

impl Autosave {
    /// Takes over a file that has just been loaded into `machine`.
    pub fn new(file: BatteryFile, machine: &Machine) -> Self {
        let has_changes = file.has_changes(machine);
        let mut autosave = Self {
            file: Some(file),
            writing: None,
            unsaved: None,
            writes_seen: machine.cartridge().ram_writes(),
            changes: 0,
        };
        if has_changes {
            autosave.mark_unsaved(Instant::now());
        }
        autosave
    }

    /// A number that grows whenever the game changes its save.
    pub fn changes(&self) -> u64 {
        self.changes
    }

    /// Starts a write if one is due, and gives the outcome of one that has ended.
    pub fn tend(&mut self, machine: &Machine, now: Instant) -> Option<Result<Stored>> {
        self.notice_writes(machine, now);
        if self.writing.as_ref().is_some_and(JoinHandle::is_finished) {
            return self.finish_write(now);
        }
        let is_due = |unsaved: &Unsaved| now >= unsaved.earliest.min(unsaved.latest);
        if self.unsaved.as_ref().is_some_and(is_due) {
            self.start_write(machine);
        }
        None
    }

    /// Writes whatever is unsaved, and waits for it.
    pub fn flush(&mut self, machine: &Machine) -> Option<Result<Stored>> {
        let now = Instant::now();
        self.notice_writes(machine, now);
        let earlier = self.finish_write(now);
        if self.unsaved.is_some() {
            self.start_write(machine);
        }
        self.finish_write(now).or(earlier)
    }

    /// Takes the writes so far for none of the game's doing, as after a load or a rewind.
    pub fn overlook_writes(&mut self, machine: &Machine) {
        self.writes_seen = machine.cartridge().ram_writes();
    }

    /// See [`BatteryFile::note_load`]. It must follow a [`flush`](Self::flush).
    pub fn note_load(&mut self) {
        if let Some(file) = &mut self.file {
            file.note_load();
        }
    }

    /// Has the save written although the game may not have changed it.
    pub fn mark_unsaved(&mut self, now: Instant) {
        self.changes += 1;
        let latest = self.unsaved.as_ref().map(|unsaved| unsaved.latest);
        self.unsaved = Some(Unsaved {
            earliest: now + QUIET,
            latest: latest.unwrap_or(now + LONGEST_WAIT),
        });
    }

    fn notice_writes(&mut self, machine: &Machine, now: Instant) {
        if machine.cartridge().ram_writes() != self.writes_seen {
            self.overlook_writes(machine);
            self.mark_unsaved(now);
        }
    }

    fn start_write(&mut self, machine: &Machine) {
        if let Some(mut file) = self.file.take() {
            let machine = machine.clone();
            self.unsaved = None;
            self.writing = Some(thread::spawn(move || {
                let outcome = file.store(&machine);
                (file, outcome)
            }));
        }
    }

    fn finish_write(&mut self, now: Instant) -> Option<Result<Stored>> {
        let Ok((file, outcome)) = self.writing.take()?.join() else {
            return Some(Err(anyhow!("the battery save could not be written")));
        };
        self.file = Some(file);
        if outcome.is_err() {
            self.unsaved = Some(Unsaved {
                earliest: now + RETRY_AFTER,
                latest: now + RETRY_AFTER,
            });
        }
        Some(outcome)
    }
}
