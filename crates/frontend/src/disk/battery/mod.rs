//! Battery saves: between a cartridge and its `.sav` file.

mod copies;

use std::path::Path;
use std::time::{SystemTime, UNIX_EPOCH};

use anyhow::{Context, Result};
use bus::cartridge::MAX_BATTERY_SIZE;
use bus::{Cartridge, Machine};

use self::copies::Copies;
pub(crate) use self::copies::Setback;
pub use self::copies::Stored;
use super::folders::Folders;
use super::home::{Home, Places, SAVE};
use super::paths::folder_of;
use super::read::cannot_load;
use super::read_bytes;
use super::replacement::sweep_litter;

/// What a cartridge's clock does between runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Clock {
    /// It goes on, as for a player. A save left in a spare place is picked up again, too.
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

/// The file that keeps one cartridge's RAM and clock.
pub struct BatteryFile {
    copies: Copies,
    clock: Clock,
    /// The Unix time that the file's clock was stamped with, if it had one.
    stamp: Option<u64>,
    /// The cartridge's count of writes when it was last loaded or stored. None while the save has
    /// only come from a spare place.
    ram_writes: Option<u64>,
    /// What has taken the cartridge's RAM back in time since the save was last stored.
    setback: Option<Setback>,
}

impl BatteryFile {
    /// Loads the save into the cartridge, if there is one yet.
    pub fn open(path: &Path, machine: &mut Machine, clock: Clock) -> Result<Self> {
        let places = Places::of_save(path, &Folders::of_user());
        let now = machine.dots();
        Self::open_at(places, machine.cartridge_mut(), now, clock)
    }

    /// Loads a game's save into a cartridge that is yet to be switched on. If another window has
    /// the game, the save is left to that one, and this one's progress goes to a file of its own.
    pub(crate) fn open_for_play(home: &Home, cartridge: &mut Cartridge) -> Result<Self> {
        let mut file = Self::open_at(home.places(SAVE), cartridge, 0, Clock::Wall)?;
        if cartridge.header().has_clock && file.stamp.is_none() {
            file.load_clock_file(&home.places("rtc").home, cartridge);
        }
        if !home.is_owner() {
            let own = home.first_unused(|number| format!("{SAVE}.window{}", number + 1));
            file.copies.note(format!(
                "another window has this game and its save; what is saved here goes to {}",
                own.home.display()
            ));
            file.copies.move_to(own);
        }
        Ok(file)
    }

    fn open_at(places: Places, cartridge: &mut Cartridge, now: u64, clock: Clock) -> Result<Self> {
        sweep_litter(folder_of(&places.home));
        let mut file = Self {
            copies: Copies::new(match clock {
                Clock::Wall => places.clone(),
                Clock::Emulated => Places::only(places.home.clone()),
            }),
            clock,
            stamp: None,
            ram_writes: Some(cartridge.ram_writes()),
            setback: None,
        };
        if let Some((path, bytes)) = file.copies.read_newest()? {
            let fit = cartridge.load_battery(&bytes, now, clock.unix_time());
            let fit = fit.with_context(|| cannot_load(&path))?;
            file.stamp = cartridge.battery_stamp(&bytes);
            file.ram_writes = file.ram_writes.filter(|_| path == places.home);
            match fit.needs_backup() && !bytes.is_empty() {
                true => file.copies.note(format!("{}: {fit}", path.display())),
                false => file.copies.descend_from(path, bytes),
            }
        }
        file.copies.move_to(places);
        Ok(file)
    }

    /// Some emulators keep the clock in a file of its own.
    fn load_clock_file(&mut self, path: &Path, cartridge: &mut Cartridge) {
        let Some(unix_time) = self.clock.unix_time().filter(|_| path.is_file()) else {
            return;
        };
        let loaded = read_bytes(path, MAX_BATTERY_SIZE as u64).and_then(|bytes| {
            let loaded = cartridge.load_clock_file(&bytes, 0, unix_time);
            loaded.with_context(|| cannot_load(path))
        });
        if let Err(error) = loaded {
            self.copies.note(format!("{error:#}"));
        }
    }

    /// Whether there is anything to store. Loading a state does not count.
    pub fn has_changes(&self, machine: &Machine) -> bool {
        Some(machine.cartridge().ram_writes()) != self.ram_writes
    }

    /// Notes that a state has replaced the cartridge's RAM. Some games write there all the time,
    /// so a stray load would soon cost the save. It is kept as `game.sav.before-load`.
    pub fn note_load(&mut self) {
        self.note_setback(Setback::Load);
    }

    pub(crate) fn note_setback(&mut self, setback: Setback) {
        self.setback = self.setback.max(Some(setback));
    }

    /// Writes the save atomically. It fails only if no spare place would take it either.
    pub fn store(&mut self, machine: &Machine) -> Result<Stored> {
        if let Some(setback) = self.setback {
            let kept = self.copies.set_aside(setback);
            kept.context("the save could not be kept anywhere")?;
            self.setback = None;
        }
        // With no wall clock the old stamp stays, so the time since then is still to be counted.
        let stamp = self.clock.unix_time().or(self.stamp).unwrap_or(0);
        let bytes = machine.cartridge().battery(machine.dots(), stamp);
        let stored = self.copies.store(&bytes)?;
        // A run that did not look at the other copies has not grown from them.
        if self.clock == Clock::Wall && matches!(stored, Stored::InPlace) {
            self.copies.remove_strays();
        }
        self.ram_writes = Some(machine.cartridge().ram_writes());
        Ok(stored)
    }

    /// Whether a copy of the save lies away from home.
    pub(crate) fn has_strays(&self) -> bool {
        self.copies.has_strays()
    }

    /// Puts the save, as it was last loaded or stored, at home, and removes the other copies.
    pub(crate) fn bring_home(&mut self) -> Result<()> {
        self.copies.bring_home()
    }

    /// What the player should know since the last call. It is in the log already.
    pub(crate) fn take_notes(&mut self) -> Vec<String> {
        std::mem::take(&mut self.copies.notes)
    }
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::path::PathBuf;

    use super::*;

    fn open(
        home: &Path,
        spares: Vec<PathBuf>,
        machine: &mut Machine,
        clock: Clock,
    ) -> Result<BatteryFile> {
        let places = Places {
            spares,
            ..Places::only(home.to_owned())
        };
        BatteryFile::open_at(places, machine.cartridge_mut(), 0, clock)
    }

    /// An MBC1 cartridge with a battery and 8 KiB of RAM.
    fn machine() -> Machine {
        let mut rom = vec![0; 0x8000];
        rom[0x147..0x14A].copy_from_slice(&[0x03, 0, 2]);
        Machine::new(Cartridge::new(rom).unwrap())
    }

    #[test]
    fn a_save_that_went_elsewhere_is_found_again_and_goes_home_when_it_can() {
        let folder = tempfile::tempdir().unwrap();
        let home = folder.path().join("unplugged/game.sav");
        let spare = folder.path().join("saves/game.sav");
        let start = |clock| {
            let (mut machine, spares) = (machine(), vec![spare.clone()]);
            let file = open(&home, spares, &mut machine, clock);
            (file.unwrap(), machine)
        };

        let (mut file, mut machine) = start(Clock::Wall);
        assert!(!file.has_changes(&machine));
        machine.cartridge_mut().poke_ram(0xA000, 42);
        assert!(file.has_changes(&machine));
        let stored = file.store(&machine).unwrap();
        assert!(matches!(stored, Stored::Elsewhere { path, .. } if path == spare));
        assert!(!file.has_changes(&machine));

        assert_eq!(start(Clock::Emulated).1.cartridge().ram()[0], 0xFF);
        let (mut file, machine) = start(Clock::Wall);
        assert!(file.has_changes(&machine));
        fs::create_dir(home.parent().unwrap()).unwrap();
        assert!(matches!(file.store(&machine).unwrap(), Stored::InPlace));
        assert_eq!(fs::read(&home).unwrap()[0], 42);
        assert!(!spare.exists());
    }

    #[test]
    fn a_save_that_another_program_changed_is_backed_up_but_not_for_ever() {
        let folder = tempfile::tempdir().unwrap();
        let (home, mut machine) = (folder.path().join("game.sav"), machine());
        let mut file = open(&home, vec![], &mut machine, Clock::Wall).unwrap();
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
        let last = fs::read(folder.path().join("game.sav.bak3")).unwrap();
        assert_eq!(last, [6; 0x2000]);
    }

    #[test]
    fn a_save_that_is_too_long_is_kept_whole_even_if_it_was_brought_home() {
        let (too_long, older) = (vec![7; 0x8000], vec![1; 0x2000]);
        for has_strayed in [false, true] {
            let folder = tempfile::tempdir().unwrap();
            let [home, spare] = ["game.sav", "spare"].map(|it| folder.path().join(it));
            let (newest, other) = if has_strayed {
                (&spare, &home)
            } else {
                (&home, &spare)
            };
            fs::write(newest, &too_long).unwrap();
            fs::write(other, &older).unwrap();
            let other = fs::File::options().write(true).open(other).unwrap();
            other.set_modified(UNIX_EPOCH).unwrap();
            drop(other);

            let mut machine = machine();
            let mut file = open(&home, vec![spare], &mut machine, Clock::Wall).unwrap();
            file.bring_home().unwrap();
            machine.cartridge_mut().poke_ram(0xA000, 42);
            file.store(&machine).unwrap();
            let backups = ["game.sav.bak", "game.sav.bak2"].map(|it| folder.path().join(it));
            let backups = backups.map(|path| fs::read(path).unwrap());
            assert!(backups == [&older[..], &too_long], "{has_strayed}");
        }
    }

    #[test]
    fn the_backup_of_a_stray_is_not_the_one_that_is_kept_up_to_date() {
        let folder = tempfile::tempdir().unwrap();
        let [home, spare] = ["game.sav", "spare"].map(|it| folder.path().join(it));
        let mut machine = machine();
        let mut file = open(&home, vec![spare.clone()], &mut machine, Clock::Wall).unwrap();
        for (progress, changed) in (1..).zip([&home, &home, &spare, &home, &home]) {
            fs::write(changed, [progress; 0x2000]).unwrap();
            file.store(&machine).unwrap();
        }
        let strays = fs::read(folder.path().join("game.sav.bak3")).unwrap();
        assert_eq!(strays, [3; 0x2000]);
    }

    #[cfg(unix)]
    #[test]
    fn a_link_in_a_spare_place_neither_stops_the_game_nor_leads_the_save_astray() {
        let folder = tempfile::tempdir().unwrap();
        let [home, spare, other] = ["a/home", "spare", "other"].map(|it| folder.path().join(it));
        let no_save = vec![0; MAX_BATTERY_SIZE + 1];
        fs::write(&other, &no_save).unwrap();
        std::os::unix::fs::symlink(&other, &spare).unwrap();
        let mut machine = machine();
        let file = open(&home, vec![spare], &mut machine, Clock::Wall);
        file.unwrap().store(&machine).unwrap();
        assert!(fs::read(other).unwrap() == no_save);
    }

    #[test]
    fn changes_stay_pending_while_nowhere_will_take_them() {
        let folder = tempfile::tempdir().unwrap();
        let (home, mut machine) = (folder.path().join("unplugged/game.sav"), machine());
        let mut file = open(&home, vec![], &mut machine, Clock::Wall).unwrap();
        machine.cartridge_mut().poke_ram(0xA000, 42);
        assert!(file.store(&machine).is_err());
        assert!(file.has_changes(&machine));
    }
}
