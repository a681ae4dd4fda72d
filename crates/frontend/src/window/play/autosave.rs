//! When to write the battery save: soon after the game changes it, and never for a load alone.

use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};
use bus::Machine;

use crate::disk::battery::{BatteryFile, Setback, Stored};
use crate::window::notices::Notices;

/// A game saves over several frames, so the write waits for it to finish.
const QUIET: Duration = Duration::from_millis(250);
/// Some games use their save RAM as working memory, and never finish.
const LONGEST_WAIT: Duration = Duration::from_secs(1);
/// For a save that went nowhere, or that is not at home.
const RETRY_AFTER: Duration = Duration::from_secs(10);

/// Keeps a battery file up to date. It writes on a thread, as a slow disk would break the sound.
pub struct Autosave {
    /// Away with the thread while it writes.
    file: Option<BatteryFile>,
    writing: Option<JoinHandle<(BatteryFile, Option<Result<Stored>>)>>,
    unsaved: Option<Unsaved>,
    /// When to try to bring the save home, if a copy lies elsewhere.
    homecoming: Option<Instant>,
    /// What was last said of where the save went, so that it is not said at every write.
    warning: Option<String>,
    writes_seen: u64,
    changes: u64,
}

struct Unsaved {
    earliest: Instant,
    latest: Instant,
}

impl Autosave {
    /// Takes over a file that has just been loaded into `machine`.
    pub fn new(file: BatteryFile, machine: &Machine, notices: &mut Notices) -> Self {
        let mut autosave = Self {
            file: None,
            writing: None,
            unsaved: None,
            homecoming: None,
            warning: None,
            writes_seen: machine.cartridge().ram_writes(),
            changes: 0,
        };
        autosave.take_back(file, Instant::now(), notices);
        autosave
    }

    /// A number that grows whenever the game changes its save.
    pub fn changes(&self) -> u64 {
        self.changes
    }

    /// Whether `machine` has a change that is yet to be written.
    pub fn is_behind(&self, machine: &Machine) -> bool {
        self.unsaved.is_some() || machine.cartridge().ram_writes() != self.writes_seen
    }

    /// Starts a write if one is due, and says what came of one that has ended.
    pub fn tend(&mut self, machine: &Machine, now: Instant, notices: &mut Notices) {
        self.notice_writes(machine, now);
        let is_due = |unsaved: &Unsaved| now >= unsaved.earliest.min(unsaved.latest);
        if self.writing.as_ref().is_some_and(JoinHandle::is_finished) {
            let finished = self.finish_write(now, notices);
            self.warn_of(finished, notices);
        } else if self.unsaved.as_ref().is_some_and(is_due) {
            self.start_write(Some(machine));
        } else if self.homecoming.is_some_and(|due| now >= due) {
            self.start_write(None);
        }
    }

    /// Writes whatever is unsaved, and waits for it. It is an error if it could go nowhere.
    pub fn flush(&mut self, machine: &Machine, notices: &mut Notices) -> Result<()> {
        let now = Instant::now();
        self.notice_writes(machine, now);
        // A write that failed is tried again below.
        self.finish_write(now, notices).ok();
        if self.unsaved.is_some() {
            self.start_write(Some(machine));
        }
        self.finish_write(now, notices)
    }

    /// Like [`flush`](Self::flush), with a last try at bringing the save home.
    pub fn close(&mut self, machine: &Machine, notices: &mut Notices) -> Result<()> {
        self.flush(machine, notices)?;
        if self.homecoming.is_some() {
            self.start_write(None);
        }
        self.finish_write(Instant::now(), notices)
    }

    /// Shows the error of a write, unless it is the one that was last shown.
    pub fn warn_of(&mut self, written: Result<()>, notices: &mut Notices) {
        if let Err(error) = written {
            self.warn_once(format!("{error:#}"), notices);
        }
    }

    /// Takes the writes so far for none of the game's doing, as after a load or a rewind.
    pub fn overlook_writes(&mut self, machine: &Machine) {
        self.writes_seen = machine.cartridge().ram_writes();
    }

    /// See [`BatteryFile::note_load`]. It must follow a [`flush`](Self::flush).
    pub fn note_setback(&mut self, setback: Setback) {
        if let Some(file) = &mut self.file {
            file.note_setback(setback);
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

    /// Stores the save of `machine`, or with none, brings the last one home.
    fn start_write(&mut self, machine: Option<&Machine>) {
        let Some(mut file) = self.file.take() else {
            return;
        };
        let machine = machine.cloned();
        self.unsaved.take_if(|_| machine.is_some());
        self.writing = Some(thread::spawn(move || {
            let stored = machine.map(|machine| file.store(&machine));
            if stored.is_none() {
                // It is safe where it is, and that has been said.
                file.bring_home().ok();
            }
            (file, stored)
        }));
    }

    fn finish_write(&mut self, now: Instant, notices: &mut Notices) -> Result<()> {
        let Some(writing) = self.writing.take() else {
            return Ok(());
        };
        let joined = writing.join();
        let (file, stored) =
            joined.map_err(|_| anyhow!("the battery save could not be written"))?;
        let retry = now + RETRY_AFTER;
        self.take_back(file, retry, notices);
        match stored {
            None => {}
            Some(Ok(Stored::InPlace)) => self.warning = None,
            Some(Ok(elsewhere)) => self.warn_once(elsewhere.to_string(), notices),
            Some(Err(error)) => {
                self.unsaved = Some(Unsaved {
                    earliest: retry,
                    latest: retry,
                });
                return Err(error);
            }
        }
        Ok(())
    }

    fn take_back(&mut self, mut file: BatteryFile, homecoming: Instant, notices: &mut Notices) {
        for note in file.take_notes() {
            notices.repeat_vital(note);
        }
        self.homecoming = file.has_strays().then_some(homecoming);
        self.file = Some(file);
    }

    fn warn_once(&mut self, warning: String, notices: &mut Notices) {
        if self.warning.as_ref() != Some(&warning) {
            log::warn!("{warning}");
            notices.repeat_vital(&warning);
            self.warning = Some(warning);
        }
    }
}
