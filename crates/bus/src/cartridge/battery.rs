//! The `.sav` layout that emulators share: the RAM, then a footer if there is a clock.
//!
//! The footer is the five live registers and the five latched ones, each as a little-endian
//! 32-bit word, then the Unix time of the save in 64 bits (32 in older files).

use std::fmt;

use super::board::MBC2_RAM_SIZE;
use super::clock::{Clock, Time};
use super::{Cartridge, Mapper, OPEN_BUS};

/// The largest save that is read: eight times the RAM of the largest cartridge.
pub const MAX_BATTERY_SIZE: usize = 1 << 20;

const TIME_SIZE: usize = 5 * 4;
const FOOTER_SIZES: [usize; 2] = [2 * TIME_SIZE + 8, 2 * TIME_SIZE + 4];
/// Every size of RAM, padded or packed, is a multiple of this, so the rest is footer.
const RAM_GRAIN: usize = 256;

/// How well a save file matched the cartridge.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BatteryFit {
    /// It held the cartridge's RAM, and perhaps its clock, and nothing else.
    Exact,
    /// It held more than the cartridge does. The excess was left out.
    Padded,
    /// It held less than the cartridge does. The rest of the RAM is blank.
    Short,
    /// It held MBC2's half-bytes two to a byte.
    Packed,
}

impl BatteryFit {
    /// Whether saving again will change the file's layout, so that the old one is worth keeping.
    pub fn needs_backup(self) -> bool {
        self != Self::Exact
    }
}

impl fmt::Display for BatteryFit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Exact => "the save fits the cartridge",
            Self::Padded => "the save is larger than the cartridge's RAM",
            Self::Short => "the save is smaller than the cartridge's RAM",
            Self::Packed => "the save has MBC2's half-bytes packed in pairs",
        })
    }
}

/// Why a save file cannot be used.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BatteryError {
    /// There is nowhere to load it.
    #[error("the cartridge has neither RAM nor a clock to load a save into")]
    NothingToLoad,
    /// It is over [`MAX_BATTERY_SIZE`].
    #[error("it is over 1 MiB, far too large to be a Game Boy save")]
    TooLarge,
}

/// Why a clock file cannot be used.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ClockFileError {
    /// There is nowhere to load it.
    #[error("the cartridge has no clock")]
    NoClock,
    /// It has this many bytes.
    #[error("it has {0} bytes, and a clock file has 4, 8, 44 or 48")]
    UnknownSize(usize),
}

impl Cartridge {
    /// The bytes of a `.sav` file. `now` is the machine's time in dots.
    pub fn battery(&self, now: u64, unix_time: u64) -> Vec<u8> {
        let mut bytes = self.ram.clone();
        if let Some(clock) = &self.clock {
            let registers = clock.times_at(now).into_iter().flat_map(|time| time.0);
            bytes.extend(registers.flat_map(|register| u32::from(register).to_le_bytes()));
            bytes.extend(unix_time.to_le_bytes());
        }
        bytes
    }

    /// Loads a `.sav` file, ours or another emulator's.
    ///
    /// Given `unix_time`, the clock catches up with the time that has passed since the save.
    pub fn load_battery(
        &mut self,
        bytes: &[u8],
        now: u64,
        unix_time: Option<u64>,
    ) -> Result<BatteryFit, BatteryError> {
        if bytes.len() > MAX_BATTERY_SIZE {
            return Err(BatteryError::TooLarge);
        }
        if self.ram.is_empty() && self.clock.is_none() && !bytes.is_empty() {
            return Err(BatteryError::NothingToLoad);
        }
        let (ram, footer) = self.split_battery(bytes);
        if let Some(footer) = footer {
            self.clock = Some(read_footer(footer, now, unix_time));
        }
        Ok(self.load_ram(ram))
    }

    /// The Unix time at which a `.sav` file's clock was saved, if the file has this cartridge's
    /// clock. A host with no wall clock passes it back to [`battery`](Self::battery), so that the
    /// time since then is still counted by the next host that has one.
    pub fn battery_stamp(&self, bytes: &[u8]) -> Option<u64> {
        self.split_battery(bytes).1.map(stamp)
    }

    /// Sets the clock, as of `unix_time`, from the `.rtc` file that some emulators keep beside a
    /// save. Gambatte's holds the Unix time at which the clock read zero: in four bytes, high first,
    /// or from its libretro core in eight, low first. Others hold the footer of a `.sav` file.
    pub fn load_clock_file(
        &mut self,
        bytes: &[u8],
        now: u64,
        unix_time: u64,
    ) -> Result<(), ClockFileError> {
        let clock = self.clock.as_mut().ok_or(ClockFileError::NoClock)?;
        let counting_from = |zero_at: u64| {
            let mut time = Time::default();
            time.advance(unix_time.saturating_sub(zero_at));
            Clock::starting_at(now, time, time)
        };
        *clock = match bytes.len() {
            4 => counting_from(number(bytes.iter())),
            8 => counting_from(number(bytes.iter().rev())),
            size if FOOTER_SIZES.contains(&size) => read_footer(bytes, now, Some(unix_time)),
            size => return Err(ClockFileError::UnknownSize(size)),
        };
        Ok(())
    }

    /// A `.sav` file's RAM, and its footer if both it and the cartridge have a clock.
    fn split_battery<'a>(&self, bytes: &'a [u8]) -> (&'a [u8], Option<&'a [u8]>) {
        let (ram, footer) = bytes.split_at(bytes.len() - bytes.len() % RAM_GRAIN);
        if self.clock.is_some() && FOOTER_SIZES.contains(&footer.len()) {
            (ram, Some(footer))
        } else {
            (bytes, None)
        }
    }

    fn load_ram(&mut self, bytes: &[u8]) -> BatteryFit {
        let missing_bits = self.missing_ram_bits();
        if self.mapper() == Mapper::Mbc2 && bytes.len() == MBC2_RAM_SIZE / 2 {
            let halves = bytes.iter().flat_map(|&pair| [pair, pair >> 4]);
            self.ram = halves.map(|half| half | missing_bits).collect();
            return BatteryFit::Packed;
        }
        self.ram.fill(OPEN_BUS);
        for (cell, byte) in self.ram.iter_mut().zip(bytes) {
            *cell = byte | missing_bits;
        }
        match bytes.len().cmp(&self.ram.len()) {
            std::cmp::Ordering::Less => BatteryFit::Short,
            std::cmp::Ordering::Equal => BatteryFit::Exact,
            std::cmp::Ordering::Greater => BatteryFit::Padded,
        }
    }
}

fn read_footer(footer: &[u8], now: u64, unix_time: Option<u64>) -> Clock {
    let time_at = |start| Time::masked(std::array::from_fn(|index| footer[start + 4 * index]));
    let mut live = time_at(0);
    // A save made with no wall clock is stamped 0, and is not from 1970.
    if let (Some(unix_time), saved_at @ 1..) = (unix_time, stamp(footer)) {
        live.advance(unix_time.saturating_sub(saved_at));
    }
    Clock::starting_at(now, live, time_at(TIME_SIZE))
}

fn stamp(footer: &[u8]) -> u64 {
    number(footer[2 * TIME_SIZE..].iter().rev())
}

fn number<'a>(high_first: impl Iterator<Item = &'a u8>) -> u64 {
    high_first.fold(0, |number, &byte| number << 8 | u64::from(byte))
}
