use bus::Machine;

use crate::program::*;

const HIGH_RAM: u16 = 0xFF80;
/// LD B,n; DEC B; JR NZ: 4n + 1 M-cycles.
fn delay(turns: u8) -> [u8; 5] {
    [0x06, turns, 0x05, JR_NZ, 0xFD]
}

/// Runs from high RAM with the LCD off. Byte `n` of ROM page $40, of VRAM and of work RAM is
/// `n` plus 1, 2 and 3.
fn run(code: impl FnOnce(Program) -> Program) -> Machine {
    let counting: Vec<u8> = (1..=160).collect();
    let mut machine =
        code(Program::new().data(0x4000, &counting).set(LCDC, 0)).machine_at(HIGH_RAM);
    for n in 0..160 {
        machine.poke(0x8000 + u16::from(n), n + 2);
        machine.poke(0xC000 + u16::from(n), n + 3);
        machine.poke(0xDE00 + u16::from(n), n + 4);
    }
    finish(machine)
}

#[test]
fn it_copies_from_every_memory_and_from_the_echo() {
    for (page, first) in [(0x40, 1), (0x80, 2), (0xC0, 3), (0xE0, 3), (0xFE, 4)] {
        let machine = run(|program| program.set(DMA, page).code(&delay(41)));
        assert!(
            machine.oam().iter().copied().eq(first..first + 160),
            "page {page:02X}"
        );
    }
}

#[test]
fn oam_is_locked_until_the_last_byte_is_in() {
    let read = |nops| {
        run(|program| {
            program
                .set(DMA, 0x40)
                .code(&delay(39))
                .nops(nops)
                .load(0xFE00)
        })
        .registers()
        .a
    };
    assert_eq!([read(0), read(1)], [0xFF, 1]);
}

#[test]
fn the_cpu_reads_dmas_byte_on_its_bus_and_the_truth_on_the_other() {
    let read = |page, address| {
        run(|program| program.set(DMA, page).load(address))
            .registers()
            .a
    };
    // The read meets the transfer's third byte.
    assert_eq!(
        [read(0x40, 0x4050), read(0x40, 0xC050), read(0x40, 0x8050)],
        [3, 3, 0x52]
    );
    assert_eq!(
        [read(0x80, 0x4050), read(0x80, 0xC050), read(0x80, 0x8050)],
        [0x51, 0x53, 4]
    );
}

#[test]
fn a_conflicting_write_lands_in_oam_instead() {
    for (page, landed) in [(0x40, 0x76), (0xC0, 0x76 & 7)] {
        let machine = run(|program| program.set(DMA, page).store(0xC050, 0x76).code(&delay(41)));
        assert_eq!((machine.oam()[4], machine.peek(0xC050)), (landed, 0x53));
    }
}

#[test]
fn a_restart_begins_again_from_the_new_page() {
    let machine = run(|program| {
        program
            .set(DMA, 0x40)
            .code(&delay(20))
            .set(DMA, 0xC0)
            .code(&delay(41))
    });
    assert!(machine.oam().iter().copied().eq(3..163));
}

#[test]
fn it_waits_while_the_cpu_is_halted() {
    let machine = run(|program| {
        program
            .set(IE, 4)
            .set(TIMA, 0)
            .set(TAC, 5)
            .set(DMA, 0x40)
            .code(&[HALT])
    });
    let copied = machine.oam().iter().take_while(|&&byte| byte != 0).count();
    assert!(
        machine.dots() > 4000 && (1..6).contains(&copied),
        "{copied} bytes"
    );
}
