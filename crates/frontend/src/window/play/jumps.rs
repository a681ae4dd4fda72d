//! The state slots and reset, and undoing them.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Instant, SystemTime};

use anyhow::{Context, Result, bail};
use session::Session;

use super::Play;
use super::clock::RealTime;
use super::undo::{Deed, Direction};
use crate::disk::battery::Setback;
use crate::disk::companion::modified;
use crate::disk::{cannot_write, state, write_atomically};
use crate::window::notices::Notices;
use crate::window::outputs;

/// How to put something back as it was.
pub(super) enum Way {
    /// The running game.
    Game {
        state: Vec<u8>,
        /// The real time that its clock stands for.
        time: SystemTime,
        save_changes: u64,
    },
    /// A slot's file, which may not have existed.
    File {
        path: PathBuf,
        bytes: Option<Vec<u8>>,
    },
}

impl Play {
    /// The newest file of a slot and when it was saved, unless the slot is empty.
    pub fn slot_file(&self, slot: usize) -> Option<(SystemTime, PathBuf)> {
        let places = self.home.places(&extension(slot));
        let newest = *places.copies().first()?;
        Some((modified(newest)?, newest.to_owned()))
    }

    /// Makes `slot` the one that saving and loading use.
    pub fn choose_slot(&mut self, slot: usize, notices: &mut Notices) {
        self.slot = slot;
        let contents = self.slot_file(slot).map_or("empty", |_| "in use");
        notices.tell(format!("Slot chosen: {slot}, {contents}"));
    }

    /// Saves the game in the chosen slot.
    pub fn save_slot(&mut self, notices: &mut Notices) -> Result<()> {
        let slot = self.slot;
        let places = self.home.places(&extension(slot));
        let before = self.slot_file(slot).map(|(_, path)| state::read(&path));
        let bytes = before.transpose()?;
        // A state's age, by which its clock is put right on loading, is that of its file.
        self.keep_time();
        let save = |path: &Path| state::save(path, &self.game.session).map(|()| path.to_owned());
        let path = outputs::try_each(&places, notices, save)?;
        for spare in places.spares.iter().filter(|_| path == places.home) {
            fs::remove_file(spare).ok();
        }
        let way = Way::File { path, bytes };
        self.deeds.note(format!("saving slot {slot}"), way);
        notices.tell(format!("Slot {slot}: saved"));
        Ok(())
    }

    /// Resumes from the chosen slot. On an error the running game is untouched.
    pub fn load_slot(&mut self, notices: &mut Notices) -> Result<()> {
        let slot = self.slot;
        let Some((_, path)) = self.slot_file(slot) else {
            bail!("Slot {slot} is empty");
        };
        let way = self.load_state_file(&path, notices)?;
        self.deeds.note(format!("loading slot {slot}"), way);
        notices.tell(format!("Slot {slot}: loaded"));
        Ok(())
    }

    /// Starts from a state that the command line names.
    pub fn start_from_state(&mut self, path: &Path, notices: &mut Notices) -> Result<()> {
        let way = self.load_state_file(path, notices)?;
        self.deeds.note("loading the state".to_owned(), way);
        Ok(())
    }

    /// Resumes from a state file, and gives the way back.
    fn load_state_file(&mut self, path: &Path, notices: &mut Notices) -> Result<Way> {
        let time = modified(path).unwrap_or_else(SystemTime::now);
        self.jump(Some(time), notices, |session| state::load(path, session))
    }

    /// Switches the console off and on.
    pub fn reset(&mut self, notices: &mut Notices) -> Result<()> {
        let way = self.jump(None, notices, |session| {
            session.reset();
            Ok(())
        })?;
        self.deeds.note("the reset".to_owned(), way);
        notices.tell("Reset");
        Ok(())
    }

    /// Takes back the last load, save or reset, or does it again.
    pub fn retrace(&mut self, direction: Direction, notices: &mut Notices) -> Result<()> {
        let (verb, done) = match direction {
            Direction::Undo => ("undo", "Undone"),
            Direction::Redo => ("redo", "Redone"),
        };
        let Some(deed) = self.deeds.facing(direction)[0].pop() else {
            notices.tell(format!("Nothing to {verb}"));
            return Ok(());
        };
        let followed = self.follow(&deed.way, notices);
        let [ahead, behind] = self.deeds.facing(direction);
        match followed {
            Ok(way) => {
                notices.tell(format!("{done}: {}", deed.what));
                behind.push(Deed { way, ..deed });
                Ok(())
            }
            Err(error) => {
                ahead.push(deed);
                Err(error)
            }
        }
    }

    /// Goes one way, and gives the way back.
    fn follow(&mut self, way: &Way, notices: &mut Notices) -> Result<Way> {
        match way {
            Way::Game {
                state,
                time,
                save_changes,
            } => {
                let back = self.jump(Some(*time), notices, |session| {
                    Ok(session.load_state(state)?)
                })?;
                // If the game saved after the load that is being undone, undo that too.
                if let Some(autosave) = &mut self.autosave
                    && autosave.changes() != *save_changes
                {
                    autosave.mark_unsaved(Instant::now());
                }
                Ok(back)
            }
            Way::File { path, bytes } => {
                let back = way_back_for(path)?;
                match bytes {
                    Some(bytes) => write_atomically(path, bytes)?,
                    None => fs::remove_file(path).with_context(|| cannot_write(path))?,
                }
                Ok(back)
            }
        }
    }

    /// Has `change` put the session somewhere else in time, and gives the way back. If it fails,
    /// nothing has changed. `time` is what the clock will then stand for, if it is replaced.
    fn jump(
        &mut self,
        time: Option<SystemTime>,
        notices: &mut Notices,
        change: impl FnOnce(&mut Session) -> Result<()>,
    ) -> Result<Way> {
        self.flush_save(notices);
        let time_before = self.real_time.at(self.machine().dots());
        let way_back = Way::Game {
            time: time_before,
            state: self.game.session.save_state(),
            save_changes: self.save_changes(),
        };
        let ram = self.machine().cartridge().ram().to_vec();
        change(&mut self.game.session)?;
        self.note_if_ram_replaced(&ram, Setback::Load);
        self.script = None;
        self.real_time = RealTime::new(self.machine().dots(), time.unwrap_or(time_before));
        self.stop_recording_buttons(notices);
        self.land();
        Ok(way_back)
    }
}

fn extension(slot: usize) -> String {
    format!("state{slot}")
}

fn way_back_for(path: &Path) -> Result<Way> {
    Ok(Way::File {
        path: path.to_owned(),
        bytes: path.exists().then(|| state::read(path)).transpose()?,
    })
}
