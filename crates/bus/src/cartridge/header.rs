//! The cartridge header at $0100-$014F, as the file declares it.

use std::fmt;
use std::ops::Range;

use super::{CartridgeError, RAM_BANK_SIZE, ROM_BANK_SIZE};

const LOGO: Range<usize> = 0x104..0x134;
const TITLE: Range<usize> = 0x134..0x144;
const COLOR_FLAG: usize = 0x143;
const SUPER_FLAG: usize = 0x146;
const TYPE: usize = 0x147;
const ROM_SIZE: usize = 0x148;
const RAM_SIZE: usize = 0x149;
const DESTINATION: usize = 0x14A;
const VERSION: usize = 0x14C;
const HEADER_CHECKSUM: usize = 0x14D;
const GLOBAL_CHECKSUM: Range<usize> = 0x14E..0x150;

/// The first address after the header, and so the size of the smallest ROM.
pub(super) const HEADER_END: usize = 0x150;

/// CRC-32 of the logo that the boot ROM insists on.
const LOGO_CRC: u32 = 0x4619_5417;

/// The chip that switches a cartridge's banks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mapper {
    /// 32 KiB of ROM wired straight to the bus.
    #[default]
    None,
    /// Up to 2 MiB of ROM and 32 KiB of RAM.
    Mbc1,
    /// An MBC1 wired to choose among four games of 256 KiB.
    Mbc1Multicart,
    /// Up to 256 KiB of ROM, with 512 half-bytes of RAM built in.
    Mbc2,
    /// Up to 2 MiB of ROM and 32 KiB of RAM, and perhaps a clock.
    Mbc3,
    /// An MBC3 that reaches twice as much ROM and RAM.
    Mbc30,
    /// Up to 8 MiB of ROM and 128 KiB of RAM.
    Mbc5,
}

impl fmt::Display for Mapper {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::None => "none",
            Self::Mbc1 => "MBC1",
            Self::Mbc1Multicart => "MBC1 multicart",
            Self::Mbc2 => "MBC2",
            Self::Mbc3 => "MBC3",
            Self::Mbc30 => "MBC30",
            Self::Mbc5 => "MBC5",
        })
    }
}

/// What a game makes of a Game Boy Color.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ColorSupport {
    /// It was made for the original Game Boy alone.
    #[default]
    None,
    /// It runs on both consoles.
    Enhanced,
    /// It needs a Game Boy Color.
    Required,
}

/// A checksum as the header gives it and as the bytes add up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Checksum<T> {
    /// The value in the header.
    pub stored: T,
    /// The value worked out from the file.
    pub computed: T,
}

impl<T: PartialEq> Checksum<T> {
    /// Whether the two agree.
    pub fn is_right(&self) -> bool {
        self.stored == self.computed
    }
}

/// What a ROM says about itself. [`Cartridge`](super::Cartridge) has what was made of it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Header {
    /// The game's name, safe to print; `None` if it is blank or not text.
    pub title: Option<String>,
    /// The cartridge type byte, which the next five fields decode.
    pub type_code: u8,
    /// The mapper that the type names.
    pub mapper: Mapper,
    /// The type includes RAM.
    pub has_ram: bool,
    /// The type includes a battery.
    pub has_battery: bool,
    /// The type includes a real-time clock.
    pub has_clock: bool,
    /// The type includes a rumble motor.
    pub has_rumble: bool,
    /// The ROM size byte.
    pub rom_size_code: u8,
    /// The RAM size byte.
    pub ram_size_code: u8,
    /// What the game makes of a Game Boy Color.
    pub color: ColorSupport,
    /// The game uses the Super Game Boy's functions.
    pub super_game_boy: bool,
    /// The game's revision.
    pub version: u8,
    /// The logo is the one that a console's boot ROM accepts.
    pub logo_is_right: bool,
    /// The checksum of the header, which a console's boot ROM checks.
    pub header_checksum: Checksum<u8>,
    /// The checksum of the whole ROM, which no console checks.
    pub global_checksum: Checksum<u16>,
}

impl Header {
    /// Reads the header of a ROM that is at least [`HEADER_END`] bytes long.
    pub(super) fn parse(rom: &[u8]) -> Result<Self, CartridgeError> {
        let type_code = rom[TYPE];
        let has_battery = matches!(
            type_code,
            0x03 | 0x06 | 0x09 | 0x0F | 0x10 | 0x13 | 0x1B | 0x1E
        );
        let has_volatile_ram = matches!(type_code, 0x02 | 0x05 | 0x08 | 0x12 | 0x1A | 0x1D);
        Ok(Self {
            title: title(rom),
            type_code,
            mapper: match Unlicensed::marked_in(rom) {
                Some(Unlicensed::WisdomTree) => Mapper::None,
                _ => mapper(type_code)?,
            },
            has_ram: has_volatile_ram || (has_battery && type_code != 0x0F),
            has_battery,
            has_clock: matches!(type_code, 0x0F | 0x10),
            has_rumble: matches!(type_code, 0x1C..=0x1E),
            rom_size_code: rom[ROM_SIZE],
            ram_size_code: rom[RAM_SIZE],
            color: match rom[COLOR_FLAG] {
                0xC0 => ColorSupport::Required,
                0x80 => ColorSupport::Enhanced,
                _ => ColorSupport::None,
            },
            super_game_boy: rom[SUPER_FLAG] == 0x03,
            version: rom[VERSION],
            logo_is_right: crc32fast::hash(&rom[LOGO]) == LOGO_CRC,
            header_checksum: header_checksum(rom),
            global_checksum: global_checksum(rom),
        })
    }

    /// The declared size of the ROM in bytes, if the size byte is a known one.
    pub fn rom_size(&self) -> Option<usize> {
        (self.rom_size_code <= 8).then(|| (2 * ROM_BANK_SIZE) << self.rom_size_code)
    }

    /// The declared size of the RAM in bytes, if the size byte is one that cartridges use.
    pub fn ram_size(&self) -> Option<usize> {
        let banks = match self.ram_size_code {
            0 => 0,
            2 => 1,
            3 => 4,
            4 => 16,
            5 => 8,
            _ => return None,
        };
        Some(banks * RAM_BANK_SIZE)
    }
}

/// A mapper that has no cartridge type of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Unlicensed {
    /// A latch that switches all 32 KiB at once.
    WisdomTree,
    /// A flash cartridge's menu. Pan Docs' account of how it starts a game is unverified, so only
    /// the mapper that its type names is emulated.
    Ems,
}

impl Unlicensed {
    /// The signs are those of Pan Docs, "Other MBCs".
    pub fn marked_in(rom: &[u8]) -> Option<Self> {
        let is_titled = |name: &[u8]| {
            let rest = rom[TITLE].strip_prefix(name);
            rest.is_some_and(|rest| rest[0] == 0)
        };
        let is_wisdom_tree = [b"WISDOM TREE", b"WISDOM\0TREE"]
            .iter()
            .any(|name| rom[TITLE].starts_with(*name));
        match (rom[TYPE], rom[DESTINATION]) {
            (0x00, _) if is_wisdom_tree && rom.len() > 2 * ROM_BANK_SIZE => Some(Self::WisdomTree),
            (0xC0, 0xD1) => Some(Self::WisdomTree),
            (0x1B, 0xE1) => Some(Self::Ems),
            _ if is_titled(b"EMSMENU") || is_titled(b"GB16M") => Some(Self::Ems),
            _ => None,
        }
    }
}

/// Nothing declares a multicart. It is 1 MiB, and its second game has a header of its own.
pub(super) fn is_multicart(rom: &[u8]) -> bool {
    const GAME_SIZE: usize = 16 * ROM_BANK_SIZE;
    rom.len() == 4 * GAME_SIZE && crc32fast::hash(&rom[GAME_SIZE..][LOGO]) == LOGO_CRC
}

fn mapper(code: u8) -> Result<Mapper, CartridgeError> {
    let name = match code {
        0x00 | 0x08 | 0x09 => return Ok(Mapper::None),
        0x01..=0x03 => return Ok(Mapper::Mbc1),
        0x05 | 0x06 => return Ok(Mapper::Mbc2),
        0x0F..=0x13 => return Ok(Mapper::Mbc3),
        0x19..=0x1E => return Ok(Mapper::Mbc5),
        0x0B..=0x0D => "MMM01",
        0x20 => "MBC6",
        0x22 => "MBC7",
        0xBE => "Bung multicart",
        0xFC => "Pocket Camera",
        0xFD => "TAMA5",
        0xFE => "HuC3",
        0xFF => "HuC1",
        _ => return Err(CartridgeError::UnknownType(code)),
    };
    Err(CartridgeError::UnsupportedMapper { name, code })
}

fn title(rom: &[u8]) -> Option<String> {
    // Later cartridges took the title's last byte for the colour flag.
    let field = if rom[COLOR_FLAG] & 0x80 == 0 {
        &rom[TITLE]
    } else {
        &rom[TITLE.start..COLOR_FLAG]
    };
    let bytes = field.split(|&byte| byte == 0).next()?;
    let text = str::from_utf8(bytes).ok()?.trim_matches(' ');
    let printable = !text.is_empty() && !text.chars().any(char::is_control);
    printable.then(|| text.to_owned())
}

fn header_checksum(rom: &[u8]) -> Checksum<u8> {
    let covered = rom[TITLE.start..HEADER_CHECKSUM].iter();
    Checksum {
        stored: rom[HEADER_CHECKSUM],
        computed: covered.fold(0, |sum: u8, &byte| sum.wrapping_sub(byte).wrapping_sub(1)),
    }
}

fn global_checksum(rom: &[u8]) -> Checksum<u16> {
    let sum = |bytes: &[u8]| {
        let words = bytes.iter().map(|&byte| u16::from(byte));
        words.fold(0, u16::wrapping_add)
    };
    let stored = &rom[GLOBAL_CHECKSUM];
    Checksum {
        stored: u16::from_be_bytes([stored[0], stored[1]]),
        computed: sum(rom).wrapping_sub(sum(stored)),
    }
}
