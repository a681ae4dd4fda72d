//! The mappers of Pan Docs' "Other MBCs".

use bus::Machine;

use crate::*;

fn marked(title: &[u8], type_code: u8, destination: u8, banks: usize) -> Vec<u8> {
    let mut rom = rom(type_code, banks, 0);
    rom[0x134..][..title.len()].copy_from_slice(title);
    (rom[0x148], rom[0x14A]) = (0, destination);
    fix_checksum(&mut rom);
    rom
}

#[test]
fn wisdom_tree_switches_all_32_kib_by_the_low_byte_of_the_address() {
    for (title, type_code, destination) in [
        (&b"WISDOM TREE"[..], 0x00, 0x00),
        (b"WISDOM\0TREE", 0x00, 0x01),
        (b"MENU", 0xC0, 0xD1),
    ] {
        let mut cartridge = Cartridge::new(marked(title, type_code, destination, 16)).unwrap();
        assert_eq!(cartridge.mapper_name(), "Wisdom Tree");
        assert_eq!(cartridge.warnings(), [""; 0]);
        assert_eq!(banks_after(&mut cartridge, &[]), [0, 1]);
        assert_eq!(banks_after(&mut cartridge, &[(0x0003, 0x55)]), [6, 7]);
        assert_eq!(banks_after(&mut cartridge, &[(0x7F09, 0x02)]), [2, 3]);
        assert_eq!(banks_after(&mut cartridge, &[(0x2000, 0x02)]), [0, 1]);
    }
}

#[test]
fn wisdom_trees_code_goes_on_in_the_new_bank_and_a_state_keeps_it() {
    let mut rom = marked(b"WISDOM TREE", 0, 0, 8);
    // LD [$0002],A in the first bank, and then LD A,$42 and an empty loop in the third.
    rom[0x100..0x103].copy_from_slice(&[0xEA, 0x02, 0x00]);
    rom[4 * ROM_BANK + 0x103..][..4].copy_from_slice(&[0x3E, 0x42, 0x18, 0xFE]);
    let mut machine = Machine::new(Cartridge::new(rom).unwrap());
    let mut loaded = machine.clone();
    machine.run_frame(&mut ());
    loaded.load_state(&machine.save_state(&[])).unwrap();
    assert_eq!((loaded.registers().a, loaded.peek(0x0000)), (0x42, 4));
}

#[test]
fn the_title_alone_is_no_sign_of_wisdom_tree() {
    for (type_code, banks, name) in [(0x00, 2, "none"), (0x01, 8, "MBC1")] {
        let cartridge = Cartridge::new(marked(b"WISDOM TREE", type_code, 0, banks)).unwrap();
        assert_eq!(cartridge.mapper_name(), name);
    }
}

#[test]
fn ems_and_bung_multicarts_are_named() {
    for (title, destination) in [(&b"EMSMENU"[..], 0), (b"GB16M", 0), (b"GAMES", 0xE1)] {
        let cartridge = Cartridge::new(marked(title, MBC5, destination, 2)).unwrap();
        assert_eq!(cartridge.mapper_name(), "EMS multicart, run as MBC5");
        assert!(cartridge.warnings().last().unwrap().contains("EMS"));
    }
    let error = Cartridge::new(marked(b"", 0xBE, 0, 2)).err().unwrap();
    assert!(error.to_string().contains("Bung multicart"), "{error}");
}
