//! Addresses with their banks, as people type and read them.

use std::fmt;
use std::ops::Range;

use bus::Machine;
use hitbox::{Location, Symbols};

const BANK_SIZE: usize = 0x4000;
const BANKED_ROM: Range<u16> = 0x4000..0x8000;

/// An address, and in $4000-$7FFF perhaps a bank.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Place {
    /// The ROM bank. None means whichever is mapped, and is all there is outside $4000-$7FFF.
    pub bank: Option<u16>,
    /// The address on the CPU's bus.
    pub address: u16,
}

/// Why text names no place.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum PlaceError {
    /// It is not a symbol, nor a number that fits.
    #[error("`{0}` is neither a symbol nor a hex address such as C000 or 02:4000")]
    Unknown(String),
    /// A range ends before it starts.
    #[error("`{0}` ends before it starts")]
    Backwards(String),
}

impl From<u16> for Place {
    fn from(address: u16) -> Self {
        Self {
            bank: None,
            address,
        }
    }
}

impl Place {
    /// Drops the bank where the address has none. Bank 0 is none too, since that is what linkers
    /// call the whole of a ROM with no mapper.
    pub fn new(bank: Option<u16>, address: u16) -> Self {
        let bank = bank.filter(|&bank| bank != 0 && BANKED_ROM.contains(&address));
        Self { bank, address }
    }

    /// What `address` means on `machine` now.
    pub fn mapped(machine: &Machine, address: u16) -> Self {
        Self::from(address).resolved(machine)
    }

    /// Where the CPU is.
    pub fn of_pc(machine: &Machine) -> Self {
        Self::mapped(machine, machine.registers().pc)
    }

    /// The same, in the bank that is mapped if it names none.
    pub fn resolved(self, machine: &Machine) -> Self {
        Self::new(self.bank.or(Some(mapped_bank(machine))), self.address)
    }

    /// Reads `name`, `C000`, `$C000`, `0xC000` or `02:4000`, each with an optional `+OFFSET`.
    /// Numbers are hex. A symbol wins over a number that is spelled the same.
    pub fn parse(text: &str, symbols: &Symbols) -> Result<Self, PlaceError> {
        let parse = || {
            let (base, offset) = text.split_once('+').unwrap_or((text, "0"));
            let (bank, address) = match (symbols.get(base.trim()), base.split_once(':')) {
                (Some(symbol), _) => (Some(symbol.bank), symbol.address),
                (None, Some((bank, address))) => (Some(hex(bank)?), hex(address)?),
                (None, None) => (None, hex(base)?),
            };
            Some(Self::new(bank, address.checked_add(hex(offset)?)?))
        };
        parse().ok_or_else(|| PlaceError::Unknown(text.trim().to_owned()))
    }

    /// The place `step` bytes on, in the same bank.
    pub fn offset(self, step: i16) -> Self {
        Self::new(self.bank, self.address.wrapping_add_signed(step))
    }

    /// The byte there, even in a bank that is not mapped.
    pub fn peek(self, machine: &Machine) -> u8 {
        let Some(bank) = self.bank else {
            return machine.peek(self.address);
        };
        let offset = usize::from(bank) * BANK_SIZE + usize::from(self.address) % BANK_SIZE;
        machine
            .cartridge()
            .rom()
            .get(offset)
            .map_or(0xFF, |&byte| byte)
    }

    /// The `N` bytes from there on.
    pub fn peek_bytes<const N: usize>(self, machine: &Machine) -> [u8; N] {
        std::array::from_fn(|step| self.offset(step as i16).peek(machine))
    }

    /// The little-endian word there.
    pub fn peek_word(self, machine: &Machine) -> u16 {
        u16::from_le_bytes(self.peek_bytes(machine))
    }

    /// The symbol exactly here. Of several, the one that looks least like the toolchain's own.
    pub fn label(self, symbols: &Symbols) -> Option<&str> {
        let oddness = |name: &&str| (name.starts_with('.'), name.find(|c| c != '_'));
        symbols.names_at(self.location()).min_by_key(oddness)
    }

    /// The nearest symbol at or before it, as `name` or `name+$1F`.
    pub fn name(self, symbols: &Symbols) -> Option<String> {
        let (_, offset) = symbols.nearest(self.location())?;
        let name = Self::new(self.bank, self.address - offset).label(symbols)?;
        Some(match offset {
            0 => name.to_owned(),
            _ => format!("{name}+${offset:X}"),
        })
    }

    /// Its name, or failing that, its address.
    pub fn brief(self, symbols: &Symbols) -> String {
        self.name(symbols).unwrap_or_else(|| self.to_string())
    }

    /// The address, followed by its name if it has one.
    pub fn describe(self, symbols: &Symbols) -> String {
        self.name(symbols)
            .map_or_else(|| self.to_string(), |name| format!("{self} {name}"))
    }

    fn location(self) -> Location {
        Location {
            bank: self.bank.unwrap_or(0),
            address: self.address,
        }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&match self.bank {
            Some(bank) => format!("{bank:02X}:{:04X}", self.address),
            None => format!("{:04X}", self.address),
        })
    }
}

/// A run of addresses, both ends included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Span {
    /// The first, with the bank of them all.
    pub first: Place,
    /// The last.
    pub last: u16,
}

impl From<Place> for Span {
    fn from(first: Place) -> Self {
        Self {
            first,
            last: first.address,
        }
    }
}

impl Span {
    /// Reads one place, or `FIRST..LAST`.
    pub fn parse(text: &str, symbols: &Symbols) -> Result<Self, PlaceError> {
        let (first, last) = text.split_once("..").unwrap_or((text, text));
        let (first, last) = (Place::parse(first, symbols)?, Place::parse(last, symbols)?);
        if last.address < first.address {
            return Err(PlaceError::Backwards(text.trim().to_owned()));
        }
        Ok(Self {
            first,
            last: last.address,
        })
    }

    /// Whether `place` is one of them.
    pub fn contains(self, place: Place) -> bool {
        (self.first.address..=self.last).contains(&place.address)
            && self
                .first
                .bank
                .zip(place.bank)
                .is_none_or(|(one, other)| one == other)
    }
}

/// The ROM bank at $4000-$7FFF.
pub(crate) fn mapped_bank(machine: &Machine) -> u16 {
    machine.cartridge().bank_at(BANKED_ROM.start) as u16
}

/// Reads a hex number, bare or after `$` or `0x`.
pub fn hex(text: &str) -> Option<u16> {
    let text = text.trim();
    let digits = text.strip_prefix('$').or_else(|| text.strip_prefix("0x"));
    u16::from_str_radix(digits.unwrap_or(text), 16).ok()
}
