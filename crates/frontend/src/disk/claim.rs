//! Which window owns a game.
//!
//! A game that has been played has a small file in `games/` in the data folder. The owner locks it,
//! and the system lets go when the process ends, in whatever way. The file also says which ROM it
//! is for, so that a game is known again after its folder has been renamed.

use std::fs::{self, File, TryLockError};
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::folders::Folders;
use super::read_text;

const FOLDER: &str = "games";
const VERSION: u32 = 1;
const MAX_RECORD_SIZE: u64 = 64 << 10;

#[derive(Serialize, Deserialize)]
struct Record {
    version: u32,
    rom: PathBuf,
    crc32: u32,
    #[serde(default)]
    moved_from: Vec<PathBuf>,
}

/// A window's hold on a game.
#[derive(Clone, Default)]
pub enum Claim {
    /// There is nowhere to keep a lock, and so no way to know of another window.
    #[default]
    Assumed,
    /// It has the lock for this ROM.
    Held(PathBuf, Arc<File>),
    /// Another window has.
    Refused,
}

impl Claim {
    /// Claims the ROM at `real`, which another window may know by a path that it was `moved_from`.
    /// `held` is what this window has already.
    pub fn take(
        real: &Path,
        crc32: u32,
        moved_from: &[PathBuf],
        folders: &Folders,
        held: Option<&Self>,
    ) -> Self {
        let lock = |rom: &Path| match held {
            Some(held @ Self::Held(own, _)) if game(own) == game(rom) => held.clone(),
            _ => Self::lock(rom, folders),
        };
        if moved_from.iter().any(|rom| lock(rom).is_refused()) {
            return Self::Refused;
        }
        let claim = lock(real);
        if let Self::Held(_, file) = &claim {
            // Without the record only a rename is missed.
            write_record(file, real, crc32, moved_from).ok();
        }
        claim
    }

    pub fn is_refused(&self) -> bool {
        matches!(self, Self::Refused)
    }

    fn lock(rom: &Path, folders: &Folders) -> Self {
        let open = |folder: PathBuf| {
            fs::create_dir_all(&folder).ok()?;
            let path = folder.join(unique_name(&game(rom), "lock"));
            // Anyone may leave a link in the temporary folder.
            let file = File::options()
                .create(true)
                .write(true)
                .truncate(false)
                .clone();
            (!path.is_symlink()).then(|| file.open(path).ok())?
        };
        let Some(file) = folders.each(FOLDER).find_map(open) else {
            return Self::Assumed;
        };
        match file.try_lock() {
            Ok(()) => Self::Held(rom.to_owned(), Arc::new(file)),
            Err(TryLockError::WouldBlock) => Self::Refused,
            Err(TryLockError::Error(_)) => Self::Assumed,
        }
    }
}

/// What `game.gb` and `game.zip` have in common, as they have their save.
fn game(rom: &Path) -> PathBuf {
    rom.with_extension("")
}

fn write_record(
    mut file: &File,
    rom: &Path,
    crc32: u32,
    moved_from: &[PathBuf],
) -> anyhow::Result<()> {
    let record = toml::to_string(&Record {
        version: VERSION,
        rom: rom.to_owned(),
        crc32,
        moved_from: moved_from.to_vec(),
    })?;
    file.set_len(0)?;
    file.rewind()?;
    Ok(file.write_all(record.as_bytes())?)
}

/// The paths at which the ROM at `real` was played before, in folders that are gone.
///
/// A ROM that is new at its path may have come from any. One that was played there already is
/// another copy, whose twin may only be on a drive that is unplugged.
pub fn moved_from(real: &Path, crc32: u32, folders: &Folders) -> Vec<PathBuf> {
    let folder = folders.data.iter().map(|data| data.join(FOLDER));
    let entries = folder.flat_map(fs::read_dir).flatten().flatten();
    let records = entries.filter_map(|entry| {
        toml::from_str::<Record>(&read_text(&entry.path(), MAX_RECORD_SIZE).ok()?).ok()
    });
    let records = records.filter(|record| record.version == VERSION);
    let (own, others): (Vec<_>, Vec<_>) = records.partition(|it| game(&it.rom) == game(real));
    let is_same_copy = |other: &Record| {
        own.first().is_none_or(|own| {
            own.moved_from.contains(&other.rom) || other.moved_from.contains(&own.rom)
        })
    };
    others
        .into_iter()
        .filter(|other| other.crc32 == crc32 && is_same_copy(other))
        .map(|other| other.rom)
        .filter(|rom| rom.parent().is_some_and(|folder| !folder.exists()))
        .collect()
}

/// A file name that stands for a whole path.
pub fn unique_name(path: &Path, extension: &str) -> String {
    let hash = crc32fast::hash(path.as_os_str().as_encoded_bytes());
    let stem = path.file_stem().unwrap_or_default();
    format!("{}-{hash:08x}.{extension}", stem.display())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_record_of_version_1_names_a_rom_that_has_moved() {
        let data = tempfile::tempdir().unwrap();
        let record = "version = 1\nrom = \"/gone/game.gb\"\ncrc32 = 7\n";
        fs::create_dir(data.path().join(FOLDER)).unwrap();
        fs::write(data.path().join("games/game-0.lock"), record).unwrap();
        let folders = Folders {
            data: Some(data.path().to_owned()),
            temporary: data.path().to_owned(),
        };
        let rom = data.path().join("game.gb");
        assert_eq!(moved_from(&rom, 7, &folders), [Path::new("/gone/game.gb")]);
        assert!(moved_from(&rom, 8, &folders).is_empty());
    }
}
