//! Cartridges: ROM, RAM, the mapper that banks them, and the clock.

pub(crate) mod banking;
mod battery;
pub(crate) mod board;
pub(crate) mod clock;
mod header;

use std::sync::Arc;

use banking::{Banking, RamWindow};
pub use battery::{BatteryError, BatteryFit, ClockFileError, MAX_BATTERY_SIZE};
use board::Board;
pub use board::Oddity;
use clock::Clock;
pub use header::{Checksum, ColorSupport, Header, Mapper};
use header::{HEADER_END, Unlicensed};

/// The most ROM that any mapper reaches.
pub const MAX_ROM_SIZE: usize = 8 << 20;

const ROM_BANK_SIZE: usize = 0x4000;
const RAM_BANK_SIZE: usize = 0x2000;
/// What is read where nothing answers, and what blank memory holds.
const OPEN_BUS: u8 = 0xFF;

/// Why a file cannot be run as a ROM.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum CartridgeError {
    /// It has no bytes.
    #[error("the file is empty")]
    Empty,
    /// It has this many bytes, and ends before the header does.
    #[error("{0} bytes is too short for a Game Boy ROM, whose header ends at byte 336")]
    TooShort(usize),
    /// It is over [`MAX_ROM_SIZE`].
    #[error("the ROM is larger than 8 MiB, the most that a cartridge can hold")]
    TooLarge,
    /// Its mapper exists, but is not emulated.
    #[error("the {name} mapper (cartridge type ${code:02X}) is not supported")]
    UnsupportedMapper {
        /// The mapper's usual name.
        name: &'static str,
        /// The cartridge type byte.
        code: u8,
    },
    /// No cartridge has this type byte.
    #[error("unknown mapper (cartridge type ${0:02X}); this may not be a Game Boy ROM")]
    UnknownType(u8),
}

/// A cartridge. Clones share the ROM, and serialising leaves it out.
#[derive(Clone)]
pub struct Cartridge {
    /// Padded to a power of two, so that bank numbers wrap as address lines do.
    pub(crate) rom: Arc<[u8]>,
    /// Where in `rom` the two halves of $0000-$7FFF start.
    pub(crate) rom_offsets: [usize; 2],
    pub(crate) board: Arc<Board>,
    pub(crate) ram_writes: u64,
    pub(crate) banking: Banking,
    pub(crate) ram: Vec<u8>,
    pub(crate) clock: Option<Clock>,
}

impl Cartridge {
    /// Builds the cartridge that a ROM file describes.
    pub fn new(mut rom: Vec<u8>) -> Result<Self, CartridgeError> {
        match rom.len() {
            0 => return Err(CartridgeError::Empty),
            size @ 1..HEADER_END => return Err(CartridgeError::TooShort(size)),
            HEADER_END..=MAX_ROM_SIZE => {}
            _ => return Err(CartridgeError::TooLarge),
        }
        let board = Board::infer(Header::parse(&rom)?, &rom);
        let chip_size = rom.len().next_power_of_two().max(2 * ROM_BANK_SIZE);
        rom.resize(chip_size, OPEN_BUS);
        Ok(Self {
            rom: rom.into(),
            rom_offsets: [0, ROM_BANK_SIZE],
            ram_writes: 0,
            banking: Banking::new(board.mapper),
            ram: vec![OPEN_BUS; board.ram_size],
            clock: board.header.has_clock.then(Clock::default),
            board: Arc::new(board),
        })
    }

    /// The cartridge as a console finds it that is switched off at `now` and on again.
    #[must_use]
    pub fn after_power_off(&self, now: u64) -> Self {
        let mut cartridge = self.clone();
        cartridge.banking = Banking::new(self.mapper());
        cartridge.map_rom();
        if !self.has_battery() {
            cartridge.ram.fill(OPEN_BUS);
        }
        if let Some(clock) = &mut cartridge.clock {
            let [live, latched] = clock.times_at(now);
            *clock = Clock::starting_at(0, live, latched);
        }
        cartridge
    }

    /// What the ROM says about itself.
    pub fn header(&self) -> &Header {
        &self.board.header
    }

    /// What is wrong with the ROM, short of stopping it from running.
    pub fn oddities(&self) -> &[Oddity] {
        &self.board.oddities
    }

    /// The [`oddities`](Self::oddities) in words, and any others that have no [`Oddity`].
    pub fn warnings(&self) -> Vec<String> {
        let mut warnings: Vec<_> = self.oddities().iter().map(Oddity::to_string).collect();
        if self.board.unlicensed == Some(Unlicensed::Ems) {
            warnings.push(
                "the EMS multicart mapper is not emulated, so its menu cannot start a game"
                    .to_owned(),
            );
        }
        warnings
    }

    /// The licensed mapper in use, which the header cannot always tell. Wisdom Tree's is none.
    pub fn mapper(&self) -> Mapper {
        self.board.mapper
    }

    /// The name of the mapper, licensed or not.
    pub fn mapper_name(&self) -> String {
        match self.board.unlicensed {
            Some(Unlicensed::WisdomTree) => "Wisdom Tree".to_owned(),
            Some(Unlicensed::Ems) => format!("EMS multicart, run as {}", self.mapper()),
            None => self.mapper().to_string(),
        }
    }

    /// The ROM as it was given.
    pub fn rom(&self) -> &[u8] {
        &self.rom[..self.board.file_size]
    }

    /// The CRC-32 of the ROM as it was given.
    pub fn rom_crc(&self) -> u32 {
        self.board.rom_crc
    }

    /// All banks of the RAM.
    pub fn ram(&self) -> &[u8] {
        &self.ram
    }

    /// Whether the RAM or the clock should outlive a session.
    pub fn has_battery(&self) -> bool {
        self.board.has_battery
    }

    /// How often the game has changed its save data. Loading a state leaves this alone.
    pub fn ram_writes(&self) -> u64 {
        self.ram_writes
    }

    /// The ROM or RAM bank that is mapped at `address`, and 0 outside the cartridge.
    pub fn bank_at(&self, address: u16) -> usize {
        match address {
            ..0x8000 => self.rom_offsets[usize::from(address) / ROM_BANK_SIZE] / ROM_BANK_SIZE,
            0xA000..0xC000 => self.ram_index(address).unwrap_or(0) / RAM_BANK_SIZE,
            _ => 0,
        }
    }

    /// Reads $0000-$7FFF.
    #[inline]
    pub fn read_rom(&self, address: u16) -> u8 {
        self.rom[self.rom_index(address)]
    }

    /// The aligned stretch of $0000-$7FFF that `address` is in.
    #[inline]
    pub(crate) fn rom_page<const SIZE: usize>(&self, address: u16) -> &[u8; SIZE] {
        &self.rom.as_chunks().0[self.rom_index(address) / SIZE]
    }

    #[inline]
    fn rom_index(&self, address: u16) -> usize {
        let address = usize::from(address);
        self.rom_offsets[address / ROM_BANK_SIZE % 2] + address % ROM_BANK_SIZE
    }

    /// Writes $0000-$7FFF, where the mapper's registers are.
    pub fn write_control(&mut self, now: u64, address: u16, value: u8) {
        if let (Some(clock), 0x6000..) = (&mut self.clock, address) {
            clock.latch(now);
        }
        self.banking.write(&self.board, address, value);
        self.map_rom();
    }

    /// Reads $A000-$BFFF.
    pub fn read_ram(&self, address: u16) -> u8 {
        if self.banking.ram_enabled {
            self.peek_ram(address)
        } else {
            OPEN_BUS
        }
    }

    /// Writes $A000-$BFFF.
    pub fn write_ram(&mut self, now: u64, address: u16, value: u8) {
        if !self.banking.ram_enabled {
            return;
        }
        match (self.banking.ram_window(self.board.mapper), &mut self.clock) {
            (RamWindow::Clock(register), Some(clock)) => {
                clock.write(now, register, value);
                self.ram_writes += 1;
            }
            _ => self.poke_ram(address, value),
        }
    }

    /// Reads $A000-$BFFF even while the game has the RAM disabled.
    pub fn peek_ram(&self, address: u16) -> u8 {
        match (self.banking.ram_window(self.mapper()), &self.clock) {
            (RamWindow::Clock(register), Some(clock)) => clock.read(register),
            _ => self.ram_index(address).map_or(OPEN_BUS, |at| self.ram[at]),
        }
    }

    /// Writes the RAM bank at $A000-$BFFF even while the game has it disabled.
    pub fn poke_ram(&mut self, address: u16, value: u8) {
        if let Some(index) = self.ram_index(address) {
            let value = value | self.missing_ram_bits();
            self.ram_writes += u64::from(self.ram[index] != value);
            self.ram[index] = value;
        }
    }

    /// Whether this deserialised cartridge is a state that `inserted` can be in.
    pub(crate) fn could_be(&self, inserted: &Self) -> bool {
        self.ram.len() == inserted.ram.len()
            && self.clock.is_some() == inserted.clock.is_some()
            && self.clock.as_ref().is_none_or(Clock::is_valid)
    }

    /// Gives a deserialised cartridge all that was left out of it.
    pub(crate) fn adopt_rom(&mut self, inserted: &Self) {
        self.rom = Arc::clone(&inserted.rom);
        self.board = Arc::clone(&inserted.board);
        self.ram_writes = inserted.ram_writes;
        self.map_rom();
    }

    fn map_rom(&mut self) {
        let banks = self.banking.rom_banks(&self.board);
        self.rom_offsets = banks.map(|bank| (bank * ROM_BANK_SIZE) & (self.rom.len() - 1));
    }

    fn ram_index(&self, address: u16) -> Option<usize> {
        let RamWindow::Bank(bank) = self.banking.ram_window(self.mapper()) else {
            return None;
        };
        let address_lines = self.ram.len().checked_sub(1)?;
        Some((bank * RAM_BANK_SIZE + usize::from(address) % RAM_BANK_SIZE) & address_lines)
    }

    /// MBC2's RAM is four bits wide, and the other four read as ones.
    fn missing_ram_bits(&self) -> u8 {
        match self.mapper() {
            Mapper::Mbc2 => 0xF0,
            _ => 0,
        }
    }
}
