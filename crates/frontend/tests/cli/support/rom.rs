//! Cartridges of a few instructions each.

pub const TITLE: usize = 0x134;
pub const COLOUR_FLAG: usize = 0x143;
pub const TYPE: usize = 0x147;
pub const RAM_SIZE: usize = 0x149;
const CODE: usize = 0x150;

/// `jr` to itself.
const SPIN: [u8; 2] = [0x18, 0xFE];
pub const LD_B_B: u8 = 0x40;

/// A sound 32 KiB ROM that runs `code` from $0150 and then spins.
pub fn running(code: &[u8]) -> Vec<u8> {
    let mut rom = vec![0; 0x8000];
    rom[0x100..0x104].copy_from_slice(&[0x00, 0xC3, 0x50, 0x01]);
    rom[0x104..TITLE].copy_from_slice(&assets::CARTRIDGE[0x104..TITLE]);
    let code = [code, &SPIN].concat();
    rom[CODE..][..code.len()].copy_from_slice(&code);
    with(rom, TITLE, b"TEST")
}

/// The ROM with `bytes` at `offset`, and its checksums mended.
pub fn with(mut rom: Vec<u8>, offset: usize, bytes: &[u8]) -> Vec<u8> {
    rom[offset..][..bytes.len()].copy_from_slice(bytes);
    let header = rom[TITLE..0x14D].iter();
    rom[0x14D] = header.fold(0, |sum: u8, byte| sum.wrapping_add(!byte));
    rom[0x14E..CODE].fill(0);
    let sum = rom
        .iter()
        .fold(0, |sum: u16, &byte| sum.wrapping_add(byte.into()));
    rom[0x14E..CODE].copy_from_slice(&sum.to_be_bytes());
    rom
}

/// `ld a, value` and `ld [address], a`.
pub fn store(address: u16, value: u8) -> Vec<u8> {
    let [low, high] = address.to_le_bytes();
    vec![0x3E, value, 0xEA, low, high]
}

/// Code that sends bytes through the link port, waiting for each to leave.
pub fn send(bytes: &[u8]) -> Vec<u8> {
    // ldh a, [SC]; rla; jr c, back
    let wait = vec![0xF0, 0x02, 0x17, 0x38, 0xFB];
    let send = |&byte| [store(0xFF01, byte), store(0xFF02, 0x81), wait.clone()].concat();
    bytes.iter().flat_map(send).collect()
}

/// Code that switches the LCD off at the next VBlank.
pub fn lcd_off() -> Vec<u8> {
    // ldh a, [LY]; cp 144; jr nz, back
    [vec![0xF0, 0x44, 0xFE, 144, 0x20, 0xFA], store(0xFF40, 0)].concat()
}

/// Keeps the state of Start, Select, B and A in the low bits of $FF80, a set bit for each held.
pub fn echoing_buttons() -> Vec<u8> {
    // ldh a, [P1]; cpl; and $0F; ldh [$80], a; jr back
    let echo = vec![0xF0, 0x00, 0x2F, 0xE6, 0x0F, 0xE0, 0x80, 0x18, 0xF7];
    running(&[store(0xFF00, 0x10), echo].concat())
}

/// Adds one to the first byte of its cartridge RAM at each power-on.
pub fn counting_starts(cartridge_type: u8, ram_size_code: u8) -> Vec<u8> {
    // ld hl, $A000; inc [hl]
    let rom = running(&[store(0x0000, 0x0A), vec![0x21, 0x00, 0xA0, 0x34]].concat());
    with(rom, TYPE, &[cartridge_type, 0, ram_size_code])
}

/// Shows a solid black 8x8 object at each of these screen positions, on white.
pub fn showing_objects(positions: &[(u8, u8)]) -> Vec<u8> {
    let tile = (0x8010..0x8020).flat_map(|address| store(address, 0xFF));
    let entries = positions.iter().flat_map(|&(x, y)| [y + 16, x + 8, 1, 0]);
    let oam = (0xFE00..0xFEA0).zip(entries.chain(std::iter::repeat(0)));
    let mut code = lcd_off();
    code.extend(tile.chain(oam.flat_map(|(address, byte)| store(address, byte))));
    code.extend([store(0xFF47, 0), store(0xFF48, 0xE4), store(0xFF40, 0x93)].concat());
    running(&code)
}
