//! What is made of sound, odd and unusable files.

use bus::cartridge::MAX_ROM_SIZE;
use bus::{CartridgeError, Mapper, Oddity};

use crate::*;

fn altered(at: usize, bytes: &[u8]) -> Cartridge {
    let mut rom = rom(0, 2, 0);
    rom[at..at + bytes.len()].copy_from_slice(bytes);
    fix_checksum(&mut rom);
    Cartridge::new(rom).unwrap()
}

fn error(rom: Vec<u8>) -> CartridgeError {
    Cartridge::new(rom).err().expect("the ROM is refused")
}

#[test]
fn a_sound_header_has_no_oddities() {
    for (type_code, ram) in [
        (0, 0),
        (0x01, 0),
        (MBC1, 3),
        (MBC2, 0),
        (0x0F, 0),
        (MBC5, 4),
    ] {
        let cartridge = cartridge(type_code, 2, ram);
        assert_eq!(cartridge.oddities(), []);
        assert_eq!(cartridge.has_battery(), type_code > 0x01);
    }
}

#[test]
fn a_bad_logo_or_checksum_is_only_an_oddity() {
    assert_eq!(altered(0x110, &[1]).oddities(), [Oddity::BadLogo]);
    let mut rom = rom(0, 2, 0);
    rom[0x14D] ^= 1;
    let cartridge = Cartridge::new(rom).unwrap();
    assert_eq!(cartridge.oddities(), [Oddity::BadHeaderChecksum]);
}

#[test]
fn the_global_checksum_leaves_itself_out() {
    let computed = altered(0x200, &[]).header().global_checksum.computed;
    let cartridge = altered(0x14E, &computed.to_be_bytes());
    assert!(cartridge.header().global_checksum.is_right());
}

#[test]
fn a_file_of_the_wrong_size_keeps_every_byte_and_is_padded() {
    for actual in [3460, 2 * ROM_BANK + 100] {
        let mut rom = rom(0x01, 2, 0);
        rom.resize(actual, 0);
        rom[actual - 1] = 0x42;
        let mut cartridge = Cartridge::new(rom.clone()).unwrap();
        let declared = Some(32 * KIB);
        assert_eq!(cartridge.oddities(), [Oddity::RomSize { declared, actual }]);
        assert_eq!(cartridge.rom(), rom);

        cartridge.write_control(0, ROM_SELECT, 2);
        let end = if actual < ROM_BANK { 3460 } else { 0x4064 };
        let around_end = [end - 1, end].map(|address| cartridge.read_rom(address));
        assert_eq!(around_end, [0x42, 0xFF]);
    }
}

#[test]
fn a_large_rom_without_a_mapper_gets_one() {
    for (banks, assumed) in [(4, Mapper::Mbc1), (64, Mapper::Mbc5)] {
        let mut cartridge = cartridge(0, banks, 0);
        assert_eq!(cartridge.oddities(), [Oddity::MissingMapper { assumed }]);
        let select_last = [(ROM_SELECT, banks as u8 - 1)];
        assert_eq!(banks_after(&mut cartridge, &select_last), [0, banks - 1]);
    }
}

#[test]
fn any_hint_of_ram_gives_ram_whose_saves_are_kept() {
    for (type_code, size_code, kib) in [(MBC1, 0, 8), (MBC1, 1, 8), (0x01, 3, 32), (0, 1, 8)] {
        let mut cartridge = cartridge(type_code, 2, size_code);
        let oddity = Oddity::RamSize {
            type_code,
            size_code,
            given: kib * KIB,
        };
        assert_eq!(cartridge.oddities(), [oddity]);
        cartridge.write_ram(0, RAM + 0x1FFF, 7);
        assert!(cartridge.has_battery());
        assert_eq!(cartridge.battery(0, 0)[0x1FFF], 7);
    }
}

#[test]
fn a_game_for_the_colour_console_alone_says_so() {
    assert_eq!(altered(0x143, &[0x80]).oddities(), []);
    let warning = altered(0x143, &[0xC0]).oddities()[0].to_string();
    assert!(warning.contains("Game Boy Color only"), "{warning}");
}

#[test]
fn a_title_is_printable_text_or_nothing() {
    let titles: [(&[u8], _); 7] = [
        (b"TETRA  \0junk", Some("TETRA")),
        (b"SIXTEEN LETTERS!", Some("SIXTEEN LETTERS!")),
        (b"FIFTEEN LETTERS\x80", Some("FIFTEEN LETTERS")),
        ("AÑO".as_bytes(), Some("AÑO")),
        (b"    ", None),
        (b"\xFF\xFE", None),
        (b"\x1B[2J", None),
    ];
    for (bytes, title) in titles {
        assert_eq!(altered(0x134, bytes).header().title.as_deref(), title);
    }
}

#[test]
fn unusable_files_are_refused_with_the_cause() {
    assert_eq!(error(vec![]), CartridgeError::Empty);
    assert_eq!(error(vec![0; 0x14F]), CartridgeError::TooShort(0x14F));
    assert_eq!(error(vec![0; MAX_ROM_SIZE + 1]), CartridgeError::TooLarge);
    assert_eq!(error(rom(0x42, 2, 0)), CartridgeError::UnknownType(0x42));
    assert_eq!(
        error(rom(0x22, 2, 0)).to_string(),
        "the MBC7 mapper (cartridge type $22) is not supported"
    );
}
