//! Bank switching.

use bus::Mapper;

use crate::*;

/// Writes each RAM bank's number into it, and reads them all back.
fn ram_banks(cartridge: &mut Cartridge, count: u8) -> Vec<u8> {
    for bank in 0..count {
        cartridge.write_control(0, RAM_SELECT, bank);
        cartridge.write_ram(0, RAM, bank);
    }
    let read = |bank| {
        cartridge.write_control(0, RAM_SELECT, bank);
        cartridge.read_ram(RAM)
    };
    (0..count).map(read).collect()
}

#[test]
fn without_a_mapper_writes_change_nothing_and_ram_is_always_on() {
    let mut cartridge = cartridge(0x09, 2, 2);
    let writes = [(ROM_SELECT, 0), (RAM_ENABLE, 0)];
    assert_eq!(banks_after(&mut cartridge, &writes), [0, 1]);
    assert_eq!(ram_banks(&mut cartridge, 2), [1, 1]);
}

#[test]
fn mbc1_joins_two_registers_and_skips_each_groups_first_bank() {
    let mut cartridge = cartridge(MBC1, 128, 2);
    let mut banks = |writes: &[_]| banks_after(&mut cartridge, writes);
    assert_eq!(banks(&[(ROM_SELECT, 0xE5)]), [0, 5]);
    assert_eq!(banks(&[(ROM_SELECT, 0x20)]), [0, 1]);
    assert_eq!(banks(&[(RAM_SELECT, 2)]), [0, 0x41]);
    assert_eq!(banks(&[(MODE, 1)]), [0x40, 0x41]);
}

#[test]
fn a_small_rom_wraps_bank_numbers_even_to_zero() {
    let banks = banks_after(&mut cartridge(MBC1, 4, 2), &[(ROM_SELECT, 0x14)]);
    assert_eq!(banks, [0, 0]);
}

#[test]
fn mbc1_banks_ram_only_in_mode_1() {
    let mut cartridge = cartridge(MBC1, 4, 3);
    assert_eq!(ram_banks(&mut cartridge, 4), [3, 3, 3, 3]);
    cartridge.write_control(0, MODE, 1);
    assert_eq!(ram_banks(&mut cartridge, 4), [0, 1, 2, 3]);
}

#[test]
fn a_second_logo_makes_a_multicart_with_groups_of_16_banks() {
    let mut rom = rom(0x01, 64, 0);
    assert_eq!(Cartridge::new(rom.clone()).unwrap().mapper(), Mapper::Mbc1);
    rom.copy_within(0x104..0x134, 16 * ROM_BANK + 0x104);
    let mut cartridge = Cartridge::new(rom).unwrap();
    let mut banks = |writes: &[_]| banks_after(&mut cartridge, writes);
    assert_eq!(banks(&[(RAM_SELECT, 2), (ROM_SELECT, 0x13)]), [0, 0x23]);
    assert_eq!(banks(&[(MODE, 1), (ROM_SELECT, 0x10)]), [0x20, 0x20]);
}

#[test]
fn mbc2_picks_its_register_by_address_and_has_512_half_bytes() {
    let mut cartridge = cartridge(MBC2, 16, 0);
    assert_eq!(banks_after(&mut cartridge, &[(0x0100, 0xF7)]), [0, 7]);
    cartridge.write_ram(0, RAM + 5, 0x12);
    assert_eq!(cartridge.read_ram(RAM + 0x1E05), 0xF2);
    assert_eq!(banks_after(&mut cartridge, &[(0x2000, 3)]), [0, 7]);
    assert_eq!(cartridge.read_ram(RAM + 5), 0xFF);
}

#[test]
fn mbc3_reaches_2_mib_and_mbc30_twice_that() {
    let (mut mbc3, mut mbc30) = (cartridge(MBC3, 128, 3), cartridge(MBC3, 256, 5));
    for (value, narrow, wide) in [(0, 1, 1), (0x20, 0x20, 0x20), (0x80, 1, 0x80)] {
        assert_eq!(banks_after(&mut mbc3, &[(ROM_SELECT, value)]), [0, narrow]);
        assert_eq!(banks_after(&mut mbc30, &[(ROM_SELECT, value)]), [0, wide]);
    }
    assert_eq!(ram_banks(&mut mbc3, 5), [0, 1, 2, 3, 0xFF]);
    assert_eq!(ram_banks(&mut mbc30, 9), [0, 1, 2, 3, 4, 5, 6, 7, 0xFF]);
}

#[test]
fn mbc5_reaches_every_bank_of_4_and_8_mib() {
    for banks in [256, 512] {
        let mut cartridge = cartridge(MBC5, banks, 2);
        for bank in 0..512u16 {
            let [low, high] = bank.to_le_bytes();
            let writes = [(0x3000, high | 0xFE), (0x2000, low)];
            let expected = [0, usize::from(bank) % banks];
            assert_eq!(banks_after(&mut cartridge, &writes), expected);
        }
    }
}

#[test]
fn mbc5_has_16_ram_banks_unless_the_motor_takes_a_line() {
    let all: Vec<u8> = (0..16).collect();
    assert_eq!(ram_banks(&mut cartridge(MBC5, 2, 4), 16), all);
    assert_eq!(
        ram_banks(&mut cartridge(0x1E, 2, 4), 16),
        all[8..].repeat(2)
    );
}

#[test]
fn only_mbc5_checks_the_whole_ram_key() {
    for (type_code, read) in [(MBC1, 0xF1), (MBC2, 0xF1), (MBC3, 0xF1), (MBC5, 0xFF)] {
        let mut cartridge = cartridge(type_code, 2, 2);
        cartridge.write_ram(0, RAM, 0xF1);
        cartridge.write_control(0, RAM_ENABLE, 0x5A);
        assert_eq!(cartridge.read_ram(RAM), read);
    }
}

#[test]
fn disabled_ram_is_reached_only_by_peek_and_poke() {
    let mut cartridge = cartridge(MBC5, 2, 2);
    cartridge.write_control(0, RAM_ENABLE, 0);
    cartridge.poke_ram(RAM, 1);
    cartridge.write_ram(0, RAM, 2);
    assert_eq!(cartridge.read_ram(RAM), 0xFF);
    assert_eq!(cartridge.peek_ram(RAM), 1);
}
