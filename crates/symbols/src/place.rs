//! Addresses with their banks.

use std::fmt;
use std::ops::Range;

use bus::{Cartridge, Machine};

/// Where the switchable bank of the ROM appears.
pub(crate) const BANKED_ROM: Range<u16> = 0x4000..0x8000;
/// Where a bank of the cartridge's RAM appears.
pub(crate) const CARTRIDGE_RAM: Range<u16> = 0xA000..0xC000;

/// An address, and where the cartridge switches banks, perhaps a bank.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Place {
    /// The bank of ROM in $4000-$7FFF, or of RAM in $A000-$BFFF. None means whichever is mapped,
    /// and is all there is elsewhere.
    pub bank: Option<u16>,
    /// The address on the CPU's bus.
    pub address: u16,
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
    /// `address` as seen with a ROM bank mapped, so the bank is dropped outside $4000-$7FFF.
    /// Bank 0 is none too, since that is what linkers call the whole of a ROM with no mapper.
    pub fn new(rom_bank: Option<u16>, address: u16) -> Self {
        let bank = rom_bank.filter(|&bank| bank != 0 && BANKED_ROM.contains(&address));
        Self { bank, address }
    }

    /// What `BB:AAAA` means: the bank is of ROM or of cartridge RAM, as the address is.
    pub fn in_bank(bank: u16, address: u16) -> Self {
        let bank = Some(bank);
        match CARTRIDGE_RAM.contains(&address) {
            true => Self { bank, address },
            false => Self::new(bank, address),
        }
    }

    /// What `address` means on `machine` now.
    pub fn mapped(machine: &Machine, address: u16) -> Self {
        let cartridge = machine.cartridge();
        let has_banks = BANKED_ROM.contains(&address)
            || CARTRIDGE_RAM.contains(&address) && cartridge.ram().len() > CARTRIDGE_RAM.len();
        match has_banks {
            true => Self::in_bank(cartridge.bank_at(address) as u16, address),
            false => address.into(),
        }
    }

    /// Where the CPU is.
    pub fn of_pc(machine: &Machine) -> Self {
        Self::mapped(machine, machine.registers().pc)
    }

    /// The same, in the bank that is mapped if it names none.
    pub fn resolved(self, machine: &Machine) -> Self {
        match self.bank {
            Some(bank) => Self::in_bank(bank, self.address),
            None => Self::mapped(machine, self.address),
        }
    }

    /// Whether the CPU would find this place at its address now.
    pub fn is_mapped(self, cartridge: &Cartridge) -> bool {
        self.bank
            .is_none_or(|bank| cartridge.bank_at(self.address) == usize::from(bank))
    }

    /// Whether the two can be one byte, as a place with no bank is in every bank.
    pub fn matches(self, other: Self) -> bool {
        Span::from(self).contains(other)
    }

    /// The place `step` bytes on, in the same bank.
    pub fn offset(self, step: i16) -> Self {
        self.beside(self.address.wrapping_add_signed(step))
    }

    /// `address` in this place's bank, if it is in the same kind of memory.
    pub fn beside(self, address: u16) -> Self {
        let is_in_ram = [self.address, address].map(|at| CARTRIDGE_RAM.contains(&at));
        match (self.bank, is_in_ram) {
            (Some(bank), [true, true] | [false, false]) => Self::in_bank(bank, address),
            _ => address.into(),
        }
    }

    /// The byte there, even in a bank that is not mapped.
    pub fn peek(self, machine: &Machine) -> u8 {
        let cartridge = machine.cartridge();
        let Some(bank) = self.bank else {
            return machine.peek(self.address);
        };
        let (memory, bank_size) = match CARTRIDGE_RAM.contains(&self.address) {
            true if self.is_mapped(cartridge) => return machine.peek(self.address),
            true => (cartridge.ram(), CARTRIDGE_RAM.len()),
            false => (cartridge.rom(), BANKED_ROM.len()),
        };
        let offset = usize::from(bank) * bank_size + usize::from(self.address) % bank_size;
        memory.get(offset).copied().unwrap_or(0xFF)
    }

    /// The `N` bytes from there on.
    pub fn peek_bytes<const N: usize>(self, machine: &Machine) -> [u8; N] {
        std::array::from_fn(|step| self.offset(step as i16).peek(machine))
    }

    /// The little-endian word there.
    pub fn peek_word(self, machine: &Machine) -> u16 {
        u16::from_le_bytes(self.peek_bytes(machine))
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

/// Reads a hex number, bare or after `$` or `0x`.
pub fn hex(text: &str) -> Option<u16> {
    let text = text.trim();
    let digits = text.strip_prefix('$').or_else(|| text.strip_prefix("0x"));
    u16::from_str_radix(digits.unwrap_or(text), 16).ok()
}
