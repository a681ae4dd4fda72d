//! The mappers' registers, and the banks that they select.

use super::board::Board;
use super::clock::ClockRegister;
use super::header::Mapper;

/// The value that opens the RAM gate.
const RAM_KEY: u8 = 0x0A;

/// What answers at $A000-$BFFF while the RAM gate is open.
#[derive(Clone, Copy)]
pub(crate) enum RamWindow {
    Bank(usize),
    Clock(ClockRegister),
    Nothing,
}

/// The registers that all the mappers have in some form.
#[derive(Clone, Debug)]
pub(crate) struct Banking {
    pub ram_enabled: bool,
    pub rom_bank: u16,
    /// The RAM bank. On MBC1 it is also the top of the ROM bank, and on MBC3 it picks the clock.
    pub second_bank: u8,
    /// MBC1's mode 1: the second register applies to RAM and to $0000-$3FFF too.
    pub banks_everything: bool,
}

impl Banking {
    pub fn new(mapper: Mapper) -> Self {
        Self {
            ram_enabled: mapper == Mapper::None,
            rom_bank: 1,
            second_bank: 0,
            banks_everything: false,
        }
    }

    pub fn write(&mut self, board: &Board, address: u16, value: u8) {
        match board.mapper {
            // The latch takes the address, as the data has gone by then (Pan Docs).
            _ if board.is_wisdom_tree() => self.rom_bank = (address & 0xFF) * 2 + 1,
            Mapper::None => {}
            Mapper::Mbc1 | Mapper::Mbc1Multicart => self.write_mbc1(address, value),
            Mapper::Mbc2 => self.write_mbc2(address, value),
            Mapper::Mbc3 => self.write_mbc3(address, value, 0x7F),
            Mapper::Mbc30 => self.write_mbc3(address, value, 0xFF),
            Mapper::Mbc5 => self.write_mbc5(address, value, board.header.has_rumble),
        }
    }

    fn write_mbc1(&mut self, address: u16, value: u8) {
        match address {
            ..0x2000 => self.ram_enabled = value & 0x0F == RAM_KEY,
            0x2000..0x4000 => self.select_nonzero_rom_bank(value & 0x1F),
            0x4000..0x6000 => self.second_bank = value & 0x03,
            _ => self.banks_everything = value & 1 != 0,
        }
    }

    /// Both registers share $0000-$3FFF, told apart by bit 8 of the address.
    fn write_mbc2(&mut self, address: u16, value: u8) {
        match address {
            0x4000.. => {}
            _ if address & 0x100 == 0 => self.ram_enabled = value & 0x0F == RAM_KEY,
            _ => self.select_nonzero_rom_bank(value & 0x0F),
        }
    }

    fn write_mbc3(&mut self, address: u16, value: u8, rom_bank_mask: u8) {
        match address {
            ..0x2000 => self.ram_enabled = value & 0x0F == RAM_KEY,
            0x2000..0x4000 => self.select_nonzero_rom_bank(value & rom_bank_mask),
            0x4000..0x6000 => self.second_bank = value & 0x0F,
            _ => {}
        }
    }

    /// Unlike the others, MBC5 checks all eight bits of the key, and can map bank 0 twice.
    fn write_mbc5(&mut self, address: u16, value: u8, has_rumble: bool) {
        match address {
            ..0x2000 => self.ram_enabled = value == RAM_KEY,
            0x2000..0x3000 => self.rom_bank = self.rom_bank & 0x100 | u16::from(value),
            0x3000..0x4000 => self.rom_bank = self.rom_bank & 0xFF | u16::from(value & 1) << 8,
            // The motor takes the top line of the RAM bank.
            0x4000..0x6000 => self.second_bank = value & if has_rumble { 0x07 } else { 0x0F },
            _ => {}
        }
    }

    fn select_nonzero_rom_bank(&mut self, bank: u8) {
        self.rom_bank = bank.max(1).into();
    }

    /// The banks at $0000 and $4000, before they wrap to the size of the ROM.
    pub fn rom_banks(&self, board: &Board) -> [usize; 2] {
        let bank = usize::from(self.rom_bank);
        let low_bits = match board.mapper {
            _ if board.is_wisdom_tree() => return [bank & !1, bank | 1],
            Mapper::Mbc1 => 5,
            Mapper::Mbc1Multicart => 4,
            _ => return [0, bank],
        };
        let group = usize::from(self.second_bank) << low_bits;
        let fixed = if self.banks_everything { group } else { 0 };
        [fixed, group | bank & ((1 << low_bits) - 1)]
    }

    pub fn ram_window(&self, mapper: Mapper) -> RamWindow {
        match (mapper, self.second_bank) {
            (Mapper::Mbc1 | Mapper::Mbc1Multicart, _) if !self.banks_everything => {
                RamWindow::Bank(0)
            }
            // Selections that are neither RAM nor clock read $FF (cpp's rtc-invalid-banks-test).
            (Mapper::Mbc3, selection @ 4..) | (Mapper::Mbc30, selection @ 8..) => {
                ClockRegister::selected_by(selection).map_or(RamWindow::Nothing, RamWindow::Clock)
            }
            (_, bank) => RamWindow::Bank(bank.into()),
        }
    }
}
