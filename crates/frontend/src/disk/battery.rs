//! Battery saves: `.sav` files, their backups, and a refuge for when they cannot be written.

use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};
use std::{env, fmt, fs, io};

use anyhow::{Context, Result};
use bus::Machine;
use bus::cartridge::MAX_BATTERY_SIZE;

use super::read::cannot_load;
use super::write::replace;
use super::{check_writable, folders, read_bytes, write_atomically};

/// Two windows on one game take turns with its save, and must not fill the folder with backups.
const MOST_BACKUPS_PER_RUN: u32 = 3;

/// What a cartridge's clock does between sessions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Clock {
    /// It goes on, as for a player. A save left in a refuge is picked up again, too.
    Wall,
    /// It stands still, so that a run depends on nothing but its arguments.
    Emulated,
}

impl Clock {
    fn unix_time(self) -> Option<u64> {
        let now = SystemTime::now().duration_since(UNIX_EPOCH).ok()?;
        (self == Self::Wall).then_some(now.as_secs())
    }
}

/// Where a save went.
#[derive(Debug)]
pub enum Stored {
    /// To its own file.
    InPlace,
    /// To a refuge, since its own file could not be written.
    Elsewhere {
        /// The refuge.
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

/// The file that keeps one cartridge's RAM and clock.
pub struct BatteryFile {
    path: PathBuf,
    /// Tried in turn when `path` cannot be written.
    refuges: Vec<PathBuf>,
    clock: Clock,
    /// The cartridge's count of writes when it was last loaded or stored. None if it came from a
    /// refuge, which may not outlast a restart of the computer.
    ram_writes: Option<u64>,
    /// The bytes that the cartridge's RAM has grown from. Anything else in `path` is backed up.
    ancestor: Vec<u8>,
    backups: u32,
    first_load: FirstLoad,
}

/// Whether a state has replaced the cartridge's RAM in this run.
#[derive(PartialEq, Eq)]
enum FirstLoad {
    NotYet,
    /// The file still holds the save from before it.
    Happened,
    Over,
}

impl BatteryFile {
    /// Loads the save into the cartridge, if there is one yet.
    pub fn open(path: &Path, machine: &mut Machine, clock: Clock) -> Result<Self> {
        let folders = folders::data_folder().map(|folder| folder.join("saves"));
        let folders = folders.into_iter().chain([env::temp_dir()]);
        let refuges = folders.map(|folder| folder.join(refuge_name(path)));
        Self::open_with_refuges(path, refuges.collect(), machine, clock)
    }

    fn open_with_refuges(
        path: &Path,
        refuges: Vec<PathBuf>,
        machine: &mut Machine,
        clock: Clock,
    ) -> Result<Self> {
        let mut ancestor = Vec::new();
        if path.exists() {
            ancestor = load(path, machine, clock)?.unwrap_or_default();
        }
        let mut ram_writes = Some(machine.cartridge().ram_writes());
        if let Some(refuge) = newer_refuge(path, &refuges).filter(|_| clock == Clock::Wall) {
            match load(refuge, machine, clock) {
                Ok(_) => {
                    log::warn!("using the newer save in {}", refuge.display());
                    (ancestor, ram_writes) = (Vec::new(), None);
                }
                Err(error) => log::warn!("{error:#}"),
            }
        }
        Ok(Self {
            path: path.to_owned(),
            refuges,
            clock,
            ram_writes,
            ancestor,
            backups: 0,
            first_load: FirstLoad::NotYet,
        })
    }

    /// Whether there is anything to store. Loading a state does not count.
    pub fn has_changes(&self, machine: &Machine) -> bool {
        Some(machine.cartridge().ram_writes()) != self.ram_writes
    }

    /// Notes that a state has replaced the cartridge's RAM. Some games write there all the time,
    /// so a stray load would soon cost the save. The first time, it is kept as `game.sav.before-load`.
    pub fn note_load(&mut self) {
        if self.first_load == FirstLoad::NotYet {
            self.first_load = FirstLoad::Happened;
        }
    }

    /// Writes the save atomically. It fails only if no refuge would take it either.
    pub fn store(&mut self, machine: &Machine) -> Result<Stored> {
        let unix_time = self.clock.unix_time().unwrap_or(0);
        let bytes = machine.cartridge().battery(machine.dots(), unix_time);
        let stored = match self.store_in_place(&bytes) {
            Ok(()) => Stored::InPlace,
            Err(cause) => match self
                .refuges
                .iter()
                .find(|path| shelter(path, &bytes).is_ok())
            {
                Some(path) => Stored::Elsewhere {
                    path: path.clone(),
                    cause,
                },
                None => return Err(cause.context("the save could not be kept anywhere")),
            },
        };
        self.ram_writes = Some(machine.cartridge().ram_writes());
        Ok(stored)
    }

    fn store_in_place(&mut self, bytes: &[u8]) -> Result<()> {
        // First, or a read-only save would be backed up at every run.
        check_writable(&self.path)?;
        if self.path.is_file() {
            let old = read_bytes(&self.path, MAX_BATTERY_SIZE as u64)?;
            let is_worth_keeping = !old.is_empty() && old != self.ancestor && old != bytes;
            if is_worth_keeping && self.backups < MOST_BACKUPS_PER_RUN {
                let backup = free_backup_path(&self.path);
                write_atomically(&backup, &old)?;
                log::warn!("the old save is kept as {}", backup.display());
                self.backups += 1;
            }
            if self.first_load == FirstLoad::Happened {
                write_atomically(&self.path.with_added_extension("before-load"), &old)?;
            }
        }
        if self.first_load == FirstLoad::Happened {
            self.first_load = FirstLoad::Over;
        }
        write_atomically(&self.path, bytes)?;
        self.ancestor = bytes.to_vec();
        Ok(())
    }
}

/// Gives the file's bytes, unless they are laid out otherwise than we would write them.
fn load(path: &Path, machine: &mut Machine, clock: Clock) -> Result<Option<Vec<u8>>> {
    let bytes = read_bytes(path, MAX_BATTERY_SIZE as u64)?;
    let now = machine.dots();
    let fit = machine
        .cartridge_mut()
        .load_battery(&bytes, now, clock.unix_time())
        .with_context(|| cannot_load(path))?;
    if fit.needs_backup() && !bytes.is_empty() {
        log::warn!("{}: {fit}", path.display());
        return Ok(None);
    }
    Ok(Some(bytes))
}

/// It follows no link, since anyone may leave one in the temporary folder.
fn shelter(refuge: &Path, bytes: &[u8]) -> io::Result<()> {
    refuge.parent().map_or(Ok(()), fs::create_dir_all)?;
    replace(refuge, bytes)
}

/// Saves of the same name in different folders must not meet in a refuge.
fn refuge_name(path: &Path) -> String {
    let absolute = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let hash = crc32fast::hash(absolute.as_os_str().as_encoded_bytes());
    let stem = path.file_stem().unwrap_or_default();
    format!("{}-{hash:08x}.sav", stem.display())
}

fn newer_refuge<'a>(path: &Path, refuges: &'a [PathBuf]) -> Option<&'a PathBuf> {
    let modified = |path: &Path| fs::metadata(path).and_then(|file| file.modified()).ok();
    let newest = refuges.iter().max_by_key(|refuge| modified(refuge))?;
    (modified(newest) > modified(path)).then_some(newest)
}

/// `game.sav.bak`, then `game.sav.bak2` and so on: one backup never refolders another.
fn free_backup_path(path: &Path) -> PathBuf {
    let mut backup = path.with_added_extension("bak");
    for number in 2u64.. {
        if !backup.exists() {
            break;
        }
        backup = path.with_added_extension(format!("bak{number}"));
    }
    backup
}

#[cfg(test)]
mod tests {
    use bus::Cartridge;

    use super::*;

    /// An MBC1 cartridge with a battery and 8 KiB of RAM.
    fn machine() -> Machine {
        let mut rom = vec![0; 0x8000];
        rom[0x147..0x14A].copy_from_slice(&[0x03, 0, 2]);
        Machine::new(Cartridge::new(rom).unwrap())
    }

    #[test]
    fn a_save_that_took_refuge_is_found_again_and_goes_home_when_it_can() {
        let folder = tempfile::tempdir().unwrap();
        let home = folder.path().join("unplugged/game.sav");
        let refuge = folder.path().join("saves/game.sav");
        let open = |clock| {
            let (mut machine, refuges) = (machine(), vec![refuge.clone()]);
            let file = BatteryFile::open_with_refuges(&home, refuges, &mut machine, clock);
            (file.unwrap(), machine)
        };

        let (mut file, mut machine) = open(Clock::Wall);
        assert!(!file.has_changes(&machine));
        machine.cartridge_mut().poke_ram(0xA000, 42);
        assert!(file.has_changes(&machine));
        let stored = file.store(&machine).unwrap();
        assert!(matches!(stored, Stored::Elsewhere { path, .. } if path == refuge));
        assert!(!file.has_changes(&machine));

        assert_eq!(open(Clock::Emulated).1.cartridge().ram()[0], 0xFF);
        let (mut file, machine) = open(Clock::Wall);
        assert!(file.has_changes(&machine));
        fs::create_dir(home.parent().unwrap()).unwrap();
        assert!(matches!(file.store(&machine).unwrap(), Stored::InPlace));
        assert_eq!(fs::read(&home).unwrap()[0], 42);
        assert_eq!(newer_refuge(&home, &[refuge]), None);
    }

    #[test]
    fn a_save_that_another_program_changed_is_backed_up_but_not_for_ever() {
        let folder = tempfile::tempdir().unwrap();
        let (home, mut machine) = (folder.path().join("game.sav"), machine());
        let mut file =
            BatteryFile::open_with_refuges(&home, vec![], &mut machine, Clock::Wall).unwrap();
        let mut play = |progress| {
            machine.cartridge_mut().poke_ram(0xA000, progress);
            file.store(&machine).unwrap();
            fs::read_dir(&folder).unwrap().count()
        };
        assert_eq!([1, 2].map(&mut play), [1, 1]);
        let files = [3, 4, 5, 6].map(|progress| {
            fs::write(&home, [progress; 0x2000]).unwrap();
            play(progress)
        });
        assert_eq!(files, [2, 3, 4, 4]);
        let backup = fs::read(folder.path().join("game.sav.bak")).unwrap();
        assert_eq!(backup, [3; 0x2000]);
    }

    #[cfg(unix)]
    #[test]
    fn a_link_in_a_refuge_neither_stops_the_game_nor_leads_the_save_astray() {
        let folder = tempfile::tempdir().unwrap();
        let [home, refuge, other] = ["a/home", "refuge", "other"].map(|it| folder.path().join(it));
        let no_save = vec![0; MAX_BATTERY_SIZE + 1];
        fs::write(&other, &no_save).unwrap();
        std::os::unix::fs::symlink(&other, &refuge).unwrap();
        let mut machine = machine();
        let file = BatteryFile::open_with_refuges(&home, vec![refuge], &mut machine, Clock::Wall);
        file.unwrap().store(&machine).unwrap();
        assert!(fs::read(other).unwrap() == no_save);
    }

    #[test]
    fn changes_stay_pending_while_nowhere_will_take_them() {
        let folder = tempfile::tempdir().unwrap();
        let (home, mut machine) = (folder.path().join("unplugged/game.sav"), machine());
        let mut file =
            BatteryFile::open_with_refuges(&home, vec![], &mut machine, Clock::Wall).unwrap();
        machine.cartridge_mut().poke_ram(0xA000, 42);
        assert!(file.store(&machine).is_err());
        assert!(file.has_changes(&machine));
    }
}
