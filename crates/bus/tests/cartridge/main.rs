//! Cartridges, on ROMs that the tests generate.

mod battery;
mod clock;
mod header;
mod mappers;
mod unlicensed;

use bus::Cartridge;

const KIB: usize = 1024;
const ROM_BANK: usize = 16 * KIB;
const SECOND: u64 = 1 << 22;

const TYPE: usize = 0x147;
const RAM_ENABLE: u16 = 0x0000;
const ROM_SELECT: u16 = 0x2100;
const RAM_SELECT: u16 = 0x4000;
const MODE: u16 = 0x6000;
const RAM: u16 = 0xA000;

const MBC1: u8 = 0x03;
const MBC2: u8 = 0x06;
const MBC3: u8 = 0x13;
const MBC3_WITH_CLOCK: u8 = 0x10;
const MBC5: u8 = 0x1B;

/// Stands in for the logo, which is not ours to copy: these, then zeros, have the same CRC-32.
const LOGO_STAND_IN: [u8; 4] = [0xA9, 0xEC, 0x0E, 0x1A];

/// A faultless ROM whose banks each begin with their own number.
fn rom(type_code: u8, banks: usize, ram_size_code: u8) -> Vec<u8> {
    let mut rom = vec![0; banks * ROM_BANK];
    for (number, bank) in (0u16..).zip(rom.chunks_mut(ROM_BANK)) {
        bank[..2].copy_from_slice(&number.to_le_bytes());
    }
    rom[0x104..0x108].copy_from_slice(&LOGO_STAND_IN);
    rom[TYPE..TYPE + 3].copy_from_slice(&[type_code, banks.ilog2() as u8 - 1, ram_size_code]);
    fix_checksum(&mut rom);
    rom
}

fn fix_checksum(rom: &mut [u8]) {
    let sum: u32 = rom[0x134..0x14D]
        .iter()
        .map(|&byte| u32::from(byte) + 1)
        .sum();
    rom[0x14D] = sum.wrapping_neg() as u8;
}

/// A cartridge with its RAM enabled.
fn cartridge(type_code: u8, banks: usize, ram_size_code: u8) -> Cartridge {
    let mut cartridge = Cartridge::new(rom(type_code, banks, ram_size_code)).unwrap();
    cartridge.write_control(0, RAM_ENABLE, 0x0A);
    cartridge
}

/// Writes the mapper's registers, and reads which banks are then at $0000 and $4000.
fn banks_after(cartridge: &mut Cartridge, writes: &[(u16, u8)]) -> [usize; 2] {
    for &(address, value) in writes {
        cartridge.write_control(0, address, value);
    }
    [0x0000, 0x4000].map(|start| {
        let number = u16::from_le_bytes([start, start + 1].map(|at| cartridge.read_rom(at)));
        assert_eq!(cartridge.bank_at(start), number.into());
        number.into()
    })
}
