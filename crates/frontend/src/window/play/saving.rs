//! Keeping the battery save, and the cartridge's clock, up to date.

use std::time::{Instant, SystemTime};

use anyhow::Result;
use bus::Machine;

use super::Play;
use super::autosave::Autosave;
use crate::disk::battery::Setback;
use crate::window::notices::Notices;

impl Play {
    /// Writes the battery save if it is time to. Call it often.
    pub fn tend_save(&mut self, now: Instant, notices: &mut Notices) {
        if let Some((autosave, machine)) = self.autosave() {
            autosave.tend(machine, now, notices);
        }
    }

    /// Writes the battery save for the last time. It is an error if it could go nowhere.
    pub fn secure_save(&mut self, notices: &mut Notices) -> Result<()> {
        match self.autosave() {
            Some((autosave, machine)) => autosave.close(machine, notices),
            None => Ok(()),
        }
    }

    /// Writes what the game has saved, before a move in time takes it out of the cartridge.
    pub(super) fn flush_save(&mut self, notices: &mut Notices) {
        if let Some((autosave, machine)) = self.autosave() {
            let flushed = autosave.flush(machine, notices);
            autosave.warn_of(flushed, notices);
        }
    }

    /// Has the save kept, if something other than play has left the cartridge's RAM unlike `before`.
    pub(super) fn note_if_ram_replaced(&mut self, before: &[u8], by: Setback) {
        if let Some(autosave) = &mut self.autosave
            && self.game.session.machine().cartridge().ram() != before
        {
            autosave.note_setback(by);
        }
    }

    pub(super) fn save_changes(&self) -> u64 {
        self.autosave.as_ref().map_or(0, Autosave::changes)
    }

    /// Puts the cartridge's clock right, unless a setting or an input file wants emulated time.
    pub(super) fn keep_time(&mut self) {
        let must_repeat = self.is_recording_buttons() || self.script.is_some();
        let wants_real_time = !self.has_emulated_clock && !must_repeat;
        if wants_real_time && self.machine().cartridge().header().has_clock {
            let moment = self.machine().dots();
            if let Some(edit) = self.real_time.correction(moment, SystemTime::now()) {
                self.game.session.apply(edit);
            }
        }
    }

    /// The autosave, and a machine whose clock is fit to be stamped with the present time.
    fn autosave(&mut self) -> Option<(&mut Autosave, &Machine)> {
        if self.autosave.as_ref()?.is_behind(self.machine()) {
            self.keep_time();
        }
        Some((self.autosave.as_mut()?, self.game.session.machine()))
    }
}
