//! The rule for a battery save, in bytes.
//!
//! The newest copy is the save. It goes home whenever it can, and to a spare place otherwise. Once
//! it is home the other copies are removed. Bytes that the save has not grown from are never
//! replaced or removed: they become a numbered backup, and a note says so.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::{fmt, fs};

use anyhow::{Context, Result};
use bus::cartridge::MAX_BATTERY_SIZE;

use crate::disk::home::Places;
use crate::disk::write::replace;
use crate::disk::{cannot_write, check_writable, read_bytes, write_atomically};

/// What keeps happening must not fill the folder. Past this many backups of one kind in a run, the
/// last is kept up to date instead.
const MOST_BACKUPS: usize = 3;

/// Where a save went.
#[derive(Debug)]
pub enum Stored {
    /// To its own file.
    InPlace,
    /// To a spare place, since its own file could not be written.
    Elsewhere {
        /// The spare place.
        path: PathBuf,
        /// What was wrong with its own file.
        cause: anyhow::Error,
    },
}

impl fmt::Display for Stored {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::InPlace => f.write_str("saved"),
            Self::Elsewhere { path, cause } => {
                write!(f, "{cause:#}; the save went to {}", path.display())
            }
        }
    }
}

/// A way for a cartridge's RAM to go back to before its latest save, the more drastic last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Setback {
    Rewind,
    Load,
}

/// The files that hold one save.
pub(super) struct Copies {
    places: Places,
    /// The save as it was last loaded or stored.
    pub latest: Option<Vec<u8>>,
    /// What each file held when the save came from it or went to it. That may be replaced.
    ancestors: HashMap<PathBuf, Vec<u8>>,
    /// The backups that this run has made, under the first name of their series.
    backups: HashMap<PathBuf, Vec<PathBuf>>,
    /// What the player should know, in the order that it happened. It is in the log already.
    pub notes: Vec<String>,
}

impl Copies {
    pub fn new(places: Places) -> Self {
        Self {
            places,
            latest: None,
            ancestors: HashMap::new(),
            backups: HashMap::new(),
            notes: Vec::new(),
        }
    }

    pub fn home(&self) -> &Path {
        &self.places.home
    }

    /// Reads the newest copy. Only the one at home has to be readable.
    pub fn read_newest(&mut self) -> Result<Option<(PathBuf, Vec<u8>)>> {
        let copies: Vec<_> = self
            .places
            .copies()
            .into_iter()
            .map(PathBuf::from)
            .collect();
        for path in copies {
            match read(&path) {
                Err(error) if path != self.places.home => self.note(format!("{error:#}")),
                bytes => {
                    if path != self.places.home {
                        self.note(format!("using the newer save in {}", path.display()));
                    }
                    let bytes = self.latest.insert(bytes?).clone();
                    self.point_out_older(&path, &bytes);
                    return Ok(Some((path, bytes)));
                }
            }
        }
        Ok(None)
    }

    /// A file's time can be wrong, so a copy that was passed over is not passed over in silence.
    fn point_out_older(&mut self, newest: &Path, bytes: &[u8]) {
        let differs =
            |path: &&Path| *path != newest && read(path).is_ok_and(|older| older != bytes);
        if let Some(older) = self.places.strays().into_iter().find(differs) {
            self.note(format!("an older save in {} is not used", older.display()));
        }
    }

    /// Notes that the save has grown from all that `path` holds, so that this needs no backup.
    pub fn descend_from(&mut self, path: PathBuf, bytes: Vec<u8>) {
        self.ancestors.insert(path, bytes);
    }

    /// From now on the save belongs elsewhere, and the copies so far are left alone.
    pub fn move_to(&mut self, places: Places) {
        self.places = places;
    }

    /// Whether any copy lies away from home.
    pub fn has_strays(&self) -> bool {
        !self.places.strays().is_empty()
    }

    /// Stores a new save. It fails only if no place would take it.
    pub fn store(&mut self, bytes: &[u8]) -> Result<Stored> {
        let stored = match self.store_at_home(bytes) {
            Ok(()) => Stored::InPlace,
            Err(cause) => {
                let mut spares = self.places.spares.clone().into_iter();
                match spares.find(|spare| self.store_spare(spare, bytes).is_ok()) {
                    Some(path) => Stored::Elsewhere { path, cause },
                    None => return Err(cause.context("the save could not be kept anywhere")),
                }
            }
        };
        self.latest = Some(bytes.to_vec());
        Ok(stored)
    }

    /// Puts the latest save at home, if it is not there, and removes the other copies.
    pub fn bring_home(&mut self) -> Result<()> {
        if let Some(latest) = self.latest.clone() {
            let needs_backup = !self.ancestors.values().any(|bytes| *bytes == latest);
            self.store_at_home(&latest)?;
            // A save that did not fit the cartridge is still to be kept when the game writes.
            if needs_backup {
                self.ancestors.remove(&self.places.home);
            }
            self.remove_strays();
        }
        Ok(())
    }

    /// Removes the other copies, once the latest save is at home.
    pub fn remove_strays(&mut self) {
        let (home, latest) = (
            self.places.home.clone(),
            self.latest.clone().unwrap_or_default(),
        );
        let strays: Vec<_> = self
            .places
            .strays()
            .into_iter()
            .map(PathBuf::from)
            .collect();
        for stray in strays {
            // One that cannot be kept or removed stays where it is, and is older than the save.
            let is_kept = self.keep_if_foreign(&stray, &latest, &home).is_ok();
            if is_kept && fs::remove_file(&stray).is_ok() {
                let (home, stray) = (home.display(), stray.display());
                self.note(format!(
                    "the save is now in {home}, and no longer in {stray}"
                ));
            }
        }
    }

    fn store_at_home(&mut self, bytes: &[u8]) -> Result<()> {
        let home = self.places.home.clone();
        // First, or a read-only save would be backed up in vain.
        check_writable(&home)?;
        if self.keep_if_foreign(&home, bytes, &home)? {
            write_atomically(&home, bytes)?;
        }
        self.descend_from(home, bytes.to_vec());
        Ok(())
    }

    /// It follows no link, since anyone may leave one in the temporary folder.
    fn store_spare(&mut self, spare: &Path, bytes: &[u8]) -> Result<()> {
        spare.parent().map_or(Ok(()), fs::create_dir_all)?;
        if !spare.is_symlink() {
            self.keep_if_foreign(spare, bytes, spare)?;
        }
        replace(spare, bytes)?;
        self.descend_from(spare.to_owned(), bytes.to_vec());
        Ok(())
    }

    /// Backs up what `path` holds, beside `neighbour`, unless `new` has grown from it. Says whether
    /// it differs from `new`.
    fn keep_if_foreign(&mut self, path: &Path, new: &[u8], neighbour: &Path) -> Result<bool> {
        if !path.is_file() {
            return Ok(true);
        }
        let old = read(path)?;
        let differs = old != new;
        if differs && !old.is_empty() && self.ancestors.get(path) != Some(&old) {
            // There are only so many strays, and each may be the only file with its progress.
            let most = (path == neighbour).then_some(MOST_BACKUPS);
            let what = format!("the save that was in {}", path.display());
            self.back_up(&old, &what, neighbour.with_added_extension("bak"), most)?;
            self.descend_from(path.to_owned(), old);
        }
        Ok(differs)
    }

    /// Backs up the latest save, beside the first place that will have it.
    pub fn set_aside(&mut self, setback: Setback) -> Result<()> {
        let Some(latest) = self.latest.clone() else {
            return Ok(());
        };
        // Rewinding is an everyday thing, so one file has to do for it.
        let (cause, most) = match setback {
            Setback::Rewind => ("rewind", 1),
            Setback::Load => ("load", MOST_BACKUPS),
        };
        let what = format!("the save from before the {cause}");
        let name = |save: &Path| save.with_added_extension(format!("before-{cause}"));
        let mut kept = self.back_up(&latest, &what, name(self.home()), Some(most));
        for spare in self.places.spares.clone() {
            kept = kept.or_else(|_| {
                spare.parent().map_or(Ok(()), fs::create_dir_all)?;
                self.back_up(&latest, &what, name(&spare), Some(most))
            });
        }
        kept
    }

    /// Writes `bytes` as `first`, or with a number after that. A run makes `most` such files,
    /// and speaks only once of a lone one. With no `most`, the file is never written again.
    fn back_up(
        &mut self,
        bytes: &[u8],
        what: &str,
        first: PathBuf,
        most: Option<usize>,
    ) -> Result<()> {
        let made = match most {
            Some(_) => self.backups.entry(first.clone()).or_default(),
            None => &mut Vec::new(),
        };
        let backup = match made.last() {
            Some(last) if Some(made.len()) >= most => last.clone(),
            _ => free_backup_path(&first, bytes),
        };
        replace(&backup, bytes).with_context(|| cannot_write(&backup))?;
        if !made.contains(&backup) {
            made.push(backup.clone());
        } else if most == Some(1) {
            return Ok(());
        }
        self.note(format!("{what} is kept as {}", backup.display()));
        Ok(())
    }

    pub fn note(&mut self, text: String) {
        log::warn!("{text}");
        self.notes.push(text);
    }
}

fn read(path: &Path) -> Result<Vec<u8>> {
    read_bytes(path, MAX_BATTERY_SIZE as u64)
}

/// `game.sav.bak`, then `game.sav.bak2` and so on: the first that is free or has these very bytes.
fn free_backup_path(first: &Path, bytes: &[u8]) -> PathBuf {
    let is_taken = |path: &Path| path.exists() && read(path).ok().as_deref() != Some(bytes);
    let mut backup = first.to_owned();
    for number in 2u64.. {
        if !is_taken(&backup) {
            break;
        }
        backup = first.to_owned();
        backup.as_mut_os_string().push(number.to_string());
    }
    backup
}
