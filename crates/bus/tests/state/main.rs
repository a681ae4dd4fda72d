//! Save states, and the loaders under random input.

mod format;
mod fuzz;
mod released;
mod resume;
mod sampler;

use std::ops::ControlFlow;

use bus::{AddressSet, BREAK, CONTINUE, Cartridge, Machine, Probe};
use fastrand::Rng;

const TYPE: usize = 0x147;
const RAM_SIZE: usize = 0x149;
/// No mapper, MBC1, MBC2, MBC3 with a clock, and MBC5.
const TYPES: [u8; 5] = [0x00, 0x03, 0x06, 0x10, 0x1B];

const CHECKSUM_AT: usize = 8;
const VERSION_AT: usize = 12;
const PAYLOAD_AT: usize = 20;

/// A 32 KiB ROM that runs `program` in a loop, and whose interrupt handlers only return.
fn rom_with(type_code: u8, program: &[u8]) -> Vec<u8> {
    const RETI: u8 = 0xD9;
    const JUMP_TO_PROGRAM: [u8; 3] = [0xC3, 0x50, 0x01];
    let mut rom = [&[RETI; 0x100][..], &JUMP_TO_PROGRAM].concat();
    rom.resize(0x150, 0);
    rom[TYPE] = type_code;
    rom[RAM_SIZE] = 2;
    rom.extend(program.iter().chain(&JUMP_TO_PROGRAM));
    rom.resize(0x8000, 0);
    rom
}

/// `LD A,value` and `LD [address],A`.
fn store(address: u16, value: u8) -> [u8; 5] {
    let [low, high] = address.to_le_bytes();
    [0x3E, value, 0xEA, low, high]
}

/// A machine whose program keeps every device busy with random writes.
fn busy_machine(seed: u64) -> Machine {
    const EI: u8 = 0xFB;
    let mut rng = Rng::with_seed(seed);
    let mut program = vec![EI];
    for _ in 0..1500 {
        let value = rng.u8(..);
        let (address, value) = match rng.u32(..100) {
            0 => (0xFF40, value | rng.u8(..) | rng.u8(..)),
            1 => (0xFF26, value | rng.u8(..)),
            // DMA from VRAM leaves the CPU its ROM.
            2 => (0xFF46, 0x80 | value & 0x1F),
            3..6 => (0x0000, 0x0A),
            6..10 => (rng.u16(0x2000..0x8000), value & 0x0F),
            10..25 => (rng.u16(0x8000..0xD000), value),
            25..40 => (rng.u16(0xFE00..0xFEA0), value),
            40..50 => (rng.u16(0xFF00..0xFF10), value),
            50..75 => (rng.u16(0xFF10..0xFF26), value),
            75..85 => (rng.u16(0xFF41..0xFF46), value),
            85..98 => (rng.u16(0xFF47..0xFF4C), value & 0x7F),
            _ => (0xFFFF, value),
        };
        program.extend(store(address, value));
        // LD B,n; DEC B; JR NZ,-3.
        program.extend([0x06, rng.u8(1..40), 0x05, 0x20, 0xFD]);
    }
    machine(rom_with(TYPES[seed as usize % TYPES.len()], &program))
}

fn machine(rom: Vec<u8>) -> Machine {
    Machine::new(Cartridge::new(rom).unwrap())
}

fn run(machine: &mut Machine, frames: u32) {
    for _ in 0..frames {
        machine.run_frame(&mut ());
    }
}

/// Runs to the first instruction that is at least `dots` away, which is usually in mid-line.
fn run_dots(machine: &mut Machine, dots: u64) {
    struct Until(u64, AddressSet);
    impl Probe for Until {
        fn watched(&self) -> Option<&AddressSet> {
            Some(&self.1)
        }

        fn instruction(&mut self, machine: &Machine) -> ControlFlow<()> {
            if machine.dots() < self.0 {
                CONTINUE
            } else {
                BREAK
            }
        }
    }
    let mut until = Until(machine.dots() + dots, AddressSet::all());
    while machine.dots() < until.0 {
        machine.run_frame(&mut until);
    }
}

/// Makes an altered state pass its checksum.
fn fix_checksum(state: &mut [u8]) {
    let checksum = crc32fast::hash(&state[VERSION_AT..]);
    state[CHECKSUM_AT..VERSION_AT].copy_from_slice(&checksum.to_le_bytes());
}
