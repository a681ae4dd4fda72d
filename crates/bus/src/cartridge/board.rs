//! Works out what is on a cartridge's board, forgiving the mistakes that real headers make.

use std::fmt;

use super::header::{self, ColorSupport, Header, Mapper, Unlicensed};
use super::{RAM_BANK_SIZE, ROM_BANK_SIZE};

/// MBC2 holds this many half-bytes, whatever the header says.
pub(super) const MBC2_RAM_SIZE: usize = 512;

const UNBANKED_ROM_SIZE: usize = 2 * ROM_BANK_SIZE;
/// What MBC1 reaches with its first bank register alone.
const MBC1_SIMPLE_ROM_SIZE: usize = 32 * ROM_BANK_SIZE;
const MBC3_ROM_SIZE: usize = 128 * ROM_BANK_SIZE;
const MBC3_RAM_SIZE: usize = 4 * RAM_BANK_SIZE;

/// Something wrong with a ROM that does not stop it from running.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Oddity {
    /// The logo is not the one that a console accepts.
    BadLogo,
    /// The header does not add up to its checksum.
    BadHeaderChecksum,
    /// The file's size is not the declared one.
    RomSize {
        /// The header's size in bytes, if its code is known.
        declared: Option<usize>,
        /// The file's size in bytes.
        actual: usize,
    },
    /// The ROM needs bank switching, yet names no mapper.
    MissingMapper {
        /// The mapper used instead.
        assumed: Mapper,
    },
    /// The cartridge type and the RAM size disagree, or the size is not a real one.
    RamSize {
        /// The cartridge type byte.
        type_code: u8,
        /// The RAM size byte.
        size_code: u8,
        /// The bytes of RAM provided.
        given: usize,
    },
    /// The game needs a Game Boy Color.
    ColorOnly,
}

impl fmt::Display for Oddity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const REFUSED: &str = "a real Game Boy would not start it";
        match *self {
            Self::BadLogo => write!(f, "the logo in the header is wrong; {REFUSED}"),
            Self::BadHeaderChecksum => write!(f, "the header checksum is wrong; {REFUSED}"),
            Self::RomSize { declared, actual } => {
                match declared {
                    Some(size) => write!(f, "the header gives a ROM size of {size} bytes")?,
                    None => write!(f, "the header gives no valid ROM size")?,
                }
                write!(f, ", and the file has {actual} bytes; going by the file")
            }
            Self::MissingMapper { assumed } => write!(
                f,
                "the header names no mapper, yet the ROM is over 32 KiB; assuming {assumed}"
            ),
            Self::RamSize {
                type_code,
                size_code,
                given,
            } => write!(
                f,
                "RAM size code ${size_code:02X} does not suit cartridge type ${type_code:02X}; \
                 giving it {given} bytes of RAM"
            ),
            Self::ColorOnly => write!(
                f,
                "this game is for the Game Boy Color only; \
                 it runs as it would on an original Game Boy"
            ),
        }
    }
}

/// The parts of a cartridge that never change.
#[derive(Clone, Debug, Default)]
pub(crate) struct Board {
    pub header: Header,
    pub oddities: Vec<Oddity>,
    pub mapper: Mapper,
    pub unlicensed: Option<Unlicensed>,
    /// The size of the ROM before padding.
    pub file_size: usize,
    pub rom_crc: u32,
    pub ram_size: usize,
    pub has_battery: bool,
}

impl Board {
    pub fn infer(header: Header, rom: &[u8]) -> Self {
        let ram_size = ram_size(&header);
        let unlicensed = Unlicensed::marked_in(rom);
        let mut board = Self {
            oddities: Vec::new(),
            mapper: match unlicensed {
                Some(Unlicensed::WisdomTree) => Mapper::None,
                _ => mapper(&header, rom, ram_size),
            },
            unlicensed,
            file_size: rom.len(),
            rom_crc: crc32fast::hash(rom),
            ram_size,
            // A type that forgot its RAM has forgotten the battery too, and a spare save file is
            // better than a lost one.
            has_battery: header.has_battery || (ram_size > 0 && !header.has_ram),
            header,
        };
        board.oddities = board.find_oddities();
        board
    }

    pub fn is_wisdom_tree(&self) -> bool {
        self.unlicensed == Some(Unlicensed::WisdomTree)
    }

    fn find_oddities(&self) -> Vec<Oddity> {
        let header = &self.header;
        let ram_agrees = match self.mapper {
            Mapper::Mbc2 => header.ram_size_code == 0,
            _ => header.ram_size().map(|size| size > 0) == Some(header.has_ram),
        };
        let lacks_mapper = header.mapper == Mapper::None && self.mapper != Mapper::None;
        // Wisdom Tree's headers give the size of one bank.
        let size_agrees = header.rom_size() == Some(self.file_size) || self.is_wisdom_tree();
        [
            (header.color == ColorSupport::Required).then_some(Oddity::ColorOnly),
            (!header.logo_is_right).then_some(Oddity::BadLogo),
            (!header.header_checksum.is_right()).then_some(Oddity::BadHeaderChecksum),
            (!size_agrees).then_some(Oddity::RomSize {
                declared: header.rom_size(),
                actual: self.file_size,
            }),
            lacks_mapper.then_some(Oddity::MissingMapper {
                assumed: self.mapper,
            }),
            (!ram_agrees).then_some(Oddity::RamSize {
                type_code: header.type_code,
                size_code: header.ram_size_code,
                given: self.ram_size,
            }),
        ]
        .into_iter()
        .flatten()
        .collect()
    }
}

fn mapper(header: &Header, rom: &[u8], ram_size: usize) -> Mapper {
    match header.mapper {
        Mapper::None if rom.len() > MBC1_SIMPLE_ROM_SIZE => Mapper::Mbc5,
        Mapper::None if rom.len() > UNBANKED_ROM_SIZE => Mapper::Mbc1,
        Mapper::Mbc1 if header::is_multicart(rom) => Mapper::Mbc1Multicart,
        Mapper::Mbc3 if rom.len() > MBC3_ROM_SIZE || ram_size > MBC3_RAM_SIZE => Mapper::Mbc30,
        declared => declared,
    }
}

/// If either the type or the size byte hints at RAM, there is at least a bank of it.
fn ram_size(header: &Header) -> usize {
    match header.ram_size() {
        _ if header.mapper == Mapper::Mbc2 => MBC2_RAM_SIZE,
        Some(0) if header.has_ram => RAM_BANK_SIZE,
        Some(size) => size,
        None => RAM_BANK_SIZE,
    }
}
