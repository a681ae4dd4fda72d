//! Seeded random consoles, for the tests that compare two ways of running one.

use bus::{Cartridge, Machine};
use fastrand::Rng;

use crate::program::*;

/// ADD A,E; RLCA; LD E,A: whatever was read leaves its mark on E.
const LOG_A: [u8; 3] = [0x83, 0x07, 0x5F];
const RESTART: u16 = 0x0038;
const DMA_ROUTINE: u16 = 0xFF80;
/// The interrupt handlers count in this byte of high RAM.
const COUNTER: u8 = 0x90;
/// Two pages of plausible objects, for DMA.
const OBJECTS: u16 = 0x2000;
/// A routine is copied to VRAM, cartridge RAM, work RAM and OAM.
const ROUTINES: [u16; 4] = [0x8100, 0xA000, 0xC100, 0xFE80];

const BANK_SIZE: usize = 0x4000;

/// `POCKETBOX_FUZZ=N` runs N times as many.
pub fn seeds(count: u64) -> std::ops::Range<u64> {
    let factor = std::env::var("POCKETBOX_FUZZ").map_or(1, |factor| factor.parse().unwrap());
    0..count * factor
}

pub fn one_of<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())]
}

/// Any byte, but often one of those at which things happen.
pub fn around(rng: &mut Rng, edges: &[u8]) -> u8 {
    if rng.bool() {
        rng.u8(..)
    } else {
        one_of(rng, edges)
    }
}

/// A register of the PPU, and a value for it.
pub fn picture_write(rng: &mut Rng) -> (u8, u8) {
    match rng.u8(..8) {
        0 | 1 => (LCDC, rng.u8(..) | if rng.u8(..16) == 0 { 0 } else { 0x80 }),
        2 => (STAT, rng.u8(..) & rng.u8(..)),
        3 => (one_of(rng, &[SCY, SCX]), rng.u8(..)),
        4 => (LYC, around(rng, &[0, 1, 143, 144, 152, 153])),
        5 => (BGP + rng.u8(..3), rng.u8(..)),
        6 => (WY, around(rng, &[0, 1, 8, 143])),
        _ => (WX, around(rng, &[0, 1, 6, 7, 8, 165, 166, 167])),
    }
}

/// A step after which the script goes on.
fn tame_step(program: Program, rng: &mut Rng) -> Program {
    let lcd_on = |program: Program, rng: &mut Rng| program.set(LCDC, 0x80 | rng.u8(..));
    match rng.u8(..32) {
        ..8 => {
            let (register, value) = picture_write(rng);
            program.set(register, value)
        }
        8 => program.set(DIV + rng.u8(..4), around(rng, &[5, 0xFE, 0xFF])),
        9 => program.set(SB + rng.u8(..2), around(rng, &[0x81])),
        10 => program.set(IF, rng.u8(..) & rng.u8(..)),
        11 => program.set(IE, rng.u8(..) | 1),
        12 => program.set(NR10 + rng.u8(..0x30), rng.u8(..)),
        13 => program.set(P1, rng.u8(..)),
        14 => program.store(rng.u16(0x8000..0xC000), rng.u8(..)),
        15 => program.store(rng.u16(0xFE00..0xFF00), around(rng, &[0, 8, 16, 167, 168])),
        16 => program.store(rng.u16(..0x8000), around(rng, &[1, 2, 0x0A])),
        17 => program.load(rng.u16(..)).code(&LOG_A),
        // The same few pages again and again, so that they are open when their bank goes.
        18 => program.load(one_of(rng, &[0x3FFF, 0x4000])).code(&LOG_A),
        19 => program.load(rng.u16(0xFE00..0xFF00)).code(&LOG_A),
        20 | 21 => program
            .get(around(rng, &[STAT, LY, IF, TIMA, SC]))
            .code(&LOG_A),
        22 => program.code(&[one_of(rng, &[EI, DI])]),
        23 => program.set(LCDC, 0xA3 | rng.u8(..)).code(&[HALT, NOP]),
        24 => lcd_on(program, rng).wait_for(LY, 0x0F, rng.u8(..16)),
        25 => lcd_on(program, rng).wait_for(STAT, 3, one_of(rng, &[0, 2, 3])),
        26 => program.wait_for(DIV, 7, rng.u8(..8)),
        27 => program.set(SC, 0x81).wait_for(SC, 0x80, 0),
        28 if rng.u8(..4) == 0 => lcd_on(program, rng).set(IF, 0).wait_for(IF, 1, 1),
        29 => {
            let page = (OBJECTS >> 8) as u8;
            program
                .code(&[DI, LD_A, around(rng, &[page, page + 1])])
                .with_address(CALL, DMA_ROUTINE)
        }
        _ => program.nops(rng.usize(..120)),
    }
}

/// A step that may derail the script, or hold it up for good.
fn wild_step(program: Program, rng: &mut Rng) -> Program {
    match rng.u8(..8) {
        0 => program.set(P1, rng.u8(..)).code(&[STOP, NOP]),
        1 => program.set(DMA, around(rng, &[0x80, 0xA0, 0xC0, 0xFE])),
        2 => program.with_address(CALL, one_of(rng, &ROUTINES)),
        3 => program.with_address(CALL, rng.u16(0x4000..0x8000)),
        4 => {
            let address = around(rng, &[P1, SB, TIMA, IF, DMA, COUNTER]);
            let bit = 1 << rng.u8(..8);
            program.code(&[EI]).wait_for(address, bit, rng.u8(..) & bit)
        }
        // An interrupt pushes PC onto a register, into OAM, or across DMA's bus.
        _ => {
            let stacks = [
                0xFF02 + rng.u16(..0x50),
                0xFF42 + rng.u16(..12),
                0xFE50,
                0x9000,
            ];
            let program = program
                .code(&[DI])
                .with_address(LD_SP, one_of(rng, &stacks));
            let program = if rng.bool() {
                program.set(DMA, 0x80)
            } else {
                program
            };
            program
                .set(IF, 1)
                .code(&[EI, NOP])
                .with_address(LD_SP, 0xDFFF)
        }
    }
}

/// Random bytes, with writes to registers in place of the opcodes that hang the CPU.
fn endless_code(rng: &mut Rng, length: usize) -> Vec<u8> {
    const WRITE_TO_REGISTER: u8 = 0xE0;
    let mut bytes = vec![0; length];
    rng.fill(&mut bytes);
    for byte in &mut bytes {
        if let 0xD3 | 0xDB | 0xDD | 0xE3 | 0xE4 | 0xEB..=0xED | 0xF4 | 0xFC | 0xFD = byte {
            *byte = WRITE_TO_REGISTER;
        }
    }
    bytes
}

/// A cartridge with any mapper and no two banks alike. Whichever is at $0000 starts with `fixed`.
fn cartridge(rng: &mut Rng, fixed: &[u8]) -> Cartridge {
    const TYPE: usize = 0x147;
    const RAM_SIZE: usize = 0x149;
    /// No mapper, MBC1 small and large, MBC2, MBC3 with a clock, and MBC5.
    const TYPES_AND_BANKS: [(u8, usize); 6] =
        [(0, 2), (3, 4), (3, 64), (6, 8), (0x10, 8), (0x1B, 8)];
    let (code, banks) = one_of(rng, &TYPES_AND_BANKS);
    let mut rom = endless_code(rng, banks * BANK_SIZE);
    for group in rom.chunks_mut(16 * BANK_SIZE) {
        group[..fixed.len()].copy_from_slice(fixed);
    }
    (rom[TYPE], rom[RAM_SIZE]) = (code, 3);
    Cartridge::new(rom).unwrap()
}

pub fn poke_all(machine: &mut Machine, start: u16, bytes: &[u8]) {
    for (address, &byte) in (start..).zip(bytes) {
        machine.poke(address, byte);
    }
}

/// Fills VRAM with noise and crowds OAM, and turns the sound on.
fn furnish(machine: &mut Machine, rng: &mut Rng) {
    poke_all(machine, 0x8000, &endless_code(rng, 0x2000));
    let crowded_lines = rng.u8(20..160);
    for index in 0..160 {
        let limit = [crowded_lines, 175, 255, 255][usize::from(index % 4)];
        machine.poke(0xFE00 + index, rng.u8(..=limit));
    }
    machine.apu_mut().set_sample_rate(Some(48_000.0));
}

/// A script that loops. With an odd seed, some of its steps are wild.
pub fn scripted_machine(seed: u64) -> Machine {
    // INC D; LDH (COUNTER),A; RETI.
    const HANDLER: [u8; 4] = [0x14, 0xE0, COUNTER, RETI];
    // Starts DMA from page A, and waits it out.
    const RUN_DMA: [u8; 8] = [0xE0, DMA, LD_A, 40, 0x3D, JR_NZ, 0xFD, RET];
    let rng = &mut Rng::with_seed(seed);
    let objects: Vec<u8> = (0..0x200)
        .map(|i| rng.u8(..if i % 4 < 2 { 180 } else { 255 }))
        .collect();
    let mut program = Program::new()
        .data(RESTART, &Program::new().with_address(JP, START).bytes())
        .data(OBJECTS, &objects)
        .with_address(LD_SP, 0xDFFF)
        .set(IE, 1);
    for vector in (0x40..=0x60).step_by(8) {
        program = program.data(vector, &HANDLER);
    }
    for _ in 0..rng.usize(3..150) {
        let is_wild = seed % 2 == 1 && rng.u8(..10) == 0;
        program = if is_wild { wild_step } else { tame_step }(program, rng);
    }
    let rom = program.with_address(JP, START).rom();
    let fixed = &rom[..usize::from(OBJECTS) + objects.len()];
    let mut machine = Machine::new(cartridge(rng, fixed));
    furnish(&mut machine, rng);
    poke_all(&mut machine, DMA_ROUTINE, &RUN_DMA);
    let routine = Program::new().wait_for(DIV, 1, 0).code(&[RET]).bytes();
    for address in ROUTINES {
        poke_all(&mut machine, address, &routine);
    }
    machine
}

/// Random bytes as the program and, with an odd seed, as the boot ROM too.
pub fn noise_machine(seed: u64) -> Machine {
    let rng = &mut Rng::with_seed(seed);
    let cartridge = cartridge(rng, &[]);
    let mut machine = if seed % 2 == 1 {
        Machine::with_boot_rom(cartridge, endless_code(rng, 256).try_into().unwrap())
    } else {
        Machine::new(cartridge)
    };
    furnish(&mut machine, rng);
    poke_all(&mut machine, 0xC000, &endless_code(rng, 0x2000));
    machine
}

/// A random picture, and a CPU that halts for good.
pub fn sleeping_machine(seed: u64) -> Machine {
    let rng = &mut Rng::with_seed(seed);
    let writes = [(); 12].map(|()| picture_write(rng));
    let set = |program: Program, (register, value)| program.set(register, value);
    let program = writes.into_iter().fold(Program::new(), set);
    let mut machine = program.set(LCDC, 0x80 | rng.u8(..)).code(&[HALT]).machine();
    furnish(&mut machine, rng);
    machine
}
