//! Where a game's saves, states and captures are kept, however its path was spelled.
//!
//! Each has a home beside the ROM, and a spare place for when that cannot be written. A spare place
//! is named after the ROM's real path. The first release named it after the path as it was typed,
//! and folders get renamed, so files are looked for under the game's other paths too.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use super::claim::{self, Claim};
use super::companion::{self, modified};
use super::folders::{self, Folders};
use super::paths::{follow_links, in_real_folder};

/// The extension of a battery save.
pub const SAVE: &str = "sav";

/// Every place for one file.
#[derive(Clone, Debug)]
pub struct Places {
    /// Where it belongs.
    pub home: PathBuf,
    /// Where it goes otherwise, the better first.
    pub spares: Vec<PathBuf>,
    /// Where it may have been left, and is never put.
    pub former: Vec<PathBuf>,
}

impl Places {
    /// Those of a file that has nowhere else to go.
    pub fn only(home: PathBuf) -> Self {
        Self {
            home,
            spares: Vec::new(),
            former: Vec::new(),
        }
    }

    /// Those of a battery save that belongs at `home`.
    pub fn of_save(home: &Path, folders: &Folders) -> Self {
        Self {
            home: home.to_owned(),
            spares: spare_saves(&in_real_folder(home), folders),
            former: spare_saves(&absolute(home), folders),
        }
    }

    /// Those that hold a copy away from home.
    pub fn strays(&self) -> Vec<&Path> {
        let mut strays: Vec<&Path> = Vec::new();
        for path in self.spares.iter().chain(&self.former) {
            // Not through a link, since anyone may leave one in the temporary folder.
            let is_file = path.symlink_metadata().is_ok_and(|found| found.is_file());
            let is_same = |other: &&Path| same_file::is_same_file(path, other).unwrap_or(false);
            if is_file && !is_same(&self.home.as_path()) && !strays.iter().any(is_same) {
                strays.push(path);
            }
        }
        strays
    }

    /// Those that hold a copy, the newest first. A spare is written after its home, so it wins a tie.
    pub fn copies(&self) -> Vec<&Path> {
        let mut copies = self.strays();
        copies.extend(self.home.exists().then_some(self.home.as_path()));
        // A file from the future, as from a card whose clock was wrong, would win for ever.
        let horizon = SystemTime::now() + Duration::from_secs(60);
        copies.sort_by_key(|path| Reverse(modified(path).filter(|&time| time < horizon)));
        copies
    }
}

/// One game's identity, and with it the places for its files.
#[derive(Clone)]
pub struct Home {
    /// None for the bundled cartridge.
    rom: Option<RomPaths>,
    folders: Folders,
    claim: Claim,
}

#[derive(Clone)]
struct RomPaths {
    /// As it was given, but past any link to the file.
    given: PathBuf,
    /// With no link and no `..`, as it was on opening.
    real: PathBuf,
    /// Other spellings, and where it was before it was moved.
    others: Vec<PathBuf>,
}

impl Home {
    /// Settles where the ROM with this checksum lives, and claims it for this window.
    ///
    /// `known` are paths that ROMs were opened by before. `earlier` is the game that this window is
    /// leaving, whose claim carries over if it is the same.
    pub fn claim(
        rom: Option<&Path>,
        crc32: u32,
        known: &[PathBuf],
        folders: Folders,
        earlier: Option<&Self>,
    ) -> Self {
        let Some(rom) = rom else {
            let claim = Claim::default();
            return Self {
                rom: None,
                folders,
                claim,
            };
        };
        let given = follow_links(rom);
        let real = in_real_folder(&given);
        let is_same = |path: &&PathBuf| in_real_folder(&follow_links(path)) == real;
        let mut others: Vec<_> = known.iter().filter(is_same).cloned().collect();
        others.push(absolute(rom));
        let moved_from = claim::moved_from(&real, crc32, &folders);
        let held = earlier.map(|home| &home.claim);
        let claim = Claim::take(&real, crc32, &moved_from, &folders, held);
        others.extend(moved_from);
        let rom = Some(RomPaths {
            given,
            real,
            others,
        });
        Self {
            rom,
            folders,
            claim,
        }
    }

    /// The folders for what cannot go beside the ROM.
    pub fn folders(&self) -> &Folders {
        &self.folders
    }

    /// False if another window had the game first.
    pub fn is_owner(&self) -> bool {
        !self.claim.is_refused()
    }

    /// The places for the game's file with this extension.
    pub fn places(&self, extension: &str) -> Places {
        let Some(RomPaths {
            given,
            real,
            others,
        }) = &self.rom
        else {
            return Places::only(folders::bundled_file(
                self.folders.data.as_deref(),
                extension,
            ));
        };
        let beside_rom = companion::find(given, extension);
        // Whoever links both the ROM and this file has said where it belongs.
        let links = others.iter().filter(|other| other.is_symlink());
        let mut beside_links = links.map(|link| companion::usual_name(link, extension));
        let linked = beside_links.find(|file| file.is_symlink() && file.is_file());
        let spares_of = |file: &Path| match extension.starts_with(SAVE) {
            true => spare_saves(file, &self.folders),
            false => spare_file(file, &self.folders).into_iter().collect(),
        };
        let mut former = spares_of(&in_real_folder(&beside_rom));
        former.extend(linked.is_some().then(|| beside_rom.clone()));
        let home = linked.unwrap_or(beside_rom);
        for other in others {
            let beside = companion::usual_name(other, extension);
            former.extend(spares_of(&beside));
            former.push(beside);
        }
        let spares = spares_of(&companion::usual_name(real, extension));
        Places {
            home,
            spares,
            former,
        }
    }

    /// The places of the first of `extensions` that has no file yet.
    pub fn first_unused(&self, extensions: impl Fn(u64) -> String) -> Places {
        let mut all = (1..).map(|number| self.places(&extensions(number)));
        let unused = all.find(|places| places.copies().is_empty());
        unused.expect("a folder cannot hold a file for every number")
    }
}

fn absolute(path: &Path) -> PathBuf {
    std::path::absolute(path).unwrap_or_else(|_| path.to_owned())
}

/// Saves of the same name in different folders must not meet.
fn spare_saves(save: &Path, folders: &Folders) -> Vec<PathBuf> {
    let name = claim::unique_name(save, SAVE);
    folders.each("saves").map(|it| it.join(&name)).collect()
}

/// Many ROMs are called `game.gb`, so each folder of ROMs gets a folder of its own.
fn spare_file(file: &Path, folders: &Folders) -> Option<PathBuf> {
    let folder = crc32fast::hash(file.parent()?.as_os_str().as_encoded_bytes());
    let folder = folders.data.as_ref()?.join(format!("{folder:08x}"));
    Some(folder.join(file.file_name()?))
}
