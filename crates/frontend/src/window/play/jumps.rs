//! The state slots and reset, and undoing them.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result, bail};
use session::Session;

use super::Play;
use super::undo::{Deed, Direction};
use crate::disk::{cannot_write, state, write_atomically};
use crate::window::notices::Notices;
use crate::window::outputs;

/// How to put something back as it was.
pub(super) enum Way {
    /// The running game.
    Game { state: Vec<u8>, save_changes: u64 },
    /// A slot's file, which may not have existed.
    File {
        path: PathBuf,
        bytes: Option<Vec<u8>>,
    },
}

impl Play {
    /// The newest file of a slot and when it was saved, unless the slot is empty.
    pub fn slot_file(&self, slot: usize) -> Option<(SystemTime, PathBuf)> {
        let with_time = |path: PathBuf| Some((fs::metadata(&path).ok()?.modified().ok()?, path));
        let places = outputs::places(self.sources(), &extension(slot));
        places.into_iter().filter_map(with_time).max()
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
        let places = outputs::places(self.sources(), &extension(slot));
        let way = outputs::try_each(places, notices, |path| {
            let way = way_back_for(path)?;
            state::save(path, &self.game.session)?;
            Ok(way)
        })?;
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
        let way = self.jump(notices, |session| state::load(&path, session))?;
        self.deeds.note(format!("loading slot {slot}"), way);
        notices.tell(format!("Slot {slot}: loaded"));
        Ok(())
    }

    /// Switches the console off and on.
    pub fn reset(&mut self, notices: &mut Notices) -> Result<()> {
        let way = self.jump(notices, |session| {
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
                save_changes,
            } => {
                let back = self.jump(notices, |session| Ok(session.load_state(state)?))?;
                // If the game saved after the load that is being undone, undo that too.
                if self.save_changes() != *save_changes {
                    self.mark_unsaved();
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
    /// nothing has changed.
    fn jump(
        &mut self,
        notices: &mut Notices,
        change: impl FnOnce(&mut Session) -> Result<()>,
    ) -> Result<Way> {
        self.flush_save(notices);
        let way_back = Way::Game {
            state: self.game.session.save_state(),
            save_changes: self.save_changes(),
        };
        let ram = self.machine().cartridge().ram().to_vec();
        change(&mut self.game.session)?;
        if let Some(autosave) = &mut self.autosave
            && self.game.session.machine().cartridge().ram() != ram
        {
            autosave.note_load();
        }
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
