//! The state slots, and undoing what a stray key did.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result, bail};

use super::Game;
use crate::files::{cannot_write, state, write_atomically};
use crate::window::notices::Notices;
use crate::window::outputs;

const MOST_UNDOS: usize = 32;

/// How to put something back as it was.
enum Way {
    /// The running game.
    Game { state: Vec<u8>, save_changes: u64 },
    /// A slot's file, which may not have existed.
    File {
        path: PathBuf,
        bytes: Option<Vec<u8>>,
    },
}

/// One step that can be undone or redone.
pub(super) struct Step {
    what: String,
    way: Way,
}

impl Game {
    /// The newest file of a slot and when it was saved, unless the slot is empty.
    pub fn slot_file(&self, slot: usize) -> Option<(SystemTime, PathBuf)> {
        let with_time = |path: PathBuf| Some((fs::metadata(&path).ok()?.modified().ok()?, path));
        let places = outputs::places(&self.session, &extension(slot));
        places.into_iter().filter_map(with_time).max()
    }

    /// Saves the game in a slot.
    pub fn save_slot(&mut self, slot: usize, notices: &mut Notices) -> Result<()> {
        let places = outputs::places(&self.session, &extension(slot));
        let way = outputs::try_each(places, notices, |path| {
            let way = way_back_for(path)?;
            state::save(path, &self.session)?;
            Ok(way)
        })?;
        self.allow_undo(format!("saving slot {slot}"), way);
        Ok(())
    }

    /// Resumes from a slot. On an error the running game is untouched.
    pub fn load_slot(&mut self, slot: usize, notices: &mut Notices) -> Result<()> {
        let Some((_, path)) = self.slot_file(slot) else {
            bail!("Slot {slot} is empty");
        };
        let way = self.way_back();
        self.jump(notices, |session| state::load(&path, session))?;
        self.allow_undo(format!("loading slot {slot}"), way);
        Ok(())
    }

    /// Switches the console off and on.
    pub fn reset(&mut self, notices: &mut Notices) -> Result<()> {
        let way = self.way_back();
        self.jump(notices, |session| {
            session.reset();
            Ok(())
        })?;
        self.tape = super::Tape::from_power_on(&self.session);
        self.allow_undo("the reset".to_owned(), way);
        Ok(())
    }

    /// Takes back the last load, save or reset, and says what that was.
    pub fn undo(&mut self, notices: &mut Notices) -> Result<Option<String>> {
        self.retrace(notices, |game| (&mut game.undos, &mut game.redos))
    }

    /// Takes back the last undo, and says what was done again.
    pub fn redo(&mut self, notices: &mut Notices) -> Result<Option<String>> {
        self.retrace(notices, |game| (&mut game.redos, &mut game.undos))
    }

    /// Takes a step from the first of `stacks`, and leaves the way back on the second.
    fn retrace(
        &mut self,
        notices: &mut Notices,
        stacks: fn(&mut Self) -> (&mut Vec<Step>, &mut Vec<Step>),
    ) -> Result<Option<String>> {
        let Some(step) = stacks(self).0.pop() else {
            return Ok(None);
        };
        match self.follow(&step.way, notices) {
            Ok(way) => {
                let what = step.what.clone();
                stacks(self).1.push(Step { way, ..step });
                Ok(Some(what))
            }
            Err(error) => {
                stacks(self).0.push(step);
                Err(error)
            }
        }
    }

    fn follow(&mut self, way: &Way, notices: &mut Notices) -> Result<Way> {
        match way {
            Way::Game {
                state,
                save_changes,
            } => {
                let back = self.way_back();
                self.jump(notices, |session| Ok(session.load_state(state)?))?;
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

    fn way_back(&self) -> Way {
        Way::Game {
            state: self.session.save_state(),
            save_changes: self.save_changes(),
        }
    }

    fn allow_undo(&mut self, what: String, way: Way) {
        if self.undos.len() >= MOST_UNDOS {
            self.undos.remove(0);
        }
        self.undos.push(Step { what, way });
        self.redos.clear();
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
