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

/// A program that keeps writing the same save must not fill the folder. Past this many backups in
/// a run, the last is kept up to date instead.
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

/// The files that hold one save.
pub(super) struct Copies {
    places: Places,
    /// The save as it was last loaded or stored.
    pub latest: Option<Vec<u8>>,
    /// What each file held when the save came from it or went to it. That may be replaced.
    ancestors: HashMap<PathBuf, Vec<u8>>,
    /// The backups that this run has made of what another program wrote.
    backups: Vec<PathBuf>,
    /// What the player should know, in the order that it happened. It is in the log already.
    pub notes: Vec<String>,
}

impl Copies {
    pub fn new(places: Places) -> Self {
        Self {
            places,
            latest: None,
            ancestors: HashMap::new(),
            backups: Vec::new(),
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
                    return Ok(Some((path, self.latest.insert(bytes?).clone())));
                }
            }
        }
        Ok(None)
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
        match self.latest.clone() {
            Some(latest) => self.store_at_home(&latest),
            None => Ok(()),
        }
    }

    fn store_at_home(&mut self, bytes: &[u8]) -> Result<()> {
        let home = self.places.home.clone();
        // First, or a read-only save would be backed up in vain.
        check_writable(&home)?;
        if self.keep_if_foreign(&home, bytes, &home)? {
            write_atomically(&home, bytes)?;
        }
        self.descend_from(home.clone(), bytes.to_vec());

        let strays: Vec<_> = self
            .places
            .strays()
            .into_iter()
            .map(PathBuf::from)
            .collect();
        for stray in strays {
            // One that cannot be kept or removed stays where it is, and is older than the save.
            let is_gone = self.keep_if_foreign(&stray, bytes, &home).is_ok()
                && fs::remove_file(&stray).is_ok();
            if is_gone {
                let (home, stray) = (home.display(), stray.display());
                self.note(format!(
                    "the save is now in {home}, and no longer in {stray}"
                ));
            }
        }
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
        if !old.is_empty() && old != new && self.ancestors.get(path) != Some(&old) {
            let backup = match self.backups.get(MOST_BACKUPS - 1) {
                Some(last) if path == neighbour => last.clone(),
                _ => backup_path(neighbour, "bak", &old),
            };
            self.keep(
                &backup,
                &old,
                &format!("the save that was in {}", path.display()),
            )?;
            if path == neighbour && self.backups.len() < MOST_BACKUPS {
                self.backups.push(backup);
            }
        }
        Ok(old != new)
    }

    /// Keeps the latest save under a name of its own, beside the first place that will have it.
    pub fn set_aside(&mut self, suffix: &str, what: &str) -> Result<()> {
        let Some(latest) = self.latest.clone() else {
            return Ok(());
        };
        let mut kept = self.keep(&backup_path(self.home(), suffix, &latest), &latest, what);
        for spare in self.places.spares.clone() {
            kept = kept.or_else(|_| {
                spare.parent().map_or(Ok(()), fs::create_dir_all)?;
                self.keep(&backup_path(&spare, suffix, &latest), &latest, what)
            });
        }
        kept
    }

    fn keep(&mut self, backup: &Path, bytes: &[u8], what: &str) -> Result<()> {
        replace(backup, bytes).with_context(|| cannot_write(backup))?;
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
fn backup_path(save: &Path, suffix: &str, bytes: &[u8]) -> PathBuf {
    let is_taken = |path: &Path| path.exists() && read(path).ok().as_deref() != Some(bytes);
    let mut backup = save.with_added_extension(suffix);
    for number in 2u64.. {
        if !is_taken(&backup) {
            break;
        }
        backup = save.with_added_extension(format!("{suffix}{number}"));
    }
    backup
}
