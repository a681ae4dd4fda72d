use bus::Machine;

use crate::program::*;

#[test]
fn registers_are_as_the_boot_rom_leaves_them() {
    let machine = Program::new().data(0x014D, &[0x5A]).machine();
    let cpu = machine.registers();
    assert_eq!(
        [cpu.af(), cpu.bc(), cpu.de(), cpu.hl(), cpu.sp, cpu.pc],
        [0x01B0, 0x0013, 0x00D8, 0x014D, 0xFFFE, 0x0100]
    );
    for (register, value) in [
        (P1, 0xCF),
        (SC, 0x7E),
        (DIV, 0xAB),
        (TAC, 0xF8),
        (IF, 0xE1),
        (0x26, 0xF1),
        (LCDC, 0x91),
        (STAT, 0x85),
        (LY, 0),
        (DMA, 0xFF),
        (IE, 0),
    ] {
        assert_eq!(
            machine.peek(0xFF00 + u16::from(register)),
            value,
            "{register:02X}"
        );
    }
    assert_eq!(
        Program::new().machine().registers().f,
        0x80,
        "a header checksum of 0"
    );
}

#[test]
fn the_headers_logo_is_on_screen_at_twice_its_size() {
    let mut machine = Program::new().data(0x0104, &[0b1000_0101]).machine();
    machine.run_frame(&mut ());
    let row = |y| [32, 33, 34, 35, 36, 37, 38, 39].map(|x| machine.picture().shade(x, y));
    assert_eq!([row(64), row(65)], [[3, 3, 0, 0, 0, 0, 0, 0]; 2]);
    assert_eq!([row(66), row(67)], [[0, 0, 3, 3, 0, 0, 3, 3]; 2]);
}

#[test]
fn work_ram_is_uneven_but_always_the_same() {
    let ram = || {
        let machine = Program::new().machine();
        (0xC000..0xE000)
            .map(|address| machine.peek(address))
            .collect::<Vec<_>>()
    };
    assert_eq!(ram(), ram());
    assert!(ram().iter().collect::<std::collections::HashSet<_>>().len() > 8);
}

#[test]
fn a_users_boot_rom_runs_from_zero_and_unmaps_itself() {
    let cartridge = Program::new()
        .data(0, &[0x77])
        .load(0)
        .machine()
        .cartridge()
        .clone();
    let mut boot_rom = [NOP; 256];
    boot_rom[0xFC..].copy_from_slice(&[LD_A, 1, 0xE0, 0x50]);
    let machine = Machine::with_boot_rom(cartridge, boot_rom);
    assert_eq!(
        (
            machine.registers().pc,
            machine.peek(0),
            machine.peek(0xFF40)
        ),
        (0, NOP, 0)
    );
    assert_eq!(finish(machine).registers().a, 0x77);
}
